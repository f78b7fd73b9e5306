//! Emitting an event: its handlers run, and the durations that wait for it are counted down.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::running::Transaction;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::events::{ROUND_START, TURN_START};
use crate::engine::runtime::read::Listener;
use crate::engine::state::{HandlerCall, Holdings, TimerId};
use crate::value::{Element, Value, Values};

/// The keys that the engine adds to the details for a handler.
const OWN_KEYS: [&str; 2] = ["name", "holder"];

impl Transaction<'_> {
    /// Gives the details as the handlers have left them.
    pub fn emit(&mut self, element: &Element, event: &str, details: Values) -> Result<Values> {
        let element = &self.store().living(element)?.element.clone();
        self.emit_for(
            &self.timers_counting(element, event),
            element,
            event,
            details,
        )
    }

    /// The same where only these timers count it.
    pub(super) fn emit_for(
        &mut self,
        timers: &[TimerId],
        element: &Element,
        event: &str,
        mut details: Values,
    ) -> Result<Values> {
        self.charge(1)?;
        // This is noted now, so that no handler which is gained during the event runs for it.
        let holdings = self.reader().holdings_if_handled(element.index(), event)?;

        let ends_first = matches!(event, TURN_START | ROUND_START);
        if ends_first {
            self.count_down(timers, element, event)?;
        }
        if let Some(holdings) = holdings {
            self.events.push((element.clone(), event.to_owned()));
            let result = self.run_handlers(element, event, &holdings, &mut details);
            self.events.pop();
            result?;
        }
        if !ends_first {
            self.count_down(timers, element, event)?;
        }
        Ok(details)
    }

    fn run_handlers(
        &mut self,
        holder: &Element,
        event: &str,
        at_first: &Arc<Holdings>,
        details: &mut Values,
    ) -> Result<()> {
        let rules = self.rules();
        let index = holder.index();
        let mut waiting =
            VecDeque::from(Listener::all(rules, self.store(), index, at_first, event));
        let mut last_seen = at_first.clone();
        while !waiting.is_empty() && self.store().living_at(index).is_some() {
            let holdings = self.reader().holdings(index)?;
            if !Arc::ptr_eq(&holdings, &last_seen) {
                keep_only(
                    &mut waiting,
                    &Listener::all(rules, self.store(), index, &holdings, event),
                );
                last_seen = holdings;
            }
            if let Some(listener) = waiting.pop_front() {
                self.run_handler(&listener, holder, details)?;
            }
        }
        Ok(())
    }

    fn run_handler(
        &mut self,
        listener: &Listener<'_>,
        holder: &Element,
        details: &mut Values,
    ) -> Result<()> {
        let Listener { owner, handler } = listener;
        let blueprint = &self.rules().blueprints[self.store().record(owner.index()).framework];
        let Some(&rule) = blueprint.handlers.get(&handler.function) else {
            return Ok(());
        };
        self.charge(10 + details.len())?;
        self.done.course.handlers.push(HandlerCall {
            event: handler.event.clone(),
            holder: holder.clone(),
            owner: owner.clone(),
            function: handler.function.clone(),
            after: self.done.writes.len(),
        });
        let mut event = details.clone();
        let own_values = [handler.event.as_str().into(), holder.clone().into()];
        event.extend(OWN_KEYS.map(str::to_owned).into_iter().zip(own_values));
        if let Value::Map(changes) = self.evaluate(rule, &[owner.clone().into(), event.into()])? {
            let changes = Arc::unwrap_or_clone(changes).into_iter();
            details.extend(changes.filter(|(key, _)| !OWN_KEYS.contains(&key.as_str())));
        }
        Ok(())
    }

    /// The error for calls that have become too deep, if the last events have set each other off.
    pub(super) fn circle_of_events(&self, limit: usize) -> Option<Diagnostic> {
        let (last, earlier) = self.events.split_last()?;
        let same = earlier.iter().rposition(|other| other == last);
        let start = same.or_else(|| earlier.iter().rposition(|(_, event)| *event == last.1))?;
        let circle = self.events[start..]
            .iter()
            .map(|(element, event)| format!("`{event}` on {}", element.id()));
        let circle = circle.collect::<Vec<_>>().join(" -> ");
        let message =
            format!("events set each other off deeper than the limit of {limit}: {circle}");
        Some(Diagnostic::error("limit.call-depth", message))
    }
}

/// Drops the handlers that have been lost. Of a preset that was held twice, one may be left.
fn keep_only(waiting: &mut VecDeque<Listener<'_>>, held: &[Listener<'_>]) {
    let mut counts = HashMap::<_, usize>::new();
    for listener in held {
        *counts.entry(listener.identity()).or_default() += 1;
    }
    waiting.retain(|listener| match counts.get_mut(&listener.identity()) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    });
}
