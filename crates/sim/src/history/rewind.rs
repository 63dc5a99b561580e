//! Going to another moment of the present branch.

use super::Checkpoint;
use crate::craft::{Flight, Motion};
use crate::{Craft, Simulation};
use worldline_flight::Situation;
use worldline_orbit::Instant;
use worldline_planet::System;

impl Simulation {
    /// The furthest that this branch has been flown.
    pub fn reached(&self) -> Instant {
        self.history.line().tip.as_ref().map_or(self.now(), |tip| tip.time())
    }

    /// Whether the present has a recorded future, which a new order would branch away from.
    pub fn is_rewound(&self) -> bool {
        self.history.line().tip.is_some()
    }

    /// Goes to any moment from the start to [`Self::reached`], as it was before the orders given then.
    /// Nothing is lost: the clock goes on from there under the recorded orders.
    pub fn rewind(&mut self, target: Instant) {
        let target = target.clamp(self.start(), self.reached());
        self.mark_tip();
        let checkpoint = self.history.line().last_before(target).clone();
        if !(checkpoint.time() <= self.now() && self.now() < target) {
            self.restore(&checkpoint);
        }
        self.advance(target);
    }

    /// A copy, rewound to that instant.
    pub fn replayed_to(&self, target: Instant) -> Self {
        let mut copy = self.clone();
        copy.rewind(target);
        copy
    }

    /// Goes to where this branch was left, after its last order.
    pub fn catch_up(&mut self) {
        if let Some(tip) = self.history.line().tip.clone() {
            self.restore(&tip);
        }
    }

    /// Makes a simulation whole again after a panic has cut a tick short, by flying once more from the
    /// last checkpoint to just before that tick. Going on from there should panic again.
    pub fn salvage(&mut self) {
        let (target, given) = (self.now(), self.history.cursor.orders);
        let checkpoint = self.history.line().last_before(target).clone();
        self.restore(&checkpoint);
        self.advance(target);
        while self.history.cursor.orders < given {
            self.follow_recorded();
        }
        self.history.end = self.history.end.max(target.plus_seconds(60.0));
    }

    /// The instants of this branch's checkpoints, from which every rewind starts.
    pub fn checkpoints(&self) -> impl Iterator<Item = Instant> {
        self.history.line().checkpoints.iter().map(|checkpoint| checkpoint.time())
    }

    /// Keeps the present, if it is the furthest moment flown.
    pub(super) fn mark_tip(&mut self) {
        if !self.is_rewound() {
            self.history.line_mut().tip = Some(self.checkpoint());
        }
    }

    fn checkpoint(&self) -> std::sync::Arc<Checkpoint> {
        Checkpoint::new(&self.state, self.history.cursor, Some(self.history.line().last_before(self.now())))
    }

    fn restore(&mut self, checkpoint: &Checkpoint) {
        (self.state, self.history.cursor) = (checkpoint.state(), checkpoint.cursor);
        self.history.arrive(self.state.now);
        self.forget_what_follows();
        if checkpoint.foreign {
            self.refit();
        }
    }

    /// Takes up a state that was flown under other physics or content. Any future that it had can no
    /// longer come about, so its orders are followed on a new branch.
    pub(crate) fn refit(&mut self) {
        let (system, tick) = (&*self.universe.system, self.state.tick_before(self.state.now));
        self.state.craft.iter_mut().for_each(|craft| refit(craft, system, tick));
        if self.is_rewound() {
            self.refly();
        }
        let (checkpoint, line) = (self.checkpoint(), self.history.line_mut());
        line.checkpoints.push(checkpoint);
    }
}

/// Makes a craft agree with bodies that have changed: a coast's end is searched for again.
fn refit(craft: &mut Craft, system: &System, tick: Instant) {
    let body = craft.body(system);
    match &craft.motion {
        Motion::Resting(rest) => craft.motion = Motion::Resting(rest.regrounded(body, &craft.vehicle)),
        Motion::Coasting(coast) => {
            craft.motion = Motion::Flying(Flight::of(&Situation::new(body, tick, coast.rigid_at(tick))))
        }
        Motion::Flying(_) | Motion::Destroyed(_) => {}
    }
}
