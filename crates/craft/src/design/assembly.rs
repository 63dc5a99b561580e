//! Turns a blueprint into parts, each in its place.

use super::{Blueprint, Entry, Joint, Mount};
use crate::{Catalogue, Device, Part, Shape, Structure, tree};
use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::Range;
use worldline_input::unknown;
use worldline_orbit::{Hull, Rotation, Vector};

const MOST_PARTS: usize = 10_000;

/// A blueprint's parts, hung from the command part.
#[derive(Debug, Clone, Default)]
pub struct Assembly {
    pub parts: Vec<Part>,
    /// For each entry, its copies among the parts. An entry with a fault has none.
    pub copies: Vec<Range<usize>>,
}

/// Something wrong with a blueprint.
#[derive(Debug)]
pub(crate) struct Fault {
    pub spot: Spot,
    pub cause: String,
}

/// Where in a blueprint something is said, by index.
#[derive(Debug)]
pub(crate) enum Spot {
    Key(usize, &'static str),
    Stage(usize, usize),
    Group(String, usize),
}

/// The key of an entry that is at fault, and why.
pub(crate) type Refusal = (&'static str, String);

/// The parts placed so far.
#[derive(Default)]
struct Builder<'a> {
    parts: Vec<Part>,
    by_id: BTreeMap<&'a str, Range<usize>>,
}

impl Assembly {
    /// Places all that can be placed.
    pub(crate) fn of(blueprint: &Blueprint, catalogue: &Catalogue) -> (Self, Vec<Fault>) {
        let (mut builder, mut copies, mut faults) = (Builder::default(), Vec::new(), Vec::new());
        let at_key = |entry: usize| move |(key, cause): Refusal| Fault { spot: Spot::Key(entry, key), cause };
        for (index, entry) in blueprint.entries.iter().enumerate() {
            let first = builder.parts.len();
            faults.extend(builder.add(entry, catalogue).err().map(at_key(index)));
            copies.push(first..builder.parts.len());
            builder.by_id.entry(&entry.id).or_insert(first..builder.parts.len());
        }
        for (stage, ids) in blueprint.stages.iter().enumerate() {
            for (place, id) in ids.iter().enumerate() {
                let cause = builder.put_in_stage(id, stage).err();
                faults.extend(cause.map(|cause| Fault { spot: Spot::Stage(stage, place), cause }));
            }
        }
        for (group, ids) in &blueprint.groups {
            for (place, id) in ids.iter().enumerate() {
                match builder.switchable(id) {
                    Ok(parts) => parts.iter_mut().for_each(|part| part.groups.push(group.clone())),
                    Err(cause) => faults.push(Fault { spot: Spot::Group(group.clone(), place), cause }),
                }
            }
        }
        let needs = blueprint.side_points_needed(catalogue);
        for (index, (entry, copies)) in blueprint.entries.iter().zip(&copies).enumerate() {
            faults.extend(builder.lay_fuel_line(entry, copies.clone()).err().map(at_key(index)));
            let needed = needs.get(entry.id.as_str()).copied().unwrap_or(0);
            if entry.choices.side_points.is_some_and(|points| points < needed) {
                let cause = format!("part \"{}\" needs {needed} side points, for what hangs on it", entry.id);
                faults.push(at_key(index)(("side_points", cause)));
            }
        }
        let mut parts = builder.parts;
        if let Some(root) = tree::natural_root(&parts) {
            tree::reroot(&mut parts, root);
        }
        (Self { parts, copies }, faults)
    }

    /// The entry that the part at this index is a copy of.
    pub fn entry_of(&self, part: usize) -> usize {
        self.copies.partition_point(|copies| copies.end <= part)
    }

    /// The first of an entry's copies.
    pub fn sample_of(&self, entry: usize) -> &Part {
        &self.parts[self.copies[entry].start]
    }

    /// `None` if there are no parts.
    pub fn structure(&self) -> Option<Structure> {
        (!self.parts.is_empty()).then(|| Structure::new(self.parts.clone()))
    }
}

impl Builder<'_> {
    fn find(&self, id: &str) -> Result<Range<usize>, String> {
        self.by_id.get(id).cloned().ok_or_else(|| unknown("part id", id, self.by_id.keys()))
    }

    fn add(&mut self, entry: &Entry, catalogue: &Catalogue) -> Result<(), Refusal> {
        let refuse = |cause: &str| Err(("id", format!("part \"{}\" {cause}", entry.id)));
        if self.by_id.contains_key(entry.id.as_str()) {
            return refuse("is listed twice; give each its own id, or use `count`");
        }
        let first = self.parts.len();
        let part =
            Part { id: entry.id.clone(), entry: first as u32, ..catalogue.resolve(&entry.kind, &entry.choices)? };
        let mount = match (&entry.mount, self.by_id.is_empty()) {
            (None, true) if !part.is_fairing() => {
                self.parts.push(part);
                return Ok(());
            }
            (Some(mount), false) => mount,
            (_, true) => return refuse("is the first, so it stands alone and the others attach to it"),
            (None, false) => {
                return refuse("needs one of `above`, `below` and `beside`, naming a part listed before it");
            }
        };
        if !(mount.offset.abs() <= Mount::FARTHEST && mount.radius.abs() <= Mount::FARTHEST) {
            return refuse(&format!("is moved more than {} m from where it attaches", Mount::FARTHEST));
        }
        let parents = self.find(&mount.parent).map_err(|cause| (mount.joint.key(), cause))?;
        let count = match mount.count {
            1 if part.is_fairing() => 2,
            _ if part.is_fairing() => return Err(("count", "a fairing always comes as two halves".into())),
            1..=Mount::MOST_COPIES => mount.count,
            _ => return Err(("count", format!("a count lies from 1 to {}", Mount::MOST_COPIES))),
        };
        if first + parents.len() * count > MOST_PARTS {
            return refuse(&format!("takes the design past {MOST_PARTS} parts"));
        }
        if count > 1 && mount.joint != Joint::Beside && mount.radius == 0.0 && !part.is_fairing() {
            return refuse("has copies in one place; give their ring a `radius`");
        }

        let several = parents.len() * count > 1;
        for (parent, copy) in parents.flat_map(|parent| (0..count).map(move |copy| (parent, copy))) {
            let number = self.parts.len();
            let id = if several { format!("{}.{}", part.id, number - first + 1) } else { part.id.clone() };
            let roll = mount.angle + TAU * copy as f64 / count as f64;
            let copy = Part { number: number as u32, id, parent: Some(parent as u32), ..part.clone() };
            self.parts.push(attach(copy, &self.parts[parent], mount, roll));
        }
        Ok(())
    }

    fn switchable(&mut self, id: &str) -> Result<&mut [Part], String> {
        let copies = self.find(id)?;
        match self.parts[copies.clone()].iter().find(|part| !part.is_switchable()) {
            Some(part) => Err(format!("a {} has nothing to light or release", part.kind)),
            None => Ok(&mut self.parts[copies]),
        }
    }

    fn put_in_stage(&mut self, id: &str, stage: usize) -> Result<(), String> {
        for part in self.switchable(id)? {
            if part.stage.replace(stage).is_some() {
                return Err(format!("\"{id}\" is in two stages"));
            }
        }
        Ok(())
    }

    /// From each copy to the nearest copy of the part that the entry feeds.
    fn lay_fuel_line(&mut self, entry: &Entry, copies: Range<usize>) -> Result<(), Refusal> {
        let Some(target) = &entry.feeds else { return Ok(()) };
        let targets = self.find(target).map_err(|cause| ("feeds", cause))?;
        for source in copies {
            let distance = |target: &usize| (self.parts[*target].centre() - self.parts[source].centre()).norm();
            let nearest = targets.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.parts[source].feeds = nearest.map(|target| target as u32);
        }
        Ok(())
    }
}

/// Places a part against its parent, `roll` round the parent's axis. The mount's offsets are in the parent's axes.
fn attach(mut part: Part, parent: &Part, mount: &Mount, roll: f64) -> Part {
    let (length, parent_length, tilt) = (part.shape.length(), parent.shape.length(), mount.tilt);
    let (out, lean) = (Vector::Y, Rotation::by(Vector::Z * tilt));
    // A tilted part is set as near as its own outline allows.
    let (lying, upright) = libm::sincos(tilt);
    let (half, is_fin) = (0.5 * length, matches!(part.shape, Shape::Fin { .. }));
    let radius = if is_fin { 0.0 } else { part.shape.radius() };
    let [tall, wide] = [(half, radius), (radius, half)].map(|(a, b)| a * upright.abs() + b * lying.abs());
    let (along, across, outward) = match mount.joint {
        Joint::Above => (tall, 0.0, Vector::X),
        Joint::Below => (-parent_length - tall, 0.0, -Vector::X),
        Joint::Beside => {
            let skin = parent.shape.radius_at(mount.offset - 0.5 * parent_length).unwrap_or(parent.shape.radius());
            let sunk = matches!(part.device, Some(Device::Gear(_)));
            (-0.5 * parent_length, skin + if sunk { 0.0 } else { wide }, out)
        }
    };
    let centre: Vector<Hull> = Vector::X * (along + mount.offset) + out * (across + mount.radius);
    (part.position, part.turn) = (centre + lean * Vector::X * half, lean);
    part.outward = if part.is_fairing() { out } else { outward };
    part.move_by(parent.turn * Rotation::by(Vector::X * roll), parent.position);
    part
}
