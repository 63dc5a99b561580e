//! Opening a file of any kind, and picking an object in it.

use crate::{Trajectory, horizons, oem, spk, tle};
use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use worldline_input::{Problem, read_text, unknown};
use worldline_orbit::spk::Kernel;
use worldline_orbit::{BodyId, Instant, State};
use worldline_planet::System;

/// A craft's starting state from any file that can be read: the body in whose sphere of influence
/// it lies, and its state about that body in ICRF axes.
///
/// `object` is a name, a NAIF id or a catalogue number, and is needed if the file has several.
pub fn start_state(
    path: &Path,
    object: Option<&str>,
    instant: Instant,
    system: &System,
) -> Result<(BodyId, State), Problem> {
    let trajectory = Trajectory::read(path, object, system)?;
    let (center, state) = trajectory.state(instant)?;
    system.recentre(trajectory.known(center, system)?, instant, state).map_err(|error| trajectory.problem(error))
}

impl Trajectory {
    /// Every object in a file, whose kind is told from its contents. There is at least one.
    pub fn read_all(path: &Path, system: &System) -> Result<Vec<Self>, Problem> {
        let file = path.display().to_string();
        if is_binary_kernel(path) {
            let bytes = std::fs::read(path).map_err(|error| Problem::in_file(&file, error))?;
            return spk::read(&file, bytes, system).map(merged);
        }
        Self::parse(&file, &read_text(path)?, system)
    }

    /// The file's only object, or the one with this name, NAIF id or catalogue number.
    pub fn read(path: &Path, object: Option<&str>, system: &System) -> Result<Self, Problem> {
        Self::pick(Self::read_all(path, system)?, object, system)
    }

    /// As [`Self::read_all`], from text. `file` names it in messages.
    pub fn parse(file: &str, text: &str, system: &System) -> Result<Vec<Self>, Problem> {
        let text = &*with_line_feeds(text);
        let opening = text.trim_start();
        let trajectories = if opening.starts_with('{') {
            vec![horizons::read_json(file, text)?]
        } else if opening.starts_with('<') && !text.contains("$$SOE") {
            oem::read_xml(file, text, system)?
        } else if text.contains("CCSDS_OEM_VERS") {
            oem::read_kvn(file, text, system)?
        } else if text.contains("$$SOE") || text.contains("Target body name") {
            vec![horizons::read(file, text)?]
        } else if text.lines().any(tle::is_element_line) {
            tle::read(file, text, system)?
        } else {
            let what = if opening.is_empty() { "it is empty" } else { "its format is not known" };
            let cause = format!("{what}; expected a Horizons table with its header, a CCSDS OEM, an SPK file or TLEs");
            return Err(Problem::in_file(file, cause));
        };
        Ok(merged(trajectories))
    }

    /// One of a file's objects, as [`Self::read`] picks it.
    ///
    /// # Panics
    /// If there are none.
    pub fn pick(mut all: Vec<Self>, object: Option<&str>, system: &System) -> Result<Self, Problem> {
        const MOST_LISTED: usize = 12;
        let id = object.and_then(|name| system.identify(name).ok());
        let meant = |trajectory: &Self| {
            let labelled = |name: &str| trajectory.target.labels().any(|label| label.eq_ignore_ascii_case(name.trim()));
            object.is_none_or(labelled) || (id.is_some() && trajectory.target.id == id)
        };
        let matches: Vec<usize> = (0..all.len()).filter(|&index| meant(&all[index])).collect();
        match matches[..] {
            [only] => Ok(all.swap_remove(only)),
            [] => {
                let labels = all.iter().flat_map(|trajectory| trajectory.target.labels());
                Err(all[0].problem(unknown("object", object.unwrap_or_default(), labels)))
            }
            _ => {
                let names: Vec<String> = matches.iter().take(MOST_LISTED).map(|&i| all[i].target.to_string()).collect();
                let more = if matches.len() > MOST_LISTED { ", …" } else { "" };
                let cause =
                    format!("it has {} objects; pick one by name or number: {}{more}", matches.len(), names.join(", "));
                Err(all[0].problem(cause))
            }
        }
    }
}

/// The text with each lone carriage return, which CCSDS allows at a line's end, as a line feed.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let has_lone_return = text.split('\r').skip(1).any(|after| !after.starts_with('\n'));
    if has_lone_return { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// A pipe cannot be read twice, so it is always taken as text.
fn is_binary_kernel(path: &Path) -> bool {
    let mut opening = [0; 8];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut opening)).is_ok()
        && Kernel::is_binary_kernel(&opening)
}

/// Joins the pieces that belong to one object, in the order in which objects first appear.
fn merged(pieces: Vec<Trajectory>) -> Vec<Trajectory> {
    let (mut whole, mut places) = (Vec::<Trajectory>::new(), HashMap::new());
    for piece in pieces {
        // A satellite keeps its catalogue number when it is renamed.
        let catalogued = piece.target.designation.clone().filter(|_| piece.format == crate::Format::Tle);
        let place = *places.entry(catalogued.unwrap_or_else(|| piece.target.to_string())).or_insert(whole.len());
        match whole.get_mut(place) {
            Some(trajectory) => {
                trajectory.build = trajectory.build.or(piece.build);
                trajectory.segments.extend(piece.segments);
                trajectory.warnings.extend(piece.warnings);
            }
            None => whole.push(piece),
        }
    }
    whole
}

/// A number in a text file, which may have Fortran's `D` for its exponent.
pub(crate) fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let value = text.parse().or_else(|_| text.replace(['D', 'd'], "e").parse::<f64>());
    // Anything larger is no distance or speed, and its square would overflow.
    value.ok().filter(|value| value.abs() < 1e30).ok_or_else(|| format!("\"{text}\" is not a finite number"))
}
