//! Vectors and rotations that carry their axes in their type.
//!
//! The tag names the axes. Which body is the origin is carried by whoever holds the state.

use nalgebra::{UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// ICRF axes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Inertial;
/// Axes that turn with a body: z to its north pole, x through its prime meridian.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Fixed;
/// Axes that turn with a craft: x to the nose, y to the right, z to the belly.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Hull;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Vector<F = Inertial>(pub Vector3<f64>, #[serde(skip)] PhantomData<F>);

impl<F: Copy> Vector<F> {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self(Vector3::new(x, y, z), PhantomData)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0.dot(&other.0)
    }

    pub fn cross(self, other: Self) -> Self {
        self.0.cross(&other.0).into()
    }

    pub fn norm_squared(self) -> f64 {
        self.dot(self)
    }

    pub fn norm(self) -> f64 {
        self.norm_squared().sqrt()
    }

    /// The unit vector, or `None` for a zero one.
    pub fn direction(self) -> Option<Self> {
        let norm = self.norm();
        (norm > 0.0).then(|| self / norm)
    }

    /// The part at right angles to the unit vector `axis`.
    pub fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    /// Some unit vector at right angles to this one.
    pub fn any_normal(self) -> Self {
        let least = if self.0.z.abs() <= self.0.x.abs() { Self::Z } else { Self::X };
        self.direction().and_then(|unit| least.across(unit).direction()).unwrap_or(Self::Z)
    }

    /// From 0 to π, and accurate at both ends.
    pub fn angle_to(self, other: Self) -> f64 {
        libm::atan2(self.cross(other).norm(), self.dot(other))
    }

    pub fn is_finite(self) -> bool {
        self.0.iter().all(|component| component.is_finite())
    }

    pub fn to_array(self) -> [f64; 3] {
        self.0.into()
    }
}

impl<F> From<Vector3<f64>> for Vector<F> {
    fn from(components: Vector3<f64>) -> Self {
        Self(components, PhantomData)
    }
}

impl<F> From<[f64; 3]> for Vector<F> {
    fn from(components: [f64; 3]) -> Self {
        Self(components.into(), PhantomData)
    }
}

impl<F> Add for Vector<F> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        (self.0 + other.0).into()
    }
}

impl<F> Sub for Vector<F> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        (self.0 - other.0).into()
    }
}

impl<F> AddAssign for Vector<F> {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl<F> SubAssign for Vector<F> {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl<F> Neg for Vector<F> {
    type Output = Self;
    fn neg(self) -> Self {
        (-self.0).into()
    }
}

impl<F> Mul<f64> for Vector<F> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        (self.0 * factor).into()
    }
}

impl<F> Div<f64> for Vector<F> {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        (self.0 / divisor).into()
    }
}

impl<F: Copy> std::iter::Sum for Vector<F> {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}

/// Turns components in `Src` axes into components in `Dst` axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Rotation<Dst, Src>(pub UnitQuaternion<f64>, #[serde(skip)] PhantomData<(Dst, Src)>);

impl<Dst: Copy, Src: Copy> Rotation<Dst, Src> {
    pub fn identity() -> Self {
        UnitQuaternion::identity().into()
    }

    /// The rotation whose source x axis lies along the unit vector `x`, with its z axis as near to
    /// `z_hint` as that allows.
    pub fn from_x_and_z(x: Vector<Dst>, z_hint: Vector<Dst>) -> Self {
        let across = z_hint.across(x);
        let z = if across.norm() > 1e-6 * z_hint.norm() { across / across.norm() } else { x.any_normal() };
        UnitQuaternion::new_normalize(*UnitQuaternion::from_basis_unchecked(&[x.0, z.cross(x).0, z.0])).into()
    }

    pub fn inverse(self) -> Rotation<Src, Dst> {
        self.0.inverse().into()
    }
}

impl<F: Copy> Rotation<F, F> {
    /// A turn about `turn` through its length in radians.
    pub fn by(turn: Vector<F>) -> Self {
        UnitQuaternion::from_scaled_axis_eps(turn.0, 0.0).into()
    }
}

impl Rotation<Inertial, Inertial> {
    /// From the ecliptic of J2000 as Horizons and SPICE define it: ICRF turned about x by 84381.448″.
    pub fn icrf_from_ecliptic() -> Self {
        Self::by(Vector::X * (84_381.448_f64 / 3600.0).to_radians())
    }
}

impl<Dst, Src> From<UnitQuaternion<f64>> for Rotation<Dst, Src> {
    fn from(quaternion: UnitQuaternion<f64>) -> Self {
        Self(quaternion, PhantomData)
    }
}

impl<Dst, Src> Mul<Vector<Src>> for Rotation<Dst, Src> {
    type Output = Vector<Dst>;
    fn mul(self, vector: Vector<Src>) -> Vector<Dst> {
        (self.0 * vector.0).into()
    }
}

impl<Dst, Mid, Src> Mul<Rotation<Mid, Src>> for Rotation<Dst, Mid> {
    type Output = Rotation<Dst, Src>;
    fn mul(self, first: Rotation<Mid, Src>) -> Rotation<Dst, Src> {
        (self.0 * first.0).into()
    }
}

/// Position and velocity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct State<F = Inertial> {
    pub position: Vector<F>,
    pub velocity: Vector<F>,
}

impl<F: Copy> State<F> {
    pub const ZERO: Self = Self { position: Vector::ZERO, velocity: Vector::ZERO };

    /// From x, y, z in km and their rates in km/s.
    pub fn from_km([x, y, z, vx, vy, vz]: [f64; 6]) -> Self {
        Self { position: Vector::new(x, y, z), velocity: Vector::new(vx, vy, vz) } * 1e3
    }

    pub fn to_km(self) -> [f64; 6] {
        let (r, v) = (self.position.0 / 1e3, self.velocity.0 / 1e3);
        [r.x, r.y, r.z, v.x, v.y, v.z]
    }

    pub fn is_finite(self) -> bool {
        self.position.is_finite() && self.velocity.is_finite()
    }
}

impl State {
    /// Prograde (along v), normal (along r × v) and radial (outward, at right angles to both).
    /// Where the motion leaves one undefined, any direction that completes the set is used.
    pub fn orbital_axes(self) -> [Vector; 3] {
        let prograde = self.velocity.direction().unwrap_or_else(|| self.position.any_normal());
        let normal =
            self.position.cross(prograde).across(prograde).direction().unwrap_or_else(|| prograde.any_normal());
        [prograde, normal, prograde.cross(normal)]
    }
}

/// Only between axes that do not turn against each other. [`Orientation`] handles those that do.
impl Mul<State> for Rotation<Inertial, Inertial> {
    type Output = State;
    fn mul(self, state: State) -> State {
        State { position: self * state.position, velocity: self * state.velocity }
    }
}

impl<F> Add for State<F> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { position: self.position + other.position, velocity: self.velocity + other.velocity }
    }
}

impl<F> Sub for State<F> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { position: self.position - other.position, velocity: self.velocity - other.velocity }
    }
}

impl<F> Mul<f64> for State<F> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { position: self.position * factor, velocity: self.velocity * factor }
    }
}

/// How a body is turned at one instant, and how it is turning.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orientation {
    pub inertial_from_fixed: Rotation<Inertial, Fixed>,
    pub angular_velocity: Vector,
}

impl Orientation {
    pub fn north_pole(&self) -> Vector {
        self.inertial_from_fixed * Vector::Z
    }

    pub fn to_inertial(&self, state: State<Fixed>) -> State {
        let position = self.inertial_from_fixed * state.position;
        State { position, velocity: self.inertial_from_fixed * state.velocity + self.angular_velocity.cross(position) }
    }

    pub fn to_fixed(&self, state: State) -> State<Fixed> {
        let fixed_from_inertial = self.inertial_from_fixed.inverse();
        let over_ground = state.velocity - self.angular_velocity.cross(state.position);
        State { position: fixed_from_inertial * state.position, velocity: fixed_from_inertial * over_ground }
    }
}
