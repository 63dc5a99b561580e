//! One key of an action, tied to the value that it sets.

use super::form::{Context, Kind, parse_instant, write_instant};
use std::ops::RangeInclusive;
use worldline_input::unknown;
use worldline_orbit::Instant;
use worldline_planet::Departure;

pub(crate) struct Field<'a> {
    pub name: &'static str,
    pub kind: Kind,
    pub help: &'static str,
    pub required: bool,
    pub slot: &'a mut dyn Slot,
    /// In SI units, with the same in words.
    range: Option<(RangeInclusive<f64>, &'static str)>,
}

impl<'a> Field<'a> {
    /// A key that may be left out. The slot is a value of that kind, or an `Option` of one.
    pub fn new(name: &'static str, kind: Kind, slot: &'a mut dyn Slot, help: &'static str) -> Self {
        Self { name, kind, help, required: false, slot, range: None }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// `rule` finishes the sentence "`key` must ...".
    pub fn within(self, range: RangeInclusive<f64>, rule: &'static str) -> Self {
        Self { range: Some((range, rule)), ..self }
    }

    pub fn positive(self) -> Self {
        self.within(f64::MIN_POSITIVE..=1e16, "be above zero")
    }

    pub fn inclination(slot: &'a mut dyn Slot, help: &'static str) -> Self {
        Self::new("inclination", Kind::Angle, slot, help)
            .within(0.0..=std::f64::consts::PI, "lie from 0 deg to 180 deg")
    }

    pub fn latitude(slot: &'a mut dyn Slot, help: &'static str) -> Self {
        let pole = std::f64::consts::FRAC_PI_2;
        Self::new("latitude", Kind::Angle, slot, help).within(-pole..=pole, "lie from −90 deg to 90 deg")
    }

    pub fn check(&self) -> Result<(), String> {
        match (self.slot.number(), &self.range) {
            (Some(number), _) if !number.is_finite() => Err(format!("`{}` must be finite", self.name)),
            (Some(number), Some((range, rule))) if !range.contains(&number) => {
                Err(format!("`{}` must {rule}", self.name))
            }
            _ => Ok(()),
        }
    }
}

/// Where a key's value is kept.
pub(crate) trait Slot {
    fn fill(&mut self, text: &str, kind: &Kind, context: Context) -> Result<(), String>;
    /// `None` if it is empty.
    fn text(&self, kind: &Kind, context: Context) -> Option<String>;
    fn number(&self) -> Option<f64>;
}

/// What a key can hold. Reading what was written gives the same value, bit for bit.
pub(crate) trait Value: Sized {
    fn read(text: &str, kind: &Kind, context: Context) -> Result<Self, String>;
    fn write(&self, kind: &Kind, context: Context) -> String;
    fn as_number(&self) -> Option<f64> {
        None
    }
}

/// A value that is one of a few words.
pub(crate) trait Words: Copy + PartialEq + 'static {
    const WORDS: &[(&str, Self)];

    fn kind() -> Kind {
        Kind::Choice(Self::WORDS.iter().map(|(word, _)| *word).collect())
    }

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).map_or("", |(word, _)| word)
    }
}

impl<T: Value> Slot for T {
    fn fill(&mut self, text: &str, kind: &Kind, context: Context) -> Result<(), String> {
        T::read(text, kind, context).map(|value| *self = value)
    }

    fn text(&self, kind: &Kind, context: Context) -> Option<String> {
        Some(self.write(kind, context)).filter(|text| !text.is_empty())
    }

    fn number(&self) -> Option<f64> {
        self.as_number()
    }
}

impl<T: Value> Slot for Option<T> {
    fn fill(&mut self, text: &str, kind: &Kind, context: Context) -> Result<(), String> {
        T::read(text, kind, context).map(|value| *self = Some(value))
    }

    fn text(&self, kind: &Kind, context: Context) -> Option<String> {
        self.as_ref()?.text(kind, context)
    }

    fn number(&self) -> Option<f64> {
        self.as_ref()?.as_number()
    }
}

impl Value for f64 {
    fn read(text: &str, kind: &Kind, _: Context) -> Result<Self, String> {
        kind.read_number(text)
    }

    fn write(&self, kind: &Kind, _: Context) -> String {
        kind.write_number(*self)
    }

    fn as_number(&self) -> Option<f64> {
        Some(*self)
    }
}

/// Bodies are kept by name, so that a step means the same in any universe that has them.
impl Value for String {
    fn read(text: &str, kind: &Kind, context: Context) -> Result<Self, String> {
        match kind {
            Kind::Body => context.system.find(text).map(|body| body.name.clone()),
            Kind::Site if !context.system.sites().contains_key(text.trim()) => {
                Err(unknown("site", text, context.system.sites().keys()))
            }
            _ if text.trim().is_empty() => Err("a name cannot be empty".into()),
            _ => Ok(text.trim().to_owned()),
        }
    }

    fn write(&self, _: &Kind, _: Context) -> String {
        self.clone()
    }
}

impl Value for Vec<String> {
    fn read(text: &str, _: &Kind, context: Context) -> Result<Self, String> {
        text.split(',').map(|name| String::read(name, &Kind::Text, context)).collect()
    }

    fn write(&self, _: &Kind, _: Context) -> String {
        self.join(", ")
    }
}

impl Value for Instant {
    fn read(text: &str, _: &Kind, context: Context) -> Result<Self, String> {
        parse_instant(text, context.start, context.system)
    }

    fn write(&self, _: &Kind, context: Context) -> String {
        write_instant(*self, context)
    }
}

impl<T: Words> Value for T {
    fn read(text: &str, _: &Kind, _: Context) -> Result<Self, String> {
        let typed = text.trim().to_lowercase().replace([' ', '_'], "-");
        let found = T::WORDS.iter().find(|(word, _)| *word == typed);
        found.map(|(_, value)| *value).ok_or_else(|| unknown("value", text, T::WORDS.iter().map(|(word, _)| word)))
    }

    fn write(&self, _: &Kind, _: Context) -> String {
        self.word().to_owned()
    }
}

impl Words for bool {
    const WORDS: &[(&str, Self)] = &[("false", false), ("true", true)];
}

impl Words for Departure {
    const WORDS: &[(&str, Self)] = &[("north", Self::North), ("south", Self::South)];
}
