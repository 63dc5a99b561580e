//! Choosing what a descent does next, from where the craft's path now leads.

use super::braking::Braking;
use super::deorbit::{self, Deorbit, Wish, corridor, lowered};
use super::entry::Entry;
use super::fall::{Faller, time_to_floor};
use super::outfit::Keeping;
use super::thrust::Approach;
use super::touchdown::{Slope, Touchdown};
use super::trim::{Mark, Trim};
use super::{Descent, Stage};
use crate::attitude::time_to_turn_round;
use crate::decision::Progress;
use crate::orbital::ellipse::angle_about;
use crate::sketch::Point;
use crate::{Note, Sense};
use worldline_craft::Operation;
use worldline_flight::boundary::floor;
use worldline_orbit::{Instant, Vector};

const MOST_TRIMS: u8 = 8;
/// An orbit more eccentric than this is an arrival from afar, whose periapsis is moved rather than its timing.
const ELONGATED: f64 = 0.3;
/// A smaller miss than this, in metres, is not worth a burn.
const NEAR_ENOUGH: f64 = 300.0;
/// A booster turns back with at least this many gravities, and lands with this many.
const TURNING_BACK: f64 = 3.0;
const LANDING: f64 = 1.7;

/// The next stage, or `None` if a part must be worked first.
type Choice = Result<Option<Stage>, String>;

fn wait(until: Instant, doing: &str) -> Choice {
    Ok(Some(Stage::Waiting(until, doing.into())))
}

impl Descent {
    pub(super) fn look(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Option<Progress>, String> {
        let choice = if sense.situation.body.atmosphere.is_some() {
            self.through_air(sense, notes)
        } else {
            self.without_air(sense, notes)
        };
        Ok(choice?.map_or(Some(Progress::Idle), |stage| {
            self.stage = stage;
            None
        }))
    }

    fn wish(&self, periapsis: f64, spare: f64) -> Wish {
        Wish { goal: self.spot, periapsis, spare, cross_range: None, latest: self.latest }
    }

    fn leave(&mut self, sense: &Sense, deorbit: Deorbit, notes: &mut Vec<Note>) -> Choice {
        if let Some(early) = deorbit.look_again(sense) {
            return wait(early, "waiting for the pass");
        }
        self.arrival = Some(deorbit.arrival);
        Ok(Some(Stage::Leaving(deorbit.begin(sense, notes)?)))
    }

    fn trim(&mut self, sense: &Sense, mark: Mark, delta_v: Vector) -> Choice {
        self.trims += 1;
        Ok(Some(Stage::Trimming(Trim::new(mark, delta_v, sense))))
    }

    fn without_air(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Choice {
        let (here, phases, faller) =
            (Point::of(sense.situation), Keeping::Legs.phases(sense.vehicle), Faller::new(sense));
        let (body, now, conic, from) = (here.body, here.time, here.conic(), Approach::of(sense.situation));
        let height = from.altitude - sense.situation.ground().surface();
        let (gravity, speed) = (from.gravity(height), from.velocity.norm());
        let near = self.spot.is_none_or(|spot| from.offset(&spot).norm() < 200.0 * gravity + 60.0);
        if near && height < 150.0 * gravity + 3.0 * sense.vehicle.reach() && speed < 20.0 * gravity + 0.5 {
            let spare = self.engines(sense).map_or(0.0, |engines| engines.thrust) - gravity;
            let slowing =
                (0.4 * spare).clamp(0.02 * gravity, 0.5 * gravity).max((0.5 * speed * speed / height).min(0.7 * spare));
            return Ok(Some(Stage::Clearing(Touchdown::new(sense, self.spot, Slope::airless(slowing), Some(20.0)))));
        }
        let (seconds, needed) = Braking::estimate(&phases, body)?;
        let ground = self.spot.map_or(body.shape.equatorial_radius(), |spot| spot.position.norm());
        let periapsis = (ground + 0.04 * gravity * seconds * seconds).max(floor(body) + 0.001 * ground);
        let falls = conic.periapsis() < ground && time_to_floor(&here).is_some();
        let arrival = self.arrival.filter(|arrival| *arrival > now && !falls);
        if arrival.is_none() && !falls {
            if conic.apoapsis().is_none_or(|top| top > body.soi) {
                return Err(format!("the craft is only passing {}; capture first", body.title));
            }
            let (held, faster) = (
                Keeping::Legs.delta_v(sense.vehicle),
                conic.after(conic.time_to_periapsis().unwrap_or(0.0)).velocity.norm()
                    - (body.mu / conic.periapsis()).sqrt(),
            );
            if held < needed + faster {
                return Err(format!(
                    "landing takes over {:.0} m/s, and the stages that keep its legs have {held:.0} m/s",
                    needed + faster
                ));
            }
            // The periapsis is where braking starts, half its length short of the place.
            let land = |after: Point| {
                let (path, radius) = (after.conic(), periapsis.min(after.state.position.norm()));
                let onwards = 0.5 * path.period().unwrap_or(0.0) + 0.5 * seconds * ground / radius;
                (path.after(onwards).position, after.time.plus_seconds(onwards + 0.5 * seconds))
            };
            let deorbit = deorbit::plan(sense, &faller, self.wish(periapsis, held - needed - faster), land)?;
            return self.leave(sense, deorbit, notes);
        }
        if let Some((arrival, spot)) = arrival.zip(self.spot).filter(|_| self.trims == 0) {
            // The track is turned most cheaply a quarter turn ahead. Braking takes out a little for less.
            let (through, normal) = (spot.at(body, arrival), here.state.orbital_axes()[1]);
            let ahead = angle_about(normal, here.state.position, through.cross(normal));
            if through.dot(normal).abs() > 0.005 * speed * seconds && ahead > -0.6 {
                if ahead > 0.05 {
                    return wait(deorbit::abeam(here, through.cross(normal))?, "coasting down");
                }
                let mark = Mark::Pass { periapsis: conic.periapsis(), through };
                if let Some((delta_v, _)) = mark.solve(sense, &faller, Vector::ZERO) {
                    return self.trim(sense, mark, delta_v);
                }
            }
        }
        let far_off = arrival
            .map(|arrival| arrival.plus_seconds(-3.0 * seconds - 2.0 * time_to_turn_round(sense).unwrap_or(0.0)));
        if let Some(until) = far_off.filter(|until| *until > now) {
            return wait(until, "coasting down");
        }
        let braking = Braking::plan(sense, self.spot, arrival, notes)?;
        braking.look_again(sense).map_or(Ok(Some(Stage::Braking(braking))), |until| wait(until, "coasting down"))
    }

    fn through_air(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Choice {
        let (here, faller, situation) = (Point::of(sense.situation), Faller::new(sense), sense.situation);
        let (body, now, conic, fall) = (here.body, here.time, here.conic(), faller.fall(here));
        let (left, lead) = (time_to_floor(&here), Entry::lead(sense));
        let (held, turning) = (Keeping::ForEntry.delta_v(sense.vehicle), time_to_turn_round(sense).unwrap_or(0.0));
        let climbing = situation.surface_velocity().dot(situation.local.up) > 0.0;
        let free =
            climbing && situation.dynamic_pressure() < 5e3 || left.is_none_or(|left| left > lead + 0.5 * turning);
        let may_burn = free && self.trims < MOST_TRIMS && held > 0.0;
        let bound = conic.apoapsis().is_some_and(|top| top < body.soi);
        let orbiting = conic.periapsis() > 0.5 * body.shape.equatorial_radius() && !situation.in_air();

        // A fall that leaves the parachutes too little time is made shallower once, which is all that can be done.
        let unsafe_fall = !faller.survives(&fall) || (fall.hurried && self.trims == 0 && self.arrival.is_none());
        if orbiting && unsafe_fall && (may_burn || !fall.lands) {
            if !(bound || (!climbing && may_burn)) {
                return Err(format!(
                    "the craft's path does not come down on {}, and it cannot be turned in time",
                    body.title
                ));
            }
            if bound && conic.eccentricity() < ELONGATED {
                let periapsis = corridor(&faller, lowered(here, body.shape.equatorial_radius()));
                let land = |after| {
                    let fall = faller.fall(after);
                    (body.spin.at(fall.time).inertial_from_fixed * fall.end, fall.time)
                };
                if self.arrival.is_some() && self.trims == MOST_TRIMS {
                    return Err("the air does not bring the craft down".into());
                }
                self.trims += u8::from(self.arrival.is_some());
                let deorbit = deorbit::plan(sense, &faller, self.wish(periapsis, held), land)?;
                return self.leave(sense, deorbit, notes);
            }
            let too_late = bound && here.state.position.norm() < 2.0 * conic.periapsis() && !fall.lands;
            if let Some(seconds) = conic.time_to_apoapsis().filter(|_| climbing || too_late) {
                return wait(now.plus_seconds(seconds + 1.0), "coasting to apoapsis");
            }
            let through = here.state.orbital_axes()[1].cross(here.state.position);
            let mark = Mark::Pass { periapsis: corridor(&faller, faller.near_air(here)), through };
            let (delta_v, _) =
                mark.solve(sense, &faller, Vector::ZERO).ok_or("no burn brings its path into the air")?;
            if delta_v.norm() > held || self.trims == MOST_TRIMS {
                return Err(format!(
                    "a safe entry takes a burn of {:.1} m/s, and the craft has {held:.1} m/s",
                    delta_v.norm()
                ));
            }
            notes.push(Note::Planned(format!("aim for the entry corridor with {:.1} m/s", delta_v.norm())));
            return self.trim(sense, mark, delta_v);
        }

        if let Some(spot) = self.spot.filter(|spot| may_burn && spot.distance_to(body, fall.end) > NEAR_ENOUGH) {
            let mark = Mark::Ground(spot);
            let solved =
                mark.solve(sense, &faller, Vector::ZERO).and_then(|(guess, _)| mark.solve(sense, &faller, guess));
            let is_safe = |delta_v: Vector| {
                let state = worldline_orbit::State { velocity: here.state.velocity + delta_v, ..here.state };
                let aimed = faller.fall(Point { state, ..here });
                !orbiting || (faller.survives(&aimed) && (fall.hurried || !aimed.hurried))
            };
            // The engines that land the craft must keep enough for that.
            let reserve = if self.powered && faller.vehicle.can_thrust() { 35.0 * situation.weight(1.0) } else { 0.0 };
            match solved
                .filter(|&(delta_v, miss)| miss < self.accepted && delta_v.norm() < held - reserve && is_safe(delta_v))
            {
                Some((delta_v, _)) if delta_v.norm() < 0.01 || (self.trims > 0 && !orbiting) => {}
                Some(_) if self.spare(sense, 0.0, TURNING_BACK, notes) => return Ok(None),
                Some((delta_v, _)) => {
                    notes.push(Note::Planned(format!("aim its fall with {:.1} m/s, of {held:.0} m/s", delta_v.norm())));
                    return self.trim(sense, mark, delta_v);
                }
                None => self.trims = MOST_TRIMS,
            }
        }
        if let Some(left) = left.filter(|left| *left > lead + 1.0 && !situation.in_air() && orbiting) {
            let early = if left > 4.0 * (lead + turning) + 1200.0 { 0.25 * left } else { lead };
            return wait(now.plus_seconds(left - early), "coasting to the air");
        }
        if sense.vehicle.structure().parts().iter().any(|part| part.is_mated()) {
            notes.push(Note::Operate(Operation::Undock { craft: None }));
            return Ok(None);
        }
        if self.powered && self.spare(sense, body.air(0.0).pressure, LANDING, notes) {
            return Ok(None);
        }
        Ok(Some(Stage::Entering(Entry::new(sense, self.spot, self.engines(sense)))))
    }
}
