//! Tells a manoeuvre from a wrong record and from a wrong force model.
//!
//! A record's *kick* is its velocity less what a coast from the record before gives. A manoeuvre is a
//! kick that is sudden, far above the file's usual one, and large enough to explain the miss in position.

use crate::Record;
use std::collections::HashMap;
use worldline_planet::ForceModel;
use worldline_planet::coast::Dynamics;
use worldline_planet::forces::Field;

/// In m/s. No smaller kick is a manoeuvre.
const LEAST_KICK: f64 = 0.01;
/// How many times the usual kick, and those just before, a manoeuvre must be.
const CONTRAST: f64 = 10.0;
const SAMPLES: usize = 15;

#[derive(Clone, Copy)]
struct Miss {
    position: f64,
    kick: f64,
    /// What the centre's bulge and the other bodies did to the velocity meanwhile. A file made
    /// with other forces has kicks in proportion to this, which peaks sharply at a periapsis.
    disturbance: f64,
}

/// The medians of a spread of the records.
#[derive(Clone, Copy)]
struct Usual {
    position: f64,
    kick: f64,
    share_of_disturbance: f64,
}

pub struct Detector<'a> {
    dynamics: Dynamics<'a>,
    records: &'a [Record],
    misses: HashMap<usize, Miss>,
    usual: Option<Usual>,
    /// The last record found to be in a burn, and the kick below which that burn is over.
    burning: Option<(usize, f64)>,
}

impl<'a> Detector<'a> {
    pub fn new(dynamics: Dynamics<'a>, records: &'a [Record]) -> Self {
        Self { dynamics, records, misses: HashMap::new(), usual: None, burning: None }
    }

    /// Whether a `rough` estimate of a kick is worth the cost of [`Self::kick`].
    pub fn suspects(&mut self, rough: f64) -> bool {
        rough > 0.5 * LEAST_KICK && rough > 0.5 * CONTRAST * self.usual().kick
    }

    /// The delta-v between this record and the one before, if it is a manoeuvre. Ask in rising order.
    pub fn kick(&mut self, index: usize) -> Option<f64> {
        let (miss, usual) = (self.miss(index), self.usual());
        let threshold = match self.burning {
            Some((last, threshold)) if last + 1 == index => threshold,
            _ => {
                // A burn may start just before a record, so the quieter of two intervals is the measure.
                let before = (index.saturating_sub(2).max(1)..index).map(|i| self.miss(i).kick).reduce(f64::min);
                LEAST_KICK.max(CONTRAST * usual.kick.max(before.unwrap_or(0.0)))
            }
        };
        let from_other_forces = (CONTRAST * usual.share_of_disturbance).min(2.0) * miss.disturbance;
        let interval = self.records[index].instant.seconds_since(self.records[index - 1].instant);
        let explained = miss.position <= 2.0 * miss.kick * interval + CONTRAST * usual.position;
        (miss.kick > threshold.max(from_other_forces) && explained).then(|| {
            self.burning = Some((index, threshold));
            miss.kick
        })
    }

    fn usual(&mut self) -> Usual {
        if let Some(usual) = self.usual {
            return usual;
        }
        let indices = (1..self.records.len()).step_by(self.records.len().div_ceil(SAMPLES));
        let misses: Vec<Miss> = indices.map(|index| self.miss(index)).collect();
        let median = |part: fn(&Miss) -> f64| {
            let mut values: Vec<f64> = misses.iter().map(part).collect();
            values.sort_by(f64::total_cmp);
            values[(values.len() - 1) / 2]
        };
        *self.usual.insert(Usual {
            position: median(|miss| miss.position),
            kick: median(|miss| miss.kick),
            share_of_disturbance: median(|miss| (miss.kick / miss.disturbance).min(1.0)),
        })
    }

    fn miss(&mut self, index: usize) -> Miss {
        let (before, record, dynamics) = (&self.records[index - 1], &self.records[index], self.dynamics);
        *self.misses.entry(index).or_insert_with(|| {
            let gap = record.state - dynamics.coast(before.instant, before.state).state(record.instant);
            let disturbed = ForceModel { field: Field::Degree(2), ..ForceModel::for_flight(dynamics.model.system) };
            let bare = ForceModel::two_body(disturbed.system);
            let (center, start) =
                Dynamics { model: &disturbed, ..dynamics }.home(dynamics.center, before.instant, before.state);
            let [with, without] = [&disturbed, &bare].map(|model| {
                Dynamics { model, drag_area_per_mass: 0.0, center }.coast(before.instant, start).state(record.instant)
            });
            Miss {
                position: gap.position.norm(),
                kick: gap.velocity.norm(),
                disturbance: (with - without).velocity.norm(),
            }
        })
    }
}
