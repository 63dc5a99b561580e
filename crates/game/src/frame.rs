//! What every plugin shares: the order of a frame, the solar system and the moment on screen.

use bevy::prelude::*;
use std::sync::Arc;
use worldline_content::Content;
use worldline_orbit::Instant;
use worldline_planet::System;

/// The parts of `Update`, in order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Keys and mouse become orders.
    Input,
    /// The simulation advances and sets [`Now`].
    Simulate,
    /// The current view writes the [`Eye`](crate::eye::Eye).
    Aim,
    /// Everything drawn is placed relative to the eye, which no longer moves.
    Place,
    Interface,
}

/// The bodies, and the files that they and their pictures come from. Never changes.
#[derive(Resource, Clone)]
pub struct Cosmos {
    pub system: Arc<System>,
    pub content: Content,
}

/// The moment that the picture shows.
#[derive(Resource, Debug, Clone, Copy)]
pub struct Now(pub Instant);

pub fn plugin(app: &mut App) {
    app.configure_sets(Update, (Phase::Input, Phase::Simulate, Phase::Aim, Phase::Place, Phase::Interface).chain());
}
