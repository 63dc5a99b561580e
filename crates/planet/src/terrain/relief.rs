//! The lie of the land or the sea floor: maps laid over one another, each with seeded detail below
//! the size of its cells.

use super::chart::{self, Grid};
use super::craters::{Craters, Limits};
use super::curve::hash;
use super::erosion::{Patch, Ridges};
use super::hills;
use super::map::{Map, Spot};
use nalgebra::Vector3;
use std::sync::Arc;

/// A map with nothing lower than this shows only land, and leaves the sea floor to the maps under it.
const SHALLOWEST_SEA_FLOOR: f64 = -100.0;
/// Detail on a map's highest point may be about this many of its cells high.
const HEADROOM: f64 = 0.08;

/// Crags stand this far above and below the map, in cells of the eroded patch this large.
const CRAG_HEIGHT: f64 = 1150.0;
const CRAG_CELL: f64 = 90.0;

/// How a body's ground looks where no map says.
#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    pub seed: u64,
    /// The height of the broad hills under all maps.
    pub relief: f64,
    /// How high ridges are, where 1 is as on Earth.
    pub ridges: f64,
    /// How crowded craters are, where 1 is as on the Moon.
    pub craters: f64,
    /// Where there is no map.
    pub largest_crater: f64,
}

/// One query.
pub(super) struct Probe {
    pub spot: Spot,
    /// Where the seeded detail is read, as a unit vector.
    pub direction: Vector3<f64>,
    /// The share of that detail that is wanted.
    pub detail: f64,
    /// How much of their height crags have here.
    pub crags: f64,
}

/// On a body with a coast, the side of it that is asked about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Land,
    Sea,
}

struct Detail {
    ridges: Ridges,
    /// Their height over a map's usual rise from cell to cell.
    ridges_per_rise: f64,
    craters: Craters,
    /// Of the charts, in radians.
    overlap: f64,
}

pub(super) struct Relief {
    style: Style,
    pub radius: f64,
    pub patch: Arc<Patch>,
    /// From the top down.
    layers: Vec<(Map, Detail)>,
    /// What lies under them, unless one covers the globe.
    seeded: Detail,
    crags: Grid,
}

impl Relief {
    /// The maps are given from the bottom up.
    pub fn new(style: Style, radius: f64, patch: Arc<Patch>, maps: Vec<Map>) -> Self {
        let detail = |wavelength: f64, largest_crater: f64| Detail {
            ridges: Ridges::new(hash(style.seed, 1, 1), wavelength, 0.006 + 0.008 * style.craters),
            // A fine map has the main ridges already.
            ridges_per_rise: style.ridges * 2.8 * (wavelength / 7e3).sqrt().clamp(0.3, 1.0),
            craters: Craters::new(hash(style.seed, 2, 1), largest_crater, style.craters),
            overlap: (2.0 * wavelength.max(largest_crater) / radius).clamp(0.002, 0.2),
        };
        let layer = |map: Map| {
            let detail = detail(2.0 * map.cell, 1.8 * map.cell);
            (map, detail)
        };
        let layers = maps.into_iter().rev().map(layer).collect();
        let seeded = detail((radius / 5.0).min(16.0 * style.relief).max(100.0), style.largest_crater);
        Self { style, radius, patch, layers, seeded, crags: Grid::new(hash(style.seed, 4, 1), CRAG_CELL) }
    }

    /// The height above the datum.
    #[inline]
    pub fn at(&self, probe: &Probe, side: Option<Side>) -> f64 {
        let (mut sum, mut left) = (0.0, 1.0);
        for (map, detail) in &self.layers {
            let header = map.header();
            if side == Some(Side::Sea) && header.lowest > SHALLOWEST_SEA_FLOOR {
                continue;
            }
            let Some((weight, [height, rise])) = map.at(&probe.spot) else { continue };
            let (mut height, mut rise) = (height.max(header.lowest).min(ceiling(map)), rise.max(0.0));
            if probe.crags > 0.0 && map.built_in {
                let below_summit = (header.highest - height).max(0.0);
                let crags = probe.crags * CRAG_HEIGHT.min(below_summit).min(0.5 * height.abs());
                // Near the summit they are carved out of the map, which keeps it pointed.
                let sunk = 0.7 * (1.0 - below_summit / (2.5 * CRAG_HEIGHT)).max(0.0);
                let shape = |point| self.patch.at(&self.crags, point, probe.spot.spacing) - sunk;
                height += crags * chart::blend(&probe.direction, self.radius, detail.overlap, shape);
                rise += 0.04 * crags;
            }
            // Ridges neither outgrow the map's summit nor reach across sea level.
            let room = match side {
                None => f64::INFINITY,
                Some(Side::Land) => 0.9 * height.abs() + 1.0,
                Some(Side::Sea) => 0.4 * height.abs(),
            };
            let headroom = ceiling(map) - height;
            let ridges = (detail.ridges_per_rise * rise).min(room).min(0.7 * headroom);
            let craters = Limits { deepest: (0.04 * map.cell + 2.0 * rise).min(headroom), common: 150.0 + 6.0 * rise };
            sum += left * weight * (height + self.detail(detail, probe, ridges, craters));
            left *= 1.0 - weight;
            if left == 0.0 {
                return sum;
            }
        }
        let (height, rugged) = hills::at(self.style.seed, &probe.direction);
        let ridges = self.seeded_ridges() * (0.04 + 0.96 * rugged * rugged);
        let craters = Limits { deepest: self.seeded_depth(), common: f64::INFINITY };
        sum + left * (self.style.relief * height + self.detail(&self.seeded, probe, ridges, craters))
    }

    fn seeded_depth(&self) -> f64 {
        1.8 * self.style.relief
    }

    fn seeded_ridges(&self) -> f64 {
        1.2 * self.style.ridges * self.style.relief
    }

    #[inline]
    fn detail(&self, detail: &Detail, probe: &Probe, ridges: f64, craters: Limits) -> f64 {
        let spacing = probe.spot.spacing;
        let field =
            |point| detail.ridges.at(&self.patch, point, ridges, spacing) + detail.craters.at(point, craters, spacing);
        probe.detail * chart::blend(&probe.direction, self.radius, detail.overlap, field)
    }

    /// The height above the datum is never more than this.
    pub fn highest(&self) -> f64 {
        let mut highest = f64::MIN;
        for (map, Detail { ridges, craters, .. }) in &self.layers {
            // Detail grows with the headroom, so between two heights it is at most what the lower allows.
            let header = map.header();
            let step = (ceiling(map) - header.lowest) / 64.0;
            for below in (0..64).map(|steps| f64::from(steps) * step) {
                let headroom = below + step;
                highest = highest.max(ceiling(map) - below + ridges.bound(0.7 * headroom) + craters.bound(headroom));
            }
            if header.edges.is_global() {
                return highest;
            }
        }
        let Detail { ridges, craters, .. } = &self.seeded;
        highest.max(self.style.relief + ridges.bound(self.seeded_ridges()) + craters.bound(self.seeded_depth()))
    }
}

/// The height at which a map's detail has shrunk to nothing.
fn ceiling(map: &Map) -> f64 {
    map.header().highest + HEADROOM * map.cell
}
