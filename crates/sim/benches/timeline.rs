//! Whole examples: flying them, rewinding them, saving and loading. Prints each save's size first.

use divan::Bencher;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};
use worldline_content::Content;
use worldline_planet::System;
use worldline_sim::{Simulation, Universe};

static UNIVERSE: LazyLock<Arc<Universe>> = LazyLock::new(|| {
    let system = System::load(&Content::built_in()).expect("built-in content");
    Arc::new(Universe::new(system, Content::built_in()).expect("built-in content"))
});

fn main() {
    divan::main();
}

fn examples() -> Vec<String> {
    UNIVERSE.examples()
}

fn fly(name: &str) -> Simulation {
    let mut simulation = Simulation::open(UNIVERSE.clone(), name).expect("a built-in example").simulation;
    simulation.advance(simulation.end());
    simulation
}

fn saved(name: &str) -> Vec<u8> {
    static SAVES: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let save = || {
        let simulation = fly(name);
        let (bytes, checkpoints) = (simulation.to_bytes(), simulation.checkpoints().count());
        eprintln!("{name}: {} kB with {checkpoints} checkpoints", bytes.len() / 1000);
        bytes
    };
    SAVES.lock().expect("no benchmark panics").entry(name.into()).or_insert_with(save).clone()
}

fn loaded(name: &str) -> Simulation {
    Simulation::from_bytes(UNIVERSE.clone(), &saved(name)).expect("a good save").simulation
}

#[divan::bench(args = examples(), sample_count = 3, max_time = 5)]
fn whole(name: &str) -> Simulation {
    fly(name)
}

#[divan::bench(args = examples(), sample_count = 5)]
fn save(bencher: Bencher, name: &str) {
    let simulation = loaded(name);
    bencher.bench_local(|| simulation.to_bytes());
}

#[divan::bench(args = examples(), sample_count = 5)]
fn load(bencher: Bencher, name: &str) {
    let bytes = saved(name);
    bencher.bench_local(|| Simulation::from_bytes(UNIVERSE.clone(), &bytes));
}

/// From a loaded save, to the instant just before each checkpoint in turn, which is the farthest from the one
/// before it. So the slowest sample is the slowest rewind that there is.
#[divan::bench(args = examples(), sample_count = 1000, sample_size = 1)]
fn rewind(bencher: Bencher, name: &str) {
    let mut simulation = loaded(name);
    let ends: Vec<_> = simulation.checkpoints().skip(1).chain([simulation.end()]).collect();
    let mut targets = ends.iter().rev().map(|end| end.plus_seconds(-1e-3)).cycle();
    bencher.bench_local(|| simulation.rewind(targets.next().expect("a cycle has no end")));
}
