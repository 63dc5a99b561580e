//! Designs on disk: the stock ones, the player's own, and the draft of whatever is unsaved.
//!
//! The player's own go beside the stock ones in the content folder, so that scenarios and the command line know them by name.

use std::io::Write;
use std::path::{Path, PathBuf};
use worldline_content::Content;
use worldline_craft::{Blueprint, Catalogue};
use worldline_input::{Document, Files, Problems, read_text, unknown, write_whole};

const DESIGNS: &str = "examples/designs";
const DRAFT: &str = "shop/draft.toml";
const LONGEST_NAME: usize = 48;
/// Names that Windows keeps for devices, with or without a digit.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

pub struct Library {
    content: Content,
    /// The design as it was last opened or saved.
    pub kept: Blueprint,
    /// What the draft on disk holds, or would if it differed from that.
    pub drafted: Blueprint,
}

/// A design that can be opened.
#[derive(Clone)]
pub struct Shelved {
    pub name: String,
    pub title: String,
    pub is_own: bool,
}

fn path_of(name: &str) -> String {
    format!("{DESIGNS}/{name}.toml")
}

fn write(file: &Path, blueprint: &Blueprint) -> Result<(), String> {
    let written = write_whole(file, |file| file.write_all(blueprint.to_string().as_bytes()));
    written.map_err(|error| format!("not saved: {}: {error}", file.display()))
}

impl Library {
    pub fn new(content: Content) -> Self {
        Self { content, kept: Blueprint::default(), drafted: Blueprint::default() }
    }

    /// The player's own come first.
    pub fn list(&self, catalogue: &Catalogue) -> Vec<Shelved> {
        let found = self.content.toml_files(DESIGNS).into_iter().filter(|(name, path)| *path == path_of(name));
        let shelve = |(name, path): (String, String)| {
            let title = self.read(&name, catalogue).map_or_else(|_| name.clone(), |blueprint| blueprint.title);
            Shelved { name, title, is_own: self.content.on_disk(&path).is_some() }
        };
        let mut found: Vec<_> = found.map(shelve).collect();
        found.sort_by_key(|design| !design.is_own);
        found
    }

    pub fn read(&self, name: &str, catalogue: &Catalogue) -> Result<Blueprint, Problems> {
        Blueprint::read(&self.content.document(&path_of(name))?, catalogue)
    }

    /// A file, or else a design by its name.
    pub fn find(&self, name: &str, catalogue: &Catalogue) -> anyhow::Result<Blueprint> {
        if Path::new(name).is_file() || name.contains(['.', '/', '\\']) {
            return Ok(Blueprint::read(&Document::new(name, read_text(Path::new(name))?), catalogue)?);
        }
        let names: Vec<_> = self.list(catalogue).into_iter().map(|design| design.name).collect();
        anyhow::ensure!(names.iter().any(|known| known == name), unknown("design", name, &names));
        Ok(self.read(name, catalogue)?)
    }

    /// The name that a design with this title is saved under. It has only letters, digits and hyphens, so it cannot leave
    /// the folder, and it never hides a stock design.
    pub fn name_for(title: &str) -> String {
        let lower: String = title.to_lowercase().chars().take(LONGEST_NAME).collect();
        let words: Vec<_> =
            lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = if words.is_empty() { "design".into() } else { words.join("-") };
        let is_device = DEVICES.contains(&name.trim_end_matches(char::is_numeric));
        if is_device || Content::built_in().bytes(&path_of(&name)).is_ok() { format!("my-{name}") } else { name }
    }

    /// Whether saving would replace a file that holds something other than what was last opened or saved.
    pub fn would_replace(&self, blueprint: &Blueprint, catalogue: &Catalogue) -> bool {
        let name = Self::name_for(&blueprint.title);
        self.content.on_disk(&path_of(&name)).is_some()
            && !self.read(&name, catalogue).is_ok_and(|there| there == self.kept || there == *blueprint)
    }

    pub fn save(&mut self, blueprint: &Blueprint) -> Result<PathBuf, String> {
        let folder = self.content.folder().ok_or("this system has no data folder to save in")?;
        let file = folder.join(path_of(&Self::name_for(&blueprint.title)));
        write(&file, blueprint)?;
        self.kept = blueprint.clone();
        self.keep_draft(blueprint).map(|()| file)
    }

    /// Writes the draft, or removes it if there is nothing unsaved.
    pub fn keep_draft(&mut self, blueprint: &Blueprint) -> Result<(), String> {
        self.drafted = blueprint.clone();
        let Some(file) = self.content.folder().map(|folder| folder.join(DRAFT)) else { return Ok(()) };
        if self.is_unsaved(blueprint) {
            return write(&file, blueprint);
        }
        // There may be none.
        std::fs::remove_file(file).ok();
        Ok(())
    }

    pub fn is_unsaved(&self, blueprint: &Blueprint) -> bool {
        *blueprint != self.kept && !blueprint.entries.is_empty()
    }

    /// One that cannot be read, as when a part of the player's own has gone, is set aside rather than written over.
    pub fn draft(&self, catalogue: &Catalogue) -> Result<Option<Blueprint>, String> {
        let Some(file) = self.content.on_disk(DRAFT) else { return Ok(None) };
        let read = || -> Result<_, Problems> { Blueprint::read(&self.content.document(DRAFT)?, catalogue) };
        read().map(Some).map_err(|problems| {
            let mut names = (1..u32::MAX).map(|number| file.with_file_name(format!("unreadable-{number}.toml")));
            let aside = names.find(|aside| !aside.exists()).filter(|aside| std::fs::rename(&file, aside).is_ok());
            format!(
                "your unsaved design cannot be opened, and is kept as {}. {problems}",
                aside.unwrap_or(file).display()
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Library;

    #[test]
    fn no_title_names_a_file_elsewhere_or_hides_a_stock_design() {
        let titles = ["../../etc/Passwd", "C:\\x y.toml", "...", "Saturn V", "COM1", "Ariane 5 é"];
        let names = ["etc-passwd", "c-x-y-toml", "design", "my-saturn-v", "my-com1", "ariane-5-é"];
        assert_eq!(titles.map(Library::name_for), names);
    }
}
