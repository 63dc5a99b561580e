//! Orders, pilots and staging.

use super::{Group, Tick};
use crate::craft::{Flight, Motion};
use crate::fleet::Others;
use crate::proximity::{self, Link};
use crate::report::Elements;
use crate::{Craft, CraftId, Order, Status, What, forecast};
use worldline_craft::Vehicle;
use worldline_flight::{Collider, Rigid, Situation};
use worldline_pilot::{Decision, Note, Pilot, Sense};

impl Group<'_> {
    pub(super) fn command(&mut self) {
        // A piece let go on this tick joins the list later than its parent, and is asked in its turn.
        let mut index = 0;
        while index < self.craft.len() {
            let (mut tick, craft) = self.split();
            let (before, rest) = craft.split_at_mut(index);
            let ([craft, after @ ..], mut pieces) = (rest, Vec::new()) else { break };
            let others = Others { craft: [before, after], system: tick.space.system, now: tick.now };
            if craft.status() != Status::Destroyed
                && (craft.is_ticking() || craft.wake.is_some_and(|wake| wake <= tick.now))
            {
                tick.ask_pilot(craft, &others, &mut pieces);
            }
            if !pieces.is_empty() {
                self.adopt(index, pieces);
            }
            index += 1;
        }
        if !self.craft.is_sorted_by_key(|craft| craft.id) {
            self.craft.sort_by_key(|craft| craft.id);
        }
    }

    /// New pieces share their parent's neighbours, and are parting from it and from each other.
    fn adopt(&mut self, parent: usize, pieces: Vec<Craft>) {
        let parent = self.craft[parent].id;
        let other_end = |link: &Link| {
            link.pair.contains(&parent).then(|| (link.pair[usize::from(link.pair[0] == parent)], link.parting))
        };
        let mut neighbours: Vec<_> = self.links.iter().filter_map(other_end).chain([(parent, true)]).collect();
        for piece in pieces {
            for &(other, parting) in &neighbours {
                let pair = [other.min(piece.id), other.max(piece.id)];
                if let Err(place) = proximity::find(&self.links, pair) {
                    self.links.insert(place, Link { pair, parting });
                }
            }
            neighbours.push((piece.id, true));
            self.craft.push(Box::new(piece));
        }
    }
}

impl Tick<'_, '_> {
    fn ask_pilot(&mut self, craft: &mut Craft, fleet: &Others, pieces: &mut Vec<Craft>) {
        if !craft.vehicle.structure().has_command {
            craft.wake = None;
            return;
        }
        for order in std::mem::take(&mut craft.inbox) {
            self.obey(craft, order, pieces);
        }
        let (mut notes, mut gained) = (Vec::new(), craft.journal.burnt.delta_v);
        let Decision { controls, steady, wake, .. } = loop {
            let (situation, grounded) =
                (craft.situation(self.space.system, self.now), craft.status() == Status::Resting);
            let Craft { pilot, vehicle, motion, .. } = craft;
            let outlook = &forecast::Unburnt { space: self.space, situation: &situation, motion, vehicle };
            let decision = pilot.decide(
                &Sense {
                    situation: &situation,
                    vehicle,
                    grounded,
                    delta_v_gained: gained,
                    outlook,
                    space: self.space,
                    fleet,
                },
                &mut notes,
            );
            if !decision.stage {
                break decision;
            }
            gained = 0.0;
            self.fire_stage(craft, pieces);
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

    fn obey(&mut self, craft: &mut Craft, order: Order, pieces: &mut Vec<Craft>) {
        let (pilot, throttle) = (&mut craft.pilot, craft.controls.throttle);
        match order {
            Order::Throttle(setting) => pilot.adjust(throttle, |manual| manual.throttle = setting),
            Order::Stick(axes) => pilot.adjust(throttle, |manual| manual.stick = axes.into()),
            Order::Hold(hold) => pilot.adjust(throttle, |manual| manual.hold = hold),
            Order::TakeOver => pilot.take_over(throttle),
            Order::HandBack => pilot.hand_back(self.now),
            Order::AddStep(step) => pilot.add_step(step),
            Order::Stage => self.fire_stage(craft, pieces),
        }
    }

    fn fire_stage(&mut self, craft: &mut Craft, pieces: &mut Vec<Craft>) {
        let Some(stage) = craft.vehicle.next_stage() else { return };
        let (system, whole) = (self.space.system, craft.situation(self.space.system, self.now));
        let (centre, bottom) = (craft.vehicle.mass().centre, craft.vehicle.structure().bounds[0].0.x);
        let departures = craft.vehicle.fire_stage();
        let mut released = Vec::new();
        if !departures.is_empty() {
            let (kept, leaving) = whole.rigid.separate(centre, craft.vehicle.mass(), &departures);
            let before = craft.motion.clone();
            // A launch mount keeps hold of whatever stands on it.
            let motion = |rigid: Rigid, vehicle: &Vehicle| match before {
                Motion::Resting(rest) if rest.clamped && vehicle.structure().bounds[0].0.x == bottom => {
                    Motion::Resting(rest)
                }
                _ => Motion::Flying(Flight::of(&Situation::new(whole.body, self.now, rigid))),
            };
            (craft.motion, craft.collider) = (motion(kept, &craft.vehicle), Collider::default());
            for (departure, rigid) in departures.into_iter().zip(leaving) {
                let (vehicle, structure) = (departure.vehicle.clone(), departure.vehicle.structure());
                let id = CraftId { piece: structure.root().number + 1, ..craft.id };
                let heaviest = structure
                    .parts()
                    .iter()
                    .max_by(|a, b| a.dry_mass.total_cmp(&b.dry_mass))
                    .unwrap_or(structure.root());
                let name = format!("{} {}", craft.name, heaviest.id);
                released.push(name.clone());
                pieces.push(Craft::new(
                    id,
                    name,
                    vehicle,
                    motion(rigid, &departure.vehicle),
                    Pilot::default(),
                    system,
                    self.now,
                ));
            }
        }
        self.note(craft, What::Stage { stage: stage + 1, released });
    }
}
