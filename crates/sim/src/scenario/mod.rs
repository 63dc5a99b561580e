//! Scenarios: a start, some craft, and their plans.

mod changes;
mod craft;
mod export;
mod formula;
mod launches;
mod origin;
mod plan;
mod template;

use crate::Universe;
use craft::CraftFile;
use serde::Deserialize;
use std::path::Path;
use worldline_craft::Design;
use worldline_flight::{Gravity, Rigid, Solver};
use worldline_input::quantity::Time;
use worldline_input::{Document, Problems, Spanned};
use worldline_orbit::{BodyId, Duration, Instant};
use worldline_pilot::Step;
pub use worldline_pilot::form::parse_instant;
use worldline_pilot::form::{date_in_span, plain_text};
use worldline_planet::{Place, System};

/// A tenth of the speed of light, in m/s: Newton's laws are all that the simulation knows.
pub(crate) const FASTEST: f64 = 3e7;

#[derive(Debug, Clone)]
pub struct Scenario {
    pub start: Instant,
    pub duration: Duration,
    pub gravity: Gravity,
    pub solver: Solver,
    pub craft: Vec<Entry>,
    /// Craft that appear on a date.
    pub launches: Vec<crate::Launch>,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub name: String,
    pub design: Design,
    pub origin: Origin,
    pub plan: Vec<Step>,
    pub payloads: Vec<Payload>,
}

/// A piece of a craft that gets its own name and plan when it is released.
#[derive(Debug, Clone)]
pub struct Payload {
    pub name: String,
    /// The number of its command part.
    pub part: u32,
    pub plan: Vec<Step>,
}

/// Where a craft starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// On a launch mount that stands at this place on the ground.
    Pad(BodyId, Place),
    /// On its own legs or wheels at this place, facing this far clockwise from north.
    Ground(BodyId, Place, f64),
    Moving(BodyId, Rigid),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    start: Spanned<When>,
    duration: Spanned<Time>,
    #[serde(default)]
    gravity: Gravity,
    #[serde(default)]
    solver: Solver,
    #[serde(default)]
    craft: Vec<CraftFile>,
    #[serde(default)]
    launch: Vec<launches::LaunchFile>,
    /// Taken out before this is read, and known here only so that a misspelling of it is put right.
    #[serde(rename = "parameters")]
    _parameters: Option<serde::de::IgnoredAny>,
}

/// A string, or one of TOML's own dates.
#[derive(Deserialize)]
#[serde(from = "toml::Value")]
struct When(String);

impl From<toml::Value> for When {
    fn from(value: toml::Value) -> Self {
        Self(plain_text(&value))
    }
}

/// What every part of a scenario is read against.
struct Context<'a> {
    system: &'a System,
    document: &'a Document,
    folder: &'a Path,
    start: Instant,
}

impl Scenario {
    /// A file by its path, or a built-in example by its name.
    pub fn open(universe: &Universe, name: &str) -> Result<Self, Problems> {
        Self::open_with(universe, name, &[])
    }

    /// The same with other texts for some of its parameters, or for its `start`, `duration` or `gravity`.
    pub fn open_with(universe: &Universe, name: &str, overrides: &[(&str, &str)]) -> Result<Self, Problems> {
        let source = universe.scenario_source(name)?;
        Self::read_with(universe, &source.document, &source.folder, overrides)
    }

    /// Paths in the document are relative to `folder`.
    pub fn read(universe: &Universe, document: &Document, folder: &Path) -> Result<Self, Problems> {
        Self::read_with(universe, document, folder, &[])
    }

    fn read_with(
        universe: &Universe,
        document: &Document,
        folder: &Path,
        overrides: &[(&str, &str)],
    ) -> Result<Self, Problems> {
        let file: ScenarioFile = document.parse_edited(|scenario| template::expand(document, scenario, overrides))?;
        let system = &*universe.system;
        let start =
            date_in_span(&file.start.get_ref().0, system).map_err(|cause| document.problem(&file.start, cause))?;
        let (context, mut problems) = (Context { system, document, folder, start }, Problems::default());
        if file.duration.get_ref().0 < 0.0 {
            problems.push(document.problem(&file.duration, "the duration cannot be negative"));
        }

        let (craft, launches) = craft::read_all(&file.craft, &file.launch, universe, &context, &mut problems);
        problems.or(Self {
            start,
            duration: Duration::from_seconds(file.duration.get_ref().0),
            gravity: file.gravity,
            solver: file.solver,
            launches,
            craft,
        })
    }
}
