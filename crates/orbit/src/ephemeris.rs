//! Where each body is: SPK kernels, joined into one tree of bodies.

use crate::spk::Kernel;
use crate::{BodyId, Instant, State};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum EphemerisError {
    #[error("the ephemeris has no body {0}")]
    UnknownBody(BodyId),
    #[error("the ephemeris does not cover body {0} at {1}")]
    OutOfSpan(BodyId, Instant),
}

/// One way to place a body relative to another.
enum Source {
    Segment { kernel: usize, segment: usize },
    AtBarycentre(BodyId),
}

#[derive(Default)]
pub struct Ephemeris {
    kernels: Vec<Kernel>,
    /// For each body, its sources with the preferred one last.
    sources: BTreeMap<BodyId, Vec<Source>>,
}

impl Ephemeris {
    /// Where spans overlap, a later kernel overrides an earlier one.
    pub fn add_kernel(&mut self, kernel: Kernel) {
        for (index, segment) in kernel.segments().iter().enumerate() {
            let source = Source::Segment { kernel: self.kernels.len(), segment: index };
            self.sources.entry(segment.target).or_default().push(source);
        }
        self.kernels.push(kernel);
    }

    /// Places a planet at its system's barycentre wherever no kernel has it.
    pub fn add_at_barycentre(&mut self, planet: BodyId, barycentre: BodyId) {
        self.sources.entry(planet).or_default().insert(0, Source::AtBarycentre(barycentre));
    }

    /// The first and last instants at which the Sun's place is known.
    pub fn span(&self) -> Option<(Instant, Instant)> {
        let segments = self.kernels.iter().flat_map(Kernel::segments).filter(|segment| segment.target == BodyId::SUN);
        segments.map(|segment| (segment.start, segment.end)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The geometric state of `target` about `center`, in ICRF axes.
    pub fn state(&self, target: BodyId, center: BodyId, instant: Instant) -> Result<State, EphemerisError> {
        // NAIF numbers fall towards the root, so the larger end is never the common ancestor.
        let depth = |body: BodyId| body.0.unsigned_abs();
        let (mut from, mut to, mut state) = (target, center, State::ZERO);
        while from != to {
            if depth(from) > depth(to) {
                let (parent, link) = self.link(from, instant)?;
                (from, state) = (parent, state + link);
            } else {
                let (parent, link) = self.link(to, instant)?;
                (to, state) = (parent, state - link);
            }
        }
        Ok(state)
    }

    fn link(&self, body: BodyId, instant: Instant) -> Result<(BodyId, State), EphemerisError> {
        let sources = self.sources.get(&body).ok_or(EphemerisError::UnknownBody(body))?;
        let read = |source: &Source| match *source {
            Source::Segment { kernel, segment } => {
                let kernel = &self.kernels[kernel];
                let segment = &kernel.segments()[segment];
                let covered = (segment.start..=segment.end).contains(&instant);
                covered.then(|| (segment.center, kernel.state(segment, instant)))
            }
            Source::AtBarycentre(barycentre) => Some((barycentre, State::ZERO)),
        };
        sources.iter().rev().find_map(read).ok_or(EphemerisError::OutOfSpan(body, instant))
    }
}
