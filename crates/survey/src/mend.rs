//! Repairs to the rows of a height map: gaps, spokes at the poles, and steps.

use crate::import::Grid;
use std::collections::VecDeque;

/// Bridges each gap with a straight line. False if the row is all gap.
pub(crate) fn fill_gaps(row: &mut [f32]) -> bool {
    let mut from = 0;
    while let Some(start) = row[from..].iter().position(|value| value.is_nan()).map(|found| from + found) {
        from = row[start..].iter().position(|value| !value.is_nan()).map_or(row.len(), |found| start + found);
        let (before, after) = (row[..start].last().copied(), row.get(from).copied());
        let (Some(before), Some(after)) = (before.or(after), after.or(before)) else { return false };
        let rise = (after - before) / (from + 1 - start) as f32;
        row[start..from].iter_mut().zip(1..).for_each(|(value, steps)| *value = before + rise * steps as f32);
    }
    true
}

/// Cells near a pole are slivers. Averaging them to about square keeps the pole free of spokes.
pub(crate) fn smooth_near_pole(row: &mut [f32], grid: &Grid, y: usize) {
    if grid.edges.wraps() {
        average(row, grid, 0.4 * grid.tall_over_wide(y));
    }
}

/// Averages along a row, `cells` each way.
fn average(row: &mut [f32], grid: &Grid, cells: f64) {
    let width = row.len();
    let reach = (cells as usize).min((width - 1) / 2);
    if reach == 0 {
        return;
    }
    let (before, after) = (vec![row[0]; reach], vec![row[width - 1]; reach]);
    let parts = if grid.edges.wraps() { [&row[width - reach..], row, &row[..reach]] } else { [&before, &*row, &after] };
    let padded: Vec<f64> = parts.concat().into_iter().map(f64::from).collect();
    let mut sum: f64 = padded[..2 * reach].iter().sum();
    for (x, value) in row.iter_mut().enumerate() {
        sum += padded[x + 2 * reach];
        *value = (sum / (2 * reach + 1) as f64) as f32;
        sum -= padded[x];
    }
}

/// The steps that rounding left in a source.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steps {
    None,
    /// On gentle slopes, such as ice sheets, where heights were rounded to this share of themselves.
    Terraces(f32),
    /// Along a straight coast in a mask of zeros and ones.
    Stairs,
    /// The same, up to three cells deep, as in a mask that is finer than the coastline it was drawn from.
    Zigzags,
}

impl Steps {
    /// A cell moves to what its blurred surroundings suggest, unless it stands out by more than the steps explain.
    fn mend(self, value: f32, mean: f32, blur_width: f32) -> f32 {
        let cells_inland = blur_width * (mean - 0.5);
        let (target, trust) = match self {
            Self::None => return value,
            Self::Terraces(share) => {
                (mean, 1.5 - 0.5 * (mean - value).abs() / (share * value.abs() + f32::MIN_POSITIVE))
            }
            Self::Stairs => {
                let target = (0.5 + cells_inland).clamp(0.0, 1.0);
                (target, 1.0 - 2.0 * ((target - value).abs() / 0.45 - 1.0))
            }
            Self::Zigzags => ((0.5 + 0.5 * cells_inland).clamp(0.0, 1.0), 4.0 - cells_inland.abs()),
        };
        value + (target - value) * trust.clamp(0.0, 1.0)
    }
}

/// Takes out steps, a few rows behind the one being read.
pub(crate) struct Smoother {
    steps: Steps,
    /// Of the blur, in cells.
    reach: usize,
    grid: Grid,
    /// Each row, and its blur from west to east.
    window: VecDeque<[Vec<f32>; 2]>,
}

impl Smoother {
    pub fn new(steps: Steps, grid: Grid) -> Self {
        let reach = if steps == Steps::Zigzags { 11 } else { 5 };
        Self { steps, reach, grid, window: VecDeque::new() }
    }

    /// Takes row `y`, and returns the rows that it completes.
    pub fn push(&mut self, y: usize, row: &[f32]) -> Vec<Vec<f32>> {
        if self.steps == Steps::None {
            return vec![row.to_vec()];
        }
        let mut blurred = row.to_vec();
        for rows in [0.5, 0.6].map(|share| share * self.reach as f64) {
            // A mask's stairs are as narrow as its cells, however narrow those are.
            average(
                &mut blurred,
                &self.grid,
                if let Steps::Terraces(_) = self.steps { rows * self.grid.tall_over_wide(y) } else { rows },
            );
        }
        let copies = if y == 0 || y + 1 == self.grid.height { self.reach + 1 } else { 1 };
        let push = |_| {
            self.window.push_back([row.to_vec(), blurred.clone()]);
            (self.window.len() > 2 * self.reach).then(|| self.pop())
        };
        (0..copies).filter_map(push).collect()
    }

    fn pop(&mut self) -> Vec<f32> {
        let (mut row, peak) = (self.window[self.reach][0].clone(), self.reach + 1);
        let weight = |y: usize| (peak - y.abs_diff(self.reach)) as f32 / (peak * peak) as f32;
        let mut means = vec![0.0; row.len()];
        for (y, [_, blurred]) in self.window.iter().enumerate() {
            means.iter_mut().zip(blurred).for_each(|(mean, value)| *mean += weight(y) * value);
        }
        row.iter_mut().zip(means).for_each(|(value, mean)| *value = self.steps.mend(*value, mean, peak as f32));
        self.window.pop_front();
        row
    }
}
