//! Saves by name, and the one that is made whenever a flight is left.

use super::Menu;
use crate::intent::{Input, Intent};
use crate::interface::theme::{AMBER, DIM, RED};
use crate::interface::widgets::{self, Button};
use crate::interface::{fields, words};
use crate::screen::Screen;
use crate::session::{Opening, Session};
use crate::settings::Folders;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::Ui;
use std::path::Path;
use worldline_sim::{Craft, Simulation};

pub const AUTOSAVE: &str = "autosave";

/// The folder of saves as it was when last looked at.
pub struct Shelf {
    /// The newest first.
    saves: Vec<Save>,
    /// The name to save under.
    typed: String,
}

struct Save {
    name: String,
    opening: Opening,
    /// In seconds.
    age: f64,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, autosave.after(Input::Read).before(Input::Choose));
}

impl Save {
    fn at(file: &Path) -> Option<Self> {
        let name = file.file_name()?.to_str()?.strip_suffix(".save")?.to_owned();
        let age = file.metadata().and_then(|about| about.modified()).ok()?.elapsed().unwrap_or_default().as_secs_f64();
        Some(Self { name, opening: Opening::named(file.to_str()?, true), age })
    }

    fn age(&self) -> String {
        format!("{} ago", words::rough_span(self.age))
    }
}

impl Shelf {
    pub fn read(folders: &Folders) -> Self {
        let files = folders.saves.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut saves: Vec<Save> = files.filter_map(|file| Save::at(&file.path())).collect();
        saves.sort_by(|a, b| a.age.total_cmp(&b.age));
        Self { saves, typed: String::new() }
    }

    /// With its age in words.
    pub fn latest(&self) -> Option<(String, Opening)> {
        self.saves.first().map(|save| (save.age(), save.opening.clone()))
    }

    /// Returns the one that was clicked.
    fn list(&self, ui: &mut Ui) -> Option<&Save> {
        let mut clicked = None;
        widgets::list(ui, "saves", 400.0, |ui| {
            for save in &self.saves {
                if widgets::item(ui, &save.name, &save.age(), "", save.name == self.typed).clicked() {
                    clicked = Some(save);
                }
            }
        });
        clicked
    }
}

impl Menu<'_, '_> {
    pub(super) fn load(&mut self, ui: &mut Ui, asked: &mut Vec<Intent>) {
        asked.extend(self.shelf().list(ui).map(|save| Intent::Open(save.opening.clone())));
        let kept = if self.shelf().saves.is_empty() { "There are no saves yet in" } else { "These are kept in" };
        if let Some(folder) = &self.folders.saves {
            widgets::note(ui, format!("{kept} {}", folder.display()), DIM);
        }
    }

    pub(super) fn save(&mut self, ui: &mut Ui) {
        let shelf = self.shelf();
        fields::live(ui, &mut shelf.typed, "A name for this save");
        let name = shelf.typed.trim().to_owned();
        let plain = name.chars().all(|letter| letter.is_alphanumeric() || " -_()".contains(letter));
        if !plain {
            widgets::note(ui, "A name may have letters, digits, spaces, brackets, - and _", RED);
        }
        let taken = shelf.saves.iter().any(|save| save.name.to_lowercase() == name.to_lowercase());
        let label = if taken { format!("Replace \"{name}\"") } else { "Save the flight".into() };
        let wanted = Button::new(&label)
            .large()
            .lit(if taken { RED } else { AMBER })
            .enabled(plain && !name.is_empty())
            .show(ui);
        if let Some(clicked) = shelf.list(ui).map(|save| save.name.clone()) {
            shelf.typed = clicked;
        }
        if wanted {
            let saved = save_as(&self.session, &self.folders, &name);
            self.visit.page = self.visit.page.filter(|_| saved.is_err());
            self.screen.notify(saved.map_or_else(|cause| cause, |()| format!("Saved as \"{name}\"")));
        }
    }
}

fn save_as(session: &Session, folders: &Folders, name: &str) -> Result<(), String> {
    let file = folders.save_file(name).ok_or("this system has no data folder to save in")?;
    session.simulation.save(&file).map_err(|problem| problem.to_string())
}

/// Whether the player has had a hand in it, and something is left to fly.
pub fn is_worth_saving(simulation: &Simulation) -> bool {
    let alive = simulation.fleet().any(Craft::is_controllable) || simulation.launches().next().is_some();
    alive && simulation.branches().any(|branch| !branch.orders.is_empty())
}

/// A flight that the player has had a hand in is not lost by quitting, or by opening another.
fn autosave(
    mut intents: MessageReader<Intent>,
    mut closings: MessageReader<WindowCloseRequested>,
    session: Res<Session>,
    folders: Res<Folders>,
    mut timed: ResMut<crate::recovery::Autosave>,
    mut screen: ResMut<Screen>,
) {
    let leaves = |intent: &&Intent| match intent {
        Intent::Open(opening) => folders.save_file(AUTOSAVE).is_none_or(|file| file != Path::new(&opening.name)),
        intent => **intent == Intent::Quit,
    };
    let leaving = intents.read().filter(leaves).count() + closings.read().count() > 0;
    if leaving && is_worth_saving(&session.simulation) {
        timed.finish().ok();
        save_as(&session, &folders, AUTOSAVE).unwrap_or_else(|cause| {
            eprintln!("error: {cause}");
            screen.notify(cause);
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;
    use bevy::prelude::KeyCode::*;

    #[test]
    fn a_named_save_and_the_flight_that_was_left_both_come_back() {
        let mut game = Harness::open(&["orbit", "--at", "20min"]);
        game.press(Escape);
        let saved = game.simulation().hash();
        game.click("Save");
        game.click("A name for this save");
        game.write("../escape");
        game.click("Save the flight");
        assert!(game.sees("A name may have letters") && !game.sees("Saved"));
        game.click("../escape");
        game.write("In orbit");
        game.click("Save the flight");

        game.click("Go on");
        game.press(KeyZ);
        game.press(Escape);
        let left = game.simulation().hash();
        game.click("Load");
        game.click("In orbit");
        assert!(game.simulation().hash() == saved && left != saved);
        game.press(Escape);
        game.click("Load");
        game.click("autosave");
        assert_eq!(game.simulation().hash(), left);
    }
}
