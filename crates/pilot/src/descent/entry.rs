//! Coming down through air: shedding what is not needed, keeping the shield to the wind, steering by fins, opening
//! parachutes, and choosing the moment for the engines.

use super::fall::{Faller, time_to_floor};
use super::goal::Spot;
use super::outfit::{self, Keeping, entry_form, has_shield, is_due, windward};
use super::thrust::{Airflow, Approach, tail_first};
use super::touchdown::Slope;
use crate::attitude::{Target, time_to_turn_round};
use crate::decision::{Outcome, Progress};
use crate::sketch::Point;
use crate::{Decision, Note, Sense};
use serde::{Deserialize, Serialize};
use worldline_craft::{Operation, Vehicle};
use worldline_flight::Controls;
use worldline_orbit::{Fixed, Instant, Vector};
use worldline_planet::{Air, Body};

/// In seconds.
const CYCLE: f64 = 0.5;
/// What is shed gets this many seconds to drift clear before the air.
const DRIFTING: f64 = 120.0;
/// Under a parachute, the shield goes below this Mach number.
const SHIELD_MACH: f64 = 0.75;
/// A craft with no shield slows itself with its engines above this share of the heat or the load that it bears.
const STRAINED: f64 = 0.75;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    goal: Option<Spot>,
    /// `None` if the craft comes down without them.
    engines: Option<Engines>,
    /// The stage that is next once it has shed what it must.
    shed_until: Option<usize>,
    /// When to predict the fall again.
    look: Instant,
    /// The sideways acceleration that would bring the fall to the goal.
    correction: Vector<Fixed>,
    /// Whether the air alone will yet slow the craft enough for the engines.
    can_wait: bool,
    shielding: bool,
}

/// What the craft has to stop with, once it has dropped all that it will.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Engines {
    /// For each kilogram: the thrust at the ground, and the drag coefficient times its area in slow flight.
    pub thrust: f64,
    area: f64,
}

impl Engines {
    pub fn of(form: &Vehicle, ground: &Air) -> Self {
        let area = tail_first(form, &Air { density: 2.0, sound_speed: 2.0, ..*ground }, 1.0, 0.0)[0];
        Self { thrust: outfit::accelerations(form, ground.pressure)[0], area }
    }

    /// For a burn that starts at this height and velocity, above ground of that altitude. If there is thrust
    /// to spare it takes about 20 s, which leaves time to steer.
    pub fn slope(&self, body: &Body, gravity: f64, [ground, height]: [f64; 2], [sink, speed]: [f64; 2]) -> Slope {
        let most = (0.8 * self.thrust * sink / speed.max(1e-9) - gravity).max(0.3 * (self.thrust - gravity));
        let unhurried = (sink / 20.0).max(gravity).max(0.6 * self.thrust - gravity).min(3.0 * gravity.max(sink / 60.0));
        // The fall in pressure gives the mean density on the way down.
        let density =
            (body.air(ground).pressure - body.air(ground + height.max(1.0)).pressure) / (gravity * height.max(1.0));
        Slope { slowing: most.min(unhurried).max(0.02 * gravity), drag: 0.4 * density * self.area }
    }
}

impl Entry {
    pub fn new(sense: &Sense, goal: Option<Spot>, engines: Option<Engines>) -> Self {
        let (shed_until, look) = (entry_form(sense.vehicle).next_stage(), sense.situation.now);
        Self { goal, engines, shed_until, look, correction: Vector::ZERO, can_wait: true, shielding: false }
    }

    /// How many seconds before the air it must begin.
    pub fn lead(sense: &Sense) -> f64 {
        let sheds = entry_form(sense.vehicle).next_stage() != sense.vehicle.next_stage();
        time_to_turn_round(sense).unwrap_or(0.0).min(600.0) + if sheds { DRIFTING } else { 0.0 }
    }

    /// Is done when the craft is down, or when the landing engines must be lit.
    pub fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let (situation, vehicle, from) = (sense.situation, sense.vehicle, Approach::of(sense.situation));
        let point = |nose: Vector, throttle: f64| {
            let steer = Target::along(nose).steering(sense, throttle).steer;
            Ok(Progress::Doing(Decision::flying(Controls { throttle, steer, ..Controls::default() })))
        };
        if sense.landed {
            return Ok(Progress::Done);
        }
        if vehicle.next_stage().is_some_and(|next| self.shed_until.is_none_or(|until| next < until)) {
            // Let go across the track, it does not come back at the craft when the air slows one more than the other.
            let (normal, nose) = (situation.rigid.state.orbital_axes()[1], situation.rigid.nose());
            let (across, left) =
                (normal * normal.dot(nose).signum(), time_to_floor(&Point::of(situation)).unwrap_or(0.0));
            let in_time = left > 0.75 * DRIFTING && time_to_turn_round(sense).is_some();
            return if in_time && nose.angle_to(across) > 0.3 { point(across, 0.0) } else { Ok(Decision::STAGE) };
        }

        let (sink, speed) = (-from.velocity.dot(from.up), from.velocity.norm());
        let low = from.altitude < situation.body.terrain.highest() + 90.0 * speed;
        let height = from.altitude - if low { situation.ground().surface() } else { 0.0 };
        let (pressure, mach) = (situation.dynamic_pressure(), situation.mach());
        let due = |(set, parachute): &(usize, _)| {
            !vehicle.conditions()[*set].on && is_due(parachute, height, speed, pressure, mach)
        };
        if let Some((set, _)) = vehicle.parachutes().find(due).filter(|_| sink > 0.0) {
            notes.push(Note::Operate(Operation::switch(vehicle.structure().sample_of(set).entry_name(), true)));
            return Ok(Progress::Idle);
        }

        let (ground, gravity) = (from.altitude - height, from.gravity(height));
        let too_fast = |engines: Engines, height: f64, sink: f64, speed: f64| {
            let slope = || engines.slope(situation.body, gravity, [ground, height], [sink, speed]);
            sink > 0.0 && sink * sink > slope().sink_squared(height - vehicle.reach() - 0.3 * sink)
        };
        let (urgent, hanging) = (
            self.engines.is_some_and(|engines| too_fast(engines, height, sink, speed)),
            !vehicle.canopies().is_empty(),
        );
        let has_fins =
            vehicle.structure().aerodynamics().control_surfaces.authority(vehicle.mass().centre) != Vector::ZERO;
        let steered = self.goal.filter(|_| has_fins && !hanging && sink > 0.0 && pressure > 200.0);
        if situation.now >= self.look && (urgent || steered.is_some()) {
            let (faller, mut chance) = (Faller::new(sense), 0.0);
            let fall = faller.watch(Point::of(situation), vehicle.mass().mass, |seconds, height, state| {
                let sink = -state.velocity.dot(state.position) / state.position.norm();
                if self.engines.is_some_and(|engines| !too_fast(engines, height, sink, state.velocity.norm())) {
                    chance = seconds;
                }
            });
            let left = fall.time.seconds_since(situation.now).max(5.0);
            self.correction = steered.map_or(Vector::ZERO, |goal| {
                (goal.position - fall.end).across(goal.position / goal.position.norm()) * (8.0 / (left * left))
            });
            // Engines that cannot stop the craft yet may still do so once the air has slowed it.
            let hopeless =
                || has_shield(vehicle) && outfit::landing_form(vehicle).is_some_and(|form| form.delta_v() < speed);
            self.can_wait = chance > CYCLE || !fall.lands || hopeless();
            self.look = situation.now.plus_seconds(if steered.is_some() { CYCLE } else { (0.25 * chance).max(CYCLE) });
            let strain = vehicle.heat_strain().worse(vehicle.load_strain(&situation.wind(vehicle))).share;
            self.shielding = strain > STRAINED && mach > 1.5 && vehicle.can_thrust() && !has_shield(vehicle);
        }
        if urgent && !self.can_wait {
            return Ok(Progress::Done);
        }
        if hanging {
            if self.engines.is_some()
                && mach < SHIELD_MACH
                && has_shield(vehicle)
                && !std::mem::replace(&mut self.shielding, true)
            {
                let drops = Keeping::UnderCanopy
                    .staged(vehicle)
                    .is_some_and(|after| !has_shield(&after) && outfit::landing_form(&after).is_some());
                if drops {
                    return Ok(Decision::STAGE);
                }
            }
            return Ok(Progress::Doing(Decision::default()));
        }
        let air = Airflow::of(sense);
        // While it climbs through thin air, it turns to the wind that it will meet on the way down.
        let upwind = if sink < 0.0 && pressure < 200.0 {
            air.upwind.across(from.up) + from.up * air.upwind.dot(from.up).abs()
        } else {
            air.upwind
        };
        let wanted = situation.local.inertial_from_fixed * self.correction;
        let nose = if steered.is_some() && !self.shielding {
            air.lean(sense, wanted, 0.0)
        } else {
            upwind * windward(vehicle)
        };
        point(nose, f64::from(self.shielding))
    }
}
