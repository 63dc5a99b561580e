//! Craft on screen, with their exhaust, their launch pads and their smoke.

mod livery;
mod model;
mod pad;
mod parts;
mod plume;
mod smoke;
mod surfaces;

use crate::eye::{Eye, wide, wide_turn};
use crate::frame::Phase;
use crate::session::Session;
use bevy::prelude::*;
use std::collections::HashSet;
use surfaces::Workshop;
use worldline_orbit::Vector;
use worldline_sim::{Craft, CraftId, Status};

/// A thing is not drawn from farther away than this many times its size.
const RANGE: f64 = 4000.0;

/// The model of one craft, in the craft's own axes. Staging changes the structure, and so replaces it.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
struct Hull {
    craft: CraftId,
    structure: u64,
}

pub fn plugin(app: &mut App) {
    app.add_plugins((surfaces::plugin, plume::plugin, pad::plugin, smoke::plugin));
    app.add_systems(Update, (build, place, plume::burn).chain().in_set(Phase::Place));
}

impl Hull {
    fn of(craft: &Craft) -> Self {
        Self { craft: craft.id, structure: craft.vehicle.structure().digest() }
    }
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
    mut nozzles: plume::Nozzles,
) {
    let visible = |craft: &&Craft| {
        craft.status() != Status::Destroyed && offset(&session, &eye, craft).norm() < RANGE * craft.vehicle.reach()
    };
    let wanted: Vec<&Craft> = session.simulation.fleet().filter(visible).collect();
    let mut missing: HashSet<Hull> = wanted.iter().map(|craft| Hull::of(craft)).collect();
    for (entity, hull) in &hulls {
        if !missing.remove(hull) {
            commands.entity(entity).despawn();
        }
    }
    for craft in wanted.into_iter().filter(|craft| missing.contains(&Hull::of(craft))) {
        let structure = craft.vehicle.structure();
        let mut hull = workshop.spawn(&mut commands, parts::model(structure.parts()));
        nozzles.fit(hull.insert(Hull::of(craft)), craft.id, structure);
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
