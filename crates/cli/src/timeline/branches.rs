//! `worldline branches`: the ways that one save has gone.

use super::{columns, instant, open, print};
use crate::{Outcome, Setup};
use anyhow::anyhow;
use worldline_sim::report::{CraftReport, mission_time};
use worldline_sim::{Branch, Simulation, What};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  worldline run my.save --rewind 60s --change other.toml --save my.save  make a branch
  worldline branches my.save --compare main \"branch 2\"
  worldline branches my.save --switch main")]
pub struct Command {
    save: String,
    /// Show how two branches differ
    #[arg(long, num_args = 2, value_name = "NAME", group = "task")]
    compare: Vec<String>,
    /// Compare them at this time [default: as far as both have been flown]
    #[arg(long, value_name = "TIME", requires = "compare")]
    at: Option<String>,
    /// Make this the branch that the save opens on
    #[arg(long, value_name = "NAME", group = "task")]
    switch: Option<String>,
    /// Give a branch another name
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], group = "task")]
    rename: Vec<String>,
    /// Remove a branch from the save
    #[arg(long, value_name = "NAME", group = "task")]
    delete: Option<String>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        let mut simulation = open(setup, &self.save)?;
        if let [one, other] = &self.compare[..] {
            return self.compare(&simulation, [one, other]).map(|()| Outcome::Done);
        }
        let edit = match (&self.switch, &self.rename[..], &self.delete) {
            (Some(name), ..) => Some(simulation.switch_branch(name)),
            (_, [old, new], _) => Some(simulation.rename_branch(old, new)),
            (.., Some(name)) => Some(simulation.delete_branch(name)),
            _ => None,
        };
        if let Some(edit) = edit {
            edit.map_err(anyhow::Error::msg)?;
            anyhow::ensure!(worldline_sim::is_save(self.save.as_ref()), "{} is a scenario, not a save", self.save);
            simulation.save(self.save.as_ref())?;
        }
        print(&self.list(&simulation)).map(|()| Outcome::Done)
    }

    fn list(&self, simulation: &Simulation) -> String {
        let seconds = |time: worldline_orbit::Instant| time.seconds_since(simulation.start());
        let failures = |branch: &Branch| {
            branch.events.iter().filter(|event| matches!(event.what, What::PlanFailed { .. })).count()
        };
        if self.json {
            let entry = |branch: Branch| {
                serde_json::json!({
                    "name": branch.name,
                    "current": branch.is_current,
                    "from": branch.fork.map(|fork| &fork.from),
                    "forked_t_s": branch.fork.map(|fork| seconds(fork.time)),
                    "reached_t_s": seconds(branch.reached),
                    "orders": branch.orders.len(),
                    "failures": failures(&branch),
                })
            };
            return format!("{:#}", simulation.branches().map(entry).collect::<serde_json::Value>());
        }
        let row = |branch: Branch| {
            vec![
                format!("{} {}", if branch.is_current { '*' } else { ' ' }, branch.name),
                branch.fork.map_or("the start".into(), |fork| {
                    format!("{} at {}", fork.from, mission_time(seconds(fork.time)))
                }),
                mission_time(seconds(branch.reached)),
                branch.orders.len().to_string(),
                failures(&branch).to_string(),
            ]
        };
        let heads = ["  branch", "from", "flown to", "orders", "failures"].map(String::from).into();
        columns(&[heads].into_iter().chain(simulation.branches().map(row)).collect::<Vec<_>>())
    }

    fn compare(&self, simulation: &Simulation, names: [&String; 2]) -> anyhow::Result<()> {
        let reached = simulation.branches().filter(|branch| names.iter().any(|name| *name == branch.name));
        let common = reached.map(|branch| branch.reached).min().unwrap_or(simulation.start());
        let at = self.at.as_ref().map_or(Ok(common), |text| instant(simulation, "--at", text))?;
        let [one, other] =
            names.map(|name| simulation.on_branch(name, at).map_err(|cause| anyhow!("--compare: {cause}")));
        let (one, other) = (one?, other?);
        let comparison = one.compare(&other);
        if self.json {
            return print(&serde_json::to_string_pretty(&comparison)?);
        }
        let mut rows = vec![vec!["craft".into(), names[0].clone(), names[1].clone(), "apart".into()]];
        for craft in &comparison.craft {
            let [one, other] = [0, 1].map(|side| {
                let left = craft.delta_v_left_m_s[side].unwrap_or_default();
                craft.reports[side]
                    .as_ref()
                    .map_or("-".into(), |report: &CraftReport| format!("{report}; {left:.0} m/s left"))
            });
            rows.push(vec![
                craft.name.clone(),
                one,
                other,
                craft.apart_km.map_or("-".into(), |km| format!("{km:.3} km")),
            ]);
        }
        let mut text = format!("At {}\n\n{}", mission_time(comparison.t_s), columns(&rows));
        for (side, other) in [(&one, &other), (&other, &one)] {
            let line = |event: &worldline_sim::Event| {
                vec![
                    mission_time(event.time.seconds_since(side.start())),
                    side.name_of(event).into(),
                    side.describe(event),
                ]
            };
            let lines: Vec<_> = side.news_beside(other).map(line).collect();
            if !lines.is_empty() {
                text += &format!("\nOnly on {}\n\n{}", side.branch_name(), columns(&lines));
            }
        }
        print(&text)
    }
}
