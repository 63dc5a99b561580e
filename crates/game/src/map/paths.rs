//! Each craft's forecast, kept until something makes it untrue.

use crate::screen::{Screen, View};
use crate::session::{Opened, Session};
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;
use worldline_flight::Gravity;
use worldline_orbit::{Instant, time::DAY};
use worldline_sim::{Craft, CraftId, Patch, PatchEnd, Simulation};

/// How far a path that leaves its sphere of influence is followed, and through how many.
const LONG_HORIZON: f64 = 1100.0 * DAY;
const MOST_PATCHES: usize = 4;
/// How often a path is renewed while it drifts, under thrust, in air or in precise gravity.
const DRIFTING_LIFE: Duration = Duration::from_millis(100);

#[derive(Resource, Default)]
pub struct Paths(BTreeMap<CraftId, Path>);

struct Path {
    patches: Vec<Patch>,
    /// The craft's next change of regime as it was foreseen: any burn, however brief, moves it or logs an event.
    basis: (Option<Instant>, usize),
    good_until: Instant,
    /// On the real clock.
    stale_at: Option<Duration>,
}

impl Paths {
    pub fn of(&self, craft: CraftId) -> &[Patch] {
        self.0.get(&craft).map_or(&[], |path| &path.patches)
    }
}

/// Two turns of a closed orbit, so that a whole one lies ahead until the first is flown.
fn forecast(simulation: &Simulation, craft: &Craft) -> (Vec<Patch>, Instant) {
    let (now, situation) = (simulation.now(), simulation.snapshot(craft).situation);
    let turn = situation.conic().period().unwrap_or(f64::INFINITY).min(LONG_HORIZON);
    let until = |seconds| simulation.forecast(craft, Gravity::Conics, now.plus_seconds(seconds));
    let mut patches = until(2.0 * turn);
    if let [_, .., last] = patches[..]
        && last.end == PatchEnd::Horizon
    {
        let rest = last.conic.period().unwrap_or(LONG_HORIZON).min(LONG_HORIZON);
        patches = until(last.conic.epoch.seconds_since(now) + rest);
    }
    patches.truncate(MOST_PATCHES);
    let good_until = patches.first().map_or(now, |first| first.until.min(now.plus_seconds(turn)));
    (patches, good_until)
}

pub fn refresh(
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    screen: Res<Screen>,
    time: Res<Time<Real>>,
    mut paths: ResMut<Paths>,
) {
    if opened.read().count() > 0 || screen.view != View::Map {
        paths.0.clear();
    }
    let simulation = &session.simulation;
    for craft in simulation.fleet().filter(|_| screen.view == View::Map) {
        let basis = (simulation.next_change(craft), simulation.events().len());
        let holds = |path: &Path| {
            let same_center = path.patches.first().is_none_or(|first| first.center == craft.center());
            let fresh = path.stale_at.map_or(!craft.is_ticking(), |stale| time.elapsed() < stale);
            path.basis == basis && simulation.now() <= path.good_until && same_center && fresh
        };
        if !paths.0.get(&craft.id).is_some_and(holds) {
            let (patches, good_until) = forecast(simulation, craft);
            let drifts = craft.is_ticking() || simulation.gravity() != Gravity::Conics;
            let stale_at = drifts.then(|| time.elapsed() + DRIFTING_LIFE);
            paths.0.insert(craft.id, Path { patches, basis, good_until, stale_at });
        }
    }
}
