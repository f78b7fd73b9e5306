//! Which names a scope has, and which thing a name in it means.

use super::calls::split_primitive;
use super::document::Document;
use super::index::Index;
use super::names::{Meaning, Scope, Symbol};
use crate::engine::framework::{Action, Input, events, function_name};
use crate::source::FileKind;
use crate::text::Context;
use crate::value::Values;

fn owned<S: ToString>(names: impl IntoIterator<Item = S>) -> Vec<String> {
    names.into_iter().map(|name| name.to_string()).collect()
}

impl Index {
    /// A name may be there twice.
    pub(super) fn names(&self, scope: &Scope) -> Vec<String> {
        let rules = self.rules();
        let script = |path: &str| self.document(path).map(Document::script);
        match scope {
            Scope::Frameworks => owned(rules.frameworks.keys()),
            &Scope::Fields(index) => owned(self.fields(index, None)),
            &Scope::Inputs(index) => owned(self.framework(index).inputs.keys()),
            &Scope::Modifiers(index) => owned(self.framework(index).modifiers.keys()),
            &Scope::Lists(index) => owned(self.framework(index).lists.keys()),
            &Scope::RowLists(index) => {
                let lists = self.framework(index).lists.iter();
                owned(lists.filter(|(_, list)| list.is_rows()).map(|(key, _)| key))
            }
            &Scope::Actions(index) => owned(self.framework(index).actions.keys()),
            Scope::Arguments(index, id) => {
                let action = self.action(*index, id.as_deref());
                owned(action.into_iter().flat_map(Action::argument_names))
            }
            &Scope::Presets(index) => owned(self.framework(index).content.iter().map(|it| &it.id)),
            &Scope::Pools(index) => owned(self.framework(index).pools.keys()),
            &Scope::FunctionsOf(index) => {
                let functions = self.scripts_of(index).flat_map(|it| &it.script().functions);
                owned(functions.map(|function| &function.name))
            }
            Scope::Functions(path) => {
                let functions = script(path).into_iter().flat_map(|it| &it.functions);
                owned(functions.map(|function| &function.name))
            }
            Scope::Constants(path) => script(path).map_or_else(Vec::new, |script| {
                owned(script.constants.iter().map(|&it| script.tokens.text(it)))
            }),
            Scope::Imports(path) => {
                let imports = script(path).into_iter().flat_map(|it| &it.imports);
                owned(imports.map(|(alias, _)| alias))
            }
            Scope::Placeholders(path) => self.placeholders(path),
            Scope::Catalogues => owned(rules.catalogues.keys()),
            &Scope::Columns(index) => owned(rules.catalogues[index].columns.keys()),
            &Scope::Rows(index) => owned(rules.catalogues[index].keys()),
            Scope::Options(of) => {
                let input = self.input(of).and_then(|input| input.options.as_ref());
                owned(input.into_iter().flatten().filter_map(|it| it.as_text()))
            }
            Scope::Events => self.events(),
            Scope::Refusals => self.texts_passed_to("refuse", 0),
            &Scope::Files(kind) => owned(self.documents_of(kind).map(Document::path)),
            Scope::Primitives(namespace) => {
                let names = self.functions.iter().map(|it| split_primitive(&it.name));
                owned(
                    names
                        .filter(|(word, _)| word == namespace)
                        .map(|(_, name)| name),
                )
            }
            Scope::Words(words) => words.clone(),
            Scope::Dice | Scope::Scenarios => Vec::new(),
        }
    }

    /// Those of the last load, and those that its scripts have got since. With `only`, it spends no time
    /// on telling what other functions are.
    fn fields<'a>(&'a self, index: usize, only: Option<&'a str>) -> impl Iterator<Item = &'a str> {
        let loaded = self.rules().blueprints[index].shape.fields.keys();
        let families = self.framework(index).families.values();
        let of_families = families.flat_map(|family| family.members.iter().map(|(key, _)| key));
        let typed = self
            .scripts_of(index)
            .map(Document::script)
            .flat_map(move |script| {
                let wanted = script
                    .functions
                    .iter()
                    .filter(move |it| only.is_none_or(|key| key == it.name));
                let derived = wanted.filter(move |it| self.derives(index, &script.functions, it));
                let stored = script
                    .constructor_keys
                    .iter()
                    .map(|&it| script.tokens.text(it));
                derived.map(|function| function.name.as_str()).chain(stored)
            });
        loaded.chain(of_families).map(String::as_str).chain(typed)
    }

    fn has_field(&self, index: usize, key: &str) -> bool {
        self.rules().blueprints[index]
            .shape
            .fields
            .contains_key(key)
            || self.fields(index, Some(key)).any(|known| known == key)
    }

    /// All that a name can mean at a place.
    pub(super) fn resolve(&self, meaning: &Meaning, name: &str) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for scope in &meaning.scopes {
            symbols.extend(self.symbols(scope, name));
        }
        symbols.sort();
        symbols.dedup();
        symbols
    }

    pub(super) fn symbols(&self, scope: &Scope, name: &str) -> Vec<Symbol> {
        let itself =
            |is_there: bool| Vec::from_iter(is_there.then(|| Symbol::new(scope.clone(), name)));
        match scope {
            &Scope::Fields(index) => itself(self.has_field(index, name)),
            &(Scope::Inputs(index) | Scope::Lists(index) | Scope::RowLists(index)) => {
                self.symbols(&Scope::Fields(index), name)
            }
            &Scope::Modifiers(index) => {
                let mut modifiers = self.framework(index).modifiers.iter();
                let found = modifiers.find(|(id, modifier)| *id == name || modifier.label == name);
                Vec::from_iter(found.map(|(id, _)| Symbol::new(Scope::Fields(index), id)))
            }
            &Scope::Actions(index) => {
                let found = self.framework(index).action_of(name);
                Vec::from_iter(found.map(|(id, _)| Symbol::new(scope.clone(), id)))
            }
            &Scope::Presets(index) => itself(self.framework(index).preset(name).is_some()),
            &Scope::FunctionsOf(index) => {
                let scopes = self
                    .scripts_of(index)
                    .map(|it| Scope::Functions(it.path().to_owned()));
                self.resolve(&Meaning::any_of(scopes.collect()), &function_name(name))
            }
            Scope::Functions(path) => self.document(path).map_or_else(Vec::new, |script| {
                let functions = script
                    .script()
                    .functions
                    .iter()
                    .filter(|it| it.name == name);
                let scopes = functions.flat_map(|it| self.scopes_of_function(script, it));
                let meant = |role: Scope| match role == *scope {
                    true => itself(true),
                    false => self.symbols(&role, name),
                };
                scopes.flat_map(meant).collect()
            }),
            Scope::Options(of) => match self.framework_keyed_by(of) {
                Some(index) => self.symbols(&Scope::Fields(index), name),
                None => itself(true),
            },
            &Scope::Files(kind) => {
                let file = self.document_meant(name, kind);
                Vec::from_iter(file.map(|file| Symbol::new(scope.clone(), file.path())))
            }
            Scope::Dice | Scope::Scenarios | Scope::Events => itself(true),
            _ => itself(self.names(scope).iter().any(|known| known == name)),
        }
    }

    pub(super) fn action(&self, index: usize, id: Option<&str>) -> Option<&Action> {
        let framework = self.framework(index);
        match id {
            Some(id) => framework.actions.get(id),
            None => Some(&framework.levels.as_ref()?.decisions),
        }
    }

    /// What people call it, if it declares that.
    pub(super) fn label(&self, scope: &Scope, name: &str) -> Option<&String> {
        let of_input = || Some(&self.input(&Symbol::new(scope.clone(), name))?.label);
        match scope {
            &(Scope::Fields(of)
            | Scope::Modifiers(of)
            | Scope::Lists(of)
            | Scope::RowLists(of)) => {
                let framework = self.framework(of);
                let of_list = || framework.lists.get(name)?.label.as_ref();
                let of_modifier = framework.modifiers.get(name).map(|it| &it.label);
                of_modifier.or_else(of_list).or_else(of_input)
            }
            &Scope::Actions(of) => self.action(of, Some(name))?.label.as_ref(),
            &Scope::Presets(of) => self.framework(of).preset(name)?.name.as_ref(),
            &Scope::Pools(of) => self.framework(of).pools.get(name)?.label.as_ref(),
            Scope::Frameworks => Some(&self.rules().frameworks.get(name)?.name),
            Scope::Catalogues => self.rules().catalogues.get(name)?.label.as_ref(),
            _ => of_input(),
        }
    }

    /// The declaration of an input, a parameter or a column.
    pub(super) fn input(&self, symbol: &Symbol) -> Option<&Input> {
        let inputs = match &symbol.scope {
            &(Scope::Fields(index) | Scope::Inputs(index)) => &self.framework(index).inputs,
            Scope::Arguments(index, id) => &self.action(*index, id.as_deref())?.parameters,
            &Scope::Columns(index) => &self.rules().catalogues[index].columns,
            _ => return None,
        };
        inputs.get(&symbol.name)
    }

    fn events(&self) -> Vec<String> {
        let mut names = owned(events::ALL);
        let handlers = self
            .rules()
            .frameworks
            .values()
            .flat_map(|it| it.handlers());
        names.extend(handlers.map(|handler| handler.event.clone()));
        names.extend(self.texts_passed_to("emit", 1));
        names
    }

    /// Those that any script spells out at a position of its calls of a function.
    fn texts_passed_to(&self, function: &str, position: usize) -> Vec<String> {
        let scripts = self.documents_of(FileKind::Script).map(Document::script);
        owned(scripts.flat_map(|script| {
            let calls = script.calls(function).iter();
            calls.filter_map(move |&call| script.literal_argument(call, position))
        }))
    }

    /// Each call of `text.render` for a template: its script, and the token `render`.
    pub(super) fn calls_rendering(&self, template: &str) -> Vec<(&Document, usize)> {
        let mut calls = Vec::new();
        for document in self.documents_of(FileKind::Script) {
            for &call in document.script().calls("render") {
                let written = document.script().literal_argument(call, 0);
                let meant = written.and_then(|it| self.document_meant(it, FileKind::Template));
                if meant.is_some_and(|meant| meant.path() == template) {
                    calls.push((document, call));
                }
            }
        }
        calls
    }

    /// Those of its context, and the keys of the maps that it is rendered with.
    fn placeholders(&self, template: &str) -> Vec<String> {
        let standard = Context::of_path(template).map(|context| context.sample(&Values::new()));
        let mut names: Vec<String> = standard.unwrap_or_default().into_keys().collect();
        for (document, call) in self.calls_rendering(template) {
            let tokens = &document.script().tokens;
            let arguments = tokens.items(call + 1).into_iter().map(|it| it.start);
            let entries = arguments
                .filter(|&it| tokens.code(it) == "#{")
                .flat_map(|map| tokens.items(map));
            names.extend(owned(entries.map(|entry| tokens.text(entry.start))));
        }
        names
    }
}
