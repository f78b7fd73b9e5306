//! Reading fields: stored ones directly, derived ones on demand and through the cache.

use std::sync::Arc;

use super::cache::{Dependency, Field, State};
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::framework::Pool;
use crate::state::{FieldKind, Record};
use crate::value::{Element, Value};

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
        let value = match (kind, self.cache.state(field)) {
            (FieldKind::Stored | FieldKind::List(_), _) => self.stored(field).clone(),
            (_, State::Known(value)) => value.clone(),
            (_, State::Evaluating) => return Err(self.cycle(field)),
            (_, State::Unknown) => self.evaluate(field, kind)?,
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

    /// A pool of an element, and the element, whose inputs the caller may then read.
    pub(super) fn read_pool(&mut self, element: &Element, id: &str) -> Result<(&'a Pool, &Record)> {
        let record = self.store.living(element)?;
        let (element, framework) = (record.element.index(), &self.rules.frameworks[record.framework]);
        let (index, pool) = framework.pool(id)?;
        self.depend(Dependency::Pool { element, pool: index });
        Ok((pool, self.store.record(element)))
    }

    pub(super) fn name_of(&mut self, element: &Element) -> Result<Arc<str>> {
        // A message may well be about an element that has just gone.
        let record = self.store.resolve(element).map_or_else(|| self.store.living(element), Ok)?;
        let name = record.name.clone();
        self.depend(Dependency::Name(record.element.index()));
        Ok(name)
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

    fn evaluate(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        let limit = self.rules.limits.ledger_depth;
        if self.evaluating.len() >= limit {
            let message = format!("fields depend on each other in a chain longer than the limit of {limit}");
            return Err(Diagnostic::error("limit.ledger-depth", message).into());
        }
        self.evaluating.push(self.cache.begin(field));
        let result = self.derive(field, kind);
        self.evaluating.pop();
        self.cache.finish(field, result.as_ref().ok().cloned());
        result
    }

    fn derive(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        let rules = self.rules;
        let record = self.store.record(field.element);
        match (kind, rules.blueprints[record.framework].script) {
            (FieldKind::Modifier(modifier), _) => self.modifier_value(field, modifier),
            (FieldKind::Derived(function), Some(script)) => {
                let arguments = [record.stored(field.slot).clone(), record.element.clone().into()];
                let takes_current = rules.scripts.outline(script).definitions[function].parameters.len() == 2;
                if takes_current {
                    self.depend(Dependency::Stored(field));
                }
                rules.scripts.evaluate(self, script, function, &arguments[usize::from(!takes_current)..])
            }
            _ => Ok(record.stored(field.slot).clone()),
        }
    }

    fn cycle(&self, closing: Field) -> Error {
        let name = |field: Field| {
            let record = self.store.record(field.element);
            let key = record.key(field.slot);
            if field.element == closing.element { key.to_owned() } else { format!("{}.{key}", record.element.id()) }
        };
        let circle = self.evaluating.iter().map(|evaluation| evaluation.field).skip_while(|field| *field != closing);
        let path: Vec<String> = circle.chain([closing]).map(name).collect();
        let finding = Diagnostic::error(
            "script.cycle",
            format!("these fields depend on each other in a cycle: {}", path.join(" -> ")),
        );
        match &path[..] {
            [key, _] => {
                finding.hint(format!("`fn {key}(current, self)` gets the field's stored value as `current`")).into()
            }
            _ => finding.into(),
        }
    }
}
