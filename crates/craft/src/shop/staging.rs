//! The order of stages that a design's shape suggests.
//!
//! Decouplers cut the craft into sections. What is under a section burns before it, its boosters burn with it and go
//! as they empty, and what it carries is let go after it. Fairings and towers go once the second stage is lit, and
//! parachutes come last.

use crate::tree::{groups, parent_of};
use crate::{Assembly, Blueprint, Part, Shape};
use std::collections::{BTreeMap, BTreeSet};

/// What a section is to the one that it hangs from.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Lower,
    Booster,
    /// A fairing or an escape tower.
    Cover,
    /// A payload, or a shroud round one.
    Load,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Light,
    DropBoosters,
    Release,
}

/// Its parts are given by index.
type Stage = (Purpose, Vec<usize>);

/// Sections are named by their topmost part, which for all but the first is a decoupler.
struct Sections<'a> {
    parts: &'a [Part],
    section_of: Vec<usize>,
    members: BTreeMap<usize, Vec<usize>>,
    /// Of symmetric copies, only the first.
    children: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Sections<'a> {
    fn new(parts: &'a [Part]) -> Self {
        let section_of = groups(parts, |index| parts[index].decoupler.is_some());
        let (mut members, mut children) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<usize>>::new());
        for (index, (part, &section)) in parts.iter().zip(&section_of).enumerate() {
            members.entry(section).or_default().push(index);
            if let Some(parent) = parent_of(parts, part).filter(|_| section == index) {
                let siblings = children.entry(section_of[parent]).or_default();
                if siblings.last().is_none_or(|&last| parts[last].entry != part.entry) {
                    siblings.push(index);
                }
            }
        }
        Self { parts, section_of, members, children }
    }

    fn parts_of(&self, section: usize) -> impl Iterator<Item = &Part> {
        self.members[&section].iter().map(|&index| &self.parts[index])
    }

    fn engines(&self, section: usize) -> impl Iterator<Item = usize> {
        self.members[&section].iter().copied().filter(|&index| self.parts[index].engine.is_some())
    }

    fn role(&self, section: usize) -> Role {
        let (head, any) = (&self.parts[section], |test: fn(&Part) -> bool| self.parts_of(section).any(test));
        let is_pointed = matches!(&head.shape, Shape::Lathe { outline, .. } if outline[0][1] == 0.0);
        match head.outward.0.x {
            _ if head.is_fairing() && !is_pointed => Role::Load,
            _ if any(|part| part.cover) => Role::Cover,
            ..-0.5 => Role::Lower,
            ..=0.5 if !any(|part| part.command) && any(|part| !part.contents.is_empty()) => Role::Booster,
            _ => Role::Load,
        }
    }

    fn with_role(&self, section: usize, role: Role) -> impl Iterator<Item = usize> {
        self.children.get(&section).into_iter().flatten().copied().filter(move |&child| self.role(child) == role)
    }

    /// Each with how many others must be left when it goes: those that it hangs on or feeds.
    fn boosters(&self, section: usize) -> Vec<(usize, usize)> {
        let mut found: Vec<_> = self.with_role(section, Role::Booster).map(|booster| (booster, 0)).collect();
        let mut next = 0;
        while let Some(&(booster, depth)) = found.get(next) {
            found.extend(self.with_role(booster, Role::Booster).map(|outer| (outer, depth + 1)));
            next += 1;
        }
        let fed = |from: &usize| {
            let target = self.parts_of(*from).find_map(|part| part.feeds)?;
            Some(self.section_of[target as usize]).filter(|to| *to != section)
        };
        let most = found.len();
        let lines = |booster| std::iter::successors(Some(booster), fed).take(most).count();
        found.into_iter().map(|(booster, depth)| (booster, depth + lines(booster))).collect()
    }

    /// On its own tanks, to the nearest second.
    fn burn_time(&self, section: usize) -> u64 {
        let held: f64 =
            self.parts_of(section).flat_map(|part| part.contents.iter().map(|of| of.amount * part.fill)).sum();
        let flow: f64 = self.parts_of(section).filter_map(|part| Some(part.engine.as_ref()?.mass_flow)).sum();
        (held / flow.abs()).round() as u64
    }

    /// `depth` keeps a tower of thousands of decouplers off the call stack. What lies beyond is staged last.
    fn stages(&self, section: usize, depth: usize) -> Vec<Stage> {
        const DEEPEST: usize = 100;
        let mut stages: Vec<Stage> = Vec::new();
        if depth > DEEPEST {
            return stages;
        }
        for lower in self.with_role(section, Role::Lower) {
            for (place, stage) in self.stages(lower, depth + 1).into_iter().enumerate() {
                match stages.get_mut(place) {
                    Some((_, parts)) => parts.extend(stage.1),
                    None => stages.push(stage),
                }
            }
        }
        let mut boosters: Vec<_> = self
            .boosters(section)
            .into_iter()
            .map(|(booster, depth)| ((std::cmp::Reverse(depth), self.burn_time(booster)), booster))
            .collect();
        boosters.sort_unstable();
        let lit = self.engines(section).chain(boosters.iter().flat_map(|&(_, booster)| self.engines(booster)));
        let lit: Vec<_> = lit.collect();
        let purpose = if lit.is_empty() { Purpose::Release } else { Purpose::Light };
        let first: Vec<_> = self.with_role(section, Role::Lower).chain(lit).collect();
        stages.extend((!first.is_empty()).then_some((purpose, first)));
        let drop = |alike: &[(_, usize)]| (Purpose::DropBoosters, alike.iter().map(|&(_, booster)| booster).collect());
        stages.extend(boosters.chunk_by(|a, b| a.0 == b.0).map(drop));

        for cover in self.with_role(section, Role::Cover) {
            let lightings = (0..stages.len()).filter(|&place| stages[place].0 == Purpose::Light);
            let after = lightings.take(2).last().map_or(stages.len(), |place| place + 1);
            let drops = stages[after..].iter().take_while(|stage| stage.0 == Purpose::DropBoosters).count();
            stages.insert(after + drops, (Purpose::Release, [cover].into_iter().chain(self.engines(cover)).collect()));
        }
        let mut loads: Vec<_> = self.with_role(section, Role::Load).collect();
        loads.sort_by_key(|&load| !self.parts[load].is_fairing());
        for load in loads {
            let mut own = self.stages(load, depth + 1);
            match own.first_mut() {
                Some((Purpose::Light, parts)) => parts.insert(0, load),
                _ => own.insert(0, (Purpose::Release, vec![load])),
            }
            stages.append(&mut own);
        }
        stages
    }
}

/// Every engine, decoupler and parachute is in one of them.
pub(super) fn automatic(blueprint: &Blueprint, assembly: &Assembly) -> Vec<Vec<String>> {
    let parts = &assembly.parts[..];
    let Some(root) = parts.iter().position(|part| part.parent.is_none()) else { return Vec::new() };
    let mut stages: Vec<_> = Sections::new(parts).stages(root, 0).into_iter().map(|(_, parts)| parts).collect();
    let last: [fn(&Part) -> bool; 4] = [
        |part| part.engine.is_some(),
        |part| part.decoupler.is_some(),
        |part| part.parachute().is_some_and(|parachute| parachute.drogue),
        |part| part.parachute().is_some(),
    ];
    stages.extend(last.map(|test| (0..parts.len()).filter(|&index| test(&parts[index])).collect()));
    let mut seen = BTreeSet::new();
    let mut ids = |parts: Vec<usize>| -> Vec<String> {
        let entries = parts.into_iter().map(|part| assembly.entry_of(part));
        entries.filter(|entry| seen.insert(*entry)).map(|entry| blueprint.entries[entry].id.clone()).collect()
    };
    stages.into_iter().map(&mut ids).filter(|ids| !ids.is_empty()).collect()
}

/// The order within a stage does not matter.
pub(super) fn same(one: &[Vec<String>], other: &[Vec<String>]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| BTreeSet::from_iter(a) == BTreeSet::from_iter(b))
}

/// Keeps the player's own order, and puts each new part with those that it would be with, or else after those that it
/// would follow.
pub(super) fn add_newcomers(blueprint: &mut Blueprint, before: &Blueprint, automatic: &[Vec<String>]) {
    let known: BTreeSet<&String> = before.entries.iter().map(|entry| &entry.id).collect();
    for (place, ids) in automatic.iter().enumerate() {
        for id in ids.iter().filter(|id| !known.contains(id)) {
            let earlier = || automatic[..place].iter().flatten().filter_map(|id| blueprint.stage_of(id)).max();
            match ids.iter().find_map(|companion| blueprint.stage_of(companion)) {
                Some(stage) => blueprint.stages[stage].push(id.clone()),
                None => {
                    let stage = earlier().map_or(0, |stage| stage + 1);
                    blueprint.stages.insert(stage, vec![id.clone()]);
                }
            }
        }
    }
}

/// Gives each part the stage that the blueprint now says.
pub(super) fn number(blueprint: &Blueprint, assembly: &mut Assembly) {
    let stages = blueprint.stages.iter().enumerate();
    let stages: BTreeMap<_, _> = stages.flat_map(|(stage, ids)| ids.iter().map(move |id| (id, stage))).collect();
    for (entry, copies) in blueprint.entries.iter().zip(&assembly.copies) {
        let stage = stages.get(&entry.id).copied();
        assembly.parts[copies.clone()].iter_mut().for_each(|part| part.stage = stage);
    }
}
