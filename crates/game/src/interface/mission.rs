//! The craft's orbit, what its plan is doing, and the log of what has happened.

use super::theme::{self, AMBER, DIM, GREEN, INK, RED, SKY, SMALL, text};
use super::widgets::{self, Button};
use super::{parts, steps, target, words};
use crate::cue::Burn;
use crate::desk::alarms::Alarms;
use crate::desk::{Matter, Wanted};
use crate::intent::Intent;
use crate::session::Session;
use bevy_egui::egui::{Align2, Color32, Context, Label, Ui};
use worldline_flight::Situation;
use worldline_sim::report::{Elements, mission_time};
use worldline_sim::{Craft, Event, Order, Simulation, Status, What};

const WIDTH: f32 = 250.0;
const LOG_WIDTH: f32 = 276.0;
const LOG_LINES: usize = 3;
/// In seconds: older news than this is only on the timeline.
const FRESH: f64 = 300.0;

pub fn show(context: &Context, matter: Matter, cue: Option<&Burn>, asked: &mut Vec<Intent>) {
    let (craft, situation) = (matter.craft, matter.simulation.snapshot(matter.craft).situation);
    theme::panel(context, "mission", Align2::RIGHT_TOP, WIDTH, |ui| {
        let (status, colour) = status(craft, &situation);
        ui.add(Label::new(text(&craft.name, 18.0, INK)).truncate());
        ui.label(text(status, 12.0, colour));
        if craft.status() != Status::Resting {
            ui.separator();
            orbit(ui, &situation);
        }
        for (label, operation) in parts::on_the_ground(craft) {
            Button::new(label).wide().ask(ui, Intent::OrderFor(craft.id, Order::Operate(operation)), asked);
        }
        if let Some(target) = matter.target {
            ui.separator();
            target::show(ui, matter, target, asked);
        }
        if craft.is_controllable() {
            ui.separator();
            steps::show(ui, matter, cue, (theme::room_above(ui, "stages") - 110.0).min(160.0), asked);
        }
    });
}

pub fn status(craft: &Craft, situation: &Situation) -> (String, Color32) {
    let (body, conic) = (situation.body, situation.conic());
    let clears = conic.periapsis() > body.shape.equatorial_radius() + body.air_top();
    match conic.apoapsis() {
        _ if craft.status() == Status::Destroyed => ("Lost".into(), RED),
        _ if craft.status() == Status::Recovered => ("Recovered".into(), GREEN),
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
        let when = match wait {
            Some(seconds) => format!("in {}", words::span(seconds)),
            None if colour == DIM && name == "Periapsis" => "underground".into(),
            None if height.is_some() => "passed".into(),
            None => "unbound".into(),
        };
        theme::spread(ui, text(format!("{name} {when}"), 12.0, DIM), text(altitude, 14.0, colour));
    }
    theme::reading(ui, "Inclination", format!("{:.2}°", elements.inclination_deg), INK);
}

/// Under the clock: the ways to the fleet and the alarms, a button of the view's own, any alerts, and as much of the latest news as fits.
pub fn log(
    context: &Context,
    session: &Session,
    alarms: &mut Alarms,
    (third, intent): (Button, Intent),
    asked: &mut Vec<Intent>,
) {
    let simulation = &session.simulation;
    let fresh =
        simulation.events().iter().rev().take(200).filter(|event| simulation.now().seconds_since(event.time) < FRESH);
    let mut news: Vec<&Event> = fresh.filter(|event| simulation.is_news(event)).take(LOG_LINES).collect();
    news.sort_by_key(|event| std::cmp::Reverse(event.time));
    theme::panel_under(context, "log", "time", Align2::LEFT_TOP, LOG_WIDTH, |ui| {
        ui.horizontal(|ui| {
            let width = widgets::share_of_row(ui, 3) - 12.0;
            let label = if alarms.count() > 0 { format!("Alarms: {}", alarms.count()) } else { "Alarms".into() };
            Button::new("Fleet").width(width).ask(ui, Intent::Tool(Wanted::Fleet), asked);
            Button::new(&label).width(width).ask(ui, Intent::Tool(Wanted::Alarms), asked);
            third.wide().ask(ui, intent, asked);
        });
        alarms.show_alerts(ui, session, asked);
        for (age, event) in news.into_iter().enumerate() {
            if theme::room_above(ui, "cockpit") > 70.0 {
                entry(ui, simulation, event, age);
            }
        }
    });
}

fn entry(ui: &mut Ui, simulation: &Simulation, event: &Event, age: usize) {
    let colour = match event.what {
        What::Destroyed { .. } | What::PartLost { .. } | What::PlanFailed { .. } if event.craft.piece == 0 => RED,
        What::Orbit { .. } | What::Touchdown | What::Splashdown => GREEN,
        _ if age == 0 => INK,
        _ => DIM,
    };
    let alone = event.craft.piece == 0 && simulation.fleet().all(|craft| craft.id.launch == event.craft.launch);
    let told = simulation.describe(event);
    let told = if alone { words::capitalised(&told) } else { format!("{}: {told}", simulation.name_of(event)) };
    ui.horizontal_top(|ui| {
        ui.label(text(mission_time(event.time.seconds_since(simulation.start())), SMALL, DIM));
        ui.add(Label::new(text(told, SMALL, colour)).wrap());
    });
}
