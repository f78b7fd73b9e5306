//! What a list holds, and what it may hold.

use super::distinct::DistinctValues;
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::List;
use crate::value::{Element, Value};

/// Where an entry is, when its list's rules are held against it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is about to be added.
    Outside,
    /// It has just been added.
    Added,
    /// It was in the list before.
    Changed,
}

impl<'a> Reader<'a> {
    fn list(&self, holder: &Element, key: &str) -> Result<&'a List, Diagnostic> {
        self.open(holder)?.1.list(key)
    }

    pub fn entries(&mut self, holder: &Element, key: &str) -> Result<Value> {
        self.list(holder, key)?;
        self.read(holder, key)
    }

    /// An entry as a script names it: the element, or its id.
    pub fn entry(&mut self, holder: &Element, key: &str, named: &Value) -> Result<Element> {
        let framework = &self.list(holder, key)?.of;
        match named {
            Value::Element(element) => Ok(element.clone()),
            Value::Text(id) => self
                .find(framework, id)?
                .ok_or_else(|| self.unknown_element(framework, id).into()),
            other => {
                let kind = other.kind();
                let message = format!("a list's entry is an element or its id, not {kind}");
                Err(Diagnostic::error("script.arguments", message).into())
            }
        }
    }

    /// Whether a list holds an entry, which is given as the element or its id.
    pub fn has_named(&mut self, holder: &Element, key: &str, named: &Value) -> Result<bool> {
        let held = self.rules.frameworks.get(&self.list(holder, key)?.of);
        // A preset always exists, so it needs no look-up.
        if let Some(id) = named.as_text()
            && held.is_some_and(|framework| framework.preset(id).is_some())
        {
            let entries = self.read(holder, key)?;
            self.charge(entries.items().len() / 16)?;
            return Ok(entries.elements().any(|entry| entry.id() == id));
        }
        let entry = self.entry(holder, key, named)?;
        self.has_entry(holder, key, &entry)
    }

    pub fn has_entry(&mut self, holder: &Element, key: &str, entry: &Element) -> Result<bool> {
        let entries = self.entries(holder, key)?;
        self.charge(entries.items().len() / 16)?;
        Ok(entries.elements().any(|held| held == entry))
    }

    /// Why a list cannot have an entry beside the others. `known` lasts from one call to the next.
    pub fn reason_not_to_hold(
        &mut self,
        holder: &Element,
        key: &str,
        entry: &Element,
        standing: Standing,
        known: &mut DistinctValues,
    ) -> Result<Option<Diagnostic>> {
        let list = self.list(holder, key)?;
        let title = list.label.as_deref().unwrap_or(key);
        self.store.living(entry)?;
        let reason = |code, message: String| Ok(Some(Diagnostic::error(code, message)));
        if entry.framework() != list.of {
            let (name, wanted, found) = (self.name_of(entry)?, &list.of, entry.framework());
            let message =
                format!("{title} holds elements of `{wanted}`, and {name} is of `{found}`");
            return reason("WRONG_KIND", message);
        }
        let entries = self.read(holder, key)?;
        let is_held = standing != Standing::Outside;
        let others = || {
            entries
                .elements()
                .filter(|other| !is_held || *other != entry)
        };
        if let Some(field) = &list.distinct_by {
            let value = self.read(entry, field)?;
            let may_repeat =
                self.most_with_value(known, (holder, key), field, &value)? > usize::from(is_held);
            for other in others().take_while(|_| may_repeat) {
                if self.read(other, field)?.same_as(&value) {
                    let value = value.quoted();
                    let message = format!("{title} already has an entry whose {field} is {value}");
                    return reason("SAME_NAME", message);
                }
            }
        }
        for cap in &list.caps {
            let mut falls_under_cap = |entry| -> Result<bool> {
                let unmet = self.unmet(&cap.filter, entry, holder, &list.location)?;
                Ok(unmet.is_none())
            };
            if !falls_under_cap(entry)? {
                continue;
            }
            let mut count = 0;
            for other in others() {
                count += u64::from(falls_under_cap(other)?);
            }
            if count >= cap.max {
                let kind = cap.label.as_deref().unwrap_or("this kind");
                let (name, max) = (self.name_of(entry)?, cap.max);
                let message =
                    format!("{title} has no room for {name}: the cap for {kind} is {max}");
                return reason("LIST_CAP", message);
            }
        }
        let length = (entries.items().len() + usize::from(!is_held)) as u64;
        match list.max {
            Some(max) if standing != Standing::Changed && length > max => reason(
                "LIST_FULL",
                format!("{title} is full: it holds {max} at most"),
            ),
            _ => Ok(None),
        }
    }

    /// Why a row breaks the rules of its list or of a pool. `column` is the one that has changed,
    /// or `None` for a new row. A row that is gone breaks none.
    pub fn row_problem(
        &mut self,
        row: &Element,
        column: Option<&str>,
        known: &mut DistinctValues,
    ) -> Result<Option<Diagnostic>> {
        let Ok((owner, key)) = self.require_row(row) else {
            return Ok(None);
        };
        let standing = if column.is_some() {
            Standing::Changed
        } else {
            Standing::Added
        };
        match self.reason_not_to_hold(&owner, &key, row, standing, known)? {
            None => self.outside_pool(owner.index(), &key, self.open(row)?.0, column),
            reason => Ok(reason),
        }
    }
}

pub fn not_in_list(key: &str, id: &str) -> Diagnostic {
    Diagnostic::error("NOT_IN_LIST", format!("`{id}` is not in the list `{key}`"))
}
