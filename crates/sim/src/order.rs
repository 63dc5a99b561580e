//! What a front end can ask of a craft.

use crate::{CraftId, Launch};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worldline_craft::Operation;
use worldline_orbit::Instant;
use worldline_pilot::{Hold, Step};

/// Takes effect on the next tick, though a change to a plan, a name or the fleet can be seen at once.
/// Throttle, stick and hold take the controls from a plan that is at work.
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
    /// Says what [`Hold::Target`] follows.
    Target(worldline_pilot::Quarry),
    Stage,
    Operate(Operation),
    /// Suspends the plan.
    TakeOver,
    /// Lets the plan go on from wherever the craft now is.
    HandBack,
    /// Adds a step to the end of the plan.
    AddStep(Box<Step>),
    /// Replaces the steps still to come. The one under way is not disturbed if it is still the first.
    Replan(Vec<Step>),
    /// Schedules this craft's launch, or changes it before its date.
    Schedule(Arc<Launch>),
    Rename(String),
    /// Takes away debris, a craft still on its pad, or a launch whose date has not come.
    Remove,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// When it was given.
    pub time: Instant,
    pub craft: CraftId,
    pub order: Order,
    /// Why it could not be followed, after an earlier change on this branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
}

impl Order {
    pub(crate) fn check(&self) -> Result<(), String> {
        match self {
            Self::Throttle(throttle) if !(0.0..=1.0).contains(throttle) => Err("the throttle lies from 0 to 1".into()),
            Self::Operate(operation) => Ok(operation.check()?),
            Self::Stick(axes) | Self::Translate(axes) if !axes.iter().all(|axis| (-1.0..=1.0).contains(axis)) => {
                Err("each axis of the stick lies from −1 to 1".into())
            }
            Self::Hold(Hold::Along(direction)) if !(0.999..1.001).contains(&direction.norm()) => {
                Err("a direction has a length of 1".into())
            }
            Self::AddStep(step) => step.check(),
            Self::Replan(steps) => steps.iter().try_for_each(Step::check),
            Self::Schedule(launch) => launch.plan.iter().try_for_each(Step::check),
            _ => Ok(()),
        }
    }
}

/// The name without the space around it.
pub(crate) fn check_name(name: &str) -> Result<&str, &'static str> {
    Some(name.trim())
        .filter(|name| !name.is_empty() && !name.contains(char::is_control))
        .ok_or("give a name, on one line")
}
