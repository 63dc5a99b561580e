//! One craft, or one piece of one, and how to read its state at any instant.

use crate::{Event, Guest, Order};
use serde::{Deserialize, Serialize};
use worldline_craft::{MassProperties, Vehicle};
use worldline_flight::{Burnt, Coast, Collider, Controls, Local, Rest, Rigid, Situation, Space, Steady, fly};
use worldline_orbit::{BodyId, Instant, State};
use worldline_pilot::Pilot;
use worldline_planet::{Body, System};

/// A piece's id comes from its launch and its own root part, never from the order in which pieces appear.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CraftId {
    /// The craft's place in the scenario.
    pub launch: u32,
    /// Zero for the piece that keeps the name.
    pub piece: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Resting,
    Coasting,
    Flying,
    Destroyed,
    Recovered,
}

/// `V` is other than [`Vehicle`] only while a save is being read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Craft<V = Vehicle> {
    pub id: CraftId,
    pub name: String,
    /// As of the last tick.
    pub vehicle: V,
    pub pilot: Pilot,
    /// For the tick under way.
    pub controls: Controls,
    /// Payloads and docked craft.
    #[serde(default)]
    pub guests: Vec<Guest>,
    pub(crate) motion: Motion,
    /// How it may turn on rails; `None` while the pilot is steering or thrusting.
    pub(crate) steady: Option<Steady>,
    /// When the pilot must next be asked.
    pub(crate) wake: Option<Instant>,
    pub(crate) inbox: Vec<Order>,
    pub(crate) journal: Journal,
    #[serde(skip)]
    pub(crate) collider: Collider,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Motion {
    Resting(Rest),
    Coasting(Coast),
    Flying(Flight),
    /// Or recovered. As it was at its last instant.
    Destroyed(Flight),
}

/// A rigid body at one tick.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Flight {
    pub center: BodyId,
    pub at: Instant,
    pub rigid: Rigid,
    pub local: Local,
}

/// What must be remembered from tick to tick in order to log events.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Journal {
    /// By the engines, in the tick just ended.
    pub burnt: Burnt,
    /// The delta-v of the burn under way.
    pub burn: Option<f64>,
    pub in_air: bool,
    pub in_water: bool,
    /// From a touchdown, or the start, until lift-off.
    pub landed: bool,
    /// How many ticks it has lain almost still against something.
    pub calm_ticks: u32,
    /// Whether another craft bore on it while it came to rest.
    pub propped: bool,
    /// Of dynamic pressure, of heating and of deceleration.
    pub peak: Peak,
    pub heat_peak: Peak,
    pub braking_peak: Peak,
    /// When the vehicle's heat and charge were last brought up to date.
    pub upkept: Option<Instant>,
    pub recovered: bool,
}

impl Journal {
    pub fn forget_peaks(&mut self) {
        (self.peak, self.heat_peak, self.braking_peak) = Default::default();
    }
}

/// The search for the greatest value in one pass through the air.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Peak {
    #[default]
    Unseen,
    SoFar(f64, Box<Event>),
    Logged,
}

/// A craft at one instant, which need not be on a tick.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    /// For a destroyed craft, that of its last instant.
    pub situation: Situation<'a>,
    pub mass: MassProperties,
}

impl Flight {
    pub fn of(situation: &Situation) -> Self {
        Self { center: situation.body.id, at: situation.now, rigid: situation.rigid, local: situation.local }
    }

    pub fn situation<'a>(&self, system: &'a System) -> Situation<'a> {
        Situation::with(system.body(self.center), self.at, self.rigid, self.local)
    }

    /// The motion `seconds` on, if nothing touches, draining `vehicle` on the way.
    pub fn flown(&self, space: Space, vehicle: &mut Vehicle, controls: &Controls, seconds: f64) -> (Rigid, Burnt) {
        let (body, mut rigid) = (space.system.body(self.center), self.rigid);
        let perturbation = space.perturbation(body, self.at, rigid.state, self.local.altitude, vehicle);
        let burnt = fly(body, &self.local, perturbation, &mut rigid, vehicle, controls, seconds);
        (rigid, burnt)
    }
}

impl<V> Craft<V> {
    pub(crate) fn try_map_vehicle<W>(self, change: impl FnOnce(V) -> Option<W>) -> Option<Craft<W>> {
        let Self { id, name, vehicle, pilot, controls, guests, motion, steady, wake, inbox, journal, collider } = self;
        Some(Craft {
            id,
            name,
            vehicle: change(vehicle)?,
            pilot,
            controls,
            guests,
            motion,
            steady,
            wake,
            inbox,
            journal,
            collider,
        })
    }

    pub fn status(&self) -> Status {
        match self.motion {
            Motion::Resting(_) => Status::Resting,
            Motion::Coasting(_) => Status::Coasting,
            Motion::Flying(_) => Status::Flying,
            Motion::Destroyed(_) if self.journal.recovered => Status::Recovered,
            Motion::Destroyed(_) => Status::Destroyed,
        }
    }

    /// Whether it is destroyed or recovered.
    pub fn is_gone(&self) -> bool {
        matches!(self.motion, Motion::Destroyed(_))
    }

    /// The body whose sphere of influence it was in at the last tick.
    pub fn center(&self) -> BodyId {
        match &self.motion {
            Motion::Resting(rest) => rest.center,
            Motion::Coasting(coast) => coast.center,
            Motion::Flying(flight) | Motion::Destroyed(flight) => flight.center,
        }
    }

    /// Whether a launch mount is holding it.
    pub fn is_clamped(&self) -> bool {
        matches!(self.motion, Motion::Resting(Rest { clamped: true, .. }))
    }
}

impl Craft {
    pub(crate) fn new(
        id: CraftId,
        name: String,
        vehicle: Vehicle,
        motion: Motion,
        pilot: Pilot,
        system: &System,
        now: Instant,
    ) -> Self {
        let (controls, guests, inbox, journal, collider) = Default::default();
        let mut craft = Self {
            id,
            name,
            vehicle,
            pilot,
            controls,
            guests,
            motion,
            steady: Some(Steady::Free),
            wake: Some(now),
            inbox,
            journal,
            collider,
        };
        craft.journal.in_air = craft.situation(system, now).in_air();
        craft.journal.landed = craft.status() == Status::Resting;
        craft.journal.upkept = Some(now);
        craft
    }

    /// Whether it can take orders.
    pub fn is_controllable(&self) -> bool {
        self.vehicle.structure().has_command && !self.is_gone()
    }

    /// Lets it fly on from wherever its rest or its coast has it at this tick.
    pub(crate) fn set_flying(&mut self, system: &System, tick: Instant) {
        self.motion = Motion::Flying(Flight::of(&self.situation(system, tick)));
    }

    /// Whether it is in one long step of a gentle burn.
    pub fn is_cruising(&self) -> bool {
        matches!(self.motion, Motion::Coasting(Coast { cruise: Some(_), .. }))
    }

    /// Whether it is moving itself, or its legs.
    pub(crate) fn stirs(&self) -> bool {
        self.controls.propels(&self.vehicle) || self.vehicle.gear_is_moving()
    }

    /// Whether every tick changes it.
    pub fn is_ticking(&self) -> bool {
        match self.motion {
            Motion::Flying(_) => true,
            Motion::Resting(_) => self.controls.thrusts(&self.vehicle),
            Motion::Coasting(_) | Motion::Destroyed(_) => false,
        }
    }

    /// The first instant at which something changes for a craft that does not tick.
    pub(crate) fn due(&self) -> Option<Instant> {
        match &self.motion {
            Motion::Coasting(Coast { end: Some((end, _)), .. }) => Some(self.wake.map_or(*end, |wake| wake.min(*end))),
            Motion::Destroyed(_) => None,
            _ => self.wake,
        }
    }

    pub(crate) fn body<'a>(&self, system: &'a System) -> &'a Body {
        system.body(self.center())
    }

    /// `tick` must be the present one if the craft is flying.
    pub(crate) fn state(&self, system: &System, tick: Instant) -> State {
        match &self.motion {
            Motion::Coasting(coast) => coast.state_at(tick),
            _ => self.rigid(system, tick).state,
        }
    }

    /// `tick` must be the present one if the craft is flying.
    pub(crate) fn rigid(&self, system: &System, tick: Instant) -> Rigid {
        match &self.motion {
            Motion::Resting(rest) => rest.rigid_at(self.body(system), &self.vehicle, tick),
            Motion::Coasting(coast) => coast.rigid_at(tick),
            Motion::Flying(flight) | Motion::Destroyed(flight) => flight.rigid,
        }
    }

    /// `tick` must be the present one if the craft is flying.
    pub(crate) fn situation<'a>(&self, system: &'a System, tick: Instant) -> Situation<'a> {
        match &self.motion {
            Motion::Flying(flight) | Motion::Destroyed(flight) => flight.situation(system),
            _ => Situation::new(self.body(system), tick, self.rigid(system, tick)),
        }
    }

    /// Reading never changes the craft: a flying one is flown on from its last tick as a copy.
    pub(crate) fn snapshot<'a>(&self, space: Space<'a>, now: Instant) -> Snapshot<'a> {
        let mut mass = *self.vehicle.mass();
        let situation = match &self.motion {
            Motion::Flying(flight) if flight.at < now => {
                let mut vehicle = self.vehicle.clone();
                let (rigid, _) = flight.flown(space, &mut vehicle, &self.controls, now.seconds_since(flight.at));
                mass = *vehicle.mass();
                Situation::new(self.body(space.system), now, rigid)
            }
            Motion::Coasting(coast) => {
                let coast = coast.current(space, &self.vehicle, now);
                mass.mass = coast.cruise.map_or(mass.mass, |cruise| cruise.mass_at(now));
                Situation::new(space.system.body(coast.center), now, coast.rigid_at(now))
            }
            _ => self.situation(space.system, now),
        };
        Snapshot { situation, mass }
    }
}
