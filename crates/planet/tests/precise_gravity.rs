//! Each force against a closed form or a known orbit, and the integrator's promises.

use std::f64::consts::TAU;
use worldline_content::Content;
use worldline_orbit::integrator::{Step, propagate};
use worldline_orbit::{BodyId, Conic, Duration, Elements, Instant, State, Vector};
use worldline_planet::{ForceModel, System};
use worldline_testing::assert_near;

const DAY: f64 = 86_400.0;
const START: Instant = Instant::J2000;

fn system() -> System {
    System::load(&Content::built_in()).unwrap()
}

fn circular(mu: f64, radius: f64, inclination_deg: f64) -> State {
    let (sine, cosine) = libm::sincos(inclination_deg.to_radians());
    State { position: Vector::X * radius, velocity: Vector::new(0.0, cosine, sine) * (mu / radius).sqrt() }
}

#[test]
fn with_no_other_force_every_step_lies_on_the_conic() {
    let system = system();
    let (model, mu) = (ForceModel::two_body(&system), system.body(BodyId::EARTH).mu);
    let forces = model.about(BodyId::EARTH, 0.0);
    for speed in [7.55, 10.2, 10.66, 14.0] {
        let conic = Conic::new(mu, START, State::from_km([7000.0, 0.0, 0.0, 0.0, speed, 0.1]));
        let mut step = Step::first(&forces, START, conic.start).unwrap();
        while step.end < START.plus_seconds(3.0 * DAY) {
            let within = step.start.plus_seconds(0.37 * step.end.seconds_since(step.start));
            let error = step.at(within) - conic.at(within);
            assert!(error.position.norm() < 0.01 && error.velocity.norm() < 1e-5, "{speed} km/s: {error:?}");
            let jump = step.at(step.end - Duration::from_nanos(1)) - step.last;
            assert!(jump.position.norm() < 2e-5 && jump.velocity.norm() < 2e-8, "{jump:?}");
            assert_eq!(step.at(step.start), step.initial);
            step = step.next(&forces).unwrap();
        }
    }
}

#[test]
fn a_step_that_was_saved_goes_on_to_the_same_bits_and_the_path_retraces_backwards() {
    let system = system();
    let model = ForceModel::for_flight(&system);
    let (forces, start) = (model.about(BodyId::EARTH, 0.01), circular(3.986e14, 6.8e6, 51.6));
    let step = Step::first(&forces, START, start).unwrap();
    let saved: Step = serde_json::from_str(&serde_json::to_string(&step).unwrap()).unwrap();
    assert_eq!(saved.next(&forces), step.next(&forces));

    let end = START.plus_seconds(DAY / 4.0);
    let back = propagate(&forces, end, propagate(&forces, START, start, end).unwrap(), START).unwrap();
    assert!((back - start).position.norm() < 0.01, "{:?}", back - start);
}

#[test]
fn a_fall_into_a_point_mass_is_an_error() {
    let system = system();
    let at_rest = State::from_km([7000.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let model = ForceModel::two_body(&system);
    let error = propagate(&model.about(BodyId::EARTH, 0.0), START, at_rest, START.plus_seconds(DAY)).unwrap_err();
    // Half the period of an orbit with half this semi-major axis.
    assert_near(error.instant.seconds_since(START), 1030.35, 0.01);
    assert!(Step::first(&model.about(BodyId::EARTH, 0.0), START, State::ZERO).is_err());
}

#[test]
fn a_sun_synchronous_orbit_keeps_pace_with_the_sun() {
    let system = system();
    let (model, mu) = (ForceModel::for_flight(&system), system.body(BodyId::EARTH).mu);
    // 700 km and 98.19°. The osculating radius at the node is 9 km above the mean one.
    let start = circular(mu, 7_087e3, 98.19);
    let end = propagate(&model.about(BodyId::EARTH, 0.0), START, start, START.plus_seconds(10.0 * DAY)).unwrap();
    assert_near(Elements::from_state(mu, end).unwrap().ascending_node.to_degrees(), 9.856, 0.05);
}

#[test]
fn a_low_orbit_decays_as_king_hele_says() {
    let system = system();
    let (model, mu, radius) = (ForceModel::two_body(&system), system.body(BodyId::EARTH).mu, 6_678_137.0);
    let orbit = Conic::new(mu, START, circular(mu, radius, 0.0));
    let end = START.plus_seconds(orbit.period().unwrap());
    let after = Conic::new(mu, end, propagate(&model.about(BodyId::EARTH, 0.01), START, orbit.start, end).unwrap());
    // Δa = −2π B ρ a² F a turn, with the standard's density at 300 km and F for the air's own turning.
    let headwind = 1.0 - 7.292e-5 * radius / orbit.start.velocity.norm();
    let expected = -TAU * 0.01 * 1.916e-11 * radius * radius * headwind * headwind;
    assert_near(-0.5 * mu / after.energy() - radius, expected, 0.005 * expected.abs());
}

#[test]
fn relativity_turns_mercurys_perihelion_43_arcseconds_a_century() {
    let system = system();
    let (model, mu) = (ForceModel { relativity: true, ..ForceModel::two_body(&system) }, system.body(BodyId::SUN).mu);
    let orbit = Conic::new(mu, START, system.state(BodyId(199), BodyId::SUN, START));
    let seconds = 10.0 * orbit.period().unwrap();
    let end = propagate(&model.about(BodyId::SUN, 0.0), START, orbit.start, START.plus_seconds(seconds)).unwrap();
    let turn = Conic::new(mu, START, end).eccentricity_vector().angle_to(orbit.eccentricity_vector());
    assert_near(turn.to_degrees() * 3600.0 * 36_525.0 * DAY / seconds, 42.98, 0.02);
}

#[test]
fn sunlight_pushes_except_in_the_shadow() {
    let system = system();
    let (dark, sun) = (ForceModel::two_body(&system), system.position(BodyId::SUN, BodyId::EARTH, START));
    let lit = ForceModel { radiation_area_per_mass: 1.0, ..dark.clone() };
    let (sunward, aside) = (sun / sun.norm(), sun.any_normal());
    let push = |position: Vector| {
        let [with, without] =
            [&lit, &dark].map(|m| m.acceleration(BodyId::EARTH, START, State { position, ..State::ZERO }, 0.0));
        (without - with).dot(sunward)
    };
    // 4.54 µPa at 1 au, and Earth is at 0.9833 au in January.
    let full = 4.54e-6 / (0.9833 * 0.9833);
    assert_near(push(sunward * 7e6), full, 0.001 * full);
    assert_eq!(push(sunward * -7e6), 0.0);
    assert_near(push(sunward * -7e6 + aside * 6_378_137.0), 0.5 * full, 0.02 * full);
}

#[test]
fn the_path_does_not_depend_on_which_body_is_the_centre() {
    let system = system();
    let model = ForceModel::for_flight(&system);
    // An hour at each sphere's edge.
    for inner in [301, 399, 499, 599, 606, 901, 401] {
        let inner = system.body(BodyId(inner));
        let (outer, end) = (inner.parent.unwrap(), START.plus_seconds(3600.0));
        let start = State { position: Vector::Z * inner.soi, velocity: Vector::new(30.0, 0.0, 100.0) };
        let about_inner = propagate(&model.about(inner.id, 0.0), START, start, end).unwrap();
        let start = start + system.state(inner.id, outer, START);
        let about_outer = propagate(&model.about(outer, 0.0), START, start, end).unwrap();
        let gap = (about_outer - system.state(inner.id, outer, end) - about_inner).position.norm();
        // A step may be out by 1e-12 of its distance, and the acceleration of fitted elements by a thousandth.
        let distance = start.position.norm();
        let fall = 0.5 * system.body(outer).mu / (distance * distance) * 3600.0 * 3600.0;
        let allowed = 0.005 + 1e-12 * distance + if inner.elements.is_some() { 1e-3 * fall } else { 0.0 };
        assert!(gap < allowed, "{}: {gap} m", inner.name);
    }
}

#[test]
fn each_gravity_field_is_the_gradient_of_its_potential() {
    let system = system();
    for (id, file, radius) in
        [(399, "earth_egm2008", 6_378_136.3), (301, "moon_grgm1200a", 1738e3), (499, "mars_gmm3", 3396e3)]
    {
        let body = system.body(BodyId(id));
        let rows = worldline_testing::rows(&worldline_testing::repository().join(format!("data/gravity/{file}.csv")));
        let terms: Vec<[f64; 4]> = rows.iter().map(|row| row.numbers(["n", "m", "c", "s"])).collect();
        // The textbook sum, with unnormalised Legendre functions and factorials.
        let potential = |at: Vector<_>| {
            let (sine, cosine, longitude) =
                (at.0.z / at.norm(), at.0.xy().norm() / at.norm(), libm::atan2(at.0.y, at.0.x));
            let term = |&[n, m, c, s]: &[f64; 4]| {
                let mut legendre = [0.0, (1..=m as i32).map(|k| f64::from(2 * k - 1) * cosine).product()];
                for k in (m as i32 + 1..=n as i32).map(f64::from) {
                    legendre =
                        [legendre[1], ((2.0 * k - 1.0) * sine * legendre[1] - (k + m - 1.0) * legendre[0]) / (k - m)];
                }
                let factorials = libm::tgamma(n - m + 1.0) / libm::tgamma(n + m + 1.0);
                let norm = (if m == 0.0 { 1.0 } else { 2.0 } * (2.0 * n + 1.0) * factorials).sqrt();
                let (sin, cos) = libm::sincos(m * longitude);
                libm::pow(radius / at.norm(), n) * norm * legendre[1] * (c * cos + s * sin)
            };
            body.mu / at.norm() * terms.iter().map(term).sum::<f64>()
        };
        for direction in [Vector::new(0.6, -0.64, 0.48), Vector::Z, Vector::new(-3.0, 0.1, 0.0)] {
            let at = direction * (1.03 * radius);
            let slope = [Vector::X, Vector::Y, Vector::Z]
                .map(|axis| (potential(at + axis * 10.0) - potential(at - axis * 10.0)) / 20.0);
            let error = body.field.as_ref().unwrap().harmonics().acceleration(at, 70) - slope.into();
            assert!(error.norm() < 1e-10, "{file}: {error:?}");
        }
    }
}
