//! Dice in words, so that nobody has to guess how a sign was read.

use super::comparison::Comparison;
use super::die::{Die, MOST_EXPLOSIONS};
use super::expression::{Dice, Group, Keep, Sum, Term};

impl Dice {
    /// How the notation was read, if it has a sign that dice rollers read in different ways.
    pub fn in_words(&self) -> Option<String> {
        self.is_ambiguous.then(|| of_sum(&self.sum))
    }
}

fn of_sum(sum: &Sum) -> String {
    let mut parts = Vec::new();
    for (factor, term) in &sum.terms {
        let words = match factor.abs() {
            1 => of_term(term),
            factor => format!("{factor} times ({})", of_term(term)),
        };
        parts.push((*factor < 0, words));
    }
    if sum.constant != 0 || parts.is_empty() {
        parts.push((sum.constant < 0, sum.constant.abs().to_string()));
    }
    let mut text = String::new();
    for (is_negative, words) in parts {
        text += match (text.is_empty(), is_negative) {
            (true, false) => "",
            (true, true) => "minus ",
            (false, false) => "; plus ",
            (false, true) => "; minus ",
        };
        text += &words;
    }
    text
}

fn of_term(term: &Term) -> String {
    match term {
        Term::Group(group) => of_group(group),
        Term::Quotient(sum, divisor) => {
            format!("({}) divided by {divisor} and rounded down", of_sum(sum))
        }
        Term::Selection(sums, keep) => {
            let totals: Vec<String> = sums
                .iter()
                .map(|sum| format!("({})", of_sum(sum)))
                .collect();
            format!("{} of {}", kept(*keep), totals.join(" and "))
        }
    }
}

fn kept(keep: Keep) -> String {
    let end = if keep.highest { "highest" } else { "lowest" };
    match keep.count {
        1 => format!("the {end}"),
        count => format!("the {end} {count}"),
    }
}

/// Its rules come in the order in which they apply.
fn of_group(Group { count, die, keep }: &Group) -> String {
    let noun = if *count == 1 { "die" } else { "dice" };
    let mut parts = vec![match die.faces.clone().into_inner() {
        (1, 66) => format!("{count} {noun} with 66 sides (for tens and units, write `1d6*10+1d6`)"),
        (1, sides) => format!("{count} {noun} with {sides} sides"),
        _ => format!("{count} {noun} with the faces -1, 0 and 1"),
    }];
    parts.extend(of_rerolls(die));
    parts.extend(die.min.map(|min| format!("each counting at least {min}")));
    parts.extend(die.max.map(|max| format!("each counting at most {max}")));
    if let Some(test) = die.explodes {
        parts.push(format!(
            "rolling again and adding on {test}, at most {MOST_EXPLOSIONS} times"
        ));
    }
    if keep.count != *count {
        parts.push(format!("keeping {}", kept(*keep)));
    }
    if let Some(test) = die.succeeds {
        parts.push(format!("counting each roll of {test} as a success"));
    }
    parts.extend(
        die.fails
            .map(|test| format!("less one for each roll of {test}")),
    );
    parts.join(", ")
}

fn of_rerolls(die: &Die) -> Option<String> {
    let tests: Vec<String> = die.rerolls.iter().map(Comparison::to_string).collect();
    let how_often = if die.rerolls_once {
        "once"
    } else {
        "every time"
    };
    (!tests.is_empty()).then(|| format!("rerolling {how_often} on {}", tests.join(" or ")))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("4d6dl1+2", None)]
    #[case(
        "2d6r<3-1",
        Some("2 dice with 6 sides, rerolling every time on less than 3; minus 1")
    )]
    #[case("4d6d1", Some("4 dice with 6 sides, keeping the highest 3"))]
    #[case(
        "d66",
        Some("1 die with 66 sides (for tens and units, write `1d6*10+1d6`)")
    )]
    #[case(
        "min(d4,3)/2",
        Some("(the lowest of (1 die with 4 sides) and (3)) divided by 2 and rounded down")
    )]
    fn says_how_it_has_read_a_sign(#[case] written: &str, #[case] words: Option<&str>) {
        assert_eq!(Dice::read(written).unwrap().in_words().as_deref(), words);
    }
}
