//! PDS3 labels.

use crate::*;

/// Laid out as LOLA's are, with the radius in the offset.
const LABEL: &str = r#"PDS_VERSION_ID = "PDS3"
/* LINES = 1 is
   a comment. */
SOURCE_PRODUCT_ID = {"A",
                     "B"}
OBJECT = UNCOMPRESSED_FILE
  RECORD_BYTES = 1200
  ^IMAGE = "MAP.IMG"
  OBJECT = IMAGE
    DESCRIPTION = "A sample is converted (in metres by
      OFFSET = 5, which is prose."
    LINES = 300
    LINE_SAMPLES = 600
    SAMPLE_TYPE = LSB_INTEGER
    SAMPLE_BITS = 16
    UNIT = METER
    SCALING_FACTOR = 0.5
    OFFSET = 1737400.
  END_OBJECT = IMAGE
END_OBJECT = UNCOMPRESSED_FILE
OBJECT = IMAGE_MAP_PROJECTION
  MAP_PROJECTION_TYPE = "SIMPLE CYLINDRICAL"
  POSITIVE_LONGITUDE_DIRECTION = "EAST"
  MAXIMUM_LATITUDE = 90 <deg>
  MINIMUM_LATITUDE = -90 <deg>
  WESTERNMOST_LONGITUDE = 0 <deg>
  EASTERNMOST_LONGITUDE =
    360 <deg>
END_OBJECT = IMAGE_MAP_PROJECTION
END
"#;

#[test]
fn an_image_and_its_label_find_each_other() {
    let in_kilometres = LABEL.replace("METER", "KILOMETER").replace("0.5", "0.0005").replace("1737400.", "1737.4");
    for (label, given) in [(LABEL.replace('\n', "\r\n"), "map.img"), (in_kilometres, "map.lbl")] {
        let folder = Folder::new();
        folder.write("map.img", lola_bytes());
        folder.write("map.lbl", label);
        folder.import("moon", &folder.0.path().join(given), None, Recipe::default()).unwrap();
        folder.assert_global_shape("moon");
    }
}

#[test]
fn a_label_may_start_the_image_file() {
    for pointer in ["3", "2401 <BYTES>"] {
        let label = format!("{:2400}", LABEL.replace("\"MAP.IMG\"", pointer).replace("LSB_", "MSB_"));
        let swapped = lola_bytes().chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect();
        let folder = Folder::new();
        folder
            .import("moon", &folder.write("map.img", [label.into_bytes(), swapped].concat()), None, Recipe::default())
            .unwrap();
        folder.assert_global_shape("moon");
    }
}

#[test]
fn a_bad_label_is_refused_with_its_line() {
    let folder = Folder::new();
    folder.write("map.img", lola_bytes());
    for (from, to, expected) in [
        ("LINES = 300", "LINES = many", "map.lbl:12: LINES = many: this is not a number"),
        ("LINES = 300", "", "map.lbl: the label has no LINES"),
        ("LINES = 300", "LINES = 400", "map.img: the image is cut short"),
        ("LSB_INTEGER", "VAX_REAL", "map.lbl:14: SAMPLE_TYPE = VAX_REAL"),
        ("0.5", "0,5", "map.lbl:17: SCALING_FACTOR = 0,5: this is not a number"),
        ("MAP.IMG", "OTHER.IMG", "map.lbl:8: ^IMAGE = \"OTHER.IMG\": no such file"),
        ("SIMPLE CYLINDRICAL", "POLAR STEREOGRAPHIC", "map.lbl:22: MAP_PROJECTION_TYPE"),
        ("\nEND\n", "", "the label has no END line"),
    ] {
        let label = folder.write("map.lbl", LABEL.replace(from, to));
        assert_refused(folder.import("moon", &label, None, Recipe::default()), expected);
    }
}
