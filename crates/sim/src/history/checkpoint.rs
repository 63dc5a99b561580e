//! A state put by, from which the recorded orders lead to any moment after it.

use super::Cursor;
use crate::Craft;
use crate::state::State;
use std::sync::{Arc, OnceLock};
use worldline_orbit::Instant;

pub(crate) struct Checkpoint {
    /// The state without its craft.
    pub rest: State,
    /// Sorted by id. One that has not changed is shared with the checkpoint before.
    pub craft: Vec<Arc<Kept>>,
    pub cursor: Cursor,
    /// It was flown under other physics or content, so its orders would no longer lead to the next one.
    pub foreign: bool,
}

pub(crate) struct Kept {
    pub craft: Craft,
    digest: OnceLock<u128>,
}

impl Kept {
    pub fn new(craft: Craft) -> Arc<Self> {
        Arc::new(Self { craft, digest: OnceLock::new() })
    }

    fn digest(&self) -> u128 {
        *self.digest.get_or_init(|| crate::state::digest(&self.craft))
    }
}

impl Checkpoint {
    pub fn new(state: &State, cursor: Cursor, before: Option<&Self>) -> Arc<Self> {
        let earlier = before.map_or(&[][..], |before| &before.craft);
        let keep = |craft: &Craft| {
            let kept = Kept::new(craft.clone());
            let same = earlier.binary_search_by_key(&craft.id, |old| old.craft.id).ok().map(|index| &earlier[index]);
            same.filter(|old| !craft.is_ticking() && old.digest() == kept.digest()).cloned().unwrap_or(kept)
        };
        let craft = state.craft.iter().map(|craft| keep(craft)).collect();
        Arc::new(Self { rest: state.with_craft(Vec::new()), craft, cursor, foreign: false })
    }

    pub fn time(&self) -> Instant {
        self.rest.now
    }

    pub fn state(&self) -> State {
        self.rest.with_craft(self.craft.iter().map(|kept| Box::new(kept.craft.clone())).collect())
    }
}
