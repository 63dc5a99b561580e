//! Parts, designs, mass, staging, propellant flow, delta-v and aerodynamic tables.
//!
//! Knows no planet. A [`Catalogue`] resolves a design file into [`Part`]s, a [`Structure`] folds
//! those into tables, and a [`Vehicle`] adds what changes in flight: propellant and staging.

pub mod aero;
pub mod buoyancy;
mod catalogue;
mod design;
pub mod mass;
mod part;
mod performance;
mod plumbing;
pub mod shape;
mod structure;
mod vehicle;

pub use catalogue::Catalogue;
pub use design::Design;
pub use mass::MassProperties;
pub use part::{Decoupler, Engine, Finish, Part, Portion};
pub use performance::{Phase, StageSummary};
pub use plumbing::{Bank, Pool};
pub use shape::Shape;
pub use structure::Structure;
pub use vehicle::{Departure, StoredVehicle, Vehicle};

/// The pressure at which an engine's sea-level figures are quoted.
pub const SEA_LEVEL_PRESSURE: f64 = 101_325.0;
