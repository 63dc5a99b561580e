//! Triggers, failures, raw actions, and plans that wait on one another.

use crate::support::*;
use std::f64::consts::TAU;
use worldline_pilot::form::{self, Kind, StepText};
use worldline_pilot::{Action, Pilot, Standing, Step, Trigger};
use worldline_sim::{Simulation, Status, What};
use worldline_testing::assert_near;

/// From 7,000 km up to 9,000 km, leaning 30° to the ICRF equator.
fn ellipse() -> [f64; 6] {
    let speed = (EARTH_MU / 1e9 * (2.0 / 7000.0 - 1.0 / 8000.0)).sqrt();
    [7000.0, 0.0, 0.0, 0.0, speed * 0.75_f64.sqrt(), speed * 0.5]
}

fn waiting(gravity: &str, triggers: &[&str]) -> Simulation {
    let plan: Vec<_> = triggers.iter().map(|at| format!("{{ at = {at}, do = \"wait\" }}")).collect();
    let craft = moving("A", "probe", "earth", ellipse(), &plan.join(", "));
    begin(&SPHERES, &format!("gravity = \"{gravity}\"\n{craft}"))
}

#[test]
fn triggers_on_a_coast_come_when_keplers_equation_says() {
    let period = TAU * (8e6 * 8e6 * 8e6 / EARTH_MU).sqrt();
    // At r = a the eccentric anomaly is 90°, and e is 1/8.
    let to_mean_radius = (0.25 - 0.125 / TAU) * period;
    let expected = [to_mean_radius, 0.5 * period - 60.0, period - to_mean_radius, 3.5 * period - to_mean_radius];
    let mut simulation = waiting(
        "conics",
        &[
            "\"rising through 1621.863 km\"",
            "\"apoapsis\", delay = \"-1 min\"",
            "\"altitude 1621.863 km\"",
            "\"2.5 orbits\"",
            "\"previous\", delay = \"1 h\"",
        ],
    );
    let mut stops = 0;
    simulation.advance_while(simulation.at(86_400.0), |simulation, _| {
        stops += 1;
        simulation.named("A").status() == Status::Coasting
    });
    assert!(stops < 40 && simulation.now() == simulation.at(86_400.0), "{stops}");
    let times = simulation.times("step_done");
    times.iter().zip(expected).for_each(|(found, expected)| assert_near(*found, expected, 0.05));
    assert_near(times[4] - times[3], 3600.0, 1e-6);
}

#[test]
fn nodes_and_altitudes_are_those_of_the_real_path() {
    for gravity in ["conics", "precise"] {
        let mut simulation =
            waiting(gravity, &["\"descending node\"", "\"falling through 700 km\"", "\"ascending node\""]);
        let done = simulation.run_to(30_000.0).all("step_done");
        // Within one tick's travel.
        assert!(done[0].1.place.latitude.abs() < 2e-5 && done[2].1.place.latitude.abs() < 2e-5, "{done:?}");
        assert!(done[0].1.place.altitude > 2500e3 && done[2].1.place.altitude < 700e3);
        assert_near(done[1].1.place.altitude, 700e3, 20.0);
    }
}

#[test]
fn a_rocket_flies_by_raw_actions_alone() {
    let plan = r#"{ do = "stage" }, { at = "rising through 1 km", do = "attitude", pitch = "88 deg" },
        { at = "burnout", do = "throttle", to = "0 %" }, { delay = "2 s", do = "stage" }"#;
    let mut simulation = begin(&REAL, &on_pad("A", "two-stage", "kourou", plan));
    let done = simulation.run_to(200.0).all("step_done");
    assert_near(done[1].1.place.altitude, 1000.0, 3.0);
    assert_near(simulation.times("stage")[1] - simulation.times("burnout")[0], 2.03, 0.021);
    assert!(done[3].1.place.longitude > done[0].1.place.longitude && simulation.times("burn_start").len() == 1);
}

#[test]
fn a_step_waits_for_another_sphere_of_influence() {
    let plan = r#"{ at = "soi", do = "wait" }, { at = "soi earth", delay = "10 s", do = "wait" }"#;
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "moon", [60e3, 0.0, 0.0, 1.0, 0.0, 0.1], plan));
    let (crossing, done) = (simulation.run_to(20_000.0).times("soi")[0], simulation.times("step_done"));
    assert_near(done[0] - crossing, 0.03, 0.011);
    assert_near(done[1] - done[0], 10.02, 1e-6);
}

#[test]
fn a_failed_step_is_skipped_or_replaced_as_it_says() {
    let fly = |otherwise: &str| {
        let plan = format!(
            r#"{{ do = "ascend", altitude = "300 km", otherwise = {otherwise} }}, {{ do = "burn", normal = "1 m/s" }}"#
        );
        let mut simulation = begin(&SPHERES, &moving("A", "probe", "earth", ellipse(), &plan));
        simulation.run_to(600.0);
        (
            simulation.failure().is_some(),
            simulation.times("step_failed").len(),
            simulation.delta_vs().iter().sum::<f64>().round(),
        )
    };
    assert_eq!(fly("\"stop\""), (true, 0, 0.0));
    assert_eq!(fly("\"skip\""), (false, 1, 1.0));
    assert_eq!(fly(r#"[{ do = "burn", normal = "2 m/s" }]"#), (false, 1, 2.0));
}

/// Each waits on a craft at another planet, listed before it or after it.
fn relay(first_burn: &str) -> Simulation {
    let burn = |at: &str| format!(r#"{{ at = {at}, do = "wait" }}, {{ do = "burn", prograde = "20 m/s" }}"#);
    let first = format!(r#"{{ at = "T+50 s", do = "burn", prograde = "{first_burn}", name = "push" }}"#);
    let craft = [
        moving("A", "probe", "mars", [4000.0, 0.0, 0.0, 0.0, 3.272, 0.0], &burn("\"B: step push\"")),
        moving("B", "probe", "earth", ellipse(), &first),
        moving("C", "probe", "moon", [2000.0, 0.0, 0.0, 0.0, 1.566, 0.0], &burn("\"A: done\", delay = \"2 min\"")),
    ];
    begin(&REAL, &craft.concat())
}

#[test]
fn flights_that_wait_on_one_another_fly_the_same_however_time_is_sliced() {
    let mut whole = relay("30 m/s");
    let ends = whole.run_to(400.0).times("step_done");
    assert_near(ends[1] - ends[0], 0.02, 1e-9);
    assert_near(ends[3] - ends[2], 120.0, 1e-9);
    assert_eq!(whole.delta_vs().len(), 3);
    for (slice, threads) in [(0.013, 1), (0.9, 3), (37.0, 2)] {
        let mut sliced = relay("30 m/s");
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            while sliced.now() < whole.now() {
                sliced.advance(sliced.now().plus_seconds(slice).min(whole.now()));
            }
        });
        assert!(sliced.hash() == whole.hash() && sliced.events() == whole.events(), "{slice} s");
    }
}

#[test]
fn a_failure_holds_the_flights_that_wait_on_it() {
    let mut simulation = relay("5 km/s");
    let held = simulation.run_to(2000.0).all("plan_held");
    assert_eq!(held.iter().map(|(_, event)| &event.what).collect::<Vec<_>>(), [&What::PlanHeld { other: "B".into() }]);
    assert!(simulation.named("A").pilot.standing(0) == Standing::Held && simulation.delta_vs().len() == 1);
}

#[test]
fn a_craft_that_starts_in_orbit_counts_as_in_orbit() {
    let waiter = on_pad("A", "two-stage", "kourou", r#"{ at = "Depot: orbit", do = "stage" }"#);
    let mut simulation = begin(&SPHERES, &(waiter + &moving("Depot", "probe", "earth", ellipse(), "")));
    assert_eq!(simulation.run_to(1.0).times("liftoff"), [0.02]);
}

#[test]
fn every_verb_and_trigger_reads_back_as_it_was_written() {
    let simulation = waiting("conics", &[]);
    let context = form::Context { system: simulation.system(), start: simulation.start() };
    let round_trip = |step: Step| {
        let text = step.text(context).to_string();
        assert_eq!(text.parse::<StepText>().unwrap().read(context), Ok(step), "{text}");
    };
    for (example, _) in Trigger::FORMS {
        round_trip(Step::new(Trigger::read(example, context).unwrap(), Action::Stage));
    }
    round_trip(Step::new(Trigger::Time(simulation.at(1e8) + worldline_orbit::Duration::from_nanos(1)), Action::Wait));
    for verb in form::verbs(context) {
        // With the keys that it needs, and with each other key in turn.
        let mut read = 0;
        for extra in verb.keys.iter().map(|key| key.name).chain([""]) {
            let keys = verb.keys.iter().filter(|key| key.required || key.name == extra).map(|key| {
                let text = match &key.kind {
                    Kind::Choice(words) => words[words.len() - 1].to_owned(),
                    Kind::Body => "Mars".to_owned(),
                    Kind::Site => "cape-canaveral".to_owned(),
                    Kind::Date => "2031-01-01".to_owned(),
                    kind => format!("0.7 {}", kind.units().first().unwrap_or(&"")),
                };
                (key.name.to_owned(), text)
            });
            let keys = keys.chain([("do".into(), verb.verb.into()), ("name".into(), "a \"b\"".into())]).collect();
            let otherwise = vec!["{ do = 'stage', otherwise = 'skip' }".parse().unwrap()];
            read += StepText { keys, otherwise }.read(context).map(round_trip).iter().count();
        }
        assert!(read > 0, "{}", verb.verb);
    }
}

#[test]
fn only_steps_still_to_come_can_be_changed() {
    let mut simulation = waiting("conics", &["\"T+1 s\"", "\"T+1 h\""]);
    let mut pilot: Pilot = simulation.run_to(10.0).named("A").pilot.clone();
    let (before, stage) = (pilot.clone(), Step::new(Trigger::Apoapsis, Action::Stage));
    assert!(pilot.remove_step(0).is_err() && pilot.replace_step(2, stage.clone()).is_err() && pilot == before);
    pilot.insert_step(2, stage.clone()).unwrap();
    assert_eq!(pilot.standing(1), Standing::Waiting(Some(simulation.at(3600.0))));
    pilot.remove_step(1).unwrap();
    assert_eq!(pilot.remaining(), [stage]);
}

#[test]
fn a_burn_steps_round_a_stage_that_has_just_been_dropped() {
    let plan = r#"{ do = "stage" }, { do = "stage" }, { do = "burn", prograde = "-100 m/s" }"#;
    let mut simulation =
        begin(&REAL, &moving("A", "deep-space", "sun", in_empty_space([0.0; 3], [1000.0, 0.0, 0.0]), plan));
    let before = simulation.run_to(0.1).rigid("A").state.velocity;
    let change = simulation.finish("A").rigid("A").state.velocity - before;
    assert!(simulation.times("destroyed").is_empty() && simulation.delta_vs().len() == 2, "{:?}", simulation.events());
    assert!((change - [-100.0, 0.0, 0.0].into()).norm() < 0.1, "{change:?}");
}
