//! Burns on the attitude thrusters, which push any way without the craft turning.

use crate::attitude::steer_to_rate;
use crate::{Decision, Sense};
use worldline_craft::{Phase, Vehicle};
use worldline_flight::{Controls, TICK_SECONDS};
use worldline_orbit::Vector;

/// Rather than turn and light an engine, an autopilot pushes for up to this many seconds and m/s.
const BESIDE_ENGINE: (f64, f64) = (20.0, 1.0);
/// Rather than fire a stage, which cannot be undone, it pushes for up to this many seconds.
const INSTEAD_OF_STAGING: f64 = 900.0;

/// All that the thrusters could give, as if they were one engine.
pub(crate) fn as_engine(vehicle: &Vehicle) -> Option<Phase> {
    let (thrust, mass) = (vehicle.jet_force(), vehicle.mass().mass);
    let mut pools: Vec<usize> = vehicle.live_jets().map(|jets| jets.pool).collect();
    pools.sort_unstable();
    pools.dedup();
    (thrust > 0.0).then(|| Phase {
        stage: 0,
        start_mass: mass,
        end_mass: mass - pools.iter().map(|&pool| vehicle.amounts()[pool]).sum::<f64>(),
        vacuum_thrust: thrust,
        least_thrust: 0.0,
        exit_area: 0.0,
        mass_flow: vehicle.live_jets().map(|jets| jets.force / jets.exhaust_speed).sum(),
    })
}

/// The thrusters, if an autopilot should make a burn of this size with them.
pub(crate) fn suited_to(delta_v: f64, vehicle: &Vehicle) -> Option<Phase> {
    as_engine(vehicle).filter(|jets| {
        let (seconds, reach) = (delta_v * jets.start_mass / jets.vacuum_thrust, jets.delta_v(0.0));
        match vehicle.can_thrust() {
            true => seconds < BESIDE_ENGINE.0 && delta_v < BESIDE_ENGINE.1.min(0.1 * reach),
            false => !vehicle.stage_is_due(false) || (seconds < INSTEAD_OF_STAGING && delta_v < 0.5 * reach),
        }
    })
}

/// One tick's push along `direction`, of no more than `left`, and the delta-v that it will give.
pub(crate) fn push(direction: Vector, left: f64, sense: &Sense) -> (Decision, f64) {
    let most = sense.vehicle.jet_force() / sense.vehicle.mass().mass * TICK_SECONDS;
    let translate = sense.situation.rigid.attitude.inverse() * direction * (left / most).min(1.0);
    let steer = steer_to_rate(sense, 0.0, Vector::ZERO).steer;
    (Decision::flying(Controls { steer, translate, ..Controls::default() }), left.min(most))
}
