//! The window, and Bevy's own plugins.

use bevy::app::PluginGroupBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::WindowResolution;

#[derive(clap::Args)]
#[group(id = "window")]
pub struct Options {
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<UVec2>,
}

impl Options {
    pub fn plugins(&self) -> PluginGroupBuilder {
        let exact = |size: UVec2| WindowResolution::new(size.x, size.y).with_scale_factor_override(1.0);
        let window =
            Window { title: "Worldline".into(), resolution: self.size.map(exact).unwrap_or_default(), ..default() };
        DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (64..=8192).contains(pixels));
    let size = text.split_once('x').and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "give a width and a height from 64 to 8192, such as 1280x720".into())
}
