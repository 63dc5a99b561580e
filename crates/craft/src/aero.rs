//! Air loads, found panel by panel from the parts' shapes and folded into a few matrices.
//!
//! Along the axis there is pressure drag on forward faces (modified Newtonian), a transonic rise on
//! sloping ones, base drag and skin friction. Across it there is lift on flares and fins, and
//! cross-flow drag (Allen and Perkins). Each panel feels its own velocity, so spin is damped, and
//! each load opposes that velocity, so the air never adds energy.

use crate::shape::Panel;
use crate::{Part, Shape};
use nalgebra::{Matrix6, Vector6};
use std::f64::consts::{FRAC_2_PI, TAU};
use worldline_orbit::{Hull, Vector};

const CROSS_FLOW_DRAG: f64 = 1.2;
/// The usual figure for a satellite.
const FREE_MOLECULAR_DRAG: f64 = 2.2;
const SKIN_FRICTION: f64 = 0.002;
/// Mach number, and the coefficients for blunt, sloping and base areas.
const AXIAL_DRAG: [[f64; 4]; 8] = [
    [0.0, 0.85, 0.0, 0.12],
    [0.75, 0.98, 0.0, 0.14],
    [1.1, 1.35, 0.9, 0.23],
    [1.5, 1.53, 0.75, 0.18],
    [2.0, 1.66, 0.55, 0.14],
    [3.0, 1.76, 0.3, 0.09],
    [5.0, 1.81, 0.12, 0.04],
    [10.0, 1.83, 0.0, 0.01],
];

#[derive(Debug, Clone, Default)]
pub struct Aerodynamics {
    /// Flying nose first, and tail first.
    facings: [Facing; 2],
    cross_flow: Matrix6<f64>,
    side_area: f64,
    wetted_area: f64,
    /// The total of the drag areas that parts give for themselves, and its first moment.
    given_area: f64,
    given_moment: Vector<Hull>,
}

#[derive(Debug, Clone, Default)]
struct Facing {
    /// Blunt, sloping and base.
    areas: [f64; 3],
    frontal_area: f64,
    /// The first moment of the frontal area.
    frontal_moment: Vector<Hull>,
    lift: Matrix6<f64>,
}

/// A force, and a torque about a stated point.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Load {
    pub force: Vector<Hull>,
    pub torque: Vector<Hull>,
}

impl std::ops::AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        self.force += other.force;
        self.torque += other.torque;
    }
}

/// How the craft moves through air or water.
#[derive(Debug, Clone, Copy)]
pub struct Flow {
    /// The point whose velocity is given, and about which the torque is wanted.
    pub centre: Vector<Hull>,
    pub velocity: Vector<Hull>,
    pub spin: Vector<Hull>,
    pub density: f64,
    pub sound_speed: f64,
}

impl Aerodynamics {
    pub fn new(parts: &[Part]) -> Self {
        let mut tables = Self::default();
        let boxes: Vec<(f64, f64)> = parts.iter().map(|part| (part.shape.length(), part.shape.radius())).collect();
        for (index, part) in parts.iter().enumerate() {
            if let Some(area) = part.drag_area {
                tables.given_area += area;
                tables.given_moment += part.centre() * area;
                continue;
            }
            let near = |&other: &usize| {
                let (gap, (length, radius)) = (parts[other].centre() - part.centre(), boxes[other]);
                other != index
                    && matches!(parts[other].shape, Shape::Lathe { .. })
                    && gap.across(Vector::X).norm() < radius + boxes[index].1 + 0.1
                    && gap.0.x.abs() < 0.5 * (length + boxes[index].0) + 2.0 * radius
            };
            let neighbours: Vec<_> = (0..parts.len())
                .filter(near)
                .map(|other| (&parts[other], parts[other].turn().inverse(), boxes[other]))
                .collect();
            for panel in part.placed(part.shape.capped().panels()) {
                let outside = panel.centre + panel.normal * 0.01;
                if neighbours
                    .iter()
                    .any(|(other, unturn, _)| other.shape.encloses(*unturn * (outside - other.position)))
                {
                    continue;
                }
                // A part shelters what lies within one diameter behind it.
                let sheltered = neighbours.iter().any(|(other, _, (length, radius))| {
                    let gap = other.centre() - outside;
                    let clear = gap.0.x * panel.normal.0.x.signum() - 0.5 * length;
                    (0.0..2.0 * radius).contains(&clear) && gap.across(Vector::X).norm() < *radius
                });
                tables.add(&part.shape, panel, sheltered);
            }
        }
        tables
    }

    fn add(&mut self, shape: &Shape, Panel { centre, normal, area }: Panel, sheltered: bool) {
        let sideways = normal.across(Vector::X);
        let lever = centre.cross(sideways);
        let screw = Vector6::new(sideways.0.x, sideways.0.y, sideways.0.z, lever.0.x, lever.0.y, lever.0.z);
        let response = screw * screw.transpose() * area;
        self.wetted_area += area;

        // Over a cylinder's surface, Σ area × n_y² is π/2 times its side view; over a plate's, twice.
        let (side_view, fin_lift) = match *shape {
            Shape::Fin { chord, span } => {
                let aspect = 2.0 * span / (0.7 * chord);
                (0.5, 0.5 * TAU * aspect / (2.0 + (4.0 + aspect * aspect).sqrt()))
            }
            Shape::Lathe { .. } => (FRAC_2_PI, 0.0),
        };
        self.cross_flow += response * side_view;
        self.side_area += 0.5 * side_view * area * sideways.norm_squared();

        for (facing, forward) in self.facings.iter_mut().zip([normal.0.x, -normal.0.x]) {
            facing.lift += response * fin_lift;
            let shadow = area * forward.abs();
            if sheltered {
                continue;
            } else if forward > 0.0 {
                facing.areas[0] += shadow * forward * forward;
                facing.areas[1] += shadow * forward * (1.0 - forward * forward);
                facing.frontal_area += shadow;
                facing.frontal_moment += centre * shadow;
                // Slender-body theory: a normal-force slope of 2 on each gain in cross-section.
                facing.lift += response * (4.0 * forward);
            } else {
                facing.areas[2] += shadow;
            }
        }
    }

    /// The drag coefficient times its area, flying nose first.
    pub fn drag_area(&self, mach: f64) -> f64 {
        self.axial_drag_area(&self.facings[0], mach) + self.given_area
    }

    /// The drag coefficient times its area for a craft that tumbles in air too thin to flow round it.
    pub fn tumbling_drag_area(&self) -> f64 {
        // A convex body shows a quarter of its surface on average.
        FREE_MOLECULAR_DRAG * 0.25 * self.wetted_area + self.given_area
    }

    fn axial_drag_area(&self, facing: &Facing, mach: f64) -> f64 {
        let next = AXIAL_DRAG.iter().position(|row| row[0] > mach).unwrap_or(AXIAL_DRAG.len() - 1).max(1);
        let (low, high) = (AXIAL_DRAG[next - 1], AXIAL_DRAG[next]);
        let share = ((mach - low[0]) / (high[0] - low[0])).min(1.0);
        let pressure: f64 =
            (0..3).map(|kind| facing.areas[kind] * (low[kind + 1] + share * (high[kind + 1] - low[kind + 1]))).sum();
        pressure + SKIN_FRICTION * self.wetted_area
    }

    pub fn load(&self, flow: &Flow) -> Load {
        let (at_origin, spin) = ((flow.velocity - flow.spin.cross(flow.centre)).0, flow.spin.0);
        let twist = Vector6::new(at_origin.x, at_origin.y, at_origin.z, spin.x, spin.y, spin.z);
        let facing = &self.facings[usize::from(flow.velocity.0.x < 0.0)];

        let cross_flow = self.cross_flow * twist;
        let cross_speed = (twist.dot(&cross_flow).max(0.0) / self.side_area.max(1e-9)).sqrt();
        let wrench = facing.lift * twist * flow.velocity.0.x.abs() + cross_flow * (CROSS_FLOW_DRAG * cross_speed);

        let drag_centre = facing.frontal_moment / facing.frontal_area.max(1e-9);
        let axial_speed = at_origin.x + flow.spin.cross(drag_centre).0.x;
        let drag_area = self.axial_drag_area(facing, flow.velocity.norm() / flow.sound_speed);
        let drag = Vector::X * (axial_speed * axial_speed.abs() * drag_area);

        let given_centre = self.given_moment / self.given_area.max(1e-9);
        let given_velocity = flow.velocity + flow.spin.cross(given_centre - flow.centre);
        let given = given_velocity * (given_velocity.norm() * self.given_area);

        let force = (Vector::new(wrench[0], wrench[1], wrench[2]) + drag + given) * (-0.5 * flow.density);
        let moments = drag_centre.cross(drag) + given_centre.cross(given);
        let about_origin = (Vector::new(wrench[3], wrench[4], wrench[5]) + moments) * (-0.5 * flow.density);
        Load { force, torque: about_origin - flow.centre.cross(force) }
    }
}
