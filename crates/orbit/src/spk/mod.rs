//! SPICE's SPK files, read in place: the form in which JPL publishes its ephemerides.
//!
//! The layout is that of NAIF's "DAF Required Reading" and "SPK Required Reading". A file is checked
//! once, on opening, so that reading a state cannot fail.

mod table;

use crate::{BodyId, Instant, Rotation, State, Vector};
use std::borrow::Cow;
use std::ops::Range;
use table::Table;

const RECORD: usize = 1024;
const SUMMARIES_IN_A_RECORD: usize = 25;
const ICRF: i32 = 1;
const ECLIPTIC_J2000: i32 = 17;
const DAMAGED: &str = "the SPK file is cut short or damaged";

/// One body's path about another over a span of time.
#[derive(Debug, Clone)]
pub struct Segment {
    pub target: BodyId,
    pub center: BodyId,
    pub start: Instant,
    pub end: Instant,
    /// Whether it is stored in ecliptic axes. States are always given in ICRF axes.
    pub ecliptic: bool,
    bytes: Range<usize>,
    table: Table,
}

impl Segment {
    pub fn covers(&self, instant: Instant) -> bool {
        self.start <= instant && instant <= self.end
    }
}

/// Reads types 1, 2, 3, 9, 13 and 21, in either byte order, in ICRF or ecliptic axes.
pub struct Kernel {
    /// Little-endian, whatever the file was.
    bytes: Cow<'static, [u8]>,
    segments: Vec<Segment>,
    unreadable: Vec<(BodyId, String)>,
}

impl Kernel {
    /// Whether a file that starts like this is an SPK file, or another of SPICE's binary kernels.
    pub fn is_binary_kernel(bytes: &[u8]) -> bool {
        bytes.starts_with(b"DAF/") || bytes.starts_with(b"NAIF/DAF")
    }

    /// Borrowed bytes are the program's own, and are not searched for numbers that are not finite.
    pub fn new(bytes: Cow<'static, [u8]>) -> Result<Self, String> {
        if !bytes.starts_with(b"DAF/SPK") && !bytes.starts_with(b"NAIF/DAF") {
            return Err("this is not an SPK file".into());
        }
        // Old files do not name their byte order, but a summary always has two doubles and six integers.
        let big_endian = match bytes.get(8..16) {
            Some([2, 0, 0, 0, 6, 0, 0, 0]) => false,
            Some([0, 0, 0, 2, 0, 0, 0, 6]) => true,
            _ => return Err(DAMAGED.into()),
        };
        let trusted = matches!(bytes, Cow::Borrowed(_));
        let summaries = Daf { bytes: &bytes, big_endian }.summaries().ok_or(DAMAGED)?;
        let mut kernel = Self { bytes, segments: Vec::new(), unreadable: Vec::new() };
        if big_endian {
            kernel.bytes.to_mut().as_chunks_mut::<8>().0.iter_mut().for_each(|word| word.reverse());
        }
        for summary in summaries {
            kernel.add(summary, trusted).ok_or(DAMAGED)?;
        }
        match (kernel.segments.is_empty(), kernel.unreadable.first()) {
            (true, Some((_, cause))) => Err(cause.clone()),
            (true, None) => Err("the SPK file has no segments".into()),
            _ => Ok(kernel),
        }
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The target of each segment that was passed over for its type or its frame, and the reason.
    pub fn unreadable(&self) -> &[(BodyId, String)] {
        &self.unreadable
    }

    /// The state of the segment's target about its centre. `instant` must lie in its span.
    #[inline]
    pub fn state(&self, segment: &Segment, instant: Instant) -> State {
        let state = segment.table.state(self.words(&segment.bytes), instant) * 1e3;
        if segment.ecliptic { Rotation::icrf_from_ecliptic() * state } else { state }
    }

    /// The same position as [`Self::state`] gives, sooner.
    #[inline]
    pub fn position(&self, segment: &Segment, instant: Instant) -> Vector {
        let position = segment.table.position(self.words(&segment.bytes), instant) * 1e3;
        if segment.ecliptic { Rotation::icrf_from_ecliptic() * position } else { position }
    }

    /// As many instants as it takes to hold what the segment holds, from its start to its end.
    pub fn knots(&self, segment: &Segment) -> Vec<Instant> {
        let inner = segment.table.knots(self.words(&segment.bytes)).into_iter().map(Instant::from_tdb_seconds);
        let inner = inner.filter(|&knot| segment.covers(knot));
        let mut knots: Vec<_> = [segment.start].into_iter().chain(inner).chain([segment.end]).collect();
        knots.dedup();
        knots
    }

    /// A few hundred bytes from all through each segment, which tell one ephemeris from another.
    pub fn fingerprint(&self) -> Vec<u8> {
        let sample = |segment: &Segment| {
            let words = self.words(&segment.bytes);
            let spread = words.iter().rev().step_by(words.len() / 16 + 1).flatten().copied();
            let names = [segment.target.0, segment.center.0].into_iter().flat_map(i32::to_le_bytes);
            let span = [segment.start, segment.end].into_iter().flat_map(|end| end.since_j2000().nanos().to_le_bytes());
            names.chain(span).chain(spread).collect::<Vec<u8>>()
        };
        self.segments.iter().flat_map(sample).collect()
    }

    #[inline]
    fn words(&self, bytes: &Range<usize>) -> &[[u8; 8]] {
        self.bytes[bytes.clone()].as_chunks().0
    }

    fn add(&mut self, (span, [target, center, frame, kind, first, last]): Summary, trusted: bool) -> Option<()> {
        let bytes = 8 * usize::try_from(first).ok()?.checked_sub(1)?..8 * usize::try_from(last).ok()?;
        let words = self.bytes.get(bytes.clone())?.as_chunks().0;
        let refusal = if !Table::TYPES.contains(&kind) {
            format!("body {target} is stored as SPK type {kind}; only types 1, 2, 3, 9, 13 and 21 are read")
        } else if frame != ICRF && frame != ECLIPTIC_J2000 {
            format!("body {target} is stored in SPICE frame {frame}; only J2000 and ECLIPJ2000 are read")
        } else {
            let [start, end] = span.map(Instant::from_tdb_seconds);
            let sound = span[0] <= span[1] && span.iter().all(|end| end.is_finite()) && target != center;
            let table = Table::new(kind, words).filter(|table| sound && (trusted || table.is_sound(words, span)))?;
            let (target, center, ecliptic) = (BodyId(target), BodyId(center), frame == ECLIPTIC_J2000);
            self.segments.push(Segment { target, center, start, end, ecliptic, bytes, table });
            return Some(());
        };
        self.unreadable.push((BodyId(target), refusal));
        Some(())
    }
}

/// A segment's span; then its target, centre, frame, type, and first and last words.
type Summary = ([f64; 2], [i32; 6]);

/// The container that lists the segments.
struct Daf<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

impl Daf<'_> {
    fn little_endian<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        let mut bytes: [u8; N] = *self.bytes.get(at..)?.first_chunk()?;
        if self.big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }

    fn double(&self, at: usize) -> Option<f64> {
        self.little_endian(at).map(f64::from_le_bytes)
    }

    fn integer(&self, at: usize) -> Option<i32> {
        self.little_endian(at).map(i32::from_le_bytes)
    }

    fn summaries(&self) -> Option<Vec<Summary>> {
        let (mut summaries, mut record) = (Vec::new(), usize::try_from(self.integer(76)?).ok()?);
        // A chain longer than the file is a loop.
        for _ in 0..=self.bytes.len() / RECORD + 1 {
            let Some(before) = record.checked_sub(1) else { return Some(summaries) };
            let start = before.checked_mul(RECORD).filter(|start| *start < self.bytes.len())?;
            let count = table::count(self.double(start + 16)?).filter(|count| *count <= SUMMARIES_IN_A_RECORD)?;
            for at in (0..count).map(|index| start + 24 + 40 * index) {
                let mut integers = [0; 6];
                for (index, integer) in integers.iter_mut().enumerate() {
                    *integer = self.integer(at + 16 + 4 * index)?;
                }
                summaries.push(([self.double(at)?, self.double(at + 8)?], integers));
            }
            record = table::count(self.double(start)?)?;
        }
        None
    }
}
