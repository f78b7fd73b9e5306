//! Finding elements, presets and rows.

use super::reader::{Caller, Reader};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::OWNER;
use crate::engine::runtime::cache::Dependency;
use crate::engine::state::{Origin, Record};
use crate::value::{Element, Value};

impl<'a> Reader<'a> {
    /// Says which elements a look-up may find. A constructor runs again whenever a world is opened,
    /// and presets belong to all worlds, so both see only presets.
    fn visibility(&mut self, framework: &str) -> Result<fn(&&Record) -> bool> {
        let (framework, _) = self.rules.framework(framework)?;
        let constructed = match self.caller {
            Caller::Constructor { origin, .. } => Some(origin),
            Caller::Anyone | Caller::Check => None,
        };
        if constructed == Some(Origin::Content) {
            let message = "a preset's constructor cannot look up elements, because the presets \
                           are still being made";
            let finding = Diagnostic::error("script.impure", message);
            return Err(finding.hint("do it in a ledger function").into());
        }
        let innermost = self.cache.evaluating().last();
        let is_for_preset =
            innermost.is_some_and(|reader| reader.field().element < self.store.content_len());
        if is_for_preset || constructed.is_some() {
            return Ok(|record| record.origin == Origin::Content);
        }
        self.depend(Dependency::Members(framework));
        Ok(|record| !record.deleted)
    }

    pub fn find(&mut self, framework: &str, id: &str) -> Result<Option<Element>> {
        let is_visible = self.visibility(framework)?;
        let found = self.store.find(framework, id).filter(is_visible);
        Ok(found.map(|record| record.element.clone()))
    }

    /// A framework's presets, and then its living elements.
    pub fn all(&mut self, framework: &str) -> Result<Value> {
        let is_visible = self.visibility(framework)?;
        let visible = self.store.all(framework).into_iter().filter(is_visible);
        Ok(visible.map(|record| record.element.clone()).collect())
    }

    pub(super) fn unknown_element(&self, framework: &str, id: &str) -> Diagnostic {
        let known = self.store.all(framework);
        let message = format!("there is no {framework} `{id}`");
        Diagnostic::error("reference.element", message)
            .suggest(id, known.iter().map(|record| record.element.id()))
    }

    /// A preset as a script names it: the element, or its id.
    pub fn preset(&self, framework: &str, named: &Value) -> Result<Element, Diagnostic> {
        let id = match named {
            Value::Element(element) if element.framework() == framework => element.id(),
            Value::Text(id) => id,
            other => {
                let message = format!("expected a {framework} or its id, found {}", other.quoted());
                return Err(Diagnostic::error("input.type", message));
            }
        };
        self.rules.framework(framework)?.1.require_preset(id)?;
        match self.store.find(framework, id) {
            Some(record) => Ok(record.element.clone()),
            None => Err(self.unknown_element(framework, id)),
        }
    }

    /// The owner and the key of its row list, if the element at an index is a row.
    pub fn owner_of(&self, row: usize) -> Option<(Element, String)> {
        let (_, key) = self.framework_of(row).row_of.as_ref()?;
        let owner = self.store.record(row).value(OWNER).as_element()?;
        Some((owner.clone(), key.clone()))
    }

    /// The same for an element that must be a row.
    pub fn require_row(&self, row: &Element) -> Result<(Element, String), Diagnostic> {
        let (index, _) = self.open(row)?;
        self.owner_of(index).ok_or_else(|| {
            Diagnostic::error("script.arguments", format!("`{}` is no row", row.id()))
        })
    }

    /// The row with an id, among those of an owner.
    pub fn row_named(&self, owner: &Element, id: &str) -> Result<Element> {
        let (index, framework) = self.open(owner)?;
        let record = self.store.record(index);
        let row_lists = framework.lists.iter().filter(|(_, list)| list.is_rows());
        let rows = row_lists.flat_map(|(key, _)| record.value(key).elements());
        if let Some(row) = rows.clone().find(|row| row.id() == id) {
            return Ok(row.clone());
        }
        let message = format!("`{}` has no row `{id}`", owner.id());
        let reason = Diagnostic::error("NOT_IN_LIST", message).suggest(id, rows.map(Element::id));
        Err(Error::refused(vec![reason]))
    }

    /// The first row that has a value in a column.
    pub fn find_row(
        &mut self,
        owner: &Element,
        key: &str,
        column: &str,
        wanted: &Value,
    ) -> Result<Option<Element>> {
        self.open(owner)?.1.row_list(key)?;
        for row in self.read(owner, key)?.elements() {
            if self.read(row, column)?.same_as(wanted) {
                return Ok(Some(row.clone()));
            }
        }
        Ok(None)
    }
}
