//! Places near the eye where a plant or a rock may stand. The shader decides from the layers whether one does.
//!
//! There are four tiers of places, each four times as close together as the last and drawn a quarter as far.

use super::noise::random;
use super::patch::{Key, ground, position};
use super::quadtree::{Built, Placing, Quadtree, Viewpoint};
use super::texture::Gpu;
use crate::frame::Cosmos;
use bevy::math::{DVec2, DVec3};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferUsages};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use std::hash::BuildHasher;
use std::sync::Arc;
use worldline_planet::Body;

/// Places along the edge of a cell. The shaders know this as `CELL_SIDE`.
const SIDE: usize = 24;
pub const PLACES: usize = SIDE * SIDE;
/// The widest that the coarsest tier's spacing may be.
const WIDEST: f64 = 24.0;
const TIERS: u8 = 4;
const MOST_BUILDING: usize = 48;

/// Mirrors `Spot` in `scatter.wgsl`. Each is repeated for the four corners of its square.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Spot {
    /// About the cell's centre, and its height.
    place: Vec4,
    /// The ground's normal, and 1 if it is dry.
    ground: Vec4,
    chances: Vec4,
}

enum Cell {
    Building(Task<(Buffer, DVec3)>),
    /// Its spots, and its centre.
    Built(Buffer, DVec3),
}

pub struct Scattered {
    pub vertices: Buffer,
    pub placing: Placing,
    /// The patch that it lies on, whose shadows it shares.
    pub patch: Arc<Built>,
}

#[derive(Default)]
pub struct Scatter {
    cells: HashMap<Key, Cell>,
}

impl Scatter {
    /// The cells to draw, nearest first, and whether they are all that the view calls for.
    pub fn select(
        &mut self,
        body: &Body,
        view: &Viewpoint,
        tree: &Quadtree,
        cosmos: &Cosmos,
        gpu: &Gpu,
    ) -> (Vec<Scattered>, bool) {
        let mut near = cells_near(body, view);
        near.sort_by(|a, b| b.seen.cmp(&a.seen).then(a.distance.total_cmp(&b.distance)));
        let (mut old, mut drawn, mut complete) = (std::mem::take(&mut self.cells), Vec::new(), true);
        let mut room = if view.still { usize::MAX } else { MOST_BUILDING };
        for Near { key, seen, .. } in near {
            let begin = || {
                (room > 0 && (seen || !view.still)).then_some(())?;
                let (system, id, gpu) = (cosmos.system.clone(), body.id, gpu.clone());
                Some(Cell::Building(
                    AsyncComputeTaskPool::get().spawn(async move { build(system.body(id), key, &gpu) }),
                ))
            };
            let cell = old.remove(&key).or_else(begin).map(Cell::polled);
            if let Some(Cell::Built(vertices, centre)) = &cell {
                let size = key.size(body);
                let under = view.sees(*centre, size).then(|| tree.under(key)).flatten();
                drawn.extend(under.map(|(patch_key, patch)| {
                    let placing = Placing::new(*centre, view, range(size, view), size / SIDE as f64);
                    Scattered { vertices: vertices.clone(), placing: placing.within(key, patch_key), patch }
                }));
            } else {
                (complete, room) = (complete && !seen, room.saturating_sub(1));
            }
            self.cells.extend(cell.map(|cell| (key, cell)));
        }
        (drawn, complete)
    }
}

impl Cell {
    fn polled(mut self) -> Self {
        let ready = if let Self::Building(task) = &mut self { check_ready(task) } else { None };
        ready.map_or(self, |(vertices, centre)| Self::Built(vertices, centre))
    }
}

fn range(size: f64, view: &Viewpoint) -> f64 {
    size / SIDE as f64 * view.detail.scatter_spacings
}

struct Near {
    key: Key,
    distance: f64,
    /// Whether it may be in view, whatever its height.
    seen: bool,
}

fn cells_near(body: &Body, view: &Viewpoint) -> Vec<Near> {
    let (altitude, up) = body.shape.altitude_and_up(view.position.to_array().into());
    if altitude > body.terrain.highest() + WIDEST * view.detail.scatter_spacings {
        return Vec::new();
    }
    let (height, up) = (altitude - body.terrain.at_scale(up, 2.0).surface(), crate::eye::wide(up));
    let (mut found, mut keys): (_, Vec<Key>) = (Vec::new(), Key::roots().collect());
    while let Some(key) = keys.pop() {
        let size = key.size(body);
        let across = (key.up_at(DVec2::splat(0.5)) - up) * body.shape.equatorial_radius();
        let distance = (across.length() - 0.8 * size).max(0.0).hypot(height);
        let halvings = (WIDEST * SIDE as f64 / size).log2().floor();
        if distance < range(size.min(WIDEST * SIDE as f64), view) {
            let seen = view.sees(view.position + across - up * height, size + 0.4 * across.length());
            found.extend((halvings >= 0.0 && halvings % 2.0 == 0.0).then_some(Near { key, distance, seen }));
            keys.extend((0..4).map(|quadrant| key.child(quadrant)).filter(|_| halvings < f64::from(2 * TIERS - 2)));
        }
    }
    found
}

fn build(body: &Body, key: Key, gpu: &Gpu) -> (Buffer, DVec3) {
    let (spots, centre) = spots(body, key);
    (gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&spots)), centre)
}

fn spots(body: &Body, key: Key) -> (Vec<[Spot; 4]>, DVec3) {
    let seed = bevy::platform::hash::FixedHasher.hash_one(key) as usize;
    let spacing = key.size(body) / SIDE as f64;
    let surface = |share: DVec2| {
        let up = key.up_at(share);
        let ground = ground(body, up, spacing / 8.0);
        (position(body, up, ground.surface()), ground)
    };
    let centre = surface(DVec2::splat(0.5)).0;
    let spot = |at: usize| {
        let [x, y, chances @ ..]: [f32; 6] = std::array::from_fn(|part| random(0, seed.wrapping_add(6 * at + part)));
        let share = Vec2::new((at % SIDE) as f32 + x, (at / SIDE) as f32 + y).as_dvec2() / SIDE as f64;
        let (point, ground) = surface(share);
        let [right, above] = DVec2::AXES.map(|axis| surface(share + axis / (3 * SIDE) as f64).0 - point);
        [Spot {
            place: (point - centre).as_vec3().extend(ground.height as f32),
            ground: right.cross(above).normalize().as_vec3().extend(ground.water.is_none().into()),
            chances: chances.into(),
        }; 4]
    };
    ((0..PLACES).map(spot).collect(), centre)
}
