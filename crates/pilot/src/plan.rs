//! What a plan can say.

use crate::Sense;
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_orbit::Instant;
use worldline_planet::Departure;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub at: Trigger,
    pub action: Action,
}

/// Steps run in order, so one whose time comes during the step before starts as soon as it can.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    AfterPrevious,
    Time(Instant),
    Apoapsis,
    Periapsis,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Ascend(Orbit),
    /// Delta-v along the prograde, normal and radial axes of the unburnt orbit at the step's time.
    Burn {
        delta_v: [f64; 3],
        throttle: f64,
    },
    /// A burn that leaves the orbit circular at the height that the craft has at the step's time.
    Circularise,
    Stage,
}

/// A circular orbit to launch into.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    /// Above the equatorial radius.
    pub altitude: f64,
    /// `None` launches due east, which costs least.
    pub inclination: Option<f64>,
    pub departure: Departure,
}

impl Trigger {
    /// When it comes, as things stand; never before now.
    pub(crate) fn time(self, sense: &Sense) -> Result<Instant, String> {
        let (now, conic) = (sense.situation.now, sense.situation.conic());
        let (apsis, seconds) = match self {
            Self::AfterPrevious => return Ok(now),
            Self::Time(time) => return Ok(time.max(now)),
            _ if sense.grounded => return Err("a craft on the ground reaches no apsis".into()),
            Self::Apoapsis => ("apoapsis", conic.time_to_apoapsis()),
            Self::Periapsis => ("periapsis", conic.time_to_periapsis()),
        };
        let escaping =
            || format!("the craft is escaping from {}, and has no {apsis} ahead", sense.situation.body.title);
        Ok(sense.outlook.apsis_near(now.plus_seconds(seconds.ok_or_else(escaping)?), self == Self::Apoapsis))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ascend(Orbit { altitude, inclination, .. }) => {
                write!(f, "ascend to {:.0} km", altitude / 1e3)?;
                inclination.map_or(Ok(()), |inclination| write!(f, " at {:.1}°", inclination.to_degrees()))
            }
            Self::Burn { delta_v, .. } => {
                write!(f, "burn {:.1} m/s", delta_v.iter().map(|part| part * part).sum::<f64>().sqrt())
            }
            Self::Circularise => f.write_str("circularise"),
            Self::Stage => f.write_str("stage"),
        }
    }
}
