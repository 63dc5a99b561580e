//! Facts about the sky and the ground, checked in pictures from the real game.
//!
//! They need a display and a Vulkan driver, which `./test` provides.

#![allow(clippy::disallowed_methods)]

use image::RgbImage;
use std::process::Output;
use worldline_content::Content;
use worldline_orbit::BodyId;
use worldline_planet::{Place, System};

const SIZE: (u32, u32) = (320, 240);
const MIDDLE: [f64; 2] = [SIZE.0 as f64 / 2.0, SIZE.1 as f64 / 2.0];
const MORNING: &str = "2027-03-01T14:30:00 UTC";

/// Runs the game with `files` in place of the built-in ones.
fn run(camera: &str, date: &str, files: &[(&str, &str)]) -> (Output, Option<RgbImage>) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let file = folder.path().join("picture.png");
    let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_worldline-game"));
    game.args(["--date", date, "--camera", camera, "--quality", "software"]);
    game.arg("--size").arg(format!("{}x{}", SIZE.0, SIZE.1)).arg("--content").arg(folder.path());
    let output = game.arg("--screenshot").arg(&file).output().expect("the game starts");
    (output, image::open(file).ok().map(|picture| picture.into_rgb8()))
}

fn picture(camera: &str, date: &str, files: &[(&str, &str)]) -> RgbImage {
    let (output, picture) = run(camera, date, files);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    picture.filter(|picture| picture.dimensions() == SIZE).expect("a picture of the size asked for")
}

/// The median of each channel within `reach` of a pixel, which a few clouds or stars do not move.
fn colour_about(picture: &RgbImage, [x, y]: [f64; 2], reach: u32) -> [f64; 3] {
    let near = |at: f64| at as u32 - reach..=at as u32 + reach;
    [0, 1, 2].map(|channel| {
        let mut values: Vec<u8> = near(y).flat_map(|y| near(x).map(move |x| picture[(x, y)][channel])).collect();
        values.sort();
        f64::from(values[values.len() / 2])
    })
}

/// Where a pinhole camera of 45° shows a direction given to its right, above it and ahead of it.
fn on_screen(right: f64, above: f64, ahead: f64) -> [f64; 2] {
    let focal = MIDDLE[1] / 22.5f64.to_radians().tan();
    [MIDDLE[0] + focal * right / ahead, MIDDLE[1] - focal * above / ahead]
}

fn place(latitude_deg: f64, longitude_deg: f64) -> Place {
    Place { latitude: latitude_deg.to_radians(), longitude: longitude_deg.to_radians(), altitude: 0.0 }
}

#[test]
fn sirius_is_the_brightest_star_and_where_the_almanac_puts_it() {
    // Sidereal time at Greenwich is 18.697374558 h at J2000 and gains 24.0657098244 h a day.
    // This night is so near J2000 that precession is nothing.
    let sidereal_deg = 15.0 * (18.697_374_558 + 0.5 * 24.065_709_824_4);
    let (sirius, observer) = (place(-16.7161, 101.2872 - sidereal_deg).up(), place(-10.0, 10.0));
    // Looking straight up while heading north puts east on the right and south at the top.
    let expected = on_screen(sirius.dot(observer.east()), -sirius.dot(observer.north()), sirius.dot(observer.up()));

    let sky = picture("earth,-10,10,200000,0,90", "2000-01-02T00:00:00 UTC", &[]);
    let light = |x: u32, y: u32| sky[(x, y)].0.map(f64::from).iter().sum::<f64>();
    let block = |x: u32, y: u32| (0..25).map(|at| light(x + at % 5, y + at / 5)).sum::<f64>();
    let corners = (0..SIZE.0 - 5).flat_map(|x| (0..SIZE.1 - 5).map(move |y| (x, y)));
    let (x, y) = corners.max_by(|a, b| block(a.0, a.1).total_cmp(&block(b.0, b.1))).unwrap();
    let miss = (f64::from(x) + 2.5 - expected[0]).hypot(f64::from(y) + 2.5 - expected[1]);
    assert!(miss < 1.0, "the brightest star is {miss} pixels from {expected:?}");
}

#[test]
fn from_space_the_sahara_is_sand_and_the_atlantic_blue() {
    let (below, distance) = (place(10.0, -15.0), 6378e3 + 11e6);
    let earth = picture("earth,10,-15,11000000,0,-90", MORNING, &[]);
    let colour = |latitude, longitude| {
        let point = place(latitude, longitude).up() * 6378e3;
        let pixel = on_screen(point.dot(below.east()), point.dot(below.north()), distance - point.dot(below.up()));
        colour_about(&earth, pixel, 3)
    };
    let [red, green, blue] = colour(22.0, -5.0);
    assert!(red > 170.0 && red > green + 10.0 && green > blue + 10.0, "the Sahara is {red} {green} {blue}");
    let [red, green, blue] = colour(38.0, -15.0);
    assert!(blue > green + 20.0 && green > red, "the Atlantic is {red} {green} {blue}");
}

#[test]
fn under_its_clouds_the_amazon_is_green() {
    let [red, green, blue] = colour_about(&picture("earth,-4.5,-64.5,1000,0,-90", MORNING, &[]), MIDDLE, 60);
    assert!(green > 1.15 * red && green > 1.15 * blue, "the Amazon is {red} {green} {blue}");
}

#[test]
fn east_of_the_cape_lie_grass_and_then_the_sea_under_a_blue_sky() {
    let view = picture("earth,28.5619,-80.5772,300,60,-10", MORNING, &[]);
    let [red, green, blue] = colour_about(&view, [MIDDLE[0], 12.0], 10);
    assert!(blue > 150.0 && blue > green && green > red, "the sky is {red} {green} {blue}");
    // The beach is about a kilometre from the pad, so 17° below the horizon. These are 7° and 30°.
    let [red, green, blue] = colour_about(&view, on_screen(0.0, 0.05, 1.0), 8);
    assert!(blue > green && green > red + 15.0, "the sea is {red} {green} {blue}");
    let [red, green, blue] = colour_about(&view, on_screen(0.0, -0.37, 1.0), 10);
    assert!(green > red && green > blue + 10.0, "the land is {red} {green} {blue}");
}

#[test]
fn a_body_with_no_map_and_nothing_said_of_its_look_is_grey_and_of_its_true_size() {
    let (system, now) = (System::load(&Content::built_in()).unwrap(), MORNING.parse().unwrap());
    let oberon = system.find("oberon").unwrap();
    let noon = oberon.place(system.state(BodyId::SUN, oberon.id, now).position, now);
    let camera = format!("oberon,{},{},4000000,0,-90", noon.latitude.to_degrees(), noon.longitude.to_degrees());
    let view = picture(&camera, MORNING, &[("planets/oberon/look.toml", "")]);

    let [red, green, blue] = colour_about(&view, MIDDLE, 20);
    assert!(green > 100.0 && (red - blue).abs() < 3.0, "Oberon is {red} {green} {blue}");
    // Its radius is 761.4 km.
    let expected = on_screen((761.4f64 / 4761.4).asin().tan(), 0.0, 1.0)[0] - MIDDLE[0];
    let radius = (view.pixels().filter(|pixel| pixel[1] > 100).count() as f64 / std::f64::consts::PI).sqrt();
    assert!((radius - expected).abs() < 1.0, "its radius is {radius} pixels, not {expected}");
}

#[test]
fn the_moons_shadow_falls_on_luxor_in_the_eclipse_of_2027() {
    // Totality there is at 10:05 UTC on 2 August, near noon. The picture is 7,000 km wide.
    let egypt = picture("earth,25.7,32.6,6000000,0,-90", "2027-08-02T10:05:00 UTC", &[]);
    let [luxor, sahara] = [MIDDLE, [30.0, MIDDLE[1]]].map(|pixel| colour_about(&egypt, pixel, 2)[0]);
    assert!(luxor < 0.3 * sahara, "Luxor is {luxor} and the desert far to its west {sahara}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (good, look) = ("mars,0,0,10,0,0", "planets/mars/look.toml");
    for (camera, file, text, cause) in [
        ("marz,0,0,10,0,0", look, "", "did you mean \"mars\""),
        ("mars,91,0,10,0,0", look, "", "latitude"),
        ("mars,0,0,NaN,0,0", look, "", "altitude"),
        ("mars,0,0", look, "", "BODY,LAT,LON"),
        (good, look, "\nalbdo = [1, 1, 1]", "look.toml:2: unknown key \"albdo\""),
        (good, look, "[[layer]]\nslope_deg = [9, 5, 20, 30]", "look.toml:2: a curve"),
        (good, look, "[[layer]]\nweight = nan", "look.toml:2: NaN"),
        (good, look, &"[[layer]]\n".repeat(65), "look.toml:65: a body has at most 64 layers"),
        (good, "planets/mars/maps/colour.jpg", "no picture", "colour.jpg: "),
    ] {
        let (output, _) = run(camera, MORNING, &[(file, text)]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{}: {message}", output.status);
    }
}
