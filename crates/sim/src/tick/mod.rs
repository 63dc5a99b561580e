//! One tick, for a group of craft that nothing outside can reach.
//!
//! Each tick moves the craft up to its instant, notes what they met, asks their pilots, updates
//! which are near one another, and picks each one's regime for the tick to come.

mod collide;
mod command;
mod dock;
mod landing;
mod link;
mod motion;
mod news;
mod operate;
mod parting;
mod regime;
mod upkeep;

use crate::proximity::Link;
use crate::{Craft, CraftId, Event};
use worldline_flight::{Space, TICK};
use worldline_orbit::Instant;

pub(crate) struct Group<'a> {
    pub space: Space<'a>,
    /// That of the scenario.
    pub start: Instant,
    pub screen_all: bool,
    /// Sorted by id.
    #[allow(clippy::vec_box)]
    pub craft: Vec<Box<Craft>>,
    /// Sorted by pair.
    pub links: Vec<Link>,
    /// Each with the tick that logged it.
    pub events: Vec<(Instant, Event)>,
    /// Let go on this tick and not yet among `craft`, each with its parent.
    pub pieces: Vec<(CraftId, Craft)>,
    /// The tick to run next.
    pub now: Instant,
}

/// What the work on one craft may use and add to.
struct Tick<'a, 'b> {
    space: Space<'a>,
    now: Instant,
    events: &'b mut Vec<(Instant, Event)>,
    pieces: &'b mut Vec<(CraftId, Craft)>,
}

impl<'a> Group<'a> {
    pub fn run_to(&mut self, last: Instant) {
        while self.now <= last {
            let logged = self.events.len();
            if self.now > self.start {
                self.move_craft();
                self.dock();
            }
            self.command();
            self.relink();
            self.choose_regimes();
            self.spread_news(logged);
            self.now += TICK;
        }
    }

    fn split(&mut self) -> (Tick<'a, '_>, &mut [Box<Craft>]) {
        (Tick { space: self.space, now: self.now, events: &mut self.events, pieces: &mut self.pieces }, &mut self.craft)
    }

    /// The links between members, by index.
    fn linked(&self) -> impl Iterator<Item = ([usize; 2], &Link)> {
        let index = |id| crate::state::index_of(&self.craft, id).expect("a group has both ends of its links");
        self.links.iter().map(move |link| (link.pair.map(index), link))
    }
}

impl Tick<'_, '_> {
    fn log(&mut self, event: Event) {
        self.events.push((self.now, event));
    }

    /// Logs something that happens to the craft at this tick.
    fn note(&mut self, craft: &Craft, what: crate::What) {
        self.note_at(self.now, craft, what);
    }

    /// Logs something that happened to the craft during the tick just ended.
    fn note_at(&mut self, time: Instant, craft: &Craft, what: crate::What) {
        self.log(Event::new(craft.id, &craft.situation(self.space.system, self.now), what).dated(time));
    }
}
