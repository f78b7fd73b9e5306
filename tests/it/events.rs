//! Mistakes in events, durations and questions, and the edges that the arena's scenarios do not reach.

use rstest::rstest;
use rulekeeper::{Command, Error};
use serde_json::{Value as Json, json};

use crate::support::*;

fn fighter(more: Json, script: &str) -> Files {
    let mut keys = json!({ "combat": { "initiative": "level" } });
    merge(&mut keys, more);
    hero_files(keys, script)
}

fn failure(more: Json, script: &str) -> Error {
    let (mut world, hero) = start(&load(fighter(more, script)));
    let before = world.save().unwrap();
    let error = world.act(&hero, "go", []).unwrap_err();
    assert_eq!(
        (world.save().unwrap(), world.fight(), world.durations()),
        (before, None, Vec::new())
    );
    error
}

fn said(more: Json, script: &str) -> Vec<String> {
    let (mut world, hero) = start(&load(fighter(more, script)));
    world.act(&hero, "go", []).unwrap().said.clone()
}

#[rstest]
#[case("#{ until: 3 }", "`until` is an event's name")]
#[case("#{ until: #{ time: 1, event: \"expired\" } }", "or only `time`")]
#[case(
    "#{ until: #{ time: -1 } }",
    "`time` must be an integer of 0 or more, not -1"
)]
#[case(
    "#{ until: #{ event: \"expired\", count: 0 } }",
    "`count` must be an integer of 1 or more"
)]
#[case(
    "#{ until: #{ event: \"expired\", of: 3 } }",
    "`of` must be an element"
)]
#[case("#{ until: #{ evnt: \"expired\" } }", "did you mean `event`?")]
#[case(
    "#{ \"for\": #{ traits: #{ hass: 1 } } }",
    "in `for`: unknown key `hass`"
)]
#[case("7", "must be a map")]
fn bad_options_name_their_cause(#[case] options: &str, #[case] message: &str) {
    let script = format!(r#"fn go(self) {{ effect.add(self, "mod_luck", 1, "A", {options}); }}"#);
    assert_has(failure(json!({}), &script), message);
}

#[rstest]
#[case(r#"ask(self, "a", #{ options: [] })"#, "`options` must be an array")]
#[case(
    r#"ask(self, "a", #{ options: [1], default: 2 })"#,
    "`default` must be one of the options"
)]
#[case(r#"dice.faces("2d6+1")"#, "one group of dice")]
#[case("time.pass(-1)", "not -1")]
#[case("combat.start(); combat.join(self)", "IN_FIGHT")]
#[case(
    r#"combat.start(); combat.join(element.create("gem", #{}))"#,
    "NO_SUCH_ROLE"
)]
#[case(r#"effect.total(self, [1], #{})"#, "a text or an array of texts")]
fn bad_calls_name_their_cause(#[case] call: &str, #[case] message: &str) {
    assert_has(
        failure(json!({}), &format!("fn go(self) {{ {call}; }}")),
        message,
    );
}

#[test]
fn a_circle_of_events_is_named() {
    let script = r#"
        fn go(self) { event.emit(self, "ping"); }
        fn on_ping(self, event) { event.emit(self, "pong"); }
        fn on_pong(self, event) { event.emit(self, "ping"); }"#;
    let error = failure(
        json!({ "on": { "ping": "on_ping", "pong": "on_pong" } }),
        script,
    );
    assert_eq!(error.diagnostics()[0].code, "limit.call-depth");
    assert_has(error, "`pong` on hero-1 -> `ping` on hero-1");
}

#[rstest]
#[case(
    "turn.start",
    "combat.next();",
    "every turn has been ended as it began"
)]
#[case("turn.start", "combat.start();", "IN_FIGHT")]
#[case("round.start", r#"refuse("NOT_NOW");"#, "NOT_NOW")]
fn a_handler_can_stop_a_fight_from_starting(
    #[case] event: &str,
    #[case] body: &str,
    #[case] message: &str,
) {
    let script = format!("fn go(self) {{ combat.start(); }}\nfn react(self, event) {{ {body} }}");
    assert_has(
        failure(json!({ "on": { event: "react" } }), &script),
        message,
    );
}

#[rstest]
fn any_handler_may_end_the_fight_or_leave_it(
    #[values("combat.start", "round.start", "turn.start", "turn.end", "combat.end")] event: &str,
    #[values("combat.end()", "combat.leave(self)", "element.delete(self)")] call: &str,
) {
    let script = format!("fn react(self, event) {{ if combat.round() > 0 {{ {call}; }} }}");
    let (mut world, _) = start(&load(fighter(json!({ "on": { event: "react" } }), &script)));
    world.create("hero", []).unwrap();
    for command in [
        Command::start_combat(),
        Command::next_turn(),
        Command::next_turn(),
        Command::end_combat(),
    ] {
        if let Err(error) = world.execute(&command) {
            assert_eq!(error.refusal(), Some("NO_FIGHT"), "{error}");
        }
    }
    assert_eq!(world.fight(), None);
}

#[test]
fn what_is_added_during_an_event_does_not_hear_of_it() {
    let script = r#"
        fn go(self) { for i in 0..3 { event.emit(self, "tick"); say(`${self.mod_luck} ${self.notes.len()}`); } }
        fn react(self, event) {
            effect.add(self, "mod_luck", 1, "A", #{ until: "tick" });
            row.add(self, "notes", #{});
        }"#;
    let rows = json!({ "notes": { "columns": {}, "constructor": "rules/note.rhai", "on": { "tick": "ring" } } });
    let files = fighter(json!({ "on": { "tick": "react" }, "rows": rows }), script);
    let (mut world, hero) = start(&load(with(
        files,
        "rules/note.rhai",
        r#"fn ring(self, event) { say("ring"); }"#,
    )));
    assert_eq!(
        world.act(&hero, "go", []).unwrap().said,
        ["1 1", "ring", "1 2", "ring", "ring", "1 3"]
    );
}

#[test]
fn an_event_that_a_handler_emits_last_keeps_its_details_to_itself() {
    let script = r#"
        fn go(self) { say(`${event.emit(self, "hit", #{ amount: 1 })}`); }
        fn react(self, event) { event.emit(self, "other", #{ amount: 9 }); }"#;
    assert_eq!(
        said(json!({ "on": { "hit": "react" } }), script),
        [r#"#{"amount": 1}"#]
    );
}

#[test]
fn an_added_effect_may_be_for_some_rolls() {
    let script = r#"fn go(self) {
        effect.add(self, "mod_luck", 2, "A", #{ "for": #{ foe: #{ eq: self }, size: #{ lte: #{ field: "level" } } } });
        for context in [#{}, #{ foe: self, size: 4 }, #{ foe: self, size: 3 }] {
            say(`${effect.total(self, "mod_luck", context)} ${effect.sources(self, ["mod_luck"], context)[0].status}`);
        }
        say(`${self.mod_luck} ${effect.sources(self, "mod_luck")[0].status}`);
    }"#;
    assert_eq!(
        said(json!({}), script),
        ["0 inactive", "0 inactive", "2 applied", "0 conditional"]
    );
}

#[rstest]
#[case(json!({ "on": { "turn.strat": "react" } }), "", "reference.event", "turn.strat")]
#[case(json!({}), r#"effect.add(self, "mod_luck", 1, "A", #{ until: ["turn.ned"] })"#, "reference.event", "turn.ned")]
#[case(json!({}), r#"list.add(self, "bag", "ruby", #{ untill: "turn.end" })"#, "script.arguments", "untill")]
#[case(json!({}), r#"effect.add(self, "mod_luck", 1, "A", "turn.end")"#, "script.arguments", "turn.end")]
#[case(json!({ "on": { "turn.end": "reakt" } }), "", "reference.function", "reakt")]
#[case(json!({ "on": { "turn.end": { "run": "react", "prio": 1 } } }), "", "json.unknown-key", "prio")]
#[case(json!({ "actions": { "go": { "requires": { "levl": { "gt": 1 } } } } }), "", "reference.field", "levl")]
fn check_finds(#[case] keys: Json, #[case] call: &str, #[case] code: &str, #[case] on_line: &str) {
    let script = format!("fn go(self) {{ {call}; }}\nfn react(self, event) {{ }}");
    assert_finds(fighter(keys, &script), code, on_line);
}

#[rstest]
#[case("fn ask(a, b, c) { a + b + c }\nfn go(self) { say(`${ask(1, 2, 3)}`); }")]
#[case("const time = #{ now: || 6 };\nfn go(self) { say(`${time.now.call()}`); }")]
#[case("fn go(self) { let event = #{ size: 6 }; let time = [event]; say(`${time.pop().size}`); }")]
#[case("fn time(self) { 2 * self.level }\nfn go(self) { say(`${self.time}`); }")]
fn a_project_keeps_its_own_meaning_of_the_new_words(#[case] script: &str) {
    assert_eq!(said(json!({}), script), ["6"]);
}

#[test]
fn a_constructor_cannot_read_the_clock() {
    let files = fighter(json!({}), "fn create(input) { #{ born: time.now() } }");
    let error = rulekeeper::World::new(&load(files), 1)
        .create("hero", [])
        .unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "script.impure");
}

#[rstest]
#[case(json!({ "answers": { "a": true, "b": true } }), "answer.unused")]
#[case(json!({ "answers": { "a": [true, true] } }), "answer.unused")]
#[case(json!({ "answers": { "b": true }, "expectedQuestion": "a" }), "answer.unused")]
#[case(json!({ "expectedQuestion": "b" }), "scenario.mismatch")]
#[case(json!({ "answers": { "a": true }, "expectedQuestion": "a" }), "scenario.mismatch")]
#[case(json!({ "expectedTurn": null }), "scenario.mismatch")]
#[case(json!({ "answers": { "a": true }, "expectedTurn": null }), "scenario.mismatch")]
fn a_scenario_fails(#[case] mut step: Json, #[case] code: &str) {
    step["action"] = json!("go");
    let files = fighter(
        json!({}),
        r#"fn go(self) { ask(self, "a", #{}); combat.start(); }"#,
    );
    let folder = Folder::new(with(
        files,
        "scenarios/a.json",
        hero_scenario("a", json!({ "actions": [step] })),
    ));
    assert_eq!(
        folder.json("test").1["scenarios"][0]["failures"][0]["code"],
        code
    );
}

#[test]
fn what_is_given_for_a_round_as_it_starts_lasts_through_it() {
    let script = r#"fn rally(self, event) {
        for ally in combat.order() { effect.add(ally, "mod_luck", 1, "Rally", #{ until: "round.start" }); }
    }"#;
    let (mut world, first) = start(&load(fighter(
        json!({ "on": { "round.start": "rally" } }),
        script,
    )));
    let second = world.create("hero", []).unwrap();
    for command in [
        Command::start_combat(),
        Command::next_turn(),
        Command::next_turn(),
    ] {
        world.execute(&command).unwrap();
        assert_eq!(
            [&first, &second].map(|hero| get(&mut world, hero, "mod_luck")),
            [2, 2]
        );
    }
}

#[test]
fn a_long_sleep_is_skipped_in_one_request() {
    let script = "fn doze(self, event) { if combat.round() < 600 { combat.next(); } }";
    let (mut world, _) = start(&load(fighter(
        json!({ "on": { "turn.start": "doze" } }),
        script,
    )));
    world.start_combat().unwrap();
    assert_eq!(world.fight().unwrap().round, 600);
}

#[test]
fn an_addon_handles_an_event_beside_the_game() {
    let game = fighter(
        json!({ "on": { "turn.start": "tick" } }),
        r#"fn tick(self, event) { say("game"); }"#,
    );
    let folder = Folder::new(
        game.into_iter()
            .map(|(path, text)| (format!("game/{path}"), text))
            .collect(),
    );
    folder.write(
        "more/rulekeeper.json",
        r#"{ "name": "more", "uses": ["../game"] }"#,
    );
    let on = json!({ "turn.start": ["late", { "run": "early", "priority": -1 }] });
    folder.write(
        "more/frameworks/more.json",
        pretty(json!({ "extends": "hero", "scripts": ["rules/more.rhai"], "on": on })),
    );
    folder.write(
        "more/rules/more.rhai",
        r#"fn early(self, event) { say("early"); } fn late(self, event) { say("late"); }"#,
    );
    folder.ok("new hero --out a.json --project more");
    assert_eq!(
        folder.json("combat a.json start --project more").1["said"],
        json!(["early", "game", "late"])
    );
}
