//! The state of one transaction or one read. The files beside this one give it its abilities.

use super::arguments::Arguments;
use super::cache::{Cache, Dependency};
use super::extension::Extension;
use super::rulebook::Rulebook;
use super::transaction::Ongoing;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::Framework;
use crate::engine::script::Meter;
use crate::engine::state::{Origin, Record, Store};
use crate::value::{Element, Value};

pub type Run = fn(&mut Machine<'_>, Arguments<'_>) -> Result<Value>;

pub struct Machine<'a> {
    pub rules: &'a Rulebook,
    /// The body of each of the rules' primitives, in the same order.
    pub(super) bodies: &'a [Run],
    pub store: &'a mut Store,
    pub(super) cache: &'a mut Cache,
    pub(super) seed: u64,
    pub meter: Meter,
    pub(super) transaction: Ongoing,
    /// The origin of the element whose constructor is running.
    pub(super) constructing: Option<Origin>,
    /// Whether a function is running that judges a step or an invariant.
    pub(super) is_judging: bool,
    /// How many actions are running within the outermost.
    pub(super) nested_actions: usize,
    /// Whether this has all happened before. What was legal then must open under stricter rules
    /// too, so inputs are only checked for their names and types, and no constructor can refuse.
    pub(super) is_replaying: bool,
    pub extension: Option<&'a dyn Extension>,
    /// Whether one of the extension's own primitives is running.
    pub(super) is_trusted: bool,
    /// What the outermost evaluation reads, if somebody asked.
    pub(super) trace: Option<Vec<Dependency>>,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rulebook,
        bodies: &'a [Run],
        store: &'a mut Store,
        cache: &'a mut Cache,
        seed: u64,
    ) -> Self {
        cache.abandon_evaluations();
        Self {
            rules,
            bodies,
            store,
            cache,
            seed,
            meter: Meter::new(&rules.limits),
            transaction: Ongoing::default(),

            constructing: None,
            is_judging: false,
            nested_actions: 0,
            is_replaying: false,
            extension: None,
            is_trusted: false,
            trace: None,
        }
    }

    /// For applying what was saved.
    pub fn replaying(self) -> Self {
        Self {
            is_replaying: true,
            ..self
        }
    }

    /// For an extension that fills the world itself.
    pub fn trusted(self) -> Self {
        Self {
            is_trusted: true,
            ..self
        }
    }

    /// The framework of the element at an index.
    pub fn framework_of(&self, element: usize) -> &'a Framework {
        &self.rules.frameworks[self.store.record(element).framework]
    }

    /// The index of a living element, and its framework.
    pub fn open(&self, element: &Element) -> Result<(usize, &'a Framework), Diagnostic> {
        let index = self.store.living(element)?.element.index();
        Ok((index, self.framework_of(index)))
    }

    /// Notes that the field being evaluated, if there is one, depends on something.
    pub(super) fn depend(&mut self, on: Dependency) {
        self.cache.depend(on);
        self.note_in_trace(on);
    }

    #[inline(always)]
    pub(super) fn note_in_trace(&mut self, on: Dependency) {
        if let Some(trace) = &mut self.trace
            && self.cache.evaluating().len() == 1
        {
            trace.push(on);
        }
    }

    /// Fails in a ledger function or a constructor, which give the same result whenever they run.
    pub(super) fn require_action(&self, deed: &str) -> Result<()> {
        let place = match (self.cache.evaluating().is_empty(), self.constructing) {
            (true, None) if self.is_judging => "an invariant or a level's check",
            (true, None) => return Ok(()),
            (true, Some(_)) => "a constructor",
            (false, _) => "a ledger function",
        };
        Err(impure(place, deed).into())
    }

    /// The elements that a look-up may find. A constructor runs again whenever a world is opened,
    /// and content belongs to all worlds, so neither may depend on one.
    pub(super) fn visible(&mut self, framework: usize) -> Result<fn(&&Record) -> bool> {
        if self.constructing == Some(Origin::Content) {
            let message = "a preset's constructor cannot look up elements, because the presets are still being made";
            return Err(Diagnostic::error("script.impure", message)
                .hint("do it in a ledger function")
                .into());
        }
        let in_content = self
            .cache
            .evaluating()
            .last()
            .is_some_and(|reader| reader.field().element < self.store.content_len());
        if in_content || self.constructing.is_some() {
            return Ok(|record| record.origin == Origin::Content);
        }
        self.depend(Dependency::Members(framework));
        Ok(|record| !record.deleted)
    }
}

/// The finding for a write or a roll outside an action.
pub fn impure(place: &str, deed: &str) -> Diagnostic {
    Diagnostic::error(
        "script.impure",
        format!("{place} is pure, so it cannot {deed}"),
    )
    .hint("only an action writes or rolls")
}
