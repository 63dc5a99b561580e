//! `worldline propagate`: an orbit under precise gravity.

use super::batch::{self, Case, START_COLUMNS, progress_bar};
use super::forces::{ForceOptions, third_bodies};
use super::options::{Answer, GivenState, TableFormat, body, explained, instants, positive_time};
use anyhow::{Context, anyhow, bail};
use std::path::PathBuf;
use worldline_exchange::{Build, Leg, STATE_COLUMNS, Trajectory};
use worldline_input::quantity::Finite;
use worldline_orbit::rotation::{IauModel, Spin};
use worldline_orbit::{BodyId, EphemerisError, Instant, integrator};
use worldline_planet::coast::Dynamics;
use worldline_planet::forces::{Field, ThirdBodies};
use worldline_planet::{ForceModel, Oblateness, System};

pub const EXAMPLES: &str = "\
Examples:
  worldline propagate --at 2027-03-01 --position-km 7000,0,0 --velocity-km-s 0,5.3,5.3 --duration 1d
  worldline propagate --center moon --at 2027-03-01 --position-km 1840,0,0 --velocity-km-s 0,0,1.63 --duration 6h --step 1min --to oem
  worldline propagate --input cases.csv";

/// The Earth of a batch, as DE440 has it.
const BATCH_EARTH: Oblateness = Oblateness { j2: 1.082_625_39e-3, radius: 6_378_136.6 };

#[derive(clap::Args)]
pub struct Arguments {
    /// The origin of the states
    #[arg(long, value_name = "BODY", default_value = "earth")]
    center: String,
    /// The date of the start, in UTC unless it names a time scale
    #[arg(long, value_name = "TIME", required_unless_present = "input")]
    at: Option<Instant>,
    #[command(flatten)]
    start: GivenState,
    /// How long to follow the orbit
    #[arg(long, value_parser = positive_time, allow_hyphen_values = true, required_unless_present = "input")]
    duration: Option<f64>,
    /// Print a table with this time between its rows
    #[arg(long, value_parser = positive_time)]
    step: Option<f64>,
    /// The table's format
    #[arg(long, value_name = "FORMAT", default_value = "csv", ignore_case = true, requires = "step")]
    to: TableFormat,
    /// Print JSON
    #[arg(long, conflicts_with = "step")]
    json: bool,
    /// Many cases of point masses and Earth's J2, with the columns center_naif_id, perturber_naif_ids,
    /// j2_axis (none, icrf_z or iau_earth_pole), t0_tdb_s, x0_km to vz0_km_s, and duration_s
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["center", "at", "duration", "step", "json", "ForceOptions"])]
    input: Option<PathBuf>,
    #[command(flatten)]
    forces: ForceOptions,
}

impl Arguments {
    pub fn run(self, system: &System) -> anyhow::Result<()> {
        if let Some(input) = &self.input {
            let model = ["center_naif_id", "perturber_naif_ids", "j2_axis", "t0_tdb_s", "duration_s"];
            return batch::run(input, &[&model, &START_COLUMNS], STATE_COLUMNS, |case| solve(system, case));
        }
        let (at, duration) = self.at.zip(self.duration).expect("clap requires them");
        let start = self.start.state().context("give --position-km and --velocity-km-s")?;
        let (center, end) = (body(system, &self.center)?, at.plus_seconds(duration));
        covered(system, center, [at, end]).map_err(|cause| anyhow!(cause))?;
        let (model, drag) = self.forces.validator(system, Build::default())?.forces_on(Build::default());
        let dynamics = Dynamics { model: &model, drag_area_per_mass: drag.unwrap_or(0.0), center };

        // Reading the path never changes it, so the bar may have rows of its own.
        let instants = instants(at, duration, self.step.unwrap_or(1.0 + duration / 100.0))?;
        let (mut coast, bar) = (dynamics.coast(at, start), progress_bar(instants.len()));
        let states: Vec<_> =
            bar.wrap_iter(instants.into_iter()).map(|instant| (instant, coast.state(instant))).collect();
        if let Some(reason) = coast.stopped {
            bail!(reason);
        }
        if self.step.is_some() {
            return self.to.print(&[Trajectory::of_craft("Propagated", [Leg { center, states }], system)]);
        }
        let mut forces = model.describe(dynamics.home(center, at, start).0);
        forces.push(drag.map_or("no drag".into(), |drag| format!("drag: {drag:.3e} m²/kg")));
        Answer::default()
            .with("center", system.name_of(center))
            .with("time", format!("{end:.3}"))
            .with("forces", forces.join("; "))
            .with_state(states[states.len() - 1].1)
            .print(self.json)
    }
}

fn covered(system: &System, center: BodyId, ends: [Instant; 2]) -> Result<(), String> {
    let (first, last) = system.span();
    let check = |end: Instant| match system.ephemeris().check(center, BodyId::SUN, end) {
        Ok(()) if end < first || end > last => Err(EphemerisError::OutOfSpan(center, end)),
        other => other,
    };
    ends.into_iter().try_for_each(check).map_err(|error| explained(system, error))
}

fn solve(system: &System, case: &Case) -> Result<Option<[f64; 6]>, String> {
    let (center, start) = (case.body("center_naif_id")?, case.instant("t0_tdb_s")?);
    let end = start + case.duration("duration_s")?;
    if center != BodyId::SOLAR_SYSTEM_BARYCENTRE && system.gravitational_parameter(center).is_none() {
        return Err(format!("the GM of the centre, {center}, is not known"));
    }
    let names = case.text("perturber_naif_ids").split([' ', ',', ';']).filter(|name| !name.is_empty());
    let third_bodies = third_bodies(system, names.map(|name| name.strip_suffix(".0").unwrap_or(name)));
    let third_bodies = third_bodies.map_err(|error| error.to_string())?;
    if third_bodies != ThirdBodies::Only(Vec::new()) {
        covered(system, center, [start, end])?;
    }
    // Degrees a century of the pole's right ascension and declination.
    let drift = match case.text("j2_axis").to_lowercase().as_str() {
        "none" | "" => None,
        _ if center != BodyId::EARTH => return Err(case.refuse("j2_axis", "none, since the centre is not Earth")),
        "icrf_z" => Some((0.0, 0.0)),
        "iau_earth_pole" => Some((-0.641, -0.557)),
        _ => return Err(case.refuse("j2_axis", "none, icrf_z or iau_earth_pole")),
    };
    let field = drift.map_or(Field::Degree(0), |(ra, dec)| {
        let [pole_ra_deg, pole_dec_deg] = [[0.0, ra], [90.0, dec]].map(|polynomial| polynomial.map(Finite).to_vec());
        Field::Given(
            BATCH_EARTH,
            Spin::Iau(IauModel { pole_ra_deg, pole_dec_deg, meridian_deg: Vec::new(), terms: Vec::new() }),
        )
    });
    let model = ForceModel { third_bodies, field, ..ForceModel::for_flight(system) };
    let found = integrator::propagate(&model.about(center, 0.0), start, case.start()?, end);
    Ok(Some(found.map_err(|error| error.to_string())?.to_km()))
}
