//! Phasing: drifting along the orbit to a slot, on a slightly longer or shorter period, and stopping there.

use super::ellipse::{Ellipse, angle_about, major_axis_for, period_for, speed_at};
use super::plane::first_point;
use super::{in_orbit, is_ready, longest_lead};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::series::{Next, Planner, Series, Trial, soonest};
use crate::sketch::{Point, Sketch};
use crate::solve::{correct_along, wrapped};
use crate::task::Task;
use crate::{Note, Sense};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::fmt;
use worldline_flight::boundary::floor;
use worldline_orbit::{Instant, Vector};

/// The last burn is aimed to be in the slot this many turns later too.
const STAYS: f64 = 12.0;
/// With a sine of the inclination below this, places count from the equator's first point, not from the node.
const EQUATORIAL: f64 = 0.02;

/// A place that moves round an orbit: by another craft, over a longitude, or by the clock.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Slot {
    pub target: Option<String>,
    pub longitude: Option<f64>,
    /// Of the circular orbit whose period the clock keeps.
    pub altitude: Option<f64>,
    pub epoch: Option<Instant>,
    /// Of the target, or of the ascending node at the epoch.
    pub ahead: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub slot: Slot,
    /// How many turns the drift takes.
    pub orbits: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Phasing {
    phase: Phase,
    from: Instant,
    /// When the drift ends, once it has begun.
    arrival: Option<Instant>,
    stopped: bool,
}

impl Default for Phase {
    fn default() -> Self {
        Self { slot: Slot::default(), orbits: 15.0 }
    }
}

/// The mean angle from the ascending node.
pub(super) fn argument(point: Point, equatorial: bool) -> Result<f64, String> {
    let (orbit, pole) = (Ellipse::of(point)?, point.pole());
    Ok(angle_about(
        orbit.normal,
        if equatorial { first_point(pole) } else { pole.cross(orbit.normal) },
        orbit.mean_position(),
    ))
}

pub(super) fn is_equatorial(point: Point) -> bool {
    point.pole().cross(point.state.orbital_axes()[1]).norm() < EQUATORIAL
}

/// The prograde impulse that gives this period, if the orbit then stays clear of the air and inside the sphere of influence.
pub(super) fn impulse_for(point: Point, period: f64) -> Option<Vector> {
    let speed = speed_at(point.body.mu, point.state.position.norm(), major_axis_for(point.body.mu, period));
    let impulse = point.state.velocity * (speed / point.state.velocity.norm() - 1.0);
    let mut after = point;
    after.state.velocity += impulse;
    let (lowest, clear) = (after.conic().periapsis(), 1.005 * floor(point.body));
    (period > 0.0 && Ellipse::of(after).is_ok() && lowest > clear.min(0.9999 * point.conic().periapsis()))
        .then_some(impulse)
}

impl Slot {
    pub(super) fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new(
                "target",
                Kind::Craft,
                &mut self.target,
                "A craft to keep in step with, each counted from its own node.",
            ),
            Field::new(
                "longitude",
                Kind::Angle,
                &mut self.longitude,
                "Or a longitude to stay over, in a synchronous orbit.",
            ),
            Field::new(
                "altitude",
                Kind::Length,
                &mut self.altitude,
                "Or the height of a circular orbit to keep time with.",
            )
            .positive(),
            Field::new(
                "epoch",
                Kind::Date,
                &mut self.epoch,
                "With `altitude`, when that orbit is at its ascending node.",
            ),
            Field::new("ahead", Kind::Angle, &mut self.ahead, "How far ahead of that to be."),
        ]
    }

    pub(super) fn is_given(&self) -> bool {
        self.target.is_some() || self.longitude.or(self.altitude).is_some()
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let kinds = [self.target.is_some(), self.longitude.is_some(), self.altitude.is_some()];
        match kinds.iter().filter(|given| **given).count() {
            2.. => Err("give only one of `target`, `longitude` and `altitude`".into()),
            _ if self.altitude.is_some() != self.epoch.is_some() => Err("`altitude` and `epoch` go together".into()),
            _ => Ok(()),
        }
    }

    pub(super) fn period(&self, sense: &Sense) -> Result<f64, String> {
        let body = sense.situation.body;
        Ok(match (&self.target, self.altitude) {
            (Some(name), _) => Ellipse::of(Point::of(&in_orbit(name, sense)?.situation))?.period,
            (_, Some(height)) => period_for(body.mu, 2.0 * (body.shape.equatorial_radius() + height)),
            _ => TAU / sense.situation.local.body_spin.norm(),
        })
    }

    /// How far ahead of the slot any point at that time is, in radians.
    pub(super) fn lead_at(
        &self,
        time: Instant,
        sense: &Sense,
    ) -> Result<impl Fn(Point) -> Result<f64, String> + use<>, String> {
        let (angle, equatorial) = match (&self.target, self.epoch) {
            (Some(name), _) => {
                let other = in_orbit(name, sense)?;
                let there = Sketch::of_other(sense, &other).coast(Point::of(&other.situation), time);
                (argument(there, is_equatorial(there))?, is_equatorial(there))
            }
            (_, Some(epoch)) => {
                (TAU * time.seconds_since(epoch) / self.period(sense)?, is_equatorial(Point::of(sense.situation)))
            }
            _ => (self.longitude.unwrap_or(0.0), true),
        };
        let (angle, by_ground) = (angle + self.ahead, self.longitude.is_some());
        Ok(move |point: Point| {
            let own = match by_ground {
                true => point.body.place(Ellipse::of(point)?.mean_position(), point.time).longitude,
                false => argument(point, equatorial)?,
            };
            Ok(wrapped(own - angle))
        })
    }

    pub(super) fn describe(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ahead = self.ahead.to_degrees();
        match (&self.target, self.longitude) {
            (Some(name), _) => write!(f, " {ahead:.1}° ahead of {name}"),
            (_, Some(longitude)) => write!(f, " over {:.1}° east", longitude.to_degrees() + ahead),
            _ if self.is_given() => write!(f, " the slot at {ahead:.1}°"),
            _ => Ok(()),
        }
    }
}

impl Phase {
    pub(super) fn planner(&self, from: Instant) -> Phasing {
        Phasing { phase: self.clone(), from, arrival: None, stopped: false }
    }
}

impl Verb for Phase {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let orbits = Field::new("orbits", Kind::Number, &mut self.orbits, "How many turns to take. More cost less.");
        self.slot.fields().into_iter().chain([orbits.within(1.0..=1000.0, "lie from 1 to 1,000")]).collect()
    }

    fn check(&self) -> Result<(), String> {
        if self.slot.is_given() {
            self.slot.check()
        } else {
            Err("`phase` needs a `target`, a `longitude`, or an `altitude` and an `epoch`".into())
        }
    }

    fn target(&self) -> Option<&str> {
        self.slot.target.as_deref()
    }

    fn is_ready(&self, sense: &Sense) -> bool {
        is_ready(self.target(), sense)
    }

    fn begin(&self, time: Instant, sense: &Sense) -> Result<Task, String> {
        Series::new(self.planner(time), sense).map(Task::from)
    }
}

impl Phasing {
    /// The burn, near `guess`, after which the craft is in the slot at that time.
    fn aimed(&self, trial: &Trial, guess: Vector, time: Instant, sense: &Sense) -> Result<Next, String> {
        let (lead, prograde) = (self.phase.slot.lead_at(time, sense)?, trial.unburnt.state.orbital_axes()[0]);
        Ok(trial.burn(correct_along(guess, prograde, 2e-5, |delta_v| lead(trial.later(delta_v, time)).ok())))
    }
}

impl Planner for Phasing {
    fn next(&mut self, sense: &Sense, _: &mut Vec<Note>) -> Result<Next, String> {
        let (slot, now) = (&self.phase.slot, sense.situation.now);
        let (period, own) = (slot.period(sense)?, Ellipse::of(Point::of(sense.situation))?);
        let blocked = "the orbit to drift in would enter the air or escape; allow more `orbits`";
        match self.arrival.map(|arrival| (arrival, arrival.plus_seconds(-longest_lead(sense)))) {
            _ if self.stopped => Ok(Next::Done),
            Some((_, wake)) if now < wake => Ok(Next::Wait(wake, "drifting to the slot")),
            Some((arrival, _)) if now < arrival => {
                let trial = Trial::new(sense, arrival);
                self.stopped = true;
                self.aimed(
                    &trial,
                    impulse_for(trial.unburnt, period).ok_or(blocked)?,
                    arrival.plus_seconds(STAYS * period),
                    sense,
                )
            }
            None if (own.period / period - 1.0).abs() > 0.1 => Err(format!(
                "the craft goes round in {:.0} min and the slot in {:.0} min; change the orbit first",
                own.period / 60.0,
                period / 60.0
            )),
            _ => {
                let trial = Trial::new(sense, soonest(0.05 * own.conic.start.velocity.norm(), sense).max(self.from));
                let (time, turns) = (trial.unburnt.time, self.phase.orbits.round());
                let lead = slot.lead_at(time, sense)?(trial.unburnt)?;
                // Catching up means flying lower. Where there is no room for that, the slot is let come round.
                let drift = |lead: f64| {
                    let seconds = (turns + lead / TAU) * period;
                    Some((impulse_for(trial.unburnt, seconds / turns)?, time.plus_seconds(seconds)))
                };
                let (guess, arrival) = drift(lead).or_else(|| drift(lead + TAU)).ok_or(blocked)?;
                self.arrival = Some(arrival);
                self.aimed(&trial, guess, arrival, sense)
            }
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("phase to")?;
        self.slot.describe(f)
    }
}
