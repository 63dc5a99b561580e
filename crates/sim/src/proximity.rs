//! Which craft are near one another, and when that could next change for two on rails.
//!
//! A link is made and broken by a test on the state at a tick. The search ahead only says which
//! ticks are worth testing, so its result never depends on where a search began.

use crate::craft::Motion;
use crate::{Craft, CraftId, Status};
use serde::{Deserialize, Serialize};
use worldline_flight::TICK_SECONDS;
use worldline_flight::boundary::{gap_and_rate, strongest_pull_on, time_to_close};
use worldline_orbit::phasing::time_out_of_phase;
use worldline_orbit::{Conic, Instant, State};
use worldline_planet::System;

/// Physics worlds merge nearer than this, in metres.
pub const MERGE: f64 = 6_000.0;
/// They split farther than this, so that a craft hovering at the boundary does not chatter.
pub const SPLIT: f64 = 6_200.0;

/// Two craft that share a physics world whenever either is active.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    /// The lower id first.
    pub pair: [CraftId; 2],
    /// They began inside each other, as an engine does in its interstage, and cannot collide until they have drawn clear.
    pub parting: bool,
}

pub(crate) fn find(sorted: &[Link], pair: [CraftId; 2]) -> Result<usize, usize> {
    sorted.binary_search_by_key(&pair, |link| link.pair)
}

/// Whether the two could ever be linked as they now are.
pub(crate) fn can_link(system: &System, a: &Craft, b: &Craft) -> bool {
    let neighbours = || a.body(system).parent == Some(b.center()) || b.body(system).parent == Some(a.center());
    let statuses = [a.status(), b.status()];
    !(a.is_gone() || b.is_gone()) && statuses != [Status::Resting; 2] && (a.center() == b.center() || neighbours())
}

/// The state of `b` relative to `a`, given each one's about its own centre.
pub(crate) fn relative(system: &System, tick: Instant, a: (&Craft, State), b: (&Craft, State)) -> State {
    let apart = b.1 - a.1;
    if a.0.center() == b.0.center() { apart } else { apart + system.state(b.0.center(), a.0.center(), tick) }
}

/// The distance between centres of mass beyond which the two cannot be touching.
pub(crate) fn clearance(a: &Craft, b: &Craft) -> f64 {
    a.vehicle.reach() + b.vehicle.reach() + 1.0
}

/// The distance within which two craft must leave their rails, in case they touch.
pub(crate) fn danger(a: &Craft, b: &Craft, apart: State) -> f64 {
    clearance(a, b) + 2.0 * TICK_SECONDS * apart.velocity.norm()
}

/// What is known of a craft that does not tick, until its motion next changes.
pub(crate) struct Bounds {
    pub lowest: f64,
    pub highest: f64,
    pull: f64,
    on_conic: bool,
}

impl Bounds {
    pub fn of(system: &System, craft: &Craft, tick: Instant) -> Self {
        let body = craft.body(system);
        match &craft.motion {
            Motion::Coasting(coast) => {
                let (lowest, highest) = coast.radius_range(body);
                Self { lowest, highest, pull: coast.strongest_pull(body), on_conic: coast.is_conic() }
            }
            // The ground pushes with no more than the weight, or it would fly apart.
            _ => {
                let radius = craft.state(system, tick).position.norm();
                Self { lowest: radius, highest: radius, pull: body.mu / (radius * radius), on_conic: false }
            }
        }
    }
}

/// An instant before which nothing changes between two craft that do not tick. It is after `until`
/// unless something may change by then.
pub(crate) fn next_change(
    system: &System,
    [a, b]: [&Craft; 2],
    link: Option<Link>,
    from: Instant,
    until: Instant,
) -> Instant {
    let [a_bounds, b_bounds] = &[a, b].map(|craft| Bounds::of(system, craft, from));
    let never = from.plus_seconds(f64::INFINITY);
    let mut pull = a_bounds.pull + b_bounds.pull;
    let mut tide = None;
    if a.center() == b.center() {
        if link.is_none() && a_bounds.lowest.max(b_bounds.lowest) - a_bounds.highest.min(b_bounds.highest) > MERGE {
            return never;
        }
        // Gravity differs between two points by at most 2μ/r³ times the distance between them.
        let lowest = a_bounds.lowest.min(b_bounds.lowest);
        tide = (a_bounds.on_conic && b_bounds.on_conic).then(|| 2.0 * a.body(system).mu / (lowest * lowest * lowest));
    } else {
        let (inner, bounds) = if a.body(system).parent == Some(b.center()) { (a, a_bounds) } else { (b, b_bounds) };
        if link.is_none() && bounds.highest < inner.body(system).soi - MERGE {
            return never;
        }
        pull += strongest_pull_on(system, inner.body(system));
    }

    let mut now = from;
    while now <= until {
        let states = [a, b].map(|craft| craft.state(system, now));
        let apart = relative(system, now, (a, states[0]), (b, states[1]));
        let (distance, speed) = (apart.position.norm(), apart.velocity.norm());
        let (inner, outer) = match link {
            None => (Some(MERGE), None),
            Some(Link { parting: true, .. }) => (None, Some(clearance(a, b))),
            Some(_) => (Some(danger(a, b, apart)), Some(SPLIT)),
        };
        let clear_under = |pull: f64| {
            let closing = inner.map(|inner| {
                let (gap, rate) = gap_and_rate(apart, inner);
                // The danger distance itself grows with the speed.
                if gap > 0.0 { time_to_close(gap, rate - 2.0 * TICK_SECONDS * pull, pull) } else { 0.0 }
            });
            let opening = outer.map(|outer| time_to_close(outer - distance, -speed, pull));
            closing.unwrap_or(f64::INFINITY).min(opening.unwrap_or(f64::INFINITY))
        };
        // The tide is the tighter bound, for as long as the distance cannot more than double.
        let room = distance.max(10.0);
        let by_tide = tide
            .map(|tide| 2.0 * tide * room)
            .map_or(0.0, |pull| clear_under(pull).min(time_to_close(room, -speed, pull)));
        let conics = states.map(|state| Conic::new(a.body(system).mu, now, state));
        let by_phase = if tide.is_some() && link.is_none() { time_out_of_phase(conics, MERGE) } else { 0.0 };
        let clear = clear_under(pull).max(by_tide).max(by_phase);
        if clear < TICK_SECONDS {
            break;
        }
        now = now.plus_seconds(0.999 * clear);
    }
    now
}
