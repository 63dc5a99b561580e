//! `worldline run` and `worldline craft`, through the real program.

mod program;

use program::{folder_with, json, worldline};
use std::path::Path;
use worldline_testing::{assert_near, rows};

const SCENARIO: &str = r#"start = "2027-03-01T12:00:00 UTC"
duration = "20 min"

[[craft]]
name = "Scout"
design = "probe"
state = { center = "mars", position_km = [4000, 0, 0], velocity_km_s = [0, 3.272, 0] }
plan = [{ at = "T+600 s", do = "burn", prograde = "100 m/s" }]
"#;

#[test]
fn the_flight_log_tells_the_story_of_a_launch() {
    let output = worldline(Path::new("."), "run orbit");
    let log = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    let places = ["lift-off", "max-Q", "released Pathfinder first-stage", "in orbit: ", "km from the pad"]
        .map(|words| log.find(words).expect(words));
    assert!(places.is_sorted(), "{log}");
}

#[test]
fn the_report_has_the_documented_fields() {
    let report = json(folder_with(SCENARIO).path(), "run my.toml");
    let (craft, events) = (&report["craft"][0], report["events"].as_array().unwrap());
    assert_eq!(
        (report["elapsed_s"].as_f64(), &craft["name"], &craft["status"], &craft["center"]),
        (Some(1200.0), &"Scout".into(), &"coasting".into(), &"mars".into())
    );
    for field in
        ["mass_kg", "latitude_deg", "longitude_deg", "periapsis_altitude_km", "apoapsis_altitude_km", "inclination_deg"]
    {
        assert!(craft[field].is_f64(), "{field}");
    }
    // Vis-viva: 3.372 km/s at 4,000 km, with a GM of 42,828.37, peaks at 4,528 km; Mars's radius is 3,396 km.
    assert_near(craft["apoapsis_altitude_km"].as_f64().unwrap(), 1_132.2, 1.0);
    let end = events.iter().find(|event| event["kind"] == "burn_end").unwrap();
    assert_near(end["delta_v_m_s"].as_f64().unwrap(), 100.0, 0.01);
    assert!(end["craft"] == "Scout" && end["t_s"].as_f64().unwrap() > 600.0);
}

#[test]
fn steps_threads_telemetry_and_saves_leave_the_report_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let plain = json(folder.path(), "run orbit");
    for options in ["--step 0.25s --threads 1", "--step 7.013s --threads 3", "--out telemetry"] {
        assert_eq!(json(folder.path(), &format!("run orbit {options}")), plain, "{options}");
    }
    for until in ["0s", "61.237s", "T+155.71s", "2027-03-01T15:00:00"] {
        json(folder.path(), &format!("run orbit --until {until} --save my.save"));
        assert_eq!(json(folder.path(), "run my.save"), plain, "{until}");
    }
    assert_eq!(worldline(folder.path(), "run my.save --until 1min").status.code(), Some(2));
}

#[test]
fn telemetry_stays_in_its_folder_and_can_start_another_flight() {
    let folder = folder_with(&SCENARIO.replace("Scout", "=../Scout"));
    let report = json(folder.path(), "run my.toml --out out");
    let table = rows(&folder.path().join("out/Scout.csv"));
    assert!(table[0].text("craft") == "'=../Scout" && table.iter().any(|row| row.number("thrust_kn") == 4.0));
    assert_eq!(table[table.len() - 1].number("x_km"), report["craft"][0]["position_km"][0].as_f64().unwrap());
    assert!(image::open(folder.path().join("out/Scout.png")).is_ok());

    let follower = "start = \"2027-03-01T12:15:00\"\nduration = \"5 min\"\n[[craft]]\nname = \"B\"\ndesign = \"probe\"\nstate = { file = \"Scout.oem\" }";
    std::fs::write(folder.path().join("out/follow.toml"), follower).unwrap();
    let followed = json(folder.path(), "run out/follow.toml");
    for axis in 0..3 {
        let [found, expected] =
            [&followed, &report].map(|report| report["craft"][0]["position_km"][axis].as_f64().unwrap());
        assert_near(found, expected, 1e-4);
    }
}

#[test]
fn a_failed_plan_exits_with_1_and_still_reports() {
    let folder = folder_with(&SCENARIO.replace("100 m/s", "5 km/s"));
    assert_eq!(worldline(folder.path(), "run my.toml").status.code(), Some(1));
    let report = json(folder.path(), "run my.toml");
    let failure = report["events"].as_array().unwrap().iter().find(|event| event["kind"] == "plan_failed").unwrap();
    assert!(failure["reason"].as_str().unwrap().contains("out of propellant, 1998 m/s short"));
    assert!(report["craft"][0]["apoapsis_altitude_km"].is_null());
}

#[test]
fn bad_input_exits_with_2_and_names_the_file_the_line_and_the_cause() {
    let cases = [
        ("duration", "duraton", "my.toml:2: unknown key \"duraton\"; did you mean \"duration\"?"),
        ("prograde", "progade", "my.toml:8: unknown key \"progade\"; did you mean \"prograde\"?"),
        ("\"100 m/s\"", "100", "my.toml:8: the speed 100 has no unit"),
        ("100 m/s", "100 km", "my.toml:8: unknown unit of speed"),
        ("100 m/s", "NaN m/s", "my.toml:8: \"NaN m/s\" is not a finite speed"),
        ("T+600 s", "T+600", "my.toml:8: the time +600 has no unit"),
        ("T+600 s", "apoapsys", "my.toml:8: unknown time or event \"apoapsys\"; did you mean \"apoapsis\"?"),
        ("T+600 s", "2026-01-01", "my.toml:8: 2026-01-01 is before the start"),
        ("\"burn\"", "\"ascend\", altitude = \"9 km\"", "my.toml:8: the key \"prograde\" belongs to `burn`"),
        (
            "2027",
            "1949",
            "my.toml:1: 1949-03-01T12:00:00 UTC lies outside the ephemeris, which runs from 1950-01-01 00:00 to 2100-01-01 00:00 TDB",
        ),
        ("}]", "}, { at = \"T+1 s\", do = \"stage\" }]", "my.toml:8: this step's time is before an earlier step's"),
        ("prograde", "retrograde", "my.toml:8: there is no `retrograde`; give a negative `prograde`"),
        ("T+600 s", "T+10 m", "my.toml:8: unknown unit of time \"m\"; use one of s, ms, min"),
        ("\"probe\"", "\"raft\"", "my.toml:6: this design has no command part"),
        ("2027", "2101", "my.toml:1: 2101-03-01T12:00:00 UTC lies outside"),
        ("4000", "3000", "my.toml:7: this state is inside Mars"),
        ("4000", "0", "my.toml:7: this state is inside Mars"),
        ("4000", "nan", "my.toml:7: NaN is not a finite number"),
        ("4000", "1e300", "my.toml:7: a craft must start within"),
        ("4000, 0, 0", "4000, 0", "my.toml:7: a vector has three numbers"),
        ("\"mars\"", "\"marz\"", "my.toml:7: unknown body \"marz\"; did you mean \"mars\"?"),
        ("\"probe\"", "\"prob\"", "my.toml:6: unknown design \"prob\"; did you mean \"probe\"?"),
        ("\"probe\"", "\"lost.toml\"", "my.toml:6: there is no file lost.toml"),
        ("\"probe\"", "\"odd.toml\"", "odd.toml:4: unknown part \"warp-drive\""),
        ("state =", "site = \"kourou\"\nstate =", "my.toml:7: a craft has a `site` or a `state`, not both"),
    ];
    for (good, bad, message) in cases {
        let folder = folder_with(&SCENARIO.replacen(good, bad, 1));
        std::fs::write(folder.path().join("odd.toml"), "title = \"Odd\"\n[[part]]\nid = \"a\"\ntype = \"warp-drive\"")
            .unwrap();
        let output = worldline(folder.path(), "run my.toml");
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && output.stdout.is_empty() && said.contains(message), "{bad}: {said}");
    }
}

#[test]
fn a_scenario_as_windows_saves_it_gives_the_same_flight() {
    let untidy = format!(
        "\u{feff}{}",
        SCENARIO.replace('\n', "\r\n").replace("\"mars\"", "\"Mars\"").replace("T+600 s", "t + 10 MIN")
    );
    let native_date = SCENARIO.replace("\"2027-03-01T12:00:00 UTC\"", "2027-03-01T13:00:00+01:00");
    let [plain, untidy, native_date] =
        [SCENARIO, &untidy, &native_date].map(|text| json(folder_with(text).path(), "run my.toml"));
    assert!(plain == untidy && plain == native_date);
}

#[test]
fn the_clock_stops_with_a_message_where_the_ephemeris_ends() {
    let output = worldline(folder_with(SCENARIO).path(), "run my.toml --until 200y");
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("where the ephemeris ends"));
}

#[test]
fn craft_gives_each_stages_figures() {
    let stages = &json(Path::new("."), "craft boosted")["stages"];
    let figures =
        ["start_mass_kg", "thrust_kn", "burn_time_s", "delta_v_m_s"].map(|field| stages[0][field].as_f64().unwrap());
    // Each booster burns 30 t at 1,000 kN over 300 s × g0.
    figures
        .into_iter()
        .zip([184e3, 3000.0, 88.26, 1_976.0])
        .for_each(|(found, expected)| assert_near(found, expected, 0.06));
}
