//! What becomes of a flying craft that meets something: a touchdown, a splashdown, a rest, a breakage or a wreck.

use super::Tick;
use super::collide::{Moved, SHATTERING};
use super::regime::lifts;
use crate::craft::{Flight, Motion};
use crate::{Craft, Event, What};
use worldline_flight::boundary::floor;
use worldline_flight::contact::Blow;
use worldline_flight::{Controls, Rest, Situation, TICK_SECONDS, surface};
use worldline_orbit::Instant;

/// A craft comes to rest once it has floated or touched something, and then moved slower than this
/// many m/s for `CALM_TICKS`.
const CALM_SPEED: f64 = 0.03;
const CALM_TICKS: u32 = 50;

impl Tick<'_, '_> {
    /// Breaks whatever was struck too hard. Returns whether anything was.
    pub(super) fn suffer_blows(&mut self, craft: &mut Craft, moved: &Moved) -> bool {
        let structure = craft.vehicle.structure();
        let excess = |blow: &&Blow| blow.speed / structure.parts()[blow.part].crash_speed;
        let breaking = moved.touched.0.iter().filter(|blow| excess(blow) > 1.0);
        let Some(worst) = breaking.clone().max_by(|a, b| excess(a).total_cmp(&excess(b))) else { return false };
        let cause = match (&moved.struck, worst.against) {
            (Some(other), Some(_)) => format!("collided with {other} at {:.0} m/s", worst.speed),
            _ => format!("hit the ground at {:.0} m/s", worst.speed),
        };
        let (excess, mut parts) = (excess(&worst), breaking.map(|blow| blow.part).collect::<Vec<_>>());
        if excess > SHATTERING {
            self.destroy(craft, self.now, cause, Some(worst.part));
            return true;
        }
        if let Motion::Flying(Flight { rigid, .. }) = &mut craft.motion {
            // A part that breaks takes only as much energy as it would have at its crash speed.
            let kept = (1.0 - 1.0 / (excess * excess)).sqrt();
            rigid.state.velocity += (moved.free.state.velocity - rigid.state.velocity) * kept;
            rigid.spin += (moved.free.spin - rigid.spin) * kept;
        }
        parts.sort_unstable();
        parts.dedup();
        self.break_off(craft, &parts, &cause);
        true
    }

    /// Wrecks or settles a flying craft that has met the surface.
    pub(super) fn meet_surface(&mut self, craft: &mut Craft, situation: &Situation, moved: &Moved) {
        let (body, was_landed) = (situation.body, craft.journal.landed);
        if !body.solid && situation.local.altitude < 0.0 {
            return self.destroy(craft, self.now, format!("fell into {}", body.title), None);
        }
        let near = surface::may_touch(situation, &craft.vehicle);
        let judged = near && (!moved.supported || situation.ground().water.is_some());
        let sunk = judged.then(|| surface::penetration(situation, &craft.vehicle)).flatten();
        let was_wet = std::mem::replace(&mut craft.journal.in_water, sunk.is_some_and(|sunk| sunk.water));
        if let Some(sunk) = sunk.filter(|sunk| !(sunk.water && was_wet)) {
            let sinking = -situation.surface_velocity().dot(situation.local.up);
            let time = self.now.plus_seconds(-(sunk.depth / sinking).clamp(0.0, TICK_SECONDS));
            // By now the water has begun to slow it.
            let speed = sunk.speed.max(moved.start.situation(self.space.system).surface_velocity().norm());
            if (sunk.water || !moved.supported) && speed > craft.vehicle.structure().parts()[sunk.part].crash_speed {
                let what = if sunk.water { "water" } else { "ground" };
                return self.destroy(craft, time, format!("hit the {what} at {speed:.0} m/s"), Some(sunk.part));
            } else if sunk.water && !was_landed {
                self.note_at(time, craft, What::Splashdown);
                craft.journal.landed = true;
            }
        }

        if moved.touched.ground() && !craft.journal.landed && !lifts(craft, situation) {
            self.log(Event::new(craft.id, &moved.start.situation(self.space.system), What::Touchdown).dated(self.now));
            craft.journal.landed = true;
        }
        if craft.journal.landed && near {
            craft.vehicle.cut_parachutes();
        } else if was_landed && craft.vehicle.structure().has_command {
            // Wings, or a bounce, have done what thrust alone did not.
            self.lift_off(craft);
        }
        // Two craft in a stationary orbit are as still over the ground, but not at rest.
        let low = situation.rigid.state.position.norm() < floor(body);
        let calm = low
            && (craft.journal.in_water || moved.touched.anything() || craft.journal.calm_ticks > 0)
            && surface::greatest_speed(situation, &craft.vehicle) < CALM_SPEED
            && !craft.stirs();
        craft.journal.propped = calm && (craft.journal.propped || moved.struck.is_some());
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

    /// `part` is the index of the one that gave way first, if that is known.
    pub(super) fn destroy(&mut self, craft: &mut Craft, time: Instant, cause: String, part: Option<usize>) {
        if craft.is_gone() {
            return;
        }
        let situation = craft.situation(self.space.system, self.now);
        craft.motion = Motion::Destroyed(Flight::of(&situation));
        craft.controls = Controls::default();
        if let Some(delta_v_m_s) = craft.journal.burn.take() {
            self.note_at(time, craft, What::BurnEnd { delta_v_m_s });
        }
        let part = part.map(|part| craft.vehicle.structure().parts()[part].id.clone());
        let guests = craft.guests.iter_mut().map(|guest| (guest.id, &mut guest.pilot, guest.docked));
        for (id, pilot, has_flown) in [(craft.id, &mut craft.pilot, true)].into_iter().chain(guests) {
            let mut log = |what: What| self.log(Event::new(id, &situation, what).dated(time));
            if has_flown {
                log(What::Destroyed { cause: cause.clone(), part: part.clone() });
            }
            if let Some(step) = pilot.remaining().first().filter(|_| pilot.is_flying_plan()) {
                log(What::PlanFailed { reason: format!("cannot {}: the craft {cause}", step.action) });
            }
            pilot.abandon();
        }
    }
}
