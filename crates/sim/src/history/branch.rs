//! Branches: doing something different in the past keeps the way that things went before.

use super::Line;
use crate::order::check_name;
use crate::{CraftId, Event, Order, Recorded, Simulation};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worldline_input::unknown;
use worldline_orbit::Instant;

/// One way that things went.
#[derive(Debug, Clone, Copy)]
pub struct Branch<'a> {
    pub name: &'a str,
    /// `None` for the first.
    pub fork: Option<&'a Fork>,
    /// The furthest that it has been flown.
    pub reached: Instant,
    pub is_current: bool,
    /// From the start, whether or not the present is before them.
    pub orders: &'a [Recorded],
    pub events: &'a [Event],
}

/// Where one branch left another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub from: String,
    pub time: Instant,
}

impl Simulation {
    /// Oldest first.
    pub fn branches(&self) -> impl Iterator<Item = Branch<'_>> {
        self.history.lines.iter().enumerate().map(|(index, line)| Branch {
            name: &line.name,
            fork: line.fork.as_ref(),
            reached: line.tip.as_ref().map_or(self.now(), |tip| tip.time()),
            is_current: index == self.history.current,
            orders: &line.orders,
            events: &line.events,
        })
    }

    pub fn branch_name(&self) -> &str {
        &self.history.line().name
    }

    /// Whether the other is a copy of this with the same orders, past and ahead, wherever its clock stands.
    pub fn is_on_line_with(&self, other: &Self) -> bool {
        let (own, theirs) = (self.history.line(), other.history.line());
        let same = |(a, b): (&Recorded, &Recorded)| (a.time, a.craft, &a.order) == (b.time, b.craft, &b.order);
        Arc::ptr_eq(&own.checkpoints[0], &theirs.checkpoints[0])
            && (&own.fork, own.orders.len()) == (&theirs.fork, theirs.orders.len())
            && own.orders.iter().zip(&theirs.orders).all(same)
    }

    /// Goes to where that branch was left.
    pub fn switch_branch(&mut self, name: &str) -> Result<(), String> {
        let index = self.find_branch(name)?;
        if index != self.history.current {
            self.mark_tip();
            self.history.current = index;
            self.catch_up();
        }
        Ok(())
    }

    /// Starts a branch here that follows none of the recorded orders.
    pub fn start_branch(&mut self) {
        self.fork(|_| false);
    }

    pub fn rename_branch(&mut self, name: &str, to: &str) -> Result<(), String> {
        let (index, to) = (self.find_branch(name)?, check_name(to)?);
        if self.find_branch(to).is_ok_and(|other| other != index) {
            return Err(format!("there is a branch called {to} already"));
        }
        let old = std::mem::replace(&mut Arc::make_mut(&mut self.history.lines[index]).name, to.into());
        self.children_of(&old).for_each(|fork| fork.from = to.into());
        Ok(())
    }

    /// Branches that left it lose nothing.
    pub fn delete_branch(&mut self, name: &str) -> Result<(), String> {
        let index = self.find_branch(name)?;
        if index == self.history.current {
            return Err("this is the present branch; switch to another first".into());
        }
        let gone = self.history.lines.remove(index);
        self.history.current -= usize::from(index < self.history.current);
        if let Some(Fork { from, time }) = &gone.fork {
            self.children_of(&gone.name)
                .for_each(|fork| *fork = Fork { from: from.clone(), time: fork.time.min(*time) });
        }
        Ok(())
    }

    fn children_of(&mut self, name: &str) -> impl Iterator<Item = &mut Fork> {
        let left_it = move |line: &&mut Arc<Line>| line.fork.as_ref().is_some_and(|fork| fork.from == name);
        self.history.lines.iter_mut().filter(left_it).filter_map(|line| Arc::make_mut(line).fork.as_mut())
    }

    pub(crate) fn find_branch(&self, name: &str) -> Result<usize, String> {
        let names = self.history.lines.iter().map(|line| &line.name);
        names.clone().position(|known| known == name.trim()).ok_or_else(|| unknown("branch", name, names))
    }

    /// Records a new order, given now. The craft no longer follows what was recorded for it, nor do
    /// the pieces that it has yet to shed; every other craft still does.
    pub(crate) fn record(&mut self, recorded: Recorded) {
        let id = recorded.craft;
        let supersedes = !matches!(recorded.order, Order::Rename(_));
        let present: Vec<CraftId> = self.fleet().map(|craft| craft.id).filter(|own| own.launch == id.launch).collect();
        let stands = |later: &Recorded| {
            !supersedes || later.craft.launch != id.launch || later.craft != id && present.contains(&later.craft)
        };
        if self.is_rewound() {
            self.fork(stands);
        }
        let (given, line) = (self.history.cursor.orders, self.history.line_mut());
        let ahead = line.orders.split_off(given);
        line.orders.push(recorded);
        line.orders.extend(ahead.into_iter().filter(stands));
        line.reflown = false;
        self.history.cursor.orders += 1;
    }

    /// Forks with every recorded order, unless that is all that this branch is.
    pub(super) fn refly(&mut self) {
        let left = self.history.line().clone();
        self.fork(|_| true);
        if left.reflown {
            let new = self.branch_name().to_owned();
            self.delete_branch(&left.name).and_then(|()| self.rename_branch(&new, &left.name)).ok();
        }
        self.history.line_mut().reflown = true;
    }

    /// Leaves the present line for a new one, which keeps those of the orders ahead that `stands`.
    fn fork(&mut self, stands: impl Fn(&Recorded) -> bool) {
        self.mark_tip();
        let (old, cursor, now) = (self.history.line(), self.history.cursor, self.now());
        let passed = |list: &[Arc<super::Checkpoint>]| {
            list.iter().filter(|kept| kept.time() <= now && kept.cursor.orders <= cursor.orders).cloned().collect()
        };
        let (given, ahead) = old.orders.split_at(cursor.orders);
        let mut names = (self.history.lines.len() + 1..).map(|number| format!("branch {number}"));
        let line = Line {
            name: names.find(|name| self.find_branch(name).is_err()).unwrap_or_default(),
            fork: Some(Fork { from: old.name.clone(), time: now }),
            reflown: false,
            orders: given.iter().chain(ahead.iter().filter(|later| stands(later))).cloned().collect(),
            events: self.history.events().to_vec(),
            checkpoints: passed(&old.checkpoints),
            waypoints: passed(&old.waypoints),
            tip: None,
        };
        self.history.current = self.history.lines.len();
        self.history.lines.push(Arc::new(line));
    }
}
