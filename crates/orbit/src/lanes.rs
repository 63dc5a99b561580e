//! Several numbers worked on at once, so that a solver is written once for one case and for a batch.
//!
//! Each lane's result depends on that lane alone and uses only operations that IEEE 754 rounds
//! exactly, so it is the same bit for bit at any width and on any processor. Everything is inlined
//! into the caller, to be compiled for the vector instructions that it picked.

use crate::Vector;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The width of a batch: two of the widest registers, so that one's latency hides behind the other.
pub const WIDE: usize = 16;

#[derive(Clone, Copy)]
pub struct Lanes<const N: usize>(pub [f64; N]);

impl<const N: usize> From<f64> for Lanes<N> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self([value; N])
    }
}

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    pub fn each(value: impl Fn(usize) -> f64) -> Self {
        let mut lanes = [0.0; N];
        for (index, lane) in lanes.iter_mut().enumerate() {
            *lane = value(index);
        }
        Self(lanes)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::each(|i| self.0[i].sqrt())
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::each(|i| self.0[i].abs())
    }

    /// `then` in the lanes where this is below `limit`, and `otherwise` in the rest, NaNs among them.
    #[inline(always)]
    pub fn if_below(self, limit: impl Into<Self>, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        let (limit, then, otherwise) = (limit.into(), then.into(), otherwise.into());
        Self::each(|i| std::hint::select_unpredictable(self.0[i] < limit.0[i], then.0[i], otherwise.0[i]))
    }

    #[inline(always)]
    pub fn any_above(self, limit: f64) -> bool {
        self.0.iter().fold(false, |any, lane| any | (*lane > limit))
    }

    /// The constant comes first.
    #[inline(always)]
    pub fn polynomial<const TERMS: usize>(self, coefficients: &[f64; TERMS]) -> Self {
        let mut sum = Self::from(coefficients[TERMS - 1]);
        for coefficient in coefficients[..TERMS - 1].iter().rev() {
            sum = sum * self + *coefficient;
        }
        sum
    }
}

impl<const N: usize> Neg for Lanes<N> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::each(|i| -self.0[i])
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),+) => {$(
        impl<const N: usize, Other: Into<Self>> $trait<Other> for Lanes<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Other) -> Self {
                let other = other.into();
                Self::each(|i| self.0[i].$method(other.0[i]))
            }
        }

        impl<const N: usize> $trait<Lanes<N>> for f64 {
            type Output = Lanes<N>;
            #[inline(always)]
            fn $method(self, other: Lanes<N>) -> Lanes<N> {
                Lanes::from(self).$method(other)
            }
        }
    )+};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

/// The x, y and z of a vector in each lane.
pub type Vectors<const N: usize> = [Lanes<N>; 3];

#[inline(always)]
pub fn vectors<const N: usize>(of: impl Fn(usize) -> Vector) -> Vectors<N> {
    [Lanes::each(|i| of(i).0.x), Lanes::each(|i| of(i).0.y), Lanes::each(|i| of(i).0.z)]
}

#[inline(always)]
pub fn vector<const N: usize>([x, y, z]: &Vectors<N>, lane: usize) -> Vector {
    Vector::new(x.0[lane], y.0[lane], z.0[lane])
}

#[inline(always)]
pub fn dot<const N: usize>(a: &Vectors<N>, b: &Vectors<N>) -> Lanes<N> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub fn norm<const N: usize>(a: &Vectors<N>) -> Lanes<N> {
    dot(a, a).sqrt()
}

#[inline(always)]
pub fn cross<const N: usize>(a: &Vectors<N>, b: &Vectors<N>) -> Vectors<N> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub fn scaled<const N: usize>(a: &Vectors<N>, factor: Lanes<N>) -> Vectors<N> {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}

/// a p + b q.
#[inline(always)]
pub fn sum<const N: usize, F: Into<Lanes<N>> + Copy>(a: &Vectors<N>, p: F, b: &Vectors<N>, q: F) -> Vectors<N> {
    [a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q]
}
