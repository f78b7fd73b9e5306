//! A dice expression as a tree, and the totals that it can have.

use std::ops::RangeInclusive;

use super::die::Die;

/// Dice such as `4d6dl1+2` or `5d10>=8`.
///
/// ```
/// let dice = rulekeeper::Dice::parse("2d6")?;
/// assert!(dice.range().contains(&dice.roll(42).total));
/// assert_eq!(dice.odds()?.denominator, "36");
/// # Ok::<(), rulekeeper::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dice {
    pub(super) notation: String,
    /// What follows a `#`.
    pub(super) label: Option<String>,
    pub(super) sum: Sum,
    /// Whether it has a sign that dice rollers read in different ways.
    pub(super) is_ambiguous: bool,
}

/// Terms, each times a factor, and a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub terms: Vec<(i64, Term)>,
    pub constant: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Group(Group),
    /// A sum divided by a positive number, and rounded down.
    Quotient(Sum, i64),
    /// The sum of the highest or the lowest of several totals.
    Selection(Vec<Sum>, Keep),
}

/// Equal dice, of which only the highest or the lowest may count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub count: i64,
    pub die: Die,
    pub keep: Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keep {
    pub count: i64,
    pub highest: bool,
}

impl Keep {
    pub fn all(count: i64) -> Self {
        let highest = true;
        Self { count, highest }
    }

    /// For each of some values, whether it is kept. Of equal ones, the earlier are.
    pub fn choose(self, values: &[i64]) -> Vec<bool> {
        let mut ranking: Vec<usize> = (0..values.len()).collect();
        ranking.sort_by_key(|&at| {
            if self.highest {
                -values[at]
            } else {
                values[at]
            }
        });
        let mut is_kept = vec![false; values.len()];
        for &at in ranking.iter().take(self.count as usize) {
            is_kept[at] = true;
        }
        is_kept
    }

    pub fn total(self, values: &[i64]) -> i64 {
        let chosen = values.iter().zip(self.choose(values));
        chosen
            .filter(|(_, is_kept)| *is_kept)
            .map(|(value, _)| value)
            .sum()
    }
}

impl Dice {
    /// How they were written.
    pub fn notation(&self) -> &str {
        &self.notation
    }

    /// What they are rolled for.
    pub(crate) fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    pub(crate) fn set_label(&mut self, label: &str) {
        self.label = Some(label.to_owned()).filter(|label| !label.is_empty());
    }

    /// The number of dice that a roll begins with.
    pub(crate) fn count(&self) -> i64 {
        self.sum.count()
    }

    /// The lowest and the highest total. Both always fit an `i64`.
    pub fn range(&self) -> RangeInclusive<i64> {
        self.sum.range()
    }

    /// Its group, if it is one group and nothing else.
    pub(crate) fn as_group(&self) -> Option<&Group> {
        match (&self.sum.terms[..], self.sum.constant) {
            ([(1, Term::Group(group))], 0) => Some(group),
            _ => None,
        }
    }
}

impl Sum {
    pub fn of(term: Term) -> Self {
        let terms = vec![(1, term)];
        Self { terms, constant: 0 }
    }

    pub fn number(constant: i64) -> Self {
        let terms = Vec::new();
        Self { terms, constant }
    }

    fn count(&self) -> i64 {
        let of_term = |(_, term): &(i64, Term)| match term {
            Term::Group(group) => group.count,
            Term::Quotient(sum, _) => sum.count(),
            Term::Selection(sums, _) => sums.iter().map(Self::count).sum(),
        };
        self.terms.iter().map(of_term).sum()
    }

    pub fn groups(&self) -> Vec<&Group> {
        let mut groups = Vec::new();
        for (_, term) in &self.terms {
            match term {
                Term::Group(group) => groups.push(group),
                Term::Quotient(sum, _) => groups.extend(sum.groups()),
                Term::Selection(sums, _) => groups.extend(sums.iter().flat_map(Self::groups)),
            }
        }
        groups
    }

    pub fn has_more_than_plain_groups(&self) -> bool {
        let is_plain = |term: &Term| matches!(term, Term::Group(group) if group.die.is_plain());
        !self.terms.iter().all(|(_, term)| is_plain(term))
    }

    /// No total, and no step on the way to one, is further from zero than this.
    pub fn magnitude(&self) -> i64 {
        let of_terms = self.terms.iter().map(|(factor, term)| {
            let of_term = match term {
                Term::Group(group) => {
                    let range = group.die.range();
                    let of_die = range.start().abs().max(range.end().abs());
                    of_die.saturating_mul(group.count)
                }
                Term::Quotient(sum, _) => sum.magnitude(),
                Term::Selection(sums, _) => sums
                    .iter()
                    .map(Self::magnitude)
                    .fold(0, i64::saturating_add),
            };
            of_term.saturating_mul(factor.abs().max(1))
        });
        of_terms.fold(self.constant.abs(), i64::saturating_add)
    }

    fn range(&self) -> RangeInclusive<i64> {
        let (mut least, mut most) = (self.constant, self.constant);
        for (factor, term) in &self.terms {
            let (one_end, other_end) = term.range().into_inner();
            least += (factor * one_end).min(factor * other_end);
            most += (factor * one_end).max(factor * other_end);
        }
        least..=most
    }
}

impl Term {
    fn range(&self) -> RangeInclusive<i64> {
        match self {
            Self::Group(Group { die, keep, .. }) => {
                let (least, most) = die.range().into_inner();
                keep.count * least..=keep.count * most
            }
            Self::Quotient(sum, divisor) => {
                let (least, most) = sum.range().into_inner();
                least.div_euclid(*divisor)..=most.div_euclid(*divisor)
            }
            Self::Selection(sums, keep) => {
                let ranges = sums.iter().map(|sum| sum.range().into_inner());
                let (least, most): (Vec<i64>, Vec<i64>) = ranges.unzip();
                keep.total(&least)..=keep.total(&most)
            }
        }
    }
}
