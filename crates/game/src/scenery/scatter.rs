//! Places near the eye where a plant or a rock may stand. The shader decides from the layers whether one does.
//!
//! There are three tiers of places, each four times as close together as the last and drawn a quarter as far.

use super::noise::random;
use super::patch::{Key, ground, position};
use super::quadtree::{Placing, Viewpoint};
use super::texture::Gpu;
use bevy::math::{DVec2, DVec3};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferUsages};
use std::hash::BuildHasher;
use worldline_planet::Body;

/// Places along the edge of a cell.
const SIDE: usize = 24;
pub const PLACES: usize = SIDE * SIDE;
/// The widest that the coarsest tier's spacing may be.
const WIDEST: f64 = 24.0;
const TIERS: u8 = 3;
/// They are made on the main thread, and each takes about a millisecond.
const MOST_NEW_CELLS: usize = 2;

struct Cell {
    /// For each corner of each place: its position about the centre and its height, then its slope
    /// in degrees and three random numbers.
    vertices: Buffer,
    centre: DVec3,
}

pub struct Scattered {
    pub vertices: Buffer,
    pub placing: Placing,
}

#[derive(Default)]
pub struct Scatter {
    cells: HashMap<Key, Cell>,
}

impl Scatter {
    /// The cells to draw, nearest first, and whether they are all that the view calls for.
    pub fn select(&mut self, body: &Body, view: &Viewpoint, gpu: &Gpu) -> (Vec<Scattered>, bool) {
        let mut near = cells_near(body, view);
        self.cells.retain(|key, _| near.iter().any(|(_, near)| near == key));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let missing: Vec<Key> = near.iter().map(|&(_, key)| key).filter(|key| !self.cells.contains_key(key)).collect();
        for &key in missing.iter().take(if view.still { usize::MAX } else { MOST_NEW_CELLS }) {
            self.cells.insert(key, Cell::new(body, key, gpu));
        }
        let scattered = |(_, key): &(f64, Key)| {
            let (cell, size) = (self.cells.get(key)?, key.size(body));
            let placing = Placing::new(cell.centre, view, range(size, view), size / SIDE as f64);
            view.sees(cell.centre, size).then(|| Scattered { vertices: cell.vertices.clone(), placing })
        };
        (near.iter().filter_map(scattered).collect(), missing.is_empty())
    }
}

fn range(size: f64, view: &Viewpoint) -> f64 {
    size / SIDE as f64 * view.detail.scatter_spacings
}

/// With their distances.
fn cells_near(body: &Body, view: &Viewpoint) -> Vec<(f64, Key)> {
    let (altitude, up) = body.shape.altitude_and_up(view.position.to_array().into());
    if altitude > body.terrain.highest() + WIDEST * view.detail.scatter_spacings {
        return Vec::new();
    }
    let (height, up) = (altitude - body.terrain.at_scale(up, WIDEST).surface(), crate::eye::wide(up));
    let (mut found, mut keys): (_, Vec<Key>) = (Vec::new(), Key::roots().collect());
    while let Some(key) = keys.pop() {
        let size = key.size(body);
        let across = key.up_at(DVec2::splat(0.5)).distance(up) * body.shape.equatorial_radius();
        let distance = (across - 0.8 * size).max(0.0).hypot(height);
        let halvings = (WIDEST * SIDE as f64 / size).log2().floor();
        if distance < range(size.min(WIDEST * SIDE as f64), view) && halvings < f64::from(2 * TIERS - 1) {
            found.extend((halvings >= 0.0 && halvings % 2.0 == 0.0).then_some((distance, key)));
            keys.extend((0..4).map(|quadrant| key.child(quadrant)));
        }
    }
    found
}

impl Cell {
    fn new(body: &Body, key: Key, gpu: &Gpu) -> Self {
        let seed = bevy::platform::hash::FixedHasher.hash_one(key) as usize;
        let spacing = key.size(body) / SIDE as f64;
        let surface = |share: DVec2| {
            let up = key.up_at(share);
            let ground = ground(body, up, spacing / 4.0);
            (position(body, up, ground.surface()), ground)
        };
        let centre = surface(DVec2::splat(0.5)).0;
        let place = |at: usize| {
            let [x, y, chance, size, own] = [0, 1, 2, 3, 4].map(|part| random(0, seed.wrapping_add(5 * at + part)));
            let share = Vec2::new((at % SIDE) as f32 + x, (at / SIDE) as f32 + y).as_dvec2() / SIDE as f64;
            let (point, ground) = surface(share);
            let [right, above] = DVec2::AXES.map(|axis| surface(share + axis / (2 * SIDE) as f64).0 - point);
            let slope = right.cross(above).angle_between(key.up_at(share)).to_degrees() as f32;
            // Nothing stands in water.
            let chance = if ground.water.is_some() { f32::MAX } else { chance };
            [[(point - centre).as_vec3().extend(ground.height as f32), Vec4::new(slope, chance, size, own)]; 4]
        };
        let vertices: Vec<_> = (0..PLACES).map(place).collect();
        Self { vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&vertices)), centre }
    }
}
