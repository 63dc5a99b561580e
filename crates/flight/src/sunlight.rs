//! Whether the Sun shines on a craft, and the charge that follows from it over any length of time.
//!
//! The Sun is a point, and only the body whose sphere of influence the craft is in casts a shadow.

use std::f64::consts::PI;
use worldline_craft::Vehicle;
use worldline_input::quantity::AU;
use worldline_orbit::{BodyId, Instant, State, Vector};
use worldline_planet::{Body, System};

/// The Sun is taken to stand still for this many seconds, or for this share of a longer span.
const SUN_HELD: (f64, f64) = (86_400.0, 1.0 / 400.0);
/// The edge of a shadow is found to this many radians of the craft's path.
const EDGE: f64 = 1e-3;

/// Where the Sun is from the body's centre.
pub fn sun_from(system: &System, body: &Body, now: Instant) -> Vector {
    system.state(BodyId::SUN, body.id, now).position
}

/// The angle by which the Sun stands clear of the body's limb, seen from `position`; negative in shadow.
pub fn clearance(body: &Body, position: Vector, sun: Vector) -> f64 {
    if body.id == BodyId::SUN {
        return PI;
    }
    (sun - position).angle_to(-position) - libm::asin((body.shape.equatorial_radius() / position.norm()).min(1.0))
}

/// The light that falls there, as a share of that at 1 au.
pub fn strength(body: &Body, position: Vector, sun: Vector) -> f64 {
    if clearance(body, position, sun) > 0.0 { AU * AU / (sun - position).norm_squared() } else { 0.0 }
}

/// A craft's way about one body.
pub struct Course<'a> {
    pub body: &'a Body,
    pub state_at: &'a dyn Fn(Instant) -> State,
    /// If it repeats.
    pub period: Option<f64>,
}

/// What a stretch of time does to any charge: adds `gain`, and then keeps it within `range`.
#[derive(Clone, Copy)]
struct Effect {
    gain: f64,
    range: [f64; 2],
}

impl Effect {
    fn repeated(self, times: f64, charge: f64) -> f64 {
        let within = |charge: f64| charge.clamp(self.range[0], self.range[1]);
        within(within(charge + self.gain) + (times - 1.0) * self.gain)
    }
}

/// The vehicle's charge at `to`, given that it is as it was at `from`. `in_shadow` is its net power without the Sun.
pub fn charge_after(
    system: &System,
    course: &Course,
    vehicle: &Vehicle,
    in_shadow: f64,
    from: Instant,
    to: Instant,
) -> f64 {
    let (capacity, solar, span) = (vehicle.battery_capacity(), vehicle.solar_power(), to.seconds_since(from));
    let mut charge = vehicle.charge();
    if solar == 0.0 || (in_shadow >= 0.0 && charge >= capacity) {
        return (charge + in_shadow * span).clamp(0.0, capacity);
    }
    let chunks = (span / SUN_HELD.0.max(span * SUN_HELD.1)).ceil();
    for chunk in 0..chunks as u32 {
        let (start, length) = (from.plus_seconds(span * f64::from(chunk) / chunks), span / chunks);
        let sun = sun_from(system, course.body, start.plus_seconds(0.5 * length));
        let effect_of = |seconds: f64| {
            let (mut effect, mut elapsed) = (Effect { gain: 0.0, range: [0.0, capacity] }, 0.0);
            while elapsed < seconds {
                let State { position, velocity } = (course.state_at)(start.plus_seconds(elapsed));
                let (radius, clear) = (position.norm(), clearance(course.body, position, sun).abs());
                let speed = velocity.norm().max(course.period.map_or(0.0, |period| PI * radius / period));
                let step = ((0.5 * clear).clamp(EDGE, 0.25) * radius / speed).min(seconds - elapsed);
                let gain = (in_shadow + solar * strength(course.body, position, sun)) * step;
                effect = Effect {
                    gain: effect.gain + gain,
                    range: effect.range.map(|end| (end + gain).clamp(0.0, capacity)),
                };
                elapsed += step.max(1e-6);
            }
            effect
        };
        let mut left = length;
        if let Some(period) = course.period.filter(|period| *period < length) {
            let turns = (length / period).floor();
            (charge, left) = (effect_of(period).repeated(turns, charge), length - turns * period);
        }
        charge = effect_of(left).repeated(1.0, charge);
    }
    charge
}
