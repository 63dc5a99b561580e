//! A structure with what changes in flight: its propellant, and how many stages have fired.

use crate::mass::Moments;
use crate::{Bank, MassProperties, Part, Structure};
use serde::{Deserialize, Serialize, Serializer};
use std::sync::Arc;
use worldline_orbit::{Hull, Vector};

/// A pool with less than this share left is dry, so that fuel and oxidiser run out together.
const DREGS: f64 = 1e-10;

#[derive(Debug, Clone)]
pub struct Vehicle {
    structure: Arc<Structure>,
    /// In each pool, in kg.
    amounts: Vec<f64>,
    /// Engines of earlier stages are lit.
    next_stage: usize,
    // The rest follows from those three.
    mass: MassProperties,
    feeds: Vec<Feed>,
}

/// A lit bank that has all of its propellants.
#[derive(Debug, Clone)]
struct Feed {
    bank: usize,
    /// From each pool at full throttle, in kg/s.
    flows: Vec<f64>,
}

/// A vehicle in a save, where craft share their structures by [`Structure::digest`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredVehicle {
    pub structure: u64,
    amounts: Vec<f64>,
    next_stage: usize,
}

/// A piece that a stage has let go.
#[derive(Debug, Clone)]
pub struct Departure {
    pub vehicle: Vehicle,
    /// The velocity at which it is pushed away, and the point at which it is pushed.
    pub push: Vector<Hull>,
    pub at: Vector<Hull>,
}

impl Vehicle {
    /// With its tanks as the design loads them, and no stage fired.
    pub fn new(structure: Arc<Structure>) -> Self {
        let amounts = structure.pools().iter().map(|pool| pool.load).collect();
        Self::with(structure, amounts, 0)
    }

    /// `None` if the amounts do not fit the structure.
    pub fn restore(stored: StoredVehicle, structure: Arc<Structure>) -> Option<Self> {
        let fits =
            stored.amounts.len() == structure.pools().len() && stored.amounts.iter().all(|amount| *amount >= 0.0);
        fits.then(|| Self::with(structure, stored.amounts, stored.next_stage))
    }

    fn with(structure: Arc<Structure>, amounts: Vec<f64>, next_stage: usize) -> Self {
        let mass = mass_of(&structure, &amounts);
        let mut vehicle = Self { structure, amounts, next_stage, mass, feeds: Vec::new() };
        vehicle.route_propellant();
        vehicle
    }

    pub fn structure(&self) -> &Arc<Structure> {
        &self.structure
    }

    /// In each of [`Structure::pools`], in kg.
    pub fn amounts(&self) -> &[f64] {
        &self.amounts
    }

    pub fn mass(&self) -> &MassProperties {
        &self.mass
    }

    /// The radius about the centre of mass that holds every part.
    pub fn reach(&self) -> f64 {
        let [low, high] = self.structure.bounds.map(|corner| (corner - self.mass.centre).0.abs());
        low.sup(&high).norm()
    }

    /// How far the box round the craft reaches from the centre of mass along the unit vector `direction`.
    pub fn reach_along(&self, direction: Vector<Hull>) -> f64 {
        let [low, high] = self.structure.bounds.map(|corner| (corner - self.mass.centre).0.component_mul(&direction.0));
        low.sup(&high).sum()
    }

    /// The banks that give thrust when the throttle is open.
    pub fn live_banks(&self) -> impl Iterator<Item = &Bank> + Clone {
        self.feeds.iter().map(|feed| &self.structure.banks()[feed.bank])
    }

    pub fn can_thrust(&self) -> bool {
        !self.feeds.is_empty()
    }

    pub fn thrust(&self, throttle: f64, pressure: f64) -> f64 {
        self.live_banks().fold(0.0, |total, bank| total + bank.thrust(throttle, pressure))
    }

    pub fn mass_flow(&self, throttle: f64) -> f64 {
        self.live_banks().map(|bank| bank.setting(throttle) * bank.engine.mass_flow).sum()
    }

    /// Seconds until a pool runs dry at this throttle; infinite if nothing burns.
    pub fn time_to_dry(&self, throttle: f64) -> f64 {
        let flows = self.amounts.iter().enumerate().map(|(pool, amount)| (amount, self.flow_from(pool, throttle)));
        flows.filter(|(_, flow)| *flow > 0.0).map(|(amount, flow)| amount / flow).fold(f64::INFINITY, f64::min)
    }

    /// Burns for `seconds`, which must not exceed [`Self::time_to_dry`].
    pub fn burn(&mut self, throttle: f64, seconds: f64) {
        let mut ran_dry = false;
        for pool in 0..self.amounts.len() {
            let flow = self.flow_from(pool, throttle);
            self.amounts[pool] -= flow * seconds;
            if flow > 0.0 && self.amounts[pool] < DREGS * self.structure.pools()[pool].capacity {
                (self.amounts[pool], ran_dry) = (0.0, true);
            }
        }
        self.mass = mass_of(&self.structure, &self.amounts);
        if ran_dry {
            self.route_propellant();
        }
    }

    fn flow_from(&self, pool: usize, throttle: f64) -> f64 {
        self.feeds.iter().map(|feed| feed.flows[pool] * self.structure.banks()[feed.bank].setting(throttle)).sum()
    }

    fn route_propellant(&mut self) {
        let lit = self.structure.banks().iter().enumerate().filter(|(_, bank)| bank.stage < self.next_stage);
        self.feeds = lit.filter_map(|(index, bank)| Some(Feed { bank: index, flows: self.flows_to(bank)? })).collect();
    }

    fn flows_to(&self, bank: &Bank) -> Option<Vec<f64>> {
        let mut flows = vec![0.0; self.amounts.len()];
        for (share, tiers) in bank.engine.propellants.iter().zip(&bank.sources) {
            let tier = tiers.iter().find(|tier| tier.iter().any(|&pool| self.amounts[pool] > 0.0))?;
            let wet = tier.iter().filter(|&&pool| self.amounts[pool] > 0.0);
            let each = bank.engine.mass_flow * share.amount / wet.clone().count() as f64;
            wet.for_each(|&pool| flows[pool] = each);
        }
        Some(flows)
    }

    /// The stage that [`Self::fire_stage`] would fire, counted from 0.
    pub fn next_stage(&self) -> Option<usize> {
        self.structure.stages_from(self.next_stage).next()
    }

    /// How many of the design's stages have fired.
    pub fn stages_fired(&self) -> usize {
        self.next_stage
    }

    /// Lights the next stage's engines and releases its decouplers. This becomes the piece with the root.
    pub fn fire_stage(&mut self) -> Vec<Departure> {
        let Some(stage) = self.next_stage() else { return Vec::new() };
        self.next_stage = stage + 1;
        self.route_propellant();
        let whole = self.structure.clone();
        let mut pieces = whole.pieces(stage).iter().map(|piece| {
            Self::with(piece.structure.clone(), piece.pools.iter().map(|&pool| self.amounts[pool]).collect(), stage + 1)
        });
        let Some(kept) = pieces.next() else { return Vec::new() };
        let depart = |vehicle: Self| {
            let decoupler = vehicle.structure.root();
            let (push, at) = (decoupler.decoupler.map_or(Vector::ZERO, |decoupler| decoupler.push), decoupler.centre());
            Departure { vehicle, push, at }
        };
        let departures = pieces.map(depart).collect();
        *self = kept;
        departures
    }

    /// Whether an autopilot that wants thrust should fire the next stage now: to reach an engine when
    /// none can burn, or to drop what is spent. Fairings go only if `fairings_may_go`.
    pub fn stage_is_due(&self, fairings_may_go: bool) -> bool {
        let Some(stage) = self.next_stage() else { return false };
        let has_fuel = |bank: &&Bank| self.flows_to(bank).is_some();
        if !self.can_thrust() {
            return self.structure.banks().iter().filter(|bank| bank.stage >= stage).any(|bank| has_fuel(&bank));
        }
        let Some((kept, leaving)) = self.structure.pieces(stage).split_first() else { return false };
        let leaves = |part: usize| !kept.structure.contains(self.structure.parts()[part].number);
        let in_use = |pool: &usize| self.feeds.iter().any(|feed| feed.flows[*pool] > 0.0);
        let spent = |piece: &crate::structure::Piece| {
            let parts = piece.structure.parts();
            if parts.iter().any(Part::is_fairing) {
                return fairings_may_go;
            }
            !piece.structure.has_command
                && piece.pools.iter().any(|&pool| self.amounts[pool] == 0.0)
                && !piece.pools.iter().any(in_use)
        };
        !self.live_banks().any(|bank| leaves(bank.parts[0]))
            && leaving.iter().all(spent)
            && !self.structure.banks().iter().filter(|bank| leaves(bank.parts[0])).any(|bank| has_fuel(&bank))
    }
}

fn mass_of(structure: &Structure, amounts: &[f64]) -> MassProperties {
    let contents = structure.pools().iter().zip(amounts).map(|(pool, &amount)| pool.moments_per_kg * amount);
    (structure.dry + contents.sum::<Moments>()).properties()
}

impl Serialize for Vehicle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredVehicle { structure: self.structure.digest(), amounts: self.amounts.clone(), next_stage: self.next_stage }
            .serialize(serializer)
    }
}
