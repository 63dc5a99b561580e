//! The orbit commands, run as a user runs them.

use serde_json::Value;
use std::process::{Command, Output};
use tempfile::TempDir;
use worldline_testing::{Row, assert_near, reference, rows, rows_of, table, table_path};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn with_table(name: &str) -> Self {
        Self::new().with("cases.csv", std::fs::read(table_path(name)).unwrap())
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_worldline"));
        command.current_dir(&self.0).args(arguments.split(' ')).args(["--content", "."]).output().unwrap()
    }

    #[track_caller]
    fn text(&self, arguments: &str, status: i32) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(status != 2 || output.stdout.is_empty());
        String::from_utf8(if status == 2 { output.stderr } else { output.stdout }).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"), status)).unwrap()
    }

    /// Each case with what the command printed for it.
    fn batch(&self, command: &str) -> Vec<(Row, Row)> {
        let (cases, found) =
            (rows(&self.0.path().join("cases.csv")), rows_of(&self.text(&format!("{command} --input cases.csv"), 0)));
        assert_eq!(cases.len(), found.len());
        cases.into_iter().zip(found).collect()
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn ephem_is_within_a_centimetre_of_de440() {
    for (case, found) in Folder::with_table("de440_states").batch("ephem") {
        assert!(distance(&case.state_km()[..3], &found.state_km()[..3]) < 1e-5, "{case:?}");
    }
    let moon = Folder::new().json("ephem Moon --center 399 --at JD2440587.5TDB", 0);
    // From Horizons.
    assert_near(number(&moon["position_km"][0]), -384_373.066_04, 1e-4);
}

#[test]
fn kepler_matches_every_family() {
    for (case, found) in Folder::with_table("two_body").batch("kepler") {
        for (part, sensitivity) in [(0..3, "ulp_sens_pos_km"), (3..6, "ulp_sens_vel_km_s")] {
            let (truth, found) = (&case.state_km()[part.clone()], &found.state_km()[part]);
            let allowed = (100.0 * case.number(sensitivity)).max(1e-12 * distance(truth, &[0.0; 3]));
            assert!(distance(truth, found) <= allowed, "{}", case.text("case"));
        }
    }
    let circle = Folder::new().json("kepler --mu-km3-s2 398600.4418 --elements 7000,0,0,0,0,0 --after -5828.517s", 0);
    assert_near(number(&circle["period_s"]), 5828.517, 1e-3);
    assert_near(number(&circle["position_km"][1]), 0.0, 0.005);
    let retrograde = Folder::new().json("kepler --position-km 8000,1000,-0 --velocity-km-s 2,-7,-0", 0);
    assert_eq!(retrograde["inclination_deg"], 180.0);
}

#[test]
fn lambert_matches_the_table_and_leaves_impossible_cases_empty() {
    for (case, found) in Folder::with_table("lambert").batch("lambert") {
        for columns in [["v1x_km_s", "v1y_km_s", "v1z_km_s"], ["v2x_km_s", "v2y_km_s", "v2z_km_s"]] {
            if case.text("branch") == "none" {
                assert_eq!(columns.map(|column| found.text(column)), [""; 3]);
            } else {
                let truth = case.numbers(columns);
                assert!(distance(&truth, &found.numbers(columns)) < 1e-9 * distance(&truth, &[0.0; 3]));
            }
        }
    }
    let hohmann = "lambert --mu-km3-s2 398600.4418 --r1-km 6678.137,0,0 --r2-km -42164,0,0 --flight 18990.13s";
    assert!(Folder::new().text(hohmann, 2).contains("180° apart"));
    assert_near(
        number(&Folder::new().json(&format!("{hohmann} --plane 0,0,1"), 0)["departure_speed_km_s"]),
        10.15149,
        5e-6,
    );
}

#[test]
fn propagate_matches_scipy_all_along_each_case() {
    let cases = std::fs::read_to_string(table_path("nbody_cases")).unwrap();
    let truths = table("nbody_states");
    let cut_short = |truth: &Row| {
        let case = cases.lines().find(|line| line.split(',').next() == Some(truth.text("case"))).unwrap();
        format!("{},{}\n", case.rsplit_once(',').unwrap().0, truth.text("elapsed_s"))
    };
    let input = format!("{}\n{}", cases.lines().next().unwrap(), truths.iter().map(cut_short).collect::<String>());
    for ((case, found), truth) in Folder::new().with("cases.csv", input).batch("propagate").iter().zip(&truths) {
        // The table's own error is up to 5 cm about Earth and 5 m on the way to Mars.
        let allowed_km = if case.text("center_naif_id") == "399" { 1e-4 } else { 0.01 };
        let error = distance(&truth.state_km()[..3], &found.state_km()[..3]);
        assert!(error < allowed_km, "{} at {} s: {error} km", case.text("case"), truth.text("elapsed_s"));
    }
}

#[test]
fn thirty_days_of_low_orbit_end_where_eighty_bit_arithmetic_does() {
    let cases = std::fs::read_to_string(table_path("nbody_cases")).unwrap();
    let month = cases.lines().take(2).collect::<Vec<_>>().join("\n").replace(",259200.0", ",2592000");
    let (_, found) = &Folder::new().with("cases.csv", month).batch("propagate")[0];
    let error = distance(&found.state_km()[..3], &[-1904.379292, 4105.073882, -5005.411513]);
    assert!(error < 2e-4, "{error} km");
}

#[test]
fn porkchop_finds_the_mars_windows_of_2020_and_2026() {
    for (dates, c3) in [("2020-05-01..2020-10-01", 13.089), ("2026-08-01..2027-02-01", 9.182)] {
        let best =
            Folder::new().json(&format!("porkchop earth mars --depart {dates} --flight 120d..400d --size 500"), 0);
        assert_near(number(&best["c3_km2_s2"]), c3, 0.001);
    }
}

#[test]
fn porkchop_writes_the_cells_of_the_table_and_a_picture() {
    let (folder, truths) = (Folder::new(), table("porkchop_earth_mars"));
    let (first, last) = (&truths[0], &truths[truths.len() - 1]);
    let [from, until] = [first, last].map(|row| 2_451_545.0 + row.number("depart_tdb_s") / 86_400.0);
    // A grid with each of the table's departures and times of flight among its own.
    let count = |column: &str| truths.iter().filter(|row| row.text(column) == first.text(column)).count();
    let size = (count("tof_s") - 1) * (count("depart_tdb_s") - 1) + 1;
    let grid = format!(
        "--depart JD{from}TDB..JD{until}TDB --flight {}s..{}s --size {size}",
        first.text("tof_s"),
        last.text("tof_s")
    );
    folder.text(&format!("porkchop earth mars {grid} --csv grid.csv --png grid.png"), 0);
    let cells = rows(&folder.0.path().join("grid.csv"));
    let places: Vec<[f64; 2]> = cells.iter().map(|cell| cell.numbers(["depart_tdb_s", "tof_s"])).collect();
    for truth in &truths {
        let wanted = truth.numbers(["depart_tdb_s", "tof_s"]);
        let cell = &cells[places.iter().position(|place| distance(place, &wanted) < 1e-3).unwrap()];
        for column in ["c3_km2_s2", "arrival_vinf_km_s"] {
            assert_near(cell.number(column) / truth.number(column), 1.0, 1e-9);
        }
    }
    let picture = image::open(folder.0.path().join("grid.png")).unwrap().into_rgb8();
    assert!(picture.pixels().filter(|pixel| pixel.0 == [253, 231, 37]).count() > 1000);
}

#[test]
fn validate_passes_a_good_file_and_names_the_bad_row_of_another() {
    let good = Folder::new().text("ephem moon --center earth --at 2027-01-01 --duration 10d --step 6h --to oem", 0);
    let mut lines: Vec<String> = good.lines().map(str::to_owned).collect();
    let mut cells: Vec<String> = lines[29].split(' ').map(str::to_owned).collect();
    cells[1] = (cells[1].parse::<f64>().unwrap() + 1000.0).to_string();
    lines[29] = cells.join(" ");
    let folder = Folder::new()
        .with("good.oem", &good)
        .with("bad.oem", lines.join("\r\n"))
        .with("late.oem", good.replace("TDB", "UTC"));

    let report = folder.json("validate good.oem --tolerance 1mm", 0);
    assert_eq!((&report["records"], &report["passed"]), (&41.into(), &true.into()));
    for reference in ["", " --against good.oem"] {
        let report =
            folder.json(&format!("validate bad.oem --tolerance 1km --png errors.png --csv errors.csv{reference}"), 1);
        assert_eq!((&report["worst"]["line"], &report["passed"]), (&30.into(), &false.into()));
        assert_near(number(&report["max_error_km"]), 1000.0, 1e-6);
        assert_near(number(&report["rms_error_km"]), 1000.0 / 41_f64.sqrt(), 1e-6);
        assert_near(rows(&folder.0.path().join("errors.csv"))[15].number("error_km"), 1000.0, 1e-6);
        assert!(image::open(folder.0.path().join("errors.png")).is_ok());
    }
    assert!(folder.text("validate bad.oem", 1).contains("FAILED: record 16, line 30"));
    assert!(folder.text("validate late.oem", 1).contains("wrong time scale"));
    assert!(folder.text("validate good.oem --csv good.oem", 2).contains("is an input"));
}

#[test]
fn the_force_options_change_the_model_and_are_echoed() {
    let start =
        "propagate --at 2027-03-01 --position-km 6800,0,0 --velocity-km-s 0,5.4,5.4 --duration 3h --step 1min --to oem";
    let model = "--degree 2 --third-bodies sun,moon --no-relativity --mass 100kg --drag-area 1m2 --sunlit-area 2m2";
    let folder = Folder::new().with("mine.oem", Folder::new().text(&format!("{start} {model}"), 0));
    let report = folder.text(&format!("validate mine.oem --tolerance 1cm {model}"), 0);
    for force in
        ["degree and order 2", "third bodies: sun, moon", "no relativity", "shadow: 2.600e-2", "as given: 2.200e-2"]
    {
        assert!(report.contains(force), "{force}: {report}");
    }
    folder.text("validate mine.oem --tolerance 10m", 1);
    assert!(folder.text("validate mine.oem --drag-area 1m2", 2).contains("needs both"));
}

#[test]
fn real_files_convert_and_a_users_kernel_is_used() {
    let Some(files) = reference("files") else { return };
    let copy = |folder: Folder, (name, path): (&str, &str)| folder.with(name, std::fs::read(files.join(path)).unwrap());
    let samples = [
        ("mro.txt", "horizons/mro_marsbary_km_position_only.hrz"),
        ("iss.tle", "tle/stations.tle"),
        ("jupiter.bsp", "spk/jup310_2015.bsp"),
    ];
    let folder = samples.into_iter().fold(Folder::new(), copy);

    let converted = rows_of(&folder.text("convert mro.txt --to csv", 0));
    assert_eq!((converted.len(), converted[0].number("tdb_s"), converted[0].text("vz_km_s")), (3, 706_449_600.0, ""));
    assert_near(converted[0].number("y_km"), 1_487.290_778_827, 1e-9);
    assert!(folder.text("convert mro.txt --to oem", 2).contains("no velocities"));

    assert!(folder.text("convert iss.tle --to oem", 2).contains("27 objects"));
    let station = folder.text("convert iss.tle --object 25544 --step 1min --duration 3h --to oem", 0);
    let folder = folder.with("iss.oem", station);
    assert_eq!(folder.json("validate iss.oem --against iss.tle --tolerance 1mm", 0)["records"], 181);

    folder.text("validate jupiter.bsp --object io --tolerance 1km", 1);
    folder.text("validate jupiter.bsp --object io --tolerance 1mm --ephemeris jupiter.bsp", 0);
}

#[test]
fn cases_as_a_spreadsheet_saves_them_give_the_same_rows() {
    let plain = "naif_id,center_naif_id,tdb_s\n301,399,0.25\n4,10,1e8\n";
    let saved = "\u{feff}My cases;;;\r\n\r\nNote;TDB_S; naif_id;\"center_naif_id\"\r\n\"a;b\";0.25;301.0;399\r\n;;;\r\n;1E+08;4;10";
    let folder =
        Folder::new().with("plain.csv", plain).with("saved.csv", saved).with("bad.csv", saved.replace("1E+08", "1,5"));
    assert_eq!(folder.text("ephem --input saved.csv", 0), folder.text("ephem --input plain.csv", 0));
    let folder = folder.with("mac.csv", plain.replace('\n', "\r"));
    assert_eq!(folder.text("ephem --input mac.csv", 0), folder.text("ephem --input plain.csv", 0));
    assert!(folder.text("ephem --input bad.csv", 2).contains("bad.csv:6: tdb_s is \"1,5\""));
}

#[test]
fn bad_input_exits_with_2_and_says_why() {
    let folder = Folder::with_table("de440_states")
        .with("late.csv", "naif_id,center_naif_id,tdb_s\n301,399,0\n301,399,4e9\n")
        .with("cut.bsp", "DAF/SPK \x02\0\0\0\x06\0\0\0")
        .with("empty.txt", "");
    for (arguments, cause) in [
        ("ephem --input late.csv", "late.csv:3: the ephemeris does not cover"),
        ("kepler --input cases.csv", "no line names the columns"),
        ("propagate --input cases.csv", "cases.csv:1: the column perturber_naif_ids is missing"),
        ("ephem marz --at 2027-01-01", "did you mean \"mars\""),
        ("ephem mars --at 2101-01-01", "--ephemeris"),
        ("ephem mars --at 2027-01-01 --ephemeris cut.bsp", "cut.bsp: the SPK file is cut short"),
        ("validate cut.bsp", "cut short"),
        ("validate empty.txt", "it is empty"),
        ("validate absent.oem", "absent.oem"),
        ("validate empty.txt --tolerance 5", "no unit"),
        ("porkchop earth moon --depart 2027-01-01..2027-02-01 --flight 1d..5d", "do not orbit the same body"),
        ("porkchop earth mars --depart 2027-02-01..2027-01-01 --flight 1d..5d", "must not be after"),
        ("porkchop earth mars --depart 2099-01-01..2099-12-01 --flight 100d..500d", "--ephemeris"),
        ("kepler --position-km 0,0,0 --velocity-km-s 0,7,0", "the centre"),
        ("propagate --at 2027-01-01 --position-km 7000,0,0 --velocity-km-s 0,0,0 --duration 1d", "inside Earth"),
    ] {
        let message = folder.text(arguments, 2);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
