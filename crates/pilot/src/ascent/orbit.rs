//! What an ascent is asked for.

use super::Ascent;
use crate::Sense;
use crate::plan::Verb;
use crate::plan::field::{Field, Words};
use crate::plan::form::Kind;
use crate::task::Task;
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
    /// `None` launches due east, which costs least.
    pub inclination: Option<f64>,
    pub departure: Option<Departure>,
}

impl Orbit {
    /// Takes a launch site's own way to leave, unless another was asked for.
    pub fn leave_by_default(&mut self, departure: Departure) {
        self.departure.get_or_insert(departure);
    }
}

impl Verb for Orbit {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("altitude", Kind::Length, &mut self.altitude, "Of the orbit, such as \"200 km\".")
                .required()
                .positive(),
            Field::inclination(&mut self.inclination, "To the equator; else due east."),
            Field::new("departure", Departure::kind(), &mut self.departure, "Which way to leave; else the site's own."),
        ]
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        Ascent::new(self.clone(), sense).map(Task::from)
    }
}

impl fmt::Display for Orbit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "ascend to {:.0} km", self.altitude / 1e3)?;
        self.inclination.map_or(Ok(()), |inclination| write!(f, " at {:.1}°", inclination.to_degrees()))
    }
}
