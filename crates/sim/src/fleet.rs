//! How a plan knows of other craft: by name, and only of those that run in its own group.

use crate::{Craft, Order, Status};
use worldline_flight::Situation;
use worldline_orbit::Instant;
use worldline_pilot::{Fleet, Hold, Marks, Other, Quarry};
use worldline_planet::System;

/// The rest of a group, while one of its craft is asked.
#[derive(Clone, Copy)]
pub(crate) struct Others<'a> {
    pub craft: [&'a [Box<Craft>]; 2],
    pub system: &'a System,
    pub now: Instant,
}

impl Others<'_> {
    fn other<'a>(&'a self, craft: &'a Craft) -> Other<'a> {
        let grounded = craft.status() == Status::Resting;
        Other { situation: craft.situation(self.system, self.now), vehicle: &craft.vehicle, grounded }
    }

    fn named(&self, name: &str) -> Option<&Craft> {
        self.craft.iter().copied().flatten().map(Box::as_ref).find(|craft| craft.name == name)
    }
}

impl Fleet for Others<'_> {
    fn find(&self, name: &str) -> Result<Other<'_>, String> {
        let craft = self.named(name).ok_or_else(|| format!("{name} is not flying on its own"))?;
        if craft.is_gone() {
            return Err(format!("{name} has been {}", if craft.journal.recovered { "recovered" } else { "destroyed" }));
        }
        Ok(self.other(craft))
    }

    fn near(&self, own: &Situation) -> Vec<Other<'_>> {
        let all =
            self.craft.iter().copied().flatten().filter(|craft| !craft.is_gone() && craft.center() == own.body.id);
        let near = all.filter(|craft| (craft.state(self.system, self.now) - own.rigid.state).position.norm() < 1e3);
        near.map(|craft| self.other(craft)).collect()
    }

    fn marks(&self, name: &str) -> Option<&Marks> {
        let all = self.craft.iter().copied().flatten();
        all.flat_map(|craft| craft.pilots()).find(|(own, _)| *own == name).map(|(_, pilot)| &pilot.marks)
    }
}

/// Whether `name` is that craft's, or one that staging could give to a piece of it.
pub(crate) fn is_piece_of(name: &str, craft: &str) -> bool {
    name.strip_prefix(craft).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

impl Craft {
    /// Whether this is the craft of that name, or could let it go.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        is_piece_of(name, &self.name) || self.guests.iter().any(|guest| is_piece_of(name, &guest.name))
    }

    /// The names that its pilot might ask about before it next meets the other groups; `None` if an order that is
    /// waiting could make that any name at all.
    pub(crate) fn acquaintances(&self) -> Option<Vec<&str>> {
        let mut names = Vec::new();
        let pilots = self.guests.iter().map(|guest| &guest.pilot).chain([&self.pilot]);
        pilots.flat_map(|pilot| pilot.remaining()).for_each(|step| step.visit_others(&mut |name| names.push(name)));
        let follows_target =
            self.inbox.iter().any(|order| matches!(order, Order::Hold(_))) || matches!(self.hold(), Hold::Target(_));
        if let Some(Quarry::Craft(name)) = self.pilot.quarry.as_ref().filter(|_| follows_target) {
            names.push(name);
        }
        let by_hand = |order: &Order| {
            matches!(order, Order::Throttle(_) | Order::Stick(_) | Order::Translate(_) | Order::Hold(_))
        };
        self.inbox.iter().all(by_hand).then_some(names)
    }
}
