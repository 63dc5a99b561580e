//! What the present step is busy with.

use crate::decision::Outcome;
use crate::series::Series;
use crate::wait::Wait;
use crate::{Note, Sense, orbital};
use serde::{Deserialize, Serialize};
use worldline_orbit::Instant;

/// A controller with a memory. It is asked on every tick on which the craft flies, and otherwise when it asked to be.
pub(crate) trait Autopilot {
    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome;

    /// What it is doing, in a few words, and when that next changes if it is known.
    fn activity(&self) -> (String, Option<Instant>);

    /// The player has handed the controls back.
    fn resume(&mut self, _now: Instant) -> Resume {
        Resume::Afresh
    }

    /// Whether it takes the throttle and the attitude from wherever the player or a raw action left them.
    fn takes_controls(&self) -> bool {
        true
    }
}

pub(crate) enum Resume {
    /// The action begins again at once, from wherever the craft is.
    Afresh,
    /// The autopilot carries on with its memory.
    GoOn,
    /// The step's time had not come, and is looked for again.
    Wait,
}

macro_rules! tasks {
    ($($variant:ident($autopilot:ty),)+) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Task {
            Waiting(Wait),
            Finished,
            $($variant(Box<$autopilot>),)+
        }

        impl Task {
            pub fn autopilot(&self) -> Option<&dyn Autopilot> {
                match self {
                    Self::Waiting(_) | Self::Finished => None,
                    $(Self::$variant(autopilot) => Some(&**autopilot),)+
                }
            }

            pub fn autopilot_mut(&mut self) -> Option<&mut dyn Autopilot> {
                match self {
                    Self::Waiting(_) | Self::Finished => None,
                    $(Self::$variant(autopilot) => Some(&mut **autopilot),)+
                }
            }
        }

        $(impl From<$autopilot> for Task {
            fn from(autopilot: $autopilot) -> Self {
                Self::$variant(Box::new(autopilot))
            }
        })+
    };
}

tasks! {
    Ascent(crate::ascent::Ascent),
    Burn(crate::burn::Burn),
    Launch(crate::ascent::Launch),
    Reshaping(Series<orbital::apsis::Reshaping>),
    Turning(Series<orbital::plane::Turning>),
    Phasing(Series<orbital::phase::Phasing>),
    Keeping(Series<orbital::station::Keeping>),
    Meeting(Series<orbital::rendezvous::Meeting>),
    Voyage(Series<crate::transfer::Voyage>),
    Descent(crate::descent::Descent),
    Docking(crate::dock::Docking),
    Gliding(crate::glide::Gliding),
    Staging(crate::raw::Staging),
    Operating(crate::operate::Operating),
}
