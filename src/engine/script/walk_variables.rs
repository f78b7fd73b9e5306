//! The part of the walk that notes where each variable's value comes from.

use rhai::{Expr, Position, ScriptFuncDef};

use super::closures::closure;
use super::outline::{Path, Source};
use super::walk::{Closure, Walker};

impl Walker<'_> {
    /// Notes that a variable gets a value, from a path or from anywhere.
    pub(super) fn bind(
        &mut self,
        name: &str,
        position: Position,
        path: Option<Path>,
        is_entry: bool,
    ) {
        let Some(definition) = self.definition_at(position) else {
            return;
        };
        let source = path.map(|path| Source { path, is_entry });
        let variables = &mut self.facts.outline.definitions[definition].variables;
        let is_same = |a: &Source, b: &Source| a.is_entry == b.is_entry && a.path.same_as(&b.path);
        let source = match variables.get(name) {
            Some(earlier) => {
                source.filter(|new| earlier.as_ref().is_some_and(|old| is_same(old, new)))
            }
            None => source,
        };
        variables.insert(name.to_owned(), source);
    }

    pub(super) fn bind_closure_parameters(&mut self, function: &ScriptFuncDef) {
        let Some(mut closure) = self.closures.remove(function.name.as_str()) else {
            return;
        };
        for name in function.params.iter().skip(closure.captured) {
            self.bind(
                name,
                function.body.start_position(),
                closure.list.take(),
                true,
            );
        }
    }

    /// `list` is the one whose entries a method gives to the closure.
    pub(super) fn note_closure(&mut self, expression: &Expr, list: Option<Path>) {
        if let Some((name, captured)) = closure(expression) {
            self.closures.entry(name).or_insert(Closure {
                captured: captured.len(),
                list,
            });
        }
    }
}
