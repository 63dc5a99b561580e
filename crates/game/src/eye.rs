//! Where the picture is taken from.
//!
//! Bevy's world has ICRF axes, metres, and its origin at the eye, so the one camera turns but never
//! moves. A view writes [`Eye`] in [`Phase::Aim`]; whatever is drawn asks it for a translation in
//! [`Phase::Place`].

use crate::frame::{Cosmos, Now, Phase};
use anyhow::anyhow;
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use nalgebra::UnitQuaternion;
use worldline_orbit::{BodyId, Inertial, Instant, Rotation, Vector};
use worldline_planet::{Place, System};

/// Nothing nearer than this is drawn. There is no far limit.
pub const NEAR: f32 = 0.1;

/// Axes that turn with the eye: x to the right, y up, and the line of sight along −z.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Lens;

#[derive(Resource, Debug, Clone, Copy)]
pub struct Eye {
    /// Choose the body that the subject's own position is about: then no digit is lost between them.
    pub center: BodyId,
    pub position: Vector,
    pub orientation: Rotation<Inertial, Lens>,
    /// From the top of the picture to the bottom.
    pub field_of_view: f64,
}

impl Default for Eye {
    /// The whole Earth.
    fn default() -> Self {
        Self::looking(BodyId::EARTH, Vector::X * 2.5e7, -Vector::X, Vector::Z)
    }
}

impl Eye {
    /// At `position` about `center`, looking along `forward`, with the top of the picture toward `up`.
    pub fn looking(center: BodyId, position: Vector, forward: Vector, up: Vector) -> Self {
        let back = -forward.direction().unwrap_or(Vector::X);
        let right = up.cross(back).direction().unwrap_or_else(|| back.any_normal());
        let turn = UnitQuaternion::from_basis_unchecked(&[right.0, back.cross(right).0, back.0]);
        Self { center, position, orientation: turn.into(), field_of_view: 45f64.to_radians() }
    }

    /// From the eye to a point given about `center`.
    pub fn offset(&self, system: &System, now: Instant, center: BodyId, position: Vector) -> Vector {
        if center == self.center {
            return position - self.position;
        }
        system.state(center, self.center, now).position - self.position + position
    }

    /// The same, narrowed for a `Transform` after the subtraction.
    pub fn translation(&self, system: &System, now: Instant, center: BodyId, position: Vector) -> Vec3 {
        wide(self.offset(system, now, center, position)).as_vec3()
    }
}

/// A vector as Bevy's `f64` type; `.as_vec3()` narrows it.
pub fn wide<F: Copy>(vector: Vector<F>) -> DVec3 {
    vector.to_array().into()
}

/// A rotation as Bevy's `f64` type; `.as_quat()` narrows it.
pub fn wide_turn<Dst, Src>(rotation: Rotation<Dst, Src>) -> DQuat {
    DQuat::from_array(rotation.0.coords.into())
}

/// Marks the one 3D camera, which exists from `Startup` on.
#[derive(Component)]
pub struct EyeCamera;

/// A viewpoint that turns with a body. While this resource exists it overrides what views write to [`Eye`].
#[derive(Resource, Debug, Clone, Copy)]
pub struct FreeCamera {
    pub body: BodyId,
    pub place: Place,
    /// Clockwise from north.
    pub heading: f64,
    /// Up from the horizontal.
    pub pitch: f64,
    pub field_of_view: f64,
}

#[derive(clap::Args)]
#[group(id = "eye")]
pub struct Options {
    /// Look from a fixed place. Angles are in degrees, and the altitude is above the ground or water
    #[arg(long, value_name = "BODY,LAT,LON,ALTITUDE_M,HEADING,PITCH")]
    camera: Option<String>,
    /// The height of that camera's view, in degrees
    #[arg(long, value_name = "DEG", default_value = "45", requires = "camera")]
    field_of_view: String,
}

impl Options {
    pub fn free_camera(&self, system: &System) -> anyhow::Result<Option<FreeCamera>> {
        let free = self.camera.as_ref().map(|text| FreeCamera::parse(text, &self.field_of_view, system));
        free.transpose().map_err(|cause| anyhow!("--camera: {cause}"))
    }

    pub fn plugin(&self, system: &System) -> anyhow::Result<impl Plugin + use<>> {
        let free = self.free_camera(system)?;
        Ok(move |app: &mut App| {
            app.init_resource::<Eye>().add_systems(PreStartup, spawn_camera);
            let aim = (aim_freely.run_if(resource_exists::<FreeCamera>), turn_camera).chain();
            app.add_systems(Update, aim.after(Phase::Aim).before(Phase::Place));
            if let Some(free) = free {
                app.insert_resource(free);
            }
        })
    }
}

impl FreeCamera {
    fn parse(text: &str, field_of_view: &str, system: &System) -> Result<Self, String> {
        let [body, latitude, longitude, height, heading, pitch] = text.split(',').collect::<Vec<_>>()[..] else {
            return Err("give BODY,LAT,LON,ALTITUDE_M,HEADING,PITCH, such as earth,28.56,-80.58,1000,90,-10".into());
        };
        let number = |name: &str, text: &str, least: f64, most: f64| {
            let value = text.trim().parse::<f64>().ok().filter(|value| (least..=most).contains(value));
            value.ok_or_else(|| format!("the {name} \"{text}\" is not a number from {least} to {most}"))
        };
        let angle = |name: &str, text: &str, most: f64| number(name, text, -most, most).map(f64::to_radians);
        let body = system.find(body)?;
        let (latitude, longitude) = (angle("latitude", latitude, 90.0)?, angle("longitude", longitude, 360.0)?);
        let place = Place { latitude, longitude, altitude: 0.0 };
        let altitude = body.terrain.at(place.up()).surface() + number("altitude", height, 0.0, 1e14)?.max(0.3);
        Ok(Self {
            body: body.id,
            place: Place { altitude, ..place },
            heading: angle("heading", heading, 360.0)?,
            pitch: angle("pitch", pitch, 90.0)?,
            field_of_view: number("field of view", field_of_view, 0.1, 120.0)?.to_radians(),
        })
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((EyeCamera, Camera3d::default()));
}

fn aim_freely(free: Res<FreeCamera>, cosmos: Res<Cosmos>, now: Res<Now>, mut eye: ResMut<Eye>) {
    let (body, place) = (cosmos.system.body(free.body), free.place);
    let turn = body.spin.at(now.0).inertial_from_fixed;
    let ahead = place.north() * free.heading.cos() + place.east() * free.heading.sin();
    let (sin, cos) = free.pitch.sin_cos();
    let (forward, up) = (ahead * cos + place.up() * sin, place.up() * cos - ahead * sin);
    *eye = Eye::looking(body.id, turn * body.shape.position(place), turn * forward, turn * up);
    eye.field_of_view = free.field_of_view;
}

fn turn_camera(eye: Res<Eye>, camera: Single<(&mut Transform, &mut Projection), With<EyeCamera>>) {
    let (mut transform, mut projection) = camera.into_inner();
    *transform = Transform::from_rotation(wide_turn(eye.orientation).as_quat());
    if let Projection::Perspective(lens) = &mut *projection {
        // Depth is reversed and has no far plane; `far` only bounds Bevy's culling.
        (lens.fov, lens.near, lens.far) = (eye.field_of_view as f32, NEAR, 1e15);
    }
}
