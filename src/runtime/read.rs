//! Reading fields: stored ones directly, derived ones on demand and through the cache.

use crate::script::Lowered;
use std::sync::Arc;

use super::cache::{Dependency, Field, State};
use super::machine::Machine;
use super::rulebook::Ledger;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::framework::{Amount, Filter, Unmet};
use crate::json::Spot;
use crate::state::FieldKind;
use crate::value::{Element, Value};

/// Enough for the deepest lowered function, also without optimisation.
const STACK_PER_FIELD: usize = if cfg!(debug_assertions) { 1 << 20 } else { 256 << 10 };

impl<'a> Machine<'a> {
    pub fn locate(&self, element: &Element, key: &str) -> Result<(Field, FieldKind), Diagnostic> {
        let record = self.store.living(element)?;
        let (slot, kind) = record.field(key)?;
        Ok((Field { element: record.element.index(), slot }, kind))
    }

    pub fn read(&mut self, element: &Element, key: &str) -> Result<Value> {
        let (field, kind) = self.locate(element, key)?;
        self.read_field(field, kind)
    }

    pub fn read_field(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        self.meter.charge(1)?;
        self.read_unmetered(field, kind)
    }

    #[inline(always)]
    pub(super) fn read_unmetered(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        let value = match self.cache.state(field) {
            _ if kind.is_stored() => self.stored(field).clone(),
            State::Known(value) => value.clone(),
            State::Evaluating => return Err(self.cycle(field)),
            State::Unknown => self.evaluate(field, kind)?,
        };
        self.depend(Dependency::Value(field));
        Ok(value)
    }

    pub(super) fn read_stored(&mut self, element: &Element, key: &str) -> Result<Value> {
        match self.locate(element, key)? {
            (field, FieldKind::Derived(_)) => {
                self.depend(Dependency::Stored(field));
                Ok(self.stored(field).clone())
            }
            (_, FieldKind::Modifier(_)) => {
                Err(Diagnostic::error("field.kind", format!("`{key}` is a modifier, which is never stored")).into())
            }
            (field, kind) => self.read_field(field, kind),
        }
    }

    /// A field that a declaration takes a whole number from.
    pub(super) fn read_integer(&mut self, element: &Element, key: &str, spot: &Spot) -> Result<i64> {
        let value = self.read(element, key).map_err(|error| read_at(error, spot))?;
        let wrong = || {
            spot.error(
                "input.type",
                format!("`{key}` of `{}` must be an integer, not {}", element.id(), value.quoted()),
            )
        };
        Ok(value.as_integer().ok_or_else(wrong)?)
    }

    /// `own` is the element that has the effect.
    pub(super) fn amount(&mut self, amount: &Amount, own: &Element, holder: &Element, spot: &Spot) -> Result<i64> {
        match amount {
            Amount::Fixed(number) => Ok(*number),
            Amount::Holder(key) => self.read_integer(holder, key, spot),
            Amount::Own(key) => self.read_integer(own, key, spot),
            Amount::Invalid(_) => Err(spot.error("json.type", "this is no amount").into()),
        }
    }

    pub(super) fn unmet<'f>(
        &mut self,
        filter: &'f Filter,
        subject: &Element,
        holder: &Element,
        spot: &Spot,
    ) -> Result<Option<Unmet<'f>>> {
        filter
            .first_unmet(subject, holder, |element, key| self.read(element, key))
            .map_err(|error| read_at(error, spot))
    }

    pub fn name_of(&mut self, element: &Element) -> Result<Arc<str>> {
        // A message may well be about an element that has just gone.
        let record = self.store.resolve(element).map_or_else(|| self.store.living(element), Ok)?;
        let name = record.name.clone();
        self.depend(Dependency::Name(record.element.index()));
        Ok(name)
    }

    /// What to call an element on a sheet: its field `name` as the rules give it, else as messages do.
    pub fn title_of(&mut self, element: &Element) -> Result<String> {
        let derived = self.read(element, "name").ok().and_then(|name| name.as_text().map(str::to_owned));
        derived.map_or_else(|| Ok(self.name_of(element)?.to_string()), Ok)
    }

    /// Evaluates a derived field afresh, and gives what it read, in order.
    pub fn dependencies(&mut self, field: Field, kind: FieldKind) -> Result<Vec<Dependency>> {
        self.trace = Some(Vec::new());
        // Its readers keep their values, so they must hear of it if it loses its own.
        self.evaluate(field, kind).inspect_err(|_| self.cache.invalidate(Dependency::Value(field)))?;
        Ok(self.trace.take().unwrap_or_default())
    }

    pub(super) fn stored(&self, field: Field) -> &Value {
        self.store.record(field.element).stored(field.slot)
    }

    #[inline(never)]
    fn evaluate(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        let limit = self.rules.limits.ledger_depth;
        if self.cache.evaluating().len() >= limit {
            return Err(too_deep(limit));
        }
        let record = self.store.record(field.element);
        let framework = record.framework;
        self.cache.begin(field, record.shape.fields.len());
        // Neither modifiers nor lowered code go through the interpreter, which would grow the stack.
        let result = stacker::maybe_grow(STACK_PER_FIELD, 4 << 20, || self.derive(field, kind, framework));
        self.cache.finish(result.as_ref().ok());
        result
    }

    #[inline(always)]
    fn derive(&mut self, field: Field, kind: FieldKind, framework: usize) -> Result<Value> {
        match kind {
            FieldKind::Derived(ledger) => {
                let (rules, blueprint) = (self.rules, &self.rules.blueprints[framework]);
                let ledger = &blueprint.ledgers[ledger];
                let lowered = ledger.lowered(&rules.scripts, &blueprint.shape).as_ref().ok();
                rules
                    .scripts
                    .measured(self, ledger.rule.0, ledger.rule.1, |machine| machine.run_ledger(field, ledger, lowered))
            }
            FieldKind::Modifier(modifier) => self.modifier_value(field, modifier),
            FieldKind::Granted(list) => self.granted(field.element, list),
            FieldKind::Levels => Ok(self.steps(field.element)),
            _ => Ok(self.stored(field).clone()),
        }
    }

    #[inline(always)]
    fn run_ledger(&mut self, field: Field, ledger: &Ledger, lowered: Option<&Lowered>) -> Result<Value> {
        let current = ledger.takes_current.then(|| {
            self.depend(Dependency::Stored(field));
            self.stored(field).clone()
        });
        let result = lowered.and_then(|lowered| match self.meter.charge(lowered.cost()) {
            Ok(()) => lowered.run(self, field.element, current),
            Err(limit) => Some(Err(limit)),
        });
        match result {
            Some(Ok(value)) => Ok(value),
            Some(Err(error)) => Err(error.or_at(&self.rules.definition(ledger.rule).place)),
            None => self.interpret_ledger(field, ledger),
        }
    }

    #[inline(never)]
    fn interpret_ledger(&mut self, field: Field, ledger: &Ledger) -> Result<Value> {
        let first = ledger.key.as_ref().or(ledger.takes_current.then(|| self.stored(field))).cloned();
        let arguments: Vec<Value> =
            first.into_iter().chain([self.store.record(field.element).element.clone().into()]).collect();
        self.rules.scripts.interpret(self, ledger.rule.0, ledger.rule.1, &arguments)
    }

    #[cold]
    fn cycle(&self, closing: Field) -> Error {
        let name = |field: Field| {
            let record = self.store.record(field.element);
            let key = record.key(field.slot);
            if field.element == closing.element { key.to_owned() } else { format!("{}.{key}", record.element.id()) }
        };
        let circle =
            self.cache.evaluating().iter().map(|evaluation| evaluation.field()).skip_while(|field| *field != closing);
        let path: Vec<String> = circle.chain([closing]).map(name).collect();
        let finding = Diagnostic::error(
            "script.cycle",
            format!("these fields depend on each other in a cycle: {}", path.join(" -> ")),
        );
        match &path[..] {
            [key, _]
                if matches!(self.store.record(closing.element).shape.fields[closing.slot], FieldKind::Derived(_)) =>
            {
                finding.hint(format!("`fn {key}(current, self)` gets the field's stored value as `current`")).into()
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

fn read_at(error: Error, spot: &Spot) -> Error {
    spot.place().iter().fold(error, |error, place| error.via("read here", place))
}
