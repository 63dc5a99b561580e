//! What a pilot watches: speed, altitude, throttle, the navball and its hold modes, and the loads.

use super::theme::{self, AMBER, DIM, INK, NIGHT, RED, SKY, SMALL, WELL, caption, font, text};
use super::widgets::{self, Button};
use super::{icons, navball, words};
use crate::bindings::HOLDS;
use crate::helm::Reference;
use crate::intent::Intent;
use bevy_egui::egui::{Align2, Color32, Context, Rect, Sense, Ui, vec2};
use worldline_flight::Situation;
use worldline_orbit::G0;
use worldline_pilot::Hold;
use worldline_sim::{Craft, Simulation};

const WIDTH: f32 = 276.0;
const BALL: f32 = 156.0;
/// Below this height over the ground, that is shown in place of the altitude.
const RADAR_RANGE: f64 = 3000.0;

pub fn show(context: &Context, simulation: &Simulation, craft: &Craft, reference: Reference, asked: &mut Vec<Intent>) {
    let situation = simulation.snapshot(craft).situation;
    theme::panel(context, "cockpit", Align2::LEFT_BOTTOM, WIDTH, |ui| {
        motion(ui, craft, &situation, reference, asked);
        ui.horizontal(|ui| {
            throttle(ui, craft.throttle_lever(), asked);
            let (rect, _) = ui.allocate_exact_size(vec2(BALL, BALL), Sense::hover());
            navball::paint(ui.painter(), rect.center(), BALL / 2.0, &situation, reference);
            ui.add_space(4.0);
            ui.vertical(|ui| loads(ui, &situation, simulation.felt_acceleration(craft) / G0));
        });
        ui.add_space(2.0);
        ui.horizontal(|ui| holds(ui, craft, reference, asked));
    });
}

fn motion(ui: &mut Ui, craft: &Craft, situation: &Situation, reference: Reference, asked: &mut Vec<Intent>) {
    let (name, speed) = match reference {
        Reference::Surface => ("Surface speed", situation.surface_velocity().norm()),
        Reference::Orbit => ("Orbital speed", situation.rigid.state.velocity.norm()),
    };
    let (altitude, body) = (situation.local.altitude, situation.body);
    let clearance = (altitude < body.terrain.highest() + RADAR_RANGE).then(|| {
        let down = situation.rigid.attitude.inverse() * -situation.local.up;
        (altitude - situation.ground().surface() - craft.vehicle.reach_along(down)).max(0.0)
    });
    let (level, height) = clearance
        .filter(|height| *height < RADAR_RANGE)
        .map_or(("Altitude", altitude), |height| ("Above ground", height));
    let figures = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::spread(ui, caption(name), caption(level));
        theme::spread(ui, text(words::speed(speed), 22.0, INK), text(words::distance(height), 22.0, INK));
    });
    let switch = ui.interact(figures.response.rect, ui.id().with("reference"), Sense::CLICK);
    asked.extend(
        switch.on_hover_text("Speed over the ground or in orbit (O)").clicked().then_some(Intent::ToggleReference),
    );
}

fn throttle(ui: &mut Ui, lever: f64, asked: &mut Vec<Intent>) {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, BALL), Sense::CLICK | Sense::DRAG);
    let track = Rect::from_center_size(rect.center(), vec2(12.0, BALL - 34.0));
    let painter = ui.painter();
    painter.rect_filled(track, 3, WELL);
    painter.rect_filled(track.with_min_y(track.bottom() - track.height() * lever as f32), 3, AMBER);
    painter.text(rect.center_top(), Align2::CENTER_TOP, "THR", font(10.0), DIM);
    painter.text(rect.center_bottom(), Align2::CENTER_BOTTOM, format!("{:.0}%", 100.0 * lever), font(SMALL), INK);
    let grip = response.interact_pointer_pos().map(|at| ((track.bottom() - at.y) / track.height()).clamp(0.0, 1.0));
    asked.extend(grip.map(|share| Intent::Throttle(share.into())));
}

/// White, then amber from `high` and red from half as much again.
fn alarm(value: f64, high: f64) -> Color32 {
    [INK, AMBER, RED][usize::from(value > high) + usize::from(value > 1.5 * high)]
}

fn loads(ui: &mut Ui, situation: &Situation, g: f64) {
    let (heading, pitch) = navball::heading_and_pitch(situation);
    let (climb, pressure) = (situation.surface_velocity().dot(situation.local.up), situation.dynamic_pressure() / 1e3);
    ui.spacing_mut().item_spacing.y = 0.0;
    for (name, value, colour) in [
        ("Pitch", format!("{}°", words::number(pitch, 0)), INK),
        ("Heading", format!("{heading:03.0}°"), INK),
        ("Vertical", words::speed(climb), INK),
        ("Dynamic q", format!("{} kPa", words::number(pressure, 1)), alarm(pressure, 30.0)),
        ("Load", format!("{g:.1} g"), alarm(g, 4.0)),
    ] {
        ui.label(caption(name));
        ui.label(text(value, 14.0, colour));
        ui.add_space(1.0);
    }
}

fn holds(ui: &mut Ui, craft: &Craft, reference: Reference, asked: &mut Vec<Intent>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (hold, by_hand) = (craft.hold(), craft.is_controllable() && !craft.follows_plan());
    let on = by_hand && hold != Hold::Off;
    Button::new("Hold").width(59.0).lit(on.then_some(SKY)).ask(ui, Intent::ToggleHold, asked);
    for (key, (mode, name)) in (1..).zip(HOLDS) {
        let colour = if let Hold::Aim(aim) = mode { icons::colour(aim) } else { AMBER };
        let lit = by_hand && reference.adapt(mode) == hold;
        let response = widgets::face(ui, vec2(28.0, widgets::HEIGHT), lit.then_some(colour));
        let (centre, ink) = (response.rect.center(), if lit { NIGHT } else { colour });
        match mode {
            Hold::Aim(aim) => icons::aim(ui.painter(), aim, centre, 5.0, 1.4, ink),
            _ => icons::nose(ui.painter(), centre, 9.0, 1.4, ink),
        }
        asked.extend(response.on_hover_text(format!("{name} ({key})")).clicked().then_some(Intent::Hold(mode)));
    }
}
