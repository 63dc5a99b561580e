//! Moving each craft up to the tick, and noting the boundaries that it crossed.

use super::collide::Moved;
use super::{Group, Tick};
use crate::craft::{Flight, Motion, Peak};
use crate::{Craft, CraftId, Event, Status, What};
use worldline_flight::boundary::strayed_into;
use worldline_flight::{Burnt, Coast, Ending, Local, Situation, TICK, TICK_SECONDS};
use worldline_orbit::{BodyId, Instant};

/// A peak of dynamic pressure is logged if it passes this, in Pa.
const NOTABLE_PRESSURE: f64 = 500.0;
/// A precise orbit drifts, so its charge is brought up to date after this many seconds.
const LONGEST_WITHOUT_UPKEEP: f64 = 21_600.0;

impl Group<'_> {
    pub(super) fn move_craft(&mut self) {
        let (mut tick, craft) = self.split();
        let mut moved: Vec<Moved> =
            craft.iter_mut().enumerate().filter_map(|(index, craft)| tick.advance(index, craft)).collect();
        self.collide(&mut moved);
        let (mut tick, craft) = self.split();
        for moved in moved {
            tick.arrive(&mut craft[moved.index], moved);
        }
        self.adopt_pieces();
        self.sort_craft();
    }
}

impl Tick<'_, '_> {
    /// Flies or burns through the tick. A flying craft's motion is changed only once contacts are known.
    fn advance(&mut self, index: usize, craft: &mut Craft) -> Option<Moved> {
        let banks = craft.vehicle.live_banks().count();
        let (moved, burnt) = match &craft.motion {
            Motion::Flying(flight) => {
                let (end, burnt) = flight.flown(self.space, &mut craft.vehicle, &craft.controls, TICK_SECONDS);
                (Some(Moved::new(index, *flight, end)), burnt)
            }
            Motion::Resting(_) if craft.is_ticking() => {
                let seconds = craft.vehicle.time_to_dry(craft.controls.throttle).min(TICK_SECONDS);
                let thrust = craft
                    .vehicle
                    .thrust(craft.controls.throttle, craft.situation(self.space.system, self.now).air.pressure);
                craft.vehicle.burn(craft.controls.throttle, seconds);
                // The pilot is asked even if that was the last of the propellant.
                craft.wake = Some(self.now);
                (None, Burnt { delta_v: thrust * seconds / craft.vehicle.mass().mass, seconds })
            }
            Motion::Coasting(_) => {
                self.pass_coast_ends(craft);
                return None;
            }
            Motion::Resting(_) | Motion::Destroyed(_) => return None,
        };
        craft.journal.burnt = Burnt { delta_v: craft.journal.burnt.delta_v + burnt.delta_v, ..burnt };
        craft.journal.burn = craft.journal.burn.map(|delta_v| delta_v + burnt.delta_v);
        if craft.vehicle.live_banks().count() < banks {
            self.note_at(self.burn_stopped(craft), craft, What::Burnout);
        }
        moved
    }

    /// When the engines stopped, if they did in the tick just ended.
    pub(super) fn burn_stopped(&self, craft: &Craft) -> Instant {
        (self.now - TICK).plus_seconds(craft.journal.burnt.seconds).min(self.now)
    }

    fn pass_coast_ends(&mut self, craft: &mut Craft) {
        while let Motion::Coasting(coast) = &craft.motion
            && let Some((time, ending)) = coast.end.filter(|(time, _)| *time <= self.now)
        {
            let (from, next) = (coast.center, coast.next(self.space, &craft.vehicle));
            self.catch_up(craft, if ending == Ending::Horizon { LONGEST_WITHOUT_UPKEEP } else { 0.0 });
            match next {
                Some(next) => craft.motion = Motion::Coasting(next),
                None => {
                    self.leave_rails(craft);
                    return self.watch_air(craft, &craft.situation(self.space.system, self.now));
                }
            }
            if let Ending::Soi(_) = ending {
                self.note_soi(time, craft, from);
                craft.wake = Some(self.now);
            }
        }
    }

    /// Makes a coasting craft a flying one, and takes from its tanks what a cruise has burnt.
    pub(super) fn leave_rails(&mut self, craft: &mut Craft) {
        if let Motion::Coasting(Coast { cruise: Some(cruise), .. }) = craft.motion {
            self.catch_up(craft, 0.0);
            let burnt = cruise.burnt_by(self.now);
            craft.vehicle.burn(craft.controls.throttle, burnt.seconds);
            craft.journal.burnt.delta_v += burnt.delta_v;
            craft.journal.burnt.seconds = TICK_SECONDS;
            craft.journal.burn = craft.journal.burn.map(|delta_v| delta_v + burnt.delta_v);
        }
        craft.set_flying(self.space.system, self.now);
    }

    fn note_soi(&mut self, time: Instant, craft: &Craft, from: BodyId) {
        let [from, to] = [from, craft.center()].map(|id| self.space.system.body(id).name.clone());
        self.note_at(time, craft, What::Soi { from, to });
    }

    fn arrive(&mut self, craft: &mut Craft, mut moved: Moved) {
        let (system, from) = (self.space.system, moved.start.center);
        if !moved.end.is_finite() {
            return self.destroy(craft, self.now, "its motion could not be followed".into(), None);
        }
        let center = strayed_into(system, system.body(from), moved.end.state, self.now).unwrap_or(from);
        if center != from {
            moved.end.state = moved.end.state - system.state(center, from, self.now);
        }
        let local = Local::at(system.body(center), moved.end.state.position, self.now);
        let flight = Flight { center, at: self.now, rigid: moved.end, local };
        craft.motion = Motion::Flying(flight);
        if center != from {
            self.note_soi(self.now, craft, from);
        }
        let situation = flight.situation(system);
        self.watch_air(craft, &situation);
        if !self.suffer_blows(craft, &moved) {
            self.meet_surface(craft, &situation, &moved);
            if craft.status() == Status::Flying {
                self.keep_up(craft, &situation);
            }
        }
    }

    fn watch_air(&mut self, craft: &mut Craft, situation: &Situation) {
        let in_air = situation.in_air();
        if in_air != craft.journal.in_air {
            let climb = situation.surface_velocity().dot(situation.local.up);
            let ago = ((situation.local.altitude - situation.body.air_top()) / climb).clamp(0.0, TICK_SECONDS);
            self.note_at(
                self.now.plus_seconds(-ago),
                craft,
                if in_air { What::AtmosphereEntry } else { What::AtmosphereExit },
            );
            craft.journal.in_air = in_air;
            craft.journal.forget_peaks();
        }
        if in_air && craft.vehicle.structure().has_command {
            let pressure = situation.dynamic_pressure();
            let what = || What::MaxQ { dynamic_pressure_kpa: pressure / 1e3, mach: situation.mach() };
            self.watch_peak(&mut craft.journal.peak, craft.id, situation, [pressure, NOTABLE_PRESSURE], what);
        }
    }

    /// Logs the greatest value that passes `notable`, once it has clearly fallen again.
    pub(super) fn watch_peak(
        &mut self,
        peak: &mut Peak,
        craft: CraftId,
        situation: &Situation,
        [value, notable]: [f64; 2],
        what: impl FnOnce() -> What,
    ) {
        let highest = match peak {
            Peak::Logged => return,
            Peak::Unseen => notable,
            Peak::SoFar(highest, _) => *highest,
        };
        if value > highest {
            *peak = Peak::SoFar(value, Box::new(Event::new(craft, situation, what())));
        } else if let Peak::SoFar(_, event) = peak
            && value < 0.85 * highest
        {
            self.log(Event::clone(event));
            *peak = Peak::Logged;
        }
    }
}
