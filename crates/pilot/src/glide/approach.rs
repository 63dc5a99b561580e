//! The slow glide: spending just the height that there is on the way round the pattern, and then the flare.
//!
//! With no air brake, speed is the control. The faster a wing flies beyond its best glide, the steeper it comes down.

use super::pattern::{Pattern, Threshold, Track};
use super::polar::{Bank, Polar};
use crate::Sense;
use crate::attitude::Target;
use crate::solve::wrapped;
use serde::{Deserialize, Serialize};
use worldline_orbit::Vector;

/// The share of the best glide ratio that is planned on, which leaves room both ways.
const PLANNED_RATIO: f64 = 0.72;
/// A pattern is kept while it asks for between these shares of the planned ratio.
const WORKABLE: (f64, f64) = (0.72, 1.15);
/// In seconds.
const FINAL_APPROACH: f64 = 60.0;
/// The tangents of the bank that circles are planned with, and of the steepest that is flown.
const BANKS: (f64, f64) = (0.6, 1.5);

/// How the craft glides on its final approach.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Glider {
    /// Of lift to drag, as planned, and at best.
    pub ratio: f64,
    best: f64,
    pressure: f64,
    pub speed: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Approach {
    pattern: Pattern,
    pub is_final: bool,
}

impl Glider {
    /// `density` is that of the air at the runway.
    pub fn new(slow: &Polar, gravity: f64, density: f64) -> Self {
        // The flare needs lift in hand, whatever the glide ratio would like.
        let point = slow.with_lift(slow.gliding_at(PLANNED_RATIO).lift.min(0.35 * slow.highest().lift));
        let pressure = gravity / point.lift;
        Self { ratio: point.ratio(), best: slow.best().ratio(), pressure, speed: (2.0 * pressure / density).sqrt() }
    }

    /// How far beyond the end of its glide slope the flare carries the craft.
    pub fn float(&self, gravity: f64) -> f64 {
        let (sink, mut height, mut beyond) = (self.speed / self.ratio, 0.0, 0.0);
        for _ in 0..1000 {
            let rate = flare(height, gravity).min(sink);
            (height, beyond) = (height + 0.1 * rate, beyond + 0.1 * (sink - rate) * self.ratio);
        }
        // It loses speed on the way.
        0.8 * beyond
    }

    /// How far the craft would glide as planned. Speed counts for less when drag is higher than it is in slow flight.
    pub fn range(&self, polar: &Polar, gravity: f64, height: f64, speed: f64) -> f64 {
        let worth = (polar.best().ratio() / self.best).min(1.0);
        self.ratio
            * (height * (0.7 + 0.3 * worth) + worth * (speed * speed - self.speed * self.speed) / (2.0 * gravity))
                .max(1.0)
    }
}

/// The rate of sinking in a flare, at this height of the wheels.
fn flare(height: f64, gravity: f64) -> f64 {
    0.9 + height.max(0.0) / (1.6 + (height.max(0.0) / gravity).sqrt())
}

fn turning_radius(sense: &Sense, track: &Track) -> f64 {
    track.speed * track.speed / (BANKS.1 * sense.situation.weight(1.0))
}

impl Approach {
    /// The best way in, and how many times the planned glide ratio it asks for.
    pub fn choose(sense: &Sense, polar: &Polar, glider: &Glider, thresholds: [Threshold; 2]) -> (Self, f64) {
        let (situation, gravity) = (sense.situation, sense.situation.weight(1.0));
        let height = thresholds[0].track(situation).height;
        let range = glider.range(polar, gravity, height, situation.surface_velocity().norm());
        let radius = |to_go: f64, bank: f64| {
            let density =
                situation.body.air(situation.local.altitude - (height - to_go / glider.ratio).max(0.0)).density;
            2.0 * glider.pressure / (density * gravity * bank)
        };
        let judge = |mut pattern: Pattern| {
            let track = pattern.threshold.track(situation);
            let length = pattern.follow(&track, turning_radius(sense, &track)).length;
            (Self { pattern, is_final: false }, length / range)
        };
        // Too much height is easier to mend than too little.
        let strain = |(_, asked): &(Self, f64)| (0.9 - asked).max(2.0 * (asked - 0.9));
        let best = |(share, bank): (f64, f64)| {
            let all =
                Pattern::all(thresholds, situation, share * FINAL_APPROACH * glider.speed, |to_go| radius(to_go, bank));
            all.into_iter().map(judge).min_by(|a, b| strain(a).total_cmp(&strain(b))).expect("there are patterns")
        };
        // A craft that is short of height cuts the final approach, and then turns harder.
        let choices = [(1.0, BANKS.0), (0.5, BANKS.0), (0.4, 0.75 * BANKS.1)].map(best);
        choices.into_iter().find(|(_, asked)| *asked < WORKABLE.1).unwrap_or(choices[2])
    }

    /// For a craft that is on its final approach already.
    pub fn lined_up(sense: &Sense, glider: &Glider, thresholds: [Threshold; 2], approach: Self) -> Option<Self> {
        let fits = |threshold: &Threshold| {
            let Track { position, course, height, .. } = threshold.track(sense.situation);
            let near = position.x > -1.2 * FINAL_APPROACH * glider.speed
                && height < 100.0 + 2.0 * (-position.x).max(0.0) / glider.ratio;
            near && course.abs() < 0.5 && position.y.abs() < 100.0 + 0.2 * position.x.abs()
        };
        let mut pattern = approach.pattern;
        pattern.threshold = thresholds.into_iter().find(fits)?;
        Some(Self { pattern, is_final: true })
    }

    pub fn threshold(&self) -> &Threshold {
        &self.pattern.threshold
    }

    /// The way still to go, over the planned range.
    fn asked(&mut self, sense: &Sense, polar: &Polar, glider: &Glider) -> (f64, Track, super::pattern::Leg) {
        let (situation, track) = (sense.situation, self.threshold().track(sense.situation));
        let leg = self.pattern.follow(&track, turning_radius(sense, &track));
        (
            leg.length / glider.range(polar, situation.weight(1.0), track.height, situation.surface_velocity().norm()),
            track,
            leg,
        )
    }

    /// Takes another pattern if this one no longer fits, and another fits much better.
    pub fn review(&mut self, sense: &Sense, polar: &Polar, glider: &Glider, thresholds: [Threshold; 2]) {
        let asked = self.asked(sense, polar, glider).0;
        if !self.is_final && !(WORKABLE.0..WORKABLE.1).contains(&asked) {
            let (other, its) = Self::choose(sense, polar, glider, thresholds);
            if (its - 0.9).abs() < 0.6 * (asked - 0.9).abs() {
                *self = other;
            }
        }
    }

    pub fn target(&mut self, sense: &Sense, polar: &Polar, glider: &Glider, bank: &mut Bank) -> Target {
        let (situation, gravity) = (sense.situation, sense.situation.weight(1.0));
        let (velocity, pressure) = (situation.surface_velocity(), situation.dynamic_pressure().max(1e-3));
        let (speed, climb) = (velocity.norm().max(1.0), velocity.dot(situation.local.up));
        let (asked, track, leg) = self.asked(sense, polar, glider);
        let in_line = track.course.abs() < 0.7 && track.position.y.abs() < 0.4 * self.pattern.radius && asked > 0.5;
        self.is_final |= leg.on_circle && self.pattern.turn < 0.25 && in_line;
        if self.pattern.turn < -0.5 {
            self.pattern.turn += std::f64::consts::TAU;
        }

        let (course, curvature, rise, steepest) = if self.is_final {
            let wheels = track.height - sense.vehicle.reach_along(Vector::Z);
            let above = wheels + track.position.x / glider.ratio;
            let on_slope = (track.speed / glider.ratio + 0.12 * above).clamp(0.3 * speed / glider.best, 0.55 * speed);
            // The attitude takes most of a second to follow.
            let (coming, rate) = (wheels + 0.6 * climb, |height| flare(height, gravity));
            let easing = if rate(coming) < on_slope { (rate(coming) - rate(coming + 0.1 * climb)) / 0.1 } else { 0.0 };
            let rise = easing + 0.6 * (-rate(wheels).min(on_slope) - climb);
            (
                libm::atan(-track.position.y / (10.0 * speed)).clamp(-0.7, 0.7),
                0.0,
                rise,
                (0.04 + 0.006 * wheels).min(1.0),
            )
        } else {
            let point = polar.gliding_at(glider.ratio / glider.best * asked * asked * asked);
            let mut wanted = (2.0 * (gravity / point.lift).min(4.0 * glider.pressure) / situation.air.density).sqrt();
            if leg.on_circle {
                wanted = wanted.min((0.75 * BANKS.1 * gravity * self.pattern.radius).sqrt());
            }
            let drag = -(situation.rigid.attitude * situation.air_load(sense.vehicle).force).dot(velocity)
                / (speed * sense.vehicle.mass().mass);
            let slope = ((0.06 * (speed - wanted) - drag) / gravity).clamp(-0.55, 0.0);
            (leg.course, leg.curvature, (slope * speed - climb) * (60.0 / speed).min(0.3), BANKS.1)
        };
        let level = track.speed / speed;
        let upward = (gravity * level + rise / level.max(0.3)).clamp(0.2 * gravity, 2.5 * gravity);
        let rightward = track.speed * (0.25 * wrapped(course - track.course) + curvature * track.speed);
        // Holding the craft up comes before turning it.
        let in_hand = polar.highest().lift * pressure / upward;
        let most = steepest.min((in_hand * in_hand - 1.0).max(0.1).sqrt());
        let point = polar.with_lift(upward / (libm::cos(bank.0).max(0.4) * pressure));
        bank.target(sense, libm::atan((rightward / upward.max(gravity)).clamp(-most, most)), point)
    }
}
