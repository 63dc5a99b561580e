//! Which of a part's panels the air can reach.

use crate::shape::Panel;
use crate::{Part, Shape};
use worldline_orbit::Vector;

/// Skin that the flow only passes, or that lies in the wake, takes this share of the stagnation point's heat.
const GLANCING: f64 = 0.015;

/// How much of one part is out in the wind.
#[derive(Debug, Clone, Copy, Default)]
pub struct Exposure {
    /// Of its whole surface.
    pub area: f64,
    /// The share of that which is inside no other part.
    pub bare: f64,
    /// The mean over its windward half of the squared cosine to the flow: nose first, tail first and side on.
    squareness: [f64; 3],
}

impl Exposure {
    /// The share of the stagnation point's heat flux that its windward skin takes. `heading` is the
    /// cosine between the nose and the velocity.
    pub fn heating(&self, heading: f64) -> f64 {
        let (along, [nose, tail, side]) = (heading * heading, self.squareness);
        GLANCING * self.bare + along * if heading > 0.0 { nose } else { tail } + (1.0 - along) * side
    }
}

/// The length and radius of a cylinder about the craft's axis that stands for the part.
pub(super) fn extent(part: &Part) -> (f64, f64) {
    let (length, radius, upright) = (part.shape.length(), part.shape.radius(), part.axis().0.x.abs().min(1.0));
    let lying = (1.0 - upright * upright).sqrt();
    (upright * length + 2.0 * lying * radius, upright * radius + 0.5 * lying * length)
}

/// The part's panels that lie inside no other part, each with whether another shelters it from flow
/// along the axis.
pub(super) fn bare_panels(parts: &[Part], extents: &[(f64, f64)], index: usize) -> (Vec<(Panel, bool)>, Exposure) {
    let part = &parts[index];
    let near = |&other: &usize| {
        let (gap, (length, radius)) = (parts[other].centre() - part.centre(), extents[other]);
        other != index
            && matches!(parts[other].shape, Shape::Lathe { .. })
            && gap.across(Vector::X).norm() < radius + extents[index].1 + 0.1
            && gap.0.x.abs() < 0.5 * (length + extents[index].0) + 2.0 * radius
    };
    let neighbours: Vec<_> = (0..parts.len())
        .filter(near)
        .map(|other| (&parts[other], parts[other].turn.inverse(), parts[other].centre(), extents[other]))
        .collect();

    let panels = part.placed(part.shape.capped().panels());
    let mut exposure = Exposure { area: panels.iter().map(|panel| panel.area).sum(), ..Exposure::default() };
    let mut bare = Vec::new();
    for panel in panels {
        let outside = panel.centre + panel.normal * 0.01;
        if neighbours.iter().any(|(other, unturn, ..)| other.shape.encloses(*unturn * (outside - other.position))) {
            continue;
        }
        // A part shelters what lies within one diameter behind it.
        let forward = panel.normal.0.x;
        let sheltered = neighbours.iter().any(|&(_, _, centre, (length, radius))| {
            let gap = centre - outside;
            let clear = gap.0.x * forward.signum() - 0.5 * length;
            (0.0..2.0 * radius).contains(&clear) && gap.across(Vector::X).norm() < radius
        });
        let share = panel.area / exposure.area;
        exposure.bare += share;
        exposure.squareness[usize::from(forward < 0.0)] +=
            if sheltered { 0.0 } else { 2.0 * share * forward * forward };
        exposure.squareness[2] += 0.5 * share * (1.0 - forward * forward);
        bare.push((panel, sheltered));
    }
    (bare, exposure)
}
