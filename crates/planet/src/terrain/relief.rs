//! The lie of the land or the sea floor: maps laid over one another, each with seeded detail below
//! the size of its cells.

use super::chart;
use super::craters::Craters;
use super::curve::hash;
use super::erosion::{Patch, Ridges};
use super::hills;
use super::map::{Map, Spot};
use nalgebra::Vector3;
use std::sync::Arc;

/// A map with nothing lower than this shows only land, and leaves the sea floor to the maps under it.
const SHALLOWEST_SEA_FLOOR: f64 = -100.0;
/// The height of the largest ridges over a map's usual rise from cell to cell.
const RIDGES_PER_RISE: f64 = 2.0;
/// Ridges on a map's highest point may be this many of its cells high.
const HEADROOM: f64 = 0.01;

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
}

/// On a body with a coast, the side of it that is asked about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Land,
    Sea,
}

struct Detail {
    ridges: Ridges,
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
}

impl Relief {
    /// The maps are given from the bottom up.
    pub fn new(style: Style, radius: f64, patch: Arc<Patch>, maps: Vec<Map>) -> Self {
        let detail = |wavelength: f64, largest_crater: f64, deepest: f64| Detail {
            ridges: Ridges::new(hash(style.seed, 1, 1), wavelength, 0.006),
            craters: Craters::new(hash(style.seed, 2, 1), largest_crater, style.craters, deepest),
            overlap: (2.0 * wavelength.max(largest_crater) / radius).clamp(0.002, 0.2),
        };
        let layer = |map: Map| {
            let detail = detail(2.0 * map.cell, 1.5 * map.cell, 2000.0);
            (map, detail)
        };
        let layers = maps.into_iter().rev().map(layer).collect();
        let seeded = detail((radius / 5.0).min(300e3), style.largest_crater, style.relief.max(1.0));
        Self { style, radius, patch, layers, seeded }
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
            let (height, rise) = (height.max(header.lowest).min(header.highest), rise.max(0.0));
            // Ridges neither outgrow the map's summit nor reach across sea level.
            let room = match side {
                None => f64::INFINITY,
                Some(Side::Land) => 0.9 * height.abs() + 1.0,
                Some(Side::Sea) => 0.4 * height.abs(),
            };
            let headroom = header.highest + HEADROOM * map.cell - height;
            let ridges = (self.style.ridges * RIDGES_PER_RISE * rise).min(room).min(0.7 * headroom);
            let deepest = (0.015 * map.cell + 2.5 * rise).min(headroom);
            sum += left * weight * (height + self.detail(detail, probe, ridges, deepest));
            left *= 1.0 - weight;
            if left == 0.0 {
                return sum;
            }
        }
        let (height, rugged) = hills::at(self.style.seed, &probe.direction);
        let ridges = self.seeded_ridges() * (0.06 + 0.94 * rugged * rugged);
        sum + left * (self.style.relief * height + self.detail(&self.seeded, probe, ridges, f64::INFINITY))
    }

    fn seeded_ridges(&self) -> f64 {
        0.6 * self.style.ridges * self.style.relief
    }

    #[inline]
    fn detail(&self, detail: &Detail, probe: &Probe, ridges: f64, deepest: f64) -> f64 {
        let spacing = probe.spot.spacing;
        let field =
            |point| detail.ridges.at(&self.patch, point, ridges, spacing) + detail.craters.at(point, deepest, spacing);
        probe.detail * chart::blend(&probe.direction, self.radius, detail.overlap, field)
    }

    /// The height above the datum is never more than this.
    pub fn highest(&self) -> f64 {
        let mut highest = f64::MIN;
        for (map, Detail { ridges, craters, .. }) in &self.layers {
            // Detail grows with the headroom, so between two heights it is at most what the lower allows.
            let header = map.header();
            let step = (header.highest - header.lowest) / 64.0;
            for below in (0..64).map(|steps| f64::from(steps) * step) {
                let headroom = HEADROOM * map.cell + below + step;
                highest = highest.max(header.highest - below + ridges.bound(0.7 * headroom) + craters.bound(headroom));
            }
            if header.edges.is_global() {
                return highest;
            }
        }
        let Detail { ridges, craters, .. } = &self.seeded;
        highest.max(self.style.relief + ridges.bound(self.seeded_ridges()) + craters.bound(f64::INFINITY))
    }
}
