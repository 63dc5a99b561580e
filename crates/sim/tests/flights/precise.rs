use crate::support::*;
use worldline_orbit::{Conic, State, Vector};
use worldline_sim::{Order, Simulation, Status, What};
use worldline_testing::assert_near;

const DAY: f64 = 86_400.0;

fn precise(craft: &str) -> Simulation {
    begin(&REAL, &format!("gravity = \"precise\"\n{craft}"))
}

fn inclined(radius_km: f64, inclination_deg: f64) -> [f64; 6] {
    let ((sine, cosine), speed) = (libm::sincos(inclination_deg.to_radians()), circular(radius_km)[4]);
    [radius_km, 0.0, 0.0, 0.0, speed * cosine, speed * sine]
}

fn conic(simulation: &Simulation) -> Conic {
    simulation.snapshot(simulation.named("A")).situation.conic()
}

#[test]
fn a_sun_synchronous_orbit_keeps_up_with_the_sun() {
    let mut simulation = precise(&moving("A", "probe", "earth", inclined(7178.137, 98.6), ""));
    let pole = simulation.snapshot(simulation.named("A")).situation.north_pole();
    let node = |simulation: &Simulation| pole.cross(conic(simulation).angular_momentum());
    let (before, after) = (node(&simulation), node(simulation.run_to(10.0 * DAY)));
    assert!(before.cross(after).dot(pole) > 0.0);
    assert_near(before.angle_to(after).to_degrees(), 10.0 * 360.0 / 365.24, 0.15);
}

#[test]
fn a_low_orbit_decays_and_falls_where_a_conic_would_last_for_ever() {
    let craft = moving("A", "probe", "earth", inclined(6378.137 + 170.0, 30.0), "");
    assert_eq!(precise(&craft).run_to(30.0 * DAY).named("A").status(), Status::Destroyed);
    assert_eq!(begin(&REAL, &craft).run_to(30.0 * DAY).named("A").status(), Status::Coasting);
}

#[test]
fn flying_and_coasting_feel_the_same_forces() {
    let start = inclined(6378.137 + 250.0, 51.6);
    let (mut flying, mut coasting) =
        (precise(&moving("A", "probe", "earth", start, "")), precise(&moving("A", "probe", "earth", start, "")));
    flying.tell("A", Order::Stick([0.001, 0.0, 0.0]));
    let (flown, coasted) = (flying.run_to(1500.0).rigid("A").state, coasting.run_to(1500.0).rigid("A").state);
    assert_eq!([flying.named("A").status(), coasting.named("A").status()], [Status::Flying, Status::Coasting]);
    assert!((flown - coasted).position.norm() < 0.05, "{} m", (flown - coasted).position.norm());
    let unperturbed: Vector = Conic::new(EARTH_MU, flying.start(), State::from_km(start)).after(1500.0).position;
    assert!((flown.position - unperturbed).norm() > 5e3);
}

#[test]
fn the_autopilots_work_under_precise_gravity() {
    for (altitude, inclination) in [(200.0, 28.6), (400.0, 30.0), (500.0, 98.0)] {
        let plan = ascend(altitude, inclination) + r#", { at = "T+60 min", do = "burn", prograde = "100 m/s" }"#;
        let mut simulation = precise(&on_pad("A", "two-stage", "cape-canaveral", &plan));
        let What::Orbit { periapsis_altitude_km, apoapsis_altitude_km, inclination_deg, .. } =
            simulation.run_to(4000.0).all("orbit")[0].1.what
        else {
            unreachable!()
        };
        assert_near(periapsis_altitude_km, altitude, 1.0);
        assert_near(apoapsis_altitude_km.unwrap(), altitude, 1.0);
        assert_near(inclination_deg, inclination, 0.1);
        assert_near(*simulation.delta_vs().last().unwrap(), 100.0, 1e-5);
    }
}

#[test]
fn an_apsis_is_where_the_perturbed_path_really_turns() {
    let start = crate::warp::towards_the_moon(2500.0);
    let mut simulation = precise(&moving("A", "probe", "moon", start, r#"{ at = "periapsis", do = "stage" }"#));
    let time = simulation.clone().run_to(DAY).times("stage")[0];
    let state = simulation.run_to(time).rigid("A").state;
    // It climbs this fast one tick after the turn. Earth's pull has moved that by minutes.
    assert_near(state.position.dot(state.velocity) / state.position.norm(), 0.0, 0.03);
    let unperturbed = Conic::new(MOON_MU, simulation.start(), State::from_km(start)).time_to_periapsis().unwrap();
    assert!((time - unperturbed).abs() > 60.0);
}
