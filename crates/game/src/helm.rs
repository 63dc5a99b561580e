//! Flying the active craft: intents become orders, and only when they would change something.

use crate::clock::Clock;
use crate::intent::{Input, Intent};
use crate::screen::Screen;
use crate::session::{Opened, Session};
use bevy::prelude::*;
use worldline_flight::{Aim, Situation};
use worldline_pilot::Hold;
use worldline_sim::{Craft, Order};

/// What speed and the navball's markers are measured against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Surface,
    Orbit,
}

#[derive(Resource, Debug, Default)]
pub struct Helm {
    /// The player's choice, which overrides the one that altitude makes.
    chosen: Option<Reference>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Helm>().add_systems(Update, obey.in_set(Input::Obey));
}

impl Reference {
    /// The same hold, with prograde and retrograde taken in this reference.
    pub fn adapt(self, hold: Hold) -> Hold {
        let Hold::Aim(aim) = hold else { return hold };
        Hold::Aim(match (self, aim) {
            (Self::Surface, Aim::Prograde) => Aim::SurfacePrograde,
            (Self::Surface, Aim::Retrograde) => Aim::SurfaceRetrograde,
            (Self::Orbit, Aim::SurfacePrograde) => Aim::Prograde,
            (Self::Orbit, Aim::SurfaceRetrograde) => Aim::Retrograde,
            _ => aim,
        })
    }
}

impl Helm {
    /// The navball never disagrees with a hold that follows the velocity.
    pub fn reference(&self, craft: &Craft, situation: &Situation) -> Reference {
        let low = situation.local.altitude < (0.6 * situation.body.air_top()).max(10e3);
        match craft.hold() {
            Hold::Aim(Aim::SurfacePrograde | Aim::SurfaceRetrograde) => Reference::Surface,
            Hold::Aim(Aim::Prograde | Aim::Retrograde) => Reference::Orbit,
            _ => self.chosen.unwrap_or(if low { Reference::Surface } else { Reference::Orbit }),
        }
    }

    fn orders(&mut self, intent: &Intent, craft: &Craft, situation: &Situation) -> Vec<Order> {
        let (lever, reference) = (craft.throttle_lever(), self.reference(craft, situation));
        let throttle = |to: f64| (to != lever).then_some(Order::Throttle(to));
        let hold = |to: Hold| (to != craft.hold() || craft.follows_plan()).then_some(Order::Hold(to));
        let order = match *intent {
            Intent::Stage if craft.awaits_launch() => return vec![Order::TakeOver, Order::Stage],
            Intent::Stage => craft.vehicle.next_stage().map(|_| Order::Stage),
            Intent::Throttle(to) => throttle(to),
            Intent::MoveThrottle(by) => throttle((lever + by).clamp(0.0, 1.0)),
            Intent::Stick(axes) => (axes != craft.stick() && craft.is_controllable()).then_some(Order::Stick(axes)),
            Intent::Hold(to) => hold(reference.adapt(to)),
            Intent::ToggleHold => hold(if craft.hold() == Hold::Off { Hold::Attitude } else { Hold::Off }),
            Intent::ToggleReference => {
                let other = if reference == Reference::Orbit { Reference::Surface } else { Reference::Orbit };
                self.chosen = Some(other);
                Some(other.adapt(craft.hold())).filter(|to| *to != craft.hold()).map(Order::Hold)
            }
            Intent::TogglePlan if craft.follows_plan() => Some(Order::TakeOver),
            Intent::TogglePlan => Some(Order::HandBack),
            _ => None,
        };
        order.into_iter().collect()
    }
}

fn obey(
    mut intents: MessageReader<Intent>,
    mut opened: MessageReader<Opened>,
    mut helm: ResMut<Helm>,
    mut session: ResMut<Session>,
    mut clock: ResMut<Clock>,
    mut screen: ResMut<Screen>,
) {
    if opened.read().count() > 0 {
        *helm = Helm::default();
    }
    for intent in intents.read() {
        let Some(craft) = session.craft() else { continue };
        let on_hold = clock.paused && craft.awaits_launch();
        let orders = match intent {
            Intent::TogglePlan if craft.pilot.remaining().is_empty() => {
                screen.notify(format!("{} has no plan left to fly", craft.name));
                continue;
            }
            Intent::TogglePlan if on_hold => vec![Order::HandBack],
            _ => helm.orders(intent, craft, &session.situation(craft)),
        };
        // Staging, or handing over to the plan, is a wish to get on.
        clock.paused &= !orders.iter().any(|order| matches!(order, Order::Stage | Order::HandBack));
        if orders.iter().any(|order| matches!(order, Order::Stage | Order::Throttle(_) | Order::Stick(_))) {
            clock.slow_for_hands();
        }
        if let Err(refusal) = orders.into_iter().try_for_each(|order| session.order(order)) {
            screen.notify(refusal);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interface::navball;
    use crate::session::tests::{open, wait};
    use worldline_sim::report::Elements;

    /// A player who looks at the instruments five times a second.
    struct Player(Session, Helm);

    impl Player {
        fn press(&mut self, intent: Intent) {
            let craft = self.0.craft().unwrap();
            for order in self.1.orders(&intent, craft, &self.0.situation(craft)) {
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
