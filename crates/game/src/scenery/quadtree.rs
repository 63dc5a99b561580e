//! Which patches of a body to draw, which to build next, and which to forget.
//!
//! A patch gives way to its children within a distance in proportion to its size, and a child takes
//! on its parent's shape toward that distance (after Strugar, "Continuous Distance-Dependent Level of
//! Detail for Rendering Heightmaps", 2009). Where a child is not yet built, its parent stands in.

use super::patch::{Bounds, Key, Patch, QUADS, STRIDES, TILE};
use super::pipelines::tile_layout_entries;
use super::quality::Detail;
use super::texture::Gpu;
use crate::frame::Cosmos;
use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{BindGroup, BindGroupEntries, Buffer, BufferUsages};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use std::sync::Arc;
use worldline_planet::Body;

/// The edge of the smallest patch.
const FINEST: f64 = 24.0;
/// Even the dullest patch gives way within this many times its size.
const LEAST_SPLIT: f64 = 0.6;
const MOST_BUILDING: usize = 24;
const FADE_SECONDS: f64 = 0.5;

/// A patch on the graphics card.
pub struct Built {
    pub vertices: Buffer,
    pub tile: BindGroup,
    bounds: Bounds,
    errors: [f32; STRIDES],
    interest: f64,
}

/// Mirrors `Placing` in `ground.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Placing {
    from_eye: Vec3,
    /// The distance at which it has wholly become its parent, or at which scatter ends.
    reach: f32,
    centre: Vec3,
    least_morph: f32,
    /// Where it lies in its parent's tile, or a cell of scatter in that of the patch under it.
    corner: Vec2,
    /// Of the places in a cell of scatter.
    spacing: f32,
    /// The share of the way across that tile that it spans.
    span: f32,
}

pub struct Drawn {
    pub patch: Arc<Built>,
    pub parent: Arc<Built>,
    pub placing: Placing,
    /// The stride's power of two.
    pub stride: usize,
    /// A bit for each quadrant to draw.
    pub quadrants: u8,
    distance: f64,
}

/// The eye, in the body's own axes.
pub struct Viewpoint {
    pub position: DVec3,
    /// Inward normals of the four sides of the view.
    pub sides: [DVec3; 4],
    /// Pixels a radian.
    pub focal: f64,
    pub detail: Detail,
    /// For a still picture nothing fades in, and nothing out of sight is built.
    pub still: bool,
    /// Seconds of real time.
    pub clock: f64,
}

struct Node {
    bounds: Bounds,
    built: Option<(Arc<Built>, f64)>,
    last_wanted: f64,
}

#[derive(Default)]
pub struct Quadtree {
    nodes: HashMap<Key, Node>,
    building: HashMap<Key, Task<Built>>,
}

struct Walk<'a> {
    body: &'a Body,
    view: &'a Viewpoint,
    nodes: &'a mut HashMap<Key, Node>,
    drawn: Vec<Drawn>,
    /// With whether each is out of sight, and its distance over its size.
    missing: Vec<(bool, f64, Key)>,
}

impl Placing {
    pub fn new(centre: DVec3, view: &Viewpoint, reach: f64, spacing: f64) -> Self {
        let (from_eye, reach) = ((centre - view.position).as_vec3(), reach.min(1e30) as f32);
        Self { from_eye, reach, centre: centre.as_vec3(), spacing: spacing as f32, ..bytemuck::Zeroable::zeroed() }
    }

    /// For `key`, which is `outer` or a part of it.
    pub fn within(self, key: Key, outer: Key) -> Self {
        let parts = 1 << (key.level - outer.level);
        Self { corner: (key.corner() % parts).as_vec2() / parts as f32, span: 1.0 / parts as f32, ..self }
    }
}

impl Viewpoint {
    /// Whether any of a sphere is within the view's sides.
    pub fn sees(&self, centre: DVec3, radius: f64) -> bool {
        self.sides.iter().all(|side| side.dot(centre - self.position) > -radius)
    }
}

impl Quadtree {
    /// The patches to draw, nearest first, and whether they are all that the view calls for.
    pub fn select(&mut self, body: &Body, view: &Viewpoint, cosmos: &Cosmos, gpu: &Gpu) -> (Vec<Drawn>, bool) {
        self.building.retain(|key, task| {
            let Some(built) = check_ready(task) else { return true };
            let (bounds, built) = (built.bounds, Some((Arc::new(built), view.clock)));
            self.nodes.insert(*key, Node { bounds, built, last_wanted: view.clock });
            false
        });

        let mut walk = Walk { body, view, nodes: &mut self.nodes, drawn: Vec::new(), missing: Vec::new() };
        for root in Key::roots() {
            walk.visit(root, None, f64::INFINITY);
        }
        let Walk { mut drawn, mut missing, .. } = walk;
        drawn.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        missing.sort_by_key(|&(hidden, remoteness, key)| (hidden, (2.0 * remoteness) as u32, key.level));

        let room = MOST_BUILDING * if view.still { 16 } else { 1 };
        for &(.., key) in &missing {
            if self.building.len() < room && !self.building.contains_key(&key) {
                let (system, id, gpu) = (cosmos.system.clone(), body.id, gpu.clone());
                let build = async move { Built::new(Patch::build(system.body(id), key), &gpu) };
                self.building.insert(key, AsyncComputeTaskPool::get().spawn(build));
            }
        }
        self.forget(view);
        (drawn, missing.iter().all(|&(hidden, ..)| hidden))
    }

    /// The finest patch that is built and holds all of `key`.
    pub fn under(&self, key: Key) -> Option<(Key, Arc<Built>)> {
        let built = |key: Key| Some((key, self.nodes.get(&key)?.built.as_ref()?.0.clone()));
        std::iter::successors(Some(key), |key| key.parent()).find_map(built)
    }

    /// For a body that has become a point.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.building.clear();
    }

    /// Drops the patches that have been unwanted longest, once there are too many.
    fn forget(&mut self, view: &Viewpoint) {
        let unwanted = |node: &Node| node.last_wanted < view.clock;
        self.nodes.retain(|_, node| node.built.is_some() || !unwanted(node));
        let mut ages: Vec<f64> =
            self.nodes.values().filter(|node| unwanted(node)).map(|node| node.last_wanted).collect();
        if let Some(surplus) = ages.len().checked_sub(view.detail.spare_patches + 1) {
            let cut = *ages.select_nth_unstable_by(surplus, f64::total_cmp).1;
            self.nodes.retain(|_, node| node.last_wanted > cut);
        }
    }
}

impl Walk<'_> {
    /// Returns whether the patch's ground is seen to, so that its parent need not stand in. `parent`
    /// is `None` for a root, and below a patch that is not built: then it only notes what is missing.
    fn visit(&mut self, key: Key, parent: Option<&Arc<Built>>, reach: f64) -> bool {
        let (body, view) = (self.body, self.view);
        let node =
            self.nodes.entry(key).or_insert_with(|| Node { bounds: key.estimate(body), built: None, last_wanted: 0.0 });
        node.last_wanted = view.clock;
        let (bounds, size) = (node.bounds, key.size(body));
        let distance = (bounds.centre.distance(view.position) - bounds.radius).max(0.0);
        let hidden = !view.sees(bounds.centre, 1.1 * bounds.radius);
        if beyond_horizon(body, view.position, &bounds) {
            return true;
        }
        // Behind the eye a coarser ground is kept ready for when it turns.
        if hidden && (view.still || distance > 0.2 * reach) {
            return true;
        }
        if distance > reach {
            return false;
        }
        let built = node.built.clone();
        if built.is_none() {
            self.missing.push((hidden, distance / size, key));
        }
        let built = built.filter(|_| parent.is_some() || key.level == 0);

        let interest = built.as_ref().map_or(0.0, |(built, _)| built.interest);
        let split = size * LEAST_SPLIT.lerp((view.focal / view.detail.patch_pixels).max(1.5), interest);
        let mut quadrants = 0b1111;
        if distance < split && size > FINEST {
            for quadrant in 0..4 {
                let seen_to = self.visit(key.child(quadrant), built.as_ref().map(|(built, _)| built), split);
                quadrants &= !(u8::from(seen_to) << quadrant);
            }
        }

        let Some((patch, since)) = built else { return hidden };
        if !hidden && quadrants != 0 {
            let pixels = |length: f64| length * view.focal / distance.max(0.3 * size);
            let fits = |&power: &usize| {
                let quad = size / (QUADS >> power) as f64;
                pixels(patch.errors[power].into()) < view.detail.error_pixels && pixels(quad) < view.detail.quad_pixels
            };
            let fading = !view.still && parent.is_some();
            let placing = Placing {
                least_morph: if fading { (1.0 - (view.clock - since) / FADE_SECONDS).max(0.0) as f32 } else { 0.0 },
                ..Placing::new(patch.bounds.centre, view, reach, 0.0).within(key, key.parent().unwrap_or(key))
            };
            let (stride, parent) = ((0..STRIDES).rfind(fits).unwrap_or(0), parent.unwrap_or(&patch).clone());
            self.drawn.push(Drawn { patch, parent, placing, stride, quadrants, distance });
        }
        true
    }
}

/// Judged with space stretched until the body is a unit sphere.
fn beyond_horizon(body: &Body, eye: DVec3, bounds: &Bounds) -> bool {
    let radii = DVec3::from_slice(body.shape.radii.as_slice());
    let (eye, centre, least) = (eye / radii, bounds.centre / radii, radii.min_element());
    // The ground between may lie lower than either end, and a finer patch may find higher peaks.
    let floor = (1.0 + bounds.heights.0 / least).min(eye.length()).min(1.0) - 300.0 / least;
    let peak = 1.0 + (bounds.heights.1 + 0.01 * bounds.radius) / least;
    let to_horizon = |radius: f64| (floor / radius).clamp(-1.0, 1.0).acos();
    eye.angle_between(centre) - 1.1 * bounds.radius / least > to_horizon(eye.length()) + to_horizon(peak)
}

impl Built {
    fn new(Patch { bounds, vertices, tile, skylines, errors, interest }: Patch, gpu: &Gpu) -> Self {
        let layout = gpu.device.create_bind_group_layout("tile", &tile_layout_entries());
        let textures = (&gpu.upload_table(TILE, tile), &gpu.upload_sharp(&skylines));
        let tile = gpu.device.create_bind_group("tile", &layout, &BindGroupEntries::sequential(textures));
        Self {
            vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&vertices)),
            tile,
            bounds,
            errors,
            interest,
        }
    }
}
