//! Reading dice notation such as `4d6dl1`, `1W20 + 5` or `(2d6+6)*5`.

use super::expression::{Dice, Group};
use crate::diagnostic::{Diagnostic, Result};

const MOST_DICE: i64 = 1000;
const LARGEST_NUMBER: i64 = 1_000_000;
const LONGEST_NOTATION: usize = 200;
/// The hyphens and dashes of typeset rule books.
const DASHES: std::ops::RangeInclusive<char> = '\u{2010}'..='\u{2015}';

impl Dice {
    /// Reads a notation such as `4d6dl1` or `1d20+5`.
    pub fn parse(notation: &str) -> Result<Self> {
        Ok(Self::read(notation)?)
    }

    /// The same for the engine, which gives the finding a place.
    pub(crate) fn read(written: &str) -> Result<Self, Diagnostic> {
        read(written).map_err(|cause| {
            let message = format!("`{written}` cannot be rolled: {cause}");
            Diagnostic::error("dice.notation", message)
                .hint("dice look like `3d6`, `1d20+5`, `4d6dl1` or `2d20kh1`")
        })
    }

    /// These dice plus a bonus, and then times a multiplier.
    pub(crate) fn adjusted(&self, bonus: i64, multiplier: i64) -> Result<Self, Diagnostic> {
        let sum = if bonus == 0 {
            self.notation.clone()
        } else {
            format!("{}{bonus:+}", self.notation)
        };
        Self::read(&match multiplier {
            1 => sum,
            _ if sum.contains(['+', '-']) => format!("({sum})*{multiplier}"),
            _ => format!("{sum}*{multiplier}"),
        })
    }
}

/// Reads dice, or says why they cannot be read.
fn read(written: &str) -> Result<Dice, String> {
    if written.len() > LONGEST_NOTATION {
        return Err(format!("it is longer than {LONGEST_NOTATION} characters"));
    }
    let mut parser = Parser { rest: written };
    let dice = parser.sum()?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.unexpected("`+`, `-` or the end"));
    }
    if dice.count() == 0
        && written
            .trim()
            .chars()
            .skip(1)
            .any(|it| DASHES.contains(&it))
    {
        return Err("it is a range, and names no dice".to_owned());
    }
    if dice.count() > MOST_DICE {
        return Err(format!("it has more than {MOST_DICE} dice"));
    }
    Ok(Dice {
        notation: written
            .chars()
            .filter(|it| !it.is_whitespace())
            .map(plain)
            .collect(),
        ..dice
    })
}

/// The character that the grammar has for one that people write.
fn plain(written: char) -> char {
    match written.to_ascii_lowercase() {
        'w' => 'd',
        'x' | '×' | '·' => '*',
        '−' => '-',
        dash if DASHES.contains(&dash) => '-',
        other => other,
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn sum(&mut self) -> Result<Dice, String> {
        let mut sum = Dice::default();
        let mut sign = self.sign();
        loop {
            let term = scaled(self.product()?, sign.unwrap_or(1))?;
            sum.groups.extend(term.groups);
            sum.constant += term.constant;
            sign = self.sign();
            if sign.is_none() {
                return Ok(sum);
            }
        }
    }

    /// Signs in a row multiply, since `1d20+${bonus}` in a script may come out as `1d20+-1`.
    fn sign(&mut self) -> Option<i64> {
        let mut sign = None;
        loop {
            if self.eat("+") {
                sign = Some(sign.unwrap_or(1));
            } else if self.eat("-") {
                sign = Some(-sign.unwrap_or(1));
            } else {
                return sign;
            }
        }
    }

    fn product(&mut self) -> Result<Dice, String> {
        let mut product = self.atom()?;
        while self.eat("*") {
            product = match (product, self.atom()?) {
                (dice, number) | (number, dice) if number.groups.is_empty() => {
                    scaled(dice, number.constant)?
                }
                _ => return Err("dice can only be multiplied by a number".to_owned()),
            };
        }
        Ok(product)
    }

    fn atom(&mut self) -> Result<Dice, String> {
        if self.eat("(") {
            let inner = self.sum()?;
            if !self.eat(")") {
                return Err(self.unexpected("`)`"));
            }
            return Ok(inner);
        }
        let number = self.number()?;
        if self.eat("d") {
            return Ok(Dice {
                groups: vec![(1, self.group(number.unwrap_or(1))?)],
                ..Dice::default()
            });
        }
        let constant = number.ok_or_else(|| self.unexpected("dice or a number"))?;
        Ok(Dice {
            constant,
            ..Dice::default()
        })
    }

    fn group(&mut self, count: i64) -> Result<Group, String> {
        let sides = if self.eat("%") {
            100
        } else {
            self.number()?
                .ok_or_else(|| self.unexpected("the number of sides"))?
        };
        if count == 0 || sides == 0 {
            return Err("a group has at least one die, and a die at least one side".to_owned());
        }
        let Some(rule) = ["kh", "kl", "dh", "dl"]
            .into_iter()
            .find(|rule| self.eat(rule))
        else {
            return Ok(Group {
                count,
                sides,
                kept: count,
                keeps_highest: true,
            });
        };
        let named = self.number()?.unwrap_or(1);
        let kept = if rule.starts_with('k') {
            named
        } else {
            count - named
        };
        if named == 0 || !(1..=count).contains(&kept) {
            return Err(format!(
                "`{rule}{named}` must name at least one of the {count} dice, and leave at least one"
            ));
        }
        Ok(Group {
            count,
            sides,
            kept,
            keeps_highest: matches!(rule, "kh" | "dl"),
        })
    }

    fn number(&mut self) -> Result<Option<i64>, String> {
        let start = self.rest.trim_start();
        let rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &start[..start.len() - rest.len()];
        self.rest = rest;
        if digits.is_empty() {
            return Ok(None);
        }
        match digits.parse() {
            Ok(number) if number <= LARGEST_NUMBER => Ok(Some(number)),
            _ => Err(format!("{digits} is larger than {LARGEST_NUMBER}")),
        }
    }

    fn eat(&mut self, word: &str) -> bool {
        let mut rest = self.rest.trim_start().chars();
        let is_next = word
            .chars()
            .all(|wanted| rest.next().map(plain) == Some(wanted));
        if is_next {
            self.rest = rest.as_str();
        }
        is_next
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.trim() {
            "" => format!("{wanted} is missing at the end"),
            rest => format!("expected {wanted} at `{rest}`"),
        }
    }
}

/// Multiplies dice by a number. Factors and constants must stay so small that no total can
/// overflow.
fn scaled(mut dice: Dice, by: i64) -> Result<Dice, String> {
    let factors = dice.groups.iter_mut().map(|(factor, _)| factor);
    for number in factors.chain([&mut dice.constant]) {
        *number = number.saturating_mul(by);
        if number.saturating_abs() > 1000 * LARGEST_NUMBER {
            return Err("its totals are too large".to_owned());
        }
    }
    Ok(dice)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("3d6", 3, 18)]
    #[case("3W6", 3, 18)]
    #[case(" 3D6 x 5", 15, 90)]
    #[case("d%", 1, 100)]
    #[case("4d6dl1", 3, 18)]
    #[case("2d20kh", 1, 20)]
    #[case("(2d6+6)*5", 40, 90)]
    #[case("1d20+-1", 0, 19)]
    #[case("1d8 - 1d4", -3, 7)]
    #[case("2*d4+1", 3, 9)]
    #[case("7", 7, 7)]
    #[case("1d6 – 1", 0, 5)]
    #[case("1d6—1", 0, 5)]
    #[case("1d6\u{a0}‑\u{a0}1", 0, 5)]
    fn reads_notation(#[case] written: &str, #[case] least: i64, #[case] most: i64) {
        assert_eq!(Dice::read(written).unwrap().range(), least..=most);
    }

    #[rstest]
    #[case("", "missing at the end")]
    #[case("0d6", "at least one die")]
    #[case("3d", "number of sides")]
    #[case("3d6 4", "at `4`")]
    #[case("2–12", "a range")]
    #[case("max(1d8,1d6)", "at `max(1d8,1d6)`")]
    #[case("1d6 Wit", "at `Wit`")]
    #[case("2d6dl2", "leave at least one")]
    #[case("2d6kh3", "leave at least one")]
    #[case("d6*d6", "by a number")]
    #[case("1001d6", "more than 1000 dice")]
    #[case("1d99999999999999999999", "larger than")]
    #[case("d6*1000000*1000000", "too large")]
    fn names_the_mistake(#[case] written: &str, #[case] cause: &str) {
        let message = Dice::read(written).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}
