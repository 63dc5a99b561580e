//! PDS3 images, whose label is a `.lbl` file beside them or the start of the image file itself.

use crate::raw::Number;
use crate::{Layout, Raster, Sample};
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use worldline_input::quantity::Length;
use worldline_input::{Problem, read_text};
use worldline_planet::terrain::tiles::Edges;

const SIGNATURE: &[u8] = b"PDS_VERSION_ID";
const LONGEST_ATTACHED: u64 = 1 << 20;

/// The file that holds the label for `path`, if `path` is a PDS3 image or label.
pub(crate) fn label_of(path: &Path) -> Option<PathBuf> {
    if has_extension(path, &["lbl"]) || start_of(path).is_ok_and(|start| start.starts_with(SIGNATURE)) {
        return Some(path.to_owned());
    }
    beside(path, path.with_extension("lbl").file_name()?.to_str()?)
        .filter(|_| !has_extension(path, &["tif", "tiff", "png"]))
}

fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|found| wanted.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

fn start_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(LONGEST_ATTACHED).read_to_end(&mut start).map(|_| start)
}

/// Labels name files in capitals, and archives serve them in small letters.
fn beside(path: &Path, name: &str) -> Option<PathBuf> {
    let spellings = [name.to_owned(), name.to_lowercase(), name.to_uppercase()];
    spellings.into_iter().map(|name| path.with_file_name(name)).find(|file| file.is_file())
}

pub(crate) fn open(path: &Path) -> Result<Raster, Problem> {
    let file = path.display().to_string();
    let text = if has_extension(path, &["lbl"]) {
        read_text(path)?
    } else {
        // The numbers follow the label's END, which the parser stops at.
        String::from_utf8_lossy(&start_of(path).map_err(|error| Problem::in_file(&file, error))?).into_owned()
    };
    let label = Label::parse(file, &text)?;
    let layout = Layout { width: label.count("LINE_SAMPLES")?, height: label.count("LINES")?, sample: label.sample()? };
    if label.number("BANDS")?.is_some_and(|bands| bands != 1.0) {
        return Err(label.problem("BANDS", "a height map has one band"));
    }
    let (image, start) = label.image(path)?;
    let prefix = label.number("LINE_PREFIX_BYTES")?.unwrap_or(0.0);
    let stride = prefix + layout.row_bytes() as f64 + label.number("LINE_SUFFIX_BYTES")?.unwrap_or(0.0);
    let opened = File::open(&image).map_err(Into::into);
    let raster = opened.and_then(|file| layout.open(file, move |row| (start + prefix + row as f64 * stride) as u64));
    let raster = raster.map_err(|cause| Problem::in_file(image.display(), cause))?;

    let unit = match label.text("UNIT").filter(|unit| !["N/A", "UNK", "NONE"].contains(&unit.to_uppercase().as_str())) {
        Some(unit) => {
            format!("1 {}", unit.to_lowercase()).parse::<Length>().map_err(|cause| label.problem("UNIT", cause))?.0
        }
        None => 1.0,
    };
    let no_data = ["MISSING_CONSTANT", "CORE_NULL", "NULL"].iter().find_map(|key| label.text(key)?.parse().ok());
    Ok(Raster {
        scale: unit * label.number("SCALING_FACTOR")?.unwrap_or(1.0),
        offset: unit * label.number("OFFSET")?.unwrap_or(0.0),
        edges: label.edges().map_err(Into::into),
        label: label.file,
        no_data,
        ..raster
    })
}

struct Statement {
    key: String,
    value: String,
    line: usize,
}

/// The statements that describe the file, its image and its projection.
struct Label {
    file: String,
    statements: Vec<Statement>,
}

impl Label {
    fn parse(file: String, text: &str) -> Result<Self, Problem> {
        let (mut statements, mut objects) = (Vec::new(), Vec::new());
        for (line, statement) in split_statements(text) {
            let (key, value) = statement.split_once('=').unwrap_or((&statement, ""));
            let (key, value) = (key.trim().to_uppercase(), value.trim().to_owned());
            let wanted = |object: &String| {
                ["IMAGE", "IMAGE_MAP_PROJECTION"].contains(&object.as_str()) || object.ends_with("FILE")
            };
            match key.as_str() {
                "END" => return Ok(Self { file, statements }),
                "OBJECT" => objects.push(value.to_uppercase()),
                "END_OBJECT" => drop(objects.pop()),
                _ if !key.is_empty() && !statement.contains('=') && key != "END_GROUP" => {
                    return Err(Problem::on_line(file, line, "a PDS3 label has lines of the form KEY = VALUE"));
                }
                _ if objects.last().is_none_or(wanted) => statements.push(Statement { key, value, line }),
                _ => {}
            }
        }
        Err(Problem::in_file(file, "the label has no END line; it may be cut short, or have a quote left open"))
    }

    /// The last one, since an object's statements follow the file's.
    fn find(&self, key: &str) -> Option<&Statement> {
        self.statements.iter().rfind(|statement| statement.key == key)
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.find(key).map(|statement| statement.value.trim_matches(['"', '\'', ' ']))
    }

    fn problem(&self, key: &str, cause: impl Display) -> Problem {
        match self.find(key) {
            Some(Statement { value, line, .. }) => {
                Problem::on_line(&self.file, *line, format!("{key} = {value}: {cause}"))
            }
            None => Problem::in_file(&self.file, format!("the label has no {key}")),
        }
    }

    fn number(&self, key: &str) -> Result<Option<f64>, Problem> {
        let given = self.text(key).filter(|text| *text != "N/A");
        given.map(|text| without_unit(text).ok_or_else(|| self.problem(key, "this is not a number"))).transpose()
    }

    fn count(&self, key: &str) -> Result<usize, Problem> {
        let count = self.number(key)?.filter(|count| (1.0..1e9).contains(count) && count.fract() == 0.0);
        count.map(|count| count as usize).ok_or_else(|| self.problem(key, "this is not a count"))
    }

    fn sample(&self) -> Result<Sample, Problem> {
        let name = self.text("SAMPLE_TYPE").unwrap_or_default().to_uppercase();
        let number = match name.as_str() {
            "PC_REAL" | "IEEE_REAL" | "MAC_REAL" | "SUN_REAL" | "REAL" | "FLOAT" => Number::Float,
            _ if name.ends_with("UNSIGNED_INTEGER") => Number::Unsigned,
            _ if name.ends_with("INTEGER") => Number::Signed,
            _ => return Err(self.problem("SAMPLE_TYPE", "only integers and IEEE reals can be read")),
        };
        let little_endian = ["LSB_", "PC_", "VAX_"].iter().any(|start| name.starts_with(start));
        Sample::new(number, self.count("SAMPLE_BITS")?, !little_endian)
            .map_err(|cause| self.problem("SAMPLE_BITS", cause))
    }

    /// The image's file and first byte, from `"NAME"`, `3`, `3 <BYTES>` or `("NAME", 3)`.
    fn image(&self, label: &Path) -> Result<(PathBuf, f64), Problem> {
        let pointer = self.text("^IMAGE").ok_or_else(|| self.problem("^IMAGE", ""))?;
        let (mut file, mut start) = (label.to_owned(), 0.0);
        for part in pointer.split(',').map(|part| part.trim_matches(['(', ')', '"', '\'', ' '])) {
            match without_unit(part) {
                Some(first) if first < 1.0 => return Err(self.problem("^IMAGE", "places count from 1")),
                Some(byte) if part.contains('<') => start = byte - 1.0,
                Some(record) => start = (record - 1.0) * self.count("RECORD_BYTES")? as f64,
                None => {
                    file = beside(label, part).ok_or_else(|| self.problem("^IMAGE", "no such file beside the label"))?
                }
            }
        }
        Ok((file, start))
    }

    fn edges(&self) -> Result<Option<Edges>, Problem> {
        let Some(projection) = self.text("MAP_PROJECTION_TYPE") else { return Ok(None) };
        if !["SIMPLE CYLINDRICAL", "EQUIRECTANGULAR"].contains(&projection.to_uppercase().replace('_', " ").as_str()) {
            return Err(self.problem("MAP_PROJECTION_TYPE", "only simple cylindrical maps can be read"));
        }
        let degrees = |key| self.number(key)?.ok_or_else(|| self.problem(key, "a number is needed"));
        let westward = self.text("POSITIVE_LONGITUDE_DIRECTION").is_some_and(|way| way.eq_ignore_ascii_case("west"));
        let sign = if westward { -1.0 } else { 1.0 };
        Ok(Some(Edges {
            west: sign * degrees("WESTERNMOST_LONGITUDE")?,
            east: sign * degrees("EASTERNMOST_LONGITUDE")?,
            south: degrees("MINIMUM_LATITUDE")?,
            north: degrees("MAXIMUM_LATITUDE")?,
        }))
    }
}

/// The number in `90.0 <DEG>`.
fn without_unit(text: &str) -> Option<f64> {
    text.split('<').next()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Each statement without its comments, and the line that it starts on. Quotes, brackets and a
/// trailing `=` carry one over the end of a line.
fn split_statements(text: &str) -> Vec<(usize, String)> {
    let mut statements = vec![(1, String::new())];
    let (mut quoted, mut comment, mut depth, mut line) = (false, false, 0, 1);
    let mut letters = text.chars().chain(['\n']).peekable();
    while let Some(letter) = letters.next() {
        let last = statements.len() - 1;
        let statement = &mut statements[last].1;
        line += usize::from(letter == '\n');
        match letter {
            '*' if comment => comment = letters.next_if_eq(&'/').is_none(),
            _ if comment => {}
            '/' if !quoted && letters.next_if_eq(&'*').is_some() => comment = true,
            '\n' if !quoted && depth <= 0 && !statement.trim_end().ends_with('=') => {
                statements.push((line, String::new()))
            }
            _ => {
                quoted ^= letter == '"';
                depth += if quoted { 0 } else { i32::from("({".contains(letter)) - i32::from(")}".contains(letter)) };
                statement.push(if letter.is_whitespace() { ' ' } else { letter });
            }
        }
    }
    statements
}
