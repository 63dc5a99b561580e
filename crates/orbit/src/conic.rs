//! A Keplerian path, and where and when it passes a given radius.

use crate::kepler::{self, g_functions};
use crate::{Instant, State, Vector};
use libm::{asin, asinh, atan2};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The path through `start` at `epoch`. It is kept as that state, which no orbit makes singular.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Conic {
    pub mu: f64,
    pub epoch: Instant,
    pub start: State,
}

/// Which way a craft passes through a radius.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Crossing {
    Inbound,
    Outbound,
}

impl Conic {
    pub fn new(mu: f64, epoch: Instant, start: State) -> Self {
        Self { mu, epoch, start }
    }

    /// # Panics
    /// If the start is not finite or lies at the centre. [`kepler::propagate`] takes unchecked input.
    pub fn at(&self, instant: Instant) -> State {
        self.after(instant.seconds_since(self.epoch))
    }

    /// The state `seconds` after the epoch. Panics as [`Self::at`] does.
    pub fn after(&self, seconds: f64) -> State {
        kepler::propagate(self.mu, self.start, seconds).expect("a conic has a finite start")
    }

    /// Specific orbital energy: negative when bound.
    pub fn energy(&self) -> f64 {
        0.5 * self.start.velocity.norm_squared() - self.mu / self.start.position.norm()
    }

    pub fn angular_momentum(&self) -> Vector {
        self.start.position.cross(self.start.velocity)
    }

    /// Points at periapsis, with the eccentricity as its length.
    pub fn eccentricity_vector(&self) -> Vector {
        let State { position, velocity } = self.start;
        velocity.cross(self.angular_momentum()) / self.mu - position / position.norm()
    }

    pub fn eccentricity(&self) -> f64 {
        self.eccentricity_vector().norm()
    }

    pub fn periapsis(&self) -> f64 {
        self.angular_momentum().norm_squared() / (self.mu * (1.0 + self.eccentricity()))
    }

    pub fn apoapsis(&self) -> Option<f64> {
        let energy = self.energy();
        (energy < 0.0).then(|| -0.5 * self.mu / energy * (1.0 + self.eccentricity()))
    }

    pub fn period(&self) -> Option<f64> {
        let beta = self.beta();
        (beta > 0.0).then(|| TAU * self.mu / (beta * beta.sqrt()))
    }

    /// The angle between the orbit's plane and the equator whose north is `pole`.
    pub fn inclination(&self, pole: Vector) -> f64 {
        self.angular_momentum().angle_to(pole)
    }

    /// Seconds from the epoch to the next periapsis; `None` once an unbound path has passed it.
    pub fn time_to_periapsis(&self) -> Option<f64> {
        self.time_until(0.0)
    }

    pub fn time_to_apoapsis(&self) -> Option<f64> {
        self.time_until(0.5 * self.period()?)
    }

    /// Seconds from the epoch until the path next passes `radius` in the given sense, if it does.
    pub fn time_to_radius(&self, radius: f64, crossing: Crossing) -> Option<f64> {
        // From periapsis, r = q + μe G₂(s).
        let g2 = (radius - self.periapsis()) / (self.mu * self.eccentricity());
        let beta = self.beta();
        if !(g2 >= 0.0 && g2.is_finite()) || beta * g2 > 2.0 {
            return None;
        }
        let half_sine = (0.5 * beta.abs() * g2).sqrt();
        let s = match beta {
            0.0 => (2.0 * g2).sqrt(),
            _ if beta > 0.0 => 2.0 * asin(half_sine) / beta.sqrt(),
            _ => 2.0 * asinh(half_sine) / (-beta).sqrt(),
        };
        self.time_until(self.time_from_periapsis(if crossing == Crossing::Outbound { s } else { -s }))
    }

    /// Seconds from the epoch until the path next crosses the plane that has this pole, toward the pole or away.
    pub fn time_to_node(&self, pole: Vector, ascending: bool) -> Option<f64> {
        let (State { position, velocity }, momentum) = (self.start, self.angular_momentum());
        let node = pole.cross(momentum).direction()? * if ascending { 1.0 } else { -1.0 };
        let angle = atan2(position.cross(node).dot(momentum.direction()?), position.dot(node));
        let (sin, cos) = libm::sincos(0.5 * if angle < 0.0 { angle + std::f64::consts::TAU } else { angle });
        // Over an angle θ, G₁(s/2) / G₀(s/2) = r sin(θ/2) / (h cos(θ/2) − r·v sin(θ/2)).
        let (radius, eta, beta) = (position.norm(), position.dot(velocity), self.beta());
        let (above, below, root) = (radius * sin, momentum.norm() * cos - eta * sin, beta.abs().sqrt());
        let s = match beta {
            _ if beta > 0.0 => 2.0 * atan2(root * above, below) / root,
            _ if root * above >= below => return None,
            0.0 => 2.0 * above / below,
            _ => 2.0 * libm::atanh(root * above / below) / root,
        };
        let [g1, g2, g3] = g_functions(beta, s);
        Some(radius * g1 + eta * g2 + self.mu * g3)
    }

    /// Seconds since the nearest periapsis: negative while falling towards it.
    pub fn time_since_periapsis(&self) -> f64 {
        // From periapsis, r·v = μe G₁(s).
        let (eta, beta) = (self.start.position.dot(self.start.velocity), self.beta());
        let root = beta.abs().sqrt();
        self.time_from_periapsis(match beta {
            0.0 => eta / self.mu,
            _ if beta > 0.0 => atan2(eta * root, self.mu - beta * self.start.position.norm()) / root,
            _ => asinh(eta * root / (self.mu * self.eccentricity())) / root,
        })
    }

    fn beta(&self) -> f64 {
        -2.0 * self.energy()
    }

    fn time_from_periapsis(&self, s: f64) -> f64 {
        let [g1, _, g3] = g_functions(self.beta(), s);
        self.periapsis() * g1 + self.mu * g3
    }

    /// Seconds until the path is next `phase` seconds past periapsis.
    fn time_until(&self, phase: f64) -> Option<f64> {
        let wait = phase - self.time_since_periapsis();
        if wait >= 0.0 { Some(wait) } else { self.period().map(|period| (wait + period).max(0.0)) }
    }
}
