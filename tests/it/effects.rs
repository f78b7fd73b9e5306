//! Typed stacking, conditions and computed amounts.

use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

/// A hero who is granted one preset with these effects.
fn blessed(modifier: Json, effects: Json, script: &str) -> Files {
    let boon = json!({ "id": "boon", "name": "Boon", "elementType": "gift", "inputs": {}, "content": [{ "id": "b", "effects": effects }] });
    let hero = hero_files(
        json!({ "modifiers": { "mod_ac": modifier }, "grants": { "boon": ["b"] } }),
        script,
    );
    with(hero, "frameworks/boon.json", pretty(boon))
}

fn typed() -> Json {
    json!({ "label": "AC", "stack": "typed", "types": { "best": "max", "worst": "min", "both": "bestAndWorst", "all": "sum" } })
}

fn total(modifier: Json, effects: &[(&str, i64)]) -> Json {
    let effects = effects
        .iter()
        .map(|(kind, amount)| json!({ "modifier": "AC", "type": kind, "amount": amount }))
        .collect();
    let (mut world, hero) = start(&load(blessed(modifier, effects, "")));
    get(&mut world, &hero, "mod_ac")
}

#[rstest]
#[case(&[("best", 2), ("best", 1)], 2)]
#[case(&[("best", -2), ("best", -1)], -1)]
#[case(&[("worst", 2), ("worst", 1)], 1)]
#[case(&[("both", 2), ("both", 1), ("both", -1), ("both", -3)], -1)]
#[case(&[("all", 2), ("all", 2), ("untyped", 1), ("untyped", 1), ("best", 3), ("both", 4)], 13)]
fn each_type_stacks_its_own_way_and_the_types_add_up(
    #[case] effects: &[(&str, i64)],
    #[case] expected: i64,
) {
    assert_eq!(total(typed(), effects), expected);
}

#[test]
fn min_takes_the_smallest() {
    assert_eq!(
        total(
            json!({ "label": "AC", "stack": "min" }),
            &[("untyped", 4), ("untyped", 2)]
        ),
        2
    );
}

#[test]
fn explain_tells_applied_from_suppressed_and_inactive_and_an_edit_changes_that() {
    let mut modifier = typed();
    merge(
        &mut modifier,
        json!({ "each": { "max": 4 }, "total": { "max": 5 } }),
    );
    let effects = json!([
        { "modifier": "mod_ac", "type": "best", "amount": 2, "label": "Ward" },
        { "modifier": "mod_ac", "type": "best", "amount": { "field": "twice" }, "label": "Aura" },
        { "modifier": "mod_ac", "amount": 3, "when": { "twice": { "gt": 10 } } },
    ]);
    let (mut world, hero) = start(&load(blessed(
        modifier,
        effects,
        "fn twice(self) { 2 * self.level }",
    )));
    let why = world.explain(&hero, "mod_ac").unwrap();
    assert_eq!(
        why.parts
            .iter()
            .map(|part| part.status.unwrap())
            .collect::<Vec<_>>(),
        ["suppressed", "applied", "inactive"]
    );
    for part in [
        "mod_ac = 4",
        "suppressed by Aura",
        "6 clamped to each",
        "`twice` must be more than 10, and is 6",
        "twice = 6",
    ] {
        assert_has(&why, part);
    }
    world.edit(&hero, [("level", 6.into())]).unwrap();
    assert_eq!(get(&mut world, &hero, "mod_ac"), 5);
}

#[test]
fn an_effect_that_reads_its_own_modifier_is_a_cycle() {
    let effects = json!([{ "modifier": "mod_ac", "amount": { "field": "ac" } }]);
    let (mut world, hero) = start(&load(blessed(
        typed(),
        effects,
        "fn ac(self) { self.mod_ac }",
    )));
    assert_has(world.get(&hero, "ac").unwrap_err(), "ac -> mod_ac -> ac");
}

#[test]
fn a_script_adds_a_typed_effect_that_survives_a_save() {
    let script = r#"fn go(self) { effect.add(self, "mod_ac", 3, "Spell", "best"); }"#;
    let project = load(blessed(
        typed(),
        json!([{ "modifier": "mod_ac", "type": "best", "amount": 2 }]),
        script,
    ));
    let (mut world, hero) = start(&project);
    world.act(&hero, "go", []).unwrap();
    let mut opened = rulekeeper::World::load(&project, "save", world.save().unwrap()).unwrap();
    assert_eq!(get(&mut opened, &hero, "mod_ac"), 3);
}

#[test]
fn a_frameworks_effect_on_its_own_modifier_acts_on_the_element() {
    let effects =
        json!([{ "modifier": "mod_luck", "amount": -2, "when": { "level": { "lt": 5 } } }]);
    let (mut world, hero) = start(&load(hero_files(json!({ "effects": effects }), "")));
    assert_eq!(get(&mut world, &hero, "mod_luck"), -2);
}

#[rstest]
#[case(json!({ "modifier": "mod_ak", "amount": 1 }), "reference.modifier", "mod_ak")]
#[case(json!({ "modifier": "mod_ac", "amount": 1, "type": "bets" }), "reference.type", "bets")]
#[case(json!({ "modifier": "mod_luck", "amount": 9 }), "input.range", "9")]
#[case(json!({ "modifier": "mod_ac", "amount": 1.5 }), "json.type", "1.5")]
#[case(json!({ "modifier": "mod_ac", "amount": { "field": "levle" } }), "reference.field", "levle")]
#[case(json!({ "modifier": "mod_ac", "amount": "level" }), "reference.field", "level")]
#[case(json!({ "modifier": "mod_ac", "amount": 1, "when": { "levle": { "eq": 1 } } }), "reference.field", "levle")]
#[case(json!({ "modifier": "mod_ac", "amount": 1, "when": { "bag": { "has": "rubi" } } }), "reference.element", "rubi")]
#[case(json!({ "modifier": "mod_ac", "amount": 1, "when": { "level": { "in": 3 } } }), "json.type", "in")]
#[case(json!({ "amount": 1 }), "effect.declaration", "{")]
fn a_wrong_effect_is_found_at_its_line(
    #[case] effect: Json,
    #[case] code: &str,
    #[case] line: &str,
) {
    assert_finds(blessed(typed(), json!([effect]), ""), code, line);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_order_of_effects_changes_a_total(
        (effects, shuffled) in prop::collection::vec((select(vec!["best", "worst", "both", "all", "untyped"]), -4..5i64), 0..10)
            .prop_flat_map(|effects| (Just(effects.clone()), Just(effects).prop_shuffle())),
    ) {
        let of = |kind: &'static str| effects.iter().filter(move |effect| effect.0 == kind).map(|effect| effect.1);
        let extremes = [of("best").max(), of("worst").min(), of("both").filter(|n| *n > 0).max(), of("both").filter(|n| *n < 0).min()];
        let expected: i64 = extremes.into_iter().flatten().chain(of("all")).chain(of("untyped")).sum();
        prop_assert_eq!([total(typed(), &effects), total(typed(), &shuffled)], [expected, expected]);
    }
}
