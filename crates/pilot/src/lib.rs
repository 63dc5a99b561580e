//! Plans and autopilots: controllers that are asked, tick by tick, what the controls should be.
//!
//! Knows nothing of other craft or of the clock's grid. All that a pilot remembers is plain data.

mod ascent;
mod attitude;
mod burn;
mod decision;
mod manual;
mod pilot;
mod plan;

pub use decision::{Decision, Note, Outlook, Sense};
pub use manual::{Hold, Manual};
pub use pilot::Pilot;
pub use plan::{Action, Orbit, Step, Trigger};
