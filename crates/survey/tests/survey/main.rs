//! Maps of a known shape, written in each format, imported or fetched, and read back through a body's terrain.

mod fetch;
mod formats;
mod labels;
mod layers;

use std::path::{Path, PathBuf};
use tempfile::TempDir;
use worldline_content::Content;
use worldline_planet::terrain::imported_folder;
use worldline_planet::terrain::tiles::{Edges, Header};
use worldline_planet::{Place, System, Terrain};
use worldline_survey::{Layout, Raster, Recipe, import};
use worldline_testing::assert_near;

/// Several tiles wide and tall, the last ones part empty.
const WIDTH: usize = 600;
const HEIGHT: usize = 300;
const FROM_GREENWICH: Edges = Edges { west: 0.0, east: 360.0, ..Edges::GLOBE };

fn place(latitude: f64, longitude: f64) -> Place {
    Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 }
}

/// Smooth, and changed by any flip or turn.
fn shape(latitude: f64, longitude: f64) -> f64 {
    let up = place(latitude, longitude).up().0;
    2000.0 * up.x + 1200.0 * up.y * up.z + 700.0 * up.z + 500.0 * up.y
}

/// At the middles of the cells.
fn cells(edges: Edges, width: usize, height: usize) -> Vec<f64> {
    let cell = |at: usize| {
        let (x, y) = (((at % width) as f64 + 0.5) / width as f64, ((at / width) as f64 + 0.5) / height as f64);
        shape(edges.north + y * (edges.south - edges.north), edges.west + x * (edges.east - edges.west))
    };
    (0..width * height).map(cell).collect()
}

/// The globe from 0° E in half metres, as LOLA's files have it.
fn lola_bytes() -> Vec<u8> {
    cells(FROM_GREENWICH, WIDTH, HEIGHT)
        .iter()
        .flat_map(|height| ((2.0 * height).round() as i16).to_le_bytes())
        .collect()
}

fn raw(width: usize, height: usize, sample: &str) -> Option<Layout> {
    Some(Layout { width, height, sample: sample.parse().unwrap() })
}

/// A user's content folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn content(&self) -> Content {
        Content::for_user(Some(self.0.path().into())).unwrap()
    }

    fn terrain(&self, body: &str) -> Terrain {
        System::load(&self.content()).unwrap().find(body).unwrap().terrain.clone()
    }

    fn tiles(&self, body: &str) -> PathBuf {
        self.0.path().join(imported_folder(body)).join("mine.tiles")
    }

    fn import(&self, body: &str, file: &Path, layout: Option<Layout>, recipe: Recipe) -> Result<Header, String> {
        let system = System::load(&Content::built_in()).unwrap();
        let run = |raster| import(raster, &recipe, system.find(body).unwrap(), &self.tiles(body), &|_, _| {});
        Raster::open(file, layout).and_then(run).map_err(|problem| problem.to_string())
    }

    /// Across the date line, Greenwich and the tiles' edges.
    #[track_caller]
    fn assert_global_shape(&self, body: &str) {
        let terrain = self.terrain(body);
        for (latitude, longitude) in
            [(0.0, 0.0), (40.0, 180.0), (-63.6, -26.4), (-63.5, 153.7), (12.3, -179.9), (-5.0, -0.1)]
        {
            // Rounded once in the source and once in the tiles.
            assert_near(terrain.mapped(place(latitude, longitude).up()), shape(latitude, longitude), 1.2);
        }
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, expected: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(expected), "{message}");
}
