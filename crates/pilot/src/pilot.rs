//! One craft's pilot: its plan, how far that has got, and the player's own controls.

use crate::decision::{Outcome, Progress};
use crate::marks::step_mark;
use crate::task::{Resume, Task};
use crate::wait::{Wait, Waiter};
use crate::{Decision, Hold, Manual, Marks, Note, Otherwise, Sense, Step, Trigger};
use serde::{Deserialize, Serialize};
use worldline_flight::boundary::floor;
use worldline_orbit::{Duration, Instant};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pilot {
    plan: Vec<Step>,
    /// How many steps are finished, or given up.
    done: usize,
    task: Option<Task>,
    /// Whether the player has taken the controls from the plan.
    overridden: bool,
    manual: Manual,
    /// When the present step became so.
    #[serde(default)]
    since: Option<Instant>,
    /// How each step that ran to an end did so, by its index.
    #[serde(default)]
    ended: Vec<(usize, Standing)>,
    #[serde(default)]
    pub marks: Marks,
    /// What [`Hold::Target`] follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quarry: Option<crate::Quarry>,
}

/// How one step of a plan stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Done(Instant),
    Failed(Instant),
    /// It will never be flown, since an earlier step failed or the craft was lost.
    Dropped,
    /// It is next, but the flight that it waits on has failed.
    Held,
    /// It is next, with its time if that is known.
    Waiting(Option<Instant>),
    UnderWay,
    ToCome,
}

impl Pilot {
    pub fn new(plan: Vec<Step>, throttle: f64, hold: Hold) -> Self {
        Self { plan, manual: Manual { throttle, hold, ..Manual::default() }, ..Self::default() }
    }

    pub fn plan(&self) -> &[Step] {
        &self.plan
    }

    /// How many steps are finished or given up, which is the present one's place in [`Self::plan`].
    pub fn steps_done(&self) -> usize {
        self.done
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

    pub fn standing(&self, index: usize) -> Standing {
        match (index.cmp(&self.done), &self.task) {
            (std::cmp::Ordering::Less, _) => {
                self.ended.iter().find(|(own, _)| *own == index).map_or(Standing::Dropped, |(_, standing)| *standing)
            }
            (std::cmp::Ordering::Greater, _) => Standing::ToCome,
            (_, None) => Standing::Waiting(None),
            (_, Some(Task::Waiting(wait))) if wait.held => Standing::Held,
            (_, Some(Task::Waiting(wait))) => Standing::Waiting(wait.time),
            _ => Standing::UnderWay,
        }
    }

    /// What the plan is doing, in a few words, and when that next changes if it is known.
    pub fn activity(&self) -> Option<(String, Option<Instant>)> {
        let (task, step) = (self.task.as_ref().filter(|_| !self.overridden)?, self.remaining().first()?);
        match (task, self.awaited().next()) {
            (Task::Waiting(wait), Some(other)) if wait.held => Some((format!("held, since {other} has failed"), None)),
            (Task::Waiting(wait), _) => Some((format!("waiting to {}", step.action), wait.time)),
            _ => task.autopilot().map(|autopilot| autopilot.activity()),
        }
    }

    /// The other craft whose news could start the present step.
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        self.waiting_step().into_iter().flat_map(|step| step.at.craft().into_iter().chain(step.action.target()))
    }

    /// Whether news of that craft, which may be its `own`, could start the present step.
    pub fn awaits(&self, name: &str, own: bool) -> bool {
        let on_own = |step: &Step| matches!(step.at, Trigger::Event { craft: None, .. });
        (own && self.waiting_step().is_some_and(on_own)) || self.awaited().any(|other| other == name)
    }

    fn waiting_step(&self) -> Option<&Step> {
        self.remaining().first().filter(|_| !self.is_under_way())
    }

    fn is_under_way(&self) -> bool {
        self.task.as_ref().is_some_and(|task| task.autopilot().is_some())
    }

    fn has_controls(&self) -> bool {
        self.task.as_ref().and_then(Task::autopilot).is_some_and(|autopilot| autopilot.takes_controls())
    }

    pub fn add_step(&mut self, step: Step) {
        self.plan.push(step);
    }

    /// Replaces all the steps still to finish. If the first is as it was, it is not disturbed.
    pub fn replan(&mut self, steps: Vec<Step>) {
        let same = |(old, new): (&Step, &Step)| (&old.at, old.delay, &old.action) == (&new.at, new.delay, &new.action);
        let kept = self.remaining().first().zip(steps.first()).is_some_and(same);
        self.plan.truncate(self.done);
        self.plan.extend(steps);
        if !kept {
            self.forget_task();
        }
    }

    fn forget_task(&mut self) {
        self.since = self.since.filter(|_| !self.is_under_way() && !self.remaining().is_empty());
        self.task = None;
    }

    /// Puts a step before the one that has this index in [`Self::plan`], or at the end.
    pub fn insert_step(&mut self, index: usize, step: Step) -> Result<(), String> {
        if index == self.done && self.is_under_way() {
            return Err(format!("step {} is under way, so nothing can go before it", index + 1));
        }
        self.splice(index, 0, Some(step))
    }

    /// A step that is under way stops, and the new one starts from wherever the craft then is.
    pub fn replace_step(&mut self, index: usize, step: Step) -> Result<(), String> {
        self.splice(index, 1, Some(step))
    }

    /// A step that is under way stops.
    pub fn remove_step(&mut self, index: usize) -> Result<(), String> {
        self.splice(index, 1, None)
    }

    /// A refused change leaves the plan as it was, and no change disturbs an earlier step.
    fn splice(&mut self, index: usize, removed: usize, step: Option<Step>) -> Result<(), String> {
        let number = index.saturating_add(1);
        if index < self.done {
            return Err(format!("step {number} is over; rewind to change it"));
        }
        if index.saturating_add(removed) > self.plan.len() {
            return Err(format!("there is no step {number}"));
        }
        step.iter().try_for_each(Step::check)?;
        self.plan.splice(index..index + removed, step);
        if index == self.done {
            self.forget_task();
        }
        Ok(())
    }

    /// Changes the player's controls. A plan that is at work lets go, leaving the throttle at
    /// `throttle`; one that is only waiting goes on waiting.
    pub fn adjust(&mut self, throttle: f64, change: impl FnOnce(&mut Manual)) {
        if self.has_controls() {
            self.take_over(throttle);
        }
        let before = self.manual.hold;
        change(&mut self.manual);
        if self.manual.hold != before {
            self.manual.caught = None;
        }
    }

    pub fn take_over(&mut self, throttle: f64) {
        if !self.overridden && self.has_controls() {
            self.manual = Manual { throttle, hold: Hold::Attitude, ..Manual::default() };
        }
        self.overridden = true;
    }

    /// The present step is worked out afresh from wherever the player has left the craft. A burn
    /// under way delivers only what it still owes.
    pub fn hand_back(&mut self, now: Instant) {
        if std::mem::take(&mut self.overridden) {
            match self.task.as_mut().and_then(Task::autopilot_mut).map(|autopilot| autopilot.resume(now)) {
                Some(Resume::GoOn) => {}
                Some(Resume::Afresh) => self.task = Some(Task::Waiting(Wait::over(now))),
                Some(Resume::Wait) | None => self.task = None,
            }
        }
    }

    /// For a craft that has been carried by another, and whose waiting was worked out for somewhere else.
    pub fn set_free(&mut self) {
        self.since = None;
        self.task.take_if(|task| !matches!(task, Task::Docking(docking) if docking.is_latched()));
        self.manual = Manual { hold: self.manual.hold, ..Manual::default() };
    }

    /// The craft has just docked with the one of this name.
    pub fn notice_latch(&mut self, other: &str) {
        if let Some(Task::Docking(docking)) = &mut self.task {
            docking.notice_latch(other);
        }
    }

    /// Whether the plan, or the player's thrusters, are bringing the craft in to dock.
    pub fn is_docking(&self) -> bool {
        self.manual.translate != worldline_orbit::Vector::ZERO
            || (self.is_flying_plan() && matches!(self.task, Some(Task::Docking(_))))
    }

    /// Fails the present step, since what it asked for with [`Note::Operate`] could not be done.
    pub fn refuse(&mut self, reason: String, now: Instant, notes: &mut Vec<Note>) {
        if self.is_flying_plan() {
            self.finish(Some(reason), now, notes);
        }
    }

    /// Ends the plan, say because the craft is lost.
    pub fn abandon(&mut self) {
        (self.done, self.task, self.since) = (self.plan.len(), None, None);
    }

    pub fn decide(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Decision {
        self.notice_orbit(sense);
        if !self.is_flying_plan() {
            return self.manual.decide(sense, self.quarry.as_ref());
        }
        let (outcome, now) = (self.work(sense, notes), sense.situation.now);
        if self.has_controls() {
            self.manual = Manual { hold: Hold::Attitude, ..Manual::default() };
        }
        let wake = match outcome {
            Ok(Progress::Doing(decision)) => return decision,
            Ok(Progress::Waiting(until)) => Some(until),
            Ok(Progress::Idle) => None,
            Ok(Progress::Done) => self.finish(None, now, notes),
            Err(reason) => self.finish(Some(reason), now, notes),
        };
        Decision { wake, ..self.manual.decide(sense, self.quarry.as_ref()) }
    }

    /// A craft is in orbit however it got there: by hand, as a payload, or from the start.
    fn notice_orbit(&mut self, sense: &Sense) {
        let situation = sense.situation;
        let busy = sense.delta_v_gained > 0.0
            || (matches!(self.task, Some(Task::Ascent(_) | Task::Launch(_))) && !self.overridden);
        if !(busy || sense.grounded || situation.in_air()) && self.marks.get("orbit").is_none() {
            let conic = situation.conic();
            if conic.periapsis() > floor(situation.body) && conic.apoapsis().is_some_and(|top| top < situation.body.soi)
            {
                self.marks.note("orbit", situation.now);
            }
        }
    }

    /// Ends the present step, and returns when to start on the next.
    fn finish(&mut self, failure: Option<String>, now: Instant, notes: &mut Vec<Note>) -> Option<Instant> {
        let (index, step) = (self.done, self.plan[self.done].clone());
        self.ended.push((index, if failure.is_some() { Standing::Failed(now) } else { Standing::Done(now) }));
        (self.done, self.task) = (index + 1, None);
        match failure.map(|reason| format!("cannot {}: {reason}", step.action)) {
            None => {
                step.name.iter().for_each(|name| self.marks.set(step_mark(name), now));
                notes.push(Note::StepDone { index, name: step.name, action: step.action.to_string() });
            }
            Some(reason) if step.otherwise == Otherwise::Stop => {
                notes.push(Note::Failed(reason));
                self.abandon();
                return None;
            }
            Some(reason) => {
                notes.push(Note::StepFailed { index, reason });
                if let Otherwise::Steps(steps) = step.otherwise {
                    self.abandon();
                    self.plan.extend(steps);
                }
            }
        }
        self.since = self.is_flying_plan().then_some(now);
        if self.since.is_none() {
            self.marks.note("done", now);
        }
        // The next step starts on the next tick, so that two burns never run together.
        self.since.map(|now| now + Duration::from_nanos(1))
    }

    fn work(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let (step, now) = (&self.plan[self.done], sense.situation.now);
        let since = *self.since.get_or_insert(now);
        let task = self.task.get_or_insert_with(|| Task::Waiting(Wait::new(sense.situation.body.id, now)));
        if let Task::Waiting(wait) = task {
            let Some(time) = wait.look(&Waiter { step, since, marks: &self.marks, sense }, notes)? else {
                return Ok(wait.wake(step, now).map_or(Progress::Idle, Progress::Waiting));
            };
            step.action.verb().set(&mut self.manual, sense);
            *task = step.action.verb().begin(time, sense)?;
        }
        task.autopilot_mut().map_or(Ok(Progress::Done), |autopilot| autopilot.fly(sense, notes))
    }
}
