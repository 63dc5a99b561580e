//! The round hall that the shop is in: its floor, its bays and its lamp, with a turntable and a figure for scale.

use super::Shop;
use crate::eye::wide;
use crate::scenery::Indoors;
use crate::screen::{Screen, View};
use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;
use worldline_orbit::Vector;

/// In metres. The hall grows if the eye would leave it.
const RADIUS: f32 = 230.0;
const HEIGHT: f32 = 210.0;
const BAYS: u16 = 28;
/// In linear light, where 1 is about white.
const FLOOR: Vec3 = Vec3::new(0.085, 0.105, 0.14);
const WALL: Vec3 = Vec3::new(0.085, 0.118, 0.175);
const WINDOW: Vec3 = Vec3::new(0.2, 0.29, 0.43);
const LAMP: Vec3 = Vec3::new(1.0, 0.62, 0.25);

/// Each has y up, and is turned to stand along the craft's axis.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Fixture {
    Building,
    Turntable,
    Figure,
}

/// Triangles, with a colour at each corner.
#[derive(Default)]
struct Faces {
    corners: Vec<Vec3>,
    colours: Vec<Vec4>,
}

impl Faces {
    /// Between two rings round the axis, each a radius and a height. `across` is in bays.
    fn band(&mut self, across: Range<f32>, rings: [(f32, f32); 2], colours: [Vec3; 2]) {
        for (along, ring) in [(0.0, 0), (1.0, 0), (1.0, 1), (0.0, 0), (1.0, 1), (0.0, 1)] {
            let (radius, height) = rings[ring];
            let round = Vec2::from_angle(across.start.lerp(across.end, along) * TAU / f32::from(BAYS)) * radius;
            self.corners.push(Vec3::new(round.x, height, round.y));
            self.colours.push(colours[ring].extend(1.0));
        }
    }

    /// Part of the wall. `layer` brings it in front of those with a lower one.
    fn panel(&mut self, across: Range<f32>, up: Range<f32>, layer: f32, colours: [Vec3; 2]) {
        self.band(across, [up.start, up.end].map(|height| (RADIUS - 2.0 * layer, height)), colours);
    }

    fn bay(&mut self, bay: f32) {
        let span = |from: f32, to: f32| bay + from..bay + to;
        self.panel(span(0.0, 1.0), -1.0..45.0, 0.0, [WALL * 0.8, WALL]);
        self.panel(span(0.0, 1.0), 45.0..HEIGHT, 0.0, [WALL, WALL * 0.3]);
        self.panel(span(-0.06, 0.06), 0.0..HEIGHT, 3.0, [WALL * 0.62, WALL * 0.28]);
        self.panel(span(0.3, 0.7), 0.0..11.0, 1.0, [WALL * 0.6, WALL * 0.66]);
        self.panel(span(0.46, 0.54), 12.0..12.6, 1.0, [LAMP; 2]);
        self.band(span(0.0, 1.0), [(RADIUS, HEIGHT), (0.0, 1.2 * HEIGHT)], [WALL * 0.3, WALL * 0.2]);
        for deck in 0..6u8 {
            let (foot, dim) = (20.0 + 28.0 * f32::from(deck), 1.0 - 0.12 * f32::from(deck));
            self.panel(span(0.0, 1.0), foot..foot + 1.6, 2.0, [WALL * 0.6 * dim; 2]);
            for pane in [0.17, 0.34, 0.51, 0.68] {
                self.panel(
                    span(pane, pane + 0.15),
                    foot + 6.0..foot + 24.0,
                    1.0,
                    [WINDOW * 0.62 * dim, WINDOW * 0.8 * dim],
                );
            }
        }
    }

    fn walls() -> Mesh {
        let mut walls = Self::default();
        (0..BAYS).for_each(|bay| walls.bay(bay.into()));
        walls.mesh()
    }

    /// Rings of slabs that grow outward, so that it has a pattern at the scale of any craft.
    fn floor() -> Mesh {
        let (mut floor, radius) = (Self::default(), |ring: u16| RADIUS * 0.8f32.powi(ring.into()));
        for (ring, bay) in (0..28).flat_map(|ring| (0..BAYS).map(move |bay| (ring, bay))) {
            let (shade, bay) = (if (ring + bay) % 2 == 0 { 1.0 } else { 0.92 }, f32::from(bay));
            floor.band(bay..bay + 1.0, [(radius(ring + 1), 0.0), (radius(ring), 0.0)], [FLOOR * shade; 2]);
        }
        floor.mesh()
    }

    fn mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; self.corners.len()])
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.corners)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
    }
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Stores<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

fn matt(red: f32, green: f32, blue: f32) -> StandardMaterial {
    StandardMaterial {
        base_color: Color::linear_rgb(red, green, blue),
        perceptual_roughness: 0.9,
        reflectance: 0.1,
        ..default()
    }
}

fn build(commands: &mut Commands, stores: &mut Stores) {
    let floor = StandardMaterial { cull_mode: None, ..matt(1.0, 1.0, 1.0) };
    let walls = StandardMaterial { unlit: true, cull_mode: None, ..default() };
    let disc = |radius, height| Cylinder::new(radius, height).mesh().resolution(96).build();
    let mut pieces = vec![
        (Fixture::Building, Faces::walls(), walls, Transform::IDENTITY),
        (Fixture::Building, Faces::floor(), floor, Transform::IDENTITY),
        (Fixture::Turntable, disc(1.0, 0.02), matt(0.75, 0.42, 0.06), Transform::IDENTITY),
        (Fixture::Turntable, disc(0.96, 0.026), matt(0.04, 0.05, 0.07), Transform::IDENTITY),
    ];
    // Someone 1.8 m tall: the radius and the two ends of each limb.
    let (overalls, skin, helmet) = (matt(0.7, 0.2, 0.03), matt(0.42, 0.26, 0.18), matt(0.8, 0.8, 0.8));
    let limbs = [1.0, -1.0].into_iter().flat_map(|side| {
        [
            (0.085, [0.12 * side, 0.08], [0.09 * side, 0.92], &overalls),
            (0.115, [0.06 * side, 0.98], [0.08 * side, 1.38], &overalls),
            (0.052, [0.22 * side, 1.42], [0.29 * side, 0.86], &overalls),
        ]
    });
    for (radius, from, to, material) in
        limbs.chain([(0.09, [0.0, 1.58], [0.0, 1.66], &skin), (0.108, [0.0, 1.69], [0.0, 1.7], &helmet)])
    {
        let [from, to] = [from, to].map(|[x, y]: [f32; 2]| Vec3::new(x, y, 0.0));
        let place = Transform::from_translation(from.midpoint(to))
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()));
        pieces.push((Fixture::Figure, Capsule3d::new(radius, from.distance(to)).into(), material.clone(), place));
    }
    for (fixture, mesh, material, transform) in pieces {
        let look = (Mesh3d(stores.meshes.add(mesh)), MeshMaterial3d(stores.materials.add(material)), transform);
        let holder = commands.spawn((fixture, Transform::IDENTITY, Visibility::Hidden)).id();
        commands.spawn((look, ChildOf(holder))).insert_if(NotShadowCaster, || fixture == Fixture::Building);
    }
}

pub fn place(
    mut commands: Commands,
    (shop, screen): (Res<Shop>, Res<Screen>),
    mut stores: Stores,
    mut fixtures: Query<(&Fixture, &mut Transform, &mut Visibility)>,
    mut indoors: ResMut<Indoors>,
) {
    let (viewpoint, is_open) = (&shop.viewpoint, screen.view == View::Shop);
    if fixtures.is_empty() {
        build(&mut commands, &mut stores);
    }
    // Over the left shoulder, from wherever the craft is looked at.
    let outward = wide(viewpoint.eye.across(Vector::X)).as_vec3().normalize_or(Vec3::Y);
    let to_lamp = (Vec3::X * 0.8 + outward * 0.7 + outward.cross(Vec3::X) * 0.6).normalize();
    indoors.0 = is_open.then_some((Vec3::X, to_lamp));

    let (floor, stand) = (Vector::X * viewpoint.floor, viewpoint.stand());
    let upright = Transform::from_translation(wide(viewpoint.offset(floor)).as_vec3())
        .with_rotation(Quat::from_rotation_z(-FRAC_PI_2));
    let growth = (1.25 * (viewpoint.eye - floor).norm() as f32 / HEIGHT).max(1.0);
    for (fixture, mut transform, mut visibility) in &mut fixtures {
        visibility.set_if_neq(if is_open { Visibility::Inherited } else { Visibility::Hidden });
        *transform = match fixture {
            Fixture::Building => upright.with_scale(Vec3::splat(growth)),
            Fixture::Turntable => upright.with_scale(Vec3::splat(stand as f32)),
            Fixture::Figure => {
                upright * Transform::from_xyz(0.0, 0.0, stand as f32 + 0.9).with_rotation(Quat::from_rotation_y(1.2))
            }
        };
    }
}
