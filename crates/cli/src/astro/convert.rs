//! `worldline convert`: any trajectory file as CSV or OEM.

use super::options::{TableFormat, instants, positive_time};
use anyhow::Context;
use std::path::PathBuf;
use worldline_exchange::{Format, Trajectory};
use worldline_orbit::Instant;
use worldline_orbit::time::DAY;
use worldline_planet::System;

pub const EXAMPLES: &str = "\
States come out in km and km/s, ICRF axes and TDB, about the file's own centre.

Examples:
  worldline convert horizons_results.txt --to csv
  worldline convert stations.tle --object 25544 --step 1min --duration 6h --to oem";

#[derive(clap::Args)]
pub struct Arguments {
    /// A Horizons table, a CCSDS OEM, an SPK file or TLEs
    file: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT", default_value = "csv", ignore_case = true)]
    to: TableFormat,
    /// Which object of a file that has several, by name or number [default for CSV: all]
    #[arg(long, allow_negative_numbers = true)]
    object: Option<String>,
    /// Interpolate at this interval instead of printing the file's own records
    #[arg(long, value_parser = positive_time)]
    step: Option<f64>,
    /// The first date to interpolate at [default: the file's first, or a TLE's epoch]
    #[arg(long, value_name = "TIME", requires = "step")]
    at: Option<Instant>,
    /// How long to go on [default: to the file's end, or a day for a TLE]
    #[arg(long, value_parser = positive_time, requires = "step")]
    duration: Option<f64>,
}

impl Arguments {
    pub fn run(self, system: &System) -> anyhow::Result<()> {
        let mut all = Trajectory::read_all(&self.file, system)?;
        if self.object.is_some() || matches!(self.to, TableFormat::Oem) {
            all = vec![Trajectory::pick(all, self.object.as_deref(), system)?];
        }
        for trajectory in &mut all {
            trajectory.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            let Some(step) = self.step else { continue };
            let (start, end) = trajectory.span().context("the file has no states")?;
            let is_tle = trajectory.format == Format::Tle;
            let start =
                self.at.unwrap_or_else(|| if is_tle { trajectory.segments[0].records()[0].instant } else { start });
            let duration = self.duration.unwrap_or(if is_tle { DAY } else { end.seconds_since(start).max(0.0) });
            // Left to itself it keeps to the file, and passes over the gaps between segments.
            let wanted = |instant: &Instant| {
                self.at.is_some() || self.duration.is_some() || trajectory.segment_at(*instant).is_some()
            };
            *trajectory = trajectory.resampled(instants(start, duration, step)?.into_iter().filter(wanted))?;
        }
        let overlap = all[0].segments.windows(2).any(|pair| pair[1].span.0 < pair[0].span.1);
        if overlap && all[0].format != Format::Tle && matches!(self.to, TableFormat::Oem) {
            eprintln!("warning: the segments overlap in time, which some OEM readers refuse; --step leaves no overlap");
        }
        self.to.print(&all)
    }
}
