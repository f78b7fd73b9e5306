//! The end of a transaction: rows, pools and builds are judged as they have come out.

use std::sync::Arc;

use super::audit::{Decision, Problem, pick_problem};
use super::machine::Machine;
use super::transaction::Unsettled;
use crate::diagnostic::{Error, Result};
use crate::engine::state::{Build, Change, Holdings, NOW, Write};
use crate::value::Element;

impl Machine<'_> {
    /// Keeps what is needed to judge a write that is about to be applied.
    pub(super) fn note_unsettled(&mut self, Write { element, change }: &Write) -> Result<()> {
        let Some(record) = self.store.resolve(element) else {
            return Ok(());
        };
        let (index, framework) = (
            record.element.index(),
            &self.rules.frameworks[record.framework],
        );
        let may_close_slots =
            matches!(change, Change::ListRemove { .. }) && !record.build.picks.is_empty();
        if change.changes_build() || may_close_slots {
            self.transaction
                .unsettled
                .builds
                .entry(index)
                .or_insert_with(|| record.build.clone());
        }
        let (key, row, column) = match change {
            Change::RowAdd { key, row, .. } => (key, row, None),
            Change::RowSet {
                key, row, column, ..
            } => (key, row, Some(column.clone())),
            _ => return Ok(()),
        };
        self.transaction.unsettled.rows.push((row.clone(), column));
        for (position, (id, _)) in framework
            .pools
            .iter()
            .enumerate()
            .filter(|(_, (_, pool))| pool.rows.as_ref() == Some(key))
        {
            if !self
                .transaction
                .unsettled
                .pools
                .contains_key(&(index, position))
            {
                let remained = self.points(element, id)?.remaining();
                self.transaction
                    .unsettled
                    .pools
                    .insert((index, position), remained);
            }
        }
        Ok(())
    }

    pub(super) fn settle(&mut self) -> Result<()> {
        let Unsettled {
            builds,
            pools,
            rows,
            drops_invalid_picks,
        } = std::mem::take(&mut self.transaction.unsettled);
        for (row, column) in rows {
            self.judge_row(&row, column.as_deref())?;
        }
        let living = |machine: &Self, index| {
            Some(machine.store.record(index))
                .filter(|record| !record.deleted)
                .map(|record| record.element.clone())
        };
        for ((index, pool), remained) in pools {
            living(self, index).map_or(Ok(()), |element| {
                self.check_points(&element, pool, remained)
            })?;
        }
        for (index, before) in builds {
            living(self, index).map_or(Ok(()), |element| {
                self.settle_build(&element, &before, drops_invalid_picks)
            })?;
        }
        Ok(())
    }

    /// Refuses a build that has problems which it did not have before. Older ones come from changed rules or
    /// lists, and must not block every later decision.
    fn settle_build(
        &mut self,
        element: &Element,
        before: &Arc<Build>,
        drops_invalid_picks: bool,
    ) -> Result<()> {
        let index = element.index();
        let (old_holdings, holdings) = (self.holdings_with(index, before)?, self.holdings(index)?);
        let from = first_change(
            before,
            &old_holdings,
            &self.store.record(index).build,
            &holdings,
        );
        let mut old_problems = None;
        loop {
            let mut problems =
                self.drop_closed_picks(element, before, &old_holdings, from.unwrap_or(NOW))?;
            problems.retain(|_| !drops_invalid_picks);
            let Some(from) = from else { return Ok(()) };
            problems.extend(self.audit(index, from)?);
            if !problems.is_empty() && old_problems.is_none() {
                old_problems = Some(
                    self.with_build(index, before.clone(), |machine| machine.audit(index, from))?,
                );
            }
            problems
                .retain(|problem| !problem.is_among(old_problems.as_deref().unwrap_or_default()));
            let build = self.store.record(index).build.clone();
            // What this very transaction has picked is never given up in silence.
            let droppable = problems
                .iter()
                .filter(|_| drops_invalid_picks)
                .find_map(|problem| match &problem.about {
                    Decision::Pick(path, pick) if is_thinned(&build, before, path) => {
                        Some((path, pick))
                    }
                    _ => None,
                });
            let Some((path, pick)) = droppable else {
                return refuse_any(problems);
            };
            let mut picks = build.picks(path).to_vec();
            picks
                .iter()
                .rposition(|other| other == pick)
                .map(|position| picks.remove(position));
            self.write(
                element,
                Change::Pick {
                    path: path.to_string(),
                    picks,
                },
            )?;
        }
    }

    /// Drops the picks whose slots have closed. Gives those that belonged to a step after `from` which is still the same.
    fn drop_closed_picks(
        &mut self,
        element: &Element,
        before: &Build,
        old_holdings: &Holdings,
        from: usize,
    ) -> Result<Vec<Problem>> {
        let (build, holdings) = (
            self.store.record(element.index()).build.clone(),
            self.holdings(element.index())?,
        );
        self.meter
            .charge(build.picks.len() * holdings.slots.len() / 64)?;
        let is_kept = |level: usize| {
            level > from
                && build
                    .steps
                    .get(level - 1)
                    .is_some_and(|step| before.steps.get(level - 1) == Some(step))
        };
        let mut lost = Vec::new();
        for (path, picks) in build
            .picks
            .iter()
            .filter(|(path, _)| holdings.slot(path).is_none())
        {
            if let Some(slot) = old_holdings.slot(path).filter(|slot| is_kept(slot.level)) {
                lost.extend(
                    picks.iter().map(|pick| {
                        pick_problem(slot, pick, "PICK_LOST", "the slot would be gone")
                    }),
                );
            }
            self.write(
                element,
                Change::Pick {
                    path: path.clone(),
                    picks: Vec::new(),
                },
            )?;
        }
        Ok(lost)
    }

    /// Changes inputs. It is refused if a budget from a field, a step or a pick no longer fits.
    pub fn edit_and_settle<T>(
        &mut self,
        element: &Element,
        edit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let old = self.store.changeable(element)?.clone();
        let (index, element) = (old.element.index(), old.element.clone());
        // An edit may be what mends a rule that fails now.
        let remaining = |machine: &mut Self, pool: usize| {
            let id = &machine.framework_of(index).pools.keys()[pool];
            machine
                .points(&element, id)
                .map_or(0, |points| points.remaining())
        };
        let pools: Vec<_> = self
            .computed_pools(index)
            .into_iter()
            .map(|pool| (pool, remaining(self, pool)))
            .collect();
        let old_problems = self.audit(index, 0).unwrap_or_default();
        let edited = edit(self)?;
        let judge = || {
            pools
                .into_iter()
                .try_for_each(|(pool, remained)| self.check_points(&element, pool, remained))?;
            refuse_any(
                self.audit(index, 0)?
                    .into_iter()
                    .filter(|problem| !problem.is_among(&old_problems))
                    .collect(),
            )
        };
        judge().map(|()| edited).inspect_err(|_| {
            self.invalidate_element(index);
            self.change(index, |record| *record = old);
        })
    }
}

/// Whether a slot has only picks that it had before.
fn is_thinned(build: &Build, before: &Build, path: &str) -> bool {
    let mut earlier = before.picks(path).iter();
    build
        .picks(path)
        .iter()
        .all(|pick| earlier.any(|other| other == pick))
}

/// The earliest level at which two builds differ.
fn first_change(
    old: &Build,
    old_holdings: &Holdings,
    new: &Build,
    new_holdings: &Holdings,
) -> Option<usize> {
    let step = (0..old.steps.len().max(new.steps.len()))
        .find(|&index| old.steps.get(index) != new.steps.get(index));
    let slots = old_holdings.slots.iter().chain(&new_holdings.slots);
    let picked = slots
        .filter(|slot| old.picks(&slot.path) != new.picks(&slot.path))
        .map(|slot| slot.level);
    picked.chain(step.map(|index| index + 1)).min()
}

fn refuse_any(problems: Vec<Problem>) -> Result<()> {
    match problems.is_empty() {
        true => Ok(()),
        false => Err(Error::refused(
            problems
                .into_iter()
                .map(|problem| problem.finding)
                .collect(),
        )),
    }
}
