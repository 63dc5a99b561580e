//! `worldline kepler`: the two-body problem.

use super::batch::{self, START_COLUMNS};
use super::options::{Answer, GivenState, PointMass, numbers};
use crate::Setup;
use anyhow::{Context, ensure};
use std::path::PathBuf;
use worldline_exchange::STATE_COLUMNS;
use worldline_input::quantity::Time;
use worldline_orbit::{Conic, Elements, Instant, kepler};

pub const EXAMPLES: &str = "\
Examples:
  worldline kepler --position-km 7000,0,0 --velocity-km-s 0,7.5,1 --after 90min
  worldline kepler --center mars --elements 3700,0.01,93,40,270,0
  worldline kepler --input cases.csv";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    center: PointMass,
    #[command(flatten)]
    start: GivenState,
    /// Start from elements: periapsis radius in km, eccentricity, then inclination, node, argument
    /// of periapsis and true anomaly in degrees
    #[arg(long, value_name = "Q,E,I,NODE,ARG,ANOMALY", value_parser = numbers::<6>, conflicts_with = "position_km")]
    elements: Option<[f64; 6]>,
    /// How long to follow the orbit; negative goes back
    #[arg(long, value_name = "DURATION", default_value = "0 s", allow_hyphen_values = true)]
    after: Time,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Many cases, with the columns mu_km3_s2, x0_km to vz0_km_s, and dt_s
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["elements", "after", "json"])]
    input: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, setup: &Setup) -> anyhow::Result<()> {
        if let Some(input) = &self.input {
            return batch::run(input, &[&["mu_km3_s2", "dt_s"], &START_COLUMNS], STATE_COLUMNS, |case| {
                let end = kepler::propagate(case.mu()?, case.start()?, case.number("dt_s")?);
                Ok(Some(end.map_err(|error| error.to_string())?.to_km()))
            });
        }
        let mu = self.center.mu(setup)?;
        let start = match self.elements {
            Some([periapsis_km, eccentricity, degrees @ ..]) => {
                let elements = Elements::new(1e3 * periapsis_km, eccentricity, degrees.map(f64::to_radians));
                elements.context("those elements give no point on an orbit")?.state(mu)
            }
            None => self.start.state().context("give --position-km and --velocity-km-s, or --elements, or --input")?,
        };
        ensure!(start.position.norm() > 0.0, "the position must not be the centre");
        let end = kepler::propagate(mu, start, self.after.0)?;
        let (conic, elements) = (Conic::new(mu, Instant::J2000, end), Elements::from_state(mu, end));
        let degrees = |angle: fn(Elements) -> f64| elements.map(|elements| angle(elements).to_degrees());
        Answer::default()
            .with_state(end)
            .with("semi_major_axis_km", -0.5e-3 * mu / conic.energy())
            .with("eccentricity", conic.eccentricity())
            .with("inclination_deg", degrees(|elements| elements.inclination))
            .with("ascending_node_deg", degrees(|elements| elements.ascending_node))
            .with("argument_of_periapsis_deg", degrees(|elements| elements.argument_of_periapsis))
            .with("true_anomaly_deg", degrees(|elements| elements.true_anomaly))
            .with("periapsis_radius_km", conic.periapsis() / 1e3)
            .with("apoapsis_radius_km", conic.apoapsis().map(|radius| radius / 1e3))
            .with("period_s", conic.period())
            .print(self.json)
    }
}
