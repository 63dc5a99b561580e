//! Works out, each frame, everything that the scenery's render pass is to draw.

use super::globe::{Globe, Placed};
use super::light::{Daylight, Sunlight};
use super::look::Relief;
use super::maps::{BodyMaps, Lazy, SharedMaps};
use super::quadtree::{Drawn, Viewpoint};
use super::quality::Quality;
use super::scatter::Scattered;
use super::stars::{Point, StarSettings};
use super::texture::Gpu;
use super::uniforms::{self, Frame, MOST_LAMPS};
use crate::eye::{Eye, EyeCamera, NEAR, wide_turn};
use crate::frame::{Cosmos, Now};
use crate::screenshot::{Loading, Still};
use bevy::ecs::system::SystemParam;
use bevy::light::{CascadeShadowConfig, Cascades};
use bevy::math::{DMat4, DVec3};
use bevy::prelude::*;
use std::sync::Arc;
use worldline_input::Problem;
use worldline_orbit::BodyId;

/// A body whose radius spans fewer pixels than the first is only a point, and more than the second only a globe.
const POINT_TO_GLOBE: (f64, f64) = (0.6, 2.0);
/// The time in which the exposure closes most of the gap to the right one.
const ADAPTING_SECONDS: f32 = 0.4;
/// After this long the first picture is shown, however incomplete.
const FIRST_PICTURE_SECONDS: f32 = 8.0;
/// The waves repeat after this long.
const WAVE_CYCLE_SECONDS: f64 = 4096.0;

/// In the order of the system's bodies.
#[derive(Resource)]
pub struct Globes(pub Vec<Globe>, pub Lazy<SharedMaps>);

/// Handed to the render world whole. `None` while there is nothing to draw yet.
#[derive(Resource, Default)]
pub struct NextScene(pub Option<Scene>);

pub struct Scene {
    pub frame: Frame,
    pub shared: Arc<SharedMaps>,
    pub star_count: usize,
    pub points: Vec<Point>,
    /// Nearest first.
    pub globes: Vec<SceneGlobe>,
}

pub struct SceneGlobe {
    pub uniform: uniforms::Globe,
    pub maps: Arc<BodyMaps>,
    pub relief: Relief,
    pub patches: Vec<Drawn>,
    pub scatter: Vec<Scattered>,
}

#[derive(SystemParam)]
pub struct Setting<'w, 's> {
    cosmos: Res<'w, Cosmos>,
    now: Res<'w, Now>,
    eye: Res<'w, Eye>,
    camera: Single<'w, 's, &'static Camera, With<EyeCamera>>,
    gpu: Res<'w, Gpu>,
    quality: Res<'w, Quality>,
    stars: Res<'w, StarSettings>,
    still: Option<Res<'w, Still>>,
    time: Res<'w, Time<Real>>,
}

pub fn compose(
    setting: Setting,
    mut globes: ResMut<Globes>,
    mut daylight: ResMut<Daylight>,
    mut next: ResMut<NextScene>,
    mut loading: ResMut<Loading>,
    mut exit: MessageWriter<AppExit>,
    mut shown: Local<bool>,
) {
    match setting.scene(&mut globes, &mut daylight) {
        Ok((scene, true)) => (next.0, *shown) = (scene, true),
        Ok((scene, false)) => {
            loading.hold("the scenery");
            // In software, drawing half-made pictures would much delay the first whole one.
            let waiting = setting.still.is_some() || !*shown && setting.time.elapsed_secs() < FIRST_PICTURE_SECONDS;
            next.0 = scene.filter(|_| !waiting);
        }
        Err(problem) => {
            eprintln!("error: {problem}");
            exit.write(AppExit::from_code(2));
        }
    }
}

impl Setting<'_, '_> {
    /// With whether all that is in view has loaded.
    fn scene(
        &self,
        Globes(globes, shared): &mut Globes,
        daylight: &mut Daylight,
    ) -> Result<(Option<Scene>, bool), Problem> {
        let (eye, now, detail) = (&*self.eye, self.now.0, self.quality.detail());
        let shared = shared.get(|| {
            let (content, gpu) = (self.cosmos.content.clone(), self.gpu.clone());
            move || SharedMaps::new(&content, &gpu)
        })?;
        let all = Placed::all(&self.cosmos.system, eye, now);
        let sun = all.iter().find(|placed| placed.body.id == BodyId::SUN);
        let sun = sun.ok_or_else(|| Problem::in_file("planets", "there is no Sun"))?;
        let mut bodies: Vec<_> = all.iter().zip(globes).filter(|(placed, _)| placed.body.id != BodyId::SUN).collect();
        bodies.sort_by(|a, b| (a.0.offset.length() - a.0.radius()).total_cmp(&(b.0.offset.length() - b.0.radius())));

        let viewport = self.camera.physical_viewport_size().unwrap_or(UVec2::ONE).max(UVec2::ONE).as_dvec2();
        let focal = viewport.y / 2.0 / (eye.field_of_view / 2.0).tan();
        let world_from_lens = wide_turn(eye.orientation);
        let projection =
            DMat4::perspective_infinite_reverse_rh(eye.field_of_view, viewport.x / viewport.y, NEAR.into());
        let clip_from_world = projection * DMat4::from_quat(world_from_lens.inverse());
        let inward = |axis: DVec3, pixels: f64| world_from_lens * (axis * focal - DVec3::Z * pixels / 2.0).normalize();
        let sides = [(DVec3::X, viewport.x), (-DVec3::X, viewport.x), (DVec3::Y, viewport.y), (-DVec3::Y, viewport.y)];
        let sides = sides.map(|(axis, pixels)| inward(axis, pixels));

        let mut complete = shared.is_some();
        if let Some((near, globe)) =
            bodies.iter_mut().max_by(|a, b| a.0.apparent_radius().total_cmp(&b.0.apparent_radius()))
        {
            let close = near.apparent_radius() > 0.01;
            let maps = if close { globe.maps(&self.gpu)? } else { None };
            complete &= maps.is_some() || !close;
            let found = Daylight::at_eye(&all, sun, near, &globe.appearance, maps.as_deref(), now);
            let lag = if self.still.is_some() { 0.0 } else { (-self.time.delta_secs() / ADAPTING_SECONDS).exp() };
            let gain = found.gain * found.glare_allowance((world_from_lens * DVec3::NEG_Z).as_vec3());
            *daylight = Daylight { gain: gain * (daylight.gain.max(0.3) / gain).powf(lag), ..found };
        }

        let (mut points, mut drawn) = (Vec::new(), Vec::new());
        for (placed, globe) in bodies {
            let (pixels, extent) = (placed.apparent_radius() * focal, globe.extent(placed.body));
            let in_view = sides.iter().all(|side| side.dot(placed.offset) > -extent);
            let wanted = pixels > POINT_TO_GLOBE.0 && (in_view || self.still.is_none() && pixels > 0.02 * focal);
            let maps = if wanted { globe.maps(&self.gpu)? } else { None };
            let as_point = ((POINT_TO_GLOBE.1 - pixels) / (POINT_TO_GLOBE.1 - POINT_TO_GLOBE.0)).min(1.0) as f32;
            if as_point > 0.0 {
                let point = globe.point(placed, sun);
                // Nearer than the globe, which would hide the middle of it.
                points.push(Point { position: point.position * 0.98, colour: point.colour * as_point, ..point });
            }
            if !wanted {
                if pixels < POINT_TO_GLOBE.0 {
                    globe.tree.clear();
                }
                continue;
            }
            let world_from_fixed = placed.world_from_fixed(now);
            let view = Viewpoint {
                position: world_from_fixed.inverse() * -placed.offset,
                sides: sides.map(|side| world_from_fixed.inverse() * side),
                focal,
                detail,
                still: self.still.is_some(),
                clock: self.time.elapsed_secs_f64(),
            };
            let (patches, built) = globe.tree.select(placed.body, &view, &self.cosmos, &self.gpu);
            let has_scatter = placed.body.solid && globe.appearance.look.has_scatter();
            let (scatter, strewn) =
                if has_scatter { globe.scatter.select(placed.body, &view, &self.gpu) } else { (Vec::new(), true) };
            complete &= built && strewn && maps.is_some();
            let Some(maps) = maps.filter(|_| in_view) else { continue };
            // Exposure is for the eye's distance from the Sun; a body seen from much farther out would burn out.
            let nearer_sun = (sun.offset.length() / (sun.offset - placed.offset).length()).powi(2).clamp(0.5, 1.5);
            let uniform = uniforms::Globe {
                clip_from_fixed: (clip_from_world * DMat4::from_quat(world_from_fixed)).as_mat4(),
                sunlight: daylight.balance * daylight.white() * nearer_sun as f32 * globe.dodging(),
                night_light: daylight.night_light(placed.apparent_radius() as f32),
                ..globe.uniform(&self.cosmos.system, &maps, placed, &all, sun, now)
            };
            drawn.push(SceneGlobe { uniform, maps, relief: globe.appearance.look.ground.relief, patches, scatter });
        }

        let starlight = daylight.starlight() * self.stars.brightness;
        // A longer lens reaches fainter stars.
        let faintest = 8.0 + 3.0 * (starlight.max(1e-6).log10() + (focal as f32 / 870.0).max(1.0).log10());
        let frame = Frame {
            clip_from_world: clip_from_world.as_mat4(),
            world_from_lens: Mat3::from_quat(world_from_lens.as_quat()),
            viewport: viewport.as_vec2(),
            pixel_angle: focal.recip() as f32,
            seconds: now.tdb_seconds().rem_euclid(WAVE_CYCLE_SECONDS) as f32,
            sun: sun.offset.as_vec3(),
            sun_angle: sun.apparent_radius().min(0.95).asin() as f32,
            sun_colour: daylight.direct / daylight.through_air.max_element().max(1e-6),
            starlight,
            faintest,
            air_steps: detail.air_steps,
            cloud_steps: detail.cloud_steps,
            ..default()
        };
        let scene = shared.map(|shared| {
            let star_count = shared.magnitudes.partition_point(|&magnitude| magnitude < faintest);
            Scene { frame, star_count: star_count.min(self.stars.count), shared, points, globes: drawn }
        });
        Ok((scene, complete))
    }
}

/// Lets the ground receive the shadows that Bevy has cast for the craft, and the light of their brightest lamps.
pub fn add_craft_light(
    mut next: ResMut<NextScene>,
    daylight: Res<Daylight>,
    camera: Single<Entity, With<EyeCamera>>,
    sun: Single<(&Cascades, &CascadeShadowConfig), With<Sunlight>>,
    lamps: Query<(&PointLight, &GlobalTransform, &InheritedVisibility)>,
) {
    let Some(Scene { frame, .. }) = &mut next.0 else { return };
    let cascades = sun.0.cascades.get(&*camera).into_iter().flatten().zip(&sun.1.bounds);
    for (at, (cascade, &end)) in cascades.take(frame.cascades.len()).enumerate() {
        (frame.cascades[at], frame.cascade_texels[at], frame.cascade_ends[at]) =
            (cascade.clip_from_world, cascade.texel_size, end);
        frame.cascade_count += 1;
    }
    let mut lamps: Vec<_> = lamps.iter().filter(|(lamp, _, shown)| shown.get() && lamp.intensity > 0.0).collect();
    lamps.sort_by(|a, b| b.0.intensity.total_cmp(&a.0.intensity));
    for (at, (lamp, transform, _)) in lamps.into_iter().take(MOST_LAMPS).enumerate() {
        let candela = lamp.intensity / (4.0 * std::f32::consts::PI);
        frame.lamp_places[at] = transform.translation().extend(lamp.range);
        frame.lamp_colours[at] = lamp.color.to_linear().to_vec4() * candela * daylight.per_lux();
        frame.lamp_count += 1;
    }
}
