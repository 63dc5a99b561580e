//! Tanks, payloads, interstages and fairings.

use super::livery::{self, WIDE};
use super::{BLACK, BLANKET, Form, GLASS, GOLD, SOOT, STEEL, TILES, WHITE, fittings, hoop, lining};
use crate::rocket::model::{Coat, Model, ROUND, Surface, aimed, around, rolled, spokes};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, PI};
use worldline_craft::Finish;

const PRIMER: Coat = Coat(Surface::Ribs, vec3(0.13, 0.15, 0.08));
const SILVER: Coat = Coat(Surface::Foil, vec3(0.72, 0.72, 0.74));

pub fn solid(model: &mut Model, form: &Form) {
    let Form { part, top, bottom, length, coat, .. } = *form;
    let (is_tank, is_drum) = (!part.contents.is_empty(), form.outline.len() == 2);
    let is_idle = !is_tank && !part.command && part.decoupler.is_none() && part.torque == 0.0;
    match part.finish {
        Finish::Foil if is_drum => blanketed(model, form),
        Finish::Black if is_drum && is_tank && length < 0.7 * top.y => equipment_deck(model, form),
        Finish::Metal if is_drum && is_idle && length > 5.0 * top.y => {
            let (half, bays) = (top.y / 2f32.sqrt(), (0.7 * length / top.y).ceil().min(60.0));
            model.lattice(STEEL, Vec3::X * bottom.x, length, [half, half], bays as u32, 0.25 * half);
        }
        _ if is_drum && is_tank => tank(model, form),
        _ => {
            let is_ribbed = is_drum && is_idle && top.y > 1.0 && coat.0 == Surface::Panels;
            form.closed(model, if is_ribbed { coat.of(Surface::Ribs) } else { coat }, coat.shaded(0.8));
            if is_drum {
                trim(model, form);
            }
        }
    }
}

/// What tells a decoupler, a battery and a ring of avionics apart.
fn trim(model: &mut Model, form: &Form) {
    let Form { part, top, length, .. } = *form;
    if part.decoupler.is_some() {
        hoop(model, STEEL, form.at(0.2), (0.12 * length).min(0.05));
    } else if part.torque > 0.0 && top.y > 1.0 {
        for angle in spokes(4, FRAC_PI_4) {
            form.patch(model, WHITE.shaded(0.8), [0.25, 0.75], [angle, 0.18 / top.y], 2.0);
        }
    } else if part.electrics.capacity > 0.0 {
        [0.15, 0.85].into_iter().for_each(|share| hoop(model, STEEL, form.at(share), 0.06 * length));
    }
}

fn tank(model: &mut Model, form: &Form) {
    let Form { part, top, bottom, length, coat, .. } = *form;
    let (radius, end) = (top.y.min(bottom.y), STEEL.shaded(0.6).of(Surface::Plates));
    if form.setting.winged {
        form.closed(model, coat, BLACK);
        return fuselage(model, form);
    }
    if part.finish == Finish::Metal && radius < 1.0 {
        // Too small for skirts: a pressure vessel with rounded shoulders.
        let round = 0.3 * radius.min(length);
        let shoulder = [(0.0, 1.0), (0.08, 0.6), (0.3, 0.3), (0.6, 0.08), (1.0, 0.0)];
        let upper = shoulder.map(|(down, inward)| (top.x - down * round, top.y - inward * round));
        let lower = shoulder.map(|(up, inward)| (bottom.x + up * round, bottom.y - inward * round));
        let walls = upper.into_iter().chain(lower.into_iter().rev());
        let outline: Vec<_> = [(top.x, 0.0)].into_iter().chain(walls).chain([(bottom.x, 0.0)]).collect();
        model.lathe(coat.of(Surface::Metal), &outline);
        return hoop(model, STEEL.shaded(0.5), form.at(0.5), 0.04 * length);
    }

    // Skirts at the ends, and between fuel and oxidiser, carry their loads on stringers.
    let skirt = (0.5 * radius / length).min(0.2);
    let ribbed = if coat.0 == Surface::Plates || radius < 1.0 { coat } else { coat.of(Surface::Ribs) };
    let (gap, foot) = if radius > WIDE && length > 6.0 * radius { (1.8, 1.8) } else { (0.0, 1.0) };
    let rows = [0.0, skirt, 0.5 - gap * skirt, 0.5, 1.0 - foot * skirt, 1.0];
    for (row, pair) in rows.windows(2).enumerate() {
        model.turn([ribbed, coat][row % 2], &[form.at(pair[0]), form.at(pair[1])], ROUND);
    }
    model.lathe(end, &[(top.x, 0.0), top.into()]);
    model.lathe(end, &[bottom.into(), (bottom.x, 0.0)]);
    let inset = (0.03 * radius / length).min(0.1);
    for share in [inset, 1.0 - inset] {
        hoop(model, coat.of(Surface::Paint).shaded(0.6), form.at(share), 0.5 * inset * length);
    }
    if part.electrics.supply > 0.0 {
        // Fuel cells shed their heat through radiators.
        for angle in spokes(8, FRAC_PI_8) {
            form.patch(model, WHITE.of(Surface::Ribs), [0.04, 0.17], [angle, 0.3], 1.0);
        }
        for angle in spokes(2, FRAC_PI_4) {
            form.patch(model, WHITE.of(Surface::Ribs), [0.6, 0.92], [angle, 1.1], 1.0);
        }
    } else if length > radius {
        // The tunnel that carries cables down the side, and the line that carries oxidiser.
        let line = |angle| [0.6 * skirt, 1.0 - 0.6 * skirt].map(|share| form.skin(share, angle).0);
        let ([from, to], girth) = (line(-0.9), 0.045 * radius.min(3.5));
        model.vessel(coat.of(Surface::Paint).shaded(0.7), to, 1.4 * girth, from.distance(to));
        model.pipe(STEEL, &line(2.3), 0.8 * girth);
    }
    if part.finish == Finish::White && top.y == bottom.y {
        livery::tank(model, radius, length);
    }
}

/// Tiles below, and the doors of a cargo bay above.
fn fuselage(model: &mut Model, form: &Form) {
    let belly = form.setting.down.z.atan2(form.setting.down.y);
    form.patch(model, TILES, [0.0, 1.0], [belly, 1.62], 1.0);
    let (seam, width) = (BLACK.shaded(5.0), 0.012 / form.length);
    for side in [-1.1, 0.0, 1.1] {
        form.patch(model, seam, [0.14, 0.82], [belly + PI + side, 0.01], 1.0);
    }
    for share in [0.14, 0.37, 0.59, 0.82] {
        form.patch(model, seam, [share - width, share + width], [belly + PI, 1.1], 1.0);
    }
}

/// An eight-sided frame wrapped in foil: a lander's stage, an instrument bay or a probe's core.
fn blanketed(model: &mut Model, form: &Form) {
    let Form { part, top, bottom, length, coat, .. } = *form;
    let outline = [(top.x, 0.0), top.into(), bottom.into(), (bottom.x, 0.0)];
    let is_tank = !part.contents.is_empty();
    model.facets(&outline, 8, |row, side| match (row, side) {
        (0, _) if is_tank => SILVER,
        (1, 3 | 5) if is_tank => BLANKET,
        (1, _) if side % 2 == 1 => Coat(coat.0, coat.1 * vec3(0.8, 0.62, 0.5)),
        _ => coat,
    });
    for angle in spokes(8, FRAC_PI_8) {
        let [from, to] = [top, bottom].map(|end| around(end.x, end.y, angle));
        model.rod(if is_tank { coat } else { STEEL }, from, to, 0.016 * top.y);
    }
    // The middle of a flat side, facing y.
    let side = |share: f32, across: f32, out: f32| {
        let at = form.at(share);
        vec3(at.x, at.y * (FRAC_PI_8.cos() + out), at.y * FRAC_PI_8.sin() * across)
    };
    let plate = |model: &mut Model, coat, [from, to]: [f32; 2], half: f32, proud: f32| {
        let face = |out| [(from, -half), (from, half), (to, half), (to, -half)].map(|(x, z)| side(x, z, out));
        model.prism(coat, face(0.0), face(proud));
    };
    for (index, angle) in spokes(8, 0.0).enumerate() {
        model.within(rolled(angle), |model| match (index % 4, is_tank, part.command) {
            (1, true, _) => plate(model, if index == 1 { SILVER } else { GOLD }, [0.2, 0.85], 0.7, 0.09),
            (3, true, _) if index == 7 => plate(model, BLANKET, [0.05, 0.5], 0.8, 0.02),
            (_, true, _) => {}
            (0, _, false) => plate(model, fittings::CELLS, [0.08, 0.92], 0.9, 0.035),
            (2, ..) => plate(model, WHITE.of(Surface::Ribs), [0.15, 0.6], 0.7, 0.02),
            (1, ..) => {
                // A star tracker, or a camera.
                let (root, size) = (side(0.35, 0.0, 0.0), (0.1 * top.y).min(0.2 * length));
                model.within(aimed(root, root + vec3(0.4, 1.0, 0.0)), |model| {
                    model.lathe(WHITE, &[(2.0 * size, size), (size, 0.7 * size), (-size, 0.7 * size)]);
                    model.lathe(GLASS, &[(1.2 * size, 0.0), (1.2 * size, 0.7 * size)]);
                    model.lathe(SOOT, &[(1.2 * size, 0.7 * size), (2.0 * size, size)]);
                });
            }
            (3, _, false) => plate(model, SILVER, [0.5, 0.85], 0.6, 0.12),
            _ => {}
        });
    }
    if part.command && top.y > 0.35 {
        model.within(Transform::from_translation(Vec3::X * 0.2 * top.y), |model| {
            fittings::reflector(model, WHITE, 0.7 * top.y, 0.18 * top.y);
        });
    }
}

/// A squat frame in black blankets, with a tank bulging from each side and a rack of equipment behind.
fn equipment_deck(model: &mut Model, form: &Form) {
    let Form { top, bottom, length, coat, .. } = *form;
    let outline = [(top.x, 0.0), (top.x, 0.86 * top.y), (bottom.x, 0.74 * top.y), (bottom.x, 0.0)];
    model.facets(&outline, 8, |_, _| coat.of(Surface::Foil).shaded(2.0));
    let bulge = 0.42 * top.y;
    for (side, shell) in [(1.0, SILVER.shaded(0.6)), (-1.0, BLANKET)] {
        let rows = [(1.0, 0.0), (0.95, 0.5), (0.4, 1.0), (-0.4, 1.0), (-0.95, 0.5), (-1.0, 0.0)];
        model.within(Transform::from_xyz(bottom.x + 0.8 * bulge, side * 0.86 * top.y, 0.0), |model| {
            let facet = |row: usize, at: u32| {
                if row > 1 && at.is_multiple_of(3) { BLANKET } else { shell.shaded(1.0 - 0.1 * (at % 2) as f32) }
            };
            model.facets(&rows.map(|(x, out)| (x * bulge, out * bulge)), 7, facet);
        });
    }
    let rack = (
        vec3(top.x + 1.1 * length, 0.55 * top.y, -0.7 * top.y),
        vec3(top.x - 0.6 * length, -0.55 * top.y, -1.12 * top.y),
    );
    model.block(WHITE.of(Surface::Ribs).shaded(0.6), rack.0, rack.1);
}

pub fn tube(model: &mut Model, form: &Form) {
    let Form { part, top, bottom, length, coat, .. } = *form;
    model.turn(if coat.0 == Surface::Panels { coat.of(Surface::Ribs) } else { coat }, &form.outline, ROUND);
    model.turn(PRIMER, &lining(&form.outline), ROUND);
    let band = (0.1 * length).min(0.05);
    hoop(model, STEEL, top - Vec2::X * band, band);
    hoop(model, coat.of(Surface::Paint).shaded(0.7), bottom + Vec2::X * band, band);
    if length > 0.8 * bottom.y {
        // The fairings over the motors that push the stages apart.
        for angle in spokes(4, FRAC_PI_8) {
            let [from, to] = [0.35, 0.75].map(|share| form.skin(share, angle).0);
            let girth = 0.05 * bottom.y;
            model.within(aimed(to, from), |model| {
                model.vessel(coat.of(Surface::Paint), Vec3::ZERO, girth, from.distance(to))
            });
        }
    }
    if part.finish == Finish::White && bottom.y > WIDE {
        let rows = if top.y < bottom.y { [0.02, 0.98] } else { [0.3, 0.98] };
        let (marks, first) = if top.y < bottom.y { (2, 0.0) } else { (4, -FRAC_PI_8) };
        livery::roll_pattern(model, Surface::Ribs, rows.map(|share| form.at(share)), marks, first);
    }
}

pub fn fairing(model: &mut Model, form: &Form) {
    const SEAM: f32 = 0.008;
    let (outline, coat) = (&form.outline[..], form.coat);
    model.turn(coat, outline, SEAM - FRAC_PI_2..FRAC_PI_2 - SEAM);
    for edge in [-FRAC_PI_2, FRAC_PI_2 - SEAM] {
        model.turn(coat.shaded(0.2), outline, edge..edge + SEAM);
    }
    model.turn(Coat(Surface::Tiles, Vec3::splat(0.09)), &lining(outline), -FRAC_PI_2..FRAC_PI_2);
    form.patch(model, coat.of(Surface::Paint).shaded(0.45), [0.9, 0.9 + 0.3 / form.length.max(4.0)], [0.9, 0.1], 1.0);
    if let [_, .., shoulder, foot] = *outline
        && shoulder.x - foot.x > 1.5 * foot.y
    {
        livery::emblem(model, foot.y, shoulder.x - 0.8 * foot.y, 0.42 * foot.y);
    }
}
