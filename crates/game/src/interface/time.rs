//! The mission clock, the warp, and the box that asks where to warp to.

use super::theme::{self, AMBER, DIM, EDGE, INK, RED, SKY, SMALL, text};
use super::widgets::Button;
use super::{fields, words};
use crate::clock::{Clock, RATES};
use crate::intent::Intent;
use crate::screen::Screen;
use bevy_egui::egui::{Align2, Context, Key, Sense, Shape, Stroke, Ui, vec2};
use worldline_sim::Simulation;
use worldline_sim::report::mission_time;

const WIDTH: f32 = 276.0;

pub fn show(context: &Context, simulation: &Simulation, clock: &Clock, screen: &mut Screen, asked: &mut Vec<Intent>) {
    theme::panel(context, "time", Align2::LEFT_TOP, WIDTH, |ui| {
        let (now, times) =
            (simulation.now(), |rate: f64| format!("{}×", words::number(rate, usize::from(rate < 0.95))));
        let (rate, colour) = match clock.rate() {
            _ if clock.paused => ("Paused".into(), AMBER),
            rate => (times(rate), if rate > 1.0 { SKY } else { DIM }),
        };
        let elapsed = mission_time(now.seconds_since(simulation.start()));
        let size = if elapsed.len() + rate.len() > 24 { 17.0 } else { 22.0 };
        theme::spread(ui, text(elapsed, size, INK), text(rate, 15.0, colour));
        let behind = !clock.paused && screen.card.is_none() && clock.achieved < 0.85 * clock.rate();
        let achieved = if behind { format!("achieving {}", times(clock.achieved)) } else { String::new() };
        theme::spread(ui, text(words::date(now), SMALL, DIM), text(achieved, SMALL, AMBER));
        ui.horizontal(|ui| rates(ui, clock, asked));
        ui.horizontal(|ui| {
            Button::new(if clock.paused { "Go on" } else { "Pause" }).width(70.0).ask(ui, Intent::TogglePause, asked);
            Button::new("Next event").width(97.0).ask(ui, Intent::WarpToEvent, asked);
            Button::new("Warp to…").wide().ask(ui, Intent::ToggleDateBox, asked);
        });
        if screen.date_box.as_mut().is_some_and(|typed| date_box(ui, simulation, typed, asked)) {
            screen.date_box = None;
        }
    });
}

fn rates(ui: &mut Ui, clock: &Clock, asked: &mut Vec<Intent>) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for (warp, rate) in RATES.iter().enumerate() {
        let (rect, response) = ui.allocate_exact_size(vec2(WIDTH / RATES.len() as f32, 16.0), Sense::CLICK);
        let colour = if warp <= clock.warp {
            SKY
        } else if response.hovered() {
            DIM
        } else {
            EDGE
        };
        let corners = [vec2(-6.0, -5.5), vec2(7.0, 0.0), vec2(-6.0, 5.5)].map(|corner| rect.center() + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
        let hint = format!("{}× (comma and full stop)", words::number(*rate, 0));
        asked.extend(response.on_hover_text(hint).clicked().then_some(Intent::Warp(warp)));
    }
}

/// Returns whether the box is done with.
fn date_box(ui: &mut Ui, simulation: &Simulation, typed: &mut String, asked: &mut Vec<Intent>) -> bool {
    let (entered, escaped) = ui.input(|input| (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape)));
    let response = fields::live(ui, typed, fields::MOMENTS);
    if !response.has_focus() {
        response.request_focus();
    }
    let goal = fields::read_moment(typed, simulation);
    ui.label(match &goal {
        _ if typed.trim().is_empty() => text("Enter goes there, and Esc closes this", SMALL, DIM),
        Ok(goal) => text(format!("Enter warps to {}", words::date(*goal)), SMALL, SKY),
        Err(cause) => text(cause, SMALL, RED),
    });
    let going = goal.ok().filter(|_| entered);
    asked.extend(going.map(Intent::WarpTo));
    going.is_some() || escaped
}
