//! JPL Horizons tables of vectors or of osculating elements: labelled, bare or CSV.

mod header;

use crate::read::number;
use crate::segment::{Heading, Method};
use crate::{Format, Record, Trajectory};
use header::Header;
use worldline_input::Problem;
use worldline_orbit::calendar::Reading;
use worldline_orbit::{Duration, Elements, State, Vector};

const VECTOR_COLUMNS: [&str; 6] = ["X", "Y", "Z", "VX", "VY", "VZ"];
const ELEMENT_COLUMNS: [&str; 6] = ["QR", "EC", "IN", "OM", "W", "TA"];
/// A Julian Date with nine decimals is rounded by up to this many nanoseconds.
const DATE_ROUNDING: i128 = 43_200;

/// A line's number and text.
type Line<'a> = (usize, &'a str);

/// What the Horizons API answers when asked for JSON.
pub fn read_json(file: &str, text: &str) -> Result<Trajectory, Problem> {
    let answer: serde_json::Value = serde_json::from_str(text)
        .map_err(|error| Problem::on_line(file, error.line(), format!("this is not valid JSON: {error}")))?;
    match (answer["error"].as_str(), answer["result"].as_str()) {
        (Some(error), _) => Err(Problem::in_file(file, format!("Horizons answered with an error: {}", error.trim()))),
        (None, Some(table)) => read(&format!("{file} (in \"result\")"), table),
        (None, None) => Err(Problem::in_file(file, "this JSON has no \"result\", so it is not from the Horizons API")),
    }
}

pub fn read(file: &str, text: &str) -> Result<Trajectory, Problem> {
    // A spreadsheet pads every line with commas, and quotes some.
    let bare = text.lines().map(|line| line.trim_matches(|c: char| c == ',' || c == '"' || c.is_whitespace()));
    let lines: Vec<Line> = (1..).zip(bare).filter(|(_, line)| !line.is_empty()).collect();
    let marker =
        |name: &str, from: usize| Some(from + lines[from..].iter().position(|(_, line)| line.ends_with(name))?);
    let refuse = |line: usize, cause: &str| Problem::on_line(file, line, cause);
    let last_line = lines.last().map_or(1, |line| line.0);

    let start =
        marker("$$SOE", 0).ok_or_else(|| refuse(last_line, "there is no table: the marker $$SOE is missing"))?;
    let header = Header::read(file, &lines[..start], lines[start].0)?;
    let end = marker("$$EOE", start)
        .ok_or_else(|| refuse(last_line, "the end marker $$EOE is missing; the file is cut short"))?;
    if let Some(second) = marker("$$SOE", end) {
        return Err(refuse(lines[second].0, "a second table starts here; save each in a file of its own"));
    }
    let rows = &lines[start + 1..end];
    let Some(&(first_line, first)) = rows.first() else { return Err(refuse(lines[start].0, "the table has no rows")) };

    let (format, wanted) = match header.mu {
        Some(_) => (Format::HorizonsElements, ELEMENT_COLUMNS),
        None => (Format::HorizonsVectors, VECTOR_COLUMNS),
    };
    let has = |name: &&str| header.columns.iter().any(|column| column == name);
    let count = if header.mu.is_some() || wanted[3..].iter().any(has) { 6 } else { 3 };
    if let Some(missing) = wanted[..count].iter().find(|name| !has(name)) {
        return Err(refuse(
            first_line,
            &format!("the table has no column {missing}; ask Horizons for the state vector"),
        ));
    }
    let table = Table { file, header: &header, wanted: &wanted[..count] };
    let is_csv = first.contains(',');
    let same_record = |_: &Line, (_, next): &Line| !is_csv && !starts_record(next);
    let records = rows.chunk_by(same_record).map(|lines| table.record(lines, is_csv)).collect::<Result<Vec<_>, _>>()?;

    let method = if count == 6 { Method::USUAL } else { Method::WITHOUT_VELOCITY };
    let heading = Heading { center: header.center, frame: header.frame, scale: header.scale, method };
    Ok(Trajectory::new(file, format, header.target, heading.checked_segments(file, &records)?))
}

fn starts_record(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit()) && line.contains('=')
}

struct Table<'a> {
    file: &'a str,
    header: &'a Header,
    /// Three columns or six.
    wanted: &'a [&'a str],
}

impl Table<'_> {
    fn record(&self, lines: &[Line], is_csv: bool) -> Result<Record, Problem> {
        let (first_line, first) = lines[0];
        let refuse = |cause: String| Problem::on_line(self.file, first_line, cause);
        let mut values = [None; 6];
        let mut take = |line: usize, name: &str, text: &str| {
            if let Some(index) = self.wanted.iter().position(|wanted| *wanted == name) {
                let value = number(text.trim_matches('"'));
                let value = value.map_err(|cause| Problem::on_line(self.file, line, format!("{name}: {cause}")))?;
                if values[index].replace(value).is_some() {
                    return Err(Problem::on_line(
                        self.file,
                        line,
                        format!("{name} comes twice; a date line is missing"),
                    ));
                }
            }
            Ok(())
        };
        let mut columns = self.header.columns.iter();
        if is_csv {
            let cells = first.split(',').count();
            if cells != columns.len() {
                return Err(refuse(format!("this row has {cells} cells, but the table has {} columns", columns.len())));
            }
            first.split(',').zip(columns.by_ref()).try_for_each(|(cell, name)| take(first_line, name, cell))?;
        }
        let mut unlabelled = columns.skip_while(|name| **name != self.wanted[0] && **name != "EC");
        for &(line, text) in &lines[1..] {
            if text.contains('=') {
                for (before, after) in text.split('=').zip(text.split('=').skip(1)) {
                    let (name, value) = (before.split_whitespace().next_back(), after.split_whitespace().next());
                    take(line, name.unwrap_or_default(), value.unwrap_or_default())?;
                }
            } else {
                // A table with uncertainties opens each line with a label such as `XYZ   :`.
                let text = text.split_once(':').map_or(text, |(_, values)| values);
                text.split_whitespace().zip(unlabelled.by_ref()).try_for_each(|(cell, name)| take(line, name, cell))?;
            }
        }
        if let Some((name, _)) = self.wanted.iter().zip(values).find(|(_, value)| value.is_none()) {
            return Err(refuse(format!("this record has no {name}")));
        }

        let instant = date(first).map_err(refuse)?.instant(self.header.scale);
        let state = self.state(values.map(Option::unwrap_or_default));
        let state = state.ok_or_else(|| refuse("these elements describe no orbit".into()))?;
        Ok(Record { instant, state: self.header.frame.to_icrf(instant, state), line: Some(first_line) })
    }

    fn state(&self, [a, b, c, d, e, f]: [f64; 6]) -> Option<State> {
        let Header { length, time, mu, .. } = *self.header;
        let Some(mu) = mu else {
            return Some(State {
                position: Vector::new(a, b, c) * length,
                velocity: Vector::new(d, e, f) * (length / time),
            });
        };
        Some(Elements::new(a * length, b, [c, d, e, f].map(f64::to_radians))?.state(mu))
            .filter(|state| state.is_finite())
    }
}

/// The Julian Date that opens a record, unrounded where the calendar date shows a whole second.
fn date(line: &str) -> Result<Reading, String> {
    let mut fields = line.split([',', '=']).map(|field| field.trim_matches([' ', '"']));
    let julian = fields.next().unwrap_or_default();
    let reading = Reading::from_julian_date(julian).ok_or_else(|| format!("\"{julian}\" is not a Julian Date"))?;
    let whole = Duration::from_whole_seconds(libm::round(reading.time_of_day.seconds()) as i64);
    let shows_whole = fields.next().is_some_and(|calendar| calendar.contains(".0000"));
    let rounded = shows_whole && (reading.time_of_day - whole).nanos().abs() <= DATE_ROUNDING;
    Ok(if rounded { Reading { time_of_day: whole, ..reading } } else { reading })
}
