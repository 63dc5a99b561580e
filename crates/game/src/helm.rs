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
        if let Err(refusal) = orders.into_iter().try_for_each(|order| session.order(order)) {
            screen.notify(refusal);
        }
    }
}
