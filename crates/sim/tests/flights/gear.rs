//! Legs, wheels and parts that break off.

use crate::support::*;
use proptest::prelude::*;
use worldline_flight::{Rigid, Solver, gear};
use worldline_orbit::{BodyId, Rotation, Vector};
use worldline_pilot::Hold;
use worldline_planet::Place;
use worldline_sim::{Order, Simulation, Status, What};
use worldline_testing::{assert_near, seeded};

const MOON_GRAVITY: f64 = MOON_MU / (MOON_RADIUS * MOON_RADIUS);

/// Turns a craft that [`drop`] stood upright onto its belly, facing east.
fn level(rigid: &mut Rigid) {
    rigid.attitude = rigid.attitude * Rotation::by(Vector::Y * -std::f64::consts::FRAC_PI_2);
}

fn lost_parts(simulation: &Simulation) -> Vec<String> {
    let part = |(_, event): (f64, worldline_sim::Event)| match event.what {
        What::PartLost { part, .. } => part,
        _ => unreachable!(),
    };
    simulation.all("part_lost").into_iter().map(part).collect()
}

fn speed(simulation: &Simulation) -> f64 {
    simulation.situation("A").surface_velocity().norm()
}

#[test]
fn a_lander_sinks_on_its_springs_by_its_weight_and_comes_to_rest() {
    let mut simulation = drop(&SPHERES, "lunar-lander", BodyId::MOON, [10.0, 20.0], 6.0, |_| ());
    let craft = simulation.run_to(15.0).named("A").clone();
    assert_eq!((craft.status(), simulation.times("touchdown").len()), (Status::Resting, 1));
    let situation = simulation.snapshot(&craft).situation;
    for foot in craft.vehicle.feet() {
        let sag = craft.vehicle.mass().mass * MOON_GRAVITY / (4.0 * foot.gear.stiffness);
        assert_near(gear::compression(&situation, &craft.vehicle, &foot).unwrap().0, sag, 0.001);
    }
}

/// A place on the real Moon where the ground under a lander slopes by about 10°.
fn slope_of_ten_degrees() -> [f64; 2] {
    let moon = REAL.system.body(BodyId::MOON);
    let slope = |[latitude, longitude]: [f64; 2], base: f64| {
        let place = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 };
        let height =
            |way: Vector<_>| moon.terrain.at((place.up() + way * (base / MOON_RADIUS)).direction().unwrap()).height;
        let [east, north] = [place.east(), place.north()].map(|way| (height(way) - height(-way)) / (2.0 * base));
        libm::atan(libm::hypot(east, north)).to_degrees()
    };
    let mut places = (0..20_000).map(|step| [-43.0, -13.0 + 1e-3 * f64::from(step)]);
    places.find(|at| [1.5, 4.0].iter().all(|base| (9.5..11.0).contains(&slope(*at, *base)))).unwrap()
}

#[test]
fn a_lander_on_a_slope_stays_put_through_a_hundred_saves_and_days() {
    let mut simulation = drop(&REAL, "lunar-lander", BodyId::MOON, slope_of_ten_degrees(), 4.5, |_| ());
    assert_eq!(simulation.run_to(30.0).named("A").status(), Status::Resting);
    let situation = simulation.situation("A");
    assert_near(situation.rigid.nose().angle_to(situation.local.up).to_degrees(), 10.5, 2.5);
    let landed = place(&simulation);
    for day in 1..=100 {
        simulation = Simulation::from_bytes(REAL.clone(), &simulation.to_bytes()).unwrap().simulation;
        simulation.run_to(86_400.0 * f64::from(day));
    }
    assert!((place(&simulation) - landed).norm() < 1e-6);

    // Friction holds it too, with the physics running.
    for _ in 0..20 {
        simulation.tell("A", switch("brakes", true));
        assert_eq!(simulation.advance(simulation.now().plus_seconds(0.5)), worldline_sim::Stop::Arrived);
        assert_eq!(simulation.named("A").status(), Status::Flying);
        simulation.advance(simulation.now().plus_seconds(5.0));
    }
    assert!((place(&simulation) - landed).norm() < 0.01);
}

#[test]
fn a_foot_slides_over_tile_edges_a_cube_edge_and_a_pole_without_sinking_or_a_kick() {
    let short = (0.6 / MOON_RADIUS).to_degrees();
    for at in [[0.0, -short], [20.0, 180.0 - short], [0.0, 45.0 - short], [90.0, 0.0], [-90.0, 0.0]] {
        // It is let down gently, and then given 2 m/s along the ground.
        let mut rested = drop(&REAL, "raft", BodyId::MOON, at, 1.2, |_| ());
        let settled = rested.run_to(20.0).situation("A");
        let fixed = settled.local.orientation().to_fixed(settled.rigid.state).position;
        let attitude = settled.local.inertial_from_fixed.inverse() * settled.rigid.attitude;
        let moon = REAL.system.body(BodyId::MOON);
        let orientation = moon.spin.at(scenario(&REAL, "").start);
        let mut simulation = drop(&REAL, "raft", BodyId::MOON, at, 0.0, |rigid| {
            rigid.state = orientation
                .to_inertial(worldline_orbit::State { position: fixed, velocity: attitude * Vector::Z * 2.0 });
            rigid.attitude = orientation.inertial_from_fixed * attitude;
        });
        let mut least = energy_per_kg(&simulation);
        for tick in 1..200 {
            let energy = energy_per_kg(simulation.run_to(0.02 * f64::from(tick)));
            assert!(energy < least + 0.016, "{at:?}: gained {} J/kg", energy - least);
            least = least.min(energy);
            let craft = simulation.named("A");
            let sunk = worldline_flight::surface::penetration(&simulation.snapshot(craft).situation, &craft.vehicle);
            assert!(sunk.is_none_or(|sunk| sunk.depth < 0.02), "{at:?}: {sunk:?}");
        }
        assert!((place(&simulation) - fixed).norm() > 0.8, "{at:?}");
    }
}

#[test]
fn a_sliding_lander_stops_where_friction_says() {
    let east = |rigid: &mut Rigid| rigid.state.velocity += rigid.attitude * Vector::Z * 1.5;
    let mut still = drop(&SPHERES, "lunar-lander", BodyId::MOON, [0.0, 0.0], 4.0, |_| ());
    let height = place(still.run_to(15.0)).norm() - MOON_RADIUS;
    let mut simulation = drop(&SPHERES, "lunar-lander", BodyId::MOON, [0.0, 0.0], height, east);
    // It leans on its springs as it slides, and rocks back afterwards.
    let slid = (1..60).map(|step| place(simulation.run_to(0.04 * f64::from(step))).0.y).fold(0.0, f64::max);
    assert_near(slid, 1.5 * 1.5 / (2.0 * 0.8 * MOON_GRAVITY), 0.05);
}

#[test]
fn a_lander_that_leans_too_far_tips_over() {
    let tilt = |lean: f64| {
        let lean = |rigid: &mut Rigid| rigid.attitude = rigid.attitude * Rotation::by(Vector::Y * lean.to_radians());
        let mut simulation = drop(&SPHERES, "lunar-lander", BodyId::MOON, [0.0, 0.0], 4.6, lean);
        simulation.tell("A", Order::Hold(Hold::Off));
        let situation = simulation.run_to(40.0).situation("A");
        situation.rigid.nose().angle_to(situation.local.up).to_degrees()
    };
    assert!(tilt(25.0) < 1.0 && tilt(62.0) > 60.0);
}

#[test]
fn a_hard_landing_breaks_the_legs_off_and_a_crash_wrecks_the_craft() {
    let land = |speed: f64| {
        let fall = |rigid: &mut Rigid| rigid.state.velocity -= rigid.nose() * speed;
        drop(&SPHERES, "lunar-lander", BodyId::MOON, [0.0, 0.0], 4.0, fall).run_to(60.0).clone()
    };
    assert!(lost_parts(&land(5.0)).is_empty());
    let hard = land(9.5);
    assert_eq!(lost_parts(&hard)[..4], ["legs.1", "legs.2", "legs.3", "legs.4"]);
    assert_eq!(
        (hard.named("A").status(), hard.named("A legs.1").vehicle.structure().parts().len()),
        (Status::Resting, 1)
    );
    let total: f64 = hard.fleet().map(|craft| craft.vehicle.mass().mass).sum();
    assert_near(total, REAL.design("lunar-lander").unwrap().vehicle().mass().mass, 1.0);
    assert_eq!(land(28.0).named("A").status(), Status::Destroyed);
}

#[test]
fn legs_that_are_raised_let_a_resting_craft_down() {
    let mut simulation = drop(&SPHERES, "lunar-lander", BodyId::MOON, [0.0, 0.0], 4.0, |_| ());
    let standing = place(simulation.run_to(15.0)).norm();
    simulation.tell("A", switch("legs", false));
    assert_eq!(simulation.run_to(90.0).named("A").status(), Status::Resting);
    assert!(place(&simulation).norm() < standing - 0.3);
}

#[test]
fn a_rover_drives_steers_and_stops() {
    let mut simulation = drop(&SPHERES, "rover", BodyId::MOON, [0.0, 0.0], 1.2, level);
    assert_eq!(simulation.run_to(10.0).named("A").status(), Status::Resting);
    simulation.tell("A", Order::Translate([1.0, 0.0, 0.0]));
    assert_near(speed(simulation.run_to(30.0)), 3.0, 0.01);
    assert!(place(&simulation).0.y > 50.0 && place(&simulation).0.z.abs() < 0.1, "it goes east");
    simulation.tell("A", Order::Translate([0.3, 0.0, 0.0]));
    simulation.tell("A", Order::Stick([0.0, 0.0, 0.5]));
    assert!(place(simulation.run_to(36.0)).0.z < -1.0, "right of east is south");
    simulation.tell("A", Order::Stick([0.0; 3]));
    simulation.tell("A", Order::Translate([0.0; 3]));
    assert_eq!(simulation.run_to(45.0).named("A").status(), Status::Resting);
}

#[test]
fn a_spaceplane_rolls_freely_and_its_brakes_stop_it() {
    let mut simulation = drop(&SPHERES, "spaceplane", BodyId::MOON, [0.0, 0.0], 10.5, |rigid| {
        level(rigid);
        rigid.state.velocity += rigid.nose() * 60.0;
    });
    simulation.tell("A", switch("gear", true));
    let slowing =
        |simulation: &mut Simulation, from: f64| speed(simulation.run_to(from)) - speed(simulation.run_to(from + 1.0));
    assert_near(slowing(&mut simulation, 30.0), 0.015 * MOON_GRAVITY, 0.002);
    simulation.tell("A", switch("brakes", true));
    // The main wheels bear most of the weight, and brake with 70 % of their grip.
    assert!((0.35..0.56).contains(&(slowing(&mut simulation, 35.0) / MOON_GRAVITY)));
    assert_eq!((simulation.run_to(200.0).named("A").status(), lost_parts(&simulation).len()), (Status::Resting, 0));
}

#[test]
fn the_solver_setting_is_kept_in_a_save() {
    let craft = moving("A", "probe", "earth", circular(7000.0), "");
    let saved = begin(&REAL, &format!("solver = \"fine\"\n{craft}")).to_bytes();
    assert_eq!(Simulation::from_bytes(REAL.clone(), &saved).unwrap().simulation.solver(), Solver::Fine);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The whole's energy is counted, with every piece as it was at its last instant.
    #[test]
    fn random_craft_that_are_dropped_spun_and_crashed_stay_finite_and_gain_no_energy(
        (diameter, length, legs, leg_length, fins) in (0.8..4.0, 0.5..9.0, 1..7usize, 0.5..3.5, 1..5usize),
        gear in prop::sample::select(vec!["landing-leg", "landing-wheel"]),
        (tilt, spin) in (prop::array::uniform3(-1.0..1.0), prop::array::uniform3(-1.5..1.5)),
        velocity in prop::array::uniform3(-9.0..9.0),
        solver in prop::sample::select(Solver::ALL.to_vec()),
        at in (-80.0..80.0, -180.0..180.0),
    ) {
        let design = format!(
            r#"title = "Random"
            part = [
                {{ id = "core", type = "probe-core" }},
                {{ id = "tank", type = "tank", below = "core", diameter = "{diameter} m", length = "{length} m" }},
                {{ id = "gear", type = "{gear}", beside = "tank", count = {legs}, length = "{leg_length} m", deployed = true }},
                {{ id = "fins", type = "fin", beside = "tank", count = {fins}, angle = "20 deg" }},
                {{ id = "load", type = "payload", below = "tank" }},
            ]"#
        );
        let mut scenario = dropping(&REAL, "barrel", BodyId::MOON, [at.0, at.1], 14.0, |rigid| {
            (rigid.attitude, rigid.spin) = (Rotation::by(tilt.into()) * rigid.attitude, spin.into());
            rigid.state.velocity += Vector::from(velocity) - rigid.state.position * (4.0 / MOON_RADIUS);
        });
        (scenario.craft[0].design, scenario.solver) = (typed_design(&design), solver);
        let mut simulation = Simulation::new(REAL.clone(), &scenario);
        let mass = simulation.named("A").vehicle.mass().mass;
        let total = |simulation: &Simulation| simulation.fleet().map(|craft| simulation.energy_of(craft)).sum::<f64>() / mass;
        // Springs give back what they were given, so the bound is the energy at the start.
        let first = total(&simulation);
        for step in 1..120 {
            let energy = total(simulation.run_to(0.1 * f64::from(step)));
            prop_assert!(energy < first + 0.016, "gained {} J/kg by step {step}", energy - first);
            prop_assert!(simulation.fleet().all(|craft| simulation.snapshot(craft).situation.rigid.is_finite()));
        }
    }
}
