//! Quantities typed with their unit, such as `"200 km"`, read into metres, seconds, kilograms and
//! radians.

use crate::unknown;
use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::f64::consts::PI;
use std::fmt;
use std::str::FromStr;

/// A kind of quantity and the units in which it may be written.
pub struct Dimension {
    name: &'static str,
    example: &'static str,
    /// Spellings separated by spaces, the usual one first, and the unit's size in SI.
    units: &'static [(&'static str, f64)],
}

impl Dimension {
    /// Reads a number and its unit. Several may follow one another, as in `1 h 30 min`.
    pub fn parse(&self, text: &str) -> Result<f64, String> {
        let text = text.trim();
        let plain = text.replace('−', "-");
        let (sign, mut rest) = match plain.strip_prefix('-') {
            Some(rest) => (-1.0, rest),
            None => (1.0, plain.strip_prefix('+').unwrap_or(&plain)),
        };
        let mut total = 0.0;
        loop {
            let (number, after) = leading_number(rest.trim_start()).ok_or_else(|| self.malformed(text))?;
            if after.starts_with(',') {
                return Err(format!(
                    "\"{text}\" has a comma, which could mark thousands or decimals; write it like \"{}\"",
                    self.example
                ));
            }
            let (unit, after) = self.leading_unit(after.trim_start());
            total += number * self.size_of(unit, text)?;
            rest = after;
            if rest.trim().is_empty() {
                return if total.is_finite() { Ok(sign * total) } else { Err(self.malformed(text)) };
            }
        }
    }

    /// Splits off a unit, which ends where the next number starts unless the digit is its own.
    fn leading_unit<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let end = text.find(|c: char| c.is_ascii_digit());
        match end {
            Some(end) if self.find(text).is_none() => (text[..end].trim_end(), &text[end..]),
            _ => (text, ""),
        }
    }

    fn find(&self, unit: &str) -> Option<f64> {
        let spelt = |spellings: &str| spellings.split(' ').any(|s| s.eq_ignore_ascii_case(unit));
        self.units.iter().find(|(spellings, _)| spelt(spellings)).map(|&(_, size)| size)
    }

    fn size_of(&self, unit: &str, text: &str) -> Result<f64, String> {
        if unit.is_empty() {
            return Err(self.missing_unit(text));
        }
        self.find(unit).ok_or_else(|| {
            let usual = self.units.iter().filter_map(|(spellings, _)| spellings.split(' ').next());
            unknown(&format!("unit of {}", self.name), unit, usual)
        })
    }

    fn missing_unit(&self, number: impl fmt::Display) -> String {
        format!("the {} {number} has no unit; write it like \"{}\"", self.name, self.example)
    }

    fn malformed(&self, text: &str) -> String {
        format!("\"{text}\" is not a finite {}; write it like \"{}\"", self.name, self.example)
    }
}

fn leading_number(text: &str) -> Option<(f64, &str)> {
    let longest = text.find(|c: char| !c.is_ascii_digit() && !".eE+-".contains(c)).unwrap_or(text.len());
    let unsigned = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let parsed = |end: usize| Some((text[..end].parse().ok()?, &text[end..]));
    (1..=longest.min(64)).rev().find_map(parsed).filter(|_| unsigned)
}

impl Visitor<'_> for &Dimension {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {} such as \"{}\"", self.name, self.example)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        self.parse(text).map_err(E::custom)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<f64, E> {
        Err(E::custom(self.missing_unit(number)))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<f64, E> {
        self.visit_str(&number.to_string())
    }
}

macro_rules! quantities {
    ($($type:ident $name:literal $example:literal [$($unit:expr),+];)+) => {$(
        #[doc = concat!("A ", $name, " in SI units, written like `\"", $example, "\"`.")]
        #[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
        pub struct $type(pub f64);

        impl $type {
            pub const DIMENSION: Dimension = Dimension { name: $name, example: $example, units: &[$($unit),+] };
        }

        impl FromStr for $type {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                Self::DIMENSION.parse(text).map(Self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(&Self::DIMENSION).map(Self)
            }
        }
    )+};
}

/// The astronomical unit in metres (IAU 2012).
pub const AU: f64 = 149_597_870_700.0;

quantities! {
    Length "length" "200 km" [
        ("m metre metres meter meters", 1.0), ("km kilometre kilometres kilometer kilometers", 1e3),
        ("cm", 1e-2), ("mm", 1e-3), ("au", AU), ("ft", 0.3048), ("nmi", 1852.0)
    ];
    Time "time" "90 min" [
        ("s sec secs second seconds", 1.0), ("ms", 1e-3), ("min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0), ("d day days", 86_400.0), ("w week weeks", 604_800.0),
        ("y yr year years", 31_557_600.0)
    ];
    Speed "speed" "100 m/s" [("m/s", 1.0), ("km/s", 1e3), ("cm/s", 1e-2), ("mm/s", 1e-3), ("km/h", 1.0 / 3.6), ("ft/s", 0.3048)];
    Acceleration "acceleration" "4 g" [("m/s2 m/s^2 m/s²", 1.0), ("g", 9.806_65)];
    Angle "angle" "28.6 deg" [("deg ° degree degrees", PI / 180.0), ("rad radian radians", 1.0)];
    AngularRate "rate of turn" "2 deg/s" [("deg/s °/s", PI / 180.0), ("rad/s", 1.0), ("rpm", PI / 30.0)];
    Mass "mass" "470 kg" [("kg", 1.0), ("t tonne tonnes", 1e3), ("g", 1e-3), ("lb", 0.453_592_37)];
    Force "force" "914 kN" [("N", 1.0), ("kN", 1e3), ("lbf", 4.448_221_615_260_5)];
    Torque "torque" "200 Nm" [("Nm N·m N*m", 1.0), ("kNm kN·m kN*m", 1e3)];
    Pressure "pressure" "101.325 kPa" [("Pa", 1.0), ("kPa", 1e3), ("bar", 1e5)];
    Area "area" "20 m2" [("m2 m^2 m²", 1.0)];
    Density "density" "810 kg/m3" [("kg/m3 kg/m^3 kg/m³", 1.0)];
    SurfaceDensity "mass per area" "12 kg/m2" [("kg/m2 kg/m^2 kg/m²", 1.0)];
    Temperature "temperature" "1100 K" [("K", 1.0)];
    Power "power" "500 W" [("W", 1.0), ("kW", 1e3)];
    Energy "energy" "2 kWh" [("Wh", 3.6e3), ("kWh", 3.6e6), ("J", 1.0), ("kJ", 1e3)];
    Share "share" "50 %" [("%", 0.01)];
}

/// A bare number that is neither NaN nor infinite, for keys whose name gives the unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Finite(pub f64);

impl<'de> Deserialize<'de> for Finite {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            number if number.is_finite() => Ok(Self(number)),
            number => Err(D::Error::custom(format!("{number} is not a finite number"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_mean_the_same() {
        for text in ["90min", "90 min", " 1.5 H ", "1 h 30 min", "1h30min", "5.4e3 s", "+5400 seconds"] {
            assert_eq!(text.parse(), Ok(Time(5400.0)), "{text}");
        }
        assert_eq!("−2 km".parse(), Ok(Length(-2000.0)));
        assert_eq!("3 m/s2".parse(), Ok(Acceleration(3.0)));
        assert_eq!("180°".parse(), Ok(Angle(PI)));
    }

    #[test]
    fn what_is_not_a_quantity_is_refused_with_the_cause() {
        let cause = |text: &str| text.parse::<Length>().unwrap_err();
        assert!(cause("200").contains("no unit"));
        assert!(cause("200 kg").contains("unknown unit of length \"kg\""));
        assert!(cause("1,200 km").contains("comma"));
        assert!(cause("1 200 km").contains("no unit"));
        for text in ["NaN km", "inf m", "1e999 m", "", "km", "--1 m"] {
            assert!(cause(text).contains("not a finite length"), "{text}");
        }
    }
}
