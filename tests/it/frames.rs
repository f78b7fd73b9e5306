//! Layouts with signs, groups, tracks and clocks, and the sheet that they give in a terminal.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

const RULES: &str = r#"
    fn create(input) { #{ stress: 2, titles: ["rook", "wren"] } }
    fn nerve(self) { self.level - 3 }
    fn go(self) { for id in ["ruby", "onyx", "jade", "ruby"] { list.add(self, "bag", id); } row.add(self, "clocks", #{}); }
    fn mark(self, args) { self.stress = args.value; }
    fn boast(self, args) { say(args.title); }"#;

fn laid_out(children: Json) -> Files {
    let keys = json!({
        "frames": [{ "id": "sheet", "source": "layouts/hero.json", "terminal": true }],
        "rows": { "clocks": { "columns": {
            "name": { "label": "Name", "defaultValue": "Alarm" },
            "filled": { "label": "Filled", "defaultValue": 1 },
            "size": { "label": "Size", "defaultValue": 4 },
        } } },
        "actions": {
            "mark": { "parameters": { "value": { "label": "Value", "min": 0 } } },
            "boast": { "parameters": { "title": { "label": "Title", "optionsFrom": { "field": "titles" } } } },
        },
    });
    with(
        hero_files(keys, RULES),
        "layouts/hero.json",
        pretty(json!({ "type": "stack", "children": children })),
    )
}

#[test]
fn show_prints_the_frame() {
    let folder = Folder::new(laid_out(json!([
        { "type": "section", "label": "Self", "children": [
            { "type": "field", "key": "level" },
            { "type": "field", "key": "nerve", "format": "signed" },
            { "type": "track", "key": "stress", "max": "level", "action": "mark" },
        ] },
        { "type": "section", "label": "Nothing", "hideEmpty": true, "children": [{ "type": "field", "key": "nerve" }] },
        { "type": "list", "key": "bag", "groupBy": "amount", "groupLabels": { "3": "Best" } },
        { "type": "clock", "list": "clocks", "key": "filled", "max": "size" },
    ])));
    folder.ok("new hero --out a.json");
    folder.ok("act a.json go");
    let sheet = folder.ok("show a.json");
    assert_eq!(
        sheet.lines().skip(1).take(7).collect::<Vec<_>>(),
        [
            "Self",
            "  Level  3    Nerve  +0    Stress  ■■□ 2/3",
            "  Bag",
            "    -3: onyx",
            "    1: jade",
            "    Best: ruby, ruby",
            "  Alarm (clocks-1)  ■□□□ 1/4",
        ]
    );
    assert_has(folder.ok("show a.json --all"), "  nerve   0");
}

#[rstest]
#[case(json!({ "type": "track", "key": "stres", "max": 3 }), "reference.field", "stres")]
#[case(json!({ "type": "track", "key": "stress", "max": 0 }), "json.type", "max")]
#[case(json!({ "type": "track", "key": "stress", "max": 3, "action": "go" }), "reference.action", "go")]
#[case(json!({ "type": "clock", "list": "clocks", "key": "filled", "max": "siez" }), "reference.field", "siez")]
#[case(json!({ "type": "list", "key": "bag", "groupBy": "amont" }), "reference.field", "amont")]
#[case(json!({ "type": "clock" }), "frame.node-type", "clock")]
fn check_finds(#[case] node: Json, #[case] code: &str, #[case] on_line: &str) {
    assert_finds(laid_out(json!([node])), code, on_line);
}

#[test]
fn a_view_has_what_lists_are_grouped_by_and_the_options_in_a_field() {
    let (mut world, hero) = start(&load(laid_out(
        json!([{ "type": "list", "key": "bag", "groupBy": "amount" }]),
    )));
    world.act(&hero, "go", []).unwrap();
    let sheet = json!(world.view(None).unwrap().sheet);
    assert_eq!(sheet["entryFields"]["bag"]["onyx"], json!({ "amount": -3 }));
    assert_eq!(
        sheet["options"],
        json!({ "boast": { "title": ["rook", "wren"] } })
    );
    assert_eq!(
        world
            .act(&hero, "boast", [("title", "wren".into())])
            .unwrap()
            .said,
        ["wren"]
    );
    let refusal = world
        .act(&hero, "boast", [("title", "wern".into())])
        .unwrap_err();
    assert_eq!(refusal.refusal(), Some("input.option"));
    assert_has(refusal, "did you mean `wren`?");
}

#[test]
fn an_input_cannot_take_its_options_from_a_field() {
    let inputs =
        json!({ "inputs": { "title": { "label": "Title", "optionsFrom": { "field": "bag" } } } });
    assert_finds(hero_files(inputs, ""), "json.type", "optionsFrom");
}
