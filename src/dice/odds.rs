//! The exact distribution of a dice expression.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};
use serde::Serialize;

use super::counts::{Budget, too_large};
use super::expression::{Dice, Keep, Sum, Term};
use super::group_odds::of_group;
use crate::diagnostic::{Diagnostic, Result};

const MOST_TOTALS: usize = 100_000;

/// The exact odds of each total. Counts are decimal texts, since they outgrow every integer type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Odds {
    /// The number of equally likely outcomes.
    pub denominator: String,
    /// The mean of the totals.
    pub mean: f64,
    /// Every possible total, rising.
    pub totals: Vec<Total>,
}

/// How likely one total is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Total {
    /// The total.
    pub total: i64,
    /// How many of the outcomes give it.
    pub count: String,
    /// The same as a probability, from 0 to 1.
    pub share: f64,
}

/// `part / whole`, also where both are too large for a float.
pub fn share(part: &BigUint, whole: &BigUint) -> f64 {
    ((part << 64u8) / whole).to_f64().unwrap_or(0.0) / 2f64.powi(64)
}

impl Dice {
    /// Each total, and how many of the equally likely outcomes give it.
    pub(super) fn counts(&self) -> Result<Ways, Diagnostic> {
        of_sum(&self.sum, &mut Budget::new())
    }

    /// Their exact odds. It fails quickly if working them out would take too long.
    pub fn odds(&self) -> Result<Odds> {
        let counts = self.counts()?;
        let outcomes: BigUint = counts.values().sum();
        let least = counts.keys().next().copied().unwrap_or(0);
        let weighted = counts
            .iter()
            .map(|(total, count)| count * total.abs_diff(least));
        let totals = counts.iter().map(|(&total, count)| Total {
            total,
            count: count.to_string(),
            share: share(count, &outcomes),
        });
        Ok(Odds {
            denominator: outcomes.to_string(),
            mean: least as f64 + share(&weighted.sum(), &outcomes),
            totals: totals.collect(),
        })
    }
}

/// How many of the equally likely outcomes give each total.
type Ways<T = i64> = BTreeMap<T, BigUint>;

fn of_sum(sum: &Sum, budget: &mut Budget) -> Result<Ways, Diagnostic> {
    let mut ways = Ways::from([(sum.constant, BigUint::one())]);
    for (factor, term) in &sum.terms {
        let of_term = of_term(term, budget)?;
        ways = combined(&ways, &of_term, budget, |total, more| total + factor * more)?;
    }
    Ok(ways)
}

fn of_term(term: &Term, budget: &mut Budget) -> Result<Ways, Diagnostic> {
    match term {
        Term::Group(group) => {
            let counts = of_group(group, budget)?;
            Ok(counts
                .iter()
                .map(|(total, ways)| (total, ways.clone()))
                .collect())
        }
        Term::Quotient(sum, divisor) => Ok(regrouped(of_sum(sum, budget)?, |total| {
            total.div_euclid(*divisor)
        })),
        Term::Selection(sums, keep) => {
            let mut best = Ways::from([(Vec::new(), BigUint::one())]);
            for sum in sums {
                let totals = of_sum(sum, budget)?;
                best = combined(&best, &totals, budget, |best, total| {
                    with_one_more(best, total, *keep)
                })?;
            }
            Ok(regrouped(best, |totals| totals.iter().sum()))
        }
    }
}

/// The totals that are still kept once there is another, best first.
fn with_one_more(best: &[i64], total: i64, keep: Keep) -> Vec<i64> {
    let mut best = [best, &[total]].concat();
    best.sort_unstable_by_key(|total| if keep.highest { -total } else { *total });
    best.truncate(keep.count as usize);
    best
}

/// The ways for what `combine` makes of two independent results.
fn combined<T: Ord>(
    first: &Ways<T>,
    second: &Ways,
    budget: &mut Budget,
    combine: impl Fn(&T, i64) -> T,
) -> Result<Ways<T>, Diagnostic> {
    // A step on a map costs about ten on a vector.
    budget.spend(&[10, first.len(), second.len()])?;
    let mut combined = Ways::new();
    for (one, ways) in first {
        for (other, more) in second {
            *combined.entry(combine(one, *other)).or_default() += ways * more;
        }
        if combined.len() > MOST_TOTALS {
            return Err(too_large());
        }
    }
    Ok(combined)
}

fn regrouped<T>(ways: Ways<T>, total_of: impl Fn(T) -> i64) -> Ways {
    let mut regrouped = Ways::new();
    for (result, ways) in ways {
        *regrouped.entry(total_of(result)).or_default() += ways;
    }
    regrouped
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// Follows every way in which the dice can fall, and gives the chance of each total.
    fn enumerated(dice: &Dice) -> BTreeMap<i64, f64> {
        let mut chances = BTreeMap::new();
        let mut open = vec![(Vec::new(), 1.0)];
        while let Some((faces, chance)) = open.pop() {
            let mut left = faces.iter().copied();
            match dice.roll_with(|die| left.next().ok_or(die.clone())) {
                Ok(roll) => *chances.entry(roll.total).or_default() += chance,
                // Rerolls can go on for ever, and explosions for long.
                Err(_) if chance < 1e-10 => {}
                Err(die) => {
                    let chance = chance / die.clone().count() as f64;
                    open.extend(die.map(|face| ([&faces[..], &[face]].concat(), chance)));
                }
            }
        }
        chances
    }

    #[rstest]
    fn odds_equal_an_enumeration_of_all_rolls(
        #[values(
            "1d1",
            "3d6",
            "4d6dl1",
            "4d6dh1",
            "5d4kh2",
            "5d4kl3",
            "3d1kh2",
            "2d6-1d4+3",
            "(2d4kh1+1)*5+d3",
            "2d4!",
            "3d5!kl2",
            "2d6r2",
            "3d4ro<3kh2",
            "3d6min2max4dl1",
            "4d6kh2>=5f1",
            "2d8!>6kh1cs>=8f<2",
            "1d6r1min3!",
            "3dFkl2",
            "{d4,d6,2d3-1}dl1",
            "min(d4!,d6)*2",
            "(2d4-7)/3-d4/2",
            "0d6+1"
        )]
        written: &str,
    ) {
        let dice = Dice::parse(written).unwrap();
        let odds = dice.odds().unwrap();
        let mut chances = enumerated(&dice);
        for Total { total, share, .. } in &odds.totals {
            let chance = chances.remove(total).unwrap_or(0.0);
            assert!(
                (chance - share).abs() < 1e-6,
                "{total}: {share}, not {chance}"
            );
        }
        assert_eq!(chances, BTreeMap::new());
        let ends = (odds.totals[0].total, odds.totals.last().unwrap().total);
        assert_eq!(dice.range().into_inner(), ends);
    }

    #[rstest]
    fn huge_dice_are_refused(
        #[values(
            "1000d1000000",
            "500d100kh250",
            "1d1000000",
            "1d1000000!",
            "1000d6!",
            "500d1000r1kh3"
        )]
        written: &str,
    ) {
        assert_eq!(
            Dice::parse(written)
                .unwrap()
                .odds()
                .unwrap_err()
                .diagnostics()[0]
                .code,
            "limit.odds"
        );
    }
}
