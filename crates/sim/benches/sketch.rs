//! What the map works out on each frame while a burn is dragged: the route, and its closest approach to a target.

use divan::Bencher;
use std::path::Path;
use std::sync::Arc;
use worldline_content::Content;
use worldline_input::Document;
use worldline_pilot::Action;
use worldline_planet::System;
use worldline_sim::{Scenario, Simulation, Target, Universe};

fn main() {
    divan::main();
}

/// The first of `burns` is dragged through a hundred values about its own.
fn drag(bencher: Bencher, design: &str, target: &str, burns: &[(String, f64)]) {
    let system = System::load(&Content::built_in()).expect("built-in content");
    let universe = Arc::new(Universe::new(system, Content::built_in()).expect("built-in content"));
    let plan: Vec<_> =
        burns.iter().map(|(at, speed)| format!("{{ at = '{at}', do = 'burn', prograde = '{speed} m/s' }}")).collect();
    let state = "{ center = 'earth', position_km = [6578, 0, 0], velocity_km_s = [0, 6.9, 3.6] }";
    let text = format!(
        "start = '2027-03-01'\nduration = '1 d'\n[[craft]]\nname = 'A'\ndesign = '{design}'\nstate = {state}\nplan = [{}]",
        plan.join(",")
    );
    let scenario = Scenario::read(&universe, &Document::new("bench", text), Path::new("")).expect("a sound scenario");
    let simulation = Simulation::new(universe, &scenario);
    let craft = simulation.fleet().next().expect("one craft");
    let (target, mut steps, mut pull) =
        (simulation.system().find(target).expect("a body").id, craft.pilot.remaining().to_vec(), 0);
    bencher.bench_local(|| {
        pull = (pull + 1) % 100;
        if let Action::Burn(impulse) = &mut steps[0].action {
            impulse.delta_v[0] = burns[0].1 + f64::from(pull - 50);
        }
        let route = simulation.sketch(craft, &steps);
        assert_eq!(route.steps.len(), steps.len());
        let (from, until) = (route.steps[steps.len() - 1].ends, route.stretches[route.stretches.len() - 1].until);
        simulation.approach_along(&route, from, until, Target::Body(target), None)
    });
}

#[divan::bench(sample_size = 1, sample_count = 200)]
fn out_to_the_moon(bencher: Bencher) {
    drag(bencher, "saturn-v", "moon", &[("T+50 min".into(), 3160.0)]);
}

#[divan::bench(sample_size = 1, sample_count = 200)]
fn out_among_the_planets(bencher: Bencher) {
    drag(bencher, "saturn-v", "mars", &[("T+50 min".into(), 4000.0), ("T+60 d".into(), 20.0)]);
}

#[divan::bench(sample_size = 1, sample_count = 200)]
fn the_first_of_twenty_burns(bencher: Bencher) {
    let burns: Vec<_> = (1..=20).map(|day| (format!("T+{day} d"), 60.0)).collect();
    drag(bencher, "probe", "moon", &burns);
}
