//! The star catalogue, and the points of light that stars and far bodies become.

use bevy::prelude::*;
use serde::Deserialize;
use worldline_input::{Files, Problem};

const CATALOGUE: &str = "data/stars/stars.csv.gz";

pub struct Catalogue {
    /// Both are brightest first.
    pub points: Vec<Point>,
    pub named: Vec<Named>,
}

pub struct Named {
    pub name: String,
    pub direction: Vec3,
    /// How many stars are brighter.
    pub rank: usize,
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
    name: Option<String>,
}

impl Catalogue {
    pub fn load(files: &dyn Files) -> Result<Self, Problem> {
        let bytes = files.bytes(CATALOGUE)?;
        let mut reader = csv::Reader::from_reader(flate2::read::GzDecoder::new(&*bytes));
        let rows: Result<Vec<Row>, csv::Error> = reader.deserialize().collect();
        let mut rows = rows.map_err(|error| Problem::in_file(files.label(CATALOGUE), error))?;
        rows.sort_by(|a, b| a.vmag.total_cmp(&b.vmag));
        let (mut points, mut named) = (Vec::with_capacity(rows.len() + 1), Vec::new());
        for (rank, row) in rows.into_iter().enumerate() {
            let (ra, dec) = (row.ra_deg.to_radians(), row.dec_deg.to_radians());
            let position = bevy::math::dvec3(dec.cos() * ra.cos(), dec.cos() * ra.sin(), dec.sin()).as_vec3();
            points.push(Point { position, magnitude: row.vmag, colour: colour(row.b_v.unwrap_or(0.6)), finite: 0.0 });
            named.extend(row.name.map(|name| Named { name, direction: position, rank }));
        }
        Ok(Self { points, named })
    }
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
