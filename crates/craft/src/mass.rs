//! Mass, centre of mass and inertia.

use crate::Part;
use nalgebra::{Matrix3, Vector3};
use std::ops::{Add, Mul};
use worldline_orbit::{Hull, Vector};

/// ∫dm, ∫r dm and ∫r rᵀ dm about the craft's origin. Unlike inertia about a moving centre, these add.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Moments {
    pub mass: f64,
    first: Vector3<f64>,
    second: Matrix3<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MassProperties {
    pub mass: f64,
    pub centre: Vector<Hull>,
    /// About the centre of mass.
    pub inertia: Matrix3<f64>,
}

impl Moments {
    /// A mass at `centre`, with the given mean square extent in every direction, and more along `axis`.
    fn of(mass: f64, centre: Vector<Hull>, spread: f64, axis: Vector<Hull>, more: f64) -> Self {
        let own = Matrix3::identity() * spread + axis.0 * axis.0.transpose() * more;
        Self { mass, first: centre.0 * mass, second: (centre.0 * centre.0.transpose() + own) * mass }
    }

    /// The part's dry mass, spread over its surface.
    pub fn of_shell(part: &Part) -> Self {
        let panels = part
            .placed(part.shape.panels())
            .into_iter()
            .map(|panel| Self::of(panel.area, panel.centre, 1e-4, Vector::X, 0.0));
        panels.sum::<Self>().with_mass(part.dry_mass)
    }

    /// `mass` spread through the part's volume.
    pub fn of_contents(part: &Part, mass: f64) -> Self {
        let slices = part.shape.rings().into_iter().map(|ring| {
            let across = 0.25 * ring.radius * ring.radius;
            Self::of(
                ring.volume(),
                part.point(Vector::X * ring.x),
                across,
                part.axis(),
                ring.drop * ring.drop / 12.0 - across,
            )
        });
        slices.sum::<Self>().with_mass(mass)
    }

    /// The same distribution with another total.
    pub fn with_mass(self, mass: f64) -> Self {
        Self { mass, ..self * (mass / self.mass) }
    }

    pub fn properties(&self) -> MassProperties {
        let centre = self.first / self.mass;
        let central = self.second - self.first * centre.transpose();
        MassProperties {
            mass: self.mass,
            centre: centre.into(),
            inertia: Matrix3::identity() * central.trace() - central,
        }
    }
}

impl Add for Moments {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { mass: self.mass + other.mass, first: self.first + other.first, second: self.second + other.second }
    }
}

impl Mul<f64> for Moments {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, first: self.first * factor, second: self.second * factor }
    }
}

impl std::iter::Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(moments: I) -> Self {
        moments.fold(Self::default(), Add::add)
    }
}

impl MassProperties {
    pub fn angular_momentum(&self, spin: Vector<Hull>) -> Vector<Hull> {
        (self.inertia * spin.0).into()
    }

    /// Zero if the inertia is singular, which no shape's is.
    pub fn inverse_inertia(&self) -> Matrix3<f64> {
        self.inertia.try_inverse().unwrap_or_default()
    }
}
