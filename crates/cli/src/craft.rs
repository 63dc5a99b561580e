//! `worldline craft` and `worldline parts`: what a design weighs and can do, and what it can be made of.

use crate::{Outcome, Setup};
use serde::Serialize;
use std::io::Write;
use worldline_craft::{Review, StageFigures, Warning};
use worldline_sim::Universe;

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
    warnings: Vec<Warning>,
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
        let review = Review::of(&design.structure, &Universe::surface_of(body), &universe.catalogue);
        let stage = |figures: &StageFigures| Stage {
            stage: figures.vacuum.stage + 1,
            start_mass_kg: figures.vacuum.start_mass,
            end_mass_kg: figures.vacuum.end_mass,
            thrust_kn: figures.vacuum.thrust / 1e3,
            thrust_to_weight: figures.thrust_to_weight,
            surface_thrust_to_weight: figures.surface_thrust_to_weight,
            burn_time_s: figures.vacuum.burn_time,
            delta_v_m_s: figures.vacuum.delta_v,
            surface_delta_v_m_s: figures.surface.delta_v,
        };
        let summary = Summary {
            title: design.title.clone(),
            parts: design.structure.parts().len(),
            height_m: review.height,
            mass_kg: review.mass,
            cost: review.cost,
            delta_v_m_s: review.delta_v,
            stages: review.stages.iter().map(stage).collect(),
            warnings: review.warnings,
        };
        let text = if self.json { serde_json::to_string_pretty(&summary)? } else { summary.table(&body.title) };
        writeln!(std::io::stdout(), "{text}")?;
        Ok(Outcome::Done)
    }
}

/// `worldline parts`.
pub fn list_parts(setup: &Setup) -> anyhow::Result<Outcome> {
    for part in setup.universe()?.catalogue.search("") {
        let (name, category) = (part.name, part.category().title());
        let line = format!("{name:24}{category:11}{}. {}", part.title(), part.description());
        writeln!(std::io::stdout(), "{}", line.trim_end())?;
    }
    Ok(Outcome::Done)
}

impl Summary {
    fn table(&self, body: &str) -> String {
        let Self { title, parts, height_m, mass_kg, cost, delta_v_m_s, stages, warnings } = self;
        let mut lines = vec![
            format!(
                "{title}: {parts} parts, {height_m:.1} m tall, mass {mass_kg:.0} kg, delta-v {delta_v_m_s:.0} m/s, cost {cost:.0}\n"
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
        for Warning { title, advice, part, .. } in warnings {
            let part = part.as_ref().map(|id| format!(" (part \"{id}\")")).unwrap_or_default();
            lines.push(format!("warning: {title}{part}. {advice}"));
        }
        lines.join("\n")
    }
}
