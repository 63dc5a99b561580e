//! Crew and surface samples. Their mass is counted in the parts that carry them.

use super::Vehicle;
use crate::{Device, Part};
use serde::{Deserialize, Serialize};
use worldline_orbit::BodyId;

/// What one part carries.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cabin {
    pub crew: u32,
    pub samples: Vec<Sample>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub body: BodyId,
    pub latitude: f64,
    pub longitude: f64,
}

impl Vehicle {
    /// What the part at this index carries, if anything.
    pub fn cabin(&self, part: usize) -> Option<&Cabin> {
        self.stores.cabins.get(&self.structure.parts()[part].number)
    }

    pub fn crew(&self) -> u32 {
        self.stores.cabins.values().map(|cabin| cabin.crew).sum()
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.stores.cabins.values().flat_map(|cabin| &cabin.samples)
    }

    /// Returns whether there was a crew or a sampler to take it.
    pub fn take_sample(&mut self, sample: Sample) -> bool {
        let crewed = self.stores.cabins.iter().find(|(_, cabin)| cabin.crew > 0).map(|(number, _)| *number);
        let sampler = self.structure.parts().iter().find(|part| part.device == Some(Device::Sampler));
        let keeper = crewed.or(sampler.map(|part| part.number));
        keeper.map(|number| self.stores.cabins.entry(number).or_default().samples.push(sample)).is_some()
    }

    /// Moves up to `most` people between two of [`crate::Structure::module_of`]'s modules. Returns how many moved.
    pub fn move_crew(&mut self, most: u32, from: usize, to: usize) -> u32 {
        let has_seat = |part: &Part, cabin: &Cabin| cabin.crew < part.seats;
        self.carry(
            most,
            [from, to],
            |cabin| cabin.crew > 0,
            has_seat,
            |from, to| {
                from.crew -= 1;
                to.crew += 1;
            },
        )
    }

    /// As [`Self::move_crew`].
    pub fn move_samples(&mut self, most: u32, from: usize, to: usize) -> u32 {
        self.carry(
            most,
            [from, to],
            |cabin| !cabin.samples.is_empty(),
            |_, _| true,
            |from, to| {
                to.samples.extend(from.samples.pop());
            },
        )
    }

    fn carry(
        &mut self,
        most: u32,
        [from, to]: [usize; 2],
        has_one: impl Fn(&Cabin) -> bool,
        has_room: impl Fn(&Part, &Cabin) -> bool,
        pass_one: impl Fn(&mut Cabin, &mut Cabin),
    ) -> u32 {
        let (structure, cabins) = (&*self.structure, &mut self.stores.cabins);
        let within = |module: usize| {
            let parts = structure.parts().iter().enumerate();
            parts.filter(move |(index, part)| part.has_cabin() && structure.module_of(*index) == module)
        };
        let mut moved = 0;
        for ((_, giver), (_, taker)) in within(from).flat_map(|giver| within(to).map(move |taker| (giver, taker))) {
            let [mut source, mut sink] = [giver, taker].map(|part| cabins.remove(&part.number).unwrap_or_default());
            while moved < most && has_one(&source) && has_room(taker, &sink) {
                pass_one(&mut source, &mut sink);
                moved += 1;
            }
            cabins.extend([(taker.number, sink), (giver.number, source)]);
        }
        moved
    }
}
