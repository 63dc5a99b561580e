//! The real game, from the outside: what its picture shows, and what it says when it cannot start.
//!
//! The pictures need a display and a Vulkan driver, which `./test` provides.

use image::RgbImage;
use std::ops::Range;
use std::process::Command;

const HEADLESS: &str = "cargo run --release -- run orbit";

fn game(arguments: &[&str], home: &tempfile::TempDir) -> Command {
    let mut game = Command::new(env!("CARGO_BIN_EXE_worldline-game"));
    game.args(arguments).current_dir(home).env("XDG_DATA_HOME", home.path()).env("XDG_CONFIG_HOME", home.path());
    game
}

fn picture(arguments: &[&str]) -> RgbImage {
    let home = tempfile::tempdir().unwrap();
    let still = ["--size", "960x540", "--quality", "software", "--screenshot", "picture.png"];
    let output = game(arguments, &home).args(still).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    image::open(home.path().join("picture.png")).unwrap().into_rgb8()
}

/// The share of a box, given in hundredths of the picture, whose colour passes the test.
fn share(picture: &RgbImage, across: Range<f32>, down: Range<f32>, test: impl Fn([i32; 3]) -> bool) -> f32 {
    let pixels = |range: &Range<f32>, whole: u32| {
        (range.start * whole as f32 / 100.0) as u32..(range.end * whole as f32 / 100.0) as u32
    };
    let (xs, ys) = (pixels(&across, picture.width()), pixels(&down, picture.height()));
    let colours = ys.clone().flat_map(|y| xs.clone().map(move |x| picture[(x, y)].0.map(i32::from)));
    colours.filter(|colour| test(*colour)).count() as f32 / (xs.len() * ys.len()) as f32
}

fn white([red, green, blue]: [i32; 3]) -> bool {
    red.min(green).min(blue) > 150 && (red - blue).abs() < 30
}

fn blue([red, green, blue]: [i32; 3]) -> bool {
    blue > red + 30 && blue > green && blue > 110
}

fn dark(colour: [i32; 3]) -> bool {
    colour.iter().all(|channel| *channel < 75)
}

/// The exit status and the message of a game that must not start.
fn refusal(game: &mut Command) -> (Option<i32>, String) {
    let output = game.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!message.contains("panicked"), "{message}");
    (output.status.code(), message)
}

#[test]
fn a_launch_shows_the_rocket_its_flame_the_sky_and_the_instruments() {
    let launch = picture(&["orbit", "--at", "10s"]);
    let sees = |what: &str, across, down, test: fn([i32; 3]) -> bool, expected: Range<f32>| {
        let found = share(&launch, across, down, test);
        assert!(expected.contains(&found), "{what} fills {found} of its place");
    };
    sees("the rocket's white hull", 49.5..50.5, 20.0..68.0, white, 0.55..0.95);
    sees("its black interstage", 49.5..50.5, 36.5..39.5, dark, 0.8..1.1);
    sees("its flame", 49.6..50.4, 77.0..88.0, |[red, _, blue]| red > 235 && red >= blue, 0.7..1.1);
    sees("the sky on its left", 30.0..47.0, 0.0..30.0, blue, 0.6..1.1);
    sees("the sky on its right", 53.0..70.0, 0.0..30.0, blue, 0.6..1.1);
    sees("the land", 28.0..45.0, 75.0..100.0, |[_, green, blue]| green > blue, 0.7..1.1);
    sees("the navball, all sky", 7.0..14.0, 75.0..88.0, blue, 0.7..1.0);
    sees("the throttle, wide open", 2.6..3.1, 74.0..89.0, |[red, _, blue]| red > 230 && blue < 110, 0.9..1.1);
    sees("the clock's panel", 2.0..23.0, 3.0..16.0, dark, 0.7..0.99);
    sees("the clock's figures", 1.5..10.0, 3.5..6.5, white, 0.1..0.6);
}

#[test]
fn on_the_map_the_orbit_passes_through_the_craft() {
    // Zoomed in, the map has the craft at its middle. Its orbit is the only line of that colour.
    let map = picture(&["orbit", "--at", "20min", "--view", "map", "--look", "0,80,0.01", "--bare"]);
    let orbit = |[red, green, blue]: [i32; 3]| red < 130 && green > 180 && blue > 235;
    let line: Vec<[f32; 2]> = (map.enumerate_pixels().filter(|(_, _, colour)| orbit(colour.0.map(i32::from))))
        .map(|(x, y, _)| [x as f32 + 0.5 - 480.0, y as f32 + 0.5 - 270.0])
        .filter(|[x, y]| (15.0..60.0).contains(&x.hypot(*y)))
        .collect();
    assert!(line.len() > 40, "only {} pixels of line lie near the craft", line.len());
    // Either side of the craft the line is straight, so its pixels' mean lies on it.
    let [x, y] = line[0];
    let off = line.iter().map(|at| (at[0] * y - at[1] * x) / x.hypot(y)).sum::<f32>() / line.len() as f32;
    assert!(off.abs() < 0.75, "the line passes {off} pixels from the craft");
    assert!(line.iter().any(|at| at[0] * x + at[1] * y < 0.0), "the line goes on past the craft");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_says_so_and_shows_the_headless_command() {
    let home = tempfile::tempdir().unwrap();
    for game in [game(&["orbit"], &home).env_remove("DISPLAY"), game(&[], &home).env("DISPLAY", "nonsense")] {
        let (status, message) = refusal(game);
        assert!(status == Some(1) && message.contains("no display") && message.contains(HEADLESS), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_it_says_so() {
    let home = tempfile::tempdir().unwrap();
    let mut game = game(&["orbit"], &home);
    game.env("WGPU_BACKEND", "vulkan").env("VK_DRIVER_FILES", home.path().join("none.json"));
    let (status, message) = refusal(&mut game);
    assert!(status == Some(1) && message.contains("graphics driver") && message.contains(HEADLESS), "{message}");
}

#[test]
fn bad_input_is_refused_before_any_window_is_needed() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("typo.toml"), "start = \"2027-03-01\"\nduratoin = \"3 h\"\n").unwrap();
    std::fs::write(home.path().join("cut.save"), [0x1f, 0x8b, 8, 0]).unwrap();
    let cases: [(&[&str], &str); 10] = [
        (&["orbt"], "did you mean \"orbit\""),
        (&["typo.toml", "--hold"], "typo.toml:2"),
        (&["cut.save", "--hold"], "cut short"),
        (&["orbit", "--at", "70"], "--at"),
        (&["orbit", "--at", "-5s"], "before the start"),
        (&["orbit", "--at", "40000d"], "the ephemeris ends"),
        (&["orbit", "--view", "spaceport"], "does not exist yet"),
        (&["orbit", "--look", "0,0,NaN"], "--look"),
        (&["orbit", "--ephemeris", "missing.bsp"], "missing.bsp"),
        (&["--date", "2200-01-01"], "outside the ephemeris"),
    ];
    for (arguments, expected) in cases {
        let (status, message) = refusal(game(arguments, &home).env_remove("DISPLAY"));
        assert!(status == Some(2) && message.contains(expected), "{arguments:?} gave {status:?}: {message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_mistake_in_the_settings_is_named_and_the_file_is_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("worldline/settings.toml");
    std::fs::create_dir(home.path().join("worldline")).unwrap();
    std::fs::write(&file, "frame_times = true\nsolver = \"best\"\n").unwrap();
    let (status, message) = refusal(game(&[], &home).env_remove("DISPLAY"));
    assert!(status == Some(2) && message.contains("settings.toml:2: unknown value \"best\""), "{message}");
    assert!(std::fs::read_to_string(file).unwrap().contains("best"));
}
