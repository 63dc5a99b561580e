//! Facts about the sky and the ground, checked in pictures from the real game.
//!
//! They need a display and a Vulkan driver, which `./test` provides.

#![allow(clippy::disallowed_methods)]

use image::RgbImage;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::process::Output;
use std::sync::LazyLock;
use worldline_content::Content;
use worldline_orbit::{BodyId, Fixed, Vector};
use worldline_planet::{Place, System};

const SIZE: (u32, u32) = (320, 240);
const MIDDLE: [f64; 2] = [SIZE.0 as f64 / 2.0, SIZE.1 as f64 / 2.0];
const MORNING: &str = "2027-03-01T14:30:00";
const GALLERY: &str = "data/gallery.toml";

/// Three frames in a row at 60 a second, and one much later.
const NEPTUNE_TIMES: [&str; 4] = ["10s", "10.0167s", "10.0333s", "20s"];
/// Bearings from the point under the Sun, which between them lead to four faces of the cube.
const MOON_BEARINGS: [f64; 4] = [10.0, 100.0, 190.0, 280.0];

/// Every picture is taken in one run of the game, since starting it costs more than a picture does.
static PICTURES: LazyLock<BTreeMap<String, RgbImage>> = LazyLock::new(|| {
    let (folder, list) = (tempfile::tempdir().unwrap(), shots());
    let files = [(GALLERY, &*list), ("planets/oberon/look.toml", "")];
    let output = run(folder.path(), &["--gallery", "pictures"], &files);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let files = std::fs::read_dir(folder.path().join("pictures")).unwrap().map(|entry| entry.unwrap().path());
    let read = |file: &Path| (file.file_stem().unwrap().display().to_string(), image::open(file).unwrap().into_rgb8());
    files.map(|file| read(&file)).collect()
});

fn shots() -> String {
    let mut list = String::new();
    let mut shot = |name: &str, options: String, craft: &str| {
        writeln!(list, "[[shot]]\nname = '{name}'\noptions = '{options}'").unwrap();
        if !craft.is_empty() {
            let craft = format!("craft = [{{ name = 'A', design = 'probe', state = {{ {craft} }} }}]");
            writeln!(list, "scenario = \"\"\"start = '{MORNING}'\nduration = '1 h'\n{craft}\"\"\"").unwrap();
        }
    };
    let morning = |camera: &str| format!("--date {MORNING} --camera {camera}");
    let night = |options: &str| format!("--date 2000-01-02T00:00:00 --camera earth,-10,10,200000,0,90 {options}");
    shot("stars", night(""), "");
    shot("one-star", night("--stars 1"), "");
    shot("named-star", night("--stars 1 --star-names"), "");
    shot("earth", morning("earth,10,-15,11000000,0,-90"), "");
    shot("dim-earth", morning("earth,10,-15,11000000,0,-90 --exposure -2"), "");
    shot("eclipse", "--date 2027-08-02T10:05:00 --camera earth,25.7,32.6,6000000,0,-90".into(), "");
    shot("amazon", morning("earth,-4.5,-64.5,1000,0,-90"), "");
    shot("cape", morning("earth,28.5619,-80.5772,300,60,-10"), "");

    let (system, now) = (System::load(&Content::built_in()).unwrap(), MORNING.parse().unwrap());
    let noon = |name: &str| {
        let body = system.find(name).unwrap();
        body.place(system.state(BodyId::SUN, body.id, now).position, now)
    };
    let degrees = |up: Vector<Fixed>| format!("{},{}", up.0.z.asin().to_degrees(), up.0.y.atan2(up.0.x).to_degrees());
    shot("oberon", morning(&format!("oberon,{},4000000,0,-90", degrees(noon("oberon").up()))), "");
    for bearing in MOON_BEARINGS {
        // The Sun stands 10° high here, and every ray from the camera falls less steeply than its light.
        let (sun, (east, north), (out, high)) =
            (noon("moon"), bearing.to_radians().sin_cos(), 80f64.to_radians().sin_cos());
        let up = sun.up() * high + (sun.east() * east + sun.north() * north) * out;
        let here = Place { latitude: up.0.z.asin(), longitude: up.0.y.atan2(up.0.x), altitude: 0.0 };
        let away = (-sun.up().dot(here.east())).atan2(-sun.up().dot(here.north())).to_degrees();
        let camera = format!("moon,{},6000,{away},-8.5 --field-of-view 2", degrees(up));
        shot(&format!("down-sun-{bearing}"), morning(&camera), "");
    }

    let far = "center = 'neptune', position_km = [100000, 0, 0], velocity_km_s = [0, 8.2, 0]";
    for (frame, at) in NEPTUNE_TIMES.iter().enumerate() {
        shot(&format!("neptune-{frame}"), format!("--at {at} --bare --look 0,80,1 --star-brightness 0"), far);
    }
    // At rest 3 m over the Atlantic, on the equator.
    let (earth, sea) = (system.body(BodyId::EARTH), Place { altitude: 3.0, ..place(0.0, -10.0) });
    let position = earth.spin.at(now).inertial_from_fixed * earth.shape.position(sea) / 1e3;
    let velocity = Vector::Z.cross(position) * 7.292e-5;
    let falling =
        format!("center = 'earth', position_km = {:?}, velocity_km_s = {:?}", position.to_array(), velocity.to_array());
    for (name, at) in [("calm", "0s"), ("splash", "5s")] {
        shot(name, format!("--at {at} --bare --camera earth,0,-10,25,0,-90"), &falling);
    }
    list
}

/// Runs the game in `folder`, with `files` in place of the built-in ones.
fn run(folder: &Path, arguments: &[&str], files: &[(&str, &str)]) -> Output {
    for (path, text) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_worldline-game"));
    game.args(arguments).args(["--quality", "software", "--content", ".", "--size", &format!("{}x{}", SIZE.0, SIZE.1)]);
    game.current_dir(folder)
        .env("XDG_DATA_HOME", folder)
        .env("XDG_CONFIG_HOME", folder)
        .output()
        .expect("the game starts")
}

fn picture(name: &str) -> &'static RgbImage {
    PICTURES.get(name).filter(|picture| picture.dimensions() == SIZE).expect("a picture of the size asked for")
}

/// The middles of the pixels whose green passes `least`.
fn brighter(name: &str, least: u8) -> Vec<[f64; 2]> {
    let pixels = picture(name).enumerate_pixels().filter(|(.., pixel)| pixel[1] > least);
    pixels.map(|(x, y, _)| [x, y].map(|at| f64::from(at) + 0.5)).collect()
}

fn middle_of(pixels: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| pixels.iter().map(|pixel| pixel[axis]).sum::<f64>() / pixels.len() as f64)
}

fn apart(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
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

    let sky = picture("stars");
    let light = |x: u32, y: u32| sky[(x, y)].0.map(f64::from).iter().sum::<f64>();
    let block = |x: u32, y: u32| (0..25).map(|at| light(x + at % 5, y + at / 5)).sum::<f64>();
    let corners = (0..SIZE.0 - 5).flat_map(|x| (0..SIZE.1 - 5).map(move |y| (x, y)));
    let (x, y) = corners.max_by(|a, b| block(a.0, a.1).total_cmp(&block(b.0, b.1))).unwrap();
    let miss = (f64::from(x) + 2.5 - expected[0]).hypot(f64::from(y) + 2.5 - expected[1]);
    assert!(miss < 1.0, "the brightest star is {miss} pixels from {expected:?}");

    let alone = brighter("one-star", 120);
    assert!(!alone.is_empty() && alone.iter().all(|pixel| apart(*pixel, expected) < 5.0), "{alone:?}");
    let mut name = brighter("named-star", 70);
    let unnamed = brighter("one-star", 70);
    name.retain(|pixel| !unnamed.contains(pixel));
    assert!(apart(middle_of(&name), expected) < 15.0, "its name is at {name:?}");
}

#[test]
fn a_craft_near_neptune_holds_still_to_a_pixel() {
    // Single precision about the Sun would put it hundreds of kilometres out, and about Neptune 8 m.
    let frames: Vec<_> = (0..NEPTUNE_TIMES.len()).map(|frame| brighter(&format!("neptune-{frame}"), 12)).collect();
    for craft in &frames {
        assert!((1000..20_000).contains(&craft.len()), "the craft fills {} pixels", craft.len());
        let moved = apart(middle_of(craft), middle_of(&frames[0]));
        assert!(moved < 0.2 && apart(middle_of(craft), MIDDLE) < 40.0, "it moved by {moved} pixels");
    }
}

#[test]
fn hills_hide_their_own_shadows_from_an_eye_below_the_sun() {
    for bearing in MOON_BEARINGS {
        let lit = brighter(&format!("down-sun-{bearing}"), 50).len() as f64 / f64::from(SIZE.0 * SIZE.1);
        assert!(lit > 0.99, "only {lit} of the ground is lit, {bearing}° from noon");
    }
}

#[test]
fn a_fall_into_the_sea_leaves_foam_where_it_was() {
    let [before, after] = ["calm", "splash"].map(|name| colour_about(picture(name), MIDDLE, 40)[0]);
    assert!(before < 80.0 && after > 150.0, "the red of the sea goes from {before} to {after}");
}

#[test]
fn from_space_the_sahara_is_sand_and_the_atlantic_blue() {
    let (below, distance) = (place(10.0, -15.0), 6378e3 + 11e6);
    let earth = picture("earth");
    let colour = |latitude, longitude| {
        let point = place(latitude, longitude).up() * 6378e3;
        let pixel = on_screen(point.dot(below.east()), point.dot(below.north()), distance - point.dot(below.up()));
        colour_about(earth, pixel, 3)
    };
    let [red, green, blue] = colour(22.0, -5.0);
    assert!(red > 170.0 && red > green + 10.0 && green > blue + 10.0, "the Sahara is {red} {green} {blue}");
    let [red, green, blue] = colour(38.0, -15.0);
    assert!(blue > green + 20.0 && green > red, "the Atlantic is {red} {green} {blue}");
    let [usual, dim] = ["earth", "dim-earth"].map(|name| colour_about(picture(name), MIDDLE, 60)[2]);
    assert!(dim < 0.6 * usual, "two stops take blue from {usual} to {dim}");
}

#[test]
fn under_its_clouds_the_amazon_is_green() {
    let [red, green, blue] = colour_about(picture("amazon"), MIDDLE, 60);
    assert!(green > 1.15 * red && green > 1.15 * blue, "the Amazon is {red} {green} {blue}");
}

#[test]
fn east_of_the_cape_lie_grass_and_then_the_sea_under_a_blue_sky() {
    let view = picture("cape");
    let [red, green, blue] = colour_about(view, [MIDDLE[0], 12.0], 10);
    assert!(blue > 150.0 && blue > green && green > red, "the sky is {red} {green} {blue}");
    // The beach is about a kilometre from the pad, so 17° below the horizon. These are 7° and 30°.
    let [red, green, blue] = colour_about(view, on_screen(0.0, 0.05, 1.0), 8);
    assert!(blue > green && green > red + 15.0, "the sea is {red} {green} {blue}");
    let [red, green, blue] = colour_about(view, on_screen(0.0, -0.37, 1.0), 10);
    assert!(green > red && green > blue + 10.0, "the land is {red} {green} {blue}");
}

#[test]
fn a_body_with_no_map_and_nothing_said_of_its_look_is_grey_and_of_its_true_size() {
    let view = picture("oberon");
    let [red, green, blue] = colour_about(view, MIDDLE, 20);
    assert!(green > 100.0 && (red - blue).abs() < 3.0, "Oberon is {red} {green} {blue}");
    // Its radius is 761.4 km.
    let expected = on_screen((761.4f64 / 4761.4).asin().tan(), 0.0, 1.0)[0] - MIDDLE[0];
    let radius = (view.pixels().filter(|pixel| pixel[1] > 100).count() as f64 / std::f64::consts::PI).sqrt();
    assert!((radius - expected).abs() < 1.0, "its radius is {radius} pixels, not {expected}");
}

#[test]
fn the_moons_shadow_falls_on_luxor_in_the_eclipse_of_2027() {
    // Totality there is at 10:05 UTC on 2 August, near noon. The picture is 7,000 km wide.
    let egypt = picture("eclipse");
    let [luxor, sahara] = [MIDDLE, [30.0, MIDDLE[1]]].map(|pixel| colour_about(egypt, pixel, 2)[0]);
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
        (good, look, "[[layer]]\nscatter = { set = 'rok', size = '1 m', density = 1 }", "toml:2: unknown set \"rok\""),
        (good, "scatter/rock.csv", "name,shape\nstone,rock", "rock.csv:2: "),
        (good, "planets/mars/maps/colour.jpg", "no picture", "colour.jpg: "),
    ] {
        refuses(&["--camera", camera, "--screenshot", "picture.png"], (file, text), cause);
    }
    for (list, cause) in [
        ("[[shot]]\nname = '../a'\noptions = 'orbit'", "gallery.toml:2: a shot's name"),
        ("[[shot]]\nname = 'a'\noptions = 'orbit --fast'", "gallery.toml:3: unexpected argument '--fast'"),
        ("[[shot]]\nname = 'a'\noptions = ''", "gallery.toml:3: a shot needs a scenario"),
        ("shot = []", "there is no shot"),
    ] {
        refuses(&["--gallery", "pictures"], (GALLERY, list), cause);
    }
    refuses(&["--gallery", "pictures", "satern"], (look, ""), "did you mean \"saturn\"");
}

fn refuses(arguments: &[&str], file: (&str, &str), cause: &str) {
    let output = run(tempfile::tempdir().unwrap().path(), arguments, &[file]);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(cause), "{}: {message}", output.status);
}
