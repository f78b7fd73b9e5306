//! The exact distribution of a dice expression.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};
use serde::Serialize;

use super::expression::{Dice, Group};
use crate::diagnostic::{Diagnostic, Result};

/// Steps of big-number arithmetic, which keeps any answer to about a second.
const MOST_STEPS: u64 = 30_000_000;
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

    /// How many of the equally likely outcomes give each total.
    fn counts(&self) -> Result<BTreeMap<i64, BigUint>, Diagnostic> {
        let mut budget = Budget(MOST_STEPS);
        let mut counts = BTreeMap::from([(self.constant, BigUint::one())]);
        for (factor, group) in &self.groups {
            let sums = group_counts(*group, &mut budget)?;
            // A step on a map costs about ten on a vector.
            budget.spend(&[10, counts.len(), sums.len()])?;
            let mut combined = BTreeMap::<i64, BigUint>::new();
            for (total, ways) in &counts {
                for (sum, more) in (group.kept..).zip(&sums) {
                    *combined.entry(total + factor * sum).or_default() += ways * more;
                }
                if combined.len() > MOST_TOTALS {
                    return Err(too_large());
                }
            }
            counts = combined;
        }
        Ok(counts)
    }
}

struct Budget(u64);

impl Budget {
    fn spend(&mut self, factors: &[usize]) -> Result<(), Diagnostic> {
        let steps = factors.iter().fold(1u64, |product, &factor| {
            product.saturating_mul(factor as u64)
        });
        self.0 = self.0.checked_sub(steps).ok_or_else(too_large)?;
        Ok(())
    }
}

fn too_large() -> Diagnostic {
    Diagnostic::error("limit.odds", "these dice are past the limit for exact odds")
        .hint("use fewer dice or fewer sides")
}

/// The ways to get each sum of a group, from its least sum upward.
fn group_counts(group: Group, budget: &mut Budget) -> Result<Vec<BigUint>, Diagnostic> {
    let (count, sides, kept) = (
        group.count as usize,
        group.sides as usize,
        group.kept as usize,
    );
    if kept == count {
        budget.spend(&[count, count, sides])?;
        return Ok((0..count).fold(vec![BigUint::one()], |sums, _| {
            with_one_more_die(&sums, sides)
        }));
    }
    budget.spend(&[sides, kept, count, kept * sides / 4 + 1])?;
    let mut sums = highest_counts(count, sides, kept);
    if !group.keeps_highest {
        // Turning every die over makes the highest the lowest.
        sums.reverse();
    }
    Ok(sums)
}

fn with_one_more_die(sums: &[BigUint], sides: usize) -> Vec<BigUint> {
    let mut window = BigUint::zero();
    let slide = |sum: usize| {
        window += sums.get(sum).unwrap_or(&BigUint::ZERO);
        window -= sum
            .checked_sub(sides)
            .map_or(&BigUint::ZERO, |left| &sums[left]);
        window.clone()
    };
    (0..sums.len() + sides - 1).map(slide).collect()
}

/// Goes through the faces (counted from 0) from the top, deciding how many dice show each.
fn highest_counts(count: usize, sides: usize, kept: usize) -> Vec<BigUint> {
    let mut finished = vec![BigUint::zero(); kept * (sides - 1) + 1];
    // By the number of dice that show a higher face, then by their sum.
    let mut open = vec![BTreeMap::<usize, BigUint>::new(); kept];
    open[0].insert(0, BigUint::one());
    for face in (0..sides).rev() {
        for placed in (0..kept).rev() {
            let (left, wanted) = (count - placed, kept - placed);
            let (done, later) = open.split_at_mut(placed + 1);
            let mut picks = BigUint::one();
            let mut endings = BigUint::zero();
            for showing in 1..=left {
                picks = picks * (left - showing + 1) / showing;
                if showing >= wanted {
                    endings += &picks * BigUint::from(face).pow((left - showing) as u32);
                    continue;
                }
                for (sum, ways) in &done[placed] {
                    *later[showing - 1].entry(sum + showing * face).or_default() += ways * &picks;
                }
            }
            for (sum, ways) in &done[placed] {
                finished[sum + wanted * face] += ways * &endings;
            }
        }
    }
    finished
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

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
            "(2d4kh1+1)*5+d3"
        )]
        written: &str,
    ) {
        let dice = Dice::parse(written).unwrap();
        let odds = dice.odds().unwrap();
        let outcomes: i64 = dice
            .groups
            .iter()
            .map(|(_, group)| group.sides.pow(group.count as u32))
            .product();
        let mut counted = BTreeMap::<i64, u64>::new();
        for mut outcome in 0..outcomes {
            let next_face = |sides| {
                let face = outcome % sides + 1;
                outcome /= sides;
                Ok::<_, ()>(face)
            };
            *counted
                .entry(dice.roll_with(next_face).unwrap().total)
                .or_default() += 1;
        }
        let counts = odds
            .totals
            .iter()
            .map(|it| (it.total, it.count.parse().unwrap()));
        assert_eq!(BTreeMap::from_iter(counts), counted);
        assert_eq!(odds.denominator, outcomes.to_string());
    }

    #[rstest]
    fn huge_dice_are_refused(#[values("1000d1000000", "500d100kh250", "1d1000000")] written: &str) {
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
