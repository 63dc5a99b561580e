//! One `[[craft]]` of a scenario, with the payloads that it carries.

use super::launches::LaunchFile;
use super::origin::{self, GroundFile, Pads, StateFile};
use super::plan::{self, Flight, StepFile};
use super::{Context, Entry, Payload};
use crate::{Launch, Universe};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use worldline_craft::Design;
use worldline_input::{Problem, Problems, Spanned, unknown};
use worldline_planet::Departure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CraftFile {
    name: Spanned<String>,
    design: Spanned<String>,
    site: Option<Spanned<String>>,
    state: Option<Spanned<StateFile>>,
    ground: Option<Spanned<GroundFile>>,
    #[serde(default)]
    plan: Vec<StepFile>,
    #[serde(default)]
    payload: Vec<PayloadFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PayloadFile {
    name: Spanned<String>,
    part: Spanned<String>,
    #[serde(default)]
    plan: Vec<StepFile>,
}

/// Reports every problem of every craft together.
pub(super) fn read_all(
    files: &[CraftFile],
    launch_files: &[LaunchFile],
    universe: &Universe,
    context: &Context,
    problems: &mut Problems,
) -> (Vec<Entry>, Vec<Launch>) {
    let mut names = BTreeSet::new();
    let own =
        files.iter().flat_map(|file| [&file.name].into_iter().chain(file.payload.iter().map(|payload| &payload.name)));
    for written in own.chain(launch_files.iter().map(|file| &file.name)) {
        let name = written.get_ref().trim();
        if name.is_empty() || name.contains(char::is_control) || !names.insert(name) {
            problems.push(context.document.problem(written, "each craft needs a name of its own, on one line"));
        }
    }
    let (mut designs, mut pads) = (BTreeMap::new(), Pads::default());
    let read = |file: &CraftFile| {
        let design = designs
            .entry(file.design.get_ref().clone())
            .or_insert_with(|| problems.keep(context.design(universe, &file.design)));
        file.read(design.as_ref(), &mut pads, context, problems)
    };
    let entries: Vec<Entry> = files.iter().filter_map(read).collect();
    let launches: Vec<_> = launch_files.iter().filter_map(|file| problems.keep(file.read(universe, context))).collect();
    if problems.0.is_empty() {
        let mut flights: Vec<_> =
            launch_files.iter().zip(&launches).map(|(file, launch)| file.flight(launch)).collect();
        for (file, entry) in files.iter().zip(&entries) {
            flights.push(Flight { name: &entry.name, written: &file.plan, steps: &entry.plan });
            let payloads = file.payload.iter().zip(&entry.payloads);
            flights.extend(payloads.map(|(file, payload)| Flight {
                name: &payload.name,
                written: &file.plan,
                steps: &payload.plan,
            }));
        }
        plan::check_names(&flights, context, problems);
    }
    (entries, launches)
}

impl Context<'_> {
    pub(super) fn design(&self, universe: &Universe, name: &Spanned<String>) -> Result<Design, Problems> {
        let source: Result<_, Problem> =
            universe.design_source(name.get_ref(), self.folder).map_err(|cause| self.document.problem(name, cause))?;
        Design::read(&source?.document, &universe.catalogue)
    }
}

impl CraftFile {
    fn read(
        &self,
        design: Option<&Design>,
        pads: &mut Pads,
        context: &Context,
        problems: &mut Problems,
    ) -> Option<Entry> {
        let (document, name) = (context.document, self.name.get_ref().trim().to_owned());
        let anywhere = |origin| (origin, Departure::default());
        let placed = problems.keep(match (&self.site, &self.state, &self.ground) {
            (Some(site), None, None) => pads.next(site, context),
            (None, Some(state), None) => origin::moving(state, context).map(anywhere),
            (None, None, Some(ground)) => origin::standing(ground, context).map(anywhere),
            (Some(site), Some(_), _) => Err(document.problem(site, "a craft has a `site` or a `state`, not both")),
            (_, _, Some(ground)) => Err(document.problem(ground, "a craft on the `ground` has no `site` or `state`")),
            _ => Err(document.problem(&self.name, format!("craft \"{name}\" needs a `site`, a `state` or a `ground`"))),
        });
        let departure = placed.map(|(_, departure)| departure).unwrap_or_default();
        let plan = problems.keep(plan::steps(&self.plan, departure, context)).unwrap_or_default();
        if design.is_some_and(|design| !design.structure.has_command) && !self.plan.is_empty() {
            problems.push(
                document
                    .problem(&self.design, "this design has no command part, such as a probe-core, to fly its plan"),
            );
        }
        let mut payloads = Vec::new();
        for file in &self.payload {
            let plan = problems.keep(plan::steps(&file.plan, Departure::default(), context)).unwrap_or_default();
            let part = design.and_then(|design| {
                problems.keep(file.part(design, &payloads).map_err(|cause| document.problem(&file.part, cause)))
            });
            payloads.extend(part.map(|part| Payload { name: file.name.get_ref().trim().to_owned(), part, plan }));
        }
        Some(Entry { name, design: design?.clone(), origin: placed?.0, plan, payloads })
    }
}

impl PayloadFile {
    fn part(&self, design: &Design, taken: &[Payload]) -> Result<u32, String> {
        let (structure, id) = (&design.structure, self.part.get_ref().trim());
        let others = || structure.parts().iter().filter(|part| part.command && part.number != structure.root().number);
        let part = others().find(|part| part.id == id).ok_or_else(|| match others().next() {
            Some(_) => unknown("command part of a payload", id, others().map(|part| &part.id)),
            None => "a payload needs a command part of its own, and this design has no second one".into(),
        })?;
        match taken.iter().find(|payload| payload.part == part.number) {
            Some(other) => Err(format!("\"{id}\" is {} already", other.name)),
            None => Ok(part.number),
        }
    }
}
