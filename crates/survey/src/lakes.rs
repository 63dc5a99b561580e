//! Finds the lakes in a mask, and gives each one level, from the body's height maps.

use crate::Cause;
use crate::import::Grid;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use worldline_planet::Body;
use worldline_planet::terrain::tiles::NO_LAKE;

/// A mask's value for dry land.
pub(crate) const LAND: f32 = 255.0;
/// The whole mask is held, a byte a cell.
const LARGEST_MASK: usize = 600 << 20;
/// In cells. Anything smaller would vanish when the shore is smoothed.
const SMALLEST_LAKE: usize = 9;
/// The cells between two lakes, so that no point feels both, and between a lake and the sea.
const APART: usize = 6;
const FROM_SEA: usize = 3;

/// Row, then column.
type Cell = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
enum Cover {
    Sea,
    Lake,
    Land,
}

pub(crate) struct Lakes(BTreeMap<Cell, f32>);

impl Lakes {
    pub fn fill(&self, y: usize, row: &mut [f32]) {
        row.fill(NO_LAKE);
        self.0.range((y, 0)..(y + 1, 0)).for_each(|(&(_, x), &level)| row[x] = level);
    }
}

pub(crate) fn find(
    grid: &Grid,
    body: &Body,
    mut read: impl FnMut(usize, &mut [f32]) -> Result<(), Cause>,
) -> Result<Lakes, Cause> {
    let Grid { width, height, .. } = *grid;
    if width * height > LARGEST_MASK {
        return Err(format!("a mask of lakes may have up to {LARGEST_MASK} cells").into());
    }
    let (mut mask, mut row) = (Vec::with_capacity(width * height), vec![0.0; width]);
    for y in 0..height {
        read(y, &mut row)?;
        let wet = |value: f32| if value > 0.0 { Cover::Lake } else { Cover::Sea };
        mask.extend(row.iter().map(|&value| if value < LAND { wet(value) } else { Cover::Land }));
    }
    let cover = |(y, x): Cell| mask[y * width + x];
    let around = |(y, x): Cell, reach: usize| {
        let span = move |at: usize, cells: usize| at.saturating_sub(reach)..(at + reach + 1).min(cells);
        span(y, height).flat_map(move |y| span(x, width).map(move |x| (y, x)))
    };

    // Only water two cells wide counts, which cuts the rivers that join lakes of different levels.
    let corners = (1..height).flat_map(|y| (1..width).map(move |x| (y, x)));
    let blocks = corners.map(|(y, x)| [(y, x), (y, x - 1), (y - 1, x), (y - 1, x - 1)]);
    let wide = blocks.filter(|block| block.iter().all(|&cell| cover(cell) == Cover::Lake)).flatten();
    let mut left: BTreeSet<Cell> = wide.collect();
    left.retain(|&cell| around(cell, FROM_SEA).all(|near| cover(near) != Cover::Sea));

    let mut lakes = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut lake, mut next) = (vec![first], 0);
        while let Some(&cell) = lake.get(next) {
            lake.extend(around(cell, 1).filter(|near| left.remove(near)));
            next += 1;
        }
        lakes.push(lake);
    }
    lakes.sort_by_key(|lake| Reverse(lake.len()));

    let mut levels = BTreeMap::new();
    for mut lake in lakes {
        lake.retain(|&(y, x)| {
            let mut rows = y.saturating_sub(APART)..=y + APART;
            rows.all(|y| levels.range((y, x.saturating_sub(APART))..=(y, x + APART)).next().is_none())
        });
        if lake.len() >= SMALLEST_LAKE {
            // The lower quartile, since a coarse map mixes the hills round a lake into it.
            let mut heights: Vec<f64> = lake.iter().map(|&(y, x)| body.terrain.mapped(grid.place(x, y).up())).collect();
            heights.sort_by(f64::total_cmp);
            levels.extend(lake.into_iter().map(|cell| (cell, heights[heights.len() / 4] as f32)));
        }
    }
    Ok(Lakes(levels))
}
