//! Blends, splines and hashes: the arithmetic that every layer of the terrain shares.

#[inline]
pub(super) fn lerp(from: f64, to: f64, share: f64) -> f64 {
    // In this form both ends are exact.
    from * (1.0 - share) + to * share
}

/// Rises from 0 at `t = 0` to 1 at `t = 1`, level at both ends.
#[inline]
pub(super) fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The weights of four cells for a point `t` past the second. The curve passes through the cells.
#[inline]
pub(super) fn catmull_rom(t: f64) -> [f64; 4] {
    let (s, half) = (1.0 - t, 0.5 * t * (1.0 - t));
    [-half * s, s + half * (2.0 - 3.0 * t), t + half * (3.0 * t - 1.0), -half * t]
}

/// Likewise, for a smoother curve that never leaves the range of the cells.
#[inline]
pub(super) fn b_spline(t: f64) -> [f64; 4] {
    let s = 1.0 - t;
    let (first, last) = (s * s * s * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    [first, 2.0 / 3.0 - t * t + 3.0 * last, 2.0 / 3.0 - s * s + 3.0 * first, last]
}

/// The floor of `x` and the fraction above it, to 24 bits. `f64::floor` is a slow call on plain x86-64.
#[inline]
pub(super) fn split(x: f64) -> (i64, f64) {
    const ONE: i64 = 1 << 24;
    let fixed = (x * ONE as f64) as i64;
    (fixed >> 24, (fixed & (ONE - 1)) as f64 / ONE as f64)
}

/// Well-mixed bits for one cell of a seeded grid.
#[inline]
pub(super) fn hash(seed: u64, x: i64, y: i64) -> u64 {
    let key = seed ^ (x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (y as u64).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    let wide = u128::from(key) * u128::from(key.rotate_left(29) ^ 0xd6e8_feb8_6659_fd93);
    wide as u64 ^ (wide >> 64) as u64
}

/// One of the five numbers from 0 to 1 that a hash holds.
#[inline]
pub(super) fn draw(bits: u64, which: u32) -> f64 {
    f64::from((bits >> (12 * which)) as u32 & 0xfff) * (1.0 / 4096.0)
}
