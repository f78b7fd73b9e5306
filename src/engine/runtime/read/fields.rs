//! Reading fields: stored ones directly, derived ones on demand and through the cache.

use std::sync::Arc;

use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::{Amount, Filter, InputType, Unmet};
use crate::engine::runtime::cache::{Dependency, Field, State};
use crate::engine::script::{Aside, Outcome};
use crate::engine::state::{FieldKind, Origin};
use crate::json::JsonLocation;
use crate::value::{Element, Value};

impl<'a> Reader<'a> {
    pub fn locate(&self, element: &Element, key: &str) -> Result<(Field, FieldKind), Diagnostic> {
        let record = self.store.living(element)?;
        let (slot, kind) = record.field(key)?;
        let element = record.element.index();
        Ok((Field { element, slot }, kind))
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

    /// Unlike lowered code, this never gives up: an outcome without a value has an error aside.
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

    pub fn read_stored(&mut self, element: &Element, key: &str) -> Result<Value> {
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
        value.as_integer().ok_or_else(|| {
            let (id, value) = (element.id(), value.quoted());
            let message = format!("`{key}` of `{id}` must be an integer, not {value}");
            location.error("input.type", message).into()
        })
    }

    /// `own` is the element that has the effect.
    pub fn amount(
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

    pub fn unmet<'f>(
        &mut self,
        filter: &'f Filter,
        subject: &Element,
        holder: &Element,
        location: &JsonLocation,
    ) -> Result<Option<Unmet<'f>>> {
        filter
            .first_unmet(subject, holder, &mut |element, key| {
                self.read(element, key).map(Some)
            })
            .map_err(|error| read_at(error, location))
    }

    /// What messages call an element. A name that its rules work out goes before the given one.
    pub fn name_of(&mut self, element: &Element) -> Result<Arc<str>> {
        if let Ok(record) = self.store.changeable(element)
            && let Some((slot, _, &kind)) = record.shape.fields.get_full("name")
            && (matches!(kind, FieldKind::Derived(_)) || record.origin == Origin::Row)
        {
            let field = Field {
                element: record.element.index(),
                slot,
            };
            // The rule for the name may itself ask what the element is called.
            if !matches!(self.cache.state(field), State::Evaluating)
                && let Value::Text(name) = self.read_field(field, kind)?
            {
                return Ok(name);
            }
        }
        self.given_name(element)
    }

    fn given_name(&mut self, element: &Element) -> Result<Arc<str>> {
        // A message may well be about an element that has just been deleted.
        let record = match self.store.resolve(element) {
            Some(record) => record,
            None => self.store.living(element)?,
        };
        self.depend(Dependency::Name(record.element.index()));
        Ok(record.name.clone())
    }

    /// What a sheet calls an element: its field `name` as the rules give it, else what messages do.
    pub fn title_of(&mut self, element: &Element) -> Result<String> {
        match self.read(element, "name") {
            Ok(Value::Text(name)) => Ok(name.to_string()),
            _ => Ok(self.given_name(element)?.to_string()),
        }
    }

    /// A value as a field can store it. A field keeps the type that it started with, and one that
    /// started with nothing takes any.
    pub fn typed(&self, field: Field, kind: FieldKind, value: Value) -> Result<Value, Diagnostic> {
        let record = self.store.record(field.element);
        let key = record.key(field.slot);
        kind.require_value(key)?;
        let initial = record.initial(field.slot);
        let typed = match (InputType::of(initial), initial, &value) {
            (Some(plain), ..) => plain.convert(&value),
            (_, Value::Null, _) | (_, Value::Element(_), Value::Null) => return Ok(value),
            _ => (initial.kind() == value.kind()).then(|| value.clone()),
        };
        typed.ok_or_else(|| {
            let message = format!("`{key}` holds {}, not {}", initial.kind(), value.kind());
            Diagnostic::error("input.type", message)
        })
    }

    pub(super) fn stored(&self, field: Field) -> &Value {
        self.store.record(field.element).stored(field.slot)
    }
}

pub(super) fn read_at(error: Error, location: &JsonLocation) -> Error {
    match location.place() {
        Some(place) => error.via("read here", &place),
        None => error,
    }
}
