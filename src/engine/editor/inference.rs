//! What an expression in a script gives, as far as the text shows.

use std::cell::Cell;

use super::calls::Callee;
use super::document::Document;
use super::index::Index;
use super::names::{Meaning, Scope, Trust};
use super::syntax::{Function, Origin};
use super::types::Type;
use crate::engine::framework::{Choice, OWNER};
use crate::source::FileKind;

/// Expressions lead to each other, also in circles, so one question may look at only so many.
const MOST_STEPS: u32 = 400;
const DEEPEST: u32 = 24;

/// Methods of a list that give a list of the same items, and those that give one of them.
const PART_OF_LIST: [&str; 6] = ["filter", "extract", "drain", "retain", "split", "chop"];
const ITEM_OF_LIST: [&str; 5] = ["find", "get", "pop", "shift", "remove"];

impl Index {
    /// `last` is the expression's last token.
    pub(super) fn type_of(&self, script: &Document, last: usize) -> Type {
        let inference = Inference {
            index: self,
            steps: &Cell::new(0),
            depth: 0,
        };
        inference.expression(script, last)
    }
}

#[derive(Clone, Copy)]
struct Inference<'a> {
    index: &'a Index,
    steps: &'a Cell<u32>,
    depth: u32,
}

impl Inference<'_> {
    fn is_spent(self) -> bool {
        self.steps.get() > MOST_STEPS || self.depth > DEEPEST
    }

    fn expression(mut self, document: &Document, last: usize) -> Type {
        self.steps.set(self.steps.get() + 1);
        self.depth += 1;
        if self.is_spent() {
            return Type::Unknown;
        }
        let tokens = &document.script().tokens;
        if let Some(word) = tokens.word(last) {
            return match tokens.follows_dot(last) {
                true => self.member(self.expression(document, last.wrapping_sub(2)), word),
                false => self.variable(document, last),
            };
        }
        let Some(open) = tokens.partner(last).filter(|&open| open < last) else {
            return Type::Unknown;
        };
        let before = open.wrapping_sub(1);
        let is_after_value = tokens
            .word(before)
            .is_some_and(|it| !matches!(it, "in" | "return" | "if"))
            || matches!(tokens.code(before), ")" | "]");
        match tokens.code(open) {
            "(" if is_after_value => self.call(document, before),
            "(" => self.expression(document, last - 1),
            "[" | "?[" if is_after_value => {
                match (self.expression(document, before), tokens.literal(open + 1)) {
                    (keyed, Some(key)) if last == open + 2 => self.member(keyed, key),
                    (list, _) => list.item(),
                }
            }
            "[" => {
                let items = tokens.items(open).into_iter();
                Type::union_of(items.map(|item| self.expression(document, item.end - 1))).list()
            }
            "{" => {
                let tail = self.expression(document, last - 1);
                match tokens.code(before) {
                    "else" => tail.union(self.expression(document, before.wrapping_sub(1))),
                    _ => tail,
                }
            }
            _ => Type::Unknown,
        }
    }

    fn variable(self, document: &Document, token: usize) -> Type {
        let script = document.script();
        let name = script.tokens.text(token);
        let Some(binding) = script.bindings.find(name, token) else {
            return Type::Unknown;
        };
        let inferred = match binding.origin {
            Origin::Value(last) => self.expression(document, last),
            Origin::Item(last) => self.expression(document, last).item(),
            Origin::Parameter(position) => {
                let function = script.function_around(binding.name);
                function.map_or(Type::Unknown, |it| self.parameter(document, it, position))
            }
            Origin::Unknown => Type::Unknown,
        };
        let inferred = inferred.or_else(|| match name {
            "self" => Type::element(&self.index.all_frameworks()).at_most(Trust::Likely),
            _ => self.index.type_named(name),
        });
        match script.bindings.is_reassigned(name) {
            true => inferred.at_most(Trust::Likely),
            false => inferred,
        }
    }

    /// A parameter has what its function's caller passes: the engine, a plugin, or other scripts.
    fn parameter(self, document: &Document, function: &Function, position: usize) -> Type {
        let owners = self.index.owners(document.path());
        let is_self = function
            .parameters
            .get(position)
            .is_some_and(|it| it == "self");
        self.passed_by_engine(document, function, position, &owners)
            .or_else(|| self.passed_by_plugin(document, function, position))
            .or_else(|| self.passed_by_scripts(document, function, position))
            .or_else(|| Type::element(if is_self { &owners } else { &[] }))
    }

    /// `owners` are the frameworks that name the script.
    fn passed_by_engine(
        self,
        document: &Document,
        function: &Function,
        position: usize,
        owners: &[usize],
    ) -> Type {
        if owners.is_empty() || function.is_private {
            return Type::Unknown;
        }
        let (index, siblings) = (self.index, &document.script().functions);
        let arguments = owners.iter().filter_map(|&owner| {
            let id = index.action_run_by(owner, siblings, function)?;
            Some(Scope::Arguments(owner, Some(id.clone())))
        });
        let arguments: Vec<Scope> = arguments.collect();
        let is_action = !arguments.is_empty();
        let is_handler = owners
            .iter()
            .any(|&owner| index.is_handler(owner, function));
        let is_last = position + 1 == function.parameters.len();
        match position {
            0 if function.is_constructor() => Type::Keyed(Meaning::in_each(owners, Scope::Inputs)),
            0 if is_handler || is_action => Type::element(owners),
            1 if is_handler => Type::Event(owners.to_vec()),
            1 if is_action => Type::Keyed(Meaning::any_of(arguments)),
            _ if is_last && function.ends_in_self() => Type::element(owners),
            _ => Type::Unknown,
        }
    }

    fn passed_by_plugin(self, document: &Document, function: &Function, position: usize) -> Type {
        for plugin in &self.index.project.0.extensions {
            let keys = plugin
                .hooks
                .keys_passed(document.path(), &function.name, position);
            if !keys.is_empty() {
                return Type::Keyed(Meaning::of(Scope::Words(keys)));
            }
        }
        Type::Unknown
    }

    fn passed_by_scripts(self, home: &Document, function: &Function, position: usize) -> Type {
        let others = self
            .index
            .documents_of(FileKind::Script)
            .filter(|it| it.path() != home.path());
        let mut passed = Vec::new();
        for caller in [home].into_iter().chain(others) {
            for &call in caller.script().calls(&function.name) {
                if self.is_spent() {
                    return Type::union_of(passed.into_iter()).at_most(Trust::Likely);
                }
                let Callee::Function(file, called) = self.index.callee(caller, call) else {
                    continue;
                };
                let arguments = caller.script().tokens.items(call + 1);
                if file.path() == home.path()
                    && called.parameters == function.parameters
                    && let Some(argument) = arguments.get(position)
                {
                    passed.push(self.expression(caller, argument.end - 1));
                }
            }
        }
        Type::union_of(passed.into_iter())
    }

    fn member(self, of: Type, key: &str) -> Type {
        let index = self.index;
        match of {
            Type::Keyed(keys) => {
                let having = keys
                    .scopes
                    .iter()
                    .filter(|it| !index.symbols(it, key).is_empty());
                Type::union_of(having.map(|scope| self.value_in(scope, key))).at_most(keys.trust)
            }
            Type::Event(mut owners) if key == "holder" => {
                let holders = owners
                    .iter()
                    .flat_map(|&it| index.framework(it).holders.clone());
                let holders: Vec<usize> = holders.collect();
                if !holders.is_empty() {
                    owners = holders;
                }
                Type::element(&owners).at_most(Trust::Likely)
            }
            _ => Type::Unknown,
        }
    }

    fn value_in(self, scope: &Scope, key: &str) -> Type {
        let index = self.index;
        let held = Type::element(&index.held_by(scope, key));
        match scope {
            Scope::Arguments(owner, id) => {
                let choice = index
                    .action(*owner, id.as_deref())
                    .and_then(|it| it.choose.get(key));
                if choice.is_some_and(Choice::takes_several) {
                    held.list()
                } else {
                    held
                }
            }
            &Scope::Fields(owner) => {
                let framework = index.framework(owner);
                match &framework.row_of {
                    _ if framework.lists.contains_key(key) => held.list(),
                    Some((id, _)) if key == OWNER => {
                        Type::element(&index.frameworks_named(Some(id)))
                    }
                    _ => {
                        let mut scripts = index.scripts_of(owner);
                        let rule = scripts.find_map(|it| Some((it, it.script().function(key)?)));
                        rule.map_or(Type::Unknown, |(script, function)| {
                            self.result(script, function)
                                .or_else(|| index.type_named(key))
                        })
                    }
                }
            }
            _ => Type::Unknown,
        }
    }

    fn result(self, document: &Document, function: &Function) -> Type {
        let tokens = &document.script().tokens;
        let tail = function
            .body
            .map(|body| self.expression(document, tokens.end_of(body)));
        let may_leave_early = function
            .tokens
            .clone()
            .any(|it| tokens.code(it) == "return");
        let trust = if may_leave_early {
            Trust::Likely
        } else {
            Trust::Sure
        };
        tail.unwrap_or(Type::Unknown).at_most(trust)
    }

    fn call(self, document: &Document, name: usize) -> Type {
        let tokens = &document.script().tokens;
        match self.index.callee(document, name) {
            Callee::Function(home, function) => self.result(home, function),
            Callee::Primitive(primitive) => self.primitive(document, name, primitive),
            Callee::Unknown if tokens.follows_dot(name) => {
                let receiver = || self.expression(document, name.wrapping_sub(2));
                match tokens.text(name) {
                    method if PART_OF_LIST.contains(&method) => receiver().item().list(),
                    method if ITEM_OF_LIST.contains(&method) => receiver().item(),
                    _ => Type::Unknown,
                }
            }
            Callee::Unknown => Type::Unknown,
        }
    }

    fn primitive(self, document: &Document, call: usize, name: &str) -> Type {
        let (index, script) = (self.index, document.script());
        let literal = |position| script.literal_argument(call, position);
        let named = || Type::element(&index.frameworks_named(literal(0)));
        let row = || {
            let catalogue = literal(0).and_then(|id| index.rules().catalogues.get_index_of(id));
            catalogue.map_or(Type::Unknown, |it| {
                Type::Keyed(Meaning::of(Scope::Columns(it)))
            })
        };
        let field = || match (script.tokens.items(call + 1).first(), literal(1)) {
            (Some(subject), Some(key)) => {
                self.member(self.expression(document, subject.end - 1), key)
            }
            _ => Type::Unknown,
        };
        let combatant = || Type::element(&index.frameworks_where(|it| it.combat.is_some()));
        match name {
            "element.find" | "element.create" => named(),
            "element.all" => named().list(),
            "element.var" | "list.items" => field(),
            "row.add" | "row.find" => field().item(),
            "catalogue.get" => row(),
            "catalogue.rows" => row().list(),
            "combat.current" => combatant(),
            "combat.order" => combatant().list(),
            // A plugin's primitive is often named for what it gives, as in `harbour.ships_at`.
            _ => index.type_named(
                script
                    .tokens
                    .text(call)
                    .split('_')
                    .next()
                    .unwrap_or_default(),
            ),
        }
    }
}
