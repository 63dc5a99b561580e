//! An unbroken stretch of a trajectory, about one centre.

use crate::tle::ElementSet;
use crate::{Frame, Object};
use std::borrow::Cow;
use std::sync::Arc;
use worldline_input::Problem;
use worldline_orbit::calendar::Scale;
use worldline_orbit::interpolate::{self, Sample};
use worldline_orbit::spk::Kernel;
use worldline_orbit::{Duration, Instant, State};

/// Dates this near are the same date, rounded by different programs.
const SAME_DATE: Duration = Duration::from_nanos(1_000_000);
/// Interpolation is refused where a lower degree would move the result by more than this share of
/// its distance. The error itself is some tens of times less.
const COARSEST: f64 = 1e-4;
/// An SPK segment is sampled at least this many times.
const FEWEST_SAMPLES: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record {
    pub instant: Instant,
    /// In ICRF axes. The velocity is zero where the segment has none.
    pub state: State,
    /// Where it stands in a text file.
    pub line: Option<usize>,
}

#[derive(Clone)]
pub struct Segment {
    pub center: Object,
    /// As the file has it.
    pub frame: Frame,
    /// As the file has it.
    pub scale: Scale,
    pub has_velocity: bool,
    /// The first and last instants at which it gives a state.
    pub span: (Instant, Instant),
    pub(crate) source: Source,
}

#[derive(Clone)]
pub(crate) enum Source {
    Table(Vec<Record>, Method),
    /// A kernel and one of its segments.
    Kernel(Arc<Kernel>, usize),
    Elements(Box<ElementSet>),
}

/// How to interpolate, and among how many records.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Method {
    Hermite(usize),
    Lagrange(usize),
    Positions(usize),
}

impl Method {
    pub const USUAL: Self = Self::Hermite(4);
    pub const WITHOUT_VELOCITY: Self = Self::Positions(10);
}

/// What a table's header says about its records.
#[derive(Clone)]
pub(crate) struct Heading {
    pub center: Object,
    pub frame: Frame,
    pub scale: Scale,
    pub method: Method,
}

impl Heading {
    /// Fails if the records go back in time.
    pub fn checked_segments(&self, file: &str, records: &[Record]) -> Result<Vec<Segment>, Problem> {
        match records.windows(2).find(|pair| pair[1].instant < pair[0].instant) {
            Some(pair) => Err(pair[1].problem(file, "this record is dated before the one above it")),
            None => Ok(self.segments(records)),
        }
    }

    /// Two different states at one instant are a burn, and end one segment and start the next.
    pub fn segments(&self, records: &[Record]) -> Vec<Segment> {
        let unbroken = |a: &Record, b: &Record| a.instant < b.instant || (a.instant, a.state) == (b.instant, b.state);
        let segment = |records: &[Record]| Segment {
            center: self.center.clone(),
            frame: self.frame,
            scale: self.scale,
            has_velocity: !matches!(self.method, Method::Positions(_)),
            span: (records[0].instant, records[records.len() - 1].instant),
            source: Source::Table(records.to_vec(), self.method),
        };
        records.chunk_by(unbroken).map(segment).collect()
    }
}

impl Record {
    pub(crate) fn problem(&self, file: &str, cause: impl std::fmt::Display) -> Problem {
        Problem { line: self.line, ..Problem::in_file(file, cause) }
    }
}

impl Segment {
    /// A table's rows, a TLE's state at its epoch, or samples all through an SPK segment. Never empty.
    pub fn records(&self) -> Cow<'_, [Record]> {
        match &self.source {
            Source::Table(records, _) => records.into(),
            Source::Elements(set) => vec![set.at_epoch].into(),
            Source::Kernel(kernel, index) => {
                let segment = &kernel.segments()[*index];
                let knots = kernel.knots(segment);
                let parts = FEWEST_SAMPLES.div_ceil(knots.len());
                let within = |pair: &[Instant]| {
                    let (start, step) = (pair[0], pair[1].seconds_since(pair[0]) / parts as f64);
                    (0..parts).map(move |part| start.plus_seconds(part as f64 * step))
                };
                let instants = knots.windows(2).flat_map(within).chain([segment.end]);
                instants.map(|instant| Record { instant, state: kernel.state(segment, instant), line: None }).collect()
            }
        }
    }

    pub fn covers(&self, instant: Instant) -> bool {
        self.span.0 - SAME_DATE <= instant && instant <= self.span.1 + SAME_DATE
    }

    /// The state at an instant that the segment covers. Without velocities in the file, the velocity
    /// is the slope of the positions. Fails where the records lie too far apart to interpolate.
    pub fn state(&self, instant: Instant) -> Result<State, String> {
        self.evaluate(instant, !self.has_velocity)
    }

    /// The same for a caller that relies on the position alone, which a record always gives.
    pub(crate) fn place(&self, instant: Instant) -> Result<State, String> {
        self.evaluate(instant, false)
    }

    fn evaluate(&self, instant: Instant, needs_slope: bool) -> Result<State, String> {
        match &self.source {
            Source::Kernel(kernel, index) => Ok(kernel.state(&kernel.segments()[*index], instant)),
            Source::Elements(set) => set.state(instant),
            Source::Table(records, method) => between(records, *method, instant, needs_slope)
                .ok_or_else(|| format!("the records near {instant} are too few or too far apart to interpolate")),
        }
    }
}

fn between(records: &[Record], method: Method, instant: Instant, needs_slope: bool) -> Option<State> {
    let (size, polynomial): (usize, fn(&[Sample]) -> State) = match method {
        Method::Hermite(size) => (size, interpolate::hermite),
        Method::Lagrange(size) => (size, interpolate::lagrange),
        Method::Positions(size) => (size, interpolate::through_positions),
    };
    let offset = |index: usize| records[index].instant.seconds_since(instant);
    let after = records.partition_point(|record| record.instant <= instant);
    if after > 0 && records[after - 1].instant == instant && !matches!(method, Method::Positions(_)) {
        return Some(records[after - 1].state);
    }
    let window = interpolate::window(records.len(), size, after, offset);
    let mut samples: Vec<Sample> = window.map(|index| (offset(index), records[index].state)).collect();
    samples.dedup_by_key(|sample| sample.0);
    let state = polynomial(&samples);
    if !needs_slope && samples.iter().any(|sample| sample.0.abs() <= SAME_DATE.seconds()) {
        return Some(state);
    }

    let (first, last) = (samples[0].0, samples[samples.len() - 1].0);
    let spacing = (last - first) / (samples.len() - 1) as f64;
    let doubt = match (samples.len(), method) {
        (1, _) | (2, Method::Positions(_)) => return None,
        // The remainders of a cubic and of a chord, on an arc of this angle.
        (2, _) => {
            let angle = samples[0].1.velocity.norm() * spacing / samples[0].1.position.norm();
            let square = angle * angle;
            if matches!(method, Method::Hermite(_)) { square * square / 384.0 } else { square / 8.0 }
        }
        (count, _) => {
            let nearer = if -first > last { &samples[1..] } else { &samples[..count - 1] };
            let gap = polynomial(nearer) - state;
            (gap.position.norm() + if needs_slope { gap.velocity.norm() * spacing } else { 0.0 })
                / state.position.norm()
        }
    };
    (doubt <= COARSEST).then_some(state)
}
