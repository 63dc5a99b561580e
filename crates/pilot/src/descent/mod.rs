//! The autopilot that brings a craft down: out of orbit, through the air if there is any, and on to its legs.
//!
//! Between its burns it keeps little memory, and looks afresh at where the craft's path leads.

mod braking;
pub(crate) mod deorbit;
mod entry;
pub(crate) mod fall;
pub(crate) mod goal;
pub(crate) mod outfit;
mod route;
mod thrust;
mod touchdown;
mod trim;

use crate::attitude::steer_to_rate;
use crate::burn::Burn;
use crate::decision::{Outcome, Progress};
use crate::task::{Autopilot, Resume};
use crate::{Decision, Note, Sense};
use braking::Braking;
use entry::{Engines, Entry};
pub use goal::Land;
pub(crate) use goal::Spot;
use outfit::{Keeping, has_parachutes, landing_form, spare_engines};
use serde::{Deserialize, Serialize};
use thrust::Approach;
use touchdown::Touchdown;
use trim::Trim;
use worldline_craft::{Operation, Phase};
use worldline_flight::Controls;
use worldline_orbit::{Duration, Instant, Vector};
use worldline_planet::Site;

/// A step has failed if it ends further than this from its place, in metres: under power, and after parachutes.
const ACCEPTED: [f64; 2] = [1e3, 25e3];
/// A craft that leans further than this, in radians, has fallen over.
const FALLEN: f64 = 0.8;
/// In rad/s.
const ROCKING: f64 = 0.005;
/// A craft that is still rocking or sliding is given this many seconds to come to rest.
const SETTLING: f64 = 600.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Descent {
    goal: Option<Spot>,
    /// The levellest ground near the goal.
    spot: Option<Spot>,
    powered: bool,
    accepted: f64,
    stage: Stage,
    /// When the craft reaches its goal, once it has left orbit.
    arrival: Option<Instant>,
    /// When to stop waiting for a better pass.
    latest: Instant,
    trims: u8,
    /// The engines that were shut down to land on fewer.
    spared: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Looking,
    /// Until then, to do this.
    Waiting(Instant, String),
    Leaving(Burn),
    Trimming(Trim),
    Entering(Entry),
    Braking(Braking),
    /// Dropping the parachutes and whatever else is in the way of the engines and the legs.
    Clearing(Touchdown),
    Landing(Touchdown),
    Settling(Instant),
}

pub(crate) fn site_here<'a>(name: &str, sense: &Sense<'a>) -> Result<&'a Site, String> {
    let (system, body) = (sense.space.system, sense.situation.body);
    let site = system.sites().get(name).ok_or_else(|| format!("there is no site called {name}"))?;
    (site.body == body.id).then_some(site).ok_or_else(|| {
        format!("{} is on {}, and the craft is at {}", site.title, system.body(site.body).title, body.title)
    })
}

impl Descent {
    fn new(goal: Option<Spot>, powered: bool, latest: Instant, sense: &Sense) -> Result<Self, String> {
        let (body, vehicle) = (sense.situation.body, sense.vehicle);
        let (has_air, canopies) = (body.atmosphere.is_some(), has_parachutes(vehicle));
        if !body.solid {
            return Err(format!("the craft is at {}, which has no ground", body.title));
        }
        if !powered && !has_air {
            return Err(format!("{} has no air; use `land`", body.title));
        }
        let engines = landing_form(vehicle).filter(|_| powered);
        let pressure = body.air(goal.map_or(0.0, |goal| goal.altitude)).pressure;
        // An engine that cannot lift the craft is there for the burns on the way.
        let radius = body.shape.equatorial_radius();
        let bears = |phase: &Phase| phase.thrust(pressure) > phase.end_mass * body.mu / (radius * radius);
        let lifts = |form: &_| !has_air || Keeping::Legs.phases(form).iter().any(bears);
        let powered = engines.is_some_and(|form| lifts(&form));
        if !(powered || sense.landed || sense.grounded || (has_air && canopies)) {
            return Err(match has_air {
                true => {
                    "the craft has no parachutes, and no engine that it can `land` on; with wings, use `glide`".into()
                }
                false => "no stage that keeps its legs has an engine and propellant".into(),
            });
        }
        Ok(Self {
            goal,
            spot: goal.map(|goal| if powered { goal.levellest(body, vehicle.reach().min(10.0), 60.0) } else { goal }),
            powered,
            accepted: ACCEPTED[usize::from(has_air && canopies)],
            stage: Stage::Looking,
            arrival: None,
            latest,
            trims: 0,
            spared: Vec::new(),
        })
    }

    /// Shuts down one set of engines that are too strong, if there is one.
    fn spare(&mut self, sense: &Sense, pressure: f64, gravities: f64, notes: &mut Vec<Note>) -> bool {
        let needed = gravities * Approach::of(sense.situation).gravity(sense.situation.local.altitude);
        let spare = spare_engines(sense.vehicle, pressure, needed);
        notes.extend(spare.iter().map(|name| Note::Operate(Operation::switch(name, false))));
        self.spared.extend(spare.clone());
        spare.is_some()
    }

    fn verdict(&self, sense: &Sense) -> Outcome {
        let situation = sense.situation;
        let lean = situation.rigid.nose().angle_to(situation.local.up);
        if self.powered && lean > FALLEN && situation.ground().water.is_none() {
            return Err(format!("the craft came down, but lies {:.0}° from upright", lean.to_degrees()));
        }
        let position = situation.local.inertial_from_fixed.inverse() * situation.rigid.state.position;
        match self.goal.map(|goal| goal.distance_to(situation.body, position)) {
            Some(miss) if miss > self.accepted => {
                Err(format!("the craft is down, but {:.1} km from there", miss / 1e3))
            }
            _ => Ok(Progress::Done),
        }
    }

    /// `None` once the stage has changed, for the next one to be asked.
    fn work(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Option<Progress>, String> {
        let (situation, vehicle, now) = (sense.situation, sense.vehicle, sense.situation.now);
        let settling = Stage::Settling(now.plus_seconds(SETTLING));
        let unless_done = |progress: Progress| Some(progress).filter(|progress| !matches!(progress, Progress::Done));
        let soon = || Stage::Waiting(now + Duration::from_nanos(1), "planning".into());
        let (progress, next) = match &mut self.stage {
            Stage::Looking if sense.landed || sense.grounded => (None, settling),
            Stage::Looking => return self.look(sense, notes),
            Stage::Waiting(until, _) => ((now < *until).then_some(Progress::Waiting(*until)), Stage::Looking),
            Stage::Leaving(burn) => (unless_done(burn.fly(sense, notes)?), soon()),
            Stage::Trimming(trim) => (unless_done(trim.fly(sense)?), soon()),
            Stage::Entering(entry) => match unless_done(entry.fly(sense, notes)?) {
                None if sense.landed => (None, settling),
                None => (None, Stage::Clearing(self.light_engines(sense)?)),
                progress => return Ok(progress),
            },
            Stage::Braking(_) | Stage::Landing(_)
                if !(vehicle.can_thrust() || sense.landed || Keeping::Legs.stage_is_due(sense)) =>
            {
                let (height, speed) =
                    (situation.local.altitude - situation.ground().surface(), situation.surface_velocity().norm());
                return Err(format!("out of propellant, {height:.0} m up at {speed:.0} m/s"));
            }
            Stage::Braking(braking) => match unless_done(braking.fly(sense)?) {
                None => (None, Stage::Clearing(braking.touchdown(sense))),
                progress => return Ok(progress),
            },
            Stage::Clearing(touchdown) => {
                if landing_form(vehicle).is_some_and(|form| form.next_stage() != vehicle.next_stage()) {
                    return Ok(Some(Decision::STAGE));
                }
                if let Some(canopy) = vehicle.canopies().first() {
                    notes.push(Note::Operate(Operation::switch(
                        vehicle.structure().sample_of(canopy.set).entry_name(),
                        false,
                    )));
                    return Ok(Some(Progress::Idle));
                }
                (None, Stage::Landing(touchdown.clone()))
            }
            Stage::Landing(_) if !vehicle.can_thrust() && !sense.landed => return Ok(Some(Decision::STAGE)),
            Stage::Landing(touchdown) => (unless_done(touchdown.fly(sense, notes)?), settling),
            Stage::Settling(deadline) => {
                if let Some(name) = self.spared.pop() {
                    notes.push(Note::Operate(Operation::switch(&name, true)));
                    return Ok(Some(Progress::Idle));
                }
                let afloat = sense.landed && (!self.powered || situation.ground().water.is_some());
                let over = sense.grounded || afloat || now > *deadline;
                if over {
                    return self.verdict(sense).map(Some);
                }
                // Where it weighs little, a craft that is left to rock tips over.
                let ground = situation.rigid.attitude.inverse() * situation.local.body_spin;
                let rocks = (situation.rigid.spin - ground).norm() > ROCKING;
                let steer = if rocks { steer_to_rate(sense, 0.0, ground).steer } else { Vector::ZERO };
                return Ok(Some(Progress::Doing(Decision::flying(Controls { steer, ..Controls::default() }))));
            }
        };
        if progress.is_none() {
            self.stage = next;
        }
        Ok(progress)
    }

    fn engines(&self, sense: &Sense) -> Option<Engines> {
        let air = sense.situation.body.air(self.spot.map_or(0.0, |spot| spot.altitude));
        landing_form(sense.vehicle).filter(|_| self.powered).map(|form| Engines::of(&form, &air))
    }

    fn light_engines(&self, sense: &Sense) -> Result<Touchdown, String> {
        let (from, ground) = (Approach::of(sense.situation), sense.situation.ground().surface());
        let (height, speeds) = (from.altitude - ground, [-from.velocity.dot(from.up), from.velocity.norm()]);
        let engines = self.engines(sense).ok_or("no propellant is left to land with")?;
        let slope = engines.slope(sense.situation.body, from.gravity(height), [ground, height], speeds);
        Ok(Touchdown::new(sense, self.spot, slope, None))
    }
}

impl Autopilot for Descent {
    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        loop {
            if let Some(progress) = self.work(sense, notes)? {
                return Ok(progress);
            }
        }
    }

    fn activity(&self) -> (String, Option<Instant>) {
        match &self.stage {
            Stage::Looking => ("planning".into(), None),
            Stage::Waiting(until, doing) => (doing.clone(), Some(*until)),
            Stage::Leaving(burn) => burn.activity(),
            Stage::Trimming(trim) => (format!("aiming its path, {:.0} m/s to go", trim.left), None),
            Stage::Entering(_) => ("coming down through the air".into(), None),
            Stage::Braking(braking) => ("braking".into(), Some(braking.arrival)),
            Stage::Clearing(touchdown) | Stage::Landing(touchdown) => {
                (format!("landing, {:.0} m up", touchdown.height), None)
            }
            Stage::Settling(_) => ("settling".into(), None),
        }
    }

    fn resume(&mut self, _: Instant) -> Resume {
        if matches!(self.stage, Stage::Leaving(_)) {
            self.arrival = None;
        }
        (self.stage, self.trims) = (Stage::Looking, 0);
        Resume::GoOn
    }
}
