//! Lists the built-in TOML files, and the tables of scatter.

#[path = "../bulk/embed.rs"]
mod embed;

fn main() {
    let files = ["data", "examples", "parts", "planets"].into_iter().flat_map(embed::watch);
    embed::write_table(
        "text.rs",
        files.filter(|file| file.ends_with(".toml")).chain(embed::watch("scatter")).collect(),
    );
}
