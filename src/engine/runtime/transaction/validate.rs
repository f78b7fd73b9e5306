//! The end of a transaction: rows, pools and builds are judged as they have come out, and then the
//! guards have their say.

use std::mem::{replace, take};
use std::sync::Arc;

use super::answers::Answers;
use super::dice::DiceSource;
use super::guard::Changed;
use super::running::{Committed, Transaction};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engine::runtime::judge::{Decision, Problem};
use crate::engine::runtime::write::Savepoint;
use crate::engine::state::{Build, Change, Holdings, NOW};
use crate::value::Element;

impl Transaction<'_> {
    /// Keeps all that the transaction has done, or else nothing.
    pub fn commit(mut self) -> Result<Committed> {
        self.check()?;
        crate::stop::check()?;
        Ok(self.keep())
    }

    /// Judges all that it has done, after which it may be kept.
    pub fn check(&mut self) -> Result<()> {
        self.validate(self.start)?;
        self.dice.check_all_faces_used()?;
        self.require_drawn_texts_said()
    }

    /// Whether some work would be committed rather than refused. Nothing of it stays, and it rolls
    /// dice of its own, so that it gives none of the transaction's away.
    pub fn would_commit(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<bool> {
        let checkpoint = self.checkpoint();
        let outer_pending = take(&mut self.pending);
        self.dice = DiceSource::default();
        let outer_answers = replace(&mut self.answers, Answers::defaults());
        let result = work(self).and_then(|()| self.validate(checkpoint.savepoint));
        self.pending = outer_pending;
        self.answers = outer_answers;
        self.roll_back_to(checkpoint);
        match result {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::Refused => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn validate(&mut self, since: Savepoint) -> Result<()> {
        let mut pending = take(&mut self.pending);
        for (row, column) in pending.rows {
            if let Some(reason) =
                self.reader()
                    .row_problem(&row, column.as_deref(), &mut pending.distinct)?
            {
                return Err(Error::refused(vec![reason]));
            }
        }
        for ((index, pool), remained) in pending.pools {
            if let Some(element) = self.store().living_at(index).cloned() {
                self.reader().check_points(&element, pool, remained)?;
            }
        }
        for (index, before) in pending.builds {
            if let Some(element) = self.store().living_at(index).cloned() {
                self.validate_build(&element, &before, pending.drops_invalid_picks)?;
            }
        }
        self.ask_guards(since)
            .map_err(|error| match self.first_rule {
                Some(place) => error.or_at(place),
                None => error,
            })
    }

    fn ask_guards(&mut self, since: Savepoint) -> Result<()> {
        let guards = &self.extensions.guards;
        if guards.is_empty() {
            return Ok(());
        }
        let changes = self.writer.changed_since(since);
        let mut reader = self.reader();
        for (index, before) in changes {
            let record = reader.store.record(index);
            if record.deleted {
                continue;
            }
            let changed = Changed { record, before };
            for guard in guards {
                guard.verify(&mut reader, changed.clone())?;
            }
        }
        Ok(())
    }

    /// What the transaction has made of a living element so far.
    pub fn changed(&self, element: &Element) -> Result<Changed<'_>> {
        let record = self.store().living(element)?;
        let mut changes = self.writer.changed_since(self.start);
        let before = changes.remove(&record.element.index()).unwrap_or_default();
        Ok(Changed { record, before })
    }

    /// Refuses a build that has problems which it did not have before. Older problems come from
    /// changed rules or lists, and must not block every later decision.
    ///
    /// With `drops_invalid_picks`, invalid picks are given up one at a time, since giving one up
    /// may close slots or mend other problems.
    fn validate_build(
        &mut self,
        element: &Element,
        before: &Arc<Build>,
        drops_invalid_picks: bool,
    ) -> Result<()> {
        let index = element.index();
        let old_holdings = self.reader().holdings_with(index, before)?;
        let holdings = self.reader().holdings(index)?;
        let build = &self.store().record(index).build;
        let first_level = first_change(before, &old_holdings, build, &holdings);
        let mut old_problems = None;
        loop {
            let from = first_level.unwrap_or(NOW);
            let mut problems = self.drop_closed_picks(element, before, &old_holdings, from)?;
            if first_level.is_none() {
                return Ok(());
            }
            if drops_invalid_picks {
                problems.clear();
            }
            problems.extend(self.judge().problems(index, from)?);
            if !problems.is_empty() && old_problems.is_none() {
                let mut judge = self.judge();
                let found =
                    judge.with_build(index, before.clone(), |old| old.problems(index, from));
                old_problems = Some(found?);
            }
            let old_problems = old_problems.as_deref().unwrap_or_default();
            problems.retain(|problem| !problem.is_among(old_problems));

            let build = &self.store().record(index).build;
            match without_an_older_pick(&problems, build, before) {
                Some(change) if drops_invalid_picks => self.write(element, change)?,
                _ => return refuse_any(problems),
            }
        }
    }

    /// Drops the picks whose slots have closed. It is a problem if such a slot belonged to a step
    /// after `from` that has not changed.
    fn drop_closed_picks(
        &mut self,
        element: &Element,
        before: &Build,
        old_holdings: &Holdings,
        from: usize,
    ) -> Result<Vec<Problem>> {
        let build = self.store().record(element.index()).build.clone();
        let holdings = self.reader().holdings(element.index())?;
        self.charge(build.picks.len() * holdings.slots.len() / 64)?;
        let is_unchanged = |level: usize| {
            let step = build.steps.get(level - 1);
            step.is_some() && step == before.steps.get(level - 1)
        };
        let mut lost = Vec::new();
        for (path, picks) in &build.picks {
            if holdings.slot(path).is_some() {
                continue;
            }
            if let Some(slot) = old_holdings.slot(path)
                && slot.level > from
                && is_unchanged(slot.level)
            {
                for pick in picks {
                    lost.push(Problem::of_pick(
                        slot,
                        pick,
                        "PICK_LOST",
                        "the slot would be gone",
                    ));
                }
            }
            self.write(element, Change::pick(path, Vec::new()))?;
        }
        Ok(lost)
    }
}

/// The write that gives up the first invalid pick. Only older picks are given up: an invalid pick
/// in a slot that this transaction has added to stays a problem.
fn without_an_older_pick(problems: &[Problem], build: &Build, before: &Build) -> Option<Change> {
    for problem in problems {
        if let Decision::Pick(path, pick) = &problem.about
            && has_only_older_picks(build, before, path)
        {
            let mut picks = build.picks(path).to_vec();
            if let Some(position) = picks.iter().rposition(|other| other == pick) {
                picks.remove(position);
            }
            return Some(Change::pick(path, picks));
        }
    }
    None
}

fn has_only_older_picks(build: &Build, before: &Build, path: &str) -> bool {
    let mut earlier = before.picks(path).iter();
    let mut picks = build.picks(path).iter();
    picks.all(|pick| earlier.any(|other| other == pick))
}

/// The earliest level at which two builds differ.
fn first_change(
    old: &Build,
    old_holdings: &Holdings,
    new: &Build,
    new_holdings: &Holdings,
) -> Option<usize> {
    let mut levels = 1..=old.steps.len().max(new.steps.len());
    let of_steps = levels.find(|level| old.steps.get(level - 1) != new.steps.get(level - 1));
    let slots = old_holdings.slots.iter().chain(&new_holdings.slots);
    let of_picks = slots
        .filter(|slot| old.picks(&slot.path) != new.picks(&slot.path))
        .map(|slot| slot.level);
    of_picks.chain(of_steps).min()
}

pub(super) fn refuse_any(problems: Vec<Problem>) -> Result<()> {
    if problems.is_empty() {
        return Ok(());
    }
    let reasons = problems.into_iter().map(|problem| problem.finding);
    Err(Error::refused(reasons.collect()))
}
