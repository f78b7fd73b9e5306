//! Creation: methods, inputs and pools.

use rstest::rstest;
use rulekeeper::{Project, Suite, World};
use serde_json::{Value as Json, json};

use crate::support::*;

fn pooled(methods: Json) -> Files {
    let names: Vec<_> = methods.as_object().unwrap().keys().collect();
    let changes = json!({
        "inputs": { "a": { "label": "A", "max": 90 }, "b": { "label": "B" }, "by": { "label": "By", "options": names } },
        "pools": { "pair": { "inputs": ["a", "b"], "methodInput": "by", "methods": methods } },
    });
    hero_files(
        changes,
        r#"fn points(self) { [pool.method(self, "pair"), pool.spent(self, "pair"), pool.remaining(self, "pair")] }"#,
    )
}

fn all_methods() -> Files {
    pooled(json!({
        "standardArray": { "values": [4, 7] },
        "pointBuy": { "budget": 5, "min": 1, "max": 3, "costs": { "1": 0, "2": 2, "3": 5 } },
        "manual": { "min": 2, "max": 95 },
        "roll": { "dice": "2d6", "count": 2, "bonus": 6, "multiplier": 5 },
        "budget": { "total": 6, "min": 0, "max": 4 },
    }))
}

#[rstest]
#[case(json!({ "by": "standardArray", "a": 7, "b": 4.0 }), &[])]
#[case(json!({ "by": "standardArray", "a": 7, "b": 7 }), &["standardArray.values"])]
#[case(json!({ "by": "pointBuy", "a": 3, "b": 1 }), &[])]
#[case(json!({ "by": "pointBuy", "a": 3, "b": 2 }), &["pointBuy.budget"])]
#[case(json!({ "by": "pointBuy", "a": 0, "b": 4 }), &["pointBuy.range", "pointBuy.range"])]
#[case(json!({ "by": "manual", "a": 2, "b": 95 }), &[])]
#[case(json!({ "by": "manual", "a": 96, "b": 2 }), &["input.range", "manual.range"])]
#[case(json!({ "by": "budget", "a": 4, "b": 2 }), &[])]
#[case(json!({ "by": "budget", "a": 5, "b": 2 }), &["budget.range", "budget.total"])]
#[case(json!({ "by": "budget", "a": 1, "b": i64::MAX }), &["budget.range", "budget.total"])]
#[case(json!({ "by": "roll", "a": 50, "b": 50 }), &["roll.missing"])]
#[case(json!({ "a": 1, "b": 1 }), &["method.missing"])]
#[case(json!({ "by": "dice", "a": 1.5, "c": 1 }), &["method.unknown", "input.type", "input.missing", "input.unknown"])]
#[case(json!({ "by": "manual", "a": "2", "b": 2, "level": 0 }), &["input.range", "input.type"])]
fn creation_reports_every_problem_in_order(#[case] inputs: Json, #[case] expected: &[&str]) {
    let refusal = World::new(&load(all_methods()), 0)
        .create("hero", values(&inputs))
        .err();
    assert_eq!(
        refusal
            .as_ref()
            .map_or(vec![], |refusal| codes(refusal.diagnostics())),
        expected
    );
    assert_eq!(
        refusal.as_ref().and_then(|refusal| refusal.refusal()),
        expected.first().copied()
    );
}

#[rstest]
#[case(&[40, 90], [90, 40], "")]
#[case(&[45, 45], [45, 50], "is not satisfied: roll.assignment")]
#[case(&[47, 45], [47, 45], "is not satisfied: roll.total")]
#[case(&[35, 45], [35, 45], "is not satisfied: roll.total")]
#[case(&[45], [45, 45], "is not satisfied: roll.count")]
fn a_scenarios_totals_must_be_possible(
    #[case] totals: &[i64],
    #[case] assigned: [i64; 2],
    #[case] failure: &str,
) {
    let scenario = json!({
        "id": "s", "framework": "hero", "parameters": { "by": "roll", "a": assigned[0], "b": assigned[1] },
        "poolRolls": { "pair": totals.iter().map(|total| json!({ "total": total })).collect::<Vec<_>>() },
        "expectedValues": { "a": assigned[0] },
    });
    let report = Suite::load(&load(with(all_methods(), "scenarios/s.json", scenario)))
        .run(&Default::default());
    assert_eq!(report.is_success(), failure.is_empty());
    report.outcomes[0]
        .failures
        .iter()
        .for_each(|found| assert_has(found, failure));
}

#[test]
fn the_engine_rolls_and_the_player_only_assigns() {
    let project: Project = load(all_methods());
    let totals = |world: &mut World| -> Vec<i64> {
        world
            .roll_pool("hero", "pair")
            .unwrap()
            .iter()
            .map(|roll| roll.total)
            .collect()
    };
    let rolled = |a: i64, b: i64| [("by", "roll".into()), ("a", a.into()), ("b", b.into())];
    let mut world = World::new(&project, 5);
    let (first, second) = (totals(&mut world), totals(&mut world));
    assert_eq!((&first[..], &second[..]), (&[55, 80][..], &[75, 65][..]));
    assert_eq!(
        world
            .create("hero", rolled(first[0], first[1]))
            .unwrap_err()
            .refusal(),
        Some("roll.assignment")
    );
    world.create("hero", rolled(second[1], second[0])).unwrap();
    assert_eq!(
        world
            .create("hero", rolled(second[1], second[0]))
            .unwrap_err()
            .refusal(),
        Some("roll.missing")
    );

    let mut world = World::new(&project, 5);
    let hero = world.create("hero", [("by", "roll".into())]).unwrap();
    assert_eq!(["a", "b"].map(|key| get(&mut world, &hero, key)), first[..]);
}

#[test]
fn scripts_see_a_pools_points_and_follow_an_edit() {
    let mut world = World::new(&load(all_methods()), 0);
    let hero = world
        .create("hero", values(&json!({ "by": "pointBuy", "a": 2, "b": 1 })))
        .unwrap();
    assert_eq!(get(&mut world, &hero, "points"), json!(["pointBuy", 2, 3]));
    world.edit(&hero, [("by", "budget".into())]).unwrap();
    assert_eq!(get(&mut world, &hero, "points"), json!(["budget", 3, 3]));
    assert_eq!(
        world
            .edit(&hero, [("by", "roll".into())])
            .unwrap_err()
            .refusal(),
        Some("roll.missing")
    );
}

fn costs(values: i64) -> Json {
    (1..=values)
        .map(|value| (value.to_string(), json!(0)))
        .collect()
}

#[rstest]
#[case(json!({ "pointBuy": { "budget": 1000, "min": 1, "max": 64, "costs": costs(64) } }), "")]
#[case(json!({ "pointBuy": { "budget": 9, "min": 1, "max": 65, "costs": costs(65) } }), "at most 64 values")]
#[case(json!({ "pointBuy": { "budget": 9, "min": i64::MIN, "max": i64::MAX, "costs": {} } }), "at most 64 values")]
#[case(json!({ "pointBuy": { "budget": 1001, "min": 1, "max": 2, "costs": costs(2) } }), "from 0 to 1000")]
#[case(json!({ "pointBuy": { "budget": 9, "min": 1, "max": 5, "costs": costs(4) } }), "pointBuy costs has no entry for 5")]
#[case(json!({ "budget": { "total": 1001, "min": 0, "max": 90 } }), "from 0 to 1000")]
#[case(json!({ "manual": { "min": 3, "max": 2 } }), "more than the `max`")]
#[case(json!({ "standardArray": { "values": [1] } }), "exactly one value per input")]
#[case(json!({ "roll": { "dice": "10W9dl9", "count": 2, "bonus": -20 } }), "")]
#[case(json!({ "roll": { "dice": "3d6x5", "count": 2 } }), "The roll dice must be one group such as")]
#[case(json!({ "roll": { "dice": "3d6+1", "count": 2 } }), "The roll dice must be one group such as")]
#[case(json!({ "roll": { "dice": "11d6", "count": 2 } }), "The roll dice must be one group such as")]
#[case(json!({ "roll": { "dice": "1d101", "count": 2 } }), "The roll dice must be one group such as")]
#[case(json!({ "roll": { "dice": "2d6dl2", "count": 2 } }), "The roll dice must be one group such as")]
#[case(json!({ "roll": { "dice": "10d6kh10", "count": 2 } }), "The roll dice must be one group such as")]
#[case(json!({ "roll": { "dice": "3d6", "count": 3 } }), "give exactly one roll per input.")]
#[case(json!({ "roll": { "dice": "3d6", "count": 2, "multiplier": 6 } }), "outside the min/max of input `a`")]
#[case(json!({ "roll": { "dice": "3d6", "count": 2, "multiplier": 0 } }), "from 1 to 10")]
#[case(json!({ "roll": { "dice": "3d6", "count": 2, "bonus": 101 } }), "from -20 to 100")]
#[case(json!({ "roll": { "count": 2 } }), "Required")]
fn a_method_is_checked_at_load(#[case] methods: Json, #[case] message: &str) {
    let found = findings(pooled(methods));
    assert_eq!(found.len(), usize::from(!message.is_empty()), "{found:?}");
    found
        .iter()
        .for_each(|finding| assert_has(finding, message));
}

#[rstest]
#[case(4, 64, &[])]
#[case(5, 1, &["pool.count"])]
#[case(1, 65, &["pool.inputs"])]
#[case(1, 0, &["pool.inputs"])]
fn pools_and_their_inputs_are_limited(
    #[case] pools: usize,
    #[case] inputs: usize,
    #[case] expected: &[&str],
) {
    let keys = |pool| (0..inputs).map(move |input| format!("in_{pool}_{input}"));
    let pool = |pool| json!({ "inputs": keys(pool).collect::<Vec<_>>(), "methods": { "manual": { "min": 0, "max": 1 } } });
    let changes = json!({
        "inputs": (0..pools).flat_map(keys).map(|key| (key, json!({ "label": "L" }))).collect::<Json>(),
        "pools": (0..pools).map(|index| (format!("pool_{index}"), pool(index))).collect::<Json>(),
    });
    assert_eq!(codes(&findings(hero_files(changes, ""))), expected);
}
