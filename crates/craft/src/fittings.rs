//! What is added to the outside of a part: paint, and side points.

use crate::Shape;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::fmt;
use worldline_orbit::{Hull, Vector};

/// Red, green and blue in sRGB, written like `"#c8102e"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Paint(pub [u8; 3]);

/// Lugs, evenly spaced round a part's middle, on which boosters and tanks hang.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SidePoints {
    pub count: usize,
    /// The drag coefficient times the area, of them all.
    pub drag_area: f64,
}

impl TryFrom<String> for Paint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits =
            text.strip_prefix('#').filter(|rest| rest.len() == 6 && rest.bytes().all(|c| c.is_ascii_hexdigit()));
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Ok(Self([red, green, blue])),
            None => Err(format!("\"{text}\" is not a colour; write it like \"#c8102e\"")),
        }
    }
}

impl From<Paint> for String {
    fn from(paint: Paint) -> Self {
        paint.to_string()
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl SidePoints {
    pub(crate) fn are_none(&self) -> bool {
        self.count == 0
    }

    /// Of each, about the part's axis.
    pub(crate) fn angles(self) -> impl Iterator<Item = f64> {
        (0..self.count).map(move |point| TAU * point as f64 / self.count as f64)
    }

    pub(crate) fn places(self, shape: &Shape) -> impl Iterator<Item = Vector<Hull>> + use<> {
        let middle = -0.5 * shape.length();
        let radius = shape.radius_at(middle).unwrap_or(0.0);
        self.angles().map(libm::sincos).map(move |(sin, cos)| Vector::new(middle, radius * cos, radius * sin))
    }
}
