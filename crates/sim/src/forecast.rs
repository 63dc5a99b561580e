//! Where a craft will go if it only coasts. It follows the very coasts that the simulation will.

use crate::craft::Motion;
use crate::{Craft, CraftId, Simulation};
use worldline_craft::Vehicle;
use worldline_flight::boundary::floor;
use worldline_flight::{Coast, Ending, Gravity, Rigid, Situation, Space, Steady};
use worldline_orbit::{BodyId, Conic, Instant, State};
use worldline_planet::Body;

/// A forecast stops after this many coasts or precise steps.
const MOST_COASTS: usize = 20_000;

/// The part of a path that lies within one sphere of influence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patch {
    pub center: BodyId,
    /// Its epoch is the patch's start. Under precise gravity the craft drifts from it.
    pub conic: Conic,
    pub until: Instant,
    pub end: PatchEnd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PatchEnd {
    /// It meets a moon or planet's sphere of influence.
    Encounter(BodyId),
    /// It leaves this sphere of influence for the parent's.
    Escape(BodyId),
    AtmosphereEntry,
    /// With the ground, leaving out any air on the way.
    Impact,
    /// The forecast goes no further.
    Horizon,
}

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

/// One coast, or a stretch below the floor, which is taken as a conic.
struct Leg {
    center: BodyId,
    from: Instant,
    until: Instant,
    path: Result<Coast, Conic>,
    end: Option<PatchEnd>,
}

impl Leg {
    fn state_at(&self, instant: Instant) -> State {
        self.path.as_ref().map_or_else(|conic| conic.at(instant), |coast| coast.state_at(instant))
    }
}

/// The legs from `situation` on, the last of which covers `horizon` unless the path ends sooner.
fn legs(space: Space, situation: &Situation, motion: &Motion, vehicle: &Vehicle, horizon: Instant) -> Vec<Leg> {
    let from_state = |body: &Body, now: Instant, state: State| {
        let coast = || Coast::begin(space, body, now, Rigid { state, ..situation.rigid }, vehicle, Steady::Still);
        (state.position.norm() > floor(body)).then(coast).flatten().ok_or(Conic::new(body.mu, now, state))
    };
    let (mut body, mut from) = (situation.body, situation.now);
    let mut path = match motion {
        Motion::Coasting(coast) => Ok(coast.current(space, vehicle, from).into_owned()),
        Motion::Flying(_) => from_state(body, from, situation.rigid.state),
        Motion::Resting(_) | Motion::Destroyed(_) => return Vec::new(),
    };
    let mut legs = Vec::new();
    loop {
        let (until, end) = match &path {
            Ok(Coast { end: Some((time, Ending::Soi(next))), .. }) if body.parent == Some(*next) => {
                (*time, Some(PatchEnd::Escape(*next)))
            }
            Ok(Coast { end: Some((time, Ending::Soi(next))), .. }) => (*time, Some(PatchEnd::Encounter(*next))),
            Ok(coast) => (coast.end.map_or(horizon, |(time, _)| time), None),
            Err(conic) => below_the_floor(body, conic, horizon),
        };
        let cut = until > horizon || (until == horizon && end.is_none()) || legs.len() == MOST_COASTS;
        let leg = Leg {
            center: body.id,
            from,
            until: until.min(horizon),
            path,
            end: if cut { Some(PatchEnd::Horizon) } else { end },
        };
        if cut || matches!(end, Some(PatchEnd::AtmosphereEntry | PatchEnd::Impact)) {
            legs.push(leg);
            return legs;
        }
        path = match &leg.path {
            Ok(coast) => coast.next(space, vehicle).ok_or_else(|| Conic::new(body.mu, until, coast.state_at(until))),
            Err(conic) => from_state(body, until, conic.at(until)),
        };
        (body, from) = (path.as_ref().map_or(body, |coast| space.system.body(coast.center)), until);
        legs.push(leg);
    }
}

/// Follows a conic until it enters the air, hits the ground, or climbs back above the floor.
fn below_the_floor(body: &Body, conic: &Conic, horizon: Instant) -> (Instant, Option<PatchEnd>) {
    let (mut now, mut above_air) = (conic.epoch, false);
    for _ in 0..MOST_COASTS {
        let (state, orientation) = (conic.at(now), body.spin.at(now));
        if now >= horizon || (now > conic.epoch && state.position.norm() > floor(body) + 1.0) {
            break;
        }
        let fixed = orientation.to_fixed(state);
        let (altitude, up) = body.shape.altitude_and_up(fixed.position);
        above_air |= body.atmosphere.is_some() && altitude > body.air_top();
        let (level, end) = if above_air {
            (body.air_top(), PatchEnd::AtmosphereEntry)
        } else {
            (body.terrain.at(up).surface(), PatchEnd::Impact)
        };
        if altitude <= level {
            return (now, Some(end));
        }
        // Ground may rise to meet the craft as fast as the craft moves over it.
        let rising = if above_air { 0.01 } else { 1.0 } * fixed.velocity.norm();
        let pull = body.mu / state.position.norm_squared();
        let clear =
            worldline_flight::boundary::time_to_close(altitude - level, fixed.velocity.dot(up) - rising, 2.0 * pull);
        now = now.plus_seconds(clear.max(1e-3));
    }
    (now, None)
}

/// The conic that the craft would be on at `instant`, if it only coasted until then.
pub(crate) fn unburnt_at(
    space: Space,
    situation: &Situation,
    motion: &Motion,
    vehicle: &Vehicle,
    instant: Instant,
) -> Conic {
    let legs = legs(space, situation, motion, vehicle, instant);
    let last = legs.last().map_or(situation.conic(), |leg| {
        Conic::new(space.system.body(leg.center).mu, leg.until, leg.state_at(leg.until))
    });
    Conic::new(last.mu, instant, last.at(instant))
}

impl Simulation {
    fn legs_of(&self, craft: &Craft, gravity: Gravity, horizon: Instant) -> Vec<Leg> {
        let (situation, space) = (self.snapshot(craft).situation, Space { gravity, ..self.space() });
        let flying = Motion::Flying(crate::craft::Flight::of(&situation));
        let resampled = gravity != self.gravity() && craft.status() == crate::Status::Coasting;
        let horizon = horizon.clamp(self.now(), self.system().span().1.max(self.now()));
        legs(space, &situation, if resampled { &flying } else { &craft.motion }, &craft.vehicle, horizon)
    }

    /// The craft's path from now to `horizon` if it only coasts; empty if it rests or is destroyed.
    ///
    /// With the simulation's own `gravity`, a coasting craft meets each end at exactly the time given.
    /// Conics give a quick sketch of a precise flight.
    pub fn forecast(&self, craft: &Craft, gravity: Gravity, horizon: Instant) -> Vec<Patch> {
        let patch = |legs: &[Leg]| {
            let (first, last) = (legs.first()?, legs.last()?);
            let conic = Conic::new(self.system().body(first.center).mu, first.from, first.state_at(first.from));
            Some(Patch { center: first.center, conic, until: last.until, end: last.end? })
        };
        self.legs_of(craft, gravity, horizon).split_inclusive(|leg| leg.end.is_some()).filter_map(patch).collect()
    }

    /// The nearest that the craft comes to `target` before `horizon`, if both only coast.
    pub fn closest_approach(&self, craft: &Craft, target: Target, horizon: Instant) -> Option<Approach> {
        let (system, own) = (self.system(), self.legs_of(craft, self.gravity(), horizon));
        let theirs = match target {
            Target::Body(_) => Vec::new(),
            Target::Craft(id) => self.legs_of(self.craft(id)?, self.gravity(), horizon),
        };
        let on = |legs: &[Leg], instant: Instant| {
            let leg = legs.get(legs.partition_point(|leg| leg.until < instant))?;
            Some((leg.center, leg.state_at(instant)))
        };
        // The relative state, and a time in which neither path turns by more than a few degrees.
        let apart = |instant: Instant| {
            let (center, state) = on(&own, instant)?;
            let (other_center, other) = match target {
                Target::Body(id) => system
                    .get(id)?
                    .parent
                    .map_or((id, State::ZERO), |parent| (parent, system.state(id, parent, instant))),
                Target::Craft(_) => on(&theirs, instant)?,
            };
            let turn = |center: BodyId, state: State| {
                let radius = state.position.norm();
                if radius > 0.0 {
                    0.1 * radius / state.velocity.norm().max((system.body(center).mu / radius).sqrt())
                } else {
                    f64::INFINITY
                }
            };
            Some((
                state - other - system.state(other_center, center, instant),
                turn(center, state).min(turn(other_center, other)),
            ))
        };
        let closing = |instant| apart(instant).is_some_and(|(state, _)| state.position.dot(state.velocity) < 0.0);

        let last = theirs.last().map_or(own.last()?.until, |leg| leg.until).min(own.last()?.until);
        let (mut now, mut candidates) = (self.now(), vec![self.now(), last]);
        while now < last {
            let next = now.plus_seconds(apart(now)?.1.max(1.0)).min(last);
            if closing(now) && !closing(next) {
                let (mut before, mut after) = (now, next);
                while after.seconds_since(before) > 1e-5 {
                    let middle = before.plus_seconds(0.5 * after.seconds_since(before));
                    *if closing(middle) { &mut before } else { &mut after } = middle;
                }
                candidates.push(after);
            }
            now = next;
        }
        let approach = |time| {
            apart(time).map(|(state, _)| Approach {
                time,
                distance: state.position.norm(),
                speed: state.velocity.norm(),
            })
        };
        candidates.into_iter().filter_map(approach).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
