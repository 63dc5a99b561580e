//! Where a craft would come down through the air, as a point mass that keeps its tail to the wind.

use super::outfit::{entry_form, is_due, windward};
use crate::Sense;
use crate::sketch::{Point, Sketch};
use worldline_craft::aero::Flow;
use worldline_craft::{Parachute, Vehicle};
use worldline_flight::boundary::floor;
use worldline_orbit::conic::Crossing;
use worldline_orbit::{Fixed, Instant, State, Vector};
use worldline_planet::Body;

const MOST_STEPS: usize = 4000;
/// The simulation's own coasts are followed to within this many seconds of the air.
const LAST_STRETCH: f64 = 300.0;
/// A parachute needs this many seconds, once it is full.
const HANGING: f64 = 30.0;
/// Terrain is sampled this coarsely, in metres.
const GROUND_SCALE: f64 = 2e3;

pub(crate) struct Faller<'a> {
    sketch: Sketch<'a>,
    /// As it meets the air.
    pub vehicle: Vehicle,
    windward: f64,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fall {
    pub end: Vector<Fixed>,
    pub time: Instant,
    /// False if it leaves the air again, or never reaches it.
    pub lands: bool,
    /// Whether it climbs again after the air has begun to slow it.
    pub skips: bool,
    /// Whether it meets the ground before any of its parachutes has done its work.
    pub hurried: bool,
    /// The air's greatest deceleration.
    pub peak: f64,
}

/// Seconds until a path comes down to where craft leave the rails; zero if it is there already.
pub(crate) fn time_to_floor(point: &Point) -> Option<f64> {
    let (radius, State { position, velocity }) = (floor(point.body), point.state);
    let stays_below = || position.dot(velocity) < 0.0 || point.conic().apoapsis().is_some_and(|top| top <= radius);
    if position.norm() <= radius && stays_below() {
        Some(0.0)
    } else {
        point.conic().time_to_radius(radius, Crossing::Inbound)
    }
}

impl<'a> Faller<'a> {
    pub fn new(sense: &Sense<'a>) -> Self {
        Self { sketch: Sketch::new(sense), vehicle: entry_form(sense.vehicle), windward: windward(sense.vehicle) }
    }

    pub fn coast(&self, from: Point<'a>, time: Instant) -> Point<'a> {
        self.sketch.coast(from, time)
    }

    /// Shortly before the air, or before the periapsis if that is above it.
    pub fn near_air(&self, mut point: Point<'a>) -> Point<'a> {
        for _ in 0..6 {
            let left = time_to_floor(&point).or(point.conic().time_to_periapsis()).unwrap_or(0.0);
            if left < LAST_STRETCH || point.state.position.norm() < floor(point.body) {
                break;
            }
            point = self.coast(point, point.time.plus_seconds(left - (0.1 * left).max(0.5 * LAST_STRETCH)));
        }
        point
    }

    pub fn fall(&self, from: Point<'a>) -> Fall {
        self.watch(from, self.vehicle.mass().mass, |_, _, _| {})
    }

    /// Tells `look` the seconds gone, the height above the ground and the state at each step.
    pub fn watch(&self, from: Point<'a>, mass: f64, mut look: impl FnMut(f64, f64, State<Fixed>)) -> Fall {
        let Point { body, time, state } = self.near_air(from);
        let orientation = body.spin.at(time);
        let (spin, mut state) =
            (orientation.inertial_from_fixed.inverse() * orientation.angular_velocity, orientation.to_fixed(state));
        let mut fall = Fall { end: state.position, time, lands: false, skips: false, hurried: false, peak: 0.0 };
        let opened =
            |set: usize| Some(-self.vehicle.conditions()[set].travel).filter(|_| self.vehicle.conditions()[set].on);
        let mut canopies: Vec<_> = self
            .vehicle
            .parachutes()
            .map(|(set, parachute)| (parachute, self.vehicle.structure().sets()[set].parts.len() as f64, opened(set)))
            .collect();
        let (mut seconds, mut slowed, mut last) = (0.0, false, None::<(f64, f64, Vector<Fixed>)>);
        for _ in 0..MOST_STEPS {
            let (altitude, up) = body.shape.altitude_and_up(state.position);
            let ground = if altitude < body.terrain.highest() + 5e3 {
                body.terrain.at_scale(up, GROUND_SCALE).surface()
            } else {
                0.0
            };
            let (height, speed, climb, air) =
                (altitude - ground, state.velocity.norm(), state.velocity.dot(up), body.air(altitude));
            (fall.end, fall.time) = (state.position, time.plus_seconds(seconds));
            if height <= 0.0 {
                let (before, above, position) = last.unwrap_or((seconds, 1.0, state.position));
                let share = above / (above - height);
                let end = position + (state.position - position) * share;
                let hangs = |(parachute, _, opened): &(Parachute, _, Option<f64>)| {
                    opened.is_some_and(|at| seconds - at > parachute.time_to_fill() + HANGING)
                };
                fall.hurried = !canopies.is_empty() && !canopies.iter().any(hangs);
                return Fall { end, time: time.plus_seconds(before + (seconds - before) * share), lands: true, ..fall };
            }
            look(seconds, height, state);
            let (pressure, mach) = (0.5 * air.density * speed * speed, speed / air.sound_speed);
            for (parachute, _, opened) in &mut canopies {
                *opened =
                    opened.or((climb < 0.0 && is_due(parachute, height, speed, pressure, mach)).then_some(seconds));
            }
            let spread = |at: f64| -> f64 {
                canopies
                    .iter()
                    .filter_map(|(parachute, count, opened)| Some(count * parachute.drag_area_after(at - (*opened)?)))
                    .sum()
            };
            let rate = |after: f64, state: State<Fixed>| State {
                position: state.velocity,
                velocity: self.pull(body, state, spin) + self.drag(body, state, spread(seconds + after)) / mass,
            };
            let braking = self.drag(body, state, spread(seconds + 1.0)).norm() / mass;
            fall.peak = fall.peak.max(braking);
            let orbital = speed * speed > 0.3 * body.mu / state.position.norm();
            fall.skips |= slowed && climb > 0.0 && orbital;
            slowed |= climb < 0.0 && air.density > 0.0;
            if climb > 0.0 && altitude > body.air_top() && (slowed || seconds > 2.0 * LAST_STRETCH) && orbital {
                break;
            }
            // Under a parachute or in deep air, the rest is a long fall straight down.
            let steady = spread(seconds) > 0.0 || (height > LAST_STRETCH * speed && climb < 0.0 && pressure > 10.0);
            if steady && state.velocity.across(up).norm() < 0.01 * speed {
                return Fall { time: fall.time.plus_seconds(height / speed), lands: true, ..fall };
            }
            let depth = if air.density > 0.0 { 0.02 * body.air_top() } else { f64::INFINITY };
            let h = (0.1 * speed / braking).min(depth.min(0.25 * height + 50.0) / climb.abs()).clamp(0.05, 10.0);
            let k1 = rate(0.0, state);
            let k2 = rate(0.5 * h, state + k1 * (0.5 * h));
            let k3 = rate(h, state + (k2 * 2.0 - k1) * h);
            // Kutta's third-order rule.
            (last, state, seconds) =
                (Some((seconds, height, state.position)), state + (k1 + k2 * 4.0 + k3) * (h / 6.0), seconds + h);
        }
        fall
    }

    /// Gravity, and the forces of the turning frame.
    fn pull(&self, body: &Body, State { position, velocity }: State<Fixed>, spin: Vector<Fixed>) -> Vector<Fixed> {
        let (squared, z) = (position.norm_squared(), position.0.z);
        let bulge = body
            .oblateness
            .filter(|_| self.sketch.is_precise())
            .map_or(0.0, |oblateness| 1.5 * oblateness.bulge() / squared);
        let gravity = position * (1.0 + bulge * (1.0 - 5.0 * z * z / squared)) + Vector::Z * (2.0 * bulge * z);
        gravity * (-body.mu / (squared * squared.sqrt())) - spin.cross(velocity * 2.0 + spin.cross(position))
    }

    fn drag(&self, body: &Body, state: State<Fixed>, canopy_area: f64) -> Vector<Fixed> {
        let (air, speed) = (body.air(body.shape.altitude_and_up(state.position).0), state.velocity.norm());
        if air.density == 0.0 || speed == 0.0 {
            return Vector::ZERO;
        }
        let (centre, velocity) = (self.vehicle.mass().centre, Vector::X * (-speed * self.windward));
        let flow = Flow { centre, velocity, spin: Vector::ZERO, density: air.density, sound_speed: air.sound_speed };
        let hull = self.vehicle.structure().aerodynamics().load(&flow).force.0.x.abs();
        state.velocity * -(hull / speed + 0.5 * air.density * speed * canopy_area)
    }

    /// Whether the craft comes down in one pass, and is not crushed.
    pub fn survives(&self, fall: &Fall) -> bool {
        let bears =
            self.vehicle.structure().parts().iter().map(|part| part.limits.acceleration).fold(f64::INFINITY, f64::min);
        fall.lands && fall.peak < 0.8 * bears
    }
}
