//! The keyboard, laid out as Kerbal Space Program's is.

use crate::clock::frame_seconds;
use crate::intent::{Input, Intent};
use crate::screen::Screen;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use worldline_flight::Aim;
use worldline_pilot::Hold;

/// A press that is over within one frame counts for this long, however slow the frame.
const TAP_SECONDS: f64 = 0.1;
/// How much of the throttle's travel a second of Shift or Ctrl covers.
const THROTTLE_RATE: f64 = 0.5;

/// In the order of the keys 1 to 7.
pub const HOLDS: [(Hold, &str); 7] = [
    (Hold::Attitude, "Hold this attitude"),
    (Hold::Aim(Aim::Prograde), "Prograde"),
    (Hold::Aim(Aim::Retrograde), "Retrograde"),
    (Hold::Aim(Aim::Normal), "Normal"),
    (Hold::Aim(Aim::Antinormal), "Antinormal"),
    (Hold::Aim(Aim::RadialOut), "Radial out"),
    (Hold::Aim(Aim::RadialIn), "Radial in"),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, read.in_set(Input::Read));
}

fn meaning(key: KeyCode) -> Option<Intent> {
    use KeyCode::*;
    let digit = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7].iter().position(|digit| *digit == key);
    Some(match key {
        Space => Intent::Stage,
        KeyZ => Intent::Throttle(1.0),
        KeyX => Intent::Throttle(0.0),
        KeyT => Intent::ToggleHold,
        KeyO => Intent::ToggleReference,
        Enter | NumpadEnter => Intent::TogglePlan,
        KeyP | Pause => Intent::TogglePause,
        Comma => Intent::ChangeWarp(-1),
        Period => Intent::ChangeWarp(1),
        Slash => Intent::Warp(0),
        KeyN => Intent::WarpToEvent,
        KeyJ => Intent::ToggleDateBox,
        KeyM => Intent::ToggleMap,
        Tab => Intent::NextFocus,
        Backspace => Intent::Focus(None),
        BracketLeft => Intent::SwitchCraft(-1),
        BracketRight => Intent::SwitchCraft(1),
        Escape => Intent::ToggleMenu,
        F1 | KeyH => Intent::ToggleHelp,
        F2 => Intent::ToggleInterface,
        F5 => Intent::QuickSave,
        F9 => Intent::QuickLoad,
        _ => Intent::Hold(HOLDS[digit?].0),
    })
}

fn read(
    mut events: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    screen: Res<Screen>,
    mut intents: MessageWriter<Intent>,
) {
    use KeyCode::*;
    let presses = events.read().filter(|event| event.state.is_pressed() && !event.repeat);
    let presses: Vec<KeyCode> = presses.map(|event| event.key_code).collect();
    // Alt-Tab and its kin are meant for the desktop.
    let elsewhere = held.any_pressed([AltLeft, SuperLeft, SuperRight]);
    let listening = screen.date_box.is_none() && !elsewhere;
    let flying = listening && screen.card.is_none();
    let allowed = |intent: &Intent| {
        flying || listening && matches!(intent, Intent::ToggleMenu | Intent::ToggleHelp | Intent::QuickLoad)
    };
    intents.write_batch(presses.iter().copied().filter_map(meaning).filter(allowed));

    let frame = frame_seconds(&time).max(1e-4);
    let seconds_down = |key: KeyCode| match presses.iter().filter(|pressed| **pressed == key).count() {
        _ if !flying => 0.0,
        0 => f64::from(u8::from(held.pressed(key))) * frame,
        taps => taps as f64 * TAP_SECONDS.min(frame),
    };
    let lever =
        seconds_down(ShiftLeft) + seconds_down(ShiftRight) - seconds_down(ControlLeft) - seconds_down(ControlRight);
    if lever != 0.0 {
        intents.write(Intent::MoveThrottle(lever * THROTTLE_RATE));
    }
    let axis = |(more, less)| ((seconds_down(more) - seconds_down(less)) / frame).clamp(-1.0, 1.0);
    intents.write(Intent::Stick([(KeyE, KeyQ), (KeyS, KeyW), (KeyD, KeyA)].map(axis)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::input::keyboard::Key;
    use bevy::input::{ButtonState, InputPlugin};
    use std::time::Duration;

    /// What comes of tapping these keys within one frame of 0.4 s.
    fn taps(keys: &[KeyCode], screen: Screen) -> Vec<Intent> {
        let (mut app, mut time) = (App::new(), Time::<Real>::default());
        time.advance_by(Duration::from_millis(400));
        app.add_plugins((InputPlugin, crate::intent::plugin, plugin)).insert_resource(screen).insert_resource(time);
        for (&key_code, state) in
            keys.iter().flat_map(|key| [(key, ButtonState::Pressed), (key, ButtonState::Released)])
        {
            let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
            app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat: false,
                window,
            });
        }
        app.update();
        app.world_mut().resource_mut::<Messages<Intent>>().drain().collect()
    }

    #[test]
    fn every_tap_within_a_slow_frame_counts() {
        let asked = taps(&[KeyCode::Period, KeyCode::Period, KeyCode::KeyW], Screen::default());
        assert_eq!(asked, [Intent::ChangeWarp(1), Intent::ChangeWarp(1), Intent::Stick([0.0, -0.25, 0.0])]);
    }

    #[test]
    fn typing_does_not_fly_the_rocket() {
        let typing = Screen { date_box: Some(String::new()), ..default() };
        let asked = taps(&[KeyCode::Space, KeyCode::KeyW, KeyCode::ShiftLeft, KeyCode::Enter], typing);
        assert_eq!(asked, [Intent::Stick([0.0; 3])]);
    }
}
