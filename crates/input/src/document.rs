//! A TOML file that can point at its own lines.

use crate::{Problem, unknown};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::ops::Range;
use toml::Spanned;
use toml::de::DeTable;

#[derive(Debug, Clone)]
pub struct Document {
    pub file: String,
    text: String,
}

impl Document {
    pub fn new(file: impl Display, text: impl Into<String>) -> Self {
        Self { file: file.to_string(), text: text.into() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.parse_edited(|_| Ok(()))
    }

    /// Lets `edit` change the tables, which still know their lines, before they are read.
    pub fn parse_edited<T: DeserializeOwned>(
        &self,
        edit: impl FnOnce(&mut DeTable) -> Result<(), Problem>,
    ) -> Result<T, Problem> {
        let problem = |error: toml::de::Error| {
            let cause = reword(error.message());
            match error.span() {
                Some(span) => self.problem_in(span, cause),
                None => Problem::in_file(&self.file, cause),
            }
        };
        let mut table = DeTable::parse(&self.text).map_err(problem)?;
        edit(table.get_mut())?;
        T::deserialize(toml::Deserializer::from(table)).map_err(problem)
    }

    /// A problem on the line where `value` was written.
    pub fn problem<T>(&self, value: &Spanned<T>, cause: impl Display) -> Problem {
        self.problem_in(value.span(), cause)
    }

    pub fn problem_in(&self, span: Range<usize>, cause: impl Display) -> Problem {
        let before = &self.text.as_bytes()[..span.start.min(self.text.len())];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        Problem::on_line(&self.file, line, cause)
    }
}

/// Puts serde's "unknown field `x`, expected one of `a`, `b`" and its kin in a user's words.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let name = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        unknown("key", name, quoted)
    } else if message.starts_with("unknown variant") {
        unknown("value", name, quoted)
    } else if message.starts_with("missing field") {
        format!("the key \"{name}\" is missing")
    } else {
        message.trim_end().to_owned()
    }
}
