//! The exact distribution of one group of dice.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::counts::{Budget, Counts};
use super::die::{Die, MOST_EXPLOSIONS};
use super::expression::Group;
use crate::diagnostic::Diagnostic;

/// So many bits in the numbers make a step take twice as long.
const BITS_FOR_A_STEP: u64 = 1024;

pub fn of_group(group: &Group, budget: &mut Budget) -> Result<Counts, Diagnostic> {
    let Group { die, keep, .. } = group;
    let (count, kept) = (group.count as usize, keep.count as usize);
    if count == 0 {
        return Ok(Counts::zero());
    }
    if kept == count && die.is_plain() {
        let sides = die.sides() as usize;
        budget.spend(&[count, count, sides])?;
        let one_more = |sums: Counts, _| sums.plus_fair_die(*die.faces.start(), sides);
        return Ok((0..count).fold(Counts::zero(), one_more));
    }

    let (least, most) = die.range().into_inner();
    let span = (most - least + 1) as usize;
    budget.spend(&[span])?;
    let mut ranks = ranks_of(die, kept < count, budget)?;
    let outcomes: BigUint = ranks.iter().map(Counts::outcomes).sum();
    let size = match die.is_plain() {
        true => 1,
        false => 1 + (outcomes.bits() * count as u64 / BITS_FOR_A_STEP) as usize,
    };
    let widest = ranks
        .iter()
        .map(|rank| rank.iter().count())
        .max()
        .unwrap_or(1);
    if kept == count {
        budget.spend(&[count, count / 2 + 1, span, widest, size])?;
        return Ok((0..count).fold(Counts::zero(), |sums, _| sums.plus(&ranks[0])));
    }
    budget.spend(&[
        ranks.len(),
        kept,
        count,
        kept * span / 4 + 1,
        widest,
        size,
        size,
    ])?;
    if keep.highest {
        ranks.reverse();
    }
    Ok(of_the_best(&ranks, outcomes, count, kept))
}

/// For each sum that a die can have, rising: what it adds to the total, and in how many ways. Unless
/// `by_sum`, they are all in one.
fn ranks_of(die: &Die, by_sum: bool, budget: &mut Budget) -> Result<Vec<Counts>, Diagnostic> {
    // A step on a map costs about ten on a vector.
    budget.spend(&[10, die.sides() as usize])?;
    let rolls = of_one_roll(die);
    let outcomes: u64 = rolls.values().sum();
    let sum_and_worth = |value: i64| (if by_sum { value } else { 0 }, die.worth(value));
    let exploding = rolls
        .keys()
        .filter(|value| die.explodes_on(**value))
        .count();

    // This starts with the last roll, which never explodes, and puts one roll after another before it.
    let mut chains = BTreeMap::<(i64, i64), BigUint>::new();
    for (&value, &ways) in &rolls {
        *chains.entry(sum_and_worth(value)).or_default() += ways;
    }
    let mut later_outcomes = BigUint::from(outcomes);
    for _ in (0..MOST_EXPLOSIONS).take_while(|_| exploding > 0) {
        budget.spend(&[10, exploding * chains.len() + rolls.len()])?;
        let mut longer = BTreeMap::<(i64, i64), BigUint>::new();
        for (&value, &ways) in &rolls {
            let (sum, worth) = sum_and_worth(value);
            if !die.explodes_on(value) {
                *longer.entry((sum, worth)).or_default() += &later_outcomes * ways;
                continue;
            }
            for ((later_sum, later_worth), more) in &chains {
                *longer
                    .entry((sum + later_sum, worth + later_worth))
                    .or_default() += more * ways;
            }
        }
        chains = longer;
        later_outcomes *= outcomes;
    }

    let mut ranks = BTreeMap::<i64, Counts>::new();
    for ((sum, worth), ways) in &chains {
        ranks.entry(*sum).or_default().add(*worth, ways);
    }
    Ok(ranks.into_values().collect())
}

/// The ways to get each value after rerolls and clamping.
fn of_one_roll(die: &Die) -> BTreeMap<i64, u64> {
    let sides = die.sides() as u64;
    let rerolled = sides - die.staying_faces() as u64;
    let mut ways = BTreeMap::new();
    for face in die.faces.clone() {
        let of_face = match (die.rerolls_once, die.is_rerolled(face)) {
            (true, true) => rerolled,
            (true, false) => sides + rerolled,
            (false, true) => 0,
            (false, false) => 1,
        };
        if of_face > 0 {
            *ways.entry(die.clamped(face)).or_default() += of_face;
        }
    }
    ways
}

/// Goes through the ranks from the best, deciding how many dice have each. `outcomes` are those of
/// one die.
fn of_the_best(ranks: &[Counts], outcomes: BigUint, count: usize, kept: usize) -> Counts {
    let mut finished = Counts::default();
    // By the number of dice that have a better rank.
    let mut open = vec![Counts::default(); kept];
    open[0] = Counts::zero();
    let mut worse = outcomes;
    for rank in ranks {
        let weight = rank.outcomes();
        worse -= &weight;
        // By a number of dice with this rank: what they add to the total.
        let mut sums = vec![Counts::zero()];
        for dice in 0..kept {
            sums.push(sums[dice].plus(rank));
        }
        for placed in (0..kept).rev() {
            let (left, wanted) = (count - placed, kept - placed);
            let (done, later) = open.split_at_mut(placed + 1);
            let mut picks = BigUint::one();
            // The ways in which the dice that are dropped can fall, by Horner's rule.
            let mut endings = BigUint::zero();
            let mut dropped_ways = BigUint::one();
            for showing in 1..=left {
                picks = picks * (left - showing + 1) / showing;
                if showing < wanted {
                    later[showing - 1].add_sums(&done[placed], &sums[showing], &picks);
                } else {
                    endings = endings * &worse + &picks * &dropped_ways;
                    dropped_ways *= &weight;
                }
            }
            finished.add_sums(&done[placed], &sums[wanted], &endings);
        }
    }
    finished
}
