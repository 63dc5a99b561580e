//! The paving round a pad, and the buildings that a site has once.

use super::tower::GIANT;
use super::{ASPHALT, CONCRETE, FOOTING, GIRDER, LAMP, PAVING};
use crate::rocket::model::{Coat, Model, ROUND, Surface};
use crate::rocket::parts::{STEEL, WHITE};
use bevy::math::vec3;
use bevy::prelude::*;

pub fn apron(model: &mut Model, reach: f32) {
    let side = 36.0 + 3.0 * reach;
    model.block(CONCRETE, (FOOTING, -side, -side), (PAVING, side, side));
    // Scorched under the engines, and along the trench that leads the flame east.
    let scorch = |at: Vec2| Vec3::splat(0.02).lerp(CONCRETE.1, (at.y / (4.0 * reach)).powi(2));
    let disc: Vec<Vec2> = (0..=5u8).map(|ring| Vec2::new(PAVING + 0.02, f32::from(ring) * 0.8 * reach)).collect();
    model.turn_shaded(Surface::Concrete, &disc, ROUND, scorch);
    model.block(ASPHALT.shaded(0.5), (0.0, -reach, 4.0 - side), (PAVING + 0.04, reach, side - 4.0));
    for y in [-reach - 0.5, reach + 0.5] {
        let wall =
            |z: f32, top: f32| [(0.0, -0.5), (0.0, 0.5), (top, 0.4), (top, -0.4)].map(|(x, out)| vec3(x, y + out, z));
        model.prism(CONCRETE.shaded(0.75), wall(1.5 * reach + 1.5, 2.4), wall(side - 4.0, 0.8));
    }
    for head in floodlights(reach) {
        model.rod(STEEL, head.with_x(0.0), head, 0.14);
        model.block(GIRDER, head - vec3(0.0, 0.7, 0.7), head + vec3(0.9, 0.7, 0.7));
        let face = head - head.with_x(0.0).normalize() * 0.45;
        model.block(LAMP, face + vec3(0.2, -0.45, -0.45), face + vec3(0.7, 0.45, 0.45));
    }
}

/// Where the floodlights stand, for a rocket of that reach.
pub fn floodlights(reach: f32) -> [Vec3; 3] {
    let side = 33.0 + 3.0 * reach;
    [vec3(9.0, side, 0.7 * side), vec3(9.0, -side, 0.7 * side), vec3(9.0, 0.6 * side, -side)]
}

/// Lightning masts, tanks, a water tower, a hangar and the roads between them.
pub fn buildings(model: &mut Model, rocket_height: f32) {
    let mast_height = (1.35 * rocket_height).max(25.0);
    let masts = [vec3(0.0, -62.0, -58.0), vec3(0.0, -62.0, 58.0), vec3(0.0, 40.0, -75.0), vec3(0.0, 40.0, 75.0)];
    for foot in masts.into_iter().filter(|_| rocket_height < GIANT) {
        model.lattice(WHITE.shaded(0.5), foot, 0.8 * mast_height, [2.2, 0.4], 16, 0.24);
        model.vessel(WHITE, foot + Vec3::X * 0.79 * mast_height, 0.42, 0.22 * mast_height);
        model.block(CONCRETE, foot + vec3(FOOTING, -3.5, -3.5), foot + vec3(0.6, 3.5, 3.5));
    }
    let mut pave = |coat, from: (f32, f32), to: (f32, f32), top: f32| {
        model.block(coat, (FOOTING, from.0, from.1), (top, to.0, to.1))
    };
    pave(ASPHALT, (-260.0, -32.0), (-30.0, -23.0), 0.12);
    pave(ASPHALT, (-104.0, -900.0), (-97.0, 130.0), 0.1);
    pave(CONCRETE.shaded(0.85), (-150.0, 70.0), (-104.0, 135.0), 0.15);
    pave(CONCRETE.shaded(0.85), (-330.0, -150.0), (-250.0, -10.0), 0.15);

    model.vessel(WHITE, vec3(2.0, -128.0, 118.0), 8.0, 16.0);
    model.lattice(GIRDER, vec3(0.0, -128.0, 118.0), 8.0, [5.5, 5.5], 1, 0.6);
    for z in [78.0, 86.0, 94.0] {
        model.vessel(WHITE, vec3(-1.0, -120.0, z), 2.6, 17.0);
    }
    model.beam(STEEL, vec3(0.8, -112.0, 90.0), vec3(0.8, -30.0, 20.0), 0.7);

    let water = vec3(0.0, -170.0, -120.0);
    model.lattice(WHITE.shaded(0.7), water, 36.0, [5.0, 2.8], 4, 0.55);
    model.vessel(WHITE, water + Vec3::X * 33.0, 6.0, 13.0);

    let gable = |z: f32, side: f32| {
        [(0.0, 0.0), (0.0, 20.0), (15.0, 20.0), (19.0, 0.0)].map(|(x, y)| vec3(x, -295.0 + side * y, z))
    };
    for side in [-1.0, 1.0] {
        model.prism(WHITE.shaded(0.85), gable(-140.0, side), gable(-50.0, side));
    }
    model.block(GIRDER, (0.0, -308.0, -51.0), (13.0, -282.0, -49.8));
    model.block(Coat(Surface::Paint, vec3(0.01, 0.04, 0.16)), (11.0, -276.0, -140.1), (13.5, -274.9, -49.9));
}
