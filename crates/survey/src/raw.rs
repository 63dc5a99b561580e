//! Bare numbers, row after row.

use crate::raster::check_size;
use crate::{Cause, Raster};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::str::FromStr;
use worldline_input::unknown;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Number {
    Unsigned,
    Signed,
    Float,
}

/// How one number is stored. Written like `i16le`, `f32be` or `u8`.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Sample {
    number: Number,
    bytes: usize,
    big_endian: bool,
}

impl Sample {
    pub(crate) fn new(number: Number, bits: usize, big_endian: bool) -> Result<Self, String> {
        match (number, bits) {
            (Number::Float, 32 | 64) | (Number::Signed | Number::Unsigned, 8 | 16 | 32) => {
                Ok(Self { number, bytes: bits / 8, big_endian })
            }
            _ => Err(format!("numbers of this kind with {bits} bits cannot be read")),
        }
    }

    pub(crate) fn bytes(self) -> usize {
        self.bytes
    }

    /// Fills `values`. The most negative 16-bit number marks a gap in nearly every product, whether or not it says so.
    pub(crate) fn decode(self, bytes: &[u8], values: &mut [f32]) {
        let unused = 64 - 8 * self.bytes;
        for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(self.bytes)) {
            let push = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
            let word = if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) };
            *value = match (self.number, self.bytes) {
                (Number::Unsigned, _) => word as u32 as f32,
                (Number::Signed, 2) if word == 0x8000 => f32::NAN,
                (Number::Signed, _) => ((word << unused) as i64 >> unused) as f32,
                (Number::Float, 4) => f32::from_bits(word as u32),
                (Number::Float, _) => f64::from_bits(word) as f32,
            };
        }
    }
}

impl FromStr for Sample {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wide = ["i16", "u16", "i32", "f32", "f64"]
            .into_iter()
            .flat_map(|kind| ["le", "be"].map(|end| [kind, end].concat()));
        let known: Vec<String> = wide.chain(["u8".into()]).collect();
        if !known.iter().any(|name| name == text) {
            return Err(unknown("sample type", text, known));
        }
        let number = match &text[..1] {
            "u" => Number::Unsigned,
            "i" => Number::Signed,
            _ => Number::Float,
        };
        Self::new(number, text.trim_matches(char::is_alphabetic).parse().unwrap_or(0), text.ends_with("be"))
    }
}

impl TryFrom<String> for Sample {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    pub sample: Sample,
}

impl Layout {
    pub(crate) fn row_bytes(&self) -> u64 {
        self.width as u64 * self.sample.bytes as u64
    }

    /// A file with nothing else in it, so that its length is a check on the layout.
    pub(crate) fn open_whole(self, file: File) -> Result<Raster, Cause> {
        check_size(self.width, self.height)?;
        let (Self { width, height, .. }, row_bytes) = (self, self.row_bytes());
        let (found, needed) = (file.metadata()?.len(), row_bytes * height as u64);
        if found != needed {
            return Err(format!("it has {found} bytes, but {width} by {height} such numbers take {needed}").into());
        }
        self.open(file, move |row| row as u64 * row_bytes)
    }

    /// `start` gives each row's place in the file.
    pub(crate) fn open(self, mut file: File, start: impl Fn(usize) -> u64 + 'static) -> Result<Raster, Cause> {
        check_size(self.width, self.height)?;
        let (found, needed) = (file.metadata()?.len(), start(self.height - 1).saturating_add(self.row_bytes()));
        if found < needed {
            return Err(format!("the image is cut short: it has {found} bytes of {needed}").into());
        }
        let (mut bytes, mut next) = (vec![0; self.row_bytes() as usize], 0);
        let rows = move |row: &mut [f32]| {
            file.seek(SeekFrom::Start(start(next)))?;
            file.read_exact(&mut bytes)?;
            self.sample.decode(&bytes, row);
            next += 1;
            Ok(())
        };
        Ok(Raster::new(self.width, self.height, Box::new(rows)))
    }
}
