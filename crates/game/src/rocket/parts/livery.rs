//! The markings on white parts: bands, a roll pattern, the name and an emblem.

use super::{BLACK, WHITE};
use crate::rocket::model::{Coat, Model, ROUND, Surface, around, spokes};
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

const NAVY: Coat = Coat(Surface::Paint, Vec3::new(0.008, 0.03, 0.13));
const ORANGE: Coat = Coat(Surface::Paint, Vec3::new(0.75, 0.14, 0.015));
/// Paint lies this much farther out than the wall under it.
const PROUD: f32 = 1.004;
/// A hull of more than this radius, in metres, wears a roll pattern in place of bands.
pub const WIDE: f32 = 2.6;

/// The strokes of W, O, R, L, D, L, I, N and E, on a grid 6 wide and 8 tall.
const NAME: [&[&[(i8, i8)]]; 9] = [
    &[&[(-1, 8), (1, 0), (3, 6), (5, 0), (7, 8)]],
    &[&[(1, 0), (0, 1), (0, 7), (1, 8), (5, 8), (6, 7), (6, 1), (5, 0), (1, 0)]],
    &[&[(0, 0), (0, 8), (5, 8), (6, 7), (6, 5), (5, 4), (0, 4)], &[(3, 4), (6, 0)]],
    &[&[(0, 8), (0, 0), (6, 0)]],
    &[&[(0, 0), (0, 8), (4, 8), (6, 6), (6, 2), (4, 0), (0, 0)]],
    &[&[(0, 8), (0, 0), (6, 0)]],
    &[&[(3, 0), (3, 8)]],
    &[&[(0, 0), (0, 8), (6, 0), (6, 8)]],
    &[&[(6, 8), (0, 8), (0, 0), (6, 0)], &[(0, 4), (5, 4)]],
];

/// A painted line on a cylinder, through points given as the distances round it and up it.
fn stroke(model: &mut Model, coat: Coat, radius: f32, points: &[Vec2], width: f32) {
    for pair in points.windows(2) {
        let along = (pair[1] - pair[0]).normalize_or_zero() * width / 2.0;
        let (from, to) = (pair[0] - 0.7 * along, pair[1] + 0.7 * along);
        let pieces = ((to.x - from.x).abs() / (0.1 * radius)).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            let corner = |(end, side): (u32, f32)| {
                let flat = from.lerp(to, (piece + end) as f32 / pieces) + side * along.perp();
                (around(flat.y, radius * PROUD, flat.x / radius), around(0.0, 1.0, flat.x / radius))
            };
            model.face(coat, [(0, 1.0), (1, 1.0), (1, -1.0), (0, -1.0)].map(corner));
        }
    }
}

/// Black in two opposite quarters, or in every other eighth.
pub fn roll_pattern(model: &mut Model, surface: Surface, ends: [Vec2; 2], marks: u32, first: f32) {
    for angle in spokes(marks, first) {
        let arc = angle..angle + PI / marks as f32;
        model.turn(BLACK.of(surface), &ends.map(|end| end * Vec2::new(1.0, PROUD)), arc);
    }
}

/// For a cylinder whose top is at x = 0.
pub fn tank(model: &mut Model, radius: f32, length: f32) {
    let wall = |from: f32, to: f32| [from, to].map(|down| Vec2::new(-down * radius, radius));
    let radii = length / radius;
    if radius > WIDE {
        if radii > 6.0 {
            roll_pattern(model, Surface::Ribs, wall(0.0, 0.5), 4, -PI / 8.0);
            roll_pattern(model, Surface::Panels, wall(radii - 2.3, radii - 0.9), 4, PI / 8.0);
            roll_pattern(model, Surface::Ribs, wall(radii - 0.9, radii), 4, PI / 8.0);
            name(model, radius, 1.05 * radius, 0.036 * radius);
        } else if radius < 1.5 * WIDE {
            roll_pattern(model, Surface::Ribs, wall(0.0, 0.5), 1, 0.0);
            roll_pattern(model, Surface::Ribs, wall(0.0, 0.5), 1, PI);
            roll_pattern(model, Surface::Ribs, wall(radii - 0.6, radii), 2, 0.0);
        } else if radii > 3.0 {
            emblem(model, radius, -0.45 * length, 0.25 * radius);
        }
        return;
    }
    let band = |from: f32, to: f32| wall(radii - from, radii - to).map(|at| at * Vec2::new(1.0, PROUD));
    if radii > 3.0 {
        model.turn(ORANGE, &band(0.75, 0.6), ROUND);
        model.turn(NAVY, &band(0.53, 0.2), ROUND);
    }
    if radii >= 14.0 {
        roll_pattern(model, Surface::Panels, wall(radii - 3.6, radii - 2.2), 2, 0.0);
        roll_pattern(model, Surface::Panels, wall(radii - 2.2, radii - 0.82), 2, FRAC_PI_2);
        name(model, radius, 1.8 * radius, 0.085 * radius);
    }
}

/// Down both sides, from `below` the top, on a grid of `unit`.
fn name(model: &mut Model, radius: f32, below: f32, unit: f32) {
    for side in [0.15, 0.15 + PI] {
        for (row, strokes) in (0u8..).zip(NAME) {
            let origin = Vec2::new(side * radius - 3.0 * unit, -below - 12.0 * unit * f32::from(row));
            for points in strokes {
                let points: Vec<Vec2> =
                    points.iter().map(|&(x, y)| origin + Vec2::new(x.into(), y.into()) * unit).collect();
                stroke(model, NAVY, radius, &points, 1.55 * unit);
            }
        }
    }
}

/// A world, and a line that passes it.
pub fn emblem(model: &mut Model, radius: f32, x: f32, size: f32) {
    let centre = Vec2::new(0.15 * radius, x);
    let ring: Vec<Vec2> = (0..=24).map(|step| centre + Vec2::from_angle(step as f32 * TAU / 24.0) * size).collect();
    stroke(model, NAVY, radius, &ring, 0.3 * size);
    let path = |step: i32| {
        centre + Vec2::new(step as f32 / 4.0, 0.24 * step as f32 + 0.022 * (step * step) as f32 - 0.2) * size
    };
    let path: Vec<Vec2> = (-6..=5).map(path).collect();
    stroke(model, WHITE, radius * PROUD, &path, 0.42 * size);
    stroke(model, ORANGE, radius * PROUD * PROUD, &path, 0.22 * size);
}
