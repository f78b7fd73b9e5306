//! A dice expression, and rolling it.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::random::{Purpose, Random};

/// Equal dice, of which only the highest or the lowest may count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub count: i64,
    pub sides: i64,
    pub kept: i64,
    pub keeps_highest: bool,
}

/// Dice such as `4d6dl1+2`: a sum of groups, each times a factor, and a constant.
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
    pub(super) groups: Vec<(i64, Group)>,
    pub(super) constant: i64,
}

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
    /// The faces that count, in the order rolled.
    #[serde(default)]
    pub dice: Vec<i64>,
    /// The faces that were dropped, in the order rolled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<i64>,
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
        write!(f, ")")
    }
}

/// One face of a die with that many sides.
fn fair_die(random: &mut Random, sides: i64) -> i64 {
    random.below(sides.unsigned_abs()) as i64 + 1
}

impl Dice {
    /// How they were written.
    pub fn notation(&self) -> &str {
        &self.notation
    }

    /// The number of dice that a roll throws.
    pub(crate) fn count(&self) -> i64 {
        self.groups.iter().map(|(_, group)| group.count).sum()
    }

    /// The lowest and the highest total. Both always fit an `i64`.
    pub fn range(&self) -> RangeInclusive<i64> {
        let (mut least, mut most) = (self.constant, self.constant);
        for (factor, group) in &self.groups {
            let (all_ones, all_highest) = (factor * group.kept, factor * group.kept * group.sides);
            least += all_ones.min(all_highest);
            most += all_ones.max(all_highest);
        }
        least..=most
    }

    /// Its group, if it is written as one group and nothing else.
    pub(crate) fn as_group(&self) -> Option<Group> {
        let is_bare = !self.notation.contains(['+', '-', '*', '(']);
        self.groups
            .first()
            .filter(|_| is_bare)
            .map(|(_, group)| *group)
    }

    /// Rolls them. The same seed gives the same faces, on every machine and in every release.
    pub fn roll(&self, seed: u64) -> Roll {
        self.roll_from(&mut Random::new(seed, Purpose::Dice, 0))
    }

    pub(crate) fn roll_from(&self, random: &mut Random) -> Roll {
        let Ok(roll) =
            self.roll_with(|sides| Ok::<_, std::convert::Infallible>(fair_die(random, sides)));
        roll
    }

    /// Rolls with faces from `die`, which is told each die's sides.
    pub(crate) fn roll_with<E>(
        &self,
        mut die: impl FnMut(i64) -> Result<i64, E>,
    ) -> Result<Roll, E> {
        let mut roll = Roll {
            notation: self.notation.clone(),
            total: self.constant,
            dice: Vec::new(),
            dropped: Vec::new(),
        };
        for (factor, group) in &self.groups {
            let faces = (0..group.count)
                .map(|_| die(group.sides))
                .collect::<Result<Vec<_>, E>>()?;
            let mut ranking: Vec<usize> = (0..faces.len()).collect();
            ranking.sort_by_key(|&at| {
                if group.keeps_highest {
                    -faces[at]
                } else {
                    faces[at]
                }
            });
            let (kept, dropped) = ranking.split_at_mut(group.kept as usize);
            kept.sort_unstable();
            dropped.sort_unstable();
            roll.total += factor * kept.iter().map(|&at| faces[at]).sum::<i64>();
            roll.dice.extend(kept.iter().map(|&at| faces[at]));
            roll.dropped.extend(dropped.iter().map(|&at| faces[at]));
        }
        Ok(roll)
    }
}
