//! What has been, which the future does not depend on: orders, events and checkpoints, on one or more branches.

mod branch;
mod checkpoint;
mod compare;
mod pace;
mod rewind;

pub use branch::{Branch, Fork};
pub(crate) use checkpoint::{Checkpoint, Kept};
pub use compare::{Comparison, Difference};
pub(crate) use pace::Work;

use crate::state::State;
use crate::{CraftId, Event, Recorded};
use pace::{Keep, Pace};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worldline_orbit::{BodyId, Instant};
use worldline_planet::Place;

#[derive(Clone)]
pub(crate) struct History {
    /// When the scenario says to stop.
    pub end: Instant,
    /// Where the scenario stood its rockets.
    pub pads: Vec<(BodyId, Place)>,
    /// Sorted: the last names of craft that have events, but may not be in the state.
    pub names: Vec<(CraftId, String)>,
    /// The files of the scenario's designs, each with the launches that fly it.
    pub designs: Vec<(Arc<str>, Vec<u32>)>,
    /// Shared, so that a copy of the simulation is cheap until it flies on.
    pub lines: Vec<Arc<Line>>,
    pub current: usize,
    pub cursor: Cursor,
}

/// One way that things went, whole from the start.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub name: String,
    pub fork: Option<Fork>,
    /// It differs from the line that it left only in being flown under today's physics.
    pub reflown: bool,
    /// In order of time. Those beyond the cursor are followed when the clock reaches them.
    pub orders: Vec<Recorded>,
    pub events: Vec<Event>,
    /// In order of time, from the start.
    pub checkpoints: Vec<Arc<Checkpoint>>,
    pub waypoints: Vec<Arc<Checkpoint>>,
    /// The furthest moment flown, unless that is the simulation's present.
    pub tip: Option<Arc<Checkpoint>>,
}

/// How far along its line a state is.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cursor {
    pub orders: usize,
    pub events: usize,
    pub pace: Pace,
}

impl History {
    /// `events` are those of the first tick, which led to `state`.
    pub fn new(state: &State, events: Vec<Event>, end: Instant, pads: Vec<(BodyId, Place)>) -> Self {
        let cursor = Cursor { events: events.len(), ..Cursor::default() };
        let checkpoints = vec![Checkpoint::new(state, cursor, None)];
        let line = Line { name: "main".into(), events, checkpoints, ..Line::default() };
        Self { end, pads, names: Vec::new(), designs: Vec::new(), lines: vec![Arc::new(line)], current: 0, cursor }
    }

    pub fn line(&self) -> &Line {
        &self.lines[self.current]
    }

    pub fn line_mut(&mut self) -> &mut Line {
        Arc::make_mut(&mut self.lines[self.current])
    }

    /// The craft as they were at the start.
    pub fn origin(&self) -> impl Iterator<Item = &crate::Craft> {
        self.line().checkpoints[0].craft.iter().map(|kept| &kept.craft)
    }

    pub fn events(&self) -> &[Event] {
        &self.line().events[..self.cursor.events]
    }

    /// After a rewind the line has them already, and they come again just the same.
    pub fn log(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            if self.cursor.events == self.line().events.len() {
                self.line_mut().events.push(event);
            }
            self.cursor.events += 1;
        }
    }

    pub fn name(&self, id: CraftId) -> Option<&str> {
        Some(&self.names[self.names.binary_search_by_key(&id, |(id, _)| *id).ok()?].1)
    }

    pub fn remember_name(&mut self, id: CraftId, name: String) {
        match self.names.binary_search_by_key(&id, |(id, _)| *id) {
            Ok(index) => self.names[index].1 = name,
            Err(index) => self.names.insert(index, (id, name)),
        }
    }

    /// Takes note of a run of ticks that has led to `state`.
    pub fn note(&mut self, state: &State, work: Work) {
        let Some(keep) = self.cursor.pace.note(state, work) else { return };
        let before = self.line().last_before(state.now);
        if before.time() == state.now {
            return;
        }
        let (checkpoint, pace) = (Checkpoint::new(state, self.cursor, Some(before)), self.cursor.pace);
        let line = self.line_mut();
        let list = match keep {
            Keep::Checkpoint => &mut line.checkpoints,
            Keep::Waypoint => {
                line.waypoints.retain(|waypoint| pace.still_wants(&waypoint.cursor.pace));
                &mut line.waypoints
            }
        };
        list.insert(list.partition_point(|other| other.time() <= state.now), checkpoint);
    }

    /// Forgets the line's tip once `now` has caught up with it.
    pub fn arrive(&mut self, now: Instant) {
        if self.line().tip.as_ref().is_some_and(|tip| (tip.time(), tip.cursor.orders) <= (now, self.cursor.orders)) {
            self.line_mut().tip = None;
        }
    }
}

impl Line {
    /// The last checkpoint or waypoint at or before `instant`, which is not before the start.
    fn last_before(&self, instant: Instant) -> &Arc<Checkpoint> {
        let [checkpoint, waypoint] = [&self.checkpoints, &self.waypoints]
            .map(|list| list[..list.partition_point(|checkpoint| checkpoint.time() <= instant)].last());
        let checkpoint = checkpoint.unwrap_or(&self.checkpoints[0]);
        waypoint.filter(|waypoint| waypoint.time() > checkpoint.time()).unwrap_or(checkpoint)
    }
}
