//! The commands that look along a timeline without changing it, and those that tend a save's branches.

mod branches;
mod check;
mod sightings;
mod sweep;

use crate::{Outcome, Setup};
use anyhow::{anyhow, bail};
use std::io::Write;
use std::path::{Path, PathBuf};
use worldline_orbit::Instant;
use worldline_sim::scenario::parse_instant;
use worldline_sim::{Loaded, Simulation};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Dry-run a scenario: each flight's margins, conflicts at a pad, and the step that will fail
    Check(check::Command),
    /// Dry-run a scenario over a range of dates or parameters, and print the margins as CSV
    Sweep(sweep::Command),
    /// List when each craft is in shadow, as CSV
    Eclipses(sightings::Eclipses),
    /// List when each craft is above a site's horizon, as CSV
    Passes(sightings::Passes),
    /// List, compare, rename or delete the branches of a save
    Branches(branches::Command),
    /// Write a save's craft, launches and plans as a scenario file
    Export {
        #[command(flatten)]
        opening: Opening,
        /// The scenario file to write
        #[arg(long, value_name = "FILE.toml")]
        to: PathBuf,
    },
}

/// What to open, and the moment and orders to go on from.
#[derive(clap::Args)]
pub struct Opening {
    /// A scenario file, a save, or the name of a built-in example
    scenario: String,
    /// First switch to this branch of the save
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Then go back to this time from the original start, or to this date
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    rewind: Option<String>,
    /// Then give the steps and launches in this file; after a rewind, that starts a branch
    #[arg(long, value_name = "FILE.toml")]
    change: Option<PathBuf>,
}

/// An [`Opening`], and how far to go.
#[derive(clap::Args)]
pub struct Stretch {
    #[command(flatten)]
    opening: Opening,
    /// Stop at this time from the original start (90min), or at this date
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    until: Option<String>,
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        match self {
            Self::Check(command) => command.run(setup),
            Self::Sweep(command) => command.run(setup),
            Self::Eclipses(command) => command.run(setup),
            Self::Passes(command) => command.run(setup),
            Self::Branches(command) => command.run(setup),
            Self::Export { opening, to } => {
                if let left_out @ 1.. = opening.open(setup)?.export(&to)? {
                    eprintln!(
                        "note: the export will fly differently: a scenario cannot hold orders given by hand, or ones that cut a step short ({left_out} of them)"
                    );
                }
                Ok(Outcome::Done)
            }
        }
    }
}

fn open(setup: &Setup, name: &str) -> anyhow::Result<Simulation> {
    let Loaded { simulation, notice } = Simulation::open(setup.universe()?, name)?;
    if let Some(notice) = notice {
        eprintln!("note: {notice}");
    }
    Ok(simulation)
}

fn instant(simulation: &Simulation, option: &str, text: &str) -> anyhow::Result<Instant> {
    parse_instant(text, simulation.start(), simulation.system()).map_err(|cause| anyhow!("{option}: {cause}"))
}

fn print(text: &str) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
}

/// Lines of cells, each column as wide as its widest.
fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

impl Opening {
    fn open(&self, setup: &Setup) -> anyhow::Result<Simulation> {
        let mut simulation = open(setup, &self.scenario)?;
        if let Some(name) = &self.branch {
            simulation.switch_branch(name).map_err(|cause| anyhow!("--branch: {cause}"))?;
        }
        if let Some(text) = &self.rewind {
            let target = instant(&simulation, "--rewind", text)?;
            if target > simulation.reached() {
                let reached = simulation.reached().seconds_since(simulation.start());
                bail!("--rewind: {text} has not come, since this has been flown only to T+{reached} s");
            }
            simulation.rewind(target);
        }
        if let Some(path) = &self.change {
            simulation.change(path)?;
        }
        Ok(simulation)
    }
}

impl Stretch {
    /// As [`Self::open`], but a save with nothing ahead of it is looked over from its start.
    fn open_to_review(&self, setup: &Setup) -> anyhow::Result<(Simulation, Instant)> {
        let (mut simulation, end) = self.open(setup)?;
        if simulation.now() == end && self.opening.rewind.is_none() && self.opening.change.is_none() {
            simulation.rewind(simulation.start());
        }
        Ok((simulation, end))
    }

    /// Whether this is the scenario file that is being opened.
    pub fn is_its_scenario(&self, path: &Path) -> bool {
        let same = |file: PathBuf| Path::new(&self.opening.scenario).canonicalize().is_ok_and(|own| own == file);
        !worldline_sim::is_save(path) && path.canonicalize().is_ok_and(same)
    }

    /// The simulation, and the instant at which to stop.
    pub fn open(&self, setup: &Setup) -> anyhow::Result<(Simulation, Instant)> {
        let simulation = self.opening.open(setup)?;
        let Some(until) = &self.until else {
            let end = simulation.end().max(simulation.reached());
            return Ok((simulation, end));
        };
        let (end, now) = (instant(&simulation, "--until", until)?, simulation.now());
        if end < now {
            let now = now.seconds_since(simulation.start());
            bail!("--until: {until} has passed, since the save is at T+{now} s; --rewind goes back");
        }
        Ok((simulation, end))
    }
}
