//! CCSDS Orbit Ephemeris Messages (502.0-B), and what their KVN and XML forms share.

mod kvn;
mod xml;

pub use kvn::read as read_kvn;
pub use xml::read as read_xml;

use crate::read::number;
use crate::segment::{Heading, Method};
use crate::{Format, Frame, Object, Record, Trajectory};
use worldline_input::Problem;
use worldline_orbit::calendar::Scale;
use worldline_orbit::{BodyId, Instant, State};
use worldline_planet::System;

/// The `OBJECT_ID` of a craft that has none, which keeps one named Titan from being taken for the moon.
pub const NO_ID: &str = "SPACECRAFT";
const NO_COVARIANCE_EPOCH: &str = "this covariance has no EPOCH";
const HIGHEST_DEGREE: usize = 31;

/// One segment as it was written.
#[derive(Default)]
struct Block<'a> {
    line: usize,
    /// Line, key and value.
    metadata: Vec<(usize, &'a str, &'a str)>,
    comments: Vec<&'a str>,
    /// Line, epoch and state in km and km/s.
    rows: Vec<(usize, &'a str, [f64; 6])>,
}

impl Block<'_> {
    fn find(&self, key: &str) -> Option<(usize, &str)> {
        let entry = self.metadata.iter().find(|(_, name, value)| name.eq_ignore_ascii_case(key) && !value.is_empty());
        entry.map(|&(line, _, value)| (line, value))
    }

    fn trajectory(&self, file: &str, system: &System) -> Result<Trajectory, Problem> {
        let refuse = |line: usize| move |cause: String| Problem::on_line(file, line, cause);
        let need = |key: &str| self.find(key).ok_or_else(|| refuse(self.line)(format!("the metadata has no {key}")));
        let center = need("CENTER_NAME")?.1;
        let center = Object { name: center.into(), id: system.identify(center).ok(), designation: None };
        let frame = need("REF_FRAME").and_then(|(line, name)| self.frame(name).map_err(refuse(line)))?;
        let scale: Scale = need("TIME_SYSTEM").and_then(|(line, name)| name.parse().map_err(refuse(line)))?;
        let date = |(line, text): (usize, &str)| {
            // The standard lets any date end in Z, whatever the time system.
            Instant::parse_in(text.strip_suffix('Z').unwrap_or(text), scale).map_err(refuse(line))
        };
        let record = |&(line, epoch, km): &(usize, &str, [f64; 6])| {
            let instant = date((line, epoch))?;
            Ok(Record { instant, state: frame.to_icrf(instant, State::from_km(km)), line: Some(line) })
        };
        let records = self.rows.iter().map(record).collect::<Result<Vec<_>, Problem>>()?;
        let last = records.last().ok_or_else(|| refuse(self.line)("this segment has no states".into()))?;
        let mut segments = Heading { center, frame, scale, method: self.method() }.checked_segments(file, &records)?;

        let [from, until, stop] =
            ["USEABLE_START_TIME", "USEABLE_STOP_TIME", "STOP_TIME"].map(|key| self.find(key).map(date));
        let (from, until) = (from.transpose()?, until.transpose()?);
        for segment in &mut segments {
            let (start, end) = segment.span;
            let start = from.map_or(start, |from| from.clamp(start, end));
            segment.span = (start, until.map_or(end, |until| until.clamp(start, end)));
        }
        let mut trajectory = Trajectory::new(file, Format::Oem, self.target(need("OBJECT_NAME")?.1, system), segments);
        if let Some(stop) = stop.transpose()?.filter(|stop| stop.seconds_since(last.instant) > 1.0) {
            trajectory.warnings.push(format!("the states end at {}, before STOP_TIME, {stop}", last.instant));
        }
        if frame == Frame::Itrf {
            trajectory.warnings.push("ITRF is turned to ICRF without measured UT1, which can cost 450 m".into());
        }
        // NASA gives the station's mass and areas in comments such as `MASS=473832.00`.
        for (key, field) in trajectory.build.fields() {
            let pairs = self.comments.iter().filter_map(|comment| comment.split_once('='));
            let mut values = pairs.filter(|(name, _)| name.trim() == key).map(|(_, value)| value);
            *field = values.find_map(|value| number(value.split('[').next()?).ok().filter(|value| *value >= 0.0));
        }
        Ok(trajectory)
    }

    fn frame(&self, name: &str) -> Result<Frame, String> {
        match name.to_uppercase().as_str() {
            "ICRF" | "ICRF2" | "ICRF3" | "GCRF" | "EME2000" | "J2000" => Ok(Frame::Icrf),
            "ECLIPJ2000" => Ok(Frame::Ecliptic),
            "TEME" if self.find("REF_FRAME_EPOCH").is_some() => Err("TEME of a fixed epoch is not read".into()),
            "TEME" => Ok(Frame::Teme),
            earth if earth.starts_with("ITRF") => Ok(Frame::Itrf),
            _ => Err(format!("the frame \"{name}\" is not read; use ICRF, GCRF, EME2000, ECLIPJ2000, TEME or ITRF")),
        }
    }

    /// The file's advice, unless it is for a chord or a curve that coarse.
    fn method(&self) -> Method {
        let degree = self.find("INTERPOLATION_DEGREE").and_then(|(_, degree)| degree.parse::<usize>().ok());
        let name = self.find("INTERPOLATION").map(|(_, name)| name.to_uppercase());
        match (name.as_deref(), degree.filter(|degree| (5..=HIGHEST_DEGREE).contains(degree))) {
            (Some("LAGRANGE"), Some(degree)) if self.rows.len() > degree => Method::Lagrange(degree + 1),
            (Some("HERMITE"), Some(degree)) => Method::Hermite(degree / 2 + 1),
            _ => Method::USUAL,
        }
    }

    /// A body, if it is named as one and has no spacecraft's designator.
    fn target(&self, name: &str, system: &System) -> Object {
        let designation = self.find("OBJECT_ID").map(|(_, id)| id);
        let launched = |id: &str| id.get(4..5) == Some("-") && (id.starts_with("19") || id.starts_with("20"));
        let is_craft = designation.is_some_and(|id| id == NO_ID || launched(id));
        let numbered = designation.and_then(|id| id.parse().ok()).map(BodyId);
        let by_name = system
            .identify(name)
            .ok()
            .filter(|id| !is_craft && (name.parse::<i32>().is_err() || Some(*id) == numbered));
        let id = by_name.or(numbered.filter(|id| id.0 < 0));
        Object { name: name.into(), id, designation: designation.filter(|id| *id != NO_ID).map(str::to_owned) }
    }
}

/// One piece for each segment.
fn trajectories(file: &str, blocks: &[Block], system: &System) -> Result<Vec<Trajectory>, Problem> {
    if blocks.is_empty() {
        return Err(Problem::in_file(file, "there is no OEM segment here, with its metadata and states"));
    }
    blocks.iter().map(|block| block.trajectory(file, system)).collect()
}
