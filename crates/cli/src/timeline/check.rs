//! `worldline check`: the dry run.

use super::{Stretch, columns, print};
use crate::{Outcome, Setup};
use worldline_sim::report::mission_time;
use worldline_sim::{DryRun, Margins};

#[derive(clap::Args)]
pub struct Command {
    #[command(flatten)]
    stretch: Stretch,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        let (simulation, end) = self.stretch.open_to_review(setup)?;
        let run = simulation.dry_run(end, |_| true);
        if let Some(fault) = run.flown.fault() {
            return Err(fault.clone().into());
        }
        let elapsed = run.flown.now().seconds_since(simulation.start());
        print(&if self.json {
            let (flights, conflicts, hash) = (&run.flights, &run.conflicts, run.flown.hash());
            format!(
                "{:#}",
                serde_json::json!({ "elapsed_s": elapsed, "hash": hash, "flights": flights, "conflicts": conflicts })
            )
        } else {
            format!("Dry run to {}\n\n{}", mission_time(elapsed), table(&run))
        })?;
        Ok(if run.any_failed() { Outcome::Failed } else { Outcome::Done })
    }
}

fn table(run: &DryRun) -> String {
    let row = |flight: &Margins| {
        let figure =
            |value: Option<f64>, decimals, unit| value.map_or("-".into(), |value| format!("{value:.decimals$} {unit}"));
        vec![
            flight.craft.clone(),
            figure(Some(flight.delta_v_used_m_s), 0, "m/s"),
            figure(flight.delta_v_left_m_s, 0, "m/s"),
            figure(flight.max_q_kpa, 1, "kPa"),
            figure(Some(100.0 * flight.heat_share), 0, "%"),
            figure(Some(100.0 * flight.load_share), 0, "%"),
            figure(flight.hardest_landing_m_s, 1, "m/s"),
            flight.to_string(),
        ]
    };
    let heads = ["craft", "used", "left", "max-Q", "heat", "load", "landing", "plan"].map(String::from).into();
    let rows: Vec<_> = [heads].into_iter().chain(run.flights.iter().map(row)).collect();
    let conflicts: Vec<_> =
        run.conflicts.iter().map(|one| vec![mission_time(one.t_s), one.craft.clone(), one.cause.clone()]).collect();
    columns(&rows) + if conflicts.is_empty() { "" } else { "\nConflicts\n\n" } + &columns(&conflicts)
}
