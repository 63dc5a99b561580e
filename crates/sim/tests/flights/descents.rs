//! The autopilots that land and enter.

use crate::support::*;
use worldline_flight::Aim;
use worldline_orbit::Vector;
use worldline_orbit::time::DAY;
use worldline_sim::{Order, Simulation, Status};

fn to(verb: &str, [latitude, longitude]: [f64; 2]) -> String {
    format!("{{ do = \"{verb}\", latitude = \"{latitude} deg\", longitude = \"{longitude} deg\" }}")
}

/// In a circular orbit, tilted from the ICRF's equator.
fn orbiting(gravity: &str, design: &str, (body, radius_km, tilt_deg): (&str, f64, f64), plan: &str) -> Simulation {
    let (speed, (sine, cosine)) =
        ((REAL.system.find(body).unwrap().mu / 1e9 / radius_km).sqrt(), libm::sincos(tilt_deg.to_radians()));
    let craft = moving("A", design, body, [radius_km, 0.0, 0.0, 0.0, speed * cosine, speed * sine], plan);
    begin(&REAL, &format!("gravity = \"{gravity}\"\n{craft}"))
}

const LOW_LUNAR: (&str, f64, f64) = ("moon", 1848.0, 203.0);

#[test]
fn landers_of_all_kinds_come_down_gently_within_100_m_of_their_place() {
    let cases = [
        ("conics", "lunar-lander", LOW_LUNAR, [0.674, 23.473]),
        ("precise", "lunar-lander", LOW_LUNAR, [0.674, 23.473]),
        // Apollo 15's valley, beyond mountains 4 km high.
        ("conics", "lunar-lander", ("moon", 1848.0, 170.0), [26.132, 3.634]),
        ("conics", "lunar-lander", ("moon", 1848.0, 130.0), [26.132, 3.634]),
        ("conics", "lunar-lander", ("moon", 1848.0, 175.0), [20.19, 30.77]),
        ("conics", "fixed-thrust-lander", ("moon", 1800.0, 100.0), [-43.0, -11.0]),
        ("conics", "two-stage-lander", ("europa", 1700.0, 70.0), [31.0, 200.0]),
        ("conics", "two-stage-lander", ("enceladus", 400.0, 90.0), [-70.0, 15.0]),
        ("conics", "lunar-lander", ("phobos", 15.0, 20.0), [-20.0, 140.0]),
    ];
    for (gravity, design, orbit, place) in cases {
        let mut simulation = orbiting(gravity, design, orbit, &to("land", place));
        simulation.run_to(30.0 * DAY).assert_landed("A", Some((place, 100.0)));
    }
}

#[test]
fn a_landing_from_low_lunar_orbit_costs_less_than_apollo_budgeted() {
    let mut simulation = orbiting("conics", "lunar-lander", LOW_LUNAR, "{ do = \"land\" }");
    simulation.run_to(3.0 * 3600.0).assert_landed("A", None);
    // Between the two impulses of an ideal descent, and what the descent stage holds for a flown one.
    let spent: f64 = simulation.delta_vs().iter().sum();
    assert!((1730.0..2000.0).contains(&spent), "{spent}");
    assert_eq!(simulation.times("stage").len(), 1);
}

#[test]
fn a_lander_that_falls_straight_at_the_moon_lands_without_an_orbit() {
    for design in ["fixed-thrust-lander", "two-stage-lander"] {
        let craft = moving("A", design, "moon", [20e3, 0.0, 0.0, -0.9, 0.05, 0.0], "{ do = \"land\" }");
        begin(&REAL, &craft).run_to(DAY).assert_landed("A", None);
    }
}

#[test]
fn a_landing_goes_on_after_the_player_hands_back_and_from_a_save() {
    let mut simulation = orbiting("conics", "lunar-lander", LOW_LUNAR, &to("land", [0.674, 23.473]));
    let touchdown = simulation.clone().run_to(30.0 * DAY).times("touchdown")[0];
    for early in [2000.0, 300.0, 15.0] {
        simulation.run_to(touchdown - early).tell("A", Order::TakeOver);
        simulation.run_to(touchdown - early + 3.0).tell("A", Order::HandBack);
    }
    let mut resumed = Simulation::from_bytes(REAL.clone(), &simulation.to_bytes()).unwrap().simulation;
    simulation.run_to(touchdown + 600.0).assert_landed("A", Some(([0.674, 23.473], 100.0)));
    assert_eq!(resumed.run_to(touchdown + 600.0).hash(), simulation.hash());
}

#[test]
fn a_descent_that_cannot_succeed_says_why_and_stays_in_orbit() {
    let soon = r#"{ do = "land", latitude = "80 deg", longitude = "0 deg", within = "1 d" }"#;
    let cases = [
        ("lunar-lander", ("mercury", 2600.0, 0.0), "{ do = \"land\" }", "the stages that keep its legs have"),
        ("ion-probe", LOW_LUNAR, "{ do = \"land\" }", "its engines give"),
        ("lunar-lander", LOW_LUNAR, soon, "km to one side"),
        ("lunar-lander", LOW_LUNAR, "{ do = \"enter\" }", "has no air"),
        ("lunar-lander", ("jupiter", 2e5, 0.0), "{ do = \"land\" }", "has no ground"),
        ("probe", ("earth", 6700.0, 0.0), "{ do = \"enter\" }", "no parachutes"),
        ("sample-capsule", ("earth", 6700.0, 0.0), "{ do = \"enter\" }", "can spare 0 m/s"),
    ];
    for (design, orbit, plan, reason) in cases {
        let mut simulation = orbiting("conics", design, orbit, plan);
        let failure = simulation.run_to(600.0).failure();
        assert!(failure.as_ref().is_some_and(|failure| failure.contains(reason)), "{failure:?}");
        assert_eq!(simulation.named("A").status(), Status::Coasting);
    }
}

/// The crew launcher's capsule and service module, once the rest has drifted off.
const SHIP: &str =
    r#"{ do = "stage" }, { do = "stage" }, { do = "stage" }, { do = "stage" }, { delay = "20 min", do = "wait" }"#;

#[test]
fn a_capsule_leaves_orbit_sheds_its_service_module_and_splashes_down_near_its_place() {
    for (gravity, place) in [("conics", [30.0, -70.0]), ("precise", [-20.0, 100.0])] {
        let mut simulation =
            orbiting(gravity, "crew-launcher", ("earth", 6780.0, 51.6), &format!("{SHIP}, {}", to("enter", place)));
        assert_eq!(simulation.run_to(10.0 * DAY).failure(), None);
        assert_eq!((simulation.times("parachute").len(), simulation.times("part_lost").len()), (2, 0));
        assert!(simulation.distance("A", place) < 10e3, "{}", simulation.distance("A", place));
        assert_eq!(simulation.named("A").status(), Status::Resting);
    }
}

#[test]
fn a_capsule_back_from_the_moon_finds_the_corridor_from_too_high_and_too_steep() {
    for (gravity, sideways) in [("conics", 0.372), ("precise", 0.33)] {
        let craft = moving(
            "A",
            "crew-launcher",
            "earth",
            [200e3, 0.0, 0.0, -1.35, 0.0, sideways],
            &format!("{SHIP}, {{ do = \"enter\" }}"),
        );
        let mut simulation = begin(&REAL, &format!("gravity = \"{gravity}\"\n{craft}"));
        assert_eq!(simulation.run_to(2.0 * DAY).failure(), None);
        assert_eq!(simulation.named("A").status(), Status::Resting);
        assert!(simulation.named("A").pilot.remaining().is_empty() && simulation.named("A").vehicle.crew() > 0);
    }
}

#[test]
fn a_capsule_that_is_already_on_its_way_in_rides_the_long_fall_to_titan() {
    let craft = moving("A", "sample-capsule", "titan", [3700.0, 0.0, 0.0, -4.5, 3.96, 0.0], "{ do = \"enter\" }");
    let mut simulation = begin_with(&REAL, &craft, |_, rigid| {
        rigid.attitude = Aim::Retrograde.attitude(rigid.state, Vector::ZERO);
    });
    assert_eq!(simulation.run_to(600.0).failure(), None);
    assert_eq!(simulation.named("A").status(), Status::Flying);
}

#[test]
fn a_lander_comes_down_on_mars_from_an_arrival_and_from_orbit() {
    for (gravity, aside) in [("conics", 7000.0), ("precise", -7600.0)] {
        let craft = moving("A", "mars-lander", "mars", [-500e3, aside, 900.0, 2.65, 0.0, 0.0], "{ do = \"land\" }");
        let mut simulation = begin(&REAL, &format!("gravity = \"{gravity}\"\n{craft}"));
        simulation.run_to(3.0 * DAY).assert_landed("A", None);
    }
    let jezero = [18.445, 77.451];
    let mut simulation = orbiting("conics", "mars-lander", ("mars", 3700.0, 20.0), &to("land", jezero));
    simulation.run_to(30.0 * DAY).assert_landed("A", Some((jezero, 5e3)));
}
