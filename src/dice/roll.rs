//! Rolling dice, and the record of a roll.

use std::convert::Infallible;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::die::Faces;
use super::expression::{Dice, Group, Sum, Term};
use crate::random::{Purpose, Random};

/// The record of one roll.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Roll {
    /// What was rolled, such as `2d6+1`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notation: String,
    /// The result.
    pub total: i64,
    /// The dice that count, in the order rolled. One that has exploded is there as its sum, or with
    /// each of its rolls if successes are counted.
    #[serde(default)]
    pub dice: Vec<i64>,
    /// The dice that were dropped, in the order rolled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<i64>,
    /// Every face in the order thrown, where `dice` and `dropped` do not tell them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thrown: Vec<i64>,
    /// What the roll was for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Whether its faces were given, and did not come from the seed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub typed: bool,
}

/// It displays as `4d6dl1 = 13 (6 4 3, dropped 1)`.
impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |faces: &[i64]| {
            let faces: Vec<String> = faces.iter().map(i64::to_string).collect();
            faces.join(" ")
        };
        write!(
            f,
            "{} = {} ({}",
            self.notation,
            self.total,
            listed(&self.dice)
        )?;
        if !self.dropped.is_empty() {
            write!(f, ", dropped {}", listed(&self.dropped))?;
        }
        if !self.thrown.is_empty() {
            write!(f, ", thrown {}", listed(&self.thrown))?;
        }
        if self.typed {
            write!(f, ", typed")?;
        }
        write!(f, ")")?;
        match &self.label {
            Some(label) => write!(f, " # {label}"),
            None => Ok(()),
        }
    }
}

impl Roll {
    /// Faces that give this roll again. There are none where an old record does not show which of
    /// several groups had the dropped dice.
    pub(crate) fn faces(&self) -> Option<Vec<i64>> {
        let faces = if self.thrown.is_empty() {
            [&self.dice[..], &self.dropped].concat()
        } else {
            self.thrown.clone()
        };
        let mut left = faces.iter().copied();
        let dice = Dice::parse(&self.notation).ok()?;
        let again = dice.roll_with(|die| left.next().filter(|face| die.contains(face)).ok_or(()));
        (again.ok()?.total == self.total).then_some(faces)
    }
}

impl Dice {
    /// Rolls them. The same seed gives the same faces, on every machine and in every release.
    pub fn roll(&self, seed: u64) -> Roll {
        self.roll_from(&mut Random::new(seed, Purpose::Dice, 0))
    }

    /// A roll of which only the total is known.
    pub(super) fn with_total(&self, total: i64) -> Roll {
        Roll {
            notation: self.notation.clone(),
            total,
            dice: Vec::new(),
            dropped: Vec::new(),
            thrown: Vec::new(),
            label: self.label.clone(),
            typed: false,
        }
    }

    pub(crate) fn roll_from(&self, random: &mut Random) -> Roll {
        let Ok(roll) = self.roll_with(|faces| {
            let sides = faces.end().abs_diff(*faces.start()) + 1;
            Ok::<_, Infallible>(faces.start() + random.below(sides) as i64)
        });
        roll
    }

    /// Rolls with faces from `face`, which is told those of each die.
    pub(crate) fn roll_with<E>(
        &self,
        mut face: impl FnMut(&Faces) -> Result<i64, E>,
    ) -> Result<Roll, E> {
        let mut thrown = Vec::new();
        let mut noting = |faces: &Faces| face(faces).inspect(|shown| thrown.push(*shown));
        let rolled = self.sum.roll(&mut noting)?;
        let is_telling = self.sum.has_more_than_plain_groups();
        if !is_telling || thrown == [&rolled.kept[..], &rolled.dropped].concat() {
            thrown = Vec::new();
        }
        Ok(Roll {
            notation: self.notation.clone(),
            total: rolled.total,
            dice: rolled.kept,
            dropped: rolled.dropped,
            thrown,
            label: self.label.clone(),
            typed: false,
        })
    }
}

/// What has come of one part of an expression.
#[derive(Default)]
struct Rolled {
    total: i64,
    kept: Vec<i64>,
    dropped: Vec<i64>,
}

impl Rolled {
    fn add(&mut self, factor: i64, part: Self) {
        self.total += factor * part.total;
        self.kept.extend(part.kept);
        self.dropped.extend(part.dropped);
    }
}

impl Sum {
    fn roll<E>(&self, face: &mut impl FnMut(&Faces) -> Result<i64, E>) -> Result<Rolled, E> {
        let mut rolled = Rolled {
            total: self.constant,
            ..Rolled::default()
        };
        for (factor, term) in &self.terms {
            rolled.add(*factor, term.roll(face)?);
        }
        Ok(rolled)
    }
}

impl Term {
    fn roll<E>(&self, face: &mut impl FnMut(&Faces) -> Result<i64, E>) -> Result<Rolled, E> {
        match self {
            Self::Group(group) => group.roll(face),
            Self::Quotient(sum, divisor) => {
                let mut rolled = sum.roll(face)?;
                rolled.total = rolled.total.div_euclid(*divisor);
                Ok(rolled)
            }
            Self::Selection(sums, keep) => {
                let parts = sums.iter().map(|sum| sum.roll(face));
                let parts: Vec<Rolled> = parts.collect::<Result<_, E>>()?;
                let totals: Vec<i64> = parts.iter().map(|part| part.total).collect();
                let mut rolled = Rolled::default();
                for (part, is_kept) in parts.into_iter().zip(keep.choose(&totals)) {
                    if is_kept {
                        rolled.add(1, part);
                    } else {
                        rolled.dropped.extend(part.kept.iter().chain(&part.dropped));
                    }
                }
                Ok(rolled)
            }
        }
    }
}

impl Group {
    fn roll<E>(&self, face: &mut impl FnMut(&Faces) -> Result<i64, E>) -> Result<Rolled, E> {
        let dice = (0..self.count).map(|_| self.die.throw(face));
        let dice = dice.collect::<Result<Vec<_>, E>>()?;
        let sums: Vec<i64> = dice.iter().map(|rolls| rolls.iter().sum()).collect();
        let mut rolled = Rolled::default();
        for ((rolls, sum), is_kept) in dice.iter().zip(&sums).zip(self.keep.choose(&sums)) {
            let shown = match self.die.succeeds {
                Some(_) => &rolls[..],
                None => std::slice::from_ref(sum),
            };
            if is_kept {
                rolled.total += rolls
                    .iter()
                    .map(|value| self.die.worth(*value))
                    .sum::<i64>();
                rolled.kept.extend(shown);
            } else {
                rolled.dropped.extend(shown);
            }
        }
        Ok(rolled)
    }
}
