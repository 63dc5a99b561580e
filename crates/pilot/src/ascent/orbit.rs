//! What an ascent is asked for.

use super::Launch;
use crate::orbital::is_ready;
use crate::plan::Verb;
use crate::plan::field::{Field, Words};
use crate::plan::form::Kind;
use crate::task::Task;
use crate::transfer::title;
use crate::{Dates, OrbitPlane, Sense};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_orbit::Instant;
use worldline_planet::Departure;

/// A circular orbit to launch into.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Orbit {
    /// Above the equatorial radius.
    pub altitude: f64,
    /// `None` launches due east, which costs least. This and the next three are those of an [`OrbitPlane`].
    pub inclination: Option<f64>,
    pub node: Option<f64>,
    pub epoch: Option<Instant>,
    pub target: Option<String>,
    /// A body that the plane should lead to, on those dates.
    pub toward: Option<String>,
    pub dates: Dates,
    pub departure: Option<Departure>,
    /// Whether to fire a stage at lift-off.
    pub stage: bool,
    /// The propellant to leave in a booster, in kg.
    pub reserve: Option<f64>,
}

impl Orbit {
    /// Takes a launch site's own way to leave, unless another was asked for or a window will decide.
    pub fn leave_by_default(&mut self, departure: Departure) {
        self.departure = self.departure.or((!self.has_window()).then_some(departure));
    }

    pub(super) fn plane(&self) -> OrbitPlane {
        OrbitPlane { inclination: self.inclination, node: self.node, epoch: self.epoch, target: self.target.clone() }
    }

    pub(super) fn has_window(&self) -> bool {
        self.plane().is_fixed() || self.toward.is_some()
    }
}

impl Verb for Orbit {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let orbit = [
            Field::new("altitude", Kind::Length, &mut self.altitude, "Of the orbit, such as \"200 km\".")
                .required()
                .positive(),
            Field::inclination(&mut self.inclination, "To the equator; else due east."),
            Field::new(
                "node",
                Kind::Angle,
                &mut self.node,
                "The right ascension of the ascending node; else launch now.",
            ),
            Field::new(
                "epoch",
                Kind::Date,
                &mut self.epoch,
                "When the node is there, if it drifts; else the step's time.",
            ),
            Field::new("reserve", Kind::Mass, &mut self.reserve, "Propellant to leave in a booster that flies back.")
                .positive(),
            Field::new("target", Kind::Craft, &mut self.target, "A craft whose plane to launch into."),
            Field::new(
                "departure",
                Departure::kind(),
                &mut self.departure,
                "Which way to leave; else the first window's, or the site's.",
            ),
            Field::new(
                "stage",
                bool::kind(),
                &mut self.stage,
                "Fire the next stage at lift-off, to leave a descent stage behind.",
            ),
            Field::new(
                "toward",
                Kind::Body,
                &mut self.toward,
                "A body that the plane should lead to, with the transfer's dates.",
            ),
        ];
        orbit.into_iter().chain(self.dates.fields()).collect()
    }

    fn check(&self) -> Result<(), String> {
        match &self.toward {
            Some(_) if self.plane().is_fixed() => {
                Err("`toward` chooses the plane, so leave out `node` and `target`".into())
            }
            None if self.dates != Dates::default() => {
                Err("`depart`, `within`, `flight` and `arrive` need `toward`".into())
            }
            _ => self.plane().check_keys().and(self.dates.check()),
        }
    }

    fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    fn is_ready(&self, sense: &Sense) -> bool {
        is_ready(self.target(), sense)
    }

    fn begin(&self, time: Instant, _: &Sense) -> Result<Task, String> {
        Ok(Launch::new(Self { epoch: self.node.and(self.epoch.or(Some(time))), ..self.clone() }, time).into())
    }
}

impl fmt::Display for Orbit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "ascend to {:.0} km", self.altitude / 1e3)?;
        self.plane().describe(f)?;
        self.toward.iter().try_for_each(|body| write!(f, " for {}", title(body)))
    }
}
