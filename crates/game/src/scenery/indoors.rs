//! A room's light in place of the day's, and no scenery, for a view that has walls of its own.

use super::light::Daylight;
use super::scene::NextScene;
use crate::eye::EyeCamera;
use crate::screenshot::Still;
use bevy::prelude::*;

/// Which way is up, and which way the lamp is, while the eye is indoors.
#[derive(Resource, Default)]
pub struct Indoors(pub Option<(Vec3, Vec3)>);

/// A run condition. The scenery goes on loading out of sight, unless one picture is all that is wanted.
pub fn scenery_is_wanted(indoors: Res<Indoors>, still: Option<Res<Still>>) -> bool {
    indoors.0.is_none() || still.is_none()
}

pub fn shut_out_the_day(
    indoors: Res<Indoors>,
    mut daylight: ResMut<Daylight>,
    mut next: ResMut<NextScene>,
    mut camera: Single<&mut Camera, With<EyeCamera>>,
) {
    let Some((up, to_sun)) = indoors.0 else { return };
    let (direct, sky, ground) = (Vec3::new(0.56, 0.54, 0.5), Vec3::new(0.17, 0.19, 0.23), Vec3::new(0.07, 0.08, 0.1));
    let (strength, gain, body_size, past_hills, balance) = (1.0, 1.0, 1.0, 1.0, Vec3::ONE);
    *daylight =
        Daylight { up, to_sun, direct, sky, ground, strength, gain, body_size, past_hills, balance, ..default() };
    // The room need not wait for the scenery to load.
    (next.0, camera.is_active) = (None, true);
}
