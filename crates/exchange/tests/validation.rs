//! The validator's verdicts: what passes, what fails, and what it says about why.

mod common;

use common::{SYSTEM, States, oem, parse, states};
use worldline_exchange::validate::{Basis, Drag, Report, Validator};
use worldline_exchange::{Build, Frame, Trajectory};
use worldline_orbit::{BodyId, Conic, Instant, State, Vector};
use worldline_planet::coast::Dynamics;
use worldline_testing::{assert_near, reference};

const LOW: [f64; 6] = [6700.0, 0.0, 0.0, 0.0, 4.8, 6.05];

fn moon() -> States {
    states("de440_states", &[("naif_id", "301"), ("center_naif_id", "399")])
}

fn minutes(range: std::ops::RangeInclusive<u32>) -> impl Iterator<Item = Instant> {
    range.map(|minute| Instant::from_tdb_seconds(8e8 + 60.0 * f64::from(minute)))
}

fn conic(start: State, range: std::ops::RangeInclusive<u32>) -> States {
    let orbit = Conic::new(SYSTEM.body(BodyId::EARTH).mu, minutes(range.clone()).next().unwrap(), start);
    minutes(range).map(|at| (at, orbit.at(at))).collect()
}

fn check(validator: &Validator, name: &str, states: &States) -> Report {
    validator.check(&parse(&oem(name, &[states])).unwrap()).unwrap()
}

#[test]
fn a_row_moved_by_1000_km_is_named_and_never_taken_for_a_manoeuvre() {
    for (name, mut states) in [("Moon", moon()), ("Scout", conic(State::from_km(LOW), 0..=100))] {
        assert!(check(&Validator::two_body(&SYSTEM), name, &states).max_error() < 0.01);
        let outward = states[20].1.position.direction().unwrap();
        states[20].1.position += outward * 1e6;
        let report = check(&Validator::two_body(&SYSTEM), name, &states);
        let worst = report.worst().unwrap();
        assert_eq!((worst.index, worst.line, report.manoeuvres.len()), (20, Some(28), 0));
        assert!((<Vector>::from(worst.position) - Vector::X * 1e6).norm() < 0.01);
        assert_near(report.rms_error(), 1e6 / (report.residuals.len() as f64).sqrt(), 0.01);
    }
}

#[test]
fn a_row_that_is_wrong_in_velocity_too_is_no_manoeuvre() {
    for (spacing, row) in [(1, 20), (60, 20), (60, 40), (1, 40)] {
        let good: States = conic(State::from_km(LOW), 0..=40 * spacing).into_iter().step_by(spacing as usize).collect();
        let moved = |km: [f64; 6]| good[row].1 + State::from_km(km);
        for wrong in
            [good[row - 1].1, moved([1000.0, 0.0, 0.0, 0.0, 9.0, 0.0]), moved([0.0, 0.0, 1000.0, 0.5, 0.0, 0.0])]
        {
            let mut states = good.clone();
            states[row].1 = wrong;
            let report = check(&Validator::two_body(&SYSTEM), "Scout", &states);
            assert_eq!((report.worst().unwrap().index, report.manoeuvres.len()), (row, 0), "{spacing} min, {wrong:?}");
            assert!(report.max_error() > 4e5);
        }
    }
}

#[test]
fn rows_that_change_to_other_axes_are_not_one_long_burn() {
    let validator = Validator::new(&SYSTEM);
    let dynamics = Dynamics { model: &validator.forces, drag_area_per_mass: 0.0, center: BodyId::EARTH };
    let mut coast = dynamics.coast(minutes(0..=0).next().unwrap(), State::from_km(LOW));
    let good: States = minutes(0..=300).map(|at| (at, coast.state(at))).collect();
    // Across the x axis the change looks just like a change of plane.
    for first in 40..60 {
        let mut states = good.clone();
        states[first..].iter_mut().for_each(|(at, state)| *state = Frame::Ecliptic.express(*at, *state));
        assert!(check(&validator, "Scout", &states).max_error() > 1e4, "from row {first}");
    }
}

#[test]
fn errors_are_split_along_the_track_and_across_it() {
    let truth = conic(State::from_km([7000.0, 0.0, 0.0, 0.0, 7.5, 0.0]), 0..=0);
    let moved = [(truth[0].0, truth[0].1 + State::from_km([1.0, 2.0, 3.0, 0.0, 0.0, 0.004]))];
    let [own, other] = [&moved[..], &truth].map(|states| parse(&oem("Scout", &[states])).unwrap());
    let residual = Validator::new(&SYSTEM).compare(&own, &other).unwrap().residuals[0];
    assert_eq!((residual.position, residual.speed), ([1e3, 2e3, 3e3], Some(4.0)));
}

#[test]
fn the_arc_restarts_at_a_burn_that_the_file_does_not_mark() {
    let mut states = conic(State::from_km(LOW), 0..=50);
    let burnt = states[50].1 + State { velocity: Vector::Y * 0.5, ..State::ZERO };
    states.extend(conic(burnt, 50..=120).into_iter().skip(1));
    let report = check(&Validator::two_body(&SYSTEM), "Scout", &states);
    let [found] = report.manoeuvres[..] else { panic!("{:?}", report.manoeuvres) };
    assert_eq!((found.start, found.end), (states[50].0, states[51].0));
    assert_near(found.delta_v, 0.5, 0.005);
    assert!(report.max_error() < 0.01);
    assert!(check(&Validator { restarts: false, ..Validator::two_body(&SYSTEM) }, "Scout", &states).max_error() > 1e3);
}

#[test]
fn a_missing_force_is_not_hidden_by_restarts() {
    // Earth's bulge is felt sharply at each perigee of a transfer orbit.
    for spacing in [1, 5, 20] {
        let whole = conic(State::from_km([6700.0, 0.0, 0.0, 0.0, 9.0, 4.6]), 0..=1500);
        let report = check(&Validator::new(&SYSTEM), "Scout", &whole.into_iter().skip(200).step_by(spacing).collect());
        assert!(report.manoeuvres.is_empty() && report.max_error() > 1e4, "{spacing} min: {:?}", report.manoeuvres);
    }
}

#[test]
fn a_lunar_flyby_by_scipy_is_followed_through_the_change_of_centre() {
    let mut validator = Validator::new(&SYSTEM);
    (validator.forces.field, validator.forces.relativity) = (worldline_planet::forces::Field::Degree(0), false);
    let report = check(&validator, "Scout", &states("nbody_states", &[("case", "translunar_flyby")]));
    // Near the Moon we add Earth's J₂, which this case leaves out.
    assert!(report.manoeuvres.is_empty() && report.max_error() < 100.0, "{}", report.max_error());
}

#[test]
fn a_fit_recovers_the_drag_that_made_the_file() {
    let validator = Validator { drag: Drag::Fitted, ..Validator::two_body(&SYSTEM) };
    let dynamics = Dynamics { model: &validator.forces, drag_area_per_mass: 0.037, center: BodyId::EARTH };
    let mut coast = dynamics.coast(minutes(0..=0).next().unwrap(), State::from_km(LOW));
    let states = minutes(0..=600).map(|at| (at, coast.state(at))).collect();
    let Basis::Propagation(model) = check(&validator, "Scout", &states).basis else { panic!("it is propagated") };
    assert_near(model.drag_area_per_mass, 0.037, 1e-6);
    let build = Build { mass: Some(100.0), drag_area: Some(1.85), drag_coefficient: Some(2.0), ..Build::default() };
    assert!(check(&Validator { build, drag: Drag::Usual, ..validator.clone() }, "Scout", &states).max_error() < 0.01);
}

#[test]
fn the_space_station_is_followed_for_a_day_within_200_m() {
    let Some(path) = reference("files/oem/iss_2023.oem") else { return };
    let station = Trajectory::read(&path, None, &SYSTEM).unwrap();
    let report = Validator::new(&SYSTEM).check(&station).unwrap();
    assert!(report.manoeuvres.is_empty() && report.residuals.len() == 360);
    assert!(report.max_error() < 200.0, "{} m", report.max_error());
}

#[test]
fn voyagers_burn_at_jupiter_is_found() {
    let Some(path) = reference("files/spk/voyager2_jupiter_type1.bsp") else { return };
    let report = Validator::new(&SYSTEM).check(&Trajectory::read(&path, None, &SYSTEM).unwrap()).unwrap();
    let largest = report.manoeuvres.iter().max_by(|a, b| a.delta_v.total_cmp(&b.delta_v)).unwrap();
    // It burned for 76 minutes, two hours after its closest approach at 22:29 on 9 July 1979.
    assert_near(largest.start.seconds_since("1979-07-10T00:29".parse().unwrap()), 0.0, 900.0);
    assert_near(largest.end.seconds_since(largest.start), 76.0 * 60.0, 60.0);
}

#[test]
fn a_table_of_positions_alone_is_propagated_too() {
    let mut text = "Target body name: Scout (-5)\nCenter body name: Earth (399)\nOutput units: KM-S\n\
        Output type: GEOMETRIC cartesian states\nReference frame: ICRF\n***\nJDTDB, X, Y, Z\n***\n$$SOE\n"
        .to_owned();
    let orbit = Conic::new(SYSTEM.body(BodyId::EARTH).mu, Instant::J2000, State::from_km(LOW));
    for row in 0..100 {
        let [x, y, z, ..] = orbit.after(86.4 * f64::from(row)).to_km();
        text += &format!("2451545.{row:03}, {x}, {y}, {z}\n");
    }
    let trajectory = parse(&(text + "$$EOE")).unwrap();
    assert!(Validator::two_body(&SYSTEM).check(&trajectory).unwrap().max_error() < 0.01);
    let instant = Instant::from_tdb_seconds(1000.0);
    assert!((trajectory.state(instant).unwrap().1 - orbit.at(instant)).velocity.norm() < 1e-5);
}

#[test]
fn a_wrong_frame_time_scale_or_centre_is_recognised() {
    let good = oem("Moon", &[&moon()]);
    let ecliptic: States = moon().into_iter().map(|(at, state)| (at, Frame::Ecliptic.express(at, state))).collect();
    let validator = Validator::new(&SYSTEM);
    let truth = parse(&good).unwrap();
    assert_eq!(validator.diagnose(&truth, None), None);
    for (text, finding) in [
        (oem("Moon", &[&ecliptic]), "it says ICRF, but fits ecliptic"),
        (good.replace("ICRF", "ECLIPJ2000"), "it says ecliptic of J2000, but fits ICRF"),
        (good.replace("ICRF", "TEME"), "it says TEME, but fits ICRF"),
        (good.replace("TDB", "UTC"), "it says UTC, but fits TDB"),
        (good.replace("TDB", "TT"), "it says TT, but fits TDB"),
        (good.replace("= EARTH", "= EARTH BARYCENTER"), "but fits earth ("),
    ] {
        let diagnosis = validator.diagnose(&parse(&text).unwrap(), None).unwrap_or_default();
        assert!(diagnosis.contains(finding), "{finding}: {diagnosis}");
    }
    let orbit = oem("Scout", &[&conic(State::from_km(LOW), 0..=100)]);
    let [right, late] = [orbit.clone(), orbit.replace("TDB", "UTC")].map(|text| parse(&text).unwrap());
    assert!(validator.diagnose(&right, Some(&late)).unwrap().contains("it says UTC, but fits TDB"));
}

#[test]
fn a_check_that_compares_nothing_is_an_error() {
    let validator = Validator::new(&SYSTEM);
    let [first, later] =
        [0..=0, 5..=9].map(|range| parse(&oem("Scout", &[&conic(State::from_km(LOW), range)])).unwrap());
    assert!(validator.check(&first).unwrap_err().cause.contains("two records"));
    assert!(validator.compare(&first, &later).unwrap_err().cause.contains("none of its records"));
    let ancient = parse(&oem("Moon", &[&[("1900-01-01".parse().unwrap(), moon()[0].1)]])).unwrap();
    assert!(validator.check(&ancient).unwrap_err().cause.contains("outside the ephemeris"));
}
