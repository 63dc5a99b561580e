//! The list of every craft: how it stands, what it has left, and what it does next.

use crate::intent::Intent;
use crate::interface::theme::{AMBER, DIM};
use crate::interface::widgets::{self, Button, HEIGHT};
use crate::interface::{fields, mission, words};
use crate::routes::Routes;
use crate::session::Session;
use bevy_egui::egui::{ScrollArea, Ui, vec2};
use worldline_sim::{Craft, CraftId, Order, Simulation, Target};

const ROWS: f32 = 7.0;
const ROW: f32 = HEIGHT + 14.0;

pub struct List {
    search: String,
    debris: bool,
    chosen: Option<CraftId>,
}

impl List {
    pub fn new(chosen: Option<CraftId>) -> Self {
        Self { search: String::new(), debris: false, chosen }
    }

    /// Returns whether the list stays open.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, routes: &Routes, asked: &mut Vec<Intent>) -> bool {
        let simulation = &session.simulation;
        let debris = simulation.fleet().filter(|craft| !craft.is_controllable()).count();
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(260.0, HEIGHT), |ui| fields::live(ui, &mut self.search, "Search by name or body"));
            let kinds = [
                (false, format!("Craft: {}", simulation.fleet().count() - debris)),
                (true, format!("Debris: {debris}")),
            ];
            ui.allocate_ui(vec2(210.0, HEIGHT), |ui| widgets::segments(ui, &mut self.debris, &kinds));
            let hint = "Removes every wreck, and every piece with no command part";
            Button::new("Clear the debris").wide().hint(hint).enabled(debris > 0).ask(ui, Intent::ClearDebris, asked);
        });

        let search = self.search.trim().to_lowercase();
        let matches = |craft: &&Craft| {
            let names = [&craft.name, &simulation.system().body(craft.center()).name];
            craft.is_controllable() != self.debris
                && (search.is_empty() || names.iter().any(|name| name.to_lowercase().contains(&search)))
        };
        let listed: Vec<&Craft> = simulation.fleet().filter(matches).collect();
        let height = (simulation.fleet().count() as f32).min(ROWS) * (ROW + ui.spacing().item_spacing.y);
        let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        scroll.show_rows(ui, ROW, listed.len(), |ui, rows| {
            for craft in &listed[rows] {
                let left = if craft.is_controllable() { words::speed(craft.vehicle.delta_v()) } else { String::new() };
                let (status, _) = mission::status(craft, &session.situation(craft));
                let detail =
                    next(simulation, routes, craft).map_or(status.clone(), |next| format!("{status}  ·  {next}"));
                let item = widgets::item(ui, &craft.name, &left, &detail, self.chosen == Some(craft.id));
                self.chosen = if item.clicked() { Some(craft.id) } else { self.chosen };
                asked.extend(item.double_clicked().then_some(Intent::Select(craft.id)));
            }
            if listed.is_empty() {
                widgets::note(ui, "There is nothing to list.", DIM);
            }
        });
        ui.separator();
        match listed.iter().find(|craft| Some(craft.id) == self.chosen) {
            Some(craft) => actions(ui, craft, session.active == Some(craft.id), asked),
            None => drop(ui.allocate_space(vec2(0.0, HEIGHT))),
        }
        true
    }
}

fn actions(ui: &mut Ui, craft: &Craft, active: bool, asked: &mut Vec<Intent>) {
    ui.horizontal_top(|ui| {
        let mut name = craft.name.clone();
        let renamed =
            ui.allocate_ui(vec2(330.0, HEIGHT), |ui| widgets::row(ui, "Rename", |ui| fields::name(ui, &mut name)));
        asked.extend(renamed.inner.then_some(Intent::OrderFor(craft.id, Order::Rename(name))));
        let (width, whole) = (widgets::share_of_row(ui, 3), !craft.is_gone());
        Button::new("Go to it").width(width).lit(AMBER).enabled(!active).ask(ui, Intent::Select(craft.id), asked);
        Button::new("Target").width(width).enabled(!active && whole).ask(
            ui,
            Intent::Target(Some(Target::Craft(craft.id))),
            asked,
        );
        let remove =
            Button::new("Remove").width(width).enabled(!craft.is_controllable()).hint("Only debris can be removed");
        remove.ask(ui, Intent::OrderFor(craft.id, Order::Remove), asked);
    });
}

/// What its plan does next, or else what its path meets.
fn next(simulation: &Simulation, routes: &Routes, craft: &Craft) -> Option<String> {
    let planned = craft.pilot.activity().filter(|_| craft.follows_plan());
    let (what, time) = planned.or_else(|| {
        let stretch = routes.of(craft.id).filter(|_| !craft.is_gone())?.stretch_at(simulation.now())?;
        Some((words::meeting(simulation.system(), stretch.center, stretch.end?)?, Some(stretch.until)))
    })?;
    let what = what.trim_start_matches("waiting to ");
    Some(time.map_or(what.into(), |time| format!("{what} in {}", words::span(time.seconds_since(simulation.now())))))
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;
    use crate::session::Session;
    use bevy::prelude::KeyCode::KeyF;

    #[test]
    fn a_craft_is_found_renamed_and_flown() {
        let mut game = Harness::open(&["two-planets"]);
        game.press(KeyF);
        game.click("Search by name or body");
        game.write("MARS");
        assert!(
            game.sees("In orbit of Mars  ·  burn 100.0 m/s in 9 min 59 s") || game.sees("in 10 min"),
            "{:?}",
            game.words()
        );
        assert!(!game.sees("In orbit of Earth  ·"));
        game.click("Scout");
        game.fill("Rename", "Ranger");
        assert!(game.sees("there is a craft called Ranger already"));
        game.fill("Rename", "Mariner");
        game.click("Go to it");
        assert_eq!(game.get::<Session>().craft().unwrap().name, "Mariner");
    }

    #[test]
    fn clearing_the_debris_leaves_the_craft() {
        let mut game = Harness::open(&["orbit", "--at", "20min"]);
        let pieces = game.simulation().fleet().count();
        game.click("Fleet");
        game.click("Clear the debris");
        assert!(pieces > 1 && game.sees(&format!("{} pieces of debris cleared", pieces - 1)));
        assert_eq!(game.simulation().fleet().map(|craft| &craft.name).collect::<Vec<_>>(), ["Pathfinder"]);
    }
}
