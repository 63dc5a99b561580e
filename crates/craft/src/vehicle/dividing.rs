//! Coming apart, by design or by accident. Each piece takes its share of what the whole held.

use super::{Condition, Stores, Vehicle};
use crate::structure::Piece;
use crate::{Pool, Structure};
use std::sync::Arc;
use worldline_orbit::{Hull, Rotation, Vector};

/// A piece that has been let go.
#[derive(Debug, Clone)]
pub struct Departure {
    pub vehicle: Vehicle,
    /// The whole's axes from the piece's own, which follow its command part.
    pub axes: Rotation<Hull, Hull>,
    /// The velocity at which it is pushed away, and the point at which it is pushed, in the whole's axes.
    pub push: Vector<Hull>,
    pub at: Vector<Hull>,
}

impl Vehicle {
    /// The parts at these indices let go of their parents. This becomes the piece with the root.
    pub fn cut(&mut self, parts: &[usize]) -> Vec<Departure> {
        self.come_apart(&self.structure.divide(|part| parts.contains(&part)))
    }

    /// As [`Self::cut`], but whatever was attached to these parts comes loose from them too.
    pub fn break_off(&mut self, parts: &[usize]) -> Vec<Departure> {
        let structure = self.structure.clone();
        let parent = |part: usize| structure.index_of(structure.parts()[part].parent?);
        let loose = |part: usize| parts.contains(&part) || parent(part).is_some_and(|parent| parts.contains(&parent));
        let mut departures = self.come_apart(&structure.divide(loose));
        departures.iter_mut().for_each(|departure| departure.push = Vector::ZERO);
        departures
    }

    pub(super) fn come_apart(&mut self, pieces: &[Piece]) -> Vec<Departure> {
        let Some((kept, leaving)) = pieces.split_first() else { return Vec::new() };
        let share = |piece: &Piece| {
            let source = |number| (&*self, self.structure.index_of(number).expect("a piece is made of the whole"));
            Self::assembled(piece.structure.clone(), source)
        };
        let depart =
            |piece: &Piece| Departure { vehicle: share(piece), axes: piece.axes, push: piece.push, at: piece.at };
        let departures = leaving.iter().map(depart).collect();
        *self = share(kept);
        departures
    }

    /// A vehicle whose parts are each as they were in another. `source` gives, for a part's number, that
    /// vehicle and the part's index in it.
    pub(super) fn assembled<'a>(structure: Arc<Structure>, source: impl Fn(u32) -> (&'a Self, usize)) -> Self {
        let parts = structure.parts();
        let amount = |pool: &Pool| {
            let held = |&(tank, capacity): &(usize, f64)| {
                let (old, tank) = source(parts[tank].number);
                let mut pools = old.structure.pools().iter().zip(old.amounts());
                let found = pools.find(|(old, _)| old.has_tank(tank) && old.resource == pool.resource);
                found.map_or(0.0, |(old, amount)| capacity * (amount / old.capacity))
            };
            pool.tanks.iter().map(held).sum()
        };
        let condition = |set: usize| -> Condition {
            let (old, part) = source(structure.sample_of(set).number);
            old.condition_of(part)
        };
        let batteries = parts.iter().filter(|part| part.electrics.capacity > 0.0);
        let charge = batteries.map(|part| {
            let (old, _) = source(part.number);
            part.electrics.capacity * old.charge() / old.battery_capacity()
        });
        let cabins = parts.iter().filter(|part| part.has_cabin()).filter_map(|part| {
            let (old, index) = source(part.number);
            Some((part.number, old.stores.cabins.get(&old.structure.parts()[index].number)?.clone()))
        });
        let stores = Stores {
            amounts: structure.pools().iter().map(amount).collect(),
            conditions: (0..structure.sets().len()).map(condition).collect(),
            charge: charge.fold(0.0, |total, charge| total + charge),
            cabins: cabins.collect(),
            ..source(structure.root().number).0.stores
        };
        Self::with(structure, stores)
    }
}
