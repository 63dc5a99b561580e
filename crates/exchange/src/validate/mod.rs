//! Checks a trajectory against the ephemeris, a propagation from its first record, or another file.
//!
//! ```
//! use worldline_exchange::validate::Validator;
//! use worldline_exchange::{Leg, Trajectory};
//! use worldline_orbit::{BodyId, Conic, Instant, State};
//! use worldline_planet::System;
//!
//! let system = System::load(&worldline_content::Content::built_in())?;
//! // An hour of a pure Keplerian orbit, as a simple propagator would give it.
//! let start = State::from_km([8000.0, 0.0, 0.0, 0.0, 5.0, 5.0]);
//! let orbit = Conic::new(system.body(BodyId::EARTH).mu, Instant::J2000, start);
//! let instants = (0..=60).map(|minute| Instant::from_tdb_seconds(60.0 * f64::from(minute)));
//! let leg = Leg { center: BodyId::EARTH, states: instants.map(|at| (at, orbit.at(at))).collect() };
//! let mine = Trajectory::of_craft("mine", [leg], &system);
//!
//! // Earth's bulge alone moves it by kilometres.
//! assert!(Validator::new(&system).check(&mine)?.max_error() > 1e3);
//! assert!(Validator::two_body(&system).check(&mine)?.max_error() < 1e-3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod manoeuvre;
mod propagation;
mod report;
mod signature;

pub use report::{Basis, Manoeuvre, Model, Report, Residual};

use crate::{Build, Format, Record, Segment, Trajectory};
use worldline_input::Problem;
use worldline_orbit::{BodyId, Duration, EphemerisError, Instant, State};
use worldline_planet::{ForceModel, System};

/// A TLE has no records, so it is sampled this often for a day from its epoch.
const TLE_STEP: Duration = Duration::from_whole_seconds(600);
const TLE_STEPS: i64 = 144;
/// The errors, in metres, that a barycentric table from before DE440 shows.
const BARYCENTRE_SHIFT: std::ops::Range<f64> = 90e3..150e3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Drag {
    /// Fitted if the file gives a mass and an area, since the standard atmosphere is often out by a
    /// factor of two; but as given if the caller sets the area or the coefficient.
    Usual,
    AsGiven,
    Fitted,
    Off,
}

#[derive(Clone)]
pub struct Validator<'a> {
    /// Its radiation area is replaced by the one that `build` and the file give.
    pub forces: ForceModel<'a>,
    /// Overrides what the file says of the craft.
    pub build: Build,
    pub drag: Drag,
    pub radiation: bool,
    /// Whether to start the arc again after each manoeuvre found.
    pub restarts: bool,
    /// Whether to propagate even a body that the ephemeris has.
    pub always_propagate: bool,
    /// Told the share done of each pass of a propagation.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Validator<'a> {
    /// With every force.
    pub fn new(system: &'a System) -> Self {
        Self {
            forces: ForceModel::fullest(system),
            build: Build::default(),
            drag: Drag::Usual,
            radiation: true,
            restarts: true,
            always_propagate: false,
            progress: &|_| (),
        }
    }

    /// With the centre as a point mass, and no other force.
    pub fn two_body(system: &'a System) -> Self {
        Self { forces: ForceModel::two_body(system), drag: Drag::Off, radiation: false, ..Self::new(system) }
    }

    /// The forces on a craft of which a file says this much, and its drag area per mass if known.
    pub fn forces_on(&self, from_file: Build) -> (ForceModel<'a>, Option<f64>) {
        let build = self.build.or(from_file);
        let radiation_area_per_mass = build.radiation_area_per_mass().filter(|_| self.radiation).unwrap_or(0.0);
        let drag = build.drag_area_per_mass().filter(|_| self.drag != Drag::Off);
        (ForceModel { radiation_area_per_mass, ..self.forces.clone() }, drag)
    }

    /// Compares a natural body with the ephemeris, and propagates anything else.
    pub fn check(&self, trajectory: &Trajectory) -> Result<Report, Problem> {
        self.check_records(&*with_records(trajectory)?)
    }

    /// Compares each record of `trajectory` with `other` at the same instant, about the same centre.
    pub fn compare(&self, trajectory: &Trajectory, other: &Trajectory) -> Result<Report, Problem> {
        let (system, trajectory) = (self.forces.system, &*with_records(trajectory)?);
        let reference = |segment: &Segment, instant: Instant| {
            let Some(theirs) = other.segment_at(instant) else { return Ok(None) };
            let state = theirs.place(instant).map_err(|cause| other.problem(cause))?;
            let (own, their) = (&segment.center, &theirs.center);
            if own.is(their) {
                return Ok(Some(state));
            }
            let shift = system.ephemeris().state(other.known(their, system)?, trajectory.known(own, system)?, instant);
            Ok(Some(state + shift.map_err(|error| other.problem(error))?))
        };
        let mut report = against(trajectory, Basis::File(other.file.clone()), reference)?;
        if report.residuals.is_empty() {
            return Err(trajectory.problem(format!("none of its records lies within the span of {}", other.file)));
        }
        if trajectory.target.id.zip(other.target.id).is_some_and(|(own, their)| own != their) {
            report.notes.push(format!("the other file is of {}", other.target));
        }
        Ok(report)
    }

    fn check_records(&self, trajectory: &Trajectory) -> Result<Report, Problem> {
        let system = self.forces.system;
        let natural = trajectory.target.id.filter(|id| system.ephemeris().has(*id) && !self.always_propagate);
        let Some(body) = natural else { return propagation::check(self, trajectory) };
        let reference = |segment: &Segment, instant: Instant| match system.ephemeris().state(
            body,
            trajectory.known(&segment.center, system)?,
            instant,
        ) {
            Err(EphemerisError::OutOfSpan(..)) => Ok(None),
            found => found.map(Some).map_err(|error| trajectory.problem(error)),
        };
        let mut report = against(trajectory, Basis::Ephemeris, reference)?;
        let Some(worst) = report.worst() else { return Err(outside_the_ephemeris(trajectory, system)) };
        if system.ephemeris().is_approximate(body, worst.instant) {
            let name = system.name_of(body);
            report.notes.push(format!(
                "{name} follows mean elements here, which are only approximate; --ephemeris takes JPL's SPK file"
            ));
        }
        let is_barycentric = |segment: &Segment| segment.center.id == Some(BodyId::SOLAR_SYSTEM_BARYCENTRE);
        if trajectory.segments.iter().any(is_barycentric) && BARYCENTRE_SHIFT.contains(&report.rms_error()) {
            let note =
                "the barycentre of ephemerides older than DE440 lies about 120 km away; try the Sun as the centre";
            report.notes.push(note.into());
        }
        Ok(report)
    }
}

fn outside_the_ephemeris(trajectory: &Trajectory, system: &System) -> Problem {
    let (start, end) = system.span();
    trajectory.problem(format!("its records lie outside the ephemeris, {start} to {end}; --ephemeris extends that"))
}

/// A TLE as a table; anything else as it is.
fn with_records(trajectory: &Trajectory) -> Result<std::borrow::Cow<'_, Trajectory>, Problem> {
    if trajectory.format != Format::Tle {
        return Ok(std::borrow::Cow::Borrowed(trajectory));
    }
    let mut segments = Vec::new();
    for set in &trajectory.segments {
        let epoch = set.records()[0].instant;
        let instants = (0..=TLE_STEPS).map(|step| epoch + TLE_STEP * step).take_while(|at| set.state(*at).is_ok());
        segments.extend(trajectory.with_segments(vec![set.clone()]).resampled(instants)?.segments);
    }
    Ok(std::borrow::Cow::Owned(trajectory.with_segments(segments)))
}

/// `reference` gives the right state about a segment's centre, or `None` where it has none.
fn against(
    trajectory: &Trajectory,
    basis: Basis,
    reference: impl Fn(&Segment, Instant) -> Result<Option<State>, Problem>,
) -> Result<Report, Problem> {
    let mut report = Report::new(basis);
    for segment in &trajectory.segments {
        for record @ Record { instant, .. } in segment.records().iter() {
            if let Some(state) = reference(segment, *instant)? {
                report.residuals.push(Residual::new(report.records, record, segment.has_velocity, state));
            }
            report.records += 1;
        }
    }
    if let skipped @ 1.. = report.records - report.residuals.len() {
        report.notes.push(format!("{skipped} records lie outside the reference's span and were not checked"));
    }
    Ok(report)
}
