//! Reading `planets/NAME/terrain.toml` and opening its maps, of which only the headers are read.

use super::erosion::{PATCH_SIDE, Patch};
use super::map::{Fault, Map};
use super::pad::{Pad, Region};
use super::relief::{Relief, Style};
use super::tiles::{Kind, Store, TileFile};
use super::water::{Mask, Waters};
use super::{Model, Terrain};
use crate::{Body, Place, Site};
use nalgebra::Vector3;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::fs::File;
use std::sync::{Arc, Mutex};
use worldline_input::quantity::{Angle, Length, Share};
use worldline_input::{Document, Files, Problem, Problems, Spanned};
use xxhash_rust::xxh3::Xxh3;

const PATCH: &str = "data/terrain/erosion.tiles";
/// Raise this with any change to the function, so that old saves can tell.
const VERSION: u64 = 1;

/// The content file that describes a body's terrain.
pub fn settings_file(body: &str) -> String {
    format!("planets/{body}/terrain.toml")
}

/// The content folder whose height maps lie over a body's own.
pub fn imported_folder(body: &str) -> String {
    format!("planets/{body}/imported")
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TerrainFile {
    seed: Option<u64>,
    heights: Vec<Spanned<String>>,
    datum: Option<Spanned<String>>,
    coasts: Vec<Spanned<String>>,
    lakes: Option<Spanned<String>>,
    relief: Option<Spanned<Length>>,
    ridges: Option<Spanned<Share>>,
    craters: Option<Spanned<Share>>,
    largest_crater: Option<Spanned<Length>>,
    plains: Vec<RegionFile>,
    crags: Vec<RegionFile>,
    /// For `worldline-survey` to read.
    #[serde(rename = "original")]
    _original: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RegionFile {
    latitude: Angle,
    longitude: Angle,
    radius: Length,
}

/// Gives each body its terrain, and each site that states no altitude that of the ground.
pub(crate) fn attach(
    files: &dyn Files,
    bodies: &mut [Body],
    sites: &mut BTreeMap<String, Site>,
) -> Result<(), Problems> {
    let listed = files.list("planets");
    let (fault, mut patch, mut problems) = (Fault::default(), None, Problems::default());
    for body in bodies {
        let (path, folder) = (settings_file(&body.name), imported_folder(&body.name) + "/");
        let imported: Vec<_> =
            listed.iter().filter(|file| file.starts_with(&folder) && file.ends_with(".tiles")).collect();
        let sites = sites.values_mut().filter(|site| site.body == body.id);
        if !listed.contains(&path) && imported.is_empty() {
            sites.for_each(|site| site.set_altitude(0.0));
            continue;
        }
        let document = if listed.contains(&path) { files.document(&path)? } else { Document::new(&path, "") };
        let loader = Loader { files, body, document, fault: fault.clone(), digest: Xxh3::new() };
        let patch = match &patch {
            Some(patch) => patch,
            None => patch.insert(Arc::new(loader.patch()?)),
        };
        if let Some(model) = problems.keep(loader.model(patch.clone(), &imported, sites)) {
            body.terrain = Terrain(Some(Arc::new(model)));
        }
    }
    problems.or(())
}

struct Loader<'a> {
    files: &'a dyn Files,
    body: &'a Body,
    document: Document,
    fault: Fault,
    digest: Xxh3,
}

impl Loader<'_> {
    fn model<'a>(
        mut self,
        patch: Arc<Patch>,
        imported: &[&String],
        sites: impl Iterator<Item = &'a mut Site>,
    ) -> Result<Model, Problem> {
        let file: TerrainFile = self.document.parse()?;
        if !self.body.solid {
            return Err(Problem::in_file(&self.document.file, format!("{} has no ground", self.body.title)));
        }
        let style = self.style(&file)?;
        let maps = self.heights(&file, imported)?;
        let datum = file.datum.as_ref().map(|name| self.named(name, Kind::Heights)).transpose()?;
        let waters = self.waters(&file, style.seed)?;
        let (plains, crags) = (self.regions(&file.plains), self.regions(&file.crags));
        let radii = self.body.shape.radii;
        self.note(radii.as_slice());
        self.digest.update(&[VERSION, style.seed, patch.digest()].map(u64::to_le_bytes).concat());

        let mapped = !maps.is_empty() || datum.is_some() || waters.is_some();
        let relief = Relief::new(style, radii.mean(), patch, maps);
        let ground = relief.highest() + datum.as_ref().map_or(0.0, |map| map.header().highest.max(0.0));
        let mut model = Model {
            lumpy: (radii.max() > 1.02 * radii.min()).then_some(radii),
            highest: waters.as_ref().map_or(ground, |waters| ground.max(waters.highest())),
            pads: Vec::new(),
            digest: 0,
            fault: self.fault.clone(),
            relief,
            datum,
            waters,
            plains,
            crags,
            mapped,
        };
        for site in sites {
            let up = site.place.up().0;
            if site.place.altitude.is_nan() {
                let ground = model.at(&up, 0.0);
                // A site at sea stands on an island of its own.
                site.set_altitude(ground.water.map_or(ground.height, |level| level + 3.0));
            }
            self.note(&[up.x, up.y, up.z, site.place.altitude]);
            model.highest = model.highest.max(site.place.altitude);
            model.pads.push(Pad { up, along: Vector3::zeros(), altitude: site.place.altitude });
            if let Some(runway) = site.runway {
                let [first, second] = runway.ends(&self.body.shape).map(|end| self.body.shape.altitude_and_up(end).1.0);
                self.note(&[first.as_slice(), second.as_slice()].concat());
                model.pads.push(Pad { up: first, along: second - first, altitude: site.place.altitude });
            }
        }
        Ok(Model { digest: self.digest.digest(), ..model })
    }

    fn style(&mut self, file: &TerrainFile) -> Result<Style, Problem> {
        let radius = self.body.shape.radii.min();
        let length = |given: &Option<Spanned<Length>>, default: f64, most: f64| match given {
            Some(given) if !(0.0..=most).contains(&given.get_ref().0) => {
                Err(self.document.problem(given, format!("on this body it must lie between 0 m and {most:.0} m")))
            }
            _ => Ok(given.as_ref().map_or(default, |given| given.get_ref().0)),
        };
        let share = |given: &Option<Spanned<Share>>, default: f64, most: f64| match given {
            Some(given) if !(0.0..=most).contains(&given.get_ref().0) => {
                Err(self.document.problem(given, format!("it must lie between 0 % and {} %", 100.0 * most)))
            }
            _ => Ok(given.as_ref().map_or(default, |given| given.get_ref().0)),
        };
        let airless = self.body.atmosphere.is_none();
        let style = Style {
            seed: file.seed.unwrap_or(self.body.id.0 as u64),
            relief: length(&file.relief, 0.0, 0.2 * radius)?,
            ridges: share(&file.ridges, if airless { 0.15 } else { 1.0 }, 2.0)?,
            craters: share(&file.craters, if airless { 1.0 } else { 0.0 }, 1.0)?,
            largest_crater: length(&file.largest_crater, (0.3 * radius).min(200e3), radius)?,
        };
        self.note(&[style.relief, style.ridges, style.craters, style.largest_crater]);
        Ok(style)
    }

    /// From the bottom up: the body's own maps as listed, then imported ones from coarse to fine. An
    /// imported global map slips under the regional ones that are finer.
    fn heights(&mut self, file: &TerrainFile, imported: &[&String]) -> Result<Vec<Map>, Problem> {
        let mut maps =
            file.heights.iter().map(|name| self.named(name, Kind::Heights)).collect::<Result<Vec<_>, _>>()?;
        let mut imported = imported.iter().map(|path| self.map(path, Kind::Heights)).collect::<Result<Vec<_>, _>>()?;
        let global = |map: &Map| map.header().edges.is_global();
        imported.sort_by(|a, b| global(b).cmp(&global(a)).then(b.cell.total_cmp(&a.cell)));
        for mut map in imported {
            map.built_in = false;
            let stays_over = |other: &&Map| global(&map) && !global(other) && other.cell < 0.99 * map.cell;
            let place = maps.len() - maps.iter().rev().take_while(stays_over).count();
            maps.insert(place, map);
        }
        Ok(maps)
    }

    fn waters(&mut self, file: &TerrainFile, seed: u64) -> Result<Option<Waters>, Problem> {
        if file.coasts.is_empty() && file.lakes.is_none() {
            return Ok(None);
        }
        if let Some(datum) = &file.datum {
            return Err(self.document.problem(datum, "on a body with water the datum is sea level, on the ellipsoid"));
        }
        let mut mask = |name, kind| self.named(name, kind).map(|map| Mask::new(map, seed));
        let coasts = file.coasts.iter().map(|name| mask(name, Kind::Coast)).collect::<Result<_, _>>()?;
        Ok(Some(Waters { coasts, lakes: file.lakes.as_ref().map(|name| mask(name, Kind::Lakes)).transpose()? }))
    }

    fn regions(&mut self, files: &[RegionFile]) -> Vec<Region> {
        self.note(&[files.len() as f64]);
        let region = |file: &RegionFile| {
            let place = Place { latitude: file.latitude.0, longitude: file.longitude.0, altitude: 0.0 };
            self.note(&[place.latitude, place.longitude, file.radius.0]);
            Region { up: place.up().0, radius: file.radius.0 }
        };
        files.iter().map(region).collect()
    }

    fn patch(&self) -> Result<Patch, Problem> {
        let map = self.open(PATCH, Kind::Heights)?;
        if (map.header().width, map.header().height) != (PATCH_SIDE, PATCH_SIDE) {
            return Err(Problem::in_file(self.files.label(PATCH), format!("it must be {PATCH_SIDE} cells square")));
        }
        Ok(Patch::new(map))
    }

    fn named(&mut self, name: &Spanned<String>, kind: Kind) -> Result<Map, Problem> {
        let map = self.map(&format!("planets/{}/maps/{}", self.body.name, name.get_ref()), kind);
        map.map_err(|problem| self.document.problem(name, problem))
    }

    fn map(&mut self, path: &str, kind: Kind) -> Result<Map, Problem> {
        let map = self.open(path, kind)?;
        self.digest.update(&map.header().to_bytes());
        Ok(map)
    }

    fn open(&self, path: &str, kind: Kind) -> Result<Map, Problem> {
        let label = self.files.label(path);
        // A user's own file may be huge, so it is left on disk.
        let store = match self.files.on_disk(path) {
            Some(file) => Store::Disk(Mutex::new(File::open(file).map_err(|error| Problem::in_file(&label, error))?)),
            None => Store::Memory(self.files.bytes(path)?),
        };
        let file = TileFile::open(store).map_err(|cause| Problem::in_file(&label, cause))?;
        if file.header.kind != kind {
            let cause = format!("it was imported as {:?}, but {kind:?} belongs here", file.header.kind);
            return Err(Problem::in_file(label, cause.to_lowercase()));
        }
        Ok(Map::new(file, label, self.body.shape.radii.mean(), self.fault.clone()))
    }

    fn note(&mut self, numbers: &[f64]) {
        numbers.iter().for_each(|number| self.digest.update(&number.to_le_bytes()));
    }
}
