//! `worldline run`: flies a scenario, and says what happened.

mod log;
mod telemetry;

use crate::astro::{positive_time, progress_bar};
use crate::{Outcome, Setup};
use anyhow::Context;
use std::io::Write;
use std::path::PathBuf;
use telemetry::Telemetry;
use worldline_orbit::Instant;
use worldline_sim::{Simulation, Stop};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  worldline run orbit                              fly a built-in example
  worldline run mission.toml --json                the report, for a script
  worldline run orbit --out telemetry              CSV, OEM and plots
  worldline run orbit --until 2min --save my.save  stop early; `worldline run my.save` goes on
  worldline run my.save --rewind 60s --change b.toml   go back, and fly other steps on a branch")]
pub struct Command {
    #[command(flatten)]
    stretch: crate::timeline::Stretch,
    /// Print a JSON report instead of the flight log
    #[arg(long)]
    json: bool,
    /// Write each craft's telemetry here, as CSV and OEM, with plots
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// At the end, write a save that `run` and the game can resume
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Advance in slices of this length (0.25s), as frames do; the result never changes
    #[arg(long, value_name = "TIME", value_parser = positive_time)]
    step: Option<f64>,
    #[command(flatten)]
    threads: crate::setup::Threads,
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        self.threads.set()?;
        if let Some(path) = self.save.as_ref().filter(|path| self.stretch.is_its_scenario(path)) {
            anyhow::bail!("--save: {} is the scenario itself; choose another name", path.display());
        }
        let (mut simulation, end) = self.stretch.open(setup)?;
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }

        let mut telemetry = self.out.as_ref().map(|_| Telemetry::new(&simulation, end));
        if self.fly(&mut simulation, end, &mut telemetry) == Stop::EndOfEphemeris {
            eprintln!(
                "note: the clock stopped at {}, where the ephemeris ends; --ephemeris FILE.bsp extends it",
                simulation.now()
            );
        }
        if let Some(fault) = simulation.fault() {
            return Err(fault.clone().into());
        }
        if let Some(path) = &self.save {
            simulation.save(path)?;
        }
        if let (Some(telemetry), Some(folder)) = (telemetry, &self.out) {
            telemetry.write(&simulation, folder)?;
        }
        let text = if self.json {
            serde_json::to_string_pretty(&simulation.report())? + "\n"
        } else {
            log::flight_log(&simulation)
        };
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(if simulation.any_plan_failed() { Outcome::Failed } else { Outcome::Done })
    }

    fn fly(&self, simulation: &mut Simulation, end: Instant, telemetry: &mut Option<Telemetry>) -> Stop {
        let (from, began) = (simulation.now(), std::time::Instant::now());
        let progress = progress_bar(1000);
        let show = |simulation: &Simulation, _: &[_]| {
            if began.elapsed().as_secs() >= 1 {
                progress.set_position((1000.0 * simulation.now().seconds_since(from) / end.seconds_since(from)) as u64);
            }
            true
        };
        loop {
            let now = simulation.now();
            let sample = telemetry.as_mut().map(|telemetry| telemetry.sample(simulation));
            if now >= end {
                return Stop::Arrived;
            }
            let target =
                [self.step.map(|step| now.plus_seconds(step)), sample].into_iter().flatten().fold(end, Instant::min);
            if simulation.advance_while(target, show) == Stop::EndOfEphemeris {
                return Stop::EndOfEphemeris;
            }
        }
    }
}
