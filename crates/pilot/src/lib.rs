//! Plans and autopilots: controllers that are asked, tick by tick, what the controls should be.
//!
//! Knows nothing of the clock's grid, and of other craft only what it is told when it names one.
//! All that a pilot remembers is plain data.

mod ascent;
mod attitude;
mod burn;
mod decision;
mod descent;
mod dock;
mod glide;
mod manual;
mod marks;
pub mod operate;
mod orbital;
mod pilot;
mod plan;
mod quarry;
mod raw;
mod series;
mod sketch;
mod solve;
mod task;
mod thrusters;
mod transfer;
mod wait;

pub use ascent::Orbit;
pub use burn::Impulse;
pub use decision::{Decision, Fleet, Note, Other, Outlook, Sense, out_of_propellant};
pub use manual::{Hold, Manual};
pub use marks::Marks;
pub use orbital::plane::OrbitPlane;
pub use pilot::{Pilot, Standing};
pub use plan::{Action, Otherwise, Step, Trigger, form};
pub use quarry::{Bearing, Quarry};
pub use raw::{Attitude, Throttle};
pub use sketch::trace_burn;
pub use transfer::{Dates, Flyby, Transfer, Until};
pub use wait::turning_time;
