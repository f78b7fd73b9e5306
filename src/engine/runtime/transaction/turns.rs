//! From one turn to the next.
//!
//! A handler may end a turn or the fight, or take somebody out of it, while a turn is just beginning
//! or ending. So such a change only notes what it wants, and the outermost one then goes on until it
//! is somebody's turn.

use super::running::Transaction;
use super::turn_stage::{Stage, Turns};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::events::{ROUND_START, TURN_END, TURN_START};
use crate::engine::state::{Change, Fight, whole_world};
use crate::value::{Element, Values};

/// So many turns and rounds may begin in one request.
const MOST_CHANGES: usize = 10_000;

impl Transaction<'_> {
    /// Whether an element's turn has begun and is not over.
    pub fn is_turn_of(&self, element: &Element) -> bool {
        self.turns.stage != Stage::Over && self.current() == Some(element)
    }

    fn current(&self) -> Option<&Element> {
        self.play().fight.as_ref()?.current()
    }

    /// Does some work, after which it may be nobody's turn.
    pub(super) fn changing_turns(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.turns.is_changing || self.turns.is_fight_ending {
            return work(self);
        }
        self.turns.is_changing = true;
        let result = work(self).and_then(|()| self.go_on_to_a_turn());
        self.turns = Turns::default();
        result
    }

    fn go_on_to_a_turn(&mut self) -> Result<()> {
        for _ in 0..MOST_CHANGES {
            if std::mem::take(&mut self.turns.is_cut_short) {
                self.end_turn()?;
            }
            let Some(fight) = &self.play().fight else {
                return Ok(());
            };
            if fight.current().is_some() && self.turns.stage == Stage::UnderWay {
                return Ok(());
            }
            match fight.next_up().cloned() {
                Some(element) => self.begin_turn(&element)?,
                None => self.begin_next_round()?,
            }
        }
        let message =
            format!("for {MOST_CHANGES} turns and rounds, every turn has been ended as it began");
        let finding = Diagnostic::error("limit.call-depth", message);
        Err(finding
            .hint("look for a handler of `turn.start` that always calls `combat.next()`")
            .into())
    }

    /// Does nothing if it is ending already.
    pub(super) fn end_turn(&mut self) -> Result<()> {
        let Some(element) = self
            .current()
            .cloned()
            .filter(|_| self.turns.stage == Stage::UnderWay)
        else {
            return Ok(());
        };
        self.turns.stage = Stage::Ending;
        self.emit(&element, TURN_END, Values::new())?;
        self.close_turn(&element)
    }

    pub(super) fn close_turn(&mut self, element: &Element) -> Result<()> {
        self.turns.stage = Stage::Over;
        self.wake_timers(element)
    }

    fn begin_turn(&mut self, element: &Element) -> Result<()> {
        self.write(element, Change::CombatTurn)?;
        self.turns.stage = Stage::UnderWay;
        self.turns.is_cut_short = false;
        self.emit(element, TURN_START, Values::new())?;
        Ok(())
    }

    fn begin_next_round(&mut self) -> Result<()> {
        let mut round_time = 0;
        for element in self.order() {
            let own = self.reader().role_value(&element, "roundTime")?;
            round_time = round_time.max(own.as_integer().unwrap_or(0));
        }
        self.pass_time(round_time)?;
        let Some(fight) = &self.play().fight else {
            return Ok(());
        };
        let round = fight.round().saturating_add(1);
        self.write(&whole_world(), Change::CombatRound { round })?;
        self.emit_round_start()
    }

    /// What ends with the last round ends for all before any handler runs. So what one combatant's
    /// handler gives another for this round lasts through it.
    pub(super) fn emit_round_start(&mut self) -> Result<()> {
        let order = self.order();
        let timers: Vec<_> = order
            .iter()
            .map(|element| self.timers_counting(element, ROUND_START))
            .collect();
        for (element, timers) in order.iter().zip(&timers) {
            self.count_down(timers, element, ROUND_START)?;
        }
        for element in &order {
            if self.is_in_fight(element) {
                self.emit_for(&[], element, ROUND_START, Values::new())?;
            }
        }
        Ok(())
    }

    /// One who leaves before the event reaches it is passed over.
    pub(super) fn emit_on_each_combatant(&mut self, event: &str) -> Result<()> {
        for element in self.order() {
            if self.is_in_fight(&element) {
                self.emit(&element, event, Values::new())?;
            }
        }
        Ok(())
    }

    fn order(&self) -> Vec<Element> {
        self.play()
            .fight
            .as_ref()
            .map(Fight::order)
            .unwrap_or_default()
    }

    pub(super) fn is_in_fight(&self, element: &Element) -> bool {
        self.play()
            .fight
            .as_ref()
            .is_some_and(|fight| fight.has(element.index()))
    }
}
