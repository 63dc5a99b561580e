//! How near a craft is to its limits of heat, load and charge. Nothing here changes anything.

use crate::{Craft, Simulation};
use worldline_craft::Strain;
use worldline_flight::sunlight;

#[derive(Debug, Clone, Copy)]
pub struct Gauges {
    pub heat: Strain,
    pub load: Strain,
    /// At the stagnation point, in W/m².
    pub heat_flux: f64,
    /// In joules.
    pub charge: f64,
    pub capacity: f64,
    /// What is gained, in watts; negative if the batteries are draining.
    pub power: f64,
    pub sunlit: bool,
}

impl Simulation {
    pub fn solver(&self) -> worldline_flight::Solver {
        self.state.solver
    }

    pub fn gauges(&self, craft: &Craft) -> Gauges {
        let (system, situation) = (self.system(), self.snapshot(craft).situation);
        let mut vehicle = craft.vehicle.clone();
        if !craft.is_ticking() && !craft.is_gone() {
            craft.age(&mut vehicle, system, &situation);
        }
        let (wind, sun) = (situation.wind(&vehicle), sunlight::sun_from(system, situation.body, situation.now));
        let light = sunlight::strength(situation.body, situation.rigid.state.position, sun);
        Gauges {
            heat: vehicle.heat_strain(),
            load: vehicle.load_strain(&wind),
            heat_flux: vehicle.heat_flux(&wind),
            charge: vehicle.charge(),
            capacity: vehicle.battery_capacity(),
            power: craft.power_in_shadow() + light * vehicle.solar_power(),
            sunlit: light > 0.0,
        }
    }
}
