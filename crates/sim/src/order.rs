//! What a front end can ask of a craft.

use crate::CraftId;
use serde::{Deserialize, Serialize};
use worldline_craft::Operation;
use worldline_orbit::Instant;
use worldline_pilot::{Hold, Step};

/// Takes effect on the next tick. Throttle, stick and hold take the controls from a plan that is at work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// From 0 to 1.
    Throttle(f64),
    /// Roll right, pitch up and yaw right, each from −1 to 1.
    Stick([f64; 3]),
    /// Thrusters forward, right and down, each from −1 to 1. Forward drives wheels too.
    Translate([f64; 3]),
    Hold(Hold),
    Stage,
    Operate(Operation),
    /// Suspends the plan.
    TakeOver,
    /// Lets the plan go on from wherever the craft now is.
    HandBack,
    /// Adds a step to the end of the plan.
    AddStep(Step),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// When it was given.
    pub time: Instant,
    pub craft: CraftId,
    pub order: Order,
}

impl Order {
    pub(crate) fn check(&self) -> Result<(), String> {
        match self {
            Self::Throttle(throttle) if !(0.0..=1.0).contains(throttle) => Err("the throttle lies from 0 to 1".into()),
            Self::Operate(operation) => Ok(operation.check()?),
            Self::Stick(axes) | Self::Translate(axes) if !axes.iter().all(|axis| (-1.0..=1.0).contains(axis)) => {
                Err("each axis of the stick lies from −1 to 1".into())
            }
            Self::AddStep(step) => step.check(),
            _ => Ok(()),
        }
    }
}
