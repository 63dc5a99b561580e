//! Tells a manoeuvre from a wrong record and from a wrong force model.
//!
//! A record's *kick* is its velocity less what a coast from the record before gives. A manoeuvre is a
//! kick that is sudden, far above the file's usual one, and that a craft could have flown: the coasts on
//! either side of it meet, and the next record does not go back to the old one.

use crate::Record;
use std::collections::HashMap;
use worldline_orbit::Vector;
use worldline_planet::ForceModel;
use worldline_planet::coast::Dynamics;
use worldline_planet::forces::Field;

/// In m/s. No smaller kick is a manoeuvre.
const LEAST_KICK: f64 = 0.01;
/// How many times the usual kick, and those just before, a manoeuvre must be.
const CONTRAST: f64 = 10.0;
const SAMPLES: usize = 15;
/// A kick below this share of a burn's greatest is its tail, and the burn ends there.
const TAIL: f64 = 0.01;
/// The coasts on either side of an impulse meet. A burn that turns as it goes leaves a gap of up to
/// this share of their greatest distance apart.
const GAP: f64 = 0.1;
/// The same share for a burn that no later record can confirm.
const CLEAN_GAP: f64 = 0.003;
/// How finely the time between two records is searched for that meeting.
const PIECES: u32 = 32;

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

/// Why the arc should start again at a record.
#[derive(Clone, Copy)]
pub enum Break {
    /// With its delta-v.
    Manoeuvre(f64),
    /// The records change to another path in a way that no craft could.
    Jump,
}

pub struct Detector<'a> {
    dynamics: Dynamics<'a>,
    records: &'a [Record],
    misses: HashMap<usize, Miss>,
    usual: Option<Usual>,
    burning: Option<Burning>,
    /// The last record found to be wrong, from which no kick can be measured.
    wrong: Option<usize>,
}

#[derive(Clone, Copy)]
struct Burning {
    /// The last record found to be in the burn.
    last: usize,
    /// The kick below which it is over.
    threshold: f64,
    greatest: f64,
}

impl<'a> Detector<'a> {
    pub fn new(dynamics: Dynamics<'a>, records: &'a [Record]) -> Self {
        Self { dynamics, records, misses: HashMap::new(), usual: None, burning: None, wrong: None }
    }

    /// Whether a `rough` estimate of a kick is worth the cost of [`Self::kick`].
    pub fn suspects(&mut self, rough: f64) -> bool {
        rough > 0.5 * LEAST_KICK && rough > 0.5 * CONTRAST * self.usual().kick
    }

    /// What happened between this record and the one before, if more than a coast. Ask in rising order.
    pub fn kick(&mut self, index: usize) -> Option<Break> {
        let (miss, usual) = (self.miss(index), self.usual());
        let Burning { threshold, greatest, .. } =
            self.burning.filter(|burning| burning.last + 1 == index).unwrap_or_else(|| {
                // A burn may start just before a record, so the quieter of two intervals is the measure.
                let before = (index.saturating_sub(2).max(1)..index).map(|i| self.miss(i).kick).reduce(f64::min);
                Burning {
                    last: index,
                    threshold: LEAST_KICK.max(CONTRAST * usual.kick.max(before.unwrap_or(0.0))),
                    greatest: 0.0,
                }
            });
        let from_other_forces = (CONTRAST * usual.share_of_disturbance).min(2.0) * miss.disturbance;
        if miss.kick <= threshold.max(from_other_forces) || self.wrong == Some(index - 1) {
            return None;
        }
        if self.is_passed_over(index) {
            self.wrong = Some(index);
            return None;
        }
        let threshold = if miss.kick < TAIL * greatest { TAIL * greatest } else { threshold };
        self.burning = Some(Burning { last: index, threshold, greatest: greatest.max(miss.kick) });
        // Nothing can confirm a burn that begins before the last record, so it must be a clean one.
        let gap = if index + 1 == self.records.len() && greatest == 0.0 { CLEAN_GAP } else { GAP };
        Some(if self.coasts_meet(index, gap, CONTRAST * usual.position) {
            Break::Manoeuvre(miss.kick)
        } else {
            Break::Jump
        })
    }

    /// Whether a coast on from the record before and a coast back from this one pass through one point together.
    fn coasts_meet(&self, index: usize, share: f64, slack: f64) -> bool {
        let (before, record) = (&self.records[index - 1], &self.records[index]);
        let piece = record.instant.seconds_since(before.instant) / f64::from(PIECES);
        let instants =
            (0..=PIECES).map(|count| before.instant.plus_seconds(piece * f64::from(count)).min(record.instant));
        let (mut on, mut back) =
            (self.dynamics.coast(before.instant, before.state), self.dynamics.coast_back(record.instant, record.state));
        let mut gaps: Vec<Vector> = instants.clone().map(|instant| on.state(instant).position).collect();
        for (gap, instant) in gaps.iter_mut().rev().zip(instants.rev()) {
            *gap -= back.state(instant).position;
        }
        let nearest_between = |&[from, to]: &[Vector; 2]| {
            let along = -from.dot(to - from) / (to - from).norm_squared().max(f64::MIN_POSITIVE);
            (from + (to - from) * along.clamp(0.0, 1.0)).norm()
        };
        let widest = gaps.iter().map(|gap| gap.norm()).fold(0.0, f64::max);
        gaps.array_windows().map(nearest_between).any(|nearest| nearest <= share * widest + slack)
    }

    /// Whether the next record follows from the one before this, and not from this.
    fn is_passed_over(&self, index: usize) -> bool {
        self.records.get(index + 1).is_some_and(|next| {
            let [from_before, from_this] = [&self.records[index - 1], &self.records[index]].map(|from| {
                (next.state - self.dynamics.coast(from.instant, from.state).state(next.instant)).position.norm()
            });
            from_before < TAIL * from_this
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
