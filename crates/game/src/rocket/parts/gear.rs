//! Landing legs and wheels. Every strut runs from the hull to a point on the way to the foot, so all follow it.

use super::{BLACK, BLANKET, Form, GOLD, Kit, STEEL, WHITE};
use crate::eye::wide;
use crate::rocket::joint::{Joint, Limb};
use crate::rocket::model::{Coat, Model, Surface, around, spokes};
use bevy::math::vec3;
use bevy::prelude::*;
use worldline_craft::{Finish, Gear};

const RUBBER: Coat = Coat(Surface::Matt, Vec3::splat(0.02));

pub(super) fn gear(kit: &mut Kit, form: &Form, gear: Gear) {
    let (length, radius, down) = (form.length, gear.radius as f32, wide(gear.foot).as_vec3());
    match gear.wheel {
        Some(wheel) => {
            let hip = vec3((down.x + 0.1 * length).min(0.0), -0.5 * form.top.y, 0.0);
            let limb = Limb { hip, up: vec3(-length, -1.2 * radius, 0.0), down };
            undercarriage(kit, form, limb, radius, wheel.motor > 0.0);
        }
        None => {
            let limb = Limb {
                hip: vec3(-0.12 * length, 0.2 * down.y, 0.0),
                up: vec3(-1.25 * length, 0.12 * down.y, 0.0),
                down,
            };
            leg(kit, form, limb, radius);
        }
    }
}

/// Adds a strut from `from` to `share` of the way down the limb. `build` is given its length, along x.
fn strut(kit: &mut Kit, limb: Limb, from: Vec3, share: f32, build: impl FnOnce(&mut Model, f32)) {
    let length = from.distance(limb.hip.lerp(limb.down, share));
    kit.add(Joint::Strut { limb, from, share, length }, |model| build(model, length));
}

fn rod(coat: Coat, radius: f32) -> impl FnOnce(&mut Model, f32) {
    move |model, length| model.rod(coat, Vec3::ZERO, Vec3::X * length, radius)
}

fn leg(kit: &mut Kit, form: &Form, limb: Limb, foot: f32) {
    let (length, girth, host) = (form.length, form.top.y, form.setting.host_radius.max(0.1));
    // Bare metal is wrapped against the engine's heat.
    let (sleeve, brace) = match form.part.finish {
        Finish::Metal | Finish::Foil => (GOLD, BLANKET),
        _ => (form.coat.of(Surface::Paint), form.coat.of(Surface::Paint)),
    };
    let apart = (0.42 * length / host).min(0.6);
    let anchor = |down: f32, side: f32| around(-down * length, 0.9 * host, side * apart) - Vec3::Y * host;
    for side in [-1.0, 1.0] {
        kit.body.rod(sleeve, anchor(0.08, side), limb.hip, 0.45 * girth);
        kit.body.rod(brace, anchor(0.85, side), limb.hip, 0.35 * girth);
        strut(kit, limb, anchor(0.88, side), 0.58, rod(sleeve, 0.45 * girth));
    }
    strut(kit, limb, limb.hip, 0.62, |model, length| {
        model.vessel(sleeve, Vec3::X * -girth, girth, length + 2.0 * girth);
        model.rod(brace, Vec3::X * 0.1 * length, Vec3::X * 0.4 * length, 1.06 * girth);
        if form.setting.boarded {
            ladder(model, 1.25 * length, 1.9 * girth);
        }
    });
    strut(kit, limb, limb.hip, 1.0, rod(sleeve.shaded(0.6), 0.66 * girth));
    kit.add(Joint::Foot(limb), |model| {
        let pad =
            [(0.3, 0.0), (0.2, 0.5), (-0.45, 0.9), (-0.4, 2.3), (-0.15, 2.6), (-0.5, 2.55), (-0.85, 2.0), (-1.0, 0.0)];
        model.lathe(sleeve, &pad.map(|(x, out)| (x * foot, out * foot)));
    });
    if form.setting.boarded {
        let porch = limb.hip + vec3(0.16 * length, 0.1, 0.35);
        kit.body.block(STEEL.of(Surface::Ribs), porch, vec3(porch.x + 0.04, -0.3 * host, -0.35));
    }
}

/// Along x, `clear` of the outer side of a strut that points down and out.
fn ladder(model: &mut Model, length: f32, clear: f32) {
    let point = |x: f32, side: f32| vec3(x, -clear, 0.24 * side);
    for side in [-1.0, 1.0] {
        model.rod(STEEL, point(0.0, side), point(length, side), 0.018);
    }
    for x in (0..(length / 0.27).min(60.0) as u8).map(|rung| 0.27 * f32::from(rung) + 0.15) {
        model.rod(STEEL, point(x, -1.0), point(x, 1.0), 0.015);
    }
}

fn undercarriage(kit: &mut Kit, form: &Form, limb: Limb, radius: f32, driven: bool) {
    let (girth, axle) = (0.45 * form.top.y, form.setting.right);
    strut(kit, limb, limb.hip, 0.6, rod(if driven { BLACK } else { WHITE }, 1.15 * girth));
    strut(kit, limb, limb.hip, 1.0, rod(STEEL.shaded(1.4), 0.75 * girth));
    let brace = limb.hip - Vec3::X * 0.6 * form.length;
    strut(kit, limb, brace, 0.58, rod(WHITE.shaded(0.7), 0.5 * girth));
    kit.add(Joint::Wheel { limb, axle }, |model| {
        if driven {
            return cleated_wheel(model, radius);
        }
        model.rod(STEEL, Vec3::X * -0.6 * radius, Vec3::X * 0.6 * radius, 0.14 * radius);
        for side in [-0.48, 0.48] {
            model.within(Transform::from_xyz(side * radius, 0.0, 0.0), |model| tyre(model, radius));
        }
    });
}

fn tyre(model: &mut Model, radius: f32) {
    model.torus(RUBBER, Vec2::new(0.0, 0.72 * radius), 0.28 * radius);
    model.rod(WHITE.shaded(0.7), Vec3::X * -0.17 * radius, Vec3::X * 0.17 * radius, 0.55 * radius);
    for angle in spokes(5, 0.0) {
        let [from, to] = [-0.18, 0.18].map(|x| around(x * radius, 0.34 * radius, angle));
        model.rod(RUBBER, from, to, 0.08 * radius);
    }
}

/// A metal drum on springy spokes, for ground with no roads.
fn cleated_wheel(model: &mut Model, radius: f32) {
    let (half, metal) = (0.55 * radius, STEEL.shaded(0.35));
    let drum = [(1.0, 0.86), (1.0, 0.92), (0.4, 0.97), (-0.4, 0.97), (-1.0, 0.92), (-1.0, 0.86), (1.0, 0.86)];
    model.lathe(metal, &drum.map(|(x, out)| (x * half, out * radius)));
    model.rod(STEEL, Vec3::X * -0.8 * half, Vec3::X * 0.8 * half, 0.24 * radius);
    for angle in spokes(20, 0.0) {
        let cleat = |side: f32| around(side * half, (0.98 - 0.05 * side.abs()) * radius, angle + 0.1 * side.abs());
        [-1.0, 1.0].into_iter().for_each(|side| model.beam(STEEL, cleat(0.0), cleat(side), 0.04 * radius));
    }
    for (angle, side) in spokes(6, 0.0).flat_map(|angle| [(angle, -0.7), (angle, 0.7)]) {
        model.beam(
            STEEL,
            around(side * half, 0.2 * radius, angle),
            around(side * half, 0.88 * radius, angle + 0.5),
            0.05 * radius,
        );
    }
}
