//! All that never changes during a flight: the bodies, the parts and the stock files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use worldline_craft::{Catalogue, Design, Surface};
use worldline_input::{Document, Files, Problem, Problems, read_text, unknown};
use worldline_planet::{Body, System};

const DESIGNS: &str = "examples/designs";
const EXAMPLES: &str = "examples";

pub struct Universe {
    pub system: Arc<System>,
    pub catalogue: Catalogue,
    files: Box<dyn Files + Send>,
}

/// A stock file, or a user's own with the folder that its paths are relative to.
pub(crate) struct Source {
    pub document: Document,
    pub folder: PathBuf,
}

impl Universe {
    pub fn new(system: impl Into<Arc<System>>, files: impl Files + Send + 'static) -> Result<Self, Problems> {
        Ok(Self { system: system.into(), catalogue: Catalogue::load(&files)?, files: Box::new(files) })
    }

    /// The names of the built-in scenarios.
    pub fn examples(&self) -> Vec<String> {
        self.stock(EXAMPLES)
    }

    /// The names of the stock designs.
    pub fn designs(&self) -> Vec<String> {
        self.stock(DESIGNS)
    }

    /// A stock design by name, or a design file by its path.
    pub fn design(&self, name: &str) -> Result<Design, Problems> {
        let source = self.design_source(name, Path::new("")).map_err(|cause| Problem::in_file(name, cause))?;
        Design::read(&source?.document, &self.catalogue)
    }

    /// A body's equator at the datum, for judging a design.
    pub fn surface_of(body: &Body) -> Surface {
        let radius = body.shape.equatorial_radius();
        Surface {
            title: body.title.clone(),
            gravity: body.mu / (radius * radius),
            pressure: body.air(0.0).pressure,
            radius,
        }
    }

    pub(crate) fn design_source(&self, name: &str, folder: &Path) -> Result<Result<Source, Problem>, String> {
        self.source("design", DESIGNS, name, folder)
    }

    pub(crate) fn scenario_source(&self, name: &str) -> Result<Source, Problem> {
        self.source("example", EXAMPLES, name, Path::new("")).map_err(|cause| Problem::in_file(name, cause))?
    }

    fn stock(&self, folder: &str) -> Vec<String> {
        let directly_in = |(name, path): (String, String)| (path == format!("{folder}/{name}.toml")).then_some(name);
        self.files.toml_files(folder).into_iter().filter_map(directly_in).collect()
    }

    /// The outer error says that there is no such thing; the inner one, that it cannot be read.
    fn source(
        &self,
        kind: &str,
        stock_folder: &str,
        name: &str,
        folder: &Path,
    ) -> Result<Result<Source, Problem>, String> {
        let (path, stock) = (folder.join(name), self.stock(stock_folder));
        if path.is_file() {
            let folder = path.parent().map(Path::to_owned).unwrap_or_default();
            return Ok(read_text(&path).map(|text| Source { document: Document::new(path.display(), text), folder }));
        }
        match stock.iter().find(|stock| stock.eq_ignore_ascii_case(name.trim())) {
            Some(name) => {
                let document = self.files.document(&format!("{stock_folder}/{name}.toml"));
                Ok(document.map(|document| Source { document, folder: PathBuf::new() }))
            }
            None if name.contains(['.', '/', '\\']) => Err(format!("there is no file {}", path.display())),
            None => Err(unknown(kind, name, stock)),
        }
    }
}
