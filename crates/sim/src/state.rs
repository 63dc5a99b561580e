//! The present: all that the future depends on, as plain data.

use crate::proximity::Link;
use crate::{Craft, CraftId};
use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_flight::{Gravity, Solver, TICK};
use worldline_orbit::{Duration, Instant};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct State<V = Vehicle> {
    /// Ticks lie on a grid counted from here.
    pub start: Instant,
    /// Every tick up to and including this instant has been run.
    pub now: Instant,
    pub gravity: Gravity,
    #[serde(default)]
    pub solver: Solver,
    /// Whether every pair of coasting craft is watched for a meeting, or only pieces of one launch.
    pub screen_all: bool,
    /// Sorted by id. Boxed, so that craft move cheaply to the thread that runs them.
    #[allow(clippy::vec_box)]
    pub craft: Vec<Box<Craft<V>>>,
    /// Sorted by pair.
    pub links: Vec<Link>,
}

impl State {
    /// The last tick at or before `instant`.
    pub fn tick_before(&self, instant: Instant) -> Instant {
        instant - Duration::from_nanos((instant - self.start).nanos().rem_euclid(TICK.nanos()))
    }

    /// The first tick at or after `instant`.
    pub fn tick_after(&self, instant: Instant) -> Instant {
        self.tick_before(instant - Duration::from_nanos(1)) + TICK
    }

    pub fn index_of(&self, id: CraftId) -> Option<usize> {
        index_of(&self.craft, id)
    }

    pub fn hash(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(&serde_json::to_vec(self).expect("the state is plain data"))
    }
}

pub(crate) fn index_of(sorted: &[Box<Craft>], id: CraftId) -> Option<usize> {
    sorted.binary_search_by_key(&id, |craft| craft.id).ok()
}
