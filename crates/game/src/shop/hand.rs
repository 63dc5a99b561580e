//! What the player is holding, and the design as it would be with that put where it now is.

use super::Shop;
use worldline_craft::Catalogue;
use worldline_craft::shop::{Branch, Build, Edit, Placement, Point};
use worldline_orbit::{Hull, Vector};

pub struct Hand {
    pub branch: Branch,
    /// The design without it.
    pub base: Build,
    /// For the symmetry that they were found with.
    points: (usize, Vec<Point>),
    /// Where it has snapped to, with the result or why there can be none.
    pub snapped: Option<(Placement, Result<Build, String>)>,
    /// Where its middle is while it has not.
    pub floating: Option<Vector<Hull>>,
    /// Whether the button that picked it up is still down.
    pub dragged: bool,
}

impl Hand {
    pub fn build(&self) -> &Build {
        self.result().unwrap_or(&self.base)
    }

    pub fn result(&self) -> Option<&Build> {
        self.snapped.as_ref()?.1.as_ref().ok()
    }

    pub fn points(&self) -> &[Point] {
        &self.points.1
    }

    pub fn set_symmetry(&mut self, symmetry: usize, catalogue: &Catalogue) {
        if self.points.0 != symmetry {
            self.points = (symmetry, self.base.points(&self.branch, symmetry, catalogue));
        }
    }

    /// `build` is the one on the bench.
    pub fn snap(&mut self, placement: Option<Placement>, build: &Build, catalogue: &Catalogue) {
        if placement.as_ref() != self.snapped.as_ref().map(|(placement, _)| placement) {
            self.snapped = placement.map(|placement| {
                let edit = Edit::Attach(self.branch.clone().into(), Some(placement.clone()));
                (placement, build.edited(&edit, catalogue))
            });
        }
    }
}

impl Shop {
    /// On an empty stand a part that is clicked has only one place to go, and goes there.
    pub(super) fn pick_up(&mut self, branch: Branch, dragged: bool) {
        let build = self.bench.build();
        let base = match &branch {
            _ if build.blueprint().entries.is_empty() && !dragged => {
                return self.edit(&Edit::Attach(branch.into(), None));
            }
            moved if moved.is_moved() => build.edited(&Edit::Remove(moved.head().id.clone()), self.catalogue()),
            _ => Ok(build.clone()),
        };
        self.symmetry = branch.symmetry().unwrap_or(self.symmetry);
        let hand = |base| Hand { branch, base, points: (0, Vec::new()), snapped: None, floating: None, dragged };
        (self.hand, self.selected, self.hovered) = (base.ok().map(hand), None, None);
    }

    /// Leaves it in hand unless it has somewhere to go.
    pub(super) fn put_down(&mut self) {
        let Some(mut hand) = self.hand.take() else { return };
        match hand.snapped.take() {
            Some((_, Ok(build))) => {
                // What is added is usually sized next, so its options are opened.
                let mut entries = build.blueprint().entries.iter();
                let added = entries.find(|entry| hand.base.blueprint().index_of(&entry.id).is_none());
                self.selected = added.map(|entry| entry.id.clone());
                self.bench.put(build);
            }
            None if hand.base.blueprint().entries.is_empty() => self.edit(&Edit::Attach(hand.branch.into(), None)),
            snapped => self.hand = Some(Hand { snapped, dragged: false, ..hand }),
        }
    }

    /// Throws away what is in hand, or else deletes what is selected.
    pub(super) fn delete(&mut self) {
        match (self.hand.take(), self.selected.take()) {
            (Some(hand), _) if hand.branch.is_moved() => self.edit(&Edit::Remove(hand.branch.head().id.clone())),
            (None, Some(id)) => self.edit(&Edit::Delete(id)),
            _ => {}
        }
    }

    pub(super) fn copy_selected(&mut self) {
        if let Some(branch) = self.selected.as_ref().and_then(|id| self.bench.build().copy(id, self.catalogue())) {
            self.pick_up(branch, false);
        }
    }
}
