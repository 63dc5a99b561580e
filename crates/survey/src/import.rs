//! From a raster's stored numbers to metres on the globe, and on into a tile file.

use crate::mend::{Smoother, Steps, fill_gaps, smooth_near_pole};
use crate::{Cause, Packer, Progress, Raster, lakes};
use std::path::Path;
use worldline_input::Problem;
use worldline_planet::terrain::COARSE_MASK;
use worldline_planet::terrain::tiles::{Edges, Header, Kind, Precision};
use worldline_planet::{Body, Place};

/// What a raster's numbers are.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Meaning {
    /// The ground, above the datum or, if the offset is like the body's radius, from its centre.
    #[default]
    Heights,
    /// The datum, above the ellipsoid or likewise from the centre.
    Datum,
    /// 255 is land, and anything less is sea.
    Coast,
    /// 255 is land, 0 is sea, and anything between is lake.
    Lakes,
}

/// How to read a raster. What is given here overrides what its file says.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub meaning: Meaning,
    pub edges: Option<Edges>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub no_data: Option<f32>,
    /// Of the stored heights; by default a thousandth of a cell, but no more than a metre.
    pub step: Option<f64>,
    /// The share of its height by which a cell's step is larger.
    pub growth: f64,
    /// Bumps and steps under this share of their height are taken for rounding in the source, and smoothed.
    pub smooth: f64,
    /// Anything higher is cut down to this.
    pub ceiling: Option<f64>,
}

/// Writes the tile file `out`. If anything fails, `out` is left as it was.
pub fn import(raster: Raster, recipe: &Recipe, body: &Body, out: &Path, progress: Progress) -> Result<Header, Problem> {
    pack(raster, recipe, body, out, progress)?.finish().map_err(|error| Problem::in_file(out.display(), error))
}

pub(crate) fn pack(
    mut raster: Raster,
    recipe: &Recipe,
    body: &Body,
    out: &Path,
    progress: Progress,
) -> Result<Packer, Problem> {
    let label = raster.label.clone();
    let unreadable =
        |cause: Cause| cause.downcast().map_or_else(|cause| Problem::in_file(&label, cause), |found| *found);
    let unwritable = |error| Problem::in_file(out.display(), error);
    let grid = Grid::new(&mut raster, recipe).map_err(unreadable)?;
    let cell = (grid.latitude(0) - grid.latitude(1)) * body.shape.radii.mean();
    let steps_of = |step| Precision { step, growth: 0.0 };
    let (kind, precision, steps) = match recipe.meaning {
        Meaning::Heights | Meaning::Datum => (
            Kind::Heights,
            Precision { step: recipe.step.unwrap_or((1e-3 * cell).clamp(0.01, 1.0)), growth: recipe.growth },
            if recipe.smooth > 0.0 { Steps::Terraces(recipe.smooth as f32) } else { Steps::None },
        ),
        // A fine mask is seen from close by; a coarse one covers so much coast that it gets few shades.
        Meaning::Coast if cell < COARSE_MASK => (Kind::Coast, steps_of(0.0625), Steps::Zigzags),
        Meaning::Coast => (Kind::Coast, steps_of(0.25), Steps::Stairs),
        Meaning::Lakes => (Kind::Lakes, steps_of(1.0), Steps::None),
    };
    let mut packer = Packer::new(out, kind, [grid.width, grid.height], grid.edges, precision).map_err(unwritable)?;
    let mut reader = Reader { stored: vec![0.0; raster.width], raster, recipe, body, grid };
    let lakes = (kind == Kind::Lakes).then(|| lakes::find(&grid, body, |y, row| reader.metres(y, row)));
    let lakes = lakes.transpose().map_err(unreadable)?;

    let (mut row, mut above) = (vec![0.0; grid.width], Vec::new());
    let mut smoother = Smoother::new(steps, grid);
    let mut rows_written = 0;
    for y in 0..grid.height {
        match &lakes {
            Some(lakes) => lakes.fill(y, &mut row),
            None => reader.next(y, &mut row).map_err(unreadable)?,
        }
        // A row with no data takes the last row that had some, or failing that the next.
        if fill_gaps(&mut row) {
            if kind == Kind::Heights {
                smooth_near_pole(&mut row, &grid, y);
            }
            above.clone_from(&row);
        }
        while !above.is_empty() && rows_written <= y {
            smoother.push(rows_written, &above).iter().try_for_each(|row| packer.push(row)).map_err(unwritable)?;
            rows_written += 1;
        }
        progress(y as u64 + 1, Some(grid.height as u64));
    }
    if above.is_empty() { Err(Problem::in_file(&label, "every cell is marked as having no data")) } else { Ok(packer) }
}

/// Where the cells lie.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
    pub edges: Edges,
}

impl Grid {
    fn new(raster: &mut Raster, recipe: &Recipe) -> Result<Self, Cause> {
        let (mut width, height) = (raster.width, raster.height);
        let stated =
            if recipe.edges.is_some() { recipe.edges } else { std::mem::replace(&mut raster.edges, Ok(None))? };
        let edges = stated.or((width == 2 * height).then_some(Edges::GLOBE));
        let Edges { west, east, south, north } =
            edges.ok_or("it does not say where it lies, and is not twice as wide as tall; give --edges")?;
        let mut span = if east <= west { east + 360.0 - west } else { east - west };
        let (wide, tall) = (span / width as f64, (north - south) / height as f64);
        if (span - wide - 360.0).abs() < 0.5 * wide {
            // A grid of nodes has the same meridian at both ends.
            (width, span) = (width - 1, 360.0);
        } else if (span - 360.0).abs() < 0.5 * wide {
            span = 360.0;
        }
        let inside = north.max(-south) <= 90.0 + tall.min(1.0) && west.abs() <= 361.0;
        if !(wide > 0.0 && tall > 0.0 && span <= 360.0 && inside) {
            let edges = format!("west {west}, east {east}, south {south}, north {north}");
            return Err(format!("its edges ({edges}) are not those of a map in degrees").into());
        }
        let to_pole = |edge: f64| if edge > 90.0 - 0.5 * tall { edge.max(90.0) } else { edge };
        let west = (west + 180.0).rem_euclid(360.0) - 180.0;
        Ok(Self {
            width,
            height,
            edges: Edges { west, east: west + span, south: -to_pole(-south), north: to_pole(north) },
        })
    }

    fn latitude(&self, y: usize) -> f64 {
        let Edges { south, north, .. } = self.edges;
        (north - (y as f64 + 0.5) * (north - south) / self.height as f64).to_radians()
    }

    pub fn tall_over_wide(&self, y: usize) -> f64 {
        let wide = self.place(1, y).longitude - self.place(0, y).longitude;
        (self.latitude(0) - self.latitude(1)) / (wide * libm::cos(self.latitude(y)).abs())
    }

    pub fn place(&self, x: usize, y: usize) -> Place {
        let Edges { west, east, .. } = self.edges;
        let longitude = (west + (x as f64 + 0.5) * (east - west) / self.width as f64).to_radians();
        Place { latitude: self.latitude(y), longitude, altitude: 0.0 }
    }
}

struct Reader<'a> {
    raster: Raster,
    recipe: &'a Recipe,
    body: &'a Body,
    grid: Grid,
    stored: Vec<f32>,
}

impl Reader<'_> {
    /// Scaled and offset, with NaN where there is no data.
    fn metres(&mut self, y: usize, row: &mut [f32]) -> Result<(), Cause> {
        let Self { raster, recipe, body, grid, stored } = self;
        (raster.rows)(stored).map_err(|cause| format!("row {} cannot be read: {cause}", y + 1))?;
        let (scale, offset) = (recipe.scale.unwrap_or(raster.scale), recipe.offset.unwrap_or(raster.offset));
        let no_data = recipe.no_data.or(raster.no_data).unwrap_or(f32::NAN);
        let from_centre = offset > 0.5 * body.shape.radii.min();
        for (x, (metres, &value)) in row.iter_mut().zip(&*stored).enumerate() {
            let mut height = f64::from(value) * scale + offset;
            if from_centre {
                let up = grid.place(x, y).up();
                height -= 1.0 / up.0.component_div(&body.shape.radii).norm();
                height -= if recipe.meaning == Meaning::Datum { 0.0 } else { body.terrain.datum(up) };
            }
            *metres = if value == no_data || value.abs() > 1e30 { f32::NAN } else { height as f32 };
        }
        Ok(())
    }

    /// As it is to be stored.
    fn next(&mut self, y: usize, row: &mut [f32]) -> Result<(), Cause> {
        self.metres(y, row)?;
        if self.recipe.meaning == Meaning::Coast {
            row.iter_mut().for_each(|cell| *cell = f32::from(*cell >= lakes::LAND));
            return Ok(());
        }
        let limit = (0.5 * self.body.shape.radii.min()).min(50e3) as f32;
        if let Some(x) = row.iter().position(|height| height.abs() > limit) {
            let found = format!("row {}, column {} comes to {} m", y + 1, x + 1, row[x]);
            return Err(format!(
                "{found}, which is no height on {}; check --scale, --offset and --no-data",
                self.body.title
            )
            .into());
        }
        if let Some(ceiling) = self.recipe.ceiling {
            row.iter_mut().for_each(|height| *height = height.clamp(f32::MIN, ceiling as f32));
        }
        Ok(())
    }
}
