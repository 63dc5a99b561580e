//! The menu, which the game opens with and Esc brings back, and the help.

mod help;
mod keys;
mod new_game;
mod options;
mod saves;

use crate::frame::Cosmos;
use crate::intent::Intent;
use crate::interface::theme::{self, AMBER, BODY, DIM, INK, SKY, text};
use crate::interface::widgets::{self, Button, card};
use crate::interface::words;
use crate::scenery;
use crate::screen::{Card, Screen, View};
use crate::session::{Opening, Session};
use crate::settings::{Folders, Settings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Ui, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
pub use new_game::Sandbox;
use saves::Shelf;
pub use saves::{AUTOSAVE, is_worth_saving};
use worldline_input::Files;

const LEFT: f32 = 40.0;
const WIDTH: f32 = 256.0;
/// A card's padding, at both sides.
const PADDING: f32 = 40.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Page {
    New,
    Examples,
    Save,
    Load,
    Settings,
    Keys,
}

/// What lasts while the menu is open.
#[derive(Default)]
struct Visit {
    page: Option<Page>,
    shelf: Option<Shelf>,
    topic: help::Topic,
}

#[derive(SystemParam)]
struct Menu<'w, 's> {
    cosmos: Res<'w, Cosmos>,
    session: Res<'w, Session>,
    folders: Res<'w, Folders>,
    screen: ResMut<'w, Screen>,
    settings: ResMut<'w, Settings>,
    graphics: ResMut<'w, scenery::Settings>,
    visit: Local<'s, Visit>,
    form: Local<'s, new_game::Form>,
    /// Whether the settings have changed since they were last written.
    unsaved: Local<'s, bool>,
}

pub fn plugin(app: &mut App) {
    app.add_plugins((keys::plugin, saves::plugin)).add_systems(EguiPrimaryContextPass, draw);
}

fn draw(mut contexts: EguiContexts, mut menu: Menu, mut intents: MessageWriter<Intent>) -> Result {
    let (context, mut asked) = (&*contexts.ctx_mut()?, Vec::new());
    match menu.screen.card {
        None => (*menu.visit, menu.screen.rebinding) = Default::default(),
        Some(Card::Help) => {
            card(context, "help", Align2::CENTER_CENTER, vec2(0.0, 0.0), keys::WIDTH, |ui| menu.help(ui, &mut asked))
        }
        Some(kind) => {
            card(context, "menu", Align2::LEFT_CENTER, vec2(LEFT, 0.0), WIDTH, |ui| menu.choices(ui, kind, &mut asked));
            if let Some(page) = menu.visit.page {
                let (inset, width) =
                    (LEFT + WIDTH + PADDING + theme::GAP, if page == Page::Keys { keys::WIDTH } else { 460.0 });
                card(context, page.title(), Align2::LEFT_CENTER, vec2(inset, 0.0), width, |ui| {
                    menu.page(ui, page, &mut asked)
                });
            }
        }
    }
    // Not while a slider is still being dragged.
    if !context.input(|input| input.pointer.any_down()) && std::mem::take(&mut *menu.unsaved) {
        menu.settings.store(&menu.folders).unwrap_or_else(|cause| menu.screen.notify(cause));
    }
    intents.write_batch(asked);
    Ok(())
}

impl Page {
    fn title(self) -> &'static str {
        ["New game", "Examples", "Save", "Load", "Settings", "Keys"][self as usize]
    }
}

impl Menu<'_, '_> {
    fn shelf(&mut self) -> &mut Shelf {
        self.visit.shelf.get_or_insert_with(|| Shelf::read(&self.folders))
    }

    fn choices(&mut self, ui: &mut Ui, kind: Card, asked: &mut Vec<Intent>) {
        ui.label(text("WORLDLINE", 32.0, INK).extra_letter_spacing(5.0));
        ui.label(text("Rockets, in the real solar system", BODY, DIM));
        ui.add_space(10.0);
        if kind == Card::Menu {
            Button::new("Go on").key(widgets::key_for(ui.ctx(), &Intent::Escape)).large().lit(AMBER).ask(
                ui,
                Intent::ToggleMenu,
                asked,
            );
            Button::new("Start this flight again").large().ask(ui, Intent::Restart, asked);
            Button::new("Quick save").large().ask(ui, Intent::QuickSave, asked);
        } else {
            let latest = self.shelf().latest();
            let first = Button::new("Fly to orbit by hand").large().lit(latest.is_none().then_some(AMBER));
            if let Some((age, opening)) = latest {
                Button::new("Continue").key(age).large().lit(AMBER).ask(ui, Intent::Open(opening), asked);
            }
            first.ask(ui, Intent::Open(Opening::first_flight(true)), asked);
            Button::new("Build a rocket").large().ask(ui, Intent::Show(View::Shop), asked);
        }
        ui.add_space(8.0);
        for page in [Page::New, Page::Examples, Page::Save, Page::Load, Page::Settings, Page::Keys] {
            let open = self.visit.page == Some(page);
            let button = Button::new(page.title()).large().lit(open.then_some(SKY));
            if (page != Page::Save || kind == Card::Menu) && button.show(ui) {
                (self.visit.page, self.visit.shelf) = ((!open).then_some(page), None);
            }
        }
        ui.add_space(8.0);
        Button::new("Quit").large().ask(ui, Intent::Quit, asked);
    }

    fn page(&mut self, ui: &mut Ui, page: Page, asked: &mut Vec<Intent>) {
        if widgets::title_bar(ui, page.title()) {
            self.visit.page = None;
        }
        match page {
            Page::New => self.form.show(ui, self.session.simulation.universe(), &self.settings, asked),
            Page::Examples => self.examples(ui, asked),
            Page::Save => self.save(ui),
            Page::Load => self.load(ui, asked),
            Page::Settings => self.options(ui),
            Page::Keys => self.keys(ui),
        }
    }

    fn examples(&self, ui: &mut Ui, asked: &mut Vec<Intent>) {
        widgets::note(ui, "Each flies itself. Take the controls whenever you like.", DIM);
        widgets::list(ui, "examples", 480.0, |ui| {
            for name in self.session.simulation.universe().examples() {
                // A scenario opens with a comment that says what it is.
                let file = self.cosmos.content.bytes(&format!("examples/{name}.toml")).unwrap_or_default();
                let comments =
                    str::from_utf8(&file).unwrap_or_default().lines().map_while(|line| line.strip_prefix("# "));
                let about = comments.collect::<Vec<_>>().join(" ");
                let item = widgets::item(ui, &words::title(&name), "", &about, false);
                let item = if about.is_empty() { item } else { item.on_hover_text(about) };
                asked.extend(item.clicked().then(|| Intent::Open(Opening::named(name, false))));
            }
        });
    }
}
