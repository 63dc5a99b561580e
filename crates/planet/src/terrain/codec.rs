//! Lossless compression of one tile's codes.
//!
//! Each cell is predicted from six that came before, by weights fitted to the tile. The miss is
//! written bit by bit with an arithmetic coder, whose odds adapt to how large the nearby misses were.

use super::tiles::{Kind, SPAN};
use nalgebra::{SMatrix, SVector};
use xxhash_rust::xxh3::xxh3_64;

const CELLS: usize = SPAN * SPAN;
/// Where a cell's neighbours are, counted back from it: north, north-west, north-east, two west and
/// two north. Each is taken less the cell to the west.
const BACK: [usize; TAPS] = [SPAN, SPAN + 1, SPAN - 1, 2, 2 * SPAN];
const TAPS: usize = 5;
/// Rows of zeros before the first, so that every cell has neighbours.
const LEAD: usize = 2 * SPAN;
const CONTEXTS: usize = 32;

/// In 256ths.
type Weights = [i16; TAPS];

/// A checksum, the weights, and the coded misses of `SPAN × SPAN` codes.
pub fn pack(codes: &[i32], kind: Kind) -> Vec<u8> {
    let codes = [&[0; LEAD], codes].concat();
    // Lakes are tall steps, which only whole weights predict exactly.
    let weights = if kind == Kind::Lakes { [256, -256, 0, 0, 0] } else { fit(&codes) };
    let mut encoder = Encoder { interval: Interval::WHOLE, bytes: weights.map(i16::to_le_bytes).concat() };
    walk(&mut encoder, weights, |at| codes[at]);
    encoder.bytes.extend(encoder.interval.low.to_be_bytes());
    [&xxh3_64(&encoder.bytes).to_le_bytes(), &encoder.bytes[..]].concat()
}

/// `None` if the bytes are damaged.
pub(super) fn unpack(packed: &[u8]) -> Option<Vec<i32>> {
    let (_, rest) = packed.split_first_chunk().filter(|(sum, rest)| u64::from_le_bytes(**sum) == xxh3_64(rest))?;
    let (weights, rest) = rest.split_first_chunk::<{ 2 * TAPS }>()?;
    let (point, rest) = rest.split_first_chunk()?;
    let mut decoder = Decoder { interval: Interval::WHOLE, point: u32::from_be_bytes(*point), bytes: rest.iter() };
    Some(walk(
        &mut decoder,
        std::array::from_fn(|tap| i16::from_le_bytes([weights[2 * tap], weights[2 * tap + 1]])),
        |_| 0,
    ))
}

#[inline]
fn neighbours(codes: &[i32], at: usize) -> [i64; TAPS] {
    let before = &codes[at - LEAD..at];
    BACK.map(|back| i64::from(before[LEAD - back]) - i64::from(before[LEAD - 1]))
}

/// Least squares over a sample of the cells, each weighted so that rough ground does not outvote smooth.
fn fit(codes: &[i32]) -> Weights {
    let (mut squares, mut products) = (SMatrix::<f64, TAPS, TAPS>::identity(), SVector::<f64, TAPS>::zeros());
    for at in (2 * LEAD..codes.len()).step_by(5).filter(|at| (2..SPAN - 1).contains(&(at % SPAN))) {
        let taps = SVector::from(neighbours(codes, at).map(|tap| tap as f64));
        let weighted = taps / (1.0 + taps.abs().sum());
        squares += weighted * taps.transpose();
        products += weighted * (f64::from(codes[at]) - f64::from(codes[at - 1]));
    }
    squares
        .cholesky()
        .map_or([0; TAPS], |factors| factors.solve(&products).map(|weight| (256.0 * weight).round() as i16).into())
}

/// Passes every cell through the coder and returns their codes. Only an encoder heeds `known`.
fn walk(coder: &mut impl Coder, weights: Weights, known: impl Fn(usize) -> i32) -> Vec<i32> {
    let (mut codes, mut sizes) = (vec![0_i32; LEAD + CELLS], vec![0_u32; LEAD + CELLS]);
    let mut odds = [Odds::EVEN; CONTEXTS];
    for at in LEAD..LEAD + CELLS {
        let taps = neighbours(&codes, at);
        let (mut guess, mut context) = (codes[at - 1], 0);
        if taps != [0; TAPS] {
            let lean: i64 = taps.iter().zip(weights).map(|(tap, weight)| tap * i64::from(weight)).sum();
            guess = guess.wrapping_add(((lean + 128) >> 8) as i32);
            let near =
                2 * (sizes[at - 1] + sizes[at - SPAN]) + BACK[1..].iter().map(|back| sizes[at - back]).sum::<u32>();
            // Half-octaves of the nearby misses, or where those are small, how near the guess was to a toss-up.
            let octave = (near + 2).ilog2();
            let doubt = ((lean as i8).unsigned_abs() / 33) as u32;
            context =
                if near < 4 { 1 + 4 * (near / 2) + doubt } else { 5 + 2 * octave + ((near + 2) >> (octave - 1) & 1) };
        }
        let miss = odds[(context as usize).min(CONTEXTS - 1)].pass(coder, known(at).wrapping_sub(guess));
        (codes[at], sizes[at]) = (guess.wrapping_add(miss), miss.unsigned_abs().min(1 << 16));
    }
    codes.split_off(LEAD)
}

/// The chance of a one, in 65,536ths, for each bit of a miss in one context.
#[derive(Clone, Copy)]
struct Odds {
    longer: [u16; 32],
    second: [u16; 33],
    negative: u16,
}

impl Odds {
    const HALF: u16 = 1 << 15;
    const EVEN: Self = Self { longer: [Self::HALF; 32], second: [Self::HALF; 33], negative: Self::HALF };

    /// A miss is the count of its binary digits in unary, the digits after the first, and its sign.
    #[inline]
    fn pass(&mut self, coder: &mut impl Coder, miss: i32) -> i32 {
        let size = miss.unsigned_abs();
        let mut digits = 0;
        while digits < 32 && coder.adaptive(&mut self.longer[digits], size >> digits != 0) {
            digits += 1;
        }
        if digits == 0 {
            return 0;
        }
        let mut found = 1_i32;
        for place in (0..digits - 1).rev() {
            let bit = size >> place & 1 == 1;
            let bit =
                if found == 1 { coder.adaptive(&mut self.second[digits], bit) } else { coder.pass(Self::HALF, bit) };
            found = found << 1 | i32::from(bit);
        }
        if coder.adaptive(&mut self.negative, miss < 0) { found.wrapping_neg() } else { found }
    }
}

trait Coder {
    /// An encoder writes `bit` and returns it; a decoder returns the bit that was written.
    fn pass(&mut self, chance: u16, bit: bool) -> bool;

    #[inline]
    fn adaptive(&mut self, chance: &mut u16, bit: bool) -> bool {
        let bit = self.pass(*chance, bit);
        let target = if bit { 0xffff } else { 16 };
        *chance = (i32::from(*chance) + ((target - i32::from(*chance)) >> 5)) as u16;
        bit
    }
}

/// The numbers that agree with the bits so far, after the bytes that all of them share.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// The last number that stands for a one.
    #[inline]
    fn middle(&self, chance: u16) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    #[inline]
    fn narrow(&mut self, middle: u32, bit: bool, mut settled: impl FnMut(u8)) {
        (self.low, self.high) = if bit { (self.low, middle) } else { (middle + 1, self.high) };
        while (self.low ^ self.high) >> 24 == 0 {
            settled((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        }
    }
}

struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Coder for Encoder {
    #[inline]
    fn pass(&mut self, chance: u16, bit: bool) -> bool {
        self.interval.narrow(self.interval.middle(chance), bit, |byte| self.bytes.push(byte));
        bit
    }
}

struct Decoder<'a> {
    interval: Interval,
    point: u32,
    bytes: std::slice::Iter<'a, u8>,
}

impl Coder for Decoder<'_> {
    #[inline]
    fn pass(&mut self, chance: u16, _: bool) -> bool {
        let middle = self.interval.middle(chance);
        let bit = self.point <= middle;
        self.interval
            .narrow(middle, bit, |_| self.point = self.point << 8 | u32::from(*self.bytes.next().unwrap_or(&0)));
        bit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_codes_come_back_unchanged_and_damage_is_seen() {
        let noise = |at: usize| xxh3_64(&at.to_le_bytes()) as i32;
        let tiles: [&dyn Fn(usize) -> i32; 4] = [
            &noise,
            &|at| if noise(at) < 0 { i32::MIN } else { [0, i32::MAX][at % 2] },
            &|at| (at % SPAN * 7 + at / SPAN * 3) as i32 + noise(at) % 4,
            &|at| i32::from(at % SPAN > at / SPAN),
        ];
        for tile in tiles {
            let codes: Vec<i32> = (0..CELLS).map(tile).collect();
            let mut packed = pack(&codes, Kind::Heights);
            assert!(unpack(&packed) == Some(codes));
            packed[30] ^= 1;
            assert!(unpack(&packed).is_none());
        }
    }
}
