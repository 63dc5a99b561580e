//! A `look.toml` that is being edited. Each change is made to its text, which is then read again, so
//! that comments survive and what is saved is what was on screen.

use crate::scenery::look::Look;
use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use worldline_content::Content;
use worldline_input::{Document, Problem, Spanned, write_whole};

pub struct Draft {
    content: Content,
    body: String,
    document: Document,
    pub look: Look,
    /// The file as it was when last read or written.
    saved: String,
}

/// Where each layer and each of its values is written.
#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    layer: Vec<Spanned<BTreeMap<String, Spanned<IgnoredAny>>>>,
}

impl Draft {
    pub fn open(content: &Content, body: &str) -> Result<Self, Problem> {
        let document = Look::document(content, body)?;
        let (look, saved) = (Look::read(&document, content)?, document.text().to_owned());
        Ok(Self { content: content.clone(), body: body.into(), document, look, saved })
    }

    pub fn is_changed(&self) -> bool {
        self.document.text() != self.saved
    }

    /// `value` is in TOML.
    pub fn set(&mut self, layer: usize, key: &str, value: &str) -> Result<(), Problem> {
        let (outline, mut text): (Outline, _) = (self.document.parse()?, self.document.text().to_owned());
        let Some(table) = outline.layer.get(layer) else { return Ok(()) };
        let (start, values) = (table.span().start, table.get_ref());
        match values.get(key) {
            Some(old) => text.replace_range(old.span(), value),
            None if text[start..].starts_with('{') => text.insert_str(start + 1, &format!(" {key} = {value},")),
            None => {
                // A table of its own, such as `[layer.scatter]`, must stay after the layer's keys.
                let inline = values.values().filter(|old| text[..old.span().start].trim_end().ends_with('='));
                let last = inline.map(|old| old.span().end).max().unwrap_or(start);
                let line_end = text[last..].find(['\r', '\n']).map_or(text.len(), |length| last + length);
                text.insert_str(line_end, &format!("\n{key} = {value}"));
            }
        }
        self.rewrite(text)
    }

    /// On top of the others.
    pub fn add_layer(&mut self) -> Result<(), Problem> {
        let (text, number) = (self.document.text(), self.look.layers.len() + 1);
        self.rewrite(format!("{text}\n[[layer]]\nname = \"layer {number}\"\nweight = 0.3\n"))
    }

    /// Text that cannot be read leaves the draft as it was.
    fn rewrite(&mut self, text: String) -> Result<(), Problem> {
        let document = Document::new(&self.document.file, text);
        (self.look, self.document) = (Look::read(&document, &self.content)?, document);
        Ok(())
    }

    /// Into the user's content folder. Returns the file.
    pub fn save(&mut self) -> Result<PathBuf, Problem> {
        let path = Look::path(&self.body);
        let file =
            self.content.folder().ok_or_else(|| Problem::in_file(&path, "there is no content folder"))?.join(path);
        if Look::document(&self.content, &self.body)?.text() != self.saved {
            return Err(Problem::in_file(file.display(), "not saved: it was changed elsewhere, and Reload shows how"));
        }
        write_whole(&file, |new| new.write_all(self.document.text().as_bytes()))
            .map_err(|error| Problem::in_file(file.display(), error))?;
        self.saved = self.document.text().to_owned();
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A content folder in which Mars's look is `text`.
    fn mars(text: &str) -> (tempfile::TempDir, Draft) {
        let folder = tempfile::tempdir().unwrap();
        write_whole(&folder.path().join("planets/mars/look.toml"), |file| file.write_all(text.as_bytes())).unwrap();
        let content = Content::for_user(Some(folder.path().into())).unwrap();
        let draft = Draft::open(&content, "mars").unwrap();
        (folder, draft)
    }

    #[test]
    fn saving_changes_the_edited_values_and_nothing_else() {
        let (_folder, mut draft) = mars("# Mine\n[[layer]]\nweight = 1  # all\n\n[[layer]]\nname = 'b'\n");
        draft.set(0, "weight", "0.5").unwrap();
        draft.set(0, "slope_deg", "[1, 2, inf, inf]").unwrap();
        assert!(draft.set(1, "slope_deg", "[4, 3, 2, 1]").is_err());
        let saved = std::fs::read_to_string(draft.save().unwrap()).unwrap();
        assert_eq!(
            saved,
            "# Mine\n[[layer]]\nweight = 0.5  # all\nslope_deg = [1, 2, inf, inf]\n\n[[layer]]\nname = 'b'\n"
        );
        assert!(!draft.is_changed());
    }

    #[test]
    fn a_key_is_added_to_a_layer_however_that_is_written() {
        let scatter = "[[layer]]\n[layer.scatter]\nshape = 'rock'\nsize = '1 m'\ndensity = 1";
        for text in ["[[layer]]", "[[layer]]\r\nname = 'a'\r\n", "layer = [{ name = 'a' }]", "layer = [{}]", scatter] {
            let (_folder, mut draft) = mars(text);
            draft.set(0, "weight", "0.25").unwrap();
            assert_eq!(draft.look.layers[0].get_ref().weight.0, 0.25, "{text}");
        }
    }

    #[test]
    fn a_file_that_was_changed_elsewhere_is_not_overwritten() {
        let (folder, mut draft) = mars("[[layer]]");
        let file = folder.path().join("planets/mars/look.toml");
        draft.add_layer().unwrap();
        std::fs::write(&file, "# An hour's work").unwrap();
        assert!(draft.save().is_err());
        assert_eq!(std::fs::read_to_string(file).unwrap(), "# An hour's work");
    }
}
