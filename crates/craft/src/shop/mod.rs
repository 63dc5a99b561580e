//! The rules of the assembly shop: what can go where, what an edit does, and how to take it back.
//!
//! A [`Build`] is a blueprint that is known to fit together, though it may be half built. An [`Edit`] makes
//! another from it or is refused, and a [`Workbench`] remembers those that came before.

mod branch;
mod edit;
mod fitting;
mod points;
mod ray;
mod staging;

pub use branch::Branch;
pub use edit::{Edit, Slot};
pub use points::{Placement, Point, PointKind};
pub use ray::Hit;

use crate::{Assembly, Blueprint, Catalogue};
use std::sync::Arc;

/// How many edits can be undone.
const MEMORY: usize = 500;

#[derive(Debug, Clone)]
pub struct Build {
    blueprint: Blueprint,
    assembly: Arc<Assembly>,
    automatic: bool,
}

#[derive(Debug, Clone)]
pub struct Workbench {
    build: Build,
    past: Vec<Blueprint>,
    undone: Vec<Blueprint>,
}

impl Build {
    pub fn new(blueprint: Blueprint, catalogue: &Catalogue) -> Result<Self, String> {
        let assembly = Arc::new(assemble(&blueprint, catalogue)?);
        let automatic = staging::same(&blueprint.stages, &staging::automatic(&blueprint, &assembly));
        Ok(Self { blueprint, assembly, automatic })
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    pub fn assembly(&self) -> &Arc<Assembly> {
        &self.assembly
    }

    /// Whether its stages are those that the shop would choose. If so, each edit chooses them again.
    pub fn is_staged_automatically(&self) -> bool {
        self.automatic
    }
}

fn assemble(blueprint: &Blueprint, catalogue: &Catalogue) -> Result<Assembly, String> {
    let (assembly, faults) = Assembly::of(blueprint, catalogue);
    faults.into_iter().next().map_or(Ok(assembly), |fault| Err(fault.cause))
}

impl Workbench {
    pub fn new(build: Build) -> Self {
        Self { build, past: Vec::new(), undone: Vec::new() }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    /// A refused edit changes nothing.
    pub fn apply(&mut self, edit: &Edit, catalogue: &Catalogue) -> Result<(), String> {
        self.build.edited(edit, catalogue).map(|build| self.put(build))
    }

    /// Puts another build on the bench, as one step that can be undone.
    pub fn put(&mut self, build: Build) {
        if build.blueprint != self.build.blueprint {
            self.past.push(std::mem::replace(&mut self.build, build).blueprint);
            self.past.drain(..self.past.len().saturating_sub(MEMORY));
            self.undone.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self, catalogue: &Catalogue) {
        step(&mut self.build, &mut self.past, &mut self.undone, catalogue);
    }

    pub fn redo(&mut self, catalogue: &Catalogue) {
        step(&mut self.build, &mut self.undone, &mut self.past, catalogue);
    }
}

fn step(build: &mut Build, from: &mut Vec<Blueprint>, to: &mut Vec<Blueprint>, catalogue: &Catalogue) {
    if let Some(Ok(other)) = from.pop().map(|blueprint| Build::new(blueprint, catalogue)) {
        to.push(std::mem::replace(build, other).blueprint);
    }
}
