//! The fields that a query names as `WHO.FIELD`.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::{Field, Part, Reader};
use crate::value::{Element, Value, Values};

const SELF: &str = "self";

/// Without `of`, an action that changes very much is not read in full.
const MOST_UNNAMED: usize = 50;

/// The elements that a query can name.
pub struct Cast {
    pub actor: Element,
    /// By key: what has been chosen.
    pub choices: Values,
}

#[derive(Clone)]
pub struct Watched {
    pub name: String,
    pub element: Element,
    pub key: String,
    /// Its value at the start, if nobody has asked for it. It is left out if it always ends so.
    pub unremarkable: Option<Value>,
}

impl Watched {
    /// `None` if the element has been deleted.
    pub fn read(&self, reader: &mut Reader<'_>) -> Result<Option<Value>> {
        if reader.store.living_at(self.element.index()).is_none() {
            return Ok(None);
        }
        reader.read(&self.element, &self.key).map(Some)
    }

    /// Nothing is left to wait for once the element is gone, so that counts too.
    pub fn holds(&self, reader: &mut Reader<'_>) -> Result<bool> {
        match self.read(reader)? {
            None => Ok(true),
            Some(Value::Boolean(holds)) => Ok(holds),
            Some(other) => {
                let message = format!(
                    "`until` needs true or false, and `{}` is {}",
                    self.name,
                    other.kind()
                );
                Err(Diagnostic::error("input.type", message).into())
            }
        }
    }
}

impl Cast {
    /// A name without a dot is a field of `self`, and one with two is a row's: `WHO.ROW.COLUMN`.
    pub fn watch(&self, name: &str, reader: &Reader<'_>) -> Result<Watched> {
        let (who, field) = name.trim().split_once('.').unwrap_or((SELF, name.trim()));
        let mut element = self.element(who, reader)?;
        let mut key = field;
        if let Some((row, column)) = field.split_once('.') {
            (element, key) = (reader.row_named(&element, row)?, column);
        }
        let (field, _) = reader.locate(&element, key)?;
        Ok(Watched {
            name: name.to_owned(),
            element: reader.handle(field.element).clone(),
            key: key.to_owned(),
            unremarkable: None,
        })
    }

    fn element(&self, who: &str, reader: &Reader<'_>) -> Result<Element, Diagnostic> {
        let elements = || reader.store.elements().map(|record| &record.element);
        if who == SELF {
            return Ok(self.actor.clone());
        }
        if let Some(chosen) = self.choices.get(who) {
            return match chosen.one_or_many() {
                [Value::Element(only)] => Ok(only.clone()),
                _ => {
                    let finding = Diagnostic::error(
                        "reference.element",
                        format!("`{who}` is not one element"),
                    );
                    Err(finding.hint("choose one for it, or name an element by its id"))
                }
            };
        }
        elements()
            .find(|element| element.id() == who)
            .cloned()
            .ok_or_else(|| {
                let message =
                    format!("`{who}` is not `self`, a choice of the action, or an element");
                let known = self
                    .choices
                    .keys()
                    .map(String::as_str)
                    .chain(elements().map(Element::id));
                Diagnostic::error("reference.element", message)
                    .suggest(who, [SELF].into_iter().chain(known))
            })
    }

    /// What to read if the query does not say: for each element that has changed, its health and
    /// whether it is defeated, and then the fields that were written.
    pub fn watch_changes(&self, parts: &BTreeSet<Part>, reader: &mut Reader<'_>) -> Vec<Watched> {
        let written = parts.iter().filter_map(|part| match *part {
            Part::Stored(field) => Some(field),
            _ => None,
        });
        let mut fields = indexmap::IndexSet::new();
        for Field { element, .. } in written.clone() {
            let combat = reader.framework_of(element).combat.as_ref();
            let keys = ["health", "defeated"]
                .into_iter()
                .filter_map(|role| combat?.named(role));
            fields.extend(keys.map(|key| (element, key)));
        }
        fields.extend(written.map(|field| {
            (
                field.element,
                reader.store.record(field.element).key(field.slot),
            )
        }));
        let watch = |(element, key): (usize, &str)| Watched {
            name: format!("{}.{key}", self.name_of(element, reader)),
            element: reader.handle(element).clone(),
            key: key.to_owned(),
            unremarkable: reader.read(reader.handle(element), key).ok(),
        };
        fields.into_iter().take(MOST_UNNAMED).map(watch).collect()
    }

    fn name_of(&self, index: usize, reader: &Reader<'_>) -> String {
        let element = reader.handle(index);
        if *element == self.actor {
            return SELF.to_owned();
        }
        let is_it = |chosen: &Value| matches!(chosen.one_or_many(), [Value::Element(only)] if only == element);
        if let Some((key, _)) = self.choices.iter().find(|(_, chosen)| is_it(chosen)) {
            return key.clone();
        }
        match reader.owner_of(index) {
            Some((owner, _)) => format!("{}.{}", self.name_of(owner.index(), reader), element.id()),
            None => element.id().to_owned(),
        }
    }
}
