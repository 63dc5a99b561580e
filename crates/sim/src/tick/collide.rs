//! Contacts: which craft need a rapier world this tick, and what becomes of those that touch.

use super::{Group, Tick};
use crate::components::components;
use crate::craft::{Flight, Motion};
use crate::{Craft, Status, What};
use worldline_flight::contact::{self, Member, Solid, Touched};
use worldline_flight::{Controls, Rest, Rigid, Situation, TICK, TICK_SECONDS, surface};
use worldline_orbit::Instant;

/// A craft comes to rest once it has floated or touched something, and moved slower than this many m/s, for `CALM_TICKS`.
const CALM_SPEED: f64 = 0.03;
const CALM_TICKS: u32 = 50;
/// Faster than this over the ground, in m/s, any touch is a wreck, and rapier is not asked.
const HOPELESS: f64 = 30.0;
/// A resting craft is knocked loose by a blow faster than this, in m/s.
const JOLT: f64 = 0.5;

/// One flying craft's passage through the tick.
pub(super) struct Moved {
    pub index: usize,
    pub start: Flight,
    pub end: Rigid,
    touched: Touched,
    /// Whether rapier has kept it out of the ground.
    supported: bool,
}

impl Moved {
    pub fn new(index: usize, start: Flight, end: Rigid) -> Self {
        Self { index, start, end, touched: Touched::default(), supported: false }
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
            if speed > one.vehicle.structure().crash_speed.min(other.vehicle.structure().crash_speed) {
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
            let (vehicle, start) = (&self.craft[moved.index].vehicle, &moved.start);
            // The air is not needed here, and looking it up would cost more than the test.
            let situation = Situation {
                now: start.at,
                body: system.body(start.center),
                rigid: start.rigid,
                local: start.local,
                air: worldline_planet::Air::VACUUM,
            };
            moved.supported = situation.surface_velocity().norm() <= HOPELESS.max(vehicle.structure().crash_speed)
                && surface::may_touch(&situation, vehicle);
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
                tick.destroy(&mut craft[index], tick.now, format!("collided with {other} at {speed:.0} m/s"));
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
        contact::step(body, before, on_ground, &mut members, &ignored);
        for moved in moved {
            if let Some(member) = place(moved.index).map(|place| &members[place]) {
                (moved.end, moved.touched) = (member.end, member.touched);
            }
        }
    }
}

impl Tick<'_, '_> {
    /// Wrecks or settles a flying craft that has met the surface.
    pub(super) fn meet_surface(&mut self, craft: &mut Craft, situation: &Situation, moved: Moved) {
        let (body, vehicle) = (situation.body, &craft.vehicle);
        if !body.solid && situation.local.altitude < 0.0 {
            return self.destroy(craft, self.now, format!("fell into {}", body.title));
        }
        let crash_speed = vehicle.structure().crash_speed;
        if let Some(speed) = moved.touched.ground.filter(|speed| *speed > crash_speed) {
            return self.destroy(craft, self.now, format!("hit the ground at {speed:.0} m/s"));
        }
        let judged = surface::may_touch(situation, vehicle) && (!moved.supported || situation.ground().water.is_some());
        let sunk = judged.then(|| surface::penetration(situation, vehicle)).flatten();
        let was_wet = std::mem::replace(&mut craft.journal.in_water, sunk.is_some_and(|sunk| sunk.water));
        if let Some(sunk) = sunk.filter(|sunk| !(sunk.water && was_wet)) {
            let sinking = -situation.surface_velocity().dot(situation.local.up);
            let time = self.now.plus_seconds(-(sunk.depth / sinking).clamp(0.0, TICK_SECONDS));
            // By now the water has begun to slow it.
            let speed = sunk.speed.max(moved.start.situation(self.space.system).surface_velocity().norm());
            if (sunk.water || !moved.supported) && speed > crash_speed {
                let what = if sunk.water { "water" } else { "ground" };
                return self.destroy(craft, time, format!("hit the {what} at {speed:.0} m/s"));
            } else if sunk.water && !craft.journal.landed {
                self.note_at(time, craft, What::Splashdown);
                craft.journal.landed = true;
            }
        }

        if moved.touched.ground.is_some() && !craft.journal.landed && !super::regime::lifts(craft, situation) {
            self.log(
                crate::Event::new(craft.id, &moved.start.situation(self.space.system), What::Touchdown).dated(self.now),
            );
            craft.journal.landed = true;
        }
        // Two craft in a stationary orbit are as still over the ground, but not at rest.
        let low = situation.rigid.state.position.norm() < worldline_flight::boundary::floor(body);
        let calm = low
            && (craft.journal.in_water || moved.touched != Touched::default() || craft.journal.calm_ticks > 0)
            && surface::greatest_speed(situation, vehicle) < CALM_SPEED
            && !craft.controls.thrusts(vehicle);
        craft.journal.calm_ticks = if calm { craft.journal.calm_ticks + 1 } else { 0 };
        if craft.journal.calm_ticks >= CALM_TICKS {
            self.settle(craft, situation);
        }
    }

    fn settle(&mut self, craft: &mut Craft, situation: &Situation) {
        craft.motion =
            Motion::Resting(Rest::settle(situation.body, &situation.local, &situation.rigid, &craft.vehicle));
        (craft.journal.landed, craft.journal.calm_ticks, craft.wake) = (true, 0, Some(self.now));
    }

    pub(super) fn destroy(&mut self, craft: &mut Craft, time: Instant, cause: String) {
        if craft.status() == Status::Destroyed {
            return;
        }
        craft.motion = Motion::Destroyed(Flight::of(&craft.situation(self.space.system, self.now)));
        craft.controls = Controls::default();
        if let Some(delta_v_m_s) = craft.journal.burn.take() {
            self.note_at(time, craft, What::BurnEnd { delta_v_m_s });
        }
        self.note_at(time, craft, What::Destroyed { cause: cause.clone() });
        if let Some(step) = craft.pilot.remaining().first().filter(|_| craft.pilot.is_flying_plan()) {
            self.note_at(
                time,
                craft,
                What::PlanFailed { reason: format!("cannot {}: the craft {cause}", step.action) },
            );
        }
        craft.pilot.abandon();
    }
}
