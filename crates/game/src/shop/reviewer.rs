//! Keeps a design's figures and warnings up to date. Those of a large one are worked out beside the frame.

use std::sync::Arc;
use std::thread::JoinHandle;
use worldline_craft::{Assembly, Review};
use worldline_orbit::BodyId;
use worldline_sim::Universe;

/// A design of up to this many parts is reviewed within the frame.
const QUICK_PARTS: usize = 60;

#[derive(Default)]
pub struct Reviewer {
    /// What the latest review to be begun is of.
    subject: Option<(Arc<Assembly>, BodyId)>,
    pending: Option<JoinHandle<Option<Review>>>,
    /// `None` while there are no parts.
    review: Option<Arc<Review>>,
}

impl Reviewer {
    pub fn follow(&mut self, assembly: &Arc<Assembly>, body: BodyId, universe: &Arc<Universe>) {
        if let Some(done) = self.pending.take_if(|work| work.is_finished()) {
            self.review = done.join().ok().flatten().map(Arc::new);
        }
        let is_current = self.subject.as_ref().is_some_and(|(of, on)| Arc::ptr_eq(of, assembly) && *on == body);
        if is_current || self.pending.is_some() {
            return;
        }
        self.subject = Some((assembly.clone(), body));
        let (is_quick, assembly, universe) = (assembly.parts.len() <= QUICK_PARTS, assembly.clone(), universe.clone());
        let work = move || {
            let surface = Universe::surface_of(universe.system.get(body)?);
            Some(Review::of(&Arc::new(assembly.structure()?), &surface, &universe.catalogue))
        };
        if is_quick {
            self.review = work().map(Arc::new);
        } else {
            self.pending = Some(std::thread::spawn(work));
        }
    }

    pub fn review(&self) -> Option<Arc<Review>> {
        self.review.clone()
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }
}
