//! The clouds that events leave where they happened: a launch's, an explosion's, a splash and a landing's dust.
//! Their frames have x up and z east.

use super::{Cloud, Puff, STEAM};
use crate::eye::Eye;
use crate::rocket::chance;
use crate::rocket::model::around;
use crate::rocket::pad::{ground_frame, pad_at};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, TAU};
use worldline_planet::Place;
use worldline_sim::{Event, Simulation, What};

const LAUNCH_PUFFS: u32 = 340;
/// How long the exhaust beats on the pad, and how long any cloud lasts.
const BLAST_SECONDS: f32 = 13.0;
const LIFE_SECONDS: f32 = 80.0;
const RANGE: f32 = 40e3;
const SOOT: Vec3 = Vec3::splat(0.045);

/// From 0 to 1, quickly at first.
fn eased(age: f32, time: f32) -> f32 {
    1.0 - (-age / time).exp()
}

/// From 1 to 0 over `life`.
fn fading(age: f32, life: f32) -> f32 {
    (1.0 - age / life).max(0.0).powi(2)
}

/// Most of it leaves along the flame trench, and the rest spills out all round. `size` is 1 for 7 MN.
fn launch(seed: u32, since: f32, size: f32) -> Option<Puff> {
    let age = Some(since - BLAST_SECONDS * (seed as f32 / LAUNCH_PUFFS as f32).powf(1.5)).filter(|age| *age > 0.0)?;
    let aside = 2.0 * chance(seed, 0) - 1.0;
    let (angle, throw) = match seed % 5 {
        0 => (TAU * chance(seed, 0), 34.0),
        1 | 3 => (-FRAC_PI_2 + 0.36 * aside, 80.0),
        _ => (FRAC_PI_2 + 0.26 * aside, 95.0),
    };
    let (out, high) =
        (4.0 + throw * (0.15 + 0.85 * chance(seed, 1).powf(0.7)) * eased(age, 2.6), chance(seed, 3).powf(1.6));
    let radius = (2.4 + 0.12 * out + 1.8 * age.sqrt()) * (0.6 + 0.7 * chance(seed, 2));
    let centre = around(0.35 * radius + (0.27 * out + 1.1 * age) * high, out, angle);
    // The first of it is sooty, and what hugs the ground is dusty.
    let colour = STEAM.lerp(vec3(0.5, 0.44, 0.37), (1.0 - 1.5 * high).max(0.0) * chance(seed, 5).sqrt());
    let outward = vec3(1.9 * high - 0.8, 0.7 * aside * -angle.sin(), 0.5 * angle.sin() * chance(seed, 1));
    let puff = Puff::new(
        seed,
        centre * size,
        radius * size,
        colour,
        (5.0 * age).min(if seed.is_multiple_of(3) { 0.55 } else { 1.0 })
            * fading(since, LIFE_SECONDS).sqrt()
            * fading(age, 2.0 * LIFE_SECONDS),
    );
    Some(Puff { outward, rolled: aside * 0.5 * age.sqrt(), ..puff })
}

/// The light of burning gas, from `heat` 0 to 1.
fn fire(heat: f32) -> Vec3 {
    vec3(9.0, 0.9 + 3.6 * heat, 0.05 + 0.9 * heat * heat) * heat * heat
}

fn direction(seed: u32, least_rise: f32) -> Vec3 {
    let rise = least_rise.lerp(1.0, chance(seed, 1));
    around(rise, (1.0 - rise * rise).sqrt(), TAU * chance(seed, 0))
}

/// A ball of fire of radius `size`. In air it cools to soot and rises on a stalk; without, it thins away at once.
fn fireball(seed: u32, age: f32, size: f32, in_air: bool, grounded: bool) -> Puff {
    let (way, depth, pace) =
        (direction(seed, if grounded { 0.0 } else { -1.0 }), chance(seed, 2).sqrt(), (size / 12.0).sqrt());
    let age = age / pace;
    let grown = if in_air { eased(age, 0.3) + 0.07 * age.sqrt() } else { 2.0 * age };
    let rise = if in_air { 0.3 * age.powf(0.85) * chance(seed, 3).sqrt() } else { 0.0 };
    let stalk = if in_air { 1.0 - 0.6 * eased(age, 5.0) * (1.0 - chance(seed, 3)) } else { 1.0 };
    let heat = (-age * (0.16 + 2.4 * depth * chance(seed, 5).powi(3))).exp();
    let centre = (way * depth * 0.8 * grown * stalk + Vec3::X * rise) * size;
    let opacity = if in_air { fading(age, LIFE_SECONDS / pace.max(1.0)) } else { fading(age, 1.6) };
    let puff = Puff::new(seed, centre, size * (0.08 + 0.36 * grown) * (0.55 + 0.7 * chance(seed, 6)), SOOT, opacity);
    Puff { glow: fire(heat), outward: way, rolled: (chance(seed, 7) - 0.5) * age.sqrt(), ..puff }
}

/// A burning fragment thrown `size` or so in a second, and the smoke that it has left.
fn fragment(seed: u32, age: f32, size: f32, gravity: f32) -> impl Iterator<Item = Puff> {
    const MARKS: u8 = 16;
    let (thrown, burns) =
        (direction(seed + 500, 0.1) * size * (2.2 + 2.5 * chance(seed, 8)), 1.4 + 1.6 * chance(seed, 9));
    (1..=MARKS).map(move |mark| {
        let then = age.min(burns) * f32::from(mark) / f32::from(MARKS);
        let (centre, since) = (thrown * eased(then, 1.3) - Vec3::X * 0.3 * gravity * then * then, age - then);
        let radius = size * (0.05 + 0.1 * since.sqrt());
        let puff = Puff::new(seed + u32::from(mark), centre, radius, Vec3::splat(0.2), 0.75 * fading(since, 6.0));
        Puff { glow: fire((-4.0 * since).exp()), ..puff }
    })
}

/// A crown of water that is thrown up and falls back.
fn spray(seed: u32, age: f32, size: f32, speed: f32) -> Puff {
    let (way, thrown) = (direction(seed, 0.35), speed * (0.3 + 0.7 * chance(seed, 2)));
    let height = (way.x * thrown * age - 3.5 * age * age).max(0.0);
    let centre = way.with_x(0.0) * (size + 0.7 * thrown * eased(age, 1.2)) + Vec3::X * height;
    let radius = (0.25 * size + 0.08 * speed * age.sqrt()) * (0.6 + 0.6 * chance(seed, 3));
    Puff {
        outward: way,
        streak: 0.6 * (centre - way.with_x(0.0) * size),
        ..Puff::new(seed, centre, radius, STEAM, 0.6 * fading(age, 2.0 + 0.3 * speed))
    }
}

/// A ring that rolls out along the ground to `size`.
fn dust(seed: u32, age: f32, size: f32, colour: Vec3, life: f32) -> Puff {
    let out = size * (0.3 + (0.3 + 0.7 * chance(seed, 1)) * eased(age, 0.15 * life));
    let radius = 0.4 * out * (0.6 + 0.6 * chance(seed, 2));
    let opacity = 0.5 * (8.0 * age).min(1.0) * fading(age, life);
    let centre = around(0.3 * radius, out, TAU * chance(seed, 0));
    Puff { streak: 0.4 * centre.with_x(0.0), ..Puff::new(seed, centre, radius, colour, opacity) }
}

fn burst(cloud: &mut Cloud, simulation: &Simulation, eye: &Eye, event: &Event, soil: Vec3) -> Option<()> {
    let (age, body) = (simulation.now().seconds_since(event.time) as f32, simulation.system().body(event.center));
    let aloft =
        Some(ground_frame(simulation, eye, (body.id, event.place))).filter(|at| at.translation.length() < RANGE)?;
    let (vehicle, ground) = (&simulation.craft(event.craft)?.vehicle, body.terrain.at(event.place.up()));
    let below = ground_frame(simulation, eye, (body.id, Place { altitude: ground.surface(), ..event.place }));
    let (in_air, wet) = (body.air(event.place.altitude).density > 1e-4, ground.water.is_some());
    let (bulk, speed) = (0.1 * vehicle.mass().mass.cbrt() as f32, event.surface_speed as f32);
    let (settling, gravity) = (if in_air { 9.0 } else { 2.0 }, (body.mu / body.shape.radii.mean().powi(2)) as f32);
    match event.what {
        What::Liftoff if in_air => {
            let pad = pad_at(simulation, (body.id, event.place))?;
            let banks = simulation.launched_from(pad)?.banks();
            let first = banks.iter().filter(|bank| banks.iter().all(|other| other.stage >= bank.stage));
            let size = (first.map(|bank| bank.engine.vacuum_thrust).sum::<f64>() as f32 / 7e6).powf(0.36);
            cloud.add(
                ground_frame(simulation, eye, pad),
                true,
                (0..LAUNCH_PUFFS).filter_map(|seed| launch(seed, age, size)),
            );
        }
        What::Splashdown => {
            cloud.add(below, true, (0..60).map(|seed| spray(seed, age, bulk, (1.1 * speed).min(12.0 * bulk.sqrt()))))
        }
        What::Touchdown if !wet && speed > 1.0 => {
            cloud.add(
                below,
                true,
                (0..30).map(|seed| dust(seed, age, bulk * speed.min(9.0).sqrt() * 1.5, soil, settling)),
            );
        }
        What::Destroyed { .. } => {
            let low = event.place.altitude < ground.surface() + vehicle.reach() + 20.0;
            if low && wet {
                cloud.add(below, true, (0..60).map(|seed| spray(seed + 60, age, bulk, 16.0 * bulk.sqrt())));
                return Some(());
            }
            // A fireball's radius goes as the cube root of the propellant.
            let propellant: f64 = vehicle.amounts().iter().sum();
            let (size, frame) = (bulk.max(0.9 * propellant.cbrt() as f32), if low { below } else { aloft });
            if low {
                cloud.add(
                    below,
                    true,
                    (0..40).map(|seed| dust(seed, age, (1.5 * size).max(5.0 * bulk), soil, 2.0 * settling)),
                );
            }
            if propellant > 10.0 || !low {
                cloud.add(frame, low, (0..110).map(|seed| fireball(seed, age, size, in_air, low)));
                cloud.add(frame, low, (0..12).flat_map(|seed| fragment(seed, age, size, gravity)));
            }
        }
        What::PartLost { .. } => {
            cloud.add(aloft, false, (0..14).map(|seed| fireball(seed, 3.0 * age + 0.1, bulk, in_air, false)))
        }
        _ => {}
    }
    Some(())
}

pub fn gather(cloud: &mut Cloud, simulation: &Simulation, eye: &Eye, soil: Vec3) {
    let leaves_a_cloud = |what: &What| {
        matches!(
            what,
            What::Liftoff | What::Splashdown | What::Touchdown | What::Destroyed { .. } | What::PartLost { .. }
        )
    };
    for event in simulation.events().iter().filter(|event| leaves_a_cloud(&event.what)) {
        if (0.0..LIFE_SECONDS.into()).contains(&simulation.now().seconds_since(event.time)) {
            burst(cloud, simulation, eye, event, soil);
        }
    }
}
