//! Setting timers, and dropping each with what it is about.
//!
//! A migration may have removed what a saved write names. Such a write is passed over.

use super::writer::Writer;
use crate::diagnostic::Result;
use crate::engine::runtime::state::Undo;
use crate::engine::state::{Ending, Timer, TimerId};
use crate::value::{Element, Value};

impl Writer<'_> {
    pub(super) fn set_timer(
        &mut self,
        holder: &Element,
        key: &str,
        subject: &Value,
        number: usize,
        until: &Value,
    ) -> Result<()> {
        let (field, _) = self.reader().locate(holder, key)?;
        let held = self.state.play.timers.count_held_by(field.element);
        self.meter().charge(held / 16)?;
        let record = self.store().record(field.element);
        if record
            .positions_of(field.slot, subject)
            .nth(number)
            .is_none()
        {
            return Ok(());
        }
        let timer = Timer {
            holder: record.element.clone(),
            key: key.to_owned(),
            subject: subject.clone(),
            number,
            endings: Ending::all_in(until)
                .filter_map(|ending| self.with_own_handle(ending))
                .collect(),
        };
        let timers = &mut self.state.play.timers;
        let known = timers
            .find(field.element, key, subject, number)
            .map(|(id, _)| id);
        let id = known.unwrap_or_else(|| timers.new_id());
        self.replace_timer(id, Some(timer).filter(|timer| !timer.endings.is_empty()));
        Ok(())
    }

    fn with_own_handle(&self, mut ending: Ending) -> Option<Ending> {
        if let Ending::Event(event) = &mut ending {
            event.of = self.store().resolve(&event.of)?.element.clone();
        }
        Some(ending)
    }

    pub(super) fn expire(
        &mut self,
        holder: &Element,
        key: &str,
        subject: &Value,
        number: usize,
    ) -> Result<()> {
        let (field, _) = self.reader().locate(holder, key)?;
        let record = self.store().record(field.element);
        let Some(position) = record.positions_of(field.slot, subject).nth(number) else {
            return Ok(());
        };
        if let Some(entry) = subject.as_element() {
            self.framework_of(field.element)
                .list(key)?
                .require_added(key)?;
            return self.remove_entry(holder, key, entry, number);
        }
        self.reader().locate_modifier(holder, key)?;
        self.remove_effect_at(field, position);
        self.drop_timer(field.element, key, subject, number);
        Ok(())
    }

    /// Follows the removal of one of several equal entries or effects: its timer goes, and those of
    /// the later ones move up.
    pub(super) fn drop_timer(&mut self, holder: usize, key: &str, subject: &Value, number: usize) {
        let mut changes = Vec::new();
        for (id, timer) in self.state.play.timers.held_by(holder) {
            if timer.number >= number && timer.is_about(key, subject) {
                let moved_up = || Timer {
                    number: timer.number - 1,
                    ..timer.clone()
                };
                changes.push((id, (timer.number > number).then(moved_up)));
            }
        }
        for (id, timer) in changes {
            self.replace_timer(id, timer);
        }
    }

    pub(super) fn drop_timers_where(&mut self, holder: usize, is_gone: impl Fn(&Timer) -> bool) {
        let gone = self
            .state
            .play
            .timers
            .held_by(holder)
            .filter(|(_, timer)| is_gone(timer));
        let ids: Vec<TimerId> = gone.map(|(id, _)| id).collect();
        for id in ids {
            self.replace_timer(id, None);
        }
    }

    fn replace_timer(&mut self, id: TimerId, timer: Option<Timer>) {
        let old = self.state.play.timers.replace(id, timer).map(Box::new);
        self.state.undo.push(Undo::Timer { id, old });
    }
}
