//! Glowing gas: the material that plumes, thrusters' puffs and entry plasma are drawn with.

use super::install_shader;
use super::model::{Coat, Model, Surface};
use bevy::asset::uuid_handle;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Face, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

const SHADER: Handle<Shader> = uuid_handle!("5d0c8a55-6f0e-4b57-9d41-3f6a1c2e7b90");

/// It fills a cone that runs from x = 0 to −1 and ends with a radius of 1. An entity's scale gives its size.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub struct Flame {
    #[uniform(0)]
    pub gas: Gas,
}

#[derive(ShaderType, Clone, Copy, Default)]
pub struct Gas {
    /// The hottest colour, and the optical depth across the start.
    pub core: Vec3,
    pub depth: f32,
    /// The coolest colour, and how ragged the edge is.
    pub fringe: Vec3,
    pub ragged: f32,
    /// The radius at the start.
    pub nozzle: f32,
    pub time: f32,
    /// From 0 to 1: how clear its shock diamonds are, how much it hides, and how far it has spread for want of air.
    pub diamonds: f32,
    pub soot: f32,
    pub thin: f32,
    /// It builds up over this many of its first radii, which leaves the jets that make it in sight.
    pub lead: f32,
    /// Above zero it is the shock wave round a body of that radius, and its wake.
    pub body: f32,
}

/// A cylinder, which the shader narrows to the cone.
#[derive(Resource)]
struct Bound(Handle<Mesh>);

#[derive(SystemParam)]
pub struct Burners<'w> {
    bound: Res<'w, Bound>,
    flames: ResMut<'w, Assets<Flame>>,
}

pub fn plugin(app: &mut App) {
    install_shader(app, &SHADER, "flame.wgsl", include_str!("flame.wgsl"));
    let outline = [(0.0, 0.0), (0.0, 1.0), (-1.0, 1.0), (-1.0, 0.0)];
    let model = Model::of(|model| model.lathe(Coat(Surface::Paint, Vec3::ONE), &outline));
    let bound = app.world_mut().resource_mut::<Assets<Mesh>>().add(model.faces.mesh());
    app.add_plugins(MaterialPlugin::<Flame>::default()).insert_resource(Bound(bound));
    // A flame of no size is always drawn, so that the shader is compiled before the first ignition.
    app.add_systems(Startup, |mut commands: Commands, mut burners: Burners| {
        let pilot = (burners.unlit(), Transform::from_scale(Vec3::splat(1e-6)), NoFrustumCulling);
        commands.spawn(pilot).insert(Visibility::Visible);
    });
}

impl Burners<'_> {
    /// A hidden flame. Its clones burn the same gas.
    pub fn unlit(&mut self) -> impl Bundle + Clone + use<> {
        let flame = MeshMaterial3d(self.flames.add(Flame::default()));
        (Mesh3d(self.bound.0.clone()), flame, NotShadowCaster, NotShadowReceiver, Visibility::Hidden)
    }
}

impl Material for Flame {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    /// The far faces are drawn, so that the eye may be inside.
    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = Some(Face::Front);
        Ok(())
    }
}
