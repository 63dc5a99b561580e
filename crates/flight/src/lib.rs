//! How a craft moves: at rest, on a coast, or flying as a rigid body under thrust, air and contact.
//!
//! The only crate that knows rapier. Knows no plan, and nothing of when a craft changes regime.

mod actuators;
mod aim;
pub mod boundary;
pub mod capture;
mod coast;
mod collider;
pub mod contact;
pub mod cruise;
mod free;
pub mod gear;
mod gravity;
mod rest;
mod rigid;
mod situation;
pub mod sunlight;
pub mod surface;
mod world;

pub use actuators::{Ambient, Controls, authority, control_load, share_steering};
pub use aim::Aim;
pub use boundary::Ending;
pub use coast::{Coast, Steady};
pub use collider::Collider;
pub use free::{Burnt, fly};
pub use gravity::{Gravity, Space};
pub use rest::Rest;
pub use rigid::Rigid;
pub use situation::{Local, Situation};
pub use world::Solver;

use worldline_orbit::Duration;

/// One step of flight: 50 Hz.
pub const TICK: Duration = Duration::from_nanos(20_000_000);
pub const TICK_SECONDS: f64 = 0.02;
