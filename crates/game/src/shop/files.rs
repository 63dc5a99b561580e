//! The design's name, and starting, opening and saving one without losing another.

use super::library::{Library, Shelved};
use super::{FIRST_DESIGN, Shop, catalogue};
use crate::interface::theme::{self, AMBER, BODY, DIM, INK, caption, text};
use crate::interface::widgets::{self, Button};
use crate::interface::{fields, words};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Context, Ui};
use worldline_craft::Blueprint;
use worldline_craft::shop::{Build, Edit, Workbench};

/// The draft is written at most this often.
const DRAFT_SECONDS: f32 = 1.0;
const NEW_TITLE: &str = "New rocket";

pub enum Dialog {
    Open(Vec<Shelved>),
    /// This would take the place of unsaved work.
    Unsaved(Blueprint),
    /// Saving would replace another design. Afterwards this one is to be opened, if any.
    Replace(Option<Blueprint>),
}

impl Shop {
    pub(super) fn resume(&mut self, design: Option<&str>) -> anyhow::Result<()> {
        let universe = self.universe.clone();
        let wanted = design.map(|name| self.library.find(name, &universe.catalogue)).transpose()?;
        let draft =
            self.library.draft(&universe.catalogue).inspect_err(|cause| self.news = Some(words::capitalised(cause)));
        let draft = draft.ok().flatten();
        let name = draft.as_ref().map_or(FIRST_DESIGN.into(), |draft| Library::name_for(&draft.title));
        let kept = self.library.read(&name, &universe.catalogue).unwrap_or_default();
        // A draft may share its title with a saved design without having come from it, so saving it asks first.
        self.library.kept = if draft.is_some() { Blueprint::default() } else { kept.clone() };
        self.library.drafted = draft.unwrap_or(kept);
        let build = Build::new(self.library.drafted.clone(), &universe.catalogue).map_err(anyhow::Error::msg)?;
        self.bench = Workbench::new(build);
        wanted.into_iter().for_each(|blueprint| self.ask_to_open(blueprint));
        Ok(())
    }

    fn is_unsaved(&self) -> bool {
        self.library.is_unsaved(self.bench.build().blueprint())
    }

    fn ask_to_open(&mut self, blueprint: Blueprint) {
        if self.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(blueprint));
        } else {
            self.put_on_stand(blueprint);
        }
    }

    fn put_on_stand(&mut self, blueprint: Blueprint) {
        (self.hand, self.trial, self.selected, self.dialog) = (None, None, None, None);
        match Build::new(blueprint.clone(), self.catalogue()) {
            Ok(build) => {
                self.bench.put(build);
                self.library.kept = blueprint;
                self.viewpoint.frame_all();
            }
            Err(cause) => self.tell(&cause),
        }
    }

    /// `then` is opened once it is safe.
    pub(super) fn ask_to_save(&mut self, then: Option<Blueprint>) {
        if self.library.would_replace(self.bench.build().blueprint(), self.catalogue()) {
            self.dialog = Some(Dialog::Replace(then));
        } else {
            self.save(then);
        }
    }

    fn save(&mut self, then: Option<Blueprint>) {
        self.dialog = None;
        match self.library.save(self.bench.build().blueprint()) {
            Ok(file) => {
                self.tell(&format!("saved as {}", file.display()));
                then.into_iter().for_each(|blueprint| self.put_on_stand(blueprint));
            }
            Err(cause) => self.tell(&cause),
        }
    }
}

pub fn keep_draft(
    mut shop: ResMut<Shop>,
    time: Res<Time<Real>>,
    mut exits: MessageReader<AppExit>,
    mut due: Local<f32>,
) {
    let shop = &mut *shop;
    if exits.read().count() == 0 && time.elapsed_secs() < *due {
        return;
    }
    *due = time.elapsed_secs() + DRAFT_SECONDS;
    let blueprint = shop.bench.build().blueprint();
    if *blueprint != shop.library.drafted
        && let Err(cause) = shop.library.keep_draft(blueprint)
    {
        shop.tell(&cause);
    }
}

pub fn show(context: &Context, shop: &mut Shop) {
    theme::panel(context, "design", Align2::LEFT_TOP, catalogue::WIDTH, |ui| {
        let mut title = shop.bench.build().blueprint().title.clone();
        if fields::name(ui, &mut title) {
            shop.edit(&Edit::Retitle(title));
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = widgets::share_of_row(ui, 5);
            let button = |label, hint| Button::new(label).hint(hint).width(width);
            if button("New", "Clear the stand").show(ui) {
                shop.ask_to_open(Blueprint { title: NEW_TITLE.into(), ..default() });
                shop.browser = default();
            }
            if button("Open", "A stock design, or one of your own").show(ui) {
                shop.dialog = Some(Dialog::Open(shop.library.list(shop.catalogue())));
            }
            let has_parts = !shop.bench.build().blueprint().entries.is_empty();
            if button("Save", "Ctrl+S").lit(shop.is_unsaved().then_some(theme::SKY)).enabled(has_parts).show(ui) {
                shop.ask_to_save(None);
            }
            if button("Undo", "Ctrl+Z").enabled(shop.bench.can_undo()).show(ui) {
                shop.undo();
            }
            if button("Redo", "Ctrl+Y").enabled(shop.bench.can_redo()).show(ui) {
                shop.redo();
            }
        });
    });
}

/// The card of whichever question is open.
pub fn ask(context: &Context, shop: &mut Shop) {
    let Some(dialog) = shop.dialog.take() else { return };
    let title = shop.bench.build().blueprint().title.clone();
    let mut stays = true;
    widgets::card(context, "shop dialog", Align2::CENTER_CENTER, egui::Vec2::ZERO, 320.0, |ui| {
        let question = |ui: &mut Ui, heading: &str, words: String| {
            ui.label(text(heading, 18.0, INK));
            ui.label(text(words, BODY, DIM));
        };
        match &dialog {
            Dialog::Open(designs) => {
                let closed = widgets::title_bar(ui, "Open a design");
                let chosen = choose(ui, designs);
                match chosen.map(|name| shop.library.read(name, shop.catalogue())) {
                    Some(Ok(blueprint)) => shop.ask_to_open(blueprint),
                    Some(Err(problems)) => shop.news = Some(problems.to_string()),
                    None => {}
                }
                stays = !closed && chosen.is_none();
            }
            Dialog::Unsaved(next) => {
                question(ui, "Save first?", format!("{title} has changes that are not saved."));
                let save = Button::new("Save it").large().lit(AMBER).show(ui);
                let discard = Button::new("Do not save").large().show(ui);
                stays = !(Button::new("Cancel").large().show(ui) || save || discard);
                if save {
                    shop.ask_to_save(Some(next.clone()));
                } else if discard {
                    shop.put_on_stand(next.clone());
                }
            }
            Dialog::Replace(next) => {
                question(
                    ui,
                    "Replace it?",
                    format!("You have a design called {title} already. To keep both, rename this one."),
                );
                let replace = Button::new("Replace").large().lit(AMBER).show(ui);
                stays = !(Button::new("Cancel").large().show(ui) || replace);
                if replace {
                    shop.save(next.clone());
                }
            }
        }
    });
    if stays {
        shop.dialog = Some(dialog);
    }
}

fn choose<'a>(ui: &mut Ui, designs: &'a [Shelved]) -> Option<&'a str> {
    let mut chosen = None;
    widgets::list(ui, "designs", 440.0, |ui| {
        for shelf in designs.chunk_by(|a, b| a.is_own == b.is_own) {
            ui.add_space(4.0);
            ui.label(caption(if shelf[0].is_own { "Your own" } else { "Stock" }));
            for design in shelf {
                if widgets::item(ui, &design.title, &design.name, "", false).clicked() {
                    chosen = Some(design.name.as_str());
                }
            }
        }
    });
    chosen
}
