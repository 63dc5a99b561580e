//! The cloud that a launch leaves, and that of a crash. Each puff is a function of the time since
//! the event, so the smoke is right after a warp, a load or a jump to any moment.

use super::chance;
use super::model::{Corner, Faces, around};
use super::pad::ground_frame;
use super::surfaces::{mottle, texture};
use crate::eye::{Eye, wide_turn};
use crate::frame::Phase;
use crate::session::Session;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use worldline_planet::Place;
use worldline_sim::{Event, Simulation, What};

const LAUNCH_PUFFS: u32 = 120;
const CRASH_PUFFS: u32 = 40;
/// How long the exhaust beats on the pad, and how long its cloud then lasts.
const BLAST_SECONDS: f32 = 9.0;
const LIFE_SECONDS: f32 = 70.0;
const RANGE: f32 = 30e3;

#[derive(Component)]
struct Smoke;

struct Puff {
    centre: Vec3,
    radius: f32,
    colour: Vec4,
    spin: f32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, kindle).add_systems(Update, drift.in_set(Phase::Place));
}

/// A lumpy ball, darker in its creases.
fn puff_texel(at: Vec2) -> (f32, f32) {
    let billow = |cells: u32| (2.0 * mottle(at, UVec2::splat(cells)) - 1.0).abs();
    let lumps = 0.55 * billow(4) + 0.3 * billow(9) + 0.15 * billow(19);
    let inside = (1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0);
    (0.62 + 0.55 * lumps.min(0.68), (inside * (1.0 + 5.0 * lumps) * 1.3 - 0.3).clamp(0.0, 1.0).powf(1.3))
}

/// One face of no size, which keeps the shader compiled.
fn clear_air() -> Mesh {
    Faces(vec![[Corner::default(); 4]]).mesh()
}

fn kindle(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let material = materials.add(StandardMaterial {
        base_color_texture: Some(images.add(texture(puff_texel))),
        alpha_mode: AlphaMode::Blend,
        perceptual_roughness: 1.0,
        reflectance: 0.0,
        cull_mode: None,
        ..default()
    });
    let always = (NoFrustumCulling, NotShadowCaster, NotShadowReceiver);
    commands.spawn((Smoke, Mesh3d(meshes.add(clear_air())), MeshMaterial3d(material), always));
}

/// Most of it leaves along the flame trench, and the rest spills out all round. x is up.
fn launch_puff(seed: u32, since: f32) -> Option<Puff> {
    let age = Some(since - BLAST_SECONDS * (seed as f32 / LAUNCH_PUFFS as f32).powf(1.4)).filter(|age| *age > 0.0)?;
    let (angle, throw) = match seed % 5 {
        0 => (TAU * chance(seed, 0), 32.0),
        1 | 3 => (-FRAC_PI_2 + 1.1 * (chance(seed, 0) - 0.5), 70.0),
        _ => (FRAC_PI_2 + 0.7 * (chance(seed, 0) - 0.5), 105.0),
    };
    let out = 3.0 + throw * (0.25 + 0.75 * chance(seed, 1)) * (1.0 - (-age / 2.8).exp());
    let radius = (1.5 + (0.1 * out + 1.7 * age.sqrt())) * (0.7 + 0.6 * chance(seed, 2));
    let height = 0.6 * radius + (0.2 * out + 0.9 * age) * chance(seed, 3).powi(2);
    let opacity = (4.0 * age).min(0.92) * (1.0 - since / LIFE_SECONDS).max(0.0).powi(2);
    let colour = Vec3::new(0.8, 0.78, 0.75) * (0.62 + 0.38 * (height / (1.3 * radius)).min(1.0));
    Some(Puff {
        centre: around(height, out, angle),
        radius,
        colour: colour.extend(opacity),
        spin: TAU * chance(seed, 4) + 0.05 * age,
    })
}

/// A fireball that cools to soot, or spray.
fn crash_puff(seed: u32, age: f32, size: f32, wet: bool) -> Puff {
    let (grown, lean) = (1.0 - (-age / 0.7).exp(), FRAC_PI_2 * chance(seed, 1));
    let (out, radius) = (size * grown * chance(seed, 2).sqrt(), size * (0.1 + 0.3 * grown + 0.06 * age.sqrt()));
    let rise = if wet { 0.0 } else { 0.16 * size * age.powf(0.8) * chance(seed, 3) };
    let heat = (-age * (0.4 + chance(seed, 5))).exp();
    let colour = if wet {
        Vec3::splat(0.85)
    } else {
        Vec3::splat(0.05) + vec3(12.0, 2.2 + 3.0 * heat, 0.2 + heat) * heat * heat
    };
    let opacity = 0.9 * (1.0 - age / if wet { 12.0 } else { LIFE_SECONDS }).max(0.0).powi(2);
    let centre = around(0.5 * radius + out * lean.cos() + rise, out * lean.sin(), TAU * chance(seed, 0));
    Puff { centre, radius, colour: colour.extend(opacity), spin: TAU * chance(seed, 4) }
}

/// From the eye, each with the way up.
fn puffs(simulation: &Simulation, eye: &Eye, event: &Event) -> Vec<(Puff, Vec3)> {
    let (age, body) = (simulation.now().seconds_since(event.time) as f32, simulation.system().body(event.center));
    let is_here =
        |pad: &&(_, Place)| pad.0 == body.id && pad.1.up().angle_to(event.place.up()) * body.shape.radii.max() < 20.0;
    let (place, puffs): (Place, Vec<Puff>) = match (&event.what, simulation.pads().iter().find(is_here)) {
        (What::Liftoff, Some(pad)) if body.atmosphere.is_some() => {
            (pad.1, (0..LAUNCH_PUFFS).filter_map(|seed| launch_puff(seed, age)).collect())
        }
        (What::Destroyed { .. }, _) => {
            let mass = simulation.craft(event.craft).map_or(1e3, |craft| craft.vehicle.mass().mass) as f32;
            let ground = body.terrain.at(event.place.up());
            let low = event.place.altitude < ground.surface() + 100.0;
            let place = if low { Place { altitude: ground.surface(), ..event.place } } else { event.place };
            let wet = low && ground.water.is_some();
            (place, (0..CRASH_PUFFS).map(|seed| crash_puff(seed, age, 0.6 * mass.cbrt(), wet)).collect())
        }
        _ => return Vec::new(),
    };
    let frame = ground_frame(simulation, eye, (body.id, place));
    let placed = |puff: Puff| (Puff { centre: frame.transform_point(puff.centre), ..puff }, frame.rotation * Vec3::X);
    puffs.into_iter().map(placed).filter(|(puff, _)| puff.centre.length() < RANGE).collect()
}

fn drift(session: Res<Session>, eye: Res<Eye>, smoke: Single<&Mesh3d, With<Smoke>>, mut meshes: ResMut<Assets<Mesh>>) {
    let simulation = &session.simulation;
    let recent = |event: &&Event| simulation.now().seconds_since(event.time) < LIFE_SECONDS.into();
    let mut all: Vec<_> =
        simulation.events().iter().filter(recent).flat_map(|event| puffs(simulation, &eye, event)).collect();
    all.sort_by(|a, b| b.0.centre.length().total_cmp(&a.0.centre.length()));

    let lens = wide_turn(eye.orientation).as_quat();
    let square = |(puff, up): (Puff, Vec3)| {
        // It thins out as the eye nears it, rather than filling the window.
        let colour = puff.colour.with_w(puff.colour.w * (puff.centre.length() / puff.radius - 1.5).clamp(0.0, 1.0));
        [0.0, 0.5, 1.0, 1.5].map(|turns: f32| {
            let out = lens * Vec2::from_angle(puff.spin + PI * turns).extend(0.0);
            let normal = (1.1 * out + 0.6 * up + 0.5 * (lens * Vec3::Z)).normalize();
            let uv = 0.5 + Vec2::from_angle(PI * (turns + 0.25)) / 2f32.sqrt();
            Corner { position: puff.centre + out * puff.radius * 2f32.sqrt(), normal, uv, colour }
        })
    };
    let faces = Faces(all.into_iter().map(square).collect());
    if let Some(mut mesh) = meshes.get_mut(&smoke.0) {
        *mesh = if faces.0.is_empty() { clear_air() } else { faces.mesh() };
    }
}
