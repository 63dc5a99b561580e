//! The flight being played: opening, saving and restarting it, and which craft the player has.

use crate::frame::Phase;
use crate::intent::{Input, Intent};
use crate::menu::Sandbox;
use crate::screen::Screen;
use crate::settings::Folders;
use bevy::prelude::*;
use std::sync::Arc;
use worldline_flight::{Situation, TICK};
use worldline_input::Problems;
use worldline_orbit::{Hull, Vector};
use worldline_pilot::Trigger;
use worldline_sim::{Craft, CraftId, Loaded, Order, Scenario, Simulation, Universe};

/// How far back [`Intent::Rewind`] goes from the loss of a craft.
pub const REWIND_SECONDS: f64 = 30.0;

const QUICK: &str = "quick";

/// How a flight is begun.
#[derive(Debug, Clone, PartialEq)]
pub struct Opening {
    /// A scenario file, a save or an example.
    pub name: String,
    /// Whether the clock waits for the player.
    pub hold: bool,
    /// A new game from the menu, which has no file.
    pub sandbox: Option<Sandbox>,
}

#[derive(Resource)]
pub struct Session {
    pub simulation: Simulation,
    /// `None` in a scenario without craft.
    pub active: Option<CraftId>,
    opening: Opening,
    /// Where it is written if the game panics.
    pub crash_file: Option<std::path::PathBuf>,
}

/// Another flight, or another moment of this one, has taken the place of what was on screen.
#[derive(Message, Debug, Clone, Copy)]
pub struct Opened {
    pub paused: bool,
}

pub fn plugin(app: &mut App) {
    app.add_message::<Opened>().add_systems(Update, obey.in_set(Input::Choose));
    app.add_systems(Update, keep_a_craft.after(Phase::Simulate).before(Phase::Aim));
}

impl Opening {
    /// The stock rocket on its pad.
    pub fn first_flight(hold: bool) -> Self {
        Self::named("orbit", hold)
    }

    pub fn named(name: impl Into<String>, hold: bool) -> Self {
        Self { name: name.into(), hold, sandbox: None }
    }

    fn load(&self, universe: Arc<Universe>) -> Result<Loaded, Problems> {
        if let Some(sandbox) = &self.sandbox {
            return Ok(Loaded { simulation: sandbox.begin(universe)?, notice: None });
        }
        let Some(mut scenario) = self.hold.then(|| Scenario::open(&universe, &self.name).ok()).flatten() else {
            return Simulation::open(universe, &self.name);
        };
        // A simulation begins with its first tick run, on which a plan for T+0 would light the engines.
        for step in scenario.craft.iter_mut().filter_map(|entry| entry.plan.first_mut()) {
            if [Trigger::AfterPrevious, Trigger::Time(scenario.start)].contains(&step.at) {
                step.at = Trigger::Time(scenario.start + TICK);
            }
        }
        Ok(Loaded { simulation: Simulation::new(universe, &scenario), notice: None })
    }
}

impl Session {
    pub fn open(universe: Arc<Universe>, opening: Opening, screen: &mut Screen) -> Result<Self, Problems> {
        let Loaded { simulation, notice } = opening.load(universe)?;
        if let Some(notice) = notice {
            screen.notify(notice);
        }
        let last_ordered = simulation.orders().last().map(|recorded| recorded.craft);
        let first = simulation.fleet().min_by_key(|craft| !craft.is_controllable()).map(|craft| craft.id);
        Ok(Self { active: last_ordered.or(first), simulation, opening, crash_file: None })
    }

    pub fn craft(&self) -> Option<&Craft> {
        self.simulation.craft(self.active?)
    }

    /// Where a craft is now. A wreck stays over the place where it was lost.
    pub fn situation(&self, craft: &Craft) -> Situation<'_> {
        let (then, now) = (self.simulation.snapshot(craft).situation, self.simulation.now());
        if !craft.is_gone() {
            return then;
        }
        let turn = then.body.spin.at(now).inertial_from_fixed * then.local.inertial_from_fixed.inverse();
        let mut rigid = then.rigid;
        (rigid.state, rigid.attitude) = (turn * rigid.state, turn * rigid.attitude);
        Situation::new(then.body, now, rigid)
    }

    /// Where a point of a craft is, about the body that it is near.
    pub fn locate(&self, craft: &Craft, point: Vector<Hull>) -> Vector {
        self.situation(craft).rigid.shifted(point - self.simulation.snapshot(craft).mass.centre).state.position
    }

    pub fn order(&mut self, order: Order) -> Result<(), String> {
        self.simulation.order(self.active.ok_or("there is no craft to fly")?, order)
    }

    fn switch(&mut self, by: isize) {
        let choices = |craft: &&Craft| !craft.is_gone() || Some(craft.id) == self.active;
        let ids: Vec<CraftId> = self.simulation.fleet().filter(choices).map(|craft| craft.id).collect();
        if let Some(at) = ids.iter().position(|id| Some(*id) == self.active) {
            self.select(ids[(at as isize + by).rem_euclid(ids.len() as isize) as usize]);
        }
    }

    /// The craft that is left behind must not go on turning.
    fn select(&mut self, id: CraftId) {
        if self.craft().is_some_and(|craft| craft.stick() != [0.0; 3]) {
            self.order(Order::Stick([0.0; 3])).ok();
        }
        if self.craft().is_some_and(|craft| craft.translation() != [0.0; 3] && !craft.follows_plan()) {
            self.order(Order::Translate([0.0; 3])).ok();
        }
        self.active = Some(id);
    }

    fn rewind(&mut self) {
        let Some(craft) = self.craft() else { return };
        let (id, lost) = (craft.id, self.simulation.snapshot(craft).situation.now);
        self.simulation.rewind(lost.plus_seconds(-REWIND_SECONDS));
        // A piece may not have parted from its rocket yet.
        self.active = Some(if self.simulation.craft(id).is_some() { id } else { CraftId { piece: 0, ..id } });
    }

    fn quick_save(&self, folders: &Folders) -> Result<(), String> {
        if self.active.is_some() && !self.simulation.fleet().any(Craft::is_controllable) {
            return Err("Not saved: no craft is left to fly, so any earlier quick save is kept".into());
        }
        let file = folders.save_file(QUICK).ok_or("this system has no data folder to save in")?;
        self.simulation.save(&file).map_err(|problem| problem.to_string())
    }
}

/// The quick save, if there is one.
pub fn quick_save(folders: &Folders) -> Option<Opening> {
    Some(Opening::named(folders.save_file(QUICK).filter(|file| file.is_file())?.to_str()?, true))
}

/// A craft that docks may become part of the other, and debris may be cleared away while it is being watched.
fn keep_a_craft(mut session: ResMut<Session>) {
    if session.craft().is_none() {
        let simulation = &session.simulation;
        let host = session.active.and_then(|id| simulation.host_of(id)).map(|(host, _)| host);
        session.active = host.or(simulation.fleet().min_by_key(|craft| !craft.is_controllable())).map(|craft| craft.id);
    }
}

fn obey(
    mut intents: MessageReader<Intent>,
    mut session: ResMut<Session>,
    mut screen: ResMut<Screen>,
    folders: Res<Folders>,
    mut opened: MessageWriter<Opened>,
    mut exit: MessageWriter<AppExit>,
) {
    for intent in intents.read() {
        let opening = match intent {
            Intent::Open(opening) => Some(opening.clone()),
            Intent::Restart => Some(session.opening.clone()),
            Intent::QuickLoad => quick_save(&folders).or_else(|| {
                screen.notify("There is no quick save yet: F5 makes one");
                None
            }),
            _ => None,
        };
        if let Some(opening) = opening {
            let paused = opening.hold;
            match Session::open(session.simulation.universe().clone(), opening, &mut screen) {
                Ok(mut new) => {
                    // After a quick load, starting again still means the flight's own beginning.
                    if *intent == Intent::QuickLoad {
                        new.opening = session.opening.clone();
                    }
                    (*session, screen.card) = (new, None);
                    opened.write(Opened { paused });
                }
                Err(problems) => screen.notify(problems.to_string()),
            }
        }
        match *intent {
            Intent::Rewind => {
                session.rewind();
                opened.write(Opened { paused: true });
            }
            Intent::QuickSave => {
                screen.notify(session.quick_save(&folders).map_or_else(|cause| cause, |()| "Saved".into()))
            }
            Intent::Select(id) => session.select(id),
            Intent::SwitchCraft(by) => session.switch(by),
            Intent::Quit => drop(exit.write(AppExit::Success)),
            _ => {}
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use std::sync::LazyLock;
    use worldline_content::Content;
    use worldline_planet::System;
    use worldline_sim::Status;

    pub fn open(name: &str, hold: bool) -> Session {
        static UNIVERSE: LazyLock<Arc<Universe>> = LazyLock::new(|| {
            Arc::new(Universe::new(System::load(&Content::built_in()).unwrap(), Content::built_in()).unwrap())
        });
        Session::open(UNIVERSE.clone(), Opening::named(name, hold), &mut Screen::default()).unwrap()
    }

    pub fn wait(session: &mut Session, seconds: f64) {
        session.simulation.advance(session.simulation.now().plus_seconds(seconds));
    }

    #[test]
    fn a_held_rocket_is_unlit_until_the_clock_runs() {
        let mut session = open("orbit", true);
        assert!(session.craft().unwrap().awaits_launch() && session.simulation.events().is_empty());
        wait(&mut session, 1.0);
        assert_eq!(session.craft().unwrap().status(), Status::Flying);
    }

    #[test]
    fn a_crash_can_be_flown_again_from_before_it() {
        let mut session = open("orbit", false);
        wait(&mut session, 30.0);
        session.order(Order::Throttle(0.0)).unwrap();
        wait(&mut session, 200.0);
        let wreck = session.craft().unwrap();
        assert_eq!(wreck.status(), Status::Destroyed);
        let refusal = session.quick_save(&Folders { config: None, saves: None }).unwrap_err();
        assert!(refusal.contains("no craft is left"), "a wreck must not replace a good save");

        // The Earth has turned by 60 km since, and the wreck with it.
        let (lost, now) = (session.simulation.snapshot(wreck).situation, session.situation(wreck));
        let [then, now] = [lost, now].map(|at| at.body.shape.position(at.body.place(at.rigid.state.position, at.now)));
        assert!((then - now).norm() < 1e-3);

        let lost = lost.now;
        session.rewind();
        assert_eq!(lost.seconds_since(session.simulation.now()), REWIND_SECONDS);
        assert_eq!(session.craft().unwrap().status(), Status::Flying);
    }
}
