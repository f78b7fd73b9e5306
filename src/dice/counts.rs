//! The arithmetic of exact odds, and the budget that keeps it short.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::diagnostic::Diagnostic;

/// Steps of big-number arithmetic, which keeps any answer to about a second.
const MOST_STEPS: u64 = 30_000_000;

pub struct Budget(u64);

impl Budget {
    pub fn new() -> Self {
        Self(MOST_STEPS)
    }

    /// Spends the product of some numbers, before the work is done.
    pub fn spend(&mut self, factors: &[usize]) -> Result<(), Diagnostic> {
        let steps = factors.iter().fold(1u64, |product, &factor| {
            product.saturating_mul(factor as u64)
        });
        self.0 = self.0.checked_sub(steps).ok_or_else(too_large)?;
        Ok(())
    }
}

pub fn too_large() -> Diagnostic {
    Diagnostic::error("limit.odds", "these dice are past the limit for exact odds")
        .hint("use fewer dice or fewer sides")
}

/// How many equally likely outcomes give each total, from the least upward.
#[derive(Clone, Default)]
pub struct Counts {
    pub least: i64,
    pub ways: Vec<BigUint>,
}

impl Counts {
    /// One outcome, whose total is 0.
    pub fn zero() -> Self {
        let ways = vec![BigUint::one()];
        Self { least: 0, ways }
    }

    /// Each total that can occur, and its count.
    pub fn iter(&self) -> impl Iterator<Item = (i64, &BigUint)> {
        (self.least..)
            .zip(&self.ways)
            .filter(|(_, ways)| !ways.is_zero())
    }

    pub fn outcomes(&self) -> BigUint {
        self.ways.iter().sum()
    }

    /// Makes room for the totals from one to another.
    fn cover(&mut self, least: i64, most: i64) {
        if self.ways.is_empty() {
            self.least = least;
        } else if least < self.least {
            let room = vec![BigUint::ZERO; (self.least - least) as usize];
            self.ways.splice(..0, room);
            self.least = least;
        }
        let length = self.ways.len().max((most - self.least + 1) as usize);
        self.ways.resize(length, BigUint::ZERO);
    }

    pub fn add(&mut self, total: i64, ways: &BigUint) {
        self.cover(total, total);
        self.ways[(total - self.least) as usize] += ways;
    }

    /// Adds the outcomes of two independent totals together, each so many times.
    pub fn add_sums(&mut self, first: &Self, second: &Self, times: &BigUint) {
        if first.ways.is_empty() || second.ways.is_empty() {
            return;
        }
        let least = first.least + second.least;
        self.cover(
            least,
            least + (first.ways.len() + second.ways.len() - 2) as i64,
        );
        for (one, ways) in second.iter() {
            let ways = ways * times;
            for (other, more) in first.iter() {
                self.ways[(one + other - self.least) as usize] += &ways * more;
            }
        }
    }

    /// The counts for its total plus an independent one.
    pub fn plus(&self, other: &Self) -> Self {
        let mut sums = Self::default();
        sums.add_sums(self, other, &BigUint::one());
        sums
    }

    /// The same for a fair die, which needs no multiplication.
    pub fn plus_fair_die(&self, lowest: i64, sides: usize) -> Self {
        let mut window = BigUint::zero();
        let slide = |position: usize| {
            window += self.ways.get(position).unwrap_or(&BigUint::ZERO);
            if let Some(left) = position.checked_sub(sides) {
                window -= &self.ways[left];
            }
            window.clone()
        };
        Self {
            least: self.least + lowest,
            ways: (0..self.ways.len() + sides - 1).map(slide).collect(),
        }
    }
}
