//! The time of flight T as a function of Lancaster and Blanchard's x, and its root.
//!
//! The letters and the derivatives are Izzo's. His equation 18 is rearranged as
//! T = η³ G(cos ψ) + (1 + λ)(y − x)/(1 − x²) + Mπ/(1 − x²)^(3/2), with G = (ψ − sin ψ)/sin³ψ. G is smooth
//! through the parabola, and halving ψ reduces it to square roots, so one path serves every conic.

use crate::lanes::Lanes;
use std::f64::consts::PI;

const MOST_STEPS: usize = 100;
/// Within this of 1 − x² = 0 the derivatives' formulas cancel, and the parabola's slope stands in.
const NEAR_PARABOLIC: f64 = 1e-4;

/// H = (ψ − sin ψ cos ψ)/sin³ψ = ⅔ F(3, 1; 5/2; S) in S = sin²(ψ/2), to the last bit for |S| up to 0.04.
const H_SERIES: [f64; 12] = {
    let (mut terms, mut k) = ([2.0 / 3.0; 12], 1);
    while k < terms.len() {
        terms[k] = terms[k - 1] * (k as f64 + 2.0) / (k as f64 + 1.5);
        k += 1;
    }
    terms
};

#[derive(Clone, Copy)]
pub struct Curve<const N: usize> {
    pub lambda: Lanes<N>,
    /// c/s, which is 1 − λ² without the cancellation.
    pub chord_share: Lanes<N>,
    pub turns: u32,
}

/// A first guess at x, between where T is too long and where it is too short.
pub struct Search<const N: usize> {
    guess: Lanes<N>,
    too_long: Lanes<N>,
    too_short: Lanes<N>,
}

impl Search<1> {
    /// On one side of the `minimum`, whose time is `share` of the one wanted.
    pub fn beside_minimum(minimum: f64, share: f64, to_the_right: bool) -> Self {
        let edge = if to_the_right { 1.0 } else { -1.0 };
        // As if T were the turns' term alone.
        let guess = minimum + (edge - minimum) * (1.0 - libm::cbrt(share * share)).sqrt();
        Self { guess: guess.into(), too_long: edge.into(), too_short: minimum.into() }
    }
}

impl<const N: usize> Curve<N> {
    #[inline(always)]
    pub fn y(&self, x: Lanes<N>) -> Lanes<N> {
        (self.chord_share + (self.lambda * x) * (self.lambda * x)).sqrt()
    }

    /// y − p for p = ±λx, where y² − p² is known.
    #[inline(always)]
    pub fn y_less(&self, p: Lanes<N>, y: Lanes<N>) -> Lanes<N> {
        p.if_below(0.0, y - p, self.chord_share / (y + p))
    }

    /// With no whole turn, T falls all the way from x = −1.
    #[inline(always)]
    pub fn direct_search(&self, time: Lanes<N>) -> Search<N> {
        // T tends to this over (1 + x)^(3/2).
        const LONG: f64 = PI / (2.0 * std::f64::consts::SQRT_2);
        let (lambda, root) = (self.lambda, self.chord_share.sqrt());
        // Abramowitz and Stegun, 4.4.45.
        let arc = (1.0 - lambda.abs()).abs().sqrt()
            * lambda.abs().polynomial(&[1.570_728_8, -0.212_114_4, 0.074_261, -0.018_729_3]);
        let (at_zero, at_one) =
            (lambda.if_below(0.0, PI - arc, arc) + lambda * root, (1.0 - lambda * lambda * lambda) * (2.0 / 3.0));

        // The power ⅔ is a square root, times a Padé form of a fourth root's power ⅔.
        let half = (LONG / ((time - at_zero).abs() + LONG)).sqrt();
        let quarter = half.sqrt();
        let slow = half * (1.0 + 5.0 * quarter) / (5.0 + quarter) - 1.0;
        let above = time.if_below(at_one, at_one - time, at_zero - time) * at_one;
        let quick = above / (time * time.if_below(at_one, -self.parabolic_slope(), at_zero - at_one));
        let guess = time.if_below(at_one, 1.0 + quick, time.if_below(at_zero, quick, slow));
        // Beyond the parabola T is under 3/x.
        Search { guess, too_long: (-1.0).into(), too_short: 2.0 + 4.0 / time }
    }

    /// Householder's iteration of the fourth order, kept inside the bracket. NaN where it fails.
    #[inline(always)]
    pub fn solve(&self, wanted: Lanes<N>, search: Search<N>) -> Lanes<N> {
        let Search { guess: mut x, mut too_long, mut too_short } = search;
        let mut root = Lanes::from(f64::NAN);
        // One while a lane is still searching. Input that is not a number never starts.
        let mut open = (x + wanted).abs().if_below(f64::INFINITY, 1.0, 0.0);
        for _ in 0..MOST_STEPS {
            let [time, slope, bend, twist] = self.time(x);
            let miss = time - wanted;
            (too_long, too_short) = (miss.if_below(0.0, too_long, x), miss.if_below(0.0, x, too_short));
            let square = slope * slope;
            let next = x - miss * (square - 0.5 * miss * bend)
                / (slope * (square - miss * bend) + twist * miss * miss * (1.0 / 6.0));

            // After a miss this small the step is exact, unless it was taken on a borrowed slope.
            let allowed = (1.0 - x * x).abs().if_below(NEAR_PARABOLIC, 1e-11, 3e-5) * wanted;
            let settled =
                miss.abs().if_below(allowed, (miss * bend).abs().if_below(1e-4 * square, next, f64::NAN), f64::NAN);
            let exact = miss.abs().if_below(4.0 * f64::EPSILON * wanted, x, f64::NAN);
            let found = settled.if_below(f64::INFINITY, settled, exact);
            root = open.if_below(0.5, root, found);
            open = found.if_below(f64::INFINITY, 0.0, open);
            if !open.any_above(0.5) {
                break;
            }
            let inside = ((next - too_long) * (next - too_short)).if_below(0.0, next, 0.5 * (too_long + too_short));
            x = open.if_below(0.5, x, inside);
        }
        root
    }

    /// T and its first three derivatives.
    #[inline(always)]
    fn time(&self, x: Lanes<N>) -> [Lanes<N>; 4] {
        let (lambda, y, e) = (self.lambda, self.y(x), (1.0 - x) * (1.0 + x));
        let (eta, per_e, per_y) = (self.y_less(lambda * x, y), 1.0 / e, 1.0 / y);
        // Of cos ψ = xη + λ, only 1 + cos ψ is needed, which near −1 comes better from sin²ψ = η²e.
        let cosine = x * eta + lambda;
        let one_plus = cosine.if_below(0.0, eta * eta * e / (1.0 - cosine), 1.0 + cosine);
        let gap = x.if_below(0.0, (y - x) * per_e, self.chord_share / (x + y));
        let mut time = eta * eta * eta * g((0.5 * one_plus).sqrt()) + (1.0 + lambda) * gap;
        if self.turns > 0 {
            time = time + f64::from(self.turns) * PI * per_e * per_e.sqrt();
        }

        let cube = lambda * lambda * lambda * per_y;
        let curl = 2.0 * self.chord_share * cube * per_y * per_y;
        let slope = (3.0 * time * x - 2.0 + 2.0 * cube * x) * per_e;
        let bend = (3.0 * time + 5.0 * x * slope + curl) * per_e;
        let twist = (7.0 * x * bend + 8.0 * slope - 3.0 * curl * lambda * lambda * x * per_y * per_y) * per_e;
        if self.turns > 0 {
            return [time, slope, bend, twist];
        }
        let (nearness, band) = ((1.0 - x).abs(), 0.5 * NEAR_PARABOLIC);
        let slope = nearness.if_below(band, self.parabolic_slope(), slope);
        [time, slope, nearness.if_below(band, 0.0, bend), nearness.if_below(band, 0.0, twist)]
    }

    #[inline(always)]
    fn parabolic_slope(&self) -> Lanes<N> {
        let square = self.lambda * self.lambda;
        0.4 * (square * square * self.lambda - 1.0)
    }
}

impl Curve<1> {
    /// With whole turns: the x at which T is least, and that T. Halley's iteration inside a bracket.
    pub fn minimum(&self) -> Option<(f64, f64)> {
        let (mut x, mut low, mut high) = (0.0, 0.0, 1.0);
        for _ in 0..MOST_STEPS {
            let [time, slope, bend, twist] = self.time(x.into()).map(|lanes| lanes.0[0]);
            if slope.abs() < 1e-9 * time {
                return Some((x, time));
            }
            (low, high) = if slope < 0.0 { (x, high) } else { (low, x) };
            let next = x - slope * bend / (bend * bend - 0.5 * slope * twist);
            x = if next > low && next < high { next } else { 0.5 * (low + high) };
        }
        None
    }
}

/// G, from c = cos(ψ/2). It is H(ψ/2)/4c³, and H(ψ) = (H(ψ/2) + 2c)/4c³ halves the angle further.
#[inline(always)]
fn g<const N: usize>(mut c: Lanes<N>) -> Lanes<N> {
    const SMALL: f64 = 0.08;
    let (mut added, mut divisor) = (Lanes::from(0.0), 4.0 * c * c * c);
    // Ten halvings tame any number that a cube does not overflow.
    for _ in 0..10 {
        let angle = (1.0 - c).abs();
        if !angle.any_above(SMALL) {
            break;
        }
        let half = (0.5 + 0.5 * c).sqrt();
        let factor = 4.0 * half * half * half;
        let limit = Lanes::from(SMALL);
        added = limit.if_below(angle, added * factor + 2.0 * half, added);
        (divisor, c) = (limit.if_below(angle, divisor * factor, divisor), limit.if_below(angle, half, c));
    }
    ((0.5 - 0.5 * c).polynomial(&H_SERIES) + added) / divisor
}
