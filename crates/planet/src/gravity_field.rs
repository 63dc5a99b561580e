//! A body's table of spherical harmonics, read when it is first needed.

use std::borrow::Cow;
use std::sync::OnceLock;
use worldline_input::{Files, Problem};
use worldline_orbit::harmonics::{Coefficient, HIGHEST_DEGREE, Harmonics};

/// A CSV file with the columns `n,m,c,s`, fully normalised.
pub struct GravityField {
    label: String,
    bytes: Cow<'static, [u8]>,
    mu: f64,
    radius: f64,
    harmonics: OnceLock<Harmonics>,
}

impl GravityField {
    /// A user's file is checked now. A built-in one waits, since most commands never use it.
    pub(crate) fn open(files: &dyn Files, path: &str, mu: f64, radius: f64) -> Result<Self, Problem> {
        let mut field =
            Self { label: files.label(path), bytes: files.bytes(path)?, mu, radius, harmonics: OnceLock::new() };
        if matches!(field.bytes, Cow::Owned(_)) {
            field.harmonics = field.read()?.into();
        }
        Ok(field)
    }

    pub fn harmonics(&self) -> &Harmonics {
        self.harmonics.get_or_init(|| self.read().expect("the built-in fields are tested"))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn read(&self) -> Result<Harmonics, Problem> {
        #[derive(serde::Deserialize)]
        struct Row {
            n: usize,
            m: usize,
            c: f64,
            s: f64,
        }
        let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(&self.bytes[..]);
        let coefficient = |(index, row): (usize, csv::Result<Row>)| match row {
            Ok(Row { n, m, c, s }) if m <= n && n <= HIGHEST_DEGREE && c.abs() + s.abs() <= 1.0 => {
                Ok(Coefficient { n, m, c, s })
            }
            _ => Err(Problem::on_line(
                &self.label,
                index + 2,
                format!(
                    "expected the columns n,m,c,s: a degree up to {HIGHEST_DEGREE}, an order, and normalised C and S"
                ),
            )),
        };
        let coefficients: Vec<_> = reader.deserialize().enumerate().map(coefficient).collect::<Result<_, _>>()?;
        Ok(Harmonics::new(self.mu, self.radius, &coefficients))
    }
}

impl std::fmt::Debug for GravityField {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "GravityField({})", self.label)
    }
}
