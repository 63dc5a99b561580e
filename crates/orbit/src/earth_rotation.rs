//! Earth's orientation: IAU 2006/2000 precession and nutation, and a continuous UT1.
//!
//! The series for the pole is cut to its terms above 0.01″ (IERS Conventions 2010, §5.5.4), which
//! keeps it within 0.05″, or 1.5 m. Polar motion, up to 18 m, cannot be predicted and is left out.

use crate::calendar::Reading;
use crate::time::{DAY, JULIAN_CENTURY};
use crate::{Duration, Instant, Orientation, Vector};
use libm::sincos;
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

const ARCSECOND: f64 = PI / 648_000.0;
/// How much more than one turn Earth makes in a day of UT1 (IERS Conventions 2010, eq. 5.15).
const EXTRA_TURN: f64 = 0.002_737_811_911_354_48;
/// Radians a second.
pub const RATE: f64 = TAU * (1.0 + EXTRA_TURN) / DAY;

/// With the built-in UT1.
pub fn orientation(instant: Instant) -> Orientation {
    orientation_given_ut1(instant, instant.since_j2000() - Duration::from_seconds(delta_t(instant)))
}

/// `ut1` counts from 2000-01-01 12:00:00 UT1.
pub fn orientation_given_ut1(instant: Instant, ut1: Duration) -> Orientation {
    let t = instant.tdb_seconds() / JULIAN_CENTURY;
    let (x, y) = pole(t);
    let z = (1.0 - x * x - y * y).sqrt();
    let cio_locator = -0.5 * x * y + (0.003_808_65 * t - 0.072_574 * t * t * t) * ARCSECOND;

    let (whole, fraction) = ut1.split();
    let time_of_day = (whole as i64 % 86_400) as f64 + fraction;
    let turns = 0.779_057_273_264 + time_of_day / DAY + EXTRA_TURN * (whole + fraction) / DAY;
    let rotation_angle = TAU * (turns - (turns as i64) as f64);

    let tilt = UnitQuaternion::new_normalize(Quaternion::new(1.0 + z, -y, x, 0.0));
    let spin = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), rotation_angle - cio_locator);
    Orientation { inertial_from_fixed: (tilt * spin).into(), angular_velocity: Vector::new(x, y, z) * RATE }
}

/// The x and y of the celestial intermediate pole, `t` Julian centuries from J2000.
fn pole(t: f64) -> (f64, f64) {
    // Each argument is a point on the unit circle, so that sums of arguments need no more sines.
    type Phase = (f64, f64);
    let phase = |at_j2000: f64, rate: f64| sincos(at_j2000 + rate * t);
    let sum = |a: Phase, b: Phase| (a.0 * b.1 + a.1 * b.0, a.1 * b.1 - a.0 * b.0);
    let node = phase(2.182_439_197, -33.757_045_954);
    let sun = phase(3.506_940_686, 1_256.663_930_738);
    let moon = phase(1.337_503_249, 16_799.418_221_925);
    let sun_anomaly = phase(6.240_060_127, 628.301_955_171);
    let moon_anomaly = phase(2.355_555_744, 8_328.691_425_719);
    let terms = [
        (node, -6.844_318, 9.205_236),
        (sun, -0.523_908, 0.573_033),
        (moon, -0.090_552, 0.097_847),
        (sum(node, node), 0.082_169, -0.089_618),
        (sun_anomaly, 0.058_707, 0.007_387),
        (moon_anomaly, 0.028_288, -0.000_675),
        (sum(sun, sun_anomaly), -0.020_558, 0.022_438),
        (sum(moon, (-node.0, node.1)), -0.015_407, 0.020_070),
        (sum(moon, moon_anomaly), -0.011_992, 0.012_903),
    ];
    let mut x = -0.016_617 + t * (2_004.191_898 + t * (-0.429_782_9 - t * 0.198_618_34));
    let mut y = -0.006_951 + t * (-0.025_896 + t * (-22.407_274_7 + t * (0.001_900_59 + t * 0.001_112_526)));
    x += t * (0.205_833 * node.1 + 0.012_814 * sun.1);
    y += t * (0.153_042 * node.0 + 0.011_714 * sun.0);
    for ((sine, cosine), in_x, in_y) in terms {
        x += in_x * sine;
        y += in_y * cosine;
    }
    (x * ARCSECOND, y * ARCSECOND)
}

/// Points of TT − UT1 against TDB seconds. A leap second is put in when UT1 is about half a second
/// behind UTC, so each gives one point; the others are observed values.
static DELTA_T: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| {
    let first_of = |year, month| Reading::midnight(year, month, 1).expect("a real date");
    let point = |day: Reading, value| (day.instant(crate::calendar::Scale::Tdb).tdb_seconds(), value);
    let observed = [
        (1900, -2.7),
        (1920, 21.2),
        (1940, 24.3),
        (1950, 29.15),
        (1955, 31.07),
        (1960, 33.15),
        (1963, 34.47),
        (1966, 36.54),
        (1969, 39.2),
        (1972, 42.23),
    ];
    let mut points: Vec<_> = observed.map(|(year, value)| point(first_of(year, 1), value)).into();
    for day in (1972..=2017).flat_map(|year| [first_of(year, 1), first_of(year, 7)]).skip(1) {
        if day.leap_offset() > (Reading { mjd: day.mjd - 1, ..day }).leap_offset() {
            points.push(point(day, 32.184 + day.leap_offset().seconds() - 0.5));
        }
    }
    points.push(point(first_of(2019, 1), 69.184));
    points
});

/// TT − UT1 in seconds. After 2019 it is held where UT1 equals UTC.
fn delta_t(instant: Instant) -> f64 {
    let (points, t) = (&*DELTA_T, instant.tdb_seconds());
    let next = points.partition_point(|point| point.0 < t).clamp(1, points.len() - 1);
    let ((t0, before), (t1, after)) = (points[next - 1], points[next]);
    before + (after - before) * ((t - t0) / (t1 - t0)).clamp(0.0, 1.0)
}
