//! Options and output that several of the commands share.

use crate::Setup;
use anyhow::{Context, anyhow, ensure};
use std::io::Write;
use worldline_exchange::{Trajectory, write_csv, write_oem};
use worldline_input::quantity::Time;
use worldline_orbit::{BodyId, Duration, Instant, State, Vector};
use worldline_planet::System;

const MOST_SAMPLES: f64 = 5e6;

/// `N` finite numbers, apart by commas or spaces.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let parts = text.split([',', ' ', '(', ')', '[', ']']).filter(|part| !part.is_empty());
    let finite = parts.map(|part| part.parse().ok().filter(|number: &f64| number.is_finite()));
    let found = finite.collect::<Option<Vec<f64>>>().and_then(|found| found.try_into().ok());
    found.ok_or_else(|| format!("expected {N} finite numbers with commas between them"))
}

/// From kilometres.
pub fn vector(text: &str) -> Result<Vector, String> {
    numbers::<3>(text).map(|km| Vector::from(km) * 1e3)
}

/// A quantity that must not be negative, in SI units.
pub fn size(dimension: &worldline_input::quantity::Dimension, text: &str) -> Result<f64, String> {
    Some(dimension.parse(text)?).filter(|size| *size >= 0.0).ok_or_else(|| "it must not be negative".into())
}

pub fn positive_time(text: &str) -> Result<f64, String> {
    Some(text.parse::<Time>()?.0).filter(|seconds| *seconds >= 1e-9).ok_or_else(|| "it must be above zero".into())
}

pub fn body(system: &System, name: &str) -> anyhow::Result<BodyId> {
    system.identify(name).map_err(|cause| anyhow!(cause))
}

/// Why the ephemeris failed, with the remedy if it was the date.
pub fn explained(system: &System, error: worldline_orbit::EphemerisError) -> String {
    let (start, end) = system.span();
    match error {
        worldline_orbit::EphemerisError::OutOfSpan(_, instant) if instant < start || instant > end => {
            format!("{error}; it runs from {start} to {end}, and --ephemeris FILE.bsp extends it")
        }
        _ => error.to_string(),
    }
}

#[derive(clap::Args)]
pub struct PointMass {
    /// The body that is orbited
    #[arg(long, value_name = "BODY", default_value = "earth", conflicts_with = "input")]
    center: String,
    /// A GM to use instead of a body's
    #[arg(long, value_name = "GM", conflicts_with_all = ["center", "input"])]
    mu_km3_s2: Option<f64>,
}

impl PointMass {
    pub fn mu(&self, setup: &Setup) -> anyhow::Result<f64> {
        if let Some(gm) = self.mu_km3_s2 {
            ensure!(gm > 0.0 && gm.is_finite(), "the GM must be a finite number above zero");
            return Ok(1e9 * gm);
        }
        let system = setup.system()?;
        system
            .gravitational_parameter(body(&system, &self.center)?)
            .with_context(|| format!("{} has no GM", self.center))
    }
}

#[derive(clap::Args)]
pub struct GivenState {
    /// The starting position, in ICRF axes
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, requires = "velocity_km_s", conflicts_with = "input")]
    position_km: Option<Vector>,
    /// The starting velocity
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, requires = "position_km")]
    velocity_km_s: Option<Vector>,
}

impl GivenState {
    pub fn state(&self) -> Option<State> {
        Some(State { position: self.position_km?, velocity: self.velocity_km_s? })
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TableFormat {
    /// tdb_s, then the state in km and km/s
    Csv,
    /// CCSDS Orbit Ephemeris Message
    Oem,
}

impl TableFormat {
    /// An OEM holds only the first trajectory.
    pub fn print(self, trajectories: &[Trajectory]) -> anyhow::Result<()> {
        let out = std::io::stdout().lock();
        Ok(match self {
            Self::Csv => write_csv(out, trajectories),
            Self::Oem => write_oem(out, &trajectories[0]),
        }?)
    }
}

/// From `start`, each `step` seconds, and last the end itself.
pub fn instants(start: Instant, duration: f64, step: f64) -> anyhow::Result<Vec<Instant>> {
    ensure!(duration / step <= MOST_SAMPLES, "that is over {MOST_SAMPLES} rows; take a longer --step");
    let (end, step) = (start.plus_seconds(duration), Duration::from_seconds(step));
    Ok((0..).map(|count| start + step * count).take_while(|instant| *instant < end).chain([end]).collect())
}

/// Named results, printed as lines or as one JSON object.
#[derive(Default)]
pub struct Answer(Vec<(&'static str, serde_json::Value)>);

impl Answer {
    pub fn with(mut self, name: &'static str, value: impl Into<serde_json::Value>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    pub fn with_km(self, name: &'static str, vector: Vector) -> Self {
        self.with(name, (vector / 1e3).to_array().as_slice())
    }

    pub fn with_state(self, state: State) -> Self {
        self.with_km("position_km", state.position).with_km("velocity_km_s", state.velocity)
    }

    pub fn print(self, json: bool) -> anyhow::Result<()> {
        use serde_json::Value;
        let mut out = std::io::stdout().lock();
        if json {
            let object: Value = self.0.into_iter().collect();
            return Ok(writeln!(out, "{object:#}")?);
        }
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let width = self.0.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, value) in self.0.iter().filter(|(_, value)| !value.is_null()) {
            let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            writeln!(out, "{name:width$}  {}", parts.iter().map(plain).collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
