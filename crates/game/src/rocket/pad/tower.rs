//! The mount that holds a rocket down, and the tower beside it with its arms.

use super::{CONCRETE, GIRDER, LAMP, RED, Rocket};
use crate::rocket::model::{Coat, Model, Surface, around, rolled, spokes};
use crate::rocket::parts::{STEEL, WHITE};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::FRAC_PI_4;
use worldline_flight::Rest;

/// A rocket taller than this, in metres, gets a tower with a crane, which is also its lightning mast.
pub const GIANT: f32 = 85.0;
const YELLOW: Coat = Coat(Surface::Paint, vec3(0.6, 0.38, 0.02));

/// It stands toward −z from the rocket, and is turned to stand north of it, clear of the flame trench.
pub struct Tower {
    foot: Vec3,
    half: f32,
    height: f32,
    storeys: u32,
    coat: Coat,
}

/// Round the square of half-width `half` about `centre`.
fn railing(model: &mut Model, coat: Coat, centre: Vec3, half: f32) {
    let posts = (half / 1.2).ceil() as u32;
    for angle in spokes(4, 0.0) {
        model.within(Transform::from_translation(centre) * rolled(angle), |model| {
            for height in [0.55, 1.1] {
                model.beam(coat, vec3(height, half, -half), vec3(height, half, half), 0.07);
            }
            for z in (0..posts).map(|post| half * (2.0 * post as f32 / posts as f32 - 1.0)) {
                model.beam(coat, vec3(0.0, half, z), vec3(1.1, half, z), 0.07);
            }
        });
    }
}

/// A square deck on four piers, with a hole for the flame and arms that hold the hull.
pub fn mount(model: &mut Model, rocket: &Rocket) {
    let (floor, reach) = (Rest::MOUNT_HEIGHT as f32, rocket.reach);
    let grip = (0..40)
        .map(|step| floor + 0.25 * step as f32)
        .find_map(|height| Some((height + 0.1 * reach, rocket.girth(height)?)));
    let (grip_height, grip_radius) = grip.unwrap_or((floor, reach));
    let (top, hole) = (floor - 0.1 + 0.25 * (grip_height - floor), 0.85 * reach + 0.1);
    let (half, depth) = (1.5 * reach + 1.2, (0.3 * reach).clamp(0.3, 2.4));
    let deck = GIRDER.shaded(2.2).of(Surface::Panels);
    for angle in spokes(4, 0.0) {
        model.within(rolled(angle), |model| {
            model.block(deck, (top - depth, hole, -hole), (top, half, half));
            model.block(
                deck.of(Surface::Ribs).shaded(0.7),
                (top - 0.85 * depth, half, -half),
                (top - 0.15 * depth, half + 0.05, half),
            );
            let pier = 0.22 * half;
            model.block(CONCRETE, (-0.3, half - 0.1, half - 0.1), (top - depth, half - 2.0 * pier, half - 2.0 * pier));

            let (root, thick) = (hole + 0.25 * (half - hole), (0.11 * reach).clamp(0.06, 0.9));
            let section = |x: f32, from: f32, to: f32, side: f32| {
                [(from, -side), (to, -side), (to, side), (from, side)].map(|(y, z)| vec3(x, y, z))
            };
            let (shoulder, neck) = (top.lerp(grip_height, 0.8), root.lerp(grip_radius, 0.6));
            model.prism(
                deck.shaded(1.6),
                section(top, root - thick, root + 2.0 * thick, thick),
                section(shoulder, neck, neck + 1.2 * thick, 0.6 * thick),
            );
            model.beam(
                STEEL,
                vec3(shoulder, neck + 0.6 * thick, 0.0),
                vec3(grip_height, grip_radius, 0.0),
                0.7 * thick,
            );
        });
    }
    if reach > 1.5 {
        railing(model, YELLOW, Vec3::X * top, half - 0.1);
    }
}

impl Tower {
    pub fn beside(rocket: &Rocket) -> Option<Self> {
        let height = Rest::MOUNT_HEIGHT as f32 + if rocket.height > GIANT { 1.0 } else { 0.93 } * rocket.height;
        let half = (0.05 * height).clamp(1.0, 6.0);
        let (foot, storeys) =
            (vec3(0.0, 0.0, -(1.5 * rocket.reach + half + 2.5)), (height / (1.15 * half).max(3.0)).ceil() as u32);
        let coat = if rocket.height > GIANT { RED } else { GIRDER };
        (rocket.height > 6.0).then_some(Self { foot, half, height, storeys, coat })
    }

    pub fn build(&self, model: &mut Model) {
        let Self { foot, half, height, storeys, coat } = *self;
        let slab = |model: &mut Model, coat, from: f32, to: f32, half: f32| {
            model.block(coat, foot + vec3(from, -half, -half), foot + vec3(to, half, half))
        };
        model.lattice(coat, foot, height, [half, half], storeys, 0.12 * half);
        slab(model, CONCRETE, 0.0, 1.2, 1.4 * half);
        slab(model, WHITE.shaded(0.35).of(Surface::Ribs), 0.0, height + 0.5 * half, 0.3 * half);
        for storey in 1..=storeys {
            let (floor, below) =
                (height * storey as f32 / storeys as f32, height * (storey - 1) as f32 / storeys as f32);
            slab(model, GIRDER.shaded(1.6), floor, floor + 0.05 * half, 1.08 * half);
            railing(model, coat.shaded(1.5), foot + Vec3::X * floor, 1.08 * half);
            let side = if storey % 2 == 0 { 0.6 } else { -0.6 } * half;
            model.beam(
                GIRDER.shaded(3.0),
                foot + vec3(below, side, -0.65 * half),
                foot + vec3(floor, -side, -0.65 * half),
                0.1 * half,
            );
            for angle in spokes(2, FRAC_PI_4 + (storey % 2) as f32 * 2.0 * FRAC_PI_4) {
                let lamp = foot + around(floor - 0.3, 1.5 * half, angle);
                model.beam(LAMP, lamp, lamp + Vec3::X * 0.2, 0.2);
            }
        }
        for (y, z, share) in [(0.45, 0.8, 0.9), (0.62, 0.8, 0.72), (-0.55, 0.8, 0.45)] {
            let base = foot + vec3(0.0, y, z) * half;
            model.rod(STEEL, base, base + Vec3::X * share * height, 0.055 * half);
        }
        let roof = foot + Vec3::X * (height + 0.5 * half);
        if self.coat.1 == RED.1 {
            model.block(RED, roof + vec3(0.0, -0.5, -0.4) * half, roof + vec3(0.7, 0.5, 0.4) * half);
            let jib = Transform::from_translation(roof + vec3(0.9, -1.6, 0.0) * half)
                .with_rotation(Quat::from_rotation_z(2.0 * FRAC_PI_4));
            model.within(jib, |model| {
                model.lattice(RED, Vec3::ZERO, 5.0 * half, [0.28 * half, 0.1 * half], 9, 0.06 * half)
            });
            model.block(GIRDER, roof + vec3(0.4, -1.7, -0.3) * half, roof + vec3(1.1, -1.1, 0.3) * half);
        }
        model.vessel(WHITE, roof, 0.07 * half, 0.17 * height);
    }

    /// Each arm's hinge, and the arm, which runs from there along z to the hull.
    pub fn arms(&self, rocket: &Rocket) -> Vec<(Vec3, Model)> {
        let levels: &[f32] =
            if rocket.height > GIANT { &[0.22, 0.36, 0.46, 0.6, 0.69, 0.78, 0.87] } else { &[0.3, 0.68, 0.8] };
        let levels = levels
            .iter()
            .map(|share| (share * self.height, false))
            .chain(rocket.cabin.map(|height| (height - 0.9, true)));
        let arm = |(level, crewed): (f32, bool)| {
            let (hinge, half) = (self.foot + vec3(level, 0.0, 1.1 * self.half), (0.17 * self.half).max(0.25));
            let length = -hinge.z - rocket.girth(level).filter(|_| level < self.height)? - 0.3;
            let model = Model::of(|model| {
                let lying = Transform::from_rotation(Quat::from_rotation_y(-2.0 * FRAC_PI_4));
                let bays = (0.5 * length / half).ceil() as u32;
                model.within(lying, |model| {
                    model.lattice(self.coat.shaded(1.3), Vec3::ZERO, length - half, [half, half], bays, 0.22 * half)
                });
                model.block(GIRDER, (-half, -half, 0.0), (-0.85 * half, half, length - half));
                if crewed {
                    model.block(WHITE.of(Surface::Panels), (-half, -1.1, length - 2.2), (2.0, 1.1, length));
                } else {
                    model.block(
                        WHITE.shaded(0.6),
                        (-0.7 * half, -0.6 * half, length - half),
                        (0.7 * half, 0.6 * half, length + 0.3),
                    );
                    let sag = |share: f32| {
                        vec3(-half - 1.2 * length * share * (1.0 - share), 0.0, length * (0.3 + 0.7 * share))
                    };
                    model.pipe(GIRDER.shaded(0.3), &[0.0, 0.15, 0.35, 0.5, 0.65, 0.85, 1.0].map(sag), 0.12 * half);
                }
            });
            Some((hinge, model))
        };
        levels.filter_map(arm).collect()
    }
}
