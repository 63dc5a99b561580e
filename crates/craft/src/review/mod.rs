//! What a design can do and what is wrong with it, before it flies.

mod balance;
mod warnings;

pub use balance::Centres;
pub use warnings::{Severity, Warning};

use crate::{Catalogue, StageSummary, Structure, Vehicle};
use balance::Balance;
use std::sync::Arc;

/// The ground that a design is judged for.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    /// Of the body.
    pub title: String,
    pub gravity: f64,
    pub pressure: f64,
    pub radius: f64,
}

#[derive(Debug, Clone)]
pub struct Review {
    pub height: f64,
    pub mass: f64,
    pub cost: f64,
    /// In vacuum.
    pub delta_v: f64,
    /// Those after which something burns.
    pub stages: Vec<StageFigures>,
    pub centres: Centres,
    /// The worst first.
    pub warnings: Vec<Warning>,
}

/// Weights are those at the surface.
#[derive(Debug, Clone, Copy)]
pub struct StageFigures {
    pub vacuum: StageSummary,
    pub surface: StageSummary,
    pub thrust_to_weight: f64,
    pub surface_thrust_to_weight: f64,
}

impl Surface {
    /// Thinner air than this, in pascals, neither turns a rocket nor holds up a parachute.
    const THINNEST_AIR: f64 = 100.0;

    pub fn has_air(&self) -> bool {
        self.pressure > Self::THINNEST_AIR
    }

    /// A rule of thumb for the delta-v that reaching a low orbit takes: the speed of an orbit at the surface, a tenth
    /// more for gravity, and up to another tenth for air. It gives 9.5 km/s for Earth and 1.85 km/s for the Moon.
    pub fn delta_v_to_orbit(&self) -> f64 {
        (self.gravity * self.radius).sqrt() * (1.1 + 0.1 * (self.pressure / crate::SEA_LEVEL_PRESSURE).sqrt())
    }
}

impl Review {
    pub fn of(structure: &Arc<Structure>, surface: &Surface, catalogue: &Catalogue) -> Self {
        let vehicle = Vehicle::new(structure.clone());
        let both = vehicle.stage_summaries(0.0).into_iter().zip(vehicle.stage_summaries(surface.pressure));
        let ratio = |stage: StageSummary| stage.thrust / (stage.start_mass * surface.gravity);
        let figures = |(vacuum, surface)| StageFigures {
            vacuum,
            surface,
            thrust_to_weight: ratio(vacuum),
            surface_thrust_to_weight: ratio(surface),
        };
        let stages: Vec<_> = both.map(figures).collect();
        let balance = Balance::of(&vehicle, surface);
        Self {
            height: (structure.bounds[1] - structure.bounds[0]).0.x,
            mass: vehicle.mass().mass,
            cost: structure.parts().iter().map(|part| part.cost).sum(),
            delta_v: stages.iter().fold(0.0, |total, stage| total + stage.vacuum.delta_v),
            warnings: warnings::all(structure, &stages, &balance, surface, catalogue),
            centres: balance.centres,
            stages,
        }
    }

    /// Whether nothing stops it from going to the pad.
    pub fn can_launch(&self) -> bool {
        self.warnings.iter().all(|warning| warning.severity != Severity::Grounded)
    }
}
