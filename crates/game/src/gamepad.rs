//! Gamepads. With none, or on a system where they cannot be read, the game simply goes without.

use crate::bindings::{Lever, When};
use crate::intent::{Input, Intent};
use crate::keys::{self, Ears, Levers};
use crate::screen::View;
use bevy::prelude::*;
use gilrs::{Axis, Button, EventType, Gilrs};

/// A stick that leans less than this is taken as centred.
const DEAD_ZONE: f64 = 0.12;
/// A stick counts in this many steps, so that a trembling thumb does not fill the record with orders.
const STEPS: f64 = 24.0;

pub fn plugin(app: &mut App) {
    if let Ok(pads) = Gilrs::new() {
        let read = read.in_set(Input::Read).after(keys::read).before(keys::work_levers);
        app.insert_non_send(pads).add_systems(Update, read);
    }
}

/// What a press asks for, and when.
fn press(button: Button) -> Option<(Intent, When)> {
    Some(match button {
        Button::South => (Intent::Stage, When::Flying),
        Button::East => (Intent::ToggleHold, When::Flying),
        Button::West => (Intent::TogglePlan, When::Flying),
        Button::North => (Intent::ToggleView(View::Map), When::AnyView),
        Button::DPadLeft => (Intent::ChangeWarp(-1), When::Running),
        Button::DPadRight => (Intent::ChangeWarp(1), When::Running),
        Button::LeftThumb => (Intent::Switch("rcs".into()), When::Flying),
        Button::RightThumb => (Intent::Switch("gear".into()), When::Flying),
        Button::Select => (Intent::NextCamera, When::In(View::Flight)),
        Button::Start => (Intent::Escape, When::Always),
        _ => return None,
    })
}

/// How far each lever is pushed. While the thrusters are on, the right stick and the pad slide the craft.
fn pushes(
    axis: impl Fn(Axis) -> f32,
    button: impl Fn(Button) -> f32,
    listens: impl Fn(When) -> bool,
) -> Vec<(Lever, f64)> {
    let lean = |of: Axis| {
        let lean = f64::from(axis(of));
        // Squared, which leaves most of the travel for fine work.
        let beyond = ((lean.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        ((beyond * beyond * STEPS).ceil() / STEPS).copysign(lean)
    };
    let pair = |more, less| f64::from(button(more) - button(less));
    let (across, up, along) =
        (lean(Axis::RightStickX), lean(Axis::RightStickY), pair(Button::DPadUp, Button::DPadDown));
    let right_hand = match listens(When::Sliding) {
        true => [(Lever::Right, across), (Lever::Down, -up), (Lever::Forward, along)],
        false => [(Lever::Turn, across), (Lever::Tilt, up), (Lever::Zoom, -along)],
    };
    let flying = [
        (Lever::Pitch, -lean(Axis::LeftStickY)),
        (Lever::Yaw, lean(Axis::LeftStickX)),
        (Lever::Roll, pair(Button::RightTrigger, Button::LeftTrigger)),
        (Lever::Throttle, pair(Button::RightTrigger2, Button::LeftTrigger2)),
    ];
    let heard = flying
        .into_iter()
        .filter(|_| listens(When::Flying))
        .chain(right_hand.into_iter().filter(|_| listens(When::AnyView)));
    heard.filter(|(_, by)| *by != 0.0).collect()
}

fn read(
    mut pads: NonSendMut<Gilrs>,
    ears: Ears,
    window: Single<&Window>,
    mut levers: ResMut<Levers>,
    mut intents: MessageWriter<Intent>,
) {
    let listens = |when| window.focused && ears.listens(when);
    while let Some(event) = pads.next_event() {
        if let EventType::ButtonPressed(button, _) = event.event {
            intents.write_batch(press(button).filter(|(_, when)| listens(*when)).map(|(intent, _)| intent));
        }
    }
    for (_, pad) in pads.gamepads() {
        let button = |button| pad.button_data(button).map_or(0.0, |data| data.value());
        levers.extend(pushes(|axis| pad.value(axis), button, listens));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_pushed_forward_pitches_down_and_one_at_rest_does_nothing() {
        let sticks = |axis| if axis == Axis::LeftStickY { 1.0 } else { 0.1 };
        assert_eq!(pushes(sticks, |_| 0.0, |when| when != When::Sliding), [(Lever::Pitch, -1.0)]);
        assert_eq!(pushes(sticks, |_| 0.0, |when| when == When::AnyView), []);
    }

    #[test]
    fn the_right_hand_turns_the_camera_unless_the_thrusters_are_on() {
        let (sticks, buttons) =
            (|axis| f32::from(axis == Axis::RightStickX), |button| f32::from(button == Button::DPadUp));
        assert_eq!(pushes(sticks, buttons, |_| true), [(Lever::Right, 1.0), (Lever::Forward, 1.0)]);
        assert_eq!(pushes(sticks, buttons, |when| when != When::Sliding), [(Lever::Turn, 1.0), (Lever::Zoom, -1.0)]);
    }
}
