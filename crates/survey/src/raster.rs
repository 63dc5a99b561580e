//! A grid of numbers in any of the formats, read from north to south.

use crate::{Cause, Layout, geotiff, pds, picture};
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use worldline_input::Problem;
use worldline_planet::terrain::tiles::{Edges, LONGEST_SIDE};

/// Fills the next row.
pub(crate) type Rows = Box<dyn FnMut(&mut [f32]) -> Result<(), Cause>>;

pub struct Raster {
    /// What to call it in a message.
    pub(crate) label: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Where the file says that it lies, or why what it says is of no use.
    pub(crate) edges: Result<Option<Edges>, Cause>,
    /// Metres are `scale × value + offset`.
    pub(crate) scale: f64,
    pub(crate) offset: f64,
    pub(crate) no_data: Option<f32>,
    pub(crate) rows: Rows,
}

impl Raster {
    /// Opens a GeoTIFF, a PNG, a PDS3 image or its label, or with a `layout` a file of bare numbers.
    pub fn open(path: &Path, layout: Option<Layout>) -> Result<Self, Problem> {
        let label = path.display().to_string();
        if let Some(pds) = pds::label_of(path).filter(|_| layout.is_none()) {
            return pds::open(&pds);
        }
        Self::read(File::open(path).map_err(|error| Problem::in_file(&label, error))?, label, layout)
    }

    pub(crate) fn read(file: File, label: String, layout: Option<Layout>) -> Result<Self, Problem> {
        match layout.map_or_else(|| by_signature(&file), |layout| layout.open_whole(file.try_clone()?)) {
            Ok(raster) => Ok(Self { label, ..raster }),
            Err(cause) => Err(Problem::in_file(label, cause)),
        }
    }

    pub(crate) fn new(width: usize, height: usize, rows: Rows) -> Self {
        Self { label: String::new(), width, height, edges: Ok(None), scale: 1.0, offset: 0.0, no_data: None, rows }
    }
}

/// Called before anything is allocated for a size that a file claims.
pub(crate) fn check_size(width: usize, height: usize) -> Result<(), Cause> {
    /// A band of tiles this wide still fits in memory.
    const WIDEST: usize = LONGEST_SIDE / 4;
    if (2..=WIDEST).contains(&width) && (2..=WIDEST).contains(&height) {
        return Ok(());
    }
    Err(format!("the map is {width} by {height} cells; each side must have from 2 to {WIDEST}").into())
}

fn by_signature(mut file: &File) -> Result<Raster, Cause> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(4).read_to_end(&mut start)?;
    file.rewind()?;
    match &start[..] {
        b"\x89PNG" => picture::open(file.try_clone()?),
        b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+" => geotiff::open(file.try_clone()?),
        [b'P', b'K', 3, 4] | [0x1f, 0x8b, ..] => Err("this is an archive; unpack it first".into()),
        [] => Err("the file is empty".into()),
        _ => Err("this is not a GeoTIFF, a PNG or a PDS3 image; for bare numbers give --size and --sample".into()),
    }
}
