//! The bodies of the solar system: their shape, spin and air, and the launch sites on them.
//!
//! Knows no craft.

pub mod air;
mod body;
pub mod ellipsoid;
mod file;
mod site;
mod system;
pub mod terrain;

pub use air::{Air, Atmosphere};
pub use body::{Body, Oblateness};
pub use ellipsoid::{Ellipsoid, Place};
pub use site::{Departure, Site};
pub use system::System;
pub use terrain::{Ground, Terrain};
