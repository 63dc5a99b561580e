//! A design file: a tree of parts, and the order of their stages.

use crate::catalogue::{Choices, Dimension};
use crate::{Catalogue, Device, Finish, Part, Shape, Structure, Vehicle, tree};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;
use worldline_input::quantity::{Angle, Length, Share};
use worldline_input::{Document, Problem, Problems, Spanned, unknown};
use worldline_orbit::{Hull, Rotation, Vector};

const MOST_PARTS: usize = 10_000;
/// How far a part may be moved from where it attaches, in metres.
const FARTHEST_SHIFT: f64 = 200.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub title: String,
    pub structure: Arc<Structure>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DesignFile {
    title: String,
    /// In firing order: the parts to light, deploy or release.
    #[serde(default)]
    stages: Vec<Vec<Spanned<String>>>,
    /// Action groups by name, such as `abort` or `1`.
    #[serde(default)]
    groups: BTreeMap<String, Vec<Spanned<String>>>,
    part: Spanned<Vec<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: Spanned<String>,
    #[serde(rename = "type")]
    kind: Spanned<String>,
    above: Option<Spanned<String>>,
    below: Option<Spanned<String>>,
    beside: Option<Spanned<String>>,
    count: Option<Spanned<usize>>,
    #[serde(default)]
    radius: Length,
    #[serde(default)]
    offset: Length,
    #[serde(default)]
    angle: Angle,
    #[serde(default)]
    tilt: Angle,
    feeds: Option<Spanned<String>>,
    diameter: Option<Spanned<Length>>,
    top_diameter: Option<Spanned<Length>>,
    length: Option<Spanned<Length>>,
    span: Option<Spanned<Length>>,
    contents: Option<Spanned<String>>,
    fill: Option<Spanned<Share>>,
    finish: Option<Finish>,
    thrust_limit: Option<Spanned<Share>>,
    crew: Option<Spanned<u32>>,
    deployed: Option<Spanned<bool>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Above,
    Below,
    Beside,
}

/// The parts placed so far.
struct Assembly<'a> {
    document: &'a Document,
    parts: Vec<Part>,
    /// The copies of each entry. An entry with a problem has none.
    copies: BTreeMap<&'a str, Range<usize>>,
}

impl Design {
    pub fn read(document: &Document, catalogue: &Catalogue) -> Result<Self, Problems> {
        let file: DesignFile = document.parse()?;
        let entries = file.part.get_ref();
        if entries.is_empty() {
            return Err(document.problem(&file.part, "a design needs at least one part").into());
        }
        let mut problems = Problems::default();
        let mut assembly = Assembly { document, parts: Vec::new(), copies: BTreeMap::new() };
        for entry in entries {
            let first = assembly.parts.len();
            problems.keep(assembly.add(entry, catalogue));
            assembly.copies.entry(entry.id.get_ref()).or_insert(first..assembly.parts.len());
        }
        for (stage, ids) in file.stages.iter().enumerate() {
            for id in ids {
                problems.keep(assembly.put_in_stage(id, stage));
            }
        }
        for (group, id) in file.groups.iter().flat_map(|(group, ids)| ids.iter().map(move |id| (group, id))) {
            let parts = problems.keep(assembly.switchable(id));
            parts.into_iter().flatten().for_each(|part| part.groups.push(group.clone()));
        }
        for entry in entries {
            problems.keep(assembly.connect(entry));
        }
        problems.or(())?;

        let Assembly { mut parts, copies, .. } = assembly;
        if let Some(root) = tree::natural_root(&parts) {
            tree::reroot(&mut parts, root);
        }
        let structure = Arc::new(Structure::new(parts));
        let mut problems = Problems::default();
        for entry in entries {
            let lacks =
                copies[entry.id.get_ref().as_str()].clone().find_map(|part| structure.plumbing.missing_for(part));
            if let Some(resource) = lacks {
                let cause = format!(
                    "engine \"{}\" burns {resource}, but no tank feeds it; add a tank to its stage, or `feeds` to one",
                    entry.id.get_ref()
                );
                problems.push(document.problem(&entry.id, cause));
            }
        }
        problems.or(Self { title: file.title, structure })
    }

    /// Fuelled, with no stage fired.
    pub fn vehicle(&self) -> Vehicle {
        Vehicle::new(self.structure.clone())
    }
}

impl Assembly<'_> {
    fn find(&self, id: &Spanned<String>) -> Result<Range<usize>, Problem> {
        let found = self.copies.get(id.get_ref().as_str()).cloned();
        found.ok_or_else(|| self.document.problem(id, unknown("part id", id.get_ref(), self.copies.keys())))
    }

    fn add(&mut self, entry: &Entry, catalogue: &Catalogue) -> Result<(), Problem> {
        let document = self.document;
        let refuse = |cause: &str| Err(document.problem(&entry.id, format!("part \"{}\" {cause}", entry.id.get_ref())));
        if self.copies.contains_key(entry.id.get_ref().as_str()) {
            return refuse("is listed twice; give each its own id, or use `count`");
        }
        if entry.offset.0.abs().max(entry.radius.0.abs()) > FARTHEST_SHIFT {
            return refuse(&format!("is moved more than {FARTHEST_SHIFT} m from where it attaches"));
        }
        let size = [
            (Dimension::Diameter, &entry.diameter),
            (Dimension::TopDiameter, &entry.top_diameter),
            (Dimension::Length, &entry.length),
            (Dimension::Span, &entry.span),
        ];
        let Entry { kind, contents, fill, finish, thrust_limit, crew, deployed, .. } = entry;
        let choices = Choices { kind, size, contents, fill, finish: *finish, thrust_limit, crew, deployed };
        let first = self.parts.len();
        let part =
            Part { id: entry.id.get_ref().clone(), entry: first as u32, ..catalogue.resolve(&choices, document)? };

        let joints = [(Joint::Above, &entry.above), (Joint::Below, &entry.below), (Joint::Beside, &entry.beside)];
        let joints: Vec<_> = joints.into_iter().filter_map(|(joint, id)| Some((joint, id.as_ref()?))).collect();
        let (joint, parents) = match joints[..] {
            [] if self.copies.is_empty() && entry.count.is_none() && !part.is_fairing() => {
                self.parts.push(part);
                return Ok(());
            }
            [(joint, id)] if !self.copies.is_empty() => (joint, self.find(id)?),
            _ if self.copies.is_empty() => {
                return refuse("is the first, so it stands alone and the others attach to it");
            }
            _ => return refuse("needs one of `above`, `below` and `beside`, naming a part listed before it"),
        };
        let count = match &entry.count {
            Some(count) if part.is_fairing() => {
                return Err(document.problem(count, "a fairing always comes as two halves"));
            }
            Some(count) if !(1..=64).contains(count.get_ref()) => {
                return Err(document.problem(count, "a count lies from 1 to 64"));
            }
            Some(count) => *count.get_ref(),
            None => 1 + usize::from(part.is_fairing()),
        };
        if self.parts.len() + parents.len() * count > MOST_PARTS {
            return refuse(&format!("takes the design past {MOST_PARTS} parts"));
        }
        if count > 1 && joint != Joint::Beside && entry.radius.0 == 0.0 && !part.is_fairing() {
            return refuse("has copies in one place; give their ring a `radius`");
        }

        let several = parents.len() * count > 1;
        for (parent, copy) in parents.flat_map(|parent| (0..count).map(move |copy| (parent, copy))) {
            let number = self.parts.len();
            let id = if several { format!("{}.{}", part.id, number - first + 1) } else { part.id.clone() };
            let roll = entry.angle.0 + TAU * copy as f64 / count as f64;
            let copy = Part { number: number as u32, id, parent: Some(parent as u32), ..part.clone() };
            self.parts.push(attach(copy, &self.parts[parent], joint, roll, entry));
        }
        Ok(())
    }

    fn switchable(&mut self, id: &Spanned<String>) -> Result<&mut [Part], Problem> {
        let copies = self.find(id)?;
        match self.parts[copies.clone()].iter().find(|part| !part.is_switchable()) {
            Some(part) => Err(self.document.problem(id, format!("a {} has nothing to light or release", part.kind))),
            None => Ok(&mut self.parts[copies]),
        }
    }

    fn put_in_stage(&mut self, id: &Spanned<String>, stage: usize) -> Result<(), Problem> {
        let document = self.document;
        for part in self.switchable(id)? {
            if part.stage.replace(stage).is_some() {
                return Err(document.problem(id, format!("\"{}\" is in two stages", id.get_ref())));
            }
        }
        Ok(())
    }

    /// Lays the entry's fuel line, and checks that it is staged if it is an engine.
    fn connect(&mut self, entry: &Entry) -> Result<(), Problem> {
        let copies = self.find(&entry.id)?;
        if self.parts[copies.clone()]
            .iter()
            .any(|part| part.engine.is_some() && part.stage.is_none() && part.groups.is_empty())
        {
            return Err(self
                .document
                .problem(&entry.id, format!("engine \"{}\" is in no stage; add it to `stages`", entry.id.get_ref())));
        }
        let Some(target) = &entry.feeds else { return Ok(()) };
        let targets = self.find(target)?;
        for source in copies {
            let distance = |target: &usize| (self.parts[*target].centre() - self.parts[source].centre()).norm();
            let nearest = targets.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.parts[source].feeds = nearest.map(|target| target as u32);
        }
        Ok(())
    }
}

/// Places a part against its parent, `roll` round the parent's axis. The entry's offsets are in the parent's axes.
fn attach(mut part: Part, parent: &Part, joint: Joint, roll: f64, entry: &Entry) -> Part {
    let (length, parent_length, tilt) = (part.shape.length(), parent.shape.length(), entry.tilt.0);
    let (out, lean) = (Vector::Y, Rotation::by(Vector::Z * tilt));
    // A tilted part is set as near as its own outline allows.
    let (lying, upright) = libm::sincos(tilt);
    let (half, is_fin) = (0.5 * length, matches!(part.shape, Shape::Fin { .. }));
    let radius = if is_fin { 0.0 } else { part.shape.radius() };
    let [tall, wide] = [(half, radius), (radius, half)].map(|(a, b)| a * upright.abs() + b * lying.abs());
    let (along, across, outward) = match joint {
        Joint::Above => (tall, 0.0, Vector::X),
        Joint::Below => (-parent_length - tall, 0.0, -Vector::X),
        Joint::Beside => {
            let skin = parent.shape.radius_at(entry.offset.0 - 0.5 * parent_length).unwrap_or(parent.shape.radius());
            let sunk = matches!(part.device, Some(Device::Gear(_)));
            (-0.5 * parent_length, skin + if sunk { 0.0 } else { wide }, out)
        }
    };
    let centre: Vector<Hull> = Vector::X * (along + entry.offset.0) + out * (across + entry.radius.0);
    (part.position, part.turn) = (centre + lean * Vector::X * half, lean);
    part.outward = if part.is_fairing() { out } else { outward };
    part.move_by(parent.turn * Rotation::by(Vector::X * roll), parent.position);
    part
}
