//! Delta-v, thrust and burn time, found by draining a copy of the vehicle as flight would.

use super::Vehicle;
use libm::{exp, log};

/// A stretch of steady burning, between one tank running dry or stage firing and the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phase {
    /// The last stage that lit an engine or dropped a tank, counted from 0.
    pub stage: usize,
    pub start_mass: f64,
    pub end_mass: f64,
    pub vacuum_thrust: f64,
    /// The vacuum thrust with the throttle as far closed as it goes.
    pub least_thrust: f64,
    pub exit_area: f64,
    pub mass_flow: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StageSummary {
    /// Counted from 0.
    pub stage: usize,
    pub start_mass: f64,
    pub end_mass: f64,
    /// At the start.
    pub thrust: f64,
    pub burn_time: f64,
    pub delta_v: f64,
}

impl Phase {
    pub fn thrust(&self, pressure: f64) -> f64 {
        (self.vacuum_thrust - pressure * self.exit_area).max(0.0)
    }

    pub fn exhaust_speed(&self) -> f64 {
        self.vacuum_thrust / self.mass_flow
    }

    pub fn duration(&self) -> f64 {
        (self.start_mass - self.end_mass) / self.mass_flow
    }

    /// Seconds to gain `delta_v` in vacuum, or to burn it all if that is less.
    pub fn time_for(&self, delta_v: f64) -> f64 {
        self.start_mass * (1.0 - exp(-delta_v.min(self.delta_v(0.0)) / self.exhaust_speed())) / self.mass_flow
    }

    pub fn delta_v(&self, pressure: f64) -> f64 {
        self.thrust(pressure) / self.mass_flow * log(self.start_mass / self.end_mass)
    }
}

impl Vehicle {
    /// All that is left to burn at `throttle`, staging as an autopilot does in vacuum.
    pub fn phases(&self, throttle: f64) -> Vec<Phase> {
        let (mut vehicle, mut phases, mut dropped_tanks) = (self.clone(), Vec::new(), 0);
        loop {
            while vehicle.stage_is_due(true) {
                let departures = vehicle.fire_stage();
                // An escape tower's motor is no tank.
                let is_tankage = |piece: &Self| {
                    !piece.amounts().is_empty()
                        && !piece.structure.parts().iter().any(|part| part.cover && part.engine.is_some())
                };
                if departures.iter().any(|departure| is_tankage(&departure.vehicle)) {
                    dropped_tanks = vehicle.stages_fired() - 1;
                }
            }
            let duration = vehicle.time_to_dry(throttle);
            if !duration.is_finite() {
                return phases;
            }
            let mut phase = Phase {
                stage: vehicle
                    .live_banks()
                    .map(|bank| bank.stage)
                    .filter(|stage| *stage != usize::MAX)
                    .max()
                    .unwrap_or(0)
                    .max(dropped_tanks),
                start_mass: vehicle.mass().mass,
                end_mass: 0.0,
                vacuum_thrust: vehicle.thrust(throttle, 0.0),
                least_thrust: vehicle.thrust(f64::MIN_POSITIVE, 0.0),
                exit_area: vehicle.live_banks().map(|bank| bank.engine.exit_area).sum(),
                mass_flow: vehicle.mass_flow(throttle),
            };
            vehicle.burn(throttle, duration);
            phase.end_mass = vehicle.mass().mass;
            phases.push(phase);
        }
    }

    /// What is left, in vacuum.
    pub fn delta_v(&self) -> f64 {
        self.phases(1.0).iter().fold(0.0, |total, phase| total + phase.delta_v(0.0))
    }

    /// Seconds to gain `delta_v` in vacuum, or to burn all that there is if that is less.
    pub fn burn_time(&self, mut delta_v: f64, throttle: f64) -> f64 {
        let mut seconds = 0.0;
        for phase in self.phases(throttle) {
            seconds += phase.time_for(delta_v);
            delta_v -= delta_v.min(phase.delta_v(0.0));
        }
        seconds
    }

    /// One row for each stage after which something burns, at full throttle and a steady outside pressure.
    pub fn stage_summaries(&self, pressure: f64) -> Vec<StageSummary> {
        let summarise = |phases: &[Phase]| StageSummary {
            stage: phases[0].stage,
            start_mass: phases[0].start_mass,
            end_mass: phases[phases.len() - 1].end_mass,
            thrust: phases[0].thrust(pressure),
            burn_time: phases.iter().map(Phase::duration).sum(),
            delta_v: phases.iter().map(|phase| phase.delta_v(pressure)).sum(),
        };
        self.phases(1.0).chunk_by(|a, b| a.stage == b.stage).map(summarise).collect()
    }
}
