//! What a plan can say.
//!
//! To add an action, write a type with [`Verb`], and give it a line in `actions!` below. If it flies the craft,
//! write its [`Autopilot`](crate::task::Autopilot) too, and give that a line in `task.rs`.

pub(crate) mod field;
pub mod form;
mod trigger;

use crate::burn::{Circularise, Impulse};
use crate::orbital::{apsis, phase, plane, rendezvous, station};
use crate::task::Task;
use crate::{Flyby, Manual, Orbit, Sense, Transfer, operate, raw};
use field::Field;
use serde::{Deserialize, Serialize};
use std::fmt;
pub use trigger::Trigger;
use worldline_orbit::Instant;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub at: Trigger,
    pub action: Action,
    /// Seconds from the trigger to the step's time. If negative, the trigger must be one that is found ahead.
    #[serde(default)]
    pub delay: f64,
    /// What other steps call it.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub otherwise: Otherwise,
}

/// What follows if a step fails.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Otherwise {
    /// The plan has failed.
    #[default]
    Stop,
    Skip,
    /// These take the place of the rest of the plan.
    Steps(Vec<Step>),
}

/// An action's keys, and how it starts. It displays as an order: "ascend to 200 km".
pub(crate) trait Verb: fmt::Display {
    /// Each key, once: it is read, written, checked and described from this. [`Default`] gives the defaults.
    fn fields(&mut self) -> Vec<Field<'_>> {
        Vec::new()
    }

    /// What the fields' own ranges cannot say, such as which keys go together.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// The other craft that its autopilot asks [`Sense::fleet`] about. It may ask about no other.
    fn target(&self) -> Option<&str> {
        None
    }

    /// While this is false the step waits, and is looked at again on any news of its target.
    fn is_ready(&self, sense: &Sense) -> bool {
        self.target().is_none_or(|name| sense.fleet.marks(name).is_some())
    }

    /// How many seconds before the step's time the work must begin.
    fn lead(&self, _time: Instant, _sense: &Sense) -> f64 {
        0.0
    }

    /// Moves the same controls as the player's, which stay where they are put.
    fn set(&self, _manual: &mut Manual, _sense: &Sense) {}

    /// `time` is the step's own, which is now unless there is a lead.
    fn begin(&self, _time: Instant, _sense: &Sense) -> Result<Task, String> {
        Ok(Task::Finished)
    }
}

macro_rules! actions {
    (
        $($variant:ident($keys:ty) $verb:literal $help:literal;)+
        [without keys]
        $($bare:ident = $unit:path, $bare_verb:literal $bare_help:literal;)+
    ) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Action {
            $(#[doc = $help] $variant($keys),)+
            $(#[doc = $bare_help] $bare,)+
        }

        impl Action {
            /// Each action with its defaults, and a line of help.
            pub(crate) fn all() -> Vec<(Self, &'static str)> {
                vec![$((Self::$variant(<$keys>::default()), $help),)+ $((Self::$bare, $bare_help),)+]
            }

            /// What `do` calls it.
            pub fn word(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $verb,)+
                    $(Self::$bare => $bare_verb,)+
                }
            }

            pub(crate) fn verb(&self) -> &dyn Verb {
                match self {
                    $(Self::$variant(keys) => keys,)+
                    $(Self::$bare => &$unit,)+
                }
            }

            pub(crate) fn fields(&mut self) -> Vec<Field<'_>> {
                match self {
                    $(Self::$variant(keys) => keys.fields(),)+
                    $(Self::$bare => Vec::new(),)+
                }
            }
        }
    };
}

actions! {
    Ascend(Orbit) "ascend" "Flies from the ground to a circular orbit.";
    Burn(Impulse) "burn" "Burns a given delta-v, half of it before the step's time.";
    ChangeApsis(apsis::Apsides) "change-apsis" "Raises or lowers an apsis or both, each by a burn at the other.";
    ChangePlane(plane::OrbitPlane) "change-plane" "Turns the orbit into another plane, where the two cross.";
    Phase(phase::Phase) "phase" "Drifts along the orbit to a slot, and stops there.";
    KeepStation(station::Station) "keep-station" "Goes back to a slot whenever it drifts; with no keys, to where it is now.";
    Rendezvous(rendezvous::Rendezvous) "rendezvous" "Comes to rest near another craft, in its orbit.";
    Transfer(Transfer) "transfer" "Leaves for another body, and corrects the course until just before the periapsis there.";
    Flyby(Flyby) "flyby" "Leaves for another body, passes it, and ends beyond it.";
    Capture(apsis::Capture) "capture" "Brakes into orbit at the next periapsis of a moon or planet.";
    Dock(crate::dock::Dock) "dock" "Docks on thrusters with a craft that is near.";
    Land(crate::descent::Land<true>) "land" "Comes down from orbit or from a fall, and lands on its engines.";
    Enter(crate::descent::Land<false>) "enter" "Comes down through the air, behind its shield and under its parachutes.";
    Glide(crate::glide::Glide) "glide" "Flies a winged craft down to a runway, from orbit or from the air.";
    Throttle(raw::Throttle) "throttle" "Sets the throttle, and leaves it there.";
    Attitude(raw::Attitude) "attitude" "Starts to hold a direction, and goes on holding it.";
    Translate(operate::Translate) "translate" "Sets the thrusters or the driven wheels, and leaves them so.";
    Deploy(operate::Switch<true>) "deploy" "Lights, opens, lowers or switches on parts.";
    Stow(operate::Switch<false>) "stow" "Shuts down, cuts away, raises or switches off parts.";
    Release(operate::Switch<true>) "release" "Fires decouplers by name, whatever their stage.";
    Undock(operate::Undock) "undock" "Lets go of a docked craft, whose own plan then goes on.";
    Move(operate::Move) "move" "Moves propellant, crew or samples between docked craft.";
    [without keys]
    Abort = operate::Abort, "abort" "Closes the throttle and fires the action group `abort`.";
    Sample = operate::Sample, "sample" "Takes a sample of the surface, once the craft is at rest.";
    Recover = operate::Recover, "recover" "Takes the craft out of the flight, once it is at rest on Earth.";
    Circularise = Circularise, "circularise" "Makes the orbit circular at the height that the craft has then.";
    Stage = raw::Stage, "stage" "Fires the next stage.";
    Wait = raw::Wait, "wait" "Does nothing, so that the next step counts from this one's time.";
}

impl Action {
    /// The other craft that it is flown against.
    pub fn target(&self) -> Option<&str> {
        self.verb().target()
    }
}

impl Step {
    pub fn new(at: Trigger, action: Action) -> Self {
        Self { at, action, delay: 0.0, name: None, otherwise: Otherwise::Stop }
    }

    /// Refuses what no craft could fly, whatever its situation.
    pub fn check(&self) -> Result<(), String> {
        self.at.check(self.delay)?;
        self.action.clone().fields().iter().try_for_each(Field::check)?;
        self.action.verb().check()?;
        self.fallback().iter().try_for_each(Self::check)
    }

    /// The steps that follow if this one fails.
    pub fn fallback(&self) -> &[Self] {
        if let Otherwise::Steps(steps) = &self.otherwise { steps } else { &[] }
    }

    /// Calls `each` with the name of every other craft that this step or its fallback needs to know of.
    pub fn visit_others<'a>(&'a self, each: &mut impl FnMut(&'a str)) {
        self.at.craft().into_iter().chain(self.action.target()).for_each(&mut *each);
        self.fallback().iter().for_each(|step| step.visit_others(each));
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.verb().fmt(f)
    }
}
