use proptest::prelude::*;
use worldline_orbit::conic::Crossing;
use worldline_orbit::{Conic, Instant, State, Vector, kepler};
use worldline_testing::{assert_near, seeded, table};

const MU: f64 = 398_600.441_8e9;
const RADIUS: f64 = 6_378_137.0;

fn conic(km: [f64; 6]) -> Conic {
    Conic::new(MU, Instant::J2000, State::from_km(km))
}

#[test]
fn every_family_matches_eighty_digit_arithmetic() {
    for row in table("two_body") {
        let start = State::from_km(row.numbers(["x0_km", "y0_km", "z0_km", "vx0_km_s", "vy0_km_s", "vz0_km_s"]));
        let found = kepler::propagate(1e9 * row.number("mu_km3_s2"), start, row.number("dt_s")).unwrap();
        let truth = State::from_km(row.state_km());
        let errors = [
            (found.position, truth.position, "ulp_sens_pos_km"),
            (found.velocity, truth.velocity, "ulp_sens_vel_km_s"),
        ];
        for (found, truth, sensitivity) in errors {
            let allowed = (100.0 * 1e3 * row.number(sensitivity)).max(1e-12 * truth.norm());
            let error = (found - truth).norm();
            assert!(error <= allowed, "{}: off by {error:e}, allowed {allowed:e}", row.text("case"));
        }
    }
}

#[test]
fn a_circular_equatorial_orbit_closes() {
    let orbit = conic([7000.0, 0.0, 0.0, 0.0, (MU / 7e6).sqrt() / 1e3, 0.0]);
    assert_near(orbit.period().unwrap(), 5_828.517, 1e-3);
    assert_near(orbit.periapsis(), 7e6, 1e-6);
    assert_eq!(orbit.inclination(Vector::Z), 0.0);
    assert!((orbit.after(orbit.period().unwrap()).position - orbit.start.position).norm() < 1e-6);
}

#[test]
fn a_parabola_is_continuous_with_its_neighbours() {
    for eccentricity in [1.0 - 1e-9, 1.0, 1.0 + 1e-9] {
        let orbit = conic([7000.0, 0.0, 0.0, 0.0, (MU * (1.0 + eccentricity) / 7e6).sqrt() / 1e3, 0.0]);
        let time = orbit.time_to_radius(14e6, Crossing::Outbound).unwrap();
        assert_near(time, 1_749.17, 0.005);
        assert_near(orbit.after(time).position.norm(), 14e6, 1e-6);
    }
}

#[test]
fn a_shot_straight_up_peaks_where_its_energy_says() {
    let shot = conic([RADIUS / 1e3, 0.0, 0.0, 3.0, 0.0, 0.0]);
    assert_near(shot.after(shot.time_to_apoapsis().unwrap()).position.norm() - RADIUS, 494_900.0, 5.0);
}

#[test]
fn input_with_no_solution_is_an_error() {
    let good = State::from_km([7000.0, 0.0, 0.0, 0.0, 7.5, 0.0]);
    assert!(kepler::propagate(MU, State::ZERO, 10.0).is_err());
    assert!(kepler::propagate(-MU, good, 10.0).is_err());
    assert!(kepler::propagate(MU, good, f64::NAN).is_err());
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_path_keeps_its_energy_and_meets_a_radius_when_predicted(
        velocity in prop::array::uniform3(-1.0..1.0_f64),
        log_speed in -2.0..2.0_f64,
        log_time in -6.0..9.5_f64,
        radius in 1e6..1e9_f64,
    ) {
        let velocity = Vector::from(velocity) * 7.5e3 * libm::exp10(log_speed);
        let orbit = Conic::new(MU, Instant::J2000, State { position: Vector::new(7e6, 0.0, 0.0), velocity });
        let later = orbit.after(libm::exp10(log_time));
        let scale = MU / later.position.norm().min(7e6) + velocity.norm_squared();
        prop_assert!((Conic::new(MU, Instant::J2000, later).energy() - orbit.energy()).abs() < 1e-9 * scale);
        for (crossing, sign) in [(Crossing::Inbound, -1.0), (Crossing::Outbound, 1.0)] {
            if let Some(time) = orbit.time_to_radius(radius, crossing) {
                let there = orbit.after(time);
                prop_assert!((there.position.norm() / radius - 1.0).abs() < 1e-8);
                prop_assert!(sign * there.position.dot(there.velocity) > 0.0);
            }
        }
    }
}
