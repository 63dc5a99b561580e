//! What is wrong with the design, and sending it to a pad.

use super::{Shop, stages};
use crate::intent::Intent;
use crate::interface::theme::{self, AMBER, DIM, GREEN, RED, SKY, line, text};
use crate::interface::widgets::{self, Button};
use crate::screen::View;
use crate::session::{Opened, Session};
use bevy::prelude::{MessageWriter, ResMut};
use bevy_egui::egui::{Align2, Context, Sense, Ui};
use worldline_craft::{Design, Severity, Warning};
use worldline_input::Document;
use worldline_planet::System;
use worldline_sim::{CraftId, Launch, Order, Simulation, Start};

pub const NAME: &str = "shop launch";
const USUAL_SITE: &str = "cape-canaveral";
/// What has wheels starts this many metres south of the pad.
const APRON: f64 = 300.0;

pub struct Pad {
    pub site: String,
    asked: bool,
    /// The craft that was last sent, with its name.
    sent: Option<(CraftId, String)>,
}

impl Pad {
    pub fn new(system: &System) -> Self {
        let site = system.sites().keys().min_by_key(|name| *name != USUAL_SITE).cloned().unwrap_or_default();
        Self { site, asked: false, sent: None }
    }
}

fn warning(ui: &mut Ui, shop: &mut Shop, warning: &Warning) {
    let colour = match warning.severity {
        Severity::Grounded => RED,
        Severity::Danger => AMBER,
        Severity::Advice => SKY,
    };
    let shown = ui.horizontal(|ui| {
        ui.add_space(8.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(text(&warning.title, 12.0, colour));
            widgets::note(ui, &warning.advice, DIM);
        });
    });
    let place = shown.response.rect;
    ui.painter().vline(place.left() + 1.0, place.y_range(), line(2.0, colour));
    let response = shown.response.interact(Sense::CLICK);
    if response.hovered() {
        shop.hovered = warning.part.clone();
    }
    if response.clicked() {
        shop.selected = warning.part.clone();
    }
    ui.add_space(3.0);
}

pub fn show(context: &Context, shop: &mut Shop) {
    let (universe, review) = (shop.universe.clone(), shop.reviewer.review());
    theme::panel(context, NAME, Align2::RIGHT_BOTTOM, stages::WIDTH, |ui| {
        match review.as_ref().map(|review| &review.warnings[..]) {
            Some([]) => drop(ui.label(text("Nothing looks wrong", 12.0, GREEN))),
            Some(all) => widgets::list(ui, "warnings", 146.0, |ui| all.iter().for_each(|one| warning(ui, shop, one))),
            None => {}
        }
        let sites: Vec<_> = universe.system.sites().iter().map(|(name, site)| (name.clone(), &site.title)).collect();
        if widgets::dropdown(ui, &mut shop.pad.site, &sites) {
            shop.body = universe.system.sites()[&shop.pad.site].body;
        }
        let ready = review.is_some_and(|review| review.can_launch()) && shop.hand.is_none();
        shop.pad.asked |= Button::new("Roll out to the pad").large().lit(AMBER).enabled(ready).show(ui);
    });
}

impl Shop {
    /// It takes the place of the last one sent if that is still waiting, and of the rocket of a game that has not begun.
    fn send(&mut self, simulation: &mut Simulation) -> Result<CraftId, String> {
        let blueprint = self.bench.build().blueprint();
        let design = Design::read(&Document::new(&blueprint.title, blueprint.to_string()), self.catalogue());
        let design = design.map_err(|problems| problems.to_string())?;
        let site = simulation.system().sites().get(&self.pad.site).ok_or("there is no launch site")?;
        let has_wheels =
            design.structure.parts().iter().any(|part| part.gear().is_some_and(|gear| gear.wheel.is_some()));
        let is_staged = design.structure.parts().iter().any(|part| part.decoupler.is_some());
        let start = if has_wheels && !is_staged {
            let south = APRON / simulation.system().body(site.body).shape.equatorial_radius();
            Start::Ground {
                body: site.body,
                latitude: site.place.latitude - south,
                longitude: site.place.longitude,
                heading: std::f64::consts::FRAC_PI_2,
            }
        } else {
            Start::Site(self.pad.site.clone())
        };

        let has_begun = simulation.now() > simulation.start() || simulation.fleet().count() > 1;
        let was_sent = |id, name: &String| self.pad.sent.as_ref().is_some_and(|sent| (sent.0, &sent.1) == (id, name));
        let waiting =
            simulation.fleet().find(|craft| craft.awaits_launch() && (!has_begun || was_sent(craft.id, &craft.name)));
        if let Some(id) = waiting.map(|craft| craft.id) {
            simulation.order(id, Order::Remove)?;
        }
        let title = blueprint.title.replace(char::is_control, " ");
        let title = Some(title.trim()).filter(|title| !title.is_empty()).unwrap_or("Rocket");
        let is_free = |name: &String| {
            !simulation.fleet().any(|craft| craft.name == *name)
                && !simulation.launches().any(|(_, other)| other.name == *name)
        };
        let mut names =
            std::iter::once(title.to_owned()).chain((2..u32::MAX).map(|number| format!("{title} {number}")));
        let name = names.find(is_free).unwrap_or_default();
        let id = simulation.schedule(Launch {
            name: name.clone(),
            design,
            start,
            date: simulation.now(),
            plan: Vec::new(),
        })?;
        self.pad.sent = Some((id, name));
        simulation
            .craft(id)
            .map(|craft| craft.id)
            .ok_or_else(|| "there is no room for it there; choose another site".into())
    }
}

pub fn roll_out(
    mut shop: ResMut<Shop>,
    mut session: ResMut<Session>,
    mut intents: MessageWriter<Intent>,
    mut opened: MessageWriter<Opened>,
) {
    if !std::mem::take(&mut shop.pad.asked) {
        return;
    }
    match shop.send(&mut session.simulation) {
        Ok(id) => {
            intents.write_batch([Intent::Select(id), Intent::Show(View::Flight)]);
            opened.write(Opened { paused: true });
        }
        Err(cause) => shop.tell(&cause),
    }
}
