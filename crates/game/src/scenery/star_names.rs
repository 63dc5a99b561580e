//! The names of the brightest stars in view.

use super::globe::Placed;
use super::light::Daylight;
use super::scene::Globes;
use super::settings::Settings;
use crate::eye::{Eye, wide_turn};
use crate::frame::{Cosmos, Now};
use crate::interface::theme::{self, DIM};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{LayerId, Rect, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

const MOST_NAMES: usize = 30;
/// Under this the sky is too bright for any but a few stars.
const LEAST_STARLIGHT: f32 = 0.01;

pub fn plugin(app: &mut App) {
    let wanted = |settings: Res<Settings>, daylight: Res<Daylight>| {
        settings.star_names && daylight.starlight() * settings.starlight() > LEAST_STARLIGHT
    };
    app.add_systems(EguiPrimaryContextPass, label.run_if(wanted));
}

fn label(
    mut contexts: EguiContexts,
    globes: Res<Globes>,
    settings: Res<Settings>,
    (cosmos, now, eye): (Res<Cosmos>, Res<Now>, Res<Eye>),
) -> Result {
    let (context, Some(shared)) = (contexts.ctx_mut()?, globes.shared.ready()) else { return Ok(()) };
    let (painter, window) = (context.layer_painter(LayerId::background()), context.viewport_rect());
    let focal = f64::from(window.height()) / 2.0 / (eye.field_of_view / 2.0).tan();
    let (bodies, lens_from_world) = (Placed::all(&cosmos.system, &eye, now.0), wide_turn(eye.orientation).inverse());
    let hidden = |toward: DVec3| bodies.iter().any(|body| body.hides(toward, now.0));

    let mut taken: Vec<Rect> = Vec::new();
    for star in shared.named.iter().take_while(|star| star.rank < settings.star_count) {
        let lens = lens_from_world * star.direction.as_dvec3();
        let across = (lens.truncate() * focal / -lens.z).as_vec2();
        let at = window.center() + vec2(across.x, -across.y);
        if lens.z >= 0.0 || !window.contains(at) || taken.len() == MOST_NAMES || hidden(star.direction.as_dvec3()) {
            continue;
        }
        let words = painter.layout_no_wrap(star.name.clone(), theme::font(theme::SMALL), DIM);
        let beside =
            |side: f32| Rect::from_center_size(at + vec2(side * (9.0 + words.size().x / 2.0), 0.0), words.size());
        let free = |place: &Rect| window.contains_rect(*place) && !taken.iter().any(|other| other.intersects(*place));
        if let Some(place) = [1.0, -1.0].map(beside).into_iter().find(free) {
            taken.push(place.expand(3.0));
            painter.galley(place.min, words, DIM);
        }
    }
    Ok(())
}
