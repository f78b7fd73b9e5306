//! One locale file, such as `locales/de.json`.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::originals::{Original, Originals};
use crate::diagnostic::{Findings, SourceFile};
use crate::engine::project::Project;
use crate::json::{self, Form, JsonLocation};
use crate::source::FileKind;

/// The translation of one key. In place of this object, a file may have just the text.
#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EntryKeys {
    /// What the project says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// Its translation. While this is empty, people read the original.
    pub text: String,
    /// What the project said when this was translated. Remove it once `text` is right again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated: Option<String>,
}

impl EntryKeys {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The original that it was translated from, unless that is today's.
    pub fn older_original(&self, current: &Original) -> Option<&String> {
        let original = self.outdated.as_ref().or(self.original.as_ref());
        original.filter(|original| !self.is_blank() && **original != current.text)
    }

    pub fn translates(&self, current: &Original) -> bool {
        !self.is_blank() && self.older_original(current).is_none()
    }
}

pub struct LocaleFile {
    pub source: Arc<SourceFile>,
    pub root: JsonLocation,
    pub entries: IndexMap<String, EntryKeys>,
}

impl LocaleFile {
    /// The files of the languages that are wanted, lowest layer first. Those of another program, which
    /// may keep a folder `locales` too, are passed over.
    pub fn read_all(
        project: &Project,
        originals: &Originals,
        is_wanted: impl Fn(&str) -> bool,
        findings: &mut Findings,
    ) -> Vec<Self> {
        let is_wanted = |path: &str| language_of(path).is_some_and(|language| is_wanted(&language));
        let limits = project.limits();
        let mut files = Vec::new();
        for source in project
            .sources()
            .read_in_every_layer(is_wanted, limits, findings)
        {
            if let Some(root) = json::parse(&source, limits.nesting, findings)
                && is_ours(&root, project, originals)
            {
                files.push(Self {
                    entries: entries(&root, findings),
                    source,
                    root,
                });
            }
        }
        files
    }

    pub fn language(&self) -> String {
        language_of(&self.source.path).unwrap_or_default()
    }

    /// Where an entry's text is written.
    pub fn text_location(&self, key: &str) -> JsonLocation {
        let entry = self.root.key(key);
        if entry.form() == Some(Form::Object) {
            entry.key("text")
        } else {
            entry
        }
    }
}

fn is_ours(root: &JsonLocation, project: &Project, originals: &Originals) -> bool {
    let is_like_ours = |key: &&str| {
        let start = key.split('.').next().unwrap_or_default();
        *key == "$schema"
            || originals.by_key.contains_key(*key)
            || key.starts_with("rules/")
            || project.rules().frameworks.contains_key(start)
    };
    root.keys()
        .is_some_and(|keys| keys.is_empty() || keys.iter().any(is_like_ours))
}

fn entries(root: &JsonLocation, findings: &mut Findings) -> IndexMap<String, EntryKeys> {
    let mut entries = IndexMap::new();
    for (key, location) in root.members() {
        let entry = match location.text() {
            _ if key == "$schema" => continue,
            Some(text) => Some(EntryKeys {
                text: text.to_owned(),
                ..EntryKeys::default()
            }),
            None => json::decode_sound(&location, findings),
        };
        entries.extend(entry.map(|entry| (key, entry)));
    }
    entries
}

/// The language of a locale file, by its name.
pub fn language_of(path: &str) -> Option<String> {
    FileKind::of(path).filter(|kind| *kind == FileKind::Locale)?;
    let (stem, _) = path.rsplit('/').next()?.rsplit_once('.')?;
    tag(stem)
}

/// A language's tag in its usual spelling, so that `DE`, `de_at` and `de_AT.UTF-8` are understood.
pub fn tag(typed: &str) -> Option<String> {
    let typed = typed.trim().split('.').next()?.to_ascii_lowercase();
    let mut parts = typed.split(['-', '_']);
    let language = parts.next().filter(|it| {
        (2..=3).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_alphabetic())
    })?;
    let mut tag = language.to_owned();
    for part in parts {
        if !(2..=8).contains(&part.len()) || !part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            return None;
        }
        tag.push('-');
        tag.push_str(&if part.len() == 2 {
            part.to_ascii_uppercase()
        } else {
            part.to_owned()
        });
    }
    Some(tag)
}

/// Whether the files of one language serve another, as those of `de` serve `de-AT`.
pub fn serves(language: &str, chosen: &str) -> bool {
    chosen
        .strip_prefix(language)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("DE", Some("de"))]
    #[case("de_at.UTF-8", Some("de-AT"))]
    #[case("zh-Hant", Some("zh-hant"))]
    #[case("german", None)]
    #[case("../de", None)]
    #[case("de-", None)]
    fn spells_a_tag_one_way(#[case] typed: &str, #[case] expected: Option<&str>) {
        assert_eq!(super::tag(typed).as_deref(), expected);
    }
}
