//! The next burn of the plan, as a pilot needs it in order to fly it by hand: which way, when, and how much is left.

use crate::frame::Phase;
use crate::routes::{self, Routes};
use crate::session::{Opened, Session};
use bevy::prelude::*;
use worldline_flight::Situation;
use worldline_orbit::{Instant, Vector};
use worldline_pilot::{Action, Impulse, Step, Trigger};
use worldline_sim::{Craft, CraftId};

#[derive(Resource, Debug, Default)]
pub struct Cue(pub Option<Burn>);

#[derive(Debug, Clone)]
pub struct Burn {
    /// Fixed in space.
    pub direction: Vector,
    pub ignition: Instant,
    pub delta_v: f64,
    /// What the player has given along it.
    pub delivered: f64,
    of: (CraftId, Step),
    /// The craft's own delta-v at the last look.
    in_tanks: f64,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Cue>().add_systems(Update, follow.in_set(Phase::Interface).after(routes::refresh));
}

impl Cue {
    pub fn is_begun(&self) -> bool {
        self.0.as_ref().is_some_and(|burn| burn.delivered > 0.0)
    }
}

impl Burn {
    pub fn to_go(&self) -> f64 {
        self.delta_v - self.delivered
    }

    /// The plan with only what is still owed of this burn, so that the autopilot does not give all of it again.
    pub fn rest_of_plan(&self, craft: &Craft, situation: &Situation) -> Vec<Step> {
        let delta_v = situation.rigid.state.orbital_axes().map(|axis| axis.dot(self.direction) * self.to_go());
        let owed = Step::new(Trigger::AfterPrevious, Action::Burn(Impulse { delta_v, ..default() }));
        (self.to_go() > 0.05)
            .then_some(owed)
            .into_iter()
            .chain(craft.pilot.remaining().iter().skip(1).cloned())
            .collect()
    }
}

fn follow(mut opened: MessageReader<Opened>, session: Res<Session>, routes: Res<Routes>, mut cue: ResMut<Cue>) {
    let old = cue.0.take().filter(|_| opened.read().count() == 0);
    opened.clear();
    let Some((craft, step)) = session.craft().and_then(|craft| Some((craft, craft.pilot.remaining().first()?))) else {
        return;
    };
    let old = old.filter(|old| (old.of.0, &old.of.1) == (craft.id, step) && !craft.follows_plan());
    let flown = old.and_then(|old| {
        let (in_tanks, nose) = (craft.vehicle.delta_v(), session.situation(craft).rigid.nose());
        let delivered = old.delivered + (old.in_tanks - in_tanks).max(0.0) * nose.dot(old.direction).max(0.0);
        (delivered > 0.01).then_some(Burn { delivered, in_tanks, ..old })
    });
    cue.0 = flown.or_else(|| {
        let foreseen = routes.of(craft.id)?.step(craft.pilot.steps_done())?;
        let (delta_v, _) = step.action.impulse(&foreseen.orbit)?;
        let (of, in_tanks) = ((craft.id, step.clone()), craft.vehicle.delta_v());
        Some(Burn {
            direction: delta_v.direction()?,
            ignition: foreseen.ignition,
            delta_v: delta_v.norm(),
            delivered: 0.0,
            of,
            in_tanks,
        })
    });
}
