//! The ascent autopilot: from the ground to a circular orbit, for any craft that can make it.
//!
//! A planned climb takes the rocket through the thick air, and guidance takes it from there to a
//! level cut-off. For a high orbit, that is the periapsis of a transfer, and a second burn follows.
//! Where it costs less, the craft is lofted instead.

mod air;
mod guidance;
mod loft;
mod orbit;
mod plane;
mod reserve;
mod sketch;
mod window;

use crate::attitude::{Target, accelerations};
use crate::burn::{Burn, Circularise};
use crate::decision::{Outcome, Progress, out_of_propellant};
use crate::plan::Verb;
use crate::task::{Autopilot, Resume};
use crate::wait::next_apsis;
use crate::{Decision, Note, Sense};
use air::{drag, within_bending_limit};
use guidance::{Insertion, Law, Leg, Planar, Problem};
use loft::Loft;
pub use orbit::Orbit;
pub(crate) use plane::Compass;
use plane::Plane;
use reserve::Reserve;
use serde::{Deserialize, Serialize};
use sketch::{Climb, Sketch, throttle_for};
pub(crate) use window::Launch;
use worldline_flight::boundary::floor;
use worldline_flight::{Controls, Situation};
use worldline_orbit::{Instant, State, Vector};

/// Guidance is solved again after this many seconds.
const CYCLE: f64 = 1.0;
/// So near to cut-off, in seconds, a small miss would ask for a wild turn, and the law is left alone.
const BLIND: f64 = 6.0;
/// Likewise for the plane, whose heading swings sharply near the top of the ground track.
const PLANE_BLIND: f64 = 25.0;
/// A transfer that tops out within this many metres of the orbit is not trimmed.
const NEAR_ENOUGH: f64 = 500.0;
/// An ascent has failed if an apsis or the inclination is further out than this, in m and rad.
const ACCEPTED: (f64, f64) = (10e3, 0.0035);
/// An ascent with this many m/s to spare is taken without looking for a cheaper one.
const COMFORTABLE: f64 = 150.0;
/// A lofted ascent is tried if one burn would be over within this many radians of orbit, and taken if it saves this share.
const HURRIED: f64 = 0.42;
const WORTH_COASTING: f64 = 0.01;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ascent {
    orbit: Orbit,
    plane: Plane,
    insertion: Insertion,
    #[serde(default)]
    reserve: Option<Reserve>,
    stage: Stage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    /// `azimuth` holds the north and east parts of the direction to lean in.
    Climbing {
        began: Instant,
        climb: Climb,
        azimuth: [f64; 2],
        spent: f64,
    },
    /// `law` counts from `solved`, and `normal` is that of the plane being steered into.
    Guided {
        solved: Instant,
        law: Law,
        spent: f64,
        normal: Vector,
    },
    /// A bulging planet takes kilometres off the transfer's height, and a small burn puts them back.
    Trimming(Burn),
    /// Until it is time to turn for the second burn.
    Coasting {
        begin: Instant,
        apoapsis: Instant,
    },
    Circularising(Burn),
    Lofted(Box<Loft>),
}

fn planar(state: State, up: Vector, heading: Vector) -> Planar {
    Planar { radius: state.position.norm(), climb: state.velocity.dot(up), speed: state.velocity.dot(heading) }
}

impl Ascent {
    pub fn new(orbit: Orbit, normal: Option<Vector>, sense: &Sense) -> Result<Self, String> {
        let (situation, body) = (sense.situation, sense.situation.body);
        let (radius, surface) = (body.shape.equatorial_radius() + orbit.altitude, body.shape.equatorial_radius());
        if radius <= floor(body) || radius >= body.soi {
            let [lowest, highest] = [floor(body), body.soi].map(|radius| (radius - surface) / 1e3);
            return Err(format!(
                "an orbit of {} lies between {:.0} km and {highest:.0} km up",
                body.title,
                lowest.ceil()
            ));
        }
        if situation.conic().periapsis() > floor(body) {
            return Err("the craft is in orbit already; use a burn".into());
        }
        let (compass, state) = (Compass::at(situation), situation.rigid.state);
        let mut plane = Plane::new(&orbit, normal, &compass)?;
        if !sense.landed {
            plane.follow(&compass, state.velocity);
        }
        let reserve = Reserve::new(sense.vehicle, orbit.reserve)?;
        let phases = Reserve::phases(reserve, sense.vehicle);
        let first = phases.first().ok_or("no engine has any propellant")?;
        let (thrust, weight) = (first.thrust(situation.air.pressure), situation.weight(sense.vehicle.mass().mass));
        if sense.landed && thrust <= weight {
            return Err(format!("its engines give {:.0} kN here, and it weighs {:.0} kN", thrust / 1e3, weight / 1e3));
        }

        let (heading, ground_velocity) =
            (plane.heading(&compass, state.velocity), state.velocity - situation.surface_velocity());
        let available: f64 = phases.iter().map(|phase| phase.delta_v(0.0)).sum();
        let mut best: Option<(f64, Insertion, Climb)> = None;
        for periapsis in cut_off_radii(situation, radius) {
            let goal = Insertion {
                radius: periapsis,
                speed: (2.0 * body.mu * radius / (periapsis * (periapsis + radius))).sqrt(),
            };
            let start = planar(state, compass.up, heading);
            let sketch =
                Sketch { sense, start, wind: ground_velocity.dot(heading), phases: &phases, goal, lofted: false };
            let guided = sketch.best();
            let hurried = guided.as_ref().is_none_or(|climb| climb.duration() < HURRIED * periapsis / goal.speed);
            let cheaper =
                |climb: &Climb| guided.as_ref().is_none_or(|guided| climb.cost < (1.0 - WORTH_COASTING) * guided.cost);
            let lofted = hurried.then(|| Sketch { lofted: true, ..sketch }.best()).flatten().filter(cheaper);
            let Some(climb) = lofted.or(guided) else { continue };
            let second_burn = goal.second_burn(body.mu, radius);
            let (cost, spare) = (climb.cost + second_burn, available - climb.delta_v - second_burn);
            if best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                best = Some((cost, goal, climb));
            }
            if spare > COMFORTABLE {
                break;
            }
        }
        let (_, insertion, climb) = best.ok_or_else(|| {
            let cause =
                if first.least_thrust > 4.0 * weight { "cannot be throttled low enough" } else { "are too weak" };
            format!("guidance finds no path to that orbit; the engines {cause}, or the air is too deep")
        })?;
        let lean = (heading * insertion.speed - ground_velocity).direction().unwrap_or(heading);
        let azimuth = [lean.dot(compass.north), lean.dot(compass.east)];
        Ok(Self {
            orbit,
            plane,
            insertion,
            reserve,
            stage: Stage::Climbing { began: situation.now, climb, azimuth, spent: 0.0 },
        })
    }
}

impl Autopilot for Ascent {
    fn activity(&self) -> (String, Option<Instant>) {
        match &self.stage {
            Stage::Climbing { .. } => ("climbing through the air".into(), None),
            Stage::Guided { solved, law, .. } => ("guiding to cut-off".into(), Some(solved.plus_seconds(law.duration))),
            Stage::Coasting { apoapsis, .. } => ("coasting to apoapsis".into(), Some(*apoapsis)),
            Stage::Trimming(burn) | Stage::Circularising(burn) => burn.activity(),
            Stage::Lofted(loft) => loft.activity(),
        }
    }

    /// Once the first burn is over, the craft may be in orbit already.
    fn resume(&mut self, now: Instant) -> Resume {
        match &mut self.stage {
            Stage::Climbing { .. } | Stage::Guided { .. } => return Resume::Afresh,
            Stage::Trimming(burn) | Stage::Circularising(burn) => drop(burn.resume(now)),
            Stage::Lofted(loft) => drop(loft.autopilot().map(|autopilot| autopilot.resume(now))),
            Stage::Coasting { .. } => {}
        }
        Resume::GoOn
    }

    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        match &mut self.stage {
            Stage::Climbing { spent, climb: Climb { lofted: true, .. }, .. } => {
                *spent += sense.delta_v_gained;
                let to_cut_off = loft::to_cut_off(sense.situation, drag(sense), self.insertion.radius);
                if to_cut_off > 1e-3 {
                    return self.thrust(sense, to_cut_off);
                }
                self.stage = Stage::Lofted(Box::new(Loft::Coasting(None)));
                return self.fly(sense, notes);
            }
            // The air has taken more than was allowed for, as it does from a craft that tumbles.
            Stage::Lofted(loft) if loft.falls_short(sense.situation) => {
                *self = Self::new(self.orbit.clone(), self.plane.normal, sense)?;
                return self.thrust(sense, f64::MAX);
            }
            Stage::Lofted(loft) => match loft.fly(&mut self.plane, self.orbit.altitude, sense, notes)? {
                Progress::Done => {}
                progress => return Ok(progress),
            },
            Stage::Climbing { spent, .. } | Stage::Guided { spent, .. } => {
                *spent += sense.delta_v_gained;
                let to_cut_off = self.to_cut_off(sense.situation);
                if to_cut_off > 1e-3 {
                    return self.thrust(sense, to_cut_off);
                }
                if self.insertion.radius < self.radius(sense.situation) {
                    self.stage = Stage::Trimming(self.trim(sense)?);
                    return self.fly(&Sense { delta_v_gained: 0.0, ..*sense }, notes);
                }
            }
            Stage::Trimming(burn) => {
                let progress = burn.fly(sense, notes)?;
                if !matches!(progress, Progress::Done) {
                    return Ok(progress);
                }
                let apoapsis = next_apsis(sense, true)?;
                let begin = apoapsis.plus_seconds(-Circularise.lead(apoapsis, sense));
                self.stage = Stage::Coasting { begin, apoapsis };
                return Ok(Progress::Waiting(begin));
            }
            Stage::Coasting { begin, .. } if sense.situation.now < *begin => return Ok(Progress::Waiting(*begin)),
            Stage::Coasting { apoapsis, .. } => {
                self.stage = Stage::Circularising(Circularise::burn(*apoapsis, sense)?);
                return self.fly(sense, notes);
            }
            Stage::Circularising(burn) => match burn.fly(sense, notes)? {
                Progress::Done => {}
                progress => return Ok(progress),
            },
        }
        self.check_orbit(sense.situation)?;
        notes.push(Note::ReachedOrbit);
        Ok(Progress::Done)
    }
}

impl Ascent {
    fn check_orbit(&self, situation: &Situation) -> Result<(), String> {
        let (conic, radius) = (situation.conic(), self.radius(situation));
        let (apsides, inclination) =
            ([conic.periapsis(), conic.apoapsis().unwrap_or(f64::INFINITY)], conic.inclination(situation.north_pole()));
        let level = apsides.iter().all(|apsis| (apsis - radius).abs() <= ACCEPTED.0)
            && apsides[0] > situation.body.outer_radius();
        if level
            && self
                .plane
                .inclination(situation.north_pole())
                .is_none_or(|asked| (inclination - asked).abs() <= ACCEPTED.1)
        {
            return Ok(());
        }
        let [low, high] = apsides.map(|apsis| (apsis - situation.body.shape.equatorial_radius()) / 1e3);
        Err(format!(
            "the craft could not follow its guidance, and reached {low:.0} × {high:.0} km at {:.1}°",
            inclination.to_degrees()
        ))
    }

    /// The burn, of nothing if the miss is small, that brings the real top of the transfer to the orbit.
    fn trim(&self, sense: &Sense) -> Result<Burn, String> {
        let (situation, radius) = (sense.situation, self.radius(sense.situation));
        let miss = radius - sense.outlook.conic_at(next_apsis(sense, true)?).start.position.norm();
        // From vis-viva, the apoapsis rises by 4a²v/μ for each m/s at periapsis.
        let major_axis = self.insertion.radius + radius;
        let prograde = miss * situation.body.mu / (major_axis * major_axis * self.insertion.speed);
        let worth_it = miss.abs() > NEAR_ENOUGH;
        let delta_v = situation.rigid.state.orbital_axes()[0] * if worth_it { prograde } else { 0.0 };
        Burn::new(delta_v, 1.0, situation.now, sense)
    }

    fn radius(&self, situation: &Situation) -> f64 {
        situation.body.shape.equatorial_radius() + self.orbit.altitude
    }

    /// The delta-v along the nose that would bring the orbit's energy to the goal's.
    fn to_cut_off(&self, situation: &Situation) -> f64 {
        let (Insertion { radius, speed }, velocity) = (self.insertion, situation.rigid.state.velocity);
        let lacking = 0.5 * speed * speed - situation.body.mu / radius - situation.conic().energy();
        lacking / velocity.dot(situation.rigid.nose()).max(1.0)
    }

    fn thrust(&mut self, sense: &Sense, to_cut_off: f64) -> Outcome {
        let (situation, vehicle) = (sense.situation, sense.vehicle);
        if sense.stage_is_due() || self.reserve.is_some_and(|reserve| reserve.is_reached(vehicle)) {
            return Ok(Decision::STAGE);
        }
        if !vehicle.can_thrust() {
            return Err(out_of_propellant(self.shortfall(situation)));
        }
        let (most, pressed) = (vehicle.thrust(1.0, 0.0), vehicle.thrust(1.0, situation.air.pressure));
        let throttle = throttle_for(situation.body, vehicle.mass().mass, most, most - pressed, drag(sense));
        if accelerations(sense, throttle).0.y == 0.0 {
            return Err("the craft cannot steer: it needs a gimballed engine or attitude control".into());
        }
        let target = self.target(sense, &Compass::at(situation));
        let steer = Target { nose: within_bending_limit(sense, target.nose), ..target }.steering(sense, throttle).steer;
        Ok(Progress::Doing(Decision::flying(Controls {
            throttle,
            steer,
            cut_off_after: Some(to_cut_off),
            ..Controls::default()
        })))
    }

    fn shortfall(&self, situation: &Situation) -> f64 {
        let planned = match &self.stage {
            Stage::Climbing { climb, spent, .. } => climb.delta_v - spent,
            Stage::Guided { law, spent, .. } => law.delta_v - spent,
            _ => 0.0,
        };
        let at_least = self.insertion.speed - situation.rigid.state.velocity.norm();
        planned.max(at_least) + self.insertion.second_burn(situation.body.mu, self.radius(situation))
    }

    fn target(&mut self, sense: &Sense, compass: &Compass) -> Target {
        let (situation, state) = (sense.situation, sense.situation.rigid.state);
        let (nose, normal) = match &self.stage {
            Stage::Climbing { began, climb, azimuth: [north, east], .. } => match climb
                .tilt(situation.now.seconds_since(*began))
            {
                Some(0.0) => return Target::along(situation.local.up),
                Some(tilt) => {
                    let ((sine, cosine), lean) = (libm::sincos(tilt), compass.north * *north + compass.east * *east);
                    (compass.up * cosine + lean * sine, compass.up.cross(lean))
                }
                None if climb.lofted => {
                    return Target::along(situation.surface_velocity() / situation.surface_velocity().norm());
                }
                None => {
                    self.guide(sense, compass, climb.law, None);
                    return self.target(sense, compass);
                }
            },
            &Stage::Guided { solved, law, spent, normal } => {
                let elapsed = situation.now.seconds_since(solved);
                let law = law.after(elapsed, spent);
                if elapsed >= CYCLE && law.duration > BLIND {
                    self.guide(sense, compass, law, (law.duration < PLANE_BLIND).then_some(normal));
                    return self.target(sense, compass);
                }
                let (heading, in_plane, across) = self.yaw(state, compass.up, normal, law);
                let nose = heading * in_plane + heading.cross(compass.up) * across + compass.up * law.slope;
                (nose / nose.norm(), normal)
            }
            _ => {
                return Target::along(situation.rigid.nose());
            }
        };
        Target { belly: Some(normal.cross(nose)), ..Target::along(nose) }
    }

    /// The heading in the plane with that normal, and the cosine and sine of the yaw to the right of
    /// it that lies along the level velocity still to be gained, with more to close on a fixed plane.
    fn yaw(&self, state: State, up: Vector, normal: Vector, law: Law) -> (Vector, f64, f64) {
        let heading = normal.cross(up).direction().unwrap_or_else(|| up.any_normal());
        let ahead = (self.insertion.speed - state.velocity.dot(heading)).max(0.013 * self.insertion.speed);
        let drift = state.velocity.dot(heading.cross(up));
        // Steering that falls steadily through zero adds no speed, and moves the cut-off by a sixth of its first
        // value times the delta-v and the duration.
        let veer = self.plane.normal.map_or(0.0, |fixed| {
            let miss = window::EARLY * law.duration * drift - state.position.dot(fixed);
            let fade = (2.0 * law.duration / PLANE_BLIND - 1.0).clamp(0.0, 1.0);
            (-6.0 * miss / (law.duration * law.delta_v).max(1.0)).clamp(-0.6, 0.6) * fade
        });
        let aside = (veer * ahead - drift).clamp(-ahead, ahead);
        let length = (ahead * ahead + aside * aside).sqrt();
        (heading, ahead / length, aside / length)
    }

    /// Solves guidance afresh. If that fails, the last law that converged is flown until it succeeds.
    fn guide(&mut self, sense: &Sense, compass: &Compass, last: Law, normal: Option<Vector>) {
        let state = sense.situation.rigid.state;
        self.plane.follow(compass, state.velocity);
        let normal = normal.unwrap_or_else(|| compass.up.cross(self.plane.heading(compass, state.velocity)));
        let (heading, in_plane, _) = self.yaw(state, compass.up, normal, last);
        let legs = &Leg::all(&Reserve::phases(self.reserve, sense.vehicle), sense.situation.body);
        let problem = Problem {
            mu: sense.situation.body.mu,
            start: planar(state, compass.up, heading),
            legs,
            in_plane,
            goal: self.insertion,
        };
        let law = problem.solve(Some(last)).unwrap_or(last);
        self.stage = Stage::Guided { solved: sense.situation.now, law, spent: 0.0, normal };
    }
}

impl Insertion {
    /// The delta-v that circularises at the apoapsis, `radius`.
    fn second_burn(&self, mu: f64, radius: f64) -> f64 {
        (mu / radius).sqrt() - self.speed * self.radius / radius
    }
}

/// Where the first burn might end on the way to `radius`, the preferred one first.
fn cut_off_radii(situation: &Situation, radius: f64) -> Vec<f64> {
    let (body, lowest) = (situation.body, floor(situation.body));
    // 90 km for Earth, and in proportion elsewhere.
    let clearance = 0.014 * body.shape.equatorial_radius();
    let first = if radius < lowest + 1.6 * clearance { radius } else { lowest + clearance };
    let lower = [0.55, 0.25].map(|share| lowest + share * clearance);
    std::iter::once(first).chain(lower.into_iter().filter(|lower| *lower < first)).collect()
}
