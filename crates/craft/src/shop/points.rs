//! Where a part in hand can go.

use super::fitting::{end_radius, is_liquid_engine, ring_radius};
use super::{Branch, Build, Hit};
use crate::shape::Shell;
use crate::{Catalogue, Device, Joint, Mount, Mounting, Part, Shape};
use std::f64::consts::PI;
use worldline_orbit::{Hull, Vector};

/// A part put on the skin lands on a multiple of this many degrees, and of a tenth of a metre.
const ANGLE_STEP: f64 = 15.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Placement {
    pub mount: Mount,
    /// Whether what is at that end already moves along to make room.
    pub between: bool,
}

/// A place that a part snaps to.
#[derive(Debug, Clone)]
pub struct Point {
    pub position: Vector<Hull>,
    /// The way that a part put here would lie from it.
    pub outward: Vector<Hull>,
    pub kind: PointKind,
    pub placement: Placement,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PointKind {
    /// A free end of a stack.
    End,
    /// A joint in a stack.
    Between,
    /// A side point, or the face of a side decoupler.
    Side,
}

/// Whether two parts can be stacked on the same end of a third, one of them inside the other.
fn can_share(one: &Part, other: &Part) -> bool {
    let holds = |outer: &Part, inner: &Part| match outer.shape.shell() {
        Shell::Half => !inner.is_fairing(),
        Shell::Open => is_liquid_engine(inner) || inner.device == Some(Device::Shield),
        Shell::Closed => false,
    };
    holds(one, other) || holds(other, one)
}

/// Whether more can be stacked on that end of it.
fn has_end(part: &Part, joint: Joint) -> bool {
    end_radius(part, joint) > 0.0 && !part.is_fairing() && !(joint == Joint::Below && is_liquid_engine(part))
}

impl Build {
    /// The points that `branch` snaps to, where it would make `symmetry` copies if it can. If it is being moved, ask
    /// a build from which it has been removed.
    pub fn points(&self, branch: &Branch, symmetry: usize, catalogue: &Catalogue) -> Vec<Point> {
        let mounting = |kind: &str| catalogue.listing(kind).map_or(Mounting::Either, |listing| listing.mounting());
        let end = |joint| {
            let entry = branch.end(joint);
            catalogue.resolve(&entry.kind, &entry.choices).unwrap_or_else(|_| branch.parts()[0].clone())
        };
        let (own, ends) = (mounting(&branch.head().kind), [end(Joint::Above), end(Joint::Below)]);
        let mut children = vec![Vec::new(); self.blueprint.entries.len()];
        for (index, entry) in self.blueprint.entries.iter().enumerate() {
            let parent = entry.mount.as_ref().and_then(|mount| Some((self.blueprint.index_of(&mount.parent)?, mount)));
            parent
                .into_iter()
                .for_each(|(parent, mount)| children[parent].push((self.assembly.sample_of(index), mount)));
        }

        let mut points = Vec::new();
        for (index, entry) in self.blueprint.entries.iter().enumerate() {
            let (part, mut local) = (self.assembly.sample_of(index), Vec::new());
            let is_on_side = mounting(&entry.kind) == Mounting::Side;
            for (joint, outward, x) in
                [(Joint::Above, Vector::X, 0.0), (Joint::Below, -Vector::X, -part.shape.length())]
            {
                if own != Mounting::Side && !is_on_side {
                    let found = self.on_end(index, joint, &children[index], &ends, symmetry);
                    let kind = |between| if between { PointKind::Between } else { PointKind::End };
                    local.extend(found.map(|found| (Vector::X * x, outward, kind(found.between), found)));
                }
            }
            let beside = |mount| Placement { mount, between: false };
            if own != Mounting::Stack && is_on_side && part.decoupler.is_some() && children[index].is_empty() {
                let face = Vector::new(-0.5 * part.shape.length(), part.shape.radius(), 0.0);
                local.push((face, Vector::Y, PointKind::Side, beside(Mount::new(&entry.id, Joint::Beside))));
            }
            for (place, angle) in part.side_point_places().zip(part.side_points.angles()) {
                let is_taken = |(_, mount): &(&Part, &Mount)| mount.joint == Joint::Beside && mount.offset == 0.0;
                if own != Mounting::Stack && !children[index].iter().any(is_taken) {
                    let mount = Mount { count: part.side_points.count, angle, ..Mount::new(&entry.id, Joint::Beside) };
                    let outward = place.across(Vector::X).direction().unwrap_or(Vector::Y);
                    local.push((place, outward, PointKind::Side, beside(mount)));
                }
            }
            for copy in &self.assembly.parts[self.assembly.copies[index].clone()] {
                points.extend(local.iter().cloned().map(|(place, outward, kind, placement)| Point {
                    position: copy.point(place),
                    outward: copy.turn * outward,
                    kind,
                    placement,
                }));
            }
        }
        points
    }

    /// `ends` are the top and bottom parts of what is in hand.
    fn on_end(
        &self,
        index: usize,
        joint: Joint,
        children: &[(&Part, &Mount)],
        ends: &[Part; 2],
        symmetry: usize,
    ) -> Option<Placement> {
        let (entry, part) = (&self.blueprint.entries[index], self.assembly.sample_of(index));
        let (near, far) = (&ends[joint.reversed() as usize], &ends[joint as usize]);
        let meets = if near.is_fairing() { joint == Joint::Above } else { has_end(near, joint.reversed()) };
        // A plain decoupler can hang from the lip of a single engine, though an interstage is neater.
        let is_lone_engine = is_liquid_engine(part) && entry.mount.as_ref().is_none_or(Mount::is_in_line);
        let grips_lip = is_lone_engine && near.decoupler.is_some() && near.shape.shell() == Shell::Closed;
        if !(meets && (has_end(part, joint) || grips_lip)) {
            return None;
        }
        if let Some(own) = entry.mount.as_ref().filter(|own| own.joint == joint.reversed())
            && !can_share(self.assembly.sample_of(self.blueprint.index_of(&own.parent)?), near)
        {
            return None;
        }
        let mut mount = Mount::new(&entry.id, joint);
        let there = || children.iter().filter(|(other, of)| of.joint == joint && !can_share(other, near));
        let middle = there().find(|(_, of)| of.is_in_line()).map(|(other, _)| *other);
        let all_engines = is_liquid_engine(near) && there().all(|(other, _)| is_liquid_engine(other));
        let clusters = all_engines && symmetry > 1 && there().all(|(_, of)| of.is_in_line());
        if clusters {
            (mount.count, mount.radius) = (symmetry, ring_radius(near, symmetry, middle));
        }
        let fits_in_ring =
            all_engines && there().all(|(other, of)| of.radius >= other.shape.radius() + near.shape.radius());
        let between = !clusters && !fits_in_ring && there().next().is_some();
        (!between || has_end(far, joint)).then_some(Placement { mount, between })
    }

    /// Where `branch` would go if it were pressed against the skin there.
    pub fn on_skin(&self, hit: Hit, branch: &Branch, symmetry: usize, catalogue: &Catalogue) -> Option<Placement> {
        let (index, part) = (self.assembly.entry_of(hit.part), &self.assembly.parts[hit.part]);
        let is = |kind: &str, mounting| catalogue.listing(kind).is_some_and(|listing| listing.mounting() == mounting);
        let is_wall = matches!(part.shape, Shape::Lathe { .. }) && !part.is_fairing() && !is_liquid_engine(part);
        if !is_wall || is(&part.kind, Mounting::Side) || is(&branch.head().kind, Mounting::Stack) {
            return None;
        }
        let own = (part.turn.inverse() * (hit.position - part.centre())).0;
        let degrees = (libm::atan2(own.z, own.y).to_degrees() / ANGLE_STEP).round() * ANGLE_STEP;
        let kept = branch.was.as_ref().filter(|was| was.joint == Joint::Beside);
        let mount = Mount {
            count: if self.assembly.copies[index].len() > 1 { 1 } else { symmetry },
            offset: (own.x * 10.0).round() / 10.0,
            angle: degrees * (PI / 180.0),
            radius: kept.map_or(0.0, |was| was.radius),
            tilt: kept.map_or(0.0, |was| was.tilt),
            ..Mount::new(&self.blueprint.entries[index].id, Joint::Beside)
        };
        Some(Placement { mount, between: false })
    }
}
