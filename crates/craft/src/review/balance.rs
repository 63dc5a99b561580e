//! The centres of mass, thrust and pressure at lift-off, and whether steering can hold the craft straight.

use super::Surface;
use crate::Vehicle;
use crate::aero::Flow;
use std::f64::consts::E;
use worldline_orbit::{Hull, Vector};

/// The angle of attack that a climb through the thickest of the wind has to bear.
const ANGLE_OF_ATTACK: f64 = 3.0 * std::f64::consts::PI / 180.0;
/// The speed there, and that of sound.
const SPEEDS: (f64, f64) = (430.0, 300.0);
/// What the thrust-to-weight has gained by then, on average over the climb, as the tanks empty.
const LIGHTENING: f64 = 1.25;

#[derive(Debug, Clone, Copy)]
pub struct Centres {
    pub mass: Vector<Hull>,
    /// Of the first engines to be lit, with the direction in which they push.
    pub thrust: Option<(Vector<Hull>, Vector<Hull>)>,
    /// Where a slight side wind pushes, flying nose first, from whichever side is the less stable.
    pub pressure: Option<Vector<Hull>>,
}

/// Torques about the centre of mass, across the axis.
pub(super) struct Balance {
    pub centres: Centres,
    /// Of engines whose push misses the centre of mass.
    pub lopsided: f64,
    /// Of the wind at its strongest, turning the nose further away. Negative for a stable craft.
    pub upsetting: f64,
    /// The most that gimbals, wheels and thrusters can give, and what control surfaces add in that wind.
    pub steering: f64,
    pub surfaces: f64,
}

impl Balance {
    pub fn of(vehicle: &Vehicle, surface: &Surface) -> Self {
        let (structure, mass) = (vehicle.structure(), vehicle.mass());
        let first = structure.banks().iter().map(|bank| bank.stage).min();
        let banks = || structure.banks().iter().filter(|bank| Some(bank.stage) == first);
        let weighted = |of: fn(&crate::Bank) -> Vector<Hull>| {
            banks().map(|bank| of(bank) * bank.engine.vacuum_thrust).sum::<Vector<Hull>>()
        };
        let thrust: f64 = banks().map(|bank| bank.engine.vacuum_thrust).sum();
        let torques = banks().map(|bank| (bank.centre - mass.centre).cross(bank.axis) * bank.engine.vacuum_thrust);
        let gimbals =
            banks().map(|bank| bank.engine.vacuum_thrust * bank.gimbal_sine * (bank.centre - mass.centre).0.x.abs());
        let jets = vehicle.live_jets().map(|jets| jets.torque.0.y.min(jets.torque.0.z));

        // Climbing at a steady acceleration a through an exponential atmosphere, the dynamic pressure peaks at p a / (g e).
        let climb = LIGHTENING * thrust / (mass.mass * surface.gravity) - 1.0;
        let wind = surface.pressure * climb.clamp(0.0, 3.0) / E;
        let aerodynamics = structure.aerodynamics();
        let load = |velocity: Vector<Hull>| {
            let (speed, sound_speed) = SPEEDS;
            let density = 2.0 / (speed * speed);
            aerodynamics.load(&Flow {
                centre: mass.centre,
                velocity: velocity * speed,
                spin: Vector::ZERO,
                density,
                sound_speed,
            })
        };
        let (straight, (sin, cos)) = (load(Vector::X), libm::sincos(ANGLE_OF_ATTACK));
        let side_winds = [Vector::Y, Vector::Z].map(|side| {
            let load = load(Vector::X * cos + side * sin);
            (-(load.torque - straight.torque).dot(Vector::X.cross(side)), -(load.force - straight.force).dot(side))
        });
        let pushes = side_winds.into_iter().filter(|(_, force)| *force > 0.0);
        let worst = pushes.max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let authority = aerodynamics.control_surfaces.authority(mass.centre).0;
        Self {
            centres: Centres {
                mass: mass.centre,
                thrust: weighted(|bank| bank.axis)
                    .direction()
                    .map(|axis| (weighted(|bank| bank.centre) / thrust, axis)),
                pressure: worst.map(|(torque, force)| mass.centre + Vector::X * (torque / force)),
            },
            lopsided: torques.sum::<Vector<Hull>>().across(Vector::X).norm(),
            upsetting: worst.map_or(0.0, |(torque, _)| torque * wind),
            steering: gimbals.chain(jets).sum::<f64>() + vehicle.wheel_torque(),
            surfaces: authority.y.min(authority.z) * wind,
        }
    }
}
