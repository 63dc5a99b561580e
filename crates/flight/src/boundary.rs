//! Where a coast must end: at the edge of a sphere of influence, or on nearing air or ground.
//!
//! The steps of each search depend on the path alone, and are short enough that the strongest
//! possible pull could not carry the craft across a boundary and back within one.

use worldline_orbit::conic::Crossing;
use worldline_orbit::integrator::Step;
use worldline_orbit::{BodyId, Conic, Instant, State};
use worldline_planet::{Body, System};

/// A craft leaves a sphere of influence this far outside it, so that it cannot re-enter at once.
const EXIT_MARGIN: f64 = 1.0;
/// Room above the air or the highest ground for the craft's own size and for one tick's fall.
const FLOOR_MARGIN: f64 = 500.0;
/// A search that has taken this many steps stops, and goes on when the craft gets there.
const STEPS_AT_A_TIME: usize = 64;
/// In seconds. It is also how late a crossing can be found.
const SHORTEST_STEP: f64 = 1e-5;

/// Why a stretch of coasting ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The craft comes down to [`floor`].
    Floor,
    /// It crosses into this body's sphere of influence.
    Soi(BodyId),
    /// Nothing happens; the path has been searched only this far.
    Horizon,
}

/// The radius below which a craft is never left on rails.
pub fn floor(body: &Body) -> f64 {
    body.outer_radius() + FLOOR_MARGIN
}

/// The longest time in which a gap, widening at `rate`, cannot close under `acceleration`.
pub fn time_to_close(gap: f64, rate: f64, acceleration: f64) -> f64 {
    let root = (rate * rate + 2.0 * acceleration * gap.max(0.0)).sqrt();
    if rate < 0.0 { 2.0 * gap.max(0.0) / (root - rate) } else { (root + rate) / acceleration }
}

/// A bound on a body's acceleration relative to its parent, from the parent and from its own moons.
pub fn strongest_pull_on(system: &System, body: &Body) -> f64 {
    let pull = |mu: f64, distance: f64| mu / (distance * distance);
    let parent = body.parent.map_or(0.0, |parent| pull(system.body(parent).mu + body.mu, body.orbit_range.0));
    1.2 * (parent + system.children(body.id).map(|moon| pull(moon.mu, moon.orbit_range.0)).sum::<f64>())
}

/// The body whose sphere of influence a craft has strayed into, if it is no longer in `body`'s.
pub fn strayed_into(system: &System, body: &Body, state: State, now: Instant) -> Option<BodyId> {
    let radius = state.position.norm();
    if radius >= body.soi + EXIT_MARGIN {
        return body.parent;
    }
    let inside = |child: &&Body| (state - system.state(child.id, body.id, now)).position.norm() <= child.soi;
    children_between(system, body, radius, radius).find(inside).map(|child| child.id)
}

/// The moons or planets whose spheres of influence ever reach between two radii.
fn children_between<'a>(
    system: &'a System,
    body: &Body,
    lowest: f64,
    highest: f64,
) -> impl Iterator<Item = &'a Body> + use<'a> {
    system
        .children(body.id)
        .filter(move |child| highest >= child.orbit_range.0 - child.soi && lowest <= child.orbit_range.1 + child.soi)
}

/// The first ending of a conic about `body` after `from`; `None` if it goes on for ever.
pub fn end_of_conic(system: &System, body: &Body, conic: &Conic, from: Instant) -> Option<(Instant, Ending)> {
    let (radius, rising) = (conic.start.position.norm(), conic.start.position.dot(conic.start.velocity) > 0.0);
    let crossing = |boundary: f64, sense: Crossing| {
        // Rounding could put a crossing that is due now a whole orbit away.
        let due = (radius - boundary).abs() < 1e-3 && rising == (sense == Crossing::Outbound);
        if due { Some(0.0) } else { conic.time_to_radius(boundary, sense) }
            .map(|seconds| conic.epoch.plus_seconds(seconds))
    };
    let down = crossing(floor(body), Crossing::Inbound).map(|instant| (instant, Ending::Floor));
    let out = body
        .parent
        .and_then(|parent| Some((crossing(body.soi + EXIT_MARGIN, Crossing::Outbound)?, Ending::Soi(parent))));
    let own = [down, out].into_iter().flatten().min_by_key(|(instant, _)| *instant);

    let lowest = conic.periapsis().max(floor(body));
    let children = Children::of(system, body, lowest, conic.apoapsis().unwrap_or(f64::INFINITY));
    if children.pulls.is_empty() {
        return own;
    }
    let mut now = from;
    for _ in 0..STEPS_AT_A_TIME {
        let state = conic.at(now);
        // The pull is bounded by that at half the present radius, for as long as the craft cannot get there.
        let inner = lowest.max(0.5 * state.position.norm());
        let pull = body.mu / (inner * inner);
        let bounded = if inner > lowest { time_to_close(inner, -state.velocity.norm(), pull) } else { f64::INFINITY };
        match children.clear_for(state, now, pull) {
            Ok(clear) => now = now.plus_seconds(clear.min(bounded).max(SHORTEST_STEP)),
            Err(entered) => return Some((now, entered)),
        }
        if own.is_some_and(|(instant, _)| instant <= now) {
            return own;
        }
    }
    Some((now, Ending::Horizon))
}

/// The first ending within one step of the precise propagator, or else that step's own end.
pub fn end_of_step(system: &System, body: &Body, step: &Step) -> (Instant, Ending) {
    let (pull, exit) = (step.greatest_acceleration(), body.soi + EXIT_MARGIN);
    let (lowest, highest) = radius_range_of_step(step);
    let children = Children::of(system, body, lowest, highest);
    let fastest = step.initial.velocity.norm() + pull * step.end.seconds_since(step.start);
    let clear_for = |now: Instant| {
        let state = step.at(now);
        let (height, climb) = gap_and_rate(state, floor(body));
        let mut clear = if height > 0.0 { time_to_close(height, climb, pull) } else { return Err(Ending::Floor) };
        if let Some(parent) = body.parent {
            // In the square of the radius, whose second derivative has a simple bound.
            let room = 0.5 * (exit * exit - state.position.norm_squared());
            if room <= 0.0 {
                return Err(Ending::Soi(parent));
            }
            clear =
                clear.min(time_to_close(room, -state.position.dot(state.velocity), fastest * fastest + exit * pull));
        }
        Ok(clear.min(children.clear_for(state, now, pull)?))
    };
    let mut now = step.start;
    while now < step.end {
        match clear_for(now) {
            Ok(clear) => now = now.plus_seconds(clear.max(SHORTEST_STEP)),
            Err(ending) => return (now, ending),
        }
    }
    (step.end, Ending::Horizon)
}

pub(crate) fn radius_range_of_step(step: &Step) -> (f64, f64) {
    let (seconds, radius) = (step.end.seconds_since(step.start), step.initial.position.norm());
    let travel = (step.initial.velocity.norm() + 0.5 * step.greatest_acceleration() * seconds) * seconds;
    (radius - travel, radius + travel)
}

/// The bodies that a path might meet, each with the bound on its own acceleration.
struct Children<'a> {
    system: &'a System,
    parent: BodyId,
    pulls: Vec<(&'a Body, f64)>,
}

impl<'a> Children<'a> {
    fn of(system: &'a System, parent: &Body, lowest: f64, highest: f64) -> Self {
        let near = children_between(system, parent, lowest, highest);
        Self { system, parent: parent.id, pulls: near.map(|child| (child, strongest_pull_on(system, child))).collect() }
    }

    /// Seconds for which a craft under at most `pull` stays out of them all, or the one that it is in.
    fn clear_for(&self, state: State, now: Instant, pull: f64) -> Result<f64, Ending> {
        self.pulls.iter().try_fold(f64::INFINITY, |clear, &(child, child_pull)| {
            let (gap, rate) = gap_and_rate(state - self.system.state(child.id, self.parent, now), child.soi);
            if gap > 0.0 {
                Ok(clear.min(time_to_close(gap, rate, pull + child_pull)))
            } else {
                Err(Ending::Soi(child.id))
            }
        })
    }
}

/// How far outside a sphere about the origin a state is, and how fast that grows.
pub fn gap_and_rate(state: State, radius: f64) -> (f64, f64) {
    let distance = state.position.norm();
    (distance - radius, if distance > 0.0 { state.position.dot(state.velocity) / distance } else { 0.0 })
}
