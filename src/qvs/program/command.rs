//! What a script declares in its constant `COMMAND`, and how a player's line is read by it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::declaration::Constant;
use crate::diagnostic::{Findings, quoted_list};
use crate::value::{Value, Values};

/// QVS answers these lines itself.
pub const OWN_ADDON: &str = "qvs";

#[derive(Clone, Deserialize)]
pub struct Command {
    pub addon: String,
    pub verb: String,
    #[serde(default)]
    arguments: BTreeMap<String, ArgumentKind>,
    order: Option<Vec<String>>,
    pub enabled: Option<Value>,
    #[serde(default)]
    pub settings: Values,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgumentKind {
    Integer,
    /// The rest of the line.
    Text,
    Ship,
    Planet,
    Player,
}

impl ArgumentKind {
    /// For an element, this is its framework.
    pub fn name(self) -> &'static str {
        match self {
            Self::Integer => "integer",
            Self::Text => "text",
            Self::Ship => "ship",
            Self::Planet => "planet",
            Self::Player => "player",
        }
    }
}

/// What is wrong with the words after a verb.
pub struct BadArgument<'a> {
    /// `missing`, `surplus`, or the name of the kind that the word is not.
    pub problem: &'static str,
    pub name: &'a str,
    pub word: &'a str,
}

/// The first word, without a comma at its end, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (
        word.strip_suffix(',')
            .filter(|word| !word.is_empty())
            .unwrap_or(word),
        rest.trim(),
    )
}

impl Command {
    /// Without an `order`, the arguments come as the script writes them. Its map has forgotten that.
    pub fn settle_order(&mut self, constant: &Constant<'_>) {
        if self.order.is_none() {
            let mut names: Vec<String> = self.arguments.keys().cloned().collect();
            names.sort_by_cached_key(|name| constant.offset_within("arguments", name));
            self.order = Some(names);
        }
    }

    /// In the order in which a player writes them.
    pub fn arguments(&self) -> impl Iterator<Item = (&str, ArgumentKind)> {
        let names = self.order.iter().flatten();
        names.filter_map(|name| Some((name.as_str(), *self.arguments.get(name)?)))
    }

    /// Such as `gate: open PLANET`.
    pub fn usage(&self) -> String {
        let mut usage = format!("{}: {}", self.addon, self.verb);
        for (name, _) in self.arguments() {
            usage += &format!(" {}", name.to_uppercase());
        }
        usage
    }

    pub fn answers_same_lines(&self, other: &Self) -> bool {
        self.addon.eq_ignore_ascii_case(&other.addon) && self.verb.eq_ignore_ascii_case(&other.verb)
    }

    pub fn check(&self, constant: &Constant<'_>, findings: &mut Findings) {
        let mut error = |key: &str, message: &str| findings.push(constant.error(key, message));
        for (key, word) in [("addon", &self.addon), ("verb", &self.verb)] {
            let is_plain = |byte: u8| byte.is_ascii_graphic() && !b":,".contains(&byte);
            if word.is_empty() || !word.bytes().all(is_plain) {
                error(
                    key,
                    &format!("`{key}` must be one word of ASCII, without `:` or `,`"),
                );
            }
        }
        if self.addon.eq_ignore_ascii_case(OWN_ADDON) {
            error(
                "addon",
                "QVS answers the add-on `qvs` itself, so yours needs another name",
            );
        }
        let mut ordered: Vec<&String> = self.order.iter().flatten().collect();
        ordered.sort();
        if !ordered.into_iter().eq(self.arguments.keys()) {
            let names = quoted_list(self.arguments.keys());
            error(
                "order",
                &format!("`order` must name each argument once: {names}"),
            );
        }
        let kinds: Vec<_> = self.arguments().collect();
        if let Some((_, earlier)) = kinds.split_last()
            && let Some((name, _)) = earlier.iter().find(|(_, kind)| *kind == ArgumentKind::Text)
        {
            error(
                "arguments",
                &format!("the text `{name}` is the rest of the line, so it must come last"),
            );
        }
    }

    /// Reads the words after the verb. `find` gives the element of a framework with an id.
    pub fn read<'a>(
        &'a self,
        mut words: &'a str,
        find: impl Fn(&str, i64) -> Option<Value>,
    ) -> Result<Values, BadArgument<'a>> {
        let mut values = Values::new();
        for (name, kind) in self.arguments() {
            let (word, rest) = match kind {
                ArgumentKind::Text => (words.trim(), ""),
                _ => split_word(words),
            };
            words = rest;
            // Clients show an id as `#17`.
            let id = || word.trim_start_matches('#').parse().ok();
            let value = match kind {
                ArgumentKind::Text => Some(Value::from(word)),
                ArgumentKind::Integer => word.parse::<i32>().ok().map(|it| i64::from(it).into()),
                _ => id().and_then(|id| find(kind.name(), id)),
            };
            let problem = if word.is_empty() {
                "missing"
            } else {
                kind.name()
            };
            let value = value.filter(|_| !word.is_empty());
            values.insert(
                name.to_owned(),
                value.ok_or(BadArgument {
                    problem,
                    name,
                    word,
                })?,
            );
        }
        match split_word(words) {
            ("", _) => Ok(values),
            (word, _) => Err(BadArgument {
                problem: "surplus",
                name: "",
                word,
            }),
        }
    }
}
