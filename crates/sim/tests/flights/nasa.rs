//! NASA's six-degree-of-freedom check cases, against the range of NASA's own simulators.

use crate::nasa_cases::{spheres, tumbling_brick};
use crate::support::*;
use worldline_planet::Place;
use worldline_testing::{Row, reference, rows};

/// What each of NASA's simulators had at 30 s.
fn results(case: &str) -> Option<Vec<Row>> {
    Some(rows(&reference(&format!("nesc/{case}.csv"))?).into_iter().filter(|row| row.number("t_s") == 30.0).collect())
}

#[track_caller]
fn assert_among(found: f64, results: &[Row], column: &str, margin: f64) {
    let values = || results.iter().map(|row| row.number(column));
    let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    assert!((least - margin..=most + margin).contains(&found), "{column}: {found}, against {least} to {most}");
}

#[test]
fn spheres_fall_and_fly_as_in_nasas_simulators() {
    for (case, mut simulation) in spheres() {
        let Some(mut results) = results(case) else { return };
        let Place { latitude, longitude, altitude } = simulation.run_to(30.0).situation("A").place();
        let half_a_metre_deg = (0.5 / EARTH_RADIUS).to_degrees();
        assert_among(altitude, &results, "altitude_m", 0.5);
        assert_among(longitude.to_degrees(), &results, "longitude_deg", half_a_metre_deg);
        // Simulator 2 gives a geocentric latitude, which would only widen the range.
        results.retain(|row| row.text("sim") != "02");
        assert_among(latitude.to_degrees(), &results, "latitude_deg", half_a_metre_deg);
    }
}

#[test]
fn a_brick_tumbles_as_in_nasas_simulators() {
    let (case, mut simulation) = tumbling_brick();
    let Some(results) = results(case) else { return };
    let spin = simulation.run_to(30.0).rigid("A").spin;
    for (rate, column) in spin.to_array().into_iter().zip(["roll_rate_deg_s", "pitch_rate_deg_s", "yaw_rate_deg_s"]) {
        assert_among(rate.to_degrees(), &results, column, 0.01);
    }
}
