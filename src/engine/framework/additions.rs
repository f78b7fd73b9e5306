//! Adding the maps and lists of an extension to those of its framework.

use super::catalogue_changes::RowChange;
use super::content_table::CONTENT_FROM;
use super::extension::{Extension, OWN_KEYS};
use super::handler::ON;
use crate::diagnostic::{Diagnostic, Findings, PathStep};
use crate::json::{Clash, Form, JsonLocation, Patchwork};

/// The keys of a framework that hold a map or a list, and so can be added to.
const OF_FRAMEWORKS: [(&str, Form); 17] = [
    ("scripts", Form::List),
    ("inputs", Form::Object),
    ("pools", Form::Object),
    ("modifiers", Form::Object),
    ("lists", Form::Object),
    ("rows", Form::Object),
    ("catalogues", Form::Object),
    ("families", Form::Object),
    ("effects", Form::List),
    ("grants", Form::Object),
    ("choices", Form::Object),
    ("levels", Form::Object),
    ("combat", Form::Object),
    ("invariants", Form::List),
    ("actions", Form::Object),
    ("frames", Form::List),
    ("content", Form::List),
];
const OF_ROW_LISTS: [(&str, Form); 5] = [
    ("scripts", Form::List),
    ("columns", Form::Object),
    ("caps", Form::List),
    ("effects", Form::List),
    ("fixed", Form::List),
];
/// In these, the members that are maps or lists are added to in turn.
const NESTED: [&str; 2] = ["grants", "levels"];
/// The keys that hold one value, which only `change` alters.
pub const SINGLE_KEYS: [&str; 7] = [
    "name",
    "description",
    "elementType",
    "label",
    "max",
    "distinctBy",
    "editable",
];

pub struct Additions<'a> {
    pub tree: &'a mut Patchwork,
    /// The path to the row list that is extended; empty for the framework itself.
    pub start: &'a [PathStep],
    pub row_changes: &'a mut Vec<RowChange>,
    pub findings: &'a mut Findings,
}

impl Additions<'_> {
    /// Says whether it could add all but the names that were there already.
    pub fn add(mut self, extension: &Extension) -> bool {
        let sections = if self.start.is_empty() {
            &OF_FRAMEWORKS[..]
        } else {
            &OF_ROW_LISTS[..]
        };
        let file = &extension.location;
        let mut is_whole = true;
        for key in file.keys().unwrap_or_default() {
            let part = file.key(key);
            if let Some((_, form)) = sections.iter().find(|(known, _)| *known == key) {
                is_whole &= self.section(&[key], *form, &part);
            } else if key == "constructor" {
                // A script of any name may have `create`, so this is just one more.
                let scripts = self.path(&["scripts"]);
                self.tree.open(&scripts, Form::List, &part);
                self.tree.push(&scripts, &part);
            } else if key == CONTENT_FROM && self.start.is_empty() {
                // The table is read once the framework's inputs are known.
            } else if key == ON {
                // Several layers may handle one event, so these are read from each file by itself.
            } else if key != "$schema" && !OWN_KEYS.contains(&key) {
                self.findings.push(part.mark_key(misplaced(key, sections)));
                is_whole = false;
            }
        }
        is_whole
    }

    fn path(&self, keys: &[&str]) -> Vec<PathStep> {
        let steps = keys.iter().map(|key| PathStep::Key((*key).to_owned()));
        self.start.iter().cloned().chain(steps).collect()
    }

    fn section(&mut self, keys: &[&str], form: Form, part: &JsonLocation) -> bool {
        if part.form() != Some(form) {
            let wanted = if form == Form::List {
                "a list"
            } else {
                "an object"
            };
            self.findings
                .push(part.error("json.type", format!("expected {wanted}")));
            return false;
        }
        let path = self.path(keys);
        self.tree.open(&path, form, part);
        let mut done = Vec::new();
        let mut is_whole = true;
        for key in part.keys().unwrap_or_default() {
            match keys {
                ["catalogues"] if !part.key(key).key("columns").exists() => {
                    self.row_changes
                        .push(RowChange::more_rows(key, part.key(key)));
                    done.push(key);
                }
                [section] if NESTED.contains(section) => {
                    let inner = [*section, key];
                    if let Some(form @ (Form::List | Form::Object)) =
                        self.tree.form(&self.path(&inner))
                    {
                        is_whole &= self.section(&inner, form, &part.key(key));
                        done.push(key);
                    }
                }
                _ => {}
            }
        }
        for clash in self.tree.add_new(&path, part, &done).unwrap_or_default() {
            self.findings.push(repeated(&keys.join("."), clash));
        }
        is_whole
    }
}

fn repeated(section: &str, Clash { name, old, new }: Clash) -> Diagnostic {
    let hint = match section {
        "frames" => {
            format!(r#"to add to it, write `"sections": [{{ "frame": "{name}", "source": … }}]`"#)
        }
        "catalogues" => "to add rows to it, give only `rows` or `source`".to_owned(),
        "scripts" | "invariants" | "fixed" => "leave it out here".to_owned(),
        _ if section.starts_with("grants") => "leave it out here".to_owned(),
        _ => {
            format!(r#"to alter it, write `"change": [{{ "at": "{section}.{name}", "set": … }}]`"#)
        }
    };
    Diagnostic::error(
        "extension.repeated",
        format!("`{section}` has `{name}` already"),
    )
    .at(new)
    .see("the one that is there", old)
    .hint(hint)
}

fn misplaced(key: &str, sections: &[(&str, Form)]) -> Diagnostic {
    if key == "id" {
        return Diagnostic::error(
            "extension.declaration",
            "a file has either `id` or `extends`",
        );
    }
    if SINGLE_KEYS.contains(&key) {
        let message = format!("an extension only adds, and `{key}` is neither a map nor a list");
        let hint = format!(r#"to alter it, write `"change": [{{ "at": "{key}", "set": … }}]`"#);
        return Diagnostic::error("extension.declaration", message).hint(hint);
    }
    let known = sections
        .iter()
        .map(|(known, _)| *known)
        .chain(OWN_KEYS)
        .chain([ON]);
    Diagnostic::error("json.unknown-key", format!("unknown key `{key}`")).suggest(key, known)
}

#[cfg(test)]
#[cfg(feature = "schema")]
mod tests {
    use super::super::{declaration::Framework, list::RowList};
    use super::*;

    fn keys_of<T: schemars::JsonSchema>() -> Vec<String> {
        let schema = schemars::schema_for!(T).to_value();
        schema["properties"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect()
    }

    #[test]
    fn an_extension_knows_every_key() {
        let tables = [
            (keys_of::<Framework>(), &OF_FRAMEWORKS[..]),
            (keys_of::<RowList>(), &OF_ROW_LISTS[..]),
        ];
        for (mut keys, sections) in tables {
            keys.retain(|key| sections.iter().all(|(known, _)| known != key));
            keys.retain(|key| !SINGLE_KEYS.contains(&&**key) && !OWN_KEYS.contains(&&**key));
            keys.retain(|key| key != "id" && key != CONTENT_FROM && key != ON);
            assert_eq!(keys, ["constructor"]);
        }
    }
}
