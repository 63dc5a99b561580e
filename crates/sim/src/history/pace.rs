//! When to take a checkpoint.
//!
//! Time is cut into spans of two seconds, counted from the start. What happens in a span does not
//! depend on how the clock got through it, and the state is judged only at a span's end. So the
//! checkpoints fall on the same instants however time is sliced.

use crate::craft::Motion;
use crate::proximity::{Link, clearance};
use crate::state::State;
use crate::{Craft, Status};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};
use worldline_flight::TICK;
use worldline_orbit::{Duration, Instant};

const SPAN_TICKS: i64 = 100;
/// A span of free flight has an effort of 1, so checkpoints are at most 30 s of flight apart.
const MOST_EFFORT: u32 = 15;
/// That of a span in which something may be touching, which is many times slower to fly again.
const CONTACT_EFFORT: u32 = 5;
/// The fewest steps of coasting between waypoints, and the most waypoints that cover a whole flight.
const WAYPOINT_STEPS: u64 = 1024;
const WAYPOINTS: u64 = 64;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    /// The end of the present span, if the state is to be judged there.
    stop: Option<Instant>,
    /// The most that has gone on in the present span.
    work: Work,
    /// The end of the last span in which anything went on.
    last_span: Instant,
    /// Since the last checkpoint.
    effort: u32,
    /// How far the plans had got when last judged.
    progress: u64,
    /// How many spans have begun with something happening on rails.
    steps: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    #[default]
    None,
    /// One coast gave way to another, or two craft passed.
    Coasting,
    /// A pilot on rails was asked what to do.
    Deciding,
    Flying,
}

/// Why a state is put by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    Checkpoint,
    /// Only to shorten a rewind into a long coast. Waypoints are thinned as they pile up, and never saved.
    Waypoint,
}

impl Pace {
    /// The last tick of a run that starts now, given the last that it might have.
    pub fn limit(&self, state: &State, flying: bool, last: Instant) -> Instant {
        let stop = if flying { Some(span_end(state, state.tick_before(state.now) + TICK)) } else { self.stop };
        stop.map_or(last, |stop| stop.min(last))
    }

    /// Takes note of a run that has just ended, and says whether to keep the state that it led to.
    pub fn note(&mut self, state: &State, work: Work) -> Option<Keep> {
        if work > Work::None {
            let span = span_end(state, state.now);
            let fresh = std::mem::replace(&mut self.last_span, span) != span && work < Work::Flying;
            self.steps += u64::from(fresh);
            self.work = if self.stop.is_some() { self.work.max(work) } else { work };
            if work > Work::Coasting || fresh && self.suits(self.steps) {
                self.stop = Some(span);
            }
        }
        self.stop.take_if(|stop| *stop <= state.now)?;
        let work = std::mem::take(&mut self.work);
        if work > Work::Coasting {
            self.effort += if work == Work::Flying { effort(state) } else { 0 };
            // A plan that has moved on may have solved a burn, which can take longer than minutes of flight.
            let progress = progress(state);
            if std::mem::replace(&mut self.progress, progress) != progress || self.effort >= MOST_EFFORT {
                self.effort = 0;
                return Some(Keep::Checkpoint);
            }
        }
        (work < Work::Flying && self.suits(self.steps)).then_some(Keep::Waypoint)
    }

    /// Whether a waypoint with that pace is still worth its room.
    pub fn still_wants(&self, waypoint: &Self) -> bool {
        self.suits(waypoint.steps)
    }

    fn suits(&self, steps: u64) -> bool {
        steps.is_multiple_of((self.steps / WAYPOINTS).next_power_of_two().max(WAYPOINT_STEPS))
    }
}

/// The first end of a span at or after `instant`.
fn span_end(state: &State, instant: Instant) -> Instant {
    instant + Duration::from_nanos((state.start - instant).nanos().rem_euclid((TICK * SPAN_TICKS).nanos()))
}

fn effort(state: &State) -> u32 {
    let flying = || state.craft.iter().filter(|craft| craft.status() == Status::Flying);
    let close = |link: &Link| {
        let motion = |id| {
            let craft = &state.craft[state.index_of(id)?];
            if let Motion::Flying(flight) = &craft.motion { Some((craft, flight.rigid.state)) } else { None }
        };
        let [Some((one, here)), Some((other, there))] = link.pair.map(motion) else { return false };
        (here - there).position.norm() < clearance(one, other)
    };
    if flying().any(|craft| craft.journal.landed) || state.links.iter().any(close) {
        return CONTACT_EFFORT;
    }
    (flying().count().div_ceil(3) as u32).clamp(1, CONTACT_EFFORT)
}

/// Changes whenever a plan begins or ends a step or a spell of flight.
fn progress(state: &State) -> u64 {
    let mut digest = xxhash_rust::xxh3::Xxh3::new();
    let planned = |craft: &&Craft| craft.pilot.is_flying_plan();
    for craft in state.craft.iter().map(Box::as_ref).filter(planned) {
        let waiting = (!craft.is_ticking()).then(|| craft.pilot.activity().map(|(doing, _)| doing));
        (craft.id, craft.pilot.remaining().len(), waiting).hash(&mut digest);
    }
    digest.finish()
}
