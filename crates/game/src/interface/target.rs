//! The craft's target: how far off it is, and how near the craft will come.

use super::icons::Icon;
use super::theme::{self, BODY, GREEN, INK, PINK, text};
use super::widgets::Button;
use super::words;
use crate::desk::Matter;
use crate::intent::Intent;
use bevy_egui::egui::{Align, Label, Layout, Ui};
use worldline_sim::route::Stretch;
use worldline_sim::{Approach, Simulation, Target};

pub fn name(simulation: &Simulation, target: Target) -> String {
    match target {
        Target::Body(id) => words::body(simulation.system().body(id)),
        Target::Craft(id) => simulation.craft(id).map(|craft| craft.name.clone()).unwrap_or_default(),
    }
}

/// The coasts after the step at this place in the plan; or with none, all that lie ahead.
fn coasts<'a>(matter: Matter<'a>, after: Option<usize>) -> Vec<&'a Stretch> {
    let Some(route) = matter.route() else { return Vec::new() };
    let ahead = || {
        route.stretches.iter().filter(|stretch| stretch.conic().is_some() && stretch.until > matter.simulation.now())
    };
    after.map_or_else(|| ahead().collect(), |index| route.coasts_after(index).collect())
}

/// On the coasts after that step, or after the last one that can be foreseen.
pub fn approach(matter: Matter, after: Option<usize>) -> Option<Approach> {
    let route = matter.route()?;
    let after = after.or(route.steps.len().checked_sub(1).map(|last| route.first_step + last));
    let coasts = coasts(matter, after);
    let theirs = if let Some(Target::Craft(id)) = matter.target { matter.routes.of(id) } else { None };
    matter.simulation.approach_along(route, coasts.first()?.from, coasts.last()?.until, matter.target?, theirs)
}

/// The periapsis at the target, or at any body that is met on the way, or else the closest approach: a name, a value,
/// and whether the body is met.
pub fn prospect(matter: Matter, after: Option<usize>) -> Option<(String, String, bool)> {
    let (system, coasts) = (matter.simulation.system(), coasts(matter, after));
    let is_met = |pair: &&[&Stretch]| match matter.target {
        Some(target) => target == Target::Body(pair[1].center) && pair[0].center != pair[1].center,
        None => system.body(pair[1].center).parent == Some(pair[0].center),
    };
    if let Some(arrival) = coasts.windows(2).find(is_met).map(|pair| pair[1]) {
        let body = system.body(arrival.center);
        let height = arrival.conic()?.periapsis() - body.shape.equatorial_radius();
        let value = if height < 0.0 { format!("{} under", words::distance(-height)) } else { words::distance(height) };
        return Some((format!("{} periapsis", words::body(body)), value, height > 0.0));
    }
    let approach = approach(matter, after)?;
    Some(("Closest approach".into(), words::distance(approach.distance), false))
}

pub fn show(ui: &mut Ui, matter: Matter, target: Target, asked: &mut Vec<Intent>) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            Button::icon(Icon::Close, "No target").ask(ui, Intent::Target(None), asked);
            if let Some(bearing) = matter.simulation.bearing(matter.craft, target) {
                ui.label(text(words::distance(bearing.position.norm()), BODY, INK));
            }
            let name = Label::new(text(name(matter.simulation, target), BODY, PINK)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
        });
    });
    if let Some((name, value, met)) = prospect(matter, None) {
        theme::reading(ui, &name, value, if met { GREEN } else { INK });
    }
}
