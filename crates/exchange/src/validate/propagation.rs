//! Checking records against a propagation from the first of each arc, and fitting the drag.

use super::manoeuvre::{Break, Detector};
use super::{Basis, Drag, Manoeuvre, Model, Report, Residual, Validator, outside_the_ephemeris};
use crate::{Record, Segment, Trajectory};
use std::borrow::Cow;
use std::collections::BTreeSet;
use worldline_input::Problem;
use worldline_orbit::integrator::Core;
use worldline_orbit::{BodyId, State, Vector};
use worldline_planet::coast::Dynamics;
use worldline_planet::{Body, ForceModel};

/// In m²/kg: where a fit starts when nothing is known of the craft.
const TYPICAL_DRAG: f64 = 0.01;

/// A segment, ready to propagate.
struct Stretch<'a> {
    segment: &'a Segment,
    center: BodyId,
    records: Cow<'a, [Record]>,
}

struct Task<'a> {
    validator: &'a Validator<'a>,
    trajectory: &'a Trajectory,
    model: ForceModel<'a>,
    stretches: Vec<Stretch<'a>>,
}

pub fn check(validator: &Validator, trajectory: &Trajectory) -> Result<Report, Problem> {
    let system = validator.forces.system;
    let (model, given) = validator.forces_on(trajectory.build);
    let mut stretches = Vec::new();
    for segment in &trajectory.segments {
        let (center, records) = (trajectory.known(&segment.center, system)?, segment.records());
        let placed = |record: &Record| {
            (system.span().0..=system.span().1).contains(&record.instant)
                && system.ephemeris().check(center, BodyId::SUN, record.instant).is_ok()
        };
        if !records.iter().all(placed) {
            return Err(outside_the_ephemeris(trajectory, system));
        }
        stretches.push(Stretch { segment, center, records });
    }
    let task = Task { validator, trajectory, model, stretches };

    let set_by_caller = validator.build.drag_area.or(validator.build.drag_coefficient).is_some();
    let fits = match validator.drag {
        Drag::Usual => given.is_some_and(|given| given > 0.0) && !set_by_caller,
        other => other == Drag::Fitted,
    };
    let mut drag = given.unwrap_or(0.0);
    let mut report = task.pass(drag, None)?;
    if report.residuals.is_empty() {
        return Err(
            trajectory.problem("a propagation needs two records in a segment: one to start from and one to check")
        );
    }
    let meets_air = validator.drag != Drag::Off && task.meets_air();
    if fits && meets_air {
        (drag, report) = task.fit_drag(drag, report)?;
    } else if meets_air && given.is_none() {
        report.notes.push("it passes through thin air, but its mass and area are unknown; try --fit-drag".into());
    }

    if let [first, rest @ ..] = &report.jumps[..] {
        let others = if rest.is_empty() { String::new() } else { format!(", as do {} more", rest.len()) };
        report
            .notes
            .push(format!("record {} jumps to another path in a way that no manoeuvre explains{others}", first + 1));
    }

    let mut forces = task.model.describe(task.homes().next().map_or(BodyId::SUN, |(body, _)| body.id));
    forces.push(match given.filter(|given| *given > 0.0) {
        _ if !meets_air || (drag == 0.0 && !fits) => "no drag".into(),
        Some(given) if fits => format!("drag fitted: {drag:.3e} m²/kg, {:.2} times the figures given", drag / given),
        _ => format!("drag {}: {drag:.3e} m²/kg", if fits { "fitted" } else { "as given" }),
    });
    Ok(Report { basis: Basis::Propagation(Model { forces, drag_area_per_mass: drag }), ..report })
}

impl Task<'_> {
    fn dynamics(&self, stretch: &Stretch, drag_area_per_mass: f64) -> Dynamics<'_> {
        Dynamics { model: &self.model, drag_area_per_mass, center: stretch.center }
    }

    /// Each record's nearest body, and its state about it.
    fn homes(&self) -> impl Iterator<Item = (&Body, State)> {
        self.stretches.iter().flat_map(move |stretch| {
            stretch.records.iter().filter_map(move |record| {
                let (home, state) = self.dynamics(stretch, 0.0).home(stretch.center, record.instant, record.state);
                Some((self.model.system.get(home)?, state))
            })
        })
    }

    fn meets_air(&self) -> bool {
        self.homes().any(|(body, state)| state.position.norm() < body.thin_air_radius())
    }

    /// Propagates through every record. The arcs start where they did in `like`, if that is given.
    fn pass(&self, drag: f64, like: Option<&Report>) -> Result<Report, Problem> {
        let compared: Option<BTreeSet<usize>> = like.map(|like| like.residuals.iter().map(|r| r.index).collect());
        let total: usize = self.stretches.iter().map(|stretch| stretch.records.len()).sum();
        let mut report = Report::new(Basis::Ephemeris);
        report.manoeuvres = like.map_or(Vec::new(), |like| like.manoeuvres.clone());
        report.jumps = like.map_or(Vec::new(), |like| like.jumps.clone());
        for stretch in &self.stretches {
            let (records, has_velocity, dynamics) =
                (&stretch.records, stretch.segment.has_velocity, self.dynamics(stretch, drag));
            let mut coast = dynamics.coast(records[0].instant, self.start(stretch, dynamics)?);
            let mut detector = Detector::new(dynamics, records);
            let mut earlier = (Vector::ZERO, Vector::ZERO);
            // Without velocities the second record is spent on finding one.
            for (at, record) in records.iter().enumerate().skip(if has_velocity { 1 } else { 2 }) {
                let (index, reference) = (report.records + at, coast.state(record.instant));
                (self.validator.progress)(index as f64 / total as f64);
                let manoeuvred = match &compared {
                    Some(compared) => !compared.contains(&index),
                    None if has_velocity && self.validator.restarts => {
                        // The change in the velocity's error, less what the error in position accounts for.
                        let (now, before) = (self.drift(dynamics, record, reference), records[at - 1].instant);
                        let interval = record.instant.seconds_since(before);
                        let rough = (now.0 - earlier.0 - (now.1 + earlier.1) * (0.5 * interval)).norm();
                        earlier = now;
                        let found = detector.suspects(rough).then(|| detector.kick(at)).flatten();
                        match found {
                            Some(Break::Manoeuvre(delta_v)) => {
                                report.add_manoeuvre(Manoeuvre { start: before, end: record.instant, delta_v })
                            }
                            Some(Break::Jump) => report.jumps.push(index),
                            None => {}
                        }
                        matches!(found, Some(Break::Manoeuvre(_)))
                    }
                    None => false,
                };
                if !manoeuvred {
                    report.residuals.push(Residual::new(index, record, has_velocity, reference));
                }
                if manoeuvred || report.jumps.binary_search(&index).is_ok() {
                    (coast, earlier) = (dynamics.coast(record.instant, record.state), (Vector::ZERO, Vector::ZERO));
                }
            }
            report.notes.extend(coast.stopped.filter(|reason| !report.notes.contains(reason)));
            report.records += records.len();
        }
        Ok(report)
    }

    /// The error in velocity, and the rate at which the nearest body's tide changes it.
    fn drift(&self, dynamics: Dynamics, record: &Record, reference: State) -> (Vector, Vector) {
        let (home, near) = dynamics.home(dynamics.center, record.instant, reference);
        let core = Core { mu: self.model.system.gravitational_parameter(home).unwrap_or(0.0), ..Core::default() };
        let error = record.state - reference;
        (error.velocity, core.acceleration(near.position + error.position) - core.acceleration(near.position))
    }

    /// The first record's state. Without a velocity, it gets the one that carries it to the second.
    fn start(&self, stretch: &Stretch, dynamics: Dynamics) -> Result<State, Problem> {
        let first = stretch.records[0];
        let Some(second) = stretch.records.get(1).filter(|_| !stretch.segment.has_velocity) else {
            return Ok(first.state);
        };
        let hopeless = || {
            let cause = "it has no velocities, and its positions lie too far apart to give one; ask for velocities too";
            first.problem(&self.trajectory.file, cause)
        };
        let mut state = stretch.segment.state(first.instant).map_err(|_| hopeless())?;
        for _ in 0..20 {
            let miss = second.state.position - dynamics.coast(first.instant, state).state(second.instant).position;
            if miss.norm() < 1e-11 * state.position.norm() {
                return Ok(state);
            }
            state.velocity += miss / second.instant.seconds_since(first.instant);
        }
        Err(hopeless())
    }

    /// Least squares on the positions, by the secant method. The drag stays at zero or above.
    fn fit_drag(&self, drag: f64, report: Report) -> Result<(f64, Report), Problem> {
        let probe = if drag > 0.0 { 1.5 * drag } else { TYPICAL_DRAG };
        let (mut other, mut best) = ((probe, self.pass(probe, Some(&report))?), (drag, report));
        for _ in 0..12 {
            if other.1.rms_error() < best.1.rms_error() {
                std::mem::swap(&mut best, &mut other);
            }
            let (mut along, mut square) = (0.0, 0.0);
            for (near, far) in best.1.residuals.iter().zip(&other.1.residuals) {
                let slope = (<Vector>::from(far.position) - near.position.into()) / (other.0 - best.0);
                (along, square) = (along + slope.dot(near.position.into()), square + slope.norm_squared());
            }
            let next = if square > 0.0 { (best.0 - along / square).max(0.0) } else { best.0 };
            let moves = (next - best.0).abs() * (square / best.1.residuals.len() as f64).sqrt();
            if moves <= 0.05 * best.1.rms_error() + 1e-3 {
                return Ok(best);
            }
            other = (next, self.pass(next, Some(&best.1))?);
        }
        Err(self.trajectory.problem("the fit of the drag does not converge; try --no-fit-drag"))
    }
}

impl Report {
    /// A burn that spans several records is one manoeuvre.
    fn add_manoeuvre(&mut self, found: Manoeuvre) {
        match self.manoeuvres.last_mut().filter(|last| last.end == found.start) {
            Some(last) => (last.end, last.delta_v) = (found.end, last.delta_v + found.delta_v),
            None => self.manoeuvres.push(found),
        }
    }
}
