//! Orders, pilots and staging.

use super::{Group, Tick};
use crate::craft::Motion;
use crate::fleet::Others;
use crate::report::Elements;
use crate::{Craft, Order, Status, What, forecast};
use worldline_craft::Operation;
use worldline_flight::{Controls, Steady};
use worldline_pilot::{Decision, Note, Sense};

impl Group<'_> {
    pub(super) fn command(&mut self) {
        // A piece let go on this tick joins the list later than its parent, and is asked in its turn.
        let mut index = 0;
        while index < self.craft.len() {
            let (mut tick, craft) = self.split();
            let (before, rest) = craft.split_at_mut(index);
            let [craft, after @ ..] = rest else { break };
            let others = Others { craft: [before, after], system: tick.space.system, now: tick.now };
            if !craft.is_gone() && (craft.is_ticking() || craft.wake.is_some_and(|wake| wake <= tick.now)) {
                tick.ask_pilot(craft, &others);
            }
            self.adopt_pieces();
            index += 1;
        }
        self.sort_craft();
    }
}

impl Tick<'_, '_> {
    fn ask_pilot(&mut self, craft: &mut Craft, fleet: &Others) {
        if craft.is_cruising() {
            self.leave_rails(craft);
        } else if craft.status() != Status::Flying {
            self.catch_up(craft, 0.0);
        }
        if !craft.vehicle.is_awake() {
            return self.drift(craft);
        }
        for order in std::mem::take(&mut craft.inbox) {
            self.obey(craft, order);
            if craft.is_gone() {
                return craft.pilot.abandon();
            }
        }
        let (mut notes, mut gained) = (Vec::new(), craft.journal.burnt.delta_v);
        let Decision { controls, steady, wake, .. } = loop {
            let (situation, grounded) =
                (craft.situation(self.space.system, self.now), craft.status() == Status::Resting);
            let Craft { pilot, vehicle, motion, journal, .. } = craft;
            let outlook = &forecast::Unburnt { space: self.space, situation: &situation, motion, vehicle };
            let decision = pilot.decide(
                &Sense {
                    situation: &situation,
                    vehicle,
                    grounded,
                    landed: journal.landed,
                    delta_v_gained: gained,
                    outlook,
                    space: self.space,
                    fleet,
                },
                &mut notes,
            );
            let operated = self.serve(craft, &mut notes);
            if decision.stage {
                self.fire_stage(craft);
            } else if !operated {
                break decision;
            }
            gained = 0.0;
        };
        (craft.controls, craft.steady, craft.wake) = (controls, steady, wake);
        if let (Motion::Coasting(coast), Some(steady)) = (&mut craft.motion, steady) {
            coast.turn(steady, self.space.system.body(coast.center), self.now, &craft.vehicle);
        }

        match (craft.journal.burn, controls.thrusts(&craft.vehicle)) {
            (None, true) => {
                self.note(craft, What::BurnStart);
                craft.journal.burn = Some(0.0);
            }
            (Some(delta_v_m_s), false) => {
                self.note_at(self.burn_stopped(craft), craft, What::BurnEnd { delta_v_m_s });
                craft.journal.burn = None;
            }
            _ => {}
        }
        craft.journal.burnt = Default::default();
        for note in notes {
            let what = match note {
                Note::Operate(_) => continue,
                Note::Failed(reason) => What::PlanFailed { reason },
                Note::Planned(summary) => What::Planned { summary },
                Note::StepDone { index, name, action } => What::StepDone { step: index + 1, name, action },
                Note::StepFailed { index, reason } => What::StepFailed { step: index + 1, reason },
                Note::Held(other) => What::PlanHeld { other },
                Note::ReachedOrbit => {
                    let Elements { periapsis_altitude_km, apoapsis_altitude_km, inclination_deg } =
                        Elements::of(&craft.situation(self.space.system, self.now));
                    What::Orbit {
                        periapsis_altitude_km,
                        apoapsis_altitude_km,
                        inclination_deg,
                        delta_v_left_m_s: craft.vehicle.delta_v(),
                    }
                }
            };
            self.note(craft, what);
        }
    }

    /// Does what the pilot's notes ask for, and returns whether they asked for anything.
    fn serve(&mut self, craft: &mut Craft, notes: &mut Vec<Note>) -> bool {
        let asked: Vec<Note> = notes.extract_if(.., |note| matches!(note, Note::Operate(_))).collect();
        let done = asked.iter().try_for_each(|note| match note {
            Note::Operate(operation) => self.operate(craft, operation),
            _ => Ok(()),
        });
        if let Err(reason) = done {
            craft.pilot.refuse(reason, self.now, notes);
        }
        !asked.is_empty()
    }

    /// For a craft with no command part, or none with the charge to work.
    fn drift(&mut self, craft: &mut Craft) {
        if let Some(step) = craft.pilot.remaining().first().filter(|_| craft.pilot.is_flying_plan()) {
            self.note(craft, What::PlanFailed { reason: format!("cannot {}: the batteries are flat", step.action) });
            craft.pilot.abandon();
        }
        if !std::mem::take(&mut craft.inbox).is_empty() {
            self.note(craft, What::Refused { reason: "the batteries are flat".into() });
        }
        if let Some(delta_v_m_s) = craft.journal.burn.take() {
            self.note(craft, What::BurnEnd { delta_v_m_s });
        }
        craft.journal.burnt = Default::default();
        (craft.controls, craft.steady, craft.wake) = (Controls::default(), Some(Steady::Free), None);
    }

    fn obey(&mut self, craft: &mut Craft, order: Order) {
        let (pilot, throttle) = (&mut craft.pilot, craft.controls.throttle);
        match order {
            Order::Throttle(setting) => pilot.adjust(throttle, |manual| manual.throttle = setting),
            Order::Stick(axes) => pilot.adjust(throttle, |manual| manual.stick = axes.into()),
            Order::Translate(axes) => pilot.adjust(throttle, |manual| manual.translate = axes.into()),
            Order::Hold(hold) => pilot.adjust(throttle, |manual| manual.hold = hold),
            Order::Target(quarry) => pilot.quarry = Some(quarry),
            Order::TakeOver => pilot.take_over(throttle),
            Order::HandBack => pilot.hand_back(self.now),
            Order::AddStep(step) => pilot.add_step(*step),
            Order::Stage => self.fire_stage(craft),
            // Carried out when they are given.
            Order::Replan(_) | Order::Schedule(_) | Order::Rename(_) | Order::Remove => {}
            Order::Operate(operation) => {
                if operation == Operation::Abort {
                    pilot.take_over(0.0);
                    pilot.adjust(0.0, |manual| *manual = Default::default());
                }
                if let Err(reason) = self.operate(craft, &operation) {
                    self.note(craft, What::Refused { reason: format!("cannot {operation}: {reason}") });
                }
            }
        }
    }
}
