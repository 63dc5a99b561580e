//! Draws the manual's plots of the flight checks: `cargo run --release --example check_plots docs/images`.
//!
//! It flies the same cases as the tests, and needs the same reference data. Only differences from that are drawn.

#![allow(dead_code, reason = "it uses part of each module that it borrows")]

#[path = "../../sim/tests/flights/nasa_cases.rs"]
mod nasa_cases;
#[path = "../src/plot.rs"]
mod plot;
#[path = "../../sim/tests/flights/support.rs"]
mod support;

use anyhow::Context;
use plot::{Panel, Series, line_chart};
use std::path::PathBuf;
use support::{Flown, REAL};
use worldline_orbit::{BodyId, G0};
use worldline_sim::Simulation;
use worldline_testing::{Row, reference, rows, table};

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).context("name the folder to write to")?);
    line_chart(&folder.join("check-saturn.png"), "The Saturn V against Apollo 11", &saturn()?)?;
    line_chart(&folder.join("check-stardust.png"), "A capsule like Stardust's", &stardust()?)?;
    line_chart(&folder.join("check-standards.png"), "NASA's check cases and the 1976 atmosphere", &standards()?)
}

fn reference_rows(path: &str) -> anyhow::Result<Vec<Row>> {
    Ok(rows(&reference(path).context("the reference data is absent")?))
}

/// One reading of an example's first craft at each of these times.
fn readings(
    example: &str,
    times: impl IntoIterator<Item = f64>,
    read: impl Fn(&Simulation, &worldline_sim::Craft) -> f64,
) -> anyhow::Result<Vec<(f64, f64)>> {
    let mut simulation = Simulation::open(REAL.clone(), example)?.simulation;
    let reading = |time: f64| {
        simulation.run_to(time);
        (time, simulation.fleet().next().map_or(f64::NAN, |craft| read(&simulation, craft)))
    };
    Ok(times.into_iter().map(reading).collect())
}

fn saturn() -> anyhow::Result<[Panel; 2]> {
    let mut flown = reference_rows("missions/apollo11_ascent.csv")?;
    flown.retain(|row| (0.0..700.0).contains(&row.number("t_s")));
    flown.sort_by(|a, b| a.number("t_s").total_cmp(&b.number("t_s")));
    let speed = |simulation: &Simulation, craft: &_| simulation.snapshot(craft).situation.rigid.state.velocity.norm();
    let speeds = readings("saturn-ascent", flown.iter().map(|row| row.number("t_s")), speed)?;
    let error = |((time, speed), row): ((f64, f64), &Row)| (time, 100.0 * (speed / row.number("v_inertial_m_s") - 1.0));
    let pressure = |simulation: &Simulation, craft: &_| simulation.snapshot(craft).situation.dynamic_pressure() / 1e3;
    let pressures = readings("saturn-ascent", (0..200).map(f64::from), pressure)?;
    Ok([
        Panel::new(
            "time (s)",
            "inertial speed, less Apollo 11's (%)",
            [Series::new("", speeds.into_iter().zip(&flown).map(error))],
        ),
        Panel::new("time (s)", "dynamic pressure (kPa)", [Series::new("", pressures)]),
    ])
}

fn stardust() -> anyhow::Result<[Panel; 2]> {
    let times = || (0..280).map(|step| 0.5 * f64::from(step));
    let heating = readings("stardust", times(), |simulation, craft| simulation.gauges(craft).heat_flux / 1e6)?;
    let braking = readings("stardust", times(), |simulation, craft| simulation.felt_acceleration(craft) / G0)?;
    let highest = heating.iter().fold(0.0, |highest, (_, flux)| flux.max(highest));
    let published = Series::new("the published time of the peak", [(52.0, 0.0), (52.0, highest)]);
    Ok([
        Panel::new("time from 135 km (s)", "heat flux (MW/m²)", [Series::new("Worldline", heating), published]),
        Panel::new("time from 135 km (s)", "deceleration (g)", [Series::new("", braking)]),
    ])
}

/// How far a reading lies from the median of NASA's simulators, each second.
fn from_median(
    case: &str,
    mut simulation: Simulation,
    column: &str,
    read: impl Fn(&Simulation) -> f64,
) -> anyhow::Result<Vec<(f64, f64)>> {
    let results = reference_rows(&format!("nesc/{case}.csv"))?;
    let error = |time: f64| {
        let mut values: Vec<f64> =
            results.iter().filter(|row| row.number("t_s") == time).map(|row| row.number(column)).collect();
        values.sort_by(f64::total_cmp);
        (time, read(simulation.run_to(time)) - values[values.len() / 2])
    };
    Ok((0..=30).map(f64::from).map(error).collect())
}

fn standards() -> anyhow::Result<[Panel; 3]> {
    let (mut spheres, mut rates) = (Vec::new(), Vec::new());
    for (case, simulation) in nasa_cases::spheres() {
        let errors = from_median(case, simulation, "altitude_m", |now| now.situation("A").local.altitude)?;
        spheres.push(Series::new(case[7..].replace('_', " "), errors));
    }
    for (axis, name) in ["roll", "pitch", "yaw"].into_iter().enumerate() {
        let ((case, simulation), column) = (nasa_cases::tumbling_brick(), format!("{name}_rate_deg_s"));
        rates.push(Series::new(
            name,
            from_median(case, simulation, &column, |now| now.rigid("A").spin.0[axis].to_degrees())?,
        ));
    }
    let errors = |name: &str, column: &'static str| {
        table(name).into_iter().filter(|row| row.number("z_geometric_m") < 110e3).map(move |row| {
            let altitude = row.number("z_geometric_m");
            (altitude / 1e3, 100.0 * (REAL.system.body(BodyId::EARTH).air(altitude).density / row.number(column) - 1.0))
        })
    };
    let air = errors("ussa76_low", "rho_fluids_kg_m3").chain(errors("ussa76_high", "rho_pyatmos_kg_m3"));
    Ok([
        Panel::new("time (s)", "altitude, less NASA's median (m)", spheres),
        Panel::new("time (s)", "brick's rate, less NASA's (°/s)", rates),
        Panel::new("altitude (km)", "density, less the standard's (%)", [Series::new("", air)]),
    ])
}
