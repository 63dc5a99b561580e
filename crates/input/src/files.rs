//! Where content comes from.

use crate::{Document, Problem};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// A tree of content files, named by paths such as `planets/earth/earth.toml`.
pub trait Files: Sync {
    fn bytes(&self, path: &str) -> Result<Cow<'static, [u8]>, Problem>;

    /// Every file below `folder`, sorted.
    fn list(&self, folder: &str) -> Vec<String>;

    /// Where the file is on disk, unless it is built in.
    fn on_disk(&self, path: &str) -> Option<PathBuf>;

    /// What to call the file in a message, so that the user can find it.
    fn label(&self, path: &str) -> String {
        self.on_disk(path).map_or_else(|| path.to_owned(), |file| file.display().to_string())
    }

    fn document(&self, path: &str) -> Result<Document, Problem> {
        let label = self.label(path);
        let text = decode(&label, self.bytes(path)?.into_owned())?;
        Ok(Document::new(label, text))
    }

    /// The TOML files below `folder`, as each one's name without the extension and its path.
    fn toml_files(&self, folder: &str) -> Vec<(String, String)> {
        let named = |path: String| {
            let stem = path.rsplit('/').next()?.strip_suffix(".toml")?.to_owned();
            Some((stem, path))
        };
        self.list(folder).into_iter().filter_map(named).collect()
    }
}

/// A user's UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Problem> {
    let label = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| Problem::in_file(&label, error))?;
    decode(&label, bytes)
}

fn decode(label: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    let mut text =
        String::from_utf8(bytes).map_err(|_| Problem::in_file(label, "this is not UTF-8 text; save it as UTF-8"))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}
