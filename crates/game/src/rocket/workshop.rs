//! Turns parts and models into entities. Parts that look alike share their meshes.

use super::joint::{Joint, Pose};
use super::model::Model;
use super::parts::{Kit, Setting, placement};
use super::skin::{Heat, Skins, Tint};
use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use std::collections::HashMap;
use worldline_craft::Part;
use worldline_orbit::{Rotation, Vector};

/// The shelf is cleared when it holds this many looks. Meshes that are in use live on.
const SHELF_ROOM: usize = 400;

/// One part of a model, by its place among those that the model was made from.
#[derive(Component, Clone, Copy)]
pub struct PartModel {
    pub index: usize,
}

/// The pieces of each look that has been built.
#[derive(Resource, Default)]
pub struct Shelf(HashMap<String, Pieces>);

/// The meshes of one part, each with the joint that moves it.
type Pieces = Vec<(Option<Joint>, Handle<Mesh>)>;

#[derive(SystemParam)]
pub struct Workshop<'w> {
    skins: Res<'w, Skins>,
    shelf: ResMut<'w, Shelf>,
    meshes: ResMut<'w, Assets<Mesh>>,
}

/// All that its meshes can depend on: the part with nothing to say which it is or where.
fn look(part: &Part, setting: &Setting) -> String {
    let (position, outward, turn) = (Vector::ZERO, Vector::ZERO, Rotation::by(Vector::ZERO));
    let (id, groups) = default();
    let nameless = Part {
        number: 0,
        entry: 0,
        id,
        parent: None,
        feeds: None,
        stage: None,
        groups,
        position,
        outward,
        turn,
        ..part.clone()
    };
    format!("{nameless:?}{setting:?}")
}

impl Workshop<'_> {
    /// A model in the craft's axes, with a child for each part. Whatever starts deployed is shown so.
    pub fn parts<'a>(&mut self, commands: &'a mut Commands, parts: &[Part]) -> EntityCommands<'a> {
        if self.shelf.0.len() > SHELF_ROOM {
            self.shelf.0.clear();
        }
        let root = commands.spawn((Transform::default(), Visibility::default(), Tint::Plain)).id();
        for (index, (part, setting)) in parts.iter().zip(Setting::all(parts)).enumerate() {
            let pieces = self.shelf.0.entry(look(part, &setting)).or_insert_with(|| {
                Kit::of(part, &setting)
                    .pieces()
                    .map(|(joint, model)| (joint, self.meshes.add(model.faces.mesh())))
                    .collect()
            });
            let pose = Pose { out: f32::from(part.starts_on && part.stage.is_none()), ..default() };
            let state = (pose, Tint::Plain, Heat::default());
            let owner = commands
                .spawn((PartModel { index }, state, placement(part), Visibility::default(), ChildOf(root)))
                .id();
            for (joint, mesh) in pieces {
                let look = (Mesh3d(mesh.clone()), MeshMaterial3d(self.skins.solid.clone()), MeshTag(0));
                let mut piece = commands.spawn((look, ChildOf(owner)));
                if let Some(joint) = joint {
                    piece.insert((*joint, joint.place(&pose)));
                }
            }
        }
        commands.entity(root)
    }

    /// As [`Self::mould`], for a model that is always the same and is built once.
    pub(super) fn stock(&mut self, name: &str, build: fn(&mut Model)) -> impl Bundle + use<> {
        let mesh = || vec![(None, self.meshes.add(Model::of(build).faces.mesh()))];
        (
            Mesh3d(self.shelf.0.entry(name.into()).or_insert_with(mesh)[0].1.clone()),
            MeshMaterial3d(self.skins.solid.clone()),
        )
    }

    /// What an entity needs to show the model.
    pub(super) fn mould(&mut self, model: &Model) -> impl Bundle + Clone + use<> {
        (Mesh3d(self.meshes.add(model.faces.mesh())), MeshMaterial3d(self.skins.solid.clone()))
    }
}
