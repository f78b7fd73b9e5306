//! Every text that a template can give, with its exact probability.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::resolve::{Piece, Resolved, append_collapsed};
use crate::diagnostic::Diagnostic;

/// These limit the bytes copied in all and those held at once, so a listing takes a few seconds.
const MOST_WORK: usize = 1 << 30;
const MOST_HELD: usize = 128 << 20;
/// What one entry of a map costs, as bytes.
const ENTRY_COST: usize = 200;

/// A reduced fraction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probability {
    pub numerator: BigUint,
    pub denominator: BigUint,
}

impl Probability {
    fn new(numerator: &BigUint, denominator: &BigUint) -> Self {
        let common = numerator.gcd(denominator);
        Self {
            numerator: numerator / &common,
            denominator: denominator / common,
        }
    }

    /// Reads `1/3`, `2/6` or `1`.
    pub fn parse(written: &str) -> Option<Self> {
        if written.len() >= 10_000 {
            return None;
        }
        let (numerator, denominator) = written.split_once('/').unwrap_or((written, "1"));
        let denominator: BigUint = denominator.trim().parse().ok()?;
        if denominator.is_zero() {
            return None;
        }
        Some(Self::new(&numerator.trim().parse().ok()?, &denominator))
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}

/// Texts, with their spaces collapsed but still at their edges, and their weights out of `total`.
struct Distribution {
    weights: BTreeMap<String, BigUint>,
    total: BigUint,
}

impl Distribution {
    fn empty(total: BigUint) -> Self {
        Self {
            weights: BTreeMap::new(),
            total,
        }
    }

    fn certain(text: &str) -> Self {
        let mut collapsed = String::new();
        append_collapsed(&mut collapsed, text);
        Self {
            weights: BTreeMap::from([(collapsed, BigUint::one())]),
            total: BigUint::one(),
        }
    }

    /// Trims the texts, which may make some equal, and turns their weights into probabilities.
    fn into_probabilities(self) -> BTreeMap<String, Probability> {
        let mut trimmed = BTreeMap::<String, BigUint>::new();
        for (text, weight) in self.weights {
            *trimmed
                .entry(text.trim_matches(' ').to_owned())
                .or_default() += weight;
        }
        trimmed
            .into_iter()
            .map(|(text, weight)| (text, Probability::new(&weight, &self.total)))
            .collect()
    }
}

impl Resolved<'_> {
    pub fn outputs(&self, most: usize) -> Result<BTreeMap<String, Probability>, Diagnostic> {
        let past_limit =
            |message: String| Diagnostic::error("limit.outputs", message).at(self.file.place(0..0));
        let count = self.count();
        if count.is_exact && count.outputs > BigUint::from(most) {
            return Err(past_limit(format!(
                "the template has {} outputs, more than the limit of {most} for a list",
                count.outputs
            )));
        }
        let mut lister = Lister { work: 0 };
        if let Some(distribution) = lister.sequence(&self.pieces) {
            let outputs = distribution.into_probabilities();
            if outputs.len() <= most {
                return Ok(outputs);
            }
        }
        Err(past_limit(format!(
            "the template's outputs are past the limit for a list: more than {most}, or too long"
        )))
    }
}

struct Lister {
    work: usize,
}

impl Lister {
    /// Joins halves, so that a long run of text is not copied once for each of its pieces.
    fn sequence(&mut self, pieces: &[Piece<'_>]) -> Option<Distribution> {
        let (front, back) = match pieces {
            [] => return Some(Distribution::certain("")),
            [Piece::Text(text)] => return Some(Distribution::certain(text)),
            [Piece::Choice(snippets)] => return self.choice(snippets),
            _ => pieces.split_at(pieces.len() / 2),
        };
        let front = self.sequence(front)?;
        let back = self.sequence(back)?;
        let mut joined = Distribution::empty(front.total * back.total);
        let mut held = 0;
        for (start, start_weight) in &front.weights {
            for (end, end_weight) in &back.weights {
                let end = if start.ends_with(' ') {
                    end.trim_start_matches(' ')
                } else {
                    end
                };
                self.add(
                    &mut joined,
                    &mut held,
                    [start, end].concat(),
                    start_weight * end_weight,
                )?;
            }
        }
        Some(joined)
    }

    fn choice(&mut self, snippets: &[Vec<Piece<'_>>]) -> Option<Distribution> {
        let parts = snippets
            .iter()
            .map(|snippet| self.sequence(snippet))
            .collect::<Option<Vec<_>>>()?;
        let common = parts
            .iter()
            .fold(BigUint::one(), |common, part| common.lcm(&part.total));
        let mut mixed = Distribution::empty(&common * parts.len());
        let mut held = 0;
        for part in parts {
            let scale = &common / part.total;
            for (text, weight) in part.weights {
                self.add(&mut mixed, &mut held, text, weight * &scale)?;
            }
        }
        Some(mixed)
    }

    /// Adds weight to a text. `held` counts the bytes in `to`. Returns `None` past either limit.
    fn add(
        &mut self,
        to: &mut Distribution,
        held: &mut usize,
        text: String,
        weight: BigUint,
    ) -> Option<()> {
        let cost = ENTRY_COST + text.len() + to.total.bits() as usize;
        self.work += cost;
        let entry = to.weights.entry(text);
        if let Entry::Vacant(_) = entry {
            *held += cost;
        }
        *entry.or_default() += weight;
        (self.work <= MOST_WORK && *held <= MOST_HELD).then_some(())
    }
}
