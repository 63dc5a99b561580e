//! `worldline validate`: a verdict on a trajectory file.

use super::batch::progress_bar;
use super::forces::ForceOptions;
use super::options::size;
use super::verdict::{Finding, Verdict};
use crate::Outcome;
use anyhow::Context;
use rayon::prelude::*;
use std::io::Write;
use std::path::PathBuf;
use worldline_exchange::Trajectory;
use worldline_exchange::validate::{Drag, Validator};
use worldline_input::quantity::Length;
use worldline_planet::System;

pub const EXAMPLES: &str = "\
A planet or a moon is compared with the ephemeris. Anything else is propagated from its first record.
The exit status is 0 if every record is within the tolerance, 1 if not, and 2 for bad input.

Examples:
  worldline validate horizons_results.txt --tolerance 1km
  worldline validate iss.oem --tolerance 200m --png errors.png
  worldline validate mine.oem --degree 2 --third-bodies sun,moon --no-drag
  worldline validate mine.oem --against reference.bsp --json";

const BAR_LENGTH: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Horizons table, a CCSDS OEM, an SPK file or TLEs
    file: PathBuf,
    /// The greatest error in position that passes
    #[arg(long, value_name = "LENGTH", default_value = "1 km", value_parser = |text: &str| size(&Length::DIMENSION, text))]
    tolerance: f64,
    /// Compare with this file instead
    #[arg(long, value_name = "OTHER", conflicts_with_all = ["ForceOptions", "propagate", "fit_drag", "no_fit_drag", "no_restarts"])]
    against: Option<PathBuf>,
    /// Which object of a file that has several, by name or number [default: all]
    #[arg(long, allow_negative_numbers = true)]
    object: Option<String>,
    /// Which object of the other file [default: its only one, or the same one]
    #[arg(long, value_name = "OBJECT", allow_negative_numbers = true, requires = "against")]
    against_object: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Plot the errors
    #[arg(long, value_name = "FILE", alias = "plot")]
    png: Option<PathBuf>,
    /// Write each record's error
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Propagate a craft that is named like a body, or that an --ephemeris file has
    #[arg(long)]
    propagate: bool,
    /// Fit the drag to the records [default when the file gives a mass and an area]
    #[arg(long, conflicts_with_all = ["no_fit_drag", "no_drag"])]
    fit_drag: bool,
    /// Take the file's drag figures as they are
    #[arg(long)]
    no_fit_drag: bool,
    /// Keep to one arc through any manoeuvre
    #[arg(long)]
    no_restarts: bool,
    #[command(flatten)]
    forces: ForceOptions,
}

impl Arguments {
    pub fn run(self, system: &System) -> anyhow::Result<Outcome> {
        let inputs: Vec<_> =
            [&self.file].into_iter().chain(&self.against).filter_map(|path| path.canonicalize().ok()).collect();
        for output in self.png.iter().chain(&self.csv) {
            let is_input = output.canonicalize().is_ok_and(|output| inputs.contains(&output));
            anyhow::ensure!(!is_input, "{} is an input; write the result to another file", output.display());
        }
        let mut trajectories = Trajectory::read_all(&self.file, system)?;
        if self.object.is_some() {
            trajectories = vec![Trajectory::pick(trajectories, self.object.as_deref(), system)?];
        }
        let others = self.against.as_ref().map(|path| Trajectory::read_all(path, system)).transpose()?;
        let pairs = self.paired(trajectories, others, system)?;

        let (bar, is_alone) = (progress_bar(BAR_LENGTH * pairs.len()), pairs.len() == 1);
        let show = |share: f64| {
            let position = (share * BAR_LENGTH as f64) as u64;
            if is_alone && position != bar.position() {
                bar.set_position(position);
            }
        };
        let check = |(trajectory, other): (Trajectory, Option<Trajectory>)| {
            let validator = Validator { progress: &show, ..self.validator(system, &trajectory)? };
            let report = other
                .as_ref()
                .map_or_else(|| validator.check(&trajectory), |other| validator.compare(&trajectory, other))?;
            bar.inc(BAR_LENGTH as u64);
            Ok(Finding { trajectory, other, report, diagnosis: None })
        };
        let findings: Vec<anyhow::Result<Finding>> = pairs.into_par_iter().map(check).collect();
        bar.finish_and_clear();

        let mut verdict =
            Verdict { findings: findings.into_iter().collect::<Result<_, _>>()?, tolerance: self.tolerance };
        if !verdict.passed() {
            let worst = verdict.worst_index();
            let Finding { trajectory, other, diagnosis, .. } = &mut verdict.findings[worst];
            *diagnosis = self.validator(system, trajectory)?.diagnose(trajectory, other.as_ref());
        }
        if let Some(path) = &self.png {
            verdict.plot(path)?;
        }
        if let Some(path) = &self.csv {
            verdict.write_csv(path).with_context(|| path.display().to_string())?;
        }
        let text = if self.json { format!("{:#}\n", verdict.json()) } else { verdict.to_string() };
        // A reader that leaves early must not turn a failure into a pass.
        let printed = std::io::stdout().write_all(text.as_bytes());
        if verdict.passed() { Ok(printed.map(|()| Outcome::Done)?) } else { Ok(Outcome::Failed) }
    }

    fn validator<'a>(&self, system: &'a System, trajectory: &Trajectory) -> anyhow::Result<Validator<'a>> {
        let validator = self.forces.validator(system, trajectory.build)?;
        let drag = match validator.drag {
            _ if self.fit_drag => Drag::Fitted,
            Drag::Usual if self.no_fit_drag => Drag::AsGiven,
            drag => drag,
        };
        Ok(Validator { drag, restarts: !self.no_restarts, always_propagate: self.propagate, ..validator })
    }

    /// Each object with its counterpart in the other file. Between files of several, those that both have.
    fn paired(
        &self,
        trajectories: Vec<Trajectory>,
        others: Option<Vec<Trajectory>>,
        system: &System,
    ) -> anyhow::Result<Vec<(Trajectory, Option<Trajectory>)>> {
        let Some(others) = others else { return Ok(trajectories.into_iter().map(|own| (own, None)).collect()) };
        let pick = |all, object: &Option<String>| Trajectory::pick(all, object.as_deref(), system);
        let others = if self.against_object.is_some() { vec![pick(others, &self.against_object)?] } else { others };
        let twin = |own: &Trajectory| others.iter().find(|other| other.target.is(&own.target)).cloned();
        let twins: Vec<_> = trajectories.iter().filter_map(|own| Some((own.clone(), Some(twin(own)?)))).collect();
        if !twins.is_empty() {
            if let left_out @ 1.. = trajectories.len() - twins.len() {
                eprintln!("note: {left_out} objects are not in the other file, and were not checked");
            }
            return Ok(twins);
        }
        let own = pick(trajectories, &None).context("--object is needed")?;
        Ok(vec![(own, Some(pick(others, &None).context("--against-object is needed")?))])
    }
}
