//! A launch complex at each pad, sized for the rocket that stood on it. Nothing collides with it.
//!
//! Its axes are those of that rocket: x up, y south and z east.

mod grounds;
mod runway;
mod tower;

use super::Workshop;
use super::model::{Coat, Model, Surface, rolled};
use crate::eye::{Eye, wide, wide_turn};
use crate::frame::Phase;
use crate::scenery::Daylight;
use crate::session::{Opened, Session};
use bevy::prelude::*;
use std::f32::consts::PI;
use tower::Tower;
use worldline_craft::{Part, Structure};
use worldline_flight::Rest;
use worldline_orbit::{BodyId, Hull, Rotation};
use worldline_planet::Place;
use worldline_sim::{Simulation, What};

const CONCRETE: Coat = Coat(Surface::Concrete, Vec3::new(0.3, 0.29, 0.265));
const ASPHALT: Coat = Coat(Surface::Matt, Vec3::new(0.075, 0.075, 0.08));
const GIRDER: Coat = Coat(Surface::Paint, Vec3::new(0.085, 0.09, 0.1));
const RED: Coat = Coat(Surface::Paint, Vec3::new(0.33, 0.04, 0.022));
const LAMP: Coat = Coat(Surface::Lamp, Vec3::new(0.9, 0.75, 0.5));
/// Paving stands this far above the ground, and reaches as far below it as the ground's mesh may sag.
const PAVING: f32 = 0.25;
const FOOTING: f32 = -2.0;
/// Farther than this a complex is a speck.
const RANGE: f64 = 80e3;
/// What each floodlight sheds on the rocket, and from how near they are seen to.
const FLOODLIGHT_LUX: f32 = 2200.0;
const FLOODLIT_RANGE: f32 = 1500.0;
/// The seconds in which arms swing clear.
const SWING: f32 = 2.5;

/// By its place among the simulation's pads.
#[derive(Component)]
struct Complex(usize);

/// A child of a [`Complex`].
#[derive(Component)]
enum Fixture {
    Arm,
    Floodlight,
}

/// What a complex is built to suit.
struct Rocket<'a> {
    structure: &'a Structure,
    /// The x of the ground, in its axes.
    ground: f32,
    height: f32,
    /// From its axis to its widest point.
    reach: f32,
    /// The height of its crew above the ground.
    cabin: Option<f32>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (build, place, runway::show).chain().in_set(Phase::Place));
}

/// Where a place on the ground is from the eye, with x up and z east.
pub fn ground_frame(simulation: &Simulation, eye: &Eye, (body, place): (BodyId, Place)) -> Transform {
    let (system, now) = (simulation.system(), simulation.now());
    let turn = system.body(body).spin.at(now).inertial_from_fixed;
    let attitude: Rotation<_, Hull> = Rotation::from_x_and_z(place.up(), place.east());
    let translation = eye.translation(system, now, body, turn * system.body(body).shape.position(place));
    Transform::from_translation(translation).with_rotation(wide_turn(turn * attitude).as_quat())
}

/// The pad that a place is over.
pub fn pad_at(simulation: &Simulation, (body, place): (BodyId, Place)) -> Option<(BodyId, Place)> {
    let radius = simulation.system().body(body).shape.radii.max();
    simulation.pads().iter().copied().find(|pad| pad.0 == body && pad.1.up().angle_to(place.up()) * radius < 40.0)
}

/// The seconds since a rocket last left the pad, unless one stands on it.
fn vacant_for(session: &Session, pad: (BodyId, Place)) -> Option<f32> {
    let simulation = &session.simulation;
    let is_here = |body, place: Place| body == pad.0 && place.up().angle_to(pad.1.up()) < 1e-5;
    let mut waiting = simulation.fleet().filter(|craft| craft.is_clamped());
    if waiting.any(|craft| is_here(craft.center(), session.situation(craft).place())) {
        return None;
    }
    let left =
        simulation.events().iter().rfind(|event| event.what == What::Liftoff && is_here(event.center, event.place));
    Some(left.map_or(f32::INFINITY, |event| simulation.now().seconds_since(event.time) as f32))
}

fn build(
    mut commands: Commands,
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    eye: Res<Eye>,
    built: Query<(Entity, &Complex)>,
    mut workshop: Workshop,
    mut count: Local<usize>,
) {
    let simulation = &session.simulation;
    let recounted = std::mem::replace(&mut *count, simulation.pads().len()) != simulation.pads().len();
    let renewed = opened.read().count() > 0 || recounted;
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
            erect(&mut commands.spawn(Complex(index)), &mut workshop, &Rocket::new(rocket), first_here);
        }
    }
}

fn place(
    (session, eye, daylight): (Res<Session>, Res<Eye>, Res<Daylight>),
    mut built: Query<(&Complex, &mut Transform, &Children)>,
    mut fixtures: Query<(&Fixture, &mut Transform, &mut Visibility), Without<Complex>>,
) {
    for (Complex(index), mut transform, children) in &mut built {
        let pad = session.simulation.pads()[*index];
        *transform = ground_frame(&session.simulation, &eye, pad);
        let distance = transform.translation.length();
        let vacant = (distance < 4.0 * FLOODLIT_RANGE).then(|| vacant_for(&session, pad)).flatten();
        let swung = vacant.map_or(0.0, |seconds| (seconds / SWING).min(1.0));
        let floodlit = distance < FLOODLIT_RANGE && daylight.to_sun.dot(*transform.right()) < 0.06;
        let mut fixtures = fixtures.iter_many_mut(children);
        while let Some((fixture, mut transform, mut visibility)) = fixtures.fetch_next() {
            match fixture {
                Fixture::Arm => {
                    transform.rotation = Quat::from_rotation_x(1.3 * swung * swung * (3.0 - 2.0 * swung) - PI / 2.0)
                }
                Fixture::Floodlight => *visibility = if floodlit { Visibility::Inherited } else { Visibility::Hidden },
            }
        }
    }
}

impl<'a> Rocket<'a> {
    fn new(structure: &'a Structure) -> Self {
        let [low, high] = structure.bounds.map(|corner| wide(corner).as_vec3());
        let ground = low.x - Rest::MOUNT_HEIGHT as f32;
        let cabin = structure.parts().iter().find(|part| part.crew > 0).map(|part| part.centre().0.x as f32 - ground);
        Self {
            structure,
            ground,
            height: high.x - low.x,
            reach: low.yz().abs().max(high.yz().abs()).max_element(),
            cabin,
        }
    }

    /// The radius of the hull at a height above the ground, leaving out fins and liquid engines.
    fn girth(&self, height: f32) -> Option<f32> {
        let hull = self.structure.parts().iter().filter(|part| part.engine.as_ref().is_none_or(|engine| engine.solid));
        let radius = |part: &Part| {
            Some(
                part.shape.radius_at(f64::from(height + self.ground) - part.position.0.x)?
                    + part.position.0.yz().norm(),
            )
        };
        hull.filter_map(radius).reduce(f64::max).map(|radius| radius as f32)
    }
}

fn erect(site: &mut EntityCommands, workshop: &mut Workshop, rocket: &Rocket, with_buildings: bool) {
    let mut model = Model::default();
    grounds::apron(&mut model, rocket.reach);
    tower::mount(&mut model, rocket);
    if let Some(tower) = Tower::beside(rocket) {
        let north = rolled(-PI / 2.0);
        model.within(north, |model| tower.build(model));
        for (hinge, arm) in tower.arms(rocket) {
            site.with_child((Fixture::Arm, workshop.mould(&arm), Transform::from_translation(north * hinge)));
        }
    }
    if with_buildings {
        grounds::buildings(&mut model, rocket.height);
    }
    site.insert(workshop.mould(&model));
    for head in grounds::floodlights(rocket.reach) {
        let target = Vec3::X * (Rest::MOUNT_HEIGHT as f32 + 0.6 * rocket.height);
        let (intensity, range) =
            (4.0 * PI * FLOODLIGHT_LUX * head.distance_squared(target), 8.0 * head.distance(target));
        let lamp = SpotLight { intensity, range, inner_angle: 0.25, outer_angle: 0.85, ..default() };
        let aim = Transform::from_translation(head.lerp(target, 0.04)).looking_at(target, Vec3::X);
        site.with_child((Fixture::Floodlight, lamp, aim, Visibility::Hidden));
    }
}
