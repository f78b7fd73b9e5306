//! Giving an effect, a list entry or a row an end, and bringing that about.

use super::running::Transaction;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::events::{EXPIRED, TURN_END};
use crate::engine::runtime::write::Author;
use crate::engine::state::{AwaitedEvent, Change, Ending, Origin, Timer, TimerId, whole_world};
use crate::platform::stack;
use crate::value::{Element, Value, named};

impl Transaction<'_> {
    /// Sets a timer for the last of a holder's effects with a label, or for the last such entry.
    pub fn end_with(
        &mut self,
        holder: &Element,
        key: &str,
        subject: Value,
        endings: Vec<Ending>,
    ) -> Result<()> {
        if endings.is_empty() {
            return Ok(());
        }
        let (field, _) = self.reader().locate(holder, key)?;
        let record = self.store().record(field.element);
        let number = record
            .positions_of(field.slot, &subject)
            .count()
            .saturating_sub(1);
        let timer = Timer {
            holder: holder.clone(),
            key: key.to_owned(),
            subject,
            number,
            endings,
        };
        self.write(holder, timer.to_change())
    }

    /// Moves the clock on, and ends what is due by then.
    pub fn pass_time(&mut self, amount: i64) -> Result<()> {
        let Some(now) = self.play().time.checked_add(amount).filter(|_| amount >= 0) else {
            let most = i64::MAX.saturating_sub(self.play().time);
            let message = format!("the time that passes is from 0 to {most}, not {amount}");
            return Err(Diagnostic::error("input.range", message).into());
        };
        if amount > 0 {
            self.write(&whole_world(), Change::Time { now })?;
        }
        self.end_each(self.play().timers.due_at(now))
    }

    /// The timers for which an event counts, if it begins now.
    pub(super) fn timers_counting(&self, element: &Element, name: &str) -> Vec<TimerId> {
        let counts = |timer: &Timer| {
            timer
                .events()
                .any(|event| event.counts(name, element.index()))
        };
        let listening = self.play().timers.listening(element.index(), name);
        listening
            .filter(|(_, timer)| counts(timer))
            .map(|(id, _)| id)
            .collect()
    }

    pub(super) fn count_down(
        &mut self,
        ids: &[TimerId],
        element: &Element,
        name: &str,
    ) -> Result<()> {
        for &id in ids {
            self.change_events(id, |event| {
                if event.counts(name, element.index()) {
                    event.count = event.count.saturating_sub(1);
                }
            })?;
        }
        Ok(())
    }

    /// Lets an element's events count from now on, for the timers that passed over its last turn.
    pub(super) fn wake_timers(&mut self, element: &Element) -> Result<()> {
        let listening = self.play().timers.listening(element.index(), TURN_END);
        let dormant = listening.filter(|(_, timer)| timer.events().any(|event| event.is_dormant));
        let ids: Vec<TimerId> = dormant.map(|(id, _)| id).collect();
        for id in ids {
            self.change_events(id, |event| event.is_dormant = false)?;
        }
        Ok(())
    }

    /// Writes the changed timer, or ends it if an event has come often enough.
    fn change_events(&mut self, id: TimerId, change: impl Fn(&mut AwaitedEvent)) -> Result<()> {
        let Some(mut timer) = self.play().timers.get(id).cloned() else {
            return Ok(());
        };
        for ending in &mut timer.endings {
            if let Ending::Event(event) = ending {
                change(event);
            }
        }
        if timer.events().any(|event| event.count < 1) {
            return self.end(timer);
        }
        self.write(&timer.holder, timer.to_change())
    }

    /// Ends what waits for any event of an element that is gone.
    pub(super) fn end_all_waiting_for(&mut self, element: &Element) -> Result<()> {
        self.end_each(self.play().timers.listening_to(element.index()))
    }

    /// Ends what waits for a turn or a round: of one element, or of any.
    pub(super) fn end_all_needing_fight(&mut self, of: Option<&Element>) -> Result<()> {
        let timers = &self.play().timers;
        let mut ids: Vec<TimerId> = match of {
            Some(element) => timers.listening_to(element.index()).into_iter().collect(),
            None => timers.all().map(|(id, _)| id).collect(),
        };
        let never_comes =
            |event: &AwaitedEvent| event.needs_fight() && of.is_none_or(|of| event.of == *of);
        ids.retain(|&id| {
            timers
                .get(id)
                .is_some_and(|timer| timer.events().any(never_comes))
        });
        self.end_each(ids)
    }

    /// The handlers for one end may remove what a later timer is about, which is then passed over.
    fn end_each(&mut self, ids: impl IntoIterator<Item = TimerId>) -> Result<()> {
        for id in ids {
            if let Some(timer) = self.play().timers.get(id).cloned() {
                self.end(timer)?;
            }
        }
        Ok(())
    }

    fn end(&mut self, timer: Timer) -> Result<()> {
        let Timer {
            holder,
            key,
            subject,
            number,
            ..
        } = timer;
        let details = named([
            ("key", key.as_str().into()),
            ("label", subject.to_string().into()),
        ]);
        let record = subject
            .as_element()
            .and_then(|entry| self.store().resolve(entry));
        match record
            .filter(|record| record.origin == Origin::Row)
            .map(|row| row.element.clone())
        {
            // Rows may wait for each other's events in a chain of any length.
            Some(row) => {
                stack::require_room()?;
                stack::with_room(256 << 10, 4 << 20, || self.remove_row(&row, Author::Rules))?
            }
            None => self.write(
                &holder,
                Change::Expire {
                    key,
                    subject,
                    number,
                },
            )?,
        }
        if self.store().living_at(holder.index()).is_some() {
            self.emit(&holder, EXPIRED, details)?;
        }
        Ok(())
    }
}
