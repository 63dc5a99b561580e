//! Quantities as a pilot reads them.

use worldline_input::quantity::AU;
use worldline_orbit::calendar::Scale;
use worldline_orbit::{BodyId, Instant};
use worldline_planet::{Body, Place, System};
use worldline_sim::PatchEnd;

/// Such as `−12,345.6`.
pub fn number(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut text = String::from(if value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) { "−" } else { "" });
    for (at, digit) in digits.char_indices() {
        text.extend((at > 0 && at < whole && (whole - at).is_multiple_of(3)).then_some(','));
        text.push(digit);
    }
    text
}

pub fn distance(metres: f64) -> String {
    match metres.abs() {
        ..1e4 => format!("{} m", number(metres, 0)),
        ..1e6 => format!("{} km", number(metres / 1e3, 1)),
        ..1e10 => format!("{} km", number(metres / 1e3, 0)),
        _ => format!("{} au", number(metres / AU, 3)),
    }
}

pub fn speed(metres_per_second: f64) -> String {
    format!("{} m/s", number(metres_per_second, usize::from(metres_per_second.abs() < 100.0)))
}

/// In its two largest units.
pub fn span(seconds: f64) -> String {
    let whole = seconds.max(0.0).round() as u64;
    let (days, hours, minutes) = (whole / 86_400, whole / 3600 % 24, whole / 60 % 60);
    match whole {
        0..60 => format!("{whole} s"),
        60..3600 => format!("{minutes} min {:02} s", whole % 60),
        3600..86_400 => format!("{hours} h {minutes:02} min"),
        _ => format!("{} d {hours} h", number(days as f64, 0)),
    }
}

/// In its largest unit.
pub fn rough_span(seconds: f64) -> String {
    let units = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{} {unit}", number(seconds / size, 0))
}

/// To the second, as it could be typed.
pub fn date(instant: Instant) -> String {
    format!("{} UTC", instant.iso(Scale::Utc, 0).replace('T', " "))
}

pub fn day(instant: Instant) -> String {
    date(instant).split(' ').take(1).collect()
}

pub fn place(place: Place) -> String {
    let angle = |radians: f64, sides: [char; 2]| {
        format!("{:.1}° {}", radians.abs().to_degrees(), sides[usize::from(radians < 0.0)])
    };
    format!("{} {}", angle(place.latitude, ['N', 'S']), angle(place.longitude, ['E', 'W']))
}

/// As a label, with no "the".
pub fn body(body: &Body) -> String {
    capitalised(body.title.trim_start_matches("the "))
}

/// What a craft does at the end of a coast about `center`, if anything.
pub fn meeting(system: &System, center: BodyId, end: PatchEnd) -> Option<String> {
    Some(match end {
        PatchEnd::Encounter(body) => format!("meets {}", system.body(body).title),
        PatchEnd::Escape(_) => format!("leaves {}", system.body(center).title),
        PatchEnd::AtmosphereEntry => "enters the atmosphere".into(),
        PatchEnd::Impact => "hits the ground".into(),
        PatchEnd::Horizon => return None,
    })
}

/// A name from a file, as a label.
pub fn title(name: &str) -> String {
    capitalised(&name.replace(['-', '_'], " "))
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn mass(kilograms: f64) -> String {
    match kilograms {
        ..1e3 => format!("{} kg", number(kilograms, 0)),
        _ => format!("{} t", number(kilograms / 1e3, 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_never_a_negative_zero() {
        assert_eq!([number(-1234567.89, 1), number(999.96, 1), number(-0.04, 1)], ["−1,234,567.9", "1,000.0", "0.0"]);
        assert_eq!([span(59.6), span(3725.0), distance(200_049.0)], ["1 min 00 s", "1 h 02 min", "200.0 km"]);
    }
}
