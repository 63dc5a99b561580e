//! Waiting for a step's trigger.
//!
//! On a coast the trigger is found ahead as a root, and the pilot sleeps until then. Under thrust or in
//! air, where the pilot is asked on every tick anyway, it is caught as it passes.

use crate::solve::bisect;
use crate::{Marks, Note, Sense, Step, Trigger};
use serde::{Deserialize, Serialize};
use worldline_flight::cruise::is_gentle;
use worldline_flight::{Gravity, Local};
use worldline_orbit::{BodyId, Conic, Duration, Instant, State};
use worldline_planet::Body;

/// A flight's own events of these kinds count only if they come after the step before.
const FLEETING: [&str; 4] = ["burnout", "soi", "stage", "release"];
/// Where the path is not a conic, an estimate is trusted for no less than this many seconds.
const SHORTEST_TRUST: f64 = 1.0;
const MOST_SAMPLES: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wait {
    /// The step's time, if that is known.
    pub time: Option<Instant>,
    /// When to begin, which for a burn is early enough to turn and to deliver half of it.
    begin: Option<Instant>,
    /// Those hold while the craft stays about this body, and until `stale`.
    center: BodyId,
    stale: Option<Instant>,
    /// The trigger has passed, so only its delay is left.
    #[serde(default)]
    passed: bool,
    /// What [`gauge`] read at the last look.
    #[serde(default)]
    gauge: Option<f64>,
    /// The flight that it waits on has failed.
    #[serde(default)]
    pub held: bool,
}

/// What a wait is for.
pub(crate) struct Waiter<'a> {
    pub step: &'a Step,
    /// When the step before ended.
    pub since: Instant,
    pub marks: &'a Marks,
    pub sense: &'a Sense<'a>,
}

impl Wait {
    pub fn new(center: BodyId, now: Instant) -> Self {
        Self { time: None, begin: None, center, stale: Some(now), passed: false, gauge: None, held: false }
    }

    /// For a step that is to begin at once.
    pub fn over(now: Instant) -> Self {
        Self { time: Some(now), begin: Some(now), stale: None, passed: true, ..Self::new(BodyId::SUN, now) }
    }

    /// The step's time, once its work should begin.
    pub fn look(&mut self, waiter: &Waiter, notes: &mut Vec<Note>) -> Result<Option<Instant>, String> {
        let (sense, step) = (waiter.sense, waiter.step);
        let (now, moved) = (sense.situation.now, self.center != sense.situation.body.id);
        if !self.passed {
            let reading = gauge(&step.at, sense.situation.body, now, sense.situation.rigid.state);
            // A round orbit has many small apsides under precise gravity, and only the greatest is wanted.
            let watched = is_pushed(sense) || !matches!(step.at, Trigger::Apoapsis | Trigger::Periapsis);
            let before = std::mem::replace(&mut self.gauge, reading).filter(|_| watched && !moved && !sense.grounded);
            let due = self.time.is_some_and(|time| time.plus_seconds(-step.delay) <= now);
            if due && !moved && !is_pushed(sense) && self.stale.is_none_or(|stale| now < stale) {
                self.passed = true;
            } else if before.zip(reading).is_some_and(|(before, after)| crosses(&step.at, before, after)) {
                self.set(Some(now), waiter);
                self.passed = true;
            } else if moved || due || self.stale.is_some_and(|stale| stale <= now) || self.must_ask(waiter) {
                self.search(waiter)?;
            }
        } else if moved {
            self.set(self.time.map(|time| time.plus_seconds(-step.delay)), waiter);
        }
        self.center = sense.situation.body.id;
        let time = self.time.filter(|_| self.begin.is_some_and(|begin| begin <= now));
        let (ready, awaited) = match time {
            Some(_) => (step.action.verb().is_ready(sense), step.action.target()),
            None => (false, step.at.craft().filter(|_| !self.passed)),
        };
        let has_failed = |marks: &Marks| ["plan_failed", "destroyed"].iter().any(|end| marks.get(end).is_some());
        let failed = awaited.filter(|name| !ready && sense.fleet.marks(name).is_some_and(has_failed));
        if !std::mem::replace(&mut self.held, failed.is_some()) {
            notes.extend(failed.map(|name| Note::Held(name.to_owned())));
        }
        Ok(time.filter(|_| ready).map(|time| time.max(now)))
    }

    /// When to look again, if nothing else happens.
    pub fn wake(&self, step: &Step, now: Instant) -> Option<Instant> {
        let trigger = self.time.map(|time| time.plus_seconds(-step.delay));
        [self.stale, trigger]
            .into_iter()
            .filter(|_| !self.passed)
            .chain([self.begin])
            .flatten()
            .filter(|wake| *wake > now)
            .min()
    }

    fn must_ask(&self, waiter: &Waiter) -> bool {
        matches!(waiter.step.at, Trigger::Event { .. }) || (is_pushed(waiter.sense) && self.stale.is_none())
    }

    fn set(&mut self, trigger: Option<Instant>, Waiter { step, sense, .. }: &Waiter) {
        self.time = trigger.map(|trigger| trigger.plus_seconds(step.delay));
        let lead = |time: Instant| step.action.verb().lead(time.max(sense.situation.now), sense);
        self.begin = self.time.map(|time| time.plus_seconds(-lead(time)));
    }

    fn search(&mut self, waiter: &Waiter) -> Result<(), String> {
        let Waiter { step, since, sense, .. } = *waiter;
        let (situation, now, pushed) = (sense.situation, sense.situation.now, is_pushed(sense));
        let trigger = match &step.at {
            Trigger::AfterPrevious => Some(since),
            Trigger::Time(time) => Some(*time),
            Trigger::Within(body) => (situation.body.name == *body).then_some(now),
            Trigger::Event { craft, event } => waiter.event(craft.as_deref(), event),
            Trigger::Orbits(count) => {
                let period = situation.conic().period().filter(|_| !sense.grounded);
                Some(since.plus_seconds(count * period.ok_or("the craft is in no orbit whose turns could be counted")?))
            }
            _ if sense.grounded && !sense.vehicle.can_thrust() && !matches!(step.at, Trigger::Altitude { .. }) => {
                return Err(format!("a craft on the ground reaches no {}", step.at));
            }
            _ if sense.grounded => None,
            Trigger::Apoapsis | Trigger::Periapsis => {
                let found = next_apsis(sense, step.at == Trigger::Apoapsis);
                if pushed { found.ok() } else { Some(found?) }
            }
            Trigger::Node { .. } | Trigger::Altitude { .. } => {
                next_crossing(&step.at, situation.body, &situation.conic())
            }
        };
        self.set(trigger, waiter);
        let drifts = sense.space.gravity == Gravity::Precise
            && matches!(step.at, Trigger::Node { .. } | Trigger::Altitude { .. })
            && !sense.grounded;
        let left = trigger.map_or(f64::INFINITY, |trigger| trigger.seconds_since(now));
        let trust = if pushed && !situation.in_air() && is_gentle(sense.vehicle, 1.0) {
            Some((5.0 * turning_time(situation.body, situation.rigid.state)).max(SHORTEST_TRUST))
        } else if pushed {
            Some(SHORTEST_TRUST)
        } else {
            let trust = (0.5 * left).min(5.0 * turning_time(situation.body, situation.rigid.state));
            Some(trust).filter(|trust| drifts && *trust > SHORTEST_TRUST)
        };
        self.stale = trust.map(|trust| now.plus_seconds(trust));
        self.passed =
            left <= 0.0 || (trigger.is_some() && matches!(step.at, Trigger::Orbits(_) | Trigger::Event { .. }));
        Ok(())
    }
}

impl Waiter<'_> {
    /// An event is acted on from the tick after it, whichever of the two craft is asked first.
    fn event(&self, craft: Option<&str>, event: &str) -> Option<Instant> {
        let marks = craft.map_or(Some(self.marks), |name| self.sense.fleet.marks(name))?;
        let counts = |tick: &Instant| craft.is_some() || !FLEETING.contains(&event) || *tick > self.since;
        marks.get(event).filter(counts).map(|tick| tick + Duration::from_nanos(i128::from(self.step.delay == 0.0)))
    }
}

/// Whether thrust or air is bending the path.
fn is_pushed(sense: &Sense) -> bool {
    sense.delta_v_gained > 0.0 || (sense.situation.in_air() && !sense.grounded)
}

/// The next highest or lowest point of the real path.
pub(crate) fn next_apsis(sense: &Sense, highest: bool) -> Result<Instant, String> {
    let (situation, conic) = (sense.situation, sense.situation.conic());
    let (apsis, seconds) =
        if highest { ("apoapsis", conic.time_to_apoapsis()) } else { ("periapsis", conic.time_to_periapsis()) };
    let escaping = || format!("the craft is escaping from {}, and has no {apsis} ahead", situation.body.title);
    Ok(sense.outlook.apsis_near(situation.now.plus_seconds(seconds.ok_or_else(escaping)?), highest))
}

/// A quantity that passes through zero at the trigger, if it is a place on the path.
fn gauge(trigger: &Trigger, body: &Body, now: Instant, state: State) -> Option<f64> {
    match trigger {
        Trigger::Apoapsis | Trigger::Periapsis => Some(state.position.dot(state.velocity)),
        Trigger::Node { .. } => Some(state.position.dot(body.spin.at(now).north_pole())),
        Trigger::Altitude { altitude, .. } => Some(Local::at(body, state.position, now).altitude - altitude),
        _ => None,
    }
}

fn crosses(trigger: &Trigger, before: f64, after: f64) -> bool {
    let upward = match trigger {
        Trigger::Node { ascending: way } | Trigger::Altitude { rising: way, .. } => *way,
        _ => Some(*trigger == Trigger::Periapsis),
    };
    (before < 0.0) != (after < 0.0) && upward.is_none_or(|upward| upward == (before < 0.0))
}

/// Seconds in which a path about `body` turns by no more than a few degrees.
pub fn turning_time(body: &Body, state: State) -> f64 {
    let radius = state.position.norm();
    if radius > 0.0 { 0.1 * radius / state.velocity.norm().max((body.mu / radius).sqrt()) } else { f64::INFINITY }
}

/// Searches one turn of the conic. The apsides are among the samples, so a brief dip is not stepped over.
fn next_crossing(trigger: &Trigger, body: &Body, conic: &Conic) -> Option<Instant> {
    let read = |seconds: f64| gauge(trigger, body, conic.epoch.plus_seconds(seconds), conic.after(seconds));
    let apsides = [conic.time_to_periapsis(), conic.time_to_apoapsis()];
    let (mut early, mut before) = (0.0, read(0.0)?);
    for _ in 0..MOST_SAMPLES {
        let state = conic.after(early);
        if conic.period().is_some_and(|period| early > period) || state.position.norm() > body.soi.min(1e16) {
            break;
        }
        let ahead = apsides.into_iter().flatten().filter(|apsis| *apsis > early);
        let late = ahead.fold(early + turning_time(body, state).max(1e-3), f64::min);
        let after = read(late)?;
        if crosses(trigger, before, after) {
            let crossed = |seconds| read(seconds).is_some_and(|after| crosses(trigger, before, after));
            return Some(conic.epoch.plus_seconds(bisect(early, late, crossed)));
        }
        (early, before) = (late, after);
    }
    None
}
