//! Reading and writing each format: real files where they are at hand, and made-up ones always.

mod common;

use common::{SYSTEM, States, oem, parse, states};
use proptest::prelude::*;
use std::path::{Path, PathBuf};
use worldline_exchange::validate::Validator;
use worldline_exchange::{Frame, Leg, Trajectory, start_state, write_csv, write_oem};
use worldline_orbit::spk::Kernel;
use worldline_orbit::{BodyId, Conic, Instant, State, Vector};
use worldline_testing::{Row, assert_near, reference, rows, rows_of, seeded};

/// From Vallado et al., *Revisiting Spacetrack Report #3*, which gives its states too.
const VANGUARD: &str = "\
1 00005U 58002B   00179.78495062  .00000023  00000-0  28098-4 0  4753\n\
2 00005  34.2682 348.7242 1859667 331.7664  19.3264 10.82419157413667\n";

fn expected(name: &str) -> Vec<(PathBuf, Row)> {
    let Some(table) = reference(&format!("files/{name}_expected.csv")) else { return Vec::new() };
    rows(&table).into_iter().map(|row| (table.with_file_name(row.text("file")), row)).collect()
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

#[track_caller]
fn assert_state(found: State, km: [f64; 6], metres: f64) {
    let error = found - State::from_km(km);
    assert!(error.position.norm() < metres && error.velocity.norm() < 1e-2 * metres, "off by {error:?}");
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let problem = parse(text).err().expect("it is refused");
    assert!(problem.line == Some(line) && problem.cause.contains(cause), "{problem}");
}

fn coast(start: [f64; 6], from: u32, until: u32) -> States {
    let orbit = Conic::new(3.986e14, Instant::from_tdb_seconds(from.into()), State::from_km(start));
    (from..=until).step_by(60).map(|t| Instant::from_tdb_seconds(t.into())).map(|at| (at, orbit.at(at))).collect()
}

/// The Moon as Horizons would print it. The first record is on line 12, or 13 under an old header.
fn horizons([ecliptic, au, csv, old]: [bool; 4]) -> String {
    let plane = if ecliptic { "Ecliptic and Mean Equinox" } else { "Earth Mean Equator and Equinox" };
    let frame = match (old, ecliptic) {
        (true, _) => format!("ICRF/J2000.0\nCoordinate systm: {plane} of Reference Epoch"),
        (false, true) => "Ecliptic of J2000.0".into(),
        (false, false) => "ICRF".into(),
    };
    let (units, length, time) = if au { ("AU-D", 149_597_870.7, 86_400.0) } else { ("KM-S", 1.0, 1.0) };
    let columns = if csv { "JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,\n\n" } else { "JDTDB\n X Y Z\n VX VY VZ" };
    let mut text = format!(
        "Target body name: Moon (301)   {{source: DE441}}\nCenter body name: Earth (399)\nOutput units    : {units}\n\
         Output type     : GEOMETRIC cartesian states\nReference frame : {frame}\n****\n{columns}\n****\n$$SOE\n"
    );
    let (sine, cosine) = libm::sincos(if ecliptic { (84_381.448_f64 / 3600.0).to_radians() } else { 0.0 });
    for (instant, state) in states("de440_states", &[("naif_id", "301"), ("center_naif_id", "399")]) {
        let [x, y, z, vx, vy, vz] = state.to_km();
        let [x, y, z] = [x, cosine * y + sine * z, cosine * z - sine * y].map(|value| value / length);
        let [vx, vy, vz] = [vx, cosine * vy + sine * vz, cosine * vz - sine * vy].map(|value| value * time / length);
        let date = format!("{:.9}", 2_451_545.0 + instant.tdb_seconds() / 86_400.0);
        text += &if csv {
            format!("{date}, A.D., {x:E}, {y:E}, {z:E}, {vx:E}, {vy:E}, {vz:E},\n")
        } else {
            format!("{date} = A.D.\n X ={x:E} Y ={y:E} Z ={z:E}\n VX={vx:E} VY={vy:E} VZ={vz:E}\n")
        };
    }
    text + "$$EOE\n"
}

#[test]
fn real_horizons_tables_read_as_expected() {
    for (path, row) in expected("horizons") {
        let found = Trajectory::read(&path, None, &SYSTEM);
        if row.text("kind") == "observer" {
            assert!(found.err().unwrap().cause.contains("observer table"));
            continue;
        }
        let found = found.unwrap();
        let (segment, records) = (&found.segments[0], found.segments[0].records());
        assert_eq!(records.len() as f64, row.number("records"));
        assert_eq!(segment.center.to_string(), row.text("center"));
        assert_eq!(segment.frame == Frame::Ecliptic, row.text("file_frame") == "ecliptic");
        if row.text("kind") == "elements" {
            // Horizons' vectors for the same dates.
            let vectors = Trajectory::read(&path.with_file_name("ceres_vectors_api.txt"), None, &SYSTEM).unwrap();
            records.iter().for_each(|r| assert_state(r.state, vectors.state(r.instant).unwrap().1.to_km(), 0.01));
            continue;
        }
        let record = records[row.number("record_index") as usize];
        assert_near(record.instant.tdb_seconds(), row.number("tdb_s"), 1e-6);
        assert_eq!(segment.has_velocity, !row.text("vx_km_s").is_empty());
        let km = worldline_exchange::STATE_COLUMNS.map(|column| row.text(column).parse().unwrap_or(0.0));
        assert_state(record.state, km, 1e-3);
        if let Ok(km) = row.text("max_diff_vs_de440_km").parse::<f64>() {
            assert_near(Validator::new(&SYSTEM).check(&found).unwrap().max_error(), 1e3 * km, 10.0 * km + 1e-3);
        }
    }
}

#[test]
fn every_form_of_a_horizons_table_gets_one_verdict() {
    let error = |text: &str| Validator::new(&SYSTEM).check(&parse(text).unwrap()).unwrap().max_error();
    let plain = error(&horizons([false; 4]));
    // A Julian Date with nine decimals is up to 60 µs out, and the Moon moves 1.1 km/s.
    assert!(plain < 0.07, "{plain}");
    for form in 0..16 {
        let text = horizons([1, 2, 4, 8].map(|bit| form & bit != 0));
        assert_near(error(&text), plain, 1e-6);
        assert_near(error(&text.replace('\n', if form % 3 == 0 { "\r" } else { "\r\n" })), plain, 1e-6);
        assert_near(error(&serde_json::json!({ "signature": {}, "result": text }).to_string()), plain, 1e-6);
    }
    let turned = Frame::Ecliptic.to_icrf(Instant::J2000, State::from_km([0.0, 1e8, 0.0, 0.0, 0.0, 0.0]));
    assert_state(turned, [0.0, 91_748_206.2, 39_777_715.6, 0.0, 0.0, 0.0], 50.0);
}

#[test]
fn labelled_elements_of_a_hyperbola_give_its_state() {
    let text = "Target body name: Scout (spacecraft) (-5)\nCenter body name: Earth (399)\n\
        Keplerian GM    : 4.0E+05 km^3/s^2\nOutput units    : KM-S, deg, Julian Day Number (Tp)\n\
        Output type     : GEOMETRIC osculating elements\nReference frame : ICRF\n***\n\
        JDTDB\n EC QR IN\n OM W Tp\n N MA TA\n***\n$$SOE\n2451545.000000000 = A.D. 2000-Jan-01 12:00:00.0000 TDB\n\
        EC= 3.0E+00 QR= 1.0E+04 IN= 9.0E+01\n OM= 9.0E+01 W = 0.0E+00 Tp=  2451544.9\n N = 1.0E-01 MA= 3.0E+02 TA= 9.0E+01\n$$EOE";
    // A quarter turn past periapsis, r is q(1 + e), and the speeds along r and across it are e and 1 times √(μ/r).
    let unit = 10_f64.sqrt();
    assert_state(parse(text).unwrap().segments[0].records()[0].state, [0.0, 0.0, 4e4, 0.0, -unit, 3.0 * unit], 1e-6);
    assert_refused(&text.replace("TA= 9.0E+01", "TA= 1.7E+02"), 14, "no orbit");
}

#[test]
fn a_bad_horizons_table_is_refused_with_the_line_and_the_cause() {
    let good = horizons([false; 4]);
    let (header, last_line) = (&good[..good.find("$$SOE").unwrap()], good.lines().count());
    assert_refused(&good.replace("JDTDB", " Date__(UT)__HR:MN  R.A."), 7, "observer table");
    assert_refused(&good.replace("GEOMETRIC", "LT CORRECTED"), 4, "light time");
    assert_refused(&good.replace("$$EOE\n", ""), last_line - 1, "$$EOE is missing");
    assert_refused(&format!("{header}$$SOE\n$$EOE"), 11, "no rows");
    assert_refused(&good.replacen(" Y =", " Y =NaN ", 1), 13, "Y: \"NaN\" is not a finite number");
    assert_refused(&good.replacen(" VZ=", " W=", 1), 12, "no VZ");
    assert_refused(&good.replace(": ICRF", ": FK4/B1950"), 5, "is not read");
    assert_refused(&good.replace("Output units", "Center-site name: Goldstone\nOutput units"), 3, "Goldstone");
    assert_refused(&good.repeat(2), last_line + 11, "second table");
    assert_refused(&horizons([false, false, true, false]).replacen("A.D., ", "", 1), 12, "7 cells");
}

#[test]
fn real_oems_read_as_expected() {
    for (path, row) in expected("oem") {
        let found = Trajectory::read(&path, None, &SYSTEM).unwrap();
        let segment = &found.segments[row.number("segment") as usize];
        assert_eq!(
            (segment.center.name.as_str(), segment.records().len() as f64),
            (row.text("center"), row.number("records"))
        );
        let record = segment.records()[row.number("record_index") as usize];
        assert_near(record.instant.tdb_seconds(), row.number("tdb_s"), 50e-6);
        assert_state(record.state, row.state_km(), 1e-6);
        assert!(segment.center.id.is_some() && found.warnings.is_empty());
    }
}

#[test]
fn an_oem_is_never_interpolated_across_a_burn_or_a_gap() {
    let before = coast([7000.0, 0.0, 0.0, 0.0, 7.5, 1.0], 0, 600);
    let burnt = before[10].1 + State { velocity: Vector::Z * 100.0, ..State::ZERO };
    let (after, later) = (coast(burnt.to_km(), 600, 1200), coast(burnt.to_km(), 1500, 1800));
    let file = tempfile::NamedTempFile::new().unwrap();
    let start = |seconds: f64| start_state(file.path(), Some("scout"), Instant::from_tdb_seconds(seconds), &SYSTEM);
    // Some tools write a burn as two records at one instant, within a segment.
    for text in [oem("Scout", &[&before, &after, &later]), oem("Scout", &[&[&before[..], &after].concat(), &later])] {
        std::fs::write(&file, text).unwrap();
        for (seconds, (epoch, state)) in [(590.0, before[0]), (600.0, after[0]), (610.0, after[0])] {
            let (center, found) = start(seconds).unwrap();
            assert_eq!(center, BodyId::EARTH);
            assert_state(
                found,
                Conic::new(3.986e14, epoch, state).at(Instant::from_tdb_seconds(seconds)).to_km(),
                1e-4,
            );
        }
        assert!(start(1300.0).unwrap_err().cause.contains("between the segments"));
        assert!(start(1801.0).unwrap_err().cause.contains("it covers Scout from"));
    }
}

#[test]
fn a_point_fixed_in_the_itrf_turns_with_the_earth_as_the_iers_observed() {
    for row in worldline_testing::table("orientation_earth_itrs") {
        let (instant, radius) = (Instant::from_tdb_seconds(row.number("tdb_s")), 6_378_137.0);
        let fixed = State { position: Vector::X * radius, velocity: Vector::ZERO };
        let text = oem("Station", &[&[(instant, fixed)]]).replace("ICRF", "ITRF2020");
        let found = parse(&text).unwrap().segments[0].records()[0].state;
        let [x, y] = [["m11", "m12", "m13"], ["m21", "m22", "m23"]].map(|axis| Vector::from(row.numbers(axis)));
        assert!((found.position - x * radius).norm() < 450.0);
        assert!((found.velocity - y * 465.101).norm() < 0.04);
    }
}

#[test]
fn records_too_far_apart_are_not_interpolated() {
    let sparse: States = coast([7000.0, 0.0, 0.0, 0.0, 7.5, 1.0], 0, 30_000).into_iter().step_by(50).collect();
    let trajectory = parse(&oem("Scout", &[&sparse])).unwrap();
    assert!(trajectory.state(Instant::from_tdb_seconds(10_000.0)).unwrap_err().cause.contains("too far apart"));
    assert_state(trajectory.state(sparse[3].0).unwrap().1, sparse[3].1.to_km(), 1e-6);
}

#[test]
fn a_bad_oem_is_refused_with_the_line_and_the_cause() {
    let states = coast([7000.0, 0.0, 0.0, 0.0, 7.5, 1.0], 0, 120);
    let (good, triangle) = (oem("Scout", &[&states]), "1\n0 1\n0 0 1\n0 0 0 1\n0 0 0 0 1\n0 0 0 0 0 1\n");
    let with_covariance = |inside: &str| format!("{good}COVARIANCE_START\n{inside}COVARIANCE_STOP\n");
    assert!(parse(&with_covariance(&format!("EPOCH = 2000-01-01T12:00:00\n{triangle}"))).is_ok());
    assert_refused(&with_covariance(triangle), 12, "no EPOCH");
    assert_refused(&with_covariance(&format!("EPOCH = 2000-01-01T12:00:00\n{triangle}{triangle}")), 19, "no EPOCH");
    assert_refused(&good.replace(" 7.5 ", " NaN "), 8, "not a finite number");
    assert_refused(&good.replace(" 7.5 ", " "), 8, "found 5");
    assert_refused(&good.replace("ICRF", "RTN"), 5, "\"RTN\" is not read");
    assert_refused(&good.replace("TDB", "MET"), 6, "time scale");
    assert_refused(&good.replace("CENTER_NAME", "CENTRE_NAME"), 2, "no CENTER_NAME");
    assert_refused(&oem("Scout", &[&[states[1], states[0]]]), 9, "dated before");
    assert_refused(&oem("Scout", &[&[]]), 2, "no states");
    assert_refused("<oem><segment><data>\n<covarianceMatrix/></data></segment></oem>", 2, "no EPOCH");
}

#[test]
fn what_is_written_reads_back_and_a_typed_name_stays_text() {
    let states = coast([7000.0, 0.0, 0.0, 0.0, 7.5, 1.0], 0, 600);
    let legs = [BodyId::EARTH, BodyId::MOON].map(|center| Leg { center, states: states.clone() });
    for (name, kept) in [("=1+1\nMETA_STOP é", "_1+1_META_STOP _"), ("Titan", "Titan"), ("", "UNNAMED")] {
        let mut text = Vec::new();
        write_oem(&mut text, &Trajectory::of_craft(name, legs.clone(), &SYSTEM)).unwrap();
        let read = parse(std::str::from_utf8(&text).unwrap()).unwrap();
        assert_eq!((read.target.name.as_str(), read.target.id), (kept, None));
        for (segment, leg) in read.segments.iter().zip(&legs) {
            assert_eq!((segment.center.id, segment.records()[7].instant), (Some(leg.center), states[7].0));
            assert_state(segment.records()[7].state, states[7].1.to_km(), 1e-8);
        }
    }
    let mut text = Vec::new();
    write_csv(&mut text, &["=1+1", "a,\"b\""].map(|name| Trajectory::of_craft(name, legs.clone(), &SYSTEM))).unwrap();
    let rows = rows_of(std::str::from_utf8(&text).unwrap());
    assert_eq!(
        [rows[0].text("object"), rows[43].text("object"), rows[43].text("center")],
        ["'=1+1", "a,\"b\"", "moon"]
    );
    assert_eq!((rows[1].number("tdb_s"), rows[1].state_km()), (60.0, states[1].1.to_km()));
}

#[test]
fn real_spk_files_of_types_1_2_3_13_and_21_read_as_spice_reads_them() {
    for (path, row) in expected("spk") {
        let found = Trajectory::read(&path, Some(row.text("naif_id")), &SYSTEM).unwrap();
        let (center, state) = found.state(Instant::from_tdb_seconds(row.number("tdb_s"))).unwrap();
        assert_eq!(center.id, Some(BodyId(row.number("center_naif_id") as i32)));
        assert_state(state, row.state_km(), 0.005);
    }
}

/// SPICE wrote the sample, in both kinds of axes and with a segment of type 5, and read it back for the table.
#[test]
fn sampled_spk_segments_are_interpolated_as_spice_does() {
    for row in rows(&sample("conic.csv")) {
        let instant = Instant::from_tdb_seconds(row.number("tdb_s"));
        let (_, state) = start_state(&sample("conic.bsp"), Some(row.text("naif_id")), instant, &SYSTEM).unwrap();
        assert_state(state, row.state_km(), 1e-7);
    }
    let all = Trajectory::read_all(&sample("conic.bsp"), &SYSTEM).unwrap();
    assert!(all[0].warnings[0].contains("type 5"));
    assert!(Trajectory::pick(all, None, &SYSTEM).err().unwrap().cause.contains("3 objects"));
}

#[test]
fn tles_follow_sgp4() {
    for (path, row) in expected("tle") {
        let found = Trajectory::read(&path, Some(row.text("norad_id")), &SYSTEM).unwrap();
        let instant = found.segments[0].records()[0].instant.plus_seconds(60.0 * row.number("since_epoch_min"));
        // A day of TDB differs from one on Earth's clocks by up to 30 µs, or 0.23 m.
        assert_state(Frame::Teme.express(instant, found.state(instant).unwrap().1), row.state_km(), 0.3);
    }
}

#[test]
fn vanguard_is_where_the_spacetrack_report_says() {
    let text = VANGUARD;
    let record = parse(text).unwrap().segments[0].records()[0];
    let teme = [7022.46529266, -1400.08296755, 0.03995155, 1.893841015, 6.405893759, 4.534807250];
    assert_state(Frame::Teme.express(record.instant, record.state), teme, 0.01);
    assert_eq!(format!("{:.3}", record.instant), "2000-06-27 18:50:19.734 UTC");
    assert_refused(&text.replace("13667", "13668"), 2, "checksum");
    assert_refused(text.lines().next().unwrap(), 1, "line 2");
}

#[test]
fn teme_turns_to_icrf_as_astropy_turns_it() {
    let teme = State::from_km([5094.1801621, 6127.6446595, 6380.3445327, -4.746131487, 0.785818041, 5.531931288]);
    for (date, icrf) in [
        ("1985-07-01T03:00:00", [5065.138914, 6144.297705, 6387.446317, -4.7565721, 0.7705644, 5.52510534]),
        ("2004-04-06T07:51:28.386", [5102.508959, 6123.011403, 6378.136925, -4.74322011, 0.79053644, 5.53375574]),
        ("2024-05-09T08:48:19.939", [5142.492973, 6100.03824, 6368.029243, -4.72873561, 0.81185159, 5.54305814]),
    ] {
        assert_state(Frame::Teme.to_icrf(date.parse().unwrap(), teme), icrf, 1.0);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damaged_text_is_refused_or_gives_finite_states(
        form in 0..6_usize,
        at in any::<prop::sample::Index>(),
        removed in 0..30_usize,
        inserted in "[-+.,=:()0-9eE\n é$*]{0,4}",
    ) {
        static TEXTS: std::sync::LazyLock<[String; 6]> = std::sync::LazyLock::new(|| {
            let short = |text: String| text.lines().take(if text.contains("systm") { 25 } else { 23 }).chain(["$$EOE"]).collect::<Vec<_>>().join("\n");
            let [a, b, c, d] = [[false, false], [false, true], [true, false], [true, true]].map(|[csv, old]| short(horizons([old, old, csv, old])));
            [a, b, c, d, oem("Scout", &[&coast([7000.0, 0.0, 0.0, 0.0, 7.5, 1.0], 0, 240)]), VANGUARD.into()]
        });
        let mut text = TEXTS[form].clone();
        let start = at.index(text.len());
        text.replace_range(start..text.len().min(start + removed), &inserted);
        if let Ok(trajectory) = parse(&text) {
            let (first, last) = trajectory.span().unwrap();
            let found = trajectory.state(first.plus_seconds(0.4 * last.seconds_since(first)));
            prop_assert!(found.ok().is_none_or(|(_, state)| state.is_finite()));
            prop_assert!(write_csv(Vec::new(), &[trajectory]).is_ok());
        }
    }

    #[test]
    fn a_damaged_spk_file_is_refused_or_gives_finite_states(
        file in 0..4_usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..12),
        cut in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let real = ["example_type21", "de430_2015", "mar097_j2000"].get(file);
        let real = real.map(|name| worldline_testing::repository().join(format!("../shared/reference/files/spk/{name}.bsp")));
        let mut bytes = std::fs::read(real.filter(|path| path.exists()).unwrap_or(sample("conic.bsp"))).unwrap();
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        if let Ok(kernel) = Kernel::new(bytes.into()) {
            for segment in kernel.segments() {
                prop_assert!(kernel.knots(segment).iter().all(|&knot| kernel.state(segment, knot).is_finite()));
            }
        }
    }
}
