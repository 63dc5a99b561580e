//! Leaving orbit: on which pass, when, and how low.

use super::fall::Faller;
use super::goal::Spot;
use crate::burn::Burn;
use crate::orbital::ellipse::{Ellipse, angle_about, speed_at};
use crate::sketch::Point;
use crate::solve::bisect;
use crate::{Note, Sense};
use worldline_orbit::time::DAY;
use worldline_orbit::{Conic, Instant, Rotation, State, Vector};

/// What a day of waiting for a nearer pass is worth, in m/s, and at the most as a share of the orbital speed.
const IMPATIENCE: (f64, f64) = (40.0, 0.3);
/// A track is turned no further than this, in radians.
const WIDEST_TURN: f64 = 0.35;
const MOST_PASSES: usize = 500;

/// A burn that lowers the far side of the orbit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Deorbit {
    pub time: Instant,
    pub delta_v: Vector,
    pub arrival: Instant,
    /// How far the goal will lie to one side of the track, in metres.
    pub aside: f64,
    /// Of this burn, and of turning the track that far.
    pub cost: f64,
}

/// What a deorbit is planned for.
pub(crate) struct Wish {
    pub goal: Option<Spot>,
    pub periapsis: f64,
    /// The delta-v that it may use.
    pub spare: f64,
    /// How far aside the craft can fly without a burn, in radians; `None` if a burn will turn its track.
    pub cross_range: Option<f64>,
    /// The last pass begins before this.
    pub latest: Instant,
}

/// When the craft next comes abeam of a direction.
pub(crate) fn abeam(point: Point, direction: Vector) -> Result<Instant, String> {
    Ok(Ellipse::of(point)?.next_pass(direction, point.time))
}

/// The velocity that makes this point one apsis, and puts the other at `periapsis`.
pub(crate) fn lowered<'a>(point: Point<'a>, periapsis: f64) -> Point<'a> {
    let (position, normal) = (point.state.position, point.state.orbital_axes()[1]);
    let (radius, far) = (position.norm(), periapsis.min(position.norm()));
    let velocity = normal.cross(position) * (speed_at(point.body.mu, radius, radius + far) / radius);
    Point { state: State { position, velocity }, ..point }
}

/// `land` says where and when the craft comes down after the burn.
pub(crate) fn plan<'a>(
    sense: &Sense<'a>,
    faller: &Faller<'a>,
    Wish { goal, periapsis, spare, cross_range, latest }: Wish,
    land: impl Fn(Point<'a>) -> (Vector, Instant),
) -> Result<Deorbit, String> {
    let (here, body) = (Point::of(sense.situation), sense.situation.body);
    let burn = |point: Point<'a>| {
        let after = lowered(point, periapsis);
        let ((position, arrival), normal) = (land(after), after.state.orbital_axes()[1]);
        let (wanted, delta_v) =
            (goal.map_or(position, |goal| goal.at(body, arrival)), after.state.velocity - point.state.velocity);
        let turn = libm::asin(wanted.dot(normal) / wanted.norm()) - libm::asin(position.dot(normal) / position.norm());
        let cost = delta_v.norm() + cross_range.map_or(1.2, |_| 0.02) * turn.abs() * after.state.velocity.norm();
        let deorbit = Deorbit { time: point.time, delta_v, arrival, aside: turn.abs() * wanted.norm(), cost };
        (deorbit, angle_about(normal, position, wanted))
    };
    let lead = Burn::lead(2.0 * (lowered(here, periapsis).state - here.state).velocity.norm(), 1.0, sense);
    let (mut base, conic) = (faller.coast(here, here.time.plus_seconds(lead + 1.0)), here.conic());
    if goal.is_none() && conic.eccentricity() > 0.005 {
        base = faller.coast(base, base.time.plus_seconds(base.conic().time_to_apoapsis().unwrap_or(0.0)));
    }
    let (mut best, mut cheapest) = (goal.is_none().then(|| (0.0, burn(base).0)), None::<Deorbit>);
    let impatience = IMPATIENCE.0.min(IMPATIENCE.1 * (body.mu / body.outer_radius()).sqrt()) / DAY;
    for _ in 0..if goal.is_some() { MOST_PASSES } else { 0 } {
        let waited = base.time.seconds_since(here.time);
        if (base.time > latest && cheapest.is_some())
            || best.is_some_and(|(least, _)| least < impatience * waited)
            || base.body.id != body.id
        {
            break;
        }
        let mut seconds = abeam(base, Rotation::by(base.state.orbital_axes()[1] * burn(base).1) * base.state.position)?
            .seconds_since(base.time);
        let mut point = faller.coast(base, base.time.plus_seconds(seconds));
        let (mut deorbit, mut short) = burn(point);
        // The ground turns meanwhile, and the length of the descent varies round the orbit.
        for _ in 0..12 {
            if short.abs() < 1e-5 {
                break;
            }
            let radius_squared = point.state.position.norm_squared();
            seconds = (seconds + short * radius_squared / point.conic().angular_momentum().norm()).max(0.0);
            point = faller.coast(base, base.time.plus_seconds(seconds));
            (deorbit, short) = burn(point);
        }
        let score = deorbit.cost + impatience * (waited + seconds);
        if short.abs() < 0.02 {
            cheapest = cheapest.filter(|other| other.cost < deorbit.cost).or(Some(deorbit));
            let in_reach = deorbit.aside < cross_range.unwrap_or(WIDEST_TURN) * body.shape.equatorial_radius();
            if in_reach && deorbit.cost < spare && best.is_none_or(|(least, _)| score < least) {
                best = Some((score, deorbit));
            }
        }
        base = faller.coast(point, abeam(point, -point.state.position)?);
    }
    match (best, cheapest) {
        (Some((_, deorbit)), _) if deorbit.cost < spare => Ok(deorbit),
        (None, Some(deorbit)) if deorbit.cost < spare => {
            Err(format!("the nearest pass in the time allowed is {:.0} km to one side", deorbit.aside / 1e3))
        }
        (Some((_, deorbit)), _) | (None, Some(deorbit)) => {
            let (aside, spare) = (deorbit.aside / 1e3, spare.max(0.0));
            let cause =
                if aside < 1.0 { String::new() } else { format!("the best pass is {aside:.0} km to one side, so ") };
            Err(format!("{cause}leaving orbit takes {:.0} m/s, and the craft can spare {spare:.0} m/s", deorbit.cost))
        }
        (None, None) => Err("the orbit never passes that place".into()),
    }
}

impl Deorbit {
    /// When to plan again, if the burn is still far off. Until then the craft is on rails.
    pub fn look_again(&self, sense: &Sense) -> Option<Instant> {
        let lead =
            0.25 * sense.situation.conic().period().unwrap_or(0.0) + Burn::lead(3.0 * self.delta_v.norm(), 1.0, sense);
        Some(self.time.plus_seconds(-lead)).filter(|early| early.seconds_since(sense.situation.now) > 600.0)
    }

    pub fn begin(&self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Burn, String> {
        let (minutes, aside) = (self.arrival.seconds_since(sense.situation.now) / 60.0, self.aside / 1e3);
        let pass = if aside > 0.5 { format!(", on a pass {aside:.0} km aside") } else { String::new() };
        notes.push(Note::Planned(format!(
            "leave orbit with {:.1} m/s, and come down in {minutes:.0} min{pass}",
            self.delta_v.norm()
        )));
        Burn::new(if self.delta_v.norm() > 0.01 { self.delta_v } else { Vector::ZERO }, 1.0, self.time, sense)
    }
}

/// The periapsis for an entry from this orbit: a little below the highest from which the craft does not climb again.
pub(crate) fn corridor<'a>(faller: &Faller<'a>, from: Point<'a>) -> f64 {
    let (body, conic) = (from.body, from.conic());
    let towards = conic.eccentricity_vector().direction().unwrap_or(-from.state.position / from.state.position.norm());
    let (onwards, top) = (from.state.orbital_axes()[1].cross(towards), body.air_top());
    let fixed = body.spin.at(from.time).inertial_from_fixed.inverse() * towards * body.shape.equatorial_radius();
    let surface = body.shape.equatorial_radius() - body.shape.altitude_and_up(fixed).0;
    let glances = |altitude: f64| {
        let radius = surface + altitude;
        let speed = (2.0 * (conic.energy() + body.mu / radius)).sqrt();
        let path = Conic::new(body.mu, from.time, State { position: towards * radius, velocity: onwards * speed });
        let early = path.time_to_radius(body.outer_radius(), worldline_orbit::conic::Crossing::Outbound);
        early.is_some_and(|early| {
            let fall = faller.fall(Point { state: path.after(-early), ..from });
            fall.skips || !fall.lands
        })
    };
    let highest = if glances(0.3 * top) { bisect(-2.0 * top, 0.3 * top, glances) } else { 0.3 * top };
    surface + highest - 0.05 * top
}
