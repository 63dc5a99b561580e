//! The scenery's render pass, which runs between Bevy's opaque and transparent ones.
//!
//! Craft are drawn by then, so nothing is shaded behind them. The ground writes depth, so whatever
//! is drawn later is hidden behind bodies.

use super::look::Relief;
use super::patch::{self, STRIDES};
use super::pipelines::{self, Pass, Pipelines};
use super::scatter::PLACES;
use super::scene::{NextScene, Scene, SceneGlobe};
use super::texture::Gpu;
use super::uniforms;
use crate::eye::EyeCamera;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::system::SystemParam;
use bevy::pbr::ViewShadowBindings;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use bevy::render::{ExtractSchedule, MainWorld, RenderApp, RenderStartup};
use std::ops::Range;

/// Columns and rows of the mesh of the sky and of the clouds. The shaders know them as `DOME`.
const DOME: (u16, u16) = (96, 56);
/// The shaders know this as `RING_SIDES`.
const RING_SIDES: u32 = 64;

/// What never changes.
#[derive(Resource)]
struct Kit {
    gpu: Gpu,
    patch_indices: Buffer,
    patch_ranges: [[Range<u32>; 5]; STRIDES],
    dome_indices: Buffer,
    scatter_indices: Buffer,
    /// For noise, for maps of a globe, for tables and for shadows.
    samplers: [Sampler; 4],
}

#[derive(Resource, Default)]
struct Current {
    scene: Option<Scene>,
    camera: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    let shader = app.world_mut().resource_mut::<Assets<Shader>>().add(pipelines::shader());
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    render.insert_resource(Pipelines::new(shader)).init_resource::<SpecializedRenderPipelines<Pipelines>>();
    render.init_resource::<Current>().add_systems(RenderStartup, make_kit).add_systems(ExtractSchedule, take_scene);
    let draw = draw.after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    render.add_systems(Core3d, draw.in_set(Core3dSystems::MainPass));
}

fn make_kit(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let gpu = Gpu { device: device.clone(), queue: queue.clone() };
    let (patch_indices, patch_ranges) = patch::triangles();
    let corners = (0..DOME.1).flat_map(|row| (0..DOME.0).map(move |column| row * (DOME.0 + 1) + column));
    let dome: Vec<u16> =
        corners.flat_map(|at| [0, 1, DOME.0 + 2, 0, DOME.0 + 2, DOME.0 + 1].map(|step| at + step)).collect();
    let squares: Vec<u16> =
        (0..PLACES as u16).flat_map(|at| [0, 1, 2, 2, 1, 3].map(|corner| 4 * at + corner)).collect();
    let sampler = |address_mode_u, address_mode_v, compare| {
        device.create_sampler(&SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            address_mode_w: address_mode_v,
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            compare,
            ..default()
        })
    };
    let (repeat, clamp) = (AddressMode::Repeat, AddressMode::ClampToEdge);
    commands.insert_resource(Kit {
        patch_indices: gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&patch_indices)),
        patch_ranges,
        dome_indices: gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&dome)),
        scatter_indices: gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&squares)),
        samplers: [
            sampler(repeat, repeat, None),
            sampler(repeat, clamp, None),
            sampler(clamp, clamp, None),
            sampler(clamp, clamp, Some(CompareFunction::GreaterEqual)),
        ],
        gpu,
    });
}

fn take_scene(mut main: ResMut<MainWorld>, mut current: ResMut<Current>) {
    current.scene = main.resource_mut::<NextScene>().0.take();
    current.camera = main.query_filtered::<&RenderEntity, With<EyeCamera>>().iter(&main).next().map(RenderEntity::id);
}

#[derive(SystemParam)]
struct Tools<'w> {
    kit: Res<'w, Kit>,
    pipelines: Res<'w, Pipelines>,
    cache: Res<'w, PipelineCache>,
}

impl Tools<'_> {
    fn bind<const N: usize>(&self, layout: &BindGroupLayoutDescriptor, entries: BindGroupEntries<N>) -> BindGroup {
        self.kit.gpu.device.create_bind_group(&*layout.label, &self.cache.get_bind_group_layout(layout), &entries)
    }

    fn bind_frame(
        &self,
        Scene { shared, .. }: &Scene,
        frame: &Buffer,
        shadows: &TextureView,
        points: &Buffer,
    ) -> BindGroup {
        let [noise, map, table, shadow] = &self.kit.samplers;
        let (frame, points) = (frame.as_entire_binding(), points.as_entire_binding());
        let (patterns, lumps, materials, galaxy) =
            (&shared.patterns, &shared.lumps, &shared.materials, &shared.milky_way);
        let entries = (frame, noise, map, table, patterns, lumps, materials, galaxy, shadows, shadow, points);
        self.bind(&self.pipelines.frame, BindGroupEntries::sequential(entries))
    }

    fn bind_globe(&self, Scene { shared, .. }: &Scene, globe: &SceneGlobe) -> BindGroup {
        let uniform = self.kit.gpu.buffer(BufferUsages::UNIFORM, &uniforms::bytes(&globe.uniform));
        let relief = if globe.relief == Relief::Craters { &shared.craters } else { &shared.lumps };
        let (uniform, stack) = (uniform.as_entire_binding(), globe.stack.as_entire_binding());
        let [colour, sea, clouds, lights, climate, rings, direct, diffuse, skylight] = &globe.maps.textures;
        let entries = (uniform, stack, relief, colour, sea, clouds, lights, climate, rings, direct, diffuse, skylight);
        self.bind(&self.pipelines.globe, BindGroupEntries::sequential(entries))
    }
}

fn draw(
    view: ViewQuery<(&ExtractedCamera, &ViewTarget, &ViewDepthTexture, &Msaa, &ViewShadowBindings)>,
    current: Res<Current>,
    tools: Tools,
    mut specialized: ResMut<SpecializedRenderPipelines<Pipelines>>,
    mut context: RenderContext,
) {
    if current.camera != Some(view.entity()) {
        return;
    }
    let (camera, target, depth, msaa, shadows) = view.into_inner();
    let Tools { kit, pipelines, cache } = &tools;
    let ids = Pass::ALL
        .map(|pass| specialized.specialize(cache, pipelines, (pass, target.main_texture_format(), msaa.samples())));
    let ready: Option<Vec<&RenderPipeline>> = ids.iter().map(|&id| cache.get_render_pipeline(id)).collect();
    let (Some(scene), Some(ready)) = (&current.scene, ready) else { return };

    // A buffer may not be empty, so these two end in a spare element.
    let points: Vec<_> = scene.points.iter().copied().chain([default()]).collect();
    let patches = scene.globes.iter().flat_map(|globe| &globe.patches).map(|drawn| drawn.placing);
    let cells = scene.globes.iter().flat_map(|globe| &globe.scatter).map(|cell| cell.placing);
    let placings: Vec<_> = cells.chain(patches).chain([bytemuck::Zeroable::zeroed()]).collect();
    let points = kit.gpu.buffer(BufferUsages::STORAGE, bytemuck::cast_slice(&points));
    let placings = kit.gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&placings));
    let frame = kit.gpu.buffer(BufferUsages::UNIFORM, &uniforms::bytes(&scene.frame));
    let [with_stars, with_bodies] = [&scene.shared.stars, &points]
        .map(|points| tools.bind_frame(scene, &frame, &shadows.directional_light_depth_texture_view, points));
    let globes: Vec<_> = scene.globes.iter().map(|globe| (globe, tools.bind_globe(scene, globe))).collect();

    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("scenery"),
        color_attachments: &[Some(target.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
        ..default()
    });
    if let Some(viewport) = &camera.viewport {
        pass.set_camera_viewport(viewport);
    }
    pass.set_bind_group(0, &with_stars, &[]);
    pass.set_vertex_buffer(1, placings.slice(..));
    pass.set_render_pipeline(ready[Pass::Things as usize]);
    let cell_count = draw_scatter(&mut pass, kit, &globes);
    pass.set_render_pipeline(ready[Pass::Ground as usize]);
    draw_ground(&mut pass, kit, &globes, cell_count);
    pass.set_render_pipeline(ready[Pass::Shadows as usize]);
    draw_scatter(&mut pass, kit, &globes);

    if scene.frame.starlight > 0.12 {
        pass.set_render_pipeline(ready[Pass::MilkyWay as usize]);
        pass.draw(0..3, 0..1);
    }
    pass.set_render_pipeline(ready[Pass::Points as usize]);
    for (points, count) in [(&with_stars, scene.star_count), (&with_bodies, scene.points.len())] {
        pass.set_bind_group(0, points, &[]);
        pass.draw(0..3 * count as u32, 0..1);
    }
    pass.set_render_pipeline(ready[Pass::Sun as usize]);
    pass.draw(0..6, 0..1);

    pass.set_index_buffer(kit.dome_indices.slice(..), IndexFormat::Uint16);
    for (SceneGlobe { uniform, .. }, group) in globes.iter().rev() {
        pass.set_bind_group(1, group, &[]);
        for (dome, thickness) in [(Pass::Sky, uniform.air.top), (Pass::Clouds, uniform.cloud_thickness)] {
            if thickness > 0.0 {
                pass.set_render_pipeline(ready[dome as usize]);
                pass.draw_indexed(0..6 * u32::from(DOME.0 * DOME.1), 0, 0..1);
            }
        }
        if uniform.rings.y > 0.0 {
            pass.set_render_pipeline(ready[Pass::Rings as usize]);
            pass.draw(0..6 * RING_SIDES, 0..1);
        }
    }
}

type Bound<'a> = (&'a SceneGlobe, BindGroup);

/// Returns how many of the placings it has used.
fn draw_scatter<'a>(pass: &mut TrackedRenderPass<'a>, kit: &'a Kit, globes: &'a [Bound]) -> u32 {
    pass.set_index_buffer(kit.scatter_indices.slice(..), IndexFormat::Uint16);
    let mut instance = 0;
    for (group, cell) in globes.iter().flat_map(|(globe, group)| globe.scatter.iter().map(move |cell| (group, cell))) {
        pass.set_bind_group(1, group, &[]);
        pass.set_bind_group(2, &cell.patch.tile, &[]);
        pass.set_vertex_buffer(0, cell.vertices.slice(..));
        pass.draw_indexed(0..6 * PLACES as u32, 0, instance..instance + 1);
        instance += 1;
    }
    instance
}

fn draw_ground<'a>(pass: &mut TrackedRenderPass<'a>, kit: &'a Kit, globes: &'a [Bound], first_instance: u32) {
    pass.set_index_buffer(kit.patch_indices.slice(..), IndexFormat::Uint16);
    let patches = globes.iter().flat_map(|(globe, group)| globe.patches.iter().map(move |drawn| (group, drawn)));
    for (instance, (group, drawn)) in (first_instance..).zip(patches) {
        pass.set_bind_group(1, group, &[]);
        pass.set_bind_group(2, &drawn.patch.tile, &[]);
        pass.set_bind_group(3, &drawn.parent.tile, &[]);
        pass.set_vertex_buffer(0, drawn.patch.vertices.slice(..));
        let parts = if drawn.quadrants == 0b1111 { 0b10000 } else { drawn.quadrants };
        for (_, range) in kit.patch_ranges[drawn.stride].iter().enumerate().filter(|(part, _)| parts >> part & 1 == 1) {
            pass.draw_indexed(range.clone(), 0, instance..instance + 1);
        }
    }
}
