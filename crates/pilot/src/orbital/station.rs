//! Keeping station: going back to a slot, or to another craft's side, whenever the craft has drifted off.

use super::ellipse::{Ellipse, major_axis_for};
use super::phase::{Phase, Phasing, Slot, argument, is_equatorial};
use super::rendezvous::{Meeting, Rendezvous};
use super::{in_orbit, is_ready};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::series::{Next, Planner, Series};
use crate::sketch::{Point, Sketch};
use crate::solve::wrapped;
use crate::task::Task;
use crate::{Note, Sense};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::fmt;
use worldline_orbit::Instant;

/// How many turns a return to the slot takes.
const RETURN: f64 = 4.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Station {
    /// With no keys, the place that the craft has at the step's time.
    pub slot: Slot,
    pub tolerance: f64,
    /// From the target, instead of an angle.
    pub distance: Option<f64>,
    pub duration: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keeping {
    station: Station,
    until: Option<Instant>,
    errand: Option<Errand>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Errand {
    Phasing(Phasing),
    Meeting(Meeting),
}

impl Default for Station {
    fn default() -> Self {
        Self { slot: Slot::default(), tolerance: 0.5_f64.to_radians(), distance: None, duration: None }
    }
}

impl Verb for Station {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let own = [
            Field::new("tolerance", Kind::Angle, &mut self.tolerance, "How far it may drift along the orbit.")
                .positive(),
            Field::new("distance", Kind::Length, &mut self.distance, "Stay about this far from the target instead.")
                .positive(),
            Field::new("for", Kind::Time, &mut self.duration, "How long; else for ever.").positive(),
        ];
        self.slot.fields().into_iter().chain(own).collect()
    }

    fn check(&self) -> Result<(), String> {
        if self.distance.is_some() && self.slot.target.is_none() {
            Err("a `distance` needs a `target`".into())
        } else {
            self.slot.check()
        }
    }

    fn target(&self) -> Option<&str> {
        self.slot.target.as_deref()
    }

    fn is_ready(&self, sense: &Sense) -> bool {
        is_ready(self.target(), sense)
    }

    fn begin(&self, time: Instant, sense: &Sense) -> Result<Task, String> {
        let slot = if self.slot.is_given() { self.slot.clone() } else { own_slot(sense)? };
        let until = self.duration.map(|seconds| time.plus_seconds(seconds));
        Series::new(Keeping { station: Self { slot, ..self.clone() }, until, errand: None }, sense).map(Task::from)
    }
}

/// The slot that the craft is in, with the period that it really has.
fn own_slot(sense: &Sense) -> Result<Slot, String> {
    let (here, body) = (Point::of(sense.situation), sense.situation.body);
    let (period, equatorial) = (Ellipse::of(here)?.period, is_equatorial(here));
    let (ahead, later) = (argument(here, equatorial)?, Sketch::new(sense).coast(here, here.time.plus_seconds(period)));
    let period = period / (1.0 + wrapped(argument(later, equatorial)? - ahead) / TAU);
    let altitude = 0.5 * major_axis_for(body.mu, period) - body.shape.equatorial_radius();
    Ok(Slot { altitude: Some(altitude), epoch: Some(here.time), ahead, ..Slot::default() })
}

impl Keeping {
    /// What to do about the drift, if anything, and in how many seconds to look again.
    fn look(&self, sense: &Sense) -> Result<(Option<Errand>, f64), String> {
        let (Station { slot, tolerance, distance, .. }, here) = (&self.station, Point::of(sense.situation));
        let (period, sketch) = (slot.period(sense)?, Sketch::new(sense));
        if let Some((name, distance)) = slot.target.clone().zip(*distance) {
            let apart = (in_orbit(&name, sense)?.situation.rigid.state - here.state).position.norm();
            let meeting = Rendezvous { target: name, distance, within: None }.planner();
            return Ok((((apart / distance - 1.0).abs() > 0.4).then_some(Errand::Meeting(meeting)), period / 8.0));
        }
        let later = sketch.coast(here, here.time.plus_seconds(period));
        let (now, next) = (slot.lead_at(here.time, sense)?(here)?, slot.lead_at(later.time, sense)?(later)?);
        let phasing = Phase { slot: slot.clone(), orbits: RETURN }.planner(here.time);
        // Drag makes the drift quicken, and a target may burn, so only a share of the room is trusted.
        let turns = (0.25 * (tolerance - now.abs()) / wrapped(next - now).abs())
            .clamp(1.0, if sketch.is_precise() { 4.0 } else { 64.0 });
        Ok(((next.abs() > 0.7 * tolerance).then_some(Errand::Phasing(phasing)), turns.floor().max(1.0) * period))
    }
}

impl Planner for Keeping {
    fn next(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Next, String> {
        let now = sense.situation.now;
        let next = match &mut self.errand {
            Some(Errand::Phasing(phasing)) => Some(phasing.next(sense, notes)?),
            Some(Errand::Meeting(meeting)) => Some(meeting.next(sense, notes)?),
            None => None,
        };
        let (errand, rest) = match next {
            Some(Next::Done) => (None, self.station.slot.period(sense)? / 8.0),
            Some(next) => return Ok(next),
            None if self.until.is_some_and(|until| until <= now) => return Ok(Next::Done),
            None => self.look(sense)?,
        };
        self.errand = errand;
        let wake = self.until.into_iter().fold(now.plus_seconds(rest), Instant::min);
        Ok(if self.errand.is_some() { Next::Again } else { Next::Wait(wake, "keeping station") })
    }
}

impl fmt::Display for Station {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keep station")?;
        match self.slot.target.as_ref().zip(self.distance) {
            Some((name, distance)) => write!(f, " {distance:.0} m from {name}"),
            None => self.slot.describe(f),
        }
    }
}
