//! Working out a derived field: with lowered code where there is some, and else with the interpreter.

use super::cache::{Dependency, Field};
use super::machine::Machine;
use super::rulebook::Ledger;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::script::{Aside, Exit, Outcome};
use crate::engine::state::FieldKind;
use crate::value::Value;

/// The stack is looked at after so many fields in a chain, and must then have so much room. Unoptimised frames are far larger.
const STACK_CHECK: (usize, usize) = if cfg!(debug_assertions) {
    (1, 1 << 20)
} else {
    (4, 256 << 10)
};

impl Machine<'_> {
    /// Evaluates a derived field afresh, and gives what it read, in order. Lowered code leaves out what cannot change, so this
    /// is the interpreter's work.
    pub fn dependencies(&mut self, field: Field, ledger: usize) -> Result<Vec<Dependency>> {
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
        result.inspect_err(|_| self.cache.invalidate(Dependency::Value(field)))?;
        Ok(self.trace.take().unwrap_or_default())
    }

    #[inline(never)]
    pub(super) fn evaluate(&mut self, field: Field, kind: FieldKind, aside: &mut Aside) -> Outcome {
        let (depth, limit) = (
            self.cache.evaluating().len(),
            self.rules.limits.ledger_depth,
        );
        if depth >= limit {
            return aside.put_result(Err(too_deep(limit)));
        }
        let record = self.store.record(field.element);
        let framework = record.framework;
        self.cache.begin(field, record.shape.fields.len());
        let outcome = match (depth + 1) % STACK_CHECK.0 == 0 || self.rules.scripts.counts_calls() {
            true => self.derive_with_care(field, kind, framework, aside),
            false => self.derive(field, kind, framework, aside),
        };
        match outcome {
            Outcome::Integer(integer) => self.cache.finish(Some(Value::Integer(integer))),
            other => self.cache.finish(aside.copy(other)),
        }
        outcome
    }

    /// Neither modifiers nor lowered code go through the interpreter, which grows the stack and counts calls by itself.
    #[inline(never)]
    fn derive_with_care(
        &mut self,
        field: Field,
        kind: FieldKind,
        framework: usize,
        aside: &mut Aside,
    ) -> Outcome {
        let mut derive = |machine: &mut Self| {
            stacker::maybe_grow(STACK_CHECK.1, 4 << 20, || {
                machine.derive(field, kind, framework, aside)
            })
        };
        let FieldKind::Derived(ledger) = kind else {
            return derive(self);
        };
        let (script, function) = self.rules.blueprints[framework].ledgers[ledger].rule;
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
                .note_lowered(ledger.rule.0, ledger.rule.1);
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
        let first = ledger
            .key
            .as_ref()
            .or(ledger.takes_current.then(|| self.stored(field)))
            .cloned();
        let arguments: Vec<Value> = first
            .into_iter()
            .chain([self.store.record(field.element).element.clone().into()])
            .collect();
        aside.put_result(self.rules.scripts.interpret(
            self,
            ledger.rule.0,
            ledger.rule.1,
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
        let finding = Diagnostic::error(
            "script.cycle",
            format!(
                "these fields depend on each other in a cycle: {}",
                path.join(" -> ")
            ),
        );
        match &path[..] {
            [key, _]
                if matches!(
                    self.store.record(closing.element).shape.fields[closing.slot],
                    FieldKind::Derived(_)
                ) =>
            {
                finding
                    .hint(format!(
                        "`fn {key}(current, self)` gets the field's stored value as `current`"
                    ))
                    .into()
            }
            _ => finding.into(),
        }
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
