//! Flight while nothing can touch: fourth-order Runge–Kutta on position, velocity, attitude and spin.

use crate::{Controls, Local, Rigid, control_load, share_steering};
use nalgebra::{Matrix3, Quaternion, UnitQuaternion};
use worldline_craft::Vehicle;
use worldline_craft::aero::{Flow, Load};
use worldline_craft::buoyancy::Waterline;
use worldline_orbit::{Hull, State, Vector};
use worldline_planet::Body;

/// That of the sea, in kg/m³.
const WATER_DENSITY: f64 = 1025.0;

/// What the engines did during a step.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Burnt {
    /// The integral of thrust over mass.
    pub delta_v: f64,
    /// How long they ran.
    pub seconds: f64,
}

/// Moves the craft on by `seconds`, at most about a tick, and drains its tanks. `local` describes
/// the start, and `perturbation` is whatever gravity adds to the body's point mass.
///
/// The step is split wherever a tank runs dry or the cut-off falls, so neither is rounded to a tick.
pub fn fly(
    body: &Body,
    local: &Local,
    perturbation: Vector,
    rigid: &mut Rigid,
    vehicle: &mut Vehicle,
    controls: &Controls,
    seconds: f64,
) -> Burnt {
    let (start, mut burnt, mut left) = (rigid.state.position, Burnt::default(), seconds);
    let ambient = local.ambient(rigid, &body.air(local.altitude));
    let (pressure, [_, jets]) = (ambient.pressure, share_steering(vehicle, controls, ambient));
    let reach = vehicle.reach() + local.surface_velocity(rigid.state).norm() * seconds;
    let below = || local.ground(body);
    let water = (local.altitude - reach < body.terrain.highest()).then(below).and_then(|ground| ground.water);
    let water = water.filter(|level| local.altitude - reach < *level);
    let mut throttle = vehicle.affordable(controls.throttle);
    while left > 0.0 {
        let (mass, mass_flow) = (vehicle.mass().mass, vehicle.mass_flow(throttle));
        let exhaust_speed = if mass_flow > 0.0 { vehicle.thrust(throttle, pressure) / mass_flow } else { 0.0 };
        let to_cut_off = match controls.cut_off_after.filter(|_| exhaust_speed > 0.0 && throttle > 0.0) {
            Some(limit) => (-mass * libm::expm1((burnt.delta_v - limit) / exhaust_speed) / mass_flow).max(0.0),
            None => f64::INFINITY,
        };
        let span = left.min(to_cut_off).min(vehicle.time_to_dry(throttle));
        let forces = Forces {
            body,
            local,
            start,
            perturbation,
            water,
            vehicle,
            mass_flow,
            control: control_load(vehicle, &Controls { throttle, ..*controls }, ambient),
            inverse_inertia: vehicle.mass().inverse_inertia(),
        };
        forces.integrate(rigid, span);
        if mass_flow > 0.0 {
            vehicle.burn(throttle, span);
            burnt.delta_v -= exhaust_speed * libm::log1p(-mass_flow * span / mass);
            burnt.seconds += span;
        }
        if span == to_cut_off {
            throttle = 0.0;
        }
        left -= span;
    }
    if (jets != Vector::ZERO || controls.translate != Vector::ZERO) && vehicle.jet_force() > 0.0 {
        vehicle.fire_jets(controls.translate, jets, seconds);
    }
    burnt
}

struct Forces<'a> {
    body: &'a Body,
    local: &'a Local,
    /// Where `local` was found.
    start: Vector,
    perturbation: Vector,
    /// The altitude of the water, if the craft could reach it.
    water: Option<f64>,
    vehicle: &'a Vehicle,
    mass_flow: f64,
    control: Load,
    inverse_inertia: Matrix3<f64>,
}

/// A motion, or its rate of change.
#[derive(Clone, Copy)]
struct Motion {
    state: State,
    attitude: Quaternion<f64>,
    spin: Vector<Hull>,
}

impl Motion {
    fn plus(&self, rate: &Self, seconds: f64) -> Self {
        Self {
            state: self.state + rate.state * seconds,
            attitude: self.attitude + rate.attitude * seconds,
            spin: self.spin + rate.spin * seconds,
        }
    }

    fn rigid(&self) -> Rigid {
        Rigid { state: self.state, attitude: UnitQuaternion::new_normalize(self.attitude).into(), spin: self.spin }
    }
}

impl Forces<'_> {
    fn integrate(&self, rigid: &mut Rigid, span: f64) {
        let mut motion = Motion { state: rigid.state, attitude: *rigid.attitude.0, spin: rigid.spin };
        let steps = self.steps_needed(rigid, span);
        let h = span / steps;
        for t in (0..steps as u32).map(|step| f64::from(step) * h) {
            let k1 = self.rate(&motion, t);
            let k2 = self.rate(&motion.plus(&k1, 0.5 * h), t + 0.5 * h);
            let k3 = self.rate(&motion.plus(&k2, 0.5 * h), t + 0.5 * h);
            let k4 = self.rate(&motion.plus(&k3, h), t + h);
            motion = motion.plus(&k1.plus(&k2, 2.0).plus(&k3, 2.0).plus(&k4, 1.0), h / 6.0);
        }
        *rigid = motion.rigid();
    }

    /// More than one only for a fast spin, or for a light piece that air or water stops or turns within a tick.
    fn steps_needed(&self, rigid: &Rigid, span: f64) -> f64 {
        let mut quickest = 4.0 * rigid.spin.norm();
        if self.local.altitude < self.body.air_top() {
            let (speed, reach) = (self.local.surface_velocity(rigid.state).norm(), self.vehicle.reach());
            let area = self.vehicle.tumbling_drag_area();
            let slowing = 0.5 * self.body.air(self.local.altitude).density * speed * area / self.vehicle.mass().mass;
            // A parachute pulls at one point, and so stops a swing far sooner than it stops a fall.
            let leverage = if self.vehicle.canopies().is_empty() { 4.0 } else { 16.0 };
            quickest = quickest.max(leverage * slowing).max(0.5 * leverage * (slowing * speed / reach).sqrt());
        }
        if self.water.is_some() {
            let speed = self.local.surface_velocity(rigid.state).norm() + rigid.spin.norm() * self.vehicle.reach();
            let slowing =
                WATER_DENSITY * self.vehicle.structure().buoyancy().resistance(speed) / self.vehicle.mass().mass;
            quickest = quickest.max(4.0 * slowing);
        }
        (quickest * span).ceil().clamp(1.0, 1000.0)
    }

    fn rate(&self, motion: &Motion, elapsed: f64) -> Motion {
        let (rigid, mass) = (motion.rigid(), self.vehicle.mass());
        let State { position, velocity } = rigid.state;
        let radius_squared = position.norm_squared();
        let gravity = position * (-self.body.mu / (radius_squared * radius_squared.sqrt())) + self.perturbation;
        // Over one tick the surface below is as good as flat.
        let altitude = self.local.altitude + self.local.up.dot(position - self.start);
        let (air, structure, mut load) = (self.body.air(altitude), self.vehicle.structure(), self.control);
        if air.density > 0.0 {
            load += self.vehicle.air_load(&self.local.flow(&rigid, self.vehicle, &air));
        }
        if let Some(level) = self.water {
            let flow = Flow { density: WATER_DENSITY, ..self.local.flow(&rigid, self.vehicle, &air) };
            // Water lies level under gravity and the body's spin together.
            let weight = gravity - self.local.body_spin.cross(self.local.body_spin.cross(position));
            let up = rigid.attitude.inverse() * weight / -weight.norm();
            load +=
                structure.buoyancy().load(&flow, &Waterline { up, depth: level - altitude, gravity: weight.norm() });
        }
        let Load { force, torque } = load;
        let acceleration = gravity + rigid.attitude * force / (mass.mass - self.mass_flow * elapsed);
        Motion {
            state: State { position: velocity, velocity: acceleration },
            attitude: motion.attitude * Quaternion::from_imag(0.5 * rigid.spin.0),
            spin: (self.inverse_inertia * (torque - rigid.spin.cross(mass.angular_momentum(rigid.spin))).0).into(),
        }
    }
}
