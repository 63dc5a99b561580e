//! A file of changes to a simulation that is under way: other steps, new launches, new names.

use super::Context;
use super::launches::LaunchFile;
use super::plan::{self, Flight, StepFile};
use crate::{CraftId, Order, Simulation};
use serde::Deserialize;
use std::path::Path;
use worldline_input::{Document, Problems, Spanned, read_text, unknown};
use worldline_pilot::Step;
use worldline_planet::Departure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChangesFile {
    #[serde(default)]
    craft: Vec<Change>,
    #[serde(default)]
    launch: Vec<LaunchFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    name: Spanned<String>,
    /// In place of the steps still to come.
    plan: Option<Vec<StepFile>>,
    /// After them.
    #[serde(default)]
    then: Vec<StepFile>,
    rename: Option<String>,
    #[serde(default)]
    remove: bool,
}

impl Simulation {
    /// Gives the orders that the file describes, now. If any is refused, none is given.
    pub fn change(&mut self, path: &Path) -> Result<(), Problems> {
        let (document, universe) = (&Document::new(path.display(), read_text(path)?), self.universe.clone());
        let file: ChangesFile = document.parse()?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let context = Context { system: &universe.system, document, folder, start: self.start() };
        let (mut changed, mut problems, mut plans) = (self.clone(), Problems::default(), Vec::new());

        for written in &file.launch {
            let Some(launch) = problems.keep(written.read(&universe, &context)) else { continue };
            plans.push((launch.name.clone(), &written.plan[..], launch.plan.clone()));
            let given = match changed.find_flight(&launch.name) {
                Ok(id) => changed.order(id, Order::Schedule(launch.into())),
                Err(_) => changed.schedule(launch).map(drop),
            };
            problems.keep(given.map_err(|cause| document.problem(&written.name, cause)));
        }
        for change in &file.craft {
            let refuse = |cause| document.problem(&change.name, cause);
            let Some(id) = problems.keep(changed.find_flight(change.name.get_ref()).map_err(refuse)) else { continue };
            let (departure, mut orders) = (changed.departure(id), Vec::new());
            let mut steps = changed.steps_to_come(id).to_vec();
            for (written, kept) in change.plan.iter().map(|plan| (plan, 0)).chain([(&change.then, usize::MAX)]) {
                let read = problems.keep(plan::steps(written, departure, &context)).unwrap_or_default();
                steps.truncate(kept);
                steps.extend(read.clone());
                plans.push((changed.name(id).to_owned(), written, read));
            }
            orders.extend((change.plan.is_some() || !change.then.is_empty()).then_some(Order::Replan(steps)));
            orders.extend(change.rename.clone().map(Order::Rename));
            orders.extend(change.remove.then_some(Order::Remove));
            problems.keep(orders.into_iter().try_for_each(|order| changed.amend(id, order)).map_err(refuse));
        }

        // A step may name any craft, and any step of its whole plan.
        let whole = |id: CraftId| changed.pilot(id).map_or(changed.steps_to_come(id), |pilot| pilot.plan());
        let known =
            changed.flights().into_iter().map(|id| Flight { name: changed.name(id), written: &[], steps: whole(id) });
        let flights: Vec<_> =
            known.chain(plans.iter().map(|(name, written, steps)| Flight { name, written, steps })).collect();
        plan::check_names(&flights, &context, &mut problems);
        *self = problems.or(changed)?;
        Ok(())
    }

    /// A craft, a guest, a launch to come or one that a recorded order will schedule, by its name.
    pub fn find_flight(&self, name: &str) -> Result<CraftId, String> {
        let ahead = self.orders_ahead().iter().filter(|later| matches!(later.order, Order::Schedule(_)));
        let mut ids = self.flights();
        ids.extend(self.fleet().map(|craft| craft.id).chain(ahead.map(|later| later.craft)));
        let found = ids.iter().find(|id| self.name(**id) == name.trim());
        found.copied().ok_or_else(|| unknown("craft", name, ids.iter().map(|id| self.name(*id))))
    }

    /// Of a craft, a guest or a launch to come.
    pub fn steps_to_come(&self, id: CraftId) -> &[Step] {
        self.pilot(id).map(|pilot| pilot.remaining()).or_else(|| Some(&self.launch(id)?.plan)).unwrap_or_default()
    }

    /// Which way an ascent heads from where that flight stands or will stand, unless its step says.
    pub fn departure(&self, id: CraftId) -> Departure {
        let standing = self.craft(id).and_then(|craft| {
            let place = self.snapshot(craft).situation.place();
            Some(crate::launch::site_at(self.system(), craft.center(), place)?.1.departure)
        });
        standing.or_else(|| Some(self.launch(id)?.start.departure(self.system()))).unwrap_or_default()
    }
}
