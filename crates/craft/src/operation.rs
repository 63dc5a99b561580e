//! What can be done with a craft's parts, by a player or by a plan.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Lights, deploys or releases parts, or shuts down, stows or cuts them. `parts` is a part's id, an
    /// action group, or one of [`Operation::CLASSES`].
    Switch { parts: String, on: bool },
    /// Switches on the action group `abort`, if there is one. Whoever asks for it also closes the throttle.
    Abort,
    /// Lets go of the docked craft of this name, or of all of them.
    Undock { craft: Option<String> },
    /// Moves a resource, `crew` or `samples` between docked craft, which are given by name. Without an
    /// amount, in kg or by the head, it moves all that fits.
    Transfer { what: String, amount: Option<f64>, from: String, to: String },
    /// Takes a sample of the ground that the craft rests on.
    Sample,
    /// Takes a craft that rests on Earth out of the flight.
    Recover,
}

impl Operation {
    pub const CLASSES: [&str; 9] =
        ["engines", "rcs", "gear", "legs", "brakes", "parachutes", "drogues", "mains", "panels"];

    pub fn switch(parts: &str, on: bool) -> Self {
        Self::Switch { parts: parts.to_owned(), on }
    }

    pub fn check(&self) -> Result<(), &'static str> {
        match self {
            Self::Transfer { amount: Some(amount), .. } if !(*amount > 0.0 && amount.is_finite()) => {
                Err("the amount must be above zero")
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Switch { parts, on: true } => write!(f, "deploy {parts}"),
            Self::Switch { parts, on: false } => write!(f, "stow {parts}"),
            Self::Abort => f.write_str("abort"),
            Self::Undock { craft: Some(craft) } => write!(f, "undock from {craft}"),
            Self::Undock { craft: None } => f.write_str("undock"),
            Self::Transfer { what, from, to, .. } => write!(f, "move {what} from {from} to {to}"),
            Self::Sample => f.write_str("take a sample"),
            Self::Recover => f.write_str("recover the craft"),
        }
    }
}
