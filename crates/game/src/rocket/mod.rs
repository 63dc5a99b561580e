//! Craft on screen, with their exhaust, their launch pads and their smoke.

mod canopy;
mod flame;
mod joint;
mod model;
mod pad;
mod parts;
mod plume;
mod pose;
mod skin;
mod smoke;
#[cfg(test)]
mod tests;
mod workshop;

pub use canopy::trail;
pub use skin::Tint;
pub use workshop::{PartModel, Workshop};

use crate::eye::{Eye, wide, wide_turn};
use crate::frame::Phase;
use crate::session::Session;
use bevy::prelude::*;
use std::collections::HashSet;
use worldline_orbit::{Instant, Vector};
use worldline_sim::{Craft, CraftId};

/// A thing is not drawn from farther away than this many times its size.
const RANGE: f64 = 4000.0;

/// The model of one craft, in the craft's own axes. A new structure, as after staging or docking, replaces it.
#[derive(Component)]
struct Hull {
    craft: CraftId,
    structure: u64,
    /// The moment for which its parts were last posed.
    posed: Option<Instant>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<workshop::Shelf>().add_plugins((skin::plugin, flame::plugin, pad::plugin, smoke::plugin));
    app.add_systems(
        Update,
        (build, place, pose::follow, joint::articulate, plume::burn, canopy::fly, smoke::drift)
            .chain()
            .in_set(Phase::Place),
    );
}

fn install_shader(app: &mut App, handle: &Handle<Shader>, name: &str, built_in: &str) {
    let shader = Shader::from_wgsl(crate::scenery::read_shader(name, built_in), name.to_owned());
    app.world_mut().resource_mut::<Assets<Shader>>().insert(handle, shader).expect("a uuid is always a valid id");
}

/// From the eye to the craft's origin.
fn offset(session: &Session, eye: &Eye, craft: &Craft) -> Vector {
    let simulation = &session.simulation;
    eye.offset(simulation.system(), simulation.now(), craft.center(), session.locate(craft, Vector::ZERO))
}

fn build(
    mut commands: Commands,
    session: Res<Session>,
    eye: Res<Eye>,
    hulls: Query<(Entity, &Hull)>,
    mut workshop: Workshop,
    mut burners: flame::Burners,
) {
    let visible =
        |craft: &&Craft| !craft.is_gone() && offset(&session, &eye, craft).norm() < RANGE * craft.vehicle.reach();
    let key = |craft: &Craft| (craft.id, craft.vehicle.structure().digest());
    let wanted: Vec<&Craft> = session.simulation.fleet().filter(visible).collect();
    let mut missing: HashSet<_> = wanted.iter().map(|craft| key(craft)).collect();
    for (entity, hull) in &hulls {
        if !missing.remove(&(hull.craft, hull.structure)) {
            commands.entity(entity).despawn();
        }
    }
    for craft in wanted.into_iter().filter(|craft| missing.contains(&key(craft))) {
        let structure = craft.vehicle.structure();
        let mut hull = workshop.parts(&mut commands, structure.parts());
        hull.insert(Hull { craft: craft.id, structure: structure.digest(), posed: None });
        plume::fit(&mut hull, &mut burners, structure);
        canopy::fit(&mut hull, &mut workshop, structure);
    }
}

fn place(session: Res<Session>, eye: Res<Eye>, mut hulls: Query<(&Hull, &mut Transform)>) {
    for (hull, mut transform) in &mut hulls {
        let Some(craft) = session.simulation.craft(hull.craft) else { continue };
        transform.translation = wide(offset(&session, &eye, craft)).as_vec3();
        transform.rotation = wide_turn(session.situation(craft).rigid.attitude).as_quat();
    }
}

/// A number from 0 to 1 that depends only on `seed` and `salt`.
fn chance(seed: u32, salt: u32) -> f32 {
    let mixed = (seed.wrapping_mul(0x9e37_79b9) ^ salt.wrapping_mul(0x85eb_ca6b)).wrapping_add(0x27d4_eb2f);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
    let mixed = (mixed ^ (mixed >> 12)).wrapping_mul(0x297a_2d39);
    (mixed >> 8) as f32 / (1 << 24) as f32
}
