//! What the lines above a Horizons table say about it.

use super::Line;
use crate::read::number;
use crate::{Frame, Object};
use worldline_input::Problem;
use worldline_input::quantity::AU;
use worldline_orbit::BodyId;
use worldline_orbit::calendar::Scale;
use worldline_orbit::time::DAY;

/// A numbered asteroid's NAIF id is this plus its number.
const ASTEROIDS: i32 = 2_000_000;

pub struct Header {
    pub target: Object,
    pub center: Object,
    pub frame: Frame,
    pub scale: Scale,
    /// The table's units, in metres and seconds.
    pub length: f64,
    pub time: f64,
    /// The GM of a table of elements.
    pub mu: Option<f64>,
    pub columns: Vec<String>,
}

impl Header {
    /// `table_line` is that of `$$SOE`, where anything missing is reported.
    pub fn read(file: &str, lines: &[Line], table_line: usize) -> Result<Self, Problem> {
        let find = |key: &str| {
            let value = |&(line, text): &Line| {
                let value = text.strip_prefix(key)?.trim_start().strip_prefix(':')?;
                Some((line, value.split('{').next()?.trim().to_owned()))
            };
            lines.iter().rev().find_map(value)
        };
        let missing = |key: &str| format!("the header has no \"{key}\" line; save the whole of Horizons' output");
        let need = |key: &str| find(key).ok_or_else(|| Problem::on_line(file, table_line, missing(key)));
        let refuse = |line: usize, cause: String| Err(Problem::on_line(file, line, cause));

        let (columns_line, columns) = columns(lines).unwrap_or((table_line, Vec::new()));
        if columns.first().is_some_and(|first| first.starts_with("Date_")) {
            let cause = "this is an observer table, which holds no states; ask Horizons for a vector table";
            return refuse(columns_line, cause.into());
        }
        let (target, center) = (object(&need("Target body name")?.1), object(&need("Center body name")?.1));
        let (line, kind) = need("Output type")?;
        if !kind.starts_with("GEOMETRIC") {
            let cause = format!("these are \"{kind}\", corrected for light time; ask Horizons for geometric states");
            return refuse(line, cause);
        }
        if let Some((line, site)) =
            find("Center-site name").filter(|(_, site)| !site.contains("CENT") || site.len() > 12)
        {
            return refuse(line, format!("the origin is the site \"{site}\"; ask Horizons for a body's centre"));
        }

        // Old headers call every frame ICRF/J2000.0, and name the plane on another line.
        let (frame_line, system) = need("Reference frame")?;
        let plane = find("Coordinate systm");
        let plane = if system.contains("ICRF/J2000") { Some(need("Coordinate systm")?) } else { plane };
        let (line, plane) = plane.filter(|_| !system.contains("1950")).unwrap_or((frame_line, system));
        let frame = match plane.as_str() {
            other if other.contains("1950") || other.to_lowercase().contains("of date") => None,
            ecliptic if ecliptic.starts_with("Ecliptic") => Some(Frame::Ecliptic),
            equator => {
                (equator.starts_with("ICRF") || equator.starts_with("Earth Mean Equator")).then_some(Frame::Icrf)
            }
        };
        let Some(frame) = frame else {
            return refuse(
                line,
                format!("the frame \"{plane}\" is not read; ask Horizons for ICRF or the J2000 ecliptic"),
            );
        };

        let (line, units) = need("Output units")?;
        let (length, time) = match units.get(..4) {
            Some("KM-S") => (1e3, 1.0),
            Some("KM-D") => (1e3, DAY),
            Some("AU-D") => (AU, DAY),
            _ => return refuse(line, format!("the units \"{units}\" are not KM-S, KM-D or AU-D")),
        };
        let scale = match columns.first().map(String::as_str) {
            Some("JDTDB" | "JDCT") => Scale::Tdb,
            Some("JDTT") => Scale::Tt,
            Some("JDUT" | "JDUTC") => Scale::Utc,
            _ => return refuse(columns_line, "the names of the columns, from JDTDB on, are missing".into()),
        };
        let mu = kind.contains("elements").then(|| {
            let (line, gm) = find("System GM").map_or_else(|| need("Keplerian GM"), Ok)?;
            let size = number(gm.split_whitespace().next().unwrap_or_default());
            let (length, time) = (if gm.contains("km") { 1e3 } else { AU }, if gm.contains("/s") { 1.0 } else { DAY });
            Ok(size.map_err(|cause| Problem::on_line(file, line, cause))? * length * length * length / (time * time))
        });
        Ok(Self { target, center, frame, scale, length, time, mu: mu.transpose()?, columns })
    }
}

/// The names between the last two rows of stars, and the line on which they start.
fn columns(lines: &[Line]) -> Option<(usize, Vec<String>)> {
    let block = lines.rsplit(|(_, line)| line.starts_with("***")).find(|block| !block.is_empty())?;
    // This one name has spaces, and Horizons sometimes forgets the comma before it.
    let text = block.iter().map(|(_, line)| line.replace("Calendar Date (", " Date(")).collect::<Vec<_>>().join(" ");
    let names = text.split([' ', '\t', ',', '"']).filter(|name| !name.is_empty() && *name != ")");
    Some((block[0].0, names.map(str::to_owned).collect()))
}

/// From `Mars (499)`, `Artemis II (spacecraft) (-1024)` or `1 Ceres (A801 AA)`.
fn object(text: &str) -> Object {
    let numbered = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
    let (name, id) = match numbered.and_then(|(name, id)| Some((name.trim(), id.parse().ok()?))) {
        Some((name, id)) => (name, Some(id)),
        None => {
            let number =
                text.split_once(' ').filter(|(_, rest)| rest.contains('(') || !rest.contains(char::is_numeric));
            (text, number.and_then(|(number, _)| number.parse::<i32>().ok()?.checked_add(ASTEROIDS)))
        }
    };
    Object { name: name.into(), id: id.map(BodyId), designation: None }
}
