//! Many cases at once: a CSV file in, and one CSV row for each case out, in order.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use worldline_exchange::with_line_feeds;
use worldline_input::{Problem, Problems, read_text};
use worldline_orbit::{BodyId, Duration, Instant, State, Vector};

const DELIMITERS: [u8; 3] = *b",;\t";
const MOST_PROBLEMS: usize = 10;
pub const START_COLUMNS: [&str; 6] = ["x0_km", "y0_km", "z0_km", "vx0_km_s", "vy0_km_s", "vz0_km_s"];

/// One row of the input.
pub struct Case<'a> {
    header: &'a [String],
    cells: &'a csv::StringRecord,
}

impl Case<'_> {
    /// Empty for a column that the file does not have.
    pub fn text(&self, column: &str) -> &str {
        self.header.iter().position(|name| name == column).and_then(|at| self.cells.get(at)).unwrap_or_default().trim()
    }

    pub fn refuse(&self, column: &str, wanted: &str) -> String {
        match self.text(column) {
            "" => format!("{column} is empty; expected {wanted}"),
            text if text.contains(',') => format!("{column} is \"{text}\"; expected {wanted}, with no comma"),
            text => format!("{column} is \"{text}\"; expected {wanted}"),
        }
    }

    pub fn number(&self, column: &str) -> Result<f64, String> {
        let number = self.text(column).parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.refuse(column, "a finite number"))
    }

    /// Spreadsheets and data frames write `399.0` too.
    pub fn whole<T: TryFrom<i64>>(&self, column: &str) -> Result<T, String> {
        let number = self.number(column).ok().filter(|number| number.fract() == 0.0);
        number
            .and_then(|number| T::try_from(number as i64).ok())
            .ok_or_else(|| self.refuse(column, "a whole number in range"))
    }

    pub fn body(&self, column: &str) -> Result<BodyId, String> {
        self.whole(column).map(BodyId)
    }

    /// To the nanosecond, without passing through an `f64`.
    pub fn duration(&self, column: &str) -> Result<Duration, String> {
        Duration::parse_seconds(self.text(column)).ok_or_else(|| self.refuse(column, "a number of seconds"))
    }

    pub fn instant(&self, column: &str) -> Result<Instant, String> {
        self.duration(column).map(Instant::after_j2000)
    }

    /// From kilometres.
    pub fn vector(&self, columns: &[&str]) -> Result<Vector, String> {
        Ok(Vector::new(self.number(columns[0])?, self.number(columns[1])?, self.number(columns[2])?) * 1e3)
    }

    pub fn start(&self) -> Result<State, String> {
        Ok(State { position: self.vector(&START_COLUMNS[..3])?, velocity: self.vector(&START_COLUMNS[3..])? })
    }

    pub fn mu(&self) -> Result<f64, String> {
        let mu = Some(1e9 * self.number("mu_km3_s2")?).filter(|mu| *mu > 0.0);
        mu.ok_or_else(|| self.refuse("mu_km3_s2", "a GM above zero"))
    }
}

/// Solves the cases in parallel and prints them, or prints nothing if any is bad. A case with no
/// solution gives a row of empty cells.
pub fn run(
    path: &Path,
    reads: &[&[&str]],
    prints: [&str; 6],
    solve: impl Fn(&Case) -> Result<Option<[f64; 6]>, String> + Sync,
) -> anyhow::Result<()> {
    let (file, text) = (path.display().to_string(), read_text(path)?);
    let (header, rows) = table(&file, &with_line_feeds(&text.replace('−', "-")), &reads.concat())?;
    let bar = progress_bar(rows.len());
    let print = |(line, cells): &(usize, csv::StringRecord)| {
        let found = solve(&Case { header: &header, cells }).map_err(|cause| Problem::on_line(&file, *line, cause))?;
        let mut row = String::with_capacity(128);
        for (column, end) in ",,,,,\n".chars().enumerate() {
            found.map_or(Ok(()), |values| write!(row, "{:?}", values[column])).expect("a string takes any text");
            row.push(end);
        }
        Ok(row)
    };
    // In batches so that quick cases do not queue for the bar.
    let batches = rows.par_chunks(rows.len() / 500 + 1).map(|rows| {
        let printed: Vec<Result<String, Problem>> = rows.iter().map(print).collect();
        bar.inc(rows.len() as u64);
        printed
    });
    let printed: Vec<_> = batches.flatten_iter().collect();
    bar.finish_and_clear();
    Problems(printed.iter().filter_map(|row| row.as_ref().err().cloned()).take(MOST_PROBLEMS).collect()).or(())?;

    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    writeln!(out, "{}", prints.join(","))?;
    printed.iter().flatten().try_for_each(|row| out.write_all(row.as_bytes()))?;
    Ok(out.flush()?)
}

/// Drawn on standard error, and only on a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent}%  {eta} left").expect("a valid template");
    ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

type Rows = Vec<(usize, csv::StringRecord)>;

/// The header, which is the first line that names a column needed, and the rows below with their lines.
fn table(file: &str, text: &str, needed: &[&str]) -> Result<(Vec<String>, Rows), Problem> {
    let names = |line: &str, delimiter: u8| -> Vec<String> {
        line.split(char::from(delimiter)).map(|name| name.trim().trim_matches('"').trim().to_lowercase()).collect()
    };
    let candidates =
        text.split_inclusive('\n').enumerate().flat_map(|line| DELIMITERS.map(|delimiter| (line, delimiter)));
    let (above, delimiter, header) = candidates
        .map(|((above, line), delimiter)| (above, delimiter, names(line, delimiter)))
        .find(|(.., header)| needed.iter().any(|name| header.iter().any(|found| found == name)))
        .ok_or_else(|| Problem::in_file(file, format!("no line names the columns {}", needed.join(","))))?;
    for name in needed {
        match header.iter().filter(|found| found == name).count() {
            1 => {}
            0 => return Err(Problem::on_line(file, above + 1, format!("the column {name} is missing"))),
            _ => return Err(Problem::on_line(file, above + 1, format!("the column {name} comes twice"))),
        }
    }

    let body = &text[text.split_inclusive('\n').take(above + 1).map(str::len).sum()..];
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(body.as_bytes());
    let (mut rows, mut line, mut counted) = (Vec::new(), above + 2, 0);
    for cells in reader.into_records() {
        let cells = cells.map_err(|error| Problem::on_line(file, line, error))?;
        // The reader's position lies before any blank lines, and before the LF of a CRLF.
        let from = cells.position().map_or(counted, |position| position.byte() as usize);
        let start = body.len() - body[from..].trim_start_matches(['\r', '\n']).len();
        (line, counted) = (line + body[counted..start].matches('\n').count(), start);
        if cells.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(Problem::on_line(
                file,
                line,
                "this row has more cells than the header; is a decimal point a comma?",
            ));
        }
        if cells.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push((line, cells));
        }
    }
    Ok((header, rows))
}
