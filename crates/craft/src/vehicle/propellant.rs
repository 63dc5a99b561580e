//! Which engines and thrusters can fire, and what they take from the tanks.

use super::Vehicle;
use crate::{Bank, Jets};
use worldline_orbit::{Hull, Vector};

/// A pool with less than this share left is dry, so that fuel and oxidiser run out together.
const DREGS: f64 = 1e-10;

/// A lit bank that has all of its propellants.
#[derive(Debug, Clone)]
pub(super) struct Feed {
    bank: usize,
    /// From each pool at full throttle, in kg/s.
    pub flows: Vec<f64>,
}

impl Vehicle {
    /// The banks that give thrust when the throttle is open.
    pub fn live_banks(&self) -> impl Iterator<Item = &Bank> + Clone {
        self.feeds.iter().map(|feed| &self.structure.banks()[feed.bank])
    }

    pub fn can_thrust(&self) -> bool {
        !self.feeds.is_empty()
    }

    /// Whether anything burns at this throttle. A lit solid motor does at any.
    pub fn burns_at(&self, throttle: f64) -> bool {
        self.live_banks().any(|bank| bank.setting(throttle) > 0.0)
    }

    pub fn thrust(&self, throttle: f64, pressure: f64) -> f64 {
        self.live_banks().fold(0.0, |total, bank| total + bank.thrust(throttle, pressure))
    }

    pub fn mass_flow(&self, throttle: f64) -> f64 {
        self.live_banks().map(|bank| bank.setting(throttle) * bank.engine.mass_flow).sum()
    }

    /// Seconds until a pool runs dry at this throttle; infinite if nothing burns.
    pub fn time_to_dry(&self, throttle: f64) -> f64 {
        let flows = self.amounts().iter().enumerate().map(|(pool, amount)| (amount, self.flow_from(pool, throttle)));
        flows.filter(|(_, flow)| *flow > 0.0).map(|(amount, flow)| amount / flow).fold(f64::INFINITY, f64::min)
    }

    /// Burns for `seconds`, which must not exceed [`Self::time_to_dry`].
    pub fn burn(&mut self, throttle: f64, seconds: f64) {
        let mut ran_dry = false;
        for pool in 0..self.amounts().len() {
            ran_dry |= self.drain(pool, self.flow_from(pool, throttle) * seconds);
        }
        self.drained(ran_dry);
    }

    /// The thrusters that are switched on and have propellant.
    pub fn live_jets(&self) -> impl Iterator<Item = &Jets> + Clone {
        self.structure.jets().iter().filter(|jets| self.jets_work(jets))
    }

    /// What the thrusters can push with along any one axis.
    pub fn jet_force(&self) -> f64 {
        self.live_jets().fold(0.0, |total, jets| total + jets.force)
    }

    /// Fires the thrusters for `seconds`, at these shares of their force and torque on each axis.
    pub fn fire_jets(&mut self, push: Vector<Hull>, turn: Vector<Hull>, seconds: f64) {
        let mut ran_dry = false;
        for jets in self.structure.clone().jets() {
            let thrust = jets.force * push.0.abs().sum() + jets.turning_thrust.0.dot(&turn.0.abs());
            ran_dry |= self.jets_work(jets) && self.drain(jets.pool, thrust * seconds / jets.exhaust_speed);
        }
        self.drained(ran_dry);
    }

    fn drained(&mut self, ran_dry: bool) {
        self.weigh();
        if ran_dry {
            self.route_propellant();
        }
    }

    fn jets_work(&self, jets: &Jets) -> bool {
        self.conditions()[jets.set].on && self.amounts()[jets.pool] > 0.0
    }

    /// Returns whether that emptied the pool.
    pub(super) fn drain(&mut self, pool: usize, mass: f64) -> bool {
        let amount = &mut self.stores.amounts[pool];
        *amount -= mass;
        let ran_dry = mass > 0.0 && *amount < DREGS * self.structure.pools()[pool].capacity;
        if ran_dry {
            *amount = 0.0;
        }
        ran_dry
    }

    fn flow_from(&self, pool: usize, throttle: f64) -> f64 {
        self.feeds.iter().map(|feed| feed.flows[pool] * self.structure.banks()[feed.bank].setting(throttle)).sum()
    }

    pub(super) fn route_propellant(&mut self) {
        let lit = self.structure.banks().iter().enumerate().filter(|(_, bank)| self.conditions()[bank.set].on);
        self.feeds = lit.filter_map(|(index, bank)| Some(Feed { bank: index, flows: self.flows_to(bank)? })).collect();
    }

    pub(super) fn flows_to(&self, bank: &Bank) -> Option<Vec<f64>> {
        let (amounts, mut flows) = (self.amounts(), vec![0.0; self.amounts().len()]);
        for (share, tiers) in bank.engine.propellants.iter().zip(&bank.sources) {
            let tier = tiers.iter().find(|tier| tier.iter().any(|&pool| amounts[pool] > 0.0))?;
            let wet = tier.iter().filter(|&&pool| amounts[pool] > 0.0);
            let each = bank.engine.mass_flow * share.amount / wet.clone().count() as f64;
            wet.for_each(|&pool| flows[pool] = each);
        }
        Some(flows)
    }
}
