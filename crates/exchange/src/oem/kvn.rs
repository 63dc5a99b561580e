//! The OEM's form of keys, values and lines.

use super::{Block, NO_COVARIANCE_EPOCH, trajectories};
use crate::Trajectory;
use crate::read::number;
use worldline_input::Problem;
use worldline_planet::System;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Header,
    Metadata,
    States,
    /// With the rows that the present matrix has so far, once it has an epoch.
    Covariance(Option<usize>),
}

pub fn read(file: &str, text: &str, system: &System) -> Result<Vec<Trajectory>, Problem> {
    let (mut blocks, mut section, mut last_line) = (Vec::new(), Section::Header, 1);
    for (line, text) in (1..).zip(text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty()) {
        section = read_line(&mut blocks, section, line, text).map_err(|cause| Problem::on_line(file, line, cause))?;
        last_line = line;
    }
    match section {
        Section::Metadata => Err(Problem::on_line(file, last_line, "the file ends before META_STOP")),
        Section::Covariance(_) => Err(Problem::on_line(file, last_line, "the file ends before COVARIANCE_STOP")),
        _ => trajectories(file, &blocks, system),
    }
}

/// Gives the section that the next line is in.
fn read_line<'a>(blocks: &mut Vec<Block<'a>>, section: Section, line: usize, text: &'a str) -> Result<Section, String> {
    if text == "META_START" && matches!(section, Section::Header | Section::States) {
        blocks.push(Block { line, ..Block::default() });
        return Ok(Section::Metadata);
    }
    let Some(block) = blocks.last_mut().filter(|_| section != Section::Header) else {
        let dated = text.get(4..5) == Some("-") && text.starts_with(|c: char| c.is_ascii_digit());
        return if dated { Err("this state comes before any META_START".into()) } else { Ok(section) };
    };
    if let Some(comment) = text.strip_prefix("COMMENT") {
        block.comments.push(comment);
        return Ok(section);
    }
    let pair = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
    Ok(match (section, text, pair) {
        (Section::Metadata, "META_STOP", _) => Section::States,
        (Section::Metadata, _, Some((key, value))) => {
            block.metadata.push((line, key, value));
            section
        }
        (Section::Metadata, ..) => return Err("expected KEY = VALUE or META_STOP".into()),
        (Section::States, "COVARIANCE_START", _) => Section::Covariance(None),
        (Section::States, _, Some(("CCSDS_OEM_VERS", _))) => Section::Header,
        (Section::Covariance(None), "COVARIANCE_STOP", _) => Section::States,
        (Section::Covariance(None), _, Some(("EPOCH", _))) => Section::Covariance(Some(0)),
        (Section::Covariance(None), ..) => return Err(NO_COVARIANCE_EPOCH.into()),
        (Section::Covariance(Some(0)), _, Some(("COV_REF_FRAME", _))) => section,
        (Section::Covariance(Some(rows)), ..) => {
            if text.split_whitespace().map(number).filter(Result::is_ok).count() != rows + 1 {
                return Err(format!("expected row {0} of the covariance, with {0} numbers", rows + 1));
            }
            Section::Covariance((rows < 5).then_some(rows + 1))
        }
        _ => {
            block.rows.push(state_row(line, text)?);
            section
        }
    })
}

fn state_row(line: usize, text: &str) -> Result<(usize, &str, [f64; 6]), String> {
    let mut fields = text.split_whitespace();
    let epoch = fields.next().unwrap_or_default();
    let count = fields.clone().count();
    if count != 6 && count != 9 {
        return Err(format!("expected a date and then 6 numbers, or 9 with the acceleration, but found {count}"));
    }
    let mut values = [0.0; 9];
    for (value, field) in values.iter_mut().zip(fields) {
        *value = number(field)?;
    }
    Ok((line, epoch, std::array::from_fn(|index| values[index])))
}
