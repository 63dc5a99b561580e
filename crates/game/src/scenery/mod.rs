//! Everything on screen that is neither a craft nor the interface: bodies, ground, sea, sky, stars
//! and the light that they shed.
//!
//! Reads [`Eye`](crate::eye::Eye) and [`Now`](crate::frame::Now) and writes neither. It owns the
//! camera's exposure, the one directional light and the light from sky and ground, so a mesh with a
//! `StandardMaterial` near the eye is lit, and casts its shadow, with no more ado. Light is in
//! physical units, and the two strongest `PointLight`s reach the ground too. Unlit and emissive
//! colours ignore the exposure: 1 is about white. Bodies write depth, and all scenery is drawn before
//! anything transparent.

mod air;
mod draw;
mod film;
mod globe;
mod horizon;
mod indoors;
mod inspector;
mod light;
mod look;
mod maps;
mod noise;
mod patch;
mod pipelines;
mod quadtree;
mod quality;
mod scatter;
mod scene;
mod sets;
mod settings;
mod splash;
mod star_names;
mod stars;
mod texture;
mod timing;
mod uniforms;

pub use indoors::Indoors;
pub use light::Daylight;
pub use pipelines::read_shader;
pub use quality::Quality;
pub use settings::{Choices, Settings};

use crate::frame::{Cosmos, Phase};
use bevy::light::SimulationLightSystems;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use globe::{Appearance, Globe};
use std::sync::Arc;
use worldline_input::Problems;

#[derive(Clone, Copy, clap::Args)]
#[group(id = "scenery")]
pub struct Options {
    /// How much detail to draw [default: what suits the graphics adapter]
    #[arg(long)]
    quality: Option<Quality>,
    /// Print how long the first picture and later frames take
    #[arg(long)]
    frame_times: bool,
    #[command(flatten)]
    choices: Choices,
}

impl Options {
    /// Reads each body's `look.toml` and checks its maps.
    pub fn plugin(&self, cosmos: &Cosmos) -> Result<impl Plugin + use<>, Problems> {
        let (Self { quality, frame_times, choices }, mut problems) = (*self, Problems::default());
        let launched = std::time::Instant::now();
        let load = |body| problems.keep(Appearance::load(&cosmos.content, body)).map(Arc::new);
        let appearances: Vec<_> = cosmos.system.bodies().iter().filter_map(load).collect();
        problems.or(move |app: &mut App| {
            let bodies = appearances.iter().cloned().map(Globe::new).collect();
            app.insert_resource(scene::Globes { bodies, shared: default() });
            app.init_resource::<scene::NextScene>().init_resource::<light::Daylight>().init_resource::<Indoors>();
            app.add_plugins((draw::plugin, film::plugin, star_names::plugin, inspector::plugin));
            settings::plugin(app, choices, quality);
            if frame_times {
                timing::plugin(app, launched);
            }
            app.add_systems(PreStartup, fit_adapter).add_systems(Startup, light::equip);
            let fit = light::fit_quality.run_if(resource_changed::<Quality>);
            let compose = (scene::compose.run_if(indoors::scenery_is_wanted), indoors::shut_out_the_day).chain();
            app.add_systems(Update, (fit, compose, light::light_craft).chain().in_set(Phase::Place));
            app.add_systems(PostUpdate, scene::add_craft_light.after(SimulationLightSystems::UpdateLightFrusta));
        })
    }
}

fn fit_adapter(world: &mut World) {
    let (device, queue) = (world.resource::<RenderDevice>().clone(), world.resource::<RenderQueue>().clone());
    world.insert_resource(texture::Gpu { device, queue });
    // Sorting a few lamps on the processor costs next to nothing, while the other way is slow in software.
    world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
}
