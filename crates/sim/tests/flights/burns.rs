use crate::support::*;
use worldline_flight::Aim;
use worldline_orbit::{Conic, G0, State};
use worldline_pilot::{Action, Hold, Impulse, Step, Trigger};
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::assert_near;

fn burning(design: &str, plan: &str) -> Simulation {
    begin(&REAL, &moving("A", design, "sun", in_empty_space([0.0; 3], [1000.0, 0.0, 0.0]), plan))
}

#[test]
fn burns_at_earth_and_mars_each_deliver_what_was_asked() {
    let mut simulation = Simulation::open(REAL.clone(), "two-planets").unwrap().simulation;
    assert!(simulation.run_to(600.0).fleet().all(|craft| craft.status() == Status::Flying));
    assert!(simulation.run_to(700.0).fleet().all(|craft| craft.status() == Status::Coasting));
    assert_eq!(simulation.delta_vs().len(), 2);
    simulation.delta_vs().into_iter().for_each(|delta_v| assert_near(delta_v, 100.0, 1e-5));
}

#[test]
fn a_burn_changes_the_velocity_along_the_axes_that_it_names() {
    let plan = r#"{ at = "T+300 s", do = "burn", prograde = "-30 m/s", normal = "40 m/s", radial = "120 m/s" }"#;
    let (mut burnt, mut twin) = (burning("probe", plan), burning("probe", ""));
    let change = burnt.run_to(400.0).rigid("A").state.velocity - twin.run_to(400.0).rigid("A").state.velocity;
    // Moving along +x from a point on +z: the normal is +y, and outward is +z.
    assert!((change - [-30.0, 40.0, 120.0].into()).norm() < 0.01, "{change:?}");
}

#[test]
fn half_of_the_delta_v_comes_before_the_time() {
    let mut simulation =
        burning("tug", r#"{ at = "T+1000 s", do = "burn", prograde = "1000 m/s", throttle = "50 %" }"#);
    simulation.run_to(2000.0);
    let (start, end) = (simulation.times("burn_start")[0], simulation.times("burn_end")[0]);
    assert_near(1000.0 - start, 184.9, 0.06);
    assert_near(end - start, 342.5, 0.06);
    assert_near(simulation.named("A").vehicle.mass().mass, 20e3 * libm::exp(-1000.0 / (320.0 * G0)), 1e-6);
}

#[test]
fn a_burn_to_depletion_obeys_the_rocket_equation_across_stages() {
    for (design, expected) in [("boosted", 1_976.0 + 4_668.8), ("crossfed", 1_161.1 + 5_531.9)] {
        let mut simulation = burning(design, r#"{ do = "burn", prograde = "7 km/s" }"#);
        assert_near(simulation.run_to(600.0).rigid("A").state.velocity.0.x - 1000.0, expected, 0.1);
        assert_near(simulation.delta_vs()[0], expected, 0.1);
        assert!(
            simulation.failure().unwrap().ends_with(&format!("out of propellant, {:.0} m/s short", 7000.0 - expected))
        );
    }
}

#[test]
fn steps_follow_one_another_and_wait_for_an_apsis() {
    // A Hohmann transfer from 7,000 km to 8,000 km takes 247.5 m/s, 3,232 s and 239.3 m/s.
    let plan = r#"{ at = "T+100 s", do = "burn", prograde = "247.5 m/s" }, { at = "apoapsis", do = "circularise" }, { do = "burn", normal = "1 m/s" }"#;
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "earth", circular(7000.0), plan));
    simulation.run_to(4000.0);
    let conic = simulation.snapshot(simulation.named("A")).situation.conic();
    assert_near(conic.periapsis(), 8e6, 1e3);
    assert_near(conic.apoapsis().unwrap(), 8e6, 1e3);
    simulation
        .delta_vs()
        .into_iter()
        .zip([247.5, 239.3, 1.0])
        .for_each(|(found, expected)| assert_near(found, expected, 0.1));
    assert_near(0.5 * (simulation.times("burn_start")[1] + simulation.times("burn_end")[1]), 3_332.0, 3.0);
    assert_eq!(simulation.delta_vs().len(), 3);
}

#[test]
fn adding_tomorrows_burn_leaves_todays_alone() {
    let plan = r#"{ at = "T+60 s", do = "burn", prograde = "300 m/s" }"#;
    let (mut edited, mut twin) = (burning("probe", plan), burning("probe", plan));
    let burn = Action::Burn(Impulse { delta_v: [5.0, 0.0, 0.0], throttle: 1.0 });
    let step = Step::new(Trigger::Time(edited.at(86_400.0)), burn);
    edited.run_to(60.0).tell("A", Order::AddStep(step.into()));
    assert_eq!(edited.run_to(1000.0).events(), twin.run_to(1000.0).events());
    assert_eq!(edited.run_to(90_000.0).delta_vs().len(), 2);
}

#[test]
fn an_orbit_flown_with_the_engine_off_ends_on_the_conic() {
    let start = [6778.0, 0.0, 0.0, 0.0, 5.0, 6.0];
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "earth", start, ""));
    simulation.tell("A", Order::Hold(Hold::Attitude));
    simulation.tell("A", Order::Stick([0.3, 0.5, 0.0]));
    let conic = Conic::new(EARTH_MU, simulation.start(), State::from_km(start));
    let period = conic.period().unwrap();
    assert_eq!(simulation.run_to(period).named("A").status(), Status::Flying);
    // The promise is 1 m.
    assert!((simulation.rigid("A").state - conic.start).position.norm() < 1e-3);
}

#[test]
fn a_held_direction_is_followed_on_rails() {
    for aim in [Aim::Retrograde, Aim::Normal, Aim::RadialIn, Aim::SurfacePrograde] {
        let mut simulation = begin(&SPHERES, &moving("A", "two-stage", "earth", [7000.0, 0.0, 0.0, 0.0, 6.0, 5.5], ""));
        simulation.tell("A", Order::Hold(Hold::Aim(aim)));
        assert_eq!(simulation.run_to(900.0).named("A").status(), Status::Coasting, "{aim:?}");
        simulation.run_to(1e5);
        let situation = simulation.snapshot(simulation.named("A")).situation;
        assert!(
            situation.rigid.nose().angle_to(aim.direction(situation.rigid.state, situation.local.body_spin)) < 1e-3
        );
    }
}

#[test]
fn a_refused_order_changes_nothing() {
    let mut simulation = burning("probe", "");
    let (before, id) = (simulation.hash(), simulation.named("A").id);
    assert!(
        simulation.order(id, Order::Throttle(f64::NAN)).is_err()
            && simulation.order(id, Order::Stick([2.0, 0.0, 0.0])).is_err()
    );
    assert!(simulation.hash() == before && simulation.orders().is_empty());
}

#[test]
fn a_craft_that_tumbles_under_thrust_gives_up_its_burn() {
    let mut simulation = burning("lopsided", r#"{ do = "burn", prograde = "300 m/s" }"#);
    assert!(simulation.run_to(200.0).failure().unwrap().contains("cannot hold its attitude"));
    assert!(simulation.delta_vs()[0] < 20.0);
}

#[test]
fn a_long_capture_burn_is_trimmed_until_the_orbit_is_round() {
    let mut simulation = begin(
        &SPHERES,
        &moving(
            "A",
            "probe",
            "moon",
            crate::warp::towards_the_moon(2000.0),
            r#"{ at = "periapsis", do = "circularise" }"#,
        ),
    );
    simulation.run_to(86_400.0);
    let conic = simulation.snapshot(simulation.named("A")).situation.conic();
    assert!(conic.apoapsis().unwrap() - conic.periapsis() < 2e3 && simulation.delta_vs().len() > 1);
}

#[test]
fn a_burn_that_the_player_interrupts_delivers_the_rest_when_handed_back() {
    let mut simulation = burning("probe", r#"{ do = "burn", prograde = "100 m/s" }"#);
    simulation.run_to(10.0).tell("A", Order::Throttle(0.0));
    simulation.tell("A", Order::Stick([0.0, 1.0, 0.0]));
    simulation.run_to(20.0).tell("A", Order::HandBack);
    // The tick on which the player took over is not counted.
    assert_near(simulation.run_to(200.0).rigid("A").state.velocity.0.x, 1100.0, 0.1);
}
