//! An autopilot that is a series of burns, each planned from where the last one really left the craft.

use crate::burn::Burn;
use crate::decision::{Outcome, Progress};
use crate::sketch::{Point, Sketch};
use crate::task::{Autopilot, Resume};
use crate::{Note, Sense};
use serde::{Deserialize, Serialize};
use worldline_orbit::{Duration, Instant, Vector};

pub(crate) trait Planner: Clone {
    /// Asked at the start, after each burn and wait, and when the player hands back.
    fn next(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Next, String>;
}

pub(crate) enum Next {
    /// A delta-v fixed in space, half of it before that time.
    Burn(Vector, Instant),
    /// Until then, doing this.
    Wait(Instant, &'static str),
    /// The planner has moved on, and is to be asked again.
    Again,
    Done,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Series<P> {
    planner: P,
    /// With the planner as it was before it chose this burn.
    burn: Option<(Burn, P)>,
    wait: Option<(Instant, String)>,
}

impl<P: Planner> Series<P> {
    pub fn new(planner: P, sense: &Sense) -> Result<Self, String> {
        match sense.grounded {
            true => Err("the craft is on the ground; ascend first".into()),
            false => Ok(Self { planner, burn: None, wait: None }),
        }
    }
}

impl<P: Planner> Autopilot for Series<P> {
    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let soon = sense.situation.now + Duration::from_nanos(1);
        if let Some((burn, _)) = &mut self.burn {
            let progress = burn.fly(sense, notes)?;
            if !matches!(progress, Progress::Done) {
                return Ok(progress);
            }
            (self.burn, self.wait) = (None, Some((soon, "planning".into())));
        }
        if let Some((until, _)) = self.wait.as_ref().filter(|(until, _)| *until >= soon) {
            return Ok(Progress::Waiting(*until));
        }
        let before = self.planner.clone();
        let (until, doing) = match self.planner.next(sense, notes)? {
            Next::Done => return Ok(Progress::Done),
            Next::Again => (soon, "planning"),
            Next::Wait(until, doing) => (until.max(soon), doing),
            Next::Burn(delta_v, time) => {
                let burn = Burn::chosen(delta_v, time, sense)?;
                // The log has no other word of a burn that lights no engine.
                notes.extend(
                    burn.is_on_thrusters()
                        .then(|| Note::Planned(format!("push {:.2} m/s on its thrusters", delta_v.norm()))),
                );
                self.burn = Some((burn, before));
                return self.fly(sense, notes);
            }
        };
        self.wait = Some((until, doing.into()));
        Ok(Progress::Waiting(until))
    }

    fn activity(&self) -> (String, Option<Instant>) {
        match (&self.burn, &self.wait) {
            (Some((burn, _)), _) => burn.activity(),
            (None, Some((until, doing))) => (doing.clone(), Some(*until)),
            (None, None) => ("planning".into(), None),
        }
    }

    /// A burn that was lit is finished; any other is planned again.
    fn resume(&mut self, now: Instant) -> Resume {
        if let Some((mut burn, before)) = self.burn.take() {
            match burn.was_lit() && matches!(burn.resume(now), Resume::GoOn) {
                true => self.burn = Some((burn, before)),
                false => self.planner = before,
            }
        }
        self.wait = None;
        Resume::GoOn
    }
}

/// The first time at which a burn of this size can be centred, with the craft turned.
pub(crate) fn soonest(delta_v: f64, sense: &Sense) -> Instant {
    sense.situation.now.plus_seconds(Burn::lead(1.2 * delta_v, 1.0, sense) + 1.0)
}

/// A burn that `solve` finds for a given time, at the first time that leaves room for it.
pub(crate) fn at_once(sense: &Sense, solve: impl Fn(Instant) -> Option<Vector>) -> Option<(Vector, Instant)> {
    let time = soonest(2.0, sense);
    let first = solve(time)?;
    let later = soonest(first.norm(), sense);
    if first.norm() <= 2.4 { Some((first, time)) } else { Some((solve(later)?, later)) }
}

/// A burn to come, with the craft brought up to it once, so that many delta-vs can be tried cheaply.
pub(crate) struct Trial<'a> {
    pub sketch: Sketch<'a>,
    before: Point<'a>,
    /// Where the craft would be at the burn's time, without it.
    pub unburnt: Point<'a>,
}

impl<'a> Trial<'a> {
    pub fn new(sense: &Sense<'a>, time: Instant) -> Self {
        Self::with(Sketch::new(sense), Point::of(sense.situation), time, sense)
    }

    pub fn with(sketch: Sketch<'a>, from: Point<'a>, time: Instant, sense: &Sense) -> Self {
        let longest = crate::orbital::longest_lead(sense);
        let before = sketch.coast(from, time.plus_seconds(-longest).max(from.time));
        Self { unburnt: sketch.coast(before, time), before, sketch }
    }

    pub fn cut_off(&self, delta_v: Vector) -> Point<'a> {
        self.sketch.burn(self.before, delta_v, self.unburnt.time)
    }

    pub fn later(&self, delta_v: Vector, time: Instant) -> Point<'a> {
        self.sketch.coast(self.cut_off(delta_v), time)
    }

    pub fn burn(&self, delta_v: Vector) -> Next {
        Next::Burn(delta_v, self.unburnt.time)
    }
}
