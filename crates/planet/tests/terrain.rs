//! The built-in terrain against published heights, and the promises that physics and drawing rely on.

use proptest::prelude::*;
use std::sync::LazyLock;
use worldline_content::Content;
use worldline_orbit::{Fixed, Vector};
use worldline_planet::terrain::LEVEL_RADIUS;
use worldline_planet::{Body, Ground, Place, System};
use worldline_testing::{assert_near, seeded};

static SYSTEM: LazyLock<System> = LazyLock::new(|| System::load(&Content::built_in()).unwrap());

fn body(name: &str) -> &'static Body {
    SYSTEM.find(name).unwrap()
}

fn place(latitude: f64, longitude: f64) -> Place {
    Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 }
}

fn ground(name: &str, latitude: f64, longitude: f64) -> Ground {
    body(name).terrain.at(place(latitude, longitude).up())
}

/// The normal `metres` from a place, on a bearing in radians.
fn away(body: &Body, from: Place, bearing: f64, metres: f64) -> Vector<Fixed> {
    let (east, north) = libm::sincos(bearing);
    let up = from.up() + (from.east() * east + from.north() * north) * (metres / body.shape.radii.mean());
    up / up.norm()
}

/// A grid of points over a square `width` across.
fn square(body: &Body, middle: Place, width: f64, side: usize) -> impl Iterator<Item = Vector<Fixed>> {
    (0..side * side).map(move |at| {
        let [east, north] = [at % side, at / side].map(|step| (step as f64 / side as f64 - 0.5) * width);
        away(body, middle, libm::atan2(east, north), libm::hypot(east, north))
    })
}

fn load_with(path: &str, text: &str) -> Result<System, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(path);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
    System::load(&Content::for_user(Some(folder.path().into())).unwrap()).map_err(|problems| problems.to_string())
}

#[test]
fn well_known_places_have_their_published_heights() {
    // Each tolerance is what a map of that cell size loses of the feature, plus the seeded detail there.
    for (name, latitude, longitude, published, tolerance) in [
        ("earth", 39.74, -104.99, 1609.0, 80.0),    // Denver
        ("earth", 27.988, 86.929, 8849.0, 200.0),   // Everest, which only the regional map has
        ("earth", 27.7, 85.32, 1290.0, 40.0),       // Kathmandu
        ("earth", -90.0, 0.0, 2835.0, 60.0),        // the South Pole
        ("earth", 28.6084, -80.6043, 3.0, 2.0),     // Launch Complex 39A
        ("earth", 90.0, 0.0, -4261.0, 100.0),       // the North Pole
        ("earth", 11.35, 142.2, -10_900.0, 1700.0), // the Challenger Deep, narrower than a cell
        ("moon", 0.674, 23.473, -1930.0, 30.0),     // Apollo 11
        ("moon", 5.43, -158.62, 10_786.0, 450.0),   // the highest point
        ("mars", 17.4, -133.1, 21_200.0, 250.0),    // Olympus Mons
        ("mars", -4.589, 137.442, -4500.0, 120.0),  // Curiosity
    ] {
        let datum = body(name).terrain.datum(place(latitude, longitude).up());
        assert_near(ground(name, latitude, longitude).height - datum, published, tolerance);
    }
}

#[test]
fn the_martian_datum_is_the_areoid() {
    let mars = body("mars");
    let radius = |latitude, longitude| {
        let place = place(latitude, longitude);
        mars.shape.position(Place { altitude: mars.terrain.datum(place.up()), ..place }).norm()
    };
    // MOLA's areoid is defined by its mean equatorial radius; GMM-3 puts the north pole at 3378.198 km.
    assert_near((0..72).map(|step| radius(0.0, 5.0 * f64::from(step))).sum::<f64>() / 72.0, 3_396_000.0, 5.0);
    assert_near(radius(90.0, 0.0), 3_378_198.0, 5.0);
}

#[test]
fn seas_and_great_lakes_hold_water_at_their_levels() {
    // The land map's levels are about 3% of the height apart.
    for (latitude, longitude, level) in
        [(0.0, -150.0, 0.0), (28.6, -80.5, 0.0), (47.7, -87.5, 183.0), (53.5, 108.0, 456.0), (-1.0, 33.0, 1134.0)]
    {
        assert_near(ground("earth", latitude, longitude).water.unwrap(), level, 0.03 * level);
    }
    assert_eq!(ground("earth", 23.0, 10.0).water, None);
}

#[test]
fn the_sea_covers_71_percent_of_earth_and_is_3_7_km_deep() {
    const POINTS: u32 = 20_000;
    let spiral = (0..POINTS).map(|index| {
        let sine = (2.0 * f64::from(index) + 1.0) / f64::from(POINTS) - 1.0;
        body("earth").terrain.at_scale(place(libm::asin(sine).to_degrees(), 137.507_764 * f64::from(index)).up(), 40e3)
    });
    let depths: Vec<f64> = spiral.filter(|ground| ground.water == Some(0.0)).map(|ground| -ground.height).collect();
    assert_near(depths.len() as f64 / f64::from(POINTS), 0.708, 0.005);
    assert_near(depths.iter().sum::<f64>() / depths.len() as f64, 3682.0, 60.0);
}

#[test]
fn land_stands_above_the_sea_and_beds_lie_below_their_water() {
    let earth = body("earth");
    // Fjords, polders, the Cape, an atoll, an ice shelf and a mountain lake.
    for (latitude, longitude) in [(60.5, 5.5), (52.9, 5.2), (28.5, -80.6), (1.9, -157.4), (-70.0, 0.0), (46.4, 6.7)] {
        let grounds: Vec<_> =
            square(earth, place(latitude, longitude), 60e3, 100).map(|up| earth.terrain.at(up)).collect();
        assert!(
            grounds.iter().any(|ground| ground.water.is_some()) && grounds.iter().any(|ground| ground.water.is_none())
        );
        for Ground { height, water } in grounds {
            assert!(water.map_or(height > 0.0, |level| height < level), "{height} m by {water:?} near {latitude}");
        }
    }
}

/// The largest change in the ground or the surface within 1 mm, along a line through `middle`.
/// Each of its steps is halved again and again, keeping the half that is less like a straight slope.
fn largest_jump(body: &Body, middle: Place, bearing: f64, length: f64) -> f64 {
    const STEPS: u32 = 400;
    let step = length / f64::from(STEPS);
    let mut largest: f64 = 0.0;
    for level in [|ground: Ground| ground.height, |ground: Ground| ground.surface()] {
        let at = |along: f64| level(body.terrain.at(away(body, middle, bearing, along)));
        for start in (0..STEPS).map(|index| (f64::from(index) + 0.37) * step - 0.5 * length) {
            let (mut from, mut width) = (start, step);
            while width > 1e-3 {
                width *= 0.5;
                let bend = |from: f64| (at(from) + at(from + width) - 2.0 * at(from + 0.5 * width)).abs();
                from += if bend(from + width) > bend(from) { width } else { 0.0 };
            }
            largest = largest.max((at(from + width) - at(from)).abs());
        }
    }
    largest
}

#[test]
fn the_ground_has_no_steps() {
    for (what, name, latitude, longitude, length) in [
        ("a pole", "moon", -90.0, 0.0, 200.0),
        ("a pole's blend", "moon", 90.0, 0.0, 30e3),
        ("an icy pole", "earth", -90.0, 0.0, 200.0),
        ("the datum's pole", "mars", 90.0, 0.0, 200.0),
        ("the date line", "moon", 10.0, 180.0, 200.0),
        ("the date line on land", "earth", 66.5, 180.0, 8e3),
        ("a corner of four tiles", "moon", 26.0, 12.0, 8e3),
        ("a corner of three charts", "moon", 35.264, 45.0, 60e3),
        ("a corner of charts on a lumpy moon", "phobos", 40.0, 50.0, 10e3),
        ("a regional map's edge", "earth", 30.0, 90.0, 8e3),
        ("a regional mask's edge", "earth", 28.02, -80.55, 15e3),
        ("fjords", "earth", 60.42, 5.29, 30e3),
        ("a lake", "earth", 46.44, 6.7, 30e3),
        ("a site by the sea", "earth", 34.6321, -120.6106, 14e3),
        ("the Cape", "earth", 28.5619, -80.5772, 14e3),
        ("crags", "earth", 27.988, 86.929, 60e3),
        ("a plain", "moon", 0.674, 23.473, 30e3),
    ] {
        for bearing in [0.0, 1.3] {
            let jump = largest_jump(body(name), place(latitude, longitude), bearing, length);
            // A slope of 70°.
            assert!(jump < 2.8e-3, "{jump} m within a millimetre at {what}");
        }
    }
}

#[test]
fn launch_sites_are_dry_and_level() {
    for (name, site) in SYSTEM.sites() {
        let body = SYSTEM.body(site.body);
        let level = Ground { height: site.place.altitude, water: None };
        for bearing in (0..36).map(|step| f64::from(10 * step).to_radians()) {
            let at = |metres: f64| body.terrain.at(away(body, site.place, bearing, metres));
            for metres in (0..32).map(|step| f64::from(step) / 32.0 * LEVEL_RADIUS) {
                // Only the Cape has the sea so near, behind a beach.
                let beach = name == "cape-canaveral" && metres > 800.0 && at(metres + 400.0).water.is_some();
                assert!(beach || at(metres) == level, "{name}: {:?} at {metres} m", at(metres));
            }
        }
    }
    assert_eq!(ground("earth", 28.5619, -80.565).water, Some(0.0), "the Atlantic is 1.2 km east of the Cape's pad");
}

#[test]
fn a_new_site_takes_the_height_of_its_ground_or_gets_an_island() {
    let site = |name: &str, body: &str, latitude: f64, longitude: f64| {
        format!("[{name}]\ntitle = 'x'\nbody = '{body}'\nlatitude = '{latitude} deg'\nlongitude = '{longitude} deg'\n")
    };
    let text = site("base", "moon", -20.0, 5.0) + &site("platform", "earth", 0.0, -154.0);
    let system = load_with("data/sites-mine.toml", &text).unwrap();
    assert_eq!(system.sites()["base"].place.altitude, ground("moon", -20.0, 5.0).height);
    for site in ["base", "platform"].map(|name| &system.sites()[name]) {
        let found = system.body(site.body).terrain.at(away(system.body(site.body), site.place, 1.0, 1500.0));
        assert_eq!(found, Ground { height: site.place.altitude, water: None });
    }
}

#[test]
fn the_bound_on_heights_is_true_and_close_at_the_summits() {
    for (name, latitude, longitude, width, slack) in [
        ("earth", 27.988, 86.929, 6e3, 400.0),
        ("moon", 5.44, -158.69, 40e3, 1100.0),
        ("mars", 17.56, -133.19, 100e3, 1800.0),
    ] {
        let body = body(name);
        let summit = square(body, place(latitude, longitude), width, 150).map(|up| body.terrain.at(up).height);
        let above = body.terrain.highest() - summit.fold(f64::MIN, f64::max);
        assert!((0.0..slack).contains(&above), "{name}'s bound is {above} m above its summit");
    }
}

#[test]
fn every_solid_body_has_relief_well_inside_its_sphere_of_influence() {
    for body in SYSTEM.bodies().iter().filter(|body| body.solid) {
        let heights: Vec<f64> = square(body, place(20.0, 30.0), 5e3, 8).map(|up| body.terrain.at(up).height).collect();
        assert!(heights.iter().any(|height| (height - heights[0]).abs() > 1.0), "{} is flat", body.name);
        assert!(body.outer_radius() < 0.8 * body.soi, "{} reaches {} m", body.name, body.outer_radius());
    }
}

#[test]
fn threads_and_the_order_of_queries_change_no_bit() {
    let earth = body("earth");
    let points: Vec<_> = square(earth, place(30.0, 80.0), 2000e3, 20).collect();
    let forwards: Vec<_> = points.iter().map(|&up| earth.terrain.at(up)).collect();
    let fresh = System::load(&Content::built_in()).unwrap().find("earth").unwrap().terrain.clone();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| points.iter().zip(&forwards).rev().for_each(|(&up, was)| assert_eq!(fresh.at(up), *was)));
        }
    });
}

/// Recorded from our own output. If it changes on purpose, raise `VERSION` in `terrain/file.rs` too.
#[test]
fn heights_are_the_same_on_every_platform() {
    let places = [
        ("earth", 46.3, 8.0),
        ("earth", 60.4, 5.33),
        ("moon", -20.0, 5.0),
        ("mars", -9.0, -70.0),
        ("phobos", 1.0, 2.0),
    ];
    let heights = places.map(|(name, latitude, longitude)| ground(name, latitude, longitude).height);
    assert_eq!(
        heights,
        [1135.7784513596487, 33.587429483494496, -104.75267365684383, 3410.2747725279614, -266.05200684354014]
    );
}

#[test]
fn a_changed_setting_changes_the_digest_of_that_body_alone() {
    let changed = load_with("planets/io/terrain.toml", "relief = '2 km'\nseed = 7").unwrap();
    for (before, after) in SYSTEM.bodies().iter().zip(changed.bodies()) {
        assert_eq!(before.terrain.digest() != after.terrain.digest(), before.name == "io");
    }
}

#[test]
fn bad_settings_are_refused_with_their_line() {
    for (body, text, expected) in [
        ("phobos", "\nrelief = '8 km'", "terrain.toml:2: on this body it must lie between 0 m and 1820 m"),
        ("io", "releif = '1 km'", "terrain.toml:1: unknown key \"releif\"; did you mean \"relief\"?"),
        ("io", "craters = '300 %'", "terrain.toml:1: it must lie between 0 % and 100 %"),
        ("io", "heights = ['io.tiles']", "terrain.toml:1: planets/io/maps/io.tiles: no such content file"),
        ("earth", "heights = ['gshhg_cape.tiles']", "it was imported as coast, but heights belongs here"),
        ("jupiter", "relief = '1 km'", "Jupiter has no ground"),
    ] {
        let message = load_with(&format!("planets/{body}/terrain.toml"), text).err().unwrap();
        assert!(message.contains(expected), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_ground_is_finite_and_under_the_bound(
        which: prop::sample::Index, latitude in -90.0..=90.0, longitude in -180.0..=180.0, doublings in 0..24
    ) {
        let (terrain, up) = (&which.get(SYSTEM.bodies()).terrain, place(latitude, longitude).up());
        prop_assert_eq!(terrain.at_scale(up, 0.5), terrain.at(up));
        for ground in [terrain.at(up), terrain.at_scale(up, f64::from(1 << doublings))] {
            prop_assert!(ground.height.is_finite() && ground.surface() <= terrain.highest());
        }
    }

    /// Leaving out what is finer than the spacing moves the ground by about the spacing at most.
    #[test]
    fn a_coarse_view_stays_near_the_true_ground(
        name in prop::sample::select(&["earth", "moon", "mars", "rhea"]), north in 0.0..30e3, spacing in 1.0..3000.0
    ) {
        let up = away(body(name), place(46.3, 8.0), 0.0, north);
        let terrain = &body(name).terrain;
        prop_assert!((terrain.at_scale(up, spacing).height - terrain.at(up).height).abs() < 1.5 * spacing);
    }
}
