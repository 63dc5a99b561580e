//! Seas and lakes: where their shores run, and how the ground meets them.
//!
//! The masks decide what is wet. The heights are then bent to agree, since at a shore maps that are
//! kilometres coarse seldom do.

use super::Ground;
use super::chart::{self, Grid};
use super::curve::{lerp, smoothstep};
use super::map::Map;
use super::pad::Levelling;
use super::relief::{Probe, Relief, Side};

/// The height of the top of a beach, and the depth at its foot.
const BEACH: f64 = 1.5;
/// About how wide a beach is, if the mask's cells are no smaller.
const BEACH_WIDTH: f64 = 40.0;
/// No map has the lakes' beds.
const LAKE_DEPTH: f64 = 40.0;
/// A mask with larger cells than this cannot tell whether a launch site's ground is land.
pub const COARSE_MASK: f64 = 200.0;

pub(super) struct Mask {
    map: Map,
    /// For the coves and headlands that are smaller than its cells.
    grids: Vec<Grid>,
}

impl Mask {
    pub fn new(map: Map, seed: u64) -> Self {
        // A fine mask has the shore's true shape already.
        let largest = if map.cell > COARSE_MASK { map.cell / 14.0 } else { 0.0 };
        Self { grids: Grid::ladder(seed, largest, 8.0, 4.0).collect(), map }
    }

    /// From −1 well out on the water to 1 well inland, given the share of land round about.
    #[inline]
    fn inland(&self, land: f64, probe: &Probe, relief: &Relief) -> f64 {
        let mut inland = (2.0 * land - 1.0).clamp(-1.0, 1.0);
        if inland.abs() < 1.0 - 1e-9 && !self.grids.is_empty() {
            let wander = |point| {
                let sizes = self.grids.iter().zip([0.42, 0.07]);
                sizes.map(|(grid, share)| share * relief.patch.at(grid, point, probe.spot.spacing)).sum()
            };
            inland += (1.0 - inland * inland) * chart::blend(&probe.direction, relief.radius, 0.002, wander);
        }
        inland
    }

    /// Makes land of a launch site's ground.
    fn drained(&self, inland: f64, pad: &Levelling) -> f64 {
        lerp(inland, 1.0, if self.map.cell > COARSE_MASK { pad.ground } else { pad.centre })
    }

    /// How much faster than [`Self::inland`] a beach rises.
    fn steepness(&self) -> f64 {
        (self.map.cell * (1.0 / BEACH_WIDTH)).max(1.1)
    }
}

pub(super) struct Waters {
    /// From the bottom up.
    pub coasts: Vec<Mask>,
    pub lakes: Option<Mask>,
}

impl Waters {
    /// The top of the highest beach.
    pub fn highest(&self) -> f64 {
        BEACH + self.lakes.as_ref().map_or(0.0, |mask| mask.map.header().highest.max(0.0))
    }

    /// The ground above the datum, which is sea level.
    #[inline]
    pub fn at(&self, probe: &Probe, relief: &Relief, pad: &Levelling) -> Ground {
        // The coarsest mask sets how the ground climbs away from the shore, and the finest where the shore is.
        let (mut broad, mut inland, mut steepness) = (1.0, 1.0, 1.0);
        for (index, mask) in self.coasts.iter().enumerate() {
            if let Some((weight, [land, _])) = mask.map.at(&probe.spot) {
                let own = mask.inland(land, probe, relief);
                inland = lerp(inland, mask.drained(own, pad), weight);
                steepness = lerp(steepness, mask.steepness(), weight);
                broad = if index == 0 { lerp(broad, own, weight) } else { broad };
            }
        }
        let beach = ease(inland.abs() * steepness);
        if inland < 0.0 {
            let depth = (-relief.at(probe, Some(Side::Sea)) - BEACH).max(0.0);
            let offshore = smoothstep(-broad);
            return Ground { height: -beach * (BEACH + depth * offshore * offshore * offshore), water: Some(0.0) };
        }
        let level = lerp(BEACH, pad.altitude, smoothstep(inland * (1.0 / 0.9)));
        let mut height = level;
        if pad.weight < 1.0 {
            let above = relief.at(probe, Some(Side::Land)) - BEACH;
            // Land lies below sea level only in a true depression, and well away from the sea.
            let sunken = (above + 10.0).min(0.0) * smoothstep(5.0 * broad.min(inland) - 4.0);
            height = lerp(BEACH + above.max(0.0) * climb(broad) + sunken, level, pad.weight);
        }
        self.lake(beach * height, probe, relief, pad)
    }

    #[inline]
    fn lake(&self, height: f64, probe: &Probe, relief: &Relief, pad: &Levelling) -> Ground {
        let found = self.lakes.as_ref().and_then(|mask| Some((mask, mask.map.at(&probe.spot)?)));
        let Some((mask, (weight, [share, level]))) = found.filter(|(_, (_, [share, _]))| *share > 1e-9) else {
            return Ground { height, water: None };
        };
        // Levels are whole metres; rounding takes out what the division leaves.
        let level = (level / share).round();
        let inland = mask.drained(mask.inland(1.0 - weight * share, probe, relief), pad);
        let beach = BEACH * ease(inland.abs() * mask.steepness());
        if inland < 0.0 {
            return Ground { height: level - beach - LAKE_DEPTH * smoothstep(-inland), water: Some(level) };
        }
        let share = if height > level + beach { climb(inland) } else { smoothstep(2.0 * inland - 1.0) };
        Ground { height: lerp(level + beach, height, share), water: None }
    }
}

/// Rises from 0 to 1, at once but level at the top.
fn ease(t: f64) -> f64 {
    let t = t.min(1.0);
    t * (2.0 - t)
}

/// The share of its height that the land has reached.
fn climb(inland: f64) -> f64 {
    let t = inland.clamp(0.0, 1.0);
    0.5 * (t + t * t)
}
