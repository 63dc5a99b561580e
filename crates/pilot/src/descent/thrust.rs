//! From the acceleration that guidance wants to a direction and a throttle, in air and with any engine.

use super::goal::Spot;
use super::outfit;
use crate::Sense;
use crate::attitude::Target;
use serde::{Deserialize, Serialize};
use worldline_craft::aero::Flow;
use worldline_flight::{Controls, Local, Situation, TICK_SECONDS};
use worldline_orbit::{State, Vector};

/// The furthest that a craft is held across a strong wind, in radians.
const MOST_ACROSS: f64 = 0.15;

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
    /// For each radian that the nose leans from `upwind`. It pushes the other way.
    pub lift: f64,
}

impl Airflow {
    pub fn of(Sense { situation, vehicle, .. }: &Sense) -> Self {
        let (velocity, air) = (situation.surface_velocity(), situation.air);
        let upwind = (-velocity).direction().unwrap_or(situation.local.up);
        if !situation.in_air() {
            return Self { upwind, drag: 0.0, lift: 0.0 };
        }
        let (centre, way) = (vehicle.mass().centre, Vector::new(-0.995, 0.1, 0.0));
        let flow = Flow {
            centre,
            velocity: way * velocity.norm(),
            spin: Vector::ZERO,
            density: air.density,
            sound_speed: air.sound_speed,
        };
        let force = vehicle.structure().aerodynamics().load(&flow).force / vehicle.mass().mass;
        let felt = situation.rigid.attitude * situation.air_load(vehicle).force / vehicle.mass().mass;
        Self { upwind, drag: felt.dot(upwind), lift: -force.dot(Vector::new(0.1, 0.995, 0.0)) / 0.1 }
    }

    /// Where to point for this acceleration across the wind. Leaning turns the thrust one way and the lift the other,
    /// so where the two are about equal it is of no use.
    pub fn lean(&self, wanted: Vector, thrust: f64) -> Vector {
        let (response, blur) = (thrust - self.lift, 0.3 * thrust + 1e-3);
        let lean = wanted.across(self.upwind) * (response / (response * response + blur * blur));
        let most = MOST_ACROSS * (1.0 + thrust / self.lift.abs().max(1e-9) / 4.0);
        let nose = self.upwind + lean * (most / lean.norm()).min(1.0);
        nose / nose.norm()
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
