//! What the player asks for. A key and a button say the same thing, and each feature obeys what is its own.

use crate::desk::Wanted;
use crate::desk::alarms::Alarm;
use crate::frame::Phase;
use crate::screen::View;
use crate::session::Opening;
use bevy::prelude::*;
use worldline_orbit::{BodyId, Instant};
use worldline_pilot::{Hold, Step};
use worldline_sim::{CraftId, Order, Target};

#[derive(Message, Debug, Clone, PartialEq)]
pub enum Intent {
    /// From 0 to 1.
    Throttle(f64),
    MoveThrottle(f64),
    Stick([f64; 3]),
    Translate([f64; 3]),
    Stage,
    /// Turns an action group or a class of parts on if it is off, and off if it is on.
    Switch(String),
    Abort,
    /// Prograde and retrograde are taken in the navball's own reference.
    Hold(Hold),
    /// Takes the controls, and points along the next burn.
    HoldBurn,
    ToggleHold,
    ToggleReference,
    TogglePlan,
    Target(Option<Target>),
    /// Replaces what is left of the plan, and with `hand_over` gives it the controls.
    Replan {
        steps: Vec<Step>,
        hand_over: bool,
    },
    OrderFor(CraftId, Order),
    ClearDebris,

    TogglePause,
    /// By its place among the rates.
    Warp(usize),
    ChangeWarp(isize),
    WarpToEvent,
    WarpTo(Instant),
    Alarm(Alarm),

    Open(Opening),
    Restart,
    Rewind,
    QuickSave,
    QuickLoad,
    Select(CraftId),
    SwitchCraft(isize),
    Quit,

    Show(View),
    /// Goes to the view, or from it back to the flight.
    ToggleView(View),
    /// `None` goes back to the craft.
    Focus(Option<BodyId>),
    NextFocus,
    NextCamera,
    Tool(Wanted),
    ToggleGroundTrack,
    /// Closes the tool or card that is open, or else opens the menu.
    Escape,
    ToggleMenu,
    ToggleHelp,
    ToggleDateBox,
    ToggleInterface,
    ToggleFrameTimes,
    ToggleStarNames,
    ToggleInspector,
}

/// The parts of [`Phase::Input`], in order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Read,
    /// Which flight and which craft the rest is about.
    Choose,
    Obey,
}

pub fn plugin(app: &mut App) {
    app.add_message::<Intent>();
    app.configure_sets(Update, (Input::Read, Input::Choose, Input::Obey).chain().in_set(Phase::Input));
}
