//! Lambert's problem, Kepler's equation and the classical elements.

use proptest::prelude::*;
use std::f64::consts::PI;
use worldline_orbit::anomaly::{eccentric_anomalies, eccentric_anomaly};
use worldline_orbit::lambert::{Lambert, LambertError, Revolutions, Sense};
use worldline_orbit::{Conic, Elements, Instant, State, Vector, kepler};
use worldline_testing::{Row, assert_near, seeded, table};

const MU: f64 = 398_600.441_8e9;

fn vector(row: &Row, name: &str, unit: &str) -> Vector {
    Vector::from(["x", "y", "z"].map(|axis| 1e3 * row.number(&format!("{name}{axis}_{unit}"))))
}

fn problem(row: &Row) -> Lambert {
    let sense = if row.text("prograde") == "1" { Sense::Prograde } else { Sense::Retrograde };
    let (from, to) = (vector(row, "r1", "km"), vector(row, "r2", "km"));
    Lambert { sense, ..Lambert::new(1e9 * row.number("mu_km3_s2"), from, to, row.number("tof_s")) }
}

#[test]
fn every_transfer_matches_the_refined_table() {
    for row in table("lambert") {
        let turns = row.number("revs") as u32;
        let branch = if row.text("branch") == "large_sma" { Revolutions::LargeOrbit } else { Revolutions::SmallOrbit };
        let found = problem(&row).solve(branch(turns));
        if row.text("branch") == "none" {
            assert!(matches!(found, Err(LambertError::TooQuick { .. })), "{}", row.text("case"));
            continue;
        }
        let found = found.unwrap();
        for (found, name) in [(found.departure, "v1"), (found.arrival, "v2")] {
            let truth = vector(&row, name, "km_s");
            assert!((found - truth).norm() < 1e-10 * truth.norm(), "{}: {found:?}, not {truth:?}", row.text("case"));
        }
    }
}

#[test]
fn a_batch_gives_the_same_bits_as_each_problem_alone() {
    let mut problems: Vec<Lambert> = table("lambert").iter().map(problem).collect();
    problems[3].to = problems[3].from * -2.0;
    problems[20].time_of_flight = f64::NAN;
    problems[21].mu = -1.0;
    let alone: Vec<_> = problems.iter().map(|problem| problem.solve(Revolutions::None)).collect();
    assert_eq!(Lambert::solve_all(&problems), alone);
    assert_eq!(
        [&alone[3], &alone[20], &alone[21]].map(|found| found.clone().unwrap_err()),
        [LambertError::NoPlane, LambertError::BadInput, LambertError::BadInput]
    );
}

#[test]
fn a_hohmann_transfer_needs_its_plane() {
    let hohmann = Lambert::new(MU, Vector::X * 6_678_137.0, Vector::X * -42_164e3, 18_990.13);
    assert_eq!(hohmann.solve(Revolutions::None), Err(LambertError::NoPlane));
    assert_eq!(Lambert { plane: Some(Vector::X), ..hohmann }.solve(Revolutions::None), Err(LambertError::NoPlane));
    let found = Lambert { plane: Some(Vector::Z), ..hohmann }.solve(Revolutions::None).unwrap();
    assert_near(found.departure.0.y, 10_151.49, 0.005);
    assert_near(found.departure.norm(), 10_151.49, 0.005);
}

#[test]
fn an_exactly_polar_transfer_solves_both_ways() {
    let speed = (MU / 7e6).sqrt();
    let quarter = Lambert::new(MU, Vector::X * 7e6, Vector::Z * 7e6, 0.5 * PI * 7e6 / speed);
    assert!((quarter.solve(Revolutions::None).unwrap().departure - Vector::Z * speed).norm() < 1e-9);
    let long_way = Lambert { sense: Sense::Retrograde, time_of_flight: 3.0 * quarter.time_of_flight, ..quarter };
    assert!((long_way.solve(Revolutions::None).unwrap().departure + Vector::Z * speed).norm() < 1e-9);
}

#[test]
fn equatorial_and_circular_orbits_have_finite_elements() {
    let circular = State { position: Vector::X * 7e6, velocity: Vector::Y * (MU / 7e6).sqrt() };
    let found = Elements::from_state(MU, circular).unwrap();
    assert_near(found.semi_major_axis(), 7e6, 1e-6);
    assert_eq!([found.inclination, found.ascending_node, found.argument_of_periapsis, found.true_anomaly], [0.0; 4]);
    for zero in [0.0, -0.0] {
        let retrograde = State::from_km([8000.0, 1000.0, zero, 2.0, -7.0, zero]);
        let found = Elements::from_state(MU, retrograde).unwrap();
        assert_eq!(found.inclination.to_degrees(), 180.0);
        let error = found.state(MU) - retrograde;
        assert!(error.position.norm() < 1e-6 && error.velocity.norm() < 1e-9);
    }
    assert_eq!(Elements::from_state(MU, State::from_km([7000.0, 0.0, 0.0, 3.0, 0.0, 0.0])), None);
}

#[test]
fn elements_match_vallados_worked_example() {
    // Fundamentals of Astrodynamics and Applications, example 2-5.
    let state = State::from_km([6524.834, 6862.875, 6448.296, 4.901327, 5.533756, -1.976341]);
    let found = Elements::from_state(MU, state).unwrap();
    assert_near(found.eccentricity, 0.832853, 1e-6);
    let angles = [found.inclination, found.ascending_node, found.argument_of_periapsis, found.true_anomaly];
    for (angle, expected) in angles.into_iter().zip([87.870, 227.898, 53.38, 92.335]) {
        assert_near(angle.to_degrees(), expected, 0.005);
    }
}

#[test]
fn keplers_equation_is_solved_to_the_last_bits_alone_and_in_a_batch() {
    let shapes = [0.0, 1e-9, 0.1, 0.5, 0.9, 0.99, 0.999_999, 1.0 - 1e-15];
    let means = (-700..=700).map(|step| f64::from(step) / 100.0).chain([1e-12, 1e-6, 1e-3, PI, -PI]);
    let (means, shapes): (Vec<f64>, Vec<f64>) = means.flat_map(|mean| shapes.map(|e| (mean, e))).unzip();
    for ((&mean, &e), found) in means.iter().zip(&shapes).zip(eccentric_anomalies(&means, &shapes)) {
        assert_eq!(found, eccentric_anomaly(mean, e));
        assert_near(found - e * libm::sin(found), mean, 1e-15 * found.abs());
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn lambert_finds_the_orbit_that_a_coast_took(
        direction in prop::array::uniform3(-1.0..1.0_f64),
        log_speed in -1.0..1.5_f64,
        log_time in 0.0..6.0_f64,
    ) {
        let start = State { position: Vector::new(7e6, 1e6, -2e6), velocity: Vector::from(direction) * 7.5e3 * libm::exp10(log_speed) };
        let (seconds, orbit) = (libm::exp10(log_time), Conic::new(MU, Instant::J2000, start));
        let end = kepler::propagate(MU, start, seconds).unwrap();
        let problem = Lambert { pole: orbit.angular_momentum(), ..Lambert::new(MU, start.position, end.position, seconds) };
        let turns = orbit.period().map_or(0, |period| (seconds / period) as u32);
        let errors = [Revolutions::SmallOrbit(turns), Revolutions::LargeOrbit(turns)]
            .map(|branch| (problem.solve(branch).unwrap().departure - start.velocity).norm());
        // Rounding in the end point is magnified near 0° and 180°, and by each turn.
        let sine = libm::sin(start.position.angle_to(end.position));
        prop_assert!(errors[0].min(errors[1]) < 1e-10 * f64::from(turns + 1) / sine * start.velocity.norm(), "{errors:?}");
    }

    #[test]
    fn lambert_converges_for_any_geometry_and_time(
        log_angle in -9.0..0.497_f64,
        from_opposite in any::<bool>(),
        log_ratio in prop_oneof![-3.0..3.0_f64, -1e-6..1e-6_f64],
        log_time in -2.0..10.0_f64,
        retrograde in any::<bool>(),
        turns in 0..3_u32,
    ) {
        let (sine, cosine) = libm::sincos(libm::exp10(log_angle));
        let to = Vector::new(if from_opposite { -cosine } else { cosine }, sine, 0.0) * 7e6 * libm::exp10(log_ratio);
        let sense = if retrograde { Sense::Retrograde } else { Sense::Prograde };
        let problem = Lambert { sense, ..Lambert::new(MU, Vector::X * 7e6, to, libm::exp10(log_time)) };
        for branch in [Revolutions::SmallOrbit(turns), Revolutions::LargeOrbit(turns)] {
            let found = problem.solve(branch);
            prop_assert!(matches!(found, Ok(_) | Err(LambertError::TooQuick { .. })), "{found:?}");
        }
    }

    #[test]
    fn any_state_survives_the_trip_through_its_elements(
        position in prop::array::uniform3(-4e7..4e7_f64),
        velocity in prop::array::uniform3(-9e3..9e3_f64),
    ) {
        let state = State { position: position.into(), velocity: velocity.into() };
        let error = Elements::from_state(MU, state).unwrap().state(MU) - state;
        prop_assert!(error.position.norm() < 1e-3 && error.velocity.norm() < 1e-6, "{error:?}");
    }
}
