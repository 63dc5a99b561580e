use nalgebra::Matrix3;
use worldline_orbit::calendar::Scale;
use worldline_orbit::time::DAY;
use worldline_orbit::{Duration, Instant, Orientation, Vector, earth_rotation};
use worldline_testing::{Row, table};

const RADIUS: f64 = 6_378_137.0;

fn error_at_the_equator(found: Orientation, row: &Row) -> f64 {
    let truth = Matrix3::from_row_slice(&row.numbers(["m11", "m12", "m13", "m21", "m22", "m23", "m31", "m32", "m33"]));
    let residual = truth * found.inertial_from_fixed.0.to_rotation_matrix().matrix();
    RADIUS * (residual - Matrix3::identity()).norm() / 2.0_f64.sqrt()
}

#[test]
fn earth_is_turned_as_the_iers_observed() {
    for row in table("orientation_earth_itrs") {
        let instant = Instant::from_tdb_seconds(row.number("tdb_s"));
        let utc = instant.reading(Scale::Utc).instant(Scale::Tdb).since_j2000();
        let ut1 = utc + Duration::from_seconds(row.number("ut1_minus_utc_s"));
        let given = error_at_the_equator(earth_rotation::orientation_given_ut1(instant, ut1), &row);
        let own = error_at_the_equator(earth_rotation::orientation(instant), &row);
        assert!(given < 25.0 && own < 450.0, "{instant}: {given} m given UT1, {own} m without");
    }
}

#[test]
fn the_cut_series_stays_with_the_full_one_from_1950_to_2100() {
    for days in (-18_262..36_525).step_by(41).map(f64::from) {
        let (x, y, _) = sofars::pnp::xys06a(2_451_545.0, days);
        let pole = earth_rotation::orientation(Instant::from_tdb_seconds(days * DAY)).north_pole();
        let error = RADIUS * pole.angle_to(Vector::new(x, y, (1.0 - x * x - y * y).sqrt()));
        assert!(error < 1.5, "{error} m on day {days}");
    }
}
