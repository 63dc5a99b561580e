use crate::support::*;
use worldline_craft::Design;
use worldline_input::Document;
use worldline_orbit::BodyId;
use worldline_pilot::Step;
use worldline_sim::{Launch, Order, Simulation, Start, Status, What};
use worldline_testing::assert_near;

fn plan(steps: &str) -> Vec<Step> {
    scenario(&REAL, &on_pad("any", "two-stage", "kourou", steps)).craft.remove(0).plan
}

fn from_kourou(simulation: &Simulation, name: &str, at: f64, steps: &str) -> Launch {
    let (design, start) = (REAL.design("two-stage").unwrap(), Start::Site("kourou".into()));
    Launch { name: name.into(), design, start, date: simulation.at(at), plan: plan(steps) }
}

fn pads_used(simulation: &Simulation) -> Vec<usize> {
    let pad = |what: &What| if let What::Rollout { pad } = what { *pad } else { None };
    simulation.events().iter().filter_map(|event| pad(&event.what)).collect()
}

#[test]
fn launches_lift_off_on_their_dates_and_share_a_pad_over_time() {
    let mut simulation = begin(&REAL, "");
    for (name, at) in [("A", 100.0), ("C", 300.0), ("B", 100.0)] {
        simulation.schedule(from_kourou(&simulation, name, at, &ascend(200.0, 6.0))).unwrap();
    }
    let mut sliced = resumed(&simulation);
    assert_eq!(simulation.run_to(99.0).fleet().count(), 0);
    assert_eq!(simulation.run_to(310.0).times("liftoff"), [100.0, 100.0, 300.0]);
    assert_eq!((pads_used(&simulation), simulation.pads().len()), (vec![1, 2, 1], 2));
    for cut in [99.985, 100.0, 170.3, 299.99, 310.0] {
        sliced = resumed(sliced.run_to(cut));
    }
    assert_same(&sliced, &simulation);
    simulation.rewind(simulation.at(50.0));
    assert!(simulation.pads().is_empty() && simulation.launches().count() == 3);
}

#[test]
fn after_a_rewind_one_launch_changes_and_the_others_stand() {
    let mut simulation = begin(&REAL, "");
    let mut ids = Vec::new();
    for (name, at) in [("A", 10.0), ("B", 20.0), ("C", 30.0)] {
        simulation.run_to(at - 9.0);
        ids.push(simulation.schedule(from_kourou(&simulation, name, at, &ascend(200.0, 6.0))).unwrap());
    }
    simulation.run_to(40.0);
    simulation.rewind(simulation.start());
    let later = from_kourou(&simulation, "B", 35.0, &ascend(200.0, 6.0));
    simulation.order(ids[1], Order::Schedule(later.into())).unwrap();
    assert_eq!(simulation.run_to(40.0).times("liftoff"), [10.0, 30.0, 35.0]);
    simulation.switch_branch("main").unwrap();
    assert_eq!(simulation.times("liftoff"), [10.0, 20.0, 30.0]);
}

#[test]
fn a_recorded_order_that_no_longer_makes_sense_is_flagged() {
    let mut simulation = begin(&REAL, "");
    simulation.run_to(10.0).schedule(from_kourou(&begin(&REAL, ""), "A", 50.0, "")).unwrap();
    simulation.run_to(20.0);
    simulation.rewind(simulation.start());
    simulation.schedule(from_kourou(&simulation, "A", 0.0, "")).unwrap();
    let flagged = simulation.run_to(60.0).orders()[1].refused.clone();
    assert_eq!((flagged.unwrap().as_str(), simulation.fleet().count()), ("there is a craft called A already", 1));
}

#[test]
fn a_players_own_design_is_stored_whole_and_starts_at_once_in_any_orbit() {
    let text = "title = \"Mine\"\n[[part]]\nid = \"pod\"\ntype = \"capsule\"\n";
    let design = Design::read(&Document::new("mine.toml", text), &REAL.catalogue).unwrap();
    let start = Start::Orbit { body: BodyId::MOON, periapsis: 100e3, apoapsis: 900e3, inclination: 1.0 };
    let mut simulation = begin(&REAL, "");
    let launch = Launch { name: "A".into(), design, start, date: simulation.run_to(5.01).now(), plan: Vec::new() };
    simulation.schedule(launch.clone()).unwrap();
    assert_eq!(simulation.fleet().count(), 1);
    simulation.schedule(Launch { name: "twin".into(), ..launch }).unwrap();

    let mut simulation = resumed(&simulation);
    simulation.rewind(simulation.start());
    assert_eq!(simulation.run_to(60.0).named("twin").status(), Status::Coasting);
    let elements = simulation.craft_report(simulation.named("A")).elements;
    assert_near(elements.periapsis_altitude_km, 100.0, 1e-3);
    assert_near(elements.apoapsis_altitude_km.unwrap(), 900.0, 1e-3);
    assert_near(elements.inclination_deg, 1_f64.to_degrees(), 1e-3);
}

#[test]
fn a_launch_can_be_renamed_replanned_and_cancelled_but_not_made_absurd() {
    let mut simulation = begin(&REAL, &on_pad("Old", "two-stage", "kourou", ""));
    let good = from_kourou(&simulation, "A", 10.0, "");
    let in_the_moon = Start::Orbit { body: BodyId::MOON, periapsis: -1e5, apoapsis: 1e5, inclination: 0.0 };
    for (bad, cause) in [
        (Launch { name: "Old".into(), ..good.clone() }, "called Old already"),
        (Launch { start: Start::Site("koruou".into()), ..good.clone() }, "did you mean \"kourou\""),
        (Launch { start: in_the_moon, ..good.clone() }, "an orbit of"),
        (Launch { date: simulation.at(1e12), ..good.clone() }, "ephemeris"),
    ] {
        let refusal = simulation.schedule(bad).unwrap_err();
        assert!(refusal.contains(cause) && simulation.orders().is_empty(), "{refusal}");
    }
    let kept = simulation.schedule(good.clone()).unwrap();
    simulation.order(kept, Order::Rename("Kept".into())).unwrap();
    simulation.order(kept, Order::Replan(plan(&ascend(200.0, 6.0)))).unwrap();
    let cancelled = simulation.schedule(good).unwrap();
    simulation.order(cancelled, Order::Remove).unwrap();
    assert_eq!((simulation.run_to(20.0).fleet().count(), pads_used(&simulation)), (2, vec![2]));
    assert_eq!(simulation.named("Kept").status(), Status::Flying);
}

#[test]
fn replanning_during_a_burn_leaves_its_cut_off_alone() {
    let today = r#"{ at = "T+100 s", do = "burn", prograde = "300 m/s" }"#;
    let mut plain = begin(&SPHERES, &moving("A", "probe", "earth", circular(7000.0), today));
    let mut edited = plain.run_to(100.0).clone();
    edited.tell("A", Order::Replan(plan(&format!(r#"{today}, {{ at = "T+1 d", do = "burn", normal = "9 m/s" }}"#))));
    assert_eq!(edited.run_to(9e4).all("burn_end")[0], plain.run_to(9e4).all("burn_end")[0]);
    assert_near(edited.delta_vs()[1], 9.0, 0.01);
}

#[test]
fn cleared_debris_keeps_its_name_in_the_log() {
    let mut simulation = begin(&REAL, &on_pad("A", "two-stage", "kourou", &ascend(200.0, 6.0)));
    let mut littered = simulation.run_to(300.0).clone();
    assert!(simulation.order(simulation.named("A").id, Order::Remove).unwrap_err().contains("in service"));
    assert_eq!(simulation.clear_debris(), littered.fleet().count() - 1);
    let names = |simulation: &Simulation| simulation.report().events.into_iter().map(|e| e.craft).collect::<Vec<_>>();
    assert_eq!(names(&resumed(&simulation)), names(&littered));
    assert_eq!(simulation.run_to(600.0).rigid("A"), littered.run_to(600.0).rigid("A"));
}
