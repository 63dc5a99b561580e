//! From orbit to three times the speed of sound, at a high angle of attack.
//!
//! The range of an equilibrium glide fixes the drag that the craft should feel at each speed. It banks to sink or rise
//! to air of that density, and towards whichever side the runway is on.

use super::polar::{Bank, Polar};
use crate::Sense;
use crate::attitude::Target;
use crate::descent::Spot;
use crate::descent::deorbit::{self, Deorbit, Wish};
use crate::descent::fall::Faller;
use crate::orbital::ellipse::angle_about;
use crate::sketch::Point;
use serde::{Deserialize, Serialize};
use worldline_orbit::conic::Crossing;
use worldline_orbit::{Instant, Rotation};

pub(super) const LEAST_MACH: f64 = 3.0;
/// The share of its lift that a craft plans to spend on holding itself up. The rest is for steering.
const PLANNED_LIFT: f64 = 0.75;
/// The share of gravity that is added to what the wings must bear, so that the range is finite at orbital speed.
const BIAS: f64 = 0.15;
const MOST_GRAVITIES: f64 = 3.0;
/// The bank is reversed when the runway is this far to the other side, in radians.
const DEADBAND: f64 = 0.28;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Hypersonic {
    to_the_left: bool,
}

/// The range, for a ratio of lift to drag of 1, of a glide from `speed` to a stop; and the lift that it starts with.
fn unit_glide(mu: f64, radius: f64, speed: f64) -> (f64, f64) {
    let weight = (1.0 + BIAS) * mu / (radius * radius);
    let lift = (weight - speed * speed / radius).max(0.5 * BIAS * weight);
    (0.5 * radius * libm::log(weight / lift), lift)
}

pub(super) fn plan(sense: &Sense, polar: &Polar, goal: Spot, latest: Instant) -> Result<Deorbit, String> {
    let (body, point, surface) = (sense.situation.body, polar.highest(), goal.position.norm());
    let speed = (body.mu / body.outer_radius()).sqrt();
    // The glide begins where the wings can first bear what they must.
    let (range, lift) = unit_glide(body.mu, surface, 0.97 * speed);
    let too_thin = |altitude: f64| 0.5 * body.air(altitude).density * speed * speed * point.lift * PLANNED_LIFT < lift;
    let altitude = crate::solve::bisect(0.0, body.air_top(), too_thin);
    let land = |after: Point| {
        let conic = after.conic();
        let seconds =
            conic.time_to_radius(surface + altitude, Crossing::Inbound).or(conic.time_to_periapsis()).unwrap_or(0.0);
        let onwards = Rotation::by(after.state.orbital_axes()[1] * (PLANNED_LIFT * point.ratio() * range / surface));
        (onwards * conic.after(seconds).position, after.time.plus_seconds(seconds))
    };
    let cross_range = Some((0.03 * point.ratio() * point.ratio()).min(0.25));
    let wish = Wish {
        goal: Some(goal),
        periapsis: surface + 0.4 * altitude,
        spare: sense.vehicle.delta_v(),
        cross_range,
        latest,
    };
    deorbit::plan(sense, &Faller::new(sense), wish, land)
}

impl Hypersonic {
    /// `spared` is the range to leave for the slow glide.
    pub fn target(&mut self, sense: &Sense, polar: &Polar, bank: &mut Bank, goal: Spot, spared: f64) -> Target {
        let (situation, point) = (sense.situation, polar.highest());
        let (state, up, velocity, pressure) =
            (situation.rigid.state, situation.local.up, situation.surface_velocity(), situation.dynamic_pressure());
        if !situation.in_air() {
            return bank.target(sense, 0.0, point);
        }
        let (there, radius, speed) =
            (situation.local.inertial_from_fixed * goal.position, state.position.norm(), velocity.norm());
        let mut range = there.angle_to(state.position);
        let mut rightward = angle_about(up, there, velocity);
        if rightward.abs() > 2.0 && range > 1.5 {
            (range, rightward) = (std::f64::consts::TAU - range, angle_about(up, -there, velocity));
        }
        let glide = |speed| unit_glide(situation.body.mu, radius, speed);
        let ((whole, lift), (last, _)) = (glide(speed), glide(0.9 * LEAST_MACH * situation.air.sound_speed));
        let gravity = situation.weight(1.0);
        let drag = (lift * (whole - last).max(1.0) / (range * radius - spared).max(1e3))
            .min(0.9 * MOST_GRAVITIES * gravity / point.ratio());

        let scale_height = situation.air.pressure / (situation.air.density * gravity);
        let excess = libm::log(pressure * point.drag / drag).clamp(-1.5, 1.5);
        let climb = scale_height * (0.012 * excess - 2.0 * pressure * point.drag / speed);
        let needed = gravity - state.velocity.across(up).norm_squared() / radius + 0.04 * (climb - velocity.dot(up));
        if rightward.abs() > DEADBAND || pressure * point.lift < 0.01 * gravity {
            self.to_the_left = rightward < 0.0;
        }
        let most = if pressure * point.lift < 0.02 * gravity { 0.0 } else { 1.45 };
        let size =
            libm::acos((needed / (pressure * point.lift)).clamp(0.0, 1.0)).max(rightward.abs().min(0.5)).min(most);
        // While it rolls from one side to the other it sheds lift, which would throw it upward.
        let in_turn = if libm::cos(bank.0) > libm::cos(size) + 0.05 {
            needed.max(0.0) / libm::cos(bank.0)
        } else {
            f64::INFINITY
        };
        let point = polar.with_lift(in_turn.min(MOST_GRAVITIES * gravity) / pressure);
        bank.target(sense, if self.to_the_left { -size } else { size }, point)
    }
}
