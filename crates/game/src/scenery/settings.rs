//! The player's choices for the scenery, which take effect as soon as they are written.

use super::quality::Quality;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

#[derive(Resource, Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `None` for the one that suits the graphics adapter. The [`Quality`] resource is the one in force.
    pub quality: Option<Quality>,
    /// Only so many of the brightest stars are drawn.
    pub star_count: usize,
    /// Scales the stars and the Milky Way; 1 is usual.
    pub star_brightness: f32,
    /// Each doubles the light in the picture.
    pub exposure_stops: f32,
    pub star_names: bool,
    /// Whether the inspector of layers is open.
    #[serde(skip)]
    pub inspector: bool,
}

/// The same choices, made on the command line.
#[derive(Clone, Copy, clap::Args)]
#[group(id = "choices")]
pub struct Choices {
    /// Draw only so many of the brightest stars
    #[arg(long, value_name = "COUNT")]
    stars: Option<usize>,
    /// Scale the stars and the Milky Way, from 0 to 4 [default: 1]
    #[arg(long, value_name = "TIMES", value_parser = |text: &str| within(text, Settings::STAR_BRIGHTNESS))]
    star_brightness: Option<f32>,
    /// Brighten or darken the picture, from -3 to 3 [default: 0]
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true, value_parser = |text: &str| within(text, Settings::STOPS))]
    exposure: Option<f32>,
    /// Name the brightest stars in view, as F7 does
    #[arg(long)]
    star_names: bool,
    /// Open the inspector of the ground's layers, as F8 does
    #[arg(long)]
    inspect: bool,
}

fn within(text: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

/// A saved file may hold any number at all.
fn held(number: f32, range: RangeInclusive<f32>) -> f32 {
    number.max(*range.start()).min(*range.end())
}

impl Settings {
    pub const ALL_STARS: usize = 118_216;
    pub const STAR_BRIGHTNESS: RangeInclusive<f32> = 0.0..=4.0;
    pub const STOPS: RangeInclusive<f32> = -3.0..=3.0;

    pub(super) fn exposure(&self) -> f32 {
        held(self.exposure_stops, Self::STOPS).exp2()
    }

    pub(super) fn starlight(&self) -> f32 {
        held(self.star_brightness, Self::STAR_BRIGHTNESS) * self.exposure()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            quality: None,
            star_count: Self::ALL_STARS,
            star_brightness: 1.0,
            exposure_stops: 0.0,
            star_names: false,
            inspector: false,
        }
    }
}

impl Choices {
    pub fn over(self, settings: Settings) -> Settings {
        Settings {
            star_count: self.stars.unwrap_or(settings.star_count),
            star_brightness: self.star_brightness.unwrap_or(settings.star_brightness),
            exposure_stops: self.exposure.unwrap_or(settings.exposure_stops),
            star_names: self.star_names || settings.star_names,
            inspector: self.inspect,
            ..settings
        }
    }
}

/// `forced` holds until the player chooses another preset.
pub fn plugin(app: &mut App, choices: Choices, mut forced: Option<Quality>) {
    let mut at_first = None;
    let follow = move |settings: Res<Settings>, adapter: Res<RenderAdapterInfo>, mut quality: ResMut<Quality>| {
        forced = forced.filter(|_| *at_first.get_or_insert(settings.quality) == settings.quality);
        quality.set_if_neq(forced.or(settings.quality).unwrap_or_else(|| Quality::suiting(&adapter)));
    };
    app.init_resource::<Settings>().insert_resource(Quality::Software);
    app.add_systems(Startup, move |mut settings: ResMut<Settings>| *settings = choices.over(settings.clone()));
    app.add_systems(
        PreUpdate,
        (toggle.after(bevy::input::InputSystems).run_if(not(resource_exists::<crate::screen::Screen>)), follow),
    );
}

/// For a bare view of the solar system. In the game these keys can be rebound.
fn toggle(keys: Res<ButtonInput<KeyCode>>, mut settings: ResMut<Settings>) {
    if keys.just_pressed(KeyCode::F7) {
        settings.star_names ^= true;
    }
    if keys.just_pressed(KeyCode::F8) {
        settings.inspector ^= true;
    }
}
