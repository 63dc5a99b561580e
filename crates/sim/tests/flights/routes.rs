//! The two predictors, against the flight itself and against closed forms.

use crate::support::*;
use worldline_orbit::{BodyId, Conic, Instant, State, Vector};
use worldline_pilot::{Action, Impulse, Step, Trigger};
use worldline_sim::route::Route;
use worldline_sim::{Order, Simulation, Target};

fn sketch(simulation: &Simulation) -> Route {
    let craft = simulation.named("A");
    simulation.sketch(craft, craft.pilot.remaining())
}

fn rehearse(simulation: &Simulation) -> Route {
    simulation.rehearsal(simulation.named("A")).run(|| true).unwrap()
}

/// How far a route is from where the craft really gets to, in metres.
fn miss(route: &Route, flown: &Simulation) -> f64 {
    let (center, state) = route.state_at(flown.now()).unwrap();
    assert_eq!(center, flown.named("A").center());
    (state.position - flown.rigid("A").state.position).norm()
}

#[test]
fn both_predictors_follow_a_long_burn_and_change_nothing() {
    let plan = r#"{ at = "T+30 min", do = "burn", prograde = "1200 m/s", normal = "150 m/s", radial = "-80 m/s" },
        { at = "apoapsis", do = "burn", prograde = "200 m/s" }"#;
    let mut flight = begin(&SPHERES, &moving("A", "probe", "earth", circular(7000.0), plan));
    let (hash, sketched, rehearsed) = (flight.hash(), sketch(&flight), rehearse(&flight));
    assert!(hash == flight.hash() && sketched.is_whole && rehearsed.is_whole);

    flight.run_to(5.0 * 3600.0);
    // The engine lights on a tick, up to 10 ms from the sketch's instant. An impulse would miss by over 100 km.
    assert!(miss(&sketched, &flight) < 300.0, "the sketch is {} m out", miss(&sketched, &flight));
    assert!(miss(&rehearsed, &flight) < 1.0, "the rehearsal is {} m out", miss(&rehearsed, &flight));
    for route in [sketched, rehearsed] {
        assert_eq!(route.steps.len(), 2);
        for ((step, lit), delta_v) in route.steps.iter().zip(flight.times("burn_start")).zip([1211.98, 200.0]) {
            assert!(
                (step.ignition.seconds_since(flight.at(lit))).abs() < 0.1 && (step.delta_v - delta_v).abs() < 0.01,
                "{step:?}"
            );
        }
    }
}

#[test]
fn a_sketched_hohmann_transfer_has_the_textbook_cost() {
    // From 7,000 km to 7,400 km: 104.09 and 102.65 m/s, half of a 6,080 s period apart.
    let plan = r#"{ at = "T+10 min", do = "burn", prograde = "104.09 m/s" }, { at = "apoapsis", do = "circularise" }"#;
    let flight = begin(&SPHERES, &moving("A", "probe", "earth", circular(7000.0), plan));
    let route = sketch(&flight);
    assert!((route.steps[1].delta_v - 102.65).abs() < 0.1, "{:?}", route.steps[1]);
    assert!((route.steps[1].orbit.epoch.seconds_since(flight.at(600.0)) - 3040.0).abs() < 2.0);
    let last = route.coasts_after(1).next().and_then(|coast| coast.conic()).unwrap();
    assert!((last.periapsis() - 7400e3).abs() < 500.0 && last.eccentricity() < 1e-6);
}

#[test]
fn a_burn_beyond_the_tanks_is_flagged_and_drawn_as_far_as_they_go() {
    let plan = r#"{ at = "T+1 h", do = "burn", prograde = "9 km/s" }, { do = "burn", normal = "1 m/s" }"#;
    let flight = begin(&SPHERES, &moving("A", "probe", "earth", circular(7000.0), plan));
    for route in [sketch(&flight), rehearse(&flight)] {
        let [burn] = &route.steps[..] else { panic!("{:?}", route.steps) };
        assert!(burn.failure.as_ref().unwrap().contains("out of propellant"));
        assert!((burn.delta_v - flight.named("A").vehicle.delta_v()).abs() < 0.01);
    }
}

#[test]
fn a_burn_can_be_sketched_after_an_ascent_that_only_a_rehearsal_follows() {
    let mut flight = begin(&REAL, &on_pad("A", "two-stage", "kourou", &ascend(250.0, 6.0)));
    assert!(!sketch(&flight).is_whole);
    let burn = Step::new(
        Trigger::Time(flight.at(2000.0)),
        Action::Burn(Impulse { delta_v: [500.0, 0.0, 0.0], throttle: 1.0 }),
    );
    let route = flight.resketch(&rehearse(&flight), 1, std::slice::from_ref(&burn)).unwrap();
    flight.tell("A", Order::AddStep(burn.into()));
    for seconds in [100.0, 1500.0, 4000.0] {
        let off = miss(&route, flight.run_to(seconds));
        assert!(off < 100.0, "{off} m out after {seconds} s");
    }
}

#[test]
fn the_closest_approach_along_a_route_counts_its_burns() {
    // 40 m/s across the plane of two craft 10 km apart gives a swing of v/n = 37.1 km, and none at each half turn.
    // It also adds v²/2V = 0.106 m/s along the orbit, which by then has opened the gap by 3 × 0.106 × 2,914 m.
    let ahead = [7000.0 * libm::cos(1.0 / 700.0), 10.0, 0.0, -circular(7000.0)[4] / 700.0, circular(7000.0)[4], 0.0];
    let plan = r#"{ at = "T+5 min", do = "burn", normal = "40 m/s" }"#;
    let flight = begin(
        &SPHERES,
        &(moving("A", "probe", "earth", circular(7000.0), plan) + &moving("B", "probe", "earth", ahead, "")),
    );
    let (route, other) = (sketch(&flight), flight.named("B"));
    let near = flight
        .approach_along(
            &route,
            flight.at(1700.0),
            flight.at(4000.0),
            Target::Craft(other.id),
            Some(&flight.sketch(other, &[])),
        )
        .unwrap();
    // The speed is 40 m/s across the plane, and n × 10.9 km = 11.8 m/s within it.
    assert!(
        (near.time.seconds_since(flight.at(300.0)) - 2914.0).abs() < 30.0 && (near.speed - 41.7).abs() < 0.2,
        "{near:?}"
    );
    assert!((near.distance - 10_927.0).abs() < 150.0);
}

#[test]
fn nodes_are_where_a_conic_crosses_the_plane() {
    let pole = Vector::new(0.3, -0.5, 0.8);
    // Round, elliptic, hyperbolic.
    for speed in [circular(7000.0)[4], 9.0, 12.0] {
        let conic = Conic::new(EARTH_MU, Instant::J2000, State::from_km([7000.0, 0.0, 0.0, 0.0, speed, 0.0]));
        let waits = [true, false].map(|ascending| conic.time_to_node(pole, ascending).map(|wait| (ascending, wait)));
        // The ascending node is 211° ahead, which a hyperbola never reaches.
        assert_eq!(waits.map(|wait| wait.is_some()), [speed < 12.0, true]);
        for (ascending, wait) in waits.into_iter().flatten() {
            let State { position, velocity } = conic.after(wait);
            assert!(position.dot(pole).abs() < 1e-3 && (velocity.dot(pole) > 0.0) == ascending);
            assert!(wait > 0.0 && conic.period().is_none_or(|period| wait < period));
        }
    }
}

#[test]
fn the_cheapest_way_to_mars_in_2026_has_the_published_energy() {
    let flight = begin(&REAL, &moving("A", "probe", "earth", circular(6578.137), ""));
    let windows = flight.windows(flight.named("A"), REAL.system.find("mars").unwrap().id).unwrap();
    assert!(flight.windows(flight.named("A"), BodyId::MOON).is_none());
    assert!(
        (windows.synodic_period / 86_400.0 - 780.0).abs() < 8.0
            && (windows.usual_flight / 86_400.0 - 259.0).abs() < 3.0
    );

    let (first, flights): (Instant, Vec<f64>) =
        ("2026-10-01".parse().unwrap(), (250..330).map(|days| f64::from(days) * 86_400.0).collect());
    let cells =
        (0..60).flat_map(|day| windows.passages(&REAL.system, first.plus_seconds(f64::from(day) * 86_400.0), &flights));
    let best = cells.flatten().min_by(|a, b| a.c3.total_cmp(&b.c3)).unwrap();
    // DE440 gives 9.182 km²/s², which from 200 km is √(C3 + 2μ/r) − √(μ/r) = 3,634 m/s.
    assert!((best.c3 - 9.182e6).abs() < 1e4 && (best.leaving - 3634.0).abs() < 2.0, "{best:?}");
}
