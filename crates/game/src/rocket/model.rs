//! Builds meshes from turned outlines, beams and blocks. The axis of turning, and "up", is x.

use super::chance;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use std::f32::consts::TAU;
use std::ops::Range;

/// How far apart panel seams are, in metres, along a hull and across a floor.
const PANEL: f32 = 2.4;
const SLAB: f32 = 8.0;
/// An outline that bends by more than this has an edge there.
const CREASE: f32 = 0.55;
/// Where the panel texture has no seam.
const PLAIN: Vec2 = Vec2::splat(0.5);
pub const ROUND: Range<f32> = 0.0..TAU;

/// One mesh and one material each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Paint,
    Matt,
    Metal,
    Foil,
}

/// A surface and its colour, in linear light.
#[derive(Clone, Copy)]
pub struct Coat(pub Surface, pub Vec3);

#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub colour: Vec4,
}

/// Four-sided faces.
#[derive(Default)]
pub struct Faces(pub Vec<[Corner; 4]>);

#[derive(Default)]
pub struct Model {
    /// In the order of [`Surface`].
    pub surfaces: [Faces; 4],
    /// Where whatever is added next is put.
    pub at: Transform,
}

impl Coat {
    pub fn shaded(self, by: f32) -> Self {
        Self(self.0, self.1 * by)
    }
}

/// The point at `angle` from y toward z.
pub fn around(x: f32, radius: f32, angle: f32) -> Vec3 {
    Vec3::new(x, radius * angle.cos(), radius * angle.sin())
}

impl Faces {
    pub fn mesh(&self) -> Mesh {
        let corners = || self.0.iter().flatten();
        let facing = |(face, [a, b, c, d]): (u32, &[Corner; 4])| {
            let forward = (c.position - a.position).cross(d.position - b.position).dot(a.normal + c.normal) > 0.0;
            if forward { [0, 1, 2, 0, 2, 3] } else { [0, 2, 1, 0, 3, 2] }.map(|corner| 4 * face + corner)
        };
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                corners().map(|corner| corner.position).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, corners().map(|corner| corner.normal).collect::<Vec<_>>())
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners().map(|corner| corner.uv).collect::<Vec<_>>())
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, corners().map(|corner| corner.colour).collect::<Vec<_>>())
            .with_inserted_indices(Indices::U32((0..).zip(&self.0).flat_map(facing).collect()))
    }
}

impl Model {
    fn add(&mut self, surface: Surface, corners: [Corner; 4]) {
        let placed = |corner: Corner| Corner {
            position: self.at.transform_point(corner.position),
            normal: self.at.rotation * corner.normal,
            ..corner
        };
        self.surfaces[surface as usize].0.push(corners.map(placed));
    }

    /// A face without seams, with a normal for each corner.
    pub fn face(&mut self, Coat(surface, colour): Coat, corners: [(Vec3, Vec3); 4]) {
        self.add(
            surface,
            corners.map(|(position, normal)| Corner { position, normal, uv: PLAIN, colour: colour.extend(1.0) }),
        );
    }

    /// An outline of (x, radius) turned through `arc`. Going down the outline, its left is the inside.
    pub fn turn(&mut self, Coat(surface, colour): Coat, outline: &[Vec2], arc: Range<f32>) {
        self.turn_shaded(surface, outline, arc, |_| colour);
    }

    /// The same, with a colour for each point of the outline.
    pub fn turn_shaded(&mut self, surface: Surface, outline: &[Vec2], arc: Range<f32>, colour: impl Fn(Vec2) -> Vec3) {
        let widest = outline.iter().fold(0.0, |widest, point| point.y.max(widest));
        let (sweep, panels) = (arc.end - arc.start, (TAU * widest / PANEL / 2.0).round().max(1.0) * 2.0);
        let sides = ((20.0 + 24.0 * widest).min(72.0) * sweep / TAU).ceil();
        let normals: Vec<Vec2> =
            outline.windows(2).map(|pair| (pair[0] - pair[1]).perp().normalize_or_zero()).collect();
        for (at, pair) in outline.windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
            let blend = |beside: usize| {
                let other = normals.get(beside).filter(|other| other.dot(normals[at]) > CREASE.cos());
                (normals[at] + other.copied().unwrap_or_default()).normalize()
            };
            let ends = [(pair[0], blend(at.wrapping_sub(1))), (pair[1], blend(at + 1))];
            let is_wall = normals[at].y.abs() > 0.2 && widest > 0.8;
            for side in 0..sides as u32 {
                let corner = |(end, step): (usize, u32)| {
                    let ((point, normal), angle) = (ends[end], arc.start + sweep * (side + step) as f32 / sides);
                    let uv = if is_wall { Vec2::new(panels * angle / TAU + 0.5, point.x / PANEL) } else { PLAIN };
                    let (position, normal) = (around(point.x, point.y, angle), around(normal.x, normal.y, angle));
                    Corner { position, normal, uv, colour: colour(point).extend(1.0) }
                };
                let mut corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(corner);
                if surface == Surface::Foil {
                    let seed = at as u32 * 97 + side;
                    let crinkle = Vec3::from_array([0, 1, 2].map(|salt| 0.5 * (chance(seed, salt) - 0.5)));
                    corners.iter_mut().for_each(|corner| corner.normal = (corner.normal + crinkle).normalize());
                }
                self.add(surface, corners);
            }
        }
    }

    /// A solid with two four-sided ends, whose corners go round in the same order.
    pub fn prism(&mut self, Coat(surface, colour): Coat, near: [Vec3; 4], far: [Vec3; 4]) {
        let middle = near.iter().chain(&far).sum::<Vec3>() / 8.0;
        let sides = (0..4).map(|at| [near[at], near[(at + 1) % 4], far[(at + 1) % 4], far[at]]);
        for face in sides.chain([near, far]) {
            let area = (face[2] - face[0]).cross(face[3] - face[1]);
            let Some(normal) = area.try_normalize() else { continue };
            let normal = normal * normal.dot(face.iter().sum::<Vec3>() / 4.0 - middle).signum();
            let is_floor = surface == Surface::Matt && normal.x > 0.99 && area.length() > 2.0 * SLAB * SLAB;
            let uv = |position: Vec3| if is_floor { position.yz() / SLAB } else { PLAIN };
            self.add(
                surface,
                face.map(|position| Corner { position, normal, uv: uv(position), colour: colour.extend(1.0) }),
            );
        }
    }

    /// Between two opposite corners.
    pub fn block(&mut self, coat: Coat, a: impl Into<Vec3>, b: impl Into<Vec3>) {
        let (a, b) = (a.into(), b.into());
        let end = |x| [(a.y, a.z), (b.y, a.z), (b.y, b.z), (a.y, b.z)].map(|(y, z)| Vec3::new(x, y, z));
        self.prism(coat, end(a.x), end(b.x));
    }

    pub fn beam(&mut self, coat: Coat, from: Vec3, to: Vec3, thickness: f32) {
        let (u, v) = (to - from).normalize_or(Vec3::X).any_orthonormal_pair();
        let end = |at: Vec3| [u + v, u - v, -u - v, v - u].map(|out| at + out * thickness / 2.0);
        self.prism(coat, end(from), end(to));
    }

    /// A cylinder with domed ends, standing on `foot`. If it is as tall as it is wide, it is a sphere.
    pub fn vessel(&mut self, coat: Coat, foot: Vec3, radius: f32, height: f32) {
        let point = |step: i32| {
            let (centre, step) = if step <= 6 { (height - radius, step) } else { (radius, step - 1) };
            Vec2::new(centre, 0.0) + Vec2::from_angle(step as f32 * TAU / 24.0) * radius
        };
        let before = self.at;
        self.at = before * Transform::from_translation(foot);
        self.turn(coat, &(0..=13).map(point).collect::<Vec<_>>(), ROUND);
        self.at = before;
    }
}
