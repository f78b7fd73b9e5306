//! The translations of one language, ready to be looked up.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hasher;

use super::pattern::Pattern;
use crate::text::{ClueSource, Template};
use crate::value::Values;

/// The gaps that hold what a player has typed or must type, and so are never translated.
const VERBATIM_GAPS: [&str; 3] = ["name", "key", "id"];
/// The gap that holds another of the engine's messages.
const REASON_GAP: &str = "reason";
const MOST_NESTED_REASONS: usize = 4;

/// What a text is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// A name, a label or a description. It may also turn up in a sentence, as itself or as this id.
    Label { id: Option<String> },
    /// The message of a script's refusal with this code.
    Refusal(String),
    /// A line that a script says.
    Line,
    /// The path of a template.
    Template,
    /// One of the engine's own reasons for a refusal.
    Reason,
    /// A line of the journal.
    Journal,
    /// The reason in an explanation.
    Explanation,
    /// A word or a sentence of a front end, which fills the gaps itself.
    Interface,
}

#[derive(Default)]
pub struct Locale {
    pub language: String,
    by_key: HashMap<String, String>,
    /// By an original label, or by an id.
    words: HashMap<String, String>,
    /// Each an original and its translation.
    sentences: HashMap<Purpose, Vec<(Pattern, Pattern)>>,
    /// Both by the original.
    pub templates: BTreeMap<String, String>,
    pub interface: BTreeMap<String, String>,
}

/// The translation that one pattern gives.
struct Fit {
    text: String,
    /// How much of the sentence is the pattern's own text, and that of the patterns within it.
    weight: usize,
}

impl Locale {
    pub fn new(language: &str) -> Self {
        Self {
            language: language.to_owned(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, key: &str, purpose: &Purpose, original: &str, text: &str) {
        match purpose {
            Purpose::Label { id } => {
                self.by_key.insert(key.to_owned(), text.to_owned());
                for word in id.as_deref().into_iter().chain([original]) {
                    self.words
                        .entry(word.to_owned())
                        .or_insert_with(|| text.to_owned());
                }
            }
            Purpose::Template => _ = self.templates.insert(original.to_owned(), text.to_owned()),
            Purpose::Interface => _ = self.interface.insert(original.to_owned(), text.to_owned()),
            _ => {
                let sentences = self.sentences.entry(purpose.clone()).or_default();
                sentences.push((Pattern::parse(original), Pattern::parse(text)));
            }
        }
    }

    /// The name, label or description with a key.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.by_key.get(key).map(String::as_str)
    }

    /// The same by its original, or by the id of what it names. A number is never a word, although a
    /// table's column may have it as its label.
    pub fn word(&self, original: &str) -> Option<&str> {
        let word = self.words.get(original).map(String::as_str);
        word.filter(|_| original.contains(char::is_alphabetic))
    }

    /// The translation of the pattern that fits a sentence best.
    pub fn sentence(&self, purpose: &Purpose, sentence: &str) -> Option<String> {
        Some(self.best_fit(purpose, sentence, 0)?.text)
    }

    fn best_fit(&self, purpose: &Purpose, sentence: &str, depth: usize) -> Option<Fit> {
        let fits = self
            .sentences
            .get(purpose)?
            .iter()
            .filter_map(|(original, translated)| {
                let values = original.read(sentence)?;
                let mut weight = original.weight();
                let text = translated.fill(|gap| {
                    let value = values.iter().find(|(name, _)| *name == gap);
                    let value = value.map_or("", |(_, value)| value);
                    if gap == REASON_GAP
                        && matches!(purpose, Purpose::Reason | Purpose::Explanation)
                        && depth < MOST_NESTED_REASONS
                        && let Some(nested) = self.best_fit(purpose, value, depth + 1)
                    {
                        weight += nested.weight;
                        return nested.text;
                    }
                    self.in_gap(gap, value).to_owned()
                });
                Some(Fit { text, weight })
            });
        fits.max_by_key(|fit| fit.weight)
    }

    /// What people read for the value in a gap.
    fn in_gap<'a>(&'a self, gap: &str, value: &'a str) -> &'a str {
        let word = self.word(value).filter(|_| !VERBATIM_GAPS.contains(&gap));
        word.unwrap_or(value)
    }

    /// The message of a refusal, whether a script or the engine gave it.
    pub fn reason(&self, code: &str, message: &str) -> Option<String> {
        let of_script = Purpose::Refusal(code.to_owned());
        // The judge of a build puts the level before a script's message.
        if let Some((level, rest)) = message.split_once(": ")
            && level
                .strip_prefix("level ")
                .is_some_and(|number| number.parse::<usize>().is_ok())
            && let Some(text) = self.sentence(&of_script, rest)
        {
            let whole = format!("{level}: {text}");
            return self.sentence(&Purpose::Reason, &whole).or(Some(whole));
        }
        self.sentence(&of_script, message)
            .or_else(|| self.sentence(&Purpose::Reason, message))
    }

    /// A line that a script has said. One that a template gave is read back for its values, from
    /// which the translated template makes a line anew.
    pub fn line<'a>(
        &self,
        line: &str,
        template_at: impl Fn(&str) -> Option<&'a Template>,
    ) -> Option<String> {
        if let Some(text) = self.sentence(&Purpose::Line, line) {
            return Some(text);
        }
        self.templates.iter().find_map(|(original, translated)| {
            let mut values = Values::new();
            for clue in template_at(original)?.read_back(line)? {
                // A value that has chosen a case must choose the same one again.
                let value = match clue.source {
                    ClueSource::Placeholder => self.in_gap(clue.name, &clue.value),
                    _ => &clue.value,
                };
                values.insert(clue.name.to_owned(), value.into());
            }
            // The same line always reads the same.
            let mut seed = fnv::FnvHasher::default();
            seed.write(line.as_bytes());
            template_at(translated)?.render(&values, seed.finish()).ok()
        })
    }
}
