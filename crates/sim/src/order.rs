//! What a front end can ask of a craft.

use crate::CraftId;
use serde::{Deserialize, Serialize};
use worldline_orbit::Instant;
use worldline_pilot::{Action, Hold, Step};

/// Takes effect on the next tick. Throttle, stick and hold take the controls from a plan that is at work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// From 0 to 1.
    Throttle(f64),
    /// Roll right, pitch up and yaw right, each from −1 to 1.
    Stick([f64; 3]),
    Hold(Hold),
    Stage,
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
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        match self {
            Self::Throttle(throttle) if !(0.0..=1.0).contains(throttle) => Err("the throttle lies from 0 to 1"),
            Self::Stick(axes) if !axes.iter().all(|axis| (-1.0..=1.0).contains(axis)) => {
                Err("each axis of the stick lies from −1 to 1")
            }
            Self::AddStep(step) => check_action(&step.action),
            _ => Ok(()),
        }
    }
}

pub(crate) fn check_action(action: &Action) -> Result<(), &'static str> {
    match action {
        Action::Ascend(orbit) if !(orbit.altitude > 0.0 && orbit.altitude.is_finite()) => {
            Err("the altitude must be above zero")
        }
        Action::Ascend(orbit)
            if orbit.inclination.is_some_and(|angle| !(0.0..=std::f64::consts::PI).contains(&angle)) =>
        {
            Err("an inclination lies from 0 deg to 180 deg")
        }
        Action::Burn { delta_v, .. } if !delta_v.iter().all(|part| part.abs() < crate::scenario::FASTEST) => {
            Err("that burn is faster than a tenth of the speed of light")
        }
        Action::Burn { throttle, .. } if !(*throttle > 0.0 && *throttle <= 1.0) => {
            Err("a burn's throttle lies above 0 % and up to 100 %")
        }
        _ => Ok(()),
    }
}
