//! Row lists, and pools whose budget comes from a field.

use rstest::rstest;
use rulekeeper::{Element, World};
use serde_json::{Value as Json, json};

use crate::support::*;

fn files(changes: Json, script: &str) -> Files {
    let columns =
        json!({ "name": { "label": "Name" }, "points": { "label": "Points", "defaultValue": 1 } });
    let mut hero = json!({
        "rows": { "arts": {
            "columns": columns, "constructor": "rules/art.rhai", "max": 2, "distinctBy": "name",
            "effects": [{ "modifier": "mod_luck", "amount": "half", "where": { "points": { "gt": 1 } } }],
        } },
        "pools": { "study": { "rows": "arts", "column": "points", "methods": { "budget": { "total": { "field": "budget" }, "min": 0, "max": 5 } } } },
    });
    merge(&mut hero, changes);
    let script = format!(
        "fn budget(self) {{ 2 * self.level }} fn left(self) {{ pool.remaining(self, \"study\") }} {script}"
    );
    with(
        hero_files(hero, &script),
        "rules/art.rhai",
        "fn half(self) { div_floor(self.points, 2) } fn rank(self) { self.points + self.owner.level }",
    )
}

fn student(script: &str) -> (World, Element, Element) {
    let (mut world, hero) = start(&load(files(json!({}), script)));
    let row = world
        .add_row(
            &hero,
            "arts",
            values(&json!({ "name": "Song", "points": 4 })),
        )
        .unwrap();
    (world, hero, row)
}

#[test]
fn derived_columns_effects_and_the_pool_follow_the_row_and_its_owner() {
    let (mut world, hero, row) = student("");
    let read = |world: &mut World| {
        [
            get(world, &row, "rank"),
            get(world, &hero, "mod_luck"),
            get(world, &hero, "left"),
        ]
    };
    assert_eq!(read(&mut world), [7, 2, 2]);
    world.edit(&row, [("points", 1.into())]).unwrap();
    world.edit(&hero, [("level", 5.into())]).unwrap();
    assert_eq!(read(&mut world), [6, 0, 9]);
}

#[test]
fn an_id_is_never_given_out_again() {
    let (mut world, hero, row) = student("");
    world.remove_row(&row).unwrap();
    assert_eq!(
        world
            .add_row(&hero, "arts", [("name", "Song".into())])
            .unwrap()
            .id(),
        "arts-2"
    );
    assert_has(world.get(&row, "name").unwrap_err(), "has been deleted");
}

#[rstest]
#[case(r#"row.add(self, "arts", #{ name: "Song" });"#, "SAME_NAME")]
#[case(
    r#"let added = row.add(self, "arts", #{ name: "Dance" }); added.name = "Song";"#,
    "SAME_NAME"
)]
#[case(
    r#"for name in ["A", "B"] { row.add(self, "arts", #{ name: name }); }"#,
    "LIST_FULL"
)]
#[case(
    r#"row.add(self, "arts", #{ name: "Dance", points: 3 });"#,
    "budget.total"
)]
#[case(r#"row.set(self.arts[0], "points", 6);"#, "budget.range")]
#[case(r#"row.add(self, "arts", #{ points: 1 });"#, "input.missing")]
#[case(
    r#"row.remove(row.find(self, "arts", "name", "Song")); refuse("LATE");"#,
    "LATE"
)]
fn a_refusal_leaves_the_rows_as_they_were(#[case] body: &str, #[case] code: &str) {
    let (mut world, hero, _) = student(&format!("fn go(self) {{ {body} }}"));
    let before = snapshot(&mut world);
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().refusal(),
        Some(code)
    );
    assert_eq!(snapshot(&mut world), before);
}

#[test]
fn points_may_move_between_rows_in_any_order() {
    let script = r#"fn go(self) { row.add(self, "arts", #{ name: "Dance", points: 5 }); self.arts[0].points -= 3; }"#;
    let (mut world, hero, _) = student(script);
    let ops: Vec<_> = world
        .act(&hero, "go", [])
        .unwrap()
        .writes
        .iter()
        .map(|write| write.change.op())
        .collect();
    assert_eq!(
        (ops, get(&mut world, &hero, "left")),
        (vec!["row.add", "row.set"], json!(0))
    );
}

#[test]
fn an_edit_cannot_lower_the_budget_below_what_is_spent_but_an_action_leaves_a_way_back() {
    let (mut world, hero, row) = student("fn go(self) { self.level = 1; }");
    assert_eq!(
        world
            .edit(&hero, [("level", 1.into())])
            .unwrap_err()
            .refusal(),
        Some("budget.total")
    );
    assert_eq!(get(&mut world, &hero, "left"), 2);
    world.act(&hero, "go", []).unwrap();
    assert_eq!(
        world
            .edit(&row, [("points", 5.into())])
            .unwrap_err()
            .refusal(),
        Some("budget.total")
    );
    world.edit(&row, [("points", 3.into())]).unwrap();
}

#[test]
fn a_computed_budget_governs_inputs_at_creation() {
    let pool = json!({ "inputs": ["wit"], "methods": { "budget": { "total": { "field": "level" }, "min": 0, "max": 9 } } });
    let mut world = World::new(
        &load(hero_files(
            json!({ "inputs": { "wit": { "label": "Wit" } }, "pools": { "mind": pool } }),
            "",
        )),
        0,
    );
    assert_eq!(
        world
            .create("hero", [("wit", 4.into())])
            .unwrap_err()
            .refusal(),
        Some("budget.total")
    );
    assert_eq!(
        world.create("hero", [("wit", 3.into())]).unwrap().id(),
        "hero-1"
    );
}

#[rstest]
#[case(json!({ "editable": false }))]
#[case(json!({ "fixed": ["points"] }))]
fn a_player_cannot_change_what_only_rules_may(#[case] keys: Json) {
    let script = r#"fn go(self) { row.add(self, "arts", #{ name: "Song" }); }"#;
    let (mut world, hero) = start(&load(files(json!({ "rows": { "arts": keys } }), script)));
    world.act(&hero, "go", []).unwrap();
    let row = world.find("hero.arts", "arts-1").unwrap().clone();
    assert_eq!(
        world
            .edit(&row, [("points", 2.into())])
            .unwrap_err()
            .refusal(),
        Some("NOT_EDITABLE")
    );
}

#[rstest]
#[case(json!({}), r#"fn go(self) { row.add(self, "arts", #{ nmae: "x" }); }"#, "reference.input", "nmae")]
#[case(json!({}), r#"fn go(self) { row.add(self, "bag", #{}); }"#, "reference.list", "bag")]
#[case(json!({}), r#"fn go(self) { list.add(self, "arts", "x"); }"#, "field.kind", "arts")]
#[case(json!({ "pools": { "study": { "column": "pionts" } } }), "", "reference.input", "pionts")]
#[case(json!({ "rows": { "arts": { "distinctBy": "nmae" } } }), "", "reference.field", "nmae")]
#[case(json!({ "rows": { "arts": { "columns": { "owner": { "label": "O" } } } } }), "", "field.repeated", "owner")]
fn a_mistake_is_found_at_its_line(
    #[case] changes: Json,
    #[case] script: &str,
    #[case] code: &str,
    #[case] line: &str,
) {
    assert_finds(files(changes, script), code, line);
}
