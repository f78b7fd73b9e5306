//! The reasons for which a rename might change what the rules do, whatever the new name is.

use super::renaming::{Class, NAME, Occurrence, Renaming, SPECIAL_NAME, impossible, unsure};
use crate::diagnostic::{Diagnostic, Place};
use crate::engine::editor::names::{Scope, Trust};
use crate::engine::editor::syntax::{Kind, Tokens};
use crate::engine::editor::types::Type;
use crate::engine::project::BUILT_IN_KEYS;
use crate::source::FileKind;

impl Renaming<'_> {
    pub fn check_certainty(&self) -> Result<(), Diagnostic> {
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
        if old == NAME && self.class == Class::Key {
            return Err(impossible(SPECIAL_NAME));
        }
        if let Some(found) = declarations().find(|it| self.may_be_for_a_plugin(it, own().count())) {
            let message = format!("a program calls this script, and may look for `{old}` in it");
            return Err(unsure(message, found.place()));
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
        if let Some(place) = self.lookup_by_stored_text() {
            let message = format!(
                "saved worlds may hold `{old}` as a plain text here, which no migration would rename"
            );
            return Err(
                unsure(message, place).hint("declare that input or column with `optionsFrom`")
            );
        }
        match self.name_built_in_a_script() {
            Some(place) => Err(unsure(
                format!("this may put the name `{old}` together, or take it apart, while it runs"),
                place,
            )),
            None => Ok(()),
        }
    }

    /// A hook is a function that no script calls, and it declares itself in a constant.
    fn may_be_for_a_plugin(&self, declaration: &Occurrence<'_>, mentions: usize) -> bool {
        let (project, path) = (&self.index.project, declaration.document.path());
        let is_called = project
            .0
            .extensions
            .iter()
            .any(|plugin| plugin.hooks.calls(path));
        is_called
            && match self.symbols[0].scope {
                Scope::Constants(_) => project.script(path).is_none_or(|it| !it.is_referred_to()),
                Scope::Functions(_) => mentions == 1,
                _ => false,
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
            // `Fn` and methods such as `map` take a function by its name.
            return meaning.trust == Trust::Unknown && occurrence.text_before().ends_with("(\"");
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

    /// Such as `element.find("spell", row.spell)`, where nothing declares that the column holds spells.
    fn lookup_by_stored_text(&self) -> Option<Place> {
        let index = self.index;
        let is_renamed = |id| {
            let mut presets = index.frameworks_named(id).into_iter().map(Scope::Presets);
            presets.any(|scope| self.symbols.iter().any(|it| it.scope == scope))
        };
        index.documents_of(FileKind::Script).find_map(|document| {
            let script = document.script();
            let calls = script.calls("find").iter().filter(|&&call| is_renamed(script.literal_argument(call, 0)));
            let mut ids = calls.filter_map(|&call| Some(script.tokens.items(call + 1).get(1)?.end - 1));
            let is_undeclared = |&last: &usize| {
                let Type::Keyed(holder) = index.type_of(document, last.wrapping_sub(2)) else {
                    return false;
                };
                let is_stored = |scope: &Scope| matches!(scope, &Scope::Fields(of) if index.framework(of).content.is_empty());
                script.tokens.follows_dot(last)
                    && holder.scopes.iter().any(is_stored)
                    && index.values_of(&holder, script.tokens.text(last)).scopes.is_empty()
            };
            Some(document.file.place(script.tokens.span(ids.find(is_undeclared)?)))
        })
    }

    /// Such as `"mod_" + key` or `key.ends_with("wit")`, for `mod_wit`.
    fn name_built_in_a_script(&self) -> Option<Place> {
        if self.class == Class::Local {
            return None;
        }
        let mut scripts = self.index.documents_of(FileKind::Script);
        scripts.find_map(|script| {
            let tokens = &script.script().tokens;
            let token =
                (0..tokens.len()).find(|&token| may_build_or_match(tokens, token, &self.old))?;
            Some(script.file.place(tokens.span(token)))
        })
    }
}

/// Whether a token is a text that a script may join, split or compare in part to arrive at a name.
fn may_build_or_match(tokens: &Tokens, token: usize, name: &str) -> bool {
    let text = tokens.text(token);
    // A single letter or sign starts or ends too many names to mean any.
    if !matches!(tokens.kind(token), Some(Kind::Text | Kind::Piece)) || text.len() < 2 {
        return false;
    }
    let (before, after) = (tokens.before(token), tokens.code(token + 1));
    let method_around = tokens.before(token.wrapping_sub(1));
    let is_joined_start = matches!(after, "+" | "${") && name.starts_with(text);
    let is_joined_end = matches!(before, "+" | "}") && name.ends_with(text);
    let is_split = after == "." && tokens.code(token + 2) == "split" && text.contains(name);
    let is_compared = matches!(method_around, "starts_with" | "ends_with") && name.contains(text);
    is_joined_start || is_joined_end || is_split || is_compared
}
