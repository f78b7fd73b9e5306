//! Changing values in a JSON file's text, with its comments and layout left as they are.
//!
//! jsonc-parser's `cst` does not keep that promise: it spreads a one-line object over several lines
//! when a key is added, and deletes the comment at the end of a line from which a key is removed.

use std::ops::Range;

use serde_json::{Map, Value as Json};

use super::document::{Content, JsonLocation, Member, Node};
use super::print::on_one_line;
use crate::diagnostic::{Correction, PathStep};

/// The text with the corrections made. `root` was parsed from `text`.
///
/// The corrections are applied to a plain copy of the value. Comparing the tree with that copy then
/// gives the edits to the text.
pub fn corrected<'a>(
    text: &str,
    root: &JsonLocation,
    corrections: impl IntoIterator<Item = &'a Correction>,
) -> String {
    let mut wanted = root.node().map(plain).unwrap_or_default();
    for correction in corrections {
        apply(&mut wanted, correction);
    }
    rewritten(text, root, &wanted)
}

/// The text with only the edits that give it the wanted value.
pub fn rewritten(text: &str, root: &JsonLocation, wanted: &Json) -> String {
    let mut editor = Editor {
        text,
        edits: Vec::new(),
    };
    if let Some(root) = root.node() {
        editor.node(root, wanted);
    }
    editor.finish()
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

/// Makes one correction. It does nothing, and returns `None`, if the path leads nowhere.
fn apply(root: &mut Json, correction: &Correction) -> Option<()> {
    let (last, steps) = correction.path.split_last()?;
    let mut parent = root;
    for step in steps {
        parent = match step {
            PathStep::Key(key) => parent.get_mut(key)?,
            PathStep::Index(index) => parent.get_mut(index)?,
        };
    }
    match (last, correction.value.clone()) {
        (PathStep::Key(key), Some(value)) => {
            parent.as_object_mut()?.insert(key.clone(), value);
        }
        (PathStep::Key(key), None) => {
            parent.as_object_mut()?.shift_remove(key);
        }
        (PathStep::Index(index), value) => *parent.get_mut(index)? = value?,
    }
    Some(())
}

/// Whether a node has this value already. Here 3 equals `3.0`.
fn has_value(node: &Node, wanted: &Json) -> bool {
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
    /// The text with all edits made.
    fn finish(mut self) -> String {
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        let mut result = String::new();
        let mut copied = 0;
        for (span, new) in self.edits {
            // Two removals may both take the space between them, so spans can overlap.
            result.push_str(&self.text[copied..span.start.max(copied)]);
            result.push_str(&new);
            copied = span.end.max(copied);
        }
        result + &self.text[copied..]
    }

    /// Adds the edits that turn a node into the wanted value.
    fn node(&mut self, node: &Node, wanted: &Json) {
        if has_value(node, wanted) {
            return;
        }
        let parts = match (&node.content, wanted) {
            (Content::Object(members), Json::Object(wanted)) => self.members(members, wanted),
            (Content::Array(items), Json::Array(wanted)) => self.items(items, wanted),
            _ => Vec::new(),
        };
        if parts.is_empty() {
            self.fill_or_replace(node, wanted);
        } else {
            self.arrange(&parts);
        }
    }

    /// Edits the members that stay. New ones follow the last member.
    fn members(&mut self, members: &[Member], wanted: &Map<String, Json>) -> Vec<Part> {
        let mut parts = Vec::new();
        for member in members {
            let value = wanted.get(&*member.key);
            if let Some(value) = value {
                self.node(&member.value, value);
            }
            parts.push(Part {
                span: member.key_span.start..member.value.span.end,
                stays: value.is_some(),
                followers: Vec::new(),
            });
        }
        if let Some(last) = parts.last_mut() {
            for (key, value) in wanted {
                if members.iter().all(|member| *member.key != **key) {
                    let key = Json::from(key.as_str());
                    last.followers
                        .push(format!("{key}: {}", on_one_line(value)));
                }
            }
        }
        parts
    }

    /// Leaves the items at the end that are right already, so that comments stay with their items.
    /// The items before them are edited in pairs, and what is left over is removed or added.
    fn items(&mut self, items: &[Node], wanted: &[Json]) -> Vec<Part> {
        let from_end = items.iter().rev().zip(wanted.iter().rev());
        let same_at_end = from_end
            .take_while(|(item, wanted)| has_value(item, wanted))
            .count();
        let old = items.len() - same_at_end;
        let new = wanted.len() - same_at_end;
        for (item, wanted) in items[..old].iter().zip(&wanted[..new]) {
            self.node(item, wanted);
        }
        let mut parts = Vec::new();
        for (position, item) in items.iter().enumerate() {
            parts.push(Part {
                span: item.span.clone(),
                stays: !(new..old).contains(&position),
                followers: Vec::new(),
            });
        }
        let added = wanted[old.min(new)..new].iter().map(on_one_line);
        if old > 0 {
            parts[old - 1].followers.extend(added);
        } else if let Some(first) = items.first() {
            let gap = self.gap_before(first.span.start);
            let text = added.map(|item| format!("{item},{gap}")).collect();
            self.insert(first.span.start, text);
        }
        parts
    }

    /// Replaces a node. An empty array or object is filled instead, because it may hold a comment.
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
        for (position, part) in parts.iter().enumerate() {
            let comma = self.comma_after(part.span.end);
            let ends_in_comma = has_trailing_comma || Some(position) != last_left;
            if !part.stays && part.followers.is_empty() {
                self.remove(part.span.clone(), comma, Some(position) > last_left);
                continue;
            }
            if part.stays && !part.followers.is_empty() {
                self.add_followers(part, comma, ends_in_comma);
                continue;
            }
            if !part.stays {
                self.edits
                    .push((part.span.clone(), self.followers_text(part)));
            }
            if let Some(comma) = comma
                && !ends_in_comma
            {
                self.delete(comma..comma + 1);
            }
        }
    }

    /// Writes a part's followers after it and its comma, which is added if there is none.
    fn add_followers(&mut self, part: &Part, comma: Option<usize>, ends_in_comma: bool) {
        let end = match comma {
            Some(comma) => comma + 1,
            None => {
                self.insert(part.span.end, ",".to_owned());
                part.span.end
            }
        };
        let gap = self.gap_before(part.span.start);
        let mut text = format!("{gap}{}", self.followers_text(part));
        if ends_in_comma {
            text.push(',');
        }
        self.insert(self.past_line_comment(end, &gap), text);
    }

    /// A part's followers, spaced as the part itself is.
    fn followers_text(&self, part: &Part) -> String {
        let gap = self.gap_before(part.span.start);
        part.followers.join(&format!(",{gap}"))
    }

    fn delete(&mut self, span: Range<usize>) {
        self.edits.push((span, String::new()));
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
        let starts_line = before.ends_with('\n');
        let ends_line = self.text[after..].starts_with('\n');
        let gone = if starts_line && ends_line {
            before.len()..after + 1
        } else if !starts_line && (is_at_end || ends_line) {
            before.len()..end
        } else {
            span.start..after
        };
        if let Some(comma) = comma
            && comma >= gone.end
        {
            self.delete(comma..comma + 1);
        }
        self.delete(gone);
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

    /// Where to insert after `at`. A new line goes after the comment that ends this one.
    fn past_line_comment(&self, at: usize, gap: &str) -> usize {
        let line = self.text[at..].split('\n').next().unwrap_or_default();
        if gap.starts_with('\n') && line.trim_start().starts_with("//") {
            at + line.len()
        } else {
            at
        }
    }

    /// The position of the comma that follows a part, past any spaces and comments.
    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = self.text[end..].trim_start();
        loop {
            let (_, after_comment) = if let Some(comment) = rest.strip_prefix("//") {
                comment.split_once('\n')?
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.split_once("*/")?
            } else {
                break;
            };
            rest = after_comment.trim_start();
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
    #[case(
        r#"{ "a": 1 /* one */, "b": 3.0 }"#,
        json!({ "b": 3, "a": 2 }),
        r#"{ "a": 2 /* one */, "b": 3.0 }"#
    )]
    #[case(r#"{ "a": 1, "b": 2 }"#, json!({ "a": 1 }), r#"{ "a": 1 }"#)]
    #[case(r#"{ "a": 1, "b": 2 }"#, json!({ "b": 2, "c": [3] }), r#"{ "b": 2, "c": [3] }"#)]
    #[case(
        "{\n  \"a\": 1 // why\n}",
        json!({ "a": 1, "b": 2 }),
        "{\n  \"a\": 1, // why\n  \"b\": 2\n}"
    )]
    #[case(
        "{\n  \"a\": 1, \"b\": 2, // why a\n  \"c\": 3\n}",
        json!({ "a": 1, "c": 3 }),
        "{\n  \"a\": 1, // why a\n  \"c\": 3\n}"
    )]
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
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn any_value_becomes_any_other(old in any_json(), new in any_json()) {
            let lines = serde_json::to_string_pretty(&old).unwrap();
            for strict in [old.to_string(), on_one_line(&old), lines.clone()] {
                let result = with(&strict, new.clone());
                prop_assert_eq!(&serde_json::from_str::<Json>(&result).unwrap(), &new);
            }
            for commented in [lines.replace('\n', " // a, b\n"), lines.replace(',', " /* , */ ,")] {
                let result = with(&commented, new.clone());
                prop_assert_eq!(&plain(parsed(&result).node().unwrap()), &new);
            }
        }
    }
}
