//! Fins, wings with their control surfaces, and grid fins.

use super::{Kit, STEEL, Setting, TILES};
use crate::rocket::joint::Joint;
use crate::rocket::model::{Coat, Model, Surface};
use bevy::math::vec3;
use bevy::prelude::*;
use worldline_craft::{Device, Part};

/// Only a grid keeps its flow attached beyond this angle, in radians.
const GRID_STALL: f64 = 0.55;
/// The share of the root's chord that a control surface takes.
const FLAP: f32 = 0.26;
/// Shares of the way from the leading edge to the hinge line, and of the greatest thickness there.
const SECTION: [(f32, f32); 6] = [(0.0, 0.0), (0.02, 0.35), (0.09, 0.68), (0.3, 0.98), (0.6, 1.0), (1.0, 0.62)];

pub(super) fn fin(kit: &mut Kit, part: &Part, setting: &Setting, coat: Coat, [chord, span]: [f32; 2]) {
    let wing = if let Some(Device::Wing(wing)) = part.device { Some(wing) } else { None };
    let most = wing.map_or(0.0, |wing| wing.control as f32);
    if wing.is_some_and(|wing| wing.stall > GRID_STALL) {
        let pivot = Vec3::X * -0.5 * chord;
        kit.body.rod(
            coat.of(Surface::Metal),
            pivot - Vec3::Y * 0.1 * span,
            pivot + Vec3::Y * 0.12 * span,
            0.13 * chord,
        );
        return kit.add(Joint::Flap { pivot, most }, |model| grid(model, coat, pivot, chord, span));
    }

    let tip_lead = part.shape.corners().get(1).map_or(0.0, |corner| corner.0.x as f32);
    let (hinge, thick) = ((FLAP - 1.0) * chord, if wing.is_some() { 0.036 } else { 0.022 } * chord);
    // The root is sunk into the hull, which curves away from it.
    let stations = [(0.0, -0.04 * span, thick), (tip_lead, span, 0.35 * thick)];
    let front = stations
        .map(|(lead, y, half)| SECTION.map(|(along, out)| vec3(lead.lerp(hinge, along), y, out * half)).to_vec());
    let back =
        stations.map(|(_, y, half)| vec![vec3(hinge, y.max(0.0), 0.62 * half), vec3(-chord, y.max(0.0), 0.05 * half)]);
    let paint = |side: f32, row: usize| match row {
        ..2 if setting.winged => Coat(Surface::Matt, Vec3::splat(0.1)),
        ..2 if part.finish != worldline_craft::Finish::Black => STEEL,
        _ if setting.winged && setting.down.z * side > 0.5 => TILES,
        _ => coat,
    };
    loft(&mut kit.body, &front, paint);
    if most > 0.0 {
        let pivot = Vec3::X * hinge;
        kit.body.rod(super::SOOT, pivot, pivot + Vec3::Y * span, 0.2 * thick);
        kit.add(Joint::Flap { pivot, most }, |model| loft(model, &back, |side, _| paint(side, 9).shaded(0.8)));
    } else {
        loft(&mut kit.body, &back, |side, _| paint(side, 9));
    }
}

/// Skins both sides from the root's section to the tip's, and closes the ends. `coat` is given the side and the row.
fn loft(model: &mut Model, [root, tip]: &[Vec<Vec3>; 2], coat: impl Fn(f32, usize) -> Coat) {
    let (last, mirror) = (root.len() - 1, vec3(1.0, 1.0, -1.0));
    let normal = |at: usize| {
        let along = root[(at + 1).min(last)] - root[at.saturating_sub(1)];
        (tip[at] - root[at]).cross(along).normalize_or(Vec3::Z)
    };
    let middle = (root[0] + root[last] + tip[0] + tip[last]).with_z(0.0) / 4.0;
    for row in 0..last {
        for side in [1.0, -1.0] {
            let corners = [(root, row), (root, row + 1), (tip, row + 1), (tip, row)];
            let flip = vec3(1.0, 1.0, side);
            model.face(coat(side, row), corners.map(|(section, at)| (section[at] * flip, normal(at) * flip)));
        }
        for end in [root, tip] {
            model.sheet(coat(0.0, row), [end[row], end[row + 1], end[row + 1] * mirror, end[row] * mirror], middle);
        }
    }
    for at in [0, last] {
        model.sheet(coat(0.0, at), [root[at], tip[at], tip[at] * mirror, root[at] * mirror], middle);
    }
}

/// A frame of crossed vanes that the air flows through along x.
fn grid(model: &mut Model, coat: Coat, pivot: Vec3, width: f32, span: f32) {
    const CELLS: u8 = 6;
    let coat = coat.of(Surface::Metal).shaded(0.4);
    // From a point of the unit square.
    let point = |at: Vec2| pivot + vec3(0.0, span * (0.12 + 0.88 * at.x), width * (at.y - 0.5));
    let mut vane = |from: Vec2, to: Vec2, thickness: f32| {
        let (from, to) = (point(from), point(to));
        let (side, deep) = ((to - from).cross(Vec3::X).normalize_or_zero() * thickness * width, Vec3::X * 0.07 * width);
        let end = |at: Vec3| [side + deep, side - deep, -side - deep, deep - side].map(|out| at + out);
        model.prism(coat, end(from), end(to));
    };
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    for at in 0..4 {
        let [before, corner, after] = [3, 0, 1].map(|step| corners[(at + step) % 4]);
        vane(corner, after, 0.014);
        for share in (1..=CELLS).map(|cell| f32::from(cell) / f32::from(CELLS)) {
            vane(corner.lerp(before, share), corner.lerp(after, share), 0.005);
        }
    }
}
