//! Thrusters, solid motors, charge, attitude hold, aborts and samples.

use crate::support::*;
use worldline_craft::Operation;
use worldline_flight::Aim;
use worldline_orbit::{BodyId, G0, Rotation, Vector};
use worldline_pilot::Hold;
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::assert_near;

fn adrift(design: &str, plan: &str) -> Simulation {
    let craft = moving("A", design, "sun", in_empty_space([0.0; 3], [0.0; 3]), plan);
    begin_with(&REAL, &craft, |_, rigid| rigid.attitude = Rotation::identity())
}

#[test]
fn thrusters_push_along_any_axis_by_the_rocket_equation_and_do_not_turn_the_craft() {
    for axis in [Vector::X, -Vector::Y] {
        let mut simulation = adrift("ported-10t", "");
        simulation.tell("A", Order::Translate(axis.to_array()));
        let rigid = simulation.run_to(500.0).rigid("A");
        assert_near(rigid.state.velocity.dot(axis), 277.0 * G0 * libm::log(10_000.0 / 9_760.0), 0.005);
        assert!(rigid.spin.norm() < 1e-12);
        assert_eq!(simulation.named("A").status(), Status::Coasting, "once they are dry");
    }
}

#[test]
fn attitude_hold_settles_without_wobble_on_every_stock_design() {
    for design in REAL
        .designs()
        .iter()
        .filter(|name| worldline_testing::repository().join(format!("examples/designs/{name}.toml")).exists())
    {
        let mut simulation = begin(&SPHERES, &moving("A", design, "earth", circular(400_000.0), ""));
        let vehicle = &simulation.named("A").vehicle;
        if worldline_flight::authority(vehicle, 0.0, Default::default()) == Vector::ZERO {
            continue;
        }
        simulation.tell("A", Order::Hold(Hold::Aim(Aim::Normal)));
        let (mut least, mut seconds) = (f64::INFINITY, 0.1);
        while simulation.run_to(seconds).named("A").status() == Status::Flying {
            let error = simulation.rigid("A").nose().angle_to(Vector::Z);
            assert!(error < least + 2e-3 && seconds < 3000.0, "{design} at {seconds} s: {error} after {least}");
            (least, seconds) = (least.min(error), seconds + 0.5);
        }
        assert!(simulation.rigid("A").nose().angle_to(Vector::Z) < 1e-3, "{design}");
    }
}

#[test]
fn a_solid_motor_burns_to_the_end_whatever_it_is_told_and_even_once_let_go() {
    let mut simulation =
        adrift("sounding-rocket", r#"{ do = "stage" }, { at = "T+10 s", do = "stow", parts = "motor" }"#);
    let vehicle = simulation.named("A").vehicle.clone();
    let (full, grain) = (vehicle.mass().mass, vehicle.amounts()[0]);
    assert_near(simulation.run_to(100.0).delta_vs()[0], 260.0 * G0 * libm::log(full / (full - grain)), 1e-3);
    assert_near(simulation.times("burnout")[0], grain * 260.0 * G0 / 85e3, 1e-3);

    let mut jettison = adrift("crew-launcher", r#"{ do = "deploy", parts = "tower, tower-decoupler" }"#);
    assert!(jettison.run_to(20.0).rigid("A tower").state.velocity.0.x > 500.0);
    assert_eq!(jettison.named("A tower").status(), Status::Coasting);
}

#[test]
fn a_thrust_limit_slows_a_burn_and_leaves_its_delta_v() {
    let tug = std::fs::read_to_string(worldline_testing::content().join("examples/designs/tug.toml")).unwrap();
    let limited = tug.replace("below = \"tank\"", "below = \"tank\", thrust_limit = \"50 %\"");
    let [whole, half] = [tug, limited].map(|text| typed_design(&text).vehicle().stage_summaries(0.0)[0]);
    assert_near(half.burn_time, 2.0 * whole.burn_time, 1e-9);
    assert_near(half.delta_v, whole.delta_v, 1e-9);
}

fn charge_wh(simulation: &Simulation) -> f64 {
    simulation.gauges(simulation.named("A")).charge / 3600.0
}

#[test]
fn a_battery_drains_for_as_long_as_the_shadow_lasts_and_a_year_of_eclipses_costs_no_ticks() {
    // An orbit through the point under the Sun.
    let start = scenario(&SPHERES, "").start;
    let sun = SPHERES.system.state(BodyId::SUN, BodyId::EARTH, start).position.direction().unwrap();
    let (radius, speed) = (7e6, (EARTH_MU / 7e6).sqrt());
    let state = worldline_orbit::State { position: sun * radius, velocity: sun.any_normal() * speed };
    let mut simulation =
        begin(&SPHERES, &moving("A", "sunbather", "earth", state.to_km(), r#"{ do = "deploy", parts = "panels" }"#));
    let (period, half_shadow) =
        (std::f64::consts::TAU * radius / speed, libm::asin(EARTH_RADIUS / radius) * radius / speed);
    assert_eq!(charge_wh(simulation.run_to(0.5 * period - half_shadow - 20.0)), 450.0);
    let dawn = charge_wh(simulation.run_to(0.5 * period + half_shadow - 10.0));
    assert_near(dawn, 450.0 - 145.0 * (2.0 * half_shadow - 10.0) / 3600.0, 0.5);
    assert_eq!(charge_wh(simulation.run_to(period)), 450.0);
    assert!(
        charge_wh(simulation.run_to(365.0 * 86_400.0)) > dawn - 1.0
            && simulation.named("A").status() == Status::Coasting
    );
}

#[test]
fn a_craft_with_flat_batteries_cannot_fly_its_plan() {
    let mut simulation = adrift("sunbather", r#"{ at = "T+4 h", do = "attitude", hold = "normal" }"#);
    assert_near(charge_wh(simulation.run_to(3600.0)), 450.0 - 145.0, 1e-6);
    assert!(simulation.run_to(5.0 * 3600.0).failure().unwrap().contains("the batteries are flat"));
}

#[test]
fn an_ion_engine_runs_on_sunlight_and_only_fitfully_far_from_the_sun() {
    let burn = r#"{ do = "stage" }, { do = "throttle", to = "100 %" }"#;
    let xenon_used = |au: f64| {
        let craft = moving("A", "ion-probe", "sun", [0.0, 0.0, 1.496e8 * au, 0.0, 0.0, 0.0], burn);
        let mut simulation = begin(&REAL, &craft);
        let mut mass = |seconds: f64| simulation.run_to(seconds).named("A").vehicle.mass().mass;
        (mass(9000.0) - mass(10_000.0)) / (1000.0 * 0.236 / (4190.0 * G0))
    };
    assert_near(xenon_used(1.0), 1.0, 1e-4);
    assert!((0.1..0.7).contains(&xenon_used(3.0)), "{}", xenon_used(3.0));
}

#[test]
fn an_abort_at_max_q_saves_the_crew() {
    let mut simulation = begin(&REAL, &on_pad("A", "crew-launcher", "cape-canaveral", &ascend(200.0, 28.6)));
    simulation.run_to(62.0).tell("A", Order::Operate(Operation::Abort));
    simulation.run_to(100.0).tell("A", switch("tower-decoupler", true));
    let mut seconds = 130.0;
    for (parachutes, altitude) in [("drogues", 7e3), ("mains", 3e3)] {
        while simulation.run_to(seconds).situation("A").local.altitude > altitude {
            seconds += 1.0;
        }
        simulation.tell("A", switch(parachutes, true));
    }
    assert_eq!(simulation.run_to(1200.0).named("A").status(), Status::Resting);
    simulation.tell("A", Order::Operate(Operation::Recover));
    simulation.run_to(1201.0);
    assert_eq!(simulation.describe(simulation.events().last().unwrap()), "recovered, with 3 crew");
}

#[test]
fn a_sample_needs_the_ground_and_only_earth_recovers() {
    let mut scenario = dropping(&SPHERES, "lunar-lander", BodyId::MOON, [12.0, 34.0], 5.0, |_| ());
    let plan = r#"{ do = "sample", otherwise = "skip" }, { at = "touchdown", do = "sample" }, { do = "recover" }"#;
    scenario.craft[0].plan = self::scenario(&SPHERES, &on_pad("A", "probe", "kourou", plan)).craft.remove(0).plan;
    let mut simulation = Simulation::new(SPHERES.clone(), &scenario);
    assert!(simulation.run_to(30.0).failure().unwrap().contains("at rest on Earth"));
    let samples: Vec<_> = simulation.named("A").vehicle.samples().collect();
    assert_eq!((samples.len(), samples[0].body, simulation.times("step_failed").len()), (1, BodyId::MOON, 1));
    assert_near(samples[0].latitude.to_degrees(), 12.0, 1e-3);
}

#[test]
fn an_ion_spiral_of_a_hundred_days_follows_edelbaum_however_it_is_sliced() {
    let plan = r#"{ do = "attitude", hold = "prograde" }, { do = "stage" }, { do = "throttle", to = "100 %" },
        { at = "T+100 d", do = "throttle", to = "0 %" }"#;
    let begin = || begin(&SPHERES, &moving("A", "ion-probe", "earth", circular(9000.0), plan));
    let (mut whole, mut sliced) = (begin(), begin());
    let full = whole.named("A").vehicle.mass().mass;
    let (exhaust_speed, seconds) = (4190.0 * G0, 100.0 * 86_400.0);
    let delta_v = exhaust_speed * libm::log(full / (full - 0.236 / exhaust_speed * seconds));
    assert_near(whole.run_to(seconds + 10.0).delta_vs()[0], delta_v, 0.01);
    // A slow spiral stays circular, and loses as much orbital speed as the engine gives.
    let speed = (-2.0 * whole.situation("A").conic().energy()).sqrt();
    assert_near(speed, (EARTH_MU / 9e6).sqrt() - delta_v, 0.5);

    for slice in 1..50 {
        sliced.run_to(1234.5 * f64::from(slice * slice));
        if slice == 9 {
            sliced = Simulation::from_bytes(SPHERES.clone(), &sliced.to_bytes()).unwrap().simulation;
        }
    }
    assert_eq!(sliced.run_to(seconds + 10.0).hash(), whole.hash());
}

#[test]
fn a_burn_of_days_delivers_its_delta_v() {
    let burn = r#"{ do = "burn", prograde = "100 m/s" }"#;
    let mut simulation = begin(&REAL, &moving("A", "ion-probe", "sun", [0.0, 0.0, 1.4e8, 30.0, 0.0, 0.0], burn));
    assert_near(simulation.run_to(10.0 * 86_400.0).delta_vs()[0], 100.0, 1e-5);
}
