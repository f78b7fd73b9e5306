//! `anyOf`, `not` and tags in conditions.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

fn requiring(requires: Json) -> Files {
    let inputs = json!({
        "not": { "label": "Not", "defaultValue": 1 },
        "anyOf": { "label": "Any", "defaultValue": 2 },
        "traits": { "label": "Traits", "type": "tags", "options": ["shy", "tall"], "defaultValue": ["shy"] },
    });
    hero_files(
        json!({ "inputs": inputs, "actions": { "go": { "requires": requires } } }),
        "fn go(self) { }",
    )
}

#[rstest]
#[case(json!({ "anyOf": [{ "level": { "gt": 5 } }, { "traits": { "has": "shy" } }] }), None)]
#[case(json!({ "anyOf": [{ "level": { "gt": 5 } }] }), Some("`level` must be more than 5, and is 3"))]
#[case(json!({ "not": { "level": { "eq": 4 } } }), None)]
#[case(json!({ "not": { "level": { "eq": 3 }, "traits": { "lacks": "tall" } } }), Some("`level` must not be 3 or `traits` must have \"tall\""))]
#[case(json!({ "not": { "not": { "eq": 1 } } }), Some("`not` must not be 1"))]
#[case(json!({ "not": { "eq": 1 }, "anyOf": { "gt": { "field": "not" } } }), None)]
#[case(json!({ "not": { "gt": 1 } }), Some("`not` must be more than 1, and is 1"))]
fn an_action_says_what_it_lacks(#[case] requires: Json, #[case] reason: Option<&str>) {
    let (mut world, hero) = start(&load(requiring(requires)));
    let reason = reason.map(|reason| format!("for `go`, {reason}"));
    assert_eq!(
        world
            .barred_actions(&hero)
            .unwrap()
            .pop()
            .map(|(_, reason)| reason),
        reason
    );
    let refusal = world.act(&hero, "go", []).err();
    assert_eq!(
        refusal.as_ref().and_then(|error| error.refusal()),
        reason.map(|_| "PREREQUISITE")
    );
}

#[rstest]
#[case(json!({ "anyOf": [] }), "list.condition", "anyOf")]
#[case(json!({ "anyOf": [{ "levl": { "gt": 1 } }] }), "reference.field", "levl")]
#[case(json!({ "not": { "traits": { "has": "shyy" } } }), "input.option", "shyy")]
fn check_looks_into_them(#[case] requires: Json, #[case] code: &str, #[case] on_line: &str) {
    assert_finds(requiring(requires), code, on_line);
}

#[rstest]
#[case(json!(" tall,shy , tall,"), Ok(json!(["tall", "shy"])))]
#[case(json!(""), Ok(json!([])))]
#[case(json!(["tiny"]), Err("input.option"))]
#[case(json!([1]), Err("input.type"))]
fn tags_are_a_set_of_texts(#[case] given: Json, #[case] expected: Result<Json, &str>) {
    let (mut world, hero) = start(&load(requiring(json!({}))));
    let result = world.edit(&hero, [("traits", given.into())]);
    let result = result.map(|_| get(&mut world, &hero, "traits"));
    assert_eq!(
        result.map_err(|error| error.refusal().unwrap().to_owned()),
        expected.map_err(str::to_owned)
    );
}
