//! Writes a tile file from rows, holding only one band of tiles for each level.

use rayon::prelude::*;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use worldline_planet::terrain::codec;
use worldline_planet::terrain::tiles::{
    BORDER, Edges, Entry, HEADER_BYTES, Header, Kind, Level, NO_LAKE, Precision, SIDE, SPAN,
};
use xxhash_rust::xxh3::Xxh3;

/// Nothing appears on disk before [`Packer::finish`].
pub struct Packer {
    header: Header,
    bands: Vec<Band>,
    index: Vec<Entry>,
    scratch: BufWriter<File>,
    digest: Xxh3,
    path: PathBuf,
}

/// The rows of one level that tiles still need.
struct Band {
    level: Level,
    codes: VecDeque<Vec<i32>>,
    rows_taken: usize,
    bands_written: usize,
    /// An even row, waiting for the one that it is halved with.
    unpaired: Option<Vec<f32>>,
}

/// A nameless file on the same disk as `path`, which vanishes however the program ends.
pub(crate) fn scratch_near(path: &Path) -> io::Result<File> {
    tempfile::tempfile_in(path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new(".")))
}

impl Packer {
    pub fn new(path: &Path, kind: Kind, size: [usize; 2], edges: Edges, precision: Precision) -> io::Result<Self> {
        let ([width, height], index_at) = (size, HEADER_BYTES as u64);
        let (lowest, highest) = (f64::MAX, f64::MIN);
        let header = Header { kind, width, height, edges, precision, lowest, highest, index_at, digest: 0 };
        let band = |level| Band { level, codes: VecDeque::new(), rows_taken: 0, bands_written: 0, unpaired: None };
        Ok(Self {
            bands: header.levels().into_iter().map(band).collect(),
            index: vec![Entry::Uniform(0); header.tiles()],
            scratch: BufWriter::new(scratch_near(path)?),
            digest: Xxh3::new(),
            path: path.to_owned(),
            header,
        })
    }

    /// The lowest and highest values so far.
    pub fn range(&self) -> [f64; 2] {
        [self.header.lowest, self.header.highest]
    }

    /// Takes the next row, from the north.
    pub fn push(&mut self, row: &[f32]) -> io::Result<()> {
        let (lowest, highest) = row.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
        let stored = |value| f64::from(self.header.precision.value(self.header.precision.code(value)));
        (self.header.lowest, self.header.highest) =
            (self.header.lowest.min(stored(lowest)), self.header.highest.max(stored(highest)));
        self.push_to(0, row)
    }

    fn push_to(&mut self, depth: usize, row: &[f32]) -> io::Result<()> {
        let Some(band) = self.bands.get_mut(depth) else { return Ok(()) };
        let level = band.level;
        band.codes.push_back(row.iter().map(|&value| level.precision.code(value)).collect());
        band.rows_taken += 1;
        let last = band.rows_taken == level.height;
        let halved = match band.unpaired.take() {
            Some(above) => Some(halve(self.header.kind, &above, row)),
            None if last => Some(halve(self.header.kind, row, row)),
            None => {
                band.unpaired = Some(row.to_vec());
                None
            }
        };
        while self.bands[depth].is_ready() {
            self.write_band(depth)?;
        }
        halved.map_or(Ok(()), |row| self.push_to(depth + 1, &row))
    }

    fn write_band(&mut self, depth: usize) -> io::Result<()> {
        let (band, wraps, kind) = (&mut self.bands[depth], self.header.edges.wraps(), self.header.kind);
        let pack = |column| {
            let codes = band.tile(column, wraps);
            let uniform = codes.iter().all(|&code| code == codes[0]);
            (codes[0], if uniform { Vec::new() } else { codec::pack(&codes, kind) })
        };
        let packed: Vec<_> = (0..band.level.columns()).into_par_iter().map(pack).collect();
        let entries = &mut self.index[band.level.first + band.bands_written * band.level.columns()..];
        for (entry, (code, bytes)) in entries.iter_mut().zip(packed) {
            let (at, length) = (self.header.index_at, bytes.len() as u32);
            *entry = if length == 0 { Entry::Uniform(code) } else { Entry::Packed { at, length } };
            self.header.index_at += u64::from(length);
            self.digest.update(&bytes);
            self.scratch.write_all(&bytes)?;
        }
        band.bands_written += 1;
        band.codes.drain(..band.codes.len().saturating_sub(2 * BORDER));
        Ok(())
    }

    /// Puts the file in place, whole or not at all.
    pub fn finish(mut self) -> io::Result<Header> {
        let index: Vec<u8> = self.index.iter().flat_map(|entry| entry.to_bytes()).collect();
        self.digest.update(&index);
        self.header.digest = self.digest.digest();
        let mut tiles = self.scratch.into_inner()?;
        tiles.rewind()?;

        worldline_input::write_whole(&self.path, |file| {
            file.write_all(&self.header.to_bytes())?;
            io::copy(&mut tiles, file)?;
            file.write_all(&index)
        })?;
        Ok(self.header)
    }
}

impl Band {
    fn is_ready(&self) -> bool {
        let top = self.bands_written * SIDE;
        top < self.level.height && self.rows_taken >= (top + SIDE + BORDER).min(self.level.height)
    }

    /// Past the map's edge the last cell repeats, unless the map goes right round.
    fn tile(&self, column: usize, wraps: bool) -> Vec<i32> {
        let Level { width, height, .. } = self.level;
        let along = |tile: usize| (0..SPAN).map(move |cell| (tile * SIDE + cell) as isize - BORDER as isize);
        let clamp = |cell: isize, cells: usize| cell.clamp(0, cells as isize - 1) as usize;
        let wrap = |x: isize| x.min((width + BORDER) as isize).rem_euclid(width as isize) as usize;
        let columns: Vec<usize> = along(column).map(|x| if wraps { wrap(x) } else { clamp(x, width) }).collect();
        let mut codes = Vec::with_capacity(SPAN * SPAN);
        for y in along(self.bands_written) {
            let row = &self.codes[clamp(y, height) + self.codes.len() - self.rows_taken];
            codes.extend(columns.iter().map(|&x| row[x]));
        }
        codes
    }
}

fn halve(kind: Kind, above: &[f32], below: &[f32]) -> Vec<f32> {
    let cell = |(above, below): (&[f32], &[f32])| {
        let mut four = [above[0], above[above.len() - 1], below[0], below[below.len() - 1]];
        match kind {
            Kind::Heights | Kind::Coast => 0.25 * four.iter().sum::<f32>(),
            Kind::Lakes if four == [NO_LAKE; 4] => NO_LAKE,
            Kind::Lakes => {
                // A lake's level if it fills two cells of the four.
                four.sort_by(f32::total_cmp);
                four[2]
            }
        }
    };
    above.chunks(2).zip(below.chunks(2)).map(cell).collect()
}
