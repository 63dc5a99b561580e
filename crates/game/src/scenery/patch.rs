//! One square of a body's cube-sphere: its mesh, and a finer tile of slopes and shoreline.

use super::horizon;
use super::texture::Texels;
use crate::eye::wide;
use bevy::math::{DVec2, DVec3, IVec2, Vec3, Vec4};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::ops::Range;
use worldline_orbit::{Fixed, Vector};
use worldline_planet::{Body, Ground, Place};

/// Quads along the edge of a full mesh.
pub const QUADS: usize = 32;
/// Texels along the edge of a tile. The outer ones lie on the patch's edges.
pub const TILE: usize = TEXELS_A_QUAD * QUADS + 1;
const TEXELS_A_QUAD: usize = 4;
/// A mesh can be drawn with every vertex, or every second, fourth or eighth.
pub const STRIDES: usize = 4;
const SIDE: usize = QUADS + 1;
/// Water in a patch up to this size is near enough for its waves to be more than shading.
const WAVY_SIZE: f64 = 400.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    face: u8,
    pub level: u8,
    x: u32,
    y: u32,
}

/// Position about the patch's centre, and height. `coarse` is the same on the parent's surface.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    fine: Vec4,
    coarse: Vec4,
}

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    /// In the body's own axes.
    pub centre: DVec3,
    pub radius: f64,
    pub heights: (f64, f64),
}

pub struct Patch {
    pub bounds: Bounds,
    pub vertices: Vec<Vertex>,
    /// The normal less the local vertical, and the signed root of the height above the water.
    pub tile: Vec<Vec4>,
    pub skylines: Texels,
    /// How far the mesh strays from its full self at each stride.
    pub errors: [f32; STRIDES],
    /// From 0 to 1: how much a closer look is likely to find. Plains and open water have little.
    pub interest: f64,
}

impl Key {
    pub fn roots() -> impl Iterator<Item = Self> {
        (0..6).map(|face| Self { face, level: 0, x: 0, y: 0 })
    }

    pub fn child(self, quadrant: usize) -> Self {
        let (x, y) = (2 * self.x + quadrant as u32 % 2, 2 * self.y + quadrant as u32 / 2);
        Self { level: self.level + 1, x, y, ..self }
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { level: self.level.checked_sub(1)?, x: self.x / 2, y: self.y / 2, ..self })
    }

    /// In patches of its own size from the corner of its face.
    pub fn corner(self) -> IVec2 {
        IVec2::new(self.x as i32, self.y as i32)
    }

    /// About the length of an edge.
    pub fn size(self, body: &Body) -> f64 {
        body.shape.equatorial_radius() * FRAC_PI_2 / f64::from(1u32 << self.level)
    }

    /// Where on the cube's face a point lies that is `share` of the way across the patch. The
    /// tangent keeps patches at a face's corner nearly as big as those in its middle.
    fn on_face(self, share: DVec2) -> DVec2 {
        let across = (DVec2::new(self.x.into(), self.y.into()) + share) / f64::from(1u32 << self.level);
        ((2.0 * across - 1.0) * FRAC_PI_4).map(f64::tan)
    }

    fn up(self, DVec2 { x, y }: DVec2) -> DVec3 {
        let mut axes = if self.face < 3 { [1.0, x, y] } else { [-1.0, y, x] };
        axes.rotate_right(usize::from(self.face % 3));
        DVec3::from(axes).normalize()
    }

    /// The vertical at a point that is `share` of the way across the patch.
    pub fn up_at(self, share: DVec2) -> DVec3 {
        self.up(self.on_face(share))
    }

    /// The verticals on a square grid with `steps` steps across the patch and `margin` more all round.
    fn grid(self, steps: usize, margin: usize) -> Vec<DVec3> {
        let line = |step: usize| self.on_face(DVec2::splat((step as f64 - margin as f64) / steps as f64));
        let lines: Vec<DVec2> = (0..=steps + 2 * margin).map(line).collect();
        lines.iter().flat_map(|row| lines.iter().map(|column| self.up(DVec2::new(column.x, row.y)))).collect()
    }

    /// The spacing of the tile's samples, which is the finest detail that it asks of the terrain.
    fn scale(self, body: &Body) -> f64 {
        self.size(body) / (TILE - 1) as f64
    }

    /// A guess from one sample, for a patch that is not yet built.
    pub fn estimate(self, body: &Body) -> Bounds {
        let (up, size) = (self.up_at(DVec2::splat(0.5)), self.size(body));
        let height = ground(body, up, self.scale(body)).surface();
        let highest = (height + 0.02 * size).min(body.terrain.highest());
        Bounds { centre: position(body, up, height), radius: 0.72 * size, heights: (height, highest) }
    }
}

pub fn ground(body: &Body, up: DVec3, scale: f64) -> Ground {
    body.terrain.at_scale(Vector::<Fixed>::from(up.to_array()), scale)
}

pub fn position(body: &Body, up: DVec3, altitude: f64) -> DVec3 {
    wide(body.shape.position(Place { latitude: up.z.atan2(up.x.hypot(up.y)), longitude: up.y.atan2(up.x), altitude }))
}

/// The point of a mesh drawn at `stride` that lies at a vertex of the full one.
fn between(corner: impl Fn(usize, usize) -> Vec4, stride: usize, x: usize, y: usize) -> Vec4 {
    let (left, low) = ((x / stride * stride).min(QUADS - stride), (y / stride * stride).min(QUADS - stride));
    let (u, v) = ((x - left) as f32 / stride as f32, (y - low) as f32 / stride as f32);
    let (first, last) = (corner(left, low), corner(left + stride, low + stride));
    let side = if u > v { corner(left + stride, low) } else { corner(left, low + stride) };
    first + (side - first) * u.max(v) + (last - side) * u.min(v)
}

impl Patch {
    pub fn build(body: &Body, key: Key) -> Self {
        const WIDE: usize = TILE + 2;
        let (ups, scale) = (key.grid(TILE - 1, 1), key.scale(body));
        let grounds: Vec<Ground> = ups.iter().map(|&up| ground(body, up, scale)).collect();
        let on_tile = |x: usize, y: usize| (y + 1) * WIDE + x + 1;

        let radius = body.shape.radii.mean();
        let point = |at: usize| ups[at] * (radius + grounds[at].surface());
        let texel = |at: usize| {
            let normal = (point(at + 1) - point(at - 1)).cross(point(at + WIDE) - point(at - WIDE)).normalize();
            let level = [at, at + 1, at - 1, at + WIDE, at - WIDE].into_iter().find_map(|near| grounds[near].water);
            let above = (grounds[at].height - level.unwrap_or(0.0)).abs().max(0.01).sqrt();
            let shore = if grounds[at].water.is_some() { -above } else { above };
            (normal - ups[at]).as_vec3().extend(shore as f32)
        };
        let tile: Vec<Vec4> = (0..TILE * TILE).map(|at| texel(on_tile(at % TILE, at / TILE))).collect();

        let middle = on_tile(TILE / 2, TILE / 2);
        let centre = position(body, ups[middle], grounds[middle].surface());
        let local = |up: DVec3, height: f64| (position(body, up, height) - centre).as_vec3().extend(height as f32);
        let on_mesh = |at: usize| on_tile(TEXELS_A_QUAD * (at % SIDE), TEXELS_A_QUAD * (at / SIDE));
        let fine: Vec<Vec4> = (0..SIDE * SIDE).map(on_mesh).map(|at| local(ups[at], grounds[at].surface())).collect();
        let parent = |up: DVec3| local(up, ground(body, up, 2.0 * scale).surface());
        let parent: Vec<Vec4> = key.grid(QUADS / 2, 0).into_iter().map(parent).collect();
        let coarse = |at: usize| between(|x, y| parent[y / 2 * (QUADS / 2 + 1) + x / 2], 2, at % SIDE, at / SIDE);
        let mut vertices: Vec<Vertex> =
            (0..SIDE * SIDE).map(|at| Vertex { fine: fine[at], coarse: coarse(at) }).collect();

        let wavy = key.size(body) < WAVY_SIZE && grounds.iter().any(|ground| ground.water.is_some());
        let waves = if wavy { (key.size(body) as f32 / 300.0).min(0.3) } else { 0.0 };
        let errors: [f32; STRIDES] = std::array::from_fn(|power| {
            let drawn = |at: usize| between(|x, y| fine[y * SIDE + x], 1 << power, at % SIDE, at / SIDE);
            let error = |at: usize| (drawn(at) - fine[at]).truncate().dot(ups[on_mesh(at)].as_vec3()).abs();
            (0..SIDE * SIDE).map(error).fold(waves * power as f32, f32::max)
        });
        // A skirt hangs from each edge and from the lines between quadrants, to close any gap to a neighbour.
        let drop = 2.0 * errors[STRIDES - 1] + 0.004 * key.size(body) as f32;
        for at in (0..6).flat_map(skirt_line) {
            let down = (ups[on_mesh(at)].as_vec3() * -drop).extend(0.0);
            vertices.push(Vertex { fine: vertices[at].fine + down, coarse: vertices[at].coarse + down });
        }

        let heights = grounds.iter().map(Ground::surface);
        let heights = heights.fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)));
        let radius = fine.iter().map(|vertex| Vec3::length(vertex.truncate())).fold(0.0, f32::max).into();
        let near_shore = tile.iter().any(|texel| (-2.0..1.0).contains(&texel.w));
        let steepest = tile.iter().map(|texel| texel.truncate().length()).fold(0.0, f32::max);
        // A big patch may look smooth only because its samples miss the hills, and it curves with the body.
        let rugged = (f64::from(steepest) / 0.15 + key.size(body) / 2e5).min(1.0);
        let interest = if near_shore { 1.0 } else { rugged.max(0.5 * f64::from(u8::from(wavy))) };

        let known = |place: IVec2| {
            let on_patch = place.min_element() >= 0 && place.max_element() <= horizon::STEPS;
            let texel = place * (TILE as i32 / horizon::STEPS);
            on_patch.then(|| grounds[on_tile(texel.x as usize, texel.y as usize)].surface())
        };
        let skylines = horizon::of_patch(body, key, scale, known);
        Self { bounds: Bounds { centre, radius, heights }, vertices, tile, skylines, errors, interest }
    }
}

/// The vertices along one of three rows and then three columns. Mirrored by `grid_place` in `ground.wgsl`.
fn skirt_line(line: usize) -> impl Iterator<Item = usize> {
    let fixed = line % 3 * QUADS / 2;
    (0..SIDE).map(move |along| if line < 3 { fixed * SIDE + along } else { along * SIDE + fixed })
}

/// The triangles of every patch, and for each stride where its four quadrants and then its whole lie among them.
pub fn triangles() -> (Vec<u16>, [[Range<u32>; 5]; STRIDES]) {
    const HALF: usize = QUADS / 2;
    let mut indices: Vec<u16> = Vec::new();
    let mut square = |stride: usize, left: usize, low: usize, side: usize| {
        let start = indices.len() as u32;
        let mut quad = |[a, b, c, d]: [usize; 4]| indices.extend([a, b, c, a, c, d].map(|index| index as u16));
        let steps = |from: usize| (from..from + side).step_by(stride);
        for at in steps(low).flat_map(|y| steps(left).map(move |x| y * SIDE + x)) {
            quad([at, at + stride, at + stride * (SIDE + 1), at + stride * SIDE]);
        }
        let edges =
            [(low / HALF, left), (3 + (left + side) / HALF, low), ((low + side) / HALF, left), (3 + left / HALF, low)];
        for (edge, (line, from)) in edges.into_iter().enumerate() {
            let top: Vec<usize> = skirt_line(line).collect();
            for step in steps(from) {
                let (a, b) = if edge < 2 { (step, step + stride) } else { (step + stride, step) };
                quad([top[b], top[a], (SIDE + line) * SIDE + a, (SIDE + line) * SIDE + b]);
            }
        }
        start..indices.len() as u32
    };
    let ranges = std::array::from_fn(|power| {
        std::array::from_fn(|part| match part {
            4 => square(1 << power, 0, 0, QUADS),
            _ => square(1 << power, part % 2 * HALF, part / 2 * HALF, HALF),
        })
    });
    (indices, ranges)
}

#[cfg(test)]
mod tests {
    use super::*;
    use worldline_content::Content;
    use worldline_planet::System;

    #[test]
    fn ground_drawn_at_a_pad_is_within_five_centimetres_of_the_terrain() {
        let system = System::load(&Content::built_in()).unwrap();
        for (name, site) in system.sites() {
            let (body, up) = (system.body(site.body), wide(site.place.up()));
            let nearest_children = |keys: &Vec<Key>| {
                let mut keys: Vec<Key> =
                    keys.iter().flat_map(|key| (0..4).map(|quadrant| key.child(quadrant))).collect();
                keys.sort_by_key(|key| (key.up_at(DVec2::splat(0.5)).distance(up) * 1e12) as u64);
                Some(keys[..4].to_vec())
            };
            let levels = std::iter::successors(Some(Key::roots().collect()), nearest_children);
            let mut checked = 0;
            // From patches 5 km across, which are drawn from kilometres away, to the finest.
            for key in levels.take(20).skip(11).map(|keys| keys[0]) {
                let patch = Patch::build(body, key);
                for local in patch.vertices[..SIDE * SIDE].iter().flat_map(|vertex| [vertex.fine, vertex.coarse]) {
                    let point = patch.bounds.centre + local.truncate().as_dvec3();
                    if point.distance(wide(body.shape.position(site.place))) < 300.0 {
                        let (height, up) = body.shape.altitude_and_up(point.to_array().into());
                        let miss = height - body.terrain.at(up).surface();
                        assert!(miss.abs() < 0.05, "{miss} m at {name}, level {}", key.level);
                        checked += 1;
                    }
                }
            }
            assert!(checked > 1000, "only {checked} vertices near {name}");
        }
    }

    #[test]
    fn the_six_faces_meet_at_every_vertex_of_their_edges() {
        let on_edge = |at: &usize| [at % SIDE, at / SIDE].iter().any(|step| step % QUADS == 0);
        let edges = |key: Key| {
            let grid = key.grid(QUADS, 0);
            (0..SIDE * SIDE).filter(on_edge).map(move |at| (key, grid[at]))
        };
        let all: Vec<_> = Key::roots().flat_map(edges).collect();
        for (key, up) in &all {
            assert!(all.iter().any(|(other, its)| other != key && its.distance(*up) < 1e-14), "{up} of {key:?}");
        }
    }
}
