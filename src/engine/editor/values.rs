//! What a field, an argument or a column can hold.

use super::calls::split_primitive;
use super::document::Document;
use super::index::Index;
use super::names::{Meaning, Scope, Symbol, Trust};
use crate::engine::framework::function_name;
use crate::engine::runtime::Parameter;

impl Index {
    /// The frameworks of the elements that a list holds, or that an action's choice offers.
    pub(super) fn held_by(&self, scope: &Scope, key: &str) -> Vec<usize> {
        match scope {
            &(Scope::Fields(index) | Scope::Lists(index) | Scope::RowLists(index)) => {
                let list = self.framework(index).lists.get(key);
                self.frameworks_named(list.map(|list| list.of.as_str()))
            }
            Scope::Arguments(index, id) => {
                match self
                    .action(*index, id.as_deref())
                    .and_then(|it| it.choose.get(key))
                {
                    Some(choice) if choice.combatant => {
                        self.frameworks_where(|it| it.combat.is_some())
                    }
                    Some(choice) => {
                        self.frameworks_named(self.framework(*index).offered_by(choice))
                    }
                    None => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn held_by_any(&self, holder: &Meaning, key: &str) -> Vec<usize> {
        let held = holder
            .scopes
            .iter()
            .flat_map(|scope| self.held_by(scope, key));
        held.collect()
    }

    /// What a text means that is the value of a field, an argument or a column.
    pub(super) fn values_of(&self, holder: &Meaning, key: &str) -> Meaning {
        let mut scopes = Vec::new();
        for scope in &holder.scopes {
            scopes.extend(self.held_by(scope, key).into_iter().map(Scope::Presets));
            let symbol = Symbol::new(scope.clone(), key);
            let Some(input) = self.input(&symbol) else {
                continue;
            };
            if let Some(source) = input.options_from() {
                scopes.extend(self.keys_of_table(source));
            } else if let Some(holders) = self.modified_by(&symbol) {
                scopes.extend(holders.iter().copied().map(Scope::Modifiers));
            } else if input.options.is_some() {
                scopes.push(Scope::Options(Box::new(symbol)));
            }
        }
        match scopes.is_empty() {
            true => Meaning::UNKNOWN,
            false => Meaning::any_of(scopes).at_most(holder.trust),
        }
    }

    /// For a place that takes a preset, where only a run could tell of which framework.
    pub(super) fn any_preset(&self) -> Meaning {
        Meaning::in_each(&self.all_frameworks(), Scope::Presets).at_most(Trust::Likely)
    }

    /// The presets of the framework with this id, or the rows of the catalogue.
    pub(super) fn keys_of_table(&self, id: &str) -> Option<Scope> {
        let rules = self.rules();
        let rows = rules.catalogues.get_index_of(id).map(Scope::Rows);
        rows.or_else(|| rules.frameworks.get_index_of(id).map(Scope::Presets))
    }

    /// The frameworks whose modifier an input names, if it is an effect's `target`.
    fn modified_by(&self, input: &Symbol) -> Option<&[usize]> {
        let (Scope::Fields(index) | Scope::Inputs(index)) = input.scope else {
            return None;
        };
        let framework = self.framework(index);
        let mut targets = framework.effect_inputs.iter().map(|it| &it.target);
        targets
            .any(|it| *it == input.name)
            .then_some(&framework.holders)
    }

    /// The framework whose fields an argument names, because its action has a call such as
    /// `element.stored(self, args.trait)`.
    pub(super) fn framework_keyed_by(&self, argument: &Symbol) -> Option<usize> {
        let Scope::Arguments(index, Some(id)) = &argument.scope else {
            return None;
        };
        let takes_key = |it: &[Parameter]| {
            matches!(
                it,
                [
                    Parameter::Subject,
                    Parameter::Key | Parameter::WrittenKey,
                    ..
                ]
            )
        };
        let primitives = self
            .rules()
            .primitives
            .iter()
            .filter(|it| takes_key(&it.parameters));
        let is_keyed = |script: &Document| {
            let script = script.script();
            let function = script.function(&function_name(id))?;
            let [element, arguments] = &function.parameters[..] else {
                return None;
            };
            let wanted = [element, ",", arguments, ".", &argument.name];
            let mut calls = primitives
                .clone()
                .flat_map(|it| script.calls(split_primitive(&it.name).1));
            calls
                .find(|call| {
                    function.tokens.contains(call)
                        && (0..5).all(|at| script.tokens.code(**call + 2 + at) == wanted[at])
                        && matches!(script.tokens.code(**call + 7), "," | ")")
                })
                .map(drop)
        };
        self.scripts_of(*index).find_map(is_keyed).map(|()| *index)
    }
}
