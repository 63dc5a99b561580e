//! What the player asks for. A key and a button say the same thing, and each feature obeys what is its own.

use crate::frame::Phase;
use crate::screen::View;
use crate::session::Opening;
use bevy::prelude::*;
use worldline_orbit::{BodyId, Instant};
use worldline_pilot::Hold;
use worldline_sim::CraftId;

#[derive(Message, Debug, Clone, PartialEq)]
pub enum Intent {
    /// From 0 to 1.
    Throttle(f64),
    MoveThrottle(f64),
    Stick([f64; 3]),
    Stage,
    /// Prograde and retrograde are taken in the navball's own reference.
    Hold(Hold),
    ToggleHold,
    ToggleReference,
    TogglePlan,

    TogglePause,
    /// By its place among the rates.
    Warp(usize),
    ChangeWarp(isize),
    WarpToEvent,
    WarpTo(Instant),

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
    ToggleMenu,
    ToggleHelp,
    ToggleDateBox,
    ToggleInterface,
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
