//! Lowered actions and handlers leave the journal that the interpreter leaves.

use rstest::rstest;
use rulekeeper::{Command, Limits, Loader, Project, Severity, Sources, World};
use serde_json::{Value as Json, json};

use crate::generated::{ACTIONS, Author, LIBRARY, PRELUDE, PRELUDE_FOR_ACTIONS};
use crate::support::*;

const GENERATED: usize = 250;

fn sources(actions: &[String]) -> Sources {
    let ids = ACTIONS
        .map(str::to_owned)
        .into_iter()
        .chain((0..actions.len()).map(|number| format!("a{number}")));
    let column = json!({ "label": "N", "type": "integer" });
    let changes = json!({
        "actions": Json::from_iter(ids.map(|id| (id, json!({})))),
        "on": { "poke": "on_poke" },
        "catalogues": { "ranks": { "columns": { "id": column, "bonus": column }, "key": "id", "rows": [{ "id": 4, "bonus": 5 }] } },
    });
    let script = format!("{}{PRELUDE}{PRELUDE_FOR_ACTIONS}", actions.concat());
    Sources::from_iter(with(
        hero_files(changes, &script),
        "rules/lib.rhai",
        LIBRARY,
    ))
}

/// The few actions that `check` would reject are replaced.
fn generated(seed: u64) -> Vec<String> {
    let offset = std::env::var("MORE_SEEDS").map_or(0, |offset| offset.parse().unwrap());
    let mut author = Author::new(seed + offset);
    let mut actions: Vec<String> = (0..GENERATED).map(|number| author.action(number)).collect();
    while let Err(error) = Project::load(&sources(&actions)) {
        for finding in error
            .diagnostics()
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
        {
            let place = finding
                .place
                .as_ref()
                .filter(|place| place.file() == "rules/hero.rhai" && place.line() <= GENERATED);
            let number = place.unwrap_or_else(|| panic!("{error}")).line() - 1;
            actions[number] = format!("fn a{number}(self) {{}}\n");
        }
    }
    assert!(
        actions
            .iter()
            .filter(|action| action.ends_with("(self) {}\n"))
            .count()
            < GENERATED / 4
    );
    actions
}

fn both(actions: &[String], limits: &Limits) -> [World; 2] {
    [false, true].map(|interprets| {
        let loader = Loader::new()
            .limits(limits.clone())
            .count_calls(true)
            .interpret(interprets);
        start(
            &loader
                .load(&sources(actions))
                .unwrap_or_else(|error| panic!("{error}")),
        )
        .0
    })
}

/// The entry with the types of its values, or the whole error with its question.
fn outcome(world: &mut World, command: &Command) -> Result<String, Json> {
    match world.execute(command) {
        Ok(receipt) => Ok(format!("{:?}", receipt.entry)),
        Err(error) => Err(json!([error.diagnostics(), error.question()])),
    }
}

#[rstest]
fn generated_actions_leave_the_same_journal(#[values(1, 2, 3, 4, 5, 6)] seed: u64) {
    let mut actions = generated(seed);
    // These come up too seldom by chance.
    actions.push(format!(r#"fn a{GENERATED}(self) {{ self.marks = #{{ a: 1 }}; event.emit(self, "poke"); self.hp = ask(self, "how", #{{ options: [1, 2] }}); }}"#));
    actions.push(format!(
        r#"fn a{}(self) {{ self.hp = dice.roll("1d6"); refuse("NO"); }}"#,
        GENERATED + 1
    ));
    let mut limits = Limits::default();
    limits.operations = 50_000;
    let [mut lowered, mut interpreted] = both(&actions, &limits);
    let mut seen = Vec::new();
    for (number, action) in actions.iter().enumerate() {
        let plain = Command::act(&format!("a{number}"), []);
        for command in [
            plain.clone(),
            plain.with_answer("how", 2).with_answer("how", 1),
        ] {
            let expected = outcome(&mut interpreted, &command);
            // Lowered code counts fewer operations.
            if expected
                .as_ref()
                .is_err_and(|error| error[0][0]["code"] == "limit.operations")
            {
                continue;
            }
            assert_eq!(outcome(&mut lowered, &command), expected, "{action}");
            seen.push(expected.unwrap_or_else(|error| error.to_string()));
        }
        // Otherwise the hero would soon be so odd that every action fails.
        while number % 5 == 0 && !lowered.journal().is_empty() {
            lowered.undo().unwrap();
            interpreted.undo().unwrap();
        }
    }
    assert_eq!(lowered.save().unwrap(), interpreted.save().unwrap());

    // The comparison means little unless all of these come up, and lowered code runs.
    for part in [
        "Set {",
        "Roll {",
        "HandlerCall {",
        "Answer {",
        "\"NO\"",
        "\"QUESTION\"",
        "script.error",
    ] {
        assert!(seen.iter().any(|outcome| outcome.contains(part)), "{part}");
    }
    let profile = lowered.project().profile();
    let ran_lowered = profile
        .iter()
        .filter(|rule| rule.kind == "action" && rule.lowered_calls > 0)
        .count();
    assert!(
        (GENERATED / 2..GENERATED).contains(&ran_lowered),
        "{ran_lowered}"
    );
}

#[test]
fn giving_up_takes_back_all_and_brings_the_same_dice() {
    let action = r#"fn a0(self) { self.steps.push(dice.roll("1d1000")); say("once"); event.emit(self, "poke"); do {} until true; self.hp = dice.roll("1d1000"); }"#;
    let [mut lowered, mut interpreted] = both(&[action.to_owned()], &Limits::default());
    let command = Command::act("a0", []);
    assert_eq!(
        outcome(&mut lowered, &command),
        outcome(&mut interpreted, &command)
    );
    let entry = &lowered.journal()[0];
    assert_eq!(
        (entry.writes.len(), entry.rolls.len(), entry.said.len()),
        (3, 3, 1)
    );
    let profile = lowered.project().profile();
    let rule = profile.iter().find(|rule| rule.name == "a0").unwrap();
    assert_eq!((rule.calls, rule.lowered_calls), (1, 0));
    assert_has(&rule.obstacle.as_ref().unwrap().0, "`do`");
}

#[rstest]
#[case::a_loop("loop { self.hp = 1; }")]
#[case::a_growing_field("loop { self.steps += self.steps; }")]
#[case::a_growing_text("loop { self.title += self.title; }")]
#[case::a_deepening_field("loop { self.steps = [self.steps]; }")]
#[case::a_deepening_variable("let m = #{}; loop { m.a = m; }")]
#[case::a_recursion("a0(self);")]
#[case::a_recursion_of_helpers("fact(100000);")]
fn a_runaway_action_meets_the_same_limit(#[case] body: &str) {
    let mut limits = Limits::default();
    limits.operations = 50_000;
    limits.collection_items = 1000;
    limits.text_bytes = 10_000;
    let worlds = both(&[format!("fn a0(self) {{ {body} }}")], &limits);
    let [lowered, interpreted] = worlds.map(|mut world| {
        outcome(&mut world, &Command::act("a0", [])).unwrap_err()[0][0]["code"].clone()
    });
    assert_eq!(lowered, interpreted);
    assert_has(lowered, "limit.");
}

#[test]
fn nine_in_ten_calls_of_the_shipped_actions_run_lowered() {
    let (_, report) = Folder::new(
        ["keeper", "srd5", "heist", "d100", "qvs"]
            .into_iter()
            .flat_map(shipped)
            .collect(),
    )
    .json("test --profile");
    let count = |key: &str| report["profile"][key].as_f64().unwrap();
    assert!(
        count("loweredActionCalls") >= 0.9 * count("actionCalls") && count("actionCalls") > 1000.0,
        "{}",
        count("loweredActionCalls")
    );
}

#[test]
fn an_action_keeps_its_imports_after_its_own_file_has_called_it() {
    let actions = [
        "fn a0(self) { a1(self); }",
        "fn a1(self) { self.hp = lib::half(8); }",
    ];
    for mut world in both(&actions.map(str::to_owned), &Limits::default()) {
        for action in ["a1", "a0", "a1"] {
            world.execute(&Command::act(action, [])).unwrap();
        }
        let hero = world.element(None).unwrap();
        assert_eq!(get(&mut world, &hero, "hp"), 2);
    }
}
