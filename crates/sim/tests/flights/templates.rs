//! Parameters, repeated tables, payloads, and the mistakes that a scenario can make with names.

use crate::support::*;
use std::path::Path;
use worldline_input::Document;
use worldline_sim::Scenario;
use worldline_sim::scenario::Origin;
use worldline_testing::assert_near;

const FLEET: &str = r#"start = "2027-03-01"
duration = "1 h"
[parameters]
base = 7000
[[craft]]
for = [{ label = "Low", rise = 0 }, { label = "High", rise = 500 }]
name = "{label}"
design = "carrier"
state = { center = "earth", position_km = ["{base + rise}", 0, 0], velocity_km_s = [0, 7.5, 0] }
plan = [{ at = "T+1 min", do = "stage" }, { at = "{label} passenger: step away", do = "wait" }]
[[craft.payload]]
name = "{label} passenger"
part = "passenger"
plan = [{ for = { n = "1..2" }, delay = "1 min", do = "burn", normal = "{n} m/s", name = "away" }]
"#;

fn read(text: &str) -> Result<Scenario, String> {
    Scenario::read(&REAL, &Document::new("my.toml", text), Path::new("")).map_err(|problems| problems.to_string())
}

#[test]
fn a_payload_flies_its_own_plan_from_its_release() {
    let scenario = read(FLEET).unwrap();
    assert!(matches!(scenario.craft[1].origin, Origin::Moving(_, rigid) if rigid.state.position.0.x == 7.5e6));
    let mut simulation = worldline_sim::Simulation::new(REAL.clone(), &scenario);
    assert_eq!(simulation.run_to(600.0).failure(), None);
    assert_eq!(simulation.delta_vs().iter().map(|delta_v| delta_v.round()).collect::<Vec<_>>(), [1.0, 1.0, 2.0, 2.0]);
    assert_near(simulation.times("burn_end")[0], 120.0, 0.2);
    assert!(["Low", "High", "High passenger"].iter().all(|name| simulation.named(name).pilot.remaining().is_empty()));
}

#[test]
fn parameters_and_the_start_can_be_overridden() {
    let scenario = Scenario::open_with(&REAL, "constellation", &[("planes", "2"), ("start", "2030-01-01")]).unwrap();
    assert_eq!((scenario.craft.len(), scenario.start), (8, "2030-01-01".parse().unwrap()));
    let refused = Scenario::open_with(&REAL, "constellation", &[("plains", "2")]).unwrap_err();
    assert!(refused.to_string().contains("did you mean \"planes\"?"));
}

#[test]
fn mistakes_in_a_template_name_their_line() {
    for (good, bad, message) in [
        ("base + rise", "bass + rise", "my.toml:9: unknown parameter \"bass\"; did you mean \"base\"?"),
        ("name = \"{label}\"", "name = \"Same\"", "my.toml:7: each craft needs a name of its own"),
        ("1..2", "2..1", "my.toml:14: \"2..1\" is neither a list nor a rising range"),
        ("1..2", "1..2000000000", "my.toml:14: a scenario makes at most 10000 copies"),
        ("{label} passenger: step", "Lo: step", "my.toml:10: unknown craft \"Lo\""),
        ("step away", "step awry", "my.toml:10: unknown step of Low passenger \"awry\"; did you mean \"away\"?"),
        (": step away", ": orbt", "my.toml:10: unknown event \"orbt\"; did you mean \"orbit\"?"),
        ("part = \"passenger\"", "part = \"tank\"", "my.toml:13: unknown command part of a payload \"tank\""),
        ("delay = \"1 min\"", "delay = \"-1 min\"", "my.toml:14: \"previous\" is not known ahead"),
        ("do = \"stage\"", "do = \"rendezvous\", target = \"{label}\"", "my.toml:10: a craft cannot be its own target"),
    ] {
        let said = read(&FLEET.replacen(good, bad, 1)).err().unwrap();
        assert!(said.contains(message), "{bad}: {said}");
    }
}
