//! Made-up detail, as cubes of noise that repeat in all three directions.
//!
//! A planet's surface cuts such a cube at an angle, so it never meets the same slice twice, and
//! there is no seam, pole or stretched cliff.

use super::texture::Texels;
use bevy::math::{IVec3, UVec3, Vec3};

/// Texels along a cube's edge. The shaders know this as `NOISE_SIDE`.
const SIDE: usize = 128;
const VOLUME: usize = SIDE * SIDE * SIDE;

/// One number for each texel.
struct Field(Vec<f32>);

/// Evenly spread from 0 to 1 (the SplitMix64 finaliser).
pub fn random(seed: usize, index: usize) -> f32 {
    let mut bits = (((seed as u64) << 40) + 1).wrapping_add(index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Twice as many values along one axis, by cubic interpolation. `run` is the stride of that axis.
fn doubled(values: &[f32], side: usize, run: usize) -> Vec<f32> {
    let mut doubled = Vec::with_capacity(2 * values.len());
    for block in values.chunks(side * run) {
        for step in 0..side {
            let [a, b, c, d] = [side - 1, 0, 1, 2].map(|ahead| &block[((step + ahead) & (side - 1)) * run..][..run]);
            doubled.extend_from_slice(b);
            doubled.extend((0..run).map(|at| (9.0 * (b[at] + c[at]) - a[at] - d[at]) / 16.0));
        }
    }
    doubled
}

/// Visits every texel within `reach` of a random point in each of `cells`³ cells, with the texel's
/// index, its squared distance over `reach`², and a random number that belongs to the point.
fn around_points(seed: usize, cells: usize, reach: impl Fn(f32) -> f32, mut visit: impl FnMut(usize, f32, f32)) {
    let cell_size = SIDE as f32 / cells as f32;
    let wrap = |at: i32| at as usize & (SIDE - 1);
    for cell in 0..cells.pow(3) {
        let corner = UVec3::from([cell % cells, cell / cells % cells, cell / cells / cells].map(|at| at as u32));
        let [x, y, z, own] = [0, 1, 2, 3].map(|part| random(seed, 4 * cell + part));
        let (point, reach) = ((corner.as_vec3() + Vec3::new(x, y, z)) * cell_size, reach(own) * cell_size);
        let (low, high): (IVec3, IVec3) = ((point - reach).ceil().as_ivec3(), (point + reach).floor().as_ivec3());
        let scale = reach.powi(-2);
        for (z, y) in (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| (z, y))) {
            let across = (z as f32 - point.z).powi(2) + (y as f32 - point.y).powi(2);
            let row = (wrap(z) * SIDE + wrap(y)) * SIDE;
            for x in (low.x..=high.x).take_while(|_| across * scale < 1.0) {
                visit(row + wrap(x), (across + (x as f32 - point.x).powi(2)) * scale, own);
            }
        }
    }
}

impl Field {
    /// Smooth noise on lattices of 8 to 64 cells a side, each `gain` times as strong as the last.
    fn fractal(seed: usize, gain: f32) -> Self {
        let (mut side, mut strength, mut values) = (8, 1.0, vec![0.0; 8 * 8 * 8]);
        while side < SIDE {
            values.iter_mut().enumerate().for_each(|(at, value)| *value += strength * random(seed + side, at));
            values = [1, 2 * side, 4 * side * side].into_iter().fold(values, |values, run| doubled(&values, side, run));
            (side, strength) = (2 * side, strength * gain);
        }
        Self(values)
    }

    /// Rounded heaps, with smaller heaps on them.
    fn billows(seed: usize) -> Self {
        let mut sum = vec![0.0; VOLUME];
        for (cells, strength) in [(5, 1.0), (11, 0.75), (24, 0.4)] {
            let mut nearest = vec![1.0f32; VOLUME];
            around_points(seed + cells, cells, |_| 0.95, |at, squared, _| nearest[at] = nearest[at].min(squared));
            sum.iter_mut().zip(nearest).for_each(|(sum, squared)| *sum -= strength * squared);
        }
        Self(sum)
    }

    /// Flat cells with straight borders.
    fn mosaic(seed: usize) -> Self {
        let (mut nearest, mut values) = (vec![f32::MAX; VOLUME], vec![0.5; VOLUME]);
        let claim = |at: usize, squared, own| {
            if squared < nearest[at] {
                (nearest[at], values[at]) = (squared, own);
            }
        };
        around_points(seed, 12, |_| 1.1, claim);
        Self(values)
    }

    /// Hollow balls with raised rims, which any slice shows as craters of many sizes.
    fn craters(seed: usize) -> Self {
        let mut field = Self::fractal(seed, 0.5);
        field.0.iter_mut().for_each(|height| *height *= 1.6);
        for cells in [3, 6, 11, 17] {
            let size = |own: f32| 0.2 + 0.42 * own * own;
            around_points(seed + cells, cells, size, |at, squared, own| {
                let bowl = (2.2 * squared - 0.78).min(1.9 * (1.0 - squared.sqrt()).max(0.0).powi(2));
                let freshness = 0.25 + (own * 97.0).fract().powi(2);
                field.0[at] += 0.55 * bowl * freshness * size(own) * SIDE as f32 / cells as f32;
            });
        }
        field
    }

    /// Bytes whose mean is 127.5 and whose standard deviation is 40. The shaders know that as `NOISE_SPREAD`.
    fn bytes(&self) -> Vec<u8> {
        let sample = || self.0.iter().step_by(61);
        let count = sample().count() as f32;
        let mean = sample().sum::<f32>() / count;
        let scale = 40.0 / (sample().map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt();
        self.0.iter().map(|value| (128.0 + (value - mean) * scale) as u8).collect()
    }

    /// Its gradient in red, green and blue, and itself in alpha.
    fn with_gradient(self) -> Texels {
        let slope = |run: usize| {
            let moved = |at: usize, by: usize| (at & !(run * (SIDE - 1))) | ((at + by * run) & (run * (SIDE - 1)));
            Self((0..VOLUME).map(|at| self.0[moved(at, 1)] - self.0[moved(at, SIDE - 1)]).collect())
        };
        interleave([slope(1), slope(SIDE), slope(SIDE * SIDE), self])
    }
}

fn interleave(fields: [Field; 4]) -> Texels {
    let channels = fields.map(|field| field.bytes());
    let bytes = (0..VOLUME).flat_map(|at| channels.each_ref().map(|channel| channel[at])).collect();
    Texels { size: UVec3::splat(SIDE as u32), bytes }
}

/// The shapes of layers and clouds, in the order of [`super::look::Pattern`].
pub fn patterns() -> Texels {
    interleave([Field::fractal(1000, 0.75), Field::fractal(2000, 0.6), Field::billows(3000), Field::mosaic(4000)])
}

/// Rough ground, and waves.
pub fn lumps() -> Texels {
    Field::fractal(5000, 0.55).with_gradient()
}

pub fn craters() -> Texels {
    Field::craters(6000).with_gradient()
}
