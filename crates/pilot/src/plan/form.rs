//! Steps as people write them: keys and their text. The same list of keys reads a step, writes it
//! back, and describes it to a screen that builds forms.

use super::field::{Field, Value};
use super::{Action, Otherwise, Step, Trigger};
use std::fmt;
use worldline_input::quantity::{Angle, Dimension, Length, Mass, Share, Speed, Time};
use worldline_input::unknown;
use worldline_orbit::Instant;
use worldline_orbit::calendar::Scale;
use worldline_planet::System;

/// What a step's text is read against.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub system: &'a System,
    /// The instant that `T+` counts from.
    pub start: Instant,
}

/// What a key holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Length,
    Time,
    Speed,
    Angle,
    Mass,
    Share,
    /// With no unit.
    Number,
    /// A date, or a time from the start.
    Date,
    Body,
    Craft,
    /// A launch site or a runway, by name.
    Site,
    Text,
    /// Names, with commas between them.
    List,
    Choice(Vec<&'static str>),
    /// One of the forms in [`Trigger::FORMS`].
    Trigger,
}

/// A key, for a form or a manual.
#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub required: bool,
    /// `None` if it is required, or if the help says what leaving it out means.
    pub default: Option<String>,
    pub help: &'static str,
}

/// One value of `do`, with its own keys. Any step may also have those of [`common_keys`].
#[derive(Debug, Clone, PartialEq)]
pub struct VerbHelp {
    pub verb: &'static str,
    pub help: &'static str,
    pub keys: Vec<Key>,
}

/// A step as text. It displays as a TOML inline table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StepText {
    /// `do` and `at` are among them. A key with no text counts as left out.
    pub keys: Vec<(String, String)>,
    /// The steps of `otherwise`, if that is a list and not a word.
    pub otherwise: Vec<StepText>,
}

/// What is wrong with a step's text, and in which key.
#[derive(Debug, Clone, PartialEq)]
pub struct Mistake {
    pub key: String,
    pub cause: String,
}

const COMMON: [(&str, Kind, &str); 4] = [
    ("at", Kind::Trigger, "When; else as soon as the step before ends."),
    ("delay", Kind::Time, "From that to the step's time. It may be negative before an apsis, a node or an altitude."),
    ("name", Kind::Text, "What other steps call this one."),
    ("otherwise", Kind::Text, "If it fails: \"stop\", \"skip\", or steps to fly instead of the rest of the plan."),
];

pub fn common_keys() -> Vec<Key> {
    COMMON.map(|(name, kind, help)| Key { name, kind, required: false, default: None, help }).into()
}

/// Every value of `do`.
pub fn verbs(context: Context) -> Vec<VerbHelp> {
    let key = |Field { name, kind, help, required, slot, .. }: Field| {
        let default = slot.text(&kind, context).filter(|_| !required);
        Key { name, kind, required, default, help }
    };
    let describe = |(mut action, help): (Action, _)| VerbHelp {
        verb: action.word(),
        help,
        keys: action.fields().into_iter().map(key).collect(),
    };
    Action::all().into_iter().map(describe).collect()
}

impl Kind {
    /// How a quantity is read, and the units in which it is written: the largest first, and SI last.
    fn quantity(&self) -> Option<(Dimension, &'static [&'static str])> {
        Some(match self {
            Self::Length => (Length::DIMENSION, &["km", "m"]),
            Self::Time => (Time::DIMENSION, &["d", "h", "min", "s"]),
            Self::Speed => (Speed::DIMENSION, &["m/s"]),
            Self::Angle => (Angle::DIMENSION, &["deg", "rad"]),
            Self::Mass => (Mass::DIMENSION, &["kg"]),
            Self::Share => (Share::DIMENSION, &["%"]),
            _ => return None,
        })
    }

    /// The usual units of a quantity; none for anything else.
    pub fn units(&self) -> &'static [&'static str] {
        self.quantity().map_or(&[], |(_, units)| units)
    }

    pub(crate) fn read_number(&self, text: &str) -> Result<f64, String> {
        match self.quantity() {
            Some((dimension, _)) => dimension.parse(text),
            None => text
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| format!("\"{text}\" is not a finite number")),
        }
    }

    /// The shortest text that reads back as the same number.
    pub fn write_number(&self, number: f64) -> String {
        let Some((dimension, units)) = self.quantity() else { return number.to_string() };
        let size = |unit: &str| dimension.parse(&format!("1 {unit}")).unwrap_or(1.0);
        let fitting = units.iter().filter(|unit| number.abs() >= size(unit) || size(unit) <= 1.0);
        let texts =
            fitting.flat_map(|unit| (0..18).map(move |digits| format!("{:.digits$} {unit}", number / size(unit))));
        let exact = texts.filter(|text| dimension.parse(text) == Ok(number));
        let last = units[units.len() - 1];
        exact.min_by_key(|text| text.find(' ')).unwrap_or_else(|| format!("{:e} {last}", number / size(last)))
    }
}

/// Reads a date, and refuses one at which the planets' places are not known.
pub fn date_in_span(text: &str, system: &System) -> Result<Instant, String> {
    let date = text.parse()?;
    system.check_covers(date, text.trim()).map(|()| date)
}

/// Reads an instant given as a time from `start` (`90 min`, `T+90 min`) or as a date.
pub fn parse_instant(text: &str, start: Instant, system: &System) -> Result<Instant, String> {
    let text = text.trim();
    let is_date = text.get(..2).is_some_and(|head| head.eq_ignore_ascii_case("jd"))
        || text.get(2..).is_some_and(|tail| tail.matches(['-', '/']).count() > usize::from(tail.contains("e-")));
    let instant = if is_date {
        date_in_span(text, system)?
    } else {
        start.plus_seconds(text.strip_prefix(['T', 't']).unwrap_or(text).parse::<Time>()?.0)
    };
    if instant < start { Err(format!("{text} is before the start, {start}")) } else { Ok(instant) }
}

/// The shortest of `T+` and a date that reads back as the same nanosecond.
pub fn write_instant(instant: Instant, context: Context) -> String {
    let from_start = format!("T+{}", Kind::Time.write_number(instant.seconds_since(context.start)));
    let exact = |text: &String| parse_instant(text, context.start, context.system) == Ok(instant);
    let texts = [from_start, format!("{} UTC", instant.iso(Scale::Utc, 0))];
    texts
        .into_iter()
        .filter(exact)
        .min_by_key(String::len)
        .unwrap_or_else(|| format!("{} TDB", instant.iso(Scale::Tdb, 9)))
}

impl StepText {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.given().find(|(name, _)| *name == key).map(|(_, text)| text)
    }

    fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.iter().map(|(key, text)| (key.as_str(), text.trim())).filter(|(_, text)| !text.is_empty())
    }

    pub fn read(&self, context: Context) -> Result<Step, Mistake> {
        let blame = |key: &str| {
            let key = key.to_owned();
            move |cause: String| Mistake { key, cause }
        };
        let mut step = Step::new(Trigger::AfterPrevious, self.verb().map_err(blame("do"))?);
        let verb = step.action.word();
        for (key, text) in self.given() {
            let read = match key {
                "do" => Ok(()),
                "at" => Trigger::read(text, context).map(|at| step.at = at),
                "delay" => Kind::Time.read_number(text).map(|delay| step.delay = delay),
                "name" => String::read(text, &Kind::Text, context).map(|name| step.name = Some(name)),
                "otherwise" if text.eq_ignore_ascii_case("stop") => Ok(()),
                "otherwise" if text.eq_ignore_ascii_case("skip") => {
                    step.otherwise = Otherwise::Skip;
                    Ok(())
                }
                "otherwise" => Err("`otherwise` is \"stop\", \"skip\" or a list of steps".into()),
                _ => match step.action.fields().into_iter().find(|field| field.name == key) {
                    Some(field) => field.slot.fill(text, &field.kind, context).and_then(|()| field.check()),
                    None => Err(stray(key, verb, context)),
                },
            };
            read.map_err(blame(key))?;
        }
        if let Some(field) = step.action.fields().iter().find(|field| field.required && self.get(field.name).is_none())
        {
            return Err(blame("do")(format!("`{verb}` needs the key `{}`. {}", field.name, field.help)));
        }
        if !self.otherwise.is_empty() {
            let steps: Result<_, _> = self.otherwise.iter().map(|text| text.read(context)).collect();
            let nested = |mistake: Mistake| blame("otherwise")(format!("in `otherwise`, {mistake}"));
            step.otherwise = Otherwise::Steps(steps.map_err(nested)?);
        }
        step.check().map_err(blame("do")).map(|()| step)
    }

    fn verb(&self) -> Result<Action, String> {
        let word = self.get("do").ok_or("the key \"do\" is missing")?;
        let typed = word.to_lowercase().replace([' ', '_'], "-").replace("ize", "ise");
        let actions: Vec<Action> = Action::all().into_iter().map(|(action, _)| action).collect();
        let found = actions.iter().find(|action| action.word() == typed);
        found.cloned().ok_or_else(|| unknown("action", word, actions.iter().map(Action::word)))
    }
}

/// Why `verb` has no such key.
fn stray(key: &str, verb: &str, context: Context) -> String {
    // The nearest spelling of each of these is its opposite.
    if let Some((_, opposite)) =
        [("retrograde", "prograde"), ("antinormal", "normal")].iter().find(|(wrong, _)| *wrong == key)
    {
        return format!("there is no `{key}`; give a negative `{opposite}`");
    }
    let verbs = verbs(context);
    if let Some(owner) = verbs.iter().find(|other| other.keys.iter().any(|own| own.name == key)) {
        return format!("the key \"{key}\" belongs to `{}`, not to `{verb}`", owner.verb);
    }
    let own = verbs.iter().filter(|other| other.verb == verb).flat_map(|own| &own.keys);
    unknown("key", key, own.map(|own| own.name).chain(COMMON.map(|(name, ..)| name)))
}

impl Step {
    /// Keys that have their default are left out.
    pub fn text(&self, context: Context) -> StepText {
        let mut keys = vec![
            ("at", (self.at != Trigger::AfterPrevious).then(|| self.at.write(context))),
            ("delay", (self.delay != 0.0).then(|| Kind::Time.write_number(self.delay))),
            ("do", Some(self.action.word().to_owned())),
        ];
        let defaults =
            verbs(context).into_iter().filter(|help| help.verb == self.action.word()).flat_map(|help| help.keys);
        for (field, key) in self.action.clone().fields().iter().zip(defaults) {
            keys.push((
                field.name,
                field.slot.text(&field.kind, context).filter(|text| key.default.as_ref() != Some(text)),
            ));
        }
        keys.push(("name", self.name.clone()));
        keys.push(("otherwise", (self.otherwise == Otherwise::Skip).then(|| "skip".to_owned())));
        StepText {
            keys: keys.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?))).collect(),
            otherwise: self.fallback().iter().map(|step| step.text(context)).collect(),
        }
    }
}

impl fmt::Display for StepText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut pairs: Vec<_> =
            self.given().map(|(key, text)| format!("{key} = {}", toml::Value::from(text))).collect();
        if !self.otherwise.is_empty() {
            let steps: Vec<_> = self.otherwise.iter().map(Self::to_string).collect();
            pairs.push(format!("otherwise = [{}]", steps.join(", ")));
        }
        write!(f, "{{ {} }}", pairs.join(", "))
    }
}

impl std::str::FromStr for StepText {
    type Err = String;

    /// From a TOML inline table.
    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse().map_err(|error: toml::de::Error| error.message().to_owned())? {
            toml::Value::Table(table) => Ok(Self::from(&table)),
            _ => Err("a step is written like { do = \"stage\" }".into()),
        }
    }
}

impl From<&toml::Table> for StepText {
    fn from(table: &toml::Table) -> Self {
        table.iter().map(|(key, value)| (key.as_str(), value)).collect()
    }
}

impl<'a> FromIterator<(&'a str, &'a toml::Value)> for StepText {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a toml::Value)>>(table: I) -> Self {
        let mut step = Self::default();
        for (key, value) in table {
            let tables =
                value.as_array().and_then(|items| items.iter().map(toml::Value::as_table).collect::<Option<Vec<_>>>());
            match tables.filter(|_| key == "otherwise") {
                Some(tables) => step.otherwise.extend(tables.into_iter().map(Self::from)),
                None => step.keys.push((key.to_owned(), plain_text(value))),
            }
        }
        step
    }
}

/// A TOML value with no quotes or brackets.
pub fn plain_text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Datetime(date) => date.to_string(),
        toml::Value::Array(items) => items.iter().map(plain_text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)
    }
}
