//! Four pictures of a billow, each a ball with smaller balls on it, as `puff.wgsl` reads them.

use crate::rocket::chance;
use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use std::f32::consts::TAU;

/// Of one picture, in texels.
const SIDE: usize = 160;
/// Each generation's count of balls on each of the last, and their radius.
const GENERATIONS: [(u32, f32); 3] = [(9, 0.27), (9, 0.115), (5, 0.05)];

/// The height toward the eye of the front of the balls, blended so that they meet in soft creases.
fn heights(picture: u32) -> Vec<f32> {
    const SHARPNESS: f32 = 26.0;
    let (mut balls, mut last) = (vec![(Vec3::ZERO, 0.5)], 0..1);
    for (count, size) in GENERATIONS {
        let first = balls.len();
        for parent in last.flat_map(|parent| (0..count).map(move |_| parent)) {
            let (seed, (centre, radius)) = (1000 * picture + balls.len() as u32, balls[parent]);
            let round = TAU * (0.618 * seed as f32 + 0.1 * chance(seed, 0));
            let way = (Vec2::from_angle(round).extend(1.3 * chance(seed, 1).powi(2)) + centre).normalize();
            balls.push((centre + way * 0.8 * radius, size * (0.65 + 0.6 * chance(seed, 2))));
        }
        last = first..balls.len();
    }
    let mut sums = vec![1.0f32; SIDE * SIDE];
    for (centre, radius) in balls {
        let texels = |middle: f32| {
            let [from, to] = [-radius, radius].map(|out| ((middle + out + 1.0) / 2.0 * SIDE as f32) as usize);
            from..(to + 1).min(SIDE)
        };
        for (x, y) in texels(centre.x).flat_map(|x| texels(centre.y).map(move |y| (x, y))) {
            let at = (Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / SIDE as f32 - 1.0;
            let rise = (radius * radius - at.distance_squared(centre.xy())).max(0.0).sqrt();
            sums[y * SIDE + x] += (rise / radius).powi(4) * (SHARPNESS * (centre.z + rise)).exp();
        }
    }
    sums.into_iter().map(|sum| sum.ln() / SHARPNESS).collect()
}

pub fn pictures() -> Image {
    let (all, whole) = ([0, 1, 2, 3].map(heights), 2 * SIDE as u32);
    let texel = |x: u32, y: u32| {
        let (heights, x, y) = (&all[x as usize / SIDE + y as usize / SIDE * 2], x as usize % SIDE, y as usize % SIDE);
        let height = |right: isize, up: isize| {
            let [x, y] = [(x, right), (y, up)].map(|(at, by)| at.saturating_add_signed(by).min(SIDE - 1));
            heights[y * SIDE + x]
        };
        let around = |far: isize| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| height(x * far, y * far)).iter().sum::<f32>() / 4.0
        };
        let slope =
            |far: isize| Vec2::new(height(-far, 0) - height(far, 0), height(0, -far) - height(0, far)) / far as f32;
        let normal = ((slope(1) + slope(3) + slope(9)) * SIDE as f32 / 12.0).extend(1.0).normalize();
        let open = 0.72 + 3.2 * (height(0, 0) - around(4).midpoint(around(9)));
        let thickness = (0.5 * height(0, 0) + 0.3 * around(2) + 0.2 * around(5)) / 0.62;
        Rgba([0.5 + 0.5 * normal.x, 0.5 + 0.5 * normal.y, open, thickness].map(|share| (255.0 * share).round() as u8))
    };
    let (picture, levels) = (RgbaImage::from_fn(whole, whole, texel), 6);
    let size = Extent3d { width: whole, height: whole, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::all());
    let level = |level: u32| resize(&picture, whole >> level, whole >> level, FilterType::Triangle).into_raw();
    (image.data, image.texture_descriptor.mip_level_count) = (Some((0..levels).flat_map(level).collect()), levels);
    Image { sampler: ImageSampler::linear(), ..image }
}
