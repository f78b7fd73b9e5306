//! The rules of a list: what may be added and what may be removed.

use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::List;
use crate::engine::state::Change;
use crate::value::{Element, Value};

impl<'a> Machine<'a> {
    fn list(&self, holder: &Element, key: &str) -> Result<&'a List, Diagnostic> {
        self.rules.frameworks[self.store.living(holder)?.framework].list(key)
    }

    pub(super) fn entries(&mut self, holder: &Element, key: &str) -> Result<Value> {
        self.list(holder, key)?;
        self.read(holder, key)
    }

    /// An entry as a script names it: the element, or its id.
    pub(super) fn entry(&mut self, holder: &Element, key: &str, named: &Value) -> Result<Element> {
        let of = &self.list(holder, key)?.of;
        match named {
            Value::Element(element) => Ok(element.clone()),
            Value::Text(id) => self
                .find(of, id)?
                .ok_or_else(|| self.unknown_element(of, id).into()),
            other => Err(Diagnostic::error(
                "script.arguments",
                format!(
                    "a list's entry is an element or its id, not {}",
                    other.kind()
                ),
            )
            .into()),
        }
    }

    /// `named` is the element or its id.
    pub(super) fn has_named(&mut self, holder: &Element, key: &str, named: &Value) -> Result<bool> {
        // A preset always exists, so it needs no look-up.
        let of = self.rules.frameworks.get(&self.list(holder, key)?.of);
        let Some(id) = named
            .as_text()
            .filter(|id| of.is_some_and(|of| of.preset(id).is_some()))
        else {
            return self
                .entry(holder, key, named)
                .and_then(|entry| self.has_entry(holder, key, &entry));
        };
        let entries = self.read(holder, key)?;
        self.meter.charge(entries.items().len() / 16)?;
        Ok(entries
            .items()
            .iter()
            .any(|held| held.as_element().is_some_and(|held| held.id() == id)))
    }

    pub(super) fn has_entry(
        &mut self,
        holder: &Element,
        key: &str,
        entry: &Element,
    ) -> Result<bool> {
        let entries = self.entries(holder, key)?;
        self.meter.charge(entries.items().len() / 16)?;
        Ok(entries
            .items()
            .iter()
            .any(|held| held.as_element() == Some(entry)))
    }

    pub(super) fn add_entry(&mut self, holder: &Element, key: &str, entry: Element) -> Result<()> {
        self.list(holder, key)?.require_added(key)?;
        let entries = self.read(holder, key)?;
        self.meter.charge(entries.items().len() / 64)?;
        let held: Vec<&Element> = entries
            .items()
            .iter()
            .filter_map(Value::as_element)
            .collect();
        if let Some(reason) = self.reason_not_to_hold(holder, key, &entry, &held, true)? {
            return Err(Error::refused(vec![reason]));
        }
        self.write(
            holder,
            Change::ListAdd {
                key: key.to_owned(),
                entry,
            },
        )
    }

    /// Why a list cannot have `entry` beside the others that it holds.
    pub(super) fn reason_not_to_hold(
        &mut self,
        holder: &Element,
        key: &str,
        entry: &Element,
        held: &[&Element],
        is_new: bool,
    ) -> Result<Option<Diagnostic>> {
        let list = self.list(holder, key)?;
        let (title, name) = (
            list.label.as_deref().unwrap_or(key),
            self.store.living(entry)?.name.clone(),
        );
        let refusal = |code, message: String| Ok(Some(Diagnostic::error(code, message)));
        if entry.framework() != list.of {
            return refusal(
                "WRONG_KIND",
                format!(
                    "{title} holds elements of `{}`, and {name} is of `{}`",
                    list.of,
                    entry.framework()
                ),
            );
        }
        if let Some(field) = &list.distinct_by {
            let value = self.read(entry, field)?;
            for other in held {
                if self.read(other, field)?.same_as(&value) {
                    return refusal(
                        "SAME_NAME",
                        format!(
                            "{title} already has an entry whose {field} is {}",
                            value.quoted()
                        ),
                    );
                }
            }
        }
        for cap in &list.caps {
            let mut counts = |entry| {
                self.unmet(&cap.filter, entry, holder, &list.location)
                    .map(|unmet| u64::from(unmet.is_none()))
            };
            if counts(entry)? == 1
                && held.iter().copied().map(counts).sum::<Result<u64>>()? >= cap.max
            {
                let kind = cap.label.as_deref().unwrap_or("this kind");
                return refusal(
                    "LIST_CAP",
                    format!(
                        "{title} has no room for {name}: the cap for {kind} is {}",
                        cap.max
                    ),
                );
            }
        }
        match list.max {
            Some(max) if is_new && held.len() as u64 >= max => refusal(
                "LIST_FULL",
                format!("{title} is full: it holds {max} at most"),
            ),
            _ => Ok(None),
        }
    }

    pub(super) fn remove_entry(
        &mut self,
        holder: &Element,
        key: &str,
        entry: Element,
    ) -> Result<()> {
        self.list(holder, key)?.require_added(key)?;
        if !self.has_entry(holder, key, &entry)? {
            return Err(Error::refused(vec![not_in_list(key, entry.id())]));
        }
        self.write(
            holder,
            Change::ListRemove {
                key: key.to_owned(),
                entry,
            },
        )
    }
}

pub fn not_in_list(key: &str, id: &str) -> Diagnostic {
    Diagnostic::error("NOT_IN_LIST", format!("`{id}` is not in the list `{key}`"))
}
