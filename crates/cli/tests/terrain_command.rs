//! `worldline terrain`, as a user runs it.

use std::path::Path;
use std::process::{Command, Output};
use worldline_testing::assert_near;

/// Runs in `folder`, which is the content folder too.
fn terrain(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_worldline"));
    command.current_dir(folder).args(["--content", ".", "terrain"]).args(arguments.split(' ')).output().unwrap()
}

fn height(folder: &Path, arguments: &str) -> f64 {
    let printed = String::from_utf8(terrain(folder, &format!("height {arguments}")).stdout).unwrap();
    printed.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn heights_are_above_the_datum_and_negative_under_the_sea() {
    let folder = tempfile::tempdir().unwrap();
    // Olympus Mons is 1.8 km higher above the ellipsoid.
    assert_near(height(folder.path(), "mars --lat 17.4 --lon -133.1"), 21_200.0, 250.0);
    assert_near(height(folder.path(), "Earth --lat 90 --lon 0"), -4261.0, 100.0);
}

#[test]
fn an_imported_map_is_used_from_then_on() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mesa.raw"), 600_i16.to_be_bytes().repeat(100 * 100)).unwrap();
    let import = "import venus mesa.raw --size 100x100 --sample i16be --scale 10 --offset -1000 --edges -11,-10,-1,0";
    assert!(terrain(folder.path(), import).status.success());
    assert_near(height(folder.path(), "venus --lat -0.5 --lon 349.5"), 5000.0, 5.0);
}

#[test]
fn bad_input_gets_status_2_and_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, expected) in [
        ("height earth --lat 91 --lon 0", "a latitude lies between -90 and 90"),
        ("height earth --lat NaN --lon 0", "this is not a number"),
        ("height saturn --lat 0 --lon 0", "Saturn has no solid surface"),
        ("height marz --lat 0 --lon 0", "did you mean \"mars\"?"),
        ("import moon absent.tif", "absent.tif: "),
        ("fetch titan", "no published map of Titan is known"),
    ] {
        let output = terrain(folder.path(), arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(expected), "{arguments}: {message}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
