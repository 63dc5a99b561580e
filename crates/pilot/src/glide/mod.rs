//! The autopilot that glides a winged craft to a runway, from orbit or from the air, and stops it there.

mod approach;
mod hypersonic;
mod pattern;
mod polar;

use crate::attitude::{Target, time_to_turn_round};
use crate::burn::Burn;
use crate::decision::{Outcome, Progress};
use crate::descent::fall::time_to_floor;
use crate::descent::goal::{latest, within};
use crate::descent::outfit::lower_gear;
use crate::descent::{Spot, site_here};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::sketch::Point;
use crate::task::{Autopilot, Resume, Task};
use crate::{Decision, Note, Sense};
use approach::{Approach, Glider};
use hypersonic::{Hypersonic, LEAST_MACH};
use pattern::Threshold;
use polar::{Bank, Polar};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_craft::Operation;
use worldline_flight::Controls;
use worldline_orbit::{Instant, Vector};
use worldline_planet::Runway;

/// The polar and the pattern are looked at again after this many seconds.
const CYCLE: f64 = 1.0;
/// The craft aims to touch this far along the runway.
const TOUCHDOWN_ZONE: f64 = 0.15;
/// The wheels come down this many metres up.
const GEAR_HEIGHT: f64 = 400.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Glide {
    pub site: String,
    pub within: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gliding {
    runway: Runway,
    /// Where the glide slope meets the ground, from each side.
    thresholds: [Threshold; 2],
    /// When to stop waiting for a better pass.
    latest: Instant,
    /// At the Mach number of the last review, and when that was.
    polar: Polar,
    reviewed: Instant,
    glider: Glider,
    bank: Bank,
    stage: Stage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Looking,
    Waiting(Instant),
    Leaving(Burn),
    Entering(Hypersonic),
    Approaching(Approach),
    Rolling(Threshold),
}

impl Verb for Glide {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("site", Kind::Site, &mut self.site, "A site that has a runway.").required(),
            within(&mut self.within),
        ]
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        let (site, situation) = (site_here(&self.site, sense)?, sense.situation);
        let runway = site.runway.ok_or_else(|| format!("{} has no runway", site.title))?;
        let polar = slow_polar(sense)?;
        if !sense.vehicle.structure().parts().iter().any(|part| part.gear().is_some_and(|gear| gear.wheel.is_some())) {
            return Err("the craft has no wheels".into());
        }
        if situation.body.air(runway.middle.altitude).density == 0.0 {
            return Err("there is no air at the runway".into());
        }
        let gliding = Gliding {
            runway,
            thresholds: Threshold::both(&runway, situation.body, 0.0),
            latest: latest(self.within, sense),
            glider: glider(sense, &polar, &runway),
            polar,
            reviewed: situation.now,
            bank: Bank::default(),
            stage: Stage::Looking,
        };
        Ok(gliding.into())
    }
}

fn slow_polar(sense: &Sense) -> Result<Polar, String> {
    Polar::of(sense.vehicle, 0.4).ok_or("the craft needs wings, and control surfaces that can hold its nose up".into())
}

fn glider(Sense { situation, .. }: &Sense, slow: &Polar, runway: &Runway) -> Glider {
    let gravity = situation.body.mu / situation.body.shape.position(runway.middle).norm_squared();
    Glider::new(slow, gravity, situation.body.air(runway.middle.altitude).density)
}

impl Gliding {
    fn goal(&self, sense: &Sense) -> Spot {
        Spot::below(sense.situation.body, (self.thresholds[0].position + self.thresholds[1].position) * 0.5)
    }

    fn look(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Stage, String> {
        let (situation, here) = (sense.situation, Point::of(sense.situation));
        let mach = if situation.in_air() { situation.mach() } else { 10.0 };
        self.glider = glider(sense, &slow_polar(sense)?, &self.runway);
        let short = self.glider.float(situation.weight(1.0)) - TOUCHDOWN_ZONE * self.runway.length;
        self.thresholds = Threshold::both(&self.runway, situation.body, short);
        self.polar = Polar::of(sense.vehicle, mach).ok_or("the craft cannot be trimmed at this speed")?;
        let right = situation.rigid.attitude * Vector::Y;
        self.bank =
            Bank(if situation.in_air() { libm::asin((-right.dot(situation.local.up)).clamp(-1.0, 1.0)) } else { 0.0 });
        if sense.landed || sense.grounded {
            let facing = |end: &Threshold| end.direction(situation, 0.0).dot(situation.rigid.nose()) > 0.0;
            return Ok(Stage::Rolling(self.thresholds[usize::from(!facing(&self.thresholds[0]))]));
        }
        if situation.in_air() && mach < LEAST_MACH {
            let (approach, asked) = Approach::choose(sense, &self.polar, &self.glider, self.thresholds);
            if let Some(approach) = Approach::lined_up(sense, &self.glider, self.thresholds, approach) {
                return Ok(Stage::Approaching(approach));
            }
            let verdict = if asked > 1.4 {
                "glide towards a runway that looks out of reach"
            } else {
                "glide round to the runway"
            };
            notes.push(Note::Planned(format!("{verdict}, at a ratio of {:.1}", asked * self.glider.ratio)));
            return Ok(Stage::Approaching(approach));
        }
        let comes_down =
            situation.conic().periapsis() < self.goal(sense).position.norm() + 0.6 * situation.body.air_top();
        if situation.in_air() || comes_down {
            let early = time_to_floor(&here).unwrap_or(0.0) - time_to_turn_round(sense).unwrap_or(0.0);
            return Ok(if early > 1.0 && !situation.in_air() {
                Stage::Waiting(here.time.plus_seconds(early))
            } else {
                Stage::Entering(Hypersonic::default())
            });
        }
        let deorbit = hypersonic::plan(sense, &self.polar, self.goal(sense), self.latest)?;
        deorbit
            .look_again(sense)
            .map_or_else(|| deorbit.begin(sense, notes).map(Stage::Leaving), |until| Ok(Stage::Waiting(until)))
    }

    fn roll(&self, sense: &Sense, threshold: &Threshold, notes: &mut Vec<Note>) -> Outcome {
        let (situation, track) = (sense.situation, threshold.track(sense.situation));
        if sense.grounded || situation.ground().water.is_some() {
            let place = Threshold::both(&self.runway, situation.body, 0.0)[0].track(situation).position;
            let (beyond, aside) =
                ((-place.x).max(place.x - self.runway.length), place.y.abs() - 0.5 * self.runway.width);
            let miss = libm::hypot(beyond.max(0.0), aside.max(0.0));
            return if miss > 0.0 {
                Err(format!("the craft is down, but {miss:.0} m from the runway"))
            } else {
                Ok(Progress::Done)
            };
        }
        let (up, pitch) = (situation.local.up, situation.rigid.nose().dot(situation.local.up));
        if !sense.vehicle.brakes_are_on() && (pitch < 0.02 || track.speed < 0.5 * self.glider.speed) {
            notes.push(Note::Operate(Operation::switch("brakes", true)));
        }
        // The nose is let down gently, and then left to its wheel.
        let course = libm::atan(-track.position.y / (6.0 * track.speed + 50.0)).clamp(-0.1, 0.1);
        let nose = threshold.direction(situation, course) + up * (pitch - 0.025);
        let steer = Target { belly: Some(-up), ..Target::along(nose / nose.norm()) }.steering(sense, 0.0).steer;
        let steer = if pitch < 0.01 { steer.across(Vector::Y) } else { steer };
        Ok(Progress::Doing(Decision::flying(Controls {
            steer: if track.speed > 2.0 { steer } else { Vector::ZERO },
            ..Controls::default()
        })))
    }
}

impl Autopilot for Gliding {
    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let (situation, now) = (sense.situation, sense.situation.now);
        let review = situation.in_air() && now.seconds_since(self.reviewed) >= CYCLE;
        if review {
            self.reviewed = now;
            self.polar = Polar::of(sense.vehicle, situation.mach()).unwrap_or_else(|| self.polar.clone());
        }
        let target = loop {
            self.stage = match &mut self.stage {
                Stage::Waiting(until) if now < *until => return Ok(Progress::Waiting(*until)),
                Stage::Leaving(burn) => match burn.fly(sense, notes)? {
                    Progress::Done => Stage::Waiting(now.plus_seconds(CYCLE)),
                    progress => return Ok(progress),
                },
                Stage::Entering(_) if sense.landed || (situation.in_air() && situation.mach() < LEAST_MACH) => {
                    Stage::Looking
                }
                Stage::Entering(entry) => {
                    let (gravity, middle) = (situation.weight(1.0), self.thresholds[0].position);
                    let height = situation.local.altitude.min(0.3 * situation.body.air_top());
                    let spared =
                        0.95 * self.glider.range(&self.polar, gravity, height, LEAST_MACH * situation.air.sound_speed);
                    break entry.target(
                        sense,
                        &self.polar,
                        &mut self.bank,
                        Spot { position: middle, altitude: 0.0 },
                        spared,
                    );
                }
                Stage::Approaching(approach) if sense.landed => Stage::Rolling(*approach.threshold()),
                Stage::Approaching(approach) => {
                    if review {
                        approach.review(sense, &self.polar, &self.glider, self.thresholds);
                        let low = situation.local.altitude - situation.ground().surface() < GEAR_HEIGHT;
                        notes.extend(low.then(|| lower_gear(sense.vehicle)).flatten().map(Note::Operate));
                    }
                    break approach.target(sense, &self.polar, &self.glider, &mut self.bank);
                }
                &mut Stage::Rolling(threshold) => return self.roll(sense, &threshold, notes),
                Stage::Looking | Stage::Waiting(_) => self.look(sense, notes)?,
            };
        };
        Ok(Progress::Doing(Decision::flying(Controls {
            steer: target.steering(sense, 0.0).steer,
            ..Controls::default()
        })))
    }

    fn activity(&self) -> (String, Option<Instant>) {
        match &self.stage {
            Stage::Looking => ("planning".into(), None),
            Stage::Waiting(until) => ("coasting".into(), Some(*until)),
            Stage::Leaving(burn) => burn.activity(),
            Stage::Entering(_) => ("entering".into(), None),
            Stage::Approaching(approach) => {
                (if approach.is_final { "on final approach" } else { "gliding round" }.into(), None)
            }
            Stage::Rolling(_) => ("rolling out".into(), None),
        }
    }

    fn resume(&mut self, _: Instant) -> Resume {
        self.stage = Stage::Looking;
        Resume::GoOn
    }
}

impl fmt::Display for Glide {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "glide to {}", self.site)
    }
}
