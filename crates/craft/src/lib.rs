//! Parts, designs, mass, staging, propellant flow, delta-v and aerodynamic tables.
//!
//! Knows no planet. A [`Catalogue`] resolves a design file into [`Part`]s, a [`Structure`] folds
//! those into tables, and a [`Vehicle`] adds what changes in flight: propellant, switches, heat and charge.

pub mod aero;
pub mod buoyancy;
mod catalogue;
mod design;
mod device;
mod fittings;
pub mod mass;
mod operation;
mod part;
mod plumbing;
mod review;
pub mod shape;
pub mod shop;
mod structure;
mod tree;
mod vehicle;
mod whole;

pub use catalogue::{Catalogue, Category, Choices, Dimension, Listing, Mounting, Propellant};
pub use design::{Assembly, Blueprint, Design, Entry, Joint, Mount};
pub use device::{Device, Electrics, Gear, Limits, Parachute, Port, Thruster, Wheel, Wing};
pub use fittings::{Paint, SidePoints};
pub use mass::MassProperties;
pub use operation::Operation;
pub use part::{Decoupler, Engine, Finish, Part, Portion};
pub use plumbing::{Bank, Jets, Pool};
pub use review::{Centres, Review, Severity, StageFigures, Surface, Warning};
pub use shape::Shape;
pub use structure::{Set, Structure};
pub use vehicle::{
    Cabin, Canopy, Condition, Departure, Foot, Harm, Phase, Sample, StageSummary, StoredVehicle, Strain, Vehicle, Wind,
};

/// The resource that thrusters burn.
pub const MONOPROPELLANT: &str = "hydrazine";
/// No design has this many parts, which leaves the higher bits of a part's number free to tell docked craft apart.
pub const PART_NUMBERS: u32 = 1 << 14;
/// The pressure at which an engine's sea-level figures are quoted.
pub const SEA_LEVEL_PRESSURE: f64 = 101_325.0;
