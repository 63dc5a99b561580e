//! The light at the eye, the exposure that suits it, and Bevy's lights set to match for the craft.

use super::globe::{Appearance, Placed};
use super::horizon::sun_past_hills;
use super::maps::BodyMaps;
use super::quality::Quality;
use super::texture::{extent, half_floats};
use crate::eye::EyeCamera;
use bevy::asset::RenderAssetUsages;
use bevy::camera::{Exposure, Hdr};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod};
use bevy::math::DVec3;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension};
use bevy::render::view::NoIndirectDrawing;
use std::f32::consts::PI;
use worldline_input::quantity::AU;
use worldline_orbit::{BodyId, Instant};

/// Sunlight in space at one astronomical unit.
const SOLAR_LUX: f32 = 128e3;
/// By day, the value in the picture of a white matt surface that faces the Sun in space.
const DAYLIGHT_WHITE: f32 = 2.1;
/// The most that the exposure is opened beyond that.
const MOST_GAIN: f32 = 20.0;
/// Stands for moonlight and starlight, so that a night is dark but never black.
const NIGHT_LIGHT: Vec3 = Vec3::new(0.1, 0.125, 0.19);
/// Keeps the shaded side of a craft readable at night and in deep space. It comes mostly from above, to show shape.
const CRAFT_FILL: Vec3 = Vec3::new(0.16, 0.175, 0.21);
const SURROUNDINGS_SIDE: u32 = 8;

/// The light where the eye is. Colours are shares of the sunlight there would be in open space.
#[derive(Resource, Debug, Clone, Default)]
pub struct Daylight {
    pub to_sun: Vec3,
    /// That sunlight, as a share of what reaches one astronomical unit.
    pub strength: f32,
    /// What air and shadows leave of it.
    pub direct: Vec3,
    /// The share of that which hills leave to craft near the eye.
    pub past_hills: f32,
    /// What the air alone leaves.
    pub through_air: Vec3,
    /// Away from the body that fills most of the sky, and the sine of the angle that its radius spans.
    pub up: Vec3,
    pub body_size: f32,
    /// The radiance, times π, of the sky and of that body.
    pub sky: Vec3,
    pub ground: Vec3,
    /// The exposure over that for full sunlight.
    pub gain: f32,
    /// The white balance, which takes out most of the tint that air gives a high Sun.
    pub balance: Vec3,
}

#[derive(Component)]
pub struct Sunlight;

pub fn luminance(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// The share of a disc left in sight by another that is `apart` from it. Mirrored by `uncovered` in `light.wgsl`.
fn uncovered(radius: f64, other: f64, apart: f64) -> f32 {
    let overlap = ((radius + other - apart) / (2.0 * radius.min(other))).clamp(0.0, 1.0);
    (1.0 - overlap * overlap * (3.0 - 2.0 * overlap) * (other / radius).min(1.0).powi(2)) as f32
}

impl Daylight {
    /// `near` is the body that fills most of the sky.
    pub fn at_eye(
        all: &[Placed],
        sun: &Placed,
        near: &Placed,
        own: &Appearance,
        maps: Option<&BodyMaps>,
        now: Instant,
    ) -> Self {
        let sun_angle = sun.apparent_radius().min(1.0).asin();
        let past = |centre: DVec3, radius: f64, to_sun: DVec3| {
            uncovered(sun_angle, (radius / centre.length()).min(1.0).asin(), centre.angle_between(to_sun))
        };
        let before_sun = |other: &&Placed| other.offset.length() < sun.offset.length();
        let others =
            all.iter().filter(before_sun).filter(|other| ![BodyId::SUN, near.body.id].contains(&other.body.id));
        let eclipse: f32 = others.map(|other| past(other.offset, other.body.shape.radii.mean(), sun.offset)).product();

        let fixed_from_world = near.world_from_fixed(now).inverse();
        let [centre, to_sun] = [near.offset, sun.offset].map(|offset| fixed_from_world * offset * near.rounding());
        let altitude = (centre.length() - near.radius()).max(0.0) as f32;
        let mu = -centre.normalize_or(DVec3::X).dot(to_sun.normalize_or(DVec3::X)) as f32;
        let (risen, optics) = (if before_sun(&near) { past(centre, near.radius(), to_sun) } else { 1.0 }, &own.optics);
        let through_air = if altitude < 1e3 * optics.top { optics.transmittance(altitude, mu, 0.0) } else { Vec3::ONE };

        let overhead = optics.transmittance(altitude.min(optics.top), 1.0, 0.0).max(Vec3::splat(1e-6));
        let [sky, ground_sky, ground_sun] = maps.map_or([Vec3::ZERO; 3], |BodyMaps { air, .. }| {
            [(&air.skylight, altitude), (&air.skylight, 0.0), (&air.direct, 0.0)]
                .map(|(table, altitude)| optics.read(table, altitude, mu))
        });
        // From higher up the air and clouds below add their own light to the ground's.
        let depth = (altitude / (0.2 * optics.top + 1.0)).min(1.0);
        let from_above = own.look.albedo.0 * 0.75 * (mu + 0.1 * near.apparent_radius().min(1.0).acos() as f32).max(0.0);
        let ground = (own.look.ground_colour() * (ground_sun * mu.max(0.0) + ground_sky)).lerp(from_above, depth);
        Self {
            to_sun: sun.offset.normalize_or(DVec3::X).as_vec3(),
            strength: (AU / sun.offset.length().max(sun.radius())).powi(2) as f32,
            direct: through_air * risen * eclipse,
            past_hills: sun_past_hills(
                near.body,
                fixed_from_world * -near.offset,
                fixed_from_world * sun.offset.normalize_or(DVec3::X),
            ),
            through_air,
            up: -near.offset.normalize_or(DVec3::X).as_vec3(),
            body_size: near.apparent_radius().min(1.0) as f32,
            sky: sky * eclipse,
            ground: ground * eclipse,
            gain: 1.0,
            balance: (overhead.y / overhead).powf(0.8).clamp(Vec3::splat(0.9), Vec3::splat(1.15)),
        }
        .exposed(1.0 - depth)
    }

    /// Opens the exposure as the light fails, though never enough to turn dusk into day. Above the
    /// air the sunlit limb may be in view, so `in_air` holds it back.
    fn exposed(self, in_air: f32) -> Self {
        let light =
            luminance(self.direct) * (0.45 + 0.55 * self.to_sun.dot(self.up).max(1.0 - in_air)) + luminance(self.sky);
        // Dark ground that fills the view gets a little more, and bright ground a little less.
        let brilliance = 1.2 * (luminance(self.ground).min(0.35) - 0.14).max(0.0) * (4.0 * self.body_size).min(1.0);
        let gloom = self.body_size.powi(4) * (1.0 - 12.0 * luminance(self.ground + self.sky)).max(0.0);
        Self {
            gain: (1.0 + gloom) / (1.0 + brilliance)
                * (0.7 / (light + 1e-6)).powf(0.47).clamp(1.0, 1.0 + (MOST_GAIN - 1.0) * in_air * in_air),
            ..self
        }
    }

    /// The share of the gain to keep when looking along `forward`: the sky around a low Sun is very bright.
    pub fn glare_allowance(&self, forward: Vec3) -> f32 {
        let in_haze = (1.0 - self.through_air.z) * (30.0 * luminance(self.sky)).min(1.0);
        1.0 / (1.0 + 2.6 * in_haze * in_haze * forward.dot(self.to_sun).max(0.0).powi(3))
    }

    /// The value in the picture of a white matt surface that faces the unshaded Sun.
    pub fn white(&self) -> f32 {
        DAYLIGHT_WHITE * self.gain
    }

    /// From lux on a white matt surface to its value in the picture.
    pub fn per_lux(&self) -> f32 {
        self.white() / (SOLAR_LUX * self.strength)
    }

    /// On a body of that apparent radius. From afar, or with the Sun in the sky, its night is nearly black.
    pub fn night_light(&self, size: f32) -> Vec3 {
        NIGHT_LIGHT * (0.1 + 0.9 * size.min(1.0).powi(2) * (1.0 - 0.85 * luminance(self.direct)))
    }

    /// How well the stars show, from 0 to 1: a bright sky drowns them, and a sunlit world dazzles.
    pub fn starlight(&self) -> f32 {
        let dazzle = (luminance(self.ground) + 0.06 * luminance(self.direct)) * self.body_size.powi(2);
        (1.0 / (1.0 + (luminance(self.sky) / 7e-5).powf(1.5)) / (1.0 + 22.0 * dazzle) - 1e-3).max(0.0)
    }

    /// The radiance in the picture from a direction that rises by `rise`, spread over `blur`.
    fn surroundings(&self, rise: f32, blur: f32) -> Vec3 {
        let horizon = -(1.0 - self.body_size.powi(2)).sqrt();
        let sharp = (0.5 + (horizon - rise) / 0.3).clamp(0.0, 1.0) * (4.0 * self.body_size.powi(2)).min(1.0);
        let spread = (self.body_size.powi(2) * -rise).max(0.0).lerp(0.5 - 0.5 * rise, 1.0 + horizon);
        let sky = self.sky * (1.0 + (1.0 - blur) * (0.5 - rise.abs()));
        let fill = CRAFT_FILL * (1.0 + 0.65 * rise) / (1.0 + 8.0 * luminance(self.sky) * self.white());
        sky.lerp(self.ground, sharp.lerp(spread, blur)) * self.white() + fill
    }

    /// A cube map whose y axis is [`Self::up`].
    fn surroundings_map(&self, blur: f32) -> Image {
        let side = SURROUNDINGS_SIDE;
        let texel = |at: u32| {
            let [u, v] = [at % side, at / side % side].map(|step| (2 * step + 1) as f32 / side as f32 - 1.0);
            let rise = [-v, -v, 1.0, -1.0, -v, -v][(at / side / side) as usize] / (1.0 + u * u + v * v).sqrt();
            self.surroundings(rise, blur).extend(1.0)
        };
        let (size, bytes) = (extent(UVec3::new(side, side, 6)), half_floats((0..6 * side * side).map(texel)));
        let view = TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() };
        let image = Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba16Float, RenderAssetUsages::all());
        Image { texture_view_descriptor: Some(view), ..image }
    }
}

pub fn equip(mut commands: Commands, camera: Single<Entity, With<EyeCamera>>, mut images: ResMut<Assets<Image>>) {
    let [diffuse_map, specular_map] = [(); 2].map(|()| images.add(Daylight::default().surroundings_map(0.0)));
    let mut camera = commands.entity(*camera);
    // Bevy cannot change its way of drawing later, and a few craft gain nothing from the other.
    camera.insert((Hdr, Tonemapping::None, Exposure::SUNLIGHT, NoIndirectDrawing));
    camera.insert(EnvironmentMapLight { diffuse_map, specular_map, ..default() });
    commands.spawn((Sunlight, DirectionalLight { shadow_maps_enabled: true, ..default() }));
    commands.insert_resource(GlobalAmbientLight::NONE);
    commands.insert_resource(ClearColor(Color::BLACK));
}

pub fn fit_quality(
    mut commands: Commands,
    camera: Single<Entity, With<EyeCamera>>,
    sun: Single<Entity, With<Sunlight>>,
    quality: Res<Quality>,
) {
    let (detail, mut camera) = (quality.detail(), commands.entity(*camera));
    if *quality == Quality::Software {
        camera.insert((Msaa::Off, ShadowFilteringMethod::Hardware2x2)).remove::<Bloom>();
    } else {
        camera.insert((Msaa::Sample4, ShadowFilteringMethod::Gaussian, Bloom { intensity: 0.06, ..Bloom::NATURAL }));
    }
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: detail.shadow_cascades,
        maximum_distance: 300.0 * detail.shadow_cascades as f32,
        first_cascade_far_bound: 320.0 / detail.shadow_cascades.pow(2) as f32 + 40.0,
        ..default()
    };
    commands.entity(*sun).insert(cascades.build());
    commands.insert_resource(DirectionalLightShadowMap { size: detail.shadow_map_size });
}

pub fn light_craft(
    daylight: Res<Daylight>,
    camera: Single<(&mut Exposure, &mut EnvironmentMapLight), With<EyeCamera>>,
    sun: Single<(&mut DirectionalLight, &mut Transform), With<Sunlight>>,
    mut images: ResMut<Assets<Image>>,
) {
    let ((mut exposure, mut surroundings), (mut sun, mut transform)) = (camera.into_inner(), sun.into_inner());
    // Bevy multiplies luminance by 1 / (1.2 × 2^ev100).
    exposure.ev100 = -(1.2 * PI * daylight.per_lux()).log2();
    sun.illuminance = SOLAR_LUX * daylight.strength;
    sun.color = LinearRgba::from_vec3(daylight.direct * daylight.balance * daylight.past_hills).into();
    transform.look_to(-daylight.to_sun, Vec3::Z);

    surroundings.intensity = exposure.exposure().recip();
    surroundings.rotation = Quat::from_rotation_arc(Vec3::Y, daylight.up.normalize_or(Vec3::Y));
    for (map, blur) in [(&surroundings.diffuse_map, 1.0), (&surroundings.specular_map, 0.0)] {
        if let Some(mut image) = images.get_mut(map) {
            *image = daylight.surroundings_map(blur);
        }
    }
}
