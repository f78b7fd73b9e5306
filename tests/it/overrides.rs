//! Functions that take the place of others, and `inherited`.

use rstest::rstest;
use rulekeeper::{Loader, Sources, World};
use serde_json::{Value as Json, json};

use crate::stacks::*;
use crate::support::*;

fn overriding(names: &[&str], script: &str) -> Sources {
    over_keeper(
        json!({ "inputs": luck_input(), "overrides": names }),
        script,
    )
}

/// The field has this value when it is interpreted, and when it is lowered, which it is in full.
#[track_caller]
fn assert_derives(sources: &Sources, framework: &str, inputs: Json, key: &str, expected: Json) {
    sound(sources);
    for only_interprets in [true, false] {
        let project = Loader::new()
            .interpret(only_interprets)
            .count_calls(true)
            .load(sources)
            .unwrap();
        let mut world = World::new(&project, 1);
        let element = world.create(framework, values(&inputs)).unwrap();
        assert_eq!(get(&mut world, &element, key), expected);
        let mut called = project.profile();
        called.retain(|rule| rule.kind == "ledger" && rule.calls > 0);
        assert!(
            only_interprets || called.iter().all(|rule| rule.lowered_calls == rule.calls),
            "{called:#?}"
        );
    }
}

#[rstest]
#[case("guard", "fn guard(self) { inherited(self) + self.luck }", 12)]
#[case("guard", "fn guard(self) { 7 }", 7)]
#[case(
    "guard",
    "fn guard(self) { if self.luck > 1 { return inherited(self) * inherited(self); } 0 }",
    100
)]
#[case(
    "guard",
    "fn guard(self) { [1, 2].reduce(|sum, n| sum + n * inherited(self), 0) }",
    30
)]
#[case(
    "guard",
    "fn guard(current, self) { inherited(current, self) + 1 }",
    11
)]
#[case("might", "fn might(current, self) { inherited(current * 2, self) }", 6)]
#[case("might", "fn might(self) { inherited(self) + 1 }", 4)]
#[case("might", "fn might(self) { inherited(7, self) }", 7)]
fn a_ledger_function_calls_the_one_beneath(
    #[case] key: &str,
    #[case] script: &str,
    #[case] expected: i64,
) {
    assert_derives(
        &overriding(&[key], script),
        "keeper",
        ansa_inputs(),
        key,
        json!(expected),
    );
}

#[test]
fn twenty_layers_chain_in_order() {
    let names: Vec<String> = (0..20).map(|number| format!("n{number}")).collect();
    let rule = |(number, name): (usize, &String)| {
        let script = format!("fn guard(self) {{ inherited(self) * 2 + {} }}", number % 2);
        addon(
            name,
            &["keeper"],
            json!({ "overrides": ["guard"] }),
            &script,
        )
    };
    let folders: Vec<(&str, Files)> = names
        .iter()
        .map(String::as_str)
        .zip(names.iter().enumerate().map(rule))
        .collect();
    let uses: Vec<String> = names.iter().map(|name| format!("../{name}")).collect();
    let sources = stacked(
        layer(
            "top",
            &uses.iter().map(String::as_str).collect::<Vec<_>>(),
            Files::new(),
        ),
        &folders,
    )
    .unwrap();
    assert_derives(
        &sources,
        "keeper",
        ansa_inputs(),
        "guard",
        json!((10 << 20) + 0x55555),
    );

    let (mut world, keeper) = ansa(&sound(&sources), json!({}));
    let explained = world.explain(&keeper, "guard").unwrap().to_string();
    assert_eq!(explained.matches("inherited guard").count(), 20);
    assert_has(explained.lines().nth(21).unwrap(), "grace = 3");
}

fn family(lower: (&str, &str), higher: (&str, &str)) -> Sources {
    let families = json!({ "families": { "skill": { "name": "skill_*", "over": [1, 2] } } });
    let game = hero_files(families, "fn skill(key, self) { key * 10 }");
    let rule = |name, uses, (function, script)| {
        addon(
            name,
            &[uses],
            json!({ "extends": "hero", "overrides": [function] }),
            script,
        )
    };
    stacked(
        rule("top", "../a", higher),
        &[("game", game), ("a", rule("a", "../game", lower))],
    )
    .unwrap()
}

const OF_ALL: (&str, &str) = ("skill", "fn skill(key, self) { inherited(key, self) + 1 }");
const OF_ONE: (&str, &str) = ("skill_2", "fn skill_2(self) { inherited(self) * 2 }");

#[rstest]
#[case(OF_ALL, OF_ALL, [12, 22])]
#[case(OF_ALL, OF_ONE, [11, 42])]
#[case(OF_ONE, OF_ALL, [11, 41])]
#[case(OF_ONE, ("skill", "fn skill(key, self) { inherited(2, self) + key }"), [41, 42])]
fn a_family_is_overridden_whole_or_one_member(
    #[case] lower: (&str, &str),
    #[case] higher: (&str, &str),
    #[case] expected: [i64; 2],
) {
    for (key, expected) in ["skill_1", "skill_2"].into_iter().zip(expected) {
        assert_derives(
            &family(lower, higher),
            "hero",
            json!({}),
            key,
            json!(expected),
        );
    }
}

#[test]
fn one_script_overrides_in_two_frameworks() {
    let thing = |id: &str| json!({ "id": id, "name": id, "elementType": "x", "inputs": {}, "scripts": [format!("rules/{id}.rhai")] });
    let more =
        |id: &str| json!({ "extends": id, "scripts": ["rules/more.rhai"], "overrides": ["size"] });
    let sources = Sources::from_iter([
        ("frameworks/a.json", thing("a").to_string()),
        ("frameworks/b.json", thing("b").to_string()),
        ("frameworks/more-a.json", more("a").to_string()),
        ("frameworks/more-b.json", more("b").to_string()),
        ("rules/a.rhai", "fn size(self) { 10 }".into()),
        ("rules/b.rhai", "fn size(self) { 20 }".into()),
        (
            "rules/more.rhai",
            "fn size(self) { inherited(self) + 1 }".into(),
        ),
    ]);
    assert_derives(&sources, "a", json!({}), "size", json!(11));
    assert_derives(&sources, "b", json!({}), "size", json!(21));
}

#[test]
fn an_action_wraps_the_one_beneath_in_one_transaction() {
    let script = r#"
        fn hurt(self, args) {
            inherited(self, #{ amount: args.amount - self.luck });
            if self.hp == 0 { refuse("TOO_MUCH"); }
        }
        fn brace(self, args) { inherited(self, args); self.oil = 0; }"#;
    let (mut world, keeper) = ansa(&sound(&overriding(&["hurt", "brace"], script)), json!({}));
    world.act(&keeper, "hurt", [("amount", 5.into())]).unwrap();
    assert_eq!(
        world
            .act(&keeper, "hurt", [("amount", 50.into())])
            .unwrap_err()
            .refusal(),
        Some("TOO_MUCH")
    );
    world.act(&keeper, "brace", []).unwrap();
    assert_eq!(
        world.act(&keeper, "brace", []).unwrap_err().refusal(),
        Some("ALREADY_BRACED")
    );
    assert_eq!(
        ["hp", "oil", "guard"].map(|key| get(&mut world, &keeper, key)),
        [9, 0, 12]
    );
}

fn over_hero(keys: Json, game: &str, names: &[&str], script: &str) -> Sources {
    let top = addon(
        "top",
        &["../game"],
        json!({ "extends": "hero", "overrides": names }),
        script,
    );
    stacked(top, &[("game", hero_files(keys, game))]).unwrap()
}

#[test]
fn the_game_calls_the_override_of_its_own_action() {
    let game = "fn create(input) { #{ n: 0 } } fn step(self) { self.n += 1; } fn go(self) { step(self); step(self); }";
    let sources = over_hero(
        json!({ "actions": { "step": {} } }),
        game,
        &["step"],
        "fn step(self, args) { inherited(self); self.n *= 10; }",
    );
    let (mut world, hero) = start(&sound(&sources));
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "n"), 110);
}

#[rstest]
#[case::in_an_action("go")]
#[case::in_a_ledger_function("field")]
fn an_override_that_calls_itself_reaches_a_limit(#[case] start_with: &str) {
    let game = "fn go(self) {} fn field(self) { go(self); 1 }";
    let (mut world, hero) = start(&sound(&over_hero(
        json!({}),
        game,
        &["go"],
        "fn go(self) { go(self); }",
    )));
    let error = match start_with {
        "go" => world.act(&hero, "go", []).unwrap_err(),
        field => world.get(&hero, field).unwrap_err(),
    };
    assert_eq!(codes(error.diagnostics()), ["limit.call-depth"]);
}

#[rstest]
#[case("fn create(input) { inherited(input) + #{ oil: 1, spare: input.luck } }")]
#[case(
    "fn create(input) { let values = inherited(input); values.oil = 1; values.spare = input.luck; values }"
)]
fn a_constructor_adds_to_the_one_beneath(#[case] script: &str) {
    let (mut world, keeper) = ansa(&sound(&overriding(&["create"], script)), json!({}));
    assert_eq!(
        ["hp", "oil", "spare"].map(|key| get(&mut world, &keeper, key)),
        [12, 1, 2]
    );
}

#[test]
fn the_keys_of_a_constructor_that_adds_are_still_known() {
    let script =
        "fn create(input) { inherited(input) + #{ spare: 1 } }\nfn more(self) { self.spar }";
    assert_own_mistake(
        &overriding(&["create"], script),
        "reference.field",
        "self.spar",
    );
}

#[test]
fn a_rows_function_and_a_levels_check_are_overridden() {
    let script = "fn check_level(self, step) { if step.level > 1 { refuse(\"ONE_ONLY\"); } inherited(self, step); }";
    let files = addon(
        "a",
        &["srd5"],
        json!({ "extends": "srd5", "overrides": ["check_level"] }),
        script,
    );
    let rows = json!({ "extends": "srd5.attacks", "scripts": ["rules/rows.rhai"], "overrides": ["to_hit"], "columns": luck_input() });
    let files = with(
        with(files, "frameworks/rows.json", rows),
        "rules/rows.rhai",
        "fn to_hit(self) { inherited(self) + self.luck }",
    );
    let mut world = World::new(&sound(&stacked(files, &[]).unwrap()), 1);
    let hero = world.create("srd5", values(&ilse_inputs())).unwrap();
    let row = world
        .add_row(&hero, "attacks", [("weapon", "club".into())])
        .unwrap();
    assert_eq!(get(&mut world, &row, "to_hit"), 4);
    let level = rulekeeper::Plan::level_up([("class", "fighter".into()), ("hp", "average".into())]);
    world.build(&hero, &level).unwrap();
    assert_eq!(
        world.build(&hero, &level).unwrap_err().refusal(),
        Some("ONE_ONLY")
    );
}

#[rstest]
#[case(&[], "fn guard(self) { 1 }", "override.undeclared", "fn guard", r#""overrides": ["guard"]"#)]
#[case(&[], "fn guard(self) { inherited(self) }", "override.undeclared", "fn guard", "frameworks/luck.json")]
#[case(&[], "fn rest(self) {}", "override.undeclared", "fn rest", "rest")]
#[case(&[], "fn create(input) { #{} }", "override.undeclared", "fn create", "create")]
#[case(&[], "fn oil_fits_the_lamp(self) { true }", "override.undeclared", "fn oil", "oil")]
#[case(&["gaurd"], "fn gaurd(self) { inherited(self) }", "override.unused", "gaurd", "did you mean `guard`?")]
#[case(&["guard"], "fn odds(self) { 1 }", "override.unused", "guard", "none of this file's")]
#[case(&["guard"], "private fn guard(self) { 1 }", "override.unused", "guard", "fn guard(self)")]
#[case(&["bonus"], "fn bonus(score) { 1 }", "override.unused", "bonus", "a helper cannot")]
#[case(&[], "fn odds(self) { inherited(self) }", "reference.inherited", "inherited", "overrides no function")]
#[case(&["guard"], "fn guard(self) { more(self) }\nprivate fn more(self) { inherited(self) }", "reference.inherited", "more", "not in a helper")]
#[case(&["guard"], "fn guard(self) { inherited() }", "script.arguments", "inherited", "takes `(self)`")]
#[case(&["hurt"], "fn hurt(self) { inherited(self) }", "script.arguments", "inherited", "takes `(self, args)`")]
fn a_mistake_is_found_at_its_own_line(
    #[case] names: &[&str],
    #[case] script: &str,
    #[case] code: &str,
    #[case] line: &str,
    #[case] words: &str,
) {
    assert_has(
        assert_own_mistake(&overriding(names, script), code, line),
        words,
    );
}

#[test]
fn a_public_helper_may_not_seem_to_override_one() {
    let game = "fn half(n) { n / 2 }";
    assert_own_mistake(
        &over_hero(json!({}), game, &[], "fn half(n) { n }"),
        "override.helper",
        "fn half",
    );
    sound(&over_hero(json!({}), game, &[], "private fn half(n) { n }"));
}

#[test]
fn inherited_without_an_element_is_an_error_at_the_call() {
    let (mut world, keeper) = ansa(
        &sound(&overriding(&["guard"], "fn guard(self) { inherited(5) }")),
        json!({}),
    );
    assert_has(
        world.get(&keeper, "guard").unwrap_err(),
        "rules/luck.rhai:1:18: error[script.arguments]",
    );
}

#[test]
fn a_script_may_still_have_a_helper_named_inherited() {
    let (mut world, hero) =
        hero("fn inherited(n) { n + 1 } fn wealth(self) { inherited(self.level) }");
    assert_eq!(get(&mut world, &hero, "wealth"), 4);
}

#[test]
fn an_addons_action_may_have_the_name_of_a_field_beneath() {
    let script = "fn guard(self, args) { self.oil = self.guard; }";
    let (mut world, keeper) = ansa(
        &sound(&over_keeper(json!({ "actions": { "guard": {} } }), script)),
        json!({}),
    );
    world.act(&keeper, "guard", []).unwrap();
    assert_eq!(get(&mut world, &keeper, "oil"), 10);
}

#[test]
fn a_change_beneath_reaches_the_override() {
    let (mut world, keeper) = ansa(
        &sound(&overriding(
            &["might"],
            "fn might(self) { inherited(self) + self.luck }",
        )),
        json!({}),
    );
    assert_eq!(get(&mut world, &keeper, "might"), 5);
    world
        .act(&keeper, "train", [("trait", "might".into())])
        .unwrap();
    world
        .act(&keeper, "wear", [("charm", "anchor-chain".into())])
        .unwrap();
    assert_eq!(get(&mut world, &keeper, "might"), 8);
}

#[test]
fn forgetting_inherited_gets_advice() {
    let forgetful = over_keeper(
        json!({ "overrides": ["create"] }),
        "fn create(input) { #{ luck: 1 } }",
    );
    assert_has(&found_in(&forgetful)[0], "inherited(input)");

    let circular = over_keeper(
        json!({ "overrides": ["guard"] }),
        "fn guard(self) { self.guard + 1 }",
    );
    let (mut world, keeper) = ansa(&sound(&circular), json!({}));
    assert_has(
        world.get(&keeper, "guard").unwrap_err(),
        "`inherited(self)`",
    );
}
