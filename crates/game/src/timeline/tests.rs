//! The timeline screen, driven by the events that a window would send.

use super::Timeline;
use crate::harness::Harness;
use crate::settings::Folders;
use bevy::prelude::*;
use bevy_egui::egui::{Pos2, pos2, vec2};
use worldline_sim::{Simulation, What};

/// Frames are far quicker here than the thread that they wait for.
fn settle(game: &mut Harness) {
    game.frames(2);
    game.until(|game| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        let Timeline { outlook, plot, goal, .. } = game.get();
        !outlook.is_working() && !plot.is_working() && goal.is_none()
    });
    game.frames(3);
}

fn open(arguments: &[&str]) -> Harness {
    let mut game = Harness::open(&[arguments, &["--view", "timeline", "--hold"]].concat());
    settle(&mut game);
    game
}

fn schedule(game: &mut Harness, name: &str, date: &str) {
    game.click("Schedule a launch");
    game.fill("Name", name);
    game.fill("Date", date);
    game.click("Schedule it");
    settle(game);
}

/// Just left of a label of the ruler, where its line is.
fn on_ruler(game: &Harness, label: &str) -> Pos2 {
    game.find(label) - vec2(5.0 + 2.9 * label.len() as f32, 0.0)
}

fn seconds(game: &Harness) -> f64 {
    game.simulation().now().seconds_since(game.simulation().start())
}

fn liftoffs(simulation: &Simulation) -> Vec<f64> {
    let all = simulation.events().iter().filter(|event| event.what == What::Liftoff);
    all.map(|event| event.time.seconds_since(simulation.start()).round()).collect()
}

#[test]
fn three_launches_are_scheduled_flown_rewound_and_one_is_changed() {
    let mut game = open(&["two-planets"]);
    for (name, date) in [("Ash", "T+20 min"), ("Birch", "T+40 min"), ("Cedar", "T+1 h")] {
        schedule(&mut game, name, date);
    }
    assert!(game.sees("Dry run: no failures") && game.sees("Completes its plan"), "{:?}", game.words());

    game.drag(game.find("Now"), on_ruler(&game, "T+1 h") + vec2(30.0, 0.0));
    settle(&mut game);
    assert_eq!(liftoffs(game.simulation()), [1200.0, 2400.0, 3600.0]);
    let first = game.simulation().hash();
    game.drag(game.find("Now"), on_ruler(&game, "T+30 min"));
    assert!((seconds(&game) - 1800.0).abs() < 60.0, "{}", seconds(&game));

    game.click("Birch");
    game.click("1. Ascend to 200 km");
    game.fill("Altitude", "300");
    game.click("Change the step");
    settle(&mut game);
    assert!(game.sees("300 × 300 km") && game.sees("from main at"), "{:?}", game.words());
    game.click("Change the launch");
    game.fill("Date", "T+59 min");
    game.click("Keep these changes");
    settle(&mut game);
    assert!(game.sees("Dry run: 1 conflict"), "{:?}", game.words());

    game.click("Compare");
    settle(&mut game);
    assert!(game.get::<Timeline>().outlook.seen().unwrap().other.is_some());
    game.click("main");
    assert_eq!((game.simulation().hash(), game.simulation().branches().count()), (first, 2));
}

#[test]
fn the_dry_run_names_the_step_that_will_fail_and_the_playhead_stops_there() {
    let mut game = open(&["orbit"]);
    game.click("Add a step");
    game.click("Burn");
    game.fill("Prograde", "9 km/s");
    game.click("Add to the plan");
    settle(&mut game);
    assert!(game.sees("Dry run: 1 flight fails") && game.sees("Step 2 fails at"), "{:?}", game.words());
    assert!(game.simulation().events().is_empty(), "the dry run is on a copy");

    let ruler = game.find("Now");
    game.click_at(pos2(game.find("Fit").x, ruler.y), MouseButton::Left);
    settle(&mut game);
    let failure =
        game.simulation().events().iter().find(|event| matches!(event.what, What::PlanFailed { .. })).unwrap();
    assert!(game.simulation().now().seconds_since(failure.time) <= 2.0 && game.sees("plan failed"));
}

#[test]
fn a_refused_launch_leaves_its_form_open_and_one_can_be_called_off() {
    let mut game = open(&["orbit"]);
    schedule(&mut game, "Pathfinder", "1 h");
    assert!(game.sees("There is a craft called Pathfinder already") && game.simulation().orders().is_empty());
    game.fill("Name", "Second");
    game.click("Schedule it");
    settle(&mut game);
    game.click("Call it off");
    settle(&mut game);
    assert!(game.simulation().launches().count() == 0 && !game.sees("Second"), "{:?}", game.words());
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_plot_follows_its_figure() {
    let mut game = open(&["orbit", "--at", "10min"]);
    assert!(game.sees("200 km"), "{:?}", game.words());
    game.click("Altitude");
    game.click("Speed");
    assert!(game.words().iter().any(|words| words.starts_with("7,78")), "{:?}", game.words());

    let before = game.get::<Timeline>().board.axis;
    game.point_at(game.find("In orbit"));
    game.scroll(5.0);
    let after = game.get::<Timeline>().board.axis;
    assert!(after.seconds < 0.6 * before.seconds && after.from > before.from && game.sees("In orbit"));
    game.click("Fit");
    assert_eq!(game.get::<Timeline>().board.axis, before);
}

#[test]
fn an_exported_scenario_flies_the_same() {
    let mut game = open(&["two-planets"]);
    schedule(&mut game, "Ash", "T+20 min");
    game.click("Export");
    assert!(game.sees("Written to"), "{:?}", game.words());
    let folder = game.get::<Folders>().saves.as_ref().unwrap().with_file_name("scenarios");
    let file = std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let mut exported =
        Simulation::open(game.simulation().universe().clone(), file.to_str().unwrap()).unwrap().simulation;
    let mut played = game.simulation().clone();
    let [exported, played] = [&mut exported, &mut played].map(|simulation| {
        simulation.advance(simulation.start().plus_seconds(1800.0));
        simulation.craft_report(simulation.craft(simulation.find_flight("Ash").unwrap()).unwrap()).position_km
    });
    assert_eq!(exported, played);
}
