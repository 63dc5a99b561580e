//! Air loads, found panel by panel from the parts' shapes and folded into a few matrices.
//!
//! Along the axis there is pressure drag on forward faces (modified Newtonian), a transonic rise on
//! sloping ones, base drag and skin friction. Across it there is lift on flares and fins, and
//! cross-flow drag (Allen and Perkins); wings stall. Each panel feels its own velocity, so spin is damped, and
//! each load opposes that velocity, so the air never adds energy.

mod exposure;
mod wings;

pub use exposure::Exposure;
pub use wings::ControlSurfaces;

use crate::shape::Panel;
use crate::{Device, Part, Shape};
use nalgebra::{Matrix6, Vector6};
use std::f64::consts::{FRAC_2_PI, TAU};
use wings::{Flap, Wings};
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
    /// Those that lie level, and those that stand upright.
    wings: [Wings; 2],
    pub control_surfaces: ControlSurfaces,
    exposures: Vec<Exposure>,
    /// Of the widest round part.
    pub radius: f64,
    /// In a slender stack, the part whose joint to its parent is nearest to the middle.
    pub(crate) middle_joint: Option<usize>,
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

impl Load {
    /// A force and its moment about the origin, as a load about `centre`.
    fn of(wrench: Vector6<f64>, centre: Vector<Hull>) -> Self {
        let force = Vector::new(wrench[0], wrench[1], wrench[2]);
        Self { force, torque: Vector::new(wrench[3], wrench[4], wrench[5]) - centre.cross(force) }
    }
}

/// A force at a point, and its moment about the origin.
fn screw(force: Vector<Hull>, at: Vector<Hull>) -> Vector6<f64> {
    let ([x, y, z], [roll, pitch, yaw]) = (force.to_array(), at.cross(force).to_array());
    Vector6::new(x, y, z, roll, pitch, yaw)
}

/// For each radian, on its own area. Helmbold's formula, with the fin's image in the body.
fn lift_slope(chord: f64, span: f64) -> f64 {
    let aspect = 2.0 * span / (0.7 * chord);
    TAU * aspect / (2.0 + (4.0 + aspect * aspect).sqrt())
}

fn middle_joint(parts: &[Part], radius: f64) -> Option<usize> {
    let stacked = |part: &Part| matches!(part.shape, Shape::Lathe { .. }) && part.outward.0.x.abs() > 0.9;
    let ends = parts.iter().flat_map(|part| [part.position, part.point(Vector::X * -part.shape.length())]);
    let (low, high) = ends.fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end.0.x), high.max(end.0.x)));
    let off_middle = |index: &usize| {
        let part = &parts[*index];
        ((part.centre() - part.outward * (0.5 * part.shape.length())).0.x - 0.5 * (low + high)).abs()
    };
    let joints = (0..parts.len()).filter(|&index| parts[index].parent.is_some() && stacked(&parts[index]));
    joints.min_by(|a, b| off_middle(a).total_cmp(&off_middle(b))).filter(|_| high - low > 6.0 * radius)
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
    /// Control surfaces are mixed for a craft whose centre of mass is near `centre`.
    pub fn new(parts: &[Part], centre: Vector<Hull>) -> Self {
        let round = parts.iter().filter(|part| matches!(part.shape, Shape::Lathe { .. }));
        let radius = round.map(|part| part.shape.radius()).fold(0.1, f64::max);
        let mut tables = Self { radius, middle_joint: middle_joint(parts, radius), ..Self::default() };
        let (extents, mut flaps): (Vec<_>, _) = (parts.iter().map(exposure::extent).collect(), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            let (panels, exposure) = exposure::bare_panels(parts, &extents, index);
            tables.exposures.push(exposure);
            let lugs = part.side_points.drag_area * exposure.bare.ceil().min(1.0);
            tables.given_area += lugs;
            tables.given_moment += part.centre() * lugs;
            if let Some(area) = part.drag_area {
                tables.given_area += area;
                tables.given_moment += part.centre() * area;
                continue;
            }
            panels.iter().for_each(|&(panel, sheltered)| tables.add(part, panel, sheltered));
            if let (Some(Device::Wing(wing)), &Shape::Fin { chord, span }) = (part.device, &part.shape)
                && wing.control * exposure.bare > 0.0
            {
                let area = 0.5 * exposure.area * exposure.bare * lift_slope(chord, span) * wing.control;
                let hinge = part.point(Vector::new(-0.75 * chord, 0.45 * span, 0.0));
                flaps.push(Flap { centre: hinge, normal: part.turn * Vector::Z, area });
            }
        }
        Self { control_surfaces: ControlSurfaces::new(&flaps, centre), ..tables }
    }

    /// Of the part at this index.
    pub fn exposure(&self, part: usize) -> &Exposure {
        &self.exposures[part]
    }

    fn add(&mut self, part: &Part, Panel { centre, normal, area }: Panel, sheltered: bool) {
        let sideways = normal.across(Vector::X);
        let response = screw(sideways, centre) * screw(sideways, centre).transpose() * area;
        self.wetted_area += area;

        // Over a cylinder's surface, Σ area × n_y² is π/2 times its side view; over a plate's, twice.
        let (side_view, mut fin_lift) = match part.shape {
            Shape::Fin { chord, span } => (0.5, 0.5 * lift_slope(chord, span)),
            Shape::Lathe { .. } => (FRAC_2_PI, 0.0),
        };
        if let Some(Device::Wing(wing)) = part.device {
            let upright = normal.0.y.abs() > normal.0.z.abs() + 1e-6;
            self.wings[usize::from(upright)].add(wing, response * fin_lift, area * fin_lift);
            fin_lift = 0.0;
        }
        // Pressure acts along the whole normal, which is what rights a blunt shield. Its share
        // along the axis is counted as drag.
        let mut pressure = screw(normal, centre);
        pressure[0] = 0.0;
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
                facing.lift += pressure * pressure.transpose() * (4.0 * forward * area);
            } else {
                facing.areas[2] += shadow;
            }
        }
    }

    /// The drag coefficient times its area, flying nose first.
    pub fn drag_area(&self, mach: f64) -> f64 {
        self.axial_drag_area(&self.facings[0], mach, 0.0) + self.given_area
    }

    /// The drag coefficient times its area for a craft that tumbles in air too thin to flow round it.
    pub fn tumbling_drag_area(&self) -> f64 {
        // A convex body shows a quarter of its surface on average.
        FREE_MOLECULAR_DRAG * 0.25 * self.wetted_area + self.given_area
    }

    fn axial_drag_area(&self, facing: &Facing, mach: f64, exhaust_area: f64) -> f64 {
        let areas = [facing.areas[0], facing.areas[1], (facing.areas[2] - exhaust_area).max(0.0)];
        let next = AXIAL_DRAG.iter().position(|row| row[0] > mach).unwrap_or(AXIAL_DRAG.len() - 1).max(1);
        let (low, high) = (AXIAL_DRAG[next - 1], AXIAL_DRAG[next]);
        let share = ((mach - low[0]) / (high[0] - low[0])).min(1.0);
        let pressure: f64 =
            (0..3).map(|kind| areas[kind] * (low[kind + 1] + share * (high[kind + 1] - low[kind + 1]))).sum();
        pressure + SKIN_FRICTION * self.wetted_area
    }

    pub fn load(&self, flow: &Flow) -> Load {
        self.load_under_power(flow, 0.0)
    }

    /// `exhaust_area` is that of the lit nozzles at the tail, whose exhaust leaves no wake to pull on them.
    pub(crate) fn load_under_power(&self, flow: &Flow, exhaust_area: f64) -> Load {
        let (at_origin, spin) = ((flow.velocity - flow.spin.cross(flow.centre)).0, flow.spin.0);
        let twist = Vector6::new(at_origin.x, at_origin.y, at_origin.z, spin.x, spin.y, spin.z);
        let facing = &self.facings[usize::from(flow.velocity.0.x < 0.0)];

        let cross_flow = self.cross_flow * twist;
        let cross_speed = (twist.dot(&cross_flow).max(0.0) / self.side_area.max(1e-9)).sqrt();
        let lift =
            self.wings.iter().fold(facing.lift * twist, |lift, wings| lift + wings.wrench(&twist, flow.velocity.0.x));
        let wrench = lift * flow.velocity.0.x.abs() + cross_flow * (CROSS_FLOW_DRAG * cross_speed);

        let drag_centre = facing.frontal_moment / facing.frontal_area.max(1e-9);
        let axial_speed = at_origin.x + flow.spin.cross(drag_centre).0.x;
        let drag_area = self.axial_drag_area(
            facing,
            flow.velocity.norm() / flow.sound_speed,
            if flow.velocity.0.x < 0.0 { 0.0 } else { exhaust_area },
        );
        let drag = Vector::X * (axial_speed * axial_speed.abs() * drag_area);

        let given_centre = self.given_moment / self.given_area.max(1e-9);
        let given_velocity = flow.velocity + flow.spin.cross(given_centre - flow.centre);
        let given = given_velocity * (given_velocity.norm() * self.given_area);

        Load::of((wrench + screw(drag, drag_centre) + screw(given, given_centre)) * (-0.5 * flow.density), flow.centre)
    }
}
