//! Angles and times on a closed orbit, measured from where the craft is, so that a circle needs no special case.

use crate::sketch::Point;
use crate::solve::wrapped;
use libm::{atan2, cos, hypot, sin, sincos};
use std::f64::consts::TAU;
use worldline_flight::{Gravity, Space};
use worldline_orbit::{Conic, Instant, Rotation, State, Vector};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ellipse {
    pub conic: Conic,
    pub period: f64,
    pub eccentricity: f64,
    pub normal: Vector,
    /// At the conic's epoch.
    pub true_anomaly: f64,
}

/// The angle from one direction to another about `axis`, from −π to π.
pub(crate) fn angle_about(axis: Vector, from: Vector, to: Vector) -> f64 {
    atan2(axis.dot(from.cross(to)), from.across(axis).dot(to))
}

/// The speed at `radius` on an orbit with that major axis (vis-viva); NaN if it does not reach so far.
pub(crate) fn speed_at(mu: f64, radius: f64, major_axis: f64) -> f64 {
    (2.0 * mu * (1.0 / radius - 1.0 / major_axis)).sqrt()
}

pub(crate) fn major_axis_for(mu: f64, period: f64) -> f64 {
    2.0 * libm::cbrt(mu * period * period / (TAU * TAU))
}

pub(crate) fn period_for(mu: f64, major_axis: f64) -> f64 {
    TAU * (major_axis * major_axis * major_axis / (8.0 * mu)).sqrt()
}

/// 3/2 J₂ n (R/p)², the rate at which a bulge turns an orbit's plane and apsides; zero on conics.
pub(crate) fn precession(space: Space, body: &worldline_planet::Body, semi_latus_rectum: f64, period: f64) -> f64 {
    let bulge = body.oblateness.filter(|_| space.gravity == Gravity::Precise).map_or(0.0, |shape| shape.bulge());
    1.5 * bulge / (semi_latus_rectum * semi_latus_rectum) * TAU / period
}

impl Ellipse {
    pub fn of(point: Point) -> Result<Self, String> {
        let conic = point.conic();
        let (momentum, State { position, velocity }) = (conic.angular_momentum(), point.state);
        let closed = conic.period().filter(|_| conic.apoapsis().is_some_and(|top| top < point.body.soi));
        let (period, normal) = closed
            .zip(momentum.direction())
            .ok_or_else(|| format!("the craft is in no orbit about {}", point.body.title))?;
        let scale = momentum.norm() / (conic.mu * position.norm());
        let (e_sine, e_cosine) = (position.dot(velocity) * scale, momentum.norm() * scale - 1.0);
        Ok(Self {
            conic,
            period,
            eccentricity: hypot(e_sine, e_cosine).min(1.0),
            normal,
            true_anomaly: atan2(e_sine, e_cosine),
        })
    }

    pub fn semi_latus_rectum(&self) -> f64 {
        self.conic.angular_momentum().norm_squared() / self.conic.mu
    }

    pub fn major_axis(&self) -> f64 {
        -self.conic.mu / self.conic.energy()
    }

    pub fn eccentric_anomaly(&self, true_anomaly: f64) -> f64 {
        let (e, (sine, cosine)) = (self.eccentricity, sincos(true_anomaly));
        atan2((1.0 - e * e).sqrt() * sine, e + cosine)
    }

    /// When the eccentric anomaly has this value, which goes on rising from turn to turn.
    pub fn time_of(&self, anomaly: f64) -> Instant {
        let mean = |anomaly: f64| anomaly - self.eccentricity * sin(anomaly);
        self.conic
            .epoch
            .plus_seconds((mean(anomaly) - mean(self.eccentric_anomaly(self.true_anomaly))) / TAU * self.period)
    }

    fn true_anomaly_towards(&self, direction: Vector) -> f64 {
        self.true_anomaly + angle_about(self.normal, self.conic.start.position, direction)
    }

    /// The first pass through that direction at or after `from`.
    pub fn next_pass(&self, direction: Vector, from: Instant) -> Instant {
        let pass = self.time_of(self.eccentric_anomaly(self.true_anomaly_towards(direction)));
        from.plus_seconds(pass.seconds_since(from).rem_euclid(self.period))
    }

    pub fn radius_towards(&self, direction: Vector) -> f64 {
        self.semi_latus_rectum() / (1.0 + self.eccentricity * cos(self.true_anomaly_towards(direction)))
    }

    pub fn towards_periapsis(&self) -> Vector {
        Rotation::by(self.normal * -self.true_anomaly) * self.conic.start.position
    }

    /// Where the craft would be if it went round steadily.
    pub fn mean_position(&self) -> Vector {
        let anomaly = self.eccentric_anomaly(self.true_anomaly);
        Rotation::by(self.normal * wrapped(anomaly - self.eccentricity * sin(anomaly) - self.true_anomaly))
            * self.conic.start.position
    }

    /// The state at any time, with the steady drift that the body's bulge gives under precise gravity.
    pub fn drifting(self, space: Space, point: Point) -> impl Fn(Instant) -> State + use<> {
        let (pole, rate) = (point.pole(), precession(space, point.body, self.semi_latus_rectum(), self.period));
        let cosine = pole.dot(self.normal);
        move |time| {
            let (turn, state) = (rate * time.seconds_since(self.conic.epoch), self.conic.at(time));
            if rate == 0.0 {
                return state;
            }
            Rotation::by(pole * (-cosine * turn))
                * Rotation::by(self.normal * ((2.5 * cosine * cosine - 0.5) * turn))
                * state
        }
    }
}
