//! `worldline lambert`: the orbit between two positions.

use super::batch::{self, Case};
use super::options::{Answer, PointMass, positive_time, vector};
use crate::Setup;
use anyhow::anyhow;
use clap::ValueEnum;
use std::path::PathBuf;
use worldline_orbit::lambert::{Lambert, LambertError, Revolutions, Sense};
use worldline_orbit::{State, Vector};

pub const EXAMPLES: &str = "\
Examples:
  worldline lambert --r1-km 7000,0,0 --r2-km -2000,9000,1000 --flight 40min
  worldline lambert --r1-km 6678.137,0,0 --r2-km -42164,0,0 --flight 18990.13s --plane 0,0,1
  worldline lambert --input cases.csv";

const R1: [&str; 3] = ["r1x_km", "r1y_km", "r1z_km"];
const R2: [&str; 3] = ["r2x_km", "r2y_km", "r2z_km"];
const PLANE: [&str; 3] = ["plane_x", "plane_y", "plane_z"];
const VELOCITIES: [&str; 6] = ["v1x_km_s", "v1y_km_s", "v1z_km_s", "v2x_km_s", "v2y_km_s", "v2z_km_s"];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    center: PointMass,
    /// Where the transfer starts
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, required_unless_present = "input")]
    r1_km: Option<Vector>,
    /// Where it ends
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, required_unless_present = "input")]
    r2_km: Option<Vector>,
    /// How long it takes
    #[arg(long, value_name = "DURATION", value_parser = positive_time, required_unless_present = "input")]
    flight: Option<f64>,
    /// Whole turns on the way
    #[arg(long, default_value_t = 0)]
    revs: u32,
    /// Which of the two orbits, when there are whole turns
    #[arg(long, default_value = "small_sma")]
    branch: Branch,
    /// Go clockwise about the z axis
    #[arg(long)]
    retrograde: bool,
    /// The normal of the plane for positions that are exactly 180° apart
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    plane: Option<Vector>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Many cases, with the columns mu_km3_s2, r1x_km to r2z_km, tof_s, revs, prograde (1 or 0) and
    /// branch, and if needed plane_x to plane_z
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["r1_km", "r2_km", "flight", "revs", "branch", "retrograde", "json"])]
    input: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Branch {
    SmallSma,
    LargeSma,
}

impl Branch {
    fn with(self, turns: u32) -> Revolutions {
        match self {
            Self::SmallSma => Revolutions::SmallOrbit(turns),
            Self::LargeSma => Revolutions::LargeOrbit(turns),
        }
    }
}

impl Arguments {
    pub fn run(self, setup: &Setup) -> anyhow::Result<()> {
        if let Some(input) = &self.input {
            let reads: [&[&str]; 3] = [&["mu_km3_s2", "tof_s", "revs", "prograde", "branch"], &R1, &R2];
            return batch::run(input, &reads, VELOCITIES, |case| self.solve(case));
        }
        let ((from, to), seconds) = self.r1_km.zip(self.r2_km).zip(self.flight).expect("clap requires them");
        let sense = if self.retrograde { Sense::Retrograde } else { Sense::Prograde };
        let problem = Lambert { sense, plane: self.plane, ..Lambert::new(self.center.mu(setup)?, from, to, seconds) };
        let found = problem.solve(self.branch.with(self.revs)).map_err(|error| anyhow!(with_remedy(error)))?;
        Answer::default()
            .with_km("v1_km_s", found.departure)
            .with_km("v2_km_s", found.arrival)
            .with("departure_speed_km_s", found.departure.norm() / 1e3)
            .with("arrival_speed_km_s", found.arrival.norm() / 1e3)
            .print(self.json)
    }

    fn solve(&self, case: &Case) -> Result<Option<[f64; 6]>, String> {
        let sense = match case.text("prograde").to_lowercase().as_str() {
            "1" | "1.0" | "true" => Sense::Prograde,
            "0" | "0.0" | "false" => Sense::Retrograde,
            _ => return Err(case.refuse("prograde", "1 or 0")),
        };
        let plane = if case.text(PLANE[0]).is_empty() { self.plane } else { Some(case.vector(&PLANE)?) };
        let problem = Lambert::new(case.mu()?, case.vector(&R1)?, case.vector(&R2)?, case.number("tof_s")?);
        let (turns, branch) = (case.whole("revs")?, Branch::from_str(case.text("branch"), true));
        match (Lambert { sense, plane, ..problem }).solve(branch.clone().unwrap_or(Branch::SmallSma).with(turns)) {
            Err(LambertError::TooQuick { .. }) => Ok(None),
            Err(error) => Err(with_remedy(error)),
            Ok(_) if turns > 0 && branch.is_err() => {
                Err(case.refuse("branch", "small_sma or large_sma, since both exist"))
            }
            Ok(found) => Ok(Some(State { position: found.departure, velocity: found.arrival }.to_km())),
        }
    }
}

fn with_remedy(error: LambertError) -> String {
    if error == LambertError::NoPlane { format!("{error} with --plane X,Y,Z") } else { error.to_string() }
}
