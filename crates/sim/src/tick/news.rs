//! Telling pilots of the events that their plans wait for.

use super::Group;
use worldline_orbit::Duration;

impl Group<'_> {
    /// Marks the events logged since `first`, and wakes on the next tick every craft that waits on a flight with news.
    pub(super) fn spread_news(&mut self, first: usize) {
        for (_, event) in &self.events[first..] {
            let pilot = match crate::state::index_of(&self.craft, event.craft) {
                Some(index) => Some(&mut self.craft[index].pilot),
                None => {
                    let mut guests = self.craft.iter_mut().flat_map(|craft| &mut craft.guests);
                    guests.find(|guest| guest.id == event.craft).map(|guest| &mut guest.pilot)
                }
            };
            pilot.into_iter().for_each(|pilot| pilot.marks.note(&event.what.kind(), self.now));
        }
        let next = self.now + Duration::from_nanos(1);
        let pilots = self.craft.iter().flat_map(|craft| craft.pilots());
        let sources = pilots.filter(|(_, pilot)| pilot.marks.latest() == Some(self.now));
        for name in sources.map(|(name, _)| name.to_owned()).collect::<Vec<_>>() {
            for craft in &mut self.craft {
                if craft.pilot.awaits(&name, craft.name == name) {
                    craft.wake = Some(craft.wake.map_or(next, |wake| wake.min(next)));
                }
            }
        }
    }
}
