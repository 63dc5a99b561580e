//! Where each body is: SPK kernels and precessing orbits, joined into one tree of bodies.

use crate::calendar::Scale;
use crate::precessing::PrecessingOrbit;
use crate::spk::{Kernel, Segment};
use crate::{BodyId, Instant, State, Vector};
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

/// A longer chain of centres than this is a loop.
const DEEPEST: usize = 12;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum EphemerisError {
    #[error("the ephemeris has no body {0}")]
    UnknownBody(BodyId),
    #[error("the ephemeris does not cover body {} at {} TDB", .0, .1.iso(Scale::Tdb, 0))]
    OutOfSpan(BodyId, Instant),
    #[error("the ephemeris does not join body {0} to body {1}")]
    Unconnected(BodyId, BodyId),
}

/// One way to place a body relative to another.
enum Source {
    Segment {
        kernel: usize,
        segment: Segment,
    },
    Orbit(Arc<PrecessingOrbit>),
    /// A planet about its system's barycentre, from its moons' orbits and their shares of the mass.
    Recoil(Vec<(f64, Arc<PrecessingOrbit>)>),
}

struct Link {
    /// An index into the nodes.
    center: usize,
    source: Source,
}

struct Node {
    id: BodyId,
    /// The preferred one is last.
    links: Vec<Link>,
}

impl Node {
    #[inline]
    fn link(&self, instant: Instant) -> Option<&Link> {
        self.links.iter().rfind(|link| match &link.source {
            Source::Segment { segment, .. } => segment.covers(instant),
            _ => true,
        })
    }
}

/// What can be summed along a chain of links: a whole state, or only a position.
trait Place: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {
    fn of(state: State) -> Self;
    fn read(kernel: &Kernel, segment: &Segment, instant: Instant) -> Self;
}

impl Place for State {
    fn of(state: State) -> Self {
        state
    }

    #[inline]
    fn read(kernel: &Kernel, segment: &Segment, instant: Instant) -> Self {
        kernel.state(segment, instant)
    }
}

impl Place for Vector {
    fn of(state: State) -> Self {
        state.position
    }

    #[inline]
    fn read(kernel: &Kernel, segment: &Segment, instant: Instant) -> Self {
        kernel.position(segment, instant)
    }
}

#[derive(Default)]
pub struct Ephemeris {
    kernels: Vec<Kernel>,
    nodes: Vec<Node>,
    /// Each node's id and index, sorted.
    index: Vec<(BodyId, usize)>,
}

impl Ephemeris {
    /// Where spans overlap, a later kernel overrides an earlier one.
    pub fn add_kernel(&mut self, kernel: Kernel) {
        for segment in kernel.segments() {
            let (body, center) = (self.node(segment.target), self.node(segment.center));
            let source = Source::Segment { kernel: self.kernels.len(), segment: segment.clone() };
            self.nodes[body].links.push(Link { center, source });
        }
        self.kernels.push(kernel);
    }

    /// Places a body on an orbit about `parent` wherever no kernel has it.
    pub fn add_orbit(&mut self, body: BodyId, parent: BodyId, orbit: Arc<PrecessingOrbit>) {
        self.add_fallback(body, parent, Source::Orbit(orbit));
    }

    /// Places a planet about its system's barycentre wherever no kernel has it. Each moon comes as
    /// its share of the system's mass and its orbit about the planet.
    pub fn add_planet(&mut self, planet: BodyId, barycentre: BodyId, moons: Vec<(f64, Arc<PrecessingOrbit>)>) {
        self.add_fallback(planet, barycentre, Source::Recoil(moons));
    }

    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// Whether the body or barycentre is known at any time.
    pub fn has(&self, body: BodyId) -> bool {
        self.find(body).is_ok()
    }

    /// Whether the body's place comes from precessing elements then, and not from a kernel.
    pub fn is_approximate(&self, body: BodyId, instant: Instant) -> bool {
        let link = self.find(body).ok().and_then(|node| self.nodes[node].link(instant));
        link.is_some_and(|link| matches!(link.source, Source::Orbit(_)))
    }

    /// The geometric state of `target` about `center`, in ICRF axes.
    pub fn state(&self, target: BodyId, center: BodyId, instant: Instant) -> Result<State, EphemerisError> {
        self.sum(target, center, instant)
    }

    /// The same position as [`Self::state`] gives, sooner.
    pub fn position(&self, target: BodyId, center: BodyId, instant: Instant) -> Result<Vector, EphemerisError> {
        self.sum(target, center, instant)
    }

    /// Fails as [`Self::state`] would, without reading any state.
    pub fn check(&self, target: BodyId, center: BodyId, instant: Instant) -> Result<(), EphemerisError> {
        self.walk(target, center, instant, |_, _| ())
    }

    fn sum<P: Place>(&self, target: BodyId, center: BodyId, instant: Instant) -> Result<P, EphemerisError> {
        let mut sum = P::of(State::ZERO);
        self.walk(target, center, instant, |source, sign| {
            let place = match source {
                Source::Segment { kernel, segment } => P::read(&self.kernels[*kernel], segment, instant),
                Source::Orbit(orbit) => P::of(orbit.at(instant)),
                Source::Recoil(moons) => {
                    P::of(moons.iter().fold(State::ZERO, |sum, (share, orbit)| sum - orbit.at(instant) * *share))
                }
            };
            sum = sum + place * sign;
        })?;
        Ok(sum)
    }

    /// Visits each link between the two bodies, with +1 on the target's side and −1 on the centre's.
    #[inline]
    fn walk(
        &self,
        target: BodyId,
        center: BodyId,
        instant: Instant,
        mut visit: impl FnMut(&Source, f64),
    ) -> Result<(), EphemerisError> {
        // Each side's ancestors, nearest first. The centre's stop at the first that the target shares.
        let mut nodes = [[self.find(target)?; DEEPEST + 1], [self.find(center)?; DEEPEST + 1]];
        let mut sources = [[None; DEEPEST]; 2];
        let mut depth = [0, 0];
        for side in 0..2 {
            loop {
                let here = nodes[side][depth[side]];
                let others = &nodes[1 - side][..=depth[1 - side]];
                if let Some(shared) = others.iter().position(|&other| other == here) {
                    depth[1 - side] = shared;
                    for (side, sign) in [(0, 1.0), (1, -1.0)] {
                        sources[side][..depth[side]].iter().flatten().for_each(|&source| visit(source, sign));
                    }
                    return Ok(());
                }
                let Some(link) = self.nodes[here].link(instant).filter(|_| depth[side] < DEEPEST) else { break };
                sources[side][depth[side]] = Some(&link.source);
                depth[side] += 1;
                nodes[side][depth[side]] = link.center;
            }
        }
        let mut tops = [0, 1].into_iter().map(|side| &self.nodes[nodes[side][depth[side]]]);
        Err(match tops.find(|top| !top.links.is_empty() && top.link(instant).is_none()) {
            Some(top) => EphemerisError::OutOfSpan(top.id, instant),
            None => EphemerisError::Unconnected(target, center),
        })
    }

    #[inline]
    fn find(&self, body: BodyId) -> Result<usize, EphemerisError> {
        let found = self.index.binary_search_by_key(&body, |&(id, _)| id);
        found.map(|at| self.index[at].1).map_err(|_| EphemerisError::UnknownBody(body))
    }

    /// The body's node, which is made if it is new.
    fn node(&mut self, id: BodyId) -> usize {
        self.find(id).unwrap_or_else(|_| {
            self.index.insert(self.index.partition_point(|&(other, _)| other < id), (id, self.nodes.len()));
            self.nodes.push(Node { id, links: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn add_fallback(&mut self, body: BodyId, center: BodyId, source: Source) {
        let (body, center) = (self.node(body), self.node(center));
        self.nodes[body].links.insert(0, Link { center, source });
    }
}
