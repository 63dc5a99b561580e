//! What the air does to a climbing rocket, and how far across it the rocket may lean.

use crate::Sense;
use worldline_craft::Harm;
use worldline_flight::{Rigid, Situation};
use worldline_orbit::{Rotation, Vector};

/// The angle of attack times the dynamic pressure is kept below the first figure, in rad Pa. Above the second, the
/// craft's own strength is asked too.
const BENDING_LIMIT: (f64, f64) = (1500.0, 30.0);
/// The share of that strength which steering may use. The rest is for overshoot.
const MOST_STRAIN: f64 = 0.5;

/// How fast the air would slow the craft if it flew nose first.
pub(super) fn drag(Sense { situation, vehicle, .. }: &Sense) -> f64 {
    let area = if situation.in_air() { vehicle.structure().aerodynamics().drag_area(situation.mach()) } else { 0.0 };
    situation.dynamic_pressure() * area / vehicle.mass().mass
}

/// The direction nearest to `nose` that does not hold the craft too far across the airflow.
pub(super) fn within_bending_limit(Sense { situation, vehicle, .. }: &Sense, nose: Vector) -> Vector {
    let (pressure, Some(airflow)) = (situation.dynamic_pressure(), situation.surface_velocity().direction()) else {
        return nose;
    };
    let asked = airflow.angle_to(nose);
    if asked * pressure < BENDING_LIMIT.1 {
        return nose;
    }
    let leaning = |angle: f64| {
        let (sine, cosine) = libm::sincos(angle);
        airflow * cosine + nose.across(airflow).direction().unwrap_or_else(|| airflow.any_normal()) * sine
    };
    let angle = asked.min(BENDING_LIMIT.0 / pressure);
    let attitude = Rotation::from_x_and_z(leaning(angle), situation.rigid.attitude * Vector::Z);
    let strain =
        vehicle.load_strain(&Situation { rigid: Rigid { attitude, ..situation.rigid }, ..**situation }.wind(vehicle));
    leaning(if strain.harm == Harm::Bending { angle * (MOST_STRAIN / strain.share).min(1.0) } else { angle })
}
