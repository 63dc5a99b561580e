//! The bodies of the solar system: their shape, spin and air, and the launch sites on them.
//!
//! Knows no craft.

pub mod air;
mod body;
pub mod coast;
mod elements_file;
pub mod ellipsoid;
mod file;
pub mod forces;
mod gravity_field;
mod names;
mod site;
mod system;
pub mod terrain;

pub use air::{Air, Atmosphere};
pub use body::{Barycentre, Body, Oblateness};
pub use ellipsoid::{Ellipsoid, Place};
pub use forces::ForceModel;
pub use gravity_field::GravityField;
pub use site::{Departure, Runway, Site};
pub use system::System;
pub use terrain::{Ground, Terrain};
