//! The last pass, which turns light into the picture as film does, and smooths edges where there is no multisampling.

use super::pipelines::read_shader;
use bevy::core_pipeline::tonemapping::tonemapping;
use bevy::core_pipeline::{Core3d, Core3dSystems, FullscreenShader};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::view::{PostProcessWrite, ViewTarget};
use bevy::render::{RenderApp, RenderStartup};

#[derive(Resource)]
struct Film {
    shader: Handle<Shader>,
    fullscreen: VertexState,
    layout: BindGroupLayoutDescriptor,
    sampler: Sampler,
}

pub fn plugin(app: &mut App) {
    let source = read_shader("film.wgsl", include_str!("shaders/film.wgsl"));
    let shader = app.world_mut().resource_mut::<Assets<Shader>>().add(Shader::from_wgsl(source, "film.wgsl"));
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    let load = move |mut commands: Commands, device: Res<RenderDevice>, fullscreen: Res<FullscreenShader>| {
        let entries =
            (texture_2d(TextureSampleType::Float { filterable: true }), sampler(SamplerBindingType::Filtering));
        let smooth = SamplerDescriptor { mag_filter: FilterMode::Linear, min_filter: FilterMode::Linear, ..default() };
        commands.insert_resource(Film {
            shader: shader.clone(),
            fullscreen: fullscreen.to_vertex_state(),
            layout: BindGroupLayoutDescriptor::new(
                "film",
                &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
            ),
            sampler: device.create_sampler(&smooth),
        });
    };
    render.init_resource::<SpecializedRenderPipelines<Film>>().add_systems(RenderStartup, load);
    render.add_systems(Core3d, develop.after(tonemapping).in_set(Core3dSystems::PostProcess));
}

impl SpecializedRenderPipeline for Film {
    /// The target's format, and whether to smooth edges.
    type Key = (TextureFormat, bool);

    fn specialize(&self, (format, smooth): Self::Key) -> RenderPipelineDescriptor {
        let entry_point = Some(if smooth { "smooth_and_develop" } else { "develop" }.into());
        let fragment =
            FragmentState { shader: self.shader.clone(), entry_point, targets: vec![Some(format.into())], ..default() };
        let (layout, vertex) = (vec![self.layout.clone()], self.fullscreen.clone());
        RenderPipelineDescriptor { label: Some("film".into()), layout, vertex, fragment: Some(fragment), ..default() }
    }
}

fn develop(
    view: ViewQuery<(&ViewTarget, &Msaa)>,
    film: Res<Film>,
    cache: Res<PipelineCache>,
    mut specialized: ResMut<SpecializedRenderPipelines<Film>>,
    mut context: RenderContext,
) {
    let (target, msaa) = view.into_inner();
    let id = specialized.specialize(&cache, &film, (target.main_texture_format(), *msaa == Msaa::Off));
    let Some(pipeline) = cache.get_render_pipeline(id) else { return };
    let PostProcessWrite { source, destination, .. } = target.post_process_write();
    let entries = BindGroupEntries::sequential((source, &film.sampler));
    let group = context.render_device().create_bind_group("film", &cache.get_bind_group_layout(&film.layout), &entries);
    let attachment =
        RenderPassColorAttachment { view: destination, depth_slice: None, resolve_target: None, ops: default() };
    let descriptor = RenderPassDescriptor { label: Some("film"), color_attachments: &[Some(attachment)], ..default() };
    let mut pass = context.begin_tracked_render_pass(descriptor);
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
}
