//! Two branches side by side.

use crate::report::{CraftReport, EventReport};
use crate::{Event, Simulation};
use serde::Serialize;
use worldline_orbit::Instant;

#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    pub branches: [String; 2],
    pub t_s: f64,
    pub craft: Vec<Difference>,
    /// The news of each that the other lacks.
    pub events: [Vec<EventReport>; 2],
}

/// One craft on both branches. Where it does not exist or is not on its own, there is `None`.
#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub name: String,
    pub reports: [Option<CraftReport>; 2],
    pub delta_v_left_m_s: [Option<f64>; 2],
    pub apart_km: Option<f64>,
}

impl Simulation {
    /// A copy on that branch at that instant, flown on to it if the branch has not been so far.
    pub fn on_branch(&self, name: &str, instant: Instant) -> Result<Self, String> {
        let mut copy = self.clone();
        copy.switch_branch(name)?;
        copy.rewind(instant);
        copy.advance(instant);
        Ok(copy)
    }

    /// How two copies, usually of two branches at one instant, differ in their flights.
    pub fn compare(&self, other: &Self) -> Comparison {
        let both = [self, other];
        let mut ids = [self.flights(), other.flights()].concat();
        ids.sort();
        ids.dedup();
        let difference = |id| {
            let found = both.map(|side| Some((side, side.craft(id)?)));
            let places = found.map(|found| {
                let situation = found.map(|(side, craft)| side.snapshot(craft).situation)?;
                Some((situation.body.id, situation.rigid.state.position))
            });
            let apart = places[0].zip(places[1]).map(|((here, one), (there, two))| {
                (two + self.system().position(there, here, self.now()) - one).norm() / 1e3
            });
            Difference {
                name: both
                    .map(|side| side.name(id))
                    .into_iter()
                    .find(|name| !name.is_empty())
                    .unwrap_or_default()
                    .into(),
                reports: found.map(|found| found.map(|(side, craft)| side.craft_report(craft))),
                delta_v_left_m_s: found.map(|found| found.map(|(_, craft)| craft.vehicle.delta_v())),
                apart_km: apart,
            }
        };
        Comparison {
            branches: both.map(|side| side.branch_name().to_owned()),
            t_s: self.now().seconds_since(self.start()),
            craft: ids.into_iter().map(difference).collect(),
            events: [(self, other), (other, self)]
                .map(|(side, other)| side.news_beside(other).map(|event| side.event_report(event)).collect()),
        }
    }

    /// The news in this copy's log that is not in the other's, in order of time.
    pub fn news_beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Event> {
        let theirs = other.events_by_time();
        let is_own = move |event: &&Event| {
            let from = theirs.partition_point(|known| known.time < event.time);
            !theirs[from..].iter().take_while(|known| known.time == event.time).any(|known| known == event)
        };
        self.events_by_time().into_iter().filter(|event| self.is_news(event)).filter(is_own)
    }
}
