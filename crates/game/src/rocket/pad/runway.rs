//! The runways of launch sites, with their markings and lights. Craft roll on the level ground beneath.

use super::{ASPHALT, CONCRETE, LAMP, RANGE, ground_frame};
use crate::eye::Eye;
use crate::rocket::Workshop;
use crate::rocket::model::{Coat, Model, Surface, rolled};
use crate::session::Session;
use bevy::light::NotShadowCaster;
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::FRAC_PI_2;
use worldline_planet::Runway;

const MARKING: Coat = Coat(Surface::Matt, Vec3::splat(0.72));
/// Each layer of paving and paint lies this far above the last.
const LAYER: f32 = 0.02;
/// It follows the body's curve in flat lengths of up to this many metres, which is also how far apart its lights are.
const STEP: f32 = 60.0;

/// By the name of its site.
#[derive(Component)]
pub struct Strip(String);

/// Along z, with x up, on a body of that radius.
fn pave(model: &mut Model, runway: &Runway, radius: f32) {
    let (end, edge) = (0.5 * runway.length as f32, 0.5 * runway.width as f32);
    let point = |y: f32, z: f32, layer: f32| vec3(layer * LAYER - z * z / (2.0 * radius), y, z);
    let lay = |model: &mut Model, coat: Coat, [left, right]: [f32; 2], [from, to]: [f32; 2], layer: f32| {
        let pieces = ((to - from).abs() / STEP).ceil();
        for piece in 0..pieces as u32 {
            let [near, far] = [piece, piece + 1].map(|at| from.lerp(to, at as f32 / pieces));
            let corners = [(left, near), (right, near), (right, far), (left, far)];
            model.face(coat, corners.map(|(y, z)| (point(y, z, layer), Vec3::X)));
        }
    };
    lay(model, ASPHALT, [-edge - 8.0, edge + 8.0], [-end - STEP, end + STEP], 1.0);
    lay(model, CONCRETE.shaded(0.7), [-edge, edge], [-end, end], 2.0);
    for (way, side) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        // Measured out from the centre line, and in from the threshold.
        let mark = |model: &mut Model, coat: Coat, across: [f32; 2], along: [f32; 2], layer: f32| {
            lay(model, coat, across.map(|y| side * y), along.map(|z| way * (end - z.min(end))), layer);
        };
        mark(model, MARKING, [edge - 1.5, edge - 0.5], [0.0, end], 4.0);
        for bar in (0..(edge / 3.6) as u32).skip(1).map(|bar| 3.6 * bar as f32 - 1.5) {
            mark(model, MARKING, [bar, bar + 1.8], [6.0, 52.0], 4.0);
        }
        mark(model, MARKING, [0.35 * edge, 0.6 * edge], [400.0, 455.0], 4.0);
        for along in [150.0, 300.0, 600.0, 750.0] {
            mark(model, MARKING, [0.35 * edge, 0.44 * edge], [along, along + 23.0], 4.0);
        }
        mark(model, CONCRETE.shaded(0.42), [1.2, 4.2], [280.0, 900.0], 3.0);
        for along in (0..(end / STEP) as u32).map(|step| STEP * step as f32) {
            mark(model, MARKING, [0.0, 0.45], [along + 72.0, along + 108.0], 4.0);
            let foot = point(side * (edge + 3.0), way * (end - along), 1.0);
            model.beam(LAMP, foot, foot + Vec3::X * 0.4, 0.3);
        }
    }
}

pub fn show(
    mut commands: Commands,
    session: Res<Session>,
    eye: Res<Eye>,
    mut built: Query<(Entity, &Strip, &mut Transform)>,
    mut workshop: Workshop,
) {
    let (simulation, system) = (&session.simulation, session.simulation.system());
    for (name, site, runway) in system.sites().iter().filter_map(|(name, site)| Some((name, site, site.runway?))) {
        let place =
            ground_frame(simulation, &eye, (site.body, runway.middle)) * rolled(FRAC_PI_2 - runway.heading as f32);
        match (
            built.iter_mut().find(|(_, strip, _)| strip.0 == *name),
            f64::from(place.translation.length()) < 3.0 * RANGE,
        ) {
            (Some((_, _, mut transform)), true) => *transform = place,
            (Some((entity, ..)), false) => commands.entity(entity).despawn(),
            (None, true) => {
                let radius = system.body(site.body).shape.radii.mean() as f32;
                let look = workshop.mould(&Model::of(|model| pave(model, &runway, radius)));
                commands.spawn((Strip(name.clone()), look, place, NotShadowCaster));
            }
            (None, false) => {}
        }
    }
}
