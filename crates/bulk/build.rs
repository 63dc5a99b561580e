//! Lists the files in the folders under `data/` and in each planet's `maps/`.

mod embed;

fn main() {
    let maps = embed::entries("planets").into_iter().map(|planet| format!("{planet}/maps"));
    let folders = embed::entries("data").into_iter().chain(maps).filter(|path| embed::root().join(path).is_dir());
    let (pictures, tables) =
        folders.flat_map(|folder| embed::watch(&folder)).filter(|file| !file.ends_with(".txt")).partition(|file| {
            [".jpg", ".png", ".ttf"].iter().any(|end| file.ends_with(end)) || file.starts_with("data/stars/")
        });
    embed::write_table("pictures.rs", pictures);
    embed::write_table("tables.rs", tables);
    // Watching `data/` itself would embed everything again on each edit of a TOML file there.
    embed::watch("crates/bulk/build.rs");
}
