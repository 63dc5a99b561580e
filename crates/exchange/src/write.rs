//! Writing trajectories for other tools: in kilometres, ICRF axes and TDB.

use crate::oem::NO_ID;
use crate::{Object, Trajectory};
use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};
use worldline_orbit::calendar::Scale;
use worldline_orbit::{Duration, Instant};

pub const STATE_COLUMNS: [&str; 6] = ["x_km", "y_km", "z_km", "vx_km_s", "vy_km_s", "vz_km_s"];
/// From 1970-01-01 to 2000-01-01 12:00, in days of 86,400 s.
const UNIX_J2000: i64 = 946_728_000;
/// A KVN line holds 254 characters.
const LONGEST_NAME: usize = 200;

/// One row for each record: `tdb_s` and the state. `center` follows if there is more than one, and
/// `object` likewise. Velocities that the file did not have stay empty.
pub fn write_csv(out: impl Write, trajectories: &[Trajectory]) -> io::Result<()> {
    let centers: Vec<&Object> = trajectories.iter().flat_map(|t| &t.segments).map(|segment| &segment.center).collect();
    let several = trajectories.len() > 1;
    let extras = if several { 2 } else { usize::from(centers.windows(2).any(|pair| pair[0] != pair[1])) };
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    csv.write_record(["tdb_s"].iter().chain(&STATE_COLUMNS).chain(&["center", "object"][..extras]))
        .map_err(unwrapped)?;
    for trajectory in trajectories {
        for segment in &trajectory.segments {
            let names = [&segment.center.name, &trajectory.target.name].map(|name| harmless_cell(name));
            for record in segment.records().iter() {
                let [x, y, z, rates @ ..] = record.state.to_km();
                let rates = rates.map(|rate| segment.has_velocity.then_some(rate));
                csv.serialize((exact_seconds(record.instant), x, y, z, rates, &names[..extras])).map_err(unwrapped)?;
            }
        }
    }
    csv.flush()
}

/// Text that a spreadsheet will not take for a formula.
pub fn harmless_cell(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<i64>().is_err();
    if is_formula { format!("'{text}") } else { text }
}

/// A CCSDS OEM 2.0 in KVN. Fails before writing anything if there are no states, or no velocities.
pub fn write_oem(out: impl Write, trajectory: &Trajectory) -> io::Result<()> {
    let Trajectory { target, segments, .. } = trajectory;
    if segments.is_empty() || segments.iter().any(|segment| !segment.has_velocity) {
        let problem = trajectory.problem("an OEM needs positions and velocities, and there are no velocities");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
    }
    let mut out = io::BufWriter::new(out);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64);
    // Unix time has no leap seconds, and so counts as TDB does.
    let created = Instant::after_j2000(Duration::from_whole_seconds(now - UNIX_J2000)).iso(Scale::Tdb, 0);
    writeln!(out, "CCSDS_OEM_VERS = 2.0\nCREATION_DATE = {created}\nORIGINATOR = Worldline")?;
    let id = target.labels().nth(1).unwrap_or(NO_ID.into());
    let date = |instant: Instant| instant.iso(Scale::Tdb, 9);
    for segment in segments {
        let mut records = segment.records().into_owned();
        records.dedup_by_key(|record| record.instant);
        let (start, stop) = (date(records[0].instant), date(records[records.len() - 1].instant));
        writeln!(out, "\nMETA_START\nOBJECT_NAME = {}\nOBJECT_ID = {}", kvn_value(&target.name), kvn_value(&id))?;
        writeln!(out, "CENTER_NAME = {}", kvn_value(&segment.center.name).to_uppercase())?;
        writeln!(out, "REF_FRAME = ICRF\nTIME_SYSTEM = TDB\nSTART_TIME = {start}\nSTOP_TIME = {stop}\nMETA_STOP\n")?;
        for (key, value) in trajectory.build.clone().fields() {
            value.map_or(Ok(()), |value| writeln!(out, "COMMENT {key}={value}"))?;
        }
        for record in &records {
            let [x, y, z, vx, vy, vz] = record.state.to_km();
            // The standard allows 16 digits.
            writeln!(out, "{} {x:.15e} {y:.15e} {z:.15e} {vx:.15e} {vy:.15e} {vz:.15e}", date(record.instant))?;
        }
    }
    out.flush()
}

/// A name as one line of printable ASCII that no reader takes for a key, a value or a unit.
fn kvn_value(name: &str) -> String {
    let plain = |c: char| if (c == ' ' || c.is_ascii_graphic()) && !"=[]".contains(c) { c } else { '_' };
    let name: String = name.trim().chars().take(LONGEST_NAME).map(plain).collect();
    if name.is_empty() { "UNNAMED".into() } else { name }
}

/// Every nanosecond, which an `f64` would round.
fn exact_seconds(instant: Instant) -> String {
    let nanos = instant.since_j2000().nanos();
    let (sign, size) = (if nanos < 0 { "-" } else { "" }, nanos.unsigned_abs());
    let fraction = format!("{:09}", size % 1_000_000_000);
    format!("{sign}{}.{:0<1}", size / 1_000_000_000, fraction.trim_end_matches('0'))
}

/// The I/O error inside, so that a caller can tell a closed pipe.
fn unwrapped(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
