//! The small parts: ports, thruster blocks, parachute canisters, shields, dishes, generators and solar panels.

use super::engines::{Nozzle, bell};
use super::{BLACK, Form, GLASS, GOLD, Kit, SOOT, STEEL, WHITE, hoop, lining};
use crate::rocket::joint::Joint;
use crate::rocket::model::{Coat, Model, ROUND, Surface, aimed, around, rolled, spokes};
use bevy::math::vec3;
use bevy::prelude::*;
use worldline_craft::Part;

pub const CELLS: Coat = Coat(Surface::SolarCells, vec3(0.008, 0.016, 0.075));
/// What a square metre of panel gives at 1 au, in watts.
const PANEL_YIELD: f32 = 270.0;

/// A tunnel with a hatch at the bottom, and petals that guide the other port in.
pub(super) fn port(model: &mut Model, form: &Form) {
    let (length, radius) = (form.length, form.top.y);
    let scaled =
        |outline: &[(f32, f32)]| outline.iter().map(|(x, out)| (-x * length, out * radius)).collect::<Vec<_>>();
    let collar = [
        (0.5, 0.74),
        (0.0, 0.78),
        (0.0, 1.0),
        (0.22, 1.0),
        (0.28, 0.88),
        (0.8, 0.88),
        (0.86, 1.0),
        (1.0, 1.0),
        (1.0, 0.0),
    ];
    model.lathe(form.coat.of(Surface::Metal), &scaled(&collar));
    model.lathe(WHITE.shaded(0.7), &scaled(&[(0.38, 0.16), (0.42, 0.5), (0.5, 0.74)]));
    model.lathe(GLASS, &scaled(&[(0.38, 0.0), (0.38, 0.16)]));
    model.torus(Coat(Surface::Matt, vec3(0.35, 0.07, 0.02)), Vec2::new(-0.01 * radius, 0.89 * radius), 0.025 * radius);
    for angle in spokes(3, 0.0) {
        let edge = |x: f32, out: f32, half: f32| {
            [(0.0, -half), (0.0, half), (0.04, half), (0.04, -half)]
                .map(|(under, side)| around(x - under * radius, out * radius, angle + side))
        };
        model.prism(STEEL, edge(-0.05 * length, 0.8, 0.42), edge(0.22 * radius, 0.52, 0.22));
    }
    for angle in spokes(12, 0.0) {
        model.beam(
            BLACK.shaded(4.0),
            around(-0.25 * length, 0.92 * radius, angle),
            around(-0.82 * length, 0.92 * radius, angle),
            0.09 * radius,
        );
    }
}

/// A fitting on a hull's side, for a booster to hang from.
pub(super) fn lug(model: &mut Model, place: Vec3) {
    let size = (0.1 * place.yz().length()).min(0.3);
    let face = |out: f32, long: f32, wide: f32| {
        [(long, wide), (long, -wide), (-long, -wide), (-long, wide)].map(|(x, z)| vec3(x, out, z) * size)
    };
    model.within(rolled(place.z.atan2(place.y)).with_translation(place), |model| {
        model.prism(STEEL.shaded(0.6), face(-0.1, 1.8, 0.7), face(0.5, 0.6, 0.45));
        model.rod(BLACK, Vec3::ZERO, Vec3::Y * 0.6 * size, 0.3 * size);
    });
}

/// A thruster block's jets point fore, aft, to each side and outward.
pub fn jets(part: &Part) -> [Nozzle; 5] {
    let (length, radius) = (part.shape.length() as f32, part.shape.radius() as f32);
    let centre = vec3(-0.5 * length, 0.15 * radius, 0.0);
    [
        Vec3::X * 0.62 * length,
        Vec3::X * -0.62 * length,
        Vec3::Z * 1.45 * radius,
        Vec3::Z * -1.45 * radius,
        Vec3::Y * 1.2 * radius,
    ]
    .map(|out| Nozzle { lip: aimed(centre + out, centre), radius: 0.34 * radius })
}

pub(super) fn thruster_block(model: &mut Model, form: &Form) {
    let (length, radius, middle) = (form.length, form.top.y, -0.5 * form.length);
    let face = |y: f32, size: f32| {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
            .map(|(x, z)| vec3(middle + 0.3 * size * x * length, y * radius, 0.7 * size * z * radius))
    };
    model.prism(form.coat.of(Surface::Paint), face(-1.1, 1.15), face(0.6, 0.8));
    // A boom, for a block that stands off from its hull.
    let gap = form.setting.off_axis - radius - 0.7 * form.setting.host_radius;
    for side in [-1.0, 1.0] {
        let root = vec3(middle + side * 0.8 * gap.min(length), -radius - gap.max(0.0), 0.0);
        model.rod(STEEL, vec3(middle, -0.8 * radius, 0.0), root, 0.14 * radius);
    }
    for Nozzle { lip, radius } in jets(form.part) {
        let bell = bell(Vec2::new(2.8 * radius, 0.35 * radius), Vec2::new(0.0, radius));
        model.within(lip, |model| {
            model.turn(Coat(Surface::Metal, vec3(0.3, 0.22, 0.17)), &bell, ROUND);
            model.turn(SOOT, &lining(&bell), ROUND);
        });
    }
}

pub(super) fn canister(model: &mut Model, form: &Form) {
    let Form { top, bottom, length, coat, setting, .. } = *form;
    let band = Coat(Surface::Paint, vec3(0.7, 0.13, 0.02));
    if setting.off_axis == 0.0 {
        form.closed(model, coat.of(Surface::Paint), coat.shaded(0.7));
        return hoop(model, band, form.at(0.3), 0.08 * length);
    }
    let dome = [(0.0, 0.0), (0.03, 0.45), (0.12, 0.78), (0.3, 1.0), (1.0, 1.0), (1.0, 0.0)];
    model.lathe(coat.of(Surface::Paint), &dome.map(|(down, out)| (top.x - down * length, out * bottom.y)));
    hoop(model, band, form.at(0.38), 0.05 * length);
}

pub(super) fn shield(model: &mut Model, form: &Form) {
    let ablator = Coat(Surface::Tiles, form.coat.1 + vec3(0.075, 0.035, 0.012));
    form.closed(model, ablator, STEEL.shaded(0.5));
}

/// A bowl whose rim is at x = 0, with its feed on three struts.
pub fn reflector(model: &mut Model, coat: Coat, radius: f32, depth: f32) {
    let point = |step: u8| f32::from(step) / 6.0;
    let bowl: Vec<Vec2> = (0..=6).map(point).map(|out| Vec2::new(depth * (out * out - 1.0), out * radius)).collect();
    model.turn(coat.of(Surface::Paint), &bowl, ROUND);
    let back: Vec<Vec2> = bowl.iter().rev().map(|at| *at - Vec2::X * 0.015 * radius).collect();
    model.turn(coat.of(Surface::Paint).shaded(0.6), &back, ROUND);
    model.torus(coat.of(Surface::Paint), Vec2::new(0.0, radius), 0.018 * radius);
    let feed = Vec3::X * 0.45 * radius;
    for angle in spokes(3, 0.5) {
        model.rod(STEEL, around(-0.35 * depth, 0.8 * radius, angle), feed, 0.014 * radius);
    }
    model.rod(GOLD, feed - Vec3::X * 0.05 * radius, feed + Vec3::X * 0.06 * radius, 0.1 * radius);
    model.rod(STEEL, Vec3::X * -depth, Vec3::X * (0.3 * radius - depth), 0.05 * radius);
}

pub(super) fn dish(model: &mut Model, form: &Form) {
    reflector(model, form.coat, form.top.y, 0.9 * form.length);
    model.rod(STEEL, Vec3::X * form.bottom.x, Vec3::X * -0.88 * form.length, 0.2 * form.top.y);
}

/// A hot core in a ring of cooling fins.
pub(super) fn generator(model: &mut Model, form: &Form) {
    let (radius, coat) = (form.top.y, form.coat.of(Surface::Paint));
    model.rod(coat.shaded(0.4), Vec3::ZERO, Vec3::X * form.bottom.x, 0.42 * radius);
    for angle in spokes(8, 0.0) {
        let (from, to) =
            (vec3(-0.05 * form.length, 0.0, -0.015 * radius), vec3(-0.95 * form.length, radius, 0.015 * radius));
        model.within(rolled(angle), |model| model.block(coat, from, to));
    }
}

/// A turret on a jointed arm, with a drill and a pair of cameras.
pub(super) fn sampler(model: &mut Model, form: &Form) {
    let (length, radius) = (form.length, form.top.y);
    let point = |down: f32, right: f32, under: f32| vec3(-down * length, right * radius, under * radius);
    model.rod(form.coat.of(Surface::Metal), point(1.0, 0.0, 0.0), point(0.8, 0.0, 0.0), 0.8 * radius);
    model.pipe(WHITE, &[point(0.8, 0.0, 0.0), point(0.45, 0.0, -0.9), point(0.15, 0.0, 0.2)], 0.2 * radius);
    model.rod(STEEL.shaded(0.5), point(0.45, -0.35, -0.9), point(0.45, 0.35, -0.9), 0.32 * radius);
    model.block(WHITE, point(0.0, -0.8, -0.1), point(0.28, 0.8, 0.7));
    model.rod(STEEL, point(0.14, 0.0, 0.7), point(0.14, 0.0, 1.8), 0.1 * radius);
    for side in [-0.45, 0.45] {
        model.rod(GLASS, point(0.05, side, 0.3), point(-0.03, side, 0.3), 0.2 * radius);
    }
}

/// A row of leaves that folds like a screen, on a yoke.
pub(super) fn solar_panel(kit: &mut Kit, form: &Form, power: f32) {
    let (width, radius) = (form.length, form.top.y);
    let span = power / PANEL_YIELD / width;
    let count = (span / (0.7 * width)).round().clamp(1.0, 12.0);
    let (length, root) = (span / count, vec3(-0.5 * width, -0.7 * radius, 0.0));
    kit.body.rod(form.coat.of(Surface::Paint), root - Vec3::Y * 0.6 * radius, root, 0.6 * radius);
    let joint = |index: f32| Joint::Leaf { root, index, length, thickness: 1.5 * radius / (count + 1.0) };
    kit.add(joint(0.0), |model| {
        for side in [-0.4, 0.4] {
            model.rod(STEEL, Vec3::ZERO, vec3(side * width, 0.5 * length, 0.0), 0.012 * width);
        }
    });
    for index in 1..=count as u32 {
        kit.add(joint(index as f32), |model| {
            let (near, far) =
                (vec3(-0.5 * width, 0.01 * length, -0.006 * width), vec3(0.5 * width, 0.99 * length, 0.0));
            model.block(WHITE.of(Surface::Matt).shaded(0.45), near, far);
            let margin = vec3(0.012, 0.012, 0.0) * width;
            model.block(CELLS, (near + margin).with_z(0.0), (far - margin).with_z(0.003 * width));
        });
    }
}
