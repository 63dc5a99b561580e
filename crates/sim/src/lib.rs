//! The simulation: one state, the orders that change it, and `advance`.
//!
//! The same orders on the same content give the same flight, bit for bit, however time is sliced,
//! on any number of threads, and across a save. Knows no screen and no embedded file: it is handed
//! a [`Universe`].

mod approach;
mod components;
mod craft;
mod dispatch;
mod dry_run;
mod event;
mod fleet;
mod forecast;
mod gauges;
mod guest;
mod history;
mod instruments;
mod launch;
mod migrate;
mod migrate_parts;
mod order;
mod proximity;
pub mod report;
pub mod route;
mod save;
pub mod scenario;
mod schedule;
mod sightings;
mod simulation;
mod state;
mod stored;
pub mod telemetry;
mod tick;
mod universe;
mod windows;

pub use approach::{Approach, Target};
pub use craft::{Craft, CraftId, Snapshot, Status};
pub use dry_run::{Conflict, DryRun, Margins, Verdict};
pub use event::{Event, What};
pub use forecast::{Patch, PatchEnd};
pub use gauges::Gauges;
pub use guest::Guest;
pub use history::{Branch, Comparison, Difference, Fork};
pub use instruments::Docking;
pub use launch::{Launch, Start};
pub use order::{Order, Recorded};
pub use save::{Loaded, is_save, previous_save};
pub use scenario::Scenario;
pub use sightings::{Spell, Watch};
pub use simulation::{Simulation, Stop};
pub use universe::Universe;
pub use windows::{Passage, Windows};
