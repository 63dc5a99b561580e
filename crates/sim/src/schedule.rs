//! Deciding what to run next: how far the clock may go, and which craft must run together.
//!
//! Nothing here affects the result. A tick is a no-op for a craft that is not due, and craft that
//! are neither linked nor named in one another's plans do not affect each other, so any grouping that is wide enough gives the same flight.

use crate::components::components;
use crate::proximity::{self, Bounds, SPLIT};
use crate::state::State;
use crate::tick::Group;
use crate::{Craft, CraftId, Event};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use worldline_flight::boundary::floor;
use worldline_flight::{Space, TICK};
use worldline_orbit::{BodyId, Duration, Instant};
use worldline_planet::System;

/// The most ticks that groups run without meeting.
const LONGEST_RUN: i64 = 100;
/// More than any two craft in vacuum accelerate towards each other, in m/s².
const HARDEST_PUSH: f64 = 2_000.0;
/// Below this many ticks in all, waking other threads costs more than it saves.
const WORTH_THREADS: usize = 200;

/// What is remembered from one run to the next, only to save work.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scheduler {
    /// For a pair on rails, an instant before which nothing changes between them.
    clear_until: BTreeMap<[CraftId; 2], Instant>,
    /// How far pairs are searched at once. It grows while nothing is found, so that little of a
    /// search is wasted when an event cuts it short.
    stride: Duration,
}

impl Scheduler {
    /// Runs from the present tick to a later one, at most `last`, and returns the events on the way.
    pub fn run(&mut self, state: &mut State, system: &System, last: Instant) -> Vec<Event> {
        let present = state.tick_before(state.now);
        let ticking = state.craft.iter().any(|craft| craft.is_ticking());
        let mut until = if ticking {
            last.min(present + TICK * LONGEST_RUN)
        } else {
            let dues = state.craft.iter().filter_map(|craft| craft.due());
            state.tick_after(dues.fold(last.min(present + self.stride), Instant::min)).max(present + TICK)
        };

        let busy_by = |craft: &Craft, until: Instant| craft.is_ticking() || craft.due().is_some_and(|due| due <= until);
        let mut meetings = Vec::new();
        for indices in watched_pairs(state, system) {
            let pair = indices.map(|index| &*state.craft[index]);
            if ticking && pair.iter().any(|craft| busy_by(craft, until)) {
                continue;
            }
            let ids = pair.map(|craft| craft.id);
            let clear = self.clear_until.entry(ids).or_insert(present);
            if *clear <= until {
                let link = proximity::find(&state.links, ids).ok().map(|index| state.links[index]);
                *clear = proximity::next_change(system, pair, link, (*clear).max(present + TICK), until);
            }
            if *clear <= until {
                meetings.push((*clear, indices));
                if !ticking {
                    until = state.tick_after(*clear);
                }
            }
        }
        self.stride = (until - present).max(Duration::from_whole_seconds(600)) * 2;

        let mut busy: Vec<bool> = state.craft.iter().map(|craft| busy_by(craft, until)).collect();
        for index in meetings.into_iter().filter(|(change, _)| *change <= until).flat_map(|(_, pair)| pair) {
            busy[index] = true;
        }
        // With nothing ticking, nothing happens before the last tick.
        let events = self.run_ticks(state, system, &busy, if ticking { present + TICK } else { until }, until);
        state.now = until;
        events
    }

    /// Runs the ticks `first..=last` for the busy craft and for any that they could come near.
    pub fn run_ticks(
        &mut self,
        state: &mut State,
        system: &System,
        busy: &[bool],
        first: Instant,
        last: Instant,
    ) -> Vec<Event> {
        if !busy.contains(&true) {
            return Vec::new();
        }
        let members = acquainted_groups(state, system, busy, first, last);
        let ran: BTreeSet<CraftId> = members.iter().flatten().map(|&index| state.craft[index].id).collect();
        self.clear_until.retain(|pair, _| !pair.iter().any(|id| ran.contains(id)));
        let mut slots: Vec<Option<Box<Craft>>> = state.craft.drain(..).map(Some).collect();
        let (space, start, screen_all) =
            (Space { system, gravity: state.gravity, solver: state.solver }, state.start, state.screen_all);
        let mut links: BTreeMap<_, _> = state.links.drain(..).map(|link| (link.pair, link)).collect();
        let take = |indices: &Vec<usize>| {
            let craft: Vec<_> = indices.iter().filter_map(|&index| slots[index].take()).collect();
            let pairs =
                craft.iter().enumerate().flat_map(|(a, one)| craft[a + 1..].iter().map(|other| [one.id, other.id]));
            let links = pairs.filter_map(|pair| links.remove(&pair)).collect();
            Group { space, start, screen_all, craft, links, events: Vec::new(), pieces: Vec::new(), now: first }
        };
        let mut groups: Vec<Group> = members.iter().map(take).collect();
        state.links.extend(links.into_values());

        let ticks = ((last - first).nanos() / TICK.nanos()) as usize + 1;
        if groups.len() > 1 && groups.len() * ticks >= WORTH_THREADS {
            groups.par_iter_mut().for_each(|group| group.run_to(last));
        } else {
            groups.iter_mut().for_each(|group| group.run_to(last));
        }

        let mut events = Vec::new();
        state.craft.extend(slots.into_iter().flatten());
        for mut group in groups {
            state.craft.append(&mut group.craft);
            state.links.append(&mut group.links);
            events.append(&mut group.events);
        }
        state.craft.sort_by_key(|craft| craft.id);
        state.links.sort_by_key(|link| link.pair);
        events.sort_by_key(|(tick, event)| (*tick, event.craft));
        events.into_iter().map(|(_, event)| event).collect()
    }
}

/// The pairs, by index, whose meeting and parting is watched for even while both are on rails.
fn watched_pairs(state: &State, system: &System) -> Vec<[usize; 2]> {
    let (craft, mut pairs) = (&state.craft, Vec::new());
    for (a, one) in craft.iter().enumerate() {
        let others = (a + 1..craft.len()).take_while(|&b| state.screen_all || craft[b].id.launch == one.id.launch);
        pairs.extend(others.map(|b| [a, b]));
    }
    let strangers = state.links.iter().filter(|link| !state.screen_all && link.pair[0].launch != link.pair[1].launch);
    pairs.extend(strangers.filter_map(|link| Some([state.index_of(link.pair[0])?, state.index_of(link.pair[1])?])));
    pairs.retain(|&[a, b]| proximity::can_link(system, &craft[a], &craft[b]));
    pairs
}

/// A craft's place at the start of a run.
struct Whereabouts {
    index: usize,
    /// About the Sun.
    state: worldline_orbit::State,
    /// Its speed about its own centre, if air or ground could take all of that away; otherwise zero.
    brakes: f64,
}

/// As [`groups`], with each craft that runs beside those that its plan names, and beside those that wait on it.
fn acquainted_groups(state: &State, system: &System, busy: &[bool], first: Instant, last: Instant) -> Vec<Vec<usize>> {
    let (all, mut busy) = (|| state.craft.iter().enumerate(), busy.to_vec());
    let named = |name| all().filter(move |(_, craft)| craft.answers_to(name)).map(|(index, _)| index);
    let mut edges = Vec::new();
    let mut known = vec![false; busy.len()];
    loop {
        let members = groups(state, system, &busy, edges.clone(), first, last);
        let mut runs = vec![false; busy.len()];
        members.iter().flatten().for_each(|&index| runs[index] = true);
        let found = edges.len();
        for (index, craft) in all() {
            if known[index] || !(runs[index] || craft.pilot.awaited().flat_map(named).any(|other| runs[other])) {
                continue;
            }
            let others: Vec<usize> = match craft.acquaintances() {
                Some(names) => names.into_iter().flat_map(named).collect(),
                None => (0..busy.len()).collect(),
            };
            // News could wake it, and then it could go anywhere.
            busy[index] |= !others.is_empty();
            known[index] = true;
            edges.extend(others.into_iter().map(|other| (index, other)));
        }
        if edges.len() == found {
            return members;
        }
    }
}

/// Groups of indices that `edges` join, such that no busy craft can come within linking distance of another group.
fn groups(
    state: &State,
    system: &System,
    busy: &[bool],
    mut edges: Vec<(usize, usize)>,
    first: Instant,
    last: Instant,
) -> Vec<Vec<usize>> {
    if state.craft.len() == 1 {
        return vec![vec![0]];
    }
    let (now, seconds) = ((first - TICK).max(state.start), last.seconds_since(first - TICK));
    let slack = SPLIT + 0.5 * HARDEST_PUSH * seconds * seconds;

    // Most idle craft can be ruled out by their range of radii alone.
    let mut shells: BTreeMap<BodyId, (f64, f64)> = BTreeMap::new();
    for craft in state.craft.iter().zip(busy).filter_map(|(craft, busy)| busy.then_some(craft)) {
        let (own, body) = (craft.state(system, now), craft.body(system));
        let (radius, travel) = (own.position.norm(), own.velocity.norm() * seconds + slack);
        let mut widen = |center, low: f64, high: f64| {
            let shell = shells.entry(center).or_insert((low, high));
            *shell = (shell.0.min(low), shell.1.max(high));
        };
        widen(body.id, radius - travel, radius + travel);
        if let Some(parent) = body.parent.filter(|_| radius + travel > body.soi) {
            widen(parent, 0.0, f64::INFINITY);
        }
        for child in system.children(body.id).filter(|child| radius + travel > child.orbit_range.0 - child.soi) {
            widen(child.id, 0.0, f64::INFINITY);
        }
    }
    let may_meet = |craft: &Craft| {
        shells.get(&craft.center()).filter(|_| !craft.is_gone()).is_some_and(|&(low, high)| {
            let bounds = Bounds::of(system, craft, now);
            bounds.lowest <= high && bounds.highest >= low
        })
    };

    let mut centres = BTreeMap::new();
    let locate = |(index, craft): (usize, &Craft)| {
        let own = craft.state(system, now);
        let centre = *centres.entry(craft.center()).or_insert_with(|| system.state(craft.center(), BodyId::SUN, now));
        let low = own.position.norm() - own.velocity.norm() * seconds - slack < floor(craft.body(system));
        Whereabouts { index, state: own + centre, brakes: if low { own.velocity.norm() } else { 0.0 } }
    };
    let all = state.craft.iter().map(Box::as_ref).enumerate();
    let mut near: Vec<Whereabouts> = all.filter(|(index, craft)| busy[*index] || may_meet(craft)).map(locate).collect();
    near.sort_by(|a, b| a.state.position.0.x.total_cmp(&b.state.position.0.x));

    let base = near[0].state.velocity;
    let fastest = near.iter().map(|one| (one.state.velocity - base).norm() + one.brakes).fold(0.0, f64::max);
    for (a, one) in near.iter().enumerate() {
        let window = one.state.position.0.x + slack + 2.0 * fastest * seconds;
        for other in near[a + 1..].iter().take_while(|other| other.state.position.0.x <= window) {
            let apart = other.state - one.state;
            if apart.position.norm() <= slack + (apart.velocity.norm() + one.brakes + other.brakes) * seconds {
                edges.push((one.index, other.index));
            }
        }
    }
    let mut groups = components(state.craft.len(), edges);
    groups.retain(|group| group.iter().any(|&index| busy[index]));
    groups
}
