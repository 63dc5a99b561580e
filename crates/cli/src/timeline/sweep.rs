//! `worldline sweep`: one dry run for each combination of some dates or parameters.

use crate::astro::{positive_time, progress_bar};
use crate::{Outcome, Setup};
use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::Serialize;
use std::io::Write;
use std::sync::Arc;
use worldline_exchange::harmless_cell;
use worldline_orbit::calendar::{Reading, Scale};
use worldline_orbit::time::DAY;
use worldline_orbit::{Duration, Instant};
use worldline_sim::{Margins, Scenario, Simulation, Universe};

const MOST_CASES: usize = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  worldline sweep orbit --vary start=2027-03-01..2027-03-08..12h
  worldline sweep mission.toml --vary altitude=200km..500km..100km --vary site=kourou,baikonur
  parallel worldline sweep mission.toml --vary start=2027-01-01..2028-01-01..1d --shard {}/8 ::: {1..8}")]
pub struct Command {
    /// A scenario file, or the name of a built-in example
    scenario: String,
    /// `start`, `duration`, `gravity` or one of its [parameters], with values as A,B,C or FROM..TO..STEP
    #[arg(long, value_name = "KEY=VALUES", required = true, value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Fly only every Nth case, from the Kth; K counts from 1
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    #[command(flatten)]
    threads: crate::setup::Threads,
}

#[derive(Clone)]
struct Axis {
    key: String,
    values: Vec<String>,
}

/// What follows a flight's margins on its row.
#[derive(Serialize)]
struct Tally {
    conflicts: usize,
    hash: String,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let pair = text.split_once('/').and_then(|(k, n)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?)));
    pair.filter(|(k, n)| (1..=*n).contains(k)).ok_or_else(|| "expected K/N, with K from 1 to N".into())
}

impl Axis {
    fn parse(text: &str) -> Result<Self, String> {
        let (key, values) =
            text.split_once('=').ok_or("expected KEY=VALUES, such as start=2027-03-01..2027-03-08..1d")?;
        let values = match values.split("..").map(str::trim).collect::<Vec<_>>()[..] {
            [list] => list.split(',').map(|value| value.trim().to_owned()).collect(),
            [from, to, step] => range(from, to, step)?,
            _ => return Err("a range is written FROM..TO..STEP".into()),
        };
        Ok(Self { key: key.trim().into(), values })
    }
}

/// Of dates, or of numbers in one unit. Both ends count.
fn range(from: &str, to: &str, step: &str) -> Result<Vec<String>, String> {
    let count = |steps: f64| match steps + 1e-9 {
        steps if (0.0..MOST_CASES as f64).contains(&steps) => Ok((0..=steps as u32).map(f64::from)),
        _ => Err(format!("the step must lead from {from} to {to}, in under {MOST_CASES} cases")),
    };
    if let [Some((first, unit)), Some((last, last_unit)), Some((step, step_unit))] = [from, to, step].map(measure) {
        if unit != last_unit || unit != step_unit {
            return Err("give both ends and the step in one unit".into());
        }
        let rounded = |value: f64| format!("{value:.12e}").parse().unwrap_or(value);
        return Ok(count((last - first) / step)?
            .map(|k| format!("{} {unit}", rounded(first + k * step)).trim().into())
            .collect());
    }
    // On the calendar, so that a day's step keeps the time of day.
    let count_of = |date: &str| {
        let Reading { mjd, time_of_day } = date.parse::<Instant>()?.reading(Scale::Utc);
        // To the millisecond, and from the noon that `Reading::from_count` counts from.
        Ok::<_, String>((mjd as f64 - 51_544.5) * DAY + (time_of_day.seconds() * 1e3).round() / 1e3)
    };
    let (first, last, step) = (count_of(from)?, count_of(to)?, positive_time(step)?);
    let date = |k: f64| Reading::from_count(Duration::from_seconds(first + k * step));
    let decimals = if step.fract() == 0.0 && first.fract() == 0.0 { 0 } else { 3 };
    let steps = count((last - first) / step)?;
    Ok(steps.map(|k| format!("{} UTC", date(k).instant(Scale::Utc).iso(Scale::Utc, decimals))).collect())
}

/// A number and its unit, which may be none.
fn measure(text: &str) -> Option<(f64, &str)> {
    let number = |length: usize| Some((text.get(..length)?.parse::<f64>().ok()?, text[length..].trim()));
    let (value, unit) = (1..=text.len()).rev().find_map(number)?;
    (value.is_finite() && !unit.starts_with(['-', '/'])).then_some((value, unit))
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        self.threads.set()?;
        let count = self.vary.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.values.len()));
        ensure!(count <= MOST_CASES, "that is over {MOST_CASES} cases");
        for (index, axis) in self.vary.iter().enumerate() {
            ensure!(
                self.vary[..index].iter().all(|other| other.key != axis.key),
                "--vary: {} is given twice",
                axis.key
            );
        }
        let universe = setup.universe()?;
        let cases: Vec<usize> = (self.shard.0 - 1..count).step_by(self.shard.1).collect();
        // Bad input is found before hours are spent on the cases ahead of it.
        for &case in cases.iter().chain(cases.is_empty().then_some(&0)) {
            self.scenario(&universe, case)?;
        }

        let (progress, mut out, mut outcome) = (progress_bar(cases.len()), std::io::stdout(), Outcome::Done);
        let keys: Vec<_> = self.vary.iter().map(|axis| harmless_cell(&axis.key)).collect();
        let mut heads = csv::Writer::from_writer(Vec::new());
        heads.serialize((Margins::default(), Tally { conflicts: 0, hash: String::new() }))?;
        let heads = String::from_utf8(heads.into_inner()?)?;
        let mut table = csv::Writer::from_writer(&mut out);
        let figures = heads.lines().next().unwrap_or_default().split(',');
        table.write_record(["case"].into_iter().chain(keys.iter().map(String::as_str)).chain(figures))?;
        drop(table);
        for batch in cases.chunks(8 * rayon::current_num_threads()) {
            let fly = |&case: &usize| self.fly(&universe, case).inspect(|_| progress.inc(1));
            for (rows, failed) in batch.par_iter().map(fly).collect::<anyhow::Result<Vec<_>>>()? {
                progress.suspend(|| out.write_all(&rows))?;
                outcome = if failed { Outcome::Failed } else { outcome };
            }
        }
        Ok(outcome)
    }

    /// The last axis changes fastest.
    fn values(&self, case: usize) -> Vec<(&str, &str)> {
        let pick = |rest: &mut usize, axis| {
            let Axis { key, values }: &Axis = axis;
            let index = std::mem::replace(rest, *rest / values.len()) % values.len();
            Some((key.as_str(), values[index].as_str()))
        };
        let mut values: Vec<_> = self.vary.iter().rev().scan(case, pick).collect();
        values.reverse();
        values
    }

    fn scenario(&self, universe: &Universe, case: usize) -> anyhow::Result<Scenario> {
        anyhow::ensure!(
            !worldline_sim::is_save(self.scenario.as_ref()),
            "a sweep needs a scenario; `worldline export` makes one of a save"
        );
        let values = self.values(case);
        let described = || values.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ");
        Scenario::open_with(universe, &self.scenario, &values).with_context(|| format!("with {}", described()))
    }

    /// A case's rows of CSV, and whether any plan failed.
    fn fly(&self, universe: &Arc<Universe>, case: usize) -> anyhow::Result<(Vec<u8>, bool)> {
        let simulation = Simulation::new(universe.clone(), &self.scenario(universe, case)?);
        let run = simulation.dry_run(simulation.end(), |_| true);
        if let Some(fault) = run.flown.fault() {
            return Err(fault.clone().into());
        }
        let values: Vec<_> = self.values(case).into_iter().map(|(_, value)| harmless_cell(value)).collect();
        let (mut table, hash) =
            (csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new()), run.flown.hash());
        for flight in &run.flights {
            let conflicts = run.conflicts.iter().filter(|conflict| conflict.id == flight.id).count();
            let (craft, reason) = (harmless_cell(&flight.craft), flight.reason.as_deref().map(harmless_cell));
            table.serialize((
                case + 1,
                &values,
                Margins { craft, reason, ..flight.clone() },
                Tally { conflicts, hash: hash.clone() },
            ))?;
        }
        Ok((table.into_inner()?, run.any_failed()))
    }
}
