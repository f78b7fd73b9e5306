//! Rolling dice and drawing texts.

use std::mem::take;
use std::sync::Arc;

use super::dice::DiceSource;
use super::running::Transaction;
use crate::diagnostic::Result;
use crate::dice::{Dice, Roll};
use crate::engine::state::MissingFace;
use crate::value::{Element, Values};

impl Transaction<'_> {
    /// Whether it has drawn any random number.
    pub fn has_drawn(&self) -> bool {
        self.dice.has_drawn()
    }

    pub fn set_dice(&mut self, dice: DiceSource) {
        self.dice = dice;
    }

    pub fn dice(&mut self, notation: &str) -> Result<Arc<Dice>> {
        self.writer.dice(notation)
    }

    /// A roll of which the rules get to see only the total.
    pub fn roll_total(&mut self, dice: &Dice) -> Result<i64> {
        let roll = match (&mut self.following, &mut self.dice.forks_passed) {
            (Some(following), Some(forks_passed)) => {
                following.ways.roll_total(dice, forks_passed)?
            }
            _ => self.throw(dice)?,
        };
        let total = roll.total;
        self.note_roll(roll)?;
        Ok(total)
    }

    pub fn roll(&mut self, dice: &Dice) -> Result<Roll> {
        let roll = match (&mut self.following, &mut self.dice.forks_passed) {
            (Some(following), Some(forks_passed)) => {
                following.ways.roll_faces(dice, forks_passed)?
            }
            _ => self.throw(dice)?,
        };
        self.note_roll(roll.clone())?;
        Ok(roll)
    }

    fn note_roll(&mut self, roll: Roll) -> Result<()> {
        self.charge(roll.thrown.len())?;
        self.done.rolls.push(roll);
        Ok(())
    }

    pub fn take_rolls(&mut self) -> Vec<Roll> {
        take(&mut self.done.rolls)
    }

    fn throw(&mut self, dice: &Dice) -> Result<Roll> {
        let roll =
            self.dice
                .roll(dice)
                .map_err(|finding| match finding.attachment::<MissingFace>() {
                    Some(missing) => {
                        let rolls = self.done.rolls.clone();
                        let missing = MissingFace {
                            rolls,
                            ..missing.clone()
                        };
                        finding.with_attachment(missing)
                    }
                    None => finding,
                })?;
        Ok(roll)
    }

    /// One text of a template, drawn anew each time.
    pub fn render(
        &mut self,
        path: &str,
        element: Option<&Element>,
        values: &Values,
    ) -> Result<String> {
        let random = self.dice.text_random();
        let before = random.choices();
        let text = self.writer.reader().render(path, element, values, random)?;
        if random.choices() != before
            && self.dice.is_along_a_way()
            && let Some(following) = &mut self.following
        {
            following.drawn_texts.push((path.to_owned(), text.clone()));
        }
        Ok(text)
    }
}
