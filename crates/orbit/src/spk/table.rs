//! The numbers in one SPK segment, by its type. Lengths here are the file's own kilometres.

use crate::interpolate::{self, Sample};
use crate::{Instant, State, Vector};

type Words = [[u8; 8]];

/// SPICE's own limits on a difference table and on an interpolation window are 25 and 28.
const LONGEST: usize = 32;

#[derive(Debug, Clone)]
pub(super) enum Table {
    Chebyshev(Chebyshev),
    /// Types 9 and 13: states at any times.
    Samples {
        count: usize,
        window: usize,
        hermite: bool,
    },
    /// Types 1 and 21: the modified difference arrays of JPL's integrator, one for each of its steps.
    Differences {
        count: usize,
        length: usize,
    },
}

/// Types 2 and 3: equal intervals, each with a series for each coordinate; in type 3, for each rate too.
#[derive(Debug, Clone)]
pub(super) struct Chebyshev {
    begin: f64,
    interval: f64,
    record_words: usize,
    records: usize,
    coefficients: usize,
    has_rates: bool,
}

#[inline]
fn number(word: &[u8; 8]) -> f64 {
    f64::from_le_bytes(*word)
}

/// A count that the file stores as a double.
pub(super) fn count(value: f64) -> Option<usize> {
    ((0.0..=f64::from(i32::MAX)).contains(&value) && value.fract() == 0.0).then_some(value as usize)
}

/// Seconds from `epoch` to `instant`. The fraction stays apart until the large part has cancelled.
#[inline]
fn since(epoch: f64, (whole, fraction): (f64, f64)) -> f64 {
    (whole - epoch) + fraction
}

impl Table {
    pub const TYPES: [i32; 6] = [1, 2, 3, 9, 13, 21];

    /// `None` if the sizes at the segment's end do not fit its length.
    pub fn new(kind: i32, words: &Words) -> Option<Self> {
        let from_end = |back: usize| Some(number(&words[words.len().checked_sub(back)?]));
        let entries = count(from_end(1)?).filter(|entries| *entries > 0)?;
        let (table, words_each) = match kind {
            2 | 3 => {
                let record_words = count(from_end(2)?)?;
                let coefficients = record_words.checked_sub(2)? / if kind == 2 { 3 } else { 6 };
                let (begin, interval, has_rates) = (from_end(4)?, from_end(3)?, kind == 3);
                let series = Chebyshev { begin, interval, record_words, records: entries, coefficients, has_rates };
                (coefficients > 0 && interval > 0.0).then_some((Self::Chebyshev(series), record_words))?
            }
            9 | 13 => {
                let window = count(from_end(2)?).filter(|degree| *degree < LONGEST)? + 1;
                (Self::Samples { count: entries, window, hermite: kind == 13 }, 7)
            }
            _ => {
                let length = if kind == 1 { 15 } else { count(from_end(2)?).filter(|length| *length <= LONGEST)? };
                (Self::Differences { count: entries, length }, 4 * length + 12)
            }
        };
        (entries.checked_mul(words_each)? < words.len()).then_some(table)
    }

    /// Whether every record gives finite states over `span`.
    pub fn is_sound(&self, words: &Words, [start, end]: [f64; 2]) -> bool {
        let epochs = self.epochs(words);
        let rising = epochs.is_sorted_by(|a, b| number(a) < number(b));
        let reaches_the_end = epochs.last().is_none_or(|last| end <= number(last) + 1.0);
        let records_are_sound = match *self {
            Self::Chebyshev(Chebyshev { begin, interval, record_words, records, .. }) => {
                let in_place = |(index, record): (usize, &Words)| {
                    let drift = number(&record[0]) - begin - (index as f64 + 0.5) * interval;
                    drift.abs() + (number(&record[1]) - 0.5 * interval).abs() <= 1e-3 * interval
                };
                words.chunks(record_words).take(records).enumerate().all(in_place)
                    && (begin - interval..=begin + interval * (records + 1) as f64).contains(&start)
                    && end <= begin + interval * (records + 1) as f64
            }
            Self::Samples { .. } => number(&epochs[0]) - 1.0 <= start,
            Self::Differences { count, length } => {
                words.chunks(4 * length + 11).take(count).all(|record| orders(record, length).is_some())
            }
        };
        words.iter().all(|word| number(word).abs() < 1e30) && rising && reaches_the_end && records_are_sound
    }

    /// In TDB seconds.
    pub fn knots(&self, words: &Words) -> Vec<f64> {
        match self {
            Self::Chebyshev(series) => {
                let step = series.interval / series.coefficients as f64;
                (1..series.records * series.coefficients).map(|index| series.begin + index as f64 * step).collect()
            }
            _ => self.epochs(words).iter().map(number).collect(),
        }
    }

    #[inline]
    pub fn position(&self, words: &Words, instant: Instant) -> Vector {
        match self {
            Self::Chebyshev(series) => {
                let (x, _, record) = series.record(words, instant);
                clenshaw::<false>(record, series.coefficients, x).position
            }
            _ => self.state(words, instant).position,
        }
    }

    #[inline]
    pub fn state(&self, words: &Words, instant: Instant) -> State {
        match self {
            Self::Chebyshev(series) => series.state(words, instant),
            _ => self.state_between_epochs(words, instant.since_j2000().split()),
        }
    }

    fn state_between_epochs(&self, words: &Words, time: (f64, f64)) -> State {
        let epochs = self.epochs(words);
        let offset = |index: usize| -since(number(&epochs[index]), time);
        let next = epochs.partition_point(|epoch| since(number(epoch), time) > 0.0);
        match *self {
            Self::Samples { count, window, hermite } => {
                let vector = |at: usize| Vector::from([0, 1, 2].map(|axis| number(&words[at + axis])));
                let sample = |i: usize| (offset(i), State { position: vector(6 * i), velocity: vector(6 * i + 3) });
                let samples: Vec<Sample> = interpolate::window(count, window, next, offset).map(sample).collect();
                if hermite { interpolate::hermite(&samples) } else { interpolate::lagrange(&samples) }
            }
            Self::Differences { count, length } => {
                from_differences(&words[next.min(count - 1) * (4 * length + 11)..], length, time)
            }
            Self::Chebyshev(_) => unreachable!("its records are evenly spaced"),
        }
    }

    fn epochs<'a>(&self, words: &'a Words) -> &'a Words {
        match *self {
            Self::Chebyshev(_) => &[],
            Self::Samples { count, .. } => &words[6 * count..][..count],
            Self::Differences { count, length } => &words[(4 * length + 11) * count..][..count],
        }
    }
}

impl Chebyshev {
    /// The place in the record from −1 to 1, its half-length in seconds, and its coefficients.
    #[inline]
    fn record<'a>(&self, words: &'a Words, instant: Instant) -> (f64, f64, &'a Words) {
        let time = instant.since_j2000().split();
        let index = ((since(self.begin, time) / self.interval) as u32 as usize).min(self.records - 1);
        let record = &words[index * self.record_words..][..self.record_words];
        let radius = number(&record[1]);
        (since(number(&record[0]), time) / radius, radius, &record[2..])
    }

    #[inline]
    fn state(&self, words: &Words, instant: Instant) -> State {
        let ((x, radius, record), size) = (self.record(words, instant), self.coefficients);
        if self.has_rates {
            let [position, velocity] = [0, 3 * size].map(|at| clenshaw::<false>(&record[at..], size, x).position);
            return State { position, velocity };
        }
        let State { position, velocity } = clenshaw::<true>(record, size, x);
        State { position, velocity: velocity * (1.0 / radius) }
    }
}

/// Three series of `size` coefficients at `x`, and if asked their slopes.
#[inline(always)]
fn clenshaw<const SLOPE: bool>(words: &Words, size: usize, x: f64) -> State {
    let axes = [0, 1, 2].map(|axis| &words[axis * size..][..size]);
    let coefficient = |degree: usize| Vector::from(axes.map(|axis| number(&axis[degree])));
    let [mut b1, mut b2, mut d1, mut d2] = [Vector::ZERO; 4];
    for degree in (1..size).rev() {
        if SLOPE {
            (d1, d2) = ((b1 * 2.0 - d2) + d1 * (2.0 * x), d1);
        }
        (b1, b2) = ((coefficient(degree) - b2) + b1 * (2.0 * x), b1);
    }
    State { position: coefficient(0) + (b1 * x - b2), velocity: b1 + d1 * x - d2 }
}

/// How many differences each axis of a record uses, unless the record is damaged.
fn orders(record: &Words, length: usize) -> Option<[usize; 3]> {
    let [x, y, z] = [0, 1, 2].map(|axis| count(number(&record[4 * length + 8 + axis])));
    let orders = [x?, y?, z?];
    let most = orders.into_iter().max().filter(|most| *most <= length)?;
    record[1..most.max(1)].iter().all(|step| number(step).abs() > 1e-12).then_some(orders)
}

/// Integrates a record's acceleration, Σ Dⱼ φⱼ, from its reference state (Krogh 1974).
///
/// With δ the time since then and Gⱼ the spans of the earlier steps, φⱼ₊₁ = φⱼ (δ + Gⱼ₋₁)/Gⱼ.
fn from_differences(record: &Words, length: usize, time: (f64, f64)) -> State {
    let word = |at: usize| number(&record[at]);
    let delta = since(word(0), time);
    let orders = orders(record, length).unwrap_or_default();
    let most = orders.into_iter().max().unwrap_or(0);
    // moments[q] is the mean of (1 − s)^q φⱼ(sδ) over s from 0 to 1.
    let mut moments: [f64; LONGEST + 2] = std::array::from_fn(|q| 1.0 / (q + 1) as f64);
    let (mut once, mut twice) = (Vector::ZERO, Vector::ZERO);
    for j in 0..most {
        if j > 0 {
            let (span, earlier_span) = (word(j), if j > 1 { word(j - 1) } else { 0.0 });
            for q in 0..=most - j {
                moments[q] = ((delta + earlier_span) * moments[q] - delta * moments[q + 1]) / span;
            }
        }
        let difference = |axis: usize| if j < orders[axis] { word(length * (axis + 1) + 7 + j) } else { 0.0 };
        let differences = Vector::from([0, 1, 2].map(difference));
        once += differences * moments[0];
        twice += differences * moments[1];
    }
    let [position, velocity] = [1, 2].map(|at| Vector::from([0, 2, 4].map(|axis| word(length + at + axis))));
    State { position: position + (velocity + twice * delta) * delta, velocity: velocity + once * delta }
}
