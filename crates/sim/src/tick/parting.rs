//! A craft coming apart, by staging, undocking or breakage, into craft with motions and names of their own.

use super::{Group, Tick};
use crate::craft::{Flight, Motion};
use crate::proximity::{self, Link};
use crate::{Craft, Guest, What};
use worldline_craft::{Departure, Vehicle};
use worldline_flight::{Collider, Rigid, Situation};
use worldline_pilot::Pilot;

impl Group<'_> {
    /// New pieces share their parent's neighbours, and are parting from it and from each other.
    pub(super) fn adopt_pieces(&mut self) {
        for (parent, piece) in std::mem::take(&mut self.pieces) {
            let other_end = |link: &Link| {
                link.pair.contains(&parent).then(|| (link.pair[usize::from(link.pair[0] == parent)], link.parting))
            };
            let neighbours: Vec<_> = self.links.iter().filter_map(other_end).chain([(parent, true)]).collect();
            for (other, parting) in neighbours {
                let pair = [other.min(piece.id), other.max(piece.id)];
                if let Err(place) = proximity::find(&self.links, pair) {
                    self.links.insert(place, Link { pair, parting });
                }
            }
            self.craft.push(Box::new(piece));
        }
    }

    pub(super) fn sort_craft(&mut self) {
        if !self.craft.is_sorted_by_key(|craft| craft.id) {
            self.craft.sort_by_key(|craft| craft.id);
        }
    }
}

impl Tick<'_, '_> {
    pub(super) fn fire_stage(&mut self, craft: &mut Craft) {
        let Some(stage) = craft.vehicle.next_stage() else { return };
        let released = self.divide(craft, Vehicle::fire_stage);
        self.note(craft, What::Stage { stage: stage + 1, released });
    }

    /// Breaks these parts off a craft with a command part. Any other craft, or one that would lose its
    /// root, is destroyed.
    pub(super) fn break_off(&mut self, craft: &mut Craft, parts: &[usize], cause: &str) {
        let structure = craft.vehicle.structure().clone();
        let root = parts.iter().find(|&&part| structure.parts()[part].parent.is_none());
        if root.is_some() || !structure.has_command {
            return self.destroy(craft, self.now, cause.to_owned(), Some(*root.unwrap_or(&parts[0])));
        }
        for &part in parts {
            self.note(craft, What::PartLost { part: structure.parts()[part].id.clone(), cause: cause.to_owned() });
        }
        self.divide(craft, |vehicle| vehicle.break_off(parts));
    }

    /// Makes a craft of each piece that `change` lets go, and returns their names.
    pub(super) fn divide(
        &mut self,
        craft: &mut Craft,
        change: impl FnOnce(&mut Vehicle) -> Vec<Departure>,
    ) -> Vec<String> {
        let (system, now, whole) = (self.space.system, self.now, craft.situation(self.space.system, self.now));
        let (centre, bottom) = (craft.vehicle.mass().centre, craft.vehicle.structure().bounds[0].0.x);
        let departures = change(&mut craft.vehicle);
        if departures.is_empty() {
            return Vec::new();
        }
        let (kept, leaving) = whole.rigid.separate(centre, craft.vehicle.mass(), &departures);
        let before = craft.motion.clone();
        // A launch mount keeps hold of whatever stands on it.
        let motion = |rigid: Rigid, vehicle: &Vehicle| match before {
            Motion::Resting(rest) if rest.clamped && vehicle.structure().bounds[0].0.x == bottom => {
                Motion::Resting(rest)
            }
            _ => Motion::Flying(Flight::of(&Situation::new(whole.body, now, rigid))),
        };
        (craft.motion, craft.collider) = (motion(kept, &craft.vehicle), Collider::default());

        let mut names = Vec::new();
        for (Departure { vehicle, .. }, rigid) in departures.into_iter().zip(leaving) {
            let (Guest { id, name, pilot, docked, .. }, guests) = identity(craft, &vehicle);
            let motion = motion(rigid, &vehicle);
            let mut piece = Craft { guests, ..Craft::new(id, name.clone(), vehicle, motion, pilot, system, now) };
            (piece.journal.landed, piece.journal.in_water) = (craft.journal.landed, craft.journal.in_water);
            piece.pilot.set_free();
            if docked {
                self.note(craft, What::Undock { other: name.clone() });
                self.note(&piece, What::Undock { other: craft.name.clone() });
            } else if piece.vehicle.structure().has_command {
                self.note(&piece, What::Release { from: craft.name.clone() });
            }
            names.push(name);
            self.pieces.push((craft.id, piece));
        }
        names
    }
}

/// Who a piece is, and the guests that leave `host` with it.
fn identity(host: &mut Craft, piece: &Vehicle) -> (Guest, Vec<Guest>) {
    let (structure, root) = (piece.structure(), piece.structure().root());
    let mut guests: Vec<_> = host.guests.extract_if(.., |guest| structure.index_of(guest.root).is_some()).collect();
    let own = guests.iter().position(|guest| guest.root == root.number).map(|place| guests.remove(place));
    let own = own.unwrap_or_else(|| {
        let heaviest = structure.parts().iter().max_by(|a, b| a.dry_mass.total_cmp(&b.dry_mass)).unwrap_or(root);
        let (id, name) = (host.id.piece_at(root.number), format!("{} {}", host.name, heaviest.id));
        Guest { id, name, root: root.number, pilot: Pilot::default(), docked: false }
    });
    (own, guests)
}
