//! Docking: two craft whose ports meet gently become one.

use super::Group;
use crate::craft::{Flight, Motion};
use crate::{Craft, Guest, Status, What};
use worldline_flight::capture::faces;
use worldline_flight::{Collider, Situation};

impl Group<'_> {
    pub(super) fn dock(&mut self) {
        while let Some((pair, ports)) = self.meeting_ports() {
            // The craft that is being flown in keeps the controls.
            let claim = |index: usize| {
                let craft = &*self.craft[index];
                let flown = (craft.pilot.is_docking(), craft.pilot.is_flying_plan());
                (craft.vehicle.structure().has_command, flown, craft.vehicle.mass().mass)
            };
            let order = if claim(pair[1]) > claim(pair[0]) { [1, 0] } else { [0, 1] };
            self.latch(order.map(|end| pair[end]), order.map(|end| ports[end]));
        }
    }

    /// Two craft and a port of each, by index.
    fn meeting_ports(&self) -> Option<([usize; 2], [usize; 2])> {
        self.linked().filter(|(_, link)| !link.parting).find_map(|(pair, _)| {
            let craft = pair.map(|index| &*self.craft[index]);
            let able = |craft: &&Craft| {
                !craft.is_gone() && !craft.is_clamped() && craft.vehicle.structure().free_ports().next().is_some()
            };
            let flying = craft.iter().any(|craft| craft.status() == Status::Flying);
            if !(flying && craft.iter().all(able) && craft[0].center() == craft[1].center()) {
                return None;
            }
            let rigid = craft.map(|craft| craft.rigid(self.space.system, self.now));
            faces(&rigid[0], &craft[0].vehicle).find_map(|one| {
                let other = faces(&rigid[1], &craft[1].vehicle).find(|other| one.latches(other))?;
                Some((pair, [one.part, other.part]))
            })
        })
    }

    fn latch(&mut self, [host, guest]: [usize; 2], ports: [usize; 2]) {
        let (system, now) = (self.space.system, self.now);
        let (mut tick, craft) = self.split();
        for [one, other] in [[host, guest], [guest, host]] {
            tick.catch_up(&mut craft[one], 1.0);
            let other = craft[other].name.clone();
            craft[one].pilot.notice_latch(&other);
            tick.note(&craft[one], What::Dock { other });
        }
        let (host, guest) = (host - usize::from(host > guest), *self.craft.remove(guest));
        self.links.retain(|link| !link.pair.contains(&guest.id));
        let host = &mut *self.craft[host];

        let ([own, theirs], ids) = ([&*host, &guest].map(|craft| craft.rigid(system, now)), [host.id, guest.id]);
        let axes = own.attitude.inverse() * theirs.attitude;
        let joined = host.vehicle.joined(&guest.vehicle, ports, axes, |side, number| ids[side].fleet_number(number));
        let rigid = own.latched(host.vehicle.mass(), (&theirs, guest.vehicle.mass()), joined.mass());
        host.motion = Motion::Flying(Flight::of(&Situation::new(host.body(system), now, rigid)));
        (host.vehicle, host.collider, host.wake) = (joined, Collider::default(), Some(now));

        let root = guest.vehicle.structure().root().number;
        let Craft { id, name, pilot, mut guests, .. } = guest;
        guests.insert(0, Guest { id, name, root, pilot, docked: true });
        for (guests, id) in [&mut host.guests, &mut guests].into_iter().zip(ids) {
            guests.iter_mut().for_each(|guest| guest.root = id.fleet_number(guest.root));
        }
        host.guests.append(&mut guests);
    }
}
