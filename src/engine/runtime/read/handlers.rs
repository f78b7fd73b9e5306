//! Finding the handlers that an element has for an event.

use std::sync::Arc;

use super::reader::Reader;
use crate::diagnostic::Result;
use crate::engine::framework::Handler;
use crate::engine::runtime::rulebook::Rulebook;
use crate::engine::state::{Holdings, Store};
use crate::value::Element;

/// A handler, and the element, preset or row that has it.
#[derive(Clone)]
pub struct Listener<'a> {
    pub owner: Element,
    pub handler: &'a Handler,
}

impl<'a> Listener<'a> {
    /// In the order in which they run: by priority, then the holder's own, then in the order of its holdings.
    pub fn all(
        rules: &'a Rulebook,
        store: &Store,
        holder: usize,
        holdings: &'a Holdings,
        event: &str,
    ) -> Vec<Self> {
        let own = (
            &store.record(holder).element,
            &rules.framework_of(store, holder).on,
        );
        let held = holdings
            .carriers
            .iter()
            .map(|carrier| match &carrier.bundle {
                Some(bundle) => (&carrier.element, &bundle.on),
                None => (
                    &carrier.element,
                    &rules.framework_of(store, carrier.element.index()).on,
                ),
            });
        let mut listeners = Vec::new();
        for (owner, handlers) in [own].into_iter().chain(held) {
            for handler in handlers.iter().filter(|handler| handler.event == event) {
                listeners.push(Self {
                    owner: owner.clone(),
                    handler,
                });
            }
        }
        listeners.sort_by_key(|listener| listener.handler.priority);
        listeners
    }

    /// The same for a preset that is held twice.
    pub fn identity(&self) -> (usize, usize) {
        (self.owner.index(), std::ptr::from_ref(self.handler).addr())
    }
}

impl Reader<'_> {
    /// What an element holds, if any handler of the project is for the event.
    pub fn holdings_if_handled(
        &mut self,
        element: usize,
        event: &str,
    ) -> Result<Option<Arc<Holdings>>> {
        if !self.rules.handled_events.contains(event) {
            return Ok(None);
        }
        let holdings = self.holdings(element)?;
        self.charge(holdings.carriers.len() / 8)?;
        Ok(Some(holdings))
    }
}
