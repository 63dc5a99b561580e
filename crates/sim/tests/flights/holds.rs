//! Attitude holds that follow a target.

use crate::support::*;
use worldline_orbit::{BodyId, Vector};
use worldline_pilot::{Bearing, Hold, Quarry};
use worldline_sim::{Order, Simulation, Target};

fn holding(quarry: Quarry, bearing: Bearing) -> Simulation {
    let craft =
        [("A", 7000.0), ("B", 7300.0)].map(|(name, radius)| moving(name, "probe", "earth", circular(radius), ""));
    let mut flight = begin(&SPHERES, &craft.concat());
    flight.tell("A", Order::Target(quarry));
    flight.run_to(1.0).tell("A", Order::Hold(Hold::Target(bearing)));
    flight
}

#[test]
fn a_far_craft_is_followed_the_same_however_time_is_sliced() {
    let [mut whole, mut sliced] = [(); 2].map(|()| holding(Quarry::Craft("B".into()), Bearing::Toward));
    whole.run_to(200.0);
    for slice in 1..=125 {
        sliced.run_to(1.6 * f64::from(slice));
    }
    assert_eq!(whole.hash(), sliced.hash());
    let toward = whole.rigid("B").state.position - whole.rigid("A").state.position;
    assert!(whole.rigid("A").nose().angle_to(toward) < 0.002);
}

#[test]
fn a_craft_can_hold_against_its_velocity_from_a_body() {
    let mut flight = holding(Quarry::Body(BodyId::MOON), Bearing::Retrograde);
    flight.run_to(200.0);
    let from_moon =
        flight.rigid("A").state.velocity - flight.system().state(BodyId::MOON, BodyId::EARTH, flight.now()).velocity;
    assert!(flight.rigid("A").nose().angle_to(-from_moon) < 0.002);
    assert_eq!(flight.bearing(flight.named("A"), Target::Body(BodyId::MOON)).unwrap().velocity, -from_moon);
    assert!(flight.order(flight.named("A").id, Order::Hold(Hold::Along(Vector::X * f64::NAN))).is_err());
}
