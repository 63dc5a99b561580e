//! How long a height query takes, and how long the first one on a tile.

use divan::{Bencher, black_box, counter::ItemsCount};
use worldline_content::Content;
use worldline_orbit::{Fixed, Vector};
use worldline_planet::{Place, System, Terrain};

const PLACES: [&str; 9] = ["alps", "everest", "cape", "fjord", "pacific", "moon", "mars", "titan", "mercury"];
const QUERIES: usize = 4096;

fn main() {
    divan::main();
}

fn system() -> System {
    System::load(&Content::built_in()).expect("the built-in content loads")
}

/// A body's terrain, and a square of points `spacing` apart in no order.
fn survey(name: &str, spacing: f64) -> (Terrain, Vec<Vector<Fixed>>) {
    let (body, latitude, longitude): (_, f64, f64) = match name {
        "alps" => ("earth", 46.3, 8.0),
        "everest" => ("earth", 27.99, 86.93),
        "cape" => ("earth", 28.62, -80.62),
        "fjord" => ("earth", 60.42, 5.29),
        "pacific" => ("earth", 10.0, -150.0),
        body => (body, -20.0, 5.0),
    };
    let system = system();
    let body = system.find(body).expect("a built-in body");
    let place = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 };
    let point = |index: usize| {
        let along = |cell: usize| (cell as f64 - 32.0) * spacing / body.shape.radii.x;
        let shuffled = index * 2531 % QUERIES;
        let up = place.up() + place.east() * along(shuffled % 64) + place.north() * along(shuffled / 64);
        up / up.norm()
    };
    (body.terrain.clone(), (0..QUERIES).map(point).collect())
}

fn queries(bencher: Bencher, name: &str, spacing: f64) {
    let (terrain, points) = survey(name, spacing);
    let all = || points.iter().map(|&up| terrain.at(black_box(up)).height).sum::<f64>();
    all();
    bencher.counter(ItemsCount::new(QUERIES)).bench_local(all);
}

/// As under a landed craft.
#[divan::bench(args = PLACES)]
fn within_20_m(bencher: Bencher, name: &str) {
    queries(bencher, name, 0.3);
}

#[divan::bench(args = PLACES)]
fn within_20_km(bencher: Bencher, name: &str) {
    queries(bencher, name, 300.0);
}

/// Decodes the tiles, and the eroded patch too.
#[divan::bench(args = ["alps", "moon"], sample_count = 10, sample_size = 1)]
fn first_query(bencher: Bencher, name: &str) {
    bencher.with_inputs(|| survey(name, 0.0)).bench_local_refs(|(terrain, points)| terrain.at(points[0]));
}

#[divan::bench(sample_count = 10, sample_size = 1)]
fn another_tile(bencher: Bencher) {
    let warmed = || {
        let (terrain, points) = survey("moon", 0.0);
        terrain.at(points[0]);
        (terrain, -points[0])
    };
    bencher.with_inputs(warmed).bench_local_refs(|(terrain, far_side)| terrain.at(*far_side));
}

/// Every body, with its terrain.
#[divan::bench]
fn load_system() -> System {
    system()
}
