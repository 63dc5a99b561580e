//! Closest approaches along a forecast.

use crate::forecast::state_on;
use crate::route::Route;
use crate::{Craft, CraftId, Simulation};
use worldline_orbit::{BodyId, Instant, State, Vector};
pub(crate) use worldline_pilot::turning_time;

const MOST_TURNS: f64 = 40.0;

/// The centre and the state at each instant that it covers.
type Path<'a> = &'a dyn Fn(Instant) -> Option<(BodyId, State)>;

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
    /// From the craft to the target.
    pub offset: Vector,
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
        let own = self.legs_of(craft, self.gravity(), horizon);
        let theirs = match target {
            Target::Body(_) => Vec::new(),
            Target::Craft(id) => self.legs_of(self.craft(id)?, self.gravity(), horizon),
        };
        let last = theirs.last().into_iter().fold(own.last()?.until, |last, leg| last.min(leg.until));
        self.nearest(
            [&|instant| state_on(&own, instant), &|instant| state_on(&theirs, instant)],
            target,
            self.now(),
            last,
        )
    }

    /// The nearest that a route comes to `target` between two instants. A craft that is the target follows `theirs`.
    pub fn approach_along(
        &self,
        route: &Route,
        from: Instant,
        until: Instant,
        target: Target,
        theirs: Option<&Route>,
    ) -> Option<Approach> {
        let from = from.max(self.now());
        // A long path is not searched all through for a target that circles quickly.
        let turn = theirs.and_then(|theirs| theirs.stretch_at(from)?.conic()?.period());
        let until = turn.map_or(until, |turn| until.min(from.plus_seconds(MOST_TURNS * turn)));
        self.nearest([&|instant| route.state_at(instant), &|instant| theirs?.state_at(instant)], target, from, until)
    }

    fn nearest(&self, [own, theirs]: [Path; 2], target: Target, from: Instant, until: Instant) -> Option<Approach> {
        let system = self.system();
        // The relative state, and a step that suits both paths.
        let apart = |instant: Instant| {
            let (center, state) = own(instant)?;
            let (other_center, other) = match target {
                Target::Body(id) => system
                    .get(id)?
                    .parent
                    .map_or((id, State::ZERO), |parent| (parent, system.state(id, parent, instant))),
                Target::Craft(_) => theirs(instant)?,
            };
            let step = turning_time(system.body(center), state).min(turning_time(system.body(other_center), other));
            Some((state - other - system.state(other_center, center, instant), step))
        };
        let turns = minima(from, until, |instant| {
            apart(instant).map(|(state, step)| (state.position.dot(state.velocity), step))
        });
        let approach = |time| {
            let (State { position, velocity }, _) = apart(time)?;
            Some(Approach { time, distance: position.norm(), speed: velocity.norm(), offset: -position })
        };
        turns.into_iter().chain([from, until]).filter_map(approach).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
