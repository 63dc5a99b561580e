//! The built-in files, embedded, under a user's own folder.
//!
//! Serves bytes and parses nothing.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use worldline_bulk::Table;
use worldline_input::{Files, Problem};

static TEXT: Table = include!(concat!(env!("OUT_DIR"), "/text.rs"));

#[derive(Clone)]
pub struct Content {
    embedded: Vec<Table>,
    folder: Option<PathBuf>,
}

/// Where the user's own content and saves are kept. It need not exist yet.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("worldline"))
}

impl Content {
    /// Only what ships with the program.
    pub fn built_in() -> Self {
        Self { embedded: vec![TEXT, worldline_bulk::TABLES], folder: None }
    }

    /// The built-in files under `folder`, or else under the user's own content folder.
    pub fn for_user(folder: Option<PathBuf>) -> Result<Self, Problem> {
        if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Problem::in_file(folder.display(), "no such content folder"));
        }
        let own = || Some(data_folder()?.join("content"));
        Ok(Self { folder: folder.or_else(own), ..Self::built_in() })
    }

    /// Adds the maps and star catalogue, which only the game needs.
    pub fn with_pictures(mut self) -> Self {
        self.embedded.push(worldline_bulk::PICTURES);
        self
    }

    fn embedded(&self) -> impl Iterator<Item = &(&'static str, &'static [u8])> {
        self.embedded.iter().copied().flatten()
    }

    /// The user's own content folder, which need not exist yet.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }
}

impl Files for Content {
    fn bytes(&self, path: &str) -> Result<Cow<'static, [u8]>, Problem> {
        if let Some(file) = self.on_disk(path) {
            return std::fs::read(&file).map(Cow::Owned).map_err(|error| Problem::in_file(file.display(), error));
        }
        let found = self.embedded().find(|(name, _)| *name == path);
        found.map(|&(_, bytes)| Cow::Borrowed(bytes)).ok_or_else(|| Problem::in_file(path, "no such content file"))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let prefix = format!("{folder}/");
        let names = self.embedded().map(|(name, _)| name.to_string());
        let mut found: BTreeSet<String> = names.filter(|name| name.starts_with(&prefix)).collect();
        if let Some(root) = &self.folder {
            let files = walkdir::WalkDir::new(root.join(folder)).into_iter().flatten();
            found.extend(files.filter(|entry| entry.path().is_file()).filter_map(|entry| {
                Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
            }));
        }
        found.into_iter().collect()
    }

    /// A path that would leave the user's folder names no file.
    fn on_disk(&self, path: &str) -> Option<PathBuf> {
        let inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        Some(self.folder.as_ref()?.join(path)).filter(|file| inside && file.is_file())
    }
}
