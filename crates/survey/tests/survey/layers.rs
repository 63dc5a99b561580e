//! How imported maps and masks lie over the built-in ones, and what becomes of a damaged file.

use crate::*;
use worldline_survey::Meaning;

fn import_level(folder: &Folder, body: &str, height: f32, edges: Edges) {
    let file = folder.write("level.raw", height.to_le_bytes().repeat(40 * 20));
    folder.import(body, &file, raw(40, 20, "f32le"), Recipe { edges: Some(edges), ..Recipe::default() }).unwrap();
}

#[test]
fn a_regional_map_fades_into_the_global_one_even_across_the_date_line() {
    let (folder, before) = (Folder::new(), Folder::new().terrain("moon"));
    import_level(&folder, "moon", 15e3, Edges { west: 170.0, east: -170.0, south: 0.0, north: 10.0 });
    let after = folder.terrain("moon");
    let up = |longitude| place(5.0, longitude).up();
    assert_eq!([175.0, 180.0, -175.0].map(|longitude| after.mapped(up(longitude))), [15e3; 3]);
    assert_near(after.mapped(up(170.5)), 0.5 * (15e3 + before.mapped(up(170.5))), 1.0);
    assert_eq!(after.at(up(169.9)), before.at(up(169.9)));
    assert!(after.highest() >= after.at(up(180.0)).height && after.digest() != before.digest());
}

#[test]
fn a_global_map_of_land_keeps_the_sea_floor_and_finer_regional_maps() {
    let (folder, before) = (Folder::new(), Folder::new().terrain("earth"));
    import_level(&folder, "earth", 500.0, Edges::GLOBE);
    let after = folder.terrain("earth");
    assert_eq!(after.mapped(place(39.74, -104.99).up()), 500.0);
    for up in [place(0.0, -150.0).up(), place(27.988, 86.929).up()] {
        assert_eq!(after.at(up), before.at(up));
    }
}

#[test]
fn a_basin_below_sea_level_stays_dry() {
    let folder = Folder::new();
    import_level(&folder, "earth", -130.0, Edges { west: 26.0, east: 28.0, south: 29.0, north: 30.0 });
    let qattara = folder.terrain("earth").at(place(29.5, 27.0).up());
    assert_eq!(qattara.water, None);
    assert_near(qattara.height, -130.0, 15.0);
}

#[test]
fn a_straight_coast_comes_back_without_its_stairs() {
    // Cells of 0.001°, with land west of a line that moves one cell east in every seven rows.
    let shore = |row: f64| 80.0 + row / 7.0;
    let cell = |at: usize| if ((at % 200) as f64 + 0.5) < shore((at / 200) as f64 + 0.5) { 255 } else { 0 };
    let folder = Folder::new();
    let file = folder.write("mask.raw", (0..200 * 200).map(cell).collect::<Vec<u8>>());
    let edges = Some(Edges { west: 0.0, east: 0.2, south: 0.0, north: 0.2 });
    folder
        .import("earth", &file, raw(200, 200, "u8"), Recipe { meaning: Meaning::Coast, edges, ..Recipe::default() })
        .unwrap();
    folder.write("planets/earth/maps/gshhg_cape.tiles", std::fs::read(folder.tiles("earth")).unwrap());
    std::fs::remove_file(folder.tiles("earth")).unwrap();

    let terrain = folder.terrain("earth");
    for row in (600..1400).map(|tenths| 0.1 * f64::from(tenths)) {
        // The stairs are half a cell deep.
        let wet = |cells: f64| terrain.at(place(0.2 - 0.001 * row, 0.001 * (shore(row) + cells)).up()).water.is_some();
        assert_eq!([wet(-0.15), wet(0.15)], [false, true], "in row {row}");
    }
}

#[test]
fn a_file_cut_short_is_refused_and_a_damaged_tile_is_reported_once_met() {
    let folder = Folder::new();
    folder.import("moon", &folder.write("map", lola_bytes()), raw(WIDTH, HEIGHT, "i16le"), Recipe::default()).unwrap();
    let mut bytes = std::fs::read(folder.tiles("moon")).unwrap();
    for (length, expected) in [(bytes.len() - 1, "the file is cut short"), (50, "this is not a tile file")] {
        std::fs::write(folder.tiles("moon"), &bytes[..length]).unwrap();
        assert_refused(System::load(&folder.content()).map(drop).map_err(|found| found.to_string()), expected);
    }
    // The first tile written is the north-western one.
    bytes[200] ^= 1;
    std::fs::write(folder.tiles("moon"), bytes).unwrap();
    let terrain = folder.terrain("moon");
    terrain.at(place(0.0, 100.0).up());
    assert_eq!(terrain.fault(), None);
    assert!(terrain.at(place(40.0, -120.0).up()).height.is_finite());
    assert!(terrain.fault().unwrap().to_string().ends_with("mine.tiles: a tile is damaged; import the map again"));
}
