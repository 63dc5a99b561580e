//! A finite burn: a given delta-v along a direction fixed in space, half of it before its time.

use crate::attitude::{Target, time_to_turn_round};
use crate::decision::{Outcome, Progress, out_of_propellant};
use crate::{Action, Decision, Sense};
use serde::{Deserialize, Serialize};
use worldline_flight::{Controls, Steady, TICK_SECONDS};
use worldline_orbit::{Conic, Instant, State, Vector};

/// A late burn lights once the nose is this near, in radians.
const NEAR_ENOUGH: f64 = 0.004;
/// A craft that can turn only with its engine lit may start this far off.
const NEAR_ENOUGH_TO_GIMBAL: f64 = 0.1;
/// A burn is given up once this many m/s have gone further off than the angle above.
const MOST_ASTRAY: f64 = 5.0;
/// A long burn is no impulse, so an orbit is trimmed until its apsides lie within this many metres.
const ROUND: f64 = 2e3;
const MOST_TRIMS: u8 = 3;
/// In m/s.
const DELIVERED: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Burn {
    direction: Vector,
    /// The delta-v still to deliver.
    left: f64,
    throttle: f64,
    ignition: Instant,
    /// By when the craft must have turned.
    deadline: Instant,
    lit: bool,
    /// The delta-v delivered while pointing well off.
    astray: f64,
    /// How many more burns may follow to make the orbit round.
    trims: u8,
}

/// The delta-v and throttle of a burn made where the orbit has its epoch.
fn impulse(action: &Action, orbit: &Conic) -> (Vector, f64) {
    let (axes, State { position, velocity }) = (orbit.start.orbital_axes(), orbit.start);
    match *action {
        Action::Burn { delta_v, throttle } => {
            (axes.into_iter().zip(delta_v).map(|(axis, size)| axis * size).sum(), throttle)
        }
        _ => (axes[1].cross(position) / position.norm() * (orbit.mu / position.norm()).sqrt() - velocity, 1.0),
    }
}

impl Burn {
    /// How many seconds before `time` the craft must start to turn.
    pub fn lead(action: &Action, time: Instant, sense: &Sense) -> f64 {
        let conic = sense.situation.conic();
        let (delta_v, throttle) = impulse(action, &Conic::new(conic.mu, time, conic.at(time)));
        sense.vehicle.burn_time(0.5 * delta_v.norm(), throttle) + time_to_turn_round(sense).unwrap_or(0.0)
    }

    pub fn new(action: &Action, time: Instant, sense: &Sense) -> Result<Self, String> {
        if sense.grounded {
            return Err("the craft is on the ground; ascend first".into());
        }
        let now = sense.situation.now;
        let (delta_v, throttle) = impulse(action, &sense.outlook.conic_at(time.max(now)));
        // Half a tick early, so that the first tick at or after it is the nearest one.
        let ignition = time.plus_seconds(-sense.vehicle.burn_time(0.5 * delta_v.norm(), throttle) - 0.5 * TICK_SECONDS);
        Ok(Self {
            direction: delta_v.direction().unwrap_or(sense.situation.rigid.nose()),
            left: delta_v.norm(),
            throttle,
            ignition,
            deadline: ignition.max(now).plus_seconds(3.0 * time_to_turn_round(sense).unwrap_or(0.0)),
            lit: false,
            astray: 0.0,
            trims: if *action == Action::Circularise { MOST_TRIMS } else { 0 },
        })
    }

    /// What the player gained by hand is no part of the burn, and the craft may need to turn again.
    pub fn pause(&mut self) {
        self.lit = false;
        self.deadline = self.ignition.plus_seconds(f64::INFINITY);
    }

    pub fn has_begun(&self, now: Instant) -> bool {
        now >= self.ignition
    }

    pub fn activity(&self) -> (String, Option<Instant>) {
        match self.lit {
            true => (format!("burning, {:.0} m/s to go", self.left), None),
            false => (format!("turning for a burn of {:.0} m/s", self.left), Some(self.ignition)),
        }
    }

    pub fn fly(&mut self, sense: &Sense) -> Outcome {
        let (now, target) = (sense.situation.now, Target::along(self.direction));
        let error = sense.situation.rigid.nose().angle_to(self.direction);
        if self.lit {
            self.left -= sense.delta_v_gained;
            self.astray += if error > NEAR_ENOUGH_TO_GIMBAL { sense.delta_v_gained } else { 0.0 };
        }
        if self.astray > MOST_ASTRAY {
            return Err(format!(
                "the craft cannot hold its attitude under thrust, and stopped {:.0} m/s short",
                self.left
            ));
        }
        if self.left < DELIVERED {
            let conic = sense.situation.conic();
            if self.trims == 0 || conic.apoapsis().is_some_and(|apoapsis| apoapsis - conic.periapsis() < ROUND) {
                return Ok(Progress::Done);
            }
            let time = now.plus_seconds(Self::lead(&Action::Circularise, now, sense) + TICK_SECONDS);
            *self = Self { trims: self.trims - 1, ..Self::new(&Action::Circularise, time, sense)? };
            return self.fly(sense);
        }
        if !self.lit {
            let can_turn = time_to_turn_round(sense).is_some();
            self.lit = now >= self.ignition && error < if can_turn { NEAR_ENOUGH } else { NEAR_ENOUGH_TO_GIMBAL };
            if !self.lit && now >= self.deadline {
                let cause = if can_turn { "its attitude control is too weak" } else { "it has no attitude control" };
                return Err(format!("the craft points {:.0}° off, and {cause}", error.to_degrees()));
            }
            if !self.lit {
                let steering = target.steering(sense, 0.0);
                let steady = if can_turn { steering.held.then_some(Steady::Still) } else { Some(Steady::Free) };
                let controls = Controls { steer: steering.steer, ..Controls::default() };
                return Ok(Progress::Doing(Decision {
                    steady,
                    wake: Some(self.ignition),
                    ..Decision::flying(controls)
                }));
            }
        }
        if sense.stage_is_due() {
            return Ok(Decision::STAGE);
        }
        if !sense.vehicle.can_thrust() {
            return Err(out_of_propellant(self.left));
        }
        let steer = target.steering(sense, self.throttle).steer;
        Ok(Progress::Doing(Decision::flying(Controls {
            throttle: self.throttle,
            steer,
            cut_off_after: Some(self.left),
        })))
    }
}
