//! A design: a tree of parts, and the order of their stages.
//!
//! A [`Blueprint`] is what a design file says, an [`Assembly`] is its parts in their places, and a
//! [`Design`] is one that is whole enough to fly.

mod assembly;
mod blueprint;
mod file;

pub use assembly::Assembly;
pub(crate) use assembly::Refusal;
pub use blueprint::{Blueprint, Entry, Joint, Mount};

use crate::{Catalogue, Structure, Vehicle};
use assembly::{Fault, Spot};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worldline_input::{Document, Problems};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub title: String,
    pub structure: Arc<Structure>,
    /// The file that it was read from.
    #[serde(default)]
    pub text: Arc<str>,
}

impl Design {
    pub fn read(document: &Document, catalogue: &Catalogue) -> Result<Self, Problems> {
        let blueprint = Blueprint::parse(document)?;
        let (assembly, mut faults) = Assembly::of(&blueprint, catalogue);
        let of_engine = |entry: usize, cause: &str| Fault {
            spot: Spot::Key(entry, "id"),
            cause: format!("engine \"{}\" {cause}", blueprint.entries[entry].id),
        };
        for (entry, copies) in assembly.copies.iter().enumerate() {
            let unstaged = assembly.parts[copies.clone()].iter().any(crate::Part::is_never_lit);
            faults.extend(unstaged.then(|| of_engine(entry, "is in no stage; add it to `stages`")));
        }
        file::locate(document, faults)?;
        let structure = Arc::new(assembly.structure().ok_or_else(|| file::has_no_parts(document))?);
        let starved = assembly.copies.iter().enumerate().filter_map(|(entry, copies)| {
            let resource = copies.clone().find_map(|part| structure.plumbing.missing_for(part))?;
            let cause = format!("burns {resource}, but no tank feeds it; add a tank to its stage, or `feeds` to one");
            Some(of_engine(entry, &cause))
        });
        file::locate(document, starved.collect())?;
        Ok(Self { title: blueprint.title, structure, text: document.text().into() })
    }

    /// Fuelled, with no stage fired.
    pub fn vehicle(&self) -> Vehicle {
        Vehicle::new(self.structure.clone())
    }
}

impl Blueprint {
    /// Unlike [`Design::read`], this takes one that is half built.
    pub fn read(document: &Document, catalogue: &Catalogue) -> Result<Self, Problems> {
        let blueprint = Self::parse(document)?;
        file::locate(document, Assembly::of(&blueprint, catalogue).1)?;
        Ok(blueprint)
    }
}
