//! The names in a script.

use super::arguments;
use super::collector::{Collector, Wanted};
use crate::engine::editor::calls::Callee;
use crate::engine::editor::document::Document;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope, Trust};
use crate::engine::editor::syntax::{Function, Kind, Script};
use crate::engine::editor::types::Type;
use crate::engine::framework::Migration;
use crate::source::FileKind;

pub fn collect(index: &Index, document: &Document, collector: &mut Collector<'_>) {
    let script = document.script();
    let tokens = &script.tokens;
    let candidates: Vec<usize> = match collector.wanted {
        Wanted::At(offset) => {
            let last = tokens.at(offset).into_iter();
            last.flat_map(|last| last.saturating_sub(1)..=last)
                .collect()
        }
        Wanted::Named(_) => (0..tokens.len()).collect(),
        Wanted::Declarations => declarations(script),
    };
    let site = Site { index, document };
    for token in candidates {
        let span = tokens.span(token);
        let is_wanted = match tokens.kind(token) {
            Some(Kind::Word) => collector.looks_at(&span),
            Some(Kind::Text) => collector.looks_in(&span),
            _ => false,
        };
        if !is_wanted {
            continue;
        }
        let extent = match script.function_around(token) {
            Some(it) if it.name_token == token => {
                tokens.span(it.tokens.start).start..tokens.span(it.tokens.end - 1).end
            }
            _ => span.clone(),
        };
        collector.add_within(span, site.meaning(token), extent);
    }
}

fn declarations(script: &Script) -> Vec<usize> {
    let mut tokens: Vec<usize> = script.functions.iter().map(|it| it.name_token).collect();
    tokens.extend(script.constants.iter().chain(&script.constructor_keys));
    tokens.sort_unstable();
    tokens
}

#[derive(Clone, Copy)]
struct Site<'a> {
    index: &'a Index,
    document: &'a Document,
}

impl Site<'_> {
    fn meaning(self, token: usize) -> Meaning {
        let script = self.document.script();
        let is_text = script.tokens.literal(token).is_some();
        let meaning = match script.map_with_key(token) {
            Some(map) => self.key(token, map),
            None if is_text => self.text(token),
            None if script.tokens.follows_dot(token) => self.member(token),
            None => return self.word(token),
        };
        // A migration speaks of the names that its own version had.
        let is_history = meaning.trust != Trust::Sure
            && script
                .function_around(token)
                .is_some_and(|it| self.migrates(it));
        if is_history { Meaning::NONE } else { meaning }
    }

    fn migrates(self, function: &Function) -> bool {
        let frameworks = self.index.rules().frameworks.values();
        let mut parts = frameworks
            .flat_map(|it| it.all_migrations())
            .flat_map(Migration::parts);
        parts.any(|part| part.function.as_ref() == Some(&function.name))
    }

    fn word(self, token: usize) -> Meaning {
        let (index, script) = (self.index, self.document.script());
        let (tokens, path) = (&script.tokens, self.document.path().to_owned());
        let word = tokens.text(token);
        if let Some(function) = script
            .function_around(token)
            .filter(|it| it.name_token == token)
        {
            return Meaning::any_of(index.scopes_of_function(self.document, function)).declaring();
        }
        if tokens.before(token) == "as" || tokens.code(token + 1) == "::" {
            return Meaning::of(Scope::Imports(path));
        }
        if script.constants.binary_search(&token).is_ok() {
            return Meaning::of(Scope::Constants(path)).declaring();
        }
        if tokens.code(token + 1) == "(" {
            return match index.callee(self.document, token) {
                Callee::Function(home, function) => {
                    Meaning::any_of(index.scopes_of_function(home, function))
                }
                Callee::Primitive(_) => Meaning::of(Scope::Primitives(String::new())),
                Callee::Unknown => Meaning::NONE,
            };
        }
        let is_variable =
            tokens.before(token) != "::" && script.bindings.find(word, token).is_some();
        match index.home_of(self.document, token).filter(|_| !is_variable) {
            Some(home) if home.script().has_constant(word) => {
                Meaning::of(Scope::Constants(home.path().to_owned()))
            }
            Some(home) => Meaning::of(Scope::Functions(home.path().to_owned())),
            None => Meaning::NONE,
        }
    }

    fn member(self, token: usize) -> Meaning {
        let tokens = &self.document.script().tokens;
        if let Some(namespace) = self.index.namespace_before(self.document, token) {
            return Meaning::of(Scope::Primitives(namespace.to_owned()));
        }
        if tokens.code(token + 1) == "(" {
            return Meaning::NONE;
        }
        self.key_of(token.wrapping_sub(2))
    }

    /// What a key of the expression that ends at a token means.
    fn key_of(self, last: usize) -> Meaning {
        match self.index.type_of(self.document, last) {
            Type::Keyed(keys) => keys,
            Type::List(_) | Type::Event(_) => Meaning::NONE,
            Type::Unknown => Meaning::in_each(&self.index.all_frameworks(), Scope::Fields)
                .at_most(Trust::Unknown),
        }
    }

    fn key(self, token: usize, map: usize) -> Meaning {
        let script = self.document.script();
        let owners = self.index.owners(self.document.path());
        if script.constructor_keys.binary_search(&token).is_ok() {
            return Meaning::in_each(&owners, Scope::Fields).declaring();
        }
        arguments::key_in(self.index, self.document, map).unwrap_or(Meaning::UNKNOWN)
    }

    fn text(self, token: usize) -> Meaning {
        let tokens = &self.document.script().tokens;
        let earlier = token.wrapping_sub(2);
        let meaning = match (tokens.before(token), tokens.code(token + 1)) {
            ("import", _) => Some(Meaning::of(Scope::Files(FileKind::Script))),
            ("[" | "?[", after) if after != "+" && self.is_value(earlier) => {
                Some(self.key_of(earlier))
            }
            (":", _) if matches!(tokens.text(earlier), "until" | "event") => {
                Some(Meaning::of(Scope::Events))
            }
            (":", _) => {
                let holder = tokens
                    .parent(token)
                    .and_then(|map| arguments::key_in(self.index, self.document, map));
                holder.map(|holder| self.index.values_of(&holder, tokens.text(earlier)))
            }
            ("==" | "!=", _) => self.compared_with(earlier),
            _ => arguments::text_at(self.index, self.document, token),
        };
        meaning.unwrap_or(Meaning::UNKNOWN)
    }

    fn is_value(self, token: usize) -> bool {
        let tokens = &self.document.script().tokens;
        matches!(tokens.code(token), ")" | "]")
            || tokens
                .word(token)
                .is_some_and(|word| !matches!(word, "in" | "return"))
    }

    /// In `args.kind == "fire"` the text is one of the options, and in `element.id(e) == "ward"` a preset.
    fn compared_with(self, last: usize) -> Option<Meaning> {
        let (index, tokens) = (self.index, &self.document.script().tokens);
        if let Some(key) = tokens.word(last).filter(|_| tokens.follows_dot(last)) {
            return Some(index.values_of(&self.key_of(last.wrapping_sub(2)), key));
        }
        let call = tokens.partner(last)?.checked_sub(1)?;
        let Callee::Primitive(name) = index.callee(self.document, call) else {
            return None;
        };
        let (frameworks, trust) = index.type_of(self.document, last - 1).frameworks()?;
        (name == "element.id").then(|| Meaning::in_each(&frameworks, Scope::Presets).at_most(trust))
    }
}
