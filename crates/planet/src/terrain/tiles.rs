//! The `.tiles` format: a latitude-longitude grid and its halvings, cut into squares that are
//! compressed one by one.
//!
//! A file is a header, the squares in any order, and an index of them by level, row and column.
//! Each square carries a border of its neighbours' cells, so that a query never needs two.

use super::codec;
use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};
use xxhash_rust::xxh3::xxh3_64;

/// Cells along the side of a tile, without and with its border.
pub const SIDE: usize = 256;
pub const BORDER: usize = 4;
pub const SPAN: usize = SIDE + 2 * BORDER;
/// The most cells along either side of a map.
pub const LONGEST_SIDE: usize = 1 << 20;
/// What a map of lakes holds where there is none.
pub const NO_LAKE: f32 = -30_000.0;

const MAGIC: [u8; 8] = *b"WLTILES1";
const WORDS: usize = 15;
pub const HEADER_BYTES: usize = 8 * WORDS;
const ENTRY_BYTES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heights,
    /// One for land and zero for sea.
    Coast,
    /// The level of the water, or [`NO_LAKE`].
    Lakes,
}

/// The outer edges of a grid, in degrees. `east` exceeds `west`, even across the date line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edges {
    pub west: f64,
    pub east: f64,
    pub south: f64,
    pub north: f64,
}

impl Edges {
    pub const GLOBE: Self = Self { west: -180.0, east: 180.0, south: -90.0, north: 90.0 };

    pub fn wraps(&self) -> bool {
        self.east - self.west > 360.0 - 1e-9
    }

    pub fn is_global(&self) -> bool {
        self.wraps() && self.south <= -90.0 && self.north >= 90.0
    }
}

/// Values are stored as whole codes, `step + growth × |value|` apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Precision {
    pub step: f64,
    pub growth: f64,
}

impl Precision {
    pub fn code(&self, value: f32) -> i32 {
        let steps = f64::from(value) / self.step;
        let code = if self.growth == 0.0 { steps } else { libm::log1p(steps.abs() * self.growth) / self.growth };
        (code.abs() + 0.5).copysign(steps) as i32
    }

    pub fn value(&self, code: i32) -> f32 {
        let code = f64::from(code);
        let steps = if self.growth == 0.0 { code } else { libm::expm1(code.abs() * self.growth) / self.growth };
        (steps.copysign(code) * self.step) as f32
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Header {
    pub kind: Kind,
    pub width: usize,
    pub height: usize,
    pub edges: Edges,
    pub precision: Precision,
    pub lowest: f64,
    pub highest: f64,
    pub index_at: u64,
    /// Of the tiles and their index.
    pub digest: u64,
}

/// The whole grid, or one of its halvings.
#[derive(Debug, Clone, Copy)]
pub struct Level {
    pub width: usize,
    pub height: usize,
    pub precision: Precision,
    /// The place in the index of its north-western tile.
    pub first: usize,
}

impl Level {
    pub fn columns(&self) -> usize {
        self.width.div_ceil(SIDE)
    }

    /// The place in the index after its last tile.
    pub fn end(&self) -> usize {
        self.first + self.columns() * self.height.div_ceil(SIDE)
    }
}

impl Header {
    /// From the whole grid down to the halving that fits one tile.
    pub fn levels(&self) -> Vec<Level> {
        let whole = Level { width: self.width, height: self.height, precision: self.precision, first: 0 };
        let halve = |level: &Level| {
            let Precision { step, growth } = self.precision;
            let precision = match self.kind {
                Kind::Heights => Precision { step: 2.0 * step, growth: 2.0 * growth },
                Kind::Coast | Kind::Lakes => self.precision,
            };
            let (width, height) = (level.width.div_ceil(2), level.height.div_ceil(2));
            (level.width.max(level.height) > SIDE).then_some(Level { width, height, precision, first: level.end() })
        };
        std::iter::successors(Some(whole), halve).collect()
    }

    pub fn tiles(&self) -> usize {
        self.levels().last().map_or(0, Level::end)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (Edges { west, east, south, north }, Precision { step, growth }) = (self.edges, self.precision);
        let counts = [self.kind as u64, self.width as u64, self.height as u64, self.index_at, self.digest];
        let reals = [west, east, south, north, step, growth, self.lowest, self.highest].map(f64::to_bits);
        let mut bytes = MAGIC.to_vec();
        bytes.extend(counts.iter().chain(&reals).flat_map(|word| word.to_le_bytes()));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let words: [[u8; 8]; WORDS] = bytes.as_chunks().0.try_into().ok()?;
        let [_, kind, width, height, index_at, digest, reals @ .., _] = words.map(u64::from_le_bytes);
        let [west, east, south, north, step, growth, lowest, highest] = reals.map(f64::from_bits);
        let header = Self {
            kind: *[Kind::Heights, Kind::Coast, Kind::Lakes].get(kind as usize)?,
            width: width as usize,
            height: height as usize,
            edges: Edges { west, east, south, north },
            precision: Precision { step, growth },
            lowest,
            highest,
            index_at,
            digest,
        };
        let sized = [header.width, header.height].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
        let ordered = west < east && south < north && lowest <= highest && step > 0.0 && growth >= 0.0;
        // Writing it again checks the magic number and the checksum.
        (sized && ordered && header.to_bytes() == bytes).then_some(header)
    }
}

/// Where one tile is in the file.
#[derive(Debug, Clone, Copy)]
pub enum Entry {
    /// Every cell has this code, and nothing more is stored.
    Uniform(i32),
    Packed {
        at: u64,
        length: u32,
    },
}

impl Entry {
    pub fn to_bytes(self) -> Vec<u8> {
        let (word, length) = match self {
            Self::Uniform(code) => (code as u64, 0),
            Self::Packed { at, length } => (at, length),
        };
        [&word.to_le_bytes()[..], &length.to_le_bytes()].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (word, length) = (u64::from_le_bytes(*bytes.first_chunk()?), u32::from_le_bytes(*bytes.last_chunk()?));
        Some(if length == 0 { Self::Uniform(word as i32) } else { Self::Packed { at: word, length } })
    }
}

/// The values of a tile and its border, row by row from the north-west.
pub(super) enum Cells {
    Uniform(f32),
    Varied(Vec<f32>),
}

pub(super) enum Store {
    Memory(Cow<'static, [u8]>),
    Disk(Mutex<File>),
}

impl Store {
    fn read(&self, at: u64, length: usize) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => bytes.get(at as usize..)?.get(..length).map(Cow::Borrowed),
            Self::Disk(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(at)).ok()?;
                let mut bytes = Vec::new();
                (&mut *file).take(length as u64).read_to_end(&mut bytes).ok()?;
                (bytes.len() == length).then_some(Cow::Owned(bytes))
            }
        }
    }
}

/// An open file, of which only the header has been read.
pub(super) struct TileFile {
    pub header: Header,
    store: Store,
}

impl TileFile {
    pub fn open(store: Store) -> Result<Self, &'static str> {
        let header = store.read(0, HEADER_BYTES).and_then(|bytes| Header::from_bytes(&bytes));
        let header =
            header.ok_or("this is not a tile file; remove it, and give the map to `worldline terrain import`")?;
        let file = Self { header, store };
        file.entry(header.tiles() - 1).ok_or("the file is cut short; remove it, and import the map again")?;
        Ok(file)
    }

    fn entry(&self, tile: usize) -> Option<Entry> {
        let at = self.header.index_at.checked_add((tile * ENTRY_BYTES) as u64)?;
        Entry::from_bytes(&self.store.read(at, ENTRY_BYTES)?)
    }

    /// `None` if the tile is damaged.
    pub fn cells(&self, level: &Level, tile: usize) -> Option<Cells> {
        Some(match self.entry(tile)? {
            Entry::Uniform(code) => Cells::Uniform(level.precision.value(code)),
            Entry::Packed { at, length } => {
                let codes = codec::unpack(&self.store.read(at, length as usize)?)?;
                Cells::Varied(codes.into_iter().map(|code| level.precision.value(code)).collect())
            }
        })
    }
}
