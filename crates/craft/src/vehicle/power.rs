//! Charge, and what gives and takes it. Docked craft share theirs.

use super::Vehicle;
use crate::{Device, Part};

/// The share of the batteries that engines leave for everything else.
const RESERVE: f64 = 0.1;

impl Vehicle {
    /// In joules.
    pub fn charge(&self) -> f64 {
        self.stores.charge
    }

    pub fn has_charge(&self) -> bool {
        self.stores.charge > 0.0
    }

    pub fn battery_capacity(&self) -> f64 {
        self.structure.battery_capacity
    }

    pub fn set_charge(&mut self, charge: f64) {
        self.stores.charge = charge;
    }

    /// The throttle that the engines really get: electric ones rest while the batteries are low.
    pub fn affordable(&self, throttle: f64) -> f64 {
        let electric = self.can_thrust() && self.live_banks().all(|bank| bank.draw > 0.0);
        if electric && self.charge() <= RESERVE * self.battery_capacity() { 0.0 } else { throttle }
    }

    /// Seconds for which the engines can surely run at this throttle, even in shadow.
    pub fn time_to_reserve(&self, throttle: f64) -> f64 {
        let (spare, drain) = (self.charge() - RESERVE * self.battery_capacity(), -self.power_in_shadow(throttle, 0.0));
        if self.affordable(throttle) != throttle {
            0.0
        } else if drain > 0.0 {
            spare / drain
        } else {
            f64::INFINITY
        }
    }

    /// What the open solar panels give at 1 au, in watts.
    pub fn solar_power(&self) -> f64 {
        self.over_sets(|part, on| match part.device {
            Some(Device::Panel { power }) if on => power,
            _ => 0.0,
        })
    }

    /// What generators give less what everything draws, in watts. `drive` is the share of the wheels' motors in use.
    pub fn power_in_shadow(&self, throttle: f64, drive: f64) -> f64 {
        let duty = |part: &Part| match (&part.engine, part.gear()) {
            (Some(_), _) => 0.0,
            (None, Some(_)) => drive.abs(),
            (None, None) => 1.0,
        };
        let engines: f64 = self.live_banks().map(|bank| bank.draw * bank.setting(self.affordable(throttle))).sum();
        self.over_sets(|part, _| part.electrics.supply - duty(part) * part.electrics.draw) - engines
    }

    /// Whether some command part has the power to work.
    pub fn is_awake(&self) -> bool {
        let works = |part: &Part| part.command && (part.electrics.draw == 0.0 || self.has_charge());
        works(self.structure.root()) || self.structure.parts().iter().any(works)
    }

    /// What the reaction wheels can apply about each axis.
    pub fn wheel_torque(&self) -> f64 {
        self.structure.torque[usize::from(self.has_charge())]
    }

    fn over_sets(&self, each: impl Fn(&Part, bool) -> f64) -> f64 {
        let sets = self.structure.sets().iter().zip(self.conditions());
        sets.fold(0.0, |total, (set, condition)| {
            total + set.parts.len() as f64 * each(&self.structure.parts()[set.parts[0]], condition.on)
        })
    }
}
