use crate::support::*;
use worldline_pilot::Hold;
use worldline_planet::Place;
use worldline_sim::scenario::Origin;
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::assert_near;

/// The promise is 10 km and 0.2°; these are near what is seen.
#[track_caller]
fn assert_in_orbit(simulation: &mut Simulation, altitude_km: f64, inclination_deg: f64, within_km: f64) {
    while !simulation.named("A").pilot.remaining().is_empty() && simulation.now() < simulation.at(3.0 * 3600.0) {
        simulation.advance(simulation.now().plus_seconds(30.0));
    }
    assert_eq!(simulation.failure(), None);
    let elements = simulation.craft_report(simulation.named("A")).elements;
    assert_near(elements.periapsis_altitude_km, altitude_km, within_km);
    assert_near(elements.apoapsis_altitude_km.unwrap(), altitude_km, within_km);
    assert_near(elements.inclination_deg, inclination_deg, 0.1);
    assert_eq!(simulation.times("orbit").len(), 1);
}

fn launch(design: &str, site: &str, altitude_km: f64, inclination_deg: f64) -> Simulation {
    begin(&REAL, &on_pad("A", design, site, &ascend(altitude_km, inclination_deg)))
}

#[test]
fn the_stock_rocket_reaches_any_low_orbit_from_every_site() {
    for (site, latitude) in
        [("cape-canaveral", 28.5), ("vandenberg", 34.6), ("kourou", 5.2), ("baikonur", 45.9), ("vostochny", 51.8)]
    {
        for (altitude, inclination) in [(200.0, latitude), (245.0, 63.4), (350.0, 90.0), (500.0, 180.0 - latitude)] {
            assert_in_orbit(&mut launch("two-stage", site, altitude, inclination), altitude, inclination, 1.0);
        }
    }
}

#[test]
fn the_same_guidance_flies_rockets_of_every_kind() {
    for design in ["weak-upper", "side-boosters", "three-stage"] {
        for (site, altitude, inclination) in
            [("kourou", 150.0, 40.0), ("vandenberg", 500.0, 98.0), ("baikonur", 2000.0, 51.6)]
        {
            assert_in_orbit(&mut launch(design, site, altitude, inclination), altitude, inclination, 1.0);
        }
    }
    // It cannot throttle below 24 g, so its last seconds are blind ones.
    assert_in_orbit(&mut launch("single-stage", "kourou", 150.0, 6.0), 150.0, 6.0, 5.0);
}

#[test]
fn it_leaves_moons_too() {
    for (moon, altitude_km) in [("moon", 100.0), ("enceladus", 30.0)] {
        let mut scenario = scenario(&REAL, &on_pad("A", "probe", "kourou", &ascend(altitude_km, 70.0)));
        let (moon, place) = (REAL.system.find(moon).unwrap(), Place { latitude: 0.1, longitude: 0.4, altitude: 0.0 });
        scenario.craft[0].origin =
            Origin::Pad(moon.id, Place { altitude: moon.terrain.at(place.up()).height, ..place });
        assert_in_orbit(&mut Simulation::new(REAL.clone(), &scenario), altitude_km, 70.0, 1.0);
    }
}

#[test]
fn it_coasts_on_the_way_up_from_under_deep_air_and_from_a_tiny_moon() {
    for (moon, design, altitude_km) in [("titan", "two-stage", 900.0), ("phobos", "probe", 4.0), ("deimos", "tug", 5.0)]
    {
        let mut scenario = scenario(&REAL, &on_pad("A", design, "kourou", &ascend(altitude_km, 40.0)));
        let (moon, place) = (REAL.system.find(moon).unwrap(), Place { latitude: 0.2, longitude: 0.4, altitude: 0.0 });
        scenario.craft[0].origin =
            Origin::Pad(moon.id, Place { altitude: moon.terrain.at(place.up()).surface(), ..place });
        let mut simulation = Simulation::new(REAL.clone(), &scenario);
        assert_in_orbit(simulation.finish("A"), altitude_km, 40.0, 0.1);
        assert!(simulation.times("burn_start")[1] - simulation.times("burn_end")[0] > 300.0);
    }
}

#[test]
fn the_story_of_a_launch_is_told_in_order_and_the_stage_falls_in_the_atlantic() {
    let mut simulation = Simulation::open(REAL.clone(), "orbit").unwrap().simulation;
    simulation.advance(simulation.end());
    let firsts = ["liftoff", "max_q", "burnout", "atmosphere_exit", "orbit"].map(|kind| simulation.times(kind)[0]);
    assert!(firsts.is_sorted(), "{firsts:?}");
    // Falcon 9, which it resembles, meets max-Q between 55 s and 80 s, 10 km to 14 km up.
    let (time, max_q) = &simulation.all("max_q")[0];
    assert!((55.0..80.0).contains(time) && (10e3..14e3).contains(&max_q.place.altitude));
    let stage = simulation.craft_report(simulation.named("Pathfinder first-stage"));
    assert_eq!(stage.status, Status::Destroyed);
    assert!((27.0..30.0).contains(&stage.latitude_deg) && (-77.0..-65.0).contains(&stage.longitude_deg));
    assert_eq!(simulation.named("Pathfinder").status(), Status::Coasting);
}

#[test]
fn a_rocket_that_falls_short_says_by_how_much() {
    let mut simulation = launch("short", "cape-canaveral", 200.0, 28.6);
    while simulation.failure().is_none() {
        simulation.advance(simulation.now().plus_seconds(0.02));
    }
    let reason = simulation.failure().unwrap();
    let short: f64 =
        reason.split("out of propellant, ").nth(1).unwrap().strip_suffix(" m/s short").unwrap().parse().unwrap();
    // The speed that would give it, where it is, the energy of a 200 km orbit.
    let state = simulation.rigid("A").state;
    let needed = (EARTH_MU * (2.0 / state.position.norm() - 1.0 / (EARTH_RADIUS + 200e3))).sqrt();
    // No less could do, and steering the path level costs a little more.
    assert!((1.0..1.1).contains(&(short / (needed - state.velocity.norm()))), "{reason}");
}

#[test]
fn a_launch_that_cannot_work_is_explained_and_never_lit() {
    for (design, altitude, inclination, reason) in [
        ("two-stage", 200.0, 10.0, "between 28.4° and 151.6°"),
        ("two-stage", 60.0, 30.0, "between 111 km and"),
        ("probe", 200.0, 30.0, "weighs 12 kN"),
    ] {
        let mut simulation = launch(design, "cape-canaveral", altitude, inclination);
        assert!(simulation.run_to(60.0).failure().unwrap().contains(reason), "{:?}", simulation.failure());
        assert!(simulation.named("A").is_clamped() && simulation.times("stage").is_empty());
    }
}

#[test]
fn a_player_can_take_over_and_hand_back() {
    let mut simulation = launch("two-stage", "cape-canaveral", 200.0, 40.0);
    for (from, stick) in [(40.0, [0.0, 0.2, 0.0]), (200.0, [1.0, 0.0, 1.0])] {
        simulation.run_to(from).tell("A", Order::Stick(stick));
        assert!(!simulation.run_to(from + 3.0).named("A").pilot.is_flying_plan());
        assert_eq!(simulation.named("A").pilot.manual().hold, Hold::Attitude);
        simulation.tell("A", Order::HandBack);
    }
    assert_in_orbit(&mut simulation, 200.0, 40.0, 1.0);
}

#[test]
fn the_mount_holds_a_rocket_until_thrust_exceeds_weight() {
    let mut simulation = begin(&REAL, &on_pad("A", "two-stage", "kourou", ""));
    simulation.tell("A", Order::Throttle(0.5));
    simulation.tell("A", Order::Stage);
    let fuelled = simulation.named("A").vehicle.mass().mass;
    assert!(
        simulation.run_to(10.0).named("A").is_clamped() && simulation.named("A").vehicle.mass().mass < fuelled - 1e4
    );
    simulation.tell("A", Order::Throttle(1.0));
    assert_eq!(simulation.run_to(11.0).times("liftoff"), [10.02]);
}
