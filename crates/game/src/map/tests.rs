//! Planning on the map, by mouse and keys.

use crate::clock::Clock;
use crate::harness::Harness;
use bevy::prelude::{KeyCode, MouseButton};
use bevy_egui::egui::{Pos2, vec2};
use worldline_orbit::{BodyId, Vector};
use worldline_pilot::{Action, Step, Trigger};
use worldline_sim::Craft;

const LOW_ORBIT: &str =
    "design = 'probe'\nstate = { center = 'earth', position_km = [7000, 0, 0], velocity_km_s = [0, 7.546, 0] }";

/// Paused, and seen from over the pole.
fn map(craft: &[&str]) -> Harness {
    Harness::with_craft(craft, &["--hold", "--view", "map", "--look", "0,-89,1.5"])
}

fn craft(game: &Harness) -> &Craft {
    game.simulation().fleet().next().unwrap()
}

/// Where the craft's present orbit has it this many seconds on.
fn ahead(game: &Harness, seconds: f64) -> Pos2 {
    game.place(BodyId::EARTH, game.simulation().snapshot(craft(game)).situation.conic().after(seconds).position)
}

/// The only step's seconds from the start, and its delta-v.
fn burn(game: &Harness) -> (f64, [f64; 3]) {
    match craft(game).pilot.remaining() {
        [Step { at: Trigger::Time(time), action: Action::Burn(impulse), .. }] => {
            (time.seconds_since(game.simulation().start()), impulse.delta_v)
        }
        plan => panic!("the plan is {plan:?}, and the screen has {:?}", game.words()),
    }
}

#[test]
fn a_burn_is_added_dragged_typed_stepped_and_flown() {
    let mut game = map(&[LOW_ORBIT]);
    game.click_at(ahead(&game, 2000.0), MouseButton::Left);
    game.click("Add a burn here");
    assert!(craft(&game).pilot.remaining().is_empty(), "a burn of nothing is not yet an order");

    game.frames(60);
    let node = ahead(&game, 2000.0);
    let prograde = (ahead(&game, 2001.0) - ahead(&game, 1999.0)).normalized();
    game.drag(node + 62.0 * prograde, node + 140.0 * prograde);
    let (time, [along, across, out]) = burn(&game);
    assert!(
        (time - 2000.0).abs() < 2.0 && (60.0..110.0).contains(&along) && [across, out] == [0.0; 2],
        "{:?}",
        burn(&game)
    );
    assert_eq!(game.simulation().orders().len(), 1, "one drag is one order");

    game.drag(node, ahead(&game, 2600.0));
    assert!((burn(&game).0 - 2600.0).abs() < 5.0, "{:?}", burn(&game));
    // Hohmann's burn from 7,000 km to 7,400 km.
    game.fill("Prograde", "0.10409 km/s");
    assert!(game.sees(" km × 1,022 km"), "{:?}", game.words());
    let before = burn(&game).0;
    game.click_at(game.find("  ±") - vec2(22.0, 0.0), MouseButton::Left);
    assert!((burn(&game).0 - before - 5828.4).abs() < 0.2, "{:?}", burn(&game));

    game.click("Warp to it");
    game.set_frame_seconds(0.5);
    game.wait_for("Burning");
    game.until(|game| craft(game).pilot.remaining().is_empty());
    let apoapsis = game.simulation().snapshot(craft(&game)).situation.conic().apoapsis().unwrap();
    assert!((apoapsis - 7400e3).abs() < 1e3, "{apoapsis}");
}

#[test]
fn an_apsis_is_circularised_at_a_click_and_the_step_can_be_changed() {
    let mut game = map(&[&LOW_ORBIT.replace("7.546", "7.7")]);
    game.click("Ap 1,");
    game.click("Circularise here");
    assert_eq!(craft(&game).pilot.remaining(), [Step::new(Trigger::Apoapsis, Action::Circularise)]);

    game.click("Circularise");
    game.fill("At", "apoapsys");
    assert!(game.sees("did you mean \"apoapsis\""), "{:?}", game.words());
    game.fill("At", "T+1 h");
    game.click("Change the step");
    assert_eq!(craft(&game).pilot.remaining()[0].at, Trigger::Time(game.simulation().start().plus_seconds(3600.0)));
}

#[test]
fn a_target_craft_gets_nodes_and_a_closest_approach() {
    // Tilted by 10° about the line through both, and 100 km higher.
    let other = "design = 'probe'\nstate = { center = 'earth', position_km = [0, 7100, 0], velocity_km_s = [-7.3789, 0, 1.3011] }";
    let mut game = map(&[LOW_ORBIT, other]);
    game.click("Beta");
    game.click("Make it the target");
    assert!(game.sees("AN 10.0°") && game.sees("DN 10.0°") && game.sees("Closest approach"), "{:?}", game.words());
}

#[test]
fn a_burn_flown_by_hand_counts_down_and_the_plan_gives_only_the_rest() {
    let planned = format!("{LOW_ORBIT}\nplan = [{{ at = 'T+2 min', do = 'burn', normal = '30 m/s' }}]");
    let mut game = Harness::with_craft(&[&planned], &[]);
    game.set_frame_seconds(0.5);
    let full = craft(&game).vehicle.delta_v();
    game.taps(&[KeyCode::Space, KeyCode::Digit8]);
    game.wait_for("To go");
    game.press(KeyCode::KeyZ);
    game.press(KeyCode::KeyX);
    let by_hand = full - craft(&game).vehicle.delta_v();
    assert!(by_hand > 1.0 && game.sees(&format!("{:.1} m/s", 30.0 - by_hand)), "{by_hand} {:?}", game.words());
    game.press(KeyCode::Enter);
    game.until(|game| craft(game).pilot.remaining().is_empty());
    assert!((full - craft(&game).vehicle.delta_v() - 30.0).abs() < 0.1);
}

#[test]
fn a_click_on_the_moon_lands_there() {
    let lander = "design = 'lunar-lander'\nstate = { center = 'moon', position_km = [1850, 0, 0], velocity_km_s = [0, 1.628, 0] }";
    let mut game = Harness::with_craft(&[lander], &["--hold", "--view", "map"]);
    let (moon, now) = (game.simulation().system().body(BodyId::MOON).clone(), game.simulation().now());
    let spot = Vector::new(0.866, -0.5, 0.12).direction().unwrap() * moon.shape.radii.mean();
    let chosen = moon.place(spot, now);
    // Beside the orbit's line, which a click would otherwise choose.
    game.click_at(game.place(moon.id, spot), MouseButton::Left);
    game.click("Land here");
    game.wait_for("Touchdown");

    game.set_frame_seconds(0.5);
    for _ in 0..20 {
        game.press(KeyCode::KeyU);
        game.until(|game| game.get::<Clock>().goal.is_none());
        game.frames(5);
    }
    assert!(game.sees("At rest on the Moon"), "{:?}", game.words());
    let landed = game.simulation().snapshot(craft(&game)).situation.place();
    assert!(landed.up().angle_to(chosen.up()) * moon.shape.radii.mean() < 1e3, "{landed:?} is not {chosen:?}");
}
