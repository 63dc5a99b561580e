use worldline_orbit::calendar::Scale;
use worldline_orbit::{Duration, Instant};
use worldline_testing::{assert_near, table};

fn date(text: &str) -> Instant {
    text.parse().unwrap()
}

#[test]
fn utc_converts_as_erfa_does_and_prints_back() {
    for row in table("time_scales") {
        let instant = date(row.text("utc_iso"));
        assert_near(instant.tdb_seconds(), row.number("tdb_erfa_s"), 50e-6);
        assert_eq!(instant.iso(Scale::Utc, 3), row.text("utc_iso"));
    }
}

#[test]
fn a_minute_with_a_leap_second_has_a_second_60() {
    let later = date("2016-12-31 23:59:00 UTC") + Duration::from_whole_seconds(60);
    assert_eq!(later.to_string(), "2016-12-31 23:59:60 UTC");
    assert!("2017-12-31 23:59:60".parse::<Instant>().unwrap_err().contains("had none"));
}

#[test]
fn utc_drifted_before_1972() {
    // TAI − UTC = 4.21317 + (MJD − 39126) × 0.002592 s (IERS), on the day that Apollo 11 left.
    assert_near(date("1969-07-16T13:32:00").seconds_since(date("1969-07-16T13:32:00 TAI")), 7.5635, 1e-4);
    assert_eq!(format!("{:.6}", date("1969-07-16T13:32:00")), "1969-07-16 13:32:00.000000 UTC");
}

#[test]
fn the_usual_spellings_of_a_date_agree() {
    let spellings = [
        "2027-10-01 12:00",
        "2027-10-01t12:00:00z",
        "2027/10/1 12:00:00.0 utc",
        "2027-Oct-01 12:00",
        "2027-274T12:00:00",
        "2027-10-01T14:30:00+02:30",
        "JD 2461680.0",
    ];
    for text in spellings {
        assert_eq!(date(text), date("2027-10-01T12:00:00 UTC"), "{text}");
    }
    assert_eq!(date("2000-01-01T12:00:00 TDB"), Instant::J2000);
}

#[test]
fn what_is_not_a_date_is_refused() {
    for text in [
        "",
        "soon",
        "01/02/2027",
        "2027-02-30",
        "2027-13-01",
        "2027-366",
        "2027-03-01 25:00",
        "2027-03-01 12:00:60",
        "2027-03-01 12:00 PST",
        "JD nan",
    ] {
        assert!(text.parse::<Instant>().is_err(), "{text}");
    }
}

#[test]
fn decimal_seconds_keep_every_nanosecond() {
    let nanos = |text| Duration::parse_seconds(text).map(Duration::nanos);
    assert_eq!(nanos("3155716800.1234567894"), Some(3_155_716_800_123_456_789));
    assert_eq!(nanos("-1.5E+3"), Some(-1_500_000_000_000));
    assert_eq!(nanos("2.6e-9"), Some(3));
    assert_eq!(nanos("NaN"), None);
}
