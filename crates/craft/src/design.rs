//! A design file: a tree of parts, and the order of their stages.

use crate::catalogue::{Choices, Dimension};
use crate::{Catalogue, Finish, Part, Shape, Structure, Vehicle};
use serde::Deserialize;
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

#[derive(Debug, Clone)]
pub struct Design {
    pub title: String,
    pub structure: Arc<Structure>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DesignFile {
    title: String,
    /// In firing order: the engines to light and the decouplers to release.
    #[serde(default)]
    stages: Vec<Vec<Spanned<String>>>,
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
    feeds: Option<Spanned<String>>,
    diameter: Option<Spanned<Length>>,
    top_diameter: Option<Spanned<Length>>,
    length: Option<Spanned<Length>>,
    span: Option<Spanned<Length>>,
    contents: Option<Spanned<String>>,
    fill: Option<Spanned<Share>>,
    finish: Option<Finish>,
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
    /// For each part, the direction from the part that it was attached to.
    outward: Vec<Vector<Hull>>,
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
        let mut assembly = Assembly { document, parts: Vec::new(), outward: Vec::new(), copies: BTreeMap::new() };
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
        for entry in entries {
            problems.keep(assembly.connect(entry));
        }
        problems.or(())?;

        let copies = assembly.copies.clone();
        let structure = Arc::new(Structure::new(assembly.rooted_at_command_part()));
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
        let choices =
            Choices { kind: &entry.kind, size, contents: &entry.contents, fill: &entry.fill, finish: entry.finish };
        let part = Part { id: entry.id.get_ref().clone(), ..catalogue.resolve(&choices, document)? };

        let joints = [(Joint::Above, &entry.above), (Joint::Below, &entry.below), (Joint::Beside, &entry.beside)];
        let joints: Vec<_> = joints.into_iter().filter_map(|(joint, id)| Some((joint, id.as_ref()?))).collect();
        let (joint, parents) = match joints[..] {
            [] if self.copies.is_empty() && entry.count.is_none() && !part.is_fairing() => {
                self.parts.push(part);
                self.outward.push(Vector::X);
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

        let (first, several) = (self.parts.len(), parents.len() * count > 1);
        for (parent, copy) in parents.flat_map(|parent| (0..count).map(move |copy| (parent, copy))) {
            let number = self.parts.len();
            let id = if several { format!("{}.{}", part.id, number - first + 1) } else { part.id.clone() };
            let roll = self.parts[parent].roll + entry.angle.0 + TAU * copy as f64 / count as f64;
            self.attach(
                Part { number: number as u32, id, parent: Some(parent as u32), roll, ..part.clone() },
                parent,
                joint,
                entry,
            );
        }
        Ok(())
    }

    fn attach(&mut self, mut part: Part, parent: usize, joint: Joint, entry: &Entry) {
        let parent = &self.parts[parent];
        let (length, parent_length) = (part.shape.length(), parent.shape.length());
        let out = Rotation::by(Vector::X * part.roll) * Vector::Y;
        let (along, across, outward) = match joint {
            Joint::Above => (length, 0.0, Vector::X),
            Joint::Below => (-parent_length, 0.0, -Vector::X),
            Joint::Beside => {
                let skin =
                    parent.shape.radius_at(entry.offset.0 - 0.5 * parent_length).unwrap_or(parent.shape.radius());
                let own = if matches!(part.shape, Shape::Fin { .. }) { 0.0 } else { part.shape.radius() };
                (0.5 * (length - parent_length), skin + own, out)
            }
        };
        part.position = parent.position + Vector::X * (along + entry.offset.0) + out * (across + entry.radius.0);
        self.outward.push(if part.is_fairing() { out } else { outward });
        self.parts.push(part);
    }

    fn put_in_stage(&mut self, id: &Spanned<String>, stage: usize) -> Result<(), Problem> {
        let copies = self.find(id)?;
        for part in &mut self.parts[copies] {
            if part.engine.is_none() && part.decoupler.is_none() {
                return Err(self.document.problem(id, format!("a {} has nothing to light or release", part.kind)));
            }
            if part.stage.replace(stage).is_some() {
                return Err(self.document.problem(id, format!("\"{}\" is in two stages", id.get_ref())));
            }
        }
        Ok(())
    }

    /// Lays the entry's fuel line, and checks that it is staged if it is an engine.
    fn connect(&mut self, entry: &Entry) -> Result<(), Problem> {
        let copies = self.find(&entry.id)?;
        if self.parts[copies.clone()].iter().any(|part| part.engine.is_some() && part.stage.is_none()) {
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

    /// Turns the tree round so that every decoupler lets go on the side of the first command part,
    /// whichever part the file started from.
    fn rooted_at_command_part(mut self) -> Vec<Part> {
        let mut next = self.parts.iter().position(|part| part.command);
        let mut towards_command: Option<(u32, Vector<Hull>)> = None;
        while let Some(index) = next {
            next = self.parts[index].parent.map(|parent| parent as usize);
            let outward = self.outward[index];
            self.parts[index].parent = towards_command.map(|(part, _)| part);
            self.outward[index] = towards_command.map_or(outward, |(_, direction)| -direction);
            towards_command = Some((index as u32, outward));
        }
        for (part, outward) in self.parts.iter_mut().zip(self.outward) {
            if let Some(decoupler) = &mut part.decoupler {
                decoupler.push = outward * decoupler.push.norm();
            }
        }
        self.parts
    }
}
