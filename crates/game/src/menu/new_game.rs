//! A new sandbox: its date, its gravity, and one craft on a pad, on any ground or in any orbit.

use crate::intent::Intent;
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
use worldline_orbit::{BodyId, Instant};
use worldline_sim::{Launch, Scenario, Simulation, Start, Universe};

const TITLE: &str = "New game";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Setting {
    Pad,
    Ground,
    Orbit,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sandbox {
    date: Instant,
    gravity: Gravity,
    solver: Solver,
    name: String,
    design: String,
    setting: Setting,
    site: String,
    body: BodyId,
    /// Latitude and longitude.
    place: [f64; 2],
    /// The lower first or not, as they were typed.
    apsides: [f64; 2],
    inclination: f64,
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
            name: "Pathfinder".into(),
            design: "two-stage".into(),
            setting: Setting::Pad,
            site: "cape-canaveral".into(),
            body: BodyId::EARTH,
            place: [0.0, 23.5_f64.to_radians()],
            apsides: [200e3; 2],
            inclination: 28.6_f64.to_radians(),
        }
    }
}

impl Sandbox {
    pub fn begin(&self, universe: Arc<Universe>) -> Result<Simulation, Problems> {
        let Self { date, body, place: [latitude, longitude], apsides: [one, other], inclination, .. } = *self;
        let start = match self.setting {
            Setting::Pad => Start::Site(self.site.clone()),
            Setting::Ground => Start::Ground { body, latitude, longitude },
            Setting::Orbit => Start::Orbit { body, periapsis: one.min(other), apoapsis: one.max(other), inclination },
        };
        let launch =
            Launch { name: self.name.clone(), design: universe.design(&self.design)?, start, date, plan: Vec::new() };
        let empty = Document::new(TITLE, format!("start = \"{}\"\nduration = \"1 d\"", words::date(date)));
        let scenario = Scenario {
            gravity: self.gravity,
            solver: self.solver,
            ..Scenario::read(&universe, &empty, Path::new(""))?
        };
        let mut simulation = Simulation::new(universe, &scenario);
        simulation
            .schedule(Launch { date: scenario.start, ..launch })
            .map_err(|cause| Problem::in_file(TITLE, cause))?;
        Ok(simulation)
    }

    fn show_place(&mut self, ui: &mut Ui, universe: &Universe) {
        let settings = [(Setting::Pad, "On a pad"), (Setting::Ground, "On the ground"), (Setting::Orbit, "In orbit")];
        row(ui, "Starts", |ui| widgets::segments(ui, &mut self.setting, &settings));
        if self.setting == Setting::Pad {
            let sites: Vec<_> =
                universe.system.sites().iter().map(|(name, site)| (name.clone(), &site.title)).collect();
            row(ui, "Site", |ui| widgets::dropdown(ui, &mut self.site, &sites));
            return;
        }
        let bodies = universe.system.bodies().iter().filter(|body| body.solid || self.setting == Setting::Orbit);
        let bodies: Vec<_> = bodies.map(|body| (body.id, words::body(body))).collect();
        row(ui, "Body", |ui| widgets::dropdown(ui, &mut self.body, &bodies));
        let ([latitude, longitude], [periapsis, apoapsis]) = (&mut self.place, &mut self.apsides);
        let (degrees, kilometres) = (&fields::DEGREES, &fields::KILOMETRES);
        let quantities = match self.setting {
            Setting::Orbit => vec![
                ("Periapsis", periapsis, kilometres),
                ("Apoapsis", apoapsis, kilometres),
                ("Inclination", &mut self.inclination, degrees),
            ],
            _ => vec![("Latitude", latitude, degrees), ("Longitude", longitude, degrees)],
        };
        for (label, value, unit) in quantities {
            row(ui, label, |ui| fields::quantity(ui, value, unit));
        }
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
        row(ui, "Name", |ui| fields::name(ui, &mut sandbox.name));
        let designs: Vec<_> = universe.designs().into_iter().map(|name| (name.clone(), words::title(&name))).collect();
        row(ui, "Design", |ui| widgets::dropdown(ui, &mut sandbox.design, &designs));
        sandbox.show_place(ui, universe);

        ui.add_space(6.0);
        if Button::new("Begin").large().lit(AMBER).show(ui) {
            match sandbox.begin(universe.clone()) {
                Ok(_) => asked.push(Intent::Open(Opening {
                    sandbox: Some(sandbox.clone()),
                    ..Opening::named(TITLE, sandbox.setting == Setting::Pad)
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
