//! Where a craft will go if it only coasts. It follows the very coasts that the simulation will.

use crate::approach::{minima, turning_time};
use crate::craft::Motion;
use crate::{Craft, Simulation};
use worldline_craft::Vehicle;
use worldline_flight::boundary::floor;
use worldline_flight::{Coast, Ending, Gravity, Rigid, Situation, Space, Steady};
use worldline_orbit::{BodyId, Conic, Instant, State};
use worldline_pilot::Outlook;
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

/// One coast, or a stretch below the floor, which is taken as a conic.
pub(crate) struct Leg {
    center: BodyId,
    from: Instant,
    pub until: Instant,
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
        Motion::Coasting(coast) if coast.cruise.is_none() => Ok(coast.current(space, vehicle, from).into_owned()),
        Motion::Coasting(_) | Motion::Flying(_) => from_state(body, from, situation.rigid.state),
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

/// The centre and state at an instant that the legs cover.
pub(crate) fn state_on(legs: &[Leg], instant: Instant) -> Option<(BodyId, State)> {
    let leg = legs.get(legs.partition_point(|leg| leg.until < instant))?;
    Some((leg.center, leg.state_at(instant)))
}

/// What a pilot is told of where its craft is going.
pub(crate) struct Unburnt<'a> {
    pub space: Space<'a>,
    pub situation: &'a Situation<'a>,
    pub motion: &'a Motion,
    pub vehicle: &'a Vehicle,
}

impl Outlook for Unburnt<'_> {
    fn conic_at(&self, instant: Instant) -> Conic {
        let legs = legs(self.space, self.situation, self.motion, self.vehicle, instant);
        let last = legs.last().map_or(self.situation.conic(), |leg| {
            Conic::new(self.space.system.body(leg.center).mu, leg.until, leg.state_at(leg.until))
        });
        Conic::new(last.mu, instant, last.at(instant))
    }

    fn apsis_near(&self, estimate: Instant, highest: bool) -> Instant {
        let (now, body) = (self.situation.now, self.situation.body);
        if self.space.gravity == Gravity::Conics || self.situation.in_air() {
            return estimate;
        }
        let leeway = self.situation.conic().period().map_or(estimate.seconds_since(now), |period| 0.5 * period);
        let mut legs = legs(self.space, self.situation, self.motion, self.vehicle, estimate.plus_seconds(leeway));
        legs.truncate(legs.iter().take_while(|leg| leg.center == body.id).count());
        let sign = if highest { -1.0 } else { 1.0 };
        let radial = |instant| {
            let (_, state) = state_on(&legs, instant)?;
            Some((sign * state.position.dot(state.velocity), turning_time(body, state)))
        };
        let found = minima(now.max(estimate.plus_seconds(-leeway)), legs.last().map_or(now, |leg| leg.until), radial);
        let height = |instant: &Instant| {
            state_on(&legs, *instant).map_or(f64::INFINITY, |(_, state)| sign * state.position.norm())
        };
        found.into_iter().min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(estimate)
    }
}

impl Simulation {
    pub(crate) fn legs_of(&self, craft: &Craft, gravity: Gravity, horizon: Instant) -> Vec<Leg> {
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
        patches(self.system(), &self.legs_of(craft, gravity, horizon))
    }
}

fn patches(system: &worldline_planet::System, legs: &[Leg]) -> Vec<Patch> {
    let patch = |legs: &[Leg]| {
        let (first, last) = (legs.first()?, legs.last()?);
        let conic = Conic::new(system.body(first.center).mu, first.from, first.state_at(first.from));
        Some(Patch { center: first.center, conic, until: last.until, end: last.end? })
    };
    legs.split_inclusive(|leg| leg.end.is_some()).filter_map(patch).collect()
}

/// As [`Simulation::forecast`], from any situation.
pub(crate) fn coasting_patches(space: Space, situation: &Situation, vehicle: &Vehicle, horizon: Instant) -> Vec<Patch> {
    let flying = Motion::Flying(crate::craft::Flight::of(situation));
    patches(space.system, &legs(space, situation, &flying, vehicle, horizon))
}
