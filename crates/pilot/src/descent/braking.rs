//! Braking without air, from orbital speed to a gate from which the craft can right itself and touch down.
//!
//! The acceleration over the ground changes linearly with time, which fixes it once the time to go is chosen (Cherry's
//! E-guidance). That time is the one that costs least delta-v within the engines' thrust, and so is the ignition.

use super::goal::Spot;
use super::outfit::{self, Keeping};
use super::thrust::{Approach, Pulses};
use super::touchdown::{Slope, Touchdown};
use crate::attitude::{Target, time_to_turn_round};
use crate::decision::{Outcome, Progress};
use crate::{Decision, Note, Sense};
use serde::{Deserialize, Serialize};
use worldline_craft::Phase;
use worldline_flight::{Controls, Local};
use worldline_orbit::conic::Crossing;
use worldline_orbit::{Instant, Vector};
use worldline_planet::Body;

/// The share of full thrust that is planned on, and that may be used once the engines are lit.
const PLANNED_THRUST: f64 = 0.9;
const USABLE_THRUST: f64 = 0.95;
/// No more than this many times the surface's gravity is planned on, so that there is time to steer.
const MOST_GRAVITIES: f64 = 8.0;
/// In seconds: the last stretch takes this long to lose its level speed, and this much longer to reach the ground.
const RIGHTING: f64 = 20.0;
const SINKING: f64 = 8.0;
/// How many points of a profile are checked for thrust, and for terrain.
const SAMPLES: u32 = 12;
const SOUNDINGS: u32 = 200;
/// In seconds.
const CYCLE: f64 = 2.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Braking {
    /// `None` until ignition, if any place will do.
    spot: Option<Spot>,
    gate: Gate,
    ignition: Instant,
    pub arrival: Instant,
    /// Where the thrust points at ignition.
    first: Vector,
    /// When the time to go was last chosen, once the engines are lit.
    solved: Option<Instant>,
    /// Whether the ignition was found from so far off that it must be found again.
    rough: bool,
    pulses: Pulses,
}

/// Where braking ends.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Gate {
    /// The altitude of the ground, and the gate's height above that.
    ground: f64,
    height: f64,
    /// The least height above the terrain on the way.
    clearance: f64,
    /// The level speed there, and the upward acceleration from there on.
    speed: f64,
    slowing: f64,
}

/// The way to the gate, in a given time.
struct Profile {
    start: Vector,
    acceleration: Vector,
    jerk: Vector,
}

/// One state of the craft, and what it has to brake with.
struct Problem<'a> {
    from: Approach,
    spot: Option<Spot>,
    gate: Gate,
    phases: &'a [Phase],
    /// The share of the thrust that may be used.
    share: f64,
}

/// The acceleration of full thrust, once `spent` m/s have gone.
fn full_thrust(phases: &[Phase], mut spent: f64) -> f64 {
    for (index, phase) in phases.iter().enumerate() {
        let gives = phase.delta_v(0.0);
        if spent < gives || index + 1 == phases.len() {
            return phase.vacuum_thrust / phase.start_mass * libm::exp(spent.min(gives) / phase.exhaust_speed());
        }
        spent -= gives;
    }
    0.0
}

/// Where a cost is least: the best of an even grid, and then of a golden-section search round that.
pub(super) fn least(low: f64, high: f64, points: u32, cost: impl Fn(f64) -> f64) -> (f64, f64) {
    let (probe, step) = (|x: f64| (x, cost(x)), (high - low) / f64::from(points));
    let grid = (0..=points).map(|index| probe(low + step * f64::from(index)));
    let mut best = grid.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((low, f64::INFINITY));
    let (mut left, mut right) = ((best.0 - step).max(low), (best.0 + step).min(high));
    for _ in 0..14 {
        let far = if right - best.0 > best.0 - left { right } else { left };
        let mut trial = probe(best.0 + 0.382 * (far - best.0));
        if trial.1 < best.1 {
            std::mem::swap(&mut best, &mut trial);
        }
        *if trial.0 > best.0 { &mut right } else { &mut left } = trial.0;
    }
    best
}

impl Profile {
    /// How far the craft has gone by then, its velocity and its acceleration.
    fn at(&self, t: f64) -> [Vector; 3] {
        let (a, j) = (self.acceleration, self.jerk);
        [(self.start + (a + j * (t / 3.0)) * (0.5 * t)) * t, self.start + (a + j * (0.5 * t)) * t, a + j * t]
    }
}

impl Gate {
    fn sink(&self) -> f64 {
        (2.0 * self.slowing * self.height).sqrt()
    }
}

impl Problem<'_> {
    fn profile(&self, seconds: f64) -> Profile {
        let (Approach { up, altitude, velocity, .. }, gate) = (self.from, self.gate);
        let (offset, level) = (self.spot.map(|spot| self.from.offset(&spot)), velocity.across(up));
        let last = offset.unwrap_or(level).direction().map_or(Vector::ZERO, |way| way * gate.speed);
        // With no place to reach, the braking grows a little as the craft grows lighter.
        let way = offset.map_or((level + last) * (0.52 * seconds), |offset| offset - last * (RIGHTING / 3.0));
        let (way, last) = (way + up * (gate.ground + gate.height - altitude), last - up * gate.sink());
        let acceleration = (way * 6.0 / seconds - velocity * 4.0 - last * 2.0) / seconds;
        let jerk = ((velocity + last) * 6.0 - way * (12.0 / seconds)) / (seconds * seconds);
        Profile { start: velocity, acceleration, jerk }
    }

    fn thrust(&self, profile: &Profile, t: f64) -> Vector {
        let [gone, velocity, acceleration] = profile.at(t);
        acceleration - self.from.drift(gone.dot(self.from.up), velocity)
    }

    /// The delta-v, and by what share the profile asks for too much thrust or dips too low.
    fn judge(&self, seconds: f64) -> (f64, f64) {
        let (profile, step, height) =
            (self.profile(seconds), seconds / f64::from(SAMPLES), self.from.altitude - self.gate.ground);
        let (ceiling, lowest) = (MOST_GRAVITIES * self.from.gravity(height), 0.8 * height.min(self.gate.height));
        let (mut spent, mut excess, mut before) = (0.0, 0.0_f64, None);
        for t in (0..=SAMPLES).map(|index| f64::from(index) * step) {
            let thrust = self.thrust(&profile, t).norm();
            spent += before.replace(thrust).map_or(0.0, |before| 0.5 * (before + thrust) * step);
            let dip = (lowest - height - profile.at(t)[0].dot(self.from.up)) / self.gate.height;
            excess = excess.max(thrust / full_thrust(self.phases, spent).min(ceiling) - self.share).max(dip);
        }
        (spent, excess)
    }

    /// The best time to go between two, and its cost.
    fn solve(&self, shortest: f64, longest: f64, points: u32) -> (f64, f64) {
        let scale = self.from.velocity.norm() + self.gate.sink();
        let cost = |log_seconds: f64| {
            let (spent, excess) = self.judge(libm::exp(log_seconds));
            spent + 10.0 * scale * excess
        };
        let (log_seconds, cost) = least(libm::log(shortest), libm::log(longest), points, cost);
        (libm::exp(log_seconds), cost)
    }

    /// The ground under the profile at `t`.
    fn ground(&self, body: &Body, profile: &Profile, t: f64) -> Spot {
        let (gone, radius) =
            (profile.at(t)[0].across(self.from.up), self.from.position.norm() - self.from.altitude + self.gate.ground);
        let (sine, cosine) = libm::sincos(gone.norm() / radius);
        let position =
            self.from.position * cosine + gone.direction().unwrap_or(Vector::ZERO) * (self.from.position.norm() * sine);
        Spot::below(body, self.from.local.inertial_from_fixed.inverse() * position)
    }

    /// How much higher the gate must be for the profile to clear the terrain by this share of the planned margin.
    fn lift_needed(&self, body: &Body, seconds: f64, care: f64) -> f64 {
        let profile = self.profile(seconds);
        let lift = |index: u32| {
            // The samples crowd towards the end, where the craft is low.
            let early = f64::from(index) / f64::from(SOUNDINGS);
            let share = 1.0 - 0.8 * early * (0.3 + 0.7 * early);
            let (gone, up) = (profile.at(share * seconds)[0], self.from.up);
            let to_go = (profile.at(seconds)[0] - gone).across(up).norm();
            let margin = care * (self.gate.clearance + (0.02 * to_go).min(4.0 * self.gate.clearance));
            let lowest = self.from.altitude + gone.dot(up) - margin;
            let ground = || self.ground(body, &profile, share * seconds).altitude;
            if lowest < body.terrain.highest() {
                (ground() - lowest) / (share * share * (3.0 - 2.0 * share))
            } else {
                0.0
            }
        };
        (0..=SOUNDINGS).map(lift).fold(0.0, f64::max)
    }
}

impl Braking {
    /// About how long braking from a low orbit takes, and the delta-v that it and the touchdown need.
    pub fn estimate(phases: &[Phase], body: &Body) -> Result<(f64, f64), String> {
        let radius = body.shape.equatorial_radius();
        let (speed, gravity) = ((body.mu / radius).sqrt(), body.mu / (radius * radius));
        let last = full_thrust(phases, speed);
        if PLANNED_THRUST * last < 1.05 * gravity {
            return Err(format!("its engines give {last:.2} m/s², and gravity on {} is {gravity:.2} m/s²", body.title));
        }
        let seconds = speed / (PLANNED_THRUST * full_thrust(phases, 0.5 * speed).min(MOST_GRAVITIES * gravity));
        let loss = gravity * seconds / speed;
        Ok((seconds, speed * (1.02 + 0.3 * loss * loss) + gravity * (RIGHTING + SINKING)))
    }

    /// `until` is the last instant at which the engines could be lit to any purpose.
    pub fn plan(
        sense: &Sense,
        spot: Option<Spot>,
        until: Option<Instant>,
        notes: &mut Vec<Note>,
    ) -> Result<Self, String> {
        let (situation, phases) = (sense.situation, &Keeping::Legs.phases(sense.vehicle));
        let (body, now, conic, here) = (situation.body, situation.now, situation.conic(), Approach::of(situation));
        let ground =
            spot.unwrap_or_else(|| Spot::below(body, situation.local.inertial_from_fixed.inverse() * here.position));
        let impact = conic.time_to_radius(ground.position.norm(), Crossing::Inbound);
        let horizon = until
            .map(|until| until.seconds_since(now))
            .or(impact)
            .or(conic.time_to_periapsis())
            .unwrap_or(0.0)
            .max(0.0);
        let at = |wait: f64| {
            let state = conic.after(wait);
            Approach::new(body.mu, Local::at(body, state.position, now.plus_seconds(wait)), state)
        };
        let (gravity, late) = (here.gravity(here.altitude - ground.altitude), at(0.9 * horizon).velocity);
        let thrust = 0.85 * full_thrust(phases, late.norm()).min(MOST_GRAVITIES * gravity);
        let slowing = (0.4 * (thrust - gravity)).clamp(0.02 * gravity, 0.5 * gravity);
        let level = (thrust * thrust - (gravity + slowing) * (gravity + slowing)).max(0.0).sqrt().min(1.5 * gravity);
        let speed = (0.5 * level * RIGHTING).min(0.3 * here.velocity.across(here.up).norm());
        let height = 0.5 * slowing * (RIGHTING + SINKING) * (RIGHTING + SINKING) + 2.0 * sense.vehicle.reach();
        let mut gate = Gate { ground: ground.altitude, height, clearance: 0.6 * height, speed, slowing };

        // From a pass, the burn takes up much less than the last quarter turn.
        let turning = time_to_turn_round(sense).unwrap_or(0.0);
        let earliest = if impact.is_some() { (horizon - 3e3).max(0.0) } else { turning.min(0.5 * horizon) };
        let (mut wait, mut seconds) = (0.0, 0.0);
        for _ in 0..8 {
            let problem = |wait: f64| Problem { from: at(wait), spot, gate, phases, share: PLANNED_THRUST };
            wait = least(earliest, horizon, 24, |wait| problem(wait).solve(2.0, 5e3, 24).1).0;
            let problem = problem(wait);
            seconds = problem.solve(2.0, 5e3, 24).0;
            let end = problem.ground(body, &problem.profile(seconds), seconds).altitude;
            let moved = if spot.is_none() { end - gate.ground } else { 0.0 };
            let lift = Problem { gate: Gate { ground: gate.ground + moved, ..gate }, ..problem }
                .lift_needed(body, seconds, 1.0);
            if lift.max(moved.abs()) < 0.1 * height {
                break;
            }
            (gate.ground, gate.height) = (gate.ground + moved, gate.height + 0.7 * lift);
        }
        let problem = Problem { from: at(wait), spot, gate, phases, share: PLANNED_THRUST };
        let (needed, held) =
            (problem.judge(seconds).0 + gate.sink() * (1.0 + gravity / slowing), Keeping::Legs.delta_v(sense.vehicle));
        if needed > held && impact.is_none() {
            return Err(format!("landing takes {needed:.0} m/s, and the stages that keep its legs have {held:.0} m/s"));
        }
        if spot.is_some() && impact.is_some() && (needed > held || problem.judge(seconds).1 > 0.1) {
            notes.push(Note::Planned("land where it can, since the place is out of reach".into()));
            return Self::plan(sense, None, until, notes);
        }
        let rough = wait > 2.0 * turning + 120.0;
        if !rough {
            notes
                .push(Note::Planned(format!("brake in {wait:.0} s, and land on {needed:.0} m/s of its {held:.0} m/s")));
        }
        let (ignition, first) = (now.plus_seconds(wait), problem.thrust(&problem.profile(seconds), 0.0));
        let arrival = ignition.plus_seconds(seconds);
        Ok(Self { spot, gate, ignition, arrival, first, solved: None, rough, pulses: Pulses::default() })
    }

    /// When to plan again, if the ignition is still far off.
    pub fn look_again(&self, sense: &Sense) -> Option<Instant> {
        self.rough.then(|| self.ignition.plus_seconds(-time_to_turn_round(sense).unwrap_or(0.0) - 60.0))
    }

    pub fn touchdown(&self, sense: &Sense) -> Touchdown {
        Touchdown::new(sense, self.spot, Slope::airless(self.gate.slowing), Some(RIGHTING))
    }

    /// Is done at the gate.
    pub fn fly(&mut self, sense: &Sense) -> Outcome {
        let (situation, now, from) = (sense.situation, sense.situation.now, Approach::of(sense.situation));
        if Keeping::Legs.stage_is_due(sense) {
            return Ok(Decision::STAGE);
        }
        if now < self.ignition {
            let steer = Target::along(self.first.direction().unwrap_or(from.up)).steering(sense, 0.0).steer;
            return Ok(Progress::Doing(Decision::flying(Controls { steer, ..Controls::default() })));
        }
        let mut seconds = self.arrival.seconds_since(now);
        if self.solved.is_none_or(|solved| now.seconds_since(solved) >= CYCLE && seconds > 5.0 * CYCLE) {
            let problem = Problem {
                from,
                spot: self.spot,
                gate: self.gate,
                phases: &Keeping::Legs.phases(sense.vehicle),
                share: USABLE_THRUST,
            };
            if self.spot.is_none() {
                let (profile, reach) = (problem.profile(seconds), sense.vehicle.reach());
                let spot = problem.ground(situation.body, &profile, seconds);
                let beyond = situation.local.inertial_from_fixed.inverse()
                    * profile.at(seconds)[1].across(from.up)
                    * (RIGHTING / 3.0);
                let search = (0.005 * profile.at(seconds)[0].norm()).clamp(2.0 * reach, 500.0);
                let spot = Spot::below(situation.body, spot.position + beyond).levellest(situation.body, reach, search);
                (self.spot, self.gate.ground) = (Some(spot), spot.altitude);
                return self.fly(sense);
            }
            // A new time is taken only if it is clearly better, so that the attitude does not hunt.
            let (better, cost) = problem.solve(0.8 * seconds, 1.25 * seconds, 8);
            if problem.solve(seconds, seconds, 1).1 > 1.002 * cost {
                (seconds, self.arrival) = (better, now.plus_seconds(better));
            }
            self.gate.height += 0.5 * problem.lift_needed(situation.body, seconds, 0.7);
            self.solved = Some(now);
        }
        if seconds < 3.0 {
            return Ok(Progress::Done);
        }
        let problem = Problem { from, spot: self.spot, gate: self.gate, phases: &[], share: USABLE_THRUST };
        let (thrust, [most, _]) =
            (problem.thrust(&problem.profile(seconds), 0.0), outfit::accelerations(sense.vehicle, 0.0));
        let nose = thrust.direction().unwrap_or(from.up);
        // Thrust is of use only as far as the craft already points the right way.
        let wanted = thrust.dot(situation.rigid.nose()).clamp(0.0, most);
        let slack = (0.03 * from.velocity.norm()).min(0.05 * thrust.norm() * seconds);
        Ok(Progress::Doing(Decision::flying(self.pulses.controls(sense, nose, wanted, slack))))
    }
}
