//! The craft's orbit, what its plan is doing, and the log of what has happened.

use super::theme::{self, AMBER, BODY, DIM, GREEN, INK, RED, SKY, SMALL, caption, text};
use super::widgets::Button;
use super::words;
use crate::intent::Intent;
use bevy_egui::egui::{Align2, Color32, Context, Ui};
use worldline_flight::Situation;
use worldline_sim::report::{Elements, mission_time};
use worldline_sim::{Craft, Event, Simulation, Status, What};

const WIDTH: f32 = 230.0;
const LOG_WIDTH: f32 = 276.0;
const LOG_LINES: usize = 4;

pub fn show(context: &Context, simulation: &Simulation, craft: &Craft, asked: &mut Vec<Intent>) {
    let situation = simulation.snapshot(craft).situation;
    theme::panel(context, "mission", Align2::RIGHT_TOP, WIDTH, |ui| {
        let (status, colour) = status(craft, &situation);
        ui.add(bevy_egui::egui::Label::new(text(&craft.name, 18.0, INK)).truncate());
        ui.label(text(status, 12.0, colour));
        if craft.status() != Status::Resting {
            ui.separator();
            orbit(ui, &situation);
        }
        if !craft.pilot.remaining().is_empty() {
            ui.separator();
            plan(ui, simulation, craft, asked);
        }
    });
}

fn status(craft: &Craft, situation: &Situation) -> (String, Color32) {
    let (body, conic) = (situation.body, situation.conic());
    let clears = conic.periapsis() > body.shape.equatorial_radius() + body.air_top();
    match conic.apoapsis() {
        _ if craft.is_clamped() => ("On the launch pad".into(), DIM),
        _ if craft.status() == Status::Resting => (format!("At rest on {}", body.title), GREEN),
        Some(apoapsis) if apoapsis < body.soi && clears => (format!("In orbit of {}", body.title), GREEN),
        Some(apoapsis) if apoapsis < body.soi => (format!("Suborbital over {}", body.title), AMBER),
        _ if !clears && conic.time_since_periapsis() < 0.0 => (format!("Falling toward {}", body.title), AMBER),
        _ => (format!("On a path that leaves {}", body.title), SKY),
    }
}

/// The radius that apsides are measured from. In orbit that is the equator's, as in a report, but it would put a
/// climbing rocket's apoapsis below the rocket: so while the periapsis is deep underground it is the local radius.
pub fn apsis_datum(situation: &Situation) -> f64 {
    let local = situation.rigid.state.position.norm() - situation.local.altitude;
    let risen = (situation.conic().periapsis() / local).min(1.0).powi(16);
    local + (situation.body.shape.equatorial_radius() - local) * risen
}

fn orbit(ui: &mut Ui, situation: &Situation) {
    let (elements, conic) = (Elements::of(situation), situation.conic());
    let datum = apsis_datum(situation);
    let periapsis = conic.periapsis() - datum;
    let falling = periapsis < 0.0 && conic.time_since_periapsis() < 0.0;
    let apsides = [
        ("Apoapsis", conic.apoapsis().map(|radius| radius - datum), conic.time_to_apoapsis().filter(|_| !falling)),
        ("Periapsis", Some(periapsis), conic.time_to_periapsis().filter(|_| periapsis > 0.0)),
    ];
    for (name, height, wait) in apsides {
        let colour = if height.is_some_and(|height| height > 0.0) { INK } else { DIM };
        let altitude = height.map_or("none".into(), words::distance);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            theme::spread(ui, text(name, 12.0, DIM), text(altitude, 16.0, colour));
            let when = match wait {
                Some(seconds) => format!("in {}", words::span(seconds)),
                None if colour == DIM && height.is_some() => "underground".into(),
                None if height.is_some() => "passed".into(),
                None => "unbound".into(),
            };
            theme::spread(ui, text("", SMALL, DIM), text(when, SMALL, DIM));
        });
    }
    theme::reading(ui, "Inclination", format!("{:.2}°", elements.inclination_deg), INK);
}

fn plan(ui: &mut Ui, simulation: &Simulation, craft: &Craft, asked: &mut Vec<Intent>) {
    let (steps, flying) = (craft.pilot.remaining(), craft.follows_plan());
    let count = craft.pilot.plan().len();
    let progress = format!("step {} of {count}", count - steps.len() + 1);
    theme::spread(ui, caption("Plan"), text(if count > 1 { progress } else { String::new() }, SMALL, DIM));
    ui.label(text(words::capitalised(&steps[0].action.to_string()), BODY, if flying { INK } else { DIM }));
    if craft.awaits_launch() && simulation.now() == simulation.start() {
        return;
    }
    if let Some((doing, until)) = craft.pilot.activity().filter(|_| flying) {
        let wait = until.map(|until| words::span(until.seconds_since(simulation.now()))).unwrap_or_default();
        let doing = if doing.starts_with("waiting") { "Waiting".into() } else { words::capitalised(&doing) };
        theme::spread(ui, text(doing, 12.0, SKY), text(wait, 12.0, SKY));
    }
    let label = if flying { "Take the controls" } else { "Let the plan fly" };
    Button::new(label).wide().ask(ui, Intent::TogglePlan, asked);
}

/// The latest news, under the clock.
pub fn log(context: &Context, simulation: &Simulation) {
    let mut news: Vec<&Event> =
        simulation.events().iter().rev().filter(|event| simulation.is_news(event)).take(LOG_LINES).collect();
    news.reverse();
    news.sort_by_key(|event| event.time);
    if !news.is_empty() {
        theme::panel_under(context, "log", "time", Align2::LEFT_TOP, LOG_WIDTH, |ui| {
            news.iter().rev().enumerate().for_each(|(age, event)| entry(ui, simulation, event, age))
        });
    }
}

fn entry(ui: &mut Ui, simulation: &Simulation, event: &Event, age: usize) {
    let colour = match event.what {
        What::Destroyed { .. } | What::PlanFailed { .. } if event.craft.piece == 0 => RED,
        What::Orbit { .. } | What::Touchdown | What::Splashdown => GREEN,
        _ if age == 0 => INK,
        _ => DIM,
    };
    let alone = event.craft.piece == 0 && simulation.fleet().all(|craft| craft.id.launch == event.craft.launch);
    let told = simulation.describe(event);
    let told = if alone { words::capitalised(&told) } else { format!("{}: {told}", simulation.name_of(event)) };
    ui.horizontal_top(|ui| {
        ui.label(text(mission_time(event.time.seconds_since(simulation.start())), SMALL, DIM));
        ui.add(bevy_egui::egui::Label::new(text(told, SMALL, colour)).wrap());
    });
}
