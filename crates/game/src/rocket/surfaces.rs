//! The materials that models are made of, and the textures that are worked out for them.

use super::chance;
use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

const SIDE: u32 = 128;

/// Smooth noise from 0 to 1 that repeats over the unit square, with that many cells each way.
pub fn mottle(at: Vec2, cells: UVec2) -> f32 {
    let scaled = at * cells.as_vec2();
    let (cell, ease) = (scaled.as_uvec2(), scaled.fract().map(|share| share * share * (3.0 - 2.0 * share)));
    let value = |x, y| chance((cell.x + x) % cells.x + 101 * cells.x, (cell.y + y) % cells.y);
    value(0, 0).lerp(value(1, 0), ease.x).lerp(value(0, 1).lerp(value(1, 1), ease.x), ease.y)
}

/// A repeating grey texture with all its smaller copies, from the brightness and opacity over the unit square.
pub fn texture(texel: impl Fn(Vec2) -> (f32, f32)) -> Image {
    let whole = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let (grey, opacity) = texel((UVec2::new(x, y).as_vec2() + 0.5) / SIDE as f32);
        Rgba([grey, grey, grey, opacity].map(|share| (255.0 * share).round() as u8))
    });
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::all());
    let level = |level: u32| resize(&whole, SIDE >> level, SIDE >> level, FilterType::Triangle).into_raw();
    image.data = Some((0..=SIDE.ilog2()).flat_map(level).collect());
    image.texture_descriptor.mip_level_count = SIDE.ilog2() + 1;
    let (address_mode_u, address_mode_v) = (ImageAddressMode::Repeat, ImageAddressMode::Repeat);
    let sampler = ImageSamplerDescriptor { address_mode_u, address_mode_v, ..ImageSamplerDescriptor::linear() };
    Image { sampler: ImageSampler::Descriptor(sampler), ..image }
}
