//! Where the bodies are, how they turn, and what a user's folder and kernels may change.

use std::path::Path;
use worldline_content::Content;
use worldline_input::Problems;
use worldline_orbit::{BodyId, Duration, Instant, State, Vector};
use worldline_planet::System;
use worldline_testing::{assert_near, reference, rows, table};

const PLUTO: BodyId = BodyId(999);
const CHARON: BodyId = BodyId(901);

/// The errors in km that docs/solar-system.md states: against the states that each orbit was
/// fitted to, and against JPL kernels that the fit did not see.
const MOON_ERRORS: [(&str, f64, Option<f64>); 20] = [
    ("phobos", 5.0, Some(5.0)),
    ("deimos", 11.0, Some(10.0)),
    ("io", 200.0, Some(150.0)),
    ("europa", 550.0, Some(750.0)),
    ("ganymede", 670.0, Some(350.0)),
    ("callisto", 1300.0, Some(550.0)),
    ("mimas", 75.0, Some(1200.0)),
    ("enceladus", 40.0, Some(950.0)),
    ("tethys", 20.0, Some(130.0)),
    ("dione", 140.0, Some(240.0)),
    ("rhea", 85.0, Some(330.0)),
    ("titan", 310.0, Some(680.0)),
    ("iapetus", 630.0, Some(2800.0)),
    ("ariel", 50.0, None),
    ("umbriel", 85.0, None),
    ("titania", 85.0, None),
    ("oberon", 130.0, None),
    ("miranda", 13.0, None),
    ("triton", 7.0, None),
    ("charon", 6.0, None),
];

const CERES: &str = r#"title = "Ceres"
naif_id = 2000001
gm_km3_s2 = 62.6284
radii_km = [482, 482, 446]
solid = true
spin = { pole_ra_deg = [291.418], pole_dec_deg = [66.764], meridian_deg = [170.65, 952.1532] }

[orbit]
parent = "sun"
soi = "77000 km"

[orbit.elements]
epoch = "2022-06-10 TDB"
plane = "ecliptic"
semi_major_axis = "2.766380805878023 au"
eccentricity = 0.0785750943150799
inclination_deg = 10.58712597794349
node_deg = 80.26775296710701
periapsis_deg = 73.56968535036279
mean_anomaly_deg = 321.4371287399738
"#;

fn system() -> System {
    System::load(&Content::built_in()).unwrap()
}

fn with_kernel(path: &Path) -> System {
    System::load_with_ephemerides(&Content::built_in(), &[path.to_owned()]).unwrap()
}

fn with_files(files: &[(&str, &str)]) -> Result<System, Problems> {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    System::load(&Content::for_user(Some(folder.path().into())).unwrap())
}

fn spread((start, end): (Instant, Instant), count: u32) -> impl Iterator<Item = Instant> {
    (0..count).map(move |i| start.plus_seconds(end.seconds_since(start) * (f64::from(i) + 0.5) / f64::from(count)))
}

#[test]
fn bodies_turn_as_the_iau_models_say() {
    let system = system();
    for row in table("orientation_iau").iter().filter(|row| row.text("frame") != "IAU_EARTH") {
        let body = system.find(&row.text("frame")[4..]).unwrap();
        let found = body.spin.at(Instant::from_tdb_seconds(row.number("tdb_s")));
        for (axis, columns) in [(Vector::X, ["m11", "m12", "m13"]), (Vector::Z, ["m31", "m32", "m33"])] {
            let error = (found.inertial_from_fixed * axis).angle_to(row.numbers(columns).into());
            assert!(error < 1e-9, "{}: {error:e} rad", body.name);
        }
        let spin = Vector::from(row.numbers(["wx_rad_s", "wy_rad_s", "wz_rad_s"]));
        assert!((found.angular_velocity - spin).norm() < 1e-9 * spin.norm(), "{}", body.name);
    }
}

#[test]
fn every_body_has_jpls_constants() {
    let Some(constants) = reference("tables/body_constants.csv") else { return };
    let system = system();
    assert_eq!(system.bodies().len(), 31);
    for row in rows(&constants) {
        let body = system.find(row.text("body")).unwrap();
        assert_eq!(body.mu, 1e9 * row.number("gm_km3_s2"));
        assert_near(body.shape.radii.z, 1e3 * row.number("radius_c_km"), 0.5);
    }
}

#[test]
fn moons_are_as_near_to_horizons_as_the_manual_says() {
    let Some(states) = reference("tables/moon_states.csv") else { return };
    let system = system();
    for row in rows(&states) {
        let moon = system.find(row.text("body")).unwrap();
        let (_, allowed_km, _) = MOON_ERRORS.iter().find(|(name, ..)| *name == moon.name).unwrap();
        let truth = State::from_km(row.state_km());
        let error = system.state(moon.id, moon.parent.unwrap(), Instant::from_tdb_seconds(row.number("tdb_s"))) - truth;
        assert!(error.position.norm() < 1e3 * allowed_km, "{}: {} m", moon.name, error.position.norm());
        assert!(error.position.norm() < 0.001 * truth.position.norm());
        assert!(error.velocity.norm() < 0.002 * truth.velocity.norm(), "{}", moon.name);
    }
}

#[test]
fn a_users_kernel_overrides_the_moons_and_shows_their_error_on_other_dates() {
    let built_in = system();
    for (file, planet) in [("mar097_j2000", 499), ("jup310_2015", 599), ("saturn_system_2013_big_endian", 699)] {
        let Some(path) = reference(&format!("files/spk/{file}.bsp")) else { return };
        let (exact, planet) = (with_kernel(&path), BodyId(planet));
        assert_ne!(exact.digest(), built_in.digest());
        assert_eq!(exact.span(), built_in.span());
        let span_of = |id| {
            let segment =
                exact.ephemeris().kernels()[1].segments().iter().find(|segment| segment.target == id).unwrap();
            (segment.start, segment.end)
        };
        for moon in built_in.children(planet) {
            let allowed_km = MOON_ERRORS.iter().find(|(name, ..)| *name == moon.name).unwrap().2.unwrap();
            let (own, planets) = (span_of(moon.id), span_of(planet));
            for instant in spread((own.0.max(planets.0), own.1.min(planets.1)), 60) {
                assert!(!exact.ephemeris().is_approximate(moon.id, instant));
                let truth = exact.position(moon.id, planet, instant);
                let error = (built_in.position(moon.id, planet, instant) - truth).norm();
                assert!(error > 0.0 && error < 1e3 * allowed_km, "{}: {error} m", moon.name);
                assert!((moon.orbit_range.0..moon.orbit_range.1).contains(&truth.norm()), "{}", moon.name);
                // The planet swings up to 300 km about its barycentre.
                let swing = |system: &System| system.position(planet, BodyId(planet.0 / 100), instant);
                assert!((swing(&built_in) - swing(&exact)).norm() < 2e3);
            }
        }
    }
}

#[test]
fn every_velocity_is_the_derivative_of_the_position() {
    let system = system();
    for body in system.bodies().iter().filter(|body| body.elements.is_some()) {
        let step = (0.01 * body.orbit_range.0
            / system.state(body.id, body.parent.unwrap(), Instant::J2000).velocity.norm())
        .round();
        for instant in spread(system.span(), 20) {
            let at = |steps: f64| system.state(body.id, body.parent.unwrap(), instant.plus_seconds(steps * step));
            let slope = ((at(1.0) - at(-1.0)) * 8.0 - (at(2.0) - at(-2.0))).position / (12.0 * step);
            // Precession alone is 1e-6 of the speed or more; the differences round at about 1e-8.
            assert!((slope - at(0.0).velocity).norm() < 1e-7 * slope.norm(), "{}", body.name);
        }
    }
}

#[test]
fn every_body_stays_within_its_stated_range() {
    let system = system();
    for (body, parent) in system.bodies().iter().filter_map(|body| Some((body, body.parent?))) {
        for instant in spread(system.span(), 10_007) {
            let distance = system.position(body.id, parent, instant).norm();
            assert!(body.orbit_range.0 < distance && distance < body.orbit_range.1, "{} at {instant}", body.name);
        }
    }
}

#[test]
fn spheres_of_influence_clear_the_ground_and_each_other() {
    let system = system();
    for body in system.bodies() {
        assert!(body.soi > body.outer_radius() + 5e3, "{}", body.name);
        for (inner, outer) in system.children(body.id).flat_map(|a| system.children(body.id).map(move |b| (a, b))) {
            if inner.orbit_range.0 < outer.orbit_range.0 && outer.id != PLUTO && inner.id != PLUTO {
                assert!(inner.orbit_range.1 + inner.soi < outer.orbit_range.0 - outer.soi, "{}", inner.name);
            }
        }
    }
}

#[test]
fn pluto_and_charon_balance_about_their_barycentre() {
    let system = system();
    let [pluto, charon] = [PLUTO, CHARON].map(|id| system.state(id, BodyId(9), Instant::J2000));
    // New Horizons found Pluto about 2,126 km from the barycentre.
    assert_near(pluto.position.norm(), 2126e3, 3e3);
    let moment = pluto * system.body(PLUTO).mu + charon * system.body(CHARON).mu;
    assert!(moment.position.norm() / system.body(PLUTO).mu < 1e-6);
    let near_charon = charon + State::from_km([1000.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let (home, state) = system.recentre(BodyId(9), Instant::J2000, near_charon).unwrap();
    assert_eq!(home, CHARON);
    assert_near(state.position.norm(), 1e6, 1e-6);
}

#[test]
fn a_users_folder_adds_an_asteroid_and_a_moon_of_it_with_a_lower_id() {
    let moon = CERES
        .replace("2000001", "42")
        .replace("62.6284", "0.001")
        .replace("[482, 482, 446]", "[5, 5, 5]")
        .replace("\"sun\"", "\"ceres\"")
        .replace("77000 km", "20 km")
        .replace("ecliptic", "equator")
        .replace("10.58712597794349", "180")
        .replace("2.766380805878023 au", "3000 km");
    let system = with_files(&[("planets/ceres/ceres.toml", CERES), ("planets/pebble/pebble.toml", &moon)]).unwrap();
    let (ceres, pebble, epoch) = (system.find("ceres").unwrap(), BodyId(42), "2022-06-10 TDB".parse().unwrap());
    // Horizons' vector for the date of its elements.
    let truth =
        [-124984930.7216716, 323200224.9254411, 177868885.50473687, -17.31501893096, -7.805077741, -0.1559594309];
    let error = system.state(ceres.id, BodyId::SUN, epoch) - State::from_km(truth);
    assert!(error.position.norm() < 0.01 && error.velocity.norm() < 1e-4, "{error:?}");

    let about_ceres = system.state(pebble, ceres.id, epoch);
    let normal = about_ceres.position.cross(about_ceres.velocity);
    assert!(normal.angle_to(-ceres.spin.at(epoch).north_pole()) < 1e-12);
    let by_way_of_earth = system.state(pebble, BodyId::EARTH, epoch) - system.state(ceres.id, BodyId::EARTH, epoch);
    assert!((by_way_of_earth - about_ceres).position.norm() < 1e-3);
}

#[test]
fn a_bad_body_is_refused_with_its_line_and_cause() {
    let without_elements = &CERES[..CERES.find("[orbit.elements]").unwrap()];
    for (text, line, cause) in [
        (CERES.replace("0.0785750943150799", "1.2"), 12, "must be an ellipse"),
        (CERES.replace("\"sun\"", "\"sunn\""), 9, "did you mean \"sun\""),
        (CERES.replace("\"sun\"", "\"earth\""), 8, "leaves the sphere of influence of Earth"),
        (CERES.replace("2000001", "1"), 2, "barycentres"),
        (CERES.replace("77000 km", "100 km"), 8, "clear the surface"),
        (CERES.replace("plane = \"ecliptic\"", ""), 12, "`plane`"),
        (without_elements.to_owned(), 8, "add [orbit.elements]"),
    ] {
        let problem = with_files(&[("planets/ceres/ceres.toml", &text)]).err().unwrap().0.remove(0);
        assert!(problem.line == Some(line) && problem.cause.contains(cause), "{problem}");
    }
    let problems = with_files(&[("data/gravity/mars_gmm3.csv", "n,m,c,s\n2,0,-8e-4,0\n2,1,NaN,0\n")]).err().unwrap();
    assert_eq!(problems.0[0].line, Some(3));
}

#[test]
fn the_digest_follows_the_constants() {
    assert_eq!(system().digest(), system().digest());
    let heavier = system().map_bodies(|body| worldline_planet::Body { mu: body.mu.next_up(), ..body });
    assert_ne!(heavier.digest(), system().digest());
}

#[test]
fn a_kernel_that_goes_on_past_2100_extends_the_span() {
    // The built-in file, with every date in it moved a century on.
    const SHIFT: f64 = 36_525.0 * 86_400.0;
    let mut bytes = std::fs::read(worldline_testing::repository().join("data/ephemeris/de440_1950_2100.bsp")).unwrap();
    let integer = |bytes: &[u8], at: usize| i32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let word = |bytes: &[u8], at: usize| f64::from_le_bytes(bytes[8 * at..8 * at + 8].try_into().unwrap());
    let directory = 128 * (integer(&bytes, 76) - 1);
    for summary in (0..word(&bytes, directory + 2) as usize).map(|index| directory + 3 + 5 * index) {
        let (first, end) = (integer(&bytes, 8 * summary + 32) - 1, integer(&bytes, 8 * summary + 36));
        let midpoints = (first..end - 4).step_by(word(&bytes, end - 2) as usize);
        for at in midpoints.chain([end - 4, summary, summary + 1]) {
            let moved = word(&bytes, at) + SHIFT;
            bytes[8 * at..8 * at + 8].copy_from_slice(&moved.to_le_bytes());
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let (built_in, longer, shift) = (system(), with_kernel(file.path()), Duration::from_seconds(SHIFT));
    let (start, end) = built_in.span();
    assert_eq!(longer.span(), (start, end + shift));
    assert!(built_in.ephemeris().state(BodyId::MOON, BodyId::EARTH, end + shift).is_err());
    assert_eq!(
        longer.state(BodyId::MOON, BodyId::EARTH, end + shift),
        built_in.state(BodyId::MOON, BodyId::EARTH, end)
    );
}
