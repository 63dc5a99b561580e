//! A set of joined parts, and the tables folded from them.

use crate::aero::Aerodynamics;
use crate::buoyancy::Buoyancy;
use crate::mass::Moments;
use crate::plumbing::Plumbing;
use crate::{Bank, Part, Pool};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use worldline_orbit::{Hull, Vector};

/// Never changes: staging makes new structures. All craft of one design share theirs.
#[derive(Debug)]
pub struct Structure {
    /// Sorted by number.
    parts: Vec<Part>,
    pub(crate) plumbing: Plumbing,
    pub(crate) dry: Moments,
    /// Of all its attitude-control parts, about each axis.
    pub torque: f64,
    pub has_command: bool,
    /// That of its weakest part.
    pub crash_speed: f64,
    /// The least and greatest corners of a box round it.
    pub bounds: [Vector<Hull>; 2],
    /// For each stage that has a part here, the pieces that it leaves.
    stages: BTreeMap<usize, OnceLock<Vec<Piece>>>,
    corners: Vec<Vec<Vector<Hull>>>,
    aerodynamics: OnceLock<Aerodynamics>,
    buoyancy: OnceLock<Buoyancy>,
    digest: OnceLock<u64>,
}

/// One of the structures into which a stage cuts another.
#[derive(Debug)]
pub(crate) struct Piece {
    pub structure: Arc<Structure>,
    /// For each of its pools, the same pool's index in the whole.
    pub pools: Vec<usize>,
}

impl Structure {
    /// `parts` are sorted by number and joined in one tree, as [`Self::check`] tests.
    pub fn new(parts: Vec<Part>) -> Self {
        let sections = groups(&parts, |part| part.decoupler.is_some());
        let line = |(from, part): (usize, &Part)| Some((sections[from], sections[index_of(&parts, part.feeds?)?]));
        let lines: Vec<_> = parts.iter().enumerate().filter_map(line).collect();
        let corners: Vec<_> = parts.iter().map(Part::corners).collect();
        let far = Vector::new(1.0, 1.0, 1.0) * f64::INFINITY;
        Self {
            plumbing: Plumbing::new(&parts, &sections, &lines),
            dry: parts.iter().map(Moments::of_shell).sum(),
            torque: parts.iter().map(|part| part.torque).sum(),
            has_command: parts.iter().any(|part| part.command),
            crash_speed: parts.iter().map(|part| part.crash_speed).fold(f64::INFINITY, f64::min),
            bounds: corners
                .iter()
                .flatten()
                .fold([far, -far], |[low, high], corner| [low.0.inf(&corner.0).into(), high.0.sup(&corner.0).into()]),
            stages: parts.iter().filter_map(|part| Some((part.stage?, OnceLock::new()))).collect(),
            aerodynamics: OnceLock::new(),
            buoyancy: OnceLock::new(),
            digest: OnceLock::new(),
            corners,
            parts,
        }
    }

    /// Whether parts read from a save can be given to [`Self::new`].
    pub fn check(parts: &[Part]) -> bool {
        let roots = parts.iter().filter(|part| parent_of(parts, part).is_none()).count();
        let reaches_root = |part: &Part| {
            std::iter::successors(Some(part), |part| Some(&parts[parent_of(parts, part)?])).nth(parts.len()).is_none()
        };
        let solid = |part: &Part| part.dry_mass > 0.0 && part.shape.length() > 0.0 && part.shape.radius() > 0.0;
        parts.is_sorted_by(|a, b| a.number < b.number)
            && roots == 1
            && parts.iter().all(|part| solid(part) && reaches_root(part))
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part that every other leads to: the command part, or the decoupler that let this piece go.
    pub fn root(&self) -> &Part {
        self.parts.iter().find(|part| parent_of(&self.parts, part).is_none()).expect("a tree has a root")
    }

    /// [`Part::corners`] of each part.
    pub fn corners(&self) -> &[Vec<Vector<Hull>>] {
        &self.corners
    }

    pub fn pools(&self) -> &[Pool] {
        &self.plumbing.pools
    }

    pub fn banks(&self) -> &[Bank] {
        &self.plumbing.banks
    }

    pub fn aerodynamics(&self) -> &Aerodynamics {
        self.aerodynamics.get_or_init(|| Aerodynamics::new(&self.parts))
    }

    pub fn buoyancy(&self) -> &Buoyancy {
        self.buoyancy.get_or_init(|| Buoyancy::new(&self.parts))
    }

    /// The same for equal parts, and in practice for no others.
    pub fn digest(&self) -> u64 {
        let text = || serde_json::to_vec(&self.parts).expect("parts are plain data");
        *self.digest.get_or_init(|| xxhash_rust::xxh3::xxh3_64(&text()))
    }

    /// The stages from `first` on that have a part here.
    pub fn stages_from(&self, first: usize) -> impl Iterator<Item = usize> {
        self.stages.range(first..).map(|(&stage, _)| stage)
    }

    /// What `stage` leaves, the root's piece first; nothing if it cuts no joint.
    pub(crate) fn pieces(&self, stage: usize) -> &[Piece] {
        self.stages[&stage].get_or_init(|| {
            let group = groups(&self.parts, |part| part.decoupler.is_some() && part.stage == Some(stage));
            let mut heads: Vec<usize> = (0..self.parts.len()).filter(|&index| group[index] == index).collect();
            heads.sort_by_key(|&head| parent_of(&self.parts, &self.parts[head]).is_some());
            let piece = |&head: &usize| {
                let members: Vec<usize> = (0..self.parts.len()).filter(|&index| group[index] == head).collect();
                let structure = Self::new(members.iter().map(|&index| self.parts[index].clone()).collect());
                let in_whole = |pool: &Pool| {
                    let same = |whole: &Pool| whole.tank == members[pool.tank] && whole.resource == pool.resource;
                    self.pools().iter().position(same).expect("no decoupler lies within a pool")
                };
                Piece { pools: structure.pools().iter().map(in_whole).collect(), structure: Arc::new(structure) }
            };
            if heads.len() > 1 { heads.iter().map(piece).collect() } else { Vec::new() }
        })
    }

    pub(crate) fn contains(&self, number: u32) -> bool {
        index_of(&self.parts, number).is_some()
    }
}

fn index_of(parts: &[Part], number: u32) -> Option<usize> {
    parts.binary_search_by_key(&number, |part| part.number).ok()
}

fn parent_of(parts: &[Part], part: &Part) -> Option<usize> {
    index_of(parts, part.parent?)
}

/// For each part, the index of the topmost part that it still reaches when those that `cut` picks
/// let go of their parents.
fn groups(parts: &[Part], cut: impl Fn(&Part) -> bool) -> Vec<usize> {
    let mut heads: Vec<Option<usize>> = vec![None; parts.len()];
    let mut path = Vec::new();
    for start in 0..parts.len() {
        let mut at = start;
        let head = loop {
            path.push(at);
            match (heads[at], parent_of(parts, &parts[at]).filter(|_| !cut(&parts[at]))) {
                (Some(head), _) => break head,
                (None, None) => break at,
                (None, Some(parent)) => at = parent,
            }
        };
        path.drain(..).for_each(|index| heads[index] = Some(head));
    }
    heads.into_iter().flatten().collect()
}
