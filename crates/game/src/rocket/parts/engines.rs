//! Liquid engines, solid motors, escape towers and ion thrusters, and where the exhaust leaves each.

use super::{BLACK, Form, Kit, SOOT, STEEL, hoop, lining};
use crate::rocket::joint::Joint;
use crate::rocket::model::{Coat, Model, ROUND, Surface, aimed, around, spokes};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_4, PI};
use worldline_craft::{Part, SEA_LEVEL_PRESSURE};

/// The share of an escape tower's length that is an open frame.
const TOWER_FRAME: f32 = 0.36;

/// In its part's axes.
#[derive(Clone, Copy)]
pub struct Nozzle {
    /// The middle of the exit, with x against the flow.
    pub lip: Transform,
    pub radius: f32,
}

/// Whether its thrust comes from electricity.
pub fn is_electric(part: &Part) -> bool {
    part.engine.as_ref().is_some_and(|engine| engine.vacuum_thrust > 8e3 * engine.mass_flow)
}

fn is_solid(part: &Part) -> bool {
    part.engine.as_ref().is_some_and(|engine| engine.solid)
}

pub fn nozzles(part: &Part) -> Vec<Nozzle> {
    let (length, radius) = (part.shape.length() as f32, part.shape.radius() as f32);
    if is_solid(part) && part.cover {
        // They are canted to miss the capsule below.
        let canted = |angle| {
            let lip = around((TOWER_FRAME - 1.0) * length - 0.7 * radius, 0.95 * radius, angle);
            Nozzle { lip: aimed(lip, lip + around(1.0, -0.6, angle)), radius: 0.36 * radius }
        };
        return spokes(4, 0.0).map(canted).collect();
    }
    let share = if is_solid(part) { (0.1 * length / radius + 0.25).min(0.8) } else { 1.0 };
    vec![Nozzle { lip: Transform::from_xyz(-length, 0.0, 0.0), radius: share * radius }]
}

pub(super) fn engine(kit: &mut Kit, form: &Form) {
    let Form { part, setting, top, bottom, length, .. } = *form;
    if is_solid(part) {
        return if part.cover { escape_tower(&mut kit.body, form) } else { solid_motor(kit, form) };
    }
    let build = if is_electric(part) { ion_thruster } else { liquid };
    kit.add(Joint::Gimbal { pivot: Vec3::ZERO }, |model| build(model, form));
    if setting.off_axis < setting.host_radius && setting.off_axis + bottom.y > 1.15 * setting.host_radius {
        // It would stick out into the wind, so a cone on its tank shelters it.
        let (foot, tip) = ((-0.22 * length, 1.02 * bottom.y), (1.25 * length, 0.2 * top.y));
        let waist = (0.25 * length, foot.1.lerp(tip.1, 0.47 / 1.47));
        kit.body.lathe(super::WHITE.of(Surface::Ribs), &[tip, waist]);
        kit.body.lathe(STEEL.of(Surface::Plates), &[waist, foot]);
        kit.body.lathe(SOOT, &[foot, (0.0, 0.0)]);
    }
}

/// Of a bell from its throat to its lip.
pub fn bell(throat: Vec2, lip: Vec2) -> Vec<Vec2> {
    let point = |share: f32| Vec2::new(throat.x.lerp(lip.x, share), throat.y.lerp(lip.y, share * (1.7 - 0.7 * share)));
    (0..=10u8).map(|step| point(f32::from(step) / 10.0)).collect()
}

/// The inside of a bell, which is white hot at the throat while it burns.
fn bore(model: &mut Model, bell: &[Vec2]) {
    let (throat, lip) = (bell[0], bell[bell.len() - 1]);
    let inside: Vec<Vec2> = [lip].into_iter().chain(lining(bell)).chain([throat * Vec2::X]).collect();
    let depth = |at: Vec2| (at.x - lip.x) / (throat.x - lip.x);
    model.turn_shaded(Surface::Furnace, &inside, ROUND, |at| vec3(0.3 + 1.5 * depth(at).powi(2), 0.04, 0.0));
}

fn liquid(model: &mut Model, form: &Form) {
    let Form { part, top: head, bottom: lip, length, .. } = *form;
    let throat = Vec2::new(-0.36 * length, 0.4 * head.y);
    let chamber =
        [(0.0, 0.0), (0.0, 0.3), (0.05, 0.3), (0.07, 0.55), (0.1, 0.62), (0.25, 0.6), (0.31, 0.47), (0.36, 0.4)];
    model.lathe(STEEL.shaded(0.55), &chamber.map(|(down, out)| (-down * length, out * head.y)));
    model.torus(STEEL, Vec2::new(-0.11 * length, 0.64 * head.y), 0.08 * head.y);
    for angle in spokes(4, FRAC_PI_4) {
        model.rod(
            STEEL.shaded(0.8),
            around(0.0, head.y, angle),
            around(-0.24 * length, 0.58 * head.y, angle),
            0.05 * head.y,
        );
    }

    // An engine that could not run at sea level has a long skirt, which is cooled only by glowing.
    let (bell, engine) = (bell(throat, lip), part.engine.as_ref());
    let for_vacuum =
        engine.is_some_and(|engine| engine.vacuum_thrust < 1.5 * SEA_LEVEL_PRESSURE * f64::from(PI * lip.y * lip.y));
    let joint = if for_vacuum { 2 } else { 6 };
    let down = |at: Vec2| (throat.x - at.x) / (throat.x - lip.x);
    let stain = |at| vec3(0.42, 0.28, 0.17).lerp(vec3(0.2, 0.2, 0.23), (2.2 * down(at)).min(1.0));
    model.turn_shaded(Surface::Tubes, &bell[..=joint], ROUND, stain);
    if for_vacuum {
        model.turn_shaded(Surface::Furnace, &bell[joint..], ROUND, |at| vec3(0.6 - 0.46 * down(at), 0.06, 0.0));
    } else {
        model.turn(Coat(Surface::Metal, vec3(0.13, 0.125, 0.13)), &bell[joint..], ROUND);
    }
    bore(model, &bell);
    for ring in [1, 4, 8, 10].into_iter().filter(|&ring| !for_vacuum || ring == 10) {
        model.torus(STEEL.shaded(0.45), bell[ring], 0.016 * lip.y);
    }

    // Below this thrust the tanks' own pressure feeds it.
    if engine.is_some_and(|engine| engine.vacuum_thrust < 95e3) {
        for angle in [0.0, PI] {
            model.vessel(STEEL, around(-0.15 * length, 0.75 * head.y, angle), 0.2 * head.y, 0.13 * length);
        }
        return;
    }
    model.torus(STEEL.shaded(0.6), bell[joint], 0.11 * head.y);
    for (angle, size) in [(0.0, 0.34), (2.2, 0.24), (4.0, 0.18)] {
        model.vessel(STEEL, around(-0.3 * length, 0.88 * head.y, angle), size * head.y, 0.24 * length);
        model.rod(
            STEEL.shaded(1.3),
            around(-0.1 * length, 0.88 * head.y, angle),
            around(0.02, 0.7 * head.y, angle + 0.5),
            0.13 * head.y,
        );
    }
    let exhaust =
        [(-0.28 * length, 0.88 * head.y), (bell[1].x, bell[1].y.max(0.7 * head.y) + 0.3 * head.y), bell[joint].into()];
    model.pipe(STEEL.shaded(0.4), &exhaust.map(|(x, out)| around(x, out, 0.0)), 0.14 * head.y);
}

fn ion_thruster(model: &mut Model, form: &Form) {
    let (length, radius) = (form.length, form.bottom.y);
    let scaled =
        |outline: &[(f32, f32)]| outline.iter().map(|(x, out)| (-x * length, out * radius)).collect::<Vec<_>>();
    model.lathe(STEEL, &scaled(&[(0.0, 0.0), (0.0, 0.35), (0.15, 0.4), (0.55, 1.0), (0.95, 1.0), (0.95, 0.86)]));
    model.lathe(Coat(Surface::Furnace, vec3(0.0, 0.07, 1.0)), &scaled(&[(0.95, 0.86), (0.99, 0.5), (1.0, 0.0)]));
    model.rod(STEEL, around(-0.6 * length, 1.1 * radius, 0.0), around(-1.05 * length, 1.1 * radius, 0.0), 0.1 * radius);
}

fn solid_motor(kit: &mut Kit, form: &Form) {
    let Form { part, top, bottom, length, coat, .. } = *form;
    let (model, exit) = (&mut kit.body, nozzles(part)[0].radius);
    let (radius, neck) = (bottom.y, (1.5 * exit).min(0.3 * length));
    let (aft, dome) = (bottom.x + neck, (0.5 * radius).min(0.3 * length));
    let closure = [(0.0, 1.0), (0.4, 0.92), (0.75, 0.68), (1.0, 0.3), (1.0, 0.0)];
    let closure = closure.map(|(down, out)| (aft + dome * (0.8 - down), out * radius));
    let casing = coat.of(if coat.0 == Surface::Plates { Surface::Metal } else { Surface::Paint });
    model.lathe(casing, &[(top.x, 0.0), top.into(), closure[0]]);
    model.lathe(STEEL.shaded(0.4), &closure);
    let segments = (0.2 * length / radius).round().max(1.0);
    for joint in 0..=segments as u32 {
        let x = (top.x - 0.1 * radius).lerp(closure[0].0 + 0.1 * radius, joint as f32 / segments);
        hoop(model, BLACK.shaded(4.0), Vec2::new(x, radius), 0.07 * radius);
    }
    model.beam(
        casing.shaded(0.75),
        around(top.x - 0.2 * radius, radius, -0.9),
        around(closure[0].0, radius, -0.9),
        0.13 * radius,
    );
    kit.add(Joint::Gimbal { pivot: Vec3::X * aft }, |model| {
        let bell = bell(Vec2::new(aft, 0.45 * exit), Vec2::new(bottom.x, exit));
        model.turn(Coat(Surface::Matt, vec3(0.06, 0.05, 0.045)), &bell, ROUND);
        bore(model, &bell);
    });
}

/// A slim motor with a pointed nose, on a frame that holds its nozzles clear of the capsule.
fn escape_tower(model: &mut Model, form: &Form) {
    let Form { part, top, bottom, length, coat, .. } = *form;
    let (coat, skirt, body) = (coat.of(Surface::Paint), (TOWER_FRAME - 1.0) * length, top.y.midpoint(bottom.y));
    let outline = [
        (0.0, 0.0),
        (-0.2 * body, 0.22 * body),
        (-3.0 * body, body),
        (skirt + 2.0 * body, body),
        (skirt, 1.15 * bottom.y),
    ];
    model.lathe(coat, &outline);
    model.lathe(SOOT, &[outline[4], (skirt, 0.0)]);
    for x in [-3.3 * body, -5.0 * body, skirt + 2.4 * body] {
        hoop(model, BLACK, Vec2::new(x, body), 0.16 * body);
    }
    model.lattice(coat, Vec3::X * bottom.x, skirt - bottom.x, [0.95 * bottom.y, 0.68 * bottom.y], 4, 0.16 * bottom.y);
    for Nozzle { lip, radius } in nozzles(part) {
        let bell = bell(Vec2::new(2.6 * radius, 0.5 * radius), Vec2::new(0.0, radius));
        model.within(lip, |model| {
            model.turn(STEEL.shaded(0.3), &bell, ROUND);
            bore(model, &bell);
        });
    }
}
