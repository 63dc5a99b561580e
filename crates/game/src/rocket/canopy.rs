//! Parachutes. Each is as wide as its drag says, so it is reefed and fills as the simulation's does.

use super::model::{Coat, Model, Surface, aimed, around};
use super::pose::Bearing;
use super::{Hull, Workshop};
use crate::eye::wide;
use crate::session::Session;
use bevy::light::NotShadowReceiver;
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{PI, TAU};
use worldline_craft::{Structure, Vehicle};

/// On the area of its mouth.
const DRAG_COEFFICIENT: f32 = 1.25;
/// From the craft to the crown, in radii when full.
const LENGTH: f32 = 3.6;
/// The share of that at which the lines meet the cloth.
const SKIRT: f32 = 0.79;
const GORES: u32 = 24;
const ORANGE: Coat = Coat(Surface::Cloth, vec3(0.85, 0.13, 0.02));
const WHITE: Coat = Coat(Surface::Cloth, vec3(0.8, 0.79, 0.76));

/// A child of a [`Hull`]: one of the parachutes of a set.
#[derive(Component)]
pub struct Canopy {
    set: usize,
    copy: usize,
}

pub fn fit(hull: &mut EntityCommands, workshop: &mut Workshop, structure: &Structure) {
    for (set, members) in structure.sets().iter().enumerate() {
        for copy in (0..members.parts.len()).filter(|_| structure.sample_of(set).parachute().is_some()) {
            hull.with_child((
                Canopy { set, copy },
                workshop.stock("canopy", cloth),
                NotShadowReceiver,
                Visibility::Hidden,
            ));
        }
    }
}

/// With its lines' end at the origin, its crown at x = 1 and a radius of 1.
fn cloth(model: &mut Model) {
    // `down` runs from the crown to the skirt, and `round` counts gores, each of which bulges between its lines.
    let point = |down: f32, round: f32| {
        let (bulge, latitude) = ((PI * round.fract()).sin(), 0.07 + 1.72 * down);
        let out = latitude.sin() * (0.955 + 0.045 * bulge);
        around(
            SKIRT + (1.0 - SKIRT) * (latitude.cos() + 0.22 + 0.09 * bulge * down) / 1.22,
            out,
            TAU * round / GORES as f32,
        )
    };
    let normal = |down: f32, round: f32, middle: f32| {
        let angle = TAU * (round + 1.2 * (round - middle)) / GORES as f32;
        around(LENGTH * (1.72 * down).cos(), (0.07 + 1.72 * down).sin(), angle).normalize()
    };
    // Rings of cloth, with slots between some that spill air.
    let rings = [(0.0, 0.14), (0.15, 0.28), (0.29, 0.42), (0.42, 0.55), (0.55, 0.68), (0.715, 0.86), (0.86, 1.0)];
    for gore in 0..GORES {
        for (ring, third) in
            rings.iter().enumerate().flat_map(|ring| (0..3u8).map(move |third| (ring, f32::from(third))))
        {
            let (row, &(from, to)) = ring;
            let coat = if row == 0 || (gore / 2) % 2 == 0 { ORANGE } else { WHITE };
            let corners = [(from, 0.0), (from, 1.0), (to, 1.0), (to, 0.0)].map(|(down, step)| {
                let round = gore as f32 + (third + step) / 3.0;
                (point(down, round), normal(down, round, gore as f32 + 0.5))
            });
            model.face(coat, corners);
            model.face(coat, corners.map(|(point, normal)| (point, -normal)));
        }
        model.beam(WHITE.of(Surface::Matt).shaded(0.6), Vec3::X * 0.1, point(1.0, gore as f32), 0.003);
    }
    model.beam(WHITE.of(Surface::Matt), Vec3::ZERO, Vec3::X * 0.11, 0.006);
}

fn radius(drag_area: f64) -> f32 {
    (drag_area as f32 / (PI * DRAG_COEFFICIENT)).sqrt()
}

/// How far behind the craft its open parachutes reach.
pub fn trail(vehicle: &Vehicle) -> f64 {
    let full =
        |set| vehicle.structure().sample_of(set).parachute().map(|parachute| LENGTH * radius(parachute.drag_area));
    vehicle.canopies().iter().filter_map(|canopy| full(canopy.set)).fold(0.0, f32::max).into()
}

impl Canopy {
    fn place(&self, bearing: &Bearing, seconds: f32) -> Option<Transform> {
        let (vehicle, structure) = (&bearing.craft.vehicle, bearing.craft.vehicle.structure());
        let open = vehicle.canopies().iter().find(|canopy| canopy.set == self.set)?;
        let count = structure.sets()[self.set].parts.len();
        let (full, now) =
            (radius(structure.sample_of(self.set).parachute()?.drag_area), radius(open.drag_area / count as f64));
        let streamed = (vehicle.conditions()[self.set].travel as f32 / 0.6).clamp(0.02, 1.0);
        let (length, phase) = (
            (LENGTH * full).max(4.0 * vehicle.structure().root().shape.radius() as f32) * streamed,
            2.4 * self.copy as f32,
        );

        // Worked out in the world's axes, so that a craft may twist on its lines.
        let behind = (bearing.attitude * -bearing.velocity).normalize_or(wide(bearing.situation.local.up).as_vec3());
        let apart = if count > 1 { (1.08 * now / (PI / count as f32).sin() / (SKIRT * length)).min(0.8) } else { 0.0 };
        let sway = vec3(0.0, (0.9 * seconds + phase).sin(), (0.7 * seconds + 2.0 * phase).cos()) * 0.025;
        let way = around((1.0 - apart * apart).sqrt(), apart, TAU * self.copy as f32 / count as f32) + sway;
        let turn = bearing.attitude.inverse() * aimed(Vec3::ZERO, behind).rotation * aimed(Vec3::ZERO, way).rotation;
        let width = now.max(0.04 * full) * (1.0 + 0.02 * (2.3 * seconds + phase).sin());
        Some(Transform { translation: wide(open.anchor).as_vec3(), rotation: turn, scale: vec3(length, width, width) })
    }
}

pub fn fly(
    session: Res<Session>,
    hulls: Query<&Hull>,
    mut canopies: Query<(&Canopy, &ChildOf, &mut Transform, &mut Visibility)>,
) {
    let simulation = &session.simulation;
    let seconds = (simulation.now().seconds_since(simulation.start()) % (20.0 * std::f64::consts::PI)) as f32;
    for (canopy, hull, mut transform, mut visibility) in &mut canopies {
        let craft = hulls.get(hull.parent()).ok().and_then(|hull| simulation.craft(hull.craft));
        let craft = craft.filter(|craft| !craft.vehicle.canopies().is_empty());
        let place = craft.and_then(|craft| canopy.place(&Bearing::of(&session, craft), seconds));
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        transform.set_if_neq(place.unwrap_or_default());
    }
}
