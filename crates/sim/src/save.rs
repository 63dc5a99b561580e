//! Saves: gzipped JSON, written atomically. They hold the state itself and every part that it uses,
//! so they open even after the physics or the catalogue has changed.

use crate::stored::{Stored, Versions};
use crate::{Scenario, Simulation, Universe, migrate};
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Deserialize;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use worldline_craft::StoredVehicle;
use worldline_input::{Problem, Problems, write_whole};
use worldline_planet::System;

/// Rises when the layout changes, with a migration from the one before.
const FORMAT: u32 = 2;
/// Rises when the same orders would give another flight.
const PHYSICS: u32 = 2;
const GZIP: [u8; 2] = [0x1f, 0x8b];
const LARGEST: u64 = 1 << 30;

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

/// Where the save that was last replaced at `path` is kept.
pub fn previous_save(path: &Path) -> PathBuf {
    path.with_added_extension("previous")
}

/// Whether the file begins as a save does, or could be one that was cut short before that.
pub fn is_save(path: &Path) -> bool {
    let mut start = Vec::new();
    let found =
        path.is_file() && std::fs::File::open(path).and_then(|file| file.take(2).read_to_end(&mut start)).is_ok();
    found && GZIP.starts_with(&start) && (!start.is_empty() || path.extension().is_none_or(|ending| ending != "toml"))
}

impl Simulation {
    /// Opens a save, a scenario file, or a built-in example by its name.
    pub fn open(universe: Arc<Universe>, name: &str) -> Result<Loaded, Problems> {
        if !is_save(name.as_ref()) {
            let scenario = Scenario::open(&universe, name)?;
            return Ok(Loaded { simulation: Self::new(universe, &scenario), notice: None });
        }
        let read = |path: &Path| Self::from_bytes(universe.clone(), &std::fs::read(path).map_err(|e| e.to_string())?);
        let previous = previous_save(name.as_ref());
        read(name.as_ref()).map_err(|cause| {
            let advice = read(&previous).map(|_| format!("; the last good save survives as {}", previous.display()));
            Problem::in_file(name, cause + &advice.unwrap_or_default()).into()
        })
    }

    /// Replaces `path` only once the new save is known to open and is safely on disk, and keeps what
    /// it replaces at [`previous_save`].
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        let refuse = |cause: String| {
            Problem::in_file(path.display(), format!("not saved, and any earlier save is untouched: {cause}"))
        };
        let bytes = self.to_bytes();
        if Self::from_bytes(self.universe.clone(), &bytes).map(|loaded| loaded.simulation.hash()) != Ok(self.hash()) {
            return Err(refuse("the state holds a number that is not finite".into()));
        }
        let write = |file: &mut std::fs::File| file.write_all(&bytes).and_then(|()| keep_previous(path));
        write_whole(path, write).map_err(|error| refuse(error.to_string()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let file = Stored::new(FORMAT, Versions::of(self.system()), &self.state, &self.history);
        let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer
            .write_all(&serde_json::to_vec(&file).expect("a save is plain data"))
            .and_then(|()| packer.finish())
            .expect("memory is writable")
    }

    pub fn from_bytes(universe: Arc<Universe>, bytes: &[u8]) -> Result<Loaded, String> {
        let file = parse(&unpack(bytes).map_err(damaged)?)?;
        if let Some(missing) = file.missing_body(&universe.system) {
            return Err(format!(
                "this save needs the body with NAIF id {missing}; give the content folder that it was made with"
            ));
        }
        let foreign = file.made_with != Versions::of(&universe.system);
        let (state, history) = file.restore(foreign).ok_or_else(|| damaged("its pieces do not fit together"))?;
        let mut simulation = Self::resumed(universe, state, history);
        let notice = foreign.then(|| {
            simulation.refit();
            "this save was made with other physics, planets or terrain; it goes on from its stored state, with resting craft set back on the ground".to_owned()
        });
        Ok(Loaded { simulation, notice })
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("this save is cut short or damaged ({cause})")
}

fn unpack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    GzDecoder::new(bytes).take(LARGEST).read_to_end(&mut text).map(|_| text)
}

fn parse(text: &[u8]) -> Result<Stored<StoredVehicle>, String> {
    #[derive(Deserialize)]
    struct Header {
        worldline_save: u32,
    }
    let current = serde_json::from_slice::<Stored<_>>(text);
    if current.as_ref().is_ok_and(|file| file.worldline_save == FORMAT) {
        return current.map_err(damaged);
    }
    match serde_json::from_slice::<Header>(text).map_err(|_| "this is not a Worldline save")?.worldline_save {
        FORMAT => current.map_err(damaged),
        1 => {
            let mut file = serde_json::from_slice(text).map_err(damaged)?;
            migrate::upgrade(&mut file).ok_or_else(|| damaged("it is not laid out as format 1"))?;
            serde_json::from_value(file).map_err(damaged)
        }
        newer => Err(format!("this save has format {newer}; it needs a newer Worldline")),
    }
}

/// A save that is cut short never pushes a good one out.
fn keep_previous(path: &Path) -> io::Result<()> {
    let old = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read?,
    };
    if GZIP.starts_with(&old[..old.len().min(2)]) && unpack(&old).is_err() {
        return Ok(());
    }
    write_whole(&previous_save(path), |file| file.write_all(&old))
}
