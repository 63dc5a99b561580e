//! The scenery's shader, and the ways in which it is run.

use super::patch::Vertex;
use super::quadtree::Placing;
use super::scatter::Spot;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::*;
use bevy::render::render_resource::*;
use std::path::Path;

/// Names a folder to read the WGSL files from, so that they can be changed without a build.
const SHADER_FOLDER: &str = "WORLDLINE_SHADERS";

pub fn read_shader(name: &str, built_in: &str) -> String {
    let edited =
        std::env::var_os(SHADER_FOLDER).map(|folder| worldline_input::read_text(&Path::new(&folder).join(name)));
    edited.and_then(|text| text.inspect_err(|problem| warn!("{problem}")).ok()).unwrap_or_else(|| built_in.into())
}

macro_rules! sources {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("shaders/", $name)))),+] };
}

/// The files are joined into one module.
pub fn shader() -> Shader {
    let sources = sources!(
        "bindings.wgsl",
        "light.wgsl",
        "air.wgsl",
        "clouds.wgsl",
        "layers.wgsl",
        "waves.wgsl",
        "sea.wgsl",
        "ground.wgsl",
        "shapes.wgsl",
        "scatter.wgsl",
        "space.wgsl"
    );
    let text: String = sources.into_iter().map(|(name, text)| read_shader(name, text)).collect();
    Shader::from_wgsl(text, "scenery.wgsl")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Ground,
    /// Of the plants and rocks.
    Shadows,
    Things,
    MilkyWay,
    Points,
    Sun,
    Sky,
    Clouds,
    Rings,
}

impl Pass {
    pub const ALL: [Self; 9] = [
        Self::Ground,
        Self::Shadows,
        Self::Things,
        Self::MilkyWay,
        Self::Points,
        Self::Sun,
        Self::Sky,
        Self::Clouds,
        Self::Rings,
    ];

    /// Its entry points are this with `_vertex` and `_fragment`.
    fn name(self) -> &'static str {
        ["ground", "shadow", "thing", "milky_way", "point", "sun", "sky", "cloud", "ring"][self as usize]
    }
}

#[derive(Resource)]
pub struct Pipelines {
    shader: Handle<Shader>,
    /// The bind groups of `bindings.wgsl`.
    pub frame: BindGroupLayoutDescriptor,
    pub globe: BindGroupLayoutDescriptor,
    tile: BindGroupLayoutDescriptor,
}

fn flat() -> BindGroupLayoutEntryBuilder {
    texture_2d(TextureSampleType::Float { filterable: true })
}

fn solid() -> BindGroupLayoutEntryBuilder {
    texture_3d(TextureSampleType::Float { filterable: true })
}

pub fn tile_layout_entries() -> BindGroupLayoutEntries<2> {
    BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, (flat(), solid()))
}

impl Pipelines {
    pub fn new(shader: Handle<Shader>) -> Self {
        let (uniform, smooth) = (uniform_buffer_sized(false, None), sampler(SamplerBindingType::Filtering));
        let cube = solid();
        let shadows = (texture_2d_array(TextureSampleType::Depth), sampler(SamplerBindingType::Comparison));
        let points = storage_buffer_read_only_sized(false, None);
        let frame = (uniform, smooth, smooth, smooth, cube, cube, flat(), flat(), shadows.0, shadows.1, points);
        let globe = (uniform, uniform, cube, flat(), flat(), flat(), flat(), flat(), flat(), flat(), flat(), flat());
        let stages = ShaderStages::VERTEX_FRAGMENT;
        Self {
            shader,
            frame: BindGroupLayoutDescriptor::new("frame", &BindGroupLayoutEntries::sequential(stages, frame)),
            globe: BindGroupLayoutDescriptor::new("globe", &BindGroupLayoutEntries::sequential(stages, globe)),
            tile: BindGroupLayoutDescriptor::new("tile", &tile_layout_entries()),
        }
    }
}

impl SpecializedRenderPipeline for Pipelines {
    /// With the target's format and samples a pixel.
    type Key = (Pass, TextureFormat, u32);

    fn specialize(&self, (pass, format, count): Self::Key) -> RenderPipelineDescriptor {
        let vectors = |step_mode, locations: &[u32], bytes: usize| {
            let attribute = |(at, &shader_location): (u64, _)| VertexAttribute {
                format: VertexFormat::Float32x4,
                offset: 16 * at,
                shader_location,
            };
            let attributes = (0..bytes as u64 / 16).zip(locations).map(attribute).collect();
            VertexBufferLayout { array_stride: bytes as u64, step_mode, attributes }
        };
        let opaque = matches!(pass, Pass::Ground | Pass::Things);
        let vertex = if pass == Pass::Ground { size_of::<Vertex>() } else { size_of::<Spot>() };
        let buffers = [
            vectors(VertexStepMode::Vertex, &[0, 1, 5], vertex),
            vectors(VertexStepMode::Instance, &[2, 3, 4], size_of::<Placing>()),
        ];
        let groups = match pass {
            Pass::MilkyWay | Pass::Points | Pass::Sun => 1,
            Pass::Sky | Pass::Clouds | Pass::Rings => 2,
            Pass::Shadows | Pass::Things => 3,
            Pass::Ground => 4,
        };
        let blend = (!opaque && pass != Pass::MilkyWay).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let entry = |stage: &str| Some(format!("{}_{stage}", pass.name()).into());
        RenderPipelineDescriptor {
            label: Some(pass.name().into()),
            layout: [&self.frame, &self.globe, &self.tile, &self.tile].into_iter().take(groups).cloned().collect(),
            vertex: VertexState {
                shader: self.shader.clone(),
                entry_point: entry("vertex"),
                buffers: if opaque || pass == Pass::Shadows { buffers.into() } else { Vec::new() },
                ..default()
            },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                entry_point: entry("fragment"),
                targets: vec![Some(ColorTargetState { format, blend, write_mask: ColorWrites::ALL })],
                ..default()
            }),
            primitive: PrimitiveState { cull_mode: (pass == Pass::Ground).then_some(Face::Back), ..default() },
            depth_stencil: Some(DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(opaque),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count, ..default() },
            ..default()
        }
    }
}
