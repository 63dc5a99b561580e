//! Choosing between resting, coasting and flying. Only a craft's own situation and its neighbours' count.

use super::{Group, Tick};
use crate::craft::{Flight, Motion};
use crate::proximity::{danger, relative};
use crate::{Craft, Status, What};
use worldline_flight::boundary::floor;
use worldline_flight::{Coast, Situation, cruise};
use worldline_orbit::Vector;

impl Group<'_> {
    pub(super) fn choose_regimes(&mut self) {
        let (system, now) = (self.space.system, self.now);
        let (mut tick, craft) = self.split();
        craft.iter_mut().for_each(|craft| tick.leave_ground(craft));

        let is_active = |craft: &Craft| match &craft.motion {
            Motion::Flying(flight) => is_busy(craft) || flight.rigid.state.position.norm() < floor(craft.body(system)),
            Motion::Coasting(coast) => coast.cruise.is_none() && (craft.steady.is_none() || craft.stirs()),
            Motion::Resting(_) | Motion::Destroyed(_) => false,
        };
        let mut drawn_in = Vec::new();
        for ([a, b], link) in self.linked() {
            let (one, other) = (&*self.craft[a], &*self.craft[b]);
            let about_to_touch = || {
                let apart = relative(system, now, (one, one.state(system, now)), (other, other.state(system, now)));
                !link.parting && apart.position.norm() < danger(one, other, apart)
            };
            if is_active(one) || is_active(other) || about_to_touch() {
                drawn_in.extend([a, b]);
            }
        }

        let (mut tick, craft) = self.split();
        for (index, craft) in craft.iter_mut().enumerate() {
            let flies = is_active(craft) || drawn_in.contains(&index);
            match (&craft.motion, craft.steady) {
                (Motion::Coasting(_), _) if flies => tick.leave_rails(craft),
                (Motion::Flying(flight), Some(steady)) if !flies => {
                    let (situation, vehicle) = (flight.situation(system), &craft.vehicle);
                    let coast = match craft.controls.thrusts(vehicle) {
                        true => Coast::under_thrust(tick.space, &situation, vehicle, steady, craft.controls.throttle),
                        false => Coast::begin(tick.space, situation.body, now, flight.rigid, vehicle, steady),
                    };
                    if let Some(coast) = coast {
                        (craft.motion, craft.controls.steer) = (Motion::Coasting(coast), Default::default());
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether a flying craft is doing anything that rails could not follow.
fn is_busy(craft: &Craft) -> bool {
    let only_cruises = || {
        cruise::is_gentle(&craft.vehicle, craft.controls.throttle)
            && craft.controls.translate == Vector::ZERO
            && !craft.vehicle.gear_is_moving()
    };
    craft.steady.is_none() || (craft.stirs() && !only_cruises())
}

/// Whether the engines push up harder than gravity pulls down.
pub(super) fn lifts(craft: &Craft, situation: &Situation) -> bool {
    let thrust = craft.vehicle.thrust(craft.controls.throttle, situation.air.pressure);
    let weight = situation.weight(craft.vehicle.mass().mass);
    thrust * situation.rigid.nose().dot(situation.local.up) > weight
}

impl Tick<'_, '_> {
    fn leave_ground(&mut self, craft: &mut Craft) {
        if craft.is_clamped() {
            craft.vehicle.move_gear(f64::INFINITY);
        }
        if !(craft.journal.landed && craft.stirs()) || craft.is_gone() {
            return;
        }
        let situation = craft.situation(self.space.system, self.now);
        let lifts = lifts(craft, &situation);
        if craft.status() == Status::Resting && (lifts || !craft.is_clamped()) {
            craft.motion = Motion::Flying(Flight::of(&situation));
        }
        if lifts {
            self.lift_off(craft);
        }
    }

    pub(super) fn lift_off(&mut self, craft: &mut Craft) {
        self.note(craft, What::Liftoff);
        craft.journal.landed = false;
        craft.journal.forget_peaks();
    }
}
