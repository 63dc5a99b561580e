//! Dates in UTC, TAI, TT, TDB and GPS time, with second 60.
//!
//! The calendar and the leap seconds come from SOFA. No leap second is assumed after 2016, and
//! before 1960, when there was no UTC, it is taken as TAI.

use crate::time::{DAY, Duration, Instant, JULIAN_CENTURY, NANOS};
use libm::sin;
use std::fmt;
use std::str::FromStr;

const DAY_NANOS: i128 = 86_400 * NANOS;
const J2000_MJD: i64 = 51_544;
const TT_MINUS_TAI: Duration = Duration::from_nanos(32_184_000_000);
const TAI_MINUS_GPS: Duration = Duration::from_whole_seconds(19);
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Utc,
    Tai,
    Tt,
    Tdb,
    Gps,
}

impl FromStr for Scale {
    type Err = String;
    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_uppercase().as_str() {
            "UTC" | "UT" | "GMT" | "Z" => Ok(Self::Utc),
            "TAI" => Ok(Self::Tai),
            "TT" | "TDT" => Ok(Self::Tt),
            "TDB" | "ET" => Ok(Self::Tdb),
            "GPS" => Ok(Self::Gps),
            _ => Err(worldline_input::unknown("time scale", name, ["UTC", "TAI", "TT", "TDB", "GPS"])),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

/// What a clock in some scale reads: a Modified Julian Day and the time since its midnight, which
/// passes 24 hours during a leap second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub mjd: i64,
    pub time_of_day: Duration,
}

impl Reading {
    pub fn midnight(year: i32, month: i32, day: i32) -> Option<Self> {
        let (_, mjd) = sofars::cal::cal2jd(year, month, day).ok()?;
        let reading = Self { mjd: mjd as i64, time_of_day: Duration::ZERO };
        (reading.date() == (year, month, day)).then_some(reading)
    }

    /// From the time since 2000-01-01 12:00:00 on a clock whose days all have 86,400 seconds.
    pub fn from_count(count: Duration) -> Self {
        let nanos = count.nanos() + DAY_NANOS / 2;
        let time_of_day = Duration::from_nanos(nanos.rem_euclid(DAY_NANOS));
        Self { mjd: J2000_MJD + nanos.div_euclid(DAY_NANOS) as i64, time_of_day }
    }

    /// From a Julian Date in decimal, keeping every digit.
    pub fn from_julian_date(text: &str) -> Option<Self> {
        let (days, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), "0"));
        let days = i64::from(days.parse::<u32>().ok()?) - 2_451_545;
        let fraction = format!("0.{fraction}").parse().ok().filter(|fraction| *fraction <= 1.0).unwrap_or(f64::NAN);
        let count = Duration::from_whole_seconds(86_400 * days) + Duration::from_seconds(fraction * DAY);
        fraction.is_finite().then(|| Self::from_count(count))
    }

    fn count(self) -> Duration {
        Duration::from_nanos(i128::from(self.mjd - J2000_MJD) * DAY_NANOS - DAY_NANOS / 2) + self.time_of_day
    }

    /// Year, month and day, held within the years 1 to 9999.
    pub fn date(self) -> (i32, i32, i32) {
        let mjd = self.mjd.clamp(-678_575, 2_973_483) as f64;
        let (year, month, day, _) = sofars::cal::jd2cal(2_400_000.5, mjd).expect("within SOFA's calendar");
        (year, month, day)
    }

    /// TAI − UTC when a UTC clock reads this.
    pub fn leap_offset(self) -> Duration {
        let (year, month, day) = self.date();
        let fraction = (self.time_of_day.seconds() / DAY).clamp(0.0, 1.0);
        Duration::from_seconds(sofars::ts::dat(year, month, day, fraction).expect("a valid date"))
    }

    pub fn instant(self, scale: Scale) -> Instant {
        let tt = match scale {
            Scale::Tdb => return Instant::after_j2000(self.count()),
            Scale::Tt => self.count(),
            Scale::Tai => self.count() + TT_MINUS_TAI,
            Scale::Gps => self.count() + TAI_MINUS_GPS + TT_MINUS_TAI,
            Scale::Utc => self.count() + self.leap_offset() + TT_MINUS_TAI,
        };
        Instant::after_j2000(tt + tdb_minus_tt(tt))
    }

    fn next_midnight(self) -> Self {
        Self { mjd: self.mjd + 1, time_of_day: Duration::ZERO }
    }
}

/// The leading terms of Fairhead and Bretagnon's series (USNO Circular 179, eq. 2.6): good to 10 µs.
fn tdb_minus_tt(since_j2000: Duration) -> Duration {
    let t = since_j2000.seconds() / JULIAN_CENTURY;
    Duration::from_seconds(
        1.657e-3 * sin(628.3076 * t + 6.2401)
            + 22e-6 * sin(575.3385 * t + 4.2970)
            + 14e-6 * sin(1256.6152 * t + 6.1969)
            + 5e-6 * sin(606.9777 * t + 4.0212)
            + 5e-6 * sin(52.9691 * t + 0.4444)
            + 2e-6 * sin(21.3299 * t + 5.5431)
            + 10e-6 * t * sin(628.3076 * t + 4.2490),
    )
}

impl Instant {
    pub fn reading(self, scale: Scale) -> Reading {
        let tdb = self.since_j2000();
        let tt = tdb - tdb_minus_tt(tdb - tdb_minus_tt(tdb));
        let tai = tt - TT_MINUS_TAI;
        Reading::from_count(match scale {
            Scale::Tdb => tdb,
            Scale::Tt => tt,
            Scale::Tai => tai,
            Scale::Gps => tai - TAI_MINUS_GPS,
            Scale::Utc => return utc_reading(tai),
        })
    }

    /// ISO 8601 without a scale, such as `2027-03-01T12:00:00.000`, rounded to `decimals` (9 at most).
    pub fn iso(self, scale: Scale, decimals: u32) -> String {
        let unit = 10_i128.pow(9 - decimals.min(9));
        let reading = (self + Duration::from_nanos(unit / 2)).reading(scale);
        let (year, month, day) = reading.date();
        let nanos = reading.time_of_day.nanos();
        let minutes = (nanos / (60 * NANOS)).min(24 * 60 - 1);
        let nanos = nanos - minutes * 60 * NANOS;
        let whole =
            format!("{year:04}-{month:02}-{day:02}T{:02}:{:02}:{:02}", minutes / 60, minutes % 60, nanos / NANOS);
        match decimals.min(9) as usize {
            0 => whole,
            width => format!("{whole}.{:0width$}", nanos % NANOS / unit),
        }
    }

    /// Reads a date, taking it in `default` if it names no scale.
    ///
    /// The date is `2027-03-01`, `2027/03/01`, `2027-Mar-01` or `2027-060`; a time may follow after
    /// `T` or a space, then a scale, `Z` or an offset such as `+02:00`. `JD 2461466.0` is read too.
    pub fn parse_in(text: &str, default: Scale) -> Result<Self, String> {
        let malformed = || format!("\"{}\" is not a date; write it like \"2027-03-01T12:00:00 UTC\"", text.trim());
        let text = text.trim();
        let (written, scale) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
        if written.is_empty() {
            return Err(malformed());
        }
        let scale = if scale.is_empty() { default } else { scale.parse()? };
        let written = written.trim_end().to_ascii_lowercase();
        if let Some(julian) = written.strip_prefix("jd") {
            return Ok(Reading::from_julian_date(julian).ok_or_else(malformed)?.instant(scale));
        }
        let reading = parse_reading(&written).ok_or_else(malformed)?;
        let instant = reading.instant(scale);
        if reading.time_of_day.nanos() >= DAY_NANOS && instant >= reading.next_midnight().instant(scale) {
            return Err(format!("\"{text}\" names a leap second, but that {scale} day had none"));
        }
        Ok(instant)
    }
}

fn utc_reading(tai: Duration) -> Reading {
    let mut reading = Reading { time_of_day: Duration::ZERO, ..Reading::from_count(tai) };
    if tai < reading.count() + reading.leap_offset() {
        reading.mjd -= 1;
    }
    let midnight = reading.count();
    // Before 1972 the offset drifted through the day, so it is found in two passes.
    for _ in 0..2 {
        reading.time_of_day = tai - midnight - reading.leap_offset();
    }
    reading
}

fn parse_reading(text: &str) -> Option<Reading> {
    let digit_before = |at: usize| text[..at].ends_with(|c: char| c.is_ascii_digit());
    let gap = text.match_indices(['t', ' ']).map(|(at, _)| at).find(|&at| digit_before(at));
    let (date, time) = gap.map_or((text, ""), |at| (&text[..at], text[at + 1..].trim()));
    let mut reading = parse_date(date)?;
    if time.is_empty() {
        return Some(reading);
    }
    let (time, zone) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    let mut fields = time.trim().splitn(3, ':');
    let hour = fields.next()?.parse::<u8>().ok().filter(|hour| *hour < 24)?;
    let minute = fields.next()?.parse::<u8>().ok().filter(|minute| *minute < 60)?;
    let second = Duration::parse_seconds(fields.next().unwrap_or("0"))?;
    let minutes = 60 * i64::from(hour) + i64::from(minute) - zone_minutes(zone)?;
    reading.mjd += minutes.div_euclid(24 * 60);
    let minutes = minutes.rem_euclid(24 * 60);
    reading.time_of_day = Duration::from_whole_seconds(60 * minutes) + second;
    let longest_minute = if minutes == 24 * 60 - 1 { 61 } else { 60 };
    (second < Duration::from_whole_seconds(longest_minute)).then_some(reading)
}

fn zone_minutes(zone: &str) -> Option<i64> {
    let Some((sign, digits)) = zone.split_at_checked(1) else { return Some(0) };
    let digits = digits.replace(':', "");
    let (hours, minutes) = digits.split_at_checked(2)?;
    let minutes = if minutes.is_empty() { 0 } else { minutes.parse::<u8>().ok().filter(|m| *m < 60)? };
    let size = 60 * i64::from(hours.parse::<u8>().ok().filter(|h| *h < 24)?) + i64::from(minutes);
    Some(if sign == "-" { -size } else { size })
}

fn parse_date(text: &str) -> Option<Reading> {
    let fields: Vec<&str> = text.split(['-', '/']).collect();
    // The year must come first: 01/02/2027 means different days in different countries.
    let year = fields[0].parse().ok().filter(|_| fields[0].len() == 4)?;
    match fields[1..] {
        [month, day] => {
            let by_name = MONTHS.iter().position(|name| *name == month).map(|index| index as i32 + 1);
            Reading::midnight(year, by_name.or_else(|| month.parse().ok())?, day.parse().ok()?)
        }
        [day_of_year] if day_of_year.len() == 3 => {
            let first = Reading::midnight(year, 1, 1)?;
            let reading = Reading { mjd: first.mjd + day_of_year.parse::<i64>().ok()? - 1, ..first };
            (reading.date().0 == year).then_some(reading)
        }
        _ => None,
    }
}

/// A date with no scale is UTC.
impl FromStr for Instant {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse_in(text, Scale::Utc)
    }
}

/// UTC, to the second unless a precision is given.
impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} UTC", self.iso(Scale::Utc, f.precision().unwrap_or(0) as u32).replace('T', " "))
    }
}
