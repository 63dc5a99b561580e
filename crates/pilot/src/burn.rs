//! A finite burn: a given delta-v along a direction fixed in space, half of it before its time.

use crate::attitude::{Steering, Target, time_to_turn_round};
use crate::decision::{Outcome, Progress, out_of_propellant};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::task::{Autopilot, Resume, Task};
use crate::{Decision, Note, Sense, thrusters};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_craft::Phase;
use worldline_flight::cruise::is_gentle;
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
/// The most that a craft steps aside by, in m/s, and the least burn for which it does.
const SIDESTEP: f64 = 2.0;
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
    #[serde(default)]
    on_thrusters: bool,
    /// The rest of the delta-v, if this is only a step aside from something in the way.
    #[serde(default)]
    rest: Option<Vector>,
}

/// Delta-v along the prograde, normal and radial axes of the unburnt orbit at the step's time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Impulse {
    pub delta_v: [f64; 3],
    pub throttle: f64,
}

pub(crate) struct Circularise;

impl Default for Impulse {
    fn default() -> Self {
        Self { delta_v: [0.0; 3], throttle: 1.0 }
    }
}

impl Impulse {
    fn vector(&self, state: State) -> Vector {
        state.orbital_axes().into_iter().zip(self.delta_v).map(|(axis, size)| axis * size).sum()
    }
}

impl Verb for Impulse {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let [prograde, normal, radial] = &mut self.delta_v;
        let part = |name, slot, help| {
            Field::new(name, Kind::Speed, slot, help).within(-3e7..=3e7, "be below a tenth of the speed of light")
        };
        vec![
            part("prograde", prograde, "Along the velocity."),
            part("normal", normal, "Along r × v."),
            part("radial", radial, "Outward, at right angles to both."),
            Field::new(
                "throttle",
                Kind::Share,
                &mut self.throttle,
                "An engine never runs below its own least throttle.",
            )
            .within(f64::MIN_POSITIVE..=1.0, "lie above 0 % and up to 100 %"),
        ]
    }

    fn check(&self) -> Result<(), String> {
        let given = self.delta_v != [0.0; 3];
        given.then_some(()).ok_or("`burn` needs `prograde`, `normal` or `radial`, such as \"100 m/s\"".into())
    }

    fn lead(&self, _: Instant, sense: &Sense) -> f64 {
        Burn::lead(Vector::<worldline_orbit::Inertial>::from(self.delta_v).norm(), self.throttle, sense)
    }

    fn begin(&self, time: Instant, sense: &Sense) -> Result<Task, String> {
        Ok(Burn::new(self.vector(sense.outlook.conic_at(time).start), self.throttle, time, sense)?.into())
    }
}

impl fmt::Display for Impulse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "burn {:.1} m/s", self.delta_v.iter().map(|part| part * part).sum::<f64>().sqrt())
    }
}

impl Circularise {
    /// Where the orbit has its epoch.
    fn delta_v(orbit: &Conic) -> Vector {
        let (normal, State { position, velocity }) = (orbit.start.orbital_axes()[1], orbit.start);
        normal.cross(position) / position.norm() * (orbit.mu / position.norm()).sqrt() - velocity
    }

    pub fn burn(time: Instant, sense: &Sense) -> Result<Burn, String> {
        let delta_v = Self::delta_v(&sense.outlook.conic_at(time.max(sense.situation.now)));
        Burn::new(delta_v, 1.0, time, sense).map(Burn::made_round)
    }
}

impl crate::Action {
    /// If it is one plain burn, its delta-v and throttle where `orbit` has its epoch.
    pub fn impulse(&self, orbit: &Conic) -> Option<(Vector, f64)> {
        match self {
            Self::Burn(impulse) => Some((impulse.vector(orbit.start), impulse.throttle)),
            Self::Circularise => Some((Circularise::delta_v(orbit), 1.0)),
            _ => None,
        }
    }
}

impl Verb for Circularise {
    fn lead(&self, time: Instant, sense: &Sense) -> f64 {
        let conic = sense.situation.conic();
        Burn::lead(Self::delta_v(&Conic::new(conic.mu, time, conic.at(time))).norm(), 1.0, sense)
    }

    fn begin(&self, time: Instant, sense: &Sense) -> Result<Task, String> {
        Self::burn(time, sense).map(Task::from)
    }
}

impl fmt::Display for Circularise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("circularise")
    }
}

impl Burn {
    /// How many seconds before a burn's time the craft must start to turn.
    pub fn lead(delta_v: f64, throttle: f64, sense: &Sense) -> f64 {
        Self::seconds(0.5 * delta_v, throttle, sense) + time_to_turn_round(sense).unwrap_or(0.0)
    }

    /// How long it takes, on the engines or on the thrusters, whichever may be used and is slower.
    pub fn seconds(delta_v: f64, throttle: f64, sense: &Sense) -> f64 {
        let on_thrusters = thrusters::suited_to(delta_v, sense.vehicle).map_or(0.0, |jets| jets.time_for(delta_v));
        sense.vehicle.burn_time(delta_v, throttle).max(on_thrusters)
    }

    /// The most that a burn could deliver.
    pub fn reach(sense: &Sense) -> f64 {
        sense.vehicle.delta_v().max(thrusters::as_engine(sense.vehicle).map_or(0.0, |jets| jets.delta_v(0.0)))
    }

    /// An autopilot does not light a burn that it cannot finish.
    pub fn check_reach(delta_v: f64, sense: &Sense) -> Result<(), String> {
        let short = delta_v - Self::reach(sense);
        if short > 0.0 {
            Err(format!("its next burn is {delta_v:.0} m/s, which would leave it {}", out_of_propellant(short)))
        } else {
            Ok(())
        }
    }

    /// A burn that was asked for by its delta-v. It uses the thrusters only if no engine is left.
    pub fn new(delta_v: Vector, throttle: f64, time: Instant, sense: &Sense) -> Result<Self, String> {
        let has_engine = sense.vehicle.can_thrust() || sense.vehicle.stage_is_due(false);
        Self::on(thrusters::as_engine(sense.vehicle).filter(|_| !has_engine), delta_v, throttle, time, sense)
    }

    /// A burn of an autopilot's own, on whatever suits its size.
    pub fn chosen(delta_v: Vector, time: Instant, sense: &Sense) -> Result<Self, String> {
        Self::check_reach(delta_v.norm(), sense)?;
        Self::on(thrusters::suited_to(delta_v.norm(), sense.vehicle), delta_v, 1.0, time, sense)
    }

    /// With as many trims after it as make the orbit circular.
    pub fn made_round(self) -> Self {
        Self { trims: MOST_TRIMS, ..self }
    }

    pub fn was_lit(&self) -> bool {
        self.lit
    }

    pub fn is_on_thrusters(&self) -> bool {
        self.on_thrusters
    }

    /// A push at right angles, if the burn would fly the craft into another, such as a stage that it has just dropped.
    fn sidestep(&self, sense: &Sense) -> Option<Vector> {
        let turning = time_to_turn_round(sense).filter(|_| self.left > SIDESTEP && !sense.situation.in_air())?;
        sense.fleet.near(sense.situation).into_iter().find_map(|other| {
            let apart = other.situation.rigid.state - sense.situation.rigid.state;
            let (aside, room) = (apart.position.across(self.direction), sense.vehicle.reach() + other.vehicle.reach());
            let closes =
                apart.position.dot(self.direction) > aside.norm() && apart.velocity.dot(self.direction) < self.left;
            let away = (-aside).direction().unwrap_or_else(|| self.direction.any_normal());
            (closes && aside.norm() < room).then(|| away * (2.0 * room / turning).min(SIDESTEP))
        })
    }

    fn push(&mut self, sense: &Sense) -> Outcome {
        self.lit = sense.situation.now >= self.ignition;
        if !self.lit {
            return Ok(Progress::Waiting(self.ignition));
        } else if sense.vehicle.jet_force() == 0.0 {
            return Err(out_of_propellant(self.left));
        }
        let (decision, given) = thrusters::push(self.direction, self.left, sense);
        self.left -= given;
        Ok(Progress::Doing(decision))
    }

    fn on(
        thrusters: Option<Phase>,
        delta_v: Vector,
        throttle: f64,
        time: Instant,
        sense: &Sense,
    ) -> Result<Self, String> {
        if sense.grounded {
            return Err("the craft is on the ground; ascend first".into());
        }
        let (now, half) = (sense.situation.now, 0.5 * delta_v.norm());
        let early = thrusters.map_or_else(|| sense.vehicle.burn_time(half, throttle), |jets| jets.time_for(half));
        // Half a tick early, so that the first tick at or after it is the nearest one.
        let ignition = time.plus_seconds(-early - 0.5 * TICK_SECONDS);
        Ok(Self {
            direction: delta_v.direction().unwrap_or(sense.situation.rigid.nose()),
            left: delta_v.norm(),
            throttle,
            ignition,
            deadline: ignition.max(now).plus_seconds(3.0 * time_to_turn_round(sense).unwrap_or(0.0)),
            lit: false,
            astray: 0.0,
            trims: 0,
            on_thrusters: thrusters.is_some(),
            rest: None,
        })
    }
}

impl Autopilot for Burn {
    /// What the player gained by hand is no part of the burn, and the craft may need to turn again.
    fn resume(&mut self, now: Instant) -> Resume {
        self.lit = false;
        self.deadline = self.ignition.plus_seconds(f64::INFINITY);
        if now >= self.ignition { Resume::GoOn } else { Resume::Wait }
    }

    fn activity(&self) -> (String, Option<Instant>) {
        match self.lit {
            true => (format!("burning, {:.0} m/s to go", self.left), None),
            false => (format!("waiting to burn {:.1} m/s", self.left), Some(self.ignition)),
        }
    }

    fn fly(&mut self, sense: &Sense, _notes: &mut Vec<Note>) -> Outcome {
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
            if let Some(rest) = self.rest {
                let time = now.plus_seconds(Self::lead(rest.norm(), self.throttle, sense));
                *self = Self { trims: self.trims, ..Self::new(rest, self.throttle, time, sense)? };
                return self.fly(sense, _notes);
            }
            let conic = sense.situation.conic();
            if self.trims == 0 || conic.apoapsis().is_some_and(|apoapsis| apoapsis - conic.periapsis() < ROUND) {
                return Ok(Progress::Done);
            }
            let time = now.plus_seconds(Circularise.lead(now, sense) + TICK_SECONDS);
            *self = Self { trims: self.trims - 1, ..Circularise::burn(time, sense)? };
            return self.fly(sense, _notes);
        }
        if !self.lit
            && self.rest.is_none()
            && now >= self.ignition
            && let Some(aside) = self.sidestep(sense)
        {
            let rest = Some(self.direction * self.left - aside);
            *self = Self { trims: self.trims, rest, ..Self::new(aside, self.throttle, now, sense)? };
            return self.fly(sense, _notes);
        }
        if self.on_thrusters {
            return self.push(sense);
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
        let Steering { steer, held } = target.steering(sense, self.throttle);
        let controls =
            Controls { throttle: self.throttle, steer, cut_off_after: Some(self.left), ..Controls::default() };
        // A gentle burn is left alone until it is half done, and its last seconds are flown tick by tick.
        let seconds = 0.5 * self.left * sense.vehicle.mass().mass / sense.vehicle.thrust(self.throttle, 0.0);
        let cruises = held && seconds > 5.0 && is_gentle(sense.vehicle, self.throttle);
        let (steady, wake) = cruises.then(|| (Steady::Still, now.plus_seconds(seconds))).unzip();
        Ok(Progress::Doing(Decision { steady, wake, ..Decision::flying(controls) }))
    }
}
