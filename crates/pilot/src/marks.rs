//! The events of one flight that a step can wait for.

use serde::{Deserialize, Serialize};
use worldline_orbit::Instant;

/// The log's kinds of event that a step may name, and `done` for the end of a plan.
pub(crate) const EVENTS: &[&str] = &[
    "liftoff",
    "orbit",
    "stage",
    "burnout",
    "soi",
    "atmosphere_entry",
    "atmosphere_exit",
    "dock",
    "undock",
    "release",
    "touchdown",
    "splashdown",
    "destroyed",
    "plan_failed",
    "done",
];
/// Any of the first events undoes each of the second.
const UNDOES: [(&[&str], &[&str]); 7] = [
    (&["liftoff"], &["touchdown", "splashdown"]),
    (&["touchdown", "splashdown"], &["liftoff", "orbit"]),
    (&["atmosphere_entry"], &["atmosphere_exit", "orbit"]),
    (&["atmosphere_exit"], &["atmosphere_entry"]),
    (&["soi", "destroyed"], &["orbit"]),
    (&["dock"], &["undock"]),
    (&["undock"], &["dock"]),
];

/// The tick on which each event last happened, unless it has been undone since. The latest is last.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks(Vec<(String, Instant)>);

pub(crate) fn step_mark(name: &str) -> String {
    format!("step {name}")
}

impl Marks {
    pub fn get(&self, event: &str) -> Option<Instant> {
        self.0.iter().find(|(own, _)| own == event).map(|(_, tick)| *tick)
    }

    pub fn latest(&self) -> Option<Instant> {
        self.0.last().map(|(_, tick)| *tick)
    }

    /// Notes an event of the log, if it is of a kind that a step can wait for.
    pub fn note(&mut self, kind: &str, tick: Instant) {
        if EVENTS.contains(&kind) {
            self.set(kind.to_owned(), tick);
        }
    }

    pub(crate) fn set(&mut self, event: String, tick: Instant) {
        let undone =
            UNDOES.iter().find(|(causes, _)| causes.contains(&event.as_str())).map_or(&[][..], |(_, undone)| undone);
        self.0.retain(|(own, _)| *own != event && !undone.contains(&own.as_str()));
        self.0.push((event, tick));
    }
}
