//! Instants and durations, as whole nanoseconds of TDB.

use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

pub(crate) const NANOS: i128 = 1_000_000_000;
pub const DAY: f64 = 86_400.0;
pub const JULIAN_CENTURY: f64 = 36_525.0 * DAY;

/// A moment, counted from 2000-01-01 12:00:00 TDB. Read and print it with [`crate::calendar`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Instant(i128);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Duration(i128);

impl Duration {
    pub const ZERO: Self = Self(0);

    pub const fn from_nanos(nanos: i128) -> Self {
        Self(nanos)
    }

    pub const fn from_whole_seconds(seconds: i64) -> Self {
        Self(seconds as i128 * NANOS)
    }

    /// To the nearest nanosecond. Saturates at about 3e11 years, so sums cannot overflow.
    pub fn from_seconds(seconds: f64) -> Self {
        let whole = seconds as i64;
        let fraction = (seconds - whole as f64).clamp(-1.0, 1.0);
        Self(i128::from(whole) * NANOS + i128::from(libm::round(fraction * 1e9) as i64))
    }

    /// Reads decimal seconds without passing through `f64`, which is 0.5 µs coarse a century out.
    pub fn parse_seconds(text: &str) -> Option<Self> {
        let text = text.trim();
        let rough: f64 = text.parse().ok().filter(|seconds: &f64| seconds.abs() < 1e18)?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let digits = digits.trim_start_matches(['+', '-']);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        // One digit beyond the nanosecond is kept, to round by.
        let kept = (whole.len() as i64 + i64::from(exponent.parse::<i16>().ok()?) + 10).max(0) as usize;
        let padded = whole.bytes().chain(fraction.bytes()).chain(std::iter::repeat(b'0')).take(kept);
        let nanos = (padded.fold(0, |sum, digit| 10 * sum + i128::from(digit - b'0')) + 5) / 10;
        Some(Self(if rough < 0.0 { -nanos } else { nanos }))
    }

    pub const fn nanos(self) -> i128 {
        self.0
    }

    #[inline]
    pub fn seconds(self) -> f64 {
        // Within 292 years the count fits a machine word, which converts far faster.
        match i64::try_from(self.0) {
            Ok(nanos) if nanos.unsigned_abs() < 1 << 53 => nanos as f64 / 1e9,
            _ => {
                let (whole, fraction) = self.split();
                whole + fraction
            }
        }
    }

    /// Whole seconds, and a fraction with the same sign.
    #[inline]
    pub fn split(self) -> (f64, f64) {
        match i64::try_from(self.0) {
            Ok(nanos) => ((nanos / NANOS as i64) as f64, (nanos % NANOS as i64) as f64 / 1e9),
            Err(_) => ((self.0 / NANOS) as f64, (self.0 % NANOS) as f64 / 1e9),
        }
    }
}

impl Instant {
    pub const J2000: Self = Self(0);

    pub const fn after_j2000(duration: Duration) -> Self {
        Self(duration.0)
    }

    pub fn from_tdb_seconds(seconds: f64) -> Self {
        Self::after_j2000(Duration::from_seconds(seconds))
    }

    pub const fn since_j2000(self) -> Duration {
        Duration(self.0)
    }

    /// Rounded to an `f64`. To compare two instants, subtract them first.
    #[inline]
    pub fn tdb_seconds(self) -> f64 {
        self.since_j2000().seconds()
    }

    pub fn plus_seconds(self, seconds: f64) -> Self {
        self + Duration::from_seconds(seconds)
    }

    #[inline]
    pub fn seconds_since(self, earlier: Self) -> f64 {
        (self - earlier).seconds()
    }
}

macro_rules! arithmetic {
    ($($left:ident $trait:ident $method:ident $right:ident = $output:ident;)+) => {$(
        impl $trait<$right> for $left {
            type Output = $output;
            #[inline]
            fn $method(self, other: $right) -> $output {
                $output(self.0.$method(other.0))
            }
        }
    )+};
}

arithmetic! {
    Instant Add add Duration = Instant;
    Instant Sub sub Duration = Instant;
    Instant Sub sub Instant = Duration;
    Duration Add add Duration = Duration;
    Duration Sub sub Duration = Duration;
}

impl AddAssign<Duration> for Instant {
    fn add_assign(&mut self, duration: Duration) {
        self.0 += duration.0;
    }
}

impl Mul<i64> for Duration {
    type Output = Self;
    fn mul(self, times: i64) -> Self {
        Self(self.0 * i128::from(times))
    }
}

impl Neg for Duration {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
