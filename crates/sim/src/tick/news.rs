//! Telling pilots of the events that their plans wait for.

use super::Group;
use worldline_orbit::Duration;

impl Group<'_> {
    /// Marks the events logged since `first`, and wakes on the next tick every craft that waits on a flight with news.
    pub(super) fn spread_news(&mut self, first: usize) {
        for (_, event) in &self.events[first..] {
            if let Some(index) = crate::state::index_of(&self.craft, event.craft) {
                self.craft[index].pilot.marks.note(&event.what.kind(), self.now);
            }
        }
        let next = self.now + Duration::from_nanos(1);
        for source in 0..self.craft.len() {
            if self.craft[source].pilot.marks.latest() != Some(self.now) {
                continue;
            }
            let name = self.craft[source].name.clone();
            for (index, craft) in self.craft.iter_mut().enumerate() {
                if craft.pilot.awaits(&name, index == source) {
                    craft.wake = Some(craft.wake.map_or(next, |wake| wake.min(next)));
                }
            }
        }
    }
}
