//! What may stand between braces in a scenario's texts: a parameter, or arithmetic on those that are numbers.

use std::collections::BTreeMap;
use worldline_input::unknown;

const DEEPEST: usize = 32;

/// Each parameter's text.
pub(super) type Names = BTreeMap<String, String>;

/// With no parameters, braces are plain text. Otherwise `{{` is a brace.
pub(super) fn fill_in(text: &str, names: &Names) -> Result<String, String> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('{').filter(|_| !names.is_empty()) {
        filled += before;
        if let Some(after) = after.strip_prefix('{') {
            (filled, rest) = (filled + "{", after);
            continue;
        }
        let (formula, after) = after.split_once('}').ok_or_else(|| format!("\"{text}\" has a {{ with no }}"))?;
        filled += &names.get(formula.trim()).cloned().map_or_else(|| evaluate(formula, names), Ok)?;
        rest = after;
    }
    Ok(filled + rest)
}

fn evaluate(formula: &str, names: &Names) -> Result<String, String> {
    let mut reader = Reader { rest: formula, names, depth: 0 };
    match reader.sum()? {
        _ if !reader.rest.trim().is_empty() => Err(format!("cannot read \"{}\" in {{{formula}}}", reader.rest.trim())),
        number if number.is_finite() => Ok((number + 0.0).to_string()),
        _ => Err(format!("{{{formula}}} is not a finite number")),
    }
}

struct Reader<'a> {
    rest: &'a str,
    names: &'a Names,
    depth: usize,
}

impl Reader<'_> {
    fn take(&mut self, signs: &str) -> Option<char> {
        let sign = self.rest.trim_start().chars().next().filter(|next| signs.contains(*next))?;
        self.rest = &self.rest.trim_start()[1..];
        Some(sign)
    }

    fn sum(&mut self) -> Result<f64, String> {
        let mut sum = self.product()?;
        while let Some(sign) = self.take("+-") {
            sum += self.product()? * if sign == '+' { 1.0 } else { -1.0 };
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<f64, String> {
        let mut product = self.factor()?;
        while let Some(sign) = self.take("*/%") {
            product = match (sign, self.factor()?) {
                ('*', factor) => product * factor,
                ('/', divisor) => product / divisor,
                (_, modulus) => product.rem_euclid(modulus),
            };
        }
        Ok(product)
    }

    fn factor(&mut self) -> Result<f64, String> {
        let sign = if self.take("-").is_some() { -1.0 } else { 1.0 };
        if self.take("(").is_some() {
            self.depth += 1;
            let inner =
                if self.depth > DEEPEST { Err("this formula has too many brackets".into()) } else { self.sum() }?;
            self.depth -= 1;
            return self.take(")").map(|_| sign * inner).ok_or("a ( has no )".into());
        }
        let rest = self.rest.trim_start();
        let (word, after) =
            rest.split_at(rest.find(|c: char| !(c.is_alphanumeric() || "._".contains(c))).unwrap_or(rest.len()));
        self.rest = after;
        match self.names.get(word) {
            Some(text) => text
                .trim()
                .parse()
                .map_err(|_| format!("{word} is \"{text}\", and only a bare number can be calculated with")),
            None if word.is_empty() => Err("a formula lacks a number or a name".into()),
            None => word.parse().map_err(|_| unknown("parameter", word, self.names.keys())),
        }
        .map(|number: f64| sign * number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_follow_the_usual_rules_and_mistakes_are_named() {
        let names = Names::from([("n".into(), "3".into()), ("height".into(), "200 km".into())]);
        assert_eq!(fill_in("{height}, {1 + 2 * (n - 5) / -8} deg, {{{7 % n}", &names).unwrap(), "200 km, 1.5 deg, {1");
        for (text, cause) in [
            ("{hight}", "did you mean \"height\""),
            ("{2 * height}", "bare number"),
            ("{n / 0}", "finite"),
            ("{n", "no }"),
            ("{n n}", "cannot read"),
        ] {
            assert!(fill_in(text, &names).unwrap_err().contains(cause), "{text}");
        }
    }
}
