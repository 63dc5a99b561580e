//! Merging and splitting physics worlds.

use super::Group;
use crate::proximity::{self, Link, MERGE, SPLIT, clearance};
use crate::{Craft, Status, What};
use worldline_flight::contact::Solid;

impl Group<'_> {
    pub(super) fn relink(&mut self) {
        let (system, now, count) = (self.space.system, self.now, self.craft.len());
        if count < 2 {
            return;
        }
        let states: Vec<_> = self.craft.iter().map(|craft| craft.state(system, now)).collect();
        let mut unpropped = Vec::new();
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let (one, other) = (&*self.craft[a], &*self.craft[b]);
            let (pair, statuses) = ([one.id, other.id], [one.status(), other.status()]);
            let (found, flying) = (proximity::find(&self.links, pair), statuses.contains(&Status::Flying));
            if found.is_ok() && (one.journal.propped || other.journal.propped) {
                let near = (states[a] - states[b]).position.norm() < clearance(one, other);
                let moves = |craft: &Craft| craft.is_gone() || (craft.is_ticking() && craft.journal.calm_ticks == 0);
                unpropped.extend(
                    [(a, other), (b, one)].into_iter().filter(|(_, prop)| near && moves(prop)).map(|(index, _)| index),
                );
            }
            if !proximity::can_link(system, one, other) {
                if let (Ok(index), false) = (found, statuses == [Status::Resting; 2]) {
                    self.links.remove(index);
                }
                continue;
            }
            if !(found.is_ok() || flying || self.screen_all || pair[0].launch == pair[1].launch) {
                continue;
            }
            let distance = proximity::relative(system, now, (one, states[a]), (other, states[b])).position.norm();
            let overlap = || {
                let [one, other] = [one, other].map(|craft| Solid {
                    vehicle: &craft.vehicle,
                    collider: &craft.collider,
                    rigid: craft.rigid(system, now),
                });
                !one.is_clear_of(&other)
            };
            let what = match found {
                Err(place) if distance < MERGE => {
                    // Only craft that a scenario starts in one place can overlap already.
                    self.links.insert(place, Link { pair, parting: now == self.start && overlap() });
                    What::Merge { other: other.name.clone() }
                }
                Ok(index) if distance > SPLIT => {
                    self.links.remove(index);
                    What::Split { other: other.name.clone() }
                }
                Ok(index) if self.links[index].parting => {
                    self.links[index].parting = distance <= clearance(one, other) && (!flying || overlap());
                    continue;
                }
                _ => continue,
            };
            let (mut tick, craft) = self.split();
            tick.note(&craft[a], what);
        }
        // A craft that rested on another falls when that one goes.
        for index in unpropped {
            let craft = &mut self.craft[index];
            if craft.journal.propped && craft.status() == Status::Resting {
                craft.set_flying(system, now);
            }
        }
    }
}
