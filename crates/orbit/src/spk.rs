//! SPICE's SPK files, read in place: the form in which JPL publishes its ephemerides.
//!
//! The layout is that of NAIF's "DAF Required Reading" and "SPK Required Reading".

use crate::{BodyId, Instant, State};
use std::borrow::Cow;

const RECORD: usize = 1024;
const ICRF: i32 = 1;

/// One body's path about another over a span of time.
#[derive(Debug, Clone)]
pub struct Segment {
    pub target: BodyId,
    pub center: BodyId,
    pub start: Instant,
    pub end: Instant,
    table: Chebyshev,
}

/// Types 2 and 3: equal intervals, each with a Chebyshev series for each coordinate.
#[derive(Debug, Clone)]
struct Chebyshev {
    first_word: usize,
    begin: f64,
    interval: f64,
    record_words: usize,
    records: usize,
    coefficients: usize,
}

pub struct Kernel {
    bytes: Cow<'static, [u8]>,
    segments: Vec<Segment>,
}

impl Kernel {
    pub fn new(bytes: Cow<'static, [u8]>) -> Result<Self, String> {
        if bytes.len() < 2 * RECORD || !bytes.starts_with(b"DAF/SPK") || &bytes[88..96] != b"LTL-IEEE" {
            return Err("this is not a little-endian SPK file".into());
        }
        let mut kernel = Self { bytes, segments: Vec::new() };
        kernel.segments = kernel.read_segments().ok_or("the SPK file is cut short or damaged")?;
        Ok(kernel)
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The state of the segment's target about its centre. `instant` must lie in its span.
    pub fn state(&self, segment: &Segment, instant: Instant) -> State {
        let table = &segment.table;
        // Whole seconds and the fraction stay apart until the record's midpoint is taken off.
        let (whole, fraction) = instant.since_j2000().split();
        let index = ((((whole - table.begin) + fraction) / table.interval) as usize).min(table.records - 1);
        let start = 8 * (table.first_word + index * table.record_words);
        let (words, _) = self.bytes[start..start + 8 * table.record_words].as_chunks::<8>();
        let word = |at: usize| f64::from_le_bytes(words[at]);
        let (x, radius) = (((whole - word(0)) + fraction) / word(1), word(1));

        let (mut b1, mut b2, mut d1, mut d2) = ([0.0; 3], [0.0; 3], [0.0; 3], [0.0; 3]);
        let coefficient = |axis: usize, degree: usize| word(2 + axis * table.coefficients + degree);
        for degree in (1..table.coefficients).rev() {
            for axis in 0..3 {
                (d1[axis], d2[axis]) = (2.0 * b1[axis] + 2.0 * x * d1[axis] - d2[axis], d1[axis]);
                (b1[axis], b2[axis]) = (coefficient(axis, degree) + (2.0 * x * b1[axis] - b2[axis]), b1[axis]);
            }
        }
        let position = [0, 1, 2].map(|axis| 1e3 * (coefficient(axis, 0) + (x * b1[axis] - b2[axis])));
        let velocity = [0, 1, 2].map(|axis| 1e3 * (b1[axis] + x * d1[axis] - d2[axis]) / radius);
        State { position: position.into(), velocity: velocity.into() }
    }

    fn double(&self, word: usize) -> Option<f64> {
        Some(f64::from_le_bytes(*self.bytes.get(8 * word..)?.first_chunk()?))
    }

    fn integer(&self, byte: usize) -> Option<i32> {
        Some(i32::from_le_bytes(*self.bytes.get(byte..)?.first_chunk()?))
    }

    fn read_segments(&self) -> Option<Vec<Segment>> {
        let mut segments = Vec::new();
        let mut record = self.integer(76)? as usize;
        while record != 0 {
            let first = (record - 1) * RECORD / 8;
            for summary in (0..self.double(first + 2)? as usize).map(|index| first + 3 + 5 * index) {
                let [target, center, frame, kind, begin, end] =
                    [0, 1, 2, 3, 4, 5].map(|i| self.integer(8 * (summary + 2) + 4 * i));
                let end = end? as usize;
                let record_words = self.double(end - 2)? as usize;
                let series =
                    [(2, 3), (3, 6)].into_iter().find(|(number, _)| Some(*number) == kind && frame == Some(ICRF))?.1;
                segments.push(Segment {
                    target: BodyId(target?),
                    center: BodyId(center?),
                    start: Instant::from_tdb_seconds(self.double(summary)?),
                    end: Instant::from_tdb_seconds(self.double(summary + 1)?),
                    table: Chebyshev {
                        first_word: begin? as usize - 1,
                        begin: self.double(end - 4)?,
                        interval: self.double(end - 3)?,
                        record_words,
                        records: self.double(end - 1)? as usize,
                        coefficients: (record_words - 2) / series,
                    },
                });
            }
            record = self.double(first)? as usize;
        }
        Some(segments)
    }
}
