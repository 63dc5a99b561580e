//! What it would cost a craft to go to a neighbouring planet or moon, by date of departure and time of flight.

use crate::{Craft, Simulation};
use std::f64::consts::TAU;
use worldline_orbit::porkchop::Route;
use worldline_orbit::{BodyId, Instant};
use worldline_planet::{Body, System};

/// In metres above the air or the highest ground: the orbit that is left if the craft has none, and that is reached.
const LOW_ORBIT: f64 = 100e3;

/// The transfers from one body to another that has the same parent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Windows {
    route: Route,
    /// The gravitational parameter of each body, and the radius of a circular orbit about it.
    orbits: [(f64, f64); 2],
    /// The time in which the two come round to the same angle, and that of Hohmann's transfer.
    pub synodic_period: f64,
    pub usual_flight: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Passage {
    pub departure: Instant,
    pub flight: f64,
    pub c3: f64,
    /// The delta-v to leave the first orbit, and to brake into the second.
    pub leaving: f64,
    pub arriving: f64,
}

impl Simulation {
    /// `None` unless `to` orbits the same body as the one that the craft is at.
    pub fn windows(&self, craft: &Craft, to: BodyId) -> Option<Windows> {
        let (system, conic) = (self.system(), self.snapshot(craft).situation.conic());
        let ends = [system.body(craft.center()), system.get(to)?];
        let parent = system.body(ends[0].parent.filter(|parent| ends[1].parent == Some(*parent) && ends[0].id != to)?);
        let low = |body: &Body| body.outer_radius() + LOW_ORBIT;
        let own = conic.apoapsis().filter(|top| *top < ends[0].soi && conic.periapsis() > ends[0].outer_radius());
        let parking = own.map_or(low(ends[0]), |top| 0.5 * (top + conic.periapsis()));

        let period = |radius: f64| TAU * (radius * radius * radius / parent.mu).sqrt();
        let [inner, outer] = ends.map(|body| 0.5 * (body.orbit_range.0 + body.orbit_range.1));
        let [from, to] = ends.map(|body| body.barycentre.map_or(body.id, |barycentre| barycentre.id));
        Some(Windows {
            route: Route { from, to, center: parent.id, mu: parent.mu },
            orbits: [(ends[0].mu, parking), (ends[1].mu, low(ends[1]))],
            synodic_period: (1.0 / (1.0 / period(inner) - 1.0 / period(outer)).abs()).min(10.0 * period(inner)),
            usual_flight: 0.5 * period(0.5 * (inner + outer)),
        })
    }
}

impl Windows {
    /// One for each time of flight, where there is a transfer and the ephemeris covers it.
    pub fn passages(&self, system: &System, departure: Instant, flights: &[f64]) -> Vec<Option<Passage>> {
        let covered = flights.iter().take_while(|flight| departure.plus_seconds(**flight) <= system.span().1).count();
        let mut costs = self.route.costs(system.ephemeris(), departure, &flights[..covered]).unwrap_or_default();
        costs.resize(flights.len(), None);
        let burn = |(mu, radius): (f64, f64), c3: f64| (c3 + 2.0 * mu / radius).sqrt() - (mu / radius).sqrt();
        let passages = costs.into_iter().zip(flights).map(|(cost, &flight)| {
            let (c3, arrival) = cost.map(|cost| (cost.c3, cost.arrival_speed * cost.arrival_speed))?;
            Some(Passage {
                departure,
                flight,
                c3,
                leaving: burn(self.orbits[0], c3),
                arriving: burn(self.orbits[1], arrival),
            })
        });
        passages.collect()
    }
}
