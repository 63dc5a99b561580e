//! Tanks folded into pools and engines into banks, so that a tick's cost does not grow with the
//! number of parts.
//!
//! A section is a group of parts with no decoupler between them. Its engines draw first on the
//! sections that feed it, farthest first, and then on its own tanks.

use crate::mass::Moments;
use crate::{Engine, Part};
use worldline_orbit::{Hull, Vector};

/// All of one resource in one section. Its tanks drain together.
#[derive(Debug, Clone)]
pub struct Pool {
    pub resource: String,
    pub capacity: f64,
    /// What it holds at the start.
    pub load: f64,
    /// One of its tanks, by index among the structure's parts.
    pub tank: usize,
    pub(crate) moments_per_kg: Moments,
    section: usize,
}

/// Like engines in one section and one stage.
#[derive(Debug, Clone)]
pub struct Bank {
    /// By index among the structure's parts.
    pub parts: Vec<usize>,
    pub stage: usize,
    /// Their total thrust, flow and exit area.
    pub engine: Engine,
    pub centre: Vector<Hull>,
    /// Their mean distance from the craft's axis, with which they roll it.
    pub roll_arm: f64,
    /// The mean of the directions in which they push to roll it: zero for a ring.
    pub roll_push: Vector<Hull>,
    pub gimbal_sine: f64,
    /// For each propellant, the groups of pools to draw on, in order.
    pub(crate) sources: Vec<Vec<Vec<usize>>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Plumbing {
    pub pools: Vec<Pool>,
    pub banks: Vec<Bank>,
}

impl Bank {
    /// The share of full flow at which it runs when asked for `throttle`.
    pub fn setting(&self, throttle: f64) -> f64 {
        if throttle > 0.0 { throttle.clamp(self.engine.min_throttle, 1.0) } else { 0.0 }
    }

    pub fn thrust(&self, throttle: f64, pressure: f64) -> f64 {
        (self.setting(throttle) * self.engine.vacuum_thrust - pressure * self.engine.exit_area).max(0.0)
    }

    fn new(parts: &[Part], members: Vec<usize>, sources: Vec<Vec<Vec<usize>>>) -> Self {
        let (first, count) = (&parts[members[0]], members.len() as f64);
        let one = first.engine.clone().expect("banks are made of engines");
        let offsets = || members.iter().map(|&member| parts[member].position.across(Vector::X));
        let off_axis = offsets().filter(|offset| offset.norm() > 1e-6);
        Self {
            stage: first.stage.unwrap_or(usize::MAX),
            centre: members.iter().map(|&member| parts[member].position).sum::<Vector<Hull>>() / count,
            roll_arm: off_axis.clone().map(Vector::norm).sum::<f64>() / count,
            roll_push: off_axis.map(|offset| Vector::X.cross(offset) / offset.norm()).sum::<Vector<Hull>>() / count,
            gimbal_sine: libm::sin(one.gimbal),
            engine: Engine {
                vacuum_thrust: count * one.vacuum_thrust,
                mass_flow: count * one.mass_flow,
                exit_area: count * one.exit_area,
                ..one
            },
            sources,
            parts: members,
        }
    }
}

impl Plumbing {
    /// `sections` gives each part's section, and `lines` the fuel lines from one section to another.
    pub fn new(parts: &[Part], sections: &[usize], lines: &[(usize, usize)]) -> Self {
        let mut pools: Vec<Pool> = Vec::new();
        for (tank, (part, &section)) in parts.iter().zip(sections).enumerate() {
            for portion in &part.contents {
                let index = pools.iter().position(|pool| pool.section == section && pool.resource == portion.resource);
                let index = index.unwrap_or_else(|| {
                    let resource = portion.resource.clone();
                    pools.push(Pool {
                        resource,
                        capacity: 0.0,
                        load: 0.0,
                        tank,
                        moments_per_kg: Moments::default(),
                        section,
                    });
                    pools.len() - 1
                });
                let pool = &mut pools[index];
                pool.capacity += portion.amount;
                pool.load += part.fill * portion.amount;
                pool.moments_per_kg = pool.moments_per_kg + Moments::of_contents(part, portion.amount);
            }
        }
        for pool in &mut pools {
            pool.moments_per_kg = pool.moments_per_kg.with_mass(1.0);
        }

        let mut groups: Vec<Vec<usize>> = Vec::new();
        for index in (0..parts.len()).filter(|&index| parts[index].engine.is_some()) {
            let key = |index: usize| (sections[index], parts[index].stage, &parts[index].engine);
            match groups.iter_mut().find(|group| key(group[0]) == key(index)) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let bank = |members: Vec<usize>| {
            let tiers = upstream(sections[members[0]], lines);
            let sources_of = |resource: &str| {
                let within = |tier: &Vec<usize>| {
                    let holds = |&pool: &usize| pools[pool].resource == resource && tier.contains(&pools[pool].section);
                    (0..pools.len()).filter(holds).collect()
                };
                tiers.iter().rev().map(within).collect()
            };
            let propellants = parts[members[0]].engine.iter().flat_map(|engine| &engine.propellants);
            let sources = propellants.map(|share| sources_of(&share.resource)).collect();
            Bank::new(parts, members, sources)
        };
        let banks = groups.into_iter().map(bank).collect();
        Self { pools, banks }
    }

    /// A propellant that the part burns but that no tank could give it.
    pub fn missing_for(&self, part: usize) -> Option<&str> {
        let bank = self.banks.iter().find(|bank| bank.parts.contains(&part))?;
        let mut propellants = bank.engine.propellants.iter().zip(&bank.sources);
        propellants.find(|(_, tiers)| tiers.iter().all(Vec::is_empty)).map(|(share, _)| share.resource.as_str())
    }
}

/// The section itself, then those that feed it, then those that feed them.
fn upstream(section: usize, lines: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut tiers = vec![vec![section]];
    loop {
        let new = |&&(from, to): &&(usize, usize)| {
            tiers[tiers.len() - 1].contains(&to) && !tiers.iter().flatten().any(|&seen| seen == from)
        };
        let tier: Vec<usize> = lines.iter().filter(new).map(|&(from, _)| from).collect();
        if tier.is_empty() {
            return tiers;
        }
        tiers.push(tier);
    }
}
