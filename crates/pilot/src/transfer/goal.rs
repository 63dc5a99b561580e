//! What a pass by a body should be, and by how much a path misses that.
//!
//! The miss is that of the angular momentum, across the incoming asymptote. That is the B-plane's (Kizner) turned by
//! a right angle, but it holds for an ellipse too, and it moves almost in proportion to a distant burn.

use super::route::{End, Route, Way};
use crate::sketch::Arrival;
use crate::solve::wrapped;
use libm::{acos, cos, sin, sincos};
use nalgebra::Vector3;
use worldline_flight::boundary::floor;
use worldline_orbit::{Conic, Instant, Vector};
use worldline_planet::Place;

/// A second early or late counts as this many metres.
const PUNCTUALITY: f64 = 20.0;

/// What was asked of the pass, besides its periapsis.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub route: Route<'a>,
    pub inclination: Option<f64>,
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    /// From the periapsis until the plane holds that place.
    pub after: f64,
    /// The normal of a plane to be near, if nothing else gives one.
    pub beside: Option<Vector>,
}

/// The parts of a pass that one burn is aimed at.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mark {
    pub radius: f64,
    /// The plane's normal, or the nearest to it that the approach allows.
    pub normal: Option<Vector>,
    pub time: Option<Instant>,
}

/// The direction of the velocity from afar; on an ellipse, that of the periapsis, which is its limit.
pub(super) fn asymptote(conic: &Conic) -> Vector {
    let (shape, excess) = (conic.eccentricity_vector(), (2.0 * conic.energy()).max(0.0).sqrt());
    (shape * conic.mu + conic.angular_momentum().cross(shape) * excess).direction().unwrap_or(Vector::X)
}

/// The two unit vectors across `axis` that have `part` along the unit vector `pole`, or as near to it as can be.
pub(crate) fn across_with(axis: Vector, pole: Vector, part: f64) -> [Vector; 2] {
    let nearest = pole.across(axis).direction().unwrap_or_else(|| axis.any_normal());
    let along = (part / nearest.dot(pole).max(1e-9)).clamp(-1.0, 1.0);
    [1.0, -1.0].map(|side| nearest * along + axis.cross(nearest) * (side * (1.0 - along * along).sqrt()))
}

impl Mark {
    /// In metres of periapsis, roughly. `across` is any direction well off the asymptote, the same for every trial.
    pub fn miss(&self, Arrival { conic, time, .. }: &Arrival, across: Vector) -> Option<Vector3<f64>> {
        let speed = (2.0 * conic.energy() + 2.0 * conic.mu / self.radius).max(conic.mu / self.radius).sqrt();
        let (momentum, way) = (conic.angular_momentum() / speed, asymptote(conic));
        let late = self.time.map_or(0.0, |wanted| time.seconds_since(wanted) * PUNCTUALITY);
        let Some(normal) = self.normal else { return Some(Vector3::new(momentum.norm() - self.radius, 0.0, late)) };
        let (off, across) = (momentum - normal.across(way).direction()? * self.radius, across.across(way).direction()?);
        Some(Vector3::new(off.dot(across), off.dot(way.cross(across)), late))
    }
}

impl Goal<'_> {
    /// Whether the path comes straight down on the place, and waits for the body to turn it into line.
    fn is_direct(&self, flight: f64, time: Instant) -> bool {
        let body = self.route.to;
        self.route.periapsis < floor(body) && body.spin.at(time).angular_velocity.norm() * flight > 10.0
    }

    /// Of two planes that would do, the one to keep to from the start.
    pub fn preference(&self, arrival: &Arrival) -> Vector {
        let pole = self.route.to.spin.at(arrival.time).north_pole();
        match self.longitude {
            Some(_) => pole * self.inclination.map_or(1.0, |angle| cos(angle).signum()),
            None => arrival.conic.start.orbital_axes()[1],
        }
    }

    /// All that was asked, for a path that arrives like this. It was `expected` then, after a flight of that length.
    pub fn mark(&self, arrival: &Arrival, prefer: Vector, (expected, flight): (Instant, f64)) -> Mark {
        let (body, conic, way) = (self.route.to, arrival.conic, asymptote(&arrival.conic));
        let (pole, radius) = (body.spin.at(arrival.time).north_pole(), self.route.periapsis);
        let pick = |[one, other]: [Vector; 2]| if one.dot(prefer) >= other.dot(prefer) { one } else { other };
        let inclined = self.inclination.map(|angle| pick(across_with(way, pole, cos(angle))));
        let plain = Mark { radius, normal: inclined.or(self.beside), time: None };
        let squared_excess = (2.0 * conic.energy()).max(0.0);
        if let End::Onward(next) = self.route.end {
            let (onward, _) = self.route.onward(next, way * squared_excess.sqrt(), arrival.time);
            let radius = radius.max(conic.mu / squared_excess * (1.0 / sin(0.5 * way.angle_to(onward)) - 1.0));
            return Mark {
                radius: radius.min(0.5 * body.soi),
                normal: way.cross(onward).direction(),
                time: Some(arrival.time),
            };
        }
        let Some(longitude) = self.longitude else { return plain };
        if !self.is_direct(flight, arrival.time) {
            let place = Place { latitude: self.latitude.unwrap_or(0.0), longitude, altitude: 0.0 };
            let there =
                body.spin.at(arrival.time.plus_seconds(self.after)).inertial_from_fixed * body.shape.position(place);
            return Mark { normal: way.cross(there).direction().map(|normal| pick([normal, -normal])), ..plain };
        }

        // The end is the periapsis, or where the path would meet the datum if there were no air.
        let (e, ground) = (1.0 + 2.0 * conic.energy() * radius / conic.mu, body.shape.equatorial_radius());
        let short = acos(((radius * (1.0 + e) / ground - 1.0) / e).clamp(-1.0, 1.0));
        let (aside, along) = sincos(acos(1.0 / e.max(1.0)) + short);
        let by_latitude = self.latitude.filter(|_| aside > 0.3 && self.route.way != Way::Up).map(|latitude| {
            pick(across_with(way, pole, (sin(latitude) - along * way.dot(pole)) / aside).map(|side| side.cross(way)))
        });
        let normal = by_latitude.or(plain.normal);
        let end = way * along + way.cross(normal.unwrap_or(conic.start.orbital_axes()[1])) * aside;
        let early = short * ground / (2.0 * conic.energy() + 2.0 * conic.mu / ground).sqrt();
        let east = body.place(end * ground, arrival.time.plus_seconds(-early)).longitude - longitude;
        let spin = body.spin.at(arrival.time).angular_velocity.dot(pole);
        let turn = wrapped(east + spin * arrival.time.seconds_since(expected));
        Mark { radius, normal, time: Some(expected.plus_seconds(turn / spin)) }
    }
}
