//! `worldline run`: flies a scenario, and says what happened.

mod log;
mod telemetry;

use crate::astro::{positive_time, progress_bar};
use crate::{Outcome, Setup};
use anyhow::{Context, anyhow, bail};
use std::io::Write;
use std::path::PathBuf;
use telemetry::Telemetry;
use worldline_orbit::Instant;
use worldline_sim::scenario::parse_instant;
use worldline_sim::{Loaded, Simulation, Stop};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  worldline run orbit                              fly a built-in example
  worldline run mission.toml --json                the report, for a script
  worldline run orbit --out telemetry              CSV, OEM and plots
  worldline run orbit --until 2min --save my.save  stop early; `worldline run my.save` goes on")]
pub struct Command {
    /// A scenario file, a save, or the name of a built-in example
    scenario: String,
    /// Print a JSON report instead of the flight log
    #[arg(long)]
    json: bool,
    /// Write each craft's telemetry here, as CSV and OEM, with plots
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop at this time from the original start (90min), or at this date
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    until: Option<String>,
    /// At the end, write a save that `run` and the game can resume
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Advance in slices of this length (0.25s), as frames do; the result never changes
    #[arg(long, value_name = "TIME", value_parser = positive_time)]
    step: Option<f64>,
    /// How many threads to use; the result never changes [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let Loaded { mut simulation, notice } = Simulation::open(setup.universe()?, &self.scenario)?;
        if let Some(notice) = notice {
            eprintln!("note: {notice}");
        }
        let end = self.end(&simulation)?;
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

    fn end(&self, simulation: &Simulation) -> anyhow::Result<Instant> {
        let Some(until) = &self.until else { return Ok(simulation.end().max(simulation.now())) };
        let end = parse_instant(until, simulation.start(), simulation.system())
            .map_err(|cause| anyhow!("--until: {cause}"))?;
        if end < simulation.now() {
            bail!(
                "--until: {until} has passed, since the save is at T+{} s",
                simulation.now().seconds_since(simulation.start())
            );
        }
        Ok(end)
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
