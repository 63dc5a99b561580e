//! Recognises a wrong frame, time scale or centre: the label whose correction removes the error.

use super::{Drag, Validator};
use crate::segment::{Heading, Method};
use crate::{Format, Frame, Object, Record, Segment, Trajectory};
use worldline_orbit::BodyId;
use worldline_orbit::calendar::Scale;
use worldline_planet::forces::Field;

/// How many records each trial uses.
const TRIAL_RECORDS: usize = 120;
/// A wrong label costs far more than the harmonics above this degree do.
const TRIAL_DEGREE: usize = 16;
/// How many times smaller a correction must make the error.
const CONVINCING: f64 = 10.0;

#[derive(Clone, Copy)]
enum Fault {
    None,
    Frame(Frame),
    Scale(Scale),
    Center(BodyId),
}

impl Validator<'_> {
    /// Says which label of the file, or of the `other` that it is compared with, seems to be wrong.
    pub fn diagnose(&self, trajectory: &Trajectory, other: Option<&Trajectory>) -> Option<String> {
        let drag = if self.drag == Drag::Off { Drag::Off } else { Drag::AsGiven };
        let mut plain = Self { drag, restarts: false, progress: &|_| (), ..self.clone() };
        if let Field::Degree(degree) = &mut plain.forces.field {
            *degree = TRIAL_DEGREE.min(*degree);
        }
        let found = [Some((trajectory, other)), other.map(|other| (other, Some(trajectory)))];
        let mut found =
            found.into_iter().flatten().filter_map(|(suspect, other)| plain.best_correction(suspect, other));
        let (first, second) = (found.next()?, found.next());
        // Between two files, a fault in one looks like its opposite in the other.
        Some(second.map_or(first.clone(), |second| format!("{first}; or {second}")))
    }

    fn best_correction(&self, suspect: &Trajectory, other: Option<&Trajectory>) -> Option<String> {
        // A TLE has no labels to get wrong.
        let (system, segment) =
            (self.forces.system, suspect.segments.first().filter(|_| suspect.format != Format::Tle)?);
        let usable = |record: &&Record| other.is_none_or(|other| other.segment_at(record.instant).is_some());
        let records: Vec<Record> = segment.records().iter().filter(usable).take(TRIAL_RECORDS).copied().collect();
        let error = |fault: Fault| {
            let trial = suspect.with_segments(self.corrected(segment, &records, fault));
            let report = other.map_or_else(|| self.check_records(&trial), |other| self.compare(&trial, other));
            Some(report.ok()?.rms_error())
        };
        // A planet's centre is mistaken for its barycentre, and the Sun's for the solar system's.
        let twin = segment.center.id.and_then(|BodyId(id)| match id {
            0 | 10 => Some(10 - id),
            1..10 => Some(100 * id + 99),
            _ => (id % 100 == 99).then_some(id / 100),
        });
        let frames = Frame::ALL.into_iter().filter(|frame| *frame != segment.frame).map(Fault::Frame);
        let scales = [Scale::Utc, Scale::Tdb, Scale::Tt, Scale::Tai, Scale::Gps].map(Fault::Scale);
        let faults = frames.chain(scales).chain(twin.map(|id| Fault::Center(BodyId(id))));
        let (fault, after) =
            faults.filter_map(|fault| Some((fault, error(fault)?))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let before = error(Fault::None).filter(|before| *before > CONVINCING * after.max(1e-3))?;
        let finding = match fault {
            Fault::Frame(frame) => format!("a wrong frame: it says {}, but fits {frame}", segment.frame),
            Fault::Scale(scale) => format!("a wrong time scale: it says {}, but fits {scale}", segment.scale),
            Fault::Center(id) => format!("a wrong centre: it says {}, but fits {}", segment.center, system.name_of(id)),
            Fault::None => return None,
        };
        let (before, after) = (before / 1e3, after / 1e3);
        Some(format!("{} seems to have {finding} (RMS {after:.3} km, not {before:.3} km)", suspect.file))
    }

    /// The records as they would have been read under another label.
    fn corrected(&self, segment: &Segment, records: &[Record], fault: Fault) -> Vec<Segment> {
        let Segment { frame, scale, .. } = *segment;
        let correct = |&Record { instant, state, line }: &Record| match fault {
            Fault::Frame(real) => Record { instant, state: real.to_icrf(instant, frame.express(instant, state)), line },
            Fault::Scale(real) => Record { instant: instant.reading(scale).instant(real), state, line },
            Fault::None | Fault::Center(_) => Record { instant, state, line },
        };
        let center = match fault {
            Fault::Center(id) => Object::body(self.forces.system, id),
            _ => segment.center.clone(),
        };
        let method = if segment.has_velocity { Method::USUAL } else { Method::WITHOUT_VELOCITY };
        Heading { center, frame, scale, method }.segments(&records.iter().map(correct).collect::<Vec<_>>())
    }
}
