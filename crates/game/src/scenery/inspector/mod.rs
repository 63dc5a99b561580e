//! The inspector: a panel that edits the layers of the nearest body while they are in view, and saves its `look.toml`.

mod curve;
mod draft;

use super::globe::Placed;
use super::look::{Layer, MOST_LAYERS, Rgb};
use super::scene::Globes;
use super::settings::Settings;
use crate::eye::Eye;
use crate::frame::{Cosmos, Now};
use crate::interface::theme::{self, DIM, GREEN, INK, RED, SKY};
use crate::interface::widgets::{self, Button};
use crate::interface::words;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Ui, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use curve::Axis;
use draft::Draft;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use worldline_input::Problem;
use worldline_planet::Body;

/// The widths of the list of layers and of the chosen one's settings.
const COLUMNS: [f32; 2] = [140.0, 270.0];

#[derive(Default)]
struct Inspector {
    /// By the body's name. One is kept, saved or not, until the game ends.
    drafts: BTreeMap<String, Draft>,
    chosen: usize,
    /// How the last thing asked for went.
    outcome: Option<Result<String, Problem>>,
}

enum Asked {
    /// A key of the chosen layer, and its value in TOML.
    Set(&'static str, String),
    Add,
    Save,
    Reload,
    Close,
}

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, inspect.run_if(|settings: Res<Settings>| settings.inspector));
}

fn inspect(
    mut contexts: EguiContexts,
    mut globes: ResMut<Globes>,
    mut settings: ResMut<Settings>,
    mut inspector: Local<Inspector>,
    (cosmos, now, eye): (Res<Cosmos>, Res<Now>, Res<Eye>),
) -> Result {
    let all = Placed::all(&cosmos.system, &eye, now.0);
    let bodies = all.iter().zip(&mut globes.bodies).filter(|(placed, _)| placed.body.solid);
    let nearest = bodies.max_by(|a, b| a.0.apparent_radius().total_cmp(&b.0.apparent_radius()));
    let Some((Placed { body, offset }, globe)) = nearest else { return Ok(()) };
    if !inspector.drafts.contains_key(&body.name) {
        inspector.obey(Asked::Reload, &cosmos, body);
        // The top one, which heads the list.
        inspector.chosen = usize::MAX;
    }
    let below = body.terrain.at(body.place((-*offset).to_array().into(), now.0).up()).height as f32;

    let mut asked = None;
    let (inset, width) = (vec2(theme::MARGIN, theme::MARGIN), COLUMNS[0] + COLUMNS[1] + 12.0);
    widgets::card(contexts.ctx_mut()?, "inspector", Align2::RIGHT_TOP, inset, width, |ui| {
        inspector.show(ui, body, below, &mut asked);
    });
    match asked {
        Some(Asked::Close) => settings.inspector = false,
        Some(asked) => {
            inspector.obey(asked, &cosmos, body);
            inspector.drafts.get(&body.name).inspect(|draft| globe.set_layers(&draft.look));
        }
        None => {}
    }
    Ok(())
}

impl Inspector {
    fn obey(&mut self, asked: Asked, Cosmos { content, .. }: &Cosmos, body: &Body) {
        let quietly = |done: Result<(), Problem>| done.err().map(Err);
        self.outcome = match (asked, self.drafts.get_mut(&body.name)) {
            (Asked::Set(key, value), Some(draft)) => quietly(draft.set(self.chosen, key, &value)),
            (Asked::Add, Some(draft)) => {
                self.chosen = draft.look.layers.len();
                quietly(draft.add_layer())
            }
            (Asked::Save, Some(draft)) => Some(draft.save().map(|file| format!("Saved as {}", file.display()))),
            _ => quietly(Draft::open(content, &body.name).map(|new| drop(self.drafts.insert(body.name.clone(), new)))),
        };
    }

    /// `below` is the height of the ground under the eye.
    fn show(&mut self, ui: &mut Ui, body: &Body, below: f32, asked: &mut Option<Asked>) {
        let draft = self.drafts.get(&body.name);
        let (layers, changed) = draft.map_or((&[][..], false), |draft| (&draft.look.layers, draft.is_changed()));
        if widgets::title_bar(ui, &format!("{}: layers", words::capitalised(&body.name))) {
            *asked = Some(Asked::Close);
        }
        self.chosen = self.chosen.min(layers.len().saturating_sub(1));
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(COLUMNS[0]);
                ui.spacing_mut().item_spacing.y = 1.0;
                widgets::list(ui, "layers", 460.0, |ui| {
                    for (at, layer) in layers.iter().enumerate().rev() {
                        if row(ui, layer.get_ref(), at == self.chosen) {
                            self.chosen = at;
                        }
                    }
                });
            });
            ui.vertical(|ui| {
                ui.set_width(COLUMNS[1]);
                match layers.get(self.chosen) {
                    Some(layer) => edit(ui, layer.get_ref(), body, below, asked),
                    None => widgets::note(ui, "This body has no layers yet.", DIM),
                }
            });
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let (width, room) = (widgets::share_of_row(ui, 3), draft.is_some() && layers.len() < MOST_LAYERS);
            for (button, meaning) in [
                (Button::new("Add a layer").enabled(room), Asked::Add),
                (Button::new("Reload").hint("Drops your changes and reads the file again"), Asked::Reload),
                (Button::new("Save").enabled(changed).lit(changed.then_some(GREEN)), Asked::Save),
            ] {
                if button.width(width).show(ui) {
                    *asked = Some(meaning);
                }
            }
        });
        match &self.outcome {
            Some(Ok(news)) => widgets::note(ui, news, DIM),
            Some(Err(problem)) => widgets::note(ui, problem.to_string(), RED),
            None => {}
        }
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, layer: &Layer, chosen: bool) -> bool {
    let response = widgets::face(ui, vec2(ui.available_width(), 19.0), chosen.then_some(SKY));
    let (start, tint) = (response.rect.left_center(), layer.tint.0.min(Vec3::ONE));
    ui.painter().circle_filled(start + vec2(10.0, 0.0), 5.0, egui::Rgba::from_rgb(tint.x, tint.y, tint.z));
    let (ink, painter) = (if chosen { theme::NIGHT } else { INK }, ui.painter_at(response.rect));
    painter.text(start + vec2(20.0, 0.0), Align2::LEFT_CENTER, &layer.name, theme::font(12.0), ink);
    response.clicked()
}

fn edit(ui: &mut Ui, layer: &Layer, body: &Body, below: f32, asked: &mut Option<Asked>) {
    let highest = (body.terrain.highest() as f32).max(100.0);
    let (lowest, coldest) = if body.terrain.has_coast() { (-400.0, -60.0) } else { (-highest, -200.0) };
    let axis = |key, title, range, steps| Axis { key, title, range, steps };
    for (axis, curve, here) in [
        (axis("height_m", "Height, m", lowest..=highest, 0.125), layer.height_m, Some(below)),
        (axis("slope_deg", "Slope, °", -1.0..=70.0, 2.0), layer.slope_deg, None),
        (axis("temperature_c", "Temperature, °C", coldest..=45.0, 2.0), layer.temperature_c, None),
        (axis("humidity", "Humidity", -0.01..=1.0, 100.0), layer.humidity, None),
    ] {
        if let Some(curve) = axis.show(ui, curve, here) {
            *asked = Some(Asked::Set(axis.key, curve.to_string()));
        }
    }
    ui.add_space(4.0);
    for (key, title, value, range) in [
        ("weight", "Weight", layer.weight.0, 0.0..=1.0),
        ("opacity", "Opacity", layer.opacity.0, 0.0..=1.0),
        ("contrast", "Contrast", layer.contrast.0, 1.0..=16.0),
    ] {
        if let Some(value) = slider(ui, title, value, range) {
            *asked = Some(Asked::Set(key, value.to_string()));
        }
    }
    for (channel, title) in ["Red", "Green", "Blue"].into_iter().enumerate() {
        let Rgb(mut tint) = layer.tint;
        if let Some(value) = slider(ui, title, tint[channel], 0.0..=1.5) {
            tint[channel] = value;
            *asked = Some(Asked::Set("tint", format!("{:?}", tint.to_array())));
        }
    }
}

/// Returns the new value while it is being dragged. The low end is spread out, since dark tints lie close together.
fn slider(ui: &mut Ui, title: &str, value: f32, range: RangeInclusive<f32>) -> Option<f32> {
    let (least, most) = range.into_inner();
    let mut share = f64::from((value - least) / (most - least)).clamp(0.0, 1.0).sqrt();
    let moved = widgets::row(ui, title, |ui| widgets::slider(ui, &mut share, 0.0..=1.0, &value.to_string()));
    moved.then(|| (least.lerp(most, (share * share) as f32) * 1e3).round() / 1e3)
}
