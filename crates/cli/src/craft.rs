//! `worldline craft` and `worldline parts`: what a design weighs and can do, and what it can be made of.

use crate::{Outcome, Setup};
use serde::Serialize;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  worldline craft two-stage\n  worldline craft lander.toml --body moon")]
pub struct Command {
    /// A design file, or the name of a stock design
    design: String,
    /// The body whose surface gravity and pressure to use
    #[arg(long, default_value = "earth")]
    body: String,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    title: String,
    parts: usize,
    height_m: f64,
    mass_kg: f64,
    cost: f64,
    delta_v_m_s: f64,
    stages: Vec<Stage>,
}

/// Figures are for vacuum unless their name says otherwise.
#[derive(Serialize)]
struct Stage {
    stage: usize,
    start_mass_kg: f64,
    end_mass_kg: f64,
    thrust_kn: f64,
    thrust_to_weight: f64,
    surface_thrust_to_weight: f64,
    burn_time_s: f64,
    delta_v_m_s: f64,
    surface_delta_v_m_s: f64,
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        let universe = setup.universe()?;
        let (design, body) =
            (universe.design(&self.design)?, universe.system.find(&self.body).map_err(anyhow::Error::msg)?);
        let (vehicle, radius) = (design.vehicle(), body.shape.equatorial_radius());
        let gravity = body.mu / (radius * radius);
        let both = vehicle.stage_summaries(0.0).into_iter().zip(vehicle.stage_summaries(body.air(0.0).pressure));
        let stages = both.map(|(vacuum, surface)| Stage {
            stage: vacuum.stage + 1,
            start_mass_kg: vacuum.start_mass,
            end_mass_kg: vacuum.end_mass,
            thrust_kn: vacuum.thrust / 1e3,
            thrust_to_weight: vacuum.thrust / (vacuum.start_mass * gravity),
            surface_thrust_to_weight: surface.thrust / (surface.start_mass * gravity),
            burn_time_s: vacuum.burn_time,
            delta_v_m_s: vacuum.delta_v,
            surface_delta_v_m_s: surface.delta_v,
        });
        let [low, high] = design.structure.bounds;
        let summary = Summary {
            title: design.title.clone(),
            parts: design.structure.parts().len(),
            height_m: (high - low).0.x,
            mass_kg: vehicle.mass().mass,
            cost: design.structure.parts().iter().map(|part| part.cost).sum(),
            delta_v_m_s: vehicle.delta_v(),
            stages: stages.collect(),
        };
        let text = if self.json { serde_json::to_string_pretty(&summary)? } else { summary.table(&body.title) };
        writeln!(std::io::stdout(), "{text}")?;
        Ok(Outcome::Done)
    }
}

/// `worldline parts`.
pub fn list_parts(setup: &Setup) -> anyhow::Result<Outcome> {
    for (name, title) in setup.universe()?.catalogue.parts() {
        writeln!(std::io::stdout(), "{name:18}{title}")?;
    }
    Ok(Outcome::Done)
}

impl Summary {
    fn table(&self, body: &str) -> String {
        let Self { title, parts, height_m, mass_kg, delta_v_m_s, stages, .. } = self;
        let mut lines = vec![
            format!(
                "{title}: {parts} parts, {height_m:.1} m tall, mass {mass_kg:.0} kg, delta-v {delta_v_m_s:.0} m/s\n"
            ),
            "stage   mass (kg)  burnt out  thrust (kN)  thrust-to-weight  burn time (s)    delta-v (m/s)".into(),
        ];
        lines.extend(stages.iter().map(|stage| {
            let ratio = format!("{:.2} ({:.2})", stage.thrust_to_weight, stage.surface_thrust_to_weight);
            let delta_v = format!("{:.1} ({:.0})", stage.delta_v_m_s, stage.surface_delta_v_m_s);
            let Stage { stage, start_mass_kg, end_mass_kg, thrust_kn, burn_time_s, .. } = stage;
            format!("{stage:5}  {start_mass_kg:10.0}  {end_mass_kg:9.0}  {thrust_kn:11.1}  {ratio:>16}  {burn_time_s:13.1}  {delta_v:>15}")
        }));
        lines.push(format!(
            "\nFigures are for vacuum, and in brackets for the surface of {body}. Weights are those at that surface."
        ));
        lines.join("\n")
    }
}
