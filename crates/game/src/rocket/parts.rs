//! A part's mesh: the very shape that gives it its mass and drag, with the detail that tells what it is.

use super::livery;
use super::model::{Coat, Model, ROUND, Surface, around};
use crate::eye::{wide, wide_turn};
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use worldline_craft::shape::Shell;
use worldline_craft::{Finish, Part, Shape};

pub const WHITE: Coat = Coat(Surface::Paint, Vec3::new(0.74, 0.74, 0.73));
pub const BLACK: Coat = Coat(Surface::Paint, Vec3::new(0.018, 0.019, 0.022));
pub const STEEL: Coat = Coat(Surface::Metal, Vec3::new(0.5, 0.5, 0.52));
const LINING: Coat = Coat(Surface::Matt, Vec3::new(0.07, 0.075, 0.07));
const SOLAR_CELLS: Coat = Coat(Surface::Paint, Vec3::new(0.008, 0.016, 0.075));
/// The side of a crinkle in foil.
const CRINKLE: f32 = 0.2;

pub fn model(parts: &[Part]) -> Model {
    let mut model = Model::default();
    for part in parts {
        let turn = wide_turn(part.turn).as_quat();
        model.at = Transform::from_translation(wide(part.position).as_vec3()).with_rotation(turn);
        let coat = match part.finish {
            Finish::White => WHITE,
            Finish::Black => BLACK,
            Finish::Metal => STEEL,
            Finish::Foam => Coat(Surface::Matt, Vec3::new(0.48, 0.17, 0.045)),
            Finish::Foil => Coat(Surface::Foil, Vec3::new(0.85, 0.52, 0.13)),
        };
        let Shape::Lathe { outline, shell } = &part.shape else {
            fin(&mut model, &part.shape, coat);
            continue;
        };
        let outline: Vec<Vec2> = outline.iter().map(|&[x, radius]| Vec2::new(x as f32, radius as f32)).collect();
        match shell {
            _ if outline.len() < 2 => {}
            _ if part.engine.is_some() => engine(&mut model, &outline),
            Shell::Closed => solid(&mut model, part, &outline, coat),
            Shell::Open => tube(&mut model, &outline, coat),
            Shell::Half => fairing(&mut model, &outline, coat),
        }
    }
    model
}

/// The inner face of a wall.
fn lining(outline: &[Vec2]) -> Vec<Vec2> {
    outline.iter().rev().map(|point| *point * Vec2::new(1.0, 0.98)).collect()
}

/// A raised band, `width` either side of a point on an outline.
fn hoop(model: &mut Model, coat: Coat, at: Vec2, width: f32) {
    let section = [(1.0, -0.02), (0.7, 0.012), (-0.7, 0.012), (-1.0, -0.02)];
    model.turn(coat, &section.map(|(along, out)| at + Vec2::new(along * width, out * at.y)), ROUND);
}

fn solid(model: &mut Model, part: &Part, outline: &[Vec2], coat: Coat) {
    let (top, bottom) = (outline[0], outline[outline.len() - 1]);
    let is_tank = !part.contents.is_empty();
    if coat.0 == Surface::Foil {
        let ends = [top * Vec2::X].into_iter().chain(outline.iter().copied()).chain([bottom * Vec2::X]);
        let pieces = |pair: &[Vec2]| {
            let (from, to, count) = (pair[0], pair[1], (pair[0].distance(pair[1]) / CRINKLE).ceil().clamp(1.0, 40.0));
            (0..=count as u32).map(move |piece| from.lerp(to, piece as f32 / count))
        };
        model.turn(coat, &ends.collect::<Vec<_>>().windows(2).flat_map(pieces).collect::<Vec<_>>(), ROUND);
        return instruments(model, part, top, bottom);
    }
    model.turn(coat, outline, ROUND);
    let end = if is_tank { STEEL.shaded(0.7) } else { coat };
    model.turn(end, &[top * Vec2::X, top], ROUND);
    model.turn(end, &[bottom, bottom * Vec2::X], ROUND);
    if is_tank && top.y == bottom.y {
        let (radius, inset) = (top.y, 0.06 * top.y);
        // The tunnel that carries cables down the side.
        let [from, to] = [top.x - 2.0 * inset, bottom.x + 2.0 * inset].map(|x| around(x, radius, -0.9));
        model.beam(coat.shaded(0.55), from, to, 0.13 * radius);
        for x in [top.x - inset, bottom.x + inset] {
            hoop(model, coat.shaded(0.6), Vec2::new(x, radius), inset / 2.0);
        }
        if part.finish == Finish::White {
            livery::tank(model, radius, top.x - bottom.x);
        }
    } else if part.torque > 0.0 {
        thrusters(model, top.midpoint(bottom), (top.x - bottom.x).min(0.3 * top.y));
    }
}

fn thrusters(model: &mut Model, at: Vec2, size: f32) {
    for angle in (0..4).map(|quarter| (quarter as f32 + 0.5) * FRAC_PI_2) {
        model.beam(STEEL, around(at.x, 0.97 * at.y, angle), around(at.x, at.y + 0.3 * size, angle), 0.6 * size);
    }
}

/// Folded solar panels on a payload, and aerials on a command part.
fn instruments(model: &mut Model, part: &Part, top: Vec2, bottom: Vec2) {
    hoop(model, STEEL, bottom + Vec2::X * 0.04, 0.04);
    if part.command {
        let dish = [(0.0, 0.0), (0.04, 0.3), (0.14, 0.6), (0.13, 0.6), (0.0, 0.2)];
        model.turn(WHITE, &dish.map(|point| Vec2::from(point) * top.y + Vec2::X * 0.02), ROUND);
        return model.beam(STEEL, Vec3::ZERO, Vec3::X * 0.4 * top.y, 0.05 * top.y);
    }
    let (margin, cells) = (0.08 * (top.x - bottom.x), ((top.x - bottom.x) / 0.9).ceil());
    for (middle, cell) in
        [0.0, PI].into_iter().flat_map(|middle| (0..cells as u32).map(move |cell| (middle, cell as f32)))
    {
        let from = top.lerp(bottom, margin / (top.x - bottom.x));
        let to = bottom.lerp(top, margin / (top.x - bottom.x));
        let strip = [cell + 0.03, cell + 0.97].map(|along| from.lerp(to, along / cells) * Vec2::new(1.0, 1.025));
        for arc in [-0.75..-0.27, -0.24..0.24, 0.27..0.75] {
            model.turn(SOLAR_CELLS, &strip, middle + arc.start..middle + arc.end);
        }
    }
}

fn tube(model: &mut Model, outline: &[Vec2], coat: Coat) {
    let (top, bottom) = (outline[0], outline[outline.len() - 1]);
    model.turn(coat, outline, ROUND);
    model.turn(LINING, &lining(outline), ROUND);
    hoop(model, STEEL, top - Vec2::X * 0.06, 0.05);
    for angle in (0..24).map(|rib| rib as f32 * TAU / 24.0) {
        let [from, to] = [0.06, 0.94].map(|share| top.lerp(bottom, share)).map(|at| around(at.x, at.y, angle));
        model.beam(coat.shaded(1.3), from, to, 0.03 * top.y);
    }
}

fn fairing(model: &mut Model, outline: &[Vec2], coat: Coat) {
    const SEAM: f32 = 0.012;
    model.turn(coat, outline, SEAM - FRAC_PI_2..FRAC_PI_2 - SEAM);
    for edge in [-FRAC_PI_2, FRAC_PI_2 - SEAM] {
        model.turn(coat.shaded(0.2), outline, edge..edge + SEAM);
    }
    model.turn(LINING, &lining(outline), -FRAC_PI_2..FRAC_PI_2);
    if let [.., shoulder, foot] = *outline
        && shoulder.x - foot.x > 1.5 * foot.y
    {
        livery::emblem(model, foot.y, shoulder.x - 0.8 * foot.y);
    }
}

/// Pumps above the throat, and below it a bell that heat has stained, open to the inside.
fn engine(model: &mut Model, outline: &[Vec2]) {
    let narrowest = outline.iter().enumerate().min_by(|a, b| a.1.y.total_cmp(&b.1.y)).map_or(0, |(at, _)| at);
    let (head, throat, lip) = (outline[0], outline[narrowest], outline[outline.len() - 1]);
    let chamber =
        [head * Vec2::X, head].into_iter().chain(outline[1..=narrowest].iter().map(|at| *at * Vec2::new(1.0, 0.7)));
    model.turn(STEEL.shaded(0.5), &chamber.chain([throat]).collect::<Vec<_>>(), ROUND);
    for (angle, size) in [(0.0, 0.34), (2.2, 0.26), (4.0, 0.2)] {
        model.vessel(STEEL, around(0.9 * throat.x, 0.72 * head.y, angle), size * head.y, -0.7 * throat.x);
        model.beam(
            STEEL.shaded(0.6),
            around(0.85 * throat.x, 0.72 * head.y, angle),
            around(1.3 * throat.x, throat.y, angle),
            0.14 * head.y,
        );
    }
    let (bell, down) = (&outline[narrowest..], |at: Vec2| (throat.x - at.x) / (throat.x - lip.x).max(1e-3));
    let stain = |at| Vec3::new(0.42, 0.27, 0.16).lerp(Vec3::new(0.13, 0.135, 0.17), (2.2 * down(at)).min(1.0));
    model.turn_shaded(Surface::Metal, bell, ROUND, stain);
    let inside: Vec<Vec2> = lining(bell).into_iter().chain([throat * Vec2::X]).collect();
    model.turn_shaded(Surface::Matt, &inside, ROUND, |at| Vec3::new(0.09, 0.07, 0.06) * (0.05 + down(at)));
    for ring in [bell[bell.len() / 3], lip] {
        hoop(model, STEEL.shaded(0.6), ring, 0.025 * lip.y);
    }
}

/// Thinned toward its tip and its leading edge.
fn fin(model: &mut Model, shape: &Shape, coat: Coat) {
    let corners: Vec<Vec3> = shape.corners().into_iter().map(|corner| wide(corner).as_vec3()).collect();
    let side =
        |first: usize| std::array::from_fn(|at| corners[first + at] * Vec3::new(1.0, 1.0, [0.4, 0.2, 0.5, 1.4][at]));
    model.prism(coat, side(0), side(4));
}
