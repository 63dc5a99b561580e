//! The last stretch under power: a steady slowing to the ground, while the craft moves over its spot and rights itself.

use super::goal::Spot;
use super::outfit::{self, lower_gear};
use super::thrust::{Airflow, Approach, Pulses};
use crate::attitude::accelerations;
use crate::decision::{Outcome, Progress};
use crate::{Decision, Note, Sense};
use serde::{Deserialize, Serialize};
use worldline_orbit::{Instant, Vector};

/// The shortest time, in seconds, in which a nimble craft is asked to take out a level error.
const QUICKEST: f64 = 8.0;
/// An error in the rate of sinking is taken out at this rate, each second.
const SINK_GAIN: f64 = 1.0;
/// In rad/s.
const SWING_RATE: f64 = 0.06;
/// Legs come down this many seconds before the ground.
const GEAR_LEAD: f64 = 12.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Touchdown {
    spot: Spot,
    slope: Slope,
    /// When the craft should be still over the spot.
    level_by: Instant,
    /// Whether any other spot would do as well.
    anywhere: bool,
    gear_down: bool,
    pulses: Pulses,
    pub height: f64,
}

/// How the rate of sinking is to fall with height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Slope {
    /// The upward acceleration from thrust less gravity.
    pub slowing: f64,
    /// That from the air, over the square of the speed.
    pub drag: f64,
}

impl Slope {
    pub fn airless(slowing: f64) -> Self {
        Self { slowing, drag: 0.0 }
    }

    /// The square of the speed that can be lost in this height.
    pub fn sink_squared(&self, height: f64) -> f64 {
        let drag = self.drag.max(1e-12);
        self.slowing * libm::expm1((2.0 * drag * height.max(0.0)).min(20.0)) / drag
    }

    fn time_to_stop(&self, sink: f64) -> f64 {
        let rate = (self.slowing * self.drag.max(1e-12)).sqrt();
        libm::atan(sink * rate / self.slowing) / rate
    }
}

/// Gentle enough not to bounce, in m/s.
fn contact_speed(gravity: f64) -> f64 {
    (0.7 * gravity.sqrt()).clamp(0.05, 1.2)
}

/// Of the lowest foot above the ground below it, or of the whole craft while it is high.
fn clearance(Sense { situation, vehicle, .. }: &Sense) -> f64 {
    let (body, rigid, local) = (situation.body, &situation.rigid, &situation.local);
    let hull = local.altitude - situation.ground().surface() - vehicle.reach_along(-Vector::X);
    let foot = |foot: worldline_craft::Foot| {
        let position =
            local.inertial_from_fixed.inverse() * rigid.shifted(foot.centre - vehicle.mass().centre).state.position;
        let (altitude, up) = body.shape.altitude_and_up(position);
        altitude - body.terrain.at(up).surface() - foot.gear.radius
    };
    let low = hull < vehicle.reach() && !vehicle.gear_is_moving();
    low.then(|| vehicle.feet().map(foot).reduce(f64::min)).flatten().unwrap_or(hull)
}

/// How far a craft that brakes against its velocity still goes, in seconds at its present level speed.
fn coasting(from: &Approach, height: f64) -> f64 {
    let sink = (-from.velocity.dot(from.up)).max(1e-3);
    height / sink / (1.0 + from.gravity(0.0) * height / (sink * sink))
}

impl Touchdown {
    /// Makes for `goal` as far as there is time to. `righting` is the time in which to stop over it, if that is planned.
    pub fn new(sense: &Sense, goal: Option<Spot>, slope: Slope, righting: Option<f64>) -> Self {
        let (situation, from, height) = (sense.situation, Approach::of(sense.situation), clearance(sense));
        let (body, reach) = (situation.body, sense.vehicle.reach());
        let seconds = righting
            .map_or(slope.time_to_stop(slope.sink_squared(height).sqrt()) - 4.0, |seconds| seconds + 3.0)
            .max(QUICKEST);
        let drift = from.velocity.across(from.up) * coasting(&from, height).min(0.5 * seconds);
        let divert = 0.025 * (from.gravity(0.0) + slope.slowing) * seconds * seconds;
        let aside = goal.map_or(Vector::ZERO, |goal| from.offset(&goal) - drift);
        // What hangs from the parachute falls straight on, and would catch up with a craft that slowed beneath it.
        let dodges = !sense.vehicle.canopies().is_empty();
        let away = (aside + drift).direction().unwrap_or_else(|| from.up.any_normal());
        let spot = match goal.filter(|_| righting.is_some() || (aside.norm() < 3.0 * divert && !dodges)) {
            Some(goal) => goal,
            None => {
                let way = drift
                    + if dodges { away * divert.max(8.0 * reach) } else { aside * (divert / aside.norm()).min(1.0) };
                Spot::below(body, from.local.inertial_from_fixed.inverse() * (from.position + way)).levellest(
                    body,
                    reach,
                    0.3 * divert,
                )
            }
        };
        Self {
            spot,
            slope,
            level_by: situation.now.plus_seconds(seconds),
            anywhere: goal.is_none() && !dodges,
            gear_down: false,
            pulses: Pulses::default(),
            height,
        }
    }

    /// Air makes the first guess of where the craft will stop a poor one, and no propellant is spent on keeping to it.
    fn give_up_spot(&mut self, sense: &Sense, from: &Approach) {
        let situation = sense.situation;
        let stop = from.velocity.across(from.up) * (self.level_by.seconds_since(situation.now).max(QUICKEST) / 3.0);
        if self.anywhere && situation.in_air() && (from.offset(&self.spot) - stop).norm() > sense.vehicle.reach() {
            self.spot = Spot::below(situation.body, from.local.inertial_from_fixed.inverse() * (from.position + stop));
        }
    }

    /// Is done when the engines are to be cut.
    pub fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let (situation, from) = (sense.situation, Approach::of(sense.situation));
        self.give_up_spot(sense, &from);
        let (up, offset, level, sink) =
            (from.up, from.offset(&self.spot), from.velocity.across(from.up), -from.velocity.dot(from.up));
        let ([most, least], gravity) =
            (outfit::accelerations(sense.vehicle, situation.air.pressure), from.gravity(0.0));
        let (contact, below) = (contact_speed(gravity), clearance(sense));
        let above_spot = from.altitude - self.spot.altitude - sense.vehicle.reach_along(-Vector::X);
        // Until it is nearly there, the ground below may be a hollow that it must not sink into.
        let far = (offset.norm() / sense.vehicle.reach() - 1.0).clamp(0.0, 1.0);
        self.height = below + far * (above_spot - below).min(0.0);
        if sense.landed || (below < 0.03 && least > 0.9 * gravity) {
            return Ok(Progress::Done);
        }
        let creep = if least < gravity { 1.5 * contact } else { 0.0 };
        let fall = (self.height - creep).max(0.0);
        let planned_sink = (contact * contact + self.slope.sink_squared(fall)).sqrt();
        let Slope { slowing, drag } = self.slope;
        let seconds = self.slope.time_to_stop(planned_sink - contact) + self.height.clamp(0.0, creep) / contact;
        if !self.gear_down && (seconds < GEAR_LEAD || !situation.in_air()) {
            self.gear_down = true;
            notes.extend(lower_gear(sense.vehicle).map(Note::Operate));
        }

        let agility = accelerations(sense, ((gravity + slowing) / most).min(1.0)).0.y;
        let quickest = QUICKEST * (0.05 / agility).sqrt().clamp(1.0, 6.0);
        let time = self.level_by.seconds_since(situation.now).max(quickest);
        // At the very end only the level speed matters, and not the place.
        let care = (seconds / 4.0 - 0.25).clamp(0.0, 1.0);
        // It waits, if it is still sliding too fast to stop before it touches, or is still far from its spot.
        let hovers = least < gravity || !situation.in_air();
        let (sliding, away) = if hovers { (0.4 * contact, care * offset.norm()) } else { (contact, 0.0) };
        let stray = (level.norm() / (sliding + 0.25 * (gravity + slowing) * seconds))
            .max(away / (3.0 * sense.vehicle.reach() + 0.15 * gravity * seconds * seconds));
        let on_plan = seconds > QUICKEST && (situation.in_air() || time > quickest);
        let pace = if on_plan { 1.0 } else { (2.0 - stray).clamp(0.0, 1.0) };
        let following = if fall > 0.0 {
            (slowing + drag * planned_sink * planned_sink) * (sink / planned_sink).clamp(0.0, 1.5)
        } else {
            0.0
        };
        let (drift, air) = (from.drift(0.0, from.velocity), Airflow::of(sense));
        let rise = (following + SINK_GAIN * (sink - pace * planned_sink) - drift.dot(up))
            .clamp(0.3 * gravity, most + 2.0 * gravity + air.drag.max(0.0));

        // Apollo's quadratic law, which ends with no level acceleration. A craft that is late goes no faster than it
        // can stop without leaning far.
        let (late, closing) = (time <= quickest, 2.0 * offset.norm() / time);
        let share = if late { ((0.5 * gravity * offset.norm()).sqrt() / closing).min(1.0) } else { 1.0 };
        let sideways = offset * (12.0 * care * share / (time * time)) - level * (6.0 / time) - drift.across(up);
        let steepest = (0.04 + 0.07 * seconds).max(0.25 * (1.0 - pace)).min(1.5);
        // It leans no further than it can swing back from by the time that its speed is right.
        let swing = if late { (2.0 * SWING_RATE * sideways.norm() * time / (6.0 * rise)).sqrt().min(0.7) } else { 1.5 };
        let room = (steepest.min(swing) * rise).min((most * most - rise * rise).max(0.01 * most * most).sqrt());
        let wanted = up * rise + sideways * (room / sideways.norm()).min(1.0);

        let thrust = wanted - air.upwind * air.drag;
        let nose = match air.drag > 0.2 * (gravity + slowing) && air.upwind.dot(up) > 0.3 && seconds > 3.0 {
            // In a strong wind it can only lean a little, to move the point that it is heading for.
            true => {
                let miss = offset - level * coasting(&from, self.height);
                air.lean(sense, miss * (10.0 / (time * time)), thrust.dot(air.upwind).clamp(least, most.max(least)))
            }
            false => (if thrust.dot(up) > 0.1 * rise { thrust } else { wanted }).direction().unwrap_or(up),
        };
        let upright = situation.rigid.nose().dot(up);
        let push = if upright > 0.0 { thrust.dot(up).max(0.0) / upright.max(0.5) } else { 0.0 };
        let slack = (0.08 * sink).max(0.4 * contact);
        Ok(Progress::Doing(Decision::flying(self.pulses.controls(sense, nose, push.min(most), slack))))
    }
}
