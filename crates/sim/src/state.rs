//! The present: all that the future depends on, as plain data.

use crate::launch::Pending;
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
    /// Sorted by number.
    #[serde(default)]
    pub launches: Vec<Pending>,
}

impl<V> State<V> {
    /// All but its craft.
    #[allow(clippy::vec_box)]
    pub fn with_craft<W>(&self, craft: Vec<Box<Craft<W>>>) -> State<W> {
        let Self { start, now, gravity, solver, screen_all, craft: _, ref links, ref launches } = *self;
        State { start, now, gravity, solver, screen_all, craft, links: links.clone(), launches: launches.clone() }
    }

    /// Whether craft with these ids, read from a save, could be its own.
    pub fn fits(&self, ids: &[CraftId]) -> bool {
        ids.is_sorted_by(|a, b| a < b)
            && self.links.iter().flat_map(|link| link.pair).all(|id| ids.binary_search(&id).is_ok())
    }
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
}

pub(crate) fn digest(data: &impl Serialize) -> u128 {
    xxhash_rust::xxh3::xxh3_128(&serde_json::to_vec(data).expect("the state is plain data"))
}

pub(crate) fn index_of(sorted: &[Box<Craft>], id: CraftId) -> Option<usize> {
    sorted.binary_search_by_key(&id, |craft| craft.id).ok()
}
