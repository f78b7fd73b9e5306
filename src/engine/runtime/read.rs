//! Reading fields: stored ones directly, derived ones on demand and through the cache.

use std::sync::Arc;

use super::cache::{Dependency, Field, State};
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::{Amount, Filter, Unmet};
use crate::engine::script::{Aside, Outcome};
use crate::engine::state::FieldKind;
use crate::json::JsonLocation;
use crate::value::{Element, Value};

impl<'a> Machine<'a> {
    pub fn locate(&self, element: &Element, key: &str) -> Result<(Field, FieldKind), Diagnostic> {
        let record = self.store.living(element)?;
        let (slot, kind) = record.field(key)?;
        Ok((
            Field {
                element: record.element.index(),
                slot,
            },
            kind,
        ))
    }

    pub fn read(&mut self, element: &Element, key: &str) -> Result<Value> {
        let (field, kind) = self.locate(element, key)?;
        self.read_field(field, kind)
    }

    #[inline]
    pub fn read_field(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        self.meter.charge(1)?;
        Aside::settle(|aside| self.read_unmetered(field, kind, aside))
    }

    /// It never gives up: without a value there is an error aside.
    #[inline(never)]
    pub(super) fn read_unmetered(
        &mut self,
        field: Field,
        kind: FieldKind,
        aside: &mut Aside,
    ) -> Outcome {
        self.note_in_trace(Dependency::Value(field));
        match self.cache.read(field) {
            _ if kind.is_stored() => aside.put_copy(self.stored(field)),
            State::Known(value) => aside.put_copy(value),
            State::Evaluating => aside.put_result(Err(self.cycle(field))),
            State::Unknown => self.evaluate(field, kind, aside),
        }
    }

    pub(super) fn read_stored(&mut self, element: &Element, key: &str) -> Result<Value> {
        match self.locate(element, key)? {
            (field, FieldKind::Derived(_)) => {
                self.depend(Dependency::Stored(field));
                Ok(self.stored(field).clone())
            }
            (_, FieldKind::Modifier(_)) => Err(Diagnostic::error(
                "field.kind",
                format!("`{key}` is a modifier, which is never stored"),
            )
            .into()),
            (field, kind) => self.read_field(field, kind),
        }
    }

    /// A field that a declaration takes a whole number from.
    pub(super) fn read_integer(
        &mut self,
        element: &Element,
        key: &str,
        location: &JsonLocation,
    ) -> Result<i64> {
        let value = self
            .read(element, key)
            .map_err(|error| read_at(error, location))?;
        let wrong = || {
            location.error(
                "input.type",
                format!(
                    "`{key}` of `{}` must be an integer, not {}",
                    element.id(),
                    value.quoted()
                ),
            )
        };
        Ok(value.as_integer().ok_or_else(wrong)?)
    }

    /// `own` is the element that has the effect.
    pub(super) fn amount(
        &mut self,
        amount: &Amount,
        own: &Element,
        holder: &Element,
        location: &JsonLocation,
    ) -> Result<i64> {
        match amount {
            Amount::Fixed(number) => Ok(*number),
            Amount::Holder(key) => self.read_integer(holder, key, location),
            Amount::Own(key) => self.read_integer(own, key, location),
            Amount::Invalid(_) => Err(location.error("json.type", "this is no amount").into()),
        }
    }

    pub(super) fn unmet<'f>(
        &mut self,
        filter: &'f Filter,
        subject: &Element,
        holder: &Element,
        location: &JsonLocation,
    ) -> Result<Option<Unmet<'f>>> {
        filter
            .first_unmet(subject, holder, |element, key| self.read(element, key))
            .map_err(|error| read_at(error, location))
    }

    pub fn name_of(&mut self, element: &Element) -> Result<Arc<str>> {
        // A message may well be about an element that has just gone.
        let record = self
            .store
            .resolve(element)
            .map_or_else(|| self.store.living(element), Ok)?;
        let name = record.name.clone();
        self.depend(Dependency::Name(record.element.index()));
        Ok(name)
    }

    /// What to call an element on a sheet: its field `name` as the rules give it, else as messages do.
    pub fn title_of(&mut self, element: &Element) -> Result<String> {
        let derived = self
            .read(element, "name")
            .ok()
            .and_then(|name| name.as_text().map(str::to_owned));
        derived.map_or_else(|| Ok(self.name_of(element)?.to_string()), Ok)
    }

    pub(super) fn stored(&self, field: Field) -> &Value {
        self.store.record(field.element).stored(field.slot)
    }
}

fn read_at(error: Error, location: &JsonLocation) -> Error {
    location
        .place()
        .iter()
        .fold(error, |error, place| error.via("read here", place))
}
