//! One body as it is drawn: a point of light from afar, and ground, air, clouds and rings from near.

use super::air::Optics;
use super::look::{Look, Relief};
use super::maps::{BodyMaps, BodyPictures, Lazy};
use super::quadtree::Quadtree;
use super::scatter::Scatter;
use super::stars::Point;
use super::texture::Gpu;
use super::uniforms::{self, MOST_ECLIPSERS};
use crate::eye::{Eye, wide, wide_turn};
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferUsages};
use std::f64::consts::PI;
use std::sync::Arc;
use worldline_input::quantity::AU;
use worldline_input::{Files, Problem};
use worldline_orbit::{BodyId, Instant, Vector};
use worldline_planet::{Body, Site, System};

const SUN_MAGNITUDE: f64 = -26.74;
/// The longest period of noise in the shaders. Every other divides it.
const NOISE_PERIOD: f64 = (1 << 23) as f64;
/// How fast clouds move through their noise.
const WIND: DVec3 = DVec3::new(4.0, -3.0, 2.0);

/// What a body's air bends into its shadow, brightened to be seen.
const SUNSET_RING: Vec3 = Vec3::new(0.1, 0.024, 0.008);

/// What a body's files say of its appearance.
pub struct Appearance {
    pub look: Look,
    pub optics: Optics,
    pictures: BodyPictures,
}

pub struct Globe {
    pub appearance: Arc<Appearance>,
    pub tree: Quadtree,
    pub scatter: Scatter,
    maps: Lazy<BodyMaps>,
    /// What the inspector has made of the appearance's layers.
    edited: Option<Look>,
    stack: Option<Buffer>,
}

/// Where a body is in this frame.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub body: &'a Body,
    /// From the eye to its centre.
    pub offset: DVec3,
}

impl Appearance {
    pub fn load(files: &dyn Files, body: &Body) -> Result<Self, Problem> {
        let look = Look::load(files, body)?;
        let optics = Optics::new(look.sky.as_ref(), body.shape.equatorial_radius() as f32);
        Ok(Self { look, optics, pictures: BodyPictures::find(files, &body.name)? })
    }
}

impl<'a> Placed<'a> {
    pub fn all(system: &'a System, eye: &Eye, now: Instant) -> Vec<Self> {
        let place = |body: &'a Body| Self { body, offset: wide(eye.offset(system, now, body.id, Vector::ZERO)) };
        system.bodies().iter().map(place).collect()
    }

    pub fn radius(&self) -> f64 {
        self.body.shape.equatorial_radius()
    }

    /// The sine of the angle that its radius spans.
    pub fn apparent_radius(&self) -> f64 {
        self.radius() / self.offset.length()
    }

    pub fn world_from_fixed(&self, now: Instant) -> DQuat {
        wide_turn(self.body.spin.at(now).inertial_from_fixed)
    }

    /// Scales the body's own axes so that it becomes a sphere of its equatorial radius.
    pub fn rounding(&self) -> DVec3 {
        self.radius() / DVec3::from_slice(self.body.shape.radii.as_slice())
    }

    /// Whether its ellipsoid lies in that direction from the eye.
    pub fn hides(&self, toward: DVec3, now: Instant) -> bool {
        let fixed_from_world = self.world_from_fixed(now).inverse();
        let [centre, toward] = [self.offset, toward].map(|vector| fixed_from_world * vector * self.rounding());
        centre.dot(toward) > 0.0 && centre.reject_from(toward).length() < self.radius()
    }

    /// The bodies whose shadows fall on this one: where each is from its centre, its radius, and whether it has air.
    fn eclipsers(&self, all: &[Placed], sun: &Placed) -> impl Iterator<Item = (DVec3, f64, bool)> {
        let to_sun = sun.offset - self.offset;
        let others = all.iter().filter(|other| ![self.body.id, BodyId::SUN].contains(&other.body.id));
        let mut eclipsers: Vec<_> = others
            .map(|other| (other.offset - self.offset, other.body.shape.radii.mean(), other.body.atmosphere.is_some()))
            .collect();
        eclipsers.retain(|&(place, radius, _)| {
            let sun_radius = place.dot(to_sun) * sun.radius() / to_sun.length_squared();
            let in_line = place.reject_from(to_sun).length() < self.radius() + radius + sun_radius;
            sun_radius > 0.0 && radius > 0.1 * sun_radius && in_line
        });
        eclipsers.sort_by(|a, b| b.1.total_cmp(&a.1));
        eclipsers.into_iter().take(MOST_ECLIPSERS)
    }
}

impl Globe {
    pub fn new(appearance: Arc<Appearance>) -> Self {
        Self { appearance, tree: default(), scatter: default(), maps: default(), edited: None, stack: None }
    }

    pub fn set_layers(&mut self, look: &Look) {
        (self.edited, self.stack) = (Some(look.clone()), None);
    }

    fn layered(&self) -> &Look {
        self.edited.as_ref().unwrap_or(&self.appearance.look)
    }

    pub fn has_scatter(&self) -> bool {
        !self.layered().sets.kinds.is_empty()
    }

    pub fn stack(&mut self, gpu: &Gpu) -> Buffer {
        let upload = || gpu.buffer(BufferUsages::UNIFORM, &uniforms::bytes(&uniforms::Stack::from(self.layered())));
        let stack = self.stack.clone().unwrap_or_else(upload);
        self.stack.insert(stack).clone()
    }

    pub fn maps(&mut self, gpu: &Gpu) -> Result<Option<Arc<BodyMaps>>, Problem> {
        self.maps.get(|| {
            let (own, gpu) = (self.appearance.clone(), gpu.clone());
            move || BodyMaps::new(&own.pictures, &own.look, &own.optics, &gpu)
        })
    }

    /// The radius of a sphere that holds all that is drawn.
    pub fn extent(&self, body: &Body) -> f64 {
        let Appearance { look, optics, .. } = &*self.appearance;
        let rings = look.rings.as_ref().map_or(0.0, |rings| rings.outer.0);
        (body.shape.radii.max() + body.terrain.highest().max(optics.top.into())).max(rings.into())
    }

    /// Scales the light on a body, so that ice does not burn out at the exposure that suits Earth, nor soot vanish.
    pub fn dodging(&self) -> f32 {
        let look = &self.appearance.look;
        (0.37 / (look.albedo.0.y + 1e-3)).powf(0.9).clamp(0.45, if look.sky.is_some() { 1.0 } else { 1.25 })
    }

    /// The body as a point, with the phases of a matt sphere.
    pub fn point(&self, placed: &Placed, sun: &Placed) -> Point {
        let (albedo, to_sun) = (self.appearance.look.albedo.0.max(Vec3::splat(1e-3)), sun.offset - placed.offset);
        let phase = to_sun.angle_between(-placed.offset);
        let lit = (phase.sin() + (PI - phase) * phase.cos()) / PI;
        let share = f64::from(albedo.y) * lit * (placed.apparent_radius() * AU / to_sun.length()).powi(2);
        let magnitude = (SUN_MAGNITUDE - 2.5 * share.max(1e-30).log10()) as f32;
        Point { position: placed.offset.as_vec3(), magnitude, colour: albedo / albedo.y, finite: 1.0 }
    }

    /// All but the projection and the strength of the sunlight.
    pub fn uniform(
        &self,
        system: &System,
        maps: &BodyMaps,
        placed: &Placed,
        all: &[Placed],
        sun: &Placed,
        now: Instant,
    ) -> uniforms::Globe {
        let Appearance { look, optics, pictures } = &*self.appearance;
        let world_from_fixed = placed.world_from_fixed(now);
        let (eye, to_sun) = (world_from_fixed.inverse() * -placed.offset, sun.offset - placed.offset);
        // An odd angle keeps the noise's own axes away from the poles, the equator and the launch sites.
        let noise_from_fixed = DQuat::from_scaled_axis(DVec3::new(0.31, 0.83, 0.47));
        let noise_eye = (noise_from_fixed * eye).rem_euclid(DVec3::splat(NOISE_PERIOD));
        let mut eclipsers = [Vec4::ZERO; MOST_ECLIPSERS];
        let (mut eclipser_count, mut umbra) = (0, Vec3::ZERO);
        for (slot, (place, radius, has_air)) in eclipsers.iter_mut().zip(placed.eclipsers(all, sun)) {
            *slot = (world_from_fixed.inverse() * place).extend(radius).as_vec4();
            eclipser_count += 1;
            umbra = if has_air { SUNSET_RING } else { umbra };
        }
        let (ground, climate, clouds) = (&look.ground, &look.climate, look.clouds.as_ref());
        let sites = system.sites().values().filter(|site| site.body == placed.body.id);
        let from_eye = |site: &Site| wide(placed.body.shape.position(site.place)) - eye;
        let site = sites.min_by(|a, b| from_eye(a).length().total_cmp(&from_eye(b).length()));
        let clearing = site.map_or(DVec3::splat(1e9), from_eye);
        let runway = site.and_then(|site| site.runway.as_ref());
        let ends = runway.map_or([clearing; 2], |runway| runway.ends(&placed.body.shape).map(|end| wide(end) - eye));
        let half_width = runway.map_or(0.0, |runway| runway.width / 2.0);
        let solid = f32::from(placed.body.solid);
        uniforms::Globe {
            world_from_fixed: Mat3::from_quat(world_from_fixed.as_quat()),
            noise_from_fixed: Mat3::from_quat(noise_from_fixed.as_quat()),
            air: optics.clone(),
            eye: eye.as_vec3(),
            eye_altitude: ((eye * placed.rounding()).length() - placed.radius()) as f32,
            noise_eye_coarse: noise_eye.floor().as_vec3(),
            noise_eye_fine: noise_eye.fract().as_vec3(),
            map_texel: (2.0 * PI * placed.radius()) as f32 / maps.colour_width as f32,
            map_gamma: ground.gamma.0,
            map_gain: maps.gain,
            saturation: ground.saturation.0,
            mean_colour: look.ground_colour(),
            mottle: ground.mottle.0,
            bumps: ground.bumps.0 * solid,
            far_bumps: if ground.relief == Relief::Craters { 0.55 } else { 0.1 },
            clearing: (noise_from_fixed * clearing).as_vec3(),
            runway: ends.map(|end| (noise_from_fixed * end).extend(half_width).as_vec4()),
            rounding: placed.rounding().as_vec3(),
            sun: (world_from_fixed.inverse() * to_sun.normalize()).as_vec3(),
            sun_angle: (sun.radius() / to_sun.length()) as f32,
            dust: if look.sky.is_none() { 0.8 } else { 0.15 },
            climate: bevy::math::dvec4(
                climate.equator_c.0,
                climate.pole_c.0,
                climate.cooling_per_km.0 / 1e3,
                climate.humidity.0.into(),
            )
            .as_vec4(),
            cloud_drift: (WIND * now.tdb_seconds()).rem_euclid(DVec3::splat(NOISE_PERIOD / 16.0)).as_vec3(),
            cloud_base: clouds.map_or(0.0, |clouds| clouds.base.0),
            cloud_thickness: clouds.map_or(0.0, |clouds| clouds.thickness.0),
            least_cover: clouds.map_or(0.0, |clouds| clouds.least_cover.0),
            rings: look.rings.as_ref().map_or(Vec2::ZERO, |rings| Vec2::new(rings.inner.0, rings.outer.0)),
            layer_count: self.layered().layers.len() as u32,
            has_climate_map: pictures.climate.is_some().into(),
            umbra,
            eclipser_count,
            eclipsers,
            ..default()
        }
    }
}
