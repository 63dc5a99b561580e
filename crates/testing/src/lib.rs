//! What the tests of every crate share: tables of right answers, and seeded property tests.
//!
//! Knows nothing of the code under test.

use proptest::test_runner::{Config, RngSeed};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The path of one of the computed tables in `tests/tables`.
pub fn table_path(name: &str) -> PathBuf {
    repository().join(format!("tests/tables/{name}.csv"))
}

pub fn table(name: &str) -> Vec<Row> {
    rows(&table_path(name))
}

/// A file among the reference data that may not be committed. If it is absent, says that the test is skipped.
pub fn reference(path: &str) -> Option<PathBuf> {
    let file = repository().join("../shared/reference").join(path);
    if !file.exists() {
        // Written to the handle, which the test harness does not capture.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        writeln!(std::io::stderr(), "skipped {test}: ../shared/reference/{path} is absent").ok();
    }
    file.exists().then_some(file)
}

pub fn rows(path: &Path) -> Vec<Row> {
    rows_of(&std::fs::read_to_string(path).expect("a readable table"))
}

pub fn rows_of(csv: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows: Vec<Row> = reader.deserialize().map(|row| Row(row.expect("a well-formed row"))).collect();
    assert!(!rows.is_empty(), "the table has no rows");
    rows
}

#[derive(Debug)]
pub struct Row(HashMap<String, String>);

impl Row {
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column}"))
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("{column} is not a number in {self:?}"))
    }

    pub fn numbers<const N: usize>(&self, columns: [&str; N]) -> [f64; N] {
        columns.map(|column| self.number(column))
    }

    /// The columns `x_km` to `vz_km_s`.
    pub fn state_km(&self) -> [f64; 6] {
        self.numbers(["x_km", "y_km", "z_km", "vx_km_s", "vy_km_s", "vz_km_s"])
    }
}

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1969), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}

/// A content folder of parts and designs that only tests use.
pub fn content() -> PathBuf {
    repository().join("tests/content")
}
