//! Two-line element sets, through SGP4 with the WGS-72 constants that they are made for.

use crate::segment::Source;
use crate::{Format, Frame, Object, Record, Segment, Trajectory};
use sgp4::chrono::{Datelike, Timelike};
use sgp4::{Constants, Elements, MinutesSinceEpoch};
use worldline_input::Problem;
use worldline_orbit::calendar::{Reading, Scale};
use worldline_orbit::{BodyId, Duration, Instant, State};
use worldline_planet::System;

/// A set is used this far from its epoch and no further: by then it is hundreds of kilometres out.
const REACH: Duration = Duration::from_whole_seconds(30 * 86_400);

#[derive(Clone)]
pub struct ElementSet {
    constants: Constants,
    pub at_epoch: Record,
}

impl ElementSet {
    pub fn state(&self, instant: Instant) -> Result<State, String> {
        // In TT, since TDB runs up to 0.03 ms a day ahead of clocks on Earth.
        let [from, to] = [self.at_epoch.instant, instant].map(|at| at.reading(Scale::Tt).instant(Scale::Tdb));
        let minutes = MinutesSinceEpoch(to.seconds_since(from) / 60.0);
        let found = self.constants.propagate_afspc_compatibility_mode(minutes);
        let found = found.map_err(|error| format!("SGP4 fails at {instant}: {error}"))?;
        let state = State { position: found.position.into(), velocity: found.velocity.into() } * 1e3;
        if state.is_finite() && state.position.norm() > 1e3 * sgp4::WGS72.ae {
            Ok(Frame::Teme.to_icrf(instant, state))
        } else {
            Err(format!("by SGP4 the satellite has decayed at {instant}"))
        }
    }
}

pub fn is_element_line(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with("1 ") || line.starts_with("2 ")) && line.len() > 40
}

/// One piece for each set. A set may have a name on the line above it.
pub fn read(file: &str, text: &str, system: &System) -> Result<Vec<Trajectory>, Problem> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (mut pieces, mut name) = (Vec::new(), None);
    while let Some((number, first)) = lines.next() {
        if !is_element_line(first) {
            name = Some(first.strip_prefix("0 ").unwrap_or(first));
            continue;
        }
        let second = lines.next().filter(|(_, second)| first.starts_with('1') && second.starts_with("2 "));
        let (second_number, second) =
            second.ok_or_else(|| Problem::on_line(file, number, "an element set needs a line 1 and then a line 2"))?;
        // The parser takes ASCII, and a digit for the checksum, on trust.
        for (at, line) in [(number, first), (second_number, second)] {
            if !line.is_ascii() || !line.ends_with(|last: char| last.is_ascii_digit()) {
                let cause = "a TLE line has only plain letters, digits and spaces, and ends in its checksum";
                return Err(Problem::on_line(file, at, cause));
            }
        }
        let elements = Elements::from_tle(None, first.as_bytes(), second.as_bytes()).map_err(|error| {
            let cause = error.to_string();
            Problem::on_line(file, if cause.contains("line 2") { second_number } else { number }, cause)
        })?;
        let set = element_set(&elements, number).map_err(|cause| Problem::on_line(file, number, cause))?;
        let catalogue_number = elements.norad_id.to_string();
        let name = name.take().unwrap_or(&catalogue_number).to_owned();
        let segment = Segment {
            center: Object::body(system, BodyId::EARTH),
            frame: Frame::Teme,
            scale: Scale::Utc,
            has_velocity: true,
            span: (set.at_epoch.instant - REACH, set.at_epoch.instant + REACH),
            source: Source::Elements(Box::new(set)),
        };
        let target = Object { name, id: None, designation: Some(catalogue_number) };
        pieces.push(Trajectory::new(file, Format::Tle, target, vec![segment]));
    }
    Ok(pieces)
}

fn element_set(elements: &Elements, line: usize) -> Result<ElementSet, String> {
    let date = elements.datetime;
    let midnight = Reading::midnight(date.year(), date.month() as i32, date.day() as i32).ok_or("no such date")?;
    let time_of_day = Duration::from_whole_seconds(date.num_seconds_from_midnight().into())
        + Duration::from_nanos(date.nanosecond().into());
    let instant = Reading { time_of_day, ..midnight }.instant(Scale::Utc);
    let constants = Constants::from_elements_afspc_compatibility_mode(elements).map_err(|error| error.to_string())?;
    let mut set = ElementSet { constants, at_epoch: Record { instant, state: State::ZERO, line: Some(line) } };
    set.at_epoch.state = set.state(instant)?;
    Ok(set)
}
