//! One rename: the things that get the new name, and every place that has the old one.

use crate::diagnostic::{Diagnostic, Place};
use crate::engine::editor::document::Document;
use crate::engine::editor::edit::Edit;
use crate::engine::editor::index::Index;
use crate::engine::editor::mentions::Wanted;
use crate::engine::editor::names::{Mention, Scope, Symbol, Trust};
use crate::engine::editor::syntax::is_name_character;
use crate::engine::framework::function_name;

pub const NAME: &str = "name";
pub const SPECIAL_NAME: &str =
    "the engine calls an element by its field `name`, so no field can gain or lose that name";

/// Names that can be taken for each other where only a run could tell what is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Key,
    Action,
    Preset,
    /// A helper or a constant, which only its script and those that import it can name.
    Local,
}

impl Class {
    pub fn of(scope: &Scope) -> Option<Self> {
        match scope {
            Scope::Fields(_)
            | Scope::Inputs(_)
            | Scope::Modifiers(_)
            | Scope::Lists(_)
            | Scope::RowLists(_) => Some(Self::Key),
            Scope::Arguments(..) | Scope::Columns(_) | Scope::Placeholders(_) => Some(Self::Key),
            Scope::Actions(_) => Some(Self::Action),
            Scope::Presets(_) => Some(Self::Preset),
            Scope::Functions(_) | Scope::FunctionsOf(_) | Scope::Constants(_) => Some(Self::Local),
            _ => None,
        }
    }
}

/// A place that has the old name, with all that it can mean there.
pub struct Occurrence<'a> {
    pub document: &'a Document,
    pub mention: Mention,
    pub meant: Vec<Symbol>,
}

impl Occurrence<'_> {
    pub fn place(&self) -> Place {
        self.document.file.place(self.mention.span.clone())
    }

    pub fn text_before(&self) -> &str {
        &self.document.text()[..self.mention.span.start]
    }
}

pub struct Renaming<'a> {
    pub index: &'a Index,
    pub old: String,
    pub class: Class,
    /// More than one where the same text means several, as when frameworks share a script.
    pub symbols: Vec<Symbol>,
    pub occurrences: Vec<Occurrence<'a>>,
}

pub fn unsure(message: String, place: Place) -> Diagnostic {
    Diagnostic::error("rename.unsure", message).at(place)
}

pub fn impossible(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("rename.impossible", message)
}

impl<'a> Renaming<'a> {
    pub fn at(index: &'a Index, cursor: &Place) -> Result<(Self, Place), Diagnostic> {
        let refusal = || {
            impossible(
                "only a field, an action, a modifier, a preset, a helper or a constant can be renamed",
            )
        };
        let (document, mention, symbols) = index.name_at(cursor).ok_or_else(refusal)?;
        let place = document.file.place(mention.span);
        let Symbol { scope, name } = &symbols[0];
        let is_own_key = !matches!(
            scope,
            Scope::Arguments(..) | Scope::Columns(_) | Scope::Placeholders(_)
        );
        let class = Class::of(scope)
            .filter(|_| is_own_key)
            .ok_or_else(refusal)?;
        if symbols.len() > 1 && mention.meaning.trust != Trust::Sure {
            let finding = unsure(
                format!("several things are called `{name}`, and this may be any of them"),
                place,
            );
            return Err(finding.hint("rename it where it is declared"));
        }
        let mut renaming = Self {
            index,
            old: name.clone(),
            class,
            occurrences: Vec::new(),
            symbols,
        };
        renaming.gather();
        Ok((renaming, place))
    }

    fn gather(&mut self) {
        let index = self.index;
        let spellings = index.spellings_of_name(&self.symbols);
        for document in index.documents() {
            for mention in index.mentions(document, Wanted::Named(&spellings)) {
                self.occurrences.push(Occurrence {
                    document,
                    meant: index.resolve(&mention.meaning, &mention.name),
                    mention,
                });
            }
        }
        loop {
            let is_sure =
                |it: &&Occurrence| it.mention.meaning.trust == Trust::Sure && self.is_about_it(it);
            let mut linked = self
                .occurrences
                .iter()
                .filter(is_sure)
                .flat_map(|it| &it.meant);
            match linked.find(|symbol| !self.symbols.contains(symbol)) {
                Some(further) => self.symbols.push(further.clone()),
                None => return,
            }
        }
    }

    pub fn is_about_it(&self, occurrence: &Occurrence<'_>) -> bool {
        occurrence.meant.iter().any(|it| self.symbols.contains(it))
    }

    pub fn check_new_name(&self, new: &str) -> Result<(), Diagnostic> {
        let may_have_dash = matches!(self.class, Class::Action | Class::Preset);
        let is_allowed = |it: char| is_name_character(it) || (may_have_dash && it == '-');
        let starts_well = new
            .starts_with(|it: char| it.is_alphabetic() || it == '_' || self.class == Class::Preset);
        if !starts_well || !new.chars().all(is_allowed) {
            let signs = if may_have_dash {
                "`_` and `-`"
            } else {
                "and `_`"
            };
            return Err(impossible(format!(
                "`{new}` is no name: use letters, digits, {signs}, with a letter first"
            )));
        }
        if new == NAME && self.class == Class::Key {
            return Err(impossible(SPECIAL_NAME));
        }
        let is_in_scope = |it: &Symbol| !self.index.symbols(&it.scope, new).is_empty();
        // A function of the new name would also take over the calls of a built-in one.
        let is_in_script = |it: &Occurrence<'_>| {
            let (script, function) = (it.document.script(), function_name(new));
            script.function(&function).is_some()
                || (self.class == Class::Local
                    && script
                        .calls(&function)
                        .iter()
                        .any(|&call| !script.tokens.follows_dot(call)))
        };
        let mut functions = self.occurrences.iter().filter(|it| {
            self.is_about_it(it) && it.document.names_function_at(it.mention.span.start)
        });
        let is_respelling = function_name(new) == function_name(&self.old);
        if !is_respelling && (self.symbols.iter().any(is_in_scope) || functions.any(is_in_script)) {
            return Err(impossible(format!(
                "the name `{new}` is taken, by a declaration or by a function that the script has or calls"
            )));
        }
        Ok(())
    }

    pub fn edits(&self, new: &str) -> Vec<Edit> {
        let edit = |occurrence: &Occurrence<'_>| {
            let is_a_text =
                occurrence.document.is_json() || occurrence.text_before().ends_with(['"', '`']);
            let names_id = matches!(
                occurrence.mention.meaning.scopes.first(),
                Some(Scope::Actions(_))
            );
            let is_function = self.class == Class::Action && !(is_a_text && names_id);
            Edit {
                place: occurrence.place(),
                text: if is_function {
                    function_name(new)
                } else {
                    new.to_owned()
                },
            }
        };
        self.occurrences
            .iter()
            .filter(|it| self.is_about_it(it))
            .map(edit)
            .collect()
    }
}
