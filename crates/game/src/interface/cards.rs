//! What is laid over the view for a while: the launch prompt, the report of a loss, a notice.

use super::theme::{self, AMBER, GREEN, INK, RED, text};
use super::widgets::{Button, card};
use super::{outline, tabs, words};
use crate::desk::Wanted;
use crate::intent::Intent;
use crate::screen::View;
use crate::session::REWIND_SECONDS;
use bevy_egui::egui::{Align2, Context, Order, vec2};
use worldline_orbit::Instant;
use worldline_sim::report::mission_time;
use worldline_sim::{Craft, Event, Simulation, Status, What};

pub fn launch(context: &Context, craft: &Craft, asked: &mut Vec<Intent>) {
    card(context, "launch", Align2::RIGHT_CENTER, vec2(290.0, 0.0), 230.0, |ui| {
        ui.label(text("Ready to launch", 22.0, INK));

        Button::new("Launch by hand").large().lit(AMBER).ask(ui, Intent::Stage, asked);
        if craft.pilot.remaining().is_empty() {
            Button::new("Tell the autopilot").large().ask(ui, Intent::Tool(Wanted::Errands), asked);
        } else {
            Button::new("Let the plan fly").large().ask(ui, Intent::TogglePlan, asked);
        }
        Button::new("Keys, and a lesson").large().ask(ui, Intent::ToggleHelp, asked);
    });
}

pub fn loss(context: &Context, simulation: &Simulation, craft: &Craft, has_quick_save: bool, asked: &mut Vec<Intent>) {
    let recovered = craft.status() == Status::Recovered;
    let is_end = |event: &&Event| {
        event.craft == craft.id && matches!(event.what, What::Destroyed { .. } | What::Recovered { .. })
    };
    card(context, "loss", Align2::RIGHT_CENTER, vec2(40.0, 0.0), 400.0, |ui| {
        let (fate, colour) = if recovered { ("home", GREEN) } else { ("lost", RED) };
        ui.label(text(format!("{} is {fate}", craft.name), 22.0, colour));
        if let Some(end) = simulation.events().iter().rfind(is_end) {
            let part = if let What::Destroyed { part, .. } = &end.what { part.as_deref() } else { None };
            ui.label(text(words::capitalised(&simulation.describe(end)), 14.0, INK));
            ui.separator();
            ui.horizontal(|ui| {
                outline::drawing(ui, vec2(130.0, 170.0), craft.vehicle.structure(), part);
                ui.vertical(|ui| {
                    part.into_iter().for_each(|part| theme::reading(ui, "First to fail", part.into(), RED));
                    theme::reading(ui, "Time", mission_time(end.time.seconds_since(simulation.start())), INK);
                    theme::reading(ui, "Speed over the ground", words::speed(end.surface_speed), INK);
                    theme::reading(ui, "Altitude", words::distance(end.place.altitude), INK);
                    theme::reading(ui, "Delta-v unspent", words::speed(craft.vehicle.delta_v()), INK);
                });
            });
        }
        ui.add_space(6.0);
        let survivors = simulation.fleet().any(|other| !other.is_gone());
        Button::new(&format!("Go back to {REWIND_SECONDS} s before")).large().lit((!recovered).then_some(AMBER)).ask(
            ui,
            Intent::Rewind,
            asked,
        );
        Button::new("Start again").large().ask(ui, Intent::Restart, asked);
        if has_quick_save {
            Button::new("Load the quick save").large().ask(ui, Intent::QuickLoad, asked);
        }
        if survivors {
            Button::new("Watch another craft").large().ask(ui, Intent::SwitchCraft(1), asked);
        }
    });
}

/// Stays until it is answered, or the craft has a plan again. `answered` is the time of the last one that was.
pub fn failed_plan(
    context: &Context,
    simulation: &Simulation,
    craft: &Craft,
    answered: &mut Option<Instant>,
    asked: &mut Vec<Intent>,
) {
    let failed = craft
        .pilot
        .marks
        .get("plan_failed")
        .filter(|time| Some(*time) != *answered && craft.pilot.remaining().is_empty());
    let Some(time) = failed.filter(|time| simulation.now().seconds_since(*time) < 600.0) else { return };
    let is_failure = |event: &&Event| event.craft == craft.id && matches!(event.what, What::PlanFailed { .. });
    let Some(Event { what: What::PlanFailed { reason }, .. }) = simulation.events().iter().rfind(is_failure) else {
        return;
    };
    card(context, "failed plan", Align2::CENTER_TOP, vec2(0.0, 110.0), 400.0, |ui| {
        ui.label(text("The plan has failed", 22.0, RED));
        ui.label(text(words::capitalised(reason), 14.0, INK));
        ui.horizontal(|ui| {
            Button::new(&format!("Go back {REWIND_SECONDS} s")).width(130.0).lit(AMBER).ask(ui, Intent::Rewind, asked);
            Button::new("Further back").width(130.0).ask(ui, Intent::ToggleView(View::Timeline), asked);
            *answered = if Button::new("Fly on").wide().show(ui) { Some(time) } else { *answered };
        });
    });
}

pub fn notice(context: &Context, words: &str) {
    let galley = context.fonts_mut(|fonts| fonts.layout(words.into(), theme::font(14.0), INK, 520.0));
    let area = theme::area("notice", Align2::CENTER_TOP, vec2(0.0, tabs::BOTTOM)).order(Order::Tooltip);
    area.interactable(false).show(context, |ui| theme::glass(ui, galley.size().x, 10, |ui| drop(ui.label(galley))));
}
