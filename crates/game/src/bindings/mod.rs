//! What each key does. The defaults are Kerbal Space Program's, and the player may change any of them.

mod names;

use crate::desk::Wanted;
use crate::intent::Intent;
use crate::screen::View;
use bevy::prelude::*;
pub use names::key_name;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worldline_flight::Aim;
use worldline_pilot::{Bearing, Hold};

/// In the order of the keys 1 to 7.
pub const HOLDS: [(Hold, &str); 7] = [
    (Hold::Attitude, "Hold this attitude"),
    (Hold::Aim(Aim::Prograde), "Hold prograde"),
    (Hold::Aim(Aim::Retrograde), "Hold retrograde"),
    (Hold::Aim(Aim::Normal), "Hold normal"),
    (Hold::Aim(Aim::Antinormal), "Hold antinormal"),
    (Hold::Aim(Aim::RadialOut), "Hold radial out"),
    (Hold::Aim(Aim::RadialIn), "Hold radial in"),
];

const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// Something that is pushed for as long as a key is down, or as far as a stick leans.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lever {
    Throttle,
    Roll,
    Pitch,
    Yaw,
    /// The thrusters'.
    Forward,
    Right,
    Down,
    /// The camera's.
    Turn,
    Tilt,
    Zoom,
}

#[derive(Debug, Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "there is only one for each command")]
pub enum Does {
    Ask(Intent),
    Push(Lever, f64),
}

/// When a command listens. Of those that share a key and are listening, the last in this order has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    /// Under a card too.
    Always,
    AnyView,
    /// In every view but the shop.
    Running,
    /// In the flight view and on the map.
    Flying,
    In(View),
    /// In the flight view, while the craft's thrusters are on or it can drive.
    Sliding,
    /// While flying a craft that has the action group of this number.
    Grouped(u8),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub section: &'static str,
    pub title: String,
    pub does: Does,
    pub when: When,
    pub keys: Vec<KeyCode>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "names::Changes", into = "names::Changes")]
pub struct Bindings(pub Arc<Vec<Command>>);

/// Adds rows to the table under one heading.
struct Table {
    commands: Vec<Command>,
    section: &'static str,
    when: When,
}

impl Table {
    fn add(&mut self, title: &str, keys: &[KeyCode], does: Does) {
        let Self { section, when, .. } = *self;
        self.commands.push(Command { section, title: title.into(), does, when, keys: keys.into() });
    }

    fn ask(&mut self, title: &str, keys: &[KeyCode], intent: Intent) {
        self.add(title, keys, Does::Ask(intent));
    }

    /// Forward, then back.
    fn lever(&mut self, lever: Lever, ways: [(&str, &[KeyCode]); 2]) {
        for ((title, keys), way) in ways.into_iter().zip([1.0, -1.0]) {
            self.add(title, keys, Does::Push(lever, way));
        }
    }

    fn flying(&mut self) {
        use KeyCode::*;
        (self.section, self.when) = ("Flying", When::Flying);
        self.ask("Next stage", &[Space], Intent::Stage);
        let (up, down) = ([ShiftLeft, ShiftRight], [ControlLeft, ControlRight]);
        self.lever(Lever::Throttle, [("Throttle up", &up), ("Throttle down", &down)]);
        self.ask("Full throttle", &[KeyZ], Intent::Throttle(1.0));
        self.ask("Cut the throttle", &[KeyX], Intent::Throttle(0.0));
        self.lever(Lever::Pitch, [("Pitch up", &[KeyS]), ("Pitch down", &[KeyW])]);
        self.lever(Lever::Yaw, [("Yaw right", &[KeyD]), ("Yaw left", &[KeyA])]);
        self.lever(Lever::Roll, [("Roll right", &[KeyE]), ("Roll left", &[KeyQ])]);
        self.ask("Plan or hands", &[Enter, NumpadEnter], Intent::TogglePlan);
        self.ask("Autopilot", &[KeyY], Intent::Tool(Wanted::Errands));
        self.ask("Fleet", &[KeyF], Intent::Tool(Wanted::Fleet));

        self.section = "Attitude";
        self.ask("Attitude hold", &[KeyT], Intent::ToggleHold);

        let numpad = [Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7];
        for (at, (hold, title)) in HOLDS.into_iter().enumerate() {
            self.ask(title, &[DIGITS[at], numpad[at]], Intent::Hold(hold));
        }
        self.ask("Hold the burn", &[Digit8, Numpad8], Intent::HoldBurn);
        self.ask("Hold the target", &[Digit9, Numpad9], Intent::Hold(Hold::Target(Bearing::Toward)));
        self.ask("Speed reference", &[KeyO], Intent::ToggleReference);
    }

    fn systems(&mut self) {
        use KeyCode::*;
        (self.section, self.when) = ("Systems", When::Flying);
        for (title, key, parts) in [("Thrusters", KeyR, "rcs"), ("Gear", KeyG, "gear"), ("Brakes", KeyB, "brakes")] {
            self.ask(title, &[key], Intent::Switch(parts.into()));
        }
        self.when = When::In(View::Flight);
        self.ask("Abort", &[Backspace], Intent::Abort);

        (self.section, self.when) = ("With the thrusters on", When::Sliding);
        self.lever(Lever::Forward, [("Slide forward", &[KeyH]), ("Slide back", &[KeyN])]);
        self.lever(Lever::Right, [("Slide right", &[KeyL]), ("Slide left", &[KeyJ])]);
        self.lever(Lever::Down, [("Slide down", &[KeyI]), ("Slide up", &[KeyK])]);

        self.section = "If the craft has the group";
        for (number, key) in (1..).zip(DIGITS) {
            self.when = When::Grouped(number);
            self.ask(&format!("Action group {number}"), &[key], Intent::Switch(number.to_string()));
        }
    }

    fn watching(&mut self) {
        use KeyCode::*;
        (self.section, self.when) = ("Time", When::Running);
        self.ask("Pause", &[KeyP, Pause], Intent::TogglePause);
        self.ask("Warp faster", &[Period], Intent::ChangeWarp(1));
        self.ask("Warp slower", &[Comma], Intent::ChangeWarp(-1));
        self.ask("Stop warp", &[Slash], Intent::Warp(0));
        self.ask("Warp to next event", &[KeyU, KeyN], Intent::WarpToEvent);
        self.ask("Warp to a date", &[KeyC, KeyJ], Intent::ToggleDateBox);
        self.ask("Quick save", &[F5], Intent::QuickSave);
        self.when = When::Always;
        self.ask("Quick load", &[F9], Intent::QuickLoad);

        (self.section, self.when) = ("Camera", When::AnyView);
        self.lever(Lever::Turn, [("Camera left", &[ArrowLeft]), ("Camera right", &[ArrowRight])]);
        self.lever(Lever::Tilt, [("Camera down", &[ArrowDown]), ("Camera up", &[ArrowUp])]);
        self.lever(Lever::Zoom, [("Zoom out", &[Minus, NumpadSubtract]), ("Zoom in", &[Equal, NumpadAdd])]);
        self.when = When::Running;
        self.ask("Previous craft", &[BracketLeft], Intent::SwitchCraft(-1));
        self.ask("Next craft", &[BracketRight], Intent::SwitchCraft(1));
        self.when = When::In(View::Flight);
        self.ask("Next camera", &[KeyV], Intent::NextCamera);
        self.when = When::In(View::Map);
        self.ask("Map to next body", &[Tab], Intent::NextFocus);
        self.ask("Map to craft", &[Backquote, Backspace], Intent::Focus(None));

        (self.section, self.when) = ("Screens", When::AnyView);
        self.ask("Map or flight", &[KeyM], Intent::ToggleView(View::Map));
        self.ask("Timeline", &[F3], Intent::ToggleView(View::Timeline));
        self.ask("Shop", &[F4], Intent::ToggleView(View::Shop));
        self.ask("Star names", &[F7], Intent::ToggleStarNames);
        self.ask("Ground inspector", &[F8], Intent::ToggleInspector);
        self.ask("Hide the interface", &[F2], Intent::ToggleInterface);
        self.when = When::Always;
        self.ask("Help", &[F1, KeyH], Intent::ToggleHelp);
        self.ask("Frame times", &[F10], Intent::ToggleFrameTimes);
        self.ask("Close or menu", &[Escape], Intent::Escape);
    }
}

impl Default for Bindings {
    fn default() -> Self {
        let mut table = Table { commands: Vec::new(), section: "", when: When::Always };
        table.flying();
        table.systems();
        table.watching();
        Self(Arc::new(table.commands))
    }
}

impl Bindings {
    /// What `key` does, of the commands that are `listening`.
    pub fn meaning(&self, key: KeyCode, listening: impl Fn(When) -> bool) -> Option<&Does> {
        let bound = self.0.iter().filter(|command| command.keys.contains(&key) && listening(command.when));
        bound.max_by_key(|command| command.when).map(|command| &command.does)
    }

    /// Gives the command at this place in the table that key alone, or none. Returns the commands that lose the key.
    pub fn rebind(&mut self, index: usize, key: Option<KeyCode>) -> Vec<String> {
        let (commands, mut losers) = (Arc::make_mut(&mut self.0), Vec::new());
        commands[index].keys.clear();
        let when = commands[index].when;
        let never_together = |other: When| matches!((when, other), (When::In(one), When::In(other)) if one != other);
        for other in commands.iter_mut().filter(|other| !never_together(other.when)) {
            let lost = other.keys.extract_if(.., |own| Some(*own) == key).count() > 0;
            losers.extend(lost.then(|| other.title.clone()));
        }
        commands[index].keys.extend(key);
        losers
    }

    /// The name of the first key that does this, or nothing.
    pub fn hint(&self, does: &Does) -> String {
        let command = self.0.iter().find(|command| command.does == *does);
        command.and_then(|command| command.keys.first()).map(|key| key_name(*key)).unwrap_or_default()
    }
}
