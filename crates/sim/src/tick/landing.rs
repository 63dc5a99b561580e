//! What becomes of a flying craft that meets the surface: a touchdown, a splashdown, a rest or a wreck.

use super::Tick;
use super::collide::Moved;
use super::regime::lifts;
use crate::craft::{Flight, Motion};
use crate::{Craft, Event, Status, What};
use worldline_flight::boundary::floor;
use worldline_flight::contact::Touched;
use worldline_flight::{Controls, Rest, Situation, TICK_SECONDS, surface};
use worldline_orbit::Instant;

/// A craft comes to rest once it has floated or touched something, and then moved slower than this
/// many m/s for `CALM_TICKS`.
const CALM_SPEED: f64 = 0.03;
const CALM_TICKS: u32 = 50;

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

        if moved.touched.ground.is_some() && !craft.journal.landed && !lifts(craft, situation) {
            self.log(Event::new(craft.id, &moved.start.situation(self.space.system), What::Touchdown).dated(self.now));
            craft.journal.landed = true;
        }
        // Two craft in a stationary orbit are as still over the ground, but not at rest.
        let low = situation.rigid.state.position.norm() < floor(body);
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
