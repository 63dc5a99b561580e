//! Quality presets, from software rendering upward.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use serde::{Deserialize, Serialize};
use wgpu::DeviceType;

/// As a resource, the preset in force.
#[derive(
    Resource, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// For drawing without a graphics card
    Software,
    /// For integrated graphics
    Low,
    /// For a separate graphics card
    Medium,
    High,
}

impl Quality {
    pub const ALL: [Self; 4] = [Self::Software, Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        ["Software", "Low", "Medium", "High"][self as usize]
    }

    pub(super) fn suiting(adapter: &RenderAdapterInfo) -> Self {
        match adapter.device_type {
            DeviceType::Cpu => Self::Software,
            DeviceType::DiscreteGpu => Self::Medium,
            _ => Self::Low,
        }
    }
}

/// What a preset means.
#[derive(Debug, Clone, Copy)]
pub(super) struct Detail {
    /// The most that a patch of ground, one quad of its mesh, and the error of that mesh may span on screen.
    pub patch_pixels: f64,
    pub quad_pixels: f64,
    pub error_pixels: f64,
    /// How many patches of a body are kept though not in use.
    pub spare_patches: usize,
    /// How far plants and rocks are drawn, in multiples of the distance between them.
    pub scatter_spacings: f64,
    pub air_steps: u32,
    pub cloud_steps: u32,
    pub shadow_map_size: usize,
    pub shadow_cascades: usize,
}

impl Quality {
    pub(super) fn detail(self) -> Detail {
        let row = self as usize;
        Detail {
            patch_pixels: [420.0, 380.0, 300.0, 230.0][row],
            quad_pixels: [80.0, 48.0, 32.0, 24.0][row],
            error_pixels: [1.5, 1.0, 0.6, 0.4][row],
            spare_patches: [200, 300, 400, 600][row],
            scatter_spacings: [75.0, 110.0, 170.0, 260.0][row],
            air_steps: [8, 10, 14, 20][row],
            cloud_steps: [12, 18, 32, 56][row],
            shadow_map_size: [1024, 2048, 2048, 4096][row],
            shadow_cascades: [2, 3, 4, 4][row],
        }
    }
}
