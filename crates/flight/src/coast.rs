//! Coasting: a path and an attitude, each a function of time from a fixed start.

pub use crate::boundary::Ending;
use crate::boundary::{end_of_conic, floor};
use crate::{Aim, Rigid};
use serde::{Deserialize, Serialize};
use worldline_craft::MassProperties;
use worldline_orbit::{BodyId, Conic, Hull, Inertial, Instant, Rotation, State, Vector};
use worldline_planet::{Body, System};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Coast {
    pub center: BodyId,
    conic: Conic,
    turning: Turning,
    /// When and why it ends, if it ever does.
    pub end: Option<(Instant, Ending)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Turning {
    /// A torque-free top, symmetric about its long axis: it spins about that axis, which precesses.
    Free { since: Instant, attitude: Rotation<Inertial, Hull>, precession: Vector, roll_rate: f64 },
    /// Held on a moving direction, with a fixed offset from that direction's own attitude.
    Tracking { aim: Aim, offset: Rotation<Hull, Hull>, body_spin: Vector },
}

impl Coast {
    /// `tracking` is the direction that the craft keeps to, if it does not turn freely.
    pub fn begin(
        system: &System,
        body: &Body,
        now: Instant,
        rigid: Rigid,
        mass: &MassProperties,
        tracking: Option<Aim>,
    ) -> Self {
        let turning = match tracking {
            Some(aim) => Turning::tracking(aim, body, now, &rigid),
            None => {
                let transverse = 0.5 * (mass.inertia.m22 + mass.inertia.m33);
                let roll_rate = rigid.spin.0.x * (1.0 - mass.inertia.m11 / transverse);
                let precession = rigid.attitude * (rigid.spin - Vector::X * roll_rate);
                Turning::Free { since: now, attitude: rigid.attitude, precession, roll_rate }
            }
        };
        Self::about(system, body, now, rigid.state, turning)
    }

    fn about(system: &System, body: &Body, now: Instant, state: State, turning: Turning) -> Self {
        let conic = Conic::new(body.mu, now, state);
        Self { center: body.id, conic, turning, end: end_of_conic(system, body, &conic, now) }
    }

    /// The coast that follows this one's end; `None` at the floor, where flight takes over.
    pub fn next(&self, system: &System) -> Option<Self> {
        let (now, ending) = self.end?;
        match ending {
            Ending::Floor => None,
            Ending::Horizon => {
                Some(Self { end: end_of_conic(system, system.body(self.center), &self.conic, now), ..self.clone() })
            }
            Ending::Soi(center) => {
                let (body, mut rigid) = (system.body(center), self.rigid_at(now));
                rigid.state = rigid.state - system.state(center, self.center, now);
                // Prograde means something else about the new body, so the craft keeps its attitude for now.
                let turning = match self.turning {
                    Turning::Tracking { .. } => {
                        Turning::Free { since: now, attitude: rigid.attitude, precession: Vector::ZERO, roll_rate: 0.0 }
                    }
                    free => free,
                };
                Some(Self::about(system, body, now, rigid.state, turning))
            }
        }
    }

    /// The conic that the craft follows at `instant`.
    pub fn conic_at(&self, _instant: Instant) -> Conic {
        self.conic
    }

    /// Bounds on the distance from the centre until the coast ends.
    pub fn radius_range(&self, body: &Body) -> (f64, f64) {
        (self.conic.periapsis().max(floor(body)), self.conic.apoapsis().unwrap_or(f64::INFINITY))
    }

    /// The direction that the craft is keeping to.
    pub fn tracking(&self) -> Option<Aim> {
        match self.turning {
            Turning::Tracking { aim, .. } => Some(aim),
            Turning::Free { .. } => None,
        }
    }

    pub fn state_at(&self, instant: Instant) -> State {
        self.conic.at(instant)
    }

    pub fn rigid_at(&self, instant: Instant) -> Rigid {
        let state = self.state_at(instant);
        let (attitude, turn, roll_rate) = match self.turning {
            Turning::Free { since, attitude, precession, roll_rate } => {
                let elapsed = instant.seconds_since(since);
                (
                    Rotation::by(precession * elapsed) * attitude * Rotation::by(Vector::X * (roll_rate * elapsed)),
                    precession,
                    roll_rate,
                )
            }
            Turning::Tracking { aim, offset, body_spin } => {
                (aim.attitude(state, body_spin) * offset, aim.turn_rate(state, self.conic.mu, body_spin), 0.0)
            }
        };
        Rigid { state, attitude, spin: attitude.inverse() * turn + Vector::X * roll_rate }
    }
}

impl Turning {
    fn tracking(aim: Aim, body: &Body, now: Instant, rigid: &Rigid) -> Self {
        let body_spin = body.spin.at(now).angular_velocity;
        Self::Tracking { aim, offset: aim.attitude(rigid.state, body_spin).inverse() * rigid.attitude, body_spin }
    }
}
