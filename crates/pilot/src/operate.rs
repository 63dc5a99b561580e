//! Actions that work a craft's parts. Each asks the simulation for one [`Operation`].

use crate::decision::{Outcome, Progress};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::task::{Autopilot, Task};
use crate::{Manual, Note, Sense};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_craft::Operation;
use worldline_orbit::Instant;

/// `deploy` and `release` if `ON`, and otherwise `stow`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Switch<const ON: bool> {
    pub parts: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Undock {
    pub from: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub what: String,
    pub mass: Option<f64>,
    pub count: Option<f64>,
    pub from: String,
    pub to: String,
}

/// Thrusters or driven wheels, set and left so.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Translate {
    pub forward: f64,
    pub right: f64,
    pub down: f64,
}

pub(crate) struct Abort;
pub(crate) struct Sample;
pub(crate) struct Recover;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Operating {
    left: Vec<Operation>,
    /// Whether they must wait for the craft to come to rest.
    at_rest: bool,
}

fn at_once(left: impl IntoIterator<Item = Operation>) -> Result<Task, String> {
    Ok(Operating { left: left.into_iter().collect(), at_rest: false }.into())
}

/// A craft that has only just come down is given time to settle.
fn once_at_rest(operation: Operation) -> Result<Task, String> {
    Ok(Operating { left: vec![operation], at_rest: true }.into())
}

impl Autopilot for Operating {
    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        if self.left.is_empty() {
            return Ok(Progress::Done);
        }
        if !(self.at_rest && sense.landed && !sense.grounded) {
            notes.push(Note::Operate(self.left.remove(0)));
        }
        Ok(Progress::Idle)
    }

    fn activity(&self) -> (String, Option<Instant>) {
        (self.left.first().map_or_else(String::new, |operation| format!("about to {operation}")), None)
    }

    fn takes_controls(&self) -> bool {
        false
    }
}

impl<const ON: bool> Verb for Switch<ON> {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help =
            "Part ids, action groups, or engines, rcs, gear, legs, brakes, parachutes, drogues, mains or panels.";
        vec![Field::new("parts", Kind::List, &mut self.parts, help).required()]
    }

    fn begin(&self, _: Instant, _: &Sense) -> Result<Task, String> {
        at_once(self.parts.iter().map(|parts| Operation::switch(parts, ON)))
    }
}

impl Verb for Undock {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::new("from", Kind::Craft, &mut self.from, "The craft to let go; else all that are docked.")]
    }

    fn begin(&self, _: Instant, _: &Sense) -> Result<Task, String> {
        at_once([Operation::Undock { craft: self.from.clone() }])
    }
}

impl Move {
    fn operation(&self) -> Operation {
        let Self { what, from, to, .. } = self.clone();
        Operation::Transfer { what, amount: self.mass.or(self.count), from, to }
    }
}

impl Verb for Move {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("what", Kind::Text, &mut self.what, "crew, samples, propellant, or one resource.").required(),
            Field::new("from", Kind::Craft, &mut self.from, "This craft, or one that is docked to it.").required(),
            Field::new("to", Kind::Craft, &mut self.to, "Another of those.").required(),
            Field::new("mass", Kind::Mass, &mut self.mass, "Of propellant; else all that fits.").positive(),
            Field::new("count", Kind::Number, &mut self.count, "Of crew or samples; else all that fit.").positive(),
        ]
    }

    fn check(&self) -> Result<(), String> {
        match (["crew", "samples"].contains(&self.what.as_str()), self.mass, self.count) {
            (true, Some(_), _) => Err("crew and samples go by `count`, not by `mass`".into()),
            (true, _, Some(count)) if count.fract() != 0.0 => Err("`count` must be a whole number".into()),
            (false, _, Some(_)) => Err("propellant goes by `mass`, not by `count`".into()),
            _ => Ok(()),
        }
    }

    fn begin(&self, _: Instant, _: &Sense) -> Result<Task, String> {
        at_once([self.operation()])
    }
}

impl Verb for Translate {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let axes = [
            ("forward", &mut self.forward, "Of the thrusters' force, or of the driven wheels' speed."),
            ("right", &mut self.right, "Of the thrusters' force."),
            ("down", &mut self.down, "Of the thrusters' force, towards the belly."),
        ];
        let rule = "lie from −100 % to 100 %";
        axes.into_iter()
            .map(|(key, slot, help)| Field::new(key, Kind::Share, slot, help).within(-1.0..=1.0, rule))
            .collect()
    }

    fn set(&self, manual: &mut Manual, _: &Sense) {
        manual.translate = [self.forward, self.right, self.down].into();
    }
}

impl Verb for Abort {
    fn set(&self, manual: &mut Manual, _: &Sense) {
        *manual = Manual::default();
    }

    fn begin(&self, _: Instant, _: &Sense) -> Result<Task, String> {
        at_once([Operation::Abort])
    }
}

impl Verb for Sample {
    fn begin(&self, _: Instant, _: &Sense) -> Result<Task, String> {
        once_at_rest(Operation::Sample)
    }
}

impl Verb for Recover {
    fn begin(&self, _: Instant, _: &Sense) -> Result<Task, String> {
        once_at_rest(Operation::Recover)
    }
}

impl<const ON: bool> fmt::Display for Switch<ON> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Operation::switch(&self.parts.join(" and "), ON).fmt(f)
    }
}

impl fmt::Display for Translate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::default() { "stop pushing" } else { "push along" })
    }
}

macro_rules! displays_as_its_operation {
    ($($verb:ty: $operation:expr;)+) => {$(
        impl fmt::Display for $verb {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let operation: fn(&Self) -> Operation = $operation;
                operation(self).fmt(f)
            }
        }
    )+};
}

displays_as_its_operation! {
    Undock: |undock| Operation::Undock { craft: undock.from.clone() };
    Move: Move::operation;
    Abort: |_| Operation::Abort;
    Sample: |_| Operation::Sample;
    Recover: |_| Operation::Recover;
}
