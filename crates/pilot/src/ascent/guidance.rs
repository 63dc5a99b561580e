//! Closed-loop guidance above the thick air: linear-tangent steering (Lawden), found by shooting.
//!
//! The flight is reduced to its plane, and integrated over delta-v rather than time, so that stage
//! boundaries and the cut-off need no search of their own.

use nalgebra::{Matrix3, Vector3, Vector5};
use serde::{Deserialize, Serialize};
use worldline_craft::Phase;
use worldline_planet::Body;

/// Engines are throttled, as far as they can be, to stay below this many times the surface gravity.
const MOST_GRAVITIES: f64 = 4.6;
/// In m/s of delta-v.
const LONGEST_STEP: f64 = 700.0;
/// Weighs a miss in radius against a miss in speed, in seconds.
const RADIUS_WEIGHT: f64 = 100.0;
/// In m/s.
const TOLERANCE: f64 = 0.05;

/// Motion within the plane of the flight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Planar {
    pub radius: f64,
    pub climb: f64,
    /// Horizontal and inertial.
    pub speed: f64,
}

/// Where powered flight ends: level, at the periapsis of the first orbit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Insertion {
    pub radius: f64,
    pub speed: f64,
}

/// Pitch above the local horizon such that tan(pitch) = `slope` + `slope_rate` × t.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Law {
    pub slope: f64,
    pub slope_rate: f64,
    /// From now to cut-off.
    pub delta_v: f64,
    pub duration: f64,
    /// The lowest radius on the way.
    pub lowest: f64,
}

/// A phase of burning in vacuum.
#[derive(Debug, Clone, Copy)]
pub struct Leg {
    start_mass: f64,
    delta_v: f64,
    exhaust_speed: f64,
    thrust: f64,
    least_thrust: f64,
    most_acceleration: f64,
}

pub struct Problem<'a> {
    pub mu: f64,
    pub start: Planar,
    pub legs: &'a [Leg],
    /// The cosine of the yaw that steers into the plane.
    pub in_plane: f64,
    pub goal: Insertion,
}

/// It spares the craft on a large body, and on a small one leaves time to climb before the speed is reached.
pub fn most_acceleration(body: &Body) -> f64 {
    let radius = body.shape.equatorial_radius();
    MOST_GRAVITIES * body.mu / (radius * radius)
}

impl Law {
    /// The same law, later on.
    pub fn after(self, seconds: f64, delta_v: f64) -> Self {
        Self {
            slope: self.slope + self.slope_rate * seconds,
            delta_v: self.delta_v - delta_v,
            duration: self.duration - seconds,
            ..self
        }
    }
}

impl Leg {
    /// The phases, then an endless one, so that a craft that falls short can be told by how much.
    pub fn all(phases: &[Phase], body: &Body) -> Vec<Self> {
        let most_acceleration = most_acceleration(body);
        let leg = |phase: &Phase| Self {
            start_mass: phase.start_mass,
            delta_v: phase.delta_v(0.0),
            exhaust_speed: phase.exhaust_speed(),
            thrust: phase.vacuum_thrust,
            least_thrust: phase.least_thrust,
            most_acceleration,
        };
        let thrust =
            phases.last().map_or(0.0, |last| leg(last).acceleration(last.end_mass)).max(0.25 * most_acceleration);
        let endless = Self {
            start_mass: 1.0,
            delta_v: f64::INFINITY,
            exhaust_speed: f64::INFINITY,
            thrust,
            least_thrust: thrust,
            most_acceleration,
        };
        phases.iter().map(leg).chain([endless]).collect()
    }

    fn acceleration(&self, mass: f64) -> f64 {
        (self.thrust / mass).min(self.most_acceleration).max(self.least_thrust / mass)
    }
}

impl Problem<'_> {
    /// Starts from `near` if there is one, then from rough guesses. `None` if none of them converges.
    pub fn solve(&self, near: Option<Law>) -> Option<Law> {
        near.and_then(|near| self.newton(near)).or_else(|| {
            let rough = self.rough_guess();
            let steady = |slope: f64| Law { slope, slope_rate: -slope / rough.duration, ..rough };
            [rough, steady(0.4), steady(0.0), steady(1.2)].into_iter().find_map(|guess| self.newton(guess))
        })
    }

    fn newton(&self, guess: Law) -> Option<Law> {
        let mut x = Vector3::new(guess.slope, guess.slope_rate, guess.delta_v.max(1.0));
        let (mut miss, mut law) = self.shoot(x);
        for _ in 0..40 {
            if miss.norm() < TOLERANCE {
                return Some(law);
            }
            let nudges = [1e-5, 1e-5 / law.duration, 1e-2];
            let column = |i: usize| (self.shoot(x + Vector3::ith(i, nudges[i])).0 - miss) / nudges[i];
            let mut step = -(Matrix3::from_columns(&[0, 1, 2].map(column)).try_inverse()? * miss);
            let stride = step.x.abs().max((step.x + step.y * law.duration).abs()).max(3.0 * step.z.abs() / x.z);
            step /= stride.max(1.0);
            let trials = std::iter::successors(Some(step), |step| Some(step * 0.5)).take(8);
            (x, (miss, law)) =
                trials.map(|step| (x + step, self.shoot(x + step))).find(|(_, trial)| trial.0.norm() < miss.norm())?;
        }
        None
    }

    /// Flies level to find the duration, then asks for the vertical acceleration, linear in time,
    /// that would meet the goal.
    fn rough_guess(&self) -> Law {
        let Planar { radius, climb, speed } = self.start;
        let delta_v = 1.05 * libm::hypot(self.goal.speed - speed, climb).max(10.0);
        let (_, level) = self.shoot(Vector3::new(0.0, 0.0, delta_v));
        let (t, rise) = (level.duration, self.goal.radius - radius);
        let weight = self.mu / (radius * radius) - speed * speed / radius;
        let slope = |vertical: f64| (vertical * t / delta_v).clamp(-1.0, 1.5);
        let (first, last) =
            (slope(6.0 * rise / (t * t) - 4.0 * climb / t + weight), slope(-6.0 * rise / (t * t) + 2.0 * climb / t));
        Law { slope: first, slope_rate: (last - first) / t, ..level }
    }

    /// Flies the law (slope, slope rate, delta-v), and returns the miss.
    fn shoot(&self, x: Vector3<f64>) -> (Vector3<f64>, Law) {
        // Time, radius, climb, speed and mass.
        let mut y = Vector5::new(0.0, self.start.radius, self.start.climb, self.start.speed, 0.0);
        let (mut left, mut lowest) = (x.z, self.goal.radius);
        for leg in self.legs {
            let rate = |y: &Vector5<f64>| {
                let [t, r, climb, speed, mass] = (*y).into();
                let (dt, slope) = (1.0 / leg.acceleration(mass), x.x + x.y * t);
                let (cosine, inverse_r) = (1.0 / (1.0 + slope * slope).sqrt(), 1.0 / r);
                let climb_rate = slope * cosine + (speed * speed - self.mu * inverse_r) * inverse_r * dt;
                Vector5::new(
                    dt,
                    climb * dt,
                    climb_rate,
                    self.in_plane * cosine - climb * speed * inverse_r * dt,
                    -mass / leg.exhaust_speed,
                )
            };
            let delta_v = left.min(leg.delta_v);
            let steps = (delta_v / LONGEST_STEP).ceil().clamp(1.0, 100.0);
            let h = delta_v / steps;
            y[4] = leg.start_mass;
            for _ in 0..steps as u32 {
                let k1 = rate(&y);
                let k2 = rate(&(y + k1 * (0.5 * h)));
                let k3 = rate(&(y + k2 * (0.5 * h)));
                let k4 = rate(&(y + k3 * h));
                y += (k1 + (k2 + k3) * 2.0 + k4) * (h / 6.0);
                if y[2] < 0.0 {
                    lowest = lowest.min(y[1]);
                }
            }
            left -= delta_v;
            if left <= 0.0 {
                break;
            }
        }
        let miss = Vector3::new((y[1] - self.goal.radius) / RADIUS_WEIGHT, y[2], y[3] - self.goal.speed);
        (miss, Law { slope: x.x, slope_rate: x.y, delta_v: x.z, duration: y[0], lowest })
    }
}
