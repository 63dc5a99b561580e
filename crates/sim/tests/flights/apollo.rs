//! The `apollo-11` example, whole, as it is and with its date, its place and its gravity changed.

use crate::support::*;
use worldline_orbit::BodyId;
use worldline_planet::Place;
use worldline_sim::{Scenario, Simulation, Status};

fn fly(changes: &[(&str, &str)]) -> Simulation {
    let mut simulation = Simulation::new(REAL.clone(), &Scenario::open_with(&REAL, "apollo-11", changes).unwrap());
    simulation.advance(simulation.end());
    simulation
}

#[track_caller]
fn assert_there_and_back(simulation: &Simulation, [latitude, longitude]: [f64; 2]) {
    assert_eq!(simulation.failure(), None);
    let story = [
        ("Columbia", "liftoff"),
        ("Columbia", "orbit"),
        ("Columbia", "dock"),
        ("Columbia", "soi"),
        ("Eagle", "undock"),
        ("Eagle", "touchdown"),
        ("Eagle", "liftoff"),
        ("Eagle", "dock"),
        ("Columbia", "soi"),
        ("Columbia", "atmosphere_entry"),
        ("Columbia", "splashdown"),
    ];
    let mut events = simulation.events_by_time().into_iter();
    for (name, kind) in story {
        let event = events.find(|event| simulation.name_of(event) == name && event.what.kind() == kind);
        let event = event.unwrap_or_else(|| panic!("{name}: no {kind} in its turn"));
        if kind == "touchdown" {
            let site = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 };
            assert!(event.center == BodyId::MOON && event.place.up().angle_to(site.up()) * MOON_RADIUS < 1e3);
        }
    }
    let capsule = simulation.named("Columbia");
    assert_eq!((capsule.status(), capsule.vehicle.crew(), capsule.vehicle.samples().count()), (Status::Resting, 3, 1));
}

#[test]
fn apollo_11_lands_at_tranquility_base_and_brings_its_crew_home() {
    let simulation = fly(&[]);
    assert!(simulation.all("liftoff")[0].1.time.to_string().starts_with("1969-07-16"));
    assert_there_and_back(&simulation, [0.674, 23.473]);
}

#[test]
fn it_flies_weeks_later_to_another_place_and_under_precise_gravity() {
    assert_there_and_back(&fly(&[("start", "1969-08-05"), ("gravity", "precise")]), [0.674, 23.473]);
    assert_there_and_back(&fly(&[("latitude", "-3.01 deg"), ("longitude", "-23.42 deg")]), [-3.01, -23.42]);
}
