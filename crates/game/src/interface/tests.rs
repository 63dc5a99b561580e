//! Flying from the cockpit, by mouse and keys.

use crate::eye::Eye;
use crate::harness::Harness;
use crate::session::Session;
use bevy::input::ButtonState;
use bevy::prelude::{KeyCode::*, MouseButton};
use bevy_egui::egui::pos2;
use worldline_orbit::Vector;
use worldline_sim::Craft;

/// A lunar lander in a high orbit of Earth, this many metres ahead of the first.
fn lander(ahead: f64, aside: f64) -> String {
    let state = format!("position_km = [42164, {}, {}], velocity_km_s = [0, 3.07466, 0]", ahead / 1e3, aside / 1e3);
    format!("design = 'lunar-lander'\nstate = {{ center = 'earth', {state} }}")
}

fn craft(game: &Harness) -> &Craft {
    game.get::<Session>().craft().unwrap()
}

fn target(game: &mut Harness, name: &str) {
    game.press(KeyF);
    game.click(name);
    game.click("Target");
    game.press(Escape);
}

/// The number in the readout of this name.
fn reading(game: &Harness, name: &str) -> f64 {
    let words = game.words();
    let value =
        words.iter().skip_while(|words| **words != name).nth(1).unwrap_or_else(|| panic!("{name} in {words:?}"));
    value.replace('−', "-").split([' ', '°']).next().unwrap().parse().unwrap()
}

#[test]
fn keys_work_the_gear_the_thrusters_and_the_abort() {
    let mut game = Harness::with_craft(&[&lander(0.0, 0.0)], &[]);
    let gear = craft(&game).vehicle.is_on("gear");
    game.press(KeyG);
    assert_ne!(craft(&game).vehicle.is_on("gear"), gear);

    // With the thrusters on H slides the craft, and with them off it is the help.
    assert!(craft(&game).vehicle.is_on("rcs"));
    game.key(KeyH, ButtonState::Pressed);
    game.frames(3);
    assert_eq!(craft(&game).controls.translate, Vector::X);
    game.key(KeyH, ButtonState::Released);
    game.press(KeyR);
    game.press(KeyH);
    assert!(game.sees("To the Moon") && craft(&game).controls.translate == Vector::ZERO);
    game.press(Escape);

    game.press(Backspace);
    assert_eq!(game.simulation().fleet().count(), 2);
}

#[test]
fn two_craft_dock_by_the_aid_and_part_by_a_right_click() {
    let mut game = Harness::with_craft(&[&lander(0.0, 0.0), &lander(14.0, 0.0)], &[]);
    game.set_frame_seconds(0.1);
    game.press(BracketRight);
    target(&mut game, "Alpha");
    game.press(Digit9);
    game.frames(500);
    game.press(BracketLeft);
    target(&mut game, "Beta");
    game.press(Digit9);
    game.frames(50);
    assert!(game.sees("TARGET SPEED") && reading(&game, "Angle") < 1.0 && reading(&game, "Off the axis") < 0.2);

    game.key(KeyH, ButtonState::Pressed);
    game.until(|game| reading(game, "Closing") >= 0.25);
    game.key(KeyH, ButtonState::Released);
    game.until(|game| craft(game).docked_guests().count() == 1);

    let cabin = game.get::<Session>().locate(craft(&game), craft(&game).vehicle.structure().root().centre());
    game.click_at(game.place(craft(&game).center(), cabin), MouseButton::Right);
    game.click("Give crew");
    assert!(game.sees("no room"), "{:?}", game.words());
    game.click("Undock from Beta");
    assert_eq!(game.simulation().fleet().count(), 2);
}

#[test]
fn the_chase_camera_turns_with_the_craft_and_the_free_one_flies_off() {
    let mut game = Harness::with_craft(&[&lander(0.0, 0.0)], &[]);
    let behind = |game: &Harness| {
        let rigid = game.simulation().snapshot(craft(game)).situation.rigid;
        (rigid.nose(), rigid.attitude.inverse() * (game.get::<Eye>().position - rigid.state.position))
    };
    game.press(KeyV);
    let (nose, eye) = behind(&game);
    game.key(KeyD, ButtonState::Pressed);
    game.frames(150);
    game.key(KeyD, ButtonState::Released);
    let (turned, still) = behind(&game);
    assert!(nose.angle_to(turned) > 0.1 && (eye - still).norm() < 0.05 && eye.0.x < 0.0, "{eye:?} {still:?}");

    game.press(KeyV);
    game.point_at(pos2(640.0, 300.0));
    game.scroll(-10.0);
    assert!(game.sees("Free camera") && behind(&game).1.norm() > 2.0 * eye.norm());
}

#[test]
fn a_rover_is_braked_takes_a_sample_and_is_recovered() {
    let rover = "design = 'rover'\nground = { body = 'earth', latitude = '45.92 deg', longitude = '63.35 deg' }";
    let mut game = Harness::with_craft(&[rover], &[]);
    game.press(KeyB);
    game.until(|game| craft(game).vehicle.brakes_are_on());
    game.wait_for("Take a sample");
    game.click("Take a sample");
    game.until(|game| craft(game).vehicle.samples().count() == 1);
    game.click("Recover");
    game.until(|game| craft(game).status() == worldline_sim::Status::Recovered);
}

#[test]
fn a_plan_that_fails_says_why() {
    let mut game = Harness::with_craft(&[&(lander(0.0, 0.0) + "\nplan = [{ at = 'T+1 s', do = 'undock' }]")], &[]);
    game.wait_for("nothing is docked");
}
