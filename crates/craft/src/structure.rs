//! A set of joined parts, and the tables folded from them.

use crate::aero::Aerodynamics;
use crate::buoyancy::Buoyancy;
use crate::mass::Moments;
use crate::plumbing::Plumbing;
use crate::tree::{self, groups, index_of, parent_of};
use crate::{Bank, Device, Jets, Part, Pool};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use worldline_orbit::{Hull, Rotation, Vector};

/// Never changes: staging, breakage and docking make new structures. All craft of one design share theirs.
#[derive(Debug)]
pub struct Structure {
    /// Sorted by number.
    parts: Vec<Part>,
    root: usize,
    /// For each part, the topmost part of the craft, docked or not, that it came with.
    modules: Vec<usize>,
    sets: Vec<Set>,
    set_of: Vec<usize>,
    /// The sets that have a [`Device`].
    pub(crate) devices: Vec<(usize, Device)>,
    pub(crate) plumbing: Plumbing,
    pub(crate) dry: Moments,
    /// Of its reaction wheels about each axis: those that need no charge, and all of them.
    pub(crate) torque: [f64; 2],
    /// In joules.
    pub(crate) battery_capacity: f64,
    pub has_command: bool,
    /// That of its weakest part.
    pub crash_speed: f64,
    /// The least and greatest corners of a box round it.
    pub bounds: [Vector<Hull>; 2],
    /// The same with its legs and wheels down.
    pub(crate) envelope: [Vector<Hull>; 2],
    /// For each stage that has a part here, the pieces that it leaves.
    stages: BTreeMap<usize, OnceLock<Vec<Piece>>>,
    corners: Vec<Vec<Vector<Hull>>>,
    balls: Vec<(Vector<Hull>, f64)>,
    aerodynamics: OnceLock<Aerodynamics>,
    buoyancy: OnceLock<Buoyancy>,
    digest: OnceLock<u64>,
}

/// The symmetric copies of one entry of a design. They are switched together, and are equally hot.
#[derive(Debug, Clone)]
pub struct Set {
    /// By index among the structure's parts.
    pub parts: Vec<usize>,
    /// False if it belongs to a docked craft, whose engines and stages are left alone.
    pub own: bool,
}

/// One of the structures into which another is cut.
#[derive(Debug)]
pub(crate) struct Piece {
    pub structure: Arc<Structure>,
    /// The whole's axes from the piece's.
    pub axes: Rotation<Hull, Hull>,
    /// The velocity at which it is pushed away, and the point at which it is pushed, in the whole's axes.
    pub push: Vector<Hull>,
    pub at: Vector<Hull>,
}

/// The speed at which springs part two ports, in m/s.
const UNDOCKING_SPEED: f64 = 0.15;

impl Structure {
    /// `parts` are sorted by number and joined in one tree, as [`Self::check`] tests.
    pub fn new(parts: Vec<Part>) -> Self {
        let root = parts.iter().position(|part| parent_of(&parts, part).is_none()).expect("a tree has a root");
        let modules = groups(&parts, |index| parts[index].is_mated());
        let (mut sets, mut places) = (Vec::<Set>::new(), BTreeMap::new());
        let join_set = |(index, part): (usize, &Part)| {
            let set = *places.entry((part.entry, modules[index])).or_insert(sets.len());
            if set == sets.len() {
                sets.push(Set { parts: Vec::new(), own: modules[index] == root });
            }
            sets[set].parts.push(index);
            set
        };
        let set_of: Vec<usize> = parts.iter().enumerate().map(join_set).collect();

        let corners: Vec<_> = parts.iter().map(Part::corners).collect();
        let bounds = bounds_of(corners.iter().flatten().copied());
        let feet = parts.iter().filter_map(|part| Some((part, part.gear()?))).flat_map(|(part, gear)| {
            [1.0, -1.0].map(|side| part.point(gear.foot) + Vector::new(1.0, 1.0, 1.0) * (side * gear.radius))
        });
        let own = || parts.iter().zip(&modules).filter(|(_, module)| **module == root).map(|(part, _)| part);
        let torque = |counts: fn(&&Part) -> bool| parts.iter().filter(counts).map(|part| part.torque).sum();
        Self {
            plumbing: Plumbing::new(&parts, &sets),
            dry: parts.iter().map(Moments::of_shell).sum(),
            torque: [torque(|part| part.electrics.draw == 0.0), torque(|_| true)],
            battery_capacity: parts.iter().fold(0.0, |total, part| total + part.electrics.capacity),
            has_command: parts.iter().any(|part| part.command),
            crash_speed: parts.iter().map(|part| part.crash_speed).fold(f64::INFINITY, f64::min),
            envelope: bounds_of(feet.chain(bounds)),
            stages: own().filter_map(|part| Some((part.stage?, OnceLock::new()))).collect(),
            devices: sets.iter().enumerate().filter_map(|(set, of)| Some((set, parts[of.parts[0]].device?))).collect(),
            balls: parts
                .iter()
                .map(|part| (part.centre(), libm::hypot(0.5 * part.shape.length(), part.shape.radius())))
                .collect(),
            aerodynamics: OnceLock::new(),
            buoyancy: OnceLock::new(),
            digest: OnceLock::new(),
            bounds,
            corners,
            root,
            modules,
            sets,
            set_of,
            parts,
        }
    }

    /// Whether parts read from a save can be given to [`Self::new`].
    pub fn check(parts: &[Part]) -> bool {
        tree::is_sound(parts)
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part that every other leads to: the command part, or the decoupler that let this piece go.
    pub fn root(&self) -> &Part {
        &self.parts[self.root]
    }

    pub fn index_of(&self, number: u32) -> Option<usize> {
        index_of(&self.parts, number)
    }

    pub fn sets(&self) -> &[Set] {
        &self.sets
    }

    /// The set of the part at this index.
    pub fn set_of(&self, part: usize) -> usize {
        self.set_of[part]
    }

    /// One of a set's parts, which are all alike.
    pub fn sample_of(&self, set: usize) -> &Part {
        &self.parts[self.sets[set].parts[0]]
    }

    /// The same for all the parts that came as one craft: the index of its root, or of its mated port.
    pub fn module_of(&self, part: usize) -> usize {
        self.modules[part]
    }

    pub fn is_own(&self, part: usize) -> bool {
        self.modules[part] == self.root
    }

    /// [`Part::corners`] of each part.
    pub fn corners(&self) -> &[Vec<Vector<Hull>>] {
        &self.corners
    }

    /// The centre and radius of a ball round each part.
    pub fn balls(&self) -> &[(Vector<Hull>, f64)] {
        &self.balls
    }

    pub fn pools(&self) -> &[Pool] {
        &self.plumbing.pools
    }

    pub fn banks(&self) -> &[Bank] {
        &self.plumbing.banks
    }

    pub fn jets(&self) -> &[Jets] {
        &self.plumbing.jets
    }

    /// The docking ports that nothing is latched to, by index.
    pub fn free_ports(&self) -> impl Iterator<Item = usize> {
        let ports = || {
            let sets = self.devices.iter().filter(|(_, device)| matches!(device, Device::Port(_)));
            sets.flat_map(|&(set, _)| self.sets[set].parts.iter().copied())
        };
        let holds = |port: usize, other: &Part| other.is_mated() && other.parent == Some(self.parts[port].number);
        ports()
            .filter(move |&port| !self.parts[port].is_mated() && !ports().any(|other| holds(port, &self.parts[other])))
    }

    pub fn aerodynamics(&self) -> &Aerodynamics {
        self.aerodynamics.get_or_init(|| Aerodynamics::new(&self.parts, self.dry.properties().centre))
    }

    pub fn buoyancy(&self) -> &Buoyancy {
        self.buoyancy.get_or_init(|| Buoyancy::new(&self.parts))
    }

    /// The same for equal parts, and in practice for no others.
    pub fn digest(&self) -> u64 {
        let text = || serde_json::to_vec(&self.parts).expect("parts are plain data");
        *self.digest.get_or_init(|| xxhash_rust::xxh3::xxh3_64(&text()))
    }

    /// What `stage` leaves, the root's piece first; nothing if it cuts no joint.
    pub(crate) fn pieces(&self, stage: usize) -> &[Piece] {
        let fires = |index: usize| {
            self.parts[index].decoupler.is_some() && self.parts[index].stage == Some(stage) && self.is_own(index)
        };
        self.stages[&stage].get_or_init(|| self.divide(fires))
    }

    /// What is left when the parts that `cut` picks let go of their parents, the root's piece first;
    /// nothing if that cuts no joint.
    pub(crate) fn divide(&self, cut: impl Fn(usize) -> bool) -> Vec<Piece> {
        let group = groups(&self.parts, cut);
        let mut heads: Vec<usize> = (0..self.parts.len()).filter(|&index| group[index] == index).collect();
        heads.sort_by_key(|&head| head != self.root);
        let piece = |&head: &usize| {
            let members = self.parts.iter().zip(&group).filter(|(_, group)| **group == head);
            let (mut parts, top): (Vec<Part>, _) = (members.map(|(part, _)| part.clone()).collect(), &self.parts[head]);
            let inside = |number: &u32| self.index_of(*number).is_some_and(|index| group[index] == head);
            for part in &mut parts {
                (part.parent, part.feeds) = (part.parent.filter(inside), part.feeds.filter(inside));
            }
            let axes = if head == self.root { Rotation::identity() } else { set_free(&mut parts, top.number) };
            let speed = if top.is_mated() { UNDOCKING_SPEED } else { top.decoupler.map_or(0.0, |spring| spring.speed) };
            Piece { structure: Arc::new(Self::new(parts)), axes, push: top.outward * speed, at: top.centre() }
        };
        if heads.len() > 1 { heads.iter().map(piece).collect() } else { Vec::new() }
    }
}

/// Makes a craft of parts that were cut loose at `top`, with its command part's nose along x. Returns the
/// old axes from the new.
fn set_free(parts: &mut [Part], top: u32) -> Rotation<Hull, Hull> {
    let top = index_of(parts, top).expect("a piece has its own top");
    parts[top].decoupler = None;
    parts[top].set_mated(false);
    let Some(root) = tree::natural_root(parts) else { return Rotation::identity() };
    tree::reroot(parts, root);
    if parts[root].axis().angle_to(Vector::X) < 1e-9 {
        return Rotation::identity();
    }
    let axes = parts[root].turn;
    parts.iter_mut().for_each(|part| part.move_by(axes.inverse(), Vector::ZERO));
    axes
}

fn bounds_of(points: impl Iterator<Item = Vector<Hull>>) -> [Vector<Hull>; 2] {
    let far = Vector::new(1.0, 1.0, 1.0) * f64::INFINITY;
    points.fold([far, -far], |[low, high], point| [low.0.inf(&point.0).into(), high.0.sup(&point.0).into()])
}
