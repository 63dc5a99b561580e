//! Giving orders: checking each against the state, carrying it out, and recording it.

use crate::order::check_name;
use crate::{Craft, CraftId, Launch, Order, Recorded, Simulation, Status};
use std::sync::Arc;

impl Simulation {
    /// Gives an order. A refused one changes nothing. After a rewind it starts a branch, unless it is
    /// just what was ordered next before.
    pub fn order(&mut self, id: CraftId, order: Order) -> Result<(), String> {
        self.permit(id, &order)?;
        let recorded = Recorded { time: self.now(), craft: id, order: order.clone(), refused: None };
        if self.orders_ahead().first() == Some(&recorded) {
            self.history.cursor.orders += 1;
            self.history.arrive(self.state.now);
        } else {
            self.record(recorded);
        }
        self.carry_out(id, order);
        Ok(())
    }

    /// Schedules a launch, and gives the id that its craft will have. To change it before its date,
    /// send that id another [`Order::Schedule`].
    pub fn schedule(&mut self, launch: Launch) -> Result<CraftId, String> {
        // No branch has used the number, so an id means one flight on all of them.
        let ordered = self.history.lines.iter().flat_map(|line| &line.orders).map(|recorded| recorded.craft.launch);
        let known = self.history.origin().chain(self.fleet()).map(|craft| craft.id.launch);
        let waiting = self.history.line().checkpoints[0].rest.launches.iter().map(|(number, _)| *number);
        let id = CraftId { launch: ordered.chain(known).chain(waiting).max().map_or(0, |last| last + 1), piece: 0 };
        self.order(id, Order::Schedule(Arc::new(launch))).map(|()| id)
    }

    /// The launches whose date has not come.
    pub fn launches(&self) -> impl Iterator<Item = (CraftId, &Launch)> {
        self.state.launches.iter().map(|(number, launch)| (CraftId { launch: *number, piece: 0 }, &**launch))
    }

    /// A launch whose date has not come, even if it is a recorded order ahead that will schedule it.
    pub fn launch(&self, id: CraftId) -> Option<&Launch> {
        let ahead = self.orders_ahead().iter().rev().find_map(|later| match &later.order {
            Order::Schedule(launch) if later.craft == id && self.pilot(id).is_none() => Some(&**launch),
            _ => None,
        });
        self.launches().find(|(own, _)| *own == id).map(|(_, launch)| launch).or(ahead)
    }

    /// As [`Self::order`], but a launch that only a recorded order ahead would schedule is first scheduled now.
    pub fn amend(&mut self, id: CraftId, order: Order) -> Result<(), String> {
        let mut amended = self.clone();
        if let Some(launch) = self.launch(id).filter(|_| self.pending(id).is_none()) {
            amended.order(id, Order::Schedule(Arc::new(launch.clone())))?;
        }
        amended.order(id, order).map(|()| *self = amended)
    }

    /// Removes every wreck, and every piece with no command part. Says how many there were.
    pub fn clear_debris(&mut self) -> usize {
        let debris: Vec<_> = self
            .fleet()
            .filter(|craft| !craft.is_controllable() && craft.status() != Status::Recovered)
            .map(|craft| craft.id)
            .collect();
        debris.into_iter().filter(|id| self.order(*id, Order::Remove).is_ok()).count()
    }

    /// Those given up to the present.
    pub fn orders(&self) -> &[Recorded] {
        &self.history.line().orders[..self.history.cursor.orders]
    }

    /// Those recorded before a rewind, which will be followed when the clock reaches them.
    pub fn orders_ahead(&self) -> &[Recorded] {
        &self.history.line().orders[self.history.cursor.orders..]
    }

    /// Gives the next recorded order again, or flags it if it no longer makes sense.
    pub(crate) fn follow_recorded(&mut self) {
        let index = self.history.cursor.orders;
        let Recorded { craft, order, refused, .. } = self.history.line().orders[index].clone();
        let verdict = self.permit(craft, &order).err();
        self.history.cursor.orders += 1;
        if verdict.is_none() {
            self.carry_out(craft, order);
        }
        if verdict != refused {
            self.history.line_mut().orders[index].refused = verdict;
        }
    }

    fn permit(&self, id: CraftId, order: &Order) -> Result<(), String> {
        order.check()?;
        let (craft, pending) = (self.craft(id), self.pending(id).is_some());
        if let Some((host, guest)) = self.host_of(id) {
            return match order {
                Order::Replan(_) if !host.is_gone() => Ok(()),
                Order::Rename(name) => self.check_rename(id, name),
                _ => Err(format!("{} is part of {} for now", guest.name, host.name)),
            };
        }
        match (order, craft) {
            (Order::Schedule(_), Some(craft)) => Err(format!("{} has been rolled out already", craft.name)),
            (Order::Schedule(_), None) if id.piece != 0 => Err("only a whole craft can be launched".into()),
            (Order::Schedule(launch), None) => {
                self.check_free(id, &launch.name)?;
                launch.check(self.system())
            }
            (Order::Rename(name), _) if craft.is_some() || pending => self.check_rename(id, name),
            (Order::Remove | Order::Replan(_), None) if pending => Ok(()),
            (_, None) if pending => Err("its launch date has not come".into()),
            (_, None) => Err("there is no such craft".into()),
            (Order::Remove, Some(craft)) if craft.is_controllable() && !craft.is_clamped() => {
                Err(format!("{} is in service; only debris, or a craft still on its pad, can be removed", craft.name))
            }
            (Order::Remove, Some(_)) => Ok(()),
            (_, Some(craft)) if craft.is_controllable() => Ok(()),
            (_, Some(craft)) => Err(format!("{} has no command part left to take orders", craft.name)),
        }
    }

    /// Plans know craft by name, so one that a plan still needs must keep its own.
    fn check_rename(&self, id: CraftId, name: &str) -> Result<(), String> {
        let old = self.name(id);
        let names_it = |other: &CraftId| {
            let mut named = false;
            self.steps_to_come(*other).iter().for_each(|step| step.visit_others(&mut |own| named |= own == old));
            named
        };
        match self.flights().into_iter().find(names_it).filter(|_| name.trim() != old) {
            Some(other) => Err(format!("the plan of {} still calls it {old}; change that first", self.name(other))),
            None => self.check_free(id, name),
        }
    }

    fn check_free(&self, id: CraftId, name: &str) -> Result<(), String> {
        let name = check_name(name)?;
        let flying = self.fleet().map(|craft| (craft.id, &craft.name));
        let carried = self.fleet().flat_map(|craft| &craft.guests).map(|guest| (guest.id, &guest.name));
        let mut all = flying.chain(carried).chain(self.launches().map(|(id, launch)| (id, &launch.name)));
        let taken = all.any(|(other, known)| other != id && known == name);
        if taken { Err(format!("there is a craft called {name} already")) } else { Ok(()) }
    }

    fn pending(&self, id: CraftId) -> Option<usize> {
        self.launches().position(|(other, _)| other == id)
    }

    fn carry_out(&mut self, id: CraftId, order: Order) {
        if let Some(index) = self.state.index_of(id) {
            return self.tell(index, order);
        }
        if let Some(guest) = self.state.craft.iter_mut().flat_map(|host| &mut host.guests).find(|guest| guest.id == id)
        {
            return match order {
                Order::Rename(name) => guest.name = name.trim().into(),
                Order::Replan(steps) => guest.pilot.replan(steps),
                _ => {}
            };
        }
        let before = self.pending(id).map(|index| Arc::unwrap_or_clone(self.state.launches.remove(index).1));
        let launch = match (order, before) {
            (Order::Schedule(launch), _) => Launch { name: launch.name.trim().into(), ..Launch::clone(&launch) },
            (Order::Rename(name), Some(before)) => Launch { name: name.trim().into(), ..before },
            (Order::Replan(plan), Some(before)) => Launch { plan, ..before },
            _ => return,
        };
        self.history.remember_name(id, launch.name.clone());
        let launches = &mut self.state.launches;
        launches.insert(launches.partition_point(|(number, _)| *number < id.launch), (id.launch, Arc::new(launch)));
        self.roll_out();
    }

    fn tell(&mut self, index: usize, order: Order) {
        let (now, craft): (_, &mut Craft) = (self.now(), &mut self.state.craft[index]);
        match order {
            Order::Rename(name) => return craft.name = name.trim().into(),
            Order::Remove => {
                let Craft { id, name, guests, .. } = *self.state.craft.remove(index);
                self.state.links.retain(|link| !link.pair.contains(&id));
                self.history.remember_name(id, name);
                guests.into_iter().for_each(|guest| self.history.remember_name(guest.id, guest.name));
                return self.forget_what_follows();
            }
            Order::Replan(steps) => craft.pilot.replan(steps),
            Order::AddStep(step) => craft.pilot.add_step(*step),
            order => craft.inbox.push(order),
        }
        craft.wake = Some(now);
    }
}
