//! Holding locale files against the project.

use super::file::{EntryKeys, LocaleFile};
use super::originals::{Original, Originals};
use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::engine::language::{Pattern, Purpose};
use crate::engine::project::Project;

/// Each suggestion looks through all keys, so only so many of a file's warnings are worth giving.
const MOST_WARNINGS: usize = 50;

impl Project {
    /// What is wrong with its locale files. None of it keeps the rules from running, but an error keeps
    /// that language from being chosen.
    pub fn check_languages(&self) -> Vec<Diagnostic> {
        // What a broken project would have had to translate is not known.
        if self.languages().is_empty() || self.require_runnable().is_err() {
            return Vec::new();
        }
        let originals = Originals::of(self);
        let mut findings = Findings::default();
        for file in LocaleFile::read_all(self, &originals, |_| true, &mut findings) {
            file.report_errors(self, &originals, &mut findings);
            // An add-on may well outdate the translation of the game beneath.
            if file.source.layer.is_none() {
                findings.extend(file.warnings(&originals).take(MOST_WARNINGS));
            }
        }
        findings.sorted()
    }
}

impl LocaleFile {
    pub fn report_errors(&self, project: &Project, originals: &Originals, findings: &mut Findings) {
        for (key, entry) in &self.entries {
            if let Some(original) = originals.by_key.get(key)
                && entry.translates(original)
                && !findings.is_full()
                && let Err(finding) = check_text(entry, original, project)
            {
                findings.push(self.text_location(key).mark(finding));
            }
        }
    }

    fn warnings(&self, originals: &Originals) -> impl Iterator<Item = Diagnostic> {
        let translated = self.entries.iter().filter(|(_, entry)| !entry.is_blank());
        translated.filter_map(move |(key, entry)| {
            let finding = match originals.by_key.get(key) {
                Some(original) => {
                    let older = entry.older_original(original)?;
                    let message = format!(
                        "this translates {older:?}, but the project now says {:?}",
                        original.text
                    );
                    let hint = match entry.outdated {
                        Some(_) => "correct `text`, and remove `outdated`".to_owned(),
                        None => format!(
                            "`rulekeeper locale {}` marks it for you to correct",
                            self.language()
                        ),
                    };
                    Diagnostic::warning("locale.outdated", message).hint(hint)
                }
                None => {
                    let message = format!("the project has nothing to translate under `{key}`");
                    let meant = nearest(key, originals.by_key.keys().map(String::as_str));
                    Diagnostic::warning("locale.unused", message).suggest(key, meant)
                }
            };
            Some(self.root.key(key).mark_key(finding))
        })
    }
}

fn check_text(entry: &EntryKeys, original: &Original, project: &Project) -> Result<(), Diagnostic> {
    match original.purposes[0] {
        Purpose::Label { .. } => Ok(()),
        Purpose::Template => project.rules().template(&entry.text).map(drop),
        _ => {
            let [known, given] = [&original.text, &entry.text].map(|text| Pattern::parse(text));
            let Some(name) = given
                .names()
                .find(|name| known.names().all(|known| known != *name))
            else {
                return Ok(());
            };
            let message = format!(
                "the original has no gap `{{{name}}}`: it is {:?}",
                original.text
            );
            Err(Diagnostic::error("locale.gap", message).suggest(name, known.names()))
        }
    }
}
