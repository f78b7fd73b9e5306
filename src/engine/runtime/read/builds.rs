//! Reading an element's levels, picks and derived lists.

use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::ListKind;
use crate::engine::runtime::cache::Dependency;
use crate::engine::state::{Held, Holdings};
use crate::value::{Element, Value};

impl Reader<'_> {
    /// The entries of a `granted` or `picked` list.
    pub(super) fn granted(&mut self, element: usize, list: usize) -> Result<Value> {
        let holdings = self.holdings(element)?;
        let ways = self.ways_into_list(&holdings, element, list);
        let counted = ways.filter(|held| held.counts);
        Ok(counted.map(|held| held.element.clone()).collect())
    }

    /// Each way in which an entry has come into such a list.
    pub fn ways_into_list<'h>(
        &self,
        holdings: &'h Holdings,
        element: usize,
        list: usize,
    ) -> impl Iterator<Item = &'h Held> {
        let declared = &self.framework_of(element).lists[list];
        let into = (declared.kind == ListKind::Picked).then_some(list);
        let held = holdings.held.iter();
        held.filter(move |held| held.into == into && held.element.framework() == declared.of)
    }

    /// The field `levels`.
    pub(super) fn steps(&mut self, element: usize) -> Value {
        self.depend(Dependency::Holdings(element));
        let steps = &self.store.record(element).build.steps;
        steps.iter().cloned().map(Value::Map).collect()
    }

    /// The levels that an element has in a class, which is given as the preset or its id.
    pub fn levels_in(&mut self, element: &Element, class: &Value) -> Result<i64> {
        let (index, framework) = self.open(element)?;
        let Some((_, classes)) = framework.levels()?.class() else {
            let message = format!("the levels of `{}` choose no class", framework.id);
            return Err(Diagnostic::error("reference.levels", message).into());
        };
        for (taken, levels) in &self.holdings(index)?.classes {
            if class.as_element() == Some(taken) || class.as_text() == Some(taken.id()) {
                return Ok(*levels as i64);
            }
        }
        // A known id is the common case, and quicker to tell than to look up.
        let id = class.as_text();
        if id.is_none_or(|id| self.rules.frameworks[classes].preset(id).is_none()) {
            self.preset(classes, class)?;
        }
        Ok(0)
    }

    /// A slot's picks; none if the slot is closed.
    pub fn picks(&mut self, element: &Element, path: &str) -> Result<Value> {
        let (index, _) = self.open(element)?;
        let picks = match self.holdings(index)?.slot(path) {
            Some(_) => self.store.record(index).build.picks(path),
            None => &[],
        };
        Ok(picks.iter().cloned().collect())
    }
}
