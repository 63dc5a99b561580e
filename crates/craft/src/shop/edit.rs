//! Each way of changing a build.

use super::branch::Origin;
use super::{Branch, Build, Placement, assemble, fitting, staging};
use crate::{Blueprint, Catalogue, Entry, Joint, Mount, Paint};
use std::collections::BTreeSet;
use std::f64::consts::TAU;

/// Entries are named by their ids. What is done to an entry is done to all of its symmetric copies.
#[derive(Debug, Clone)]
pub enum Edit {
    /// Only on an empty stand is there no placement.
    Attach(Box<Branch>, Option<Placement>),
    /// Takes an entry out, with what is fixed to its sides, and closes the gap in the stack.
    Delete(String),
    /// Takes an entry off with all that hangs from it.
    Remove(String),
    /// Gives each symmetric copy an entry of its own.
    Unlink(String),
    /// Replaces the entry of that id. The stack under it follows a new diameter.
    Configure(Entry),
    PaintAll(Option<Paint>),
    Stage(String, Slot),
    StageAutomatically,
    /// An action group, an entry, and whether it is to be in the group.
    Group(String, String, bool),
    Retitle(String),
}

/// A place among the stages as they are before the edit, counted from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slot {
    Unstaged,
    In(usize),
    /// In a new stage of its own.
    Before(usize),
}

impl Build {
    /// The error says why the result would not fit together.
    pub fn edited(&self, edit: &Edit, catalogue: &Catalogue) -> Result<Self, String> {
        let mut blueprint = self.blueprint.clone();
        let find = |id: &str| self.blueprint.index_of(id).ok_or_else(|| format!("there is no part \"{id}\""));
        match edit {
            Edit::Attach(branch, placement) => {
                blueprint.attach(Branch::clone(branch), placement.as_ref(), catalogue)?
            }
            Edit::Delete(id) => self.delete(find(id)?, &mut blueprint),
            Edit::Remove(id) => blueprint.take(&self.blueprint.family(id)),
            Edit::Unlink(id) => self.unlink(find(id)?, &mut blueprint, catalogue),
            Edit::Configure(entry) => fitting::configure(&mut blueprint, find(&entry.id)?, entry.clone(), catalogue),
            Edit::PaintAll(paint) => {
                let bodies = blueprint.entries.iter_mut().filter(|entry| fitting::takes_livery(entry, catalogue));
                bodies.for_each(|entry| entry.choices.paint = *paint);
            }
            Edit::Stage(id, slot) => blueprint.stage(id, *slot),
            Edit::StageAutomatically => {}
            Edit::Group(group, id, member) => {
                let ids = blueprint.groups.entry(group.clone()).or_default();
                ids.retain(|other| other != id);
                ids.extend(member.then(|| id.clone()));
            }
            Edit::Retitle(title) => blueprint.title = title.clone(),
        }
        blueprint.forget_what_is_gone();

        let mut assembly = assemble(&blueprint, catalogue)?;
        let automatic = staging::automatic(&blueprint, &assembly);
        match edit {
            Edit::Stage(..) => {}
            Edit::StageAutomatically => blueprint.stages = automatic.clone(),
            _ if self.automatic && staging::same(&blueprint.stages, &automatic) => {}
            _ if self.automatic => blueprint.stages = automatic.clone(),
            _ => staging::add_newcomers(&mut blueprint, &self.blueprint, &automatic),
        }
        staging::number(&blueprint, &mut assembly);
        Ok(Self { automatic: staging::same(&blueprint.stages, &automatic), blueprint, assembly: assembly.into() })
    }

    fn delete(&self, index: usize, blueprint: &mut Blueprint) {
        let Entry { id, mount, .. } = &self.blueprint.entries[index];
        let stacked = self.blueprint.children(id).filter(|(_, mount)| mount.joint != Joint::Beside);
        let mut mount_on = |parent: &str, joint: Joint| {
            for (child, _) in stacked.clone().filter(|(_, mount)| mount.joint == joint) {
                blueprint.entries[child].mount.iter_mut().for_each(|mount| mount.parent = parent.into());
            }
        };
        let can_lead =
            |&(child, mount): &(usize, &Mount)| mount.is_in_line() && !self.assembly.sample_of(child).is_fairing();
        match mount {
            Some(mount) if mount.is_in_line() => mount_on(&mount.parent, mount.joint),
            Some(_) => {}
            None => {
                if let Some((heir, mount)) = stacked.clone().rfind(can_lead) {
                    mount_on(&self.blueprint.entries[heir].id, mount.joint.reversed());
                    blueprint.entries[heir].mount = None;
                    blueprint.entries[..=heir].rotate_right(1);
                }
            }
        }
        blueprint.take(&blueprint.family(id));
    }

    fn unlink(&self, index: usize, blueprint: &mut Blueprint, catalogue: &Catalogue) {
        let Entry { id, mount, .. } = &self.blueprint.entries[index];
        let (Some(mount), Some(copy)) = (mount, self.copy(id, catalogue)) else { return };
        blueprint.entries[index].mount = Some(Mount { count: 1, ..mount.clone() });
        for number in 1..mount.count {
            let angle = mount.angle + TAU * number as f64 / mount.count as f64;
            let placement = Placement { mount: Mount { count: 1, angle, ..mount.clone() }, between: false };
            blueprint.join(copy.clone(), &placement);
        }
    }
}

impl Blueprint {
    fn take(&mut self, ids: &BTreeSet<String>) {
        self.entries.retain(|entry| !ids.contains(&entry.id));
    }

    fn attach(
        &mut self,
        mut branch: Branch,
        placement: Option<&Placement>,
        catalogue: &Catalogue,
    ) -> Result<(), String> {
        if branch.is_moved() {
            self.take(&self.family(&branch.head().id));
        }
        let Some(placement) = placement else {
            if branch.parts()[0].is_fairing() {
                return Err("a fairing needs a part to stand on; start with that".into());
            }
            self.entries.append(&mut branch.blueprint.entries);
            return Ok(());
        };
        let parent = self.index_of(&placement.mount.parent).ok_or("a part cannot be put on itself")?;
        let is_new = branch.origin == Origin::Catalogue;
        if placement.mount.is_in_line() {
            branch.turn_for(placement.mount.joint);
        }
        let head = self.join(branch, placement);
        if is_new {
            fitting::fit_to_place(self, head, catalogue);
        }
        fitting::make_room(self, parent, catalogue);
        Ok(())
    }

    /// Returns the index of the branch's head.
    fn join(&mut self, mut branch: Branch, placement: &Placement) -> usize {
        let Mount { parent, joint, .. } = &placement.mount;
        if !branch.is_moved() {
            branch.rename_for(self);
            for (group, ids) in &branch.blueprint.groups {
                self.groups.entry(group.clone()).or_default().extend(ids.iter().cloned());
            }
        }
        let mut at = self.entries.len();
        if placement.between {
            let displaced: Vec<_> =
                self.children(parent).filter(|(_, of)| of.joint == *joint).map(|(index, _)| index).collect();
            for &index in &displaced {
                self.entries[index].mount.iter_mut().for_each(|mount| mount.parent = branch.end(*joint).id.clone());
            }
            at = displaced.first().copied().unwrap_or(at);
        }
        branch.blueprint.entries[0].mount = Some(placement.mount.clone());
        self.entries.splice(at..at, branch.blueprint.entries);
        at
    }

    fn stage(&mut self, id: &str, slot: Slot) {
        self.stages.iter_mut().for_each(|ids| ids.retain(|other| other != id));
        match slot {
            Slot::Unstaged => {}
            Slot::In(stage) if stage < self.stages.len() => self.stages[stage].push(id.into()),
            Slot::In(stage) | Slot::Before(stage) => self.stages.insert(stage.min(self.stages.len()), vec![id.into()]),
        }
    }

    /// Drops every mention of an entry that is no longer there, and the stages and groups that are left empty.
    fn forget_what_is_gone(&mut self) {
        let ids: BTreeSet<String> = self.entries.iter().map(|entry| entry.id.clone()).collect();
        self.stages.iter_mut().chain(self.groups.values_mut()).for_each(|list| list.retain(|id| ids.contains(id)));
        self.stages.retain(|list| !list.is_empty());
        self.groups.retain(|_, list| !list.is_empty());
        self.entries.iter_mut().for_each(|entry| drop(entry.feeds.take_if(|id| !ids.contains(id))));
    }
}
