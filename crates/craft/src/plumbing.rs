//! Tanks folded into pools, engines into banks and thrusters into jets, so that a tick's cost does not
//! grow with the number of parts.
//!
//! A section is a group of parts with no decoupler or docking joint between them. Its engines draw
//! first on the sections that feed it, farthest first, and then on its own tanks.

use crate::mass::Moments;
use crate::tree::{groups, index_of};
use crate::{Device, Engine, MONOPROPELLANT, Part, Set};
use worldline_orbit::{Hull, Vector};

/// All of one resource in one section. Its tanks drain together.
#[derive(Debug, Clone)]
pub struct Pool {
    pub resource: String,
    pub capacity: f64,
    /// What it holds at the start.
    pub load: f64,
    /// By rising index among the structure's parts, each with its capacity.
    pub tanks: Vec<(usize, f64)>,
    /// The set that alone can use it, for a solid motor's grain or a shield's ablator.
    pub sealed: Option<usize>,
    pub(crate) moments_per_kg: Moments,
    section: usize,
}

/// The engines of one set in one section.
#[derive(Debug, Clone)]
pub struct Bank {
    /// By index among the structure's parts.
    pub parts: Vec<usize>,
    pub set: usize,
    /// `usize::MAX` if only an action group lights it.
    pub stage: usize,
    /// Their total thrust, flow and exit area.
    pub engine: Engine,
    /// What they draw at full throttle, in watts.
    pub draw: f64,
    /// Of their exits, as seen from behind.
    pub nozzle_area: f64,
    pub centre: Vector<Hull>,
    /// The direction in which they push.
    pub axis: Vector<Hull>,
    /// Their mean distance from the craft's axis, with which they roll it.
    pub roll_arm: f64,
    /// The mean of the directions in which they push to roll it: zero for a ring.
    pub roll_push: Vector<Hull>,
    pub gimbal_sine: f64,
    /// For each propellant, the groups of pools to draw on, in order.
    pub(crate) sources: Vec<Vec<Vec<usize>>>,
}

/// The thrusters of one set in one section. They are fired in balance, so that a push does not turn
/// the craft and a turn does not push it.
#[derive(Debug, Clone)]
pub struct Jets {
    pub set: usize,
    pub pool: usize,
    /// Along any one axis.
    pub force: f64,
    /// About each axis, and the thrust that is spent on it.
    pub torque: Vector<Hull>,
    pub turning_thrust: Vector<Hull>,
    pub exhaust_speed: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Plumbing {
    pub pools: Vec<Pool>,
    pub banks: Vec<Bank>,
    pub jets: Vec<Jets>,
}

impl Bank {
    /// The share of full flow at which it runs when asked for `throttle`. A lit solid takes no notice.
    pub fn setting(&self, throttle: f64) -> f64 {
        if throttle > 0.0 || self.engine.solid { throttle.clamp(self.engine.min_throttle, 1.0) } else { 0.0 }
    }

    pub fn thrust(&self, throttle: f64, pressure: f64) -> f64 {
        (self.setting(throttle) * self.engine.vacuum_thrust - pressure * self.engine.exit_area).max(0.0)
    }

    fn new(parts: &[Part], set: usize, members: Vec<usize>, sources: Vec<Vec<Vec<usize>>>) -> Self {
        let (first, count) = (&parts[members[0]], members.len() as f64);
        let one = first.engine.clone().expect("banks are made of engines");
        let offsets = || members.iter().map(|&member| parts[member].position.across(Vector::X));
        let off_axis = offsets().filter(|offset| offset.norm() > 1e-6);
        // Canted engines lose what they spend against each other.
        let push = members.iter().map(|&member| parts[member].axis()).sum::<Vector<Hull>>();
        let exit = first.shape.radius() * if one.solid { 0.7 } else { 1.0 };
        let axis = push.direction().unwrap_or(Vector::X);
        Self {
            set,
            stage: first.stage.unwrap_or(usize::MAX),
            draw: count * first.electrics.draw,
            nozzle_area: push.0.x.max(0.0) * std::f64::consts::PI * exit * exit,
            centre: members.iter().map(|&member| parts[member].position).sum::<Vector<Hull>>() / count,
            axis,
            roll_arm: off_axis.clone().map(Vector::norm).sum::<f64>() / count,
            roll_push: off_axis.map(|offset| Vector::X.cross(offset) / offset.norm()).sum::<Vector<Hull>>() / count,
            gimbal_sine: if axis.0.x > 0.9 { libm::sin(one.gimbal) } else { 0.0 },
            engine: Engine {
                vacuum_thrust: push.norm() * one.vacuum_thrust,
                mass_flow: count * one.mass_flow,
                exit_area: push.norm() * one.exit_area,
                ..one
            },
            sources,
            parts: members,
        }
    }
}

impl Pool {
    pub fn has_tank(&self, part: usize) -> bool {
        self.tanks.binary_search_by_key(&part, |(tank, _)| *tank).is_ok()
    }
}

impl Plumbing {
    pub fn new(parts: &[Part], sets: &[Set]) -> Self {
        let sections = groups(parts, |index| parts[index].decoupler.is_some() || parts[index].is_mated());
        let line = |(from, part): (usize, &Part)| Some((sections[from], sections[index_of(parts, part.feeds?)?]));
        let lines: Vec<_> = parts.iter().enumerate().filter_map(line).collect();
        let pools = pools(parts, sets, &sections);

        let thrusters = sets.iter().filter(|set| set.own).flat_map(|set| &set.parts).map(|&index| &parts[index]);
        let thrusters = thrusters.filter(|part| matches!(part.device, Some(Device::Thruster(_))));
        let middle = thrusters.clone().map(Part::centre).sum::<Vector<Hull>>() / thrusters.count() as f64;
        let (mut banks, mut jets) = (Vec::new(), Vec::new());
        for (set, Set { parts: members, .. }) in sets.iter().enumerate().filter(|(_, set)| set.own) {
            let (part, mut members) = (&parts[members[0]], members.clone());
            members.sort_by_key(|&member| sections[member]);
            for members in members.chunk_by(|a, b| sections[*a] == sections[*b]) {
                let (section, sealed) = (sections[members[0]], part.is_sealed().then_some(set));
                let within = |resource: &str, tier: &[usize]| -> Vec<usize> {
                    let holds = |pool: &Pool| pool.resource == resource && pool.sealed == sealed;
                    (0..pools.len())
                        .filter(|&pool| holds(&pools[pool]) && tier.contains(&pools[pool].section))
                        .collect()
                };
                if let Some(engine) = &part.engine {
                    let tiers = upstream(section, &lines);
                    let sources = engine.propellants.iter();
                    let sources = sources.map(|of| tiers.iter().rev().map(|tier| within(&of.resource, tier)).collect());
                    banks.push(Bank::new(parts, set, members.to_vec(), sources.collect()));
                }
                if let Some(Device::Thruster(block)) = part.device
                    && let Some(&pool) = within(MONOPROPELLANT, &[section]).first()
                {
                    let about = |measure: fn(f64) -> f64| {
                        let lever = |member: usize, axis| (parts[member].centre() - middle).across(axis).norm();
                        let total = |axis| members.iter().map(|&member| measure(lever(member, axis))).sum::<f64>();
                        Vector::from([Vector::X, Vector::Y, Vector::Z].map(total)) * block.thrust
                    };
                    jets.push(Jets {
                        set,
                        pool,
                        force: block.thrust * members.len() as f64,
                        torque: about(|lever| if lever > 1e-3 { lever } else { 0.0 }),
                        turning_thrust: about(|lever| f64::from(lever > 1e-3)),
                        exhaust_speed: block.exhaust_speed,
                    });
                }
            }
        }
        Self { pools, banks, jets }
    }

    /// A propellant that the part burns but that no tank could give it.
    pub fn missing_for(&self, part: usize) -> Option<&str> {
        let bank = self.banks.iter().find(|bank| bank.parts.contains(&part))?;
        let mut propellants = bank.engine.propellants.iter().zip(&bank.sources);
        propellants.find(|(_, tiers)| tiers.iter().all(Vec::is_empty)).map(|(share, _)| share.resource.as_str())
    }
}

fn pools(parts: &[Part], sets: &[Set], sections: &[usize]) -> Vec<Pool> {
    let mut pools: Vec<Pool> = Vec::new();
    for (tank, (part, &section)) in parts.iter().zip(sections).enumerate() {
        let sealed = part.is_sealed().then(|| sets.iter().position(|set| set.parts.contains(&tank))).flatten();
        for portion in &part.contents {
            let fits =
                |pool: &Pool| (pool.section, pool.sealed, &pool.resource) == (section, sealed, &portion.resource);
            let index = pools.iter().position(fits).unwrap_or_else(|| {
                let (resource, tanks, moments_per_kg) = (portion.resource.clone(), Vec::new(), Moments::default());
                pools.push(Pool { resource, capacity: 0.0, load: 0.0, tanks, sealed, moments_per_kg, section });
                pools.len() - 1
            });
            let pool = &mut pools[index];
            pool.capacity += portion.amount;
            pool.load += part.fill * portion.amount;
            pool.tanks.push((tank, portion.amount));
            pool.moments_per_kg = pool.moments_per_kg + Moments::of_contents(part, portion.amount);
        }
    }
    for pool in &mut pools {
        pool.moments_per_kg = pool.moments_per_kg.with_mass(1.0);
    }
    pools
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
