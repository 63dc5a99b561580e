//! The porkchop plot: the cost of a transfer by date of departure and time of flight. A click makes it a step.

use super::{Matter, autopilot};
use crate::intent::Intent;
use crate::interface::icons::Icon;
use crate::interface::theme::{self, AMBER, DIM, INK, NIGHT, RED, SMALL, WELL, font, line};
use crate::interface::widgets::{self, Button};
use crate::interface::{fields, words};
use bevy_egui::egui::{Align2, Color32, ColorImage, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui, pos2, vec2};
use worldline_orbit::{BodyId, Instant};
use worldline_sim::{Craft, Passage, Simulation, Windows};

/// Departures, and times of flight.
const CELLS: [usize; 2] = [220, 130];
const HEIGHT: f32 = 280.0;
/// From the cheapest to the dearest that is coloured.
const COLOURS: [Color32; 4] =
    [AMBER, Color32::from_rgb(96, 200, 150), Color32::from_rgb(52, 120, 190), Color32::from_rgb(44, 46, 96)];
const BANDS: f64 = 14.0;
const DEAREST: f64 = 2.2;

pub struct Plot {
    to: BodyId,
    windows: Windows,
    view: View,
    /// The picture of a view, and its cheapest cell.
    drawn: Option<(View, TextureHandle, Option<Passage>)>,
}

#[derive(Clone, Copy, PartialEq)]
struct View {
    first: Instant,
    span: f64,
    flights: [f64; 2],
    /// Whether braking into a low orbit counts toward the cost.
    to_orbit: bool,
}

impl View {
    fn cost(&self, passage: &Passage) -> f64 {
        passage.leaving + if self.to_orbit { passage.arriving } else { 0.0 }
    }

    /// For shares of the width, and of the height from the bottom.
    fn at(&self, across: f64, up: f64) -> (Instant, f64) {
        (self.first.plus_seconds(across * self.span), self.flights[0] + up * (self.flights[1] - self.flights[0]))
    }

    fn place(&self, passage: &Passage, rect: Rect) -> Pos2 {
        let up = (passage.flight - self.flights[0]) / (self.flights[1] - self.flights[0]);
        rect.lerp_inside(vec2((passage.departure.seconds_since(self.first) / self.span) as f32, 1.0 - up as f32))
    }
}

impl Plot {
    pub fn new(simulation: &Simulation, craft: &Craft, to: BodyId) -> Option<Self> {
        let windows = simulation.windows(craft, to)?;
        let flights = [0.35, 1.7].map(|share| share * windows.usual_flight);
        let view = View { first: simulation.now(), span: 1.1 * windows.synodic_period, flights, to_orbit: true };
        Some(Self { to, windows, view, drawn: None })
    }

    pub fn title(&self, simulation: &Simulation) -> String {
        format!("When to leave for {}", simulation.system().body(self.to).title)
    }

    fn paint(&self, simulation: &Simulation) -> (ColorImage, Option<Passage>) {
        let (view, [columns, rows]) = (self.view, CELLS);
        let middle = |cell: usize, count: usize| (cell as f64 + 0.5) / count as f64;
        let flights: Vec<f64> = (0..rows).map(|row| view.at(0.0, middle(row, rows)).1).collect();
        let column =
            |column| self.windows.passages(simulation.system(), view.at(middle(column, columns), 0.0).0, &flights);
        let cells: Vec<_> = (0..columns).map(column).collect();
        let best = cells.iter().flatten().flatten().min_by(|a, b| view.cost(a).total_cmp(&view.cost(b))).copied();
        let colour = |passage: Option<Passage>| {
            let dearness = ((view.cost(&passage?) / view.cost(&best?) - 1.0) / (DEAREST - 1.0)).sqrt();
            let along = (dearness * BANDS).floor() / BANDS * (COLOURS.len() - 1) as f64;
            Some(COLOURS.get(along as usize)?.lerp_to_gamma(*COLOURS.get(along as usize + 1)?, along.fract() as f32))
        };
        let pixels = (0..rows).rev().flat_map(|row| cells.iter().map(move |column| column[row]));
        (ColorImage::new(CELLS, pixels.map(|cell| colour(cell).unwrap_or(WELL)).collect()), best)
    }

    /// Returns whether the plot stays open.
    pub fn show(&mut self, ui: &mut Ui, matter: Matter, asked: &mut Vec<Intent>) -> bool {
        let simulation = matter.simulation;
        self.controls(ui, simulation);
        if self.drawn.as_ref().is_none_or(|(view, ..)| *view != self.view) {
            let (image, best) = self.paint(simulation);
            self.drawn = Some((self.view, ui.ctx().load_texture("porkchop", image, TextureOptions::LINEAR), best));
        }
        let Some((view, picture, best)) = &self.drawn else { return true };
        let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        let rect = Rect::from_min_max(whole.min + vec2(44.0, 0.0), whole.max - vec2(0.0, 18.0));
        ui.painter().image(picture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        axes(ui, view, rect);

        let pointed = response.hover_pos().filter(|at| rect.contains(*at)).and_then(|at| {
            let shares = (at - rect.min) / rect.size();
            let (departure, flight) = view.at(shares.x.into(), (1.0 - shares.y).into());
            self.windows.passages(simulation.system(), departure, &[flight]).pop()?
        });
        for at in [best, &pointed].into_iter().flatten().map(|passage| view.place(passage, rect)) {
            ui.painter().circle(at, 4.0, NIGHT, line(1.5, INK));
        }
        let Some(shown) = pointed.or(*best) else {
            widgets::note(ui, "The ephemeris does not cover these dates.", RED);
            return true;
        };
        readout(ui, &shown, matter.craft.vehicle.delta_v());
        let cheapest = ui.horizontal(|ui| {
            let clicked = Button::new("Plan the cheapest").lit(AMBER).show(ui);
            widgets::note(ui, "or click anywhere on the plot. Up the side is the time of flight.", DIM);
            clicked
        });
        let chosen = if cheapest.inner { *best } else { pointed.filter(|_| response.clicked()) };
        asked.extend(chosen.and_then(|passage| autopilot::passage(matter, self.to, &passage, view.to_orbit)));
        chosen.is_none()
    }

    fn controls(&mut self, ui: &mut Ui, simulation: &Simulation) {
        let (view, size) = (&mut self.view, |width| vec2(width, widgets::HEIGHT));
        ui.horizontal_top(|ui| {
            for (icon, hint, way) in [(Icon::Left, "Earlier", -0.5), (Icon::Right, "Later", 0.5)] {
                if Button::icon(icon, hint).show(ui) {
                    view.first = view.first.plus_seconds(way * view.span);
                }
            }
            ui.allocate_ui(size(170.0), |ui| fields::date(ui, &mut view.first, simulation.system()));
            let best = self.drawn.as_ref().and_then(|(.., best)| *best);
            for (icon, hint, times) in
                [(Icon::Plus, "Close in on the cheapest", 0.5), (Icon::Minus, "Show more dates", 2.0)]
            {
                if Button::icon(icon, hint).show(ui) {
                    let span = (view.span * times)
                        .clamp(self.windows.synodic_period / 32.0, 5.0 * self.windows.synodic_period);
                    let middle = best.map_or(view.at(0.5, 0.0).0, |best| best.departure);
                    (view.first, view.span) = (middle.plus_seconds(-0.5 * span), span);
                }
            }
            widgets::segments(ui, &mut view.to_orbit, &[(true, "Into orbit"), (false, "Fly by")]);
        });
        view.first = view
            .first
            .min(simulation.system().span().1)
            .max(simulation.now().min(self.drawn.as_ref().map_or(view.first, |(old, ..)| old.first)));
    }
}

fn axes(ui: &Ui, view: &View, rect: Rect) {
    for share in [0.1, 0.3, 0.5, 0.7, 0.9] {
        let ((departure, flight), at) =
            (view.at(share, share), rect.lerp_inside(vec2(share as f32, 1.0 - share as f32)));
        let (painter, faint) = (ui.painter(), line(1.0, theme::faded(INK, 0.06)));
        painter.text(pos2(at.x, rect.bottom() + 3.0), Align2::CENTER_TOP, words::day(departure), font(SMALL), DIM);
        painter.text(pos2(rect.left() - 5.0, at.y), Align2::RIGHT_CENTER, words::rough_span(flight), font(SMALL), DIM);
        painter.vline(at.x, rect.y_range(), faint);
        painter.hline(rect.x_range(), at.y, faint);
    }
}

/// What the craft cannot afford is in red.
fn readout(ui: &mut Ui, passage: &Passage, in_tanks: f64) {
    let afforded = |cost: f64| if cost > in_tanks { RED } else { INK };
    let figures = [
        ("Leave", words::day(passage.departure), INK),
        ("Flight", words::rough_span(passage.flight), INK),
        ("C3", format!("{} km²/s²", words::number(passage.c3 / 1e6, 2)), INK),
        ("To leave", words::speed(passage.leaving), afforded(passage.leaving)),
        ("To low orbit", words::speed(passage.arriving), afforded(passage.leaving + passage.arriving)),
    ];
    ui.columns(figures.len(), |columns| {
        for (ui, (name, value, colour)) in columns.iter_mut().zip(figures) {
            ui.label(theme::caption(name));
            ui.label(theme::text(value, 15.0, colour));
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;
    use bevy::prelude::{KeyCode, MouseButton};
    use bevy_egui::egui::vec2;
    use worldline_pilot::Action;

    #[test]
    fn a_click_on_the_plot_becomes_a_transfer_on_those_dates() {
        let mut game = Harness::open(&["two-planets", "--at", "1h"]);
        game.press(KeyCode::KeyY);
        game.click("Choose…");
        game.click("Mars");
        game.click("Choose when to leave");
        // The next window opens late in 2028.
        assert!(game.sees("2028-1"), "{:?}", game.words());

        let cell = game.find("Into orbit") + vec2(0.0, 120.0);
        game.point_at(cell);
        let shown = game.words().into_iter().skip_while(|words| *words != "LEAVE").nth(1).unwrap().to_owned();
        game.click_at(cell, MouseButton::Left);
        let plan = game.simulation().fleet().next().unwrap().pilot.remaining();
        let Action::Transfer(transfer) = &plan[0].action else { panic!("{plan:?}") };
        assert_eq!(crate::interface::words::day(transfer.dates.depart.unwrap()), shown);
        assert_eq!((transfer.to.as_str(), plan[1].action.word()), ("mars", "capture"));
    }
}
