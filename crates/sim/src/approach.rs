//! Closest approaches along a forecast.

use crate::forecast::state_on;
use crate::{Craft, CraftId, Simulation};
use worldline_orbit::{BodyId, Instant, State};
pub(crate) use worldline_pilot::turning_time;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Body(BodyId),
    Craft(CraftId),
}

/// The nearest that a craft comes to a target's centre.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Approach {
    pub time: Instant,
    pub distance: f64,
    pub speed: f64,
}

/// The instants at which some quantity stops falling. `probe` gives its rate, and a safe step to take.
pub(crate) fn minima(from: Instant, until: Instant, probe: impl Fn(Instant) -> Option<(f64, f64)>) -> Vec<Instant> {
    let falling = |instant| probe(instant).is_some_and(|(rate, _)| rate < 0.0);
    let (mut now, mut found) = (from, Vec::new());
    while now < until
        && let Some((rate, step)) = probe(now)
    {
        let next = now.plus_seconds(step.max(1.0)).min(until);
        if rate < 0.0 && !falling(next) {
            let (mut before, mut after) = (now, next);
            while after.seconds_since(before) > 1e-5 {
                let middle = before.plus_seconds(0.5 * after.seconds_since(before));
                *if falling(middle) { &mut before } else { &mut after } = middle;
            }
            found.push(after);
        }
        now = next;
    }
    found
}

impl Simulation {
    /// The nearest that the craft comes to `target` before `horizon`, if both only coast.
    pub fn closest_approach(&self, craft: &Craft, target: Target, horizon: Instant) -> Option<Approach> {
        let (system, own) = (self.system(), self.legs_of(craft, self.gravity(), horizon));
        let theirs = match target {
            Target::Body(_) => Vec::new(),
            Target::Craft(id) => self.legs_of(self.craft(id)?, self.gravity(), horizon),
        };
        // The relative state, and a step that suits both paths.
        let apart = |instant: Instant| {
            let (center, state) = state_on(&own, instant)?;
            let (other_center, other) = match target {
                Target::Body(id) => system
                    .get(id)?
                    .parent
                    .map_or((id, State::ZERO), |parent| (parent, system.state(id, parent, instant))),
                Target::Craft(_) => state_on(&theirs, instant)?,
            };
            let step = turning_time(system.body(center), state).min(turning_time(system.body(other_center), other));
            Some((state - other - system.state(other_center, center, instant), step))
        };
        let last = theirs.last().into_iter().fold(own.last()?.until, |last, leg| last.min(leg.until));
        let turns = minima(self.now(), last, |instant| {
            apart(instant).map(|(state, step)| (state.position.dot(state.velocity), step))
        });
        let approach = |time| {
            apart(time).map(|(state, _)| Approach {
                time,
                distance: state.position.norm(),
                speed: state.velocity.norm(),
            })
        };
        turns
            .into_iter()
            .chain([self.now(), last])
            .filter_map(approach)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
