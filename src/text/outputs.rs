//! Every text that a template can give, with its exact probability.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::resolve::{Piece, Resolved, append_collapsed};
use crate::diagnostic::Diagnostic;

/// Bytes copied in all, and bytes held at once, which keep a listing to a few seconds.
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
        let (numerator, denominator) = Some(written)
            .filter(|written| written.len() < 10_000)?
            .split_once('/')
            .unwrap_or((written, "1"));
        let denominator: BigUint = denominator
            .trim()
            .parse()
            .ok()
            .filter(|denominator: &BigUint| !denominator.is_zero())?;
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
    fn certain(text: &str) -> Self {
        let mut collapsed = String::new();
        append_collapsed(&mut collapsed, text);
        Self {
            weights: BTreeMap::from([(collapsed, BigUint::one())]),
            total: BigUint::one(),
        }
    }
}

impl Resolved<'_> {
    pub fn outputs(&self, most: usize) -> Result<BTreeMap<String, Probability>, Diagnostic> {
        let count = self.count();
        let too_many = count.is_exact && count.outputs > BigUint::from(most);
        let listed = Some(Lister { work: 0 })
            .filter(|_| !too_many)
            .and_then(|mut lister| lister.sequence(&self.pieces));
        let finish = |Distribution { weights, total }| {
            let mut trimmed = BTreeMap::<String, BigUint>::new();
            for (text, weight) in weights {
                *trimmed
                    .entry(text.trim_matches(' ').to_owned())
                    .or_default() += weight;
            }
            trimmed
                .into_iter()
                .map(|(text, weight)| (text, Probability::new(&weight, &total)))
                .collect::<BTreeMap<_, _>>()
        };
        listed.map(finish).filter(|outputs| outputs.len() <= most).ok_or_else(|| {
            let message = match too_many {
                true => format!("the template has {} outputs, more than the limit of {most} for a list", count.outputs),
                false => format!("the template's outputs are past the limit for a list: more than {most}, or too long"),
            };
            Diagnostic::error("limit.outputs", message).at(self.file.place(0..0))
        })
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
        let (front, back) = (self.sequence(front)?, self.sequence(back)?);
        let (mut joined, mut held) = (
            Distribution {
                weights: BTreeMap::new(),
                total: front.total * back.total,
            },
            0,
        );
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
        let (mut mixed, mut held) = (
            Distribution {
                weights: BTreeMap::new(),
                total: &common * parts.len(),
            },
            0,
        );
        for part in parts {
            let scale = &common / part.total;
            part.weights.into_iter().try_for_each(|(text, weight)| {
                self.add(&mut mixed, &mut held, text, weight * &scale)
            })?;
        }
        Some(mixed)
    }

    fn add(
        &mut self,
        to: &mut Distribution,
        held: &mut usize,
        text: String,
        weight: BigUint,
    ) -> Option<()> {
        let cost = ENTRY_COST + text.len() + to.total.bits() as usize;
        self.work += cost;
        *to.weights.entry(text).or_insert_with(|| {
            *held += cost;
            BigUint::zero()
        }) += weight;
        (self.work <= MOST_WORK && *held <= MOST_HELD).then_some(())
    }
}
