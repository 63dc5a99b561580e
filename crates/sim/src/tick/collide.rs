//! Contacts: which craft need a rapier world this tick, and which collide too fast for one.

use super::Group;
use crate::components::components;
use crate::craft::{Flight, Motion};
use crate::{Craft, Status};
use worldline_flight::contact::{self, Member, Solid, Touched};
use worldline_flight::{Controls, Rigid, Situation, TICK, TICK_SECONDS, gear, surface};

/// Faster than this over the ground, in m/s, any touch is a wreck, and rapier is not asked.
const HOPELESS: f64 = 30.0;
/// A blow this many times a part's crash speed wrecks the whole craft.
pub(super) const SHATTERING: f64 = 3.0;
/// A resting craft is knocked loose by a blow faster than this, in m/s.
const JOLT: f64 = 0.5;

/// One flying craft's passage through the tick.
pub(super) struct Moved {
    pub index: usize,
    pub start: Flight,
    pub end: Rigid,
    /// Where it would have ended had it touched nothing.
    pub free: Rigid,
    pub touched: Touched,
    /// The name of a craft that it touched.
    pub struck: Option<String>,
    /// Whether rapier has kept it out of the ground.
    pub supported: bool,
}

impl Moved {
    pub fn new(index: usize, start: Flight, end: Rigid) -> Self {
        Self { index, start, end, free: end, touched: Touched::default(), struck: None, supported: false }
    }
}

impl Group<'_> {
    /// Corrects free flight wherever something could touch. Craft that are wrecked leave `moved`.
    pub(super) fn collide(&mut self, moved: &mut Vec<Moved>) {
        let (system, before) = (self.space.system, self.now - TICK);
        let solid = |index: usize| {
            let craft = &*self.craft[index];
            Solid { vehicle: &craft.vehicle, collider: &craft.collider, rigid: craft.rigid(system, before) }
        };
        let (mut touching, mut crashes, mut jolted) = (Vec::new(), Vec::new(), Vec::new());
        for ([a, b], _) in self.linked().filter(|(_, link)| !link.parting) {
            let flew = [a, b].map(|index| moved.iter().any(|moved| moved.index == index));
            let rests = [a, b].map(|index| self.craft[index].status() == Status::Resting);
            let solid_pair = flew.contains(&true) && (0..2).all(|end| flew[end] || rests[end]);
            if !solid_pair || self.craft[a].center() != self.craft[b].center() {
                continue;
            }
            let [one, other] = [a, b].map(solid);
            let speed = (one.rigid.state - other.rigid.state).velocity.norm();
            let weakest = one.vehicle.structure().crash_speed.min(other.vehicle.structure().crash_speed);
            let clamped = self.craft[a].is_clamped() || self.craft[b].is_clamped();
            if speed > weakest * if clamped { 1.0 } else { SHATTERING } {
                crashes.extend(one.hits(&other).then_some(([a, b], speed)));
            } else if one.may_touch(&other) {
                touching.push((a, b));
                jolted.extend([a, b].into_iter().filter(|_| speed > JOLT));
            }
        }

        for index in jolted {
            let craft = &mut self.craft[index];
            if craft.status() == Status::Resting && !craft.is_clamped() {
                let flight = Flight::of(&craft.situation(system, before));
                let (end, _) = flight.flown(self.space, &mut craft.vehicle, &Controls::default(), TICK_SECONDS);
                craft.motion = Motion::Flying(flight);
                moved.push(Moved::new(index, flight, end));
            }
        }
        for moved in moved.iter_mut() {
            let (Craft { vehicle, controls, .. }, start) = (&*self.craft[moved.index], &moved.start);
            // The air is not needed here, and looking it up would cost more than the test.
            let situation = Situation {
                now: start.at,
                body: system.body(start.center),
                rigid: start.rigid,
                local: start.local,
                air: worldline_planet::Air::VACUUM,
            };
            if surface::may_touch(&situation, vehicle) {
                moved.supported = situation.surface_velocity().norm() <= HOPELESS.max(vehicle.structure().crash_speed);
                moved.touched = gear::bear(&situation, vehicle, controls, self.space.solver, &mut moved.end);
            }
        }
        if !touching.is_empty() || moved.iter().any(|moved| moved.supported) {
            for world in components(self.craft.len(), touching) {
                self.step_world(&world, moved);
            }
        }

        for (pair, speed) in crashes {
            let names = pair.map(|index| self.craft[index].name.clone());
            let (mut tick, craft) = self.split();
            for (index, other) in pair.into_iter().zip(names.iter().rev()) {
                tick.destroy(&mut craft[index], tick.now, format!("collided with {other} at {speed:.0} m/s"), None);
            }
            moved.retain(|moved| !pair.contains(&moved.index));
        }
    }

    /// `world` lists, in rising order, craft that could touch one another.
    fn step_world(&mut self, world: &[usize], moved: &mut [Moved]) {
        let on_ground = moved.iter().any(|moved| moved.supported && world.contains(&moved.index));
        if world.len() == 1 && !on_ground {
            return;
        }
        let (system, before) = (self.space.system, self.now - TICK);
        let place = |index: usize| world.binary_search(&index).ok();
        let parting = self.linked().filter(|(_, link)| link.parting);
        let ignored: Vec<_> = parting.filter_map(|([a, b], _)| Some((place(a)?, place(b)?))).collect();
        let body = self.craft[world[0]].body(system);

        let mut members = Vec::new();
        for (index, craft) in world.iter().map(|&index| (index, &self.craft[index])) {
            let (start, end) =
                (craft.rigid(system, before), moved.iter().find(|moved| moved.index == index).map(|moved| moved.end));
            let Craft { vehicle, collider, .. } = &**craft;
            members.push(Member {
                vehicle,
                collider,
                start,
                end: end.unwrap_or(start),
                movable: end.is_some(),
                touched: Touched::default(),
            });
        }
        contact::step(body, before, self.space.solver, on_ground, &mut members, &ignored);
        for moved in moved {
            if let Some(member) = place(moved.index).map(|place| &members[place]) {
                let other = member.touched.0.iter().find_map(|blow| blow.against);
                (moved.end, moved.struck) = (member.end, other.map(|other| self.craft[world[other]].name.clone()));
                moved.touched.0.extend(&member.touched.0);
            }
        }
    }
}
