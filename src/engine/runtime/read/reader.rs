//! The type that reads a world. The files beside this one give it its abilities.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::Framework;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::cache::{Cache, Dependency};
use crate::engine::runtime::rule::Rule;
use crate::engine::runtime::rulebook::Rulebook;
use crate::engine::runtime::state::{PluginData, WorldState};
use crate::engine::script::Meter;
use crate::engine::state::{Origin, Play, Store};
use crate::value::{Element, Value, Values};

/// What a pure primitive does.
pub type ReadBody = Arc<dyn Fn(&mut Reader<'_>, Arguments<'_>) -> Result<Value> + Send + Sync>;

/// Reads a world. It changes nothing but the cache and the budget.
pub struct Reader<'a> {
    pub rules: &'a Rulebook,
    pub store: &'a Store,
    pub play: &'a Play,
    pub(super) bodies: &'a [Option<ReadBody>],
    pub(super) cache: &'a mut Cache,
    pub(super) meter: &'a mut Meter,
    pub(super) plugin_data: &'a [PluginData],
    pub(super) plugin_states: &'a BTreeMap<String, Values>,
    pub(super) seed: u64,
    pub(super) caller: Caller,
    /// What the outermost evaluation reads, if an explanation has asked for that.
    pub(super) trace: Option<Vec<Traced>>,
    /// How many actions that were called like functions are running.
    pub(super) action_depth: usize,
}

/// One thing that went into a derived value.
pub enum Traced {
    Read(Dependency),
    /// A call of `inherited`, with all that went into its result.
    Inherited {
        rule: Rule,
        value: Value,
        parts: Vec<Traced>,
    },
}

/// For whom a reader works. A ledger function may run beneath any of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// An action, or the program that embeds the library.
    Anyone,
    /// A constructor or a migration. What was created once must open again, so on a replay it
    /// cannot refuse.
    Constructor {
        framework: usize,
        origin: Origin,
        is_replay: bool,
    },
    /// An invariant, or a level's `check`.
    Check,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rulebook,
        bodies: &'a [Option<ReadBody>],
        state: &'a mut WorldState,
    ) -> Self {
        Self {
            rules,
            bodies,
            store: &state.store,
            play: &state.play,
            cache: &mut state.cache,
            meter: &mut state.meter,
            plugin_data: &state.plugin_data,
            plugin_states: &state.plugin_states,
            seed: state.seed,
            caller: Caller::Anyone,
            trace: None,
            action_depth: 0,
        }
    }

    /// The same reader, working for another caller.
    pub fn on_behalf_of(self, caller: Caller) -> Self {
        Self { caller, ..self }
    }

    /// The framework of the element at an index.
    pub fn framework_of(&self, element: usize) -> &'a Framework {
        self.rules.framework_of(self.store, element)
    }

    /// The index of a living element, and its framework.
    pub fn open(&self, element: &Element) -> Result<(usize, &'a Framework), Diagnostic> {
        self.rules.open(self.store, element)
    }

    /// The handle of the element at an index.
    pub fn handle(&self, element: usize) -> &'a Element {
        &self.store.record(element).element
    }

    /// Spends operations of the budget.
    #[inline]
    pub fn charge(&mut self, operations: usize) -> Result<()> {
        self.meter.charge(operations)
    }

    /// Notes that the field being evaluated, if there is one, depends on something.
    pub(super) fn depend(&mut self, on: Dependency) {
        self.cache.depend(on);
        self.note_in_trace(on);
    }

    #[inline(always)]
    pub fn note_in_trace(&mut self, on: Dependency) {
        if let Some(trace) = &mut self.trace
            && self.cache.evaluating().len() == 1
        {
            trace.push(Traced::Read(on));
        }
    }

    fn is_in_ledger_function(&self) -> bool {
        !self.cache.evaluating().is_empty()
    }

    /// The error for a script that tries to write or to roll while it is only read.
    pub(super) fn impurity(&self, attempt: &str) -> Error {
        let function = match self.caller {
            _ if self.is_in_ledger_function() => "a ledger function",
            Caller::Anyone => "a ledger function",
            Caller::Constructor { .. } => "a constructor",
            Caller::Check => "an invariant or a level's check",
        };
        impure(function, attempt).into()
    }

    /// Whether a refusal counts here. It is an error in a ledger function, and passed over when a
    /// saved element is made again.
    pub fn may_refuse(&self) -> Result<bool> {
        if self.is_in_ledger_function() {
            return Err(self.impurity("refuse"));
        }
        Ok(!matches!(
            self.caller,
            Caller::Constructor {
                is_replay: true,
                ..
            }
        ))
    }
}

/// The finding for a write or a roll outside an action.
pub fn impure(function: &str, attempt: &str) -> Diagnostic {
    let message = format!("{function} is pure, so it cannot {attempt}");
    Diagnostic::error("script.impure", message).hint("only an action writes or rolls")
}
