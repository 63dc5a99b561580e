//! What a cockpit shows that no one field of the state holds. Nothing here changes anything.

use crate::{Craft, Order, Simulation, Status};
use worldline_flight::control_load;
use worldline_pilot::Hold;

/// These count orders that wait for the next tick, so that a lever moves even while the clock is stopped.
impl Craft {
    /// Where the throttle stands, whoever set it.
    pub fn throttle_lever(&self) -> f64 {
        let ordered = self.last_order(|order| if let Order::Throttle(to) = order { Some(*to) } else { None });
        ordered.unwrap_or(self.controls.throttle)
    }

    pub fn hold(&self) -> Hold {
        let ordered = self.last_order(|order| if let Order::Hold(hold) = order { Some(*hold) } else { None });
        ordered.unwrap_or(self.pilot.manual().hold)
    }

    /// Roll, pitch and yaw, as the player left them.
    pub fn stick(&self) -> [f64; 3] {
        let ordered = self.last_order(|order| if let Order::Stick(axes) = order { Some(*axes) } else { None });
        ordered.unwrap_or(self.pilot.manual().stick.to_array())
    }

    pub fn follows_plan(&self) -> bool {
        let ordered = self.last_order(|order| match order {
            Order::TakeOver => Some(false),
            Order::HandBack => Some(!self.pilot.remaining().is_empty()),
            _ => None,
        });
        ordered.unwrap_or(self.pilot.is_flying_plan())
    }

    /// Whether it stands on its launch mount with no stage fired or asked for.
    pub fn awaits_launch(&self) -> bool {
        self.is_clamped() && self.vehicle.stages_fired() == 0 && !self.inbox.contains(&Order::Stage)
    }

    fn last_order<T>(&self, read: impl Fn(&Order) -> Option<T>) -> Option<T> {
        self.inbox.iter().rev().find_map(read)
    }
}

impl Simulation {
    /// What an accelerometer at the centre of mass reads: thrust and air in flight, and weight at rest.
    pub fn felt_acceleration(&self, craft: &Craft) -> f64 {
        let crate::Snapshot { situation, mass } = self.snapshot(craft);
        match craft.status() {
            Status::Resting => situation.weight(1.0),
            Status::Coasting | Status::Destroyed | Status::Recovered => 0.0,
            Status::Flying => {
                let (vehicle, controls) = (&craft.vehicle, craft.controls);
                let engines = control_load(vehicle, &controls, situation.ambient());
                (engines.force + situation.air_load(vehicle).force).norm() / mass.mass
            }
        }
    }
}
