//! All that a design file says, in a form that can be edited.

use crate::{Catalogue, Choices};
use std::collections::{BTreeMap, BTreeSet};

/// Its `Display` is the design file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Blueprint {
    pub title: String,
    /// In firing order: the ids of the entries to light, deploy or release.
    pub stages: Vec<Vec<String>>,
    /// Action groups by name, such as `abort` or `1`.
    pub groups: BTreeMap<String, Vec<String>>,
    /// Each comes after the one that it is mounted on.
    pub entries: Vec<Entry>,
}

/// One part, or a symmetric set of them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub id: String,
    /// The catalogue's name for it.
    pub kind: String,
    /// The first entry has none.
    pub mount: Option<Mount>,
    /// The entry that its tanks have a fuel line to.
    pub feeds: Option<String>,
    pub choices: Choices,
}

/// How an entry sits on each copy of another. Lengths and angles are in that one's axes.
#[derive(Debug, Clone, PartialEq)]
pub struct Mount {
    pub parent: String,
    pub joint: Joint,
    /// Of copies, evenly spaced round the axis.
    pub count: usize,
    /// Out from the axis.
    pub radius: f64,
    /// Towards the nose.
    pub offset: f64,
    /// Round the axis.
    pub angle: f64,
    /// Of its top, away from the axis.
    pub tilt: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    Above,
    Below,
    Beside,
}

impl Joint {
    pub fn key(self) -> &'static str {
        ["above", "below", "beside"][self as usize]
    }

    /// The same joint as the other part has it.
    pub fn reversed(self) -> Self {
        [Self::Below, Self::Above, Self::Beside][self as usize]
    }
}

impl Mount {
    pub const MOST_COPIES: usize = 64;
    /// How far a part may be moved from where it attaches, in metres.
    pub const FARTHEST: f64 = 200.0;

    pub fn new(parent: &str, joint: Joint) -> Self {
        Self { parent: parent.into(), joint, count: 1, radius: 0.0, offset: 0.0, angle: 0.0, tilt: 0.0 }
    }

    /// Whether it carries on its parent's stack, on the same axis.
    pub fn is_in_line(&self) -> bool {
        self.joint != Joint::Beside && self.radius == 0.0
    }
}

impl Entry {
    pub fn new(kind: &str) -> Self {
        Self { id: kind.into(), kind: kind.into(), ..Self::default() }
    }
}

impl Blueprint {
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.id == id)
    }

    pub fn stage_of(&self, id: &str) -> Option<usize> {
        self.stages.iter().position(|ids| ids.iter().any(|staged| staged == id))
    }

    /// The entries mounted on this one, by index.
    pub fn children<'a>(&'a self, id: &'a str) -> impl DoubleEndedIterator<Item = (usize, &'a Mount)> + Clone {
        let mounts = self.entries.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.mount.as_ref()?)));
        mounts.filter(move |(_, mount)| mount.parent == id)
    }

    /// The ids of an entry and of all that hangs from it.
    pub fn family(&self, id: &str) -> BTreeSet<String> {
        let mut family = BTreeSet::from([id.to_owned()]);
        for entry in &self.entries {
            if entry.mount.as_ref().is_some_and(|mount| family.contains(&mount.parent)) {
                family.insert(entry.id.clone());
            }
        }
        family
    }

    /// By id, how many side points are taken on each copy of an entry.
    pub fn side_points_needed(&self, catalogue: &Catalogue) -> BTreeMap<&str, usize> {
        let mut needed = BTreeMap::new();
        for entry in &self.entries {
            if let Some(mount) = entry.mount.as_ref().filter(|mount| mount.joint == Joint::Beside)
                && catalogue.listing(&entry.kind).is_some_and(|listing| listing.needs_side_point())
            {
                let taken: &mut usize = needed.entry(mount.parent.as_str()).or_default();
                *taken = taken.saturating_add(mount.count);
            }
        }
        needed
    }
}
