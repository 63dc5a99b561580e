//! The star catalogue, and the points of light that stars and far bodies become.

use bevy::prelude::*;
use serde::Deserialize;
use worldline_input::{Files, Problem};

const CATALOGUE: &str = "data/stars/stars.csv.gz";

/// The player's choices for the night sky.
#[derive(Resource, Debug, Clone, Copy)]
pub struct StarSettings {
    /// Only so many of the brightest stars are drawn.
    pub count: usize,
    /// Scales the stars and the Milky Way; 1 is usual.
    pub brightness: f32,
}

/// Mirrors `Point` in `bindings.wgsl`.
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Point {
    /// From the eye, in ICRF axes.
    pub position: Vec3,
    pub magnitude: f32,
    pub colour: Vec3,
    /// 1 for a body, or 0 for a star, whose position is only a direction.
    pub finite: f32,
}

#[derive(Deserialize)]
struct Row {
    ra_deg: f64,
    dec_deg: f64,
    vmag: f32,
    b_v: Option<f32>,
}

/// Brightest first.
pub fn catalogue(files: &dyn Files) -> Result<Vec<Point>, Problem> {
    let bytes = files.bytes(CATALOGUE)?;
    let mut reader = csv::Reader::from_reader(flate2::read::GzDecoder::new(&*bytes));
    let point = |row: Row| {
        let (ra, dec) = (row.ra_deg.to_radians(), row.dec_deg.to_radians());
        let position = bevy::math::dvec3(dec.cos() * ra.cos(), dec.cos() * ra.sin(), dec.sin()).as_vec3();
        Point { position, magnitude: row.vmag, colour: colour(row.b_v.unwrap_or(0.6)), finite: 0.0 }
    };
    let stars: Result<Vec<Point>, csv::Error> = reader.deserialize().map(|row| row.map(point)).collect();
    let mut stars = stars.map_err(|error| Problem::in_file(files.label(CATALOGUE), error))?;
    stars.sort_by(|a, b| a.magnitude.total_cmp(&b.magnitude));
    Ok(stars)
}

/// A black body of that colour index, against one of 6,500 K as white.
fn colour(b_v: f32) -> Vec3 {
    // Ballesteros, "New insights into black bodies" (2012).
    let index = 0.92 * b_v.clamp(-0.4, 2.5);
    let temperature = 4600.0 * (1.0 / (index + 1.7) + 1.0 / (index + 0.62));
    let planck = |kelvin: f32| 1.0 / ((14.388e6 / (Vec3::new(610.0, 550.0, 465.0) * kelvin)).exp() - 1.0);
    let colour = planck(temperature) / planck(6500.0);
    colour / colour.y
}
