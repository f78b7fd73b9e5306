//! The index answers whatever has been typed so far, and whatever else a file holds.

use proptest::prelude::*;
use rstest::rstest;
use rulekeeper::editor::Index;

use crate::editor::{FRAMEWORK, SCRIPT, cursor_after, index, text};
use crate::support::*;

/// Asks everything that an editor asks while someone types, and gives the names on offer.
fn ask(index: &Index, path: &str, before: &str) -> Vec<String> {
    let cursor = cursor_after(index, path, before);
    index.describe(&cursor);
    index.signatures(&cursor);
    let completions = index.completions(&cursor).into_iter();
    let names = completions.map(|it| {
        assert!(
            it.edit.place.bytes().start <= before.len()
                && before.len() <= it.edit.place.bytes().end
        );
        it.name
    });
    names.collect()
}

#[test]
fn typing_a_shipped_script_offers_each_field_that_comes_next() {
    let files = shipped("keeper");
    let (mut index, script) = (index(&files), text(&files, SCRIPT));
    let mut fields = 0;
    for (offset, _) in script.char_indices() {
        let (before, after) = script.split_at(offset);
        index.edit(SCRIPT, before);
        let offered = ask(&index, SCRIPT, before);
        if before.ends_with("self.") || before.ends_with("args.") {
            let next = after
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .next()
                .unwrap();
            assert!(
                offered.iter().any(|name| name == next),
                "{next} in {offered:?}"
            );
            fields += 1;
        }
    }
    assert!(fields > 30);
}

#[test]
fn typing_a_shipped_scenario_offers_each_action_that_comes_next() {
    const PATH: &str = "scenarios/keeper/play.json";
    let files = shipped("keeper");
    let (mut index, json) = (index(&files), text(&files, PATH));
    let mut actions = 0;
    for (offset, _) in json.char_indices().take(2000) {
        let (before, after) = json.split_at(offset);
        index.edit(PATH, before);
        let offered = ask(&index, PATH, before);
        if before.ends_with("\"action\": \"") {
            assert!(
                offered
                    .iter()
                    .any(|name| after.starts_with(&format!("{name}\"")))
            );
            actions += 1;
        }
    }
    assert!(actions > 5);
}

#[rstest]
fn a_long_run_of_one_thing_is_read(
    #[values(
        "(",
        "{",
        "[",
        "self.",
        "(|",
        "let a = a; ",
        "`${",
        "fn f(a) { f(a) } ",
        "{\"a\":",
        "/*"
    )]
    part: &str,
    #[values(SCRIPT, FRAMEWORK)] path: &str,
) {
    let mut index = index(&shipped("keeper"));
    let text = format!("{}\nfn x(self) {{ self.", part.repeat(3000));
    index.edit(path, &text);
    let is_swallowed = path == FRAMEWORK || part == "/*";
    assert_eq!(
        ask(&index, path, &text).contains(&"wit".to_owned()),
        !is_swallowed
    );
}

const PARTS: [&str; 44] = [
    "fn ",
    "self",
    ".",
    "wit",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "#{",
    "\"",
    "`",
    "${",
    "|",
    ",",
    ":",
    "::",
    ";",
    "=",
    "let ",
    "for ",
    " in ",
    "import ",
    " as ",
    "list",
    "add",
    "\n",
    " ",
    "ä",
    "😀",
    "\\",
    "//",
    "'",
    "\"id\":\"keeper\"",
    "\"inputs\":",
    "\"change\":",
    "\"at\":",
    "\"framework\":\"keeper\"",
    "\"actions\":",
    "keeper.inputs.",
    "catch",
    "==",
    "/",
];

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_text_gets_answers_within_itself(texts in prop::collection::vec(prop::collection::vec(0..PARTS.len(), 0..24), 6)) {
        let mut index = index(&shipped("keeper"));
        let paths = [SCRIPT, FRAMEWORK, "scenarios/a.json", "rules/a.text", "locales/de.json", "layouts/keeper/sheet.json"];
        for parts in texts {
            let text: String = parts.into_iter().map(|part| PARTS[part]).collect();
            for path in paths {
                index.edit(path, &text);
                for declaration in index.outline(path) {
                    prop_assert_eq!(declaration.place.text(), &declaration.name);
                }
                for (offset, _) in text.char_indices() {
                    ask(&index, path, &text[..offset]);
                }
                index.references(&cursor_after(&index, path, &text), true);
            }
        }
    }
}
