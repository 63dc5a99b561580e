//! From the acceleration that guidance wants to a direction and a throttle, in air and with any engine.

use super::braking::least;
use super::goal::Spot;
use super::outfit;
use crate::Sense;
use crate::attitude::Target;
use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_craft::aero::Flow;
use worldline_flight::{Controls, Local, Situation, TICK_SECONDS};
use worldline_orbit::{State, Vector};
use worldline_planet::Air;

/// The furthest that a craft is held across a strong wind, in radians.
const MOST_ACROSS: f64 = 0.2;

/// A craft's motion over the ground, unrolled flat.
#[derive(Debug, Clone, Copy)]
pub(super) struct Approach {
    pub up: Vector,
    /// Above the ellipsoid.
    pub altitude: f64,
    pub velocity: Vector,
    pub local: Local,
    pub position: Vector,
    mu: f64,
}

impl Approach {
    pub fn of(situation: &Situation) -> Self {
        Self::new(situation.body.mu, situation.local, situation.rigid.state)
    }

    pub fn new(mu: f64, local: Local, state: State) -> Self {
        Self {
            up: local.up,
            altitude: local.altitude,
            velocity: local.surface_velocity(state),
            local,
            position: state.position,
            mu,
        }
    }

    /// The level way to a spot, as long as the arc.
    pub fn offset(&self, spot: &Spot) -> Vector {
        let there = self.local.inertial_from_fixed * spot.position;
        let angle = there.angle_to(self.position);
        (there - self.position).across(self.up) * if angle > 1e-6 { angle / libm::sin(angle) } else { 1.0 }
    }

    /// How the level and upward velocities would change without thrust, `rise` metres higher at this velocity.
    pub fn drift(&self, rise: f64, velocity: Vector) -> Vector {
        let (position, spin, level) = (self.position + self.up * rise, self.local.body_spin, velocity.across(self.up));
        let radius = position.norm();
        let curving = (self.up * level.norm_squared() - level * velocity.dot(self.up)) / radius;
        position * (-self.mu / (radius * radius * radius)) - spin.cross(velocity * 2.0 + spin.cross(position)) + curving
    }

    /// What a craft at rest `below` metres lower weighs, for each kilogram.
    pub fn gravity(&self, below: f64) -> f64 {
        (-self.drift(-below, Vector::ZERO).dot(self.up)).max(1e-5)
    }
}

/// The air's force on a craft that falls tail first, for each kilogram.
pub(super) struct Airflow {
    /// Against the velocity.
    pub upwind: Vector,
    pub drag: f64,
}

/// The air's force on a craft that falls tail first, `lean` radians from the wind and trimmed by its fins, for each
/// kilogram: against its velocity, and towards the side that its nose leans to.
pub(super) fn tail_first(vehicle: &Vehicle, air: &Air, speed: f64, lean: f64) -> [f64; 2] {
    let ((sine, cosine), centre, aerodynamics) =
        (libm::sincos(lean), vehicle.mass().centre, vehicle.structure().aerodynamics());
    let (way, surfaces) = (Vector::new(-cosine, sine, 0.0), &aerodynamics.control_surfaces);
    let flow =
        Flow { centre, velocity: way * speed, spin: Vector::ZERO, density: air.density, sound_speed: air.sound_speed };
    let (mut load, authority) = (aerodynamics.load(&flow), surfaces.authority(centre).0.z);
    if authority > 0.0 {
        let pressure = 0.5 * air.density * speed * speed;
        load += surfaces.load(Vector::Z * (-load.torque.0.z / authority).clamp(-pressure, pressure), centre);
    }
    [-way, Vector::new(sine, cosine, 0.0)].map(|axis| load.force.dot(axis) / vehicle.mass().mass)
}

impl Airflow {
    pub fn of(Sense { situation, vehicle, .. }: &Sense) -> Self {
        let upwind = (-situation.surface_velocity()).direction().unwrap_or(situation.local.up);
        let felt = situation.rigid.attitude * situation.air_load(vehicle).force / vehicle.mass().mass;
        Self { upwind, drag: felt.dot(upwind) }
    }

    /// Where to point for this acceleration across the wind. Thrust and drag push the way that the nose leans, and the
    /// body's lift, which grows faster, the other way.
    pub fn lean(&self, Sense { situation, vehicle, .. }: &Sense, wanted: Vector, thrust: f64) -> Vector {
        let (wanted, speed) = (wanted.across(self.upwind), situation.surface_velocity().norm());
        let Some(side) = wanted.direction() else { return self.upwind };
        let cost = |lean: f64| {
            let short = thrust * lean + tail_first(vehicle, &situation.air, speed, lean)[1] - wanted.norm();
            libm::hypot(short, 0.15 * (thrust + self.drag) * lean)
        };
        let (sine, cosine) = libm::sincos(least(-MOST_ACROSS, MOST_ACROSS, 10, cost).0);
        self.upwind * cosine + side * sine
    }
}

/// An engine that cannot be throttled low enough is lit and cut in turn, so that it gives what is asked on average.
/// On a very small body, thrusters do its work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pulses {
    /// The delta-v asked for and not yet given.
    owed: f64,
    lit: bool,
}

impl Pulses {
    /// `slack` is the error of speed that the pulses may cause.
    pub fn controls(&mut self, sense: &Sense, nose: Vector, wanted: f64, slack: f64) -> Controls {
        let [most, least] = outfit::accelerations(sense.vehicle, sense.situation.air.pressure);
        let (pulsing, jets) = (wanted < least, sense.vehicle.jet_force() / sense.vehicle.mass().mass);
        if pulsing && jets > wanted.max(3.0 * sense.situation.weight(1.0)) {
            let steer = Target::along(nose).steering(sense, 0.0).steer;
            return Controls { steer, translate: Vector::X * (wanted / jets), ..Controls::default() };
        }
        self.owed =
            if pulsing { (self.owed + wanted * TICK_SECONDS - sense.delta_v_gained).clamp(-slack, slack) } else { 0.0 };
        self.lit = !pulsing || if self.lit { self.owed > -0.9 * slack } else { self.owed > 0.9 * slack };
        let vacuum = sense.vehicle.thrust(1.0, 0.0) / sense.vehicle.mass().mass;
        let throttle =
            if self.lit && most > 0.0 { (1.0 - (most - wanted) / vacuum).clamp(f64::MIN_POSITIVE, 1.0) } else { 0.0 };
        let steer = Target::along(nose).steering(sense, throttle).steer;
        Controls { throttle, steer, cut_off_after: pulsing.then_some(self.owed + slack), ..Controls::default() }
    }
}
