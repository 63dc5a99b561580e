//! One object's path, as a file gives it.

use crate::segment::{Heading, Method, Source};
use crate::{Frame, Record, Segment};
use std::fmt;
use worldline_input::Problem;
use worldline_orbit::calendar::Scale;
use worldline_orbit::{BodyId, Duration, Instant, State};
use worldline_planet::System;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    HorizonsVectors,
    HorizonsElements,
    Oem,
    Spk,
    Tle,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::HorizonsVectors => "Horizons vector table",
            Self::HorizonsElements => "Horizons element table",
            Self::Oem => "CCSDS OEM",
            Self::Spk => "SPK",
            Self::Tle => "TLE",
        })
    }
}

/// A body, a barycentre or a craft.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Object {
    pub name: String,
    /// Its NAIF id, where that is known.
    pub id: Option<BodyId>,
    /// Any other label that the file gives it, such as a catalogue number.
    pub designation: Option<String>,
}

impl Object {
    pub fn body(system: &System, id: BodyId) -> Self {
        Self { name: system.name_of(id), id: Some(id), designation: None }
    }

    /// Whether two files mean the same thing: by NAIF id if both give one, or else by name.
    pub fn is(&self, other: &Self) -> bool {
        self.id.zip(other.id).map_or_else(|| self.name.eq_ignore_ascii_case(&other.name), |(own, other)| own == other)
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = String> {
        [Some(self.name.clone()), self.id.map(|id| id.to_string()), self.designation.clone()].into_iter().flatten()
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.labels().skip(1).find(|label| *label != self.name) {
            Some(label) => write!(f, "{} ({label})", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// What is known of a craft's mass and size, in kg and m².
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Build {
    pub mass: Option<f64>,
    pub drag_area: Option<f64>,
    pub drag_coefficient: Option<f64>,
    pub sunlit_area: Option<f64>,
    pub reflectivity: Option<f64>,
}

impl Build {
    /// With the keywords of CCSDS orbit messages.
    pub(crate) fn fields(&mut self) -> [(&'static str, &mut Option<f64>); 5] {
        [
            ("MASS", &mut self.mass),
            ("DRAG_AREA", &mut self.drag_area),
            ("DRAG_COEFF", &mut self.drag_coefficient),
            ("SOLAR_RAD_AREA", &mut self.sunlit_area),
            ("SOLAR_RAD_COEFF", &mut self.reflectivity),
        ]
    }

    /// These figures, and the other's where these are missing.
    pub fn or(mut self, mut other: Self) -> Self {
        for ((_, own), (_, others)) in self.fields().into_iter().zip(other.fields()) {
            *own = own.or(*others);
        }
        self
    }

    /// The drag coefficient, 2.2 if unknown, times the area over the mass.
    pub fn drag_area_per_mass(&self) -> Option<f64> {
        Some(self.drag_coefficient.unwrap_or(2.2) * self.drag_area? / self.mass.filter(|mass| *mass > 0.0)?)
    }

    /// The reflectivity coefficient, 1.3 if unknown, times the area over the mass.
    pub fn radiation_area_per_mass(&self) -> Option<f64> {
        Some(self.reflectivity.unwrap_or(1.3) * self.sunlit_area? / self.mass.filter(|mass| *mass > 0.0)?)
    }
}

/// Part of a flight: states in order of time, in ICRF axes about one body.
#[derive(Debug, Clone, PartialEq)]
pub struct Leg {
    pub center: BodyId,
    pub states: Vec<(Instant, State)>,
}

#[derive(Clone)]
pub struct Trajectory {
    /// What to call the file in a message.
    pub file: String,
    pub format: Format,
    pub target: Object,
    pub build: Build,
    /// In the file's order. Where two overlap, the later one counts.
    pub segments: Vec<Segment>,
    /// What is odd about the file, though it could be read.
    pub warnings: Vec<String>,
}

impl Trajectory {
    pub(crate) fn new(file: &str, format: Format, target: Object, segments: Vec<Segment>) -> Self {
        Self { file: file.into(), format, target, build: Build::default(), segments, warnings: Vec::new() }
    }

    /// A flight, ready for [`crate::write_oem`] or [`crate::write_csv`]. Empty legs are left out.
    ///
    /// ```
    /// use worldline_exchange::{Leg, Trajectory, write_oem};
    /// use worldline_orbit::{BodyId, Conic, Instant, State};
    ///
    /// let system = worldline_planet::System::load(&worldline_content::Content::built_in())?;
    /// let orbit = Conic::new(3.986e14, Instant::J2000, State::from_km([7000.0, 0.0, 0.0, 0.0, 7.5, 1.0]));
    /// let instants = (0..10).map(|minute| Instant::from_tdb_seconds(60.0 * f64::from(minute)));
    /// let leg = Leg { center: BodyId::EARTH, states: instants.map(|at| (at, orbit.at(at))).collect() };
    /// let mut oem = Vec::new();
    /// write_oem(&mut oem, &Trajectory::of_craft("Scout", [leg], &system))?;
    ///
    /// let read_back = &Trajectory::parse("scout.oem", std::str::from_utf8(&oem)?, &system)?[0];
    /// let between = Instant::from_tdb_seconds(200.0);
    /// assert!((read_back.state(between)?.1 - orbit.at(between)).position.norm() < 1e-3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_craft(name: &str, legs: impl IntoIterator<Item = Leg>, system: &System) -> Self {
        let segments = |leg: Leg| {
            let center = Object::body(system, leg.center);
            let records: Vec<_> =
                leg.states.iter().map(|&(instant, state)| Record { instant, state, line: None }).collect();
            Heading { center, frame: Frame::Icrf, scale: Scale::Tdb, method: Method::USUAL }.segments(&records)
        };
        let target = Object { name: name.into(), id: None, designation: None };
        Self::new(name, Format::Oem, target, legs.into_iter().flat_map(segments).collect())
    }

    /// The first and last instants of any segment.
    pub fn span(&self) -> Option<(Instant, Instant)> {
        self.segments.iter().map(|segment| segment.span).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The segment that gives the state at an instant: the last that covers it, or the nearest TLE.
    pub fn segment_at(&self, instant: Instant) -> Option<&Segment> {
        let distance = |segment: &&Segment| match &segment.source {
            Source::Elements(set) => (set.at_epoch.instant - instant).nanos().abs(),
            _ => (instant.clamp(segment.span.0, segment.span.1) - instant).nanos().abs(),
        };
        self.segments.iter().rev().filter(|segment| segment.covers(instant)).min_by_key(distance)
    }

    /// The centre, and the state about it. It is never interpolated from one segment to another.
    pub fn state(&self, instant: Instant) -> Result<(&Object, State), Problem> {
        let segment = self.segment_at(instant).ok_or_else(|| self.not_covered(instant))?;
        Ok((&segment.center, segment.state(instant).map_err(|cause| self.problem(cause))?))
    }

    /// The same path as a table at these rising instants, with a new segment wherever it has one.
    pub fn resampled(&self, instants: impl IntoIterator<Item = Instant>) -> Result<Self, Problem> {
        let mut runs: Vec<(&Segment, Vec<Record>)> = Vec::new();
        for instant in instants {
            let segment = self.segment_at(instant).ok_or_else(|| self.not_covered(instant))?;
            let record = Record { instant, state: segment.state(instant).map_err(|c| self.problem(c))?, line: None };
            match runs.last_mut() {
                Some((last, records)) if std::ptr::eq(*last, segment) => records.push(record),
                _ => runs.push((segment, vec![record])),
            }
        }
        let table = |(Segment { center, frame, scale, .. }, records): (&Segment, Vec<Record>)| {
            Heading { center: center.clone(), frame: *frame, scale: *scale, method: Method::USUAL }.segments(&records)
        };
        Ok(self.with_segments(runs.into_iter().flat_map(table).collect()))
    }

    pub(crate) fn with_segments(&self, segments: Vec<Segment>) -> Self {
        let Self { file, format, target, build, warnings, .. } = self;
        Self { build: *build, warnings: warnings.clone(), ..Self::new(file, *format, target.clone(), segments) }
    }

    /// The id of a centre, if the ephemeris can place it.
    pub(crate) fn known(&self, center: &Object, system: &System) -> Result<BodyId, Problem> {
        let unknown = || self.problem(format!("the ephemeris does not have the centre {center}"));
        center.id.filter(|id| system.ephemeris().has(*id)).ok_or_else(unknown)
    }

    pub(crate) fn problem(&self, cause: impl fmt::Display) -> Problem {
        Problem::in_file(&self.file, cause)
    }

    fn not_covered(&self, instant: Instant) -> Problem {
        // Rounded inward, so that the dates shown can be typed back.
        let half = Duration::from_nanos(499_999);
        self.problem(match self.span() {
            Some((start, end)) if !(start..=end).contains(&instant) => {
                format!(
                    "it covers {} from {:.3} to {:.3}, but not at {instant:.3}",
                    self.target,
                    start + half,
                    end - half
                )
            }
            _ => format!("{instant:.3} falls between the segments of {}, which are never joined", self.target),
        })
    }
}
