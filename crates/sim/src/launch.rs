//! Putting craft into the world: at a scenario's start, or on a date set while it runs.

use crate::craft::{Flight, Motion};
use crate::proximity::{self, Link};
use crate::scenario::Origin;
use crate::state::State;
use crate::{Craft, CraftId, Event, What};
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;
use worldline_craft::{Design, Vehicle};
use worldline_flight::{Aim, Rest, Rigid, Situation, TICK};
use worldline_input::unknown;
use worldline_orbit::{BodyId, Elements, Inertial, Instant, Rotation, Vector};
use worldline_pilot::{Hold, Pilot, Step};
use worldline_planet::{Departure, Place, Site, System};

/// In a fleet of up to this many launches, every pair on rails is watched for a meeting.
pub(crate) const SCREENED_FLEET: usize = 32;
/// In metres.
const PAD_SPACING: f64 = 200.0;
/// A site's pads stand in a square this many to a side.
const PADS_ACROSS: i32 = 7;

/// A flight that is to begin on a date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub name: String,
    /// Stored whole, so that it outlives its file.
    pub design: Design,
    pub start: Start,
    /// When the craft appears and its plan begins. One that has passed means at once.
    pub date: Instant,
    pub plan: Vec<Step>,
}

/// Where a scheduled flight begins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// On the first of that site's pads that is free on the day.
    Site(String),
    /// On its own legs or wheels, facing `heading` clockwise from north.
    Ground { body: BodyId, latitude: f64, longitude: f64, heading: f64 },
    /// At periapsis, on the ascending node. The apsides are altitudes, and the inclination is to the equator of date.
    Orbit { body: BodyId, periapsis: f64, apoapsis: f64, inclination: f64 },
}

/// A launch whose date has not come, with the number that its craft will have.
pub(crate) type Pending = (u32, Arc<Launch>);

/// A site's pads, nearest to its own place first.
pub(crate) fn pads_at<'a>(system: &'a System, site: &'a Site) -> impl Iterator<Item = Place> + 'a {
    let side = -(PADS_ACROSS / 2)..=PADS_ACROSS / 2;
    let mut grid: Vec<_> = side.clone().flat_map(|east| side.clone().map(move |north| (east, north))).collect();
    grid.sort_by_key(|(east, north)| (east * east + north * north, east.abs()));
    let body = system.body(site.body);
    grid.into_iter().filter_map(move |(east, north)| {
        let offset = (site.place.east() * f64::from(east) + site.place.north() * f64::from(north)) * PAD_SPACING;
        let place = body.shape.place(body.shape.position(site.place) + offset);
        let ground = body.terrain.at(place.up());
        let level = ground.water.is_none() && (ground.height - body.terrain.at(site.place.up()).height).abs() < 0.5;
        level.then_some(Place { altitude: ground.height, ..place })
    })
}

impl Launch {
    /// Refuses one that no simulation could take. A scenario's launches must have passed this.
    pub fn check(&self, system: &System) -> Result<(), String> {
        crate::order::check_name(&self.name)?;
        self.start.check(system)?;
        system.check_covers(self.date, self.date)?;
        let can_fly = self.design.structure.has_command || self.plan.is_empty();
        can_fly.then_some(()).ok_or("this design has no command part to fly its plan".into())
    }
}

impl Start {
    /// Which way an ascent from here heads, unless its step says.
    pub fn departure(&self, system: &System) -> Departure {
        let site = if let Self::Site(name) = self { system.sites().get(name) } else { None };
        site.map(|site| site.departure).unwrap_or_default()
    }

    /// Unless it is a site's.
    pub(crate) fn body(&self) -> Option<BodyId> {
        if let Self::Ground { body, .. } | Self::Orbit { body, .. } = self { Some(*body) } else { None }
    }

    pub(crate) fn check(&self, system: &System) -> Result<(), String> {
        let body = |id: BodyId| system.get(id).ok_or_else(|| format!("there is no body with NAIF id {id}"));
        match *self {
            Self::Site(ref name) if !system.sites().contains_key(name) => {
                Err(unknown("site", name, system.sites().keys()))
            }
            Self::Site(_) => Ok(()),
            Self::Ground { body: id, latitude, longitude, heading } => match body(id)? {
                body if !body.solid => Err(format!("{} has no ground to stand on", body.title)),
                _ if latitude.abs() <= FRAC_PI_2 && (longitude + heading).is_finite() => Ok(()),
                _ => Err("a latitude lies between −90 deg and 90 deg".into()),
            },
            Self::Orbit { body: id, periapsis, apoapsis, inclination } => {
                let body = body(id)?;
                let [lowest, highest] = [body.outer_radius(), body.soi].map(|r| r - body.shape.equatorial_radius());
                if lowest >= highest {
                    Err(format!("{} is too small to orbit", body.title))
                } else if !(lowest <= periapsis && periapsis <= apoapsis && apoapsis < highest.min(1e16)) {
                    let (title, lowest, highest) = (&body.title, (lowest / 1e3).ceil(), highest / 1e3);
                    Err(format!("an orbit of {title} lies from {lowest} km to {highest:.0} km up, periapsis first"))
                } else if !(0.0..=PI).contains(&inclination) {
                    Err("an inclination lies from 0 deg to 180 deg".into())
                } else {
                    Ok(())
                }
            }
        }
    }
}

impl Craft {
    pub(crate) fn starting(
        launch: u32,
        name: String,
        mut vehicle: Vehicle,
        origin: Origin,
        plan: Vec<Step>,
        system: &System,
        now: Instant,
    ) -> Box<Self> {
        let (motion, pilot) = match origin {
            Origin::Pad(body, place) => (
                Motion::Resting(Rest::on_pad(system.body(body), place, &vehicle)),
                Pilot::new(plan, 1.0, Hold::Attitude),
            ),
            Origin::Ground(body, place, heading) => {
                // Having no gear is no fault.
                vehicle.switch("gear", true).ok();
                vehicle.move_gear(f64::INFINITY);
                let body = system.body(body);
                let rigid = Rest::on_ground(body, place, heading, &vehicle).rigid_at(body, &vehicle, now);
                (Motion::Flying(Flight::of(&Situation::new(body, now, rigid))), Pilot::new(plan, 0.0, Hold::Attitude))
            }
            Origin::Moving(body, rigid) => (
                Motion::Flying(Flight::of(&Situation::new(system.body(body), now, rigid))),
                Pilot::new(plan, 0.0, Hold::Off),
            ),
        };
        let mut craft = Box::new(Self::new(CraftId { launch, piece: 0 }, name, vehicle, motion, pilot, system, now));
        craft.journal.landed |= matches!(origin, Origin::Ground(..));
        craft
    }
}

/// The site among whose pads that place lies, with its name.
pub(crate) fn site_at(system: &System, body: BodyId, place: Place) -> Option<(&String, &Site)> {
    let shape = system.body(body).shape;
    let distance = |site: &Site| (shape.position(site.place) - shape.position(place)).norm();
    let near = |site: &Site| site.body == body && distance(site) < PAD_SPACING * f64::from(PADS_ACROSS);
    system.sites().iter().filter(|(_, site)| near(site)).min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
}

impl State {
    /// The tick after which the craft appears. On the ground that is one early, so that it can lift off on its date.
    fn rollout_tick(&self, launch: &Launch) -> Instant {
        let on_ground = !matches!(launch.start, Start::Orbit { .. });
        if on_ground { self.tick_after(launch.date) - TICK } else { self.tick_before(launch.date) }
    }

    pub(crate) fn next_rollout(&self) -> Option<Instant> {
        self.launches.iter().map(|(_, launch)| self.rollout_tick(launch)).min()
    }

    /// Brings in the launches whose time has come.
    pub(crate) fn roll_out(&mut self, system: &System) -> Vec<Event> {
        let mut events = Vec::new();
        let is_due = |state: &Self, launch: &Launch| state.rollout_tick(launch) <= state.now;
        while let Some(index) = self.launches.iter().position(|(_, launch)| is_due(self, launch)) {
            let (number, launch) = self.launches.remove(index);
            events.push(self.bring_in(number, &launch, system));
        }
        events
    }

    fn bring_in(&mut self, number: u32, launch: &Launch, system: &System) -> Event {
        let (now, id) = (self.tick_before(self.now), CraftId { launch: number, piece: 0 });
        let event = |center, place, what| Event { time: self.now, craft: id, what, center, place, surface_speed: 0.0 };
        let (origin, pad) = match self.origin_for(&launch.start, system) {
            Ok(found) => found,
            Err((body, place, reason)) => return event(body, place, What::PlanFailed { reason }),
        };
        let (name, plan) = (launch.name.clone(), launch.plan.clone());
        let craft = Craft::starting(number, name, launch.design.vehicle(), origin, plan, system, now);
        let place = if let Origin::Pad(_, place) = origin { place } else { craft.situation(system, now).place() };
        let event = event(craft.center(), place, What::Rollout { pad });

        // Craft that begin inside each other cannot collide until they have drawn clear.
        for other in self.craft.iter().filter(|other| proximity::can_link(system, other, &craft)) {
            let [one, two] = [other, &craft].map(|craft| (&**craft, craft.state(system, now)));
            let pair = [other.id.min(id), other.id.max(id)];
            if proximity::relative(system, now, one, two).position.norm() < proximity::clearance(other, &craft)
                && let Err(place) = proximity::find(&self.links, pair)
            {
                self.links.insert(place, Link { pair, parting: true });
            }
        }
        for waiting in self.craft.iter_mut().filter(|other| other.pilot.awaits(&launch.name, false)) {
            waiting.wake = Some(now);
        }
        self.craft.insert(self.craft.partition_point(|other| other.id < id), craft);
        self.screen_all &= self.craft.iter().filter(|craft| craft.id.piece == 0).count() <= SCREENED_FLEET;
        event
    }

    /// With the pad's number, if it is on one; or else where it should have been, and why it cannot be.
    fn origin_for(&self, start: &Start, system: &System) -> Result<(Origin, Option<usize>), (BodyId, Place, String)> {
        let now = self.tick_before(self.now);
        match *start {
            Start::Site(ref name) => {
                let nowhere = Place { latitude: 0.0, longitude: 0.0, altitude: 0.0 };
                let site =
                    system.sites().get(name).ok_or((BodyId::SUN, nowhere, format!("there is no site {name}")))?;
                let free =
                    pads_at(system, site).zip(1..).find(|(pad, _)| self.occupant(system, site.body, *pad).is_none());
                let full = || (site.body, site.place, format!("every pad at {} is taken", site.title));
                free.map(|(place, number)| (Origin::Pad(site.body, place), Some(number))).ok_or_else(full)
            }
            Start::Ground { body, latitude, longitude, heading } => {
                let place = Place { latitude, longitude, altitude: 0.0 };
                let place = Place { altitude: system.body(body).terrain.at(place.up()).surface(), ..place };
                match self.occupant(system, body, place) {
                    Some(other) => Err((body, place, format!("{} is standing there", other.name))),
                    None => Ok((Origin::Ground(body, place, heading), None)),
                }
            }
            Start::Orbit { body, periapsis, apoapsis, inclination } => {
                let about = system.body(body);
                let [low, high] = [periapsis, apoapsis].map(|altitude| altitude + about.shape.equatorial_radius());
                let elements = Elements::new(low, (high - low) / (high + low), [inclination, 0.0, 0.0, 0.0]);
                let pole = about.spin.at(now).north_pole();
                let node = Vector::X.across(pole).direction().unwrap_or(pole.any_normal());
                let state = Rotation::<Inertial, Inertial>::from_x_and_z(node, pole)
                    * elements.expect("the orbit was checked").state(about.mu);
                let attitude = Aim::Prograde.attitude(state, Vector::ZERO);
                Ok((Origin::Moving(body, Rigid { state, attitude, spin: Vector::ZERO }), None))
            }
        }
    }

    /// A craft that is on that pad, or not yet clear of it.
    fn occupant(&self, system: &System, body: BodyId, pad: Place) -> Option<&Craft> {
        let (now, about) = (self.tick_before(self.now), system.body(body));
        let spot = about.spin.at(now).inertial_from_fixed * about.shape.position(pad);
        let in_the_way = |craft: &&Craft| {
            let (apart, up) = (craft.state(system, now).position - spot, spot / spot.norm());
            apart.across(up).norm() < PAD_SPACING / 2.0 && apart.dot(up).abs() < 2.0 * PAD_SPACING
        };
        let here = |craft: &&Craft| craft.center() == body && !craft.is_gone();
        self.craft.iter().map(Box::as_ref).filter(here).find(in_the_way)
    }
}
