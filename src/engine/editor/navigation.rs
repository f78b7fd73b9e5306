//! From a name to its declarations and its uses, and all that a file declares.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::document::Document;
use super::index::Index;
use super::mentions::Wanted;
use super::names::{Meaning, Mention, NameKind, Scope, Symbol};
use crate::diagnostic::Place;
use crate::engine::framework::function_name;
use crate::engine::state::FieldKind;
use crate::source::FileKind;

/// A name that a file declares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declaration {
    /// The name.
    pub name: String,
    /// What it stands for.
    pub kind: NameKind,
    /// Where the name stands.
    pub place: Place,
    /// All of the declaration.
    pub extent: Place,
}

impl Index {
    /// Where the name at a cursor is declared. A field's rule comes before its input, and from an
    /// action's declaration they lead to its function, and back.
    pub fn definitions(&self, cursor: &Place) -> Vec<Place> {
        let Some((document, mention, symbols)) = self.name_at(cursor) else {
            return Vec::new();
        };
        if symbols == [Symbol::new(Scope::Primitives(String::new()), "inherited")] {
            return self.overridden_at(document, cursor).unwrap_or_default();
        }
        let mut places = self.declared_at(&symbols);
        let is_here =
            |place: &Place| place.file() == cursor.file() && place.bytes() == mention.span;
        if !places.iter().all(is_here) {
            places.retain(|place| !is_here(place));
        }
        places
    }

    /// The functions beneath the one around a cursor.
    fn overridden_at(&self, document: &Document, cursor: &Place) -> Option<Vec<Place>> {
        let script = document.script();
        let function = script.function_around(script.tokens.at(cursor.bytes().start)?)?;
        let scopes = self
            .owners(document.path())
            .into_iter()
            .map(Scope::FunctionsOf);
        let mut places =
            self.declared_at(&self.resolve(&Meaning::any_of(scopes.collect()), &function.name));
        places.retain(|place| {
            place.file() != document.path() && place.height() <= document.file.height()
        });
        Some(places)
    }

    /// Every place that has the name at a cursor, with that meaning or perhaps with it.
    pub fn references(&self, cursor: &Place, with_declarations: bool) -> Vec<Place> {
        let symbols = self.name_at(cursor).map(|(_, _, symbols)| symbols);
        let found = self.mentions_of(&symbols.unwrap_or_default(), self.documents());
        let wanted = found
            .into_iter()
            .filter(|(_, it)| with_declarations || !it.meaning.declares);
        wanted
            .map(|(document, mention)| document.file.place(mention.span))
            .collect()
    }

    /// What a file declares, in the order written.
    pub fn outline(&self, path: &str) -> Vec<Declaration> {
        self.document(path)
            .map(|it| self.declarations(it, Wanted::Declarations))
            .unwrap_or_default()
    }

    /// The declarations in all files whose names have these letters in this order, the closest first.
    pub fn search(&self, letters: &str) -> Vec<Declaration> {
        let letters = letters.to_lowercase();
        let has_letters = |declaration: &Declaration| {
            let name = declaration.name.to_lowercase();
            let mut rest = name.chars();
            letters
                .chars()
                .all(|letter| rest.any(|other| other == letter))
        };
        let all = self
            .documents()
            .flat_map(|it| self.declarations(it, Wanted::Declarations));
        let mut found: Vec<Declaration> = all.filter(has_letters).collect();
        found.sort_by_key(|it| (!it.name.to_lowercase().contains(&letters), it.name.len()));
        found
    }

    fn declarations(&self, document: &Document, wanted: Wanted<'_>) -> Vec<Declaration> {
        let declaration = |mention: Mention| {
            let scope = mention.meaning.scopes.first()?;
            (!mention.name.trim().is_empty()).then(|| Declaration {
                kind: self.kind_of(scope, &mention.name),
                name: mention.name,
                place: document.file.place(mention.span),
                extent: document.file.place(mention.extent),
            })
        };
        self.mentions(document, wanted)
            .into_iter()
            .filter_map(declaration)
            .collect()
    }

    pub(super) fn kind_of(&self, scope: &Scope, name: &str) -> NameKind {
        match scope {
            Scope::Frameworks => NameKind::Framework,
            &Scope::Fields(of) if self.framework(of).modifiers.contains_key(name) => {
                NameKind::Modifier
            }
            Scope::Modifiers(_) => NameKind::Modifier,
            Scope::Fields(_)
            | Scope::Inputs(_)
            | Scope::Lists(_)
            | Scope::RowLists(_)
            | Scope::Columns(_) => NameKind::Field,
            Scope::Actions(_) => NameKind::Action,
            Scope::Arguments(..) | Scope::Placeholders(_) => NameKind::Variable,
            Scope::Presets(_) => NameKind::Preset,
            Scope::Pools(_) => NameKind::Pool,
            Scope::FunctionsOf(_) | Scope::Functions(_) | Scope::Primitives(_) => {
                NameKind::Function
            }
            Scope::Constants(_) => NameKind::Constant,
            Scope::Imports(_) => NameKind::Module,
            Scope::Catalogues => NameKind::Catalogue,
            Scope::Rows(_)
            | Scope::Options(_)
            | Scope::Words(_)
            | Scope::Refusals
            | Scope::Dice => NameKind::Value,
            Scope::Events => NameKind::Event,
            Scope::Files(_) => NameKind::File,
            Scope::Scenarios => NameKind::Scenario,
        }
    }

    /// The name at a cursor, and all that it can mean, which is at least one thing.
    pub(super) fn name_at(&self, cursor: &Place) -> Option<(&Document, Mention, Vec<Symbol>)> {
        let document = self.document(cursor.file())?;
        let mention = self.mention_at(document, cursor.bytes().start)?;
        let symbols = self.resolve(&mention.meaning, &mention.name);
        (!symbols.is_empty()).then_some((document, mention, symbols))
    }

    /// The ways in which these are written.
    pub(super) fn spellings(&self, symbols: &[Symbol]) -> Vec<String> {
        let mut spellings = BTreeSet::new();
        for Symbol { scope, name } in symbols {
            spellings.insert(name.clone());
            spellings.extend(match scope {
                &Scope::Fields(of) => self
                    .framework(of)
                    .modifiers
                    .get(name)
                    .map(|it| it.label.clone()),
                Scope::Actions(_) => Some(function_name(name)),
                Scope::Functions(_) => Some(name.replace('_', "-")),
                Scope::Files(_) => name.rsplit_once('.').map(|(stem, _)| stem.to_owned()),
                _ => None,
            });
        }
        spellings.into_iter().filter(|it| !it.is_empty()).collect()
    }

    /// The same without the labels by which effects may name modifiers.
    pub(super) fn spellings_of_name(&self, symbols: &[Symbol]) -> Vec<String> {
        let mut spellings = self.spellings(symbols);
        spellings.retain(|it| {
            symbols
                .iter()
                .any(|symbol| function_name(it) == function_name(&symbol.name))
        });
        spellings
    }

    fn mentions_of<'a>(
        &self,
        symbols: &[Symbol],
        documents: impl Iterator<Item = &'a Document>,
    ) -> Vec<(&'a Document, Mention)> {
        let spellings = self.spellings(symbols);
        let mut found = Vec::new();
        for document in documents {
            for mention in self.mentions(document, Wanted::Named(&spellings)) {
                let meant = self.resolve(&mention.meaning, &mention.name);
                if meant.iter().any(|symbol| symbols.contains(symbol)) {
                    found.push((document, mention));
                }
            }
        }
        found
    }

    /// Functions come first, and of those the highest layer's.
    pub(super) fn declared_at(&self, symbols: &[Symbol]) -> Vec<Place> {
        let kinds = [FileKind::Script, FileKind::Framework, FileKind::Catalogue];
        let documents = kinds.into_iter().flat_map(|kind| self.documents_of(kind));
        let mut found = self.mentions_of(symbols, documents);
        found.retain(|(_, mention)| mention.meaning.declares);
        found.sort_by_key(|(document, mention)| {
            (
                !document.names_function_at(mention.span.start),
                Reverse(document.file.height()),
            )
        });
        let mut places: Vec<Place> = found
            .into_iter()
            .map(|(document, it)| document.file.place(it.span))
            .collect();
        if places.is_empty() {
            places.extend(symbols.iter().filter_map(|symbol| self.origin(symbol)));
        }
        places
    }

    /// Where something comes from whose name no file spells out, such as a field of a family.
    fn origin(&self, Symbol { scope, name }: &Symbol) -> Option<Place> {
        let start_of = |document: &Document| document.file.place(0..0);
        match scope {
            &Scope::Fields(of) => {
                let (framework, blueprint) = (self.framework(of), &self.rules().blueprints[of]);
                match *blueprint.shape.fields.get(name)? {
                    FieldKind::Derived(ledger) => Some(
                        self.rules()
                            .definition(blueprint.ledgers[ledger].rule)
                            .place
                            .clone(),
                    ),
                    FieldKind::Modifier(modifier) => framework.modifiers[modifier].location.place(),
                    FieldKind::Levels => framework.location.key("levels").place(),
                    _ => framework.location.place(),
                }
            }
            Scope::Frameworks => self.rules().frameworks.get(name)?.location.place(),
            Scope::Options(of) => self.input(of)?.location.key("options").place(),
            Scope::Files(_) => self.document(name).map(start_of),
            Scope::Imports(script) => self.imported(self.document(script)?, name).map(start_of),
            _ => None,
        }
    }
}
