//! What the player has in hand: a new part, or a sub-assembly that is being moved or copied.

use super::Build;
use crate::{Assembly, Blueprint, Catalogue, Entry, Joint, Listing, Mount, Part};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone)]
pub struct Branch {
    /// Its first entry has no mount. The stages and groups are those that it came from.
    pub(super) blueprint: Blueprint,
    /// How it was mounted, if it ever was.
    pub(super) was: Option<Mount>,
    pub(super) origin: Origin,
    /// As it looks on its own. Of a fairing, this is one half.
    parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It takes its size from where it is put.
    Catalogue,
    /// It leaves its old place.
    Moved,
    Copied,
}

impl Branch {
    pub fn new(listing: Listing, catalogue: &Catalogue) -> Self {
        let blueprint = Blueprint { entries: vec![Entry::new(listing.name)], ..Blueprint::default() };
        Self { blueprint, was: None, origin: Origin::Catalogue, parts: vec![catalogue.sample(listing)] }
    }

    fn cut(build: &Build, id: &str, origin: Origin, catalogue: &Catalogue) -> Option<Self> {
        let (mut blueprint, family) = (build.blueprint.clone(), build.blueprint.family(id));
        blueprint.entries.retain(|entry| family.contains(&entry.id));
        let head = blueprint.entries.first_mut()?;
        let (was, head) = (head.mount.take(), catalogue.resolve(&head.kind, &head.choices).ok()?);
        let alone = Blueprint { entries: blueprint.entries.clone(), ..Blueprint::default() };
        let parts = if head.is_fairing() { vec![head] } else { Assembly::of(&alone, catalogue).0.parts };
        Some(Self { blueprint, was, origin, parts })
    }

    /// The first is the one that it is held by.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn head(&self) -> &Entry {
        &self.blueprint.entries[0]
    }

    /// Whether it is still part of the build that it came from, until it is put somewhere else.
    pub fn is_moved(&self) -> bool {
        self.origin == Origin::Moved
    }

    /// How many copies of it there were.
    pub fn symmetry(&self) -> Option<usize> {
        self.was.as_ref().map(|mount| mount.count)
    }

    /// The last entry of its stack in that direction.
    pub(super) fn end(&self, joint: Joint) -> &Entry {
        let next = |entry: &&Entry| {
            let mut children = self.blueprint.children(&entry.id);
            let (index, _) = children.rfind(|(_, mount)| mount.joint == joint && mount.is_in_line())?;
            Some(&self.blueprint.entries[index])
        };
        std::iter::successors(Some(self.head()), next).last().unwrap_or(self.head())
    }

    /// Hangs it from the end of its stack that will meet a part which it is `joint` of.
    pub(super) fn turn_for(&mut self, joint: Joint) {
        while joint != Joint::Beside && self.end(joint.reversed()).id != self.head().id {
            let head = self.head().id.clone();
            let meets = |(_, mount): &(usize, &Mount)| mount.joint == joint.reversed() && mount.is_in_line();
            let Some((next, _)) = self.blueprint.children(&head).rfind(meets) else { return };
            let entries = &mut self.blueprint.entries;
            entries[..=next].rotate_right(1);
            let offset = entries[0].mount.take().map_or(0.0, |mount| -mount.offset);
            entries[1].mount = Some(Mount { offset, ..Mount::new(&entries[0].id, joint) });
        }
    }

    /// Gives its entries ids that `other` does not use.
    pub(super) fn rename_for(&mut self, other: &Blueprint) {
        let mut taken: BTreeSet<String> = other.entries.iter().map(|entry| entry.id.clone()).collect();
        let mut names = BTreeMap::new();
        for entry in &self.blueprint.entries {
            let numbered = entry.id.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok());
            let stem = numbered.filter(|_| entry.id != entry.kind).map_or(entry.id.as_str(), |(stem, _)| stem);
            let mut choices = std::iter::once(entry.id.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
            names.extend(choices.find(|id| taken.insert(id.clone())).map(|id| (entry.id.clone(), id)));
        }
        let Blueprint { entries, stages, groups, .. } = &mut self.blueprint;
        for ids in stages.iter_mut().chain(groups.values_mut()) {
            *ids = ids.iter().filter_map(|id| names.get(id).cloned()).collect();
        }
        for entry in entries {
            let parent = entry.mount.as_mut().map(|mount| &mut mount.parent);
            for id in [Some(&mut entry.id), parent, entry.feeds.as_mut()].into_iter().flatten() {
                *id = names.get(id).unwrap_or(id).clone();
            }
        }
    }
}

impl Build {
    /// An entry with all that hangs from it, to be put somewhere else. The first entry cannot be moved.
    pub fn lift(&self, id: &str, catalogue: &Catalogue) -> Option<Branch> {
        Branch::cut(self, id, Origin::Moved, catalogue).filter(|branch| branch.was.is_some())
    }

    /// A copy of an entry with all that hangs from it.
    pub fn copy(&self, id: &str, catalogue: &Catalogue) -> Option<Branch> {
        Branch::cut(self, id, Origin::Copied, catalogue)
    }
}
