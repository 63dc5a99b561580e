//! Lift and drag in still water, from the volume that each closed part displaces.

use crate::Part;
use crate::aero::{Flow, Load};
use crate::shape::Shell;
use worldline_orbit::{Hull, Vector};

/// On the cross-section of a ball of a cell's volume. Cells shelter one another, so it is below a ball's own.
const DRAG: f64 = 0.4;
/// The share of its momentum that displaced water takes away each second, as waves.
const WAVE_DAMPING: f64 = 1.0;

#[derive(Debug, Clone, Default)]
pub struct Buoyancy {
    cells: Vec<Cell>,
}

/// A quarter of a slice of a part, which is wetted gradually over its own size.
#[derive(Debug, Clone, Copy)]
struct Cell {
    centre: Vector<Hull>,
    volume: f64,
    area: f64,
    /// Its extent along the craft's axis, and across it.
    length: f64,
    width: f64,
}

/// The water's surface, as the craft sees it.
#[derive(Debug, Clone, Copy)]
pub struct Waterline {
    pub up: Vector<Hull>,
    /// Of the flow's centre; negative above the surface.
    pub depth: f64,
    pub gravity: f64,
}

impl Buoyancy {
    pub fn new(parts: &[Part]) -> Self {
        let mut cells = Vec::new();
        for part in parts.iter().filter(|part| part.shape.shell() == Shell::Closed) {
            for ring in part.shape.rings().into_iter().filter(|ring| ring.drop > 0.0) {
                let volume = 0.25 * ring.volume();
                let area = 1.21 * libm::cbrt(volume * volume);
                // At this distance the four have the disc's own second moment, which sets how it rights itself.
                let out = ring.radius * std::f64::consts::FRAC_1_SQRT_2;
                let cell = |way: Vector<Hull>| Cell {
                    centre: part.point(Vector::X * ring.x + way * out),
                    volume,
                    area,
                    length: ring.drop,
                    width: ring.radius,
                };
                cells.extend([Vector::Y, Vector::Z, -Vector::Y, -Vector::Z].map(cell));
            }
        }
        Self { cells }
    }

    /// A bound on the drag for each m/s of speed and kg/m³ of density, when wholly under water.
    pub fn resistance(&self, speed: f64) -> f64 {
        self.cells.iter().map(|cell| cell.resistance(speed)).sum()
    }

    /// `flow` has the water's density.
    pub fn load(&self, flow: &Flow, waterline: &Waterline) -> Load {
        let (upright, mut load) = (waterline.up.0.x.abs(), Load::default());
        let lying = (1.0 - upright * upright).max(0.0).sqrt();
        for cell in &self.cells {
            let arm = cell.centre - flow.centre;
            let wet = (0.5 + (waterline.depth - arm.dot(waterline.up)) / (cell.length * upright + cell.width * lying))
                .clamp(0.0, 1.0);
            let velocity = flow.velocity + flow.spin.cross(arm);
            let force = (waterline.up * (cell.volume * waterline.gravity)
                - velocity * cell.resistance(velocity.norm()))
                * (wet * flow.density);
            load.force += force;
            load.torque += arm.cross(force);
        }
        load
    }
}

impl Cell {
    fn resistance(&self, speed: f64) -> f64 {
        0.5 * DRAG * self.area * speed + WAVE_DAMPING * self.volume
    }
}
