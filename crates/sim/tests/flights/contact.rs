use crate::support::*;
use proptest::prelude::*;
use worldline_flight::Rigid;
use worldline_orbit::{BodyId, Rotation, Vector};
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::{assert_near, seeded};

#[test]
fn a_short_fall_ends_at_rest_on_the_ground_anywhere() {
    for at in [[0.0, 0.0], [90.0, 0.0], [-35.3, 180.0]] {
        let mut simulation = drop(&SPHERES, "barrel", BodyId::MOON, at, 4.0, |_| ());
        assert_eq!(simulation.run_to(10.0).named("A").status(), Status::Resting);
        // It falls 3 m, to stand with its centre 1 m up.
        assert_near(simulation.times("touchdown")[0], (2.0 * 3.0 * MOON_RADIUS * MOON_RADIUS / MOON_MU).sqrt(), 0.03);
        assert_near(place(&simulation).norm() - MOON_RADIUS, 1.0, 0.01);
    }
}

#[test]
fn every_solid_body_can_be_landed_on() {
    for body in REAL.system.bodies().iter().filter(|body| body.solid) {
        let mut simulation = drop(&REAL, "barrel", body.id, [12.0, 34.0], 1.7, |_| ());
        // On a slope it may roll away, so only the landing itself is judged.
        while simulation.times("touchdown").is_empty() && simulation.now() < simulation.at(60.0) {
            simulation.advance(simulation.now().plus_seconds(1.0));
        }
        simulation.advance(simulation.now().plus_seconds(20.0));
        let situation = simulation.snapshot(simulation.named("A")).situation;
        assert_eq!((simulation.times("touchdown").len(), simulation.times("destroyed").len()), (1, 0), "{}", body.name);
        assert!((0.9..2.0).contains(&(situation.local.altitude - situation.ground().height)), "{}", body.name);
    }
}

#[test]
fn a_tall_rocket_that_topples_is_wrecked_by_its_nose() {
    let lean = |rigid: &mut Rigid| rigid.attitude = rigid.attitude * Rotation::by(Vector::Y * 0.15);
    let mut simulation = drop(&SPHERES, "two-stage", BodyId::EARTH, [10.0, 10.0], 25.5, lean);
    simulation.run_to(30.0);
    assert!(simulation.times("touchdown")[0] + 2.0 < simulation.times("destroyed")[0]);
}

#[test]
fn a_long_fall_wrecks_a_craft_on_land_or_at_sea() {
    for at in [[40.0, -100.0], [0.0, -30.0]] {
        let mut simulation = drop(&REAL, "barrel", BodyId::EARTH, at, 46.0, |_| ());
        assert_near(simulation.run_to(10.0).times("destroyed")[0], (2.0 * 45.0 / 9.81_f64).sqrt(), 0.06);
    }
}

#[test]
fn a_light_craft_floats_where_archimedes_says() {
    let mut simulation = drop(&REAL, "raft", BodyId::EARTH, [0.0, -30.0], 3.0, |rigid| rigid.spin.0.y = 0.2);
    assert_eq!(
        (simulation.run_to(120.0).times("splashdown").len(), simulation.named("A").status()),
        (1, Status::Resting)
    );
    // A slab 1 m thick at 250 kg/m³ lies flat, drawing 250/1025 of that.
    let situation = simulation.snapshot(simulation.named("A")).situation;
    assert_near(situation.local.altitude, 0.5 - 250.0 / 1025.0, 0.01);
    assert!(situation.rigid.nose().angle_to(situation.local.up) < 0.01);
}

#[test]
fn a_dense_craft_sinks_to_the_sea_floor() {
    let mut simulation = drop(&REAL, "barrel", BodyId::EARTH, [55.0, 3.0], 2.0, |_| ());
    assert_eq!(simulation.run_to(300.0).named("A").status(), Status::Resting);
    let situation = simulation.snapshot(simulation.named("A")).situation;
    assert!(situation.local.altitude < -10.0);
    assert_near(situation.local.altitude - situation.ground().height, 1.0, 0.05);
}

#[test]
fn a_lander_on_real_ground_stays_put_through_saves_and_warp() {
    let mut simulation = drop(&REAL, "barrel", BodyId::MOON, [26.13, 3.63], 2.0, |_| ());
    assert_eq!(simulation.run_to(60.0).named("A").status(), Status::Resting);
    let landed = place(&simulation);
    for day in 1..=20 {
        simulation = Simulation::from_bytes(REAL.clone(), &simulation.to_bytes()).unwrap().simulation;
        simulation.run_to(86_400.0 * f64::from(day));
    }
    assert!((place(&simulation) - landed).norm() < 1e-6);
}

#[test]
fn a_landed_craft_can_lift_off_again() {
    let mut simulation = drop(&SPHERES, "probe", BodyId::MOON, [10.0, 10.0], 2.0, |_| ());
    assert_eq!(simulation.run_to(20.0).named("A").status(), Status::Resting);
    simulation.tell("A", Order::Throttle(1.0));
    simulation.tell("A", Order::Stage);
    assert_eq!(simulation.run_to(30.0).times("liftoff"), [20.02]);
    assert!(place(&simulation).norm() > MOON_RADIUS + 70.0);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_craft_that_is_dropped_and_spun_never_gains_energy(
        design in prop::sample::select(vec!["barrel", "probe", "tug", "finned-payload"]),
        tilt in prop::array::uniform3(-2.0..2.0),
        spin in prop::array::uniform3(-0.4..0.4),
        at in (-80.0..80.0, -180.0..180.0),
    ) {
        let mut simulation = drop(&REAL, design, BodyId::MOON, [at.0, at.1], 14.0, |rigid| {
            (rigid.attitude, rigid.spin) = (Rotation::by(tilt.into()) * rigid.attitude, spin.into());
        });
        simulation.tell("A", Order::Hold(worldline_pilot::Hold::Off));
        let mut least = energy_per_kg(simulation.run_to(0.02));
        for tick in 2..600 {
            let energy = energy_per_kg(simulation.run_to(0.02 * f64::from(tick)));
            // As much as being lifted 1 cm, which is twice the depth that a contact is allowed.
            prop_assert!(energy < least + 0.016, "gained {} J/kg by tick {tick}", energy - least);
            least = least.min(energy);
        }
    }
}

#[test]
fn a_craft_that_rests_on_another_falls_when_that_one_is_taken_away() {
    let mut scenario = dropping(&SPHERES, "barrel", BodyId::EARTH, [10.0, 10.0], 3.5, |_| ());
    let mut below = dropping(&SPHERES, "barrel", BodyId::EARTH, [10.0, 10.0], 1.02, |_| ()).craft.remove(0);
    below.name = "B".into();
    scenario.craft.push(below);
    let mut simulation = worldline_sim::Simulation::new(SPHERES.clone(), &scenario);
    assert_eq!(simulation.run_to(20.0).named("A").status(), Status::Resting);
    assert_near(place(&simulation).norm() - EARTH_RADIUS, 3.0, 0.02);
    simulation.tell("B", Order::Operate(worldline_craft::Operation::Recover));
    assert_near(place(simulation.run_to(40.0)).norm() - EARTH_RADIUS, 1.0, 0.02);
}
