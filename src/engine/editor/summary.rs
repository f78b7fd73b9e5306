//! A name in a few words, for a list of completions.

use super::calls::split_primitive;
use super::document::Document;
use super::index::Index;
use super::names::{Scope, Symbol};
use super::syntax::Function;
use crate::engine::project::FunctionInfo;

impl Index {
    /// A few words as plain text, such as a field's kind and label.
    pub(super) fn summary(&self, scope: &Scope, name: &str) -> String {
        let kind = self.kind_in_words(scope, name);
        match self.label(scope, name) {
            Some(label) => format!("{kind}: {label}"),
            None => kind,
        }
    }

    fn kind_in_words(&self, scope: &Scope, name: &str) -> String {
        let kind = match scope {
            &(Scope::Fields(of)
            | Scope::Inputs(of)
            | Scope::Modifiers(of)
            | Scope::Lists(of)
            | Scope::RowLists(of)) => {
                return self.kind_of_field(of, name);
            }
            &Scope::Presets(of) => &self.framework(of).id,
            &Scope::Rows(of) => return format!("row of {}", self.rules().catalogues.keys()[of]),
            Scope::Functions(path) => {
                let function = self
                    .document(path)
                    .and_then(|it| it.script().function(name));
                return function.map(Function::heading).unwrap_or_default();
            }
            Scope::Primitives(namespace) => {
                return self
                    .primitives(namespace, name)
                    .next()
                    .map(heading)
                    .unwrap_or_default();
            }
            Scope::Arguments(..) if self.input(&Symbol::new(scope.clone(), name)).is_none() => {
                "choice"
            }
            Scope::Arguments(..) => "parameter",
            Scope::Actions(_) => "action",
            Scope::Columns(_) => "column",
            Scope::Pools(_) => "pool",
            Scope::Frameworks => "framework",
            Scope::Catalogues => "catalogue",
            Scope::Constants(_) => "constant",
            Scope::Events => "event",
            Scope::Refusals => "refusal",
            Scope::Placeholders(_) => "placeholder",
            _ => "",
        };
        kind.to_owned()
    }

    fn kind_of_field(&self, of: usize, key: &str) -> String {
        let framework = self.framework(of);
        let is_derived = || self.rule_for(of, key).is_some();
        let kind = match framework.lists.get(key) {
            Some(list) if list.is_rows() => "row list",
            Some(list) => return format!("list of {}", list.of),
            None if framework.modifiers.contains_key(key) => "modifier",
            None if framework.inputs.contains_key(key) && is_derived() => "input with a rule",
            None if framework.inputs.contains_key(key) => "input",
            None if is_derived() => "derived field",
            None => "stored field",
        };
        kind.to_owned()
    }

    pub(super) fn primitives<'a>(
        &'a self,
        namespace: &'a str,
        name: &'a str,
    ) -> impl Iterator<Item = &'a FunctionInfo> {
        self.functions
            .iter()
            .filter(move |it| split_primitive(&it.name) == (namespace, name))
    }

    /// The function that derives a field, which may be a family's.
    pub(super) fn rule_for(&self, framework: usize, key: &str) -> Option<(&Document, &Function)> {
        let families = self.framework(framework).families.iter();
        let mut having =
            families.filter(|(_, family)| family.members.iter().any(|(it, _)| it == key));
        let name = having.next().map_or(key, |(function, _)| function);
        let rules = self.scripts_of(framework).filter_map(|script| {
            let mut functions = script.script().functions.iter();
            Some((
                script,
                functions.find(|it| it.name == name && it.ends_in_self())?,
            ))
        });
        rules.last()
    }
}

/// Such as `list.add(e, key, entry)`.
pub fn heading(function: &FunctionInfo) -> String {
    format!("{}({})", function.name, function.parameters.join(", "))
}
