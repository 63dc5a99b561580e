//! What a cockpit shows that no one field of the state holds. Nothing here changes anything.

use crate::{Craft, CraftId, Order, Simulation, Status, Target};
use std::collections::BTreeSet;
use worldline_craft::{Operation, Wheel};
use worldline_flight::capture;
use worldline_flight::control_load;
use worldline_orbit::{Hull, State, Vector};
use worldline_pilot::Hold;

/// How a craft's port lies to another's, in the axes of its own: out of its face, right and down.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Docking {
    /// To the other port.
    pub offset: Vector<Hull>,
    /// Of its own port, from the other.
    pub velocity: Vector<Hull>,
    pub misalignment: f64,
}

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

    /// Forward, right and down.
    pub fn translation(&self) -> [f64; 3] {
        let ordered = self.last_order(|order| if let Order::Translate(axes) = order { Some(*axes) } else { None });
        ordered.unwrap_or(self.pilot.manual().translate.to_array())
    }

    /// Whether the part, action group or class of this name is on.
    pub fn is_switched(&self, name: &str) -> bool {
        let ordered = self.last_order(|order| match order {
            Order::Operate(Operation::Switch { parts, on }) if parts == name => Some(*on),
            _ => None,
        });
        ordered.unwrap_or_else(|| self.vehicle.is_on(name))
    }

    /// Whether it has anything of this name to switch.
    pub fn can_switch(&self, name: &str) -> bool {
        if name == "brakes" {
            self.wheels().any(|wheel| wheel.brake > 0.0)
        } else {
            !self.vehicle.sets_called(name).is_empty()
        }
    }

    /// Whether [`Order::Translate`] would move it, by thrusters or by wheels.
    pub fn can_translate(&self) -> bool {
        self.is_switched("rcs") || self.wheels().any(|wheel| wheel.motor > 0.0)
    }

    fn wheels(&self) -> impl Iterator<Item = Wheel> {
        let structure = self.vehicle.structure();
        (0..structure.sets().len()).filter_map(|set| structure.sample_of(set).gear()?.wheel)
    }

    /// In order of name.
    pub fn action_groups(&self) -> Vec<&str> {
        let structure = self.vehicle.structure();
        let own =
            (0..structure.sets().len()).filter(|set| structure.sets()[*set].own).map(|set| structure.sample_of(set));
        own.flat_map(|part| &part.groups).map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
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
    /// What the text of a step is read against.
    pub fn step_context(&self) -> worldline_pilot::form::Context<'_> {
        worldline_pilot::form::Context { system: self.system(), start: self.start() }
    }

    /// Where the target is from the craft, and how it moves from it.
    pub fn bearing(&self, craft: &Craft, target: Target) -> Option<State> {
        let own = self.snapshot(craft).situation;
        let (center, state) = match target {
            Target::Body(id) => (self.system().get(id)?.id, State::ZERO),
            Target::Craft(id) => {
                let other = self.snapshot(self.craft(id).filter(|other| !other.is_gone())?).situation;
                (other.body.id, other.rigid.state)
            }
        };
        Some(self.system().state(center, own.body.id, self.now()) + state - own.rigid.state)
    }

    /// `None` unless the two have ports that fit.
    pub fn docking(&self, craft: &Craft, other: CraftId) -> Option<Docking> {
        let other = self.craft(other).filter(|other| !other.is_gone() && other.center() == craft.center())?;
        let [own, theirs] = [craft, other].map(|craft| self.snapshot(craft).situation.rigid);
        let [port, berth] = capture::nearest_pair([(&own, &craft.vehicle), (&theirs, &other.vehicle)])?;
        let (axes, apart) =
            ((own.attitude * craft.vehicle.structure().parts()[port.part].turn).inverse(), berth.state - port.state);
        Some(Docking {
            offset: axes * apart.position,
            velocity: axes * -apart.velocity,
            misalignment: port.axis.angle_to(-berth.axis),
        })
    }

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
