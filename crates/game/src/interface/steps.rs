//! What is left of the craft's plan, and who has the controls.

use super::icons::Icon;
use super::theme::{self, AMBER, DIM, GREEN, RED, SKY, text};
use super::widgets::{self, Button, HEIGHT};
use super::words;
use crate::cue::Burn;
use crate::desk::{Matter, Wanted};
use crate::intent::Intent;
use bevy_egui::egui::{Ui, vec2};
use worldline_pilot::Action;

/// `room` is the most height that the list of steps may take.
pub fn show(ui: &mut Ui, matter: Matter, cue: Option<&Burn>, room: f32, asked: &mut Vec<Intent>) {
    let (craft, now) = (matter.craft, matter.simulation.now());
    let (steps, flying) = (craft.pilot.remaining(), craft.follows_plan());
    if !steps.is_empty() {
        widgets::list(ui, "steps", room.max(HEIGHT), |ui| (0..steps.len()).for_each(|at| step(ui, matter, at, asked)));
    }
    if matter.routes.is_rehearsing() && craft.status() != worldline_sim::Status::Flying {
        widgets::note(ui, "Working out the route…", DIM);
    }

    let failure = matter.route().and_then(|route| route.steps.iter().find_map(|step| step.failure.as_ref()));
    if let Some(failure) = failure {
        widgets::note(ui, format!("Will fail: {failure}"), RED);
    }
    let doing = craft.pilot.activity().filter(|(doing, _)| flying && !doing.starts_with("waiting to"));
    if let Some((doing, until)) = doing {
        let wait = until.map(|until| format!(", {}", words::span(until.seconds_since(now)))).unwrap_or_default();
        widgets::note(ui, words::capitalised(&doing) + &wait, SKY);
    }
    if let Some(burn) = cue.filter(|_| !flying) {
        by_hand(ui, matter, burn, asked);
    }
    ui.horizontal(|ui| {
        let waits = craft.awaits_launch() && now == matter.simulation.start();
        if !steps.is_empty() && !waits {
            let label = if flying { "Take over" } else { "Let it fly" };
            Button::new(label).width(widgets::share_of_row(ui, 2)).ask(ui, Intent::TogglePlan, asked);
        }
        Button::new("Autopilot").wide().ask(ui, Intent::Tool(Wanted::Errands), asked);
    });
}

fn step(ui: &mut Ui, matter: Matter, at: usize, asked: &mut Vec<Intent>) {
    let (pilot, now) = (&matter.craft.pilot, matter.simulation.now());
    let (index, action) = (pilot.steps_done() + at, &pilot.remaining()[at].action);
    let foreseen = matter.route().and_then(|route| route.step(index));
    let wait = foreseen.map(|step| step.ignition.seconds_since(now)).filter(|wait| *wait >= 1.0);
    let title = words::capitalised(&action.to_string());
    let cost = foreseen.filter(|step| step.delta_v > 0.0 && !matches!(action, Action::Burn(_)));
    let hint = cost.map_or(title.clone(), |step| format!("{title}: {}", words::speed(step.delta_v)));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let size = vec2(ui.available_width() - HEIGHT - 2.0, HEIGHT);
        let present = at == 0 && matter.craft.follows_plan();
        let item = ui.allocate_ui(size, |ui| {
            widgets::item(ui, &title, &wait.map(words::rough_span).unwrap_or_default(), "", present)
        });
        asked.extend(item.inner.on_hover_text(hint).clicked().then_some(Intent::Tool(Wanted::Step(index))));
        if Button::icon(Icon::Bin, "Delete this step").show(ui) {
            let mut steps = pilot.remaining().to_vec();
            steps.remove(at);
            asked.push(Intent::Replan { steps, hand_over: false });
        }
    });
}

fn by_hand(ui: &mut Ui, matter: Matter, burn: &Burn, asked: &mut Vec<Intent>) {
    let wait = burn.ignition.seconds_since(matter.simulation.now());
    let when =
        if wait > 0.0 && burn.delivered == 0.0 { format!("Light in {}", words::span(wait)) } else { "To go".into() };
    let colour = if burn.to_go() < 0.5 { GREEN } else { AMBER };
    theme::spread(ui, text(when, 12.0, DIM), text(words::speed(burn.to_go()), 16.0, colour));
    theme::gauge(ui, burn.to_go() / burn.delta_v, colour);
    if burn.delivered > 0.0 && Button::new("This burn is done").wide().lit((colour == GREEN).then_some(GREEN)).show(ui)
    {
        asked.push(Intent::Replan { steps: matter.craft.pilot.remaining()[1..].into(), hand_over: false });
    }
}
