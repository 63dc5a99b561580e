//! One craft's pilot: its plan, how far that has got, and the player's own controls.

use crate::ascent::Ascent;
use crate::burn::Burn;
use crate::decision::{Outcome, Progress};
use crate::{Action, Decision, Hold, Manual, Note, Sense, Step, Trigger};
use serde::{Deserialize, Serialize};
use worldline_orbit::{BodyId, Duration, Instant};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pilot {
    plan: Vec<Step>,
    /// How many steps are finished, or given up.
    done: usize,
    task: Option<Task>,
    /// Whether the player has taken the controls from the plan.
    overridden: bool,
    manual: Manual,
}

/// What the present step is busy with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Task {
    Waiting(Wait),
    Ascent(Box<Ascent>),
    Burn(Burn),
    /// The stage has been asked for.
    Staging,
}

/// An action whose time is known, but has not come.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Wait {
    action: Action,
    at: Trigger,
    time: Instant,
    /// When to begin, which for a burn is early enough to turn and to deliver half of it.
    begin: Instant,
    /// The time holds while the craft stays about this body; in air, only until `stale`.
    center: BodyId,
    stale: Option<Instant>,
}

impl Pilot {
    pub fn new(plan: Vec<Step>, throttle: f64, hold: Hold) -> Self {
        Self { plan, manual: Manual { throttle, hold, ..Manual::default() }, ..Self::default() }
    }

    pub fn plan(&self) -> &[Step] {
        &self.plan
    }

    /// The steps still to finish, the present one first.
    pub fn remaining(&self) -> &[Step] {
        self.plan.get(self.done..).unwrap_or_default()
    }

    /// Whether the plan, rather than the player, has the controls.
    pub fn is_flying_plan(&self) -> bool {
        !self.overridden && !self.remaining().is_empty()
    }

    pub fn manual(&self) -> &Manual {
        &self.manual
    }

    /// What the plan is doing, in a few words, and when that next changes if it is known.
    pub fn activity(&self) -> Option<(String, Option<Instant>)> {
        Some(match self.task.as_ref().filter(|_| !self.overridden)? {
            Task::Waiting(wait) => (format!("waiting to {}", wait.action), Some(wait.time)),
            Task::Ascent(ascent) => ascent.activity(),
            Task::Burn(burn) => burn.activity(),
            Task::Staging => ("staging".into(), None),
        })
    }

    pub fn add_step(&mut self, step: Step) {
        self.plan.push(step);
    }

    /// Changes the player's controls. A plan that is at work lets go, leaving the throttle at
    /// `throttle`; one that is only waiting goes on waiting.
    pub fn adjust(&mut self, throttle: f64, change: impl FnOnce(&mut Manual)) {
        if matches!(self.task, Some(Task::Ascent(_) | Task::Burn(_))) {
            self.take_over(throttle);
        }
        let before = self.manual.hold;
        change(&mut self.manual);
        if self.manual.hold != before {
            self.manual.caught = None;
        }
    }

    pub fn take_over(&mut self, throttle: f64) {
        if !self.overridden && matches!(self.task, Some(Task::Ascent(_) | Task::Burn(_))) {
            self.manual = Manual { throttle, hold: Hold::Attitude, ..Manual::default() };
        }
        self.overridden = true;
    }

    /// The present step is worked out afresh from wherever the player has left the craft. A burn
    /// under way delivers only what it still owes.
    pub fn hand_back(&mut self, now: Instant) {
        if std::mem::take(&mut self.overridden) {
            match &mut self.task {
                Some(Task::Burn(burn)) if burn.has_begun(now) => burn.pause(),
                task => *task = None,
            }
        }
    }

    /// Ends the plan, say because the craft is lost.
    pub fn abandon(&mut self) {
        (self.done, self.task) = (self.plan.len(), None);
    }

    pub fn decide(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Decision {
        if !self.is_flying_plan() {
            return self.manual.decide(sense);
        }
        let outcome = self.work(sense, notes);
        if matches!(self.task, Some(Task::Ascent(_) | Task::Burn(_))) {
            self.manual = Manual { hold: Hold::Attitude, ..Manual::default() };
        }
        let wake = match outcome {
            Ok(Progress::Doing(decision)) => return decision,
            Ok(Progress::Waiting(until)) => Some(until),
            Ok(Progress::Done) => {
                (self.done, self.task) = (self.done + 1, None);
                // The next step starts on the next tick, so that two burns never run together.
                self.is_flying_plan().then_some(sense.situation.now + Duration::from_nanos(1))
            }
            Err(reason) => {
                notes.push(Note::Failed(format!("cannot {}: {reason}", self.plan[self.done].action)));
                self.abandon();
                None
            }
        };
        Decision { wake, ..self.manual.decide(sense) }
    }

    fn work(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let now = sense.situation.now;
        loop {
            let next = match &mut self.task {
                None => {
                    let Step { at, action } = self.plan[self.done];
                    Task::Waiting(Wait::new(at, action, sense)?)
                }
                Some(Task::Waiting(wait)) if wait.is_stale(sense) => {
                    Task::Waiting(Wait::new(wait.at, wait.action, sense)?)
                }
                Some(Task::Waiting(wait)) if now < wait.begin => return Ok(Progress::Waiting(wait.begin)),
                Some(Task::Waiting(Wait { action, time, .. })) => match *action {
                    Action::Ascend(orbit) => Task::Ascent(Box::new(Ascent::new(orbit, sense)?)),
                    Action::Burn { .. } | Action::Circularise => Task::Burn(Burn::new(action, *time, sense)?),
                    Action::Stage if sense.vehicle.next_stage().is_none() => {
                        return Err("every stage has been fired".into());
                    }
                    Action::Stage => {
                        self.task = Some(Task::Staging);
                        return Ok(Decision::STAGE);
                    }
                },
                Some(Task::Ascent(ascent)) => return ascent.fly(sense, notes),
                Some(Task::Burn(burn)) => return burn.fly(sense),
                Some(Task::Staging) => return Ok(Progress::Done),
            };
            self.task = Some(next);
        }
    }
}

impl Wait {
    fn new(at: Trigger, action: Action, sense: &Sense) -> Result<Self, String> {
        let (time, situation) = (at.time(sense)?, sense.situation);
        let lead = match action {
            Action::Burn { .. } | Action::Circularise => Burn::lead(&action, time, sense),
            Action::Ascend(_) | Action::Stage => 0.0,
        };
        let stale = (situation.in_air() && !sense.grounded).then(|| situation.now.plus_seconds(1.0));
        Ok(Self { action, at, time, begin: time.plus_seconds(-lead), center: situation.body.id, stale })
    }

    fn is_stale(&self, sense: &Sense) -> bool {
        let now = sense.situation.now;
        self.center != sense.situation.body.id || (now < self.begin && self.stale.is_some_and(|stale| stale <= now))
    }
}
