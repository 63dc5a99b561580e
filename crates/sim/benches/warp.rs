//! Whole flights on one thread. An item is one simulated second, so items a second is the warp reached.

use divan::Bencher;
use divan::counter::ItemsCount;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use worldline_content::Content;
use worldline_craft::Design;
use worldline_flight::Rigid;
use worldline_input::Document;
use worldline_orbit::{BodyId, Rotation, State, Vector};
use worldline_planet::{Place, System};
use worldline_sim::scenario::Origin;
use worldline_sim::{Scenario, Simulation, Universe, What};

static UNIVERSE: LazyLock<Arc<Universe>> = LazyLock::new(|| {
    let system = System::load(&Content::built_in()).expect("built-in content");
    Arc::new(Universe::new(system, Content::built_in()).expect("built-in content"))
});

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("the first pool");
    divan::main();
}

fn fly(bencher: Bencher, scenario: &Scenario, seconds: f64) {
    bencher.counter(ItemsCount::new(seconds as u64)).bench_local(|| {
        let mut simulation = Simulation::new(UNIVERSE.clone(), scenario);
        simulation.advance(scenario.start.plus_seconds(seconds));
        simulation
    });
}

/// Probes strung out along circular orbits from 500 km up, in planes of their own.
fn fleet(count: u32, header: &str, plan: &str) -> Scenario {
    let probe = |index: u32| {
        let radius = 6878.0 + f64::from(index % 8);
        let ((sine, cosine), (up, across)) =
            (libm::sincos(2.4 * f64::from(index)), libm::sincos(0.1 * f64::from(index)));
        let (position, speed) = ([radius * cosine, radius * sine, 0.0], (398_600.4 / radius).sqrt());
        let velocity = [-speed * sine * across, speed * cosine * across, speed * up];
        let state = format!("{{ center = \"earth\", position_km = {position:?}, velocity_km_s = {velocity:?} }}");
        format!("[[craft]]\nname = \"{index}\"\ndesign = \"probe\"\nstate = {state}\nplan = [{plan}]\n")
    };
    let text =
        format!("start = \"2027-03-01\"\nduration = \"1 h\"\n{header}\n{}", (0..count).map(probe).collect::<String>());
    Scenario::read(&UNIVERSE, &Document::new("fleet", text), Path::new("")).expect("a good scenario")
}

/// From the pad to orbit, with the planning of the climb, and the spent stage and fairing in flight.
#[divan::bench(sample_count = 20)]
fn ascent(bencher: Bencher) {
    let scenario = Scenario::open(&UNIVERSE, "orbit").expect("a built-in example");
    let mut trial = Simulation::new(UNIVERSE.clone(), &scenario);
    trial.advance(trial.end());
    let orbit = trial.events().iter().find(|event| matches!(event.what, What::Orbit { .. })).expect("it reaches orbit");
    fly(bencher, &scenario, orbit.time.seconds_since(scenario.start).ceil());
}

/// The first 100 s of an ascent, with the first stage's tank cut into this many parts.
#[divan::bench(args = [30, 1000], sample_count = 10)]
fn climb_with_parts(bencher: Bencher, parts: usize) {
    let mut text =
        "title = \"Slices\"\nstages = [[\"engines\"]]\n[[part]]\nid = \"0\"\ntype = \"capsule\"\n".to_owned();
    let (columns, slices) = (if parts > 100 { 10 } else { 1 }, if parts > 100 { 99 } else { 22 });
    for slice in 1..=slices {
        let ring = if slice == 1 && columns > 1 { "count = 10\nradius = \"2 m\"" } else { "" };
        let size = format!(
            "diameter = \"{} m\"\nlength = \"{} m\"",
            3.7 / f64::from(columns).sqrt(),
            36.0 / f64::from(slices)
        );
        text += &format!("[[part]]\nid = \"{slice}\"\ntype = \"tank\"\nbelow = \"{}\"\n{size}\n{ring}\n", slice - 1);
    }
    let ring = if columns > 1 { "" } else { "count = 7\nradius = \"1.3 m\"" };
    text += &format!("[[part]]\nid = \"engines\"\ntype = \"merlin\"\nbelow = \"{slices}\"\n{ring}");
    let mut scenario = Scenario::open(&UNIVERSE, "orbit").expect("a built-in example");
    scenario.craft[0].design =
        Design::read(&Document::new("slices", text), &UNIVERSE.catalogue).expect("a good design");
    fly(bencher, &scenario, 100.0);
}

#[divan::bench(args = [1, 500], sample_count = 3)]
fn burning(bencher: Bencher, craft: u32) {
    fly(bencher, &fleet(craft, "", r#"{ do = "burn", prograde = "1 km/s" }"#), 20.0);
}

#[divan::bench(args = [1, 8, 32, 10_000], sample_count = 3)]
fn coasting_a_year(bencher: Bencher, craft: u32) {
    fly(bencher, &fleet(craft, "", ""), 365.25 * 86_400.0);
}

#[divan::bench(sample_count = 3)]
fn coasting_a_week_under_precise_gravity(bencher: Bencher) {
    fly(bencher, &fleet(1, "gravity = \"precise\"", ""), 7.0 * 86_400.0);
}

/// Barrels of 30 parts, stacked five deep on level ground, for the 4 s in which they topple and have yet to rest.
#[divan::bench(sample_count = 3)]
fn fifty_craft_in_a_pile(bencher: Bencher) {
    let mut text = "title = \"Barrel\"\n[[part]]\nid = \"0\"\ntype = \"probe-core\"\n".to_owned();
    for slice in 1..30 {
        let size = "diameter = \"1.6 m\"\nlength = \"0.1 m\"";
        text += &format!(
            "[[part]]\nid = \"{slice}\"\ntype = \"adapter\"\nbelow = \"{}\"\ntop_{size}\ndiameter = \"1.6 m\"\n",
            slice - 1
        );
    }
    let design = Design::read(&Document::new("barrel", text), &UNIVERSE.catalogue).expect("a good design");
    let (mut scenario, site) = (fleet(50, "", ""), UNIVERSE.system.sites()["baikonur"].place);
    let earth = UNIVERSE.system.body(BodyId::EARTH);
    let orientation = earth.spin.at(scenario.start);
    for (index, entry) in (0..).zip(&mut scenario.craft) {
        let (across, layer) = (f64::from(index % 10) - 4.5, f64::from(index / 10));
        let ground = Place { altitude: earth.terrain.at(site.up()).height + 0.85 + 1.9 * layer, ..site };
        let position = earth.shape.position(ground) + site.east() * (1.9 * across + 0.7 * (layer % 2.0));
        let attitude = orientation.inertial_from_fixed * Rotation::from_x_and_z(site.north(), site.up());
        let state = orientation.to_inertial(State { position, velocity: Vector::ZERO });
        (entry.design, entry.origin) =
            (design.clone(), Origin::Moving(earth.id, Rigid { state, attitude, spin: Vector::ZERO }));
    }
    fly(bencher, &scenario, 4.0);
}

/// The first 400 s of the `orbit` example, among this many coasting craft.
#[divan::bench(args = [0, 10_000], sample_count = 5)]
fn ascent_among(bencher: Bencher, craft: u32) {
    let mut scenario = Scenario::open(&UNIVERSE, "orbit").expect("a built-in example");
    scenario.craft.extend(fleet(craft, "", "").craft);
    // Spread from 500 to 1,500 km up, so that none begins as another's neighbour.
    for (index, entry) in (0..).zip(&mut scenario.craft) {
        if let Origin::Moving(_, Rigid { state, .. }) = &mut entry.origin {
            let scale = 1.0 + 0.145 * f64::from(index) / f64::from(craft);
            (state.position, state.velocity) = (state.position * scale, state.velocity / scale.sqrt());
        }
    }
    let ready = Simulation::new(UNIVERSE.clone(), &scenario);
    bencher.counter(ItemsCount::new(400_u64)).with_inputs(|| ready.clone()).bench_local_refs(|simulation| {
        simulation.advance(scenario.start.plus_seconds(400.0));
    });
}

/// A year that begins a day after a launch of the Saturn V, with its stages spent and a capsule at rest.
#[divan::bench(sample_count = 5)]
fn a_year_with_spent_stages_and_resting_craft(bencher: Bencher) {
    let text = r#"start = "2027-03-01"
        duration = "1 d"
        [[craft]]
        name = "Saturn"
        design = "saturn-v"
        site = "kourou"
        plan = [{ do = "ascend", altitude = "400 km" }, { do = "stage" }]
        [[craft]]
        name = "Waiting"
        design = "crew-launcher"
        site = "baikonur""#;
    let scenario = Scenario::read(&UNIVERSE, &Document::new("spent", text), Path::new("")).expect("a good scenario");
    let mut ready = Simulation::new(UNIVERSE.clone(), &scenario);
    ready.advance(ready.end());
    bencher.counter(ItemsCount::new(31_557_600_u64)).with_inputs(|| ready.clone()).bench_local_refs(|simulation| {
        simulation.advance(simulation.end().plus_seconds(31_557_600.0));
    });
}

#[divan::bench(sample_count = 3)]
fn ion_spiral_for_100_days(bencher: Bencher) {
    let plan = r#"{ do = "attitude", hold = "prograde" }, { do = "stage" }, { do = "throttle", to = "100 %" }"#;
    let mut scenario = fleet(1, "", plan);
    scenario.craft[0].design = UNIVERSE.design("ion-probe").expect("a stock design");
    fly(bencher, &scenario, 100.0 * 86_400.0);
}
