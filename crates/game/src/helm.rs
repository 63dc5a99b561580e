//! Flying the active craft: intents become orders, and only when they would change something.

use crate::clock::Clock;
use crate::cue::Cue;
use crate::intent::{Input, Intent};
use crate::screen::Screen;
use crate::session::{Opened, Session};
use bevy::prelude::*;
use std::collections::HashMap;
use worldline_craft::Operation;
use worldline_flight::Aim;
use worldline_pilot::{Bearing, Hold, Quarry};
use worldline_sim::{Craft, CraftId, Order, Target};

/// In metres: nearer than this to a craft that is the target, speed is measured from it.
const NEAR_TARGET: f64 = 20e3;

/// What speed and the navball's markers are measured against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Surface,
    Orbit,
    Target,
}

#[derive(Resource, Debug, Default)]
pub struct Helm {
    /// The player's choice, which overrides the one that altitude makes.
    chosen: Option<Reference>,
    /// As last asked for, since the flight was opened.
    stick: Option<[f64; 3]>,
    translation: Option<[f64; 3]>,
    /// Each craft's own.
    targets: HashMap<CraftId, Target>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Helm>().add_systems(Update, obey.in_set(Input::Obey));
}

impl Reference {
    /// The same hold, with prograde and retrograde taken in this reference.
    pub fn adapt(self, hold: Hold) -> Hold {
        let ways = [Self::Surface, Self::Orbit, Self::Target].map(Self::ways);
        ways.iter().find_map(|ways| ways.iter().position(|way| *way == hold)).map_or(hold, |way| self.ways()[way])
    }

    /// Its prograde and retrograde.
    fn ways(self) -> [Hold; 2] {
        match self {
            Self::Surface => [Aim::SurfacePrograde, Aim::SurfaceRetrograde].map(Hold::Aim),
            Self::Orbit => [Aim::Prograde, Aim::Retrograde].map(Hold::Aim),
            Self::Target => [Bearing::Prograde, Bearing::Retrograde].map(Hold::Target),
        }
    }
}

impl Helm {
    /// The active craft's, while that is still there and is not the body that the craft is at.
    pub fn target(&self, session: &Session) -> Option<Target> {
        self.targets.get(&session.active?).copied().filter(|target| match target {
            Target::Craft(id) => session.simulation.craft(*id).is_some_and(|craft| !craft.is_gone()),
            Target::Body(id) => session.craft().is_some_and(|craft| craft.center() != *id),
        })
    }

    /// The navball never disagrees with a hold that follows the velocity.
    pub fn reference(&self, session: &Session, craft: &Craft) -> Reference {
        let (situation, target) = (session.situation(craft), self.target(session));
        let bearing = target
            .filter(|target| matches!(target, Target::Craft(_)))
            .and_then(|target| session.simulation.bearing(craft, target));
        let natural = match bearing {
            _ if situation.local.altitude < (0.6 * situation.body.air_top()).max(10e3) => Reference::Surface,
            Some(bearing) if bearing.position.norm() < NEAR_TARGET => Reference::Target,
            _ => Reference::Orbit,
        };
        let held = [Reference::Surface, Reference::Orbit, Reference::Target]
            .into_iter()
            .find(|reference| reference.ways().contains(&craft.hold()));
        held.or(self.chosen).filter(|reference| *reference != Reference::Target || target.is_some()).unwrap_or(natural)
    }

    /// With the order that says what the target is, if the hold follows one.
    fn hold(&self, session: &Session, craft: &Craft, hold: Hold) -> Vec<Order> {
        let quarry = match self.target(session).filter(|_| matches!(hold, Hold::Target(_))) {
            Some(Target::Body(body)) => Some(Quarry::Body(body)),
            Some(Target::Craft(id)) => session.simulation.craft(id).map(|other| Quarry::Craft(other.name.clone())),
            None if matches!(hold, Hold::Target(_)) => return vec![Order::Hold(Hold::Attitude)],
            None => None,
        };
        let changes = hold != craft.hold() || craft.follows_plan();
        quarry.map(Order::Target).into_iter().chain(changes.then_some(Order::Hold(hold))).collect()
    }

    fn orders(&mut self, intent: &Intent, session: &Session, craft: &Craft) -> Vec<Order> {
        let (lever, live) = (craft.throttle_lever(), craft.is_controllable());
        let throttle = |to: f64| (to != lever).then_some(Order::Throttle(to));
        let order = match *intent {
            Intent::Stage if craft.awaits_launch() => return vec![Order::TakeOver, Order::Stage],
            Intent::Stage => craft.vehicle.next_stage().map(|_| Order::Stage),
            Intent::Throttle(to) => throttle(to),
            Intent::MoveThrottle(by) => throttle((lever + by).clamp(0.0, 1.0)),
            Intent::Stick(axes) => {
                moved(&mut self.stick, axes, craft.stick()).then_some(Order::Stick(axes)).filter(|_| live)
            }
            Intent::Translate(axes) => moved(&mut self.translation, axes, craft.translation())
                .then_some(Order::Translate(axes))
                .filter(|_| live),
            Intent::Switch(ref parts) => Some(Order::Operate(Operation::switch(parts, !craft.is_switched(parts)))),
            Intent::Abort => Some(Order::Operate(Operation::Abort)),
            Intent::Hold(to @ Hold::Aim(_)) => {
                return self.hold(session, craft, self.reference(session, craft).adapt(to));
            }
            Intent::Hold(to) => return self.hold(session, craft, to),
            Intent::ToggleHold => Some(Order::Hold(if craft.hold() == Hold::Off { Hold::Attitude } else { Hold::Off })),
            Intent::ToggleReference => {
                let other = match self.reference(session, craft) {
                    Reference::Surface => Reference::Orbit,
                    Reference::Orbit if self.target(session).is_some() => Reference::Target,
                    _ => Reference::Surface,
                };
                self.chosen = Some(other);
                return Some(other.adapt(craft.hold()))
                    .filter(|to| *to != craft.hold())
                    .map_or(Vec::new(), |to| self.hold(session, craft, to));
            }
            Intent::Target(target) => {
                self.targets.remove(&craft.id);
                self.targets.extend(target.map(|target| (craft.id, target)));
                return if live && matches!(craft.hold(), Hold::Target(_)) {
                    self.hold(session, craft, craft.hold())
                } else {
                    Vec::new()
                };
            }
            Intent::TogglePlan if craft.follows_plan() => Some(Order::TakeOver),
            Intent::TogglePlan => Some(Order::HandBack),
            _ => None,
        };
        order.into_iter().collect()
    }

    /// As [`Self::orders`], knowing of the next burn; or else why it cannot be done.
    fn weigh(&mut self, intent: &Intent, session: &Session, cue: &Cue, paused: bool) -> Result<Vec<Order>, String> {
        let Some(craft) = session.craft() else { return Ok(Vec::new()) };
        Ok(match (intent, &cue.0) {
            (Intent::TogglePlan, _) if craft.pilot.remaining().is_empty() => {
                return Err(format!("{} has no plan left to fly", craft.name));
            }
            (Intent::TogglePlan, _) if paused && craft.awaits_launch() => vec![Order::HandBack],
            (Intent::TogglePlan, Some(burn)) if cue.is_begun() => {
                vec![Order::Replan(burn.rest_of_plan(craft, &session.situation(craft))), Order::HandBack]
            }
            (Intent::HoldBurn, Some(burn)) => vec![Order::TakeOver, Order::Hold(Hold::Along(burn.direction))],
            (Intent::HoldBurn, None) => return Err("The plan's next step is not a burn".into()),
            (Intent::Hold(Hold::Target(_)), _) if self.target(session).is_none() => {
                return Err("There is no target: click one on the map".into());
            }
            _ => self.orders(intent, session, craft),
        })
    }
}

/// Hands that keep still must not undo what a plan has set, nor an order that is being followed again after a rewind.
fn moved(last: &mut Option<[f64; 3]>, asked: [f64; 3], present: [f64; 3]) -> bool {
    last.replace(asked) != Some(asked) && asked != present
}

fn obey(
    mut intents: MessageReader<Intent>,
    mut opened: MessageReader<Opened>,
    mut helm: ResMut<Helm>,
    mut session: ResMut<Session>,
    mut clock: ResMut<Clock>,
    mut screen: ResMut<Screen>,
    cue: Res<Cue>,
) {
    if opened.read().count() > 0 {
        *helm = Helm { targets: std::mem::take(&mut helm.targets), ..default() };
    }
    // A craft that holds a burn follows it when it is edited.
    let edited = |craft: &Craft| matches!((craft.hold(), &cue.0), (Hold::Along(held), Some(burn)) if held.angle_to(burn.direction) > 0.005);
    let again = session.craft().filter(|craft| !craft.follows_plan() && edited(craft)).map(|_| &Intent::HoldBurn);
    for intent in intents.read().chain(again) {
        if matches!(intent, Intent::Open(_)) {
            helm.targets.clear();
        }
        let outcome = helm.weigh(intent, &session, &cue, clock.paused).and_then(|orders| {
            // Staging, or handing over to the plan, is a wish to get on.
            clock.paused &= !orders.iter().any(|order| matches!(order, Order::Stage | Order::HandBack));
            if orders
                .iter()
                .any(|order| matches!(order, Order::Stage | Order::Throttle(_) | Order::Stick(_) | Order::Translate(_)))
            {
                clock.slow_for_hands();
            }
            orders.into_iter().try_for_each(|order| session.order(order))
        });
        outcome.unwrap_or_else(|refusal| screen.notify(refusal));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interface::navball;
    use crate::session::tests::{open, wait};
    use worldline_flight::Situation;
    use worldline_sim::report::Elements;

    /// A player who looks at the instruments five times a second.
    struct Player(Session, Helm);

    impl Player {
        fn press(&mut self, intent: Intent) {
            let craft = self.0.craft().unwrap();
            for order in self.1.orders(&intent, &self.0, craft) {
                self.0.order(order).unwrap();
            }
        }

        fn sees(&self, condition: impl Fn(&Craft, &Situation) -> bool) -> bool {
            let craft = self.0.craft().unwrap();
            assert!(craft.is_controllable() && self.0.simulation.now() < self.0.simulation.end());
            condition(craft, &self.0.situation(craft))
        }

        fn until(&mut self, condition: impl Fn(&Craft, &Situation) -> bool) {
            while !self.sees(&condition) {
                wait(&mut self.0, 0.2);
            }
        }

        /// Taps W or S, which is good for half a degree, if the pitch is not as wanted.
        fn pitch_toward(&mut self, wanted_deg: f64) -> bool {
            let off = wanted_deg - navball::heading_and_pitch(&self.0.situation(self.0.craft().unwrap())).1;
            for stick in [if off.abs() > 0.5 { off.signum() } else { 0.0 }, 0.0, 0.0] {
                self.press(Intent::Stick([0.0, stick, 0.0]));
                wait(&mut self.0, 0.1);
            }
            off.abs() <= 0.5
        }
    }

    fn fly_as_the_help_card_says(turn_deg: f64) -> Elements {
        let mut player = Player(open("orbit", true), Helm::default());
        player.press(Intent::Stage);
        player.until(|_, at| at.surface_velocity().norm() > 60.0);
        while !player.pitch_toward(turn_deg) {}
        player.until(|_, at| at.rigid.nose().angle_to(at.surface_velocity()).to_degrees() < 1.0);
        player.press(Intent::Hold(Hold::Aim(Aim::Prograde)));
        player.until(|craft, _| !craft.vehicle.can_thrust());
        player.press(Intent::Stage);
        player.press(Intent::Hold(Hold::Attitude));
        while player.sees(|_, at| Elements::of(at).apoapsis_altitude_km < Some(190.0)) {
            player.pitch_toward(30.0);
        }
        while player.sees(|_, at| Elements::of(at).periapsis_altitude_km < 140.0) {
            if player.sees(|craft, at| !at.in_air() && craft.vehicle.stages_fired() == 2) {
                player.press(Intent::Stage);
            }
            if player.sees(|_, at| at.rigid.state.velocity.norm() > 7400.0) {
                player.press(Intent::Throttle(0.4));
            }
            let sinking = player.sees(|_, at| at.surface_velocity().dot(at.local.up) < 0.0);
            player.pitch_toward(if sinking { 10.0 } else { 0.0 });
        }
        player.press(Intent::Throttle(0.0));
        wait(&mut player.0, 1.0);
        assert!(player.sees(|craft, _| !craft.follows_plan()));
        Elements::of(&player.0.situation(player.0.craft().unwrap()))
    }

    #[test]
    fn the_help_cards_way_to_orbit_forgives_a_rough_turn() {
        for turn_deg in [81.0, 84.0, 88.0] {
            let orbit = fly_as_the_help_card_says(turn_deg);
            // Clear of the air, and within what is called low orbit.
            let low = orbit.periapsis_altitude_km > 140.0 && orbit.apoapsis_altitude_km.is_some_and(|km| km < 2000.0);
            assert!(low, "from a turn to {turn_deg}°: {orbit}");
        }
    }

    #[test]
    fn controls_that_do_not_move_send_no_orders() {
        let mut player = Player(open("orbit", false), Helm::default());
        for intent in [Intent::Stick([0.0; 3]), Intent::Throttle(1.0), Intent::MoveThrottle(0.1)] {
            player.press(intent);
        }
        assert!(player.0.simulation.orders().is_empty());
    }
}
