//! Where craft have lately come down on water, for the sea to ripple there.

use crate::eye::wide;
use bevy::math::{DVec3, Vec4};
use worldline_orbit::Instant;
use worldline_planet::{Body, Place};
use worldline_sim::{Event, What};

pub const MOST_SPLASHES: usize = 2;
/// The ripples have died away after this long. The shaders know it as `SPLASH_SECONDS`.
const SECONDS: f64 = 40.0;

/// The latest first: each one's offset from `eye`, in the body's own axes, and its age.
pub fn recent(events: &[Event], body: &Body, eye: DVec3, now: Instant) -> impl Iterator<Item = Vec4> {
    let fresh = events.iter().rev().take_while(move |event| now.seconds_since(event.time) < SECONDS);
    let falls = fresh
        .filter(|event| event.center == body.id && matches!(event.what, What::Splashdown | What::Destroyed { .. }));
    let splash = move |event: &Event| {
        let water = body.terrain.at(event.place.up()).water?;
        // A craft that breaks up in the air makes none.
        let on_water = event.what == What::Splashdown || event.place.altitude < water + 50.0;
        let place = wide(body.shape.position(Place { altitude: water, ..event.place }));
        on_water.then(|| (place - eye).extend(now.seconds_since(event.time).max(0.0)).as_vec4())
    };
    falls.filter_map(splash).take(MOST_SPLASHES)
}
