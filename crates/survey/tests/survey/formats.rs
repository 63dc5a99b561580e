//! PNG, GeoTIFF and bare numbers.

use crate::*;
use std::io::Cursor;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype};
use tiff::tags::Tag;

fn png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, HEIGHT as u32);
    encoder.set_depth(png::BitDepth::Sixteen);
    // The cell by 0° N 0° E is a gap.
    encoder.set_trns(vec![1, 2]);
    let mut heights = cells(Edges::GLOBE, WIDTH, HEIGHT);
    heights[150 * WIDTH + 300] = 258.0 - 10e3;
    let stored = heights.into_iter().map(|height| (height + 10e3).round() as u16);
    encoder.write_header().unwrap().write_image_data(&stored.flat_map(u16::to_be_bytes).collect::<Vec<_>>()).unwrap();
    bytes
}

#[derive(Default)]
pub struct GeoTiff {
    pub values: Vec<f64>,
    pub width: usize,
    pub corner: [f64; 2],
    pub cell: f64,
    pub keys: Vec<[u16; 4]>,
    pub reals: Vec<f64>,
    pub metadata: &'static str,
    pub compression: Compression,
}

impl GeoTiff {
    pub fn of_globe() -> Self {
        Self {
            values: cells(Edges::GLOBE, WIDTH, HEIGHT),
            width: WIDTH,
            corner: [-180.0, 90.0],
            cell: 0.6,
            ..Self::default()
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let mut file = TiffEncoder::new(&mut bytes).unwrap().with_compression(self.compression);
        let mut image = file
            .new_image::<colortype::Gray32Float>(self.width as u32, (self.values.len() / self.width) as u32)
            .unwrap();
        image.rows_per_strip(7).unwrap();
        let tags = image.encoder();
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, self.corner[0], self.corner[1], 0.0][..]).unwrap();
        tags.write_tag(Tag::ModelPixelScaleTag, &[self.cell, self.cell, 0.0][..]).unwrap();
        let keys = [&[[1, 1, 0, self.keys.len() as u16]], &self.keys[..]].concat();
        tags.write_tag(Tag::GeoKeyDirectoryTag, keys.as_flattened()).unwrap();
        tags.write_tag(Tag::GeoDoubleParamsTag, &[&self.reals[..], &[0.0]].concat()[..]).unwrap();
        tags.write_tag(Tag::GdalNodata, "-99999").unwrap();
        tags.write_tag(Tag::Unknown(42_112), self.metadata).unwrap();
        image.write_data(&self.values.iter().map(|&value| value as f32).collect::<Vec<_>>()).unwrap();
        bytes.into_inner()
    }

    fn import(&self) -> Result<Folder, String> {
        let folder = Folder::new();
        folder.import("moon", &folder.write("map.tif", self.bytes()), None, Recipe::default()).map(|_| folder)
    }
}

#[test]
fn a_png_twice_as_wide_as_tall_covers_the_globe() {
    let folder = Folder::new();
    folder
        .import("moon", &folder.write("map.png", png()), None, Recipe { offset: Some(-10e3), ..Recipe::default() })
        .unwrap();
    folder.assert_global_shape("moon");
    let terrain = folder.terrain("moon");
    // The rows nearest a pole are averaged over about a cell, in which this shape changes by 20 m.
    assert_near(terrain.mapped(place(90.0, 0.0).up()), 700.0, 15.0);
}

#[test]
fn bare_numbers_are_read_as_told() {
    let folder = Folder::new();
    let file = folder.write("map.img", lola_bytes());
    let recipe = Recipe { edges: Some(FROM_GREENWICH), scale: Some(0.5), ..Recipe::default() };
    assert_refused(folder.import("moon", &file, None, recipe.clone()), "give --size and --sample");
    assert_refused(folder.import("moon", &file, raw(WIDTH, HEIGHT, "f32le"), recipe.clone()), "it has 360000 bytes");
    folder.import("moon", &file, raw(WIDTH, HEIGHT, "i16le"), recipe).unwrap();
    folder.assert_global_shape("moon");
}

#[test]
fn a_geotiff_says_where_it_lies_however_it_is_compressed() {
    for compression in [Compression::Uncompressed, Compression::Lzw, Compression::Deflate(DeflateLevel::Fast)] {
        GeoTiff { compression, ..GeoTiff::of_globe() }.import().unwrap().assert_global_shape("moon");
    }
}

#[test]
fn a_grid_of_nodes_has_its_points_on_the_edges() {
    let values = cells(Edges { west: -180.3, east: 180.3, south: -90.3, north: 90.3 }, WIDTH + 1, HEIGHT + 1);
    let map = GeoTiff { values, width: WIDTH + 1, keys: vec![[1025, 0, 1, 2]], ..GeoTiff::of_globe() };
    map.import().unwrap().assert_global_shape("moon");
}

#[test]
fn an_equirectangular_geotiff_is_in_metres_about_its_own_meridian_and_scaled() {
    let degree = 1_737_400_f64.to_radians();
    let map = GeoTiff {
        values: cells(FROM_GREENWICH, WIDTH, HEIGHT).iter().map(|height| 2.0 * height).collect(),
        corner: [-180.0 * degree, 90.0 * degree],
        cell: 0.6 * degree,
        keys: vec![[1024, 0, 1, 1], [2057, 34_736, 1, 0], [3075, 0, 1, 17], [3088, 34_736, 1, 1]],
        reals: vec![1_737_400.0, 180.0],
        metadata: r#"<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>"#,
        ..GeoTiff::of_globe()
    };
    map.import().unwrap().assert_global_shape("moon");
    let utm = GeoTiff { keys: vec![[1024, 0, 1, 1], [3072, 0, 1, 32_617]], ..map };
    assert_refused(utm.import().map(drop), "its projection is not equirectangular");
}

#[test]
fn gaps_are_bridged_and_not_taken_for_heights() {
    let mut map = GeoTiff::of_globe();
    map.values[..WIDTH].fill(-99_999.0);
    map.values[150 * WIDTH..][298..302].fill(f64::NAN);
    map.values[149 * WIDTH + 300] = -99_999.0;
    map.import().unwrap().assert_global_shape("moon");
    map.values.fill(-99_999.0);
    assert_refused(map.import().map(drop), "every cell is marked as having no data");
}

#[test]
fn a_failed_import_leaves_the_last_one_in_place() {
    let folder = Folder::new();
    let (png, tiff) = (png(), GeoTiff::of_globe().bytes());
    folder.import("moon", &folder.write("map", &tiff), None, Recipe::default()).unwrap();
    for (bytes, scale, expected) in [
        (&png[..png.len() / 2], 1.0, "cannot be read"),
        (&png, 1000.0, "which is no height on the Moon"),
        (&tiff[..tiff.len() / 2], 1.0, "map: "),
        (b"", 1.0, "the file is empty"),
        (b"PK\x03\x04", 1.0, "unpack it first"),
    ] {
        let recipe = Recipe { scale: Some(scale), ..Recipe::default() };
        assert_refused(folder.import("moon", &folder.write("map", bytes), None, recipe), expected);
    }
    folder.assert_global_shape("moon");
}
