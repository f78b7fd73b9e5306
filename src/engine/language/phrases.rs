//! Rulekeeper's own words to players. The German files are also the list of them.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::locale::Purpose;

/// What the key of such a phrase starts with, in a project's locale file.
pub const PHRASE_PREFIX: &str = "rulekeeper:";

pub struct Phrase {
    pub purpose: Purpose,
    pub english: String,
    pub german: String,
}

/// From English to German.
type Table = IndexMap<String, String>;

#[derive(Default, Deserialize)]
struct EngineTables {
    reasons: Table,
    journal: Table,
    explanations: Table,
}

pub fn phrases() -> &'static [Phrase] {
    static PHRASES: LazyLock<Vec<Phrase>> = LazyLock::new(|| {
        let table = |text| serde_json::from_str::<Table>(text).unwrap_or_default();
        let engine: EngineTables =
            serde_json::from_str(include_str!("de/engine.json")).unwrap_or_default();
        let tables = [
            (Purpose::Reason, engine.reasons),
            (Purpose::Journal, engine.journal),
            (Purpose::Explanation, engine.explanations),
            (Purpose::Interface, table(include_str!("de/terminal.json"))),
            (Purpose::Interface, table(include_str!("de/workbench.json"))),
        ];
        let mut phrases = Vec::new();
        for (purpose, table) in tables {
            for (english, german) in table {
                let purpose = purpose.clone();
                phrases.push(Phrase {
                    purpose,
                    english,
                    german,
                });
            }
        }
        phrases
    });
    &PHRASES
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::super::pattern::Pattern;
    use super::*;

    #[test]
    fn every_table_is_read() {
        for english in [
            "`{key}` needs a choice",
            "{effect} ends",
            "input",
            "Modifiers",
            "Undo",
        ] {
            assert!(
                phrases().iter().any(|phrase| phrase.english == english),
                "{english}"
            );
        }
    }

    #[test]
    fn german_has_no_gap_that_english_lacks() {
        for Phrase {
            english, german, ..
        } in phrases()
        {
            let [english, german] = [english, german].map(|text| Pattern::parse(text));
            let known: BTreeSet<&str> = english.names().collect();
            assert_eq!(german.names().find(|name| !known.contains(name)), None);
        }
    }

    /// They share a key in a project's file.
    #[test]
    fn a_phrase_in_two_tables_has_one_translation() {
        let mut seen = HashMap::new();
        for Phrase {
            english, german, ..
        } in phrases()
        {
            assert_eq!(*seen.entry(english).or_insert(german), german);
        }
    }
}
