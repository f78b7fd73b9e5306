//! What a script's function is to a framework: an action, a handler, a field or a helper.

use super::document::Document;
use super::index::Index;
use super::names::Scope;
use super::syntax::Function;

impl Index {
    /// A function is an action or a field of each framework that names its script, or else only itself.
    pub(super) fn scopes_of_function(&self, script: &Document, function: &Function) -> Vec<Scope> {
        let siblings = &script.script().functions;
        let role = |index: usize| match self.action_run_by(index, siblings, function) {
            Some(_) => Some(Scope::Actions(index)),
            None => self
                .derives(index, siblings, function)
                .then_some(Scope::Fields(index)),
        };
        let mut scopes: Vec<Scope> = self
            .owners(script.path())
            .into_iter()
            .filter_map(role)
            .collect();
        if scopes.is_empty() {
            scopes.push(Scope::Functions(script.path().to_owned()));
        }
        scopes
    }

    /// The id of the action that a function carries out. Beside `name(self, args)`, `name(self)` is a
    /// ledger function.
    pub(super) fn action_run_by(
        &self,
        index: usize,
        siblings: &[Function],
        function: &Function,
    ) -> Option<&String> {
        let (id, _) = self.framework(index).action_of(&function.name)?;
        let takes_arguments = |it: &Function| it.parameters.len() == 2 && !it.ends_in_self();
        let has_fuller_form = || {
            let mut namesakes = siblings.iter().filter(|it| it.name == function.name);
            namesakes.any(takes_arguments)
        };
        let is_action =
            takes_arguments(function) || (function.parameters.len() < 2 && !has_fuller_form());
        (is_action && !function.is_private).then_some(id)
    }

    pub(super) fn is_handler(&self, index: usize, function: &Function) -> bool {
        let handlers = &self.rules().blueprints[index];
        if handlers.is_read {
            return handlers.handlers.contains_key(&function.name);
        }
        let mut declared = self.framework(index).handlers();
        declared.any(|handler| handler.function == function.name)
    }

    pub(super) fn derives(&self, index: usize, siblings: &[Function], function: &Function) -> bool {
        let framework = self.framework(index);
        function.ends_in_self()
            && !function.is_private
            && !framework.invariants.contains(&function.name)
            && !framework.families.contains_key(&function.name)
            && self.action_run_by(index, siblings, function).is_none()
            && !self.is_handler(index, function)
    }
}
