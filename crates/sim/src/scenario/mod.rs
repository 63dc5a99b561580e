//! Scenarios: a start, some craft, and their plans.

mod formula;
mod origin;
mod plan;
mod template;

use crate::Universe;
use origin::{Pads, StateFile};
use plan::{Flight, StepFile};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use worldline_craft::Design;
use worldline_flight::{Gravity, Rigid, Solver};
use worldline_input::quantity::Time;
use worldline_input::{Document, Problem, Problems, Spanned};
use worldline_orbit::{BodyId, Duration, Instant};
use worldline_pilot::Step;
pub use worldline_pilot::form::parse_instant;
use worldline_pilot::form::{date_in_span, plain_text};
use worldline_planet::{Departure, Place, System};

/// A tenth of the speed of light, in m/s: Newton's laws are all that the simulation knows.
pub(crate) const FASTEST: f64 = 3e7;

#[derive(Debug, Clone)]
pub struct Scenario {
    pub start: Instant,
    pub duration: Duration,
    pub gravity: Gravity,
    pub solver: Solver,
    pub craft: Vec<Entry>,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub name: String,
    pub design: Design,
    pub origin: Origin,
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
    /// Taken out before this is read, and known here only so that a misspelling of it is put right.
    #[serde(rename = "parameters")]
    _parameters: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CraftFile {
    name: Spanned<String>,
    design: Spanned<String>,
    site: Option<Spanned<String>>,
    state: Option<Spanned<StateFile>>,
    #[serde(default)]
    plan: Vec<StepFile>,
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

        let (mut names, mut designs, mut pads, mut craft) =
            (BTreeSet::new(), BTreeMap::new(), Pads::default(), Vec::new());
        for entry in &file.craft {
            let name = entry.name.get_ref().trim();
            if name.is_empty() || name.contains(char::is_control) || !names.insert(name) {
                problems.push(document.problem(&entry.name, "each craft needs a name of its own, on one line"));
            }
            let design = designs
                .entry(entry.design.get_ref())
                .or_insert_with(|| problems.keep(context.design(universe, &entry.design)));
            let placed = problems.keep(match (&entry.site, &entry.state) {
                (Some(site), None) => pads.next(site, &context),
                (None, Some(state)) => origin::moving(state, &context).map(|origin| (origin, Departure::default())),
                (Some(site), Some(_)) => Err(document.problem(site, "a craft has a `site` or a `state`, not both")),
                (None, None) => {
                    Err(document.problem(&entry.name, format!("craft \"{name}\" needs either a `site` or a `state`")))
                }
            });
            let departure = placed.map(|(_, departure)| departure).unwrap_or_default();
            let plan = problems.keep(plan::steps(&entry.plan, departure, &context)).unwrap_or_default();
            if design.as_ref().is_some_and(|design| !design.structure.has_command) && !entry.plan.is_empty() {
                problems.push(
                    document.problem(
                        &entry.design,
                        "this design has no command part, such as a probe-core, to fly its plan",
                    ),
                );
            }
            if let (Some(design), Some((origin, _))) = (design, placed) {
                craft.push(Entry { name: name.to_owned(), design: design.clone(), origin, plan });
            }
        }
        if problems.0.is_empty() {
            let flights = file.craft.iter().zip(&craft);
            let flights: Vec<_> = flights
                .map(|(file, entry)| Flight { name: &entry.name, written: &file.plan, steps: &entry.plan })
                .collect();
            plan::check_names(&flights, &context, &mut problems);
        }
        problems.or(Self {
            start,
            duration: Duration::from_seconds(file.duration.get_ref().0),
            gravity: file.gravity,
            solver: file.solver,
            craft,
        })
    }
}

impl Context<'_> {
    fn design(&self, universe: &Universe, name: &Spanned<String>) -> Result<Design, Problems> {
        let source: Result<_, Problem> =
            universe.design_source(name.get_ref(), self.folder).map_err(|cause| self.document.problem(name, cause))?;
        Design::read(&source?.document, &universe.catalogue)
    }
}
