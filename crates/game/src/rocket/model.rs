//! Builds meshes from turned outlines, beams and blocks. The axis of turning, and "up", is x.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use std::f32::consts::TAU;
use std::ops::Range;

/// How far apart panel seams are, in metres. `skin.wgsl` has the same figure.
const PANEL: f32 = 2.4;
/// An outline that bends by more than this has an edge there.
const CREASE: f32 = 0.55;
pub const ROUND: Range<f32> = 0.0..TAU;

/// What a face is made of. `skin.wgsl` numbers them in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Paint,
    /// Paint, with seams and rivets.
    Panels,
    /// Paint, over stringers.
    Ribs,
    Matt,
    Metal,
    /// Metal, with seams and rivets.
    Plates,
    Foil,
    Foam,
    Tiles,
    SolarCells,
    Glass,
    Concrete,
    Cloth,
    /// Cooling tubes, side by side.
    Tubes,
    /// Glows while its engine burns, the more so the redder its colour.
    Furnace,
    Lamp,
}

/// A surface and its colour, in linear light.
#[derive(Clone, Copy)]
pub struct Coat(pub Surface, pub Vec3);

#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In metres across the surface.
    pub uv: Vec2,
    /// The last of the four is the [`Surface`].
    pub colour: Vec4,
}

/// Four-sided faces.
#[derive(Default)]
pub struct Faces(pub Vec<[Corner; 4]>);

#[derive(Default)]
pub struct Model {
    pub faces: Faces,
    /// Where whatever is added next is put.
    pub at: Transform,
}

impl Coat {
    pub fn shaded(self, by: f32) -> Self {
        Self(self.0, self.1 * by)
    }

    pub fn of(self, surface: Surface) -> Self {
        Self(surface, self.1)
    }
}

/// The point at `angle` from y toward z.
pub fn around(x: f32, radius: f32, angle: f32) -> Vec3 {
    Vec3::new(x, radius * angle.cos(), radius * angle.sin())
}

/// Puts the origin at `from`, with x toward `to`.
pub fn aimed(from: Vec3, to: Vec3) -> Transform {
    Transform::from_translation(from).with_rotation(Quat::from_rotation_arc(Vec3::X, (to - from).normalize_or(Vec3::X)))
}

/// Turned about x by `angle`, from y toward z.
pub fn rolled(angle: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_x(angle))
}

/// `count` angles, evenly spaced from `first`.
pub fn spokes(count: u32, first: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |spoke| first + TAU * spoke as f32 / count as f32)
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
    pub fn of(build: impl FnOnce(&mut Self)) -> Self {
        let mut model = Self::default();
        build(&mut model);
        model
    }

    /// Whatever `build` adds is moved by `place`.
    pub fn within(&mut self, place: Transform, build: impl FnOnce(&mut Self)) {
        let before = self.at;
        self.at = before * place;
        build(self);
        self.at = before;
    }

    /// Each corner is a position, a normal, a place on the surface and a colour.
    fn add(&mut self, surface: Surface, corners: [(Vec3, Vec3, Vec2, Vec3); 4]) {
        self.faces.0.push(corners.map(|(position, normal, uv, colour)| Corner {
            position: self.at.transform_point(position),
            normal: self.at.rotation * (normal / self.at.scale).normalize_or(Vec3::X),
            uv,
            colour: colour.extend(f32::from(surface as u8)),
        }));
    }

    /// A face with a normal for each corner.
    pub fn face(&mut self, Coat(surface, colour): Coat, corners: [(Vec3, Vec3); 4]) {
        let normal = corners[0].1;
        let across = normal.cross(Vec3::X).try_normalize().filter(|_| normal.x.abs() < 0.9).unwrap_or(Vec3::Y);
        let uv = |position: Vec3| Vec2::new(position.dot(across), position.dot(across.cross(normal)));
        self.add(surface, corners.map(|(position, normal)| (position, normal, uv(position), colour)));
    }

    /// A flat face that looks away from `behind`.
    pub fn sheet(&mut self, coat: Coat, corners: [Vec3; 4], behind: Vec3) {
        if let Some(normal) = (corners[2] - corners[0]).cross(corners[3] - corners[1]).try_normalize() {
            let normal = normal * normal.dot(corners.iter().sum::<Vec3>() / 4.0 - behind).signum();
            self.face(coat, corners.map(|corner| (corner, normal)));
        }
    }

    /// An outline of (x, radius) turned through `arc`. Going down the outline, its left is the inside.
    pub fn turn(&mut self, Coat(surface, colour): Coat, outline: &[Vec2], arc: Range<f32>) {
        self.turn_shaded(surface, outline, arc, |_| colour);
    }

    /// The same, with a colour for each point of the outline.
    pub fn turn_shaded(&mut self, surface: Surface, outline: &[Vec2], arc: Range<f32>, colour: impl Fn(Vec2) -> Vec3) {
        let widest = outline.iter().fold(0.0, |widest, point| point.y.max(widest));
        // A large hull is a whole number of panels round, so that its pattern meets itself.
        let girth = if widest > 0.6 { (TAU * widest / PANEL).round() * PANEL } else { TAU * widest };
        let sweep = arc.end - arc.start;
        let sides = ((6.0 + 42.0 * widest.sqrt()).min(96.0) * sweep / TAU).ceil();
        let normals: Vec<Vec2> =
            outline.windows(2).map(|pair| (pair[0] - pair[1]).perp().normalize_or_zero()).collect();
        for (at, pair) in outline.windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
            let blend = |beside: usize| {
                let other = normals.get(beside).filter(|other| other.dot(normals[at]) > CREASE.cos());
                (normals[at] + other.copied().unwrap_or_default()).normalize()
            };
            let ends = [(pair[0], blend(at.wrapping_sub(1))), (pair[1], blend(at + 1))];
            let is_wall = normals[at].y.abs() > 0.45;
            for side in 0..sides as u32 {
                let corner = |(end, step): (usize, u32)| {
                    let ((point, normal), angle) = (ends[end], arc.start + sweep * (side + step) as f32 / sides);
                    let position = around(point.x, point.y, angle);
                    let uv = if is_wall { Vec2::new(girth * angle / TAU, point.x) } else { position.yz() };
                    (position, around(normal.x, normal.y, angle), uv, colour(point))
                };
                self.add(surface, [(0, 0), (0, 1), (1, 1), (1, 0)].map(corner));
            }
        }
    }

    /// A whole turn of an outline that is given as pairs.
    pub fn lathe(&mut self, coat: Coat, outline: &[(f32, f32)]) {
        self.turn(coat, &outline.iter().map(|&point| point.into()).collect::<Vec<_>>(), ROUND);
    }

    /// A closed outline turned in `sides` flat steps, the first of which faces y. `coat` is given the row and the side.
    pub fn facets(&mut self, outline: &[(f32, f32)], sides: u32, coat: impl Fn(usize, u32) -> Coat) {
        let inside = Vec3::X * outline[0].0.midpoint(outline[outline.len() - 1].0);
        for (row, pair) in outline.windows(2).enumerate() {
            for side in 0..sides {
                let corner = |(end, step): (usize, f32)| {
                    around(pair[end].0, pair[end].1, TAU * (side as f32 + step) / sides as f32)
                };
                self.sheet(coat(row, side), [(0, -0.5), (0, 0.5), (1, 0.5), (1, -0.5)].map(corner), inside);
            }
        }
    }

    /// A solid with two four-sided ends, whose corners go round in the same order.
    pub fn prism(&mut self, coat: Coat, near: [Vec3; 4], far: [Vec3; 4]) {
        let middle = near.iter().chain(&far).sum::<Vec3>() / 8.0;
        let sides = (0..4).map(|at| [near[at], near[(at + 1) % 4], far[(at + 1) % 4], far[at]]);
        sides.chain([near, far]).for_each(|face| self.sheet(coat, face, middle));
    }

    /// Between two opposite corners.
    pub fn block(&mut self, coat: Coat, a: impl Into<Vec3>, b: impl Into<Vec3>) {
        let (a, b) = (a.into(), b.into());
        let end = |x| [(a.y, a.z), (b.y, a.z), (b.y, b.z), (a.y, b.z)].map(|(y, z)| Vec3::new(x, y, z));
        self.prism(coat, end(a.x), end(b.x));
    }

    /// Square in section.
    pub fn beam(&mut self, coat: Coat, from: Vec3, to: Vec3, thickness: f32) {
        let (u, v) = (to - from).normalize_or(Vec3::X).any_orthonormal_pair();
        let end = |at: Vec3| [u + v, u - v, -u - v, v - u].map(|out| at + out * thickness / 2.0);
        self.prism(coat, end(from), end(to));
    }

    /// Round in section, with flat ends.
    pub fn rod(&mut self, coat: Coat, from: Vec3, to: Vec3, radius: f32) {
        let length = from.distance(to);
        let outline = [(length, 0.0), (length, radius), (0.0, radius), (0.0, 0.0)];
        self.within(aimed(from, to), |model| model.lathe(coat, &outline));
    }

    /// Rods from each point to the next.
    pub fn pipe(&mut self, coat: Coat, points: &[Vec3], radius: f32) {
        for pair in points.windows(2) {
            let overlap = (pair[1] - pair[0]).normalize_or_zero() * 0.4 * radius;
            self.rod(coat, pair[0] - overlap, pair[1] + overlap, radius);
        }
    }

    /// A ring of round section, about the x axis.
    pub fn torus(&mut self, coat: Coat, centre: Vec2, thickness: f32) {
        let point = |step: u8| centre + Vec2::from_angle(f32::from(step) * TAU / 12.0) * thickness;
        self.turn(coat, &(0..=12).map(point).collect::<Vec<_>>(), ROUND);
    }

    /// A cylinder with domed ends, standing on `foot`. If it is as tall as it is wide, it is a sphere.
    pub fn vessel(&mut self, coat: Coat, foot: Vec3, radius: f32, height: f32) {
        let point = |step: i32| {
            let (centre, step) = if step <= 6 { (height - radius, step) } else { (radius, step - 1) };
            Vec2::new(centre, 0.0) + Vec2::from_angle(step as f32 * TAU / 24.0) * radius
        };
        let outline: Vec<Vec2> = (0..=13).map(point).collect();
        self.within(Transform::from_translation(foot), |model| model.turn(coat, &outline, ROUND));
    }

    /// A square frame of girders on `foot`, narrowing from the first of `half_widths` to the second.
    pub fn lattice(&mut self, coat: Coat, foot: Vec3, height: f32, half_widths: [f32; 2], storeys: u32, girder: f32) {
        let corner = |storey: u32, at: u32| {
            let share = storey as f32 / storeys as f32;
            let half = half_widths[0].lerp(half_widths[1], share);
            foot + around(height * share, half * 2f32.sqrt(), (at as f32 + 0.5) * TAU / 4.0)
        };
        for at in 0..4 {
            self.beam(coat, corner(0, at), corner(storeys, at), girder);
            for storey in 0..storeys {
                self.beam(coat, corner(storey + 1, at), corner(storey + 1, at + 1), 0.6 * girder);
                self.beam(coat, corner(storey, at + storey % 2), corner(storey + 1, at + 1 - storey % 2), 0.5 * girder);
            }
        }
    }
}
