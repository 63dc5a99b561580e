//! When craft are in shadow, and when they are over a place: found along the real flight, on a copy.

use crate::{Craft, CraftId, Simulation, Stop};
use std::collections::BTreeMap;
use worldline_flight::{Situation, sunlight};
use worldline_orbit::{BodyId, Instant, State, Vector};
use worldline_planet::{Place, System};

/// In seconds. An edge is interpolated between two readings this far apart.
const SHORTEST_STEP: f64 = 0.5;
const LONGEST_RUN: f64 = 3600.0;

/// What to look for.
#[derive(Debug, Clone, Copy)]
pub enum Watch {
    /// The centre of the Sun is behind the body whose sphere of influence the craft is in.
    Eclipse,
    /// The craft is more than `mask` above the horizon of that place, refraction apart.
    Pass { body: BodyId, place: Place, mask: f64 },
}

/// One eclipse or pass. One that is under way at either end of the search is cut there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spell {
    pub craft: CraftId,
    pub center: BodyId,
    pub begin: Instant,
    pub end: Instant,
    /// When the craft is highest, or the Sun deepest behind the limb, and that angle above the mask or below the limb.
    pub peak: (Instant, f64),
}

#[derive(Default)]
struct Track {
    next: Instant,
    last: Option<(Instant, f64)>,
    open: Option<Spell>,
}

impl Watch {
    /// An angle that is positive during a spell, and how many seconds may pass before it is read again.
    fn read(self, system: &System, situation: &Situation) -> (f64, f64) {
        let state = situation.rigid.state;
        let (angle, [range, speed], finest) = match self {
            Self::Eclipse => {
                let sun = sunlight::sun_from(system, situation.body, situation.now);
                (
                    -sunlight::clearance(situation.body, state.position, sun),
                    [state.position.norm(), state.velocity.norm()],
                    0.05,
                )
            }
            Self::Pass { body, place, mask } => {
                let (orientation, position) =
                    (system.body(body).spin.at(situation.now), system.body(body).shape.position(place));
                let about_body = state + system.state(situation.body.id, body, situation.now);
                let apart = orientation.to_fixed(about_body) - State { position, velocity: Vector::ZERO };
                let elevation = std::f64::consts::FRAC_PI_2 - apart.position.angle_to(place.up());
                (
                    elevation - mask,
                    [apart.position.norm(), apart.velocity.norm()],
                    if elevation > mask { 0.004 } else { 0.1 },
                )
            }
        };
        // A quarter of the time in which the line of sight could turn through that angle.
        let seconds = (0.25 * angle.abs()).min(finest) * range / speed;
        (angle, if seconds >= SHORTEST_STEP { seconds.min(LONGEST_RUN) } else { SHORTEST_STEP })
    }
}

impl Track {
    /// Gives a spell that has ended.
    fn note(&mut self, craft: CraftId, situation: &Situation, angle: f64) -> Option<Spell> {
        let (now, center) = (situation.now, situation.body.id);
        let edge = self.last.replace((now, angle)).map_or(now, |(then, before)| {
            then.plus_seconds(now.seconds_since(then) * (before / (before - angle)).clamp(0.0, 1.0))
        });
        if angle <= 0.0 {
            return self.open.take().map(|spell| Spell { end: edge, ..spell });
        }
        let spell = self.open.get_or_insert(Spell { craft, center, begin: edge, end: now, peak: (now, angle) });
        spell.end = now;
        if angle > spell.peak.1 {
            spell.peak = (now, angle);
        }
        None
    }
}

impl Simulation {
    /// From now to `until`, for the craft that are `wanted`, in order of their beginnings; with the copy, at the end.
    pub fn spells(&self, watch: Watch, until: Instant, wanted: impl Fn(&Craft) -> bool) -> (Self, Vec<Spell>) {
        let (mut copy, mut tracks, mut spells) = (self.clone(), BTreeMap::<CraftId, Track>::new(), Vec::new());
        loop {
            // Until then every craft on rails can be read ahead, with no need to move the clock.
            let (now, flying) = (copy.now(), copy.fleet().any(Craft::is_ticking));
            let ordered = copy
                .orders_ahead()
                .first()
                .map(|recorded| copy.state.tick_after(recorded.time) + worldline_flight::TICK);
            let changes = copy.fleet().filter_map(|craft| copy.next_change(craft)).chain(ordered);
            let longest = now.plus_seconds(if flying { 1.0 } else { LONGEST_RUN }).min(until.max(now));
            let horizon = changes.chain(copy.state.next_rollout()).fold(longest, Instant::min);

            let watched: Vec<&Craft> = copy.fleet().filter(|craft| !craft.is_gone() && wanted(craft)).collect();
            for craft in &watched {
                let track = tracks.entry(craft.id).or_insert(Track { next: now, ..Track::default() });
                if craft.is_ticking() || now >= until {
                    track.next = now;
                }
                while track.next < horizon || track.next == now {
                    let situation = craft.snapshot(copy.space(), track.next.max(now)).situation;
                    let (angle, seconds) = watch.read(copy.system(), &situation);
                    spells.extend(track.note(craft.id, &situation, angle));
                    track.next = if craft.is_ticking() {
                        horizon.max(now.plus_seconds(1e-3))
                    } else {
                        situation.now.plus_seconds(seconds)
                    };
                }
            }
            let ended = now >= until;
            let left =
                |id: &CraftId, _: &mut Track| ended || watched.binary_search_by_key(id, |craft| craft.id).is_err();
            spells.extend(tracks.extract_if(.., left).filter_map(|(_, track)| track.open));
            if ended || copy.advance(horizon) == Stop::EndOfEphemeris {
                spells.extend(tracks.into_values().filter_map(|track| track.open));
                spells.sort_by_key(|spell| (spell.begin, spell.craft));
                return (copy, spells);
            }
        }
    }
}
