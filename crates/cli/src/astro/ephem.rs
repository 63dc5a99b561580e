//! `worldline ephem`: where a body is.

use super::batch;
use super::options::{Answer, TableFormat, body, explained, instants, positive_time};
use anyhow::anyhow;
use std::path::PathBuf;
use worldline_exchange::{Frame, Leg, Object, STATE_COLUMNS, Trajectory};
use worldline_orbit::Instant;
use worldline_planet::System;

pub const EXAMPLES: &str = "\
Examples:
  worldline ephem moon --center earth --at \"2027-03-01T12:00:00 UTC\"
  worldline ephem mars --at 2027-01-01 --duration 30d --step 1d --to oem
  worldline ephem --input cases.csv";

#[derive(clap::Args)]
pub struct Arguments {
    /// A name or a NAIF id; a barycentre is like "mars barycenter", "emb" or "ssb"
    #[arg(required_unless_present = "input", allow_negative_numbers = true)]
    body: Option<String>,
    /// The origin
    #[arg(long, value_name = "BODY", default_value = "sun", allow_negative_numbers = true)]
    center: String,
    /// The date, in UTC unless it names a time scale
    #[arg(long, value_name = "TIME", required_unless_present = "input")]
    at: Option<Instant>,
    /// Use the axes of the J2000 ecliptic, not ICRF
    #[arg(long, conflicts_with = "step")]
    ecliptic: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "step")]
    json: bool,
    /// Print a table that runs this long
    #[arg(long, value_parser = positive_time, requires = "step")]
    duration: Option<f64>,
    /// The time between the table's rows
    #[arg(long, value_parser = positive_time, requires = "duration")]
    step: Option<f64>,
    /// The table's format
    #[arg(long, value_name = "FORMAT", default_value = "csv", ignore_case = true, requires = "step")]
    to: TableFormat,
    /// Many cases, with the columns naif_id, center_naif_id and tdb_s
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["body", "center", "at", "ecliptic", "json", "step"])]
    input: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, system: &System) -> anyhow::Result<()> {
        let state =
            |body, center, at| system.ephemeris().state(body, center, at).map_err(|error| explained(system, error));
        if let Some(input) = &self.input {
            return batch::run(input, &[&["naif_id", "center_naif_id", "tdb_s"]], STATE_COLUMNS, |case| {
                Ok(Some(state(case.body("naif_id")?, case.body("center_naif_id")?, case.instant("tdb_s")?)?.to_km()))
            });
        }
        let (name, at) = self.body.zip(self.at).expect("clap requires them");
        let (target, center) = (body(system, &name)?, body(system, &self.center)?);
        let state = |at| state(target, center, at).map_err(|cause| anyhow!(cause));
        if let Some((duration, step)) = self.duration.zip(self.step) {
            let states = instants(at, duration, step)?.into_iter().map(|at| Ok((at, state(at)?)));
            let leg = Leg { center, states: states.collect::<anyhow::Result<_>>()? };
            return self.to.print(&[Trajectory {
                target: Object::body(system, target),
                ..Trajectory::of_craft(&name, [leg], system)
            }]);
        }
        let frame = if self.ecliptic { Frame::Ecliptic } else { Frame::Icrf };
        let found = frame.express(at, state(at)?);
        let approximate = [target, center].iter().any(|id| system.ephemeris().is_approximate(*id, at));
        Answer::default()
            .with("body", system.name_of(target))
            .with("center", system.name_of(center))
            .with("time", format!("{at:.3}"))
            .with("tdb_s", at.tdb_seconds())
            .with("frame", frame.to_string())
            .with("source", if approximate { "mean elements, approximate" } else { "ephemeris" })
            .with_state(found)
            .with("distance_km", found.position.norm() / 1e3)
            .print(self.json)
    }
}
