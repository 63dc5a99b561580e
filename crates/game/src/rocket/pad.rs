//! A launch complex at each pad, sized for the rocket that stood on it. Nothing collides with it.
//!
//! Its axes are those of that rocket: x up, y south and z east.

use super::Workshop;
use super::model::{Coat, Model, ROUND, Surface, around};
use super::parts::{STEEL, WHITE};
use crate::eye::{Eye, wide, wide_turn};
use crate::frame::Phase;
use crate::session::{Opened, Session};
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use worldline_craft::{Shape, Structure};
use worldline_flight::Rest;
use worldline_orbit::{BodyId, Hull, Rotation};
use worldline_planet::Place;
use worldline_sim::Simulation;

const CONCRETE: Coat = Coat(Surface::Concrete, Vec3::new(0.3, 0.29, 0.265));
const ASPHALT: Coat = Coat(Surface::Matt, Vec3::new(0.075, 0.075, 0.08));
const GIRDER: Coat = Coat(Surface::Paint, Vec3::new(0.085, 0.09, 0.1));
const RED: Coat = Coat(Surface::Paint, Vec3::new(0.4, 0.035, 0.02));
/// Paving stands this far above the ground, and reaches as far below it as the ground's mesh may sag.
const PAVING: f32 = 0.25;
const FOOTING: f32 = -2.0;
/// Farther than this a complex is a speck.
const RANGE: f64 = 80e3;

/// By its place among the simulation's pads.
#[derive(Component)]
struct Complex(usize);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (build, place).chain().in_set(Phase::Place));
}

/// Where a place on the ground is from the eye, with x up and z east.
pub fn ground_frame(simulation: &Simulation, eye: &Eye, (body, place): (BodyId, Place)) -> Transform {
    let (system, now) = (simulation.system(), simulation.now());
    let turn = system.body(body).spin.at(now).inertial_from_fixed;
    let attitude: Rotation<_, Hull> = Rotation::from_x_and_z(place.up(), place.east());
    let translation = eye.translation(system, now, body, turn * system.body(body).shape.position(place));
    Transform::from_translation(translation).with_rotation(wide_turn(turn * attitude).as_quat())
}

fn build(
    mut commands: Commands,
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    eye: Res<Eye>,
    built: Query<(Entity, &Complex)>,
    mut workshop: Workshop,
) {
    let (simulation, renewed) = (&session.simulation, opened.read().count() > 0);
    let near = |pad| f64::from(ground_frame(simulation, &eye, pad).translation.length()) < RANGE;
    for (entity, _) in built.iter().filter(|(_, Complex(index))| renewed || !near(simulation.pads()[*index])) {
        commands.entity(entity).despawn();
    }
    for (index, &pad) in simulation.pads().iter().enumerate() {
        let stands = !renewed && built.iter().any(|(_, complex)| complex.0 == index);
        if let Some(rocket) = (!stands && near(pad)).then(|| simulation.launched_from(pad)).flatten() {
            let first_here = !simulation.pads()[..index].iter().any(|other| {
                let [a, b] = [*other, pad].map(|pad| ground_frame(simulation, &eye, pad).translation);
                a.distance(b) < 400.0
            });
            commands.spawn((workshop.mould(&complex(rocket, first_here)), Complex(index)));
        }
    }
}

fn place(session: Res<Session>, eye: Res<Eye>, mut built: Query<(&Complex, &mut Transform)>) {
    for (Complex(index), mut transform) in &mut built {
        *transform = ground_frame(&session.simulation, &eye, session.simulation.pads()[*index]);
    }
}

fn complex(rocket: &Structure, with_grounds: bool) -> Model {
    let [low, high] = rocket.bounds.map(|corner| wide(corner).as_vec3());
    let (mount, reach) = (Rest::MOUNT_HEIGHT as f32, low.yz().abs().max(high.yz().abs()).max_element());
    // The radius of the hull at a height above the ground, leaving out fins and engines.
    let girth = |height: f32| {
        let x = f64::from(height - mount + low.x);
        let hull =
            rocket.parts().iter().filter(|part| part.engine.is_none() && matches!(part.shape, Shape::Lathe { .. }));
        let radii =
            hull.filter_map(|part| Some(part.shape.radius_at(x - part.position.0.x)? + part.position.0.yz().norm()));
        radii.reduce(f64::max).map(|radius| radius as f32)
    };
    let mut model = Model::default();
    apron(&mut model, reach);
    let grip = (0..40).map(|step| mount + 0.25 * step as f32).find_map(|height| Some((height + 0.3, girth(height)?)));
    launch_mount(&mut model, reach, grip.unwrap_or((mount, reach)));
    tower(&mut model, mount + 0.9 * (high.x - low.x), reach, girth);
    if with_grounds {
        grounds(&mut model, (1.35 * (high.x - low.x)).max(25.0));
    }
    model
}

fn apron(model: &mut Model, reach: f32) {
    let side = 36.0 + 3.0 * reach;
    model.block(CONCRETE, (FOOTING, -side, -side), (PAVING, side, side));
    // Scorched under the engines, and along the trench that leads the flame east.
    let scorch = |at: Vec2| Vec3::splat(0.02).lerp(CONCRETE.1 * 0.95, (at.y / (5.0 * reach)).powi(2));
    let disc: Vec<Vec2> = (0..=5u8).map(|ring| Vec2::new(PAVING + 0.02, f32::from(ring) * reach)).collect();
    model.turn_shaded(Surface::Matt, &disc, ROUND, scorch);
    model.block(ASPHALT.shaded(0.5), (0.0, -reach, 0.0), (PAVING + 0.04, reach, side - 4.0));
    for y in [-reach - 0.5, reach + 0.5] {
        let wall =
            |z: f32, top: f32| [(0.0, -0.5), (0.0, 0.5), (top, 0.4), (top, -0.4)].map(|(x, out)| vec3(x, y + out, z));
        model.prism(CONCRETE.shaded(0.75), wall(reach + 2.5, 2.4), wall(side - 4.0, 0.8));
    }
}

/// A ring on four legs, with arms that hold the hull at `grip`: a height and a radius.
fn launch_mount(model: &mut Model, reach: f32, (grip_height, grip_radius): (f32, f32)) {
    let (top, inner, outer) = (Rest::MOUNT_HEIGHT as f32 - 0.1, reach + 0.3, reach + 2.2);
    let section = [(top, inner), (top, outer), (top - 1.1, outer), (top - 1.1, inner), (top, inner)];
    model.turn(GIRDER.shaded(1.6), &section.map(Vec2::from), ROUND);
    for angle in (0..4).map(|quarter| quarter as f32 * FRAC_PI_2) {
        let leg = angle + FRAC_PI_4;
        model.beam(CONCRETE, around(-0.3, outer + 0.6, leg), around(top - 0.6, outer - 0.8, leg), 1.3);
        let elbow = around(top + 0.6 * (grip_height - top), grip_radius + 0.9, angle);
        model.beam(RED, around(top, inner + 0.7, angle), elbow, 0.45);
        model.beam(RED, elbow, around(grip_height, grip_radius + 0.2, angle), 0.35);
    }
}

/// West of the rocket, which turns east. Its arms stand just clear of the widest part.
fn tower(model: &mut Model, height: f32, reach: f32, girth: impl Fn(f32) -> Option<f32>) {
    let (half, storeys) = ((0.05 * height).clamp(1.2, 5.0), (height / 4.5).ceil().max(2.0) as u32);
    let foot = vec3(0.0, -1.5, -(reach + half + 4.5));
    model.lattice(GIRDER, foot, height, [half, half], storeys, 0.17 * half);
    let mut storey_of = |coat, from: f32, to: f32, half: f32| {
        model.block(coat, foot + vec3(from, -half, -half), foot + vec3(to, half, half))
    };
    storey_of(CONCRETE, 0.0, 1.2, 1.4 * half);
    storey_of(WHITE.shaded(0.45), 0.0, height + 2.0, 0.36 * half);
    for floor in (2..storeys).step_by(2).map(|storey| height * storey as f32 / storeys as f32) {
        storey_of(GIRDER.shaded(2.0), floor, floor + 0.25, 1.2 * half);
    }
    storey_of(RED, height, height + 0.7, 1.25 * half);
    model.vessel(WHITE, foot + Vec3::X * height, 0.09 * half, 0.26 * height);
    for level in [0.3, 0.71, 0.88].map(|share| share * height).into_iter().filter(|level| girth(*level).is_some()) {
        let (root, tip) = (vec3(level, foot.y, foot.z + half), vec3(level, 0.0, -reach - 0.4));
        let depth = Vec3::X * 0.4 * half;
        model.beam(RED, root, tip, 0.2 * half);
        model.beam(RED, root + depth, tip + depth * 0.6, 0.08 * half);
        model.beam(RED, root - 2.0 * depth, root.lerp(tip, 0.8), 0.08 * half);
        model.beam(WHITE, tip - depth * 0.3, tip + depth * 0.8, 0.24 * half);
    }
}

/// Lightning masts, tanks, a water tower, a hangar and the roads between them.
fn grounds(model: &mut Model, mast_height: f32) {
    for foot in [vec3(0.0, -62.0, -58.0), vec3(0.0, -62.0, 58.0), vec3(0.0, 40.0, -75.0), vec3(0.0, 40.0, 75.0)] {
        model.lattice(WHITE.shaded(0.5), foot, 0.8 * mast_height, [2.2, 0.5], 12, 0.34);
        model.vessel(WHITE, foot + Vec3::X * 0.79 * mast_height, 0.42, 0.22 * mast_height);
        model.block(CONCRETE, foot + vec3(FOOTING, -3.5, -3.5), foot + vec3(0.6, 3.5, 3.5));
    }
    let mut pave = |coat, from: (f32, f32), to: (f32, f32), top: f32| {
        model.block(coat, (FOOTING, from.0, from.1), (top, to.0, to.1))
    };
    pave(ASPHALT, (-260.0, -32.0), (-30.0, -23.0), 0.12);
    pave(ASPHALT, (-104.0, -900.0), (-97.0, 130.0), 0.1);
    pave(CONCRETE.shaded(0.85), (-150.0, 70.0), (-104.0, 135.0), 0.15);
    pave(CONCRETE.shaded(0.85), (-330.0, -150.0), (-250.0, -10.0), 0.15);

    model.vessel(WHITE, vec3(2.0, -128.0, 118.0), 8.0, 16.0);
    model.lattice(GIRDER, vec3(0.0, -128.0, 118.0), 8.0, [5.5, 5.5], 1, 0.6);
    for z in [78.0, 86.0, 94.0] {
        model.vessel(WHITE, vec3(-1.0, -120.0, z), 2.6, 17.0);
    }
    model.beam(STEEL, vec3(0.8, -112.0, 90.0), vec3(0.8, -30.0, 20.0), 0.7);

    let water = vec3(0.0, -170.0, -120.0);
    model.lattice(WHITE.shaded(0.7), water, 36.0, [5.0, 2.8], 4, 0.55);
    model.vessel(WHITE, water + Vec3::X * 33.0, 6.0, 13.0);

    let gable = |z: f32, side: f32| {
        [(0.0, 0.0), (0.0, 20.0), (15.0, 20.0), (19.0, 0.0)].map(|(x, y)| vec3(x, -295.0 + side * y, z))
    };
    for side in [-1.0, 1.0] {
        model.prism(WHITE.shaded(0.85), gable(-140.0, side), gable(-50.0, side));
    }
    model.block(GIRDER, (0.0, -308.0, -51.0), (13.0, -282.0, -49.8));
    model.block(Coat(Surface::Paint, vec3(0.01, 0.04, 0.16)), (11.0, -276.0, -140.1), (13.5, -274.9, -49.9));
}
