//! The assembly shop: a hall in which a design is put together, and the panels round it.
//!
//! Holds no rule of building. Those are in [`worldline_craft::shop`], which this asks for edits and shows the result.

mod catalogue;
mod files;
mod hall;
mod hand;
mod inspector;
mod keys;
mod launch;
mod library;
mod model;
mod reviewer;
mod stages;
#[cfg(test)]
mod tests;
mod viewpoint;
mod workspace;

use crate::camera::Look;
use crate::frame::{Cosmos, Phase};
use crate::intent::Input;
use crate::interface::words;
use crate::screen::{Screen, View, panels_of, showing};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use hand::Hand;
use library::Library;
use std::sync::Arc;
use worldline_craft::shop::{Build, Edit, Workbench};
use worldline_craft::{Blueprint, Catalogue, Entry};
use worldline_orbit::BodyId;
use worldline_sim::Universe;

/// The numbers of copies that one click chooses.
const SYMMETRIES: [usize; 6] = [1, 2, 3, 4, 6, 8];
/// What stands in the shop on a first visit.
const FIRST_DESIGN: &str = "two-stage";

#[derive(Resource)]
pub struct Shop {
    universe: Arc<Universe>,
    bench: Workbench,
    /// What a slider that is still held would make of the design.
    trial: Option<Build>,
    hand: Option<Hand>,
    /// Ids of entries.
    selected: Option<String>,
    hovered: Option<String>,
    /// Whether the pointer is on the selected part's options. Its tint would then hide the paint that is being chosen.
    configuring: bool,
    symmetry: usize,
    see_inside: bool,
    show_centres: bool,
    /// The one that the figures are for.
    body: BodyId,
    /// Something to tell the player.
    news: Option<String>,
    library: Library,
    dialog: Option<files::Dialog>,
    browser: catalogue::Browser,
    grip: workspace::Grip,
    /// The entry that is being dragged to another stage.
    restaging: Option<String>,
    pad: launch::Pad,
    reviewer: reviewer::Reviewer,
    viewpoint: viewpoint::Viewpoint,
}

pub fn plugin(app: &mut App) {
    let obey = (keys::read, launch::roll_out).chain().after(Input::Read).before(Input::Choose);
    app.add_systems(Update, obey.in_set(Phase::Input));
    app.add_systems(Update, viewpoint::aim.in_set(Phase::Aim).run_if(showing(View::Shop)));
    app.add_systems(EguiPrimaryContextPass, (workspace::work, draw).chain().run_if(panels_of(View::Shop)));
    app.add_systems(Last, files::keep_draft);
}

/// What needs the renderer.
pub fn picture_plugin(app: &mut App) {
    app.add_systems(Update, (hall::place, model::place, model::tint).chain().in_set(Phase::Place));
}

impl Shop {
    /// With the work that was left unsaved, if any. `design` is a design's name or the path of a file.
    pub fn open(
        universe: Arc<Universe>,
        cosmos: &Cosmos,
        design: Option<&str>,
        look: Option<Look>,
    ) -> anyhow::Result<Self> {
        Self::with(universe, Library::new(cosmos.content.clone()), design, look)
    }

    fn with(
        universe: Arc<Universe>,
        library: Library,
        design: Option<&str>,
        look: Option<Look>,
    ) -> anyhow::Result<Self> {
        let empty = Build::new(Blueprint::default(), &universe.catalogue).map_err(anyhow::Error::msg)?;
        let mut shop = Self {
            bench: Workbench::new(empty),
            trial: None,
            hand: None,
            selected: None,
            hovered: None,
            configuring: false,
            symmetry: 1,
            see_inside: false,
            show_centres: true,
            body: BodyId::EARTH,
            news: None,
            library,
            dialog: None,
            browser: default(),
            grip: default(),
            restaging: None,
            pad: launch::Pad::new(&universe.system),
            reviewer: default(),
            viewpoint: viewpoint::Viewpoint::new(look),
            universe,
        };
        shop.resume(design)?;
        Ok(shop)
    }

    fn catalogue(&self) -> &Catalogue {
        &self.universe.catalogue
    }

    /// The design as it would be if the player let go now.
    fn shown(&self) -> &Build {
        self.hand.as_ref().map(Hand::build).or(self.trial.as_ref()).unwrap_or(self.bench.build())
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        let blueprint = self.shown().blueprint();
        Some(&blueprint.entries[blueprint.index_of(id)?])
    }

    /// Its title in the catalogue, with the number that tells it from others of its kind.
    fn title_of(&self, entry: &Entry) -> String {
        let title = self.catalogue().listing(&entry.kind).map_or(entry.kind.as_str(), |listing| listing.title());
        match entry.id.strip_prefix(&entry.kind) {
            Some("") => title.into(),
            Some(rest) if rest.parse::<i32>().is_ok() => format!("{title} ({})", &rest[1..]),
            // A model's number keeps its capitals and its hyphen.
            _ => match entry.id.strip_suffix(&entry.kind).filter(|_| entry.kind.contains(char::is_numeric)) {
                Some(place) => words::title(place) + title,
                None => words::title(&entry.id),
            },
        }
    }

    fn tell(&mut self, news: &str) {
        self.news = Some(words::capitalised(news));
    }

    fn edit(&mut self, edit: &Edit) {
        (self.hand, self.trial) = (None, None);
        if let Err(cause) = self.bench.apply(edit, &self.universe.catalogue) {
            self.tell(&cause);
        }
    }

    fn undo(&mut self) {
        if self.hand.take().is_none() && self.trial.take().is_none() {
            self.bench.undo(&self.universe.catalogue);
        }
    }

    fn redo(&mut self) {
        (self.hand, self.trial) = (None, None);
        self.bench.redo(&self.universe.catalogue);
    }
}

fn draw(mut contexts: EguiContexts, mut shop: ResMut<Shop>, mut screen: ResMut<Screen>) -> Result {
    let (context, shop) = (&*contexts.ctx_mut()?, &mut *shop);
    let (build, body) = (shop.shown().assembly().clone(), shop.body);
    shop.reviewer.follow(&build, body, &shop.universe);
    files::show(context, shop);
    catalogue::show(context, shop);
    launch::show(context, shop);
    stages::show(context, shop);
    inspector::show(context, shop);
    workspace::tools(context, shop);
    files::ask(context, shop);
    if let Some(trial) = shop.trial.take_if(|_| !context.input(|input| input.pointer.primary_down())) {
        shop.bench.put(trial);
    }
    if let Some(news) = shop.news.take() {
        screen.notify(news);
    }
    Ok(())
}
