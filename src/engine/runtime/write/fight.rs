//! Changing the fight and the clock.

use super::writer::Writer;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::cache::Dependency;
use crate::engine::runtime::state::Undo;
use crate::engine::state::{EarlierFight, Fight, PlayFact, Seat};
use crate::value::Value;

impl Writer<'_> {
    pub(super) fn join_fight(
        &mut self,
        element: usize,
        position: usize,
        initiative: &Value,
    ) -> Result<()> {
        if self.state.play.fight.is_none() {
            self.state.play.fight = Some(Fight::default());
            self.state.undo.push(Undo::Fight(None));
        }
        let seat = Seat {
            element: self.store().record(element).element.clone(),
            initiative: initiative.clone(),
        };
        self.change_fight(&[PlayFact::Order], |fight| fight.join(seat, position))
    }

    pub(super) fn leave_fight(&mut self, element: usize) -> Result<()> {
        let element = self.store().record(element).element.clone();
        self.change_fight(&[PlayFact::Order, PlayFact::Turn], |fight| {
            fight.leave(&element)
        })
    }

    pub(super) fn begin_round(&mut self, round: i64) -> Result<()> {
        self.change_fight(&[PlayFact::Round, PlayFact::Turn], |fight| {
            Some(fight.begin_round(round))
        })
    }

    pub(super) fn begin_turn(&mut self, element: usize) -> Result<()> {
        let element = self.store().record(element).element.clone();
        self.change_fight(&[PlayFact::Turn], |fight| fight.begin_turn(&element))
    }

    pub(super) fn end_fight(&mut self) {
        let old = self.state.play.fight.take();
        self.state.undo.push(Undo::Fight(old.map(Box::new)));
        self.invalidate_fight();
    }

    pub(super) fn set_time(&mut self, now: i64) {
        let old = self.replace_time(now);
        self.state.undo.push(Undo::Time(old));
    }

    pub(super) fn replace_time(&mut self, now: i64) -> i64 {
        self.invalidate(Dependency::Play(PlayFact::Time));
        std::mem::replace(&mut self.state.play.time, now)
    }

    pub(super) fn invalidate_fight(&mut self) {
        for fact in [PlayFact::Round, PlayFact::Turn, PlayFact::Order] {
            self.invalidate(Dependency::Play(fact));
        }
    }

    /// `change` gives nothing if the fight is not as it needs it.
    fn change_fight(
        &mut self,
        changed: &[PlayFact],
        change: impl FnOnce(&mut Fight) -> Option<EarlierFight>,
    ) -> Result<()> {
        let Some(earlier) = self.state.play.fight.as_mut().and_then(change) else {
            let message = "this does not fit the fight as the writes before it have left it";
            return Err(Diagnostic::error("save.damaged", message).into());
        };
        self.state.undo.push(Undo::FightPart(Box::new(earlier)));
        for &fact in changed {
            self.invalidate(Dependency::Play(fact));
        }
        Ok(())
    }
}
