//! Parameters, and tables that `for` repeats. Both are worked into the parsed TOML, which keeps its line numbers.

use super::formula::{Names, fill_in};
use toml::de::{DeArray, DeTable, DeValue};
use worldline_input::{Document, Problem, Spanned, unknown};

/// No scenario makes more copies than this, in all.
const MOST_COPIES: usize = 10_000;
/// The scenario's own keys that may be overridden as parameters are.
const SETTINGS: [&str; 3] = ["start", "duration", "gravity"];

struct Expander<'a> {
    document: &'a Document,
    copies: usize,
}

/// Takes `[parameters]` out of the scenario, and fills in every `{…}` and `for`.
pub(super) fn expand(document: &Document, scenario: &mut DeTable, overrides: &[(&str, &str)]) -> Result<(), Problem> {
    let mut expander = Expander { document, copies: 0 };
    let mut names = match scenario.remove("parameters") {
        Some(parameters) => expander.row(&parameters, &Names::new())?,
        None => Names::new(),
    };
    for &(key, text) in overrides {
        if let Some(value) = names.get_mut(key) {
            text.clone_into(value);
        } else if SETTINGS.contains(&key) {
            let span = scenario.get(key).map_or(0..0, Spanned::span);
            let value = Spanned::new(span.clone(), DeValue::String(text.to_owned().into()));
            scenario.insert(Spanned::new(span, key.to_owned().into()), value);
        } else {
            return Err(Problem::in_file(
                &document.file,
                unknown("parameter", key, names.keys().map(String::as_str).chain(SETTINGS)),
            ));
        }
    }
    scenario.iter_mut().try_for_each(|(_, value)| expander.fill(value, &names))
}

impl Expander<'_> {
    fn fill(&mut self, value: &mut Spanned<DeValue>, names: &Names) -> Result<(), Problem> {
        let span = value.span();
        match value.get_mut() {
            DeValue::String(text) => {
                *text = fill_in(text, names).map_err(|cause| self.document.problem_in(span, cause))?.into()
            }
            DeValue::Table(table) => table.iter_mut().try_for_each(|(_, value)| self.fill(value, names))?,
            DeValue::Array(items) => {
                let mut filled = DeArray::new();
                for mut item in items.iter().cloned() {
                    // In a step, `for` with a text is how long to keep station.
                    let repeats = |table: &DeTable| table.get("for").is_some_and(|each| !each.get_ref().is_str());
                    let each = match item.get_mut() {
                        DeValue::Table(table) if repeats(table) => table.remove("for"),
                        _ => None,
                    };
                    for names in each.map_or(Ok(vec![names.clone()]), |each| self.copies(&each, names))? {
                        let mut copy = item.clone();
                        self.fill(&mut copy, &names)?;
                        filled.push(copy);
                    }
                }
                *items = filled;
            }
            _ => {}
        }
        Ok(())
    }

    /// The names for each copy: a row of a list, or every combination of a table's values, the last key changing fastest.
    fn copies(&mut self, each: &Spanned<DeValue>, names: &Names) -> Result<Vec<Names>, Problem> {
        let too_many =
            || self.document.problem(each, format!("a scenario makes at most {MOST_COPIES} copies with `for`"));
        let copies = match each.get_ref() {
            DeValue::Array(rows) => rows.iter().map(|row| self.row(row, names)).collect::<Result<_, _>>()?,
            DeValue::Table(table) => {
                let (mut keys, mut copies): (Vec<_>, _) = (table.iter().collect(), vec![names.clone()]);
                keys.sort_by_key(|(key, _)| key.span().start);
                for (key, values) in keys {
                    let values = self.values(values, names)?;
                    if copies.len() * values.len() > MOST_COPIES {
                        return Err(too_many());
                    }
                    let with = |names: &Names, value: &String| {
                        names.clone().into_iter().chain([(key.get_ref().to_string(), value.clone())]).collect()
                    };
                    copies = copies.iter().flat_map(|names| values.iter().map(|value| with(names, value))).collect();
                }
                copies
            }
            _ => {
                return Err(self
                    .document
                    .problem(each, "write `for` like { plane = \"1..6\" }, or as a list of tables"));
            }
        };
        if self.copies + copies.len() > MOST_COPIES {
            return Err(too_many());
        }
        self.copies += copies.len();
        Ok(copies)
    }

    /// A list, or a range of whole numbers with both of its ends.
    fn values(&self, values: &Spanned<DeValue>, names: &Names) -> Result<Vec<String>, Problem> {
        if let DeValue::Array(items) = values.get_ref() {
            return items.iter().map(|item| self.text(item, names)).collect();
        }
        let text = self.text(values, names)?;
        let ends = text
            .split_once("..")
            .and_then(|(first, last)| first.trim().parse::<i32>().ok().zip(last.trim().parse().ok()));
        let (first, last) = ends.filter(|(first, last)| first <= last).ok_or_else(|| {
            self.document.problem(values, format!("\"{text}\" is neither a list nor a rising range such as \"1..6\""))
        })?;
        Ok((first..=last).take(MOST_COPIES + 1).map(|number| number.to_string()).collect())
    }

    /// `names`, with those of this table added.
    fn row(&self, row: &Spanned<DeValue>, names: &Names) -> Result<Names, Problem> {
        let table = row
            .get_ref()
            .as_table()
            .ok_or_else(|| self.document.problem(row, "this should be a table of names and values"))?;
        let own = table.iter().map(|(key, value)| Ok((key.get_ref().to_string(), self.text(value, names)?)));
        names.clone().into_iter().map(Ok).chain(own).collect()
    }

    fn text(&self, value: &Spanned<DeValue>, names: &Names) -> Result<String, Problem> {
        let text = match value.get_ref() {
            DeValue::String(text) => fill_in(text, names),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Datetime(date) => Ok(date.to_string()),
            DeValue::Array(_) | DeValue::Table(_) => Err("a parameter is one text, number or date".into()),
        };
        text.map_err(|cause| self.document.problem(value, cause))
    }
}
