//! Saves: gzipped JSON, written atomically. They hold the state itself and every part that it uses,
//! so they open even after the physics or the catalogue has changed.

use crate::craft::{Flight, Motion};
use crate::simulation::History;
use crate::state::State;
use crate::{Craft, Scenario, Simulation, Universe};
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use worldline_craft::{Part, StoredVehicle, Structure, Vehicle};
use worldline_flight::Situation;
use worldline_input::{Problem, Problems};
use worldline_planet::System;

/// Rises when the layout changes, with a migration from the one before.
const FORMAT: u32 = 2;
/// Rises when the same orders would give another flight.
const PHYSICS: u32 = 2;
const GZIP: [u8; 2] = [0x1f, 0x8b];
const LARGEST: u64 = 1 << 30;

#[derive(Deserialize)]
struct Header {
    worldline_save: u32,
}

#[derive(Serialize, Deserialize)]
struct SaveFile<S, H, P> {
    worldline_save: u32,
    made_with: Versions,
    /// The parts of each structure, by its digest.
    structures: BTreeMap<u64, P>,
    origin: S,
    state: S,
    history: H,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Versions {
    physics: u32,
    bodies: u64,
    terrain: u64,
}

/// A simulation that is ready to run.
pub struct Loaded {
    pub simulation: Simulation,
    /// What the user should know about how a save was resumed.
    pub notice: Option<String>,
}

impl Versions {
    fn of(system: &System) -> Self {
        let terrains: Vec<u8> = system.bodies().iter().flat_map(|body| body.terrain.digest().to_le_bytes()).collect();
        Self { physics: PHYSICS, bodies: system.digest(), terrain: xxhash_rust::xxh3::xxh3_64(&terrains) }
    }
}

impl Simulation {
    /// Opens a save, a scenario file, or a built-in example by its name.
    pub fn open(universe: Arc<Universe>, name: &str) -> Result<Loaded, Problems> {
        let mut start = [0; 2];
        if std::fs::File::open(name).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == GZIP {
            let bytes = std::fs::read(name).map_err(|error| Problem::in_file(name, error))?;
            return Ok(Self::from_bytes(universe, &bytes).map_err(|cause| Problem::in_file(name, cause))?);
        }
        let scenario = Scenario::open(&universe, name)?;
        Ok(Loaded { simulation: Self::new(universe, &scenario), notice: None })
    }

    /// Replaces `path` only once the new save is known to open and is safely on disk.
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        let refuse = |cause: String| {
            Problem::in_file(path.display(), format!("not saved, and any earlier save is untouched: {cause}"))
        };
        let bytes = self.to_bytes();
        if Self::from_bytes(self.universe.clone(), &bytes).map(|loaded| loaded.simulation.hash()) != Ok(self.hash()) {
            return Err(refuse("the state holds a number that is not finite".into()));
        }
        let write = || {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
            file.write_all(&bytes)?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| refuse(error.to_string()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let all = self.state.craft.iter().chain(&self.origin.craft).map(|craft| craft.vehicle.structure());
        let file = SaveFile {
            worldline_save: FORMAT,
            made_with: Versions::of(self.system()),
            structures: all.map(|structure| (structure.digest(), structure.parts())).collect(),
            origin: &*self.origin,
            state: &self.state,
            history: &self.history,
        };
        let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer
            .write_all(&serde_json::to_vec(&file).expect("a save is plain data"))
            .and_then(|()| packer.finish())
            .expect("memory is writable")
    }

    pub fn from_bytes(universe: Arc<Universe>, bytes: &[u8]) -> Result<Loaded, String> {
        let damaged = |cause: &dyn std::fmt::Display| format!("this save is cut short or damaged ({cause})");
        let mut text = Vec::new();
        GzDecoder::new(bytes).take(LARGEST).read_to_end(&mut text).map_err(|error| damaged(&error))?;
        match serde_json::from_slice(&text).map_err(|_| "this is not a Worldline save")? {
            Header { worldline_save: FORMAT } => {}
            Header { worldline_save: 1 } => {
                let mut file = serde_json::from_slice(&text).map_err(|error| damaged(&error))?;
                crate::migrate_parts::upgrade(&mut file).ok_or_else(|| damaged(&"it is not laid out as format 1"))?;
                text = file.to_string().into_bytes();
            }
            Header { worldline_save } => {
                return Err(format!("this save has format {worldline_save}; it needs a newer Worldline"));
            }
        }
        let file: SaveFile<State<StoredVehicle>, History, Vec<Part>> =
            serde_json::from_slice(&text).map_err(|error| damaged(&error))?;

        let system = &*universe.system;
        let centres = file.state.craft.iter().chain(&file.origin.craft).map(|craft| craft.center());
        let mut centres = centres
            .chain(file.history.events.iter().map(|event| event.center))
            .chain(file.history.pads.iter().map(|pad| pad.0));
        if let Some(missing) = centres.find(|id| system.get(*id).is_none()) {
            return Err(format!(
                "this save needs the body with NAIF id {missing}; give the content folder that it was made with"
            ));
        }
        let build = |(digest, parts): (u64, Vec<Part>)| {
            Structure::check(&parts).then(|| (digest, Arc::new(Structure::new(parts))))
        };
        let restored = file.structures.into_iter().map(build).collect::<Option<_>>();
        let restored = restored
            .and_then(|structures| Some((restore(file.origin, &structures)?, restore(file.state, &structures)?)));
        let (origin, mut state) = restored.ok_or_else(|| damaged(&"its craft do not fit together"))?;

        let notice = (file.made_with != Versions::of(system)).then(|| {
            let tick = state.tick_before(state.now);
            state.craft.iter_mut().for_each(|craft| refit(craft, system, tick));
            "this save was made with other physics, planets or terrain; it goes on from its stored state, with resting craft set back on the ground".to_owned()
        });
        Ok(Loaded { simulation: Self::resumed(universe, Arc::new(origin), state, file.history), notice })
    }
}

fn restore(state: State<StoredVehicle>, structures: &BTreeMap<u64, Arc<Structure>>) -> Option<State> {
    let vehicle = |stored: StoredVehicle| {
        let structure = structures.get(&stored.structure)?.clone();
        Vehicle::restore(stored, structure)
    };
    let craft =
        state.craft.into_iter().map(|craft| craft.try_map_vehicle(vehicle).map(Box::new)).collect::<Option<_>>()?;
    let State { start, now, gravity, solver, screen_all, links, .. } = state;
    let state = State { start, now, gravity, solver, screen_all, craft, links };
    let whole = state.craft.is_sorted_by(|a, b| a.id < b.id)
        && state.links.iter().flat_map(|link| link.pair).all(|id| state.index_of(id).is_some());
    whole.then_some(state)
}

/// Makes a craft agree with bodies that have changed: a coast's end is searched for again.
fn refit(craft: &mut Craft, system: &System, tick: worldline_orbit::Instant) {
    let body = craft.body(system);
    match &craft.motion {
        Motion::Resting(rest) => craft.motion = Motion::Resting(rest.regrounded(body, &craft.vehicle)),
        Motion::Coasting(coast) => {
            craft.motion = Motion::Flying(Flight::of(&Situation::new(body, tick, coast.rigid_at(tick))))
        }
        Motion::Flying(_) | Motion::Destroyed(_) => {}
    }
}
