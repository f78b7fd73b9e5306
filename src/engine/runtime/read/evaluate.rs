//! Working out a derived field: with lowered code where there is some, and else with the
//! interpreter.

use super::reader::{Reader, Traced};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::runtime::cache::{Dependency, Field};
use crate::engine::runtime::rule::Rule;
use crate::engine::runtime::rulebook::Ledger;
use crate::engine::script::{Aside, Exit, Outcome};
use crate::engine::state::FieldKind;
use crate::platform::stack;
use crate::value::Value;

/// In a chain of fields, the stack is looked at once for so many, and must then have so much room.
/// Unoptimised frames are far larger.
const FIELDS_PER_STACK_CHECK: usize = if cfg!(debug_assertions) { 1 } else { 4 };
const LEAST_STACK: usize = if cfg!(debug_assertions) {
    1 << 20
} else {
    256 << 10
};

impl Reader<'_> {
    /// Evaluates a derived field afresh, and gives what it read, in order. Lowered code leaves out
    /// what cannot change, so this uses the interpreter.
    pub fn dependencies(&mut self, field: Field, ledger: usize) -> Result<Vec<Traced>> {
        let ledger =
            &self.rules.blueprints[self.store.record(field.element).framework].ledgers[ledger];
        self.trace = Some(Vec::new());
        self.cache.begin(field, 0);
        if ledger.takes_current {
            self.depend(Dependency::Stored(field));
        }
        let result = Aside::settle(|aside| self.interpret_unless_failed(field, ledger, aside));
        self.cache.finish(result.as_ref().ok().cloned());
        // Its readers keep their values, so they must hear of it if it loses its own.
        if let Err(error) = result {
            self.cache.invalidate(Dependency::Value(field));
            return Err(error);
        }
        Ok(self.trace.take().unwrap_or_default())
    }

    #[inline(never)]
    pub(super) fn evaluate(&mut self, field: Field, kind: FieldKind, aside: &mut Aside) -> Outcome {
        let depth = self.cache.evaluating().len();
        let limit = self.rules.limits.ledger_depth;
        if depth >= limit {
            return aside.put_result(Err(too_deep(limit)));
        }
        let record = self.store.record(field.element);
        let framework = record.framework;
        self.cache.begin(field, record.shape.fields.len());
        if let Some(pinned) = record.pin(field.slot) {
            self.cache.finish(Some(pinned.clone()));
            return aside.put_copy(pinned);
        }
        let checks_stack = (depth + 1).is_multiple_of(FIELDS_PER_STACK_CHECK);
        let outcome = if checks_stack || self.rules.scripts.counts_calls() {
            self.derive_and_watch(field, kind, framework, aside)
        } else {
            self.derive(field, kind, framework, aside)
        };
        match outcome {
            Outcome::Integer(integer) => self.cache.finish(Some(Value::Integer(integer))),
            other => self.cache.finish(aside.copy(other)),
        }
        outcome
    }

    /// Grows the stack and counts the call. The interpreter does both by itself, but modifiers and
    /// lowered code do not go through it.
    #[inline(never)]
    fn derive_and_watch(
        &mut self,
        field: Field,
        kind: FieldKind,
        framework: usize,
        aside: &mut Aside,
    ) -> Outcome {
        if let Err(limit) = stack::require_room() {
            return aside.put_result(Err(limit));
        }
        let mut derive = |reader: &mut Self| {
            stack::with_room(LEAST_STACK, 4 << 20, || {
                reader.derive(field, kind, framework, aside)
            })
        };
        let FieldKind::Derived(ledger) = kind else {
            return derive(self);
        };
        let Rule { script, function } = self.rules.blueprints[framework].ledgers[ledger].rule;
        self.rules.scripts.measured(self, script, function, derive)
    }

    #[inline(always)]
    fn derive(
        &mut self,
        field: Field,
        kind: FieldKind,
        framework: usize,
        aside: &mut Aside,
    ) -> Outcome {
        let FieldKind::Derived(ledger) = kind else {
            return aside.put_result(self.derive_natively(field, kind));
        };
        let ledger = &self.rules.blueprints[framework].ledgers[ledger];
        if ledger.takes_current {
            self.depend(Dependency::Stored(field));
        }
        let Ok(lowered) = ledger.lowered(self.rules, framework, self.store) else {
            return self.interpret_unless_failed(field, ledger, aside);
        };
        let outcome = match self.meter.charge(lowered.cost) {
            Ok(()) if ledger.takes_current => {
                lowered.run_with(self.stored(field).clone(), self, field.element, aside)
            }
            Ok(()) => lowered.run(self, field.element, aside),
            Err(limit) => aside.put_result(Err(limit)),
        };
        if !matches!((outcome, &aside.exit), (Outcome::Exited, Exit::GiveUp)) {
            self.rules
                .scripts
                .note_lowered(ledger.rule.script, ledger.rule.function);
        }
        if let Outcome::Exited = outcome {
            self.interpret_unless_failed(field, ledger, aside)
        } else {
            outcome
        }
    }

    #[inline(never)]
    fn interpret_unless_failed(
        &mut self,
        field: Field,
        ledger: &Ledger,
        aside: &mut Aside,
    ) -> Outcome {
        if let Some(error) = aside.take_error() {
            return aside.put_result(Err(error.or_at(&self.rules.definition(ledger.rule).place)));
        }
        let mut arguments = Vec::with_capacity(2);
        if let Some(key) = &ledger.key {
            arguments.push(key.clone());
        } else if ledger.takes_current {
            arguments.push(self.stored(field).clone());
        }
        arguments.push(self.handle(field.element).clone().into());
        aside.put_result(self.rules.scripts.interpret(
            self,
            ledger.rule.script,
            ledger.rule.function,
            &arguments,
        ))
    }

    #[inline(never)]
    fn derive_natively(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        match kind {
            FieldKind::Modifier(modifier) => self.modifier_value(field, modifier),
            FieldKind::Granted(list) => self.granted(field.element, list),
            FieldKind::Levels => Ok(self.steps(field.element)),
            _ => Ok(self.stored(field).clone()),
        }
    }

    #[cold]
    pub(super) fn cycle(&self, closing: Field) -> Error {
        let name = |field: Field| {
            let record = self.store.record(field.element);
            let key = record.key(field.slot);
            if field.element == closing.element {
                key.to_owned()
            } else {
                format!("{}.{key}", record.element.id())
            }
        };
        let circle = self
            .cache
            .evaluating()
            .iter()
            .map(|evaluation| evaluation.field())
            .skip_while(|field| *field != closing);
        let path: Vec<String> = circle.chain([closing]).map(name).collect();
        let message = format!(
            "these fields depend on each other in a cycle: {}",
            path.join(" -> ")
        );
        let mut finding = Diagnostic::error("script.cycle", message);
        let record = self.store.record(closing.element);
        if let ([key, _], FieldKind::Derived(ledger)) =
            (&path[..], record.shape.fields[closing.slot])
        {
            let blueprint = &self.rules.blueprints[record.framework];
            let mut beneath = blueprint
                .overridden
                .all_beneath(blueprint.ledgers[ledger].rule);
            finding = finding.hint(match beneath.next() {
                Some(_) => format!("`inherited(self)` gives what the overridden `{key}` does"),
                None => {
                    format!("`fn {key}(current, self)` gets the field's stored value as `current`")
                }
            });
        }
        finding.into()
    }
}

#[cold]
fn too_deep(limit: usize) -> Error {
    Diagnostic::error(
        "limit.ledger-depth",
        format!("fields depend on each other in a chain longer than the limit of {limit}"),
    )
    .into()
}
