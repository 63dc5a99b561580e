//! Joining two vehicles at their ports, and moving propellant between them.

use super::Vehicle;
use crate::{Part, Structure, tree};
use std::collections::BTreeMap;
use std::sync::Arc;
use worldline_orbit::{Hull, Rotation, Vector};

impl Vehicle {
    /// This and `guest` as one, in this one's axes, with the faces of the two `ports` drawn together.
    /// `axes` gives this one's axes from the guest's as they meet. `renumber` gives a part of either,
    /// 0 for this and 1 for the guest, a number that no part of the other gets.
    pub fn joined(
        &self,
        guest: &Self,
        ports: [usize; 2],
        axes: Rotation<Hull, Hull>,
        renumber: impl Fn(usize, u32) -> u32,
    ) -> Self {
        let berth = &self.structure.parts()[ports[0]];
        let mut visitors = guest.structure.parts().to_vec();
        visitors.iter_mut().filter(|part| part.parent.is_none()).for_each(|root| root.heads_craft = true);
        tree::reroot(&mut visitors, ports[1]);
        let facing = axes * visitors[ports[1]].axis();
        let swing = facing.cross(-berth.axis()).direction().unwrap_or(Vector::ZERO) * facing.angle_to(-berth.axis());
        let turn = Rotation::by(swing) * axes;
        let shift = berth.position - turn * visitors[ports[1]].position;
        visitors.iter_mut().for_each(|part| part.move_by(turn, shift));

        let (mut parts, mut sources) = (Vec::<Part>::new(), BTreeMap::new());
        for (side, (vehicle, own)) in
            [(self, self.structure.parts().to_vec()), (guest, visitors)].into_iter().enumerate()
        {
            for (index, mut part) in own.into_iter().enumerate() {
                part.renumber(|number| renumber(side, number));
                if (side, index) == (1, ports[1]) {
                    (part.parent, part.outward) = (Some(renumber(0, berth.number)), berth.axis());
                    part.set_mated(true);
                }
                sources.insert(part.number, (vehicle, index));
                parts.push(part);
            }
        }
        parts.sort_by_key(|part| part.number);
        Self::assembled(Arc::new(Structure::new(parts)), |number| sources[&number])
    }

    /// Moves up to `most` kg of a resource, or of all in proportion, between two of [`Structure::module_of`]'s
    /// modules. Returns how much moved.
    pub fn pump(&mut self, resource: Option<&str>, most: f64, from: usize, to: usize) -> f64 {
        let (structure, amounts) = (self.structure.clone(), &mut self.stores.amounts);
        let mut lines = BTreeMap::<&str, [Vec<usize>; 2]>::new();
        for (index, pool) in structure.pools().iter().enumerate() {
            let end = [from, to].iter().position(|module| *module == structure.module_of(pool.tanks[0].0));
            if let Some(end) = end.filter(|_| pool.sealed.is_none() && resource.is_none_or(|own| own == pool.resource))
            {
                lines.entry(&pool.resource).or_default()[end].push(index);
            }
        }
        let room = |pool: usize, amounts: &[f64]| (structure.pools()[pool].capacity - amounts[pool]).max(0.0);
        let measure = |[sources, sinks]: &[Vec<usize>; 2]| -> (f64, f64) {
            (sources.iter().map(|&pool| amounts[pool]).sum(), sinks.iter().map(|&pool| room(pool, amounts)).sum())
        };
        let measures: Vec<_> = lines.values().map(measure).collect();
        let movable = measures.iter().fold(0.0, |total, (held, space)| total + held.min(*space));
        for ([sources, sinks], (held, space)) in lines.values().zip(measures) {
            let moved = held.min(space) * (most / movable).min(1.0);
            if moved > 0.0 {
                sources.iter().for_each(|&pool| amounts[pool] *= 1.0 - moved / held);
                sinks.iter().for_each(|&pool| amounts[pool] += room(pool, amounts) * (moved / space));
            }
        }
        self.refresh();
        movable.min(most)
    }
}
