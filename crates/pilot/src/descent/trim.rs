//! A level burn that is steered, as it goes, until the path leads where it should. It turns a booster back to its
//! pad as well as it corrects an entry.

use super::fall::Faller;
use super::goal::Spot;
use super::outfit::Keeping;
use crate::attitude::{Target, time_to_turn_round};
use crate::decision::{Outcome, Progress, out_of_propellant};
use crate::sketch::Point;
use crate::solve::correct;
use crate::{Decision, Sense};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};
use worldline_flight::Controls;
use worldline_orbit::{Instant, State, Vector};

/// In radians.
const NEAR_ENOUGH: f64 = 0.02;
/// In seconds.
const CYCLE: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    /// A periapsis of this radius, in a plane that holds this point.
    Pass { periapsis: f64, through: Vector },
    /// The end of a fall through the air.
    Ground(Spot),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trim {
    mark: Mark,
    direction: Vector,
    pub left: f64,
    /// When it was last solved, once it is lit.
    solved: Option<Instant>,
    deadline: Instant,
}

impl Mark {
    /// The level delta-v that meets the mark, with the miss that it leaves. `guess` is also taken as its size.
    pub fn solve<'a>(self, sense: &Sense<'a>, faller: &Faller<'a>, guess: Vector) -> Option<(Vector, f64)> {
        let (here, vehicle) = (Point::of(sense.situation), sense.vehicle);
        // A burn acts as an impulse at about its middle would.
        let seconds = vehicle.burn_time(0.5 * guess.norm(), 1.0);
        let gravity = here.state.position * (-sense.situation.weight(1.0) / here.state.position.norm());
        let air = sense.situation.rigid.attitude * sense.situation.air_load(vehicle).force / vehicle.mass().mass;
        let point = match sense.situation.in_air() {
            true => {
                let velocity = here.state.velocity + (gravity + air * 0.5) * seconds;
                let position = here.state.position + (here.state.velocity + velocity) * (0.5 * seconds);
                Point { time: here.time.plus_seconds(seconds), state: State { position, velocity }, ..here }
            }
            false => faller.coast(here, here.time.plus_seconds(seconds)),
        };
        let up = point.state.position / point.state.position.norm();
        let exhaust_speed = vehicle.thrust(1.0, 0.0) / vehicle.mass_flow(1.0);
        let keeps_tanks = vehicle.can_thrust() && faller.vehicle.mass().mass == vehicle.mass().mass;
        let miss = |delta_v: Vector| {
            let state = State { velocity: point.state.velocity + delta_v.across(up), ..point.state };
            match self {
                Self::Pass { periapsis, through } => {
                    let lowest = faller.near_air(Point { state, ..point }).conic().periapsis();
                    Some(Vector3::new(lowest - periapsis, through.dot(state.orbital_axes()[1]), 0.0))
                }
                Self::Ground(spot) => {
                    let burnt = if keeps_tanks { libm::exp(-delta_v.norm() / exhaust_speed) } else { 1.0 };
                    let fall = faller.watch(Point { state, ..point }, faller.vehicle.mass().mass * burnt, |_, _, _| {});
                    let level = spot.position / spot.position.norm();
                    let way = (fall.end - spot.position).across(level).direction().unwrap_or(Vector::ZERO);
                    fall.lands.then_some((way * (fall.end.angle_to(level) * spot.position.norm())).0)
                }
            }
        };
        correct(guess.across(up), 5.0, 1e-3, miss).map(|solved| (solved.delta_v.across(up), solved.miss))
    }
}

impl Trim {
    pub fn new(mark: Mark, delta_v: Vector, sense: &Sense) -> Self {
        let deadline = sense.situation.now.plus_seconds(3.0 * time_to_turn_round(sense).unwrap_or(0.0) + 60.0);
        let direction = delta_v.direction().unwrap_or(sense.situation.rigid.nose());
        Self { mark, direction, left: delta_v.norm(), solved: None, deadline }
    }

    pub fn fly(&mut self, sense: &Sense) -> Outcome {
        let (now, vehicle) = (sense.situation.now, sense.vehicle);
        if Keeping::ForEntry.stage_is_due(sense) {
            return Ok(Decision::STAGE);
        }
        if !vehicle.can_thrust() {
            return Err(out_of_propellant(self.left));
        }
        let (error, most) =
            (sense.situation.rigid.nose().angle_to(self.direction), vehicle.thrust(1.0, 0.0) / vehicle.mass().mass);
        self.left -= sense.delta_v_gained;
        // A long burn can start while the craft is still turning, and its gimbals then help.
        let near = if self.left > 20.0 * most || time_to_turn_round(sense).is_none() { 0.3 } else { NEAR_ENOUGH };
        let stale =
            self.solved.map_or(error < near, |solved| now.seconds_since(solved) > CYCLE && self.left > 0.3 * most);
        if stale {
            let guess = self.direction * self.left;
            let delta_v = self.mark.solve(sense, &Faller::new(sense), guess).map_or(guess, |(delta_v, _)| delta_v);
            (self.direction, self.left, self.solved) =
                (delta_v.direction().unwrap_or(self.direction), delta_v.norm(), Some(now));
        }
        if self.left < 1e-4 || (self.solved.is_some() && error > 1.0) || (self.solved.is_none() && now > self.deadline)
        {
            return Ok(Progress::Done);
        }
        let throttle = if self.solved.is_some() { (self.left / (CYCLE * most)).clamp(0.1, 1.0) } else { 0.0 };
        let steer = Target::along(self.direction).steering(sense, throttle).steer;
        Ok(Progress::Doing(Decision::flying(Controls {
            throttle,
            steer,
            cut_off_after: Some(self.left),
            ..Controls::default()
        })))
    }
}
