//! Works out, each frame, everything that the scenery's render pass is to draw.

use super::globe::{Globe, Placed};
use super::light::{Daylight, Sunlight};
use super::look::Relief;
use super::maps::{BodyMaps, Lazy, SharedMaps};
use super::quadtree::{Drawn, Viewpoint};
use super::quality::Quality;
use super::scatter::Scattered;
use super::settings::Settings;
use super::splash;
use super::stars::Point;
use super::texture::Gpu;
use super::uniforms::{self, Frame, MOST_LAMPS};
use crate::eye::{Eye, EyeCamera, NEAR, wide_turn};
use crate::frame::{Cosmos, Now};
use crate::screenshot::{Loading, Still};
use crate::session::Session;
use bevy::diagnostic::FrameCount;
use bevy::ecs::system::SystemParam;
use bevy::light::{CascadeShadowConfig, Cascades};
use bevy::math::{DMat4, DQuat, DVec2, DVec3};
use bevy::prelude::*;
use bevy::render::render_resource::Buffer;
use std::sync::Arc;
use std::time::Duration;
use worldline_input::Problem;
use worldline_orbit::BodyId;

/// A body whose radius spans fewer pixels than the first is only a point, and more than the second only a globe.
const POINT_TO_GLOBE: (f64, f64) = (0.6, 2.0);
/// A body whose radius spans more than this angle lights the craft, and is kept ready even when out of view.
const CLOSE: f64 = 0.015;
/// The time in which the exposure closes most of the gap to the right one.
const ADAPTING_SECONDS: f32 = 0.4;
/// After this long the first picture is shown, however incomplete.
const FIRST_PICTURE_SECONDS: f32 = 8.0;
/// With nothing drawn, nothing else would pace the frames.
const IDLE_FRAME: Duration = Duration::from_millis(25);
/// The waves repeat after this long.
const WAVE_CYCLE_SECONDS: f64 = 4096.0;

#[derive(Resource)]
pub struct Globes {
    /// In the order of the system's.
    pub bodies: Vec<Globe>,
    pub shared: Lazy<SharedMaps>,
}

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
    pub stack: Buffer,
    pub relief: Relief,
    pub patches: Vec<Drawn>,
    pub scatter: Vec<Scattered>,
}

#[derive(SystemParam)]
pub struct Setting<'w, 's> {
    cosmos: Res<'w, Cosmos>,
    now: Res<'w, Now>,
    eye: Res<'w, Eye>,
    camera: Single<'w, 's, &'static mut Camera, With<EyeCamera>>,
    gpu: Res<'w, Gpu>,
    quality: Res<'w, Quality>,
    settings: Res<'w, Settings>,
    session: Option<Res<'w, Session>>,
    still: Option<Res<'w, Still>>,
    time: Res<'w, Time<Real>>,
    frames: Res<'w, FrameCount>,
}

pub fn compose(
    mut setting: Setting,
    mut globes: ResMut<Globes>,
    mut daylight: ResMut<Daylight>,
    mut next: ResMut<NextScene>,
    mut loading: ResMut<Loading>,
    mut exit: MessageWriter<AppExit>,
    mut shown: Local<bool>,
) {
    let (scene, complete) = match setting.scene(&mut globes, &mut daylight) {
        Ok(found) => found,
        Err(problem) => {
            eprintln!("error: {problem}");
            exit.write(AppExit::from_code(2));
            return;
        }
    };
    if !complete {
        loading.hold("the scenery");
    }
    // In software, frames that nobody needs would much delay the one that is wanted.
    *shown |= complete || setting.time.elapsed_secs() > FIRST_PICTURE_SECONDS;
    let (drawing, with_scenery) = match &setting.still {
        Some(still) => (complete && still.is_loading(), loading.is_done()),
        None => (*shown, true),
    };
    // The first frames ask for the shaders, which are then compiled while the rest loads.
    setting.camera.is_active = drawing || setting.frames.0 < 3;
    next.0 = scene.filter(|_| drawing && with_scenery);
    if !drawing {
        std::thread::sleep(IDLE_FRAME);
    }
}

/// The eye's view in this frame, in ICRF axes.
struct Outlook<'a> {
    all: &'a [Placed<'a>],
    sun: &'a Placed<'a>,
    viewport: DVec2,
    /// Pixels a radian.
    focal: f64,
    world_from_lens: DQuat,
    clip_from_world: DMat4,
    /// Inward normals of the four sides of the view.
    sides: [DVec3; 4],
}

impl<'a> Outlook<'a> {
    fn new(all: &'a [Placed], eye: &Eye, camera: &Camera) -> Result<Self, Problem> {
        let sun = all.iter().find(|placed| placed.body.id == BodyId::SUN);
        let viewport = camera.physical_viewport_size().unwrap_or(UVec2::ONE).max(UVec2::ONE).as_dvec2();
        let (focal, world_from_lens) = (viewport.y / 2.0 / (eye.field_of_view / 2.0).tan(), wide_turn(eye.orientation));
        let projection =
            DMat4::perspective_infinite_reverse_rh(eye.field_of_view, viewport.x / viewport.y, NEAR.into());
        let inward = |axis: DVec3| {
            world_from_lens * (axis * focal - DVec3::Z * axis.truncate().abs().dot(viewport) / 2.0).normalize()
        };
        Ok(Self {
            all,
            sun: sun.ok_or_else(|| Problem::in_file("planets", "there is no Sun"))?,
            viewport,
            focal,
            world_from_lens,
            clip_from_world: projection * DMat4::from_quat(world_from_lens.inverse()),
            sides: [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y].map(inward),
        })
    }
}

impl Outlook<'_> {
    /// The share of the starlight that is left beside the sunlit bodies in view.
    fn undazzled(&self) -> f32 {
        let (forward, view) = (self.world_from_lens * DVec3::NEG_Z, (self.viewport.length() / 2.0 / self.focal).atan());
        let glare = |placed: &Placed| {
            let (size, to_sun) = (placed.apparent_radius().min(1.0).asin(), self.sun.offset - placed.offset);
            let in_view = ((view + size - forward.angle_between(placed.offset)) / view).clamp(0.0, 1.0);
            let lit = (to_sun.normalize_or_zero().dot(-placed.offset.normalize()) + size.cos()).clamp(0.0, 1.0);
            (size / view).min(1.0).powi(2) * in_view * lit
        };
        let bodies = self.all.iter().filter(|placed| placed.body.id != BodyId::SUN);
        1.0 / (1.0 + 14.0 * bodies.map(glare).sum::<f64>() as f32)
    }
}

impl Setting<'_, '_> {
    /// With whether all that is in view has loaded.
    fn scene(
        &self,
        Globes { bodies: globes, shared }: &mut Globes,
        daylight: &mut Daylight,
    ) -> Result<(Option<Scene>, bool), Problem> {
        let shared = shared.get(|| {
            let (content, gpu) = (self.cosmos.content.clone(), self.gpu.clone());
            move || SharedMaps::new(&content, &gpu)
        })?;
        let all = Placed::all(&self.cosmos.system, &self.eye, self.now.0);
        let outlook = Outlook::new(&all, &self.eye, &self.camera)?;
        let mut bodies: Vec<_> = all.iter().zip(globes).filter(|(placed, _)| placed.body.id != BodyId::SUN).collect();
        bodies.sort_by(|a, b| (a.0.offset.length() - a.0.radius()).total_cmp(&(b.0.offset.length() - b.0.radius())));

        let mut complete = shared.is_some();
        if let Some((near, globe)) =
            bodies.iter_mut().max_by(|a, b| a.0.apparent_radius().total_cmp(&b.0.apparent_radius()))
        {
            complete &= self.adapt(daylight, &outlook, near, globe)?;
        }
        let (mut points, mut globes) = (Vec::new(), Vec::new());
        for (placed, globe) in bodies {
            let pixels = placed.apparent_radius() * outlook.focal;
            let as_point = ((POINT_TO_GLOBE.1 - pixels) / (POINT_TO_GLOBE.1 - POINT_TO_GLOBE.0)).min(1.0) as f32;
            if as_point > 0.0 {
                let point = globe.point(placed, outlook.sun);
                // As it grows its glare gives way, since the globe will be exposed for sunlight and not for stars.
                let magnitude = point.magnitude.max(1.5 + 4.0 * pixels.ln() as f32);
                // Nearer than the globe, which would hide the middle of it.
                let position = point.position * 0.98;
                points.push(Point { position, magnitude, colour: point.colour * as_point, ..point });
            }
            if as_point == 1.0 {
                globe.tree.clear();
                continue;
            }
            let (drawn, loaded) = self.globe(daylight, &outlook, placed, globe)?;
            globes.extend(drawn);
            complete &= loaded;
        }
        let frame = self.frame(daylight, &outlook);
        let scene = shared.map(|shared| {
            let star_count = shared.magnitudes.partition_point(|&magnitude| magnitude < frame.faintest);
            Scene { frame, star_count: star_count.min(self.settings.star_count), shared, points, globes }
        });
        Ok((scene, complete))
    }

    /// Finds the light at the eye and moves the exposure toward it. Returns whether the air's tables have loaded.
    fn adapt(
        &self,
        daylight: &mut Daylight,
        outlook: &Outlook,
        near: &Placed,
        globe: &mut Globe,
    ) -> Result<bool, Problem> {
        let close = near.apparent_radius() > CLOSE;
        let maps = if close { globe.maps(&self.gpu)? } else { None };
        let found = Daylight::at_eye(outlook.all, outlook.sun, near, &globe.appearance, maps.as_deref(), self.now.0);
        let lag = if self.still.is_some() { 0.0 } else { (-self.time.delta_secs() / ADAPTING_SECONDS).exp() };
        let gain = self.settings.exposure()
            * found.gain
            * found.glare_allowance((outlook.world_from_lens * DVec3::NEG_Z).as_vec3());
        *daylight = Daylight { gain: gain * (daylight.gain.max(0.03) / gain).powf(lag), ..found };
        Ok(maps.is_some() || !close)
    }

    /// What to draw of a body that is more than a point, and whether that is all that the view calls for.
    fn globe(
        &self,
        daylight: &Daylight,
        outlook: &Outlook,
        placed: &Placed,
        globe: &mut Globe,
    ) -> Result<(Option<SceneGlobe>, bool), Problem> {
        let (body, now, still) = (placed.body, self.now.0, self.still.is_some());
        let world_from_fixed = placed.world_from_fixed(now);
        let view = Viewpoint {
            position: world_from_fixed.inverse() * -placed.offset,
            sides: outlook.sides.map(|side| world_from_fixed.inverse() * side),
            focal: outlook.focal,
            detail: self.quality.detail(),
            still,
            clock: self.time.elapsed_secs_f64(),
        };
        let in_view = view.sees(DVec3::ZERO, globe.extent(body));
        if !in_view && (still || placed.apparent_radius() < CLOSE) {
            return Ok((None, true));
        }
        let maps = globe.maps(&self.gpu)?;
        let (patches, built) = globe.tree.select(body, &view, &self.cosmos, &self.gpu);
        let has_scatter = body.solid && globe.has_scatter();
        let (scatter, strewn) = if has_scatter {
            globe.scatter.select(body, &view, &globe.tree, &self.cosmos, &self.gpu)
        } else {
            (Vec::new(), true)
        };
        let Some(maps) = maps.filter(|_| in_view) else { return Ok((None, !in_view)) };

        // Exposure is for the eye's distance from the Sun; a body seen from much farther out would burn out.
        let sun = outlook.sun;
        let nearer_sun = (sun.offset.length() / (sun.offset - placed.offset).length()).powi(2).clamp(0.5, 1.5);
        let mut uniform = uniforms::Globe {
            clip_from_fixed: (outlook.clip_from_world * DMat4::from_quat(world_from_fixed)).as_mat4(),
            sunlight: daylight.balance * daylight.white() * nearer_sun as f32 * globe.dodging(),
            night_light: daylight.night_light(placed.apparent_radius() as f32),
            ..globe.uniform(&self.cosmos.system, &maps, placed, outlook.all, sun, now)
        };
        let events = self.session.as_ref().map_or(&[][..], |session| session.simulation.events());
        for (slot, splash) in uniform.splashes.iter_mut().zip(splash::recent(events, body, view.position, now)) {
            *slot = splash;
            uniform.splash_count += 1;
        }
        let relief = globe.appearance.look.ground.relief;
        Ok((
            Some(SceneGlobe { uniform, maps, stack: globe.stack(&self.gpu), relief, patches, scatter }),
            built && strewn,
        ))
    }

    fn frame(&self, daylight: &Daylight, outlook: &Outlook) -> Frame {
        let (starlight, detail) =
            (daylight.starlight().min(outlook.undazzled()) * self.settings.starlight(), self.quality.detail());
        // A longer lens reaches fainter stars than one of 45° over 720 pixels.
        let reach = (outlook.focal as f32 / 870.0).max(1.0);
        Frame {
            clip_from_world: outlook.clip_from_world.as_mat4(),
            world_from_lens: Mat3::from_quat(outlook.world_from_lens.as_quat()),
            viewport: outlook.viewport.as_vec2(),
            pixel_angle: outlook.focal.recip() as f32,
            seconds: self.now.0.tdb_seconds().rem_euclid(WAVE_CYCLE_SECONDS) as f32,
            sun: outlook.sun.offset.as_vec3(),
            sun_angle: outlook.sun.apparent_radius().min(0.95).asin() as f32,
            sun_colour: daylight.direct / daylight.through_air.max_element().max(1e-6),
            starlight,
            faintest: 8.0 + 3.0 * (starlight.max(1e-6) * reach).log10(),
            air_steps: detail.air_steps,
            cloud_steps: detail.cloud_steps,
            ..default()
        }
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
