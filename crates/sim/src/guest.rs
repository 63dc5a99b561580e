//! Craft inside craft: payloads that have yet to be released, and craft that have docked.

use crate::{Craft, CraftId, Simulation};
use serde::{Deserialize, Serialize};
use worldline_craft::PART_NUMBERS;
use worldline_pilot::Pilot;

/// A craft whose parts are now another's. Its plan waits until they are let go.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Guest {
    pub id: CraftId,
    pub name: String,
    /// The number of its command part among the host's.
    pub root: u32,
    pub pilot: Pilot,
    /// False for a payload.
    pub docked: bool,
}

impl CraftId {
    /// A number for one of this craft's parts that no part of another launch has.
    pub(crate) fn fleet_number(self, part: u32) -> u32 {
        if part < PART_NUMBERS { (self.launch + 1) * PART_NUMBERS + part } else { part }
    }

    /// The id of a piece of this craft that hangs from the part of this number.
    pub(crate) fn piece_at(self, root: u32) -> Self {
        let number = self.fleet_number(root);
        Self { launch: number / PART_NUMBERS - 1, piece: number % PART_NUMBERS + 1 }
    }
}

impl Craft {
    /// Gives the piece that holds the command part of this number a name and a pilot, for when it is released.
    pub(crate) fn carry(&mut self, name: String, root: u32, pilot: Pilot) {
        self.guests.push(Guest { id: self.id.piece_at(root), name, root, pilot, docked: false });
    }

    pub fn docked_guests(&self) -> impl Iterator<Item = &Guest> {
        self.guests.iter().filter(|guest| guest.docked)
    }

    /// Its own, and those of the guests that have had a flight or have lost the chance of one, by name.
    pub(crate) fn pilots(&self) -> impl Iterator<Item = (&str, &Pilot)> {
        let guests = self.guests.iter().filter(|guest| guest.docked || self.is_gone());
        [(&*self.name, &self.pilot)].into_iter().chain(guests.map(|guest| (&*guest.name, &guest.pilot)))
    }

    /// The module, as the structure counts them, of this craft or of one docked to it.
    pub fn module_called(&self, name: &str) -> Option<usize> {
        let structure = self.vehicle.structure();
        let root = match name == self.name {
            true => structure.root().number,
            false => self.docked_guests().find(|guest| guest.name == name)?.root,
        };
        Some(structure.module_of(structure.index_of(root)?))
    }
}

impl Simulation {
    /// The craft that carries the one with this id, and that one as its guest.
    pub fn host_of(&self, id: CraftId) -> Option<(&Craft, &Guest)> {
        self.fleet().find_map(|host| Some((host, host.guests.iter().find(|guest| guest.id == id)?)))
    }
}
