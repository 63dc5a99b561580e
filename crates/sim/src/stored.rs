//! The layout of a save. Whatever checkpoints and branches have in common is written once.

use crate::history::{Checkpoint, Cursor, Fork, History, Kept, Line};
use crate::state::State;
use crate::{Craft, CraftId, Event, Launch, Recorded};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use worldline_craft::{StoredVehicle, Structure, Vehicle};
use worldline_orbit::{BodyId, Instant};
use worldline_planet::{Place, System};

/// `V` is [`Vehicle`] on the way out, and [`StoredVehicle`] on the way in.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored<V> {
    pub worldline_save: u32,
    pub made_with: Versions,
    /// The parts of each structure, by its digest.
    structures: BTreeMap<u64, Arc<Structure>>,
    state: State<V>,
    history: StoredHistory<V>,
}

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Versions {
    pub physics: u32,
    pub bodies: u64,
    pub terrain: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredHistory<V> {
    end: Instant,
    pads: Vec<(BodyId, Place)>,
    names: Vec<(CraftId, String)>,
    #[serde(default)]
    designs: Vec<(Arc<str>, Vec<u32>)>,
    current: usize,
    cursor: Cursor,
    branches: Vec<StoredLine>,
    // Each of these is referred to by its place in the list.
    checkpoints: Vec<StoredCheckpoint<V>>,
    craft: Vec<Craft<V>>,
    launches: Vec<Arc<Launch>>,
}

#[derive(Serialize, Deserialize)]
struct StoredLine {
    name: String,
    fork: Option<Fork>,
    reflown: bool,
    orders: Tail<Recorded>,
    events: Tail<Event>,
    checkpoints: Vec<usize>,
    tip: Option<usize>,
}

/// A list, less the beginning that it shares with an earlier branch's.
#[derive(Serialize, Deserialize)]
struct Tail<T> {
    /// Which branch, and how many.
    shared: Option<(usize, usize)>,
    own: Vec<T>,
}

#[derive(Serialize, Deserialize)]
struct StoredCheckpoint<V> {
    /// Without its craft and launches.
    rest: State<V>,
    craft: Vec<usize>,
    launches: Vec<(u32, usize)>,
    cursor: Cursor,
    foreign: bool,
}

/// Numbers shared things in the order that they are first met.
struct Pool<'a, T> {
    places: HashMap<*const T, usize>,
    items: Vec<&'a Arc<T>>,
}

impl<'a, T> Pool<'a, T> {
    fn new() -> Self {
        Self { places: HashMap::new(), items: Vec::new() }
    }

    fn place(&mut self, item: &'a Arc<T>) -> usize {
        *self.places.entry(Arc::as_ptr(item)).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

impl<T: Clone + PartialEq> Tail<T> {
    fn new<'a>(list: &'a [T], earlier: impl Iterator<Item = &'a Vec<T>>) -> Self {
        let common = |other: &Vec<T>| list.iter().zip(other).take_while(|(a, b)| a == b).count();
        let shared = earlier.map(common).enumerate().max_by_key(|(_, count)| *count);
        Self { shared, own: list[shared.map_or(0, |(_, count)| count)..].to_vec() }
    }

    fn whole<'a>(self, of_branch: impl Fn(usize) -> Option<&'a Vec<T>>) -> Option<Vec<T>>
    where
        T: 'a,
    {
        let Some((branch, count)) = self.shared else { return Some(self.own) };
        Some(of_branch(branch)?.get(..count)?.iter().cloned().chain(self.own).collect())
    }
}

impl Stored<Vehicle> {
    pub fn new(worldline_save: u32, made_with: Versions, state: &State, history: &History) -> Self {
        let (mut checkpoints, mut craft, mut launches) = (Pool::new(), Pool::new(), Pool::new());
        let mut branches = Vec::new();
        for (index, line) in history.lines.iter().enumerate() {
            let earlier = history.lines[..index].iter();
            branches.push(StoredLine {
                name: line.name.clone(),
                fork: line.fork.clone(),
                reflown: line.reflown,
                orders: Tail::new(&line.orders, earlier.clone().map(|line| &line.orders)),
                events: Tail::new(&line.events, earlier.map(|line| &line.events)),
                checkpoints: line.checkpoints.iter().map(|checkpoint| checkpoints.place(checkpoint)).collect(),
                tip: line.tip.as_ref().map(|tip| checkpoints.place(tip)),
            });
        }
        let checkpoints = checkpoints.items.into_iter().map(|checkpoint| StoredCheckpoint {
            rest: State { launches: Vec::new(), ..checkpoint.rest.clone() },
            craft: checkpoint.craft.iter().map(|kept| craft.place(kept)).collect(),
            launches: checkpoint.rest.launches.iter().map(|(id, launch)| (*id, launches.place(launch))).collect(),
            cursor: checkpoint.cursor,
            foreign: checkpoint.foreign,
        });
        let history = StoredHistory {
            end: history.end,
            pads: history.pads.clone(),
            names: history.names.clone(),
            designs: history.designs.clone(),
            current: history.current,
            cursor: history.cursor,
            branches,
            checkpoints: checkpoints.collect(),
            craft: craft.items.into_iter().map(|kept| kept.craft.clone()).collect(),
            launches: launches.items.into_iter().cloned().collect(),
        };
        let mut structures = BTreeMap::new();
        for structure in
            state.craft.iter().map(Box::as_ref).chain(&history.craft).map(|craft| craft.vehicle.structure())
        {
            structures.entry(structure.digest()).or_insert_with(|| structure.clone());
        }
        Self { worldline_save, made_with, structures, state: state.clone(), history }
    }
}

impl Stored<StoredVehicle> {
    /// A body that the save names and `system` lacks.
    pub fn missing_body(&self, system: &System) -> Option<BodyId> {
        let StoredHistory { pads, branches, craft, launches, .. } = &self.history;
        let craft = self.state.craft.iter().map(Box::as_ref).chain(craft).map(Craft::center);
        let events = branches.iter().flat_map(|line| &line.events.own).map(|event| event.center);
        let waiting = self.state.launches.iter().map(|(_, launch)| launch).chain(launches);
        let starts = waiting.filter_map(|launch| launch.start.body());
        craft.chain(events).chain(starts).chain(pads.iter().map(|pad| pad.0)).find(|id| system.get(*id).is_none())
    }

    /// `None` if its pieces do not fit together. `foreign` says that it was flown under other physics or content.
    pub fn restore(self, foreign: bool) -> Option<(State, History)> {
        let vehicle = |stored: StoredVehicle| {
            let structure = self.structures.get(&stored.structure)?.clone();
            Vehicle::restore(stored, structure)
        };
        let craft = |craft: Craft<StoredVehicle>| craft.try_map_vehicle(vehicle);
        let revive = |mut state: State<StoredVehicle>| {
            let all = std::mem::take(&mut state.craft).into_iter().map(|stored| craft(*stored).map(Box::new));
            Some(state.with_craft(all.collect::<Option<_>>()?))
        };
        let state =
            revive(self.state).filter(|state| state.fits(&state.craft.iter().map(|c| c.id).collect::<Vec<_>>()))?;

        let StoredHistory { end, pads, names, designs, current, cursor, branches, checkpoints, craft: kept, launches } =
            self.history;
        let kept: Vec<_> = kept.into_iter().map(|stored| craft(stored).map(Kept::new)).collect::<Option<_>>()?;
        let checkpoint = |stored: StoredCheckpoint<StoredVehicle>| {
            let waiting = stored.launches.iter().map(|&(number, place)| Some((number, launches.get(place)?.clone())));
            let rest = State { launches: waiting.collect::<Option<_>>()?, ..revive(stored.rest)? };
            let craft = picked(&kept, &stored.craft)?;
            let fits = rest.fits(&craft.iter().map(|kept| kept.craft.id).collect::<Vec<_>>());
            fits.then(|| {
                Arc::new(Checkpoint { rest, craft, cursor: stored.cursor, foreign: foreign || stored.foreign })
            })
        };
        let checkpoints: Vec<_> = checkpoints.into_iter().map(checkpoint).collect::<Option<_>>()?;

        let mut lines: Vec<Arc<Line>> = Vec::new();
        for (index, stored) in branches.into_iter().enumerate() {
            let line = Line {
                name: stored.name,
                fork: stored.fork,
                reflown: stored.reflown,
                orders: stored.orders.whole(|branch| Some(&lines.get(branch)?.orders))?,
                events: stored.events.whole(|branch| Some(&lines.get(branch)?.events))?,
                checkpoints: picked(&checkpoints, &stored.checkpoints)?,
                waypoints: Vec::new(),
                tip: picked(&checkpoints, stored.tip.as_slice())?.pop(),
            };
            let cursors = line.checkpoints.iter().chain(&line.tip).map(|checkpoint| checkpoint.cursor);
            let on_line = |cursor: Cursor| cursor.orders <= line.orders.len() && cursor.events <= line.events.len();
            let whole = cursors.chain((index == current).then_some(cursor)).all(on_line)
                && !line.checkpoints.is_empty()
                && (index == current || line.tip.is_some());
            lines.push(whole.then(|| Arc::new(line))?);
        }
        (current < lines.len()).then_some((state, History { end, pads, names, designs, lines, current, cursor }))
    }
}

fn picked<T>(pool: &[Arc<T>], places: &[usize]) -> Option<Vec<Arc<T>>> {
    places.iter().map(|&place| pool.get(place).cloned()).collect()
}
