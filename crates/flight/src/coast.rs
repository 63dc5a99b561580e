//! Coasting: a path and an attitude, each a function of time from a fixed start.

use crate::boundary::{end_of_conic, end_of_step, floor, radius_range_of_step};
use crate::cruise::{Cruise, Thrusting};
use crate::gravity::thin_air_drag;
use crate::{Aim, Ending, Gravity, Rigid, Situation, Space, TICK};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use worldline_craft::Vehicle;
use worldline_orbit::integrator::{Core, Step};
use worldline_orbit::{BodyId, Conic, Hull, Inertial, Instant, Rotation, State, Vector};
use worldline_planet::Body;
use worldline_planet::forces::ForceModel;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Coast {
    pub center: BodyId,
    path: Path,
    turning: Turning,
    /// When and why it ends, if it ever does.
    pub end: Option<(Instant, Ending)>,
    /// The burn that it is one step of, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cruise: Option<Cruise>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Path {
    Conic(Conic),
    Precise(Box<Step>),
}

/// How a craft turns while nobody is steering it tick by tick.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Steady {
    /// As it will, with no torque.
    Free,
    Still,
    Tracking(Aim),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Turning {
    /// A torque-free top, symmetric about its long axis: it spins about that axis, which precesses.
    Free { since: Instant, attitude: Rotation<Inertial, Hull>, precession: Vector, roll_rate: f64 },
    /// Held on a moving direction, with a fixed offset from that direction's own attitude.
    Tracking { aim: Aim, offset: Rotation<Hull, Hull>, mu: f64, body_spin: Vector },
}

impl Coast {
    /// `None` where the precise propagator cannot take a step; the craft must then fly on.
    pub fn begin(
        space: Space,
        body: &Body,
        now: Instant,
        rigid: Rigid,
        vehicle: &Vehicle,
        steady: Steady,
    ) -> Option<Self> {
        Self::about(space, body, now, rigid.state, vehicle, Turning::new(steady, body, now, &rigid, vehicle))
    }

    /// One long step under thrust; `None` unless the burn is gentle and will stay steady.
    pub fn under_thrust(
        space: Space,
        situation: &Situation,
        vehicle: &Vehicle,
        steady: Steady,
        throttle: f64,
    ) -> Option<Self> {
        let &Situation { body, now, rigid, .. } = situation;
        let (cruise, turning) =
            (Cruise::new(vehicle, throttle, now)?, Turning::new(steady, body, now, &rigid, vehicle));
        let step = match space.gravity {
            Gravity::Conics => Step::first(
                &Thrusting { gravity: &Core { mu: body.mu, ..Core::default() }, cruise, turning },
                now,
                rigid.state,
            ),
            Gravity::Precise => {
                let model = ForceModel::for_flight(space.system);
                Step::first(
                    &Thrusting { gravity: &model.about(body.id, thin_air_drag(vehicle)), cruise, turning },
                    now,
                    rigid.state,
                )
            }
        };
        let coast = Self::along(space, body, now, Path::Precise(Box::new(step.ok()?)), turning);
        // It must last until the tick after its end.
        let end = coast.end.map(|(end, ending)| ((end - TICK).min(cruise.until), ending));
        Some(Self { end, cruise: Some(cruise), ..coast })
    }

    fn about(
        space: Space,
        body: &Body,
        now: Instant,
        state: State,
        vehicle: &Vehicle,
        turning: Turning,
    ) -> Option<Self> {
        let path = match space.gravity {
            Gravity::Conics => Path::Conic(Conic::new(body.mu, now, state)),
            Gravity::Precise => {
                let model = ForceModel::for_flight(space.system);
                Path::Precise(Box::new(Step::first(&model.about(body.id, thin_air_drag(vehicle)), now, state).ok()?))
            }
        };
        Some(Self::along(space, body, now, path, turning))
    }

    fn along(space: Space, body: &Body, now: Instant, path: Path, turning: Turning) -> Self {
        let end = match &path {
            Path::Conic(conic) => end_of_conic(space.system, body, conic, now),
            Path::Precise(step) => Some(end_of_step(space.system, body, step)),
        };
        Self { center: body.id, path, turning, end, cruise: None }
    }

    /// The coast that follows this one's end; `None` where flight must take over.
    pub fn next(&self, space: Space, vehicle: &Vehicle) -> Option<Self> {
        let ((now, ending), body) = (self.end?, space.system.body(self.center));
        match (ending, &self.path) {
            _ if self.cruise.is_some() => None,
            (Ending::Floor, _) => None,
            (Ending::Horizon, Path::Conic(_)) => Some(Self::along(space, body, now, self.path.clone(), self.turning)),
            (Ending::Horizon, Path::Precise(step)) => {
                let step =
                    step.next(&ForceModel::for_flight(space.system).about(body.id, thin_air_drag(vehicle))).ok()?;
                Some(Self::along(space, body, now, Path::Precise(Box::new(step)), self.turning))
            }
            (Ending::Soi(center), _) => {
                let rigid = self.rigid_at(now);
                // Prograde means something else about the new body, so the craft keeps its attitude for now.
                let turning = match self.turning {
                    Turning::Tracking { .. } => Turning::new(Steady::Still, body, now, &rigid, vehicle),
                    free => free,
                };
                let state = rigid.state - space.system.state(center, self.center, now);
                Self::about(space, space.system.body(center), now, state, vehicle, turning)
            }
        }
    }

    /// This coast, or the later one that holds at `instant` if this has ended since the last tick.
    pub fn current(&self, space: Space, vehicle: &Vehicle, instant: Instant) -> Cow<'_, Self> {
        let mut coast = Cow::Borrowed(self);
        while coast.end.is_some_and(|(end, _)| end <= instant)
            && let Some(next) = coast.next(space, vehicle)
        {
            coast = Cow::Owned(next);
        }
        coast
    }

    /// Changes how the craft turns from `now` on, and leaves its path alone.
    pub fn turn(&mut self, steady: Steady, body: &Body, now: Instant, vehicle: &Vehicle) {
        self.turning = Turning::new(steady, body, now, &self.rigid_at(now), vehicle);
    }

    pub fn is_conic(&self) -> bool {
        matches!(self.path, Path::Conic(_))
    }

    /// Bounds on the distance from the centre until the coast ends.
    pub fn radius_range(&self, body: &Body) -> (f64, f64) {
        let (lowest, highest) = match &self.path {
            Path::Conic(conic) => (conic.periapsis(), conic.apoapsis().unwrap_or(f64::INFINITY)),
            Path::Precise(step) => radius_range_of_step(step),
        };
        (lowest.max(floor(body)), highest)
    }

    /// A bound on the acceleration until the coast ends.
    pub fn strongest_pull(&self, body: &Body) -> f64 {
        let (lowest, _) = self.radius_range(body);
        match &self.path {
            Path::Conic(_) => body.mu / (lowest * lowest),
            Path::Precise(step) => step.greatest_acceleration(),
        }
    }

    pub fn state_at(&self, instant: Instant) -> State {
        match &self.path {
            Path::Conic(conic) => conic.at(instant),
            Path::Precise(step) => step.at(instant),
        }
    }

    pub fn rigid_at(&self, instant: Instant) -> Rigid {
        let state = self.state_at(instant);
        let attitude = self.turning.attitude(instant, state);
        let (turn, roll_rate) = match self.turning {
            Turning::Free { precession, roll_rate, .. } => (precession, roll_rate),
            Turning::Tracking { aim, mu, body_spin, .. } => (aim.turn_rate(state, mu, body_spin), 0.0),
        };
        Rigid { state, attitude, spin: attitude.inverse() * turn + Vector::X * roll_rate }
    }
}

impl Turning {
    pub(crate) fn attitude(&self, instant: Instant, state: State) -> Rotation<Inertial, Hull> {
        match *self {
            Self::Free { since, attitude, precession, roll_rate } => {
                let elapsed = instant.seconds_since(since);
                Rotation::by(precession * elapsed) * attitude * Rotation::by(Vector::X * (roll_rate * elapsed))
            }
            Self::Tracking { aim, offset, body_spin, .. } => aim.attitude(state, body_spin) * offset,
        }
    }

    fn new(steady: Steady, body: &Body, now: Instant, rigid: &Rigid, vehicle: &Vehicle) -> Self {
        let spin = match steady {
            Steady::Free => rigid.spin,
            Steady::Still => Vector::ZERO,
            Steady::Tracking(aim) => {
                let body_spin = body.spin.at(now).angular_velocity;
                let offset = aim.attitude(rigid.state, body_spin).inverse() * rigid.attitude;
                return Self::Tracking { aim, offset, mu: body.mu, body_spin };
            }
        };
        let inertia = vehicle.mass().inertia;
        let roll_rate = spin.0.x * (1.0 - 2.0 * inertia.m11 / (inertia.m22 + inertia.m33));
        Self::Free {
            since: now,
            attitude: rigid.attitude,
            precession: rigid.attitude * (spin - Vector::X * roll_rate),
            roll_rate,
        }
    }
}
