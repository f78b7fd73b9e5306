//! Lowered ledger functions do exactly what the interpreter does.

use rstest::rstest;
use rulekeeper::{Element, Limits, Loader, Project, Severity, Sources, World};
use serde_json::{Value as Json, json};

use crate::generated::{ACTIONS, Author, LIBRARY, PRELUDE};
use crate::support::*;

const FUNCTIONS: usize = 250;

fn files(script: &str) -> Files {
    let rows = json!([{ "from": 0, "to": 2, "bonus": 1 }, { "from": 3, "to": 9, "bonus": 5 }]);
    let column = json!({ "label": "N", "type": "integer" });
    let ranks = json!({
        "columns": { "from": column, "to": column, "bonus": column },
        "range": ["from", "to"],
        "rows": rows,
    });
    let actions = Json::from_iter(ACTIONS.map(|action| (action, json!({}))));
    with(
        hero_files(
            json!({ "catalogues": { "ranks": ranks }, "actions": actions }),
            &format!("{PRELUDE}{script}"),
        ),
        "rules/lib.rhai",
        LIBRARY,
    )
}

/// The few functions that `check` would reject are replaced.
fn generated(seed: u64) -> String {
    let mut author = Author::new(seed);
    let mut functions: Vec<String> = (0..FUNCTIONS).map(|_| author.function()).collect();
    while let Err(error) = Project::load(&Sources::from_iter(files(&functions.concat()))) {
        for finding in error
            .diagnostics()
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
        {
            let number = finding.place.as_ref().unwrap().line() - 1 - PRELUDE.lines().count();
            functions[number] = format!("fn f{number}(self) {{ 0 }}\n");
        }
    }
    let is_replaced = |function: &&String| function.ends_with("(self) { 0 }\n");
    assert!(functions.iter().filter(is_replaced).count() < FUNCTIONS / 4);
    functions.concat()
}

fn hero_of(world: &World) -> Element {
    world.find("hero", "hero-1").unwrap().clone()
}

/// A field's value with its type and its explanation, or its whole error.
fn outcome(world: &mut World, key: &str) -> Json {
    let hero = hero_of(world);
    match world.get(&hero, key) {
        Ok(value) => json!([format!("{value:?}"), world.explain(&hero, key).unwrap()]),
        Err(error) => json!(error.diagnostics()),
    }
}

fn both(script: &str, limits: &Limits) -> [World; 2] {
    let load = |interprets| {
        Loader::new()
            .limits(limits.clone())
            .interpret(interprets)
            .load(&Sources::from_iter(files(script)))
    };
    [false, true]
        .map(|interprets| start(&load(interprets).unwrap_or_else(|error| panic!("{error}"))).0)
}

/// A field's value with its type, or its whole error.
fn read(world: &mut World, key: &str) -> Json {
    let hero = hero_of(world);
    match world.get(&hero, key) {
        Ok(value) => json!(format!("{value:?}")),
        Err(error) => json!(error.diagnostics()),
    }
}

/// The lowered and the interpreted world of one generated script.
struct Twins {
    script: String,
    lowered: World,
    interpreted: World,
}

impl Twins {
    fn new(seed: u64) -> Self {
        let offset = std::env::var("MORE_SEEDS").map_or(0, |offset| offset.parse().unwrap());
        let script = generated(seed + offset);
        let [lowered, interpreted] = both(&script, &Limits::default());
        Self {
            script,
            lowered,
            interpreted,
        }
    }

    fn write(&mut self, write: impl Fn(&mut World, &Element)) {
        for world in [&mut self.lowered, &mut self.interpreted] {
            let hero = hero_of(world);
            write(world, &hero);
        }
    }

    /// Asserts that `observe` sees the same of every function in both worlds, and returns that.
    fn compare(&mut self, observe: fn(&mut World, &str) -> Json, when: &str) -> Vec<Json> {
        let mut seen = Vec::new();
        for (number, function) in self.script.lines().enumerate() {
            let key = format!("f{number}");
            let expected = observe(&mut self.interpreted, &key);
            assert_eq!(
                observe(&mut self.lowered, &key),
                expected,
                "{when}: {function}"
            );
            seen.push(expected);
        }
        seen
    }
}

/// Every function is read after every write, so a dependency that lowered code has not noted
/// leaves a stale value, which differs from the interpreter's.
///
/// Explanations are compared only at the end. Explaining a field evaluates it again with the
/// interpreter, which would note the dependencies that lowered code had missed.
#[rstest]
fn generated_functions_agree_after_every_write(#[values(1, 2, 3, 4, 5, 6, 7, 8)] seed: u64) {
    let mut twins = Twins::new(seed);
    let first = twins.compare(read, "at the start");

    // At level 3 the prelude's `broken` fails, and a failure is never cached.
    twins.write(|world, hero| {
        world.edit(hero, [("level", 5.into())]).unwrap();
    });
    twins.compare(read, "after the first edit");
    for action in ACTIONS {
        twins.write(|world, hero| {
            world.act(hero, action, []).unwrap();
        });
        twins.compare(read, &format!("after `{action}`"));
    }
    twins.write(|world, hero| {
        world.edit(hero, [("level", 2.into())]).unwrap();
    });
    let last = twins.compare(read, "after the second edit");
    twins.compare(outcome, "with explanations");

    // The comparison means little if most reads fail, or if the writes change few results.
    let errors = first
        .iter()
        .chain(&last)
        .filter(|seen| seen.is_array())
        .count();
    assert!(
        (FUNCTIONS / 5..FUNCTIONS * 3 / 2).contains(&errors),
        "{errors} of {} reads failed",
        2 * FUNCTIONS
    );
    let changed = first.iter().zip(&last).filter(|(a, b)| a != b).count();
    assert!(changed > FUNCTIONS / 4, "only {changed} results changed");
}

fn profile(files: Files) -> Json {
    let scenario = hero_scenario("all", json!({ "readEveryField": true }));
    Folder::new(with(files, "scenarios/a.json", scenario))
        .json("test --profile")
        .1["profile"]
        .clone()
}

#[test]
fn many_generated_functions_are_lowered_so_that_the_comparison_means_something() {
    let profile = profile(files(&generated(1)));
    let ran_lowered = profile["rules"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|rule| rule["loweredCalls"].as_u64() > Some(0))
        .count();
    assert!(ran_lowered > FUNCTIONS * 2 / 5, "{ran_lowered}");
}

#[rstest]
#[case::a_loop("fn f(self) { loop {} }")]
#[case::an_empty_loop("fn f(self) { while true {} }")]
#[case::a_long_range("fn f(self) { for i in 0..9223372036854775807 {} }")]
#[case::a_growing_text(r#"fn f(self) { let t = "x"; loop { t += t; } }"#)]
#[case::a_growing_list("fn f(self) { let a = [1]; loop { a = [a, a]; } }")]
#[case::a_growing_map("fn f(self) { let m = #{}; for i in 0..3000 { m[`${i}`] = i; } m }")]
#[case::a_recursion("fn f(self) { down(1) } fn down(n) { down(n + 1) }")]
#[case::a_chain(
    "fn f(self) { self.g } fn g(self) { self.h } fn h(self) { self.i } \
     fn i(self) { self.j } fn j(self) { 1 }"
)]
fn a_runaway_meets_the_same_limit(#[case] script: &str) {
    let mut limits = Limits::default();
    limits.operations = 50_000;
    limits.collection_items = 1000;
    limits.text_bytes = 10_000;
    limits.ledger_depth = 4;
    let [lowered, interpreted] =
        both(script, &limits).map(|mut world| outcome(&mut world, "f")[0]["code"].clone());
    assert!(
        lowered == interpreted && lowered.as_str().unwrap().starts_with("limit."),
        "{lowered} {interpreted}"
    );
}

#[rstest]
#[case("fn f(self) { min(1, 2) } fn min(a, b) { 99 }")]
#[case("fn f(self) { self.steps.len() } fn len() { 99 }")]
#[case("fn f(self) { 1 in self.steps } fn contains(a, b) { 99 }")]
#[case("fn f(self) { let list = [1]; list.len() }")]
#[case("fn f(self) { let a = [1]; a.map(|x| a.len()) }")]
#[case("fn f(self) { [-4, -3, 2, 3].map(|index| self.steps.get(index)) }")]
#[case("fn f(self) { let self = 3; self + 1 }")]
#[case("fn f(self) { self = self.bag; self.len() }")]
#[case("fn f(self) { let a = 1; self.steps.map(|x| { a += 1; a }) }")]
#[case("fn f(self) { self.steps.map(|x, i| x + i) }")]
#[case("fn f(self) { const M = #{ a: 1 }; let m = M; m.a = 2; [m.a, M.a] }")]
#[case("fn f(self) { import \"rules/lib\" as other; other::K }")]
#[case("fn f(self) { refuse(\"NO\") }")]
#[case("fn f(self) { roll() } fn roll() { dice.roll(\"1d6\") }")]
#[case("fn f(self) { for x in [1, 2] { if x == 2 { break x * 10; } } }")]
fn hiding_and_other_corners_agree(#[case] script: &str) {
    let [lowered, interpreted] =
        both(script, &Limits::default()).map(|mut world| outcome(&mut world, "f"));
    assert_eq!(lowered, interpreted);
}

#[test]
fn a_failure_at_the_end_of_a_long_chain_is_not_evaluated_again_at_each_link() {
    let chain: String = (1..200)
        .map(|link| format!("fn c{link}(self) {{ self.c{} + 1 }}\n", link - 1))
        .collect();
    let [lowered, interpreted] = both(
        &format!("fn c0(self) {{ 1 / (self.level - 3) }}\n{chain}"),
        &Limits::default(),
    )
    .map(|mut world| outcome(&mut world, "c199"));
    assert_eq!(lowered, interpreted);
    assert_eq!(lowered[0]["code"], "script.error");
}

#[test]
fn the_profile_says_what_was_not_lowered_and_why() {
    let script = "fn plain(self) { self.level }\n\
                  fn loud(self) {\n element.id(self).pad(9, \"x\") }\n\
                  fn odd(self) { self.level + () }";
    let profile = profile(hero_files(json!({}), script));
    let reason = |name: &str| {
        profile["rules"]
            .as_array()
            .unwrap()
            .iter()
            .find(|rule| rule["name"] == name)
            .unwrap()["reason"]
            .clone()
    };
    assert_eq!(profile["ledgerCalls"], 3);
    assert_eq!(profile["loweredCalls"], 1);
    assert_eq!(reason("plain"), Json::Null);
    assert_has(reason("loud"), "`pad`");
    assert_has(reason("odd"), "1 of 1 calls");
}

#[rstest]
fn every_shipped_scenario_passes_both_ways(
    #[values("keeper", "srd5", "d100", "dispatch", "pitfalls", "qvs", "heist")] set: &str,
) {
    let folder = Folder::new(shipped(set));
    let [(_, lowered), (status, interpreted)] =
        ["test --profile", "test --profile --interpret"].map(|command| folder.json(command));
    assert_eq!(status, 0);
    assert_eq!(lowered["scenarios"], interpreted["scenarios"]);
    assert_eq!(interpreted["profile"]["loweredCalls"], 0);
    let share = lowered["profile"]["loweredCalls"].as_f64().unwrap()
        / lowered["profile"]["ledgerCalls"].as_f64().unwrap();
    assert!(share >= if set == "srd5" { 0.9 } else { 0.5 }, "{share}");
}
