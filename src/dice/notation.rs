//! Reading dice notation such as `4d6dl1`, `1W20 + 5` or `(2d6+6)*5`.

use super::cursor::{Cursor, DASHES, LARGEST_NUMBER};
use super::expression::{Dice, Keep, Sum, Term};
use crate::diagnostic::{Diagnostic, Result};

const MOST_DICE: i64 = 1000;
const LONGEST_NOTATION: usize = 200;
const LARGEST_TOTAL: i64 = i64::MAX / 2;
const TOO_LARGE: &str = "its totals are too large";

impl Dice {
    /// Reads a notation such as `4d6dl1`, `1d20+5` or `5d10>=8`.
    pub fn parse(notation: &str) -> Result<Self> {
        Ok(Self::read(notation)?)
    }

    /// The same for the engine, which gives the finding a place.
    pub(crate) fn read(written: &str) -> Result<Self, Diagnostic> {
        read(written).map_err(|cause| {
            let message = format!("`{written}` cannot be rolled: {cause}");
            Diagnostic::error("dice.notation", message)
                .hint("dice look like `3d6`, `1d20+5`, `4d6dl1`, `2d20kh1`, `1d6!` or `5d10>=8`")
        })
    }

    /// These dice plus a bonus, and then times a multiplier.
    pub(crate) fn adjusted(&self, bonus: i64, multiplier: i64) -> Result<Self, Diagnostic> {
        let sum = if bonus == 0 {
            self.notation.clone()
        } else {
            format!("{}{bonus:+}", self.notation)
        };
        let adjusted = Self::read(&match multiplier {
            1 => sum,
            _ if sum.contains(['+', '-']) => format!("({sum})*{multiplier}"),
            _ => format!("{sum}*{multiplier}"),
        })?;
        let label = self.label.clone();
        Ok(Self { label, ..adjusted })
    }
}

/// Reads dice, or says why they cannot be read.
fn read(written: &str) -> Result<Dice, String> {
    let (written, label) = written.split_once('#').unwrap_or((written, ""));
    if written.len() > LONGEST_NOTATION {
        return Err(format!("it is longer than {LONGEST_NOTATION} characters"));
    }
    let mut cursor = Cursor::new(written);
    let sum = cursor.sum()?;
    if cursor.starts_with_relation() {
        return Err(format!(
            "`{}` would compare a total, which is unsupported: a test counts the dice of the group right before it",
            cursor.rest()
        ));
    }
    if !cursor.rest().is_empty() {
        return Err(cursor.unexpected("`+`, `-` or the end"));
    }
    let mut inner = written.trim().chars().skip(1);
    if sum.terms.is_empty() && inner.any(|it| DASHES.contains(&it)) {
        return Err("it is a range, and names no dice".to_owned());
    }
    let dice = Dice {
        notation: cursor.notation,
        label: Some(label.trim().to_owned()).filter(|label| !label.is_empty()),
        is_ambiguous: cursor.is_ambiguous,
        sum,
    };
    if dice.count() > MOST_DICE {
        return Err(format!("it has more than {MOST_DICE} dice"));
    }
    if dice.sum.magnitude() > LARGEST_TOTAL {
        return Err(TOO_LARGE.to_owned());
    }
    Ok(dice)
}

impl Cursor<'_> {
    fn sum(&mut self) -> Result<Sum, String> {
        let mut sum = Sum::default();
        let mut sign = self.sign();
        loop {
            let product = scaled(self.product()?, sign.unwrap_or(1))?;
            sum.terms.extend(product.terms);
            sum.constant += product.constant;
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

    fn product(&mut self) -> Result<Sum, String> {
        let mut product = self.labelled_atom()?;
        loop {
            if self.eat("*") || self.eat_as("x", "*") {
                product = match (product, self.labelled_atom()?) {
                    (dice, number) | (number, dice) if number.terms.is_empty() => {
                        scaled(dice, number.constant)?
                    }
                    _ => return Err("dice can only be multiplied by a number".to_owned()),
                };
            } else if self.eat("/") {
                self.is_ambiguous = true;
                product = divided(product, &self.labelled_atom()?)?;
            } else {
                return Ok(product);
            }
        }
    }

    fn labelled_atom(&mut self) -> Result<Sum, String> {
        let atom = self.atom()?;
        self.label()?;
        Ok(atom)
    }

    fn atom(&mut self) -> Result<Sum, String> {
        if self.eat("(") {
            let inner = self.sum()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("{") {
            let totals = self.totals("}")?;
            let count = totals.len() as i64;
            let keep = self.keep(count, "totals")?.unwrap_or(Keep::all(count));
            return Ok(Sum::of(Term::Selection(totals, keep)));
        }
        for (word, highest) in [("max", true), ("min", false)] {
            if self.eat(word) {
                self.expect("(")?;
                let keep = Keep { count: 1, highest };
                return Ok(Sum::of(Term::Selection(self.totals(")")?, keep)));
            }
        }
        let number = self.number()?;
        if self.eat("d") {
            return Ok(Sum::of(Term::Group(self.group(number.unwrap_or(1))?)));
        }
        let constant = number.ok_or_else(|| self.unexpected("dice or a number"))?;
        Ok(Sum::number(constant))
    }

    /// Reads sums with commas between, and the bracket that closes them.
    fn totals(&mut self, closing: &str) -> Result<Vec<Sum>, String> {
        self.is_ambiguous = true;
        let mut totals = vec![self.sum()?];
        while self.eat(",") {
            totals.push(self.sum()?);
        }
        self.expect(closing)?;
        if totals.len() < 2 {
            return Err(
                "there are at least two totals to choose from, with commas between".to_owned(),
            );
        }
        Ok(totals)
    }
}

/// Multiplies dice by a number. Factors and constants must stay so small that no sum of them can
/// overflow.
fn scaled(mut sum: Sum, by: i64) -> Result<Sum, String> {
    let factors = sum.terms.iter_mut().map(|(factor, _)| factor);
    for number in factors.chain([&mut sum.constant]) {
        *number = number.saturating_mul(by);
        if number.saturating_abs() > 1000 * LARGEST_NUMBER {
            return Err(TOO_LARGE.to_owned());
        }
    }
    Ok(sum)
}

fn divided(sum: Sum, divisor: &Sum) -> Result<Sum, String> {
    if !divisor.terms.is_empty() || divisor.constant < 1 {
        return Err("dice can only be divided by a number of 1 or more".to_owned());
    }
    if sum.terms.is_empty() {
        return Ok(Sum::number(sum.constant.div_euclid(divisor.constant)));
    }
    Ok(Sum::of(Term::Quotient(sum, divisor.constant)))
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
    #[case("1d6!", 1, 126)]
    #[case("2d6x+1", 3, 253)]
    #[case("2d6x2", 4, 24)]
    #[case("2d6x(1+1)", 4, 24)]
    #[case("4d6r1", 8, 24)]
    #[case("2d6ro<3", 2, 12)]
    #[case("8d6min2max5", 16, 40)]
    #[case("5d10≥8f1", -5, 5)]
    #[case("3d10!cs>=8", 0, 63)]
    #[case("4dF", -4, 4)]
    #[case("min(1d8+2, 1d6)", 1, 6)]
    #[case("(1d6-7)/2", -3, -1)]
    #[case("0d6kh1", 0, 0)]
    #[case("4d6d1", 3, 18)]
    #[case("2d6[Fire]+3 [cold] # Flame blade", 5, 15)]
    fn reads_notation(#[case] written: &str, #[case] least: i64, #[case] most: i64) {
        assert_eq!(Dice::read(written).unwrap().range(), least..=most);
    }

    #[rstest]
    #[case(" 3W6 x 5", "3d6*5")]
    #[case("2D6X≥5", "2d6!>=5")]
    #[case("4df", "4dF")]
    #[case("2d6 [ Wild Fire ] + 3 # Flame blade", "2d6[Wild Fire]+3")]
    fn has_one_spelling(#[case] written: &str, #[case] notation: &str) {
        assert_eq!(Dice::read(written).unwrap().notation, notation);
    }

    #[rstest]
    #[case("1d6!", &[6, 6, 2], "1d6! = 14 (14, thrown 6 6 2)")]
    #[case("2d6kh1!r1", &[1, 6, 1, 2, 5], "2d6kh1!r1 = 8 (8, dropped 5, thrown 1 6 1 2 5)")]
    #[case("1d6ro<3", &[2, 1], "1d6ro<3 = 1 (1, thrown 2 1)")]
    #[case("2d10!cs>=8f1", &[10, 9, 1], "2d10!cs>=8f1 = 1 (10 9 1)")]
    #[case("max(1d8,1d6) # Bite", &[2, 5], "max(1d8,1d6) = 5 (5, dropped 2, thrown 2 5) # Bite")]
    #[case("2dF", &[-1, 0], "2dF = -1 (-1 0)")]
    fn rolls_given_faces(#[case] written: &str, #[case] faces: &[i64], #[case] shown: &str) {
        let mut left = faces.iter().copied();
        let roll = Dice::read(written)
            .unwrap()
            .roll_with(|_| left.next().ok_or(()))
            .unwrap();
        assert_eq!(roll.to_string(), shown);
        assert_eq!(roll.faces().unwrap(), faces);
    }

    #[rstest]
    #[case("", "missing at the end")]
    #[case("1d0", "at least one side")]
    #[case("1d6r<7", "always be rolled again")]
    #[case("1d6ro<7", "always be rolled again")]
    #[case("1d2r1r2", "always be rolled again")]
    #[case("1d1000000r<1000000", "one throw in 100")]
    #[case("1d1!", "always explode")]
    #[case("1d6r<6!", "always explode")]
    #[case("1d6!min6", "always explode")]
    #[case("1d6!!", "explodes only once")]
    #[case("1d6r1ro2", "either `r` or `ro`")]
    #[case("1d6r", "a test such as")]
    #[case("1d6min5max2", "more than its `max`")]
    #[case("5d10f1", "needs a test")]
    #[case("1d20+5>=15", "`>=15` would compare a total")]
    #[case("{4d6}kh1", "at least two totals")]
    #[case("{d4,d6}kh3", "of the 2 totals")]
    #[case("d6/0", "1 or more")]
    #[case("6/d6", "1 or more")]
    #[case("d6[fire", "has no `]`")]
    #[case("1000d1000000!*1000000*1000", "too large")]
    #[case("3d", "number of sides")]
    #[case("3d6 4", "at `4`")]
    #[case("2–12", "a range")]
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
