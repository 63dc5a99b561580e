//! Reading and writing a design file. What is written reads back exactly.

use super::assembly::{Fault, Spot};
use super::{Blueprint, Entry, Joint, Mount};
use crate::{Choices, Dimension, Finish, Paint};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::fmt;
use toml::Value;
use worldline_input::quantity::{self, Angle, Length, Share};
use worldline_input::{Document, Problem, Problems, Spanned};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DesignFile {
    title: String,
    #[serde(default)]
    stages: Vec<Vec<String>>,
    #[serde(default)]
    groups: BTreeMap<String, Vec<String>>,
    part: Vec<PartTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartTable {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    above: Option<String>,
    below: Option<String>,
    beside: Option<String>,
    count: Option<usize>,
    #[serde(default)]
    radius: Length,
    #[serde(default)]
    offset: Length,
    #[serde(default)]
    angle: Angle,
    #[serde(default)]
    tilt: Angle,
    feeds: Option<String>,
    diameter: Option<Length>,
    top_diameter: Option<Length>,
    length: Option<Length>,
    span: Option<Length>,
    side_points: Option<usize>,
    contents: Option<String>,
    fill: Option<Share>,
    finish: Option<Finish>,
    paint: Option<Paint>,
    thrust_limit: Option<Share>,
    crew: Option<u32>,
    deployed: Option<bool>,
}

/// The same file, with nothing but where each value stands.
#[derive(Deserialize)]
struct Layout {
    #[serde(default)]
    stages: Vec<Vec<Spanned<IgnoredAny>>>,
    #[serde(default)]
    groups: BTreeMap<String, Vec<Spanned<IgnoredAny>>>,
    part: Spanned<Vec<BTreeMap<String, Spanned<IgnoredAny>>>>,
}

/// Gives each fault its line.
pub(super) fn locate(document: &Document, faults: Vec<Fault>) -> Result<(), Problems> {
    if faults.is_empty() {
        return Ok(());
    }
    let (layout, mut problems): (Layout, _) = (document.parse()?, Problems::default());
    for Fault { spot, cause } in faults {
        let value = match &spot {
            Spot::Key(entry, key) => &layout.part.get_ref()[*entry][*key],
            Spot::Stage(stage, place) => &layout.stages[*stage][*place],
            Spot::Group(group, place) => &layout.groups[group][*place],
        };
        problems.push(document.problem(value, cause));
    }
    Err(problems)
}

pub(super) fn has_no_parts(document: &Document) -> Problem {
    let problem = |layout: Layout| document.problem(&layout.part, "a design needs at least one part");
    document.parse().map_or_else(|problem| problem, problem)
}

impl Blueprint {
    pub(super) fn parse(document: &Document) -> Result<Self, Problem> {
        let DesignFile { title, stages, groups, part } = document.parse()?;
        let entries = part.into_iter().enumerate().map(|(index, table)| table.entry(index == 0)).collect();
        Ok(Self { title, stages, groups, entries })
    }
}

impl PartTable {
    /// Only the first entry may have no mount, and only the others one, so a table that muddles its joints gets the wrong one.
    fn entry(self, is_first: bool) -> Entry {
        let joints = [(Joint::Above, self.above), (Joint::Below, self.below), (Joint::Beside, self.beside)];
        let joints: Vec<_> = joints.into_iter().filter_map(|(joint, id)| Some(Mount::new(&id?, joint))).collect();
        let mount = match &joints[..] {
            [mount] => Some(mount.clone()),
            [] if self.count.is_none() => None,
            _ => is_first.then(|| Mount::new("", Joint::Below)),
        };
        let (Length(radius), Length(offset), Angle(angle), Angle(tilt)) =
            (self.radius, self.offset, self.angle, self.tilt);
        let mount = mount.map(|mount| Mount { count: self.count.unwrap_or(1), radius, offset, angle, tilt, ..mount });
        let size = [
            (Dimension::Diameter, self.diameter),
            (Dimension::TopDiameter, self.top_diameter),
            (Dimension::Length, self.length),
            (Dimension::Span, self.span),
        ];
        let choices = Choices {
            size: size.into_iter().filter_map(|(dimension, length)| Some((dimension, length?.0))).collect(),
            side_points: self.side_points,
            contents: self.contents,
            fill: self.fill.map(|fill| fill.0),
            finish: self.finish,
            paint: self.paint,
            thrust_limit: self.thrust_limit.map(|limit| limit.0),
            crew: self.crew,
            deployed: self.deployed,
        };
        Entry { id: self.id, kind: self.kind, mount, feeds: self.feeds, choices }
    }
}

/// With the fewest decimals that read back as the same number; failing that, with all of them in the last unit.
fn written(value: f64, dimension: &quantity::Dimension, units: &[&str]) -> Value {
    let size = |unit: &str| dimension.parse(&format!("1 {unit}")).unwrap_or(1.0);
    let mut short = (0..=15).map(|decimals| format!("{:.decimals$} {}", value / size(units[0]), units[0]));
    let last = units[units.len() - 1];
    short
        .find(|text| dimension.parse(text) == Ok(value))
        .unwrap_or_else(|| format!("{} {last}", value / size(last)))
        .into()
}

impl Entry {
    fn keys(&self) -> Vec<(&'static str, Value)> {
        let length = |metres| written(metres, &Length::DIMENSION, &["m"]);
        let angle = |radians| written(radians, &Angle::DIMENSION, &["deg", "rad"]);
        let share = |share| written(share, &Share::DIMENSION, &["%"]);
        let (count, text) = (|count: usize| Value::Integer(count as i64), |text: &String| Value::from(text.as_str()));
        let unless_zero = |value: f64| (value != 0.0).then_some(value);
        let mut keys = vec![("id", Some(text(&self.id))), ("type", Some(text(&self.kind)))];
        if let Some(mount) = &self.mount {
            keys.extend([
                (mount.joint.key(), Some(text(&mount.parent))),
                ("count", (mount.count != 1).then(|| count(mount.count))),
                ("radius", unless_zero(mount.radius).map(length)),
                ("offset", unless_zero(mount.offset).map(length)),
                ("angle", unless_zero(mount.angle).map(angle)),
                ("tilt", unless_zero(mount.tilt).map(angle)),
            ]);
        }
        let choices = &self.choices;
        keys.extend(choices.size.iter().map(|(dimension, metres)| (dimension.key(), Some(length(*metres)))));
        keys.extend([
            ("side_points", choices.side_points.map(count)),
            ("contents", choices.contents.as_ref().map(text)),
            ("fill", choices.fill.map(share)),
            ("feeds", self.feeds.as_ref().map(text)),
            ("finish", choices.finish.and_then(|finish| Value::try_from(finish).ok())),
            ("paint", choices.paint.map(|paint| paint.to_string().into())),
            ("thrust_limit", choices.thrust_limit.map(share)),
            ("crew", choices.crew.map(Value::from)),
            ("deployed", choices.deployed.map(Value::from)),
        ]);
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

impl fmt::Display for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "title = {}", Value::from(self.title.as_str()))?;
        if !self.stages.is_empty() {
            let rows: String = self.stages.iter().map(|ids| format!("    {},\n", Value::from(ids.clone()))).collect();
            writeln!(f, "stages = [\n{rows}]")?;
        }
        if self.entries.is_empty() {
            writeln!(f, "part = []")?;
        }
        if !self.groups.is_empty() {
            write!(f, "\n[groups]\n{}", toml::to_string(&self.groups).map_err(|_| fmt::Error)?)?;
        }
        for entry in &self.entries {
            writeln!(f, "\n[[part]]")?;
            entry.keys().iter().try_for_each(|(key, value)| writeln!(f, "{key} = {value}"))?;
        }
        Ok(())
    }
}
