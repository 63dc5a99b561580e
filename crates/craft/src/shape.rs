//! The shapes of parts. Mass, drag, colliders and meshes all come from these.
//!
//! A shape's origin is the centre of its top, and it extends along −x.

use libm::{hypot, sincos};
use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};
use worldline_orbit::{Hull, Vector};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// An outline of (x, radius), from top to bottom, turned about the x axis.
    Lathe { outline: Vec<[f64; 2]>, shell: Shell },
    /// A swept plate whose root lies on the x axis and whose span runs along +y.
    Fin { chord: f64, span: f64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shell {
    Closed,
    /// A wall with open ends, which other parts can sit inside.
    Open,
    /// The +y half of an open wall.
    Half,
}

/// A small flat piece of a shape's surface.
#[derive(Debug, Clone, Copy)]
pub struct Panel {
    pub centre: Vector<Hull>,
    pub normal: Vector<Hull>,
    pub area: f64,
}

/// A short length of an outline.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ring {
    pub x: f64,
    pub radius: f64,
    /// How far it runs downward, and outward.
    pub drop: f64,
    pub flare: f64,
}

impl Ring {
    pub fn area(&self) -> f64 {
        TAU * self.radius * hypot(self.drop, self.flare)
    }

    pub fn volume(&self) -> f64 {
        PI * (self.radius * self.radius + self.flare * self.flare / 12.0) * self.drop
    }
}

/// In metres, so that a long tank can lie across a ridge.
const LONGEST_EDGE: f64 = 4.0;
const FIN_TIP_CHORD: f64 = 0.4;
const FIN_THICKNESS: f64 = 0.03;

impl Shape {
    /// A cylinder, or a cone cut off at both ends.
    pub fn frustum(top_diameter: f64, diameter: f64, length: f64, shell: Shell) -> Self {
        Self::Lathe { outline: vec![[0.0, 0.5 * top_diameter], [-length, 0.5 * diameter]], shell }
    }

    /// A blunted nose, up to 1.4 diameters long, on a cylinder that makes up the length.
    pub fn nose(diameter: f64, length: f64, shell: Shell) -> Self {
        let nose = length.min(1.4 * diameter);
        let point = |step: i32| {
            let share = f64::from(step * step) / 100.0;
            [-nose * share, 0.5 * diameter * libm::pow(share * (2.0 - share), 0.62)]
        };
        let mut outline: Vec<_> = (0..=10).map(point).collect();
        outline.extend((length > nose).then_some([-length, 0.5 * diameter]));
        Self::Lathe { outline, shell }
    }

    /// A cone with a rounded tip at the bottom, whose sides are as steep as `length` allows.
    pub fn shield(diameter: f64, length: f64) -> Self {
        let point = |step: i32| {
            let out = 1.0 - f64::from(step) / 6.0;
            // A hyperbola, which is a sphere near the axis and a cone far from it.
            let rise = |out: f64| hypot(out, 0.3) - 0.3;
            [-length * (1.0 - rise(out) / rise(1.0)), 0.5 * diameter * out]
        };
        Self::Lathe { outline: (0..=6).map(point).collect(), shell: Shell::Closed }
    }

    /// Turbopumps and a chamber above a throat and a bell of the given exit diameter.
    pub fn engine(diameter: f64, length: f64) -> Self {
        let head = (0.5 * diameter).min(0.16 * length);
        let throat = 0.4 * head;
        let mut outline = vec![[0.0, head], [-0.2 * length, head], [-0.3 * length, 0.7 * head]];
        outline.extend((0..=6).map(|step| {
            let share = f64::from(step) / 6.0;
            [-length * (0.36 + 0.64 * share), throat + (0.5 * diameter - throat) * share * (1.7 - 0.7 * share)]
        }));
        Self::Lathe { outline, shell: Shell::Closed }
    }

    pub fn length(&self) -> f64 {
        match self {
            Self::Lathe { outline, .. } => outline.last().map_or(0.0, |[x, _]| -x),
            Self::Fin { chord, .. } => *chord,
        }
    }

    /// The greatest distance from the x axis.
    pub fn radius(&self) -> f64 {
        match self {
            Self::Lathe { outline, .. } => outline.iter().fold(0.0, |widest, &[_, radius]| radius.max(widest)),
            Self::Fin { span, .. } => *span,
        }
    }

    /// The radius of a lathe at `x`, if it reaches there.
    pub fn radius_at(&self, x: f64) -> Option<f64> {
        let Self::Lathe { outline, .. } = self else { return None };
        let &[[x0, r0], [x1, r1]] = outline.array_windows().find(|[top, bottom]| x <= top[0] && x >= bottom[0])?;
        Some(r0 + (r1 - r0) * (x - x0) / (x1 - x0))
    }

    pub fn shell(&self) -> Shell {
        match self {
            Self::Lathe { shell, .. } => *shell,
            Self::Fin { .. } => Shell::Closed,
        }
    }

    /// Whether the point is within the outer surface; the space inside a wall counts.
    pub fn encloses(&self, point: Vector<Hull>) -> bool {
        let p = point.0;
        let this_side = self.shell() != Shell::Half || p.y >= -1e-9;
        this_side && self.radius_at(p.x).is_some_and(|radius| p.y * p.y + p.z * p.z <= radius * radius)
    }

    /// The shape that the air meets: a cavity stops it as a flat face would.
    pub fn capped(&self) -> Self {
        match self {
            Self::Lathe { outline, shell: Shell::Open } => {
                Self::Lathe { outline: outline.clone(), shell: Shell::Closed }
            }
            _ => self.clone(),
        }
    }

    pub fn surface_area(&self) -> f64 {
        self.panels().iter().map(|panel| panel.area).sum()
    }

    pub fn volume(&self) -> f64 {
        self.rings().iter().map(Ring::volume).sum()
    }

    /// The points by which it touches the ground. Their convex hull is its collider.
    pub fn corners(&self) -> Vec<Vector<Hull>> {
        match self {
            Self::Lathe { outline, shell } => {
                let spokes = if *shell == Shell::Half { -4..=4 } else { 0..=15 };
                let spokes: Vec<_> = spokes.map(|spoke| sincos(f64::from(spoke) * TAU / 16.0)).collect();
                let between = outline.array_windows().flat_map(|&[[x0, r0], [x1, r1]]| {
                    let pieces = ((x0 - x1) / LONGEST_EDGE).ceil().max(1.0);
                    (1..=pieces as u32)
                        .map(move |piece| f64::from(piece) / pieces)
                        .map(move |t| [x0 + t * (x1 - x0), r0 + t * (r1 - r0)])
                });
                let rings = outline.iter().copied().take(1).chain(between);
                rings.flat_map(|[x, r]| spokes.iter().map(move |(sin, cos)| Vector::new(x, r * cos, r * sin))).collect()
            }
            &Self::Fin { chord, span } => {
                let plan = [[0.0, 0.0], [-(1.0 - FIN_TIP_CHORD) * chord, span], [-chord, span], [-chord, 0.0]];
                [0.5, -0.5]
                    .iter()
                    .flat_map(|side| plan.map(|[x, y]| Vector::new(x, y, side * FIN_THICKNESS * chord)))
                    .collect()
            }
        }
    }

    /// The outline in short lengths, with the ends of a closed shape.
    pub(crate) fn rings(&self) -> Vec<Ring> {
        let Self::Lathe { outline, shell } = self else { return Vec::new() };
        let mut path = outline.clone();
        if *shell == Shell::Closed {
            path.insert(0, [0.0, 0.0]);
            path.push([-self.length(), 0.0]);
        }
        let (longest_drop, longest_flare) = (self.length() / 6.0, self.radius() / 8.0);
        let mut rings = Vec::new();
        for &[[x0, r0], [x1, r1]] in path.array_windows().filter(|[a, b]| a != b) {
            let pieces = ((x0 - x1) / longest_drop).max((r1 - r0).abs() / longest_flare).ceil();
            let (drop, flare) = ((x0 - x1) / pieces, (r1 - r0) / pieces);
            let middles = (0..pieces as u32).map(|piece| f64::from(piece) + 0.5);
            rings.extend(middles.map(|middle| Ring {
                x: x0 - middle * drop,
                radius: r0 + middle * flare,
                drop,
                flare,
            }));
        }
        rings
    }

    pub fn panels(&self) -> Vec<Panel> {
        let mut panels = Vec::new();
        if let &Self::Fin { chord, span } = self {
            for out in [0.125, 0.375, 0.625, 0.875] {
                let local_chord = chord * (1.0 - out * (1.0 - FIN_TIP_CHORD));
                let at = |share: f64| Vector::new(-chord + share * local_chord, out * span, 0.0);
                for (share, side) in [(0.25, 1.0), (0.25, -1.0), (0.75, 1.0), (0.75, -1.0)] {
                    panels.push(Panel { centre: at(share), normal: Vector::Z * side, area: local_chord * span / 8.0 });
                }
            }
        }
        let spokes = if self.shell() == Shell::Half { -2..2 } else { 0..8 };
        let spokes: Vec<_> = spokes.map(|spoke| sincos((f64::from(spoke) + 0.5) * TAU / 8.0)).collect();
        for ring in self.rings() {
            let slant = hypot(ring.drop, ring.flare);
            panels.extend(spokes.iter().map(|&(sin, cos)| Panel {
                centre: Vector::new(ring.x, ring.radius * cos, ring.radius * sin),
                normal: Vector::new(ring.flare, ring.drop * cos, ring.drop * sin) / slant,
                area: ring.area() / 8.0,
            }));
        }
        panels
    }
}
