//! Dry runs, sweeps, sightings, branches and export, through the real program.

mod program;

use program::{folder_with, json, worldline};
use std::f64::consts::PI;
use std::path::Path;
use worldline_testing::{Row, assert_near, rows_of};

const SCOUT: &str = r#"start = "2027-03-01T12:00:00 UTC"
duration = "20 min"
[parameters]
kick = "100 m/s"
[[craft]]
name = "Scout"
design = "probe"
state = { center = "mars", position_km = [4000, 0, 0], velocity_km_s = [0, 3.272, 0] }
plan = [{ at = "T+100 s", do = "burn", normal = "10 m/s" }, { at = "T+600 s", do = "burn", prograde = "{kick}" }]
"#;

/// A circle of radius 7,000 km over the equator, at the equinox.
const EQUINOX: &str = r#"start = "2027-03-20T18:00:00 UTC"
duration = "5 h"
[[launch]]
name = "Ring"
design = "probe"
orbit = { body = "earth", periapsis = "621.863 km" }
"#;
const PERIOD: f64 = 5828.517;

fn table(folder: &Path, arguments: &str) -> Vec<Row> {
    rows_of(&String::from_utf8(worldline(folder, arguments).stdout).unwrap())
}

#[track_caller]
fn refused(folder: &Path, arguments: &str, words: &str) {
    let output = worldline(folder, arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
}

#[test]
fn the_dry_run_is_the_flight_and_names_the_step_that_fails() {
    let folder = folder_with(&SCOUT.replace("100 m/s", "9 km/s").replace("20 min", "3 h"));
    let (check, run) = (json(folder.path(), "check my.toml"), json(folder.path(), "run my.toml"));
    assert_eq!(check["hash"], run["hash"]);
    let flight = &check["flights"][0];
    assert_eq!(
        (&flight["verdict"], &flight["failed_step"], &flight["steps_done"]),
        (&"failed".into(), &2.into(), &1.into())
    );
    let output = worldline(folder.path(), "check my.toml");
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stdout).contains("step 2 fails at T+"));
}

#[test]
fn the_dry_run_finds_conflicts_at_a_pad() {
    let launch = |name: &str, date: &str, at: &str| {
        let plan = format!(r#"[{{ at = "{at}", do = "ascend", altitude = "200 km" }}]"#);
        format!(
            "[[launch]]\nname = \"{name}\"\ndesign = \"two-stage\"\nsite = \"kourou\"\ndate = \"{date}\"\nplan = {plan}\n"
        )
    };
    let launches =
        [launch("A", "T+0 s", "T+60 s"), launch("B", "T+30 s", "T+90 s"), launch("C", "T+12 min", "T+12 min")];
    let folder = folder_with(&format!("start = \"2027-03-01\"\nduration = \"725 s\"\n{}", launches.concat()));
    let check = json(folder.path(), "check my.toml");
    let causes: Vec<_> =
        check["conflicts"].as_array().unwrap().iter().map(|one| one["cause"].as_str().unwrap()).collect();
    assert_eq!(causes, ["finds pad 1 taken, and goes to pad 2", "lifts off 30 s after A, 200 m from its pad"]);
    assert_eq!((&check["flights"][0]["verdict"], &check["flights"][2]["verdict"]), (&"done".into(), &"pending".into()));
}

#[test]
fn a_sweep_gives_margins_and_its_shards_add_up_to_it() {
    let folder = folder_with(SCOUT);
    let sweep = "sweep my.toml --vary start=2027-03-01..2027-03-02..1d --vary kick=100m/s..300m/s..100m/s";
    let whole = table(folder.path(), sweep);
    assert_eq!((whole.len(), whole[5].text("start"), whole[5].text("kick")), (6, "2027-03-02T00:00:00 UTC", "300 m/s"));
    assert_near(whole[2].number("delta_v_used_m_s"), 310.0, 0.02);
    assert_near(whole[0].number("delta_v_left_m_s") - whole[2].number("delta_v_left_m_s"), 200.0, 0.1);
    for shard in 1..=4 {
        let part = table(folder.path(), &format!("{sweep} --shard {shard}/4 --threads 1"));
        assert!(
            part.iter().map(|row| row.text("hash")).eq(whole
                .iter()
                .skip(shard - 1)
                .step_by(4)
                .map(|row| row.text("hash")))
        );
    }
    refused(folder.path(), "sweep my.toml --vary kik=1m/s", "did you mean \"kick\"");
    refused(folder.path(), "sweep my.toml --vary kick=1m/s,2kg", "my.toml:9");
    refused(folder.path(), "sweep my.toml --vary kick=1m/s..2m/s..0m/s", "the step must lead");
    refused(folder.path(), &format!("{sweep} --shard 0/4"), "K from 1 to N");
}

#[test]
fn eclipses_last_as_long_as_the_earth_hides_the_sun() {
    let eclipses = table(folder_with(EQUINOX).path(), "eclipses my.toml");
    // The shadow turns with the Sun, 0.91° a day in right ascension, which lengthens each by 0.36 s.
    let expected = PERIOD * libm::asin(6378.137 / 7000.0) / PI + 0.36;
    assert_eq!(eclipses.len(), 3);
    eclipses.iter().for_each(|row| assert_near(row.number("duration_s"), expected, 0.15));
}

#[test]
fn a_pass_overhead_lasts_as_long_as_geometry_says() {
    let folder = folder_with(EQUINOX);
    for mask in [0_f64, 10.0] {
        let passes = table(folder.path(), &format!("passes my.toml --site earth,0,0 --above {mask}deg"));
        let half_angle = libm::acos(6378.137 / 7000.0 * libm::cos(mask.to_radians())) - mask.to_radians();
        assert_near(passes[1].number("duration_s"), 2.0 * half_angle / (2.0 * PI / PERIOD - 7.292_115e-5), 0.05);
        assert_near(passes[1].number("peak_elevation_deg"), 90.0, 0.2);
    }
    let never = worldline(folder.path(), "passes my.toml --site baikonur").stdout;
    assert_eq!(String::from_utf8(never).unwrap().lines().count(), 1);
    refused(folder.path(), "passes my.toml --site kourou --craft Rign", "did you mean \"Ring\"");
}

#[test]
fn a_save_is_rewound_given_other_steps_and_compared() {
    let folder = folder_with(SCOUT);
    let here = folder.path();
    let other = "[[craft]]\nname = \"Scout\"\nplan = [{ at = \"T+600 s\", do = \"burn\", prograde = \"50 m/s\" }]\n";
    std::fs::write(here.join("other.toml"), other).unwrap();
    std::fs::write(here.join("typo.toml"), other.replace("Scout", "Scuot")).unwrap();
    let first = json(here, "run my.toml --save my.save");
    assert_eq!(json(here, "run my.save --rewind 90s")["hash"], first["hash"]);
    refused(here, "run my.save --rewind 1h", "has not come");
    refused(here, "run my.save --rewind 300s --change typo.toml", "typo.toml:2: unknown craft \"Scuot\"; did you mean");

    let second = json(here, "run my.save --rewind 300s --change other.toml --save my.save");
    let listed = json(here, "branches my.save");
    assert_eq!((&listed[1]["from"], &listed[1]["forked_t_s"]), (&"main".into(), &300.0.into()));
    assert!(worldline(here, "branches my.save --rename main first").status.success());
    assert_eq!(json(here, "run my.save --branch first")["hash"], first["hash"]);
    let compared = json(here, "branches my.save --compare first branch_2");
    let left = |side: usize| compared["craft"][0]["delta_v_left_m_s"][side].as_f64().unwrap();
    assert_near(left(1) - left(0), 50.0, 0.1);

    assert!(worldline(here, "export my.save --to again.toml").status.success());
    let position = |report: &serde_json::Value| report["craft"][0]["position_km"][0].as_f64().unwrap();
    assert_near(position(&json(here, "run again.toml")), position(&second), 1e-3);
}

#[test]
fn an_export_carries_the_players_own_design_and_scheduled_launches() {
    let folder = folder_with(SCOUT);
    let here = folder.path();
    std::fs::write(here.join("pod.toml"), "title = \"Pod\"\n[[part]]\nid = \"pod\"\ntype = \"capsule\"\n").unwrap();
    let launch = "[[launch]]\nname = \"Pod\"\ndesign = \"pod.toml\"\nsite = \"kourou\"\ndate = \"T+15 min\"\n";
    std::fs::write(here.join("more.toml"), launch).unwrap();
    worldline(here, "run my.toml --change more.toml --until 10s --save my.save");
    std::fs::remove_file(here.join("pod.toml")).unwrap();
    assert!(worldline(here, "export my.save --to out/again.toml").status.success());
    assert_eq!(json(here, "run out/again.toml --until 20min")["craft"][1], json(here, "run my.save")["craft"][1]);
}

#[test]
fn a_save_survives_the_program_being_killed_while_it_saves() {
    let folder = folder_with(SCOUT);
    let here = folder.path();
    let old = json(here, "run my.toml --until 10s --save my.save")["hash"].clone();
    let new = json(here, "run my.toml --until 700s")["hash"].clone();
    let is_part = |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|ending| ending == "part");
    let parts = || std::fs::read_dir(here).unwrap().flatten().map(is_part).filter(|is| *is).count();
    // Each try kills it the moment that its unfinished file appears, until one is caught leaving that behind.
    let caught = (0..200).any(|_| {
        let mut command = program::command(here, "run my.toml --until 700s --save my.save");
        let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        while parts() == 0 && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        let at = json(here, "branches my.save")[0]["reached_t_s"].clone();
        let found = json(here, &format!("run my.save --until {at}s"))["hash"].clone();
        assert!(found == old || found == new);
        parts() > 0
    });
    assert!(caught);
}

#[test]
fn neither_a_save_nor_its_scenario_is_written_over_by_the_other() {
    let folder = folder_with(SCOUT);
    let hash = json(folder.path(), "run my.toml --save my.save")["hash"].clone();
    refused(folder.path(), "export my.save --to my.save", "this is a save");
    refused(folder.path(), "run my.toml --save ./my.toml", "the scenario itself");
    assert_eq!([&json(folder.path(), "run my.save")["hash"], &json(folder.path(), "run my.toml")["hash"]], [&hash; 2]);
}

#[test]
fn a_finished_save_is_looked_over_from_its_start() {
    let folder = folder_with(EQUINOX);
    worldline(folder.path(), "run my.toml --save my.save");
    assert_eq!(
        worldline(folder.path(), "eclipses my.save").stdout,
        worldline(folder.path(), "eclipses my.toml").stdout
    );
}

#[test]
fn a_repaired_plan_is_exported_without_the_step_that_failed() {
    let folder = folder_with(&SCOUT.replace("do = \"burn\", normal = \"10 m/s\"", "do = \"undock\""));
    let repair = "[[craft]]\nname = \"Scout\"\nplan = [{ do = \"burn\", prograde = \"5 m/s\" }]";
    std::fs::write(folder.path().join("fix.toml"), repair).unwrap();
    worldline(folder.path(), "run my.toml --until 200s --save my.save");
    worldline(folder.path(), "export my.save --change fix.toml --to again.toml");
    let flight = &json(folder.path(), "check again.toml")["flights"][0];
    assert_eq!(flight["verdict"], "done");
    assert_near(flight["delta_v_used_m_s"].as_f64().unwrap(), 5.0, 1e-3);
}

#[test]
fn an_export_says_so_if_a_step_was_cut_short() {
    let folder = folder_with(SCOUT);
    std::fs::write(folder.path().join("stop.toml"), "[[craft]]\nname = \"Scout\"\nplan = [{ do = \"wait\" }]").unwrap();
    worldline(folder.path(), "run my.toml --until 600s --save my.save");
    let notes = |arguments: &str| String::from_utf8(worldline(folder.path(), arguments).stderr).unwrap();
    assert!(notes("export my.save --change stop.toml --to again.toml").contains("will fly differently"));
    assert_eq!(notes("export my.save --to again.toml"), "");
}
