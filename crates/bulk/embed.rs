//! Shared by the build scripts that embed content.

use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> PathBuf {
    Path::new(&std::env::var("CARGO_MANIFEST_DIR").expect("set by cargo")).join("../..")
}

/// Every file below `folder`, as a path from the root. Cargo reruns the script when one changes.
pub fn watch(folder: &str) -> Vec<String> {
    println!("cargo::rerun-if-changed={}", root().join(folder).display());
    files_below(folder)
}

pub fn entries(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(root().join(folder)).expect("a content folder").flatten();
    entries.map(|entry| format!("{folder}/{}", entry.file_name().to_string_lossy())).collect()
}

fn files_below(path: &str) -> Vec<String> {
    if root().join(path).is_dir() {
        entries(path).iter().flat_map(|entry| files_below(entry)).collect()
    } else {
        vec![path.to_owned()]
    }
}

/// Writes a Rust expression that lists the files with their bytes.
pub fn write_table(name: &str, mut files: Vec<String>) {
    files.sort();
    let row = |file: &String| format!("({file:?}, include_bytes!({:?})),\n", root().join(file));
    let rows: String = files.iter().map(row).collect();
    let out = Path::new(&std::env::var("OUT_DIR").expect("set by cargo")).join(name);
    fs::write(out, format!("&[\n{rows}]")).expect("cargo's output folder is writable");
}
