//! Putting a project in a language.

use std::collections::HashMap;
use std::sync::Arc;

use super::file::{LocaleFile, language_of, serves, tag};
use super::originals::Originals;
use crate::diagnostic::{Diagnostic, Error, Findings, Result};
use crate::engine::language::{Locale, PHRASE_PREFIX, Purpose, phrases};
use crate::engine::project::Project;

/// The language that Rulekeeper's own phrases come in, beside English.
const BUILT_IN: &str = "de";

impl Project {
    /// The same project, whose views, names and refusals are in a language such as `de`. It is cheap to
    /// keep beside the original. What is not translated stays as it is, and no value, no rule's result
    /// and no saved file changes.
    ///
    /// ```
    /// use rulekeeper::{Project, Sources};
    ///
    /// let lamp = r#"{ "id": "lamp", "name": "Lamp", "elementType": "item",
    ///                 "inputs": { "oil": { "label": "Oil" } } }"#;
    /// let german = r#"{ "lamp.inputs.oil": "Öl" }"#;
    /// let project = Project::load(&Sources::from_iter([("frameworks/lamp.json", lamp), ("locales/de.json", german)]))?;
    /// assert_eq!(project.in_language("de")?.framework("lamp")?.inputs[0].label, "Öl");
    /// # Ok::<(), rulekeeper::Error>(())
    /// ```
    pub fn in_language(&self, language: &str) -> Result<Self> {
        let chosen = require_tag(language)?;
        let originals = Originals::of(self);
        let mut findings = Findings::default();
        let files = LocaleFile::read_all(
            self,
            &originals,
            |known| serves(known, &chosen),
            &mut findings,
        );
        for file in &files {
            file.report_errors(self, &originals, &mut findings);
        }
        if findings.errors() > 0 {
            return Err(Error::invalid(findings.sorted()));
        }
        if files.is_empty() {
            return Err(self.no_translation(&chosen).into());
        }
        let texts = translations(&chosen, files.iter(), &originals);
        let mut locale = Locale::new(&chosen);
        for (key, original) in &originals.by_key {
            for purpose in &original.purposes {
                // The names in one of the engine's sentences are translated even if it is not.
                let is_sentence = matches!(purpose, Purpose::Reason | Purpose::Journal);
                let fallback = is_sentence.then_some(original.text.as_str());
                if let Some(text) = texts.get(key).copied().or(fallback) {
                    locale.add(key, purpose, &original.text, text);
                }
            }
        }
        Ok(Self(self.0.clone(), Some(Arc::new(locale))))
    }

    fn no_translation(&self, language: &str) -> Diagnostic {
        let message = format!("the project has no translation for `{language}`");
        let finding = Diagnostic::error("locale.missing", message);
        if self.languages().iter().any(|known| known == language) {
            return finding.hint("its file for that language has none of the project's keys");
        }
        let hint = format!("`rulekeeper locale {language}` begins one");
        finding.suggest(language, self.languages()).hint(hint)
    }

    /// The languages that it or one of its layers has a file for.
    pub fn languages(&self) -> Vec<String> {
        let mut languages: Vec<String> = self
            .sources()
            .iter()
            .filter_map(|(path, _)| language_of(path))
            .collect();
        languages.sort();
        languages.dedup();
        languages
    }
}

pub fn require_tag(language: &str) -> Result<String, Diagnostic> {
    tag(language).ok_or_else(|| {
        let message = format!("`{language}` is not the tag of a language");
        Diagnostic::error("locale.tag", message).hint("write it like `de`, `fr` or `pt-BR`")
    })
}

/// By key: the translation that counts. A region's goes before its language's, and then a higher
/// layer's before a lower one's.
pub fn translations<'a>(
    language: &str,
    files: impl Iterator<Item = &'a LocaleFile>,
    originals: &Originals,
) -> HashMap<String, &'a str> {
    let mut texts = HashMap::new();
    for phrase in phrases().iter().filter(|_| serves(BUILT_IN, language)) {
        texts.insert(
            format!("{PHRASE_PREFIX}{}", phrase.english),
            phrase.german.as_str(),
        );
    }
    let mut files: Vec<&LocaleFile> = files.collect();
    files.sort_by_key(|file| file.language().len());
    for (key, entry) in files.into_iter().flat_map(|file| &file.entries) {
        if originals
            .by_key
            .get(key)
            .is_some_and(|original| entry.translates(original))
        {
            texts.insert(key.clone(), &entry.text);
        }
    }
    texts
}
