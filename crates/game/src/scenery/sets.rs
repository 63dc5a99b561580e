//! Sets of plants and rocks: the tables in `scatter/`. Any set can stand on any layer of any body.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;
use worldline_input::{Document, Files, Problem, Spanned, unknown};

const FOLDER: &str = "scatter";
pub const MOST_KINDS: usize = 128;

/// One row of a table.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub name: String,
    pub shape: Shape,
    /// How common it is, against the other rows.
    pub share: f32,
    /// Scales the size that the layer gives.
    pub size: f32,
    /// Its height over its width, and its trunk's height over its width.
    pub tallness: f32,
    pub trunk: f32,
    /// These scale the colour of the ground that it stands on.
    pub red: f32,
    pub green: f32,
    pub blue: f32,
}

/// In the order of the constants in `scatter.wgsl`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Crown,
    Cone,
    Palm,
    Tuft,
    Rock,
}

/// The sets that one body uses.
#[derive(Debug, Clone, Default)]
pub struct Sets {
    /// Set after set. In each, the shares add up to one.
    pub kinds: Vec<Kind>,
    pub places: BTreeMap<String, Range<usize>>,
}

impl Sets {
    /// `name` is written in `look`.
    pub fn add(&mut self, files: &dyn Files, look: &Document, name: &Spanned<String>) -> Result<(), Problem> {
        if self.places.contains_key(name.get_ref()) {
            return Ok(());
        }
        let (path, listed) = (format!("{FOLDER}/{}.csv", name.get_ref()), files.list(FOLDER));
        if !listed.contains(&path) {
            let known = listed.iter().filter_map(|path| path[FOLDER.len() + 1..].strip_suffix(".csv"));
            return Err(look.problem(name, unknown("set", name.get_ref(), known)));
        }
        let first = self.kinds.len();
        self.kinds.extend(read(&files.document(&path)?)?);
        if self.kinds.len() > MOST_KINDS {
            return Err(look.problem(name, format!("a body's sets have at most {MOST_KINDS} rows in all")));
        }
        self.places.insert(name.get_ref().clone(), first..self.kinds.len());
        Ok(())
    }
}

fn read(table: &Document) -> Result<Vec<Kind>, Problem> {
    let problem = |at: Option<&csv::Position>, cause: String| {
        // A row's position may be that of a line end or a blank line before it.
        let rest = table.text().get(at.map_or(0, |at| at.byte() as usize)..).unwrap_or_default();
        let start = table.text().len() - rest.trim_start().len();
        table.problem_in(start..start, cause)
    };
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(table.text().as_bytes());
    let headers = reader.headers().map_err(|error| problem(error.position(), error.to_string()))?.clone();
    let mut kinds = Vec::new();
    for row in reader.records() {
        let row = row.map_err(|error| problem(error.position(), error.to_string()))?;
        kinds.push(Kind::from_row(&row, &headers).map_err(|cause| problem(row.position(), cause))?);
    }
    let total: f32 = kinds.iter().map(|kind| kind.share).sum();
    if total == 0.0 {
        return Err(Problem::in_file(&table.file, "a set needs a row whose share is above zero"));
    }
    Ok(kinds.into_iter().map(|kind| Kind { share: kind.share / total, ..kind }).collect())
}

impl Kind {
    fn from_row(row: &csv::StringRecord, headers: &csv::StringRecord) -> Result<Self, String> {
        if row.len() != headers.len() {
            return Err(format!("this row has {} columns, and the heading has {}", row.len(), headers.len()));
        }
        let kind: Self = row.deserialize(Some(headers)).map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => match err.field().and_then(|at| headers.get(at as usize)) {
                Some(column) => format!("{column}: {}", err.kind()),
                None => err.kind().to_string(),
            },
            _ => error.to_string(),
        })?;
        for (column, value, least, most) in [
            ("share", kind.share, 0.0, 1e6),
            ("size", kind.size, 0.01, 100.0),
            ("tallness", kind.tallness, 0.1, 4.0),
            ("trunk", kind.trunk, 0.0, 4.0),
            ("red", kind.red, 0.0, 20.0),
            ("green", kind.green, 0.0, 20.0),
            ("blue", kind.blue, 0.0, 20.0),
        ] {
            if !(least..=most).contains(&value) {
                return Err(format!("the {column} of \"{}\" is {value}, and not from {least} to {most}", kind.name));
            }
        }
        Ok(kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &str) -> Result<Vec<Kind>, Problem> {
        read(&Document::new("a.csv", format!("name,shape,share,size,tallness,trunk,red,green,blue\r\n{rows}")))
    }

    #[test]
    fn shares_count_against_one_another() {
        let kinds = table("oak, crown, 3, 1, 1, 0, 1, 1, 1\r\n\r\nfir,cone,1,1,2,0,1,1,1").unwrap();
        assert_eq!([kinds[0].share, kinds[1].share], [0.75, 0.25]);
    }

    #[test]
    fn a_bad_row_is_refused_with_its_line_and_column() {
        for (rows, cause) in [
            ("oak,crown,1,1,1,0,1,1,1\r\n\r\nelm,crown,1,big,1,0,1,1,1", "a.csv:4: size: "),
            ("oak,crown,1,1,NaN,0,1,1,1", "a.csv:2: the tallness of \"oak\" is NaN"),
            ("oak,ball,1,1,1,0,1,1,1", "`ball`"),
            ("oak,crown,1,1,5,1,0,1,1,1", "a.csv:2: this row has 10 columns"),
            ("", "a.csv: a set needs a row"),
        ] {
            let message = table(rows).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
