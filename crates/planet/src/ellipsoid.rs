//! A body's datum surface, and geodetic coordinates on it.

use libm::{atan2, hypot, sincos};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};
use worldline_orbit::{Fixed, Vector};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ellipsoid {
    /// Along the body's x, y and z axes.
    pub radii: Vector3<f64>,
}

/// Geodetic latitude, east longitude and height above the ellipsoid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub latitude: f64,
    pub longitude: f64,
    pub altitude: f64,
}

impl Place {
    pub fn up(&self) -> Vector<Fixed> {
        let ((sin_lat, cos_lat), (sin_lon, cos_lon)) = (sincos(self.latitude), sincos(self.longitude));
        Vector::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
    }

    pub fn east(&self) -> Vector<Fixed> {
        let (sin_lon, cos_lon) = sincos(self.longitude);
        Vector::new(-sin_lon, cos_lon, 0.0)
    }

    pub fn north(&self) -> Vector<Fixed> {
        self.up().cross(self.east())
    }
}

/// Such as `28.56° N 80.58° W`.
impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (latitude, longitude) = (self.latitude.to_degrees(), self.longitude.to_degrees());
        let north = if latitude < 0.0 { 'S' } else { 'N' };
        let east = if longitude < 0.0 { 'W' } else { 'E' };
        write!(f, "{:.2}° {north} {:.2}° {east}", latitude.abs(), longitude.abs())
    }
}

impl Ellipsoid {
    pub fn sphere(radius: f64) -> Self {
        Self { radii: Vector3::repeat(radius) }
    }

    pub fn equatorial_radius(&self) -> f64 {
        self.radii.x
    }

    pub fn position(&self, place: Place) -> Vector<Fixed> {
        let up = place.up();
        let scaled = self.radii.component_mul(&up.0);
        Vector::from(self.radii.component_mul(&scaled) / scaled.norm()) + up * place.altitude
    }

    pub fn place(&self, position: Vector<Fixed>) -> Place {
        let (altitude, Vector { 0: up, .. }) = self.altitude_and_up(position);
        Place { latitude: atan2(up.z, hypot(up.x, up.y)), longitude: atan2(up.y, up.x), altitude }
    }

    /// Height above the nearest point of the surface, and the outward normal there.
    pub fn altitude_and_up(&self, position: Vector<Fixed>) -> (f64, Vector<Fixed>) {
        // The nearest point is aᵢ² nᵢ with nᵢ = pᵢ/(aᵢ² + t), where t makes |aᵢ nᵢ| one. Newton's
        // method is run on the reciprocal of that length, which for a sphere is linear in t.
        let (p, squares) = (position.0, self.radii.component_mul(&self.radii));
        let scaled = p.component_div(&self.radii).norm();
        if scaled < 0.5 {
            let up = position.direction().unwrap_or(Vector::Z);
            return (position.norm() - 1.0 / up.0.component_div(&self.radii).norm(), up);
        }
        let mut t = (scaled - 1.0) * p.norm_squared() / (scaled * scaled);
        for _ in 0..20 {
            t = t.max(-0.99 * squares.min());
            let inverse = squares.map(|square| 1.0 / (square + t));
            let terms = self.radii.component_mul(&p).component_mul(&inverse).map(|term| term * term);
            let step = (terms.sum().sqrt() - 1.0) * terms.sum() / terms.dot(&inverse);
            t += step;
            if step.abs() < 1e-9 * (squares.x + t) {
                break;
            }
        }
        let normal = p.component_div(&squares.add_scalar(t));
        (t * normal.norm(), normal.normalize().into())
    }
}
