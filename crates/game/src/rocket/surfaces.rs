//! The materials that models are made of, and the textures that are worked out for them.

use super::chance;
use super::model::Model;
use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

const SIDE: u32 = 128;

/// In the order of [`Surface`](super::model::Surface).
#[derive(Resource)]
struct Materials([Handle<StandardMaterial>; 4]);

#[derive(SystemParam)]
pub struct Workshop<'w> {
    materials: Res<'w, Materials>,
    meshes: ResMut<'w, Assets<Mesh>>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, mix);
}

impl Workshop<'_> {
    pub fn spawn<'a>(&mut self, commands: &'a mut Commands, model: Model) -> EntityCommands<'a> {
        let mut root = commands.spawn((Transform::default(), Visibility::default()));
        for (faces, material) in model.surfaces.iter().zip(&self.materials.0).filter(|(faces, _)| !faces.0.is_empty()) {
            root.with_child((Mesh3d(self.meshes.add(faces.mesh())), MeshMaterial3d(material.clone())));
        }
        root
    }
}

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

/// One panel: a seam round its edge, rivets beside that, and faint streaks.
fn panel(at: Vec2) -> (f32, f32) {
    let from_edge = (0.5 - (at - 0.5).abs()) * SIDE as f32;
    let seam = (if from_edge.y < 1.5 { 0.45f32 } else { 1.0 }).min(if from_edge.x < 1.0 { 0.62 } else { 1.0 });
    let rivet = (3.0..4.0).contains(&from_edge.y) && from_edge.x % 4.0 < 1.0;
    let stain = 0.05 * mottle(at, UVec2::new(24, 2)) + 0.05 * mottle(at, UVec2::splat(4));
    (seam * if rivet { 0.6 } else { 1.0 - stain }, 1.0)
}

fn mix(mut commands: Commands, mut images: ResMut<Assets<Image>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let panels = images.add(texture(panel));
    let material = |(perceptual_roughness, metallic, reflectance)| {
        let base_color_texture = Some(panels.clone());
        materials.add(StandardMaterial { base_color_texture, perceptual_roughness, metallic, reflectance, ..default() })
    };
    commands.insert_resource(Materials(
        [(0.42, 0.0, 0.45), (0.95, 0.0, 0.1), (0.42, 0.8, 0.5), (0.38, 0.85, 0.5)].map(material),
    ));
}
