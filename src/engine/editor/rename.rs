//! Giving something another name in every file, or saying why that is not safe.

use super::document::Document;
use super::edit::Edit;
use super::index::Index;
use super::mentions::Wanted;
use super::names::{Mention, Scope, Symbol, Trust};
use super::syntax::{Kind, is_name_character};
use super::{migration, rename_proof};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::engine::framework::function_name;
use crate::engine::project::{BUILT_IN_KEYS, Loader};
use crate::source::FileKind;

/// Names that can be taken for each other where only a run could tell what is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Key,
    Action,
    Preset,
    /// A helper or a constant, which only its script and those that import it can name.
    Local,
}

impl Class {
    fn of(scope: &Scope) -> Option<Self> {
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
struct Occurrence<'a> {
    document: &'a Document,
    mention: Mention,
    meant: Vec<Symbol>,
}

impl Occurrence<'_> {
    fn place(&self) -> Place {
        self.document.file.place(self.mention.span.clone())
    }

    fn text_before(&self) -> &str {
        &self.document.text()[..self.mention.span.start]
    }
}

struct Renaming<'a> {
    index: &'a Index,
    old: String,
    class: Class,
    /// More than one where the same text means several, as when frameworks share a script.
    symbols: Vec<Symbol>,
    occurrences: Vec<Occurrence<'a>>,
}

impl Index {
    /// The name at a cursor, or why it cannot be renamed, whatever the new name is.
    pub fn renameable(&self, cursor: &Place) -> Result<Place> {
        let (renaming, place) = Renaming::at(self, cursor)?;
        renaming.check_certainty()?;
        Ok(place)
    }

    /// The edits that rename the field, action, modifier, preset, helper or constant at a cursor, by
    /// file and position. If saved worlds can hold the name, a migration is among them.
    ///
    /// It is an error if some text may mean the name and may not. The edited project is also loaded
    /// with `loader`, and must have no new error and fail no further scenario.
    pub fn rename(&self, cursor: &Place, new_name: &str, loader: &Loader) -> Result<Vec<Edit>> {
        let (renaming, place) = Renaming::at(self, cursor)?;
        if new_name == renaming.old {
            return Ok(Vec::new());
        }
        renaming
            .check_new_name(new_name)
            .map_err(|finding| finding.at(place))?;
        renaming.check_certainty()?;
        let mut edits = renaming.edits(new_name);
        edits.extend(migration::edits(self, &renaming.symbols, new_name)?);
        edits.sort_by(|one, other| one.place.sort_key().cmp(&other.place.sort_key()));
        rename_proof::check(self, loader, &edits, (&renaming.old, new_name))?;
        Ok(edits)
    }
}

fn unsure(message: String, place: Place) -> Diagnostic {
    Diagnostic::error("rename.unsure", message).at(place)
}

fn impossible(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("rename.impossible", message)
}

impl<'a> Renaming<'a> {
    fn at(index: &'a Index, cursor: &Place) -> Result<(Self, Place), Diagnostic> {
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
        let mut spellings = index.spellings(&self.symbols);
        // An effect may name a modifier by its label, which stays.
        spellings.retain(|it| function_name(it) == function_name(&self.old));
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

    fn is_about_it(&self, occurrence: &Occurrence<'_>) -> bool {
        occurrence.meant.iter().any(|it| self.symbols.contains(it))
    }

    fn check_new_name(&self, new: &str) -> Result<(), Diagnostic> {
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
        let mut functions = self
            .occurrences
            .iter()
            .filter(|it| self.is_about_it(it) && it.text_before().ends_with("fn "));
        let is_respelling = function_name(new) == function_name(&self.old);
        if !is_respelling && (self.symbols.iter().any(is_in_scope) || functions.any(is_in_script)) {
            return Err(impossible(format!("the name `{new}` is taken")));
        }
        Ok(())
    }

    fn check_certainty(&self) -> Result<(), Diagnostic> {
        let old = &self.old;
        let own = || self.occurrences.iter().filter(|it| self.is_about_it(it));
        let declarations = || own().filter(|it| it.mention.meaning.declares);
        if let Some(symbol) = self
            .symbols
            .iter()
            .find(|&it| declarations().all(|found| !found.meant.contains(it)))
        {
            let message =
                format!("no file spells `{old}` out: a family or the engine makes the name");
            return Err(
                impossible(message).at(self.index.declared_at(std::slice::from_ref(symbol)).pop())
            );
        }
        if let Some((found, layer)) =
            declarations().find_map(|it| Some((it, it.document.file.layer.as_ref()?)))
        {
            let message = format!(
                "`{old}` belongs to the layer `{}`, which this project only uses",
                layer.name()
            );
            return Err(impossible(message).at(found.place()));
        }
        if old == "create" && self.class == Class::Local {
            return Err(impossible("the engine calls the constructor by this name"));
        }
        let has_rival = self.has_rival();
        if let Some(doubt) = self
            .occurrences
            .iter()
            .find(|it| self.is_doubtful(it, has_rival))
        {
            let finding = unsure(
                format!(
                    "this `{}` may be the one to rename, or something else",
                    doubt.mention.name
                ),
                doubt.place(),
            );
            return Err(
                finding.hint("rename it by hand, and let `check` and the scenarios find the rest")
            );
        }
        match self.name_built_in_a_script() {
            Some(place) => Err(unsure(
                format!("this may put the name `{old}` together while it runs"),
                place,
            )),
            None => Ok(()),
        }
    }

    /// Whether anything else of its class has the same name.
    fn has_rival(&self) -> bool {
        let (index, old) = (self.index, &self.old);
        let frameworks = index.all_frameworks().into_iter();
        let scopes: Vec<Scope> = match self.class {
            Class::Key => frameworks.map(Scope::Fields).collect(),
            Class::Action => frameworks.map(Scope::Actions).collect(),
            Class::Preset => frameworks.map(Scope::Presets).collect(),
            Class::Local => Vec::new(),
        };
        let declared = scopes.iter().flat_map(|scope| index.symbols(scope, old));
        let mentioned = self.occurrences.iter().flat_map(|it| it.meant.clone());
        (self.class == Class::Key && BUILT_IN_KEYS.contains(&old.as_str()))
            || declared
                .chain(mentioned)
                .any(|it| Class::of(&it.scope) == Some(self.class) && !self.symbols.contains(&it))
    }

    fn is_doubtful(&self, occurrence: &Occurrence<'_>, has_rival: bool) -> bool {
        let meaning = &occurrence.mention.meaning;
        if self.class == Class::Local {
            return occurrence.text_before().ends_with("Fn(\"");
        }
        match (meaning.trust, meaning.scopes.first().and_then(Class::of)) {
            // A script can look a field or a preset up by an option, or by a catalogue's key.
            (Trust::Sure, _) => occurrence
                .meant
                .iter()
                .any(|it| matches!(it.scope, Scope::Options(_) | Scope::Rows(_))),
            (_, Some(class)) if class == self.class => has_rival || !self.is_about_it(occurrence),
            (_, Some(_)) => has_rival && self.is_about_it(occurrence),
            (_, None) => true,
        }
    }

    /// Such as `"mod_" + key`, for `mod_wit`.
    fn name_built_in_a_script(&self) -> Option<Place> {
        if self.class == Class::Local {
            return None;
        }
        self.index
            .documents_of(FileKind::Script)
            .find_map(|document| {
                let tokens = &document.script().tokens;
                let builds_it = |&token: &usize| {
                    let text = tokens.text(token);
                    let (before, after) = (tokens.before(token), tokens.code(token + 1));
                    let is_start = matches!(after, "+" | "${") && self.old.starts_with(text);
                    let is_end = matches!(before, "+" | "}") && self.old.ends_with(text);
                    matches!(tokens.kind(token), Some(Kind::Text | Kind::Piece))
                        && text.len() > 1
                        && (is_start || is_end)
                };
                Some(
                    document
                        .file
                        .place(tokens.span((0..tokens.len()).find(builds_it)?)),
                )
            })
    }

    fn edits(&self, new: &str) -> Vec<Edit> {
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
