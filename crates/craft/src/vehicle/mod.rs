//! A structure with all that changes in flight: propellant, switches, heat, charge and crew.

mod cabins;
mod deployables;
mod dividing;
mod docking;
mod performance;
mod power;
mod propellant;
mod staging;
mod stress;
mod switches;

pub use cabins::{Cabin, Sample};
pub use deployables::{Canopy, Foot};
pub use dividing::Departure;
pub use performance::{Phase, StageSummary};
pub use stress::{Harm, Strain, Wind};

use crate::mass::Moments;
use crate::{MassProperties, Part, Structure};
use propellant::Feed;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::Arc;
use worldline_orbit::{Hull, Vector};

#[derive(Debug, Clone)]
pub struct Vehicle {
    structure: Arc<Structure>,
    stores: Stores,
    // The rest follows from those two.
    mass: MassProperties,
    feeds: Vec<Feed>,
    canopies: Vec<Canopy>,
    stage_to_fire: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Stores {
    /// In each pool, in kg.
    amounts: Vec<f64>,
    /// Of each set. A save of format 1 has none, and they follow from its stages.
    #[serde(default)]
    conditions: Vec<Condition>,
    /// One more than the last stage fired.
    next_stage: usize,
    /// In joules.
    #[serde(default)]
    charge: f64,
    #[serde(default)]
    brakes: bool,
    /// By part number.
    #[serde(default)]
    cabins: BTreeMap<u32, Cabin>,
}

/// How one set of parts stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    /// Lit, deployed or working.
    #[serde(skip_serializing_if = "is_default")]
    pub on: bool,
    /// Whether its stage has no more to do with it.
    #[serde(skip_serializing_if = "is_default")]
    pub fired: bool,
    /// How far gear is down, from 0 to 1, or for how many seconds a parachute has been opening.
    #[serde(skip_serializing_if = "is_default")]
    pub travel: f64,
    /// Whether a parachute's canopy is torn or cut away.
    #[serde(skip_serializing_if = "is_default")]
    pub lost: bool,
    /// Of its skin, in kelvin above [`Condition::COLD`].
    #[serde(skip_serializing_if = "is_default")]
    pub warmth: f64,
}

/// A vehicle in a save, where craft share their structures by [`Structure::digest`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredVehicle {
    pub structure: u64,
    stores: Stores,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Condition {
    /// In kelvin.
    pub const COLD: f64 = 290.0;

    fn new(part: &Part, stages_fired: usize) -> Self {
        let fired = part.stage.is_some_and(|stage| stage < stages_fired);
        let on = fired || (part.stage.is_none() && part.starts_on);
        Self { on, fired, travel: f64::from(on && part.gear().is_some()), ..Self::default() }
    }
}

impl Vehicle {
    /// With its tanks and seats as the design fills them, its batteries full, and no stage fired.
    pub fn new(structure: Arc<Structure>) -> Self {
        let crewed = structure.parts().iter().filter(|part| part.crew > 0);
        let stores = Stores {
            amounts: structure.pools().iter().map(|pool| pool.load).collect(),
            conditions: conditions(&structure, 0),
            next_stage: 0,
            charge: structure.battery_capacity,
            brakes: false,
            cabins: crewed.map(|part| (part.number, Cabin { crew: part.crew, samples: Vec::new() })).collect(),
        };
        Self::with(structure, stores)
    }

    /// `None` if what was stored does not fit the structure.
    pub fn restore(stored: StoredVehicle, structure: Arc<Structure>) -> Option<Self> {
        let mut stores = stored.stores;
        if stores.conditions.is_empty() {
            stores.conditions = conditions(&structure, stores.next_stage);
        }
        let fits = stores.amounts.len() == structure.pools().len()
            && stores.amounts.iter().all(|amount| *amount >= 0.0)
            && stores.conditions.len() == structure.sets().len()
            && stores.cabins.keys().all(|&number| structure.index_of(number).is_some());
        fits.then(|| Self::with(structure, stores))
    }

    fn with(structure: Arc<Structure>, stores: Stores) -> Self {
        let mass = mass_of(&structure, &stores.amounts);
        let mut vehicle =
            Self { structure, stores, mass, feeds: Vec::new(), canopies: Vec::new(), stage_to_fire: None };
        vehicle.refresh();
        vehicle
    }

    /// Works out again all that follows from the stores.
    fn refresh(&mut self) {
        self.weigh();
        self.route_propellant();
        self.spread_canopies();
        self.stage_to_fire = self.lowest_unfired_stage();
    }

    fn weigh(&mut self) {
        self.mass = mass_of(&self.structure, &self.stores.amounts);
    }

    pub fn structure(&self) -> &Arc<Structure> {
        &self.structure
    }

    /// In each of [`Structure::pools`], in kg.
    pub fn amounts(&self) -> &[f64] {
        &self.stores.amounts
    }

    /// Of each of [`Structure::sets`].
    pub fn conditions(&self) -> &[Condition] {
        &self.stores.conditions
    }

    /// Of the part at this index.
    pub fn condition_of(&self, part: usize) -> Condition {
        self.stores.conditions[self.structure.set_of(part)]
    }

    pub fn mass(&self) -> &MassProperties {
        &self.mass
    }

    /// The radius about the centre of mass that holds every part, with its legs down.
    pub fn reach(&self) -> f64 {
        let [low, high] = self.structure.envelope.map(|corner| (corner - self.mass.centre).0.abs());
        low.sup(&high).norm()
    }

    /// How far the box round the craft reaches from the centre of mass along the unit vector `direction`.
    pub fn reach_along(&self, direction: Vector<Hull>) -> f64 {
        let along = |corner: Vector<Hull>| (corner - self.mass.centre).0.component_mul(&direction.0);
        let [low, high] = self.structure.envelope.map(along);
        low.sup(&high).sum()
    }
}

fn conditions(structure: &Structure, stages_fired: usize) -> Vec<Condition> {
    (0..structure.sets().len()).map(|set| Condition::new(structure.sample_of(set), stages_fired)).collect()
}

fn mass_of(structure: &Structure, amounts: &[f64]) -> MassProperties {
    let contents = structure.pools().iter().zip(amounts).map(|(pool, &amount)| pool.moments_per_kg * amount);
    (structure.dry + contents.sum::<Moments>()).properties()
}

impl Serialize for Vehicle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredVehicle { structure: self.structure.digest(), stores: self.stores.clone() }.serialize(serializer)
    }
}
