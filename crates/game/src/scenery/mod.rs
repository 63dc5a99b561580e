//! Everything on screen that is neither a craft nor the interface: bodies, ground, sea, sky, stars
//! and the light that they shed.
//!
//! Reads [`Eye`](crate::eye::Eye) and [`Now`](crate::frame::Now) and writes neither. It owns the
//! camera's exposure, the one directional light and the light from sky and ground, so a mesh with a
//! `StandardMaterial` near the eye is lit, and casts its shadow, with no more ado.

mod quality;

pub use quality::Quality;

use crate::frame::Cosmos;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use worldline_input::Problems;

#[derive(clap::Args)]
#[group(id = "scenery")]
pub struct Options {
    /// How much detail to draw [default: what suits the graphics adapter]
    #[arg(long)]
    quality: Option<Quality>,
}

impl Options {
    pub fn plugin(&self, _cosmos: &Cosmos) -> Result<impl Plugin + use<>, Problems> {
        let quality = self.quality;
        Ok(move |app: &mut App| {
            app.add_systems(PreStartup, move |mut commands: Commands, adapter: Res<RenderAdapterInfo>| {
                commands.insert_resource(quality.unwrap_or_else(|| Quality::suiting(&adapter)));
            });
        })
    }
}
