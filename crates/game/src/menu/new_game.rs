//! A new sandbox: its date, its gravity, and one craft on a pad, on any ground or in any orbit.

use crate::intent::Intent;
use crate::interface::launch_form::LaunchForm;
use crate::interface::theme::{AMBER, DIM, RED, caption};
use crate::interface::widgets::{self, Button, row};
use crate::interface::{fields, words};
use crate::session::Opening;
use crate::settings::Settings;
use bevy_egui::egui::Ui;
use std::path::Path;
use std::sync::Arc;
use worldline_flight::{Gravity, Solver};
use worldline_input::{Document, Problem, Problems};
use worldline_orbit::Instant;
use worldline_sim::{Scenario, Simulation, Universe};

const TITLE: &str = "New game";

#[derive(Debug, Clone, PartialEq)]
pub struct Sandbox {
    date: Instant,
    gravity: Gravity,
    solver: Solver,
    craft: LaunchForm,
}

#[derive(Default)]
pub struct Form {
    sandbox: Sandbox,
    /// Why the sandbox could not begin, as it then was.
    refused: Option<(Sandbox, String)>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            date: crate::DEFAULT_DATE.parse().unwrap_or(Instant::J2000),
            gravity: Gravity::Conics,
            solver: Solver::default(),
            craft: LaunchForm::default(),
        }
    }
}

impl Sandbox {
    pub fn begin(&self, universe: Arc<Universe>) -> Result<Simulation, Problems> {
        let empty = Document::new(TITLE, format!("start = \"{}\"\nduration = \"1 d\"", words::date(self.date)));
        let empty = Scenario::read(&universe, &empty, Path::new(""))?;
        // It is part of the scenario, and not an order, so that no rewind goes back to before it.
        let launch = self.craft.launch(&universe, empty.start)?;
        launch.check(&universe.system).map_err(|cause| Problem::in_file(TITLE, cause))?;
        let scenario = Scenario { gravity: self.gravity, solver: self.solver, launches: vec![launch], ..empty };
        Ok(Simulation::new(universe, &scenario))
    }
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, universe: &Arc<Universe>, settings: &Settings, asked: &mut Vec<Intent>) {
        let sandbox = &mut self.sandbox;
        sandbox.solver = settings.solver;
        ui.set_min_height(440.0);
        ui.label(caption("Sandbox"));
        row(ui, "Date", |ui| fields::date(ui, &mut sandbox.date, &universe.system));
        row(ui, "Gravity", |ui| {
            ui.vertical(|ui| {
                widgets::segments(
                    ui,
                    &mut sandbox.gravity,
                    &[(Gravity::Conics, "Patched conics"), (Gravity::Precise, "Precise")],
                );
                let meaning = match sandbox.gravity {
                    Gravity::Conics => "One body pulls at a time. The map is exact.",
                    Gravity::Precise => "Every body pulls, and orbits drift and decay.",
                };
                widgets::note(ui, meaning, DIM);
            })
        });
        ui.label(caption("First craft"));
        sandbox.craft.show(ui, universe);

        ui.add_space(6.0);
        if Button::new("Begin").large().lit(AMBER).show(ui) {
            match sandbox.begin(universe.clone()) {
                Ok(_) => asked.push(Intent::Open(Opening {
                    sandbox: Some(sandbox.clone()),
                    ..Opening::named(TITLE, sandbox.craft.is_on_a_pad())
                })),
                Err(problems) => {
                    self.refused = Some((
                        sandbox.clone(),
                        problems.0.iter().map(|problem| words::capitalised(&problem.cause)).collect(),
                    ))
                }
            }
        }
        if let Some((_, cause)) = self.refused.as_ref().filter(|(refused, _)| refused == sandbox) {
            widgets::note(ui, cause, RED);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;

    #[test]
    fn a_sandbox_begins_where_and_when_it_is_told() {
        let mut game = Harness::open(&[]);
        game.click("New game");
        game.fill("Date", "2300-01-01");
        assert!(game.sees("outside the ephemeris"), "{:?}", game.words());
        game.fill("Date", "1969-07-20 17:44");
        game.click("In orbit");
        game.click("Earth");
        game.click("Moon");
        game.fill("Periapsis", "60 nmi");
        game.fill("Apoapsis", "1e6");
        game.click("Begin");
        assert!(game.sees("An orbit of the Moon lies from"), "{:?}", game.words());
        game.fill("Apoapsis", "300");
        game.click("Begin");
        for expected in ["1969-07-20 17:44:0", "In orbit of the Moon", "111.1 km", "300.0 km", "28.60°"] {
            assert!(game.sees(expected), "{expected} is not in {:?}", game.words());
        }
    }
}
