//! Bringing a project's own locale file up to date. No translation is ever dropped.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use super::choose::{require_tag, translations};
use super::file::{EntryKeys, LocaleFile, serves};
use super::originals::{Original, Originals};
use crate::diagnostic::{Diagnostic, Error, Findings, Result};
use crate::engine::language::Purpose;
use crate::engine::project::Project;
use crate::json;
use crate::source::{FileKind, encode_like};

/// A locale file with every key that is left to it, and how far it is translated.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LocaleUpdate {
    /// Its path from the project's root.
    pub path: String,
    /// What to write there. An existing file keeps its comments, its encoding and its line ends.
    pub contents: Vec<u8>,
    /// The number of keys that it or another file translates.
    pub translated: usize,
    /// The keys that have no translation.
    pub missing: Vec<String>,
    /// The keys whose original has changed since they were translated. People read the original.
    pub outdated: Vec<String>,
    /// The keys that have a translation, but that the project no longer has.
    pub unused: Vec<String>,
}

impl Project {
    /// Its own file for a language, with each key and its original. A key that a layer beneath has
    /// translated is left out, so that its updates come through.
    pub fn update_locale(&self, language: &str) -> Result<LocaleUpdate> {
        self.require_runnable()?;
        let language = require_tag(language)?;
        let mut originals = Originals::of(self);
        let mut findings = Findings::default();
        let files = LocaleFile::read_all(
            self,
            &originals,
            |known| serves(known, &language),
            &mut findings,
        );
        if findings.errors() > 0 {
            return Err(Error::invalid(findings.sorted()));
        }
        self.drop_translated_templates(&mut originals);
        let is_own = |file: &&LocaleFile| {
            file.source.layer.is_none()
                && file.language() == language
                && file.source.path.matches('/').count() == 1
        };
        let own = files.iter().find(is_own);
        let elsewhere = translations(
            &language,
            files.iter().filter(|file| !is_own(file)),
            &originals,
        );
        let mut update = LocaleUpdate {
            path: own.map_or(
                format!("{}/{language}.json", FileKind::Locale.folder()),
                |file| file.source.path.clone(),
            ),
            ..LocaleUpdate::default()
        };
        let old = own.map(|file| file.entries.clone()).unwrap_or_default();
        let entries = update.merge(old, &originals, |key| elsewhere.contains_key(key));
        update.contents = self.contents_with(entries, own, &update.path)?;
        Ok(update)
    }

    /// A template that is the translation of another needs none itself.
    fn drop_translated_templates(&self, originals: &mut Originals) {
        let is_template = |key: &str| {
            originals
                .by_key
                .get(key)
                .is_some_and(|it| it.purposes == [Purpose::Template])
        };
        let mut targets = HashSet::new();
        for file in LocaleFile::read_all(self, originals, |_| true, &mut Findings::default()) {
            for (key, entry) in file.entries.iter().filter(|(key, _)| is_template(key)) {
                let target = self.sources().resolve(&entry.text, FileKind::Template);
                targets.extend(target.ok().filter(|target| target != key));
            }
        }
        originals.by_key.retain(|key, _| !targets.contains(key));
    }

    fn contents_with(
        &self,
        mut entries: Map<String, Json>,
        own: Option<&LocaleFile>,
        path: &str,
    ) -> Result<Vec<u8>> {
        let is_own = self.sources().layer_of(path).is_none();
        let old_bytes = self.sources().get(path).filter(|_| is_own);
        let (Some(file), Some(old_bytes)) = (own, old_bytes) else {
            if old_bytes.is_some() {
                let message =
                    format!("`{path}` has none of this project's keys, so it is left as it is");
                return Err(Diagnostic::error("locale.foreign", message).into());
            }
            return Ok(json::one_member_a_line(&entries).into_bytes());
        };
        if let Some(schema) = file.root.key("$schema").text() {
            entries.shift_insert(0, "$schema".to_owned(), schema.into());
        }
        // Only a file with comments has anything to lose by being written anew, in the order of the keys.
        let old = &file.source.text;
        let text = match serde_json::from_str::<Map<String, Json>>(old) {
            Ok(same) if same == entries => return Ok(old_bytes.to_vec()),
            Ok(_) => json::one_member_a_line(&entries),
            Err(_) => json::rewritten(old, &file.root, &entries.into()),
        };
        Ok(encode_like(old_bytes, &text))
    }
}

impl LocaleUpdate {
    /// The file's new entries. It notes what becomes of each key.
    fn merge(
        &mut self,
        mut old: IndexMap<String, EntryKeys>,
        originals: &Originals,
        is_translated_elsewhere: impl Fn(&str) -> bool,
    ) -> Map<String, Json> {
        old.retain(|_, entry| !entry.is_blank());
        follow_moved_texts(&mut old, originals);
        let mut entries = Map::new();
        for (key, original) in &originals.by_key {
            let entry = old.get(key);
            let outdated = entry.and_then(|entry| entry.older_original(original));
            if outdated.is_some() {
                self.outdated.push(key.clone());
            } else if entry.is_some() || is_translated_elsewhere(key) {
                self.translated += 1;
            } else {
                self.missing.push(key.clone());
            }
            if entry.is_some() || !is_translated_elsewhere(key) {
                let new = EntryKeys {
                    original: Some(original.text.clone()),
                    text: entry.map(|entry| entry.text.clone()).unwrap_or_default(),
                    outdated: outdated.cloned(),
                };
                entries.insert(key.clone(), json!(new));
            }
        }
        for (key, entry) in old
            .into_iter()
            .filter(|(key, _)| !originals.by_key.contains_key(key))
        {
            self.unused.push(key.clone());
            entries.insert(key, json!(entry));
        }
        entries
    }
}

/// Gives each translation whose key has gone or now means another text to the key that has its
/// original today, as after a renamed input or a moved script.
fn follow_moved_texts(entries: &mut IndexMap<String, EntryKeys>, originals: &Originals) {
    let fits = |entry: &EntryKeys, original: Option<&Original>| {
        original.is_some_and(|it| entry.translates(it))
    };
    let mut displaced = HashMap::new();
    for (key, entry) in entries
        .iter()
        .filter(|(key, entry)| !fits(entry, originals.by_key.get(*key)))
    {
        if let Some(original) = entry.outdated.as_ref().or(entry.original.as_ref()) {
            displaced.insert(original.clone(), key.clone());
        }
    }
    let mut moves = IndexMap::new();
    for (key, original) in &originals.by_key {
        if !entries
            .get(key)
            .is_some_and(|entry| entry.translates(original))
            && let Some(from) = displaced.remove(&original.text)
        {
            moves.insert(from, key.clone());
        }
    }
    // A move must not land on a translation that has nowhere to go itself.
    while let Some(blocked) = moves
        .values()
        .position(|to| entries.contains_key(to) && !moves.contains_key(to))
    {
        moves.swap_remove_index(blocked);
    }
    let renamed = |(key, entry)| (moves.get(&key).cloned().unwrap_or(key), entry);
    *entries = std::mem::take(entries).into_iter().map(renamed).collect();
}
