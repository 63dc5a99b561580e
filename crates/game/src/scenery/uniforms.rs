//! The numbers that the shaders read. Each struct mirrors its namesake in `bindings.wgsl`, where the fields are explained.

use super::air::Optics;
use super::look::{self, Blend, Look, MOST_LAYERS, Material, Pattern};
use super::sets::{self, MOST_KINDS, Sets};
use super::splash::MOST_SPLASHES;
use bevy::prelude::*;
use bevy::render::render_resource::{ShaderType, encase};

pub const MOST_LAMPS: usize = 2;
pub const MOST_ECLIPSERS: usize = 2;

#[derive(Debug, Clone, Default, ShaderType)]
pub struct Frame {
    pub clip_from_world: Mat4,
    pub world_from_lens: Mat3,
    pub viewport: Vec2,
    pub pixel_angle: f32,
    pub seconds: f32,
    pub sun: Vec3,
    pub sun_angle: f32,
    pub sun_colour: Vec3,
    pub starlight: f32,
    pub faintest: f32,
    pub air_steps: u32,
    pub cloud_steps: u32,
    pub cascade_count: u32,
    pub cascade_ends: Vec4,
    pub cascade_texels: Vec4,
    pub cascades: [Mat4; 4],
    pub lamp_count: u32,
    pub lamp_places: [Vec4; MOST_LAMPS],
    pub lamp_colours: [Vec4; MOST_LAMPS],
}

#[derive(Debug, Clone, Default, ShaderType)]
pub struct Globe {
    pub clip_from_fixed: Mat4,
    pub world_from_fixed: Mat3,
    pub noise_from_fixed: Mat3,
    pub air: Optics,
    pub eye: Vec3,
    pub eye_altitude: f32,
    pub noise_eye_coarse: Vec3,
    pub map_texel: f32,
    pub noise_eye_fine: Vec3,
    pub map_gamma: f32,
    pub map_gain: Vec3,
    pub saturation: f32,
    pub mean_colour: Vec3,
    pub mottle: f32,
    pub rounding: Vec3,
    pub bumps: f32,
    pub sun: Vec3,
    pub sun_angle: f32,
    pub sunlight: Vec3,
    pub dust: f32,
    pub night_light: Vec3,
    pub far_bumps: f32,
    pub clearing: Vec3,
    pub runway: [Vec4; 2],
    pub umbra: Vec3,
    pub climate: Vec4,
    pub cloud_drift: Vec3,
    pub cloud_base: f32,
    pub cloud_thickness: f32,
    pub least_cover: f32,
    pub rings: Vec2,
    pub layer_count: u32,
    pub has_climate_map: u32,
    pub eclipser_count: u32,
    pub eclipsers: [Vec4; MOST_ECLIPSERS],
    pub splash_count: u32,
    pub splashes: [Vec4; MOST_SPLASHES],
}

#[derive(Debug, Clone, ShaderType)]
pub struct Stack {
    layers: [Layer; MOST_LAYERS],
    kinds: [Kind; MOST_KINDS],
}

#[derive(Debug, Clone, Copy, Default, ShaderType)]
struct Kind {
    tint: Vec3,
    shape: f32,
    share: f32,
    size: f32,
    tallness: f32,
    trunk: f32,
}

#[derive(Debug, Clone, Copy, Default, ShaderType)]
struct Layer {
    start: Vec4,
    rise: Vec4,
    end: Vec4,
    fall: Vec4,
    bands: Vec4,
    pattern: Vec4,
    photographed: Vec4,
    generated: Vec4,
    tint: Vec3,
    weight: f32,
    opacity: f32,
    softness: f32,
    multiply: f32,
    veins: f32,
    bumps: f32,
    scatter: Vec4,
}

impl From<&Look> for Stack {
    fn from(Look { layers, sets, .. }: &Look) -> Self {
        let layer = |at: usize| layers.get(at).map(|layer| Layer::new(layer.get_ref(), sets)).unwrap_or_default();
        let kind = |at: usize| sets.kinds.get(at).map(Kind::from).unwrap_or_default();
        Self { layers: std::array::from_fn(layer), kinds: std::array::from_fn(kind) }
    }
}

impl From<&sets::Kind> for Kind {
    fn from(&sets::Kind { shape, share, size, tallness, trunk, red, green, blue, .. }: &sets::Kind) -> Self {
        Self { tint: Vec3::new(red, green, blue), shape: f32::from(shape as u8), share, size, tallness, trunk }
    }
}

impl Layer {
    fn new(layer: &look::Layer, sets: &Sets) -> Self {
        let curves = [layer.height_m, layer.slope_deg, layer.temperature_c, layer.humidity];
        let [start, risen, falling, end] = [0, 1, 2, 3].map(|point| Vec4::from(curves.map(|curve| curve.0[point])));
        let steepness = |width: Vec4| width.max(Vec4::splat(1e-3)).recip();
        // The size of the shapes in each band of `sample_bands`. Those near the patch size lead, and finer ones fray the edges.
        let octaves = (Vec4::new(4096.0, 256.0, 16.0, 1.0) / layer.patch_size.0).map(f32::log2);
        let veins = matches!(layer.pattern, Pattern::Veins);
        let fraying = if veins { 1.0 } else { 0.33 };
        let bands = octaves.map(|octave| (if octave > 0.0 { -0.3 } else { fraying } * octave).exp2()).normalize();
        // Each grain is mostly its own, with a little of the others.
        let [photographed, generated] = match layer.material {
            Material::Grass => [[1.0, 0.0, 0.0, 0.3], [0.0; 4]],
            Material::Dirt => [[0.0, 1.0, 0.0, 0.2], [0.0; 4]],
            Material::Gravel => [[0.0, 0.2, 1.0, 0.2], [0.0; 4]],
            Material::Rock => [[0.0, 0.25, 0.15, 0.7], [1.0, 0.0, 0.0, 0.0]],
            Material::Sand => [[0.1, 0.1, 0.0, 0.15], [0.0, 1.0, 0.0, 0.0]],
            Material::Snow => [[0.03, 0.0, 0.0, 0.05], [0.0, 0.0, 1.0, 0.0]],
            Material::Regolith => [[0.15, 0.35, 0.05, 0.2], [0.0, 0.0, 0.0, 1.0]],
        }
        .map(Vec4::from);
        Self {
            start,
            rise: steepness(risen - start),
            end,
            fall: steepness(end - falling),
            bands,
            pattern: Vec4::AXES[if veins { Pattern::Drifts } else { layer.pattern } as usize],
            veins: veins.into(),
            photographed,
            generated,
            tint: layer.tint.0,
            weight: layer.weight.0.min(1.0),
            opacity: layer.opacity.0.min(1.0),
            softness: layer.contrast.0.max(1.0).recip(),
            multiply: f32::from(layer.blend == Blend::Multiply),
            bumps: layer.bumps.0,
            scatter: layer.scatter.as_ref().map_or(Vec4::Y, |things| {
                let kinds = &sets.places[things.set.get_ref()];
                Vec4::new(things.density.0, things.size.0, kinds.start as f32, kinds.len() as f32)
            }),
        }
    }
}

pub fn bytes<T: ShaderType + encase::internal::WriteInto>(value: &T) -> Vec<u8> {
    let mut buffer = encase::UniformBuffer::new(Vec::new());
    buffer.write(value).expect("a vector grows to fit");
    buffer.into_inner()
}
