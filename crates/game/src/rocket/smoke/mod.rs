//! Smoke, steam, dust, spray and fire, as lit pictures of billows that face the eye.
//!
//! Each puff is a function of the present state and of the time since an event, and nothing is remembered.
//! So the smoke is right after a warp, a load, a rewind or a jump to any moment.

mod billow;
mod bursts;
mod wakes;

use super::{Hull, install_shader};
use crate::eye::{Eye, wide_turn};
use crate::scenery::Daylight;
use crate::session::Session;
use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use std::f32::consts::{PI, TAU};

const SHADER: Handle<Shader> = uuid_handle!("c41d7e02-5b8a-4f63-a1d9-2e7f60b3c954");
/// Only this many puffs are drawn: those that look largest.
const MOST_PUFFS: usize = 1500;
const STEAM: Vec3 = Vec3::new(0.86, 0.85, 0.84);

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct Vapour {
    /// The picture's value for white that faces the Sun, the sky and the ground.
    #[uniform(0)]
    light: [Vec4; 3],
    #[texture(1)]
    #[sampler(2)]
    billows: Handle<Image>,
    /// Whether it holds the puffs that are before the brightest flame, or those behind it.
    in_front: bool,
}

#[derive(Clone, Copy)]
struct Puff {
    /// Picks its picture and how that is turned.
    seed: u32,
    centre: Vec3,
    radius: f32,
    colour: Vec3,
    opacity: f32,
    /// Its own light.
    glow: Vec3,
    /// Which way the cloud's surface faces here; shorter for a puff that lies deeper.
    outward: Vec3,
    /// How far it is drawn out each way by its own speed.
    streak: Vec3,
    /// In radians.
    rolled: f32,
}

/// Puffs as seen from the eye, each with the height of its centre above the ground.
#[derive(Default)]
struct Cloud(Vec<(Puff, f32)>);

pub fn plugin(app: &mut App) {
    install_shader(app, &SHADER, "puff.wgsl", include_str!("puff.wgsl"));
    app.add_plugins(MaterialPlugin::<Vapour>::default()).add_systems(Startup, kindle);
}

impl Material for Vapour {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn depth_bias(&self) -> f32 {
        if self.in_front { 1e7 } else { -1e7 }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

impl Puff {
    fn new(seed: u32, centre: Vec3, radius: f32, colour: Vec3, opacity: f32) -> Self {
        Self {
            seed,
            centre,
            radius,
            colour,
            opacity,
            glow: Vec3::ZERO,
            outward: Vec3::ZERO,
            streak: Vec3::ZERO,
            rolled: 0.0,
        }
    }
}

impl Cloud {
    /// Adds puffs that are given in `frame`. If it is `grounded`, its x is the height above the ground.
    fn add(&mut self, frame: Transform, grounded: bool, puffs: impl IntoIterator<Item = Puff>) {
        self.0.extend(puffs.into_iter().filter(|puff| puff.opacity > 0.004 && puff.radius > 0.0).map(|puff| {
            let placed = Puff {
                centre: frame.transform_point(puff.centre),
                outward: frame.rotation * puff.outward,
                streak: frame.rotation * puff.streak,
                ..puff
            };
            (placed, if grounded { puff.centre.x } else { 1e3 * puff.radius })
        }));
    }
}

/// `puff.wgsl` says what the attributes hold. There is always one face, which keeps the shader compiled.
fn mesh(puffs: &[(Puff, f32)], lens: Quat, daylight: &Daylight) -> Mesh {
    let (mut positions, mut glows, mut uvs) = (vec![Vec3::ZERO; 4], vec![Vec3::ZERO; 4], vec![Vec2::ZERO; 4]);
    let (mut ups, mut suns, mut colours) = (vec![Vec2::ZERO; 4], vec![Vec4::ZERO; 4], vec![Vec4::ZERO; 4]);
    for (puff, height) in puffs {
        let facing = Quat::from_rotation_arc(lens * Vec3::NEG_Z, puff.centre.normalize_or(Vec3::X)) * lens;
        let turn = facing * Quat::from_rotation_z(TAU * super::chance(puff.seed, 90) + puff.rolled);
        let [sun, up] = [daylight.to_sun, daylight.up].map(|way| turn.inverse() * way);
        let sunlit = (0.7 + 0.55 * puff.outward.dot(daylight.to_sun)).clamp(0.12, 1.0);
        // It thins out as the eye nears it, rather than filling the window.
        let opacity = puff.opacity * (puff.centre.length() / puff.radius - 1.5).clamp(0.0, 1.0);
        let lengthwise = puff.streak.reject_from(puff.centre).normalize_or_zero();
        let picture = UVec2::new(puff.seed % 2, puff.seed / 2 % 2).as_vec2();
        for corner in [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)] {
            let out = turn * corner.extend(0.0);
            positions.push(puff.centre + out * puff.radius + puff.streak * out.dot(lengthwise));
            uvs.push((picture + 0.5 + 0.5 * corner) / 2.0);
            suns.push((sun * sunlit).extend(height / puff.radius + corner.dot(up.xy())));
        }
        glows.extend([puff.glow; 4]);
        ups.extend([up.xy(); 4]);
        colours.extend([puff.colour.extend(opacity); 4]);
    }
    let indices = (0..=puffs.len() as u32).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, glows)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, ups)
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, suns)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(indices.collect()))
}

fn kindle(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut vapours: ResMut<Assets<Vapour>>,
) {
    let billows = images.add(billow::pictures());
    for in_front in [false, true] {
        let vapour = MeshMaterial3d(vapours.add(Vapour { light: default(), billows: billows.clone(), in_front }));
        let clear = Mesh3d(meshes.add(mesh(&[], Quat::IDENTITY, &default())));
        commands.spawn((clear, vapour, NoFrustumCulling, NotShadowCaster, NotShadowReceiver));
    }
}

type Stores<'w> = (ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<Vapour>>);

pub fn drift(
    (session, eye, daylight): (Res<Session>, Res<Eye>, Res<Daylight>),
    hulls: Query<(&Hull, &Transform)>,
    lamps: Query<(&PointLight, &Transform, &Visibility, &ChildOf)>,
    layers: Query<(&Mesh3d, &MeshMaterial3d<Vapour>)>,
    (mut meshes, mut vapours): Stores,
    mut was_clear: Local<bool>,
) {
    let mut cloud = Cloud::default();
    // Dust has the hue of the ground, and is paler.
    let dust = (daylight.ground / daylight.ground.max_element().max(1e-9))
        .lerp(Vec3::new(1.0, 0.9, 0.75), 0.5 * daylight.sky.max_element().min(0.05) / 0.05)
        * 0.34;
    bursts::gather(&mut cloud, &session.simulation, &eye, dust);
    for (hull, place) in &hulls {
        if let Some(craft) = session.simulation.craft(hull.craft) {
            wakes::gather(&mut cloud, &session, &eye, (craft, *place), dust);
        }
    }
    let mut puffs = cloud.0;
    if std::mem::replace(&mut *was_clear, puffs.is_empty()) && puffs.is_empty() {
        return;
    }
    if puffs.len() > MOST_PUFFS {
        let smallness = |(puff, _): &(Puff, f32)| puff.centre.length() / puff.radius;
        puffs.select_nth_unstable_by(MOST_PUFFS, |a, b| smallness(a).total_cmp(&smallness(b)));
        puffs.truncate(MOST_PUFFS);
    }
    puffs.sort_by(|a, b| b.0.centre.length_squared().total_cmp(&a.0.centre.length_squared()));

    let shining = lamps.iter().filter(|(_, _, shown, _)| **shown != Visibility::Hidden);
    let placed = shining.filter_map(|(lamp, at, _, hull)| {
        Some((lamp, hulls.get(hull.parent()).ok()?.1.transform_point(at.translation)))
    });
    let brightness = |(lamp, at): &(&PointLight, Vec3)| lamp.intensity / at.length_squared();
    let flame = placed.max_by(|a, b| brightness(a).total_cmp(&brightness(b)));
    if let Some((lamp, at)) = flame {
        let colour = lamp.color.to_linear().to_vec3().powf(0.8) * lamp.intensity / (4.0 * PI) * daylight.per_lux();
        for (puff, _) in &mut puffs {
            let apart = puff.centre.distance_squared(at) + puff.radius.powi(2) + (3.0 * lamp.radius).powi(2);
            // The cloud itself keeps the light from its far parts.
            let lit = 9.0 * puff.colour * colour / apart * (-apart.sqrt() / (30.0 * lamp.radius)).exp();
            // At night it would burn out, where a camera would close down.
            puff.glow += lit / (1.0 + 0.5 * lit.max_element());
        }
    }
    let behind = flame.map_or(0, |(_, at)| puffs.partition_point(|(puff, _)| puff.centre.length() > at.length()));
    let fill = Vec3::new(0.03, 0.035, 0.05);
    let light =
        [daylight.direct * daylight.balance, daylight.sky, daylight.ground].map(|share| share * daylight.white());
    for (layer, vapour) in &layers {
        if let (Some(mut layer), Some(mut vapour)) = (meshes.get_mut(&layer.0), vapours.get_mut(&vapour.0)) {
            let share = if vapour.in_front { &puffs[behind..] } else { &puffs[..behind] };
            *layer = mesh(share, wide_turn(eye.orientation).as_quat(), &daylight);
            vapour.light = [light[0], light[1] + fill, light[2] + fill].map(|colour| colour.extend(0.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::tests::{open, wait};
    use worldline_orbit::Vector;

    #[test]
    fn the_launch_cloud_comes_back_with_a_rewind() {
        let mut session = open("orbit", true);
        let start = session.situation(session.craft().unwrap());
        let eye = Eye::looking(start.body.id, start.rigid.state.position, Vector::X, Vector::Z);
        let seen = |session: &Session| {
            let mut cloud = Cloud::default();
            bursts::gather(&mut cloud, &session.simulation, &eye, Vec3::ONE);
            cloud.0.iter().map(|(puff, _)| (puff.centre, puff.radius, puff.opacity)).collect::<Vec<_>>()
        };
        assert!(seen(&session).is_empty());
        wait(&mut session, 5.0);
        let (then, cloud) = (session.simulation.now(), seen(&session));
        wait(&mut session, 5.0);
        assert!(!cloud.is_empty() && seen(&session) != cloud);
        session.simulation = session.simulation.replayed_to(then);
        assert!(seen(&session) == cloud);
    }
}
