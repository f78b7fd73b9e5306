//! Finding the values with which a template may have given a text.

use super::resolve::collapses;
use super::template::Template;
use super::tree::{Key, Node, as_number};
use crate::platform::stack;

/// A text that takes more tries than this counts as none of the template's.
const MOST_STEPS: usize = 20_000;

/// What a text tells of one name.
#[derive(Clone)]
pub struct Clue<'a> {
    pub name: &'a str,
    pub value: String,
    pub source: ClueSource,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClueSource {
    /// The case `other` was taken, so the value is only one that no case has.
    OtherCase,
    Placeholder,
    /// A case with a key was taken.
    Case,
}

/// The nodes that the rest of a text must match, innermost first.
#[derive(Clone, Copy)]
struct Pending<'a, 'p> {
    nodes: &'a [Node],
    /// The name of the nearest `plural`.
    plural: Option<&'a str>,
    outer: Option<&'p Pending<'a, 'p>>,
}

struct Search<'a> {
    clues: Vec<Clue<'a>>,
    steps: usize,
}

impl Template {
    /// What a text tells of the values, if the template can give it. The surest clues come last. A
    /// template without words of its own would match anything, so it matches nothing.
    pub(crate) fn read_back(&self, text: &str) -> Option<Vec<Clue<'_>>> {
        let mut search = Search {
            clues: Vec::new(),
            steps: 0,
        };
        let mut variants = self.variants.iter();
        variants.find(|nodes| {
            search.matches(
                Pending {
                    nodes,
                    plural: None,
                    outer: None,
                },
                text,
                false,
            )
        })?;
        search.clues.sort_by_key(|clue| clue.source);
        Some(search.clues)
    }
}

impl<'a> Search<'a> {
    /// Tries each way through the nodes, depth first. A way that fails leaves no clues behind.
    fn matches(&mut self, pending: Pending<'a, '_>, text: &str, has_words: bool) -> bool {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return false;
        }
        let Some((node, nodes)) = pending.nodes.split_first() else {
            return match pending.outer {
                Some(outer) => self.matches(*outer, text, has_words),
                None => has_words && text.trim_matches(collapses).is_empty(),
            };
        };
        let rest = Pending { nodes, ..pending };
        stack::with_room(64 << 10, 1 << 20, || self.node(node, rest, text, has_words))
    }

    fn node(&mut self, node: &'a Node, rest: Pending<'a, '_>, text: &str, has_words: bool) -> bool {
        let within = |nodes, plural| Pending {
            nodes,
            plural,
            outer: Some(&rest),
        };
        match node {
            Node::Break(_) => self.matches(rest, text, has_words),
            Node::Text { text: words, .. } => after(words, text).is_some_and(|text| {
                self.matches(rest, text, has_words || words.contains(char::is_alphabetic))
            }),
            Node::Placeholder(name) => self.value(&name.text, rest, text, has_words),
            Node::Number => self.value(rest.plural.unwrap_or_default(), rest, text, has_words),
            Node::Choice { snippets, .. } => {
                let mut snippets = snippets.iter();
                snippets.any(|snippet| self.matches(within(snippet, rest.plural), text, has_words))
            }
            Node::Distinction {
                name,
                is_plural,
                cases,
                other,
            } => {
                let name = name.text.as_str();
                let plural = is_plural.then_some(name).or(rest.plural);
                let keyed = cases
                    .iter()
                    .filter_map(|(key, body)| Some((value_for(key)?, ClueSource::Case, body)));
                // This is a number for a `plural`, and no likely key of a `select`.
                let unkeyed = (
                    i64::from(i32::MAX).to_string(),
                    ClueSource::OtherCase,
                    other,
                );
                keyed.chain([unkeyed]).any(|(value, source, body)| {
                    self.with(
                        Clue {
                            name,
                            value,
                            source,
                        },
                        |search| search.matches(within(body, plural), text, has_words),
                    )
                })
            }
        }
    }

    /// Tries each start of the text as a name's value, the shortest first.
    fn value(&mut self, name: &'a str, rest: Pending<'a, '_>, text: &str, has_words: bool) -> bool {
        let ends = text.char_indices().map(|(at, _)| at).chain([text.len()]);
        for end in ends.take(MOST_STEPS.saturating_sub(self.steps)) {
            let value = text[..end].trim_matches(collapses);
            let must_be_number = rest.plural == Some(name);
            if value.is_empty() || (must_be_number && as_number(value).is_none()) {
                continue;
            }
            let clue = Clue {
                name,
                value: value.to_owned(),
                source: ClueSource::Placeholder,
            };
            if self.with(clue, |search| search.matches(rest, &text[end..], has_words)) {
                return true;
            }
        }
        false
    }

    /// Goes on with a clue, unless an earlier one contradicts it.
    fn with(&mut self, clue: Clue<'a>, go_on: impl FnOnce(&mut Self) -> bool) -> bool {
        let is_sure = |clue: &Clue<'_>| clue.source != ClueSource::OtherCase;
        let mut earlier = self
            .clues
            .iter()
            .filter(|other| other.name == clue.name && is_sure(other));
        if is_sure(&clue) && earlier.any(|other| other.value != clue.value) {
            self.steps += 1;
            return false;
        }
        self.clues.push(clue);
        let is_match = go_on(self);
        if !is_match {
            self.clues.pop();
        }
        is_match
    }
}

fn value_for(key: &Key) -> Option<String> {
    match key {
        Key::Word(word) => Some(word.clone()),
        Key::Exactly(number) => Some(number.to_string()),
        Key::One => Some("1".to_owned()),
        Key::Other => None,
    }
}

/// The rest of a text that starts with these words. Runs of spaces count as one, or as none at an end.
fn after<'t>(words: &str, mut text: &'t str) -> Option<&'t str> {
    for (index, word) in words.split(collapses).enumerate() {
        if index > 0 {
            text = text.trim_start_matches(collapses);
        }
        text = text.strip_prefix(word)?;
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rstest::rstest;

    use super::Template;

    #[rstest]
    #[case("(Hello|Ahoy), {name}!", "Ahoy, Old Tom!", Some("name=Old Tom"))]
    #[case(
        "{who} rows to {place}.",
        "Ansa Rook rows to the far shore.",
        Some("place=the far shore who=Ansa Rook")
    )]
    #[case(
        "{n, plural, one {a gull} other {# gulls}} fly",
        "12 gulls fly",
        Some("n=12")
    )]
    #[case(
        "{n, plural, one {a gull} other {# gulls}} fly",
        "a gull fly",
        Some("n=1")
    )]
    #[case(
        "It is {sky, select, dark {night} other {day}}.",
        "It is night.",
        Some("sky=dark")
    )]
    #[case("one\n\ntwo  {x}\n ends", "two 5 ends", Some("x=5"))]
    #[case("{a} and {a}", "x and y", None)]
    #[case("Ahoy, {name}!", "Hello, Tom!", None)]
    #[case("{all}", "anything", None)]
    fn finds_the_values(
        #[case] template: &str,
        #[case] text: &str,
        #[case] expected: Option<&str>,
    ) {
        let template = Template::parse(template).unwrap();
        let found = template.read_back(text).map(|clues| {
            let values: BTreeMap<_, _> = clues
                .into_iter()
                .map(|clue| (clue.name, clue.value))
                .collect();
            let values = values.iter().map(|(name, value)| format!("{name}={value}"));
            values.collect::<Vec<_>>().join(" ")
        });
        assert_eq!(found.as_deref(), expected);
    }

    #[test]
    fn gives_up_where_there_are_too_many_ways() {
        let template = Template::parse(&format!("{}!", "(a|a)".repeat(60))).unwrap();
        assert!(template.read_back(&"a".repeat(60)).is_none());
    }
}
