//! Changing values in a JSON file's text, with its comments and layout left as they are.

use std::ops::Range;

use serde_json::Value as Json;

use super::document::{Content, JsonLocation, Member, Node};
use super::print::on_one_line;
use crate::diagnostic::{Correction, PathStep};

/// `root` was parsed from `text`.
pub fn corrected<'a>(
    text: &str,
    root: &JsonLocation,
    corrections: impl IntoIterator<Item = &'a Correction>,
) -> String {
    let Some(root) = root.node() else {
        return text.to_owned();
    };
    let mut wanted = plain(root);
    corrections
        .into_iter()
        .for_each(|correction| _ = apply(&mut wanted, correction));
    let mut editor = Editor {
        text,
        edits: Vec::new(),
    };
    editor.node(root, &wanted);
    editor.edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (span, new) in editor.edits {
        result.extend([&text[copied..span.start.max(copied)], &new]);
        copied = span.end.max(copied);
    }
    result + &text[copied..]
}

fn plain(node: &Node) -> Json {
    match &node.content {
        Content::Null => Json::Null,
        Content::Boolean(boolean) => (*boolean).into(),
        Content::Number(number) => number.clone().into(),
        Content::Text(text) => (**text).into(),
        Content::Array(items) => items.iter().map(plain).collect(),
        Content::Object(members) => members
            .iter()
            .map(|member| (member.key.to_string(), plain(&member.value)))
            .collect(),
    }
}

fn apply(root: &mut Json, Correction { path, value }: &Correction) -> Option<()> {
    let (last, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(root, |node, step| match step {
        PathStep::Key(key) => node.get_mut(key),
        PathStep::Index(index) => node.get_mut(index),
    })?;
    match (last, value.clone()) {
        (PathStep::Key(key), Some(value)) => {
            drop(parent.as_object_mut()?.insert(key.clone(), value))
        }
        (PathStep::Key(key), None) => drop(parent.as_object_mut()?.shift_remove(key)),
        (PathStep::Index(index), value) => *parent.get_mut(index)? = value?,
    }
    Some(())
}

/// Equality in which 3 is `3.0`.
fn is(node: &Node, wanted: &Json) -> bool {
    match (&node.content, wanted) {
        (Content::Number(old), Json::Number(new)) if old.is_f64() || new.is_f64() => {
            old.as_f64() == new.as_f64()
        }
        _ => plain(node) == *wanted,
    }
}

struct Editor<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

/// An item or a member as it is written, whether it stays, and the new ones that follow it.
struct Part {
    span: Range<usize>,
    stays: bool,
    followers: Vec<String>,
}

impl Editor<'_> {
    fn node(&mut self, node: &Node, wanted: &Json) {
        let parts = match (&node.content, wanted) {
            _ if is(node, wanted) => return,
            (Content::Object(members), Json::Object(wanted)) => {
                let part = |member: &Member| {
                    let value = wanted
                        .get(&*member.key)
                        .inspect(|value| self.node(&member.value, value));
                    Part {
                        span: member.key_span.start..member.value.span.end,
                        stays: value.is_some(),
                        followers: Vec::new(),
                    }
                };
                let mut parts: Vec<Part> = members.iter().map(part).collect();
                let new = wanted
                    .iter()
                    .filter(|(key, _)| members.iter().all(|member| *member.key != ***key));
                let new = new.map(|(key, value)| {
                    format!("{}: {}", Json::from(key.as_str()), on_one_line(value))
                });
                if let Some(last) = parts.last_mut() {
                    last.followers.extend(new);
                }
                parts
            }
            (Content::Array(items), Json::Array(wanted)) => self.items(items, wanted),
            _ => Vec::new(),
        };
        if parts.is_empty() {
            return self.fill_or_replace(node, wanted);
        }
        self.arrange(&parts);
    }

    /// What is the same at the end is kept apart, so that comments stay with their items.
    fn items(&mut self, items: &[Node], wanted: &[Json]) -> Vec<Part> {
        let same_at_end = items
            .iter()
            .rev()
            .zip(wanted.iter().rev())
            .take_while(|(item, wanted)| is(item, wanted))
            .count();
        let (old, new) = (items.len() - same_at_end, wanted.len() - same_at_end);
        items[..old]
            .iter()
            .zip(&wanted[..new])
            .for_each(|(item, wanted)| self.node(item, wanted));
        let part = |(position, item): (usize, &Node)| Part {
            span: item.span.clone(),
            stays: !(new..old).contains(&position),
            followers: Vec::new(),
        };
        let mut parts: Vec<Part> = items.iter().enumerate().map(part).collect();
        let added = wanted[old.min(new)..new].iter().map(on_one_line);
        match (old.checked_sub(1), items.first()) {
            (Some(before), _) => parts[before].followers.extend(added),
            (None, Some(first)) => {
                let gap = self.gap_before(first.span.start);
                self.insert(
                    first.span.start,
                    added.map(|item| format!("{item},{gap}")).collect(),
                );
            }
            (None, None) => {}
        }
        parts
    }

    /// An empty array or object may hold a comment.
    fn fill_or_replace(&mut self, node: &Node, wanted: &Json) {
        let new = on_one_line(wanted);
        match (&node.content, wanted) {
            (Content::Array(_), Json::Array(_)) | (Content::Object(_), Json::Object(_)) => {
                self.insert(node.span.start + 1, new[1..new.len() - 1].to_owned());
            }
            _ => self.edits.push((node.span.clone(), new)),
        }
    }

    /// Removes and adds parts, and sets the commas between them.
    fn arrange(&mut self, parts: &[Part]) {
        let has_trailing_comma = parts
            .last()
            .is_some_and(|last| self.comma_after(last.span.end).is_some());
        let last_left = parts
            .iter()
            .rposition(|part| part.stays || !part.followers.is_empty());
        for (
            position,
            Part {
                span,
                stays,
                followers,
            },
        ) in parts.iter().enumerate()
        {
            let (comma, gap) = (self.comma_after(span.end), self.gap_before(span.start));
            let ends_in_comma = has_trailing_comma || Some(position) != last_left;
            let new = followers.join(&format!(",{gap}"));
            let needs_comma = match (stays, followers.is_empty()) {
                (true, true) => ends_in_comma,
                (false, true) => {
                    self.remove(span.clone(), comma, Some(position) > last_left);
                    continue;
                }
                (false, false) => {
                    self.edits.push((span.clone(), new));
                    ends_in_comma
                }
                (true, false) => {
                    let end = self.past_remark(comma.map_or(span.end, |comma| comma + 1), &gap);
                    let own_comma = if comma.is_none() { "," } else { "" };
                    self.insert(span.end, own_comma.to_owned());
                    self.insert(
                        end,
                        format!("{gap}{new}{}", if ends_in_comma { "," } else { "" }),
                    );
                    continue;
                }
            };
            self.edits.extend(
                comma
                    .filter(|_| !needs_comma)
                    .map(|comma| (comma..comma + 1, String::new())),
            );
        }
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    /// Takes a part out with its comma, and with its line if nothing else is on it.
    fn remove(&mut self, span: Range<usize>, comma: Option<usize>, is_at_end: bool) {
        let before = self.text[..span.start].trim_end_matches([' ', '\t']);
        let end = if comma == Some(span.end) {
            span.end + 1
        } else {
            span.end
        };
        let after = self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len();
        let gone = match (before.ends_with('\n'), self.text[after..].starts_with('\n')) {
            (true, true) => before.len()..after + 1,
            (starts_line, ends_line) if !starts_line && (is_at_end || ends_line) => {
                before.len()..end
            }
            _ => span.start..after,
        };
        self.edits.extend(
            comma
                .filter(|comma| *comma >= gone.end)
                .map(|comma| (comma..comma + 1, String::new())),
        );
        self.edits.push((gone, String::new()));
    }

    /// A line break and the indentation if a part starts its line, else a space.
    fn gap_before(&self, start: usize) -> String {
        let before = self.text[..start].trim_end_matches([' ', '\t']);
        if before.ends_with('\n') {
            format!("\n{}", &self.text[before.len()..start])
        } else {
            " ".to_owned()
        }
    }

    /// A new line goes after the comment that ends this one.
    fn past_remark(&self, at: usize, gap: &str) -> usize {
        let line = self.text[at..].split('\n').next().unwrap_or_default();
        if gap.starts_with('\n') && line.trim_start().starts_with("//") {
            at + line.len()
        } else {
            at
        }
    }

    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = self.text[end..].trim_start();
        while let Some((_, close)) = [("//", "\n"), ("/*", "*/")]
            .into_iter()
            .find(|(open, _)| rest.starts_with(open))
        {
            rest = rest[2..].split_once(close)?.1.trim_start();
        }
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rstest::rstest;
    use serde_json::json;

    use super::*;
    use crate::diagnostic::{Findings, SourceFile};

    fn parsed(text: &str) -> JsonLocation {
        let root = crate::json::parse(&SourceFile::new("", text), 64, &mut Findings::default());
        root.unwrap_or_else(|| panic!("no JSON: {text}"))
    }

    fn with(text: &str, value: Json) -> String {
        let text = format!("[{text}]");
        let result = corrected(
            &text,
            &parsed(&text),
            [&Correction {
                path: vec![PathStep::Index(0)],
                value: Some(value),
            }],
        );
        result[1..result.len() - 1].to_owned()
    }

    #[rstest]
    #[case(r#"{ "a": 1 /* one */, "b": 3.0 }"#, json!({ "b": 3, "a": 2 }), r#"{ "a": 2 /* one */, "b": 3.0 }"#)]
    #[case(r#"{ "a": 1, "b": 2 }"#, json!({ "a": 1 }), r#"{ "a": 1 }"#)]
    #[case(r#"{ "a": 1, "b": 2 }"#, json!({ "b": 2, "c": [3] }), r#"{ "b": 2, "c": [3] }"#)]
    #[case("{\n  \"a\": 1 // why\n}", json!({ "a": 1, "b": 2 }), "{\n  \"a\": 1, // why\n  \"b\": 2\n}")]
    #[case("[\n  1,\n  2,\n  3, // last\n]", json!([1, 3]), "[\n  1,\n  3, // last\n]")]
    #[case("[2 /* two */]", json!([1, 2]), "[1, 2 /* two */]")]
    #[case("[ // none\n]", json!([1]), "[1 // none\n]")]
    fn only_what_differs_is_touched(
        #[case] text: &str,
        #[case] value: Json,
        #[case] expected: &str,
    ) {
        assert_eq!(with(text, value), expected);
    }

    fn any_json() -> impl Strategy<Value = Json> {
        (0..3)
            .prop_map(Json::from)
            .prop_recursive(3, 16, 4, |part| {
                let members = prop::collection::btree_map("[a-d]", part.clone(), 0..4)
                    .prop_map(|map| map.into_iter().collect());
                prop_oneof![
                    prop::collection::vec(part, 0..4).prop_map(Json::from),
                    members
                ]
            })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn any_value_becomes_any_other(old in any_json(), new in any_json()) {
            let lines = serde_json::to_string_pretty(&old).unwrap();
            for strict in [old.to_string(), on_one_line(&old), lines.clone()] {
                prop_assert_eq!(&serde_json::from_str::<Json>(&with(&strict, new.clone())).unwrap(), &new);
            }
            for commented in [lines.replace('\n', " // a, b\n"), lines.replace(',', " /* , */ ,")] {
                prop_assert_eq!(&plain(parsed(&with(&commented, new.clone())).node().unwrap()), &new);
            }
        }
    }
}
