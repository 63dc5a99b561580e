//! The controls that only a part's options need.

use crate::interface::fields::{self, Unit};
use crate::interface::icons::Icon;
use crate::interface::theme::{BODY, DIM, INK, SKY, line, text};
use crate::interface::widgets::{self, Button, HEIGHT, row};
use bevy_egui::egui::{Color32, Label, Sense, StrokeKind, Ui, UiBuilder, vec2};
use std::ops::RangeInclusive;
use worldline_craft::Paint;
use worldline_input::quantity::{Length, Share};

const METRES: Unit = Unit { dimension: &Length::DIMENSION, name: "m", decimals: 2 };
const PER_CENT: Unit = Unit { dimension: &Share::DIMENSION, name: "%", decimals: 1 };
const FIELD_WIDTH: f32 = 54.0;
const PAINTS: [(&str, [u8; 3]); 10] = [
    ("Red", [200, 32, 40]),
    ("Orange", [236, 112, 24]),
    ("Yellow", [240, 196, 40]),
    ("Green", [44, 140, 74]),
    ("Teal", [24, 150, 156]),
    ("Blue", [40, 110, 208]),
    ("Navy", [22, 40, 92]),
    ("Violet", [116, 70, 180]),
    ("Pink", [232, 120, 168]),
    ("Grey", [124, 130, 138]),
];

/// How a slider is graduated.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Finer at the small end.
    Size,
    Shift,
    Angle,
    Share,
}

#[derive(Default)]
pub struct Form {
    /// Why what was typed could not be read.
    pub mistake: Option<String>,
}

impl Form {
    /// A slider, with a field for an exact value. Returns a new value, in SI units.
    pub fn amount(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: f64,
        range: RangeInclusive<f64>,
        scale: Scale,
    ) -> Option<f64> {
        let unit = match scale {
            Scale::Size | Scale::Shift => &METRES,
            Scale::Angle => &fields::DEGREES,
            Scale::Share => &PER_CENT,
        };
        let bend = |value: f64| if scale == Scale::Size { value.sqrt() } else { value };
        row(ui, label, |ui| {
            let (mut knob, place) = (bend(value), ui.available_rect_before_wrap());
            let slid = widgets::slider(ui, &mut knob, bend(*range.start())..=bend(*range.end()), "");
            let field = place.with_min_x(place.right() - FIELD_WIDTH).with_max_y(place.top() + HEIGHT);
            let mut field = ui.new_child(UiBuilder::new().max_rect(field));
            if let Some(typed) = fields::parsed(&mut field, &unit.write(value), "", |typed| Ok(typed.to_owned())) {
                return unit.read(&typed).map_err(|cause| self.mistake = Some(cause)).ok();
            }
            let raw = if scale == Scale::Size { knob * knob } else { knob };
            // Read back from words, so that the design's file gets a round number.
            let shown = match scale {
                Scale::Angle => (raw.to_degrees() / 5.0).round() * 5.0,
                Scale::Share => (raw * 100.0).round(),
                _ if raw.abs() < 1.0 && scale == Scale::Size => (raw * 50.0).round() / 50.0,
                _ => (raw * 10.0).round() / 10.0,
            };
            let stepped = unit.read(&shown.to_string()).ok().filter(|_| slid)?;
            Some(if scale == Scale::Shift { stepped } else { stepped.clamp(*range.start(), *range.end()) })
        })
    }
}

/// Returns whether it changed.
pub fn count(ui: &mut Ui, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool {
    let before = *value;
    row(ui, label, |ui| {
        *value -= usize::from(Button::icon(Icon::Minus, "One fewer").enabled(before > *range.start()).show(ui));
        ui.add_sized(vec2(28.0, HEIGHT), Label::new(text(before.to_string(), BODY, INK)));
        *value += usize::from(Button::icon(Icon::Plus, "One more").enabled(before < *range.end()).show(ui));
    });
    *value != before
}

/// A second click on a colour takes it off.
pub fn paints(ui: &mut Ui, paint: &mut Option<Paint>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = widgets::share_of_row(ui, PAINTS.len());
        for (name, colour @ [red, green, blue]) in PAINTS {
            let (place, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK);
            let is_on = *paint == Some(Paint(colour));
            ui.painter().rect_filled(place.shrink(2.0), 4, Color32::from_rgb(red, green, blue));
            if is_on || response.hovered() {
                ui.painter().rect_stroke(place, 5, line(1.5, if is_on { SKY } else { DIM }), StrokeKind::Inside);
            }
            if response.on_hover_text(name).clicked() {
                *paint = (!is_on).then_some(Paint(colour));
            }
        }
    });
}
