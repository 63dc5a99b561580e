//! Parts with seats: capsules, cockpits, landers' cabins and passengers'. The crew's heads are toward −z.

use super::{BLACK, BLANKET, Form, GLASS, GOLD, SOOT, STEEL, TILES, WHITE, fittings, hoop};
use crate::rocket::model::{Coat, Model, Surface, aimed, around, rolled, spokes};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

const OVERHEAD: f32 = -FRAC_PI_2;
const HANDRAIL: Coat = Coat(Surface::Paint, vec3(0.7, 0.45, 0.03));

pub fn cabin(model: &mut Model, form: &Form) {
    match form.top.y / form.bottom.y {
        0.0 => cockpit(model, form),
        ..0.6 => capsule(model, form),
        _ if form.part.command => lander(model, form),
        _ => saloon(model, form),
    }
}

/// A round plate in a raised rim, `share` of the way down and `angle` round.
fn boss(model: &mut Model, form: &Form, plate: Coat, [share, angle]: [f32; 2], radius: f32) {
    let (point, normal) = form.skin(share, angle);
    let rim = [(0.06, 1.0), (0.12, 1.05), (0.1, 1.22), (-0.4, 1.35)];
    model.within(aimed(point, point + normal), |model| {
        model.lathe(plate, &[(0.06 * radius, 0.0), (0.06 * radius, radius)]);
        model.lathe(STEEL.shaded(0.6), &rim.map(|(x, out)| (x * radius, out * radius)));
    });
}

fn window(model: &mut Model, form: &Form, corners: [(f32, f32); 4]) {
    let middle = corners.iter().map(|&corner| Vec2::from(corner)).sum::<Vec2>() / 4.0;
    form.inlay(model, BLACK.shaded(2.5), corners.map(|corner| middle.lerp(corner.into(), 1.25).into()), 2.0);
    form.inlay(model, GLASS, corners, 3.0);
}

fn hatch(model: &mut Model, form: &Form, [from, to]: [f32; 2], angle: f32, half: f32) {
    let edge = 0.025 / form.length;
    form.patch(model, BLACK.shaded(3.0), [from - edge, to + edge], [angle, half + 0.025 / form.at(from).y], 1.0);
    form.patch(model, form.coat.of(Surface::Paint).shaded(0.85), [from, to], [angle, half], 2.0);
    boss(model, form, GLASS, [from.lerp(to, 0.35), angle], 0.25 * half * form.at(from).y);
    for side in [-1.25, 1.25] {
        handrail(model, form, [from.lerp(to, 0.45), to], angle + side * half);
    }
}

fn handrail(model: &mut Model, form: &Form, shares: [f32; 2], angle: f32) {
    let [(a, out), (b, _)] = shares.map(|share| form.skin(share, angle));
    model.pipe(HANDRAIL, &[a, a + 0.06 * out, b + 0.06 * out, b], 0.013);
}

fn capsule(model: &mut Model, form: &Form) {
    form.closed(model, form.coat, STEEL);
    hoop(model, STEEL.shaded(0.4), form.at(0.3), 0.012 * form.length);
    hoop(model, Coat(Surface::Matt, vec3(0.1, 0.055, 0.03)), form.at(0.985), 0.02 * form.length);
    hatch(model, form, [0.46, 0.78], OVERHEAD, 0.3);
    for side in [-1.0, 1.0] {
        let pane = |corners: [(f32, f32); 4]| corners.map(|(share, angle)| (share, OVERHEAD + side * angle));
        window(model, form, pane([(0.42, 0.55), (0.42, 0.72), (0.53, 0.76), (0.53, 0.5)]));
        window(model, form, pane([(0.55, 1.1), (0.55, 1.35), (0.66, 1.33), (0.66, 1.12)]));
    }
    // The ports of the thrusters that steer it through entry.
    for (angle, side) in spokes(4, 0.0).flat_map(|angle| [(angle, -0.06), (angle, 0.06)]) {
        boss(model, form, SOOT, [0.89, angle + side], 0.035 * form.bottom.y);
    }
}

fn cockpit(model: &mut Model, form: &Form) {
    form.closed(model, form.coat, form.coat);
    form.patch(model, Coat(Surface::Matt, Vec3::splat(0.1)), [0.0, 0.1], [0.0, PI], 2.0);
    if form.setting.winged {
        let (left, right) = (FRAC_PI_2 - 1.62, FRAC_PI_2 + 1.62);
        form.patch(model, TILES, [0.09, 0.24], [0.0, PI], 1.5);
        form.inlay(model, TILES, [(0.24, left - 0.7), (0.24, right + 0.7), (0.6, right), (0.6, left)], 1.5);
        form.patch(model, TILES, [0.6, 1.0], [FRAC_PI_2, 1.62], 1.0);
    }
    for side in [-1.0, 1.0] {
        let pane = |corners: [(f32, f32); 4]| corners.map(|(share, angle)| (share, OVERHEAD + side * angle));
        window(model, form, pane([(0.36, 0.04), (0.38, 0.42), (0.52, 0.34), (0.51, 0.04)]));
        window(model, form, pane([(0.39, 0.5), (0.47, 0.85), (0.58, 0.66), (0.53, 0.42)]));
        window(model, form, pane([(0.5, 0.92), (0.66, 0.98), (0.66, 0.74), (0.6, 0.72)]));
    }
    boss(model, form, form.coat, [0.84, OVERHEAD - 1.15], 0.22 * form.bottom.y);
}

fn saloon(model: &mut Model, form: &Form) {
    form.closed(model, form.coat, STEEL.of(Surface::Plates));
    let size = (0.5 / form.length).min(0.18);
    hatch(model, form, [0.62 - size, 0.62 + size], OVERHEAD, (0.45 / form.top.y).min(0.4));
    for angle in spokes(form.part.seats.clamp(4, 16), 0.0) {
        boss(model, form, GLASS, [0.27, angle], (0.2 * form.top.y).min(0.2));
    }
    for share in [0.03, 0.97] {
        hoop(model, STEEL, form.at(share), 0.02 * form.length);
    }
    spokes(4, FRAC_PI_4).for_each(|angle| handrail(model, form, [0.45, 0.8], angle));
}

/// Never meets air, so it is all flat panels. Its crew stand, and look down and out toward +z.
fn lander(model: &mut Model, form: &Form) {
    let Form { top, bottom, length, coat, .. } = *form;
    let (radius, panel) = (bottom.y, Coat(Surface::Plates, coat.1 * vec3(0.66, 0.65, 0.58)));
    let outline =
        [(0.0, 0.0), (0.0, 0.72 * top.y), (-0.28 * length, 0.95 * radius), (bottom.x, 0.9 * radius), (bottom.x, 0.0)];
    model.facets(&outline, 8, |row, side| match (row, side) {
        (1, 0 | 4) | (2, 5 | 7) => BLANKET,
        (2, 0 | 4) => coat.of(Surface::Metal),
        _ => panel.of(Surface::Panels).shaded(0.75 - 0.3 * (side % 2) as f32),
    });

    // The face is a drum that lies along z.
    let (face, front) = (0.6 * length, 1.12 * radius);
    let centre = Vec3::X * (-0.62 * length);
    let lying = Transform::from_translation(centre).with_rotation(Quat::from_rotation_y(-FRAC_PI_2));
    model.within(lying, |model| {
        let outline = [(front, 0.0), (front, 0.86 * face), (0.85 * front, face), (0.0, face), (0.0, 0.0)];
        model.facets(&outline, 12, |row, side| {
            if row == 1 && side % 3 > 0 { BLANKET } else { panel.shaded(1.0 - 0.13 * (side * 5 % 4) as f32) }
        });
    });
    let on_face = |up: f32, right: f32, out: f32| centre + vec3(up * face, right * face, front + out * face);
    for side in [-1.0, 1.0] {
        let triangle = |size: f32, out: f32| {
            let corners = [(0.2, -0.18), (0.2, 0.27), (-0.24, -0.14), (-0.24, -0.14)];
            corners.map(|(up, right)| on_face(0.27 + size * up, side * (0.43 + size * right), out))
        };
        model.sheet(SOOT, triangle(1.15, 0.004), centre);
        model.sheet(Coat(Surface::Glass, vec3(0.012, 0.018, 0.028)), triangle(0.8, 0.008), centre);
    }
    let ridge = |up: f32, half: f32, out: f32| {
        [(-half, 0.0), (-0.6 * half, out), (0.6 * half, out), (half, 0.0)].map(|(right, out)| on_face(up, right, out))
    };
    model.prism(panel.shaded(0.85), ridge(0.85, 0.14, 0.3), ridge(-0.1, 0.17, 0.12));
    model.block(BLACK, on_face(-0.14, -0.36, 0.0), on_face(-0.84, 0.36, 0.04));
    model.block(panel.shaded(0.55), on_face(-0.18, -0.32, 0.0), on_face(-0.8, 0.32, 0.06));
    model.pipe(HANDRAIL, &[on_face(-0.4, 0.22, 0.08), on_face(-0.6, 0.22, 0.08)], 0.015);

    // A radar over the face, a dish for home, and two aerials.
    let dish = |model: &mut Model, coat: Coat, root: Vec3, at: Vec3, toward: Vec3| {
        model.rod(STEEL, root, at, 0.02 * radius);
        model.within(aimed(at, at + toward), |model| {
            model.within(Transform::from_xyz(0.08 * radius, 0.0, 0.0), |model| {
                fittings::reflector(model, coat, 0.25 * radius, 0.08 * radius)
            })
        });
    };
    dish(model, WHITE, on_face(0.8, 0.0, 0.0), on_face(1.2, 0.0, 0.1), vec3(0.4, 0.0, 1.0));
    let shoulder = around(-0.2 * length, 0.8 * radius, -0.3);
    dish(model, BLACK, shoulder, shoulder + vec3(0.55, 0.35, 0.0) * radius, vec3(1.0, 0.6, 0.3));
    for angle in [2.5, 4.4] {
        model.within(rolled(angle), |model| {
            let tip = vec3(0.45 * radius, radius, 0.0);
            model.rod(WHITE, vec3(-0.15 * length, 0.6 * radius, 0.0), tip, 0.012 * radius);
            model.rod(GOLD, tip - Vec3::Z * 0.14 * radius, tip + Vec3::Z * 0.14 * radius, 0.008 * radius);
        });
    }
}
