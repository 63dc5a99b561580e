//! Exhaust: a jet from each nozzle, and one plume where a cluster's jets merge. Both widen as the air thins.

use super::model::{Coat, Model, ROUND, Surface};
use crate::eye::wide;
use crate::session::Session;
use bevy::asset::uuid_handle;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::math::vec3;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Face, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;
use worldline_craft::{Bank, SEA_LEVEL_PRESSURE, Structure};
use worldline_sim::CraftId;

const SHADER: Handle<Shader> = uuid_handle!("5d0c8a55-6f0e-4b57-9d41-3f6a1c2e7b90");
/// The light that a flame gives in air, in lumens for each newton of thrust.
const LUMENS_PER_NEWTON: f32 = 22.0;
/// The flicker repeats after this many seconds.
const FLICKER_CYCLE: f64 = 256.0;

/// `plume.wgsl` says what the fields hold.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub struct Flame {
    #[uniform(0)]
    core: Vec4,
    #[uniform(0)]
    fringe: Vec4,
    #[uniform(0)]
    size: Vec4,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Jet,
    Plume,
    Glow,
}

#[derive(Component)]
pub struct Exhaust {
    craft: CraftId,
    bank: usize,
    kind: Kind,
    radius: f32,
}

/// A cylinder of unit radius from x = 0 to −1, which the shader narrows to a cone.
#[derive(Resource)]
struct Bound(Handle<Mesh>);

#[derive(SystemParam)]
pub struct Nozzles<'w> {
    bound: Res<'w, Bound>,
    flames: ResMut<'w, Assets<Flame>>,
}

pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("plume.wgsl"), "plume.wgsl");
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a uuid is always a valid id");
    let mut model = Model::default();
    model.turn(Coat(Surface::Paint, Vec3::ONE), &[Vec2::ZERO, Vec2::Y, Vec2::new(-1.0, 1.0), Vec2::NEG_X], ROUND);
    let bound = app.world_mut().resource_mut::<Assets<Mesh>>().add(model.faces.mesh());
    app.add_plugins(MaterialPlugin::<Flame>::default()).insert_resource(Bound(bound.clone()));
    // A flame of no size is always drawn, so that the shader is compiled before the first ignition.
    let pilot = app.world_mut().resource_mut::<Assets<Flame>>().add(Flame { size: Vec4::ONE, ..default() });
    let unseen = (Transform::from_scale(Vec3::splat(1e-6)), NoFrustumCulling, NotShadowCaster, NotShadowReceiver);
    app.world_mut().spawn((Mesh3d(bound), MeshMaterial3d(pilot), unseen));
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

impl Nozzles<'_> {
    pub fn fit(&mut self, hull: &mut EntityCommands, craft: CraftId, structure: &Structure) {
        for (bank, engines) in structure.banks().iter().enumerate() {
            let lip = |part: &usize| {
                let part = &structure.parts()[*part];
                wide(part.position).as_vec3() - Vec3::X * part.shape.length() as f32
            };
            let lips: Vec<Vec3> = engines.parts.iter().map(lip).collect();
            let radius = structure.parts()[engines.parts[0]].shape.radius() as f32;
            let middle = lips.iter().sum::<Vec3>() / lips.len() as f32;
            let spread = lips.iter().fold(0.0, |spread, lip| lip.distance(middle).max(spread));
            let merged = if spread < 6.0 * radius { (vec![middle], radius + spread) } else { (lips.clone(), radius) };
            for (kind, (places, radius)) in [(Kind::Plume, merged), (Kind::Jet, (lips, radius))] {
                let flame = self.flames.add(Flame::default());
                for place in places {
                    let look = (
                        Mesh3d(self.bound.0.clone()),
                        MeshMaterial3d(flame.clone()),
                        NotShadowCaster,
                        NotShadowReceiver,
                    );
                    let exhaust = Exhaust { craft, bank, kind, radius };
                    hull.with_child((exhaust, look, Transform::from_translation(place), Visibility::Hidden));
                }
            }
            let glow = Transform::from_translation(middle - Vec3::X * 1.6 * (radius + spread));
            let lamp = PointLight { intensity: 0.0, range: 600.0, radius: radius + spread, ..default() };
            hull.with_child((Exhaust { craft, bank, kind: Kind::Glow, radius }, lamp, glow, Visibility::Hidden));
        }
    }
}

/// The colours of the core and the fringe, and how thick the flame is. Soot is what makes kerosene's so bright.
fn colours(bank: &Bank) -> (Vec3, Vec3, f32) {
    let burns = |name: &str| bank.engine.propellants.iter().any(|portion| portion.resource == name);
    match () {
        () if burns("kerosene") => (vec3(15.0, 8.0, 3.0), vec3(2.4, 0.5, 0.08), 1.0),
        () if burns("methane") => (vec3(7.0, 4.5, 6.0), vec3(0.9, 0.4, 1.3), 0.5),
        () if burns("hydrogen") => (vec3(3.0, 4.0, 7.0), vec3(0.5, 0.6, 1.3), 0.15),
        () => (vec3(7.0, 4.5, 3.5), vec3(1.3, 0.6, 0.5), 0.4),
    }
}

type Looks<'a> = (&'a mut Transform, &'a mut Visibility, Option<&'a MeshMaterial3d<Flame>>, Option<&'a mut PointLight>);

pub fn burn(session: Res<Session>, mut exhausts: Query<(&Exhaust, Looks)>, mut flames: ResMut<Assets<Flame>>) {
    let simulation = &session.simulation;
    let time = (simulation.now().seconds_since(simulation.start()) % FLICKER_CYCLE) as f32;
    for (exhaust, (mut transform, mut visibility, material, lamp)) in &mut exhausts {
        let Some(craft) = simulation.craft(exhaust.craft) else { continue };
        let (bank, throttle) = (&craft.vehicle.structure().banks()[exhaust.bank], craft.controls.throttle);
        let lit = throttle > 0.0 && craft.vehicle.live_banks().any(|live| std::ptr::eq(live, bank));
        visibility.set_if_neq(if lit { Visibility::Inherited } else { Visibility::Hidden });
        if !lit {
            continue;
        }
        let (pressure, setting) = (session.situation(craft).air.pressure, bank.setting(throttle) as f32);
        // From 0 at sea level to 1 in vacuum.
        let thin = 1.0 - ((pressure / SEA_LEVEL_PRESSURE) as f32).min(1.0).powf(0.25);
        let (core, fringe, thickness) = colours(bank);
        if let Some(mut lamp) = lamp {
            lamp.color = LinearRgba::from_vec3((core + 3.0 * fringe) / (core + 3.0 * fringe).max_element()).into();
            lamp.intensity =
                LUMENS_PER_NEWTON * bank.thrust(throttle, pressure) as f32 * thickness * (1.0 - 0.97 * thin);
        }
        let (length, flare, depth, roughness) = match exhaust.kind {
            Kind::Plume => {
                (27.0 + 12.0 * thin, 1.9 + 15.0 * thin.powi(3), 3.2f32.lerp(0.22, thin.powi(2)), 1.0 - 0.75 * thin)
            }
            _ => (15.0 - 8.0 * thin, 1.15 + 2.0 * thin * thin, 4.0f32.lerp(0.35, thin.powi(3)), 0.25),
        };
        // With no air to burn on in, the fringe cools to a blue-grey haze.
        let fringe = fringe.lerp(vec3(0.55, 0.5, 0.8), thin.powi(8));
        let (length, width) = (exhaust.radius * length * (0.4 + 0.6 * setting), exhaust.radius * flare);
        transform.scale = vec3(length, width, width);
        if let Some(mut flame) = material.and_then(|material| flames.get_mut(&material.0)) {
            let (core, fringe) = (core.extend(depth * thickness * setting), fringe.extend(roughness));
            *flame = Flame { core, fringe, size: Vec4::new(length, width, exhaust.radius, time) };
        }
    }
}
