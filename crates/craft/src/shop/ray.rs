//! Which part lies along a line of sight.

use crate::shape::Shell;
use crate::{Assembly, Part, Shape};
use worldline_orbit::{Hull, Vector};

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    /// By index among the parts.
    pub part: usize,
    pub position: Vector<Hull>,
}

impl Assembly {
    /// The first of the parts that `counts` which a ray meets.
    pub fn hit(&self, from: Vector<Hull>, along: Vector<Hull>, counts: impl Fn(&Part) -> bool) -> Option<Hit> {
        let distance = |(index, part): (usize, &Part)| {
            let unturn = part.turn.inverse();
            let crossings = crossings(&part.shape, unturn * (from - part.position), unturn * along);
            Some((index, crossings.into_iter().filter(|distance| *distance > 0.0).reduce(f64::min)?))
        };
        let hits = self.parts.iter().enumerate().filter(|(_, part)| counts(part)).filter_map(distance);
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, distance)| Hit { part, position: from + along * distance })
    }
}

/// How far along the ray each crossing of the surface is, in the shape's own axes.
fn crossings(shape: &Shape, from: Vector<Hull>, along: Vector<Hull>) -> Vec<f64> {
    let (o, d) = (from.0, along.0);
    let at = |distance: f64| o + d * distance;
    match shape {
        &Shape::Fin { chord, span } => {
            // With some thickness, so that it can be picked edge on.
            let half = 0.04 * chord;
            let slabs =
                [(-chord, 0.0), (0.0, span), (-half, half)].into_iter().enumerate().map(|(axis, (low, high))| {
                    let [a, b] = [low, high].map(|wall| (wall - o[axis]) / d[axis]);
                    (a.min(b), a.max(b))
                });
            let (enters, leaves) = slabs.fold((f64::MIN, f64::MAX), |(a, b), slab| (a.max(slab.0), b.min(slab.1)));
            Vec::from_iter((enters <= leaves).then_some(enters))
        }
        Shape::Lathe { outline, shell } => {
            let mut found = Vec::new();
            for &[[x0, r0], [x1, r1]] in outline.array_windows() {
                // On the cone, the distance from the axis is r + growth × t.
                let slope = (r1 - r0) / (x1 - x0);
                let (r, growth) = (r0 + slope * (o.x - x0), slope * d.x);
                let a = d.yz().norm_squared() - growth * growth;
                let (b, c) = (o.yz().dot(&d.yz()) - r * growth, o.yz().norm_squared() - r * r);
                let root = (b * b - a * c).sqrt();
                let on_it = |t: &f64| (x1..=x0).contains(&at(*t).x) && (*shell != Shell::Half || at(*t).y >= 0.0);
                found.extend([(-b - root) / a, (-b + root) / a].into_iter().filter(on_it));
            }
            for &[x, radius] in [outline.first(), outline.last()].into_iter().flatten() {
                let t = (x - o.x) / d.x;
                found.extend((*shell == Shell::Closed && at(t).yz().norm() <= radius).then_some(t));
            }
            found
        }
    }
}
