//! When a step's time comes, and how that is written.

use super::form::{Context, Kind, parse_instant, write_instant};
use crate::marks::{EVENTS, step_mark};
use serde::{Deserialize, Serialize};
use worldline_input::unknown;
use worldline_orbit::Instant;

/// Steps run in order, so one whose time comes during the step before starts as soon as it can.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    AfterPrevious,
    Time(Instant),
    Apoapsis,
    Periapsis,
    /// Crossing the equator; `None` takes whichever node comes first.
    Node {
        ascending: Option<bool>,
    },
    /// Above the ellipsoid; `None` takes whichever crossing comes first.
    Altitude {
        altitude: f64,
        rising: Option<bool>,
    },
    /// Being in this body's sphere of influence.
    Within(String),
    /// That many periods after the step before.
    Orbits(f64),
    /// One of [`Marks`](crate::Marks), of another craft or of this one.
    Event {
        craft: Option<String>,
        event: String,
    },
}

const WORDS: [(&str, Trigger); 6] = [
    ("previous", Trigger::AfterPrevious),
    ("apoapsis", Trigger::Apoapsis),
    ("periapsis", Trigger::Periapsis),
    ("node", Trigger::Node { ascending: None }),
    ("ascending node", Trigger::Node { ascending: Some(true) }),
    ("descending node", Trigger::Node { ascending: Some(false) }),
];
const CROSSINGS: [(&str, Option<bool>); 3] =
    [("altitude ", None), ("rising through ", Some(true)), ("falling through ", Some(false))];

impl Trigger {
    /// An example of each way to write one, and what it means.
    pub const FORMS: &[(&str, &str)] = &[
        ("previous", "when the step before ends"),
        ("T+90 s", "a time from the start"),
        ("2030-01-01 12:00", "a date"),
        ("apoapsis", "the next highest point"),
        ("periapsis", "the next lowest point"),
        ("node", "the next crossing of the equator"),
        ("ascending node", "the next crossing of the equator northward"),
        ("descending node", "the next crossing of the equator southward"),
        ("altitude 100 km", "the next pass through that height"),
        ("rising through 100 km", "the next pass up through that height"),
        ("falling through 100 km", "the next pass down through that height"),
        ("soi", "the next change of sphere of influence"),
        ("soi moon", "once in that body's sphere of influence"),
        ("burnout", "when engines next run out of propellant"),
        ("3 orbits", "that many periods after the step before"),
        ("touchdown", "an event of this flight"),
        ("step departure", "when this flight's step of that name is done"),
        ("Depot: orbit", "an event or a named step of another flight"),
    ];

    /// The events that a step can wait for, besides `step NAME`.
    pub const EVENTS: &[&str] = EVENTS;

    /// The other craft that it waits on.
    pub fn craft(&self) -> Option<&str> {
        if let Self::Event { craft, .. } = self { craft.as_deref() } else { None }
    }

    /// The name of the step that it waits for.
    pub fn step(&self) -> Option<&str> {
        if let Self::Event { event, .. } = self { event.strip_prefix(&step_mark("")) } else { None }
    }

    pub fn read(text: &str, context: Context) -> Result<Self, String> {
        let text = text.trim();
        let typed = text.to_lowercase().replace("apogee", "apoapsis").replace("perigee", "periapsis");
        if let Some((_, trigger)) = WORDS.iter().find(|(word, _)| *word == typed) {
            return Ok(trigger.clone());
        }
        if let Some(event) = event(text) {
            return Ok(Self::Event { craft: None, event });
        }
        // A date's colons stand between digits.
        let named = text.rsplit_once(':').filter(|(_, what)| what.trim().starts_with(char::is_alphabetic));
        if let Some((craft, what)) = named {
            let event =
                event(what.trim()).ok_or_else(|| unknown("event", what.trim(), EVENTS.iter().chain(&["step NAME"])))?;
            return Ok(Self::Event { craft: Some(craft.trim().to_owned()), event });
        }
        if let Some((height, rising)) =
            CROSSINGS.iter().find_map(|(words, way)| Some((typed.strip_prefix(words)?, *way)))
        {
            return Ok(Self::Altitude { altitude: Kind::Length.read_number(height)?, rising });
        }
        if let Some(body) = typed.strip_prefix("soi ") {
            return Ok(Self::Within(context.system.find(body)?.name.clone()));
        }
        if let Some(count) = typed.trim_end_matches('s').strip_suffix("orbit") {
            return Kind::Number.read_number(count.trim()).map(Self::Orbits);
        }
        if !typed.contains(|c: char| c.is_ascii_digit()) {
            let own = Self::FORMS.iter().map(|(example, _)| example);
            return Err(unknown("time or event", text, own.chain(EVENTS)));
        }
        parse_instant(text, context.start, context.system).map(Self::Time)
    }

    pub fn write(&self, context: Context) -> String {
        if let Self::Time(time) = self { write_instant(*time, context) } else { self.to_string() }
    }

    pub(crate) fn check(&self, delay: f64) -> Result<(), String> {
        let found_ahead = !matches!(self, Self::AfterPrevious | Self::Within(_) | Self::Event { .. });
        match self {
            _ if delay.is_nan() || delay.abs() > 1e11 => Err("the delay must be under 3,000 years".into()),
            _ if delay < 0.0 && !found_ahead => {
                Err(format!("\"{self}\" is not known ahead, so its delay cannot be negative"))
            }
            Self::Orbits(count) if !(0.0..=1e9).contains(count) => {
                Err("a count of orbits lies from 0 to a billion".into())
            }
            Self::Altitude { altitude, .. } if !altitude.is_finite() => Err("the altitude must be finite".into()),
            _ => Ok(()),
        }
    }
}

fn event(text: &str) -> Option<String> {
    if let Some((_, name)) = text.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("step")) {
        return Some(step_mark(name.trim()));
    }
    let typed = text.to_lowercase().replace("burn-out", "burnout").replace("lift-off", "liftoff").replace(' ', "_");
    EVENTS.contains(&typed.as_str()).then_some(typed)
}

impl std::fmt::Display for Trigger {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Time(time) => time.fmt(f),
            Self::Altitude { altitude, rising } => {
                let words = CROSSINGS.iter().find(|(_, way)| way == rising).map_or("", |(words, _)| words);
                write!(f, "{words}{}", Kind::Length.write_number(*altitude))
            }
            Self::Within(body) => write!(f, "soi {body}"),
            Self::Orbits(count) => write!(f, "{count} orbits"),
            Self::Event { craft: Some(craft), event } => write!(f, "{craft}: {event}"),
            Self::Event { craft: None, event } => f.write_str(event),
            _ => f.write_str(WORDS.iter().find(|(_, trigger)| trigger == self).map_or("", |(word, _)| word)),
        }
    }
}
