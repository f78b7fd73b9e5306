//! The command's own words to a player, in the project's language.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::{Diagnostic, Project};

/// `engine/language/de/terminal.json` lists them.
#[derive(Clone, Default)]
pub struct Phrases {
    by_english: BTreeMap<String, String>,
    project: Option<Project>,
}

impl Phrases {
    pub fn of(project: &Project) -> Self {
        Self {
            by_english: project.phrases(),
            project: Some(project.clone()),
        }
    }

    pub fn get(&self, english: &str) -> String {
        self.by_english
            .get(english)
            .map_or(english, String::as_str)
            .to_owned()
    }

    /// Why a typed answer is refused.
    pub fn reason(&self, problem: Diagnostic) -> Diagnostic {
        match &self.project {
            Some(project) => project.translate_refusal(problem),
            None => problem,
        }
    }

    /// A phrase with a value in each of its gaps, such as `{count}`.
    pub fn fill(&self, english: &str, values: &[(&str, &dyn Display)]) -> String {
        let phrase = self.get(english);
        let mut parts = phrase.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let gap = part.split_once('}').and_then(|(gap, rest)| {
                let (_, value) = values.iter().find(|(name, _)| *name == gap)?;
                Some(format!("{value}{rest}"))
            });
            filled.push_str(&gap.unwrap_or_else(|| format!("{{{part}")));
        }
        filled
    }
}
