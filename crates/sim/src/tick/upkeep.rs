//! What changes slowly: heat, charge, and the strain of the air. A flying craft's are brought up to date twice
//! a second. On rails they are functions of time, worked out only when something needs them.

use super::Tick;
use crate::craft::Motion;
use crate::{Craft, What};
use worldline_craft::{Harm, Strain, Vehicle, Wind};
use worldline_flight::sunlight::{self, Course};
use worldline_flight::{Situation, TICK_SECONDS};
use worldline_orbit::{G0, Instant};
use worldline_planet::System;

/// In seconds.
const INTERVAL: f64 = 0.5;
/// Peaks are logged if they pass these, in W/m² and m/s².
const NOTABLE_HEATING: f64 = 200e3;
const NOTABLE_DECELERATION: f64 = 1.5 * G0;

impl Craft {
    pub(crate) fn power_in_shadow(&self) -> f64 {
        self.vehicle.power_in_shadow(self.controls.throttle, self.controls.translate.0.x)
    }

    fn since_upkeep(&self, now: Instant) -> f64 {
        self.journal.upkept.map_or(f64::INFINITY, |upkept| now.seconds_since(upkept))
    }

    /// Brings the charge and the cooling of `vehicle`, a copy of this craft's, up to the situation's instant.
    pub(crate) fn age(&self, vehicle: &mut Vehicle, system: &System, situation: &Situation) {
        let Some(from) = self.journal.upkept.filter(|from| *from < situation.now) else { return };
        let seconds = situation.now.seconds_since(from);
        if seconds > INTERVAL || !situation.in_air() {
            vehicle.heat(&Wind::default(), seconds);
        }
        if vehicle.battery_capacity() == 0.0 {
            return;
        }
        let (body, conic) = (situation.body, situation.conic());
        let (state_at, period): (&dyn Fn(Instant) -> _, _) = match &self.motion {
            Motion::Resting(rest) => (
                &|instant| rest.rigid_at(body, &self.vehicle, instant).state,
                Some(std::f64::consts::TAU / situation.local.body_spin.norm()),
            ),
            _ => (&|instant| conic.at(instant), conic.period()),
        };
        let course = Course { body, state_at, period };
        vehicle.set_charge(sunlight::charge_after(
            system,
            &course,
            vehicle,
            self.power_in_shadow(),
            from,
            situation.now,
        ));
    }
}

impl Tick<'_, '_> {
    /// For a craft on rails that is about to change, or that has gone `overdue` seconds without.
    pub(super) fn catch_up(&mut self, craft: &mut Craft, overdue: f64) {
        if craft.since_upkeep(self.now) > overdue {
            self.age(craft, &craft.situation(self.space.system, self.now));
        }
    }

    fn age(&mut self, craft: &mut Craft, situation: &Situation) {
        if craft.vehicle.is_warm() || craft.vehicle.battery_capacity() > 0.0 {
            let (mut vehicle, had_charge) = (craft.vehicle.clone(), craft.vehicle.has_charge());
            craft.age(&mut vehicle, self.space.system, situation);
            craft.vehicle = vehicle;
            if had_charge && !craft.vehicle.is_awake() && craft.vehicle.structure().has_command {
                self.note(craft, What::BatteryFlat);
            }
        }
        craft.journal.upkept = Some(self.now);
    }

    /// For a flying craft, on every tick.
    pub(super) fn keep_up(&mut self, craft: &mut Craft, situation: &Situation) {
        craft.vehicle.move_gear(TICK_SECONDS);
        if situation.in_air() {
            self.fill_parachutes(craft, situation);
        }
        let seconds = craft.since_upkeep(self.now);
        if seconds < INTERVAL {
            return;
        }
        self.age(craft, situation);
        if !situation.in_air() {
            return;
        }
        let wind = situation.wind(&craft.vehicle);
        craft.vehicle.heat(&wind, INTERVAL);
        if craft.vehicle.structure().has_command {
            let (flux, felt) = (craft.vehicle.heat_flux(&wind), wind.force.norm() / craft.vehicle.mass().mass);
            let (id, journal) = (craft.id, &mut craft.journal);
            let heating = || What::PeakHeating { heat_flux_kw_m2: flux / 1e3 };
            self.watch_peak(&mut journal.heat_peak, id, situation, [flux, NOTABLE_HEATING], heating);
            let braking = || What::PeakDeceleration { g: felt / G0 };
            self.watch_peak(&mut journal.braking_peak, id, situation, [felt, NOTABLE_DECELERATION], braking);
        }
        let strain = craft.vehicle.heat_strain().worse(craft.vehicle.load_strain(&wind));
        if strain.share > 1.0 {
            self.give_way(craft, strain, &wind);
        }
    }

    fn fill_parachutes(&mut self, craft: &mut Craft, situation: &Situation) {
        let (pressure, mach) = (situation.dynamic_pressure(), situation.mach());
        let [opened, torn] = craft.vehicle.fill_parachutes(TICK_SECONDS, pressure, mach);
        let name = |set: usize| craft.vehicle.structure().sample_of(set).entry_name().to_owned();
        opened.into_iter().for_each(|set| self.note(craft, What::Parachute { part: name(set) }));
        for set in torn {
            let cause = format!("tore at {:.1} kPa and Mach {mach:.1}", pressure / 1e3);
            self.note(craft, What::PartLost { part: name(set), cause });
        }
    }

    fn give_way(&mut self, craft: &mut Craft, Strain { part, harm, .. }: Strain, wind: &Wind) {
        let structure = craft.vehicle.structure().clone();
        let (speed, kpa) = (wind.velocity.norm(), wind.dynamic_pressure() / 1e3);
        let cause = match harm {
            Harm::Heat => format!("burnt up at {speed:.0} m/s"),
            Harm::Deceleration => format!("broke up at {:.0} g", wind.force.norm() / craft.vehicle.mass().mass / G0),
            Harm::Pressure => format!("tore off in a wind of {kpa:.1} kPa"),
            Harm::Bending => {
                let angle = wind.velocity.angle_to(worldline_orbit::Vector::X).to_degrees();
                let verb = if structure.has_command { "snapped off" } else { "broke in two" };
                format!("{verb}, flying {angle:.0}° off the wind at {kpa:.0} kPa")
            }
        };
        if harm == Harm::Bending && structure.has_command {
            self.note(craft, What::PartLost { part: structure.parts()[part].id.clone(), cause });
            self.divide(craft, |vehicle| vehicle.cut(&[part]));
            return;
        }
        let first_piece = self.pieces.len();
        let parts = &structure.sets()[structure.set_of(part)].parts;
        self.break_off(craft, parts, &cause);
        if harm != Harm::Pressure {
            // What was attached to them flies on, but nothing is left of these parts themselves.
            let mut pieces = self.pieces.split_off(first_piece);
            let is_ruined = |number| parts.iter().any(|&part| structure.parts()[part].number == number);
            for (_, piece) in pieces.iter_mut().filter(|(_, piece)| is_ruined(piece.vehicle.structure().root().number))
            {
                self.destroy(piece, self.now, cause.clone(), None);
            }
            self.pieces.append(&mut pieces);
        }
    }
}
