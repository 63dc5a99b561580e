//! Quality presets, from software rendering upward.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use wgpu::DeviceType;

/// A resource from `Startup` on.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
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
    pub(super) fn suiting(adapter: &RenderAdapterInfo) -> Self {
        match adapter.device_type {
            DeviceType::Cpu => Self::Software,
            DeviceType::DiscreteGpu => Self::Medium,
            _ => Self::Low,
        }
    }
}
