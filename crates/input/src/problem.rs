//! What is wrong with an input, and where.

use std::fmt;

/// One thing wrong with one file.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub file: String,
    /// Counted from 1; `None` when the whole file is at fault.
    pub line: Option<usize>,
    pub cause: String,
}

impl Problem {
    pub fn in_file(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.to_string() }
    }

    pub fn on_line(file: impl fmt::Display, line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::in_file(file, cause) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Problem {}

/// Every problem found in one load, so that the user can mend them together.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        if !self.0.contains(&problem) {
            self.0.push(problem);
        }
    }

    /// The value, or `None` with its problems added to these.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|found| found.into().0.into_iter().for_each(|p| self.push(p))).ok()
    }

    /// The value if nothing was wrong.
    pub fn or<T>(self, value: T) -> Result<T, Problems> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<String> = self.0.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Problems {}

/// Says that `name` is no known `kind`, and suggests the nearest one or lists the choices.
pub fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<String> = known.into_iter().map(|k| k.as_ref().to_owned()).collect();
    let typed = name.to_lowercase();
    let nearest =
        known.iter().map(|k| (strsim::jaro_winkler(&typed, &k.to_lowercase()), k)).max_by(|a, b| a.0.total_cmp(&b.0));
    let advice = match nearest {
        None => String::new(),
        Some((likeness, _)) if (likeness < 0.8 || typed.len() < 3) && known.len() <= MOST_LISTED => {
            format!("; use one of {}", known.join(", "))
        }
        Some((_, nearest)) => format!("; did you mean \"{nearest}\"?"),
    };
    format!("unknown {kind} \"{name}\"{advice}")
}
