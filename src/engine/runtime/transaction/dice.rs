//! Where a transaction's random numbers come from.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, counted};
use crate::dice::{Dice, Roll, Ways};
use crate::engine::framework::{Framework, Pool, PoolRolls};
use crate::engine::runtime::fingerprint::Baseline;
use crate::engine::state::MissingFace;
use crate::random::{Purpose, Random};
use crate::value::Values;

/// A copy gives the same numbers from then on.
#[derive(Clone, Default)]
pub struct DiceSource {
    seed: u64,
    /// The transaction's place in the journal.
    position: u64,
    /// Both are made when they are first needed, since most transactions draw nothing.
    for_dice: Option<Box<Random>>,
    for_text: Option<Box<Random>>,
    /// Faces that were given in place of random ones, and how many of them are used up.
    faces: Option<Arc<[i64]>>,
    used_faces: usize,
    /// On one of all the ways that the dice can fall: how many forks lie behind.
    pub(super) forks_passed: Option<usize>,
}

/// What outlasts the transactions of the single ways, while exact odds are worked out.
pub struct Following {
    pub ways: Ways,
    pub baseline: Baseline,
    /// The texts that the present way has drawn at random, each with its template.
    pub drawn_texts: Vec<(String, String)>,
}

impl DiceSource {
    pub fn new(seed: u64, position: u64, faces: Option<&[i64]>) -> Self {
        Self {
            seed,
            position,
            faces: faces.map(Arc::from),
            ..Self::default()
        }
    }

    pub(super) fn along_a_way() -> Self {
        Self {
            forks_passed: Some(0),
            ..Self::default()
        }
    }

    pub(super) fn is_along_a_way(&self) -> bool {
        self.forks_passed.is_some()
    }

    pub(super) fn roll(&mut self, dice: &Dice) -> Result<Roll, Diagnostic> {
        let Some(faces) = &self.faces else {
            let begin = || Box::new(Random::new(self.seed, Purpose::Dice, self.position));
            return Ok(dice.roll_from(self.for_dice.get_or_insert_with(begin)));
        };
        let roll = dice.roll_with(|die| {
            let Some(&face) = faces.get(self.used_faces) else {
                let missing = MissingFace {
                    notation: dice.notation().to_owned(),
                    label: dice.label().map(str::to_owned),
                    min: *die.start(),
                    max: *die.end(),
                    rolls: Vec::new(),
                };
                let finding =
                    wrong_faces("the action rolls more dice than `rolls` gives faces for");
                let hint = format!(
                    "face {} would be for `{}`",
                    faces.len() + 1,
                    dice.notation()
                );
                return Err(finding.hint(hint).with_attachment(missing));
            };
            if !die.contains(&face) {
                let sides = die.clone().count();
                let message = format!("`rolls` gives a {face} for a die with {sides} sides");
                return Err(wrong_faces(&message));
            }
            self.used_faces += 1;
            Ok(face)
        })?;
        Ok(Roll {
            typed: true,
            ..roll
        })
    }

    pub(super) fn has_drawn(&self) -> bool {
        self.for_dice.is_some() || self.for_text.is_some()
    }

    pub(super) fn text_random(&mut self) -> &mut Random {
        let begin = || Box::new(Random::new(self.seed, Purpose::Text, self.position));
        self.for_text.get_or_insert_with(begin)
    }

    pub(super) fn check_all_faces_used(&self) -> Result<(), Diagnostic> {
        let given = self.faces.as_ref().map_or(0, |faces| faces.len());
        if given > self.used_faces {
            let left = counted(given - self.used_faces, "face");
            let message = format!("`rolls` gives {left} more than the action rolls");
            return Err(wrong_faces(&message));
        }
        Ok(())
    }
}

fn wrong_faces(message: &str) -> Diagnostic {
    Diagnostic::error("scenario.rolls", message)
}

/// One roll for each of a pool's inputs.
pub fn roll_pool(pool: &Pool, mut roll: impl FnMut() -> Result<Roll>) -> Result<Vec<Roll>> {
    pool.inputs.iter().map(|_| roll()).collect()
}

/// Fills each rolled pool whose inputs are all left out, in order. One that is not in `rolls` yet is
/// rolled first.
pub fn fill_rolled_pools(
    framework: &Framework,
    inputs: &mut Values,
    rolls: &mut PoolRolls,
    mut roll: impl FnMut(&Pool, &Dice) -> Result<Vec<Roll>>,
) -> Result<()> {
    for (id, pool) in &framework.pools {
        let Some(dice) = pool.chosen_dice(&framework.inputs, inputs) else {
            continue;
        };
        if pool.inputs.iter().any(|key| inputs.contains_key(key)) {
            continue;
        }
        if !rolls.contains_key(id) {
            rolls.insert(id.clone(), roll(pool, &dice)?);
        }
        for (key, rolled) in pool.inputs.iter().zip(&rolls[id]) {
            inputs.insert(key.clone(), rolled.total.into());
        }
    }
    Ok(())
}
