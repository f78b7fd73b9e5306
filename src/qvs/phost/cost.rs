//! Costs as PHost writes them: `T3 M2 S5 $100`.

use crate::value::{Value, Values};

const GOODS: [(char, &str); 5] = [
    ('T', "tritanium"),
    ('D', "duranium"),
    ('M', "molybdenum"),
    ('S', "supplies"),
    ('$', "money"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost([i64; 5]);

impl Cost {
    /// Also reads `3T 100$`, and `1TDM` for one of each.
    pub fn parse(written: &str) -> Option<Self> {
        let mut cost = Self::default();
        let mut rest = written.trim();
        if rest.is_empty() {
            return None;
        }
        let amount_comes_first = rest.starts_with(|c: char| c.is_ascii_digit());
        while !rest.is_empty() && rest != "0" {
            let (amount, letters);
            if amount_comes_first {
                amount = take_run(&mut rest, true)?;
                letters = take_run(&mut rest, false)?;
            } else {
                letters = take_run(&mut rest, false)?;
                amount = take_run(&mut rest, true)?;
            }
            for letter in letters.chars() {
                let good = GOODS
                    .iter()
                    .position(|(known, _)| known.eq_ignore_ascii_case(&letter))?;
                cost.0[good] += i64::from(amount.parse::<u16>().ok()?);
            }
        }
        Some(cost)
    }
}

/// Takes a run of digits, or of other characters, off the front of a text, and any spaces after it.
fn take_run<'a>(rest: &mut &'a str, wants_digits: bool) -> Option<&'a str> {
    let end = rest
        .find(|c: char| c.is_whitespace() || c.is_ascii_digit() != wants_digits)
        .unwrap_or(rest.len());
    let (taken, left) = rest.split_at(end);
    *rest = left.trim_start();
    (!taken.is_empty()).then_some(taken)
}

/// A map with all five goods.
impl From<Cost> for Value {
    fn from(cost: Cost) -> Self {
        GOODS
            .iter()
            .zip(cost.0)
            .map(|((_, good), amount)| ((*good).to_owned(), amount.into()))
            .collect::<Values>()
            .into()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Cost;

    #[rstest]
    #[case("T3 M2 S5 $100", Some([3, 0, 2, 5, 100]))]
    #[case(" t3m2 ", Some([3, 0, 2, 0, 0]))]
    #[case("1TDM 20$", Some([1, 1, 1, 0, 20]))]
    #[case("0", Some([0; 5]))]
    #[case("", None)]
    #[case("T3 X2", None)]
    #[case("T-3", None)]
    #[case("T3 M", None)]
    fn reads_costs(#[case] written: &str, #[case] expected: Option<[i64; 5]>) {
        assert_eq!(Cost::parse(written), expected.map(Cost));
    }
}
