//! What would be wrong or useless without a word gets a finding, or is mended.

use rstest::rstest;
use rulekeeper::{RunOptions, Suite, World};
use serde_json::{Value as Json, json};

use crate::support::*;

#[rstest]
#[case(r#"fn title(self) { let name = " Tam "; "Sir " + name.trim() }"#)]
#[case(r#"fn title(self) { let name = " Tam "; `Sir ${name.trim()}` }"#)]
#[case("fn best(self) { let all = [2, 1]; all.sort() }")]
#[case("fn best(self) { let all = [2, 1]; all.reverse().len() }")]
#[case(r#"fn names(self) { [" a"].map(|name| name.trim()) }"#)]
#[case(r#"fn tidy(name) { name.trim() }"#)]
#[case(r#"fn go(self) { let name = "a"; let other = name.replace("a", "b"); }"#)]
#[case("fn create(input) { #{ log: [] } }  fn go(self) { push(self.log, 1); }")]
#[case("fn create(input) { #{ log: [] } }  fn go(self) { pop(self.log); print(1); }")]
#[case("fn go(self) { self.level == 2; print(1); }")]
#[case(r#"fn go(self) { let name = "a"; name.to_upper(); print(name); }"#)]
#[case("fn go(self) { self.level - 1; }")]
#[case(r#"fn go(self) { element.stored(self, "bag").push(1); }"#)]
#[case("fn go(self) { let bag = self.bag; bag.push(1); }")]
#[case("fn go(self) { let level = self.level; level -= 1; }")]
#[case("fn create(input) { #{ log: [1] } }  fn go(self) { for n in self.log { n += 1; } }")]
fn a_line_that_does_nothing_gets_a_warning(#[case] script: &str) {
    let found = findings(hero_files(json!({}), script));
    assert_eq!(codes(&found), ["script.no-effect"]);
    assert!(!found[0].is_error());
}

#[rstest]
#[case(r#"fn title(self) { let name = " Tam "; name.trim(); name }"#)]
#[case("fn all(self) { let all = []; [1].for_each(|| all.push(this)); all }")]
#[case("fn create(input) { #{ log: [] } }  fn go(self) { if true { self.log.push(1) } }")]
#[case("fn best(self) { let all = [1]; push(all, 2); all.pop() }")]
#[case("fn ac(current, self) { current ?? 17 }  fn go(self) { self.ac = 20; }")]
#[case(r#"fn ac(self) { element.stored(self, "ac") ?? 17 }  fn go(self) { self.ac = 20; }"#)]
#[case(
    "fn go(self) { for it in self.bag { print(it.amount); } for it in [#{ x: 1 }] { print(it.x); } }"
)]
#[case("fn create(input) { #{ log: [] } }  fn go(self) { return self.log.push(1); }")]
#[case("fn three(self) { let tools = #{ trim: || 3 }; tools.trim() }")]
#[case("fn go(self) { let level = self.level; level -= 1; self.level = level; }")]
#[case("fn go(self) { let bag = self.bag; bag.push(1); print([1].map(|n| bag.len() + n)); }")]
fn its_sound_neighbour_gets_none(#[case] script: &str) {
    assert_eq!(codes(&findings(hero_files(json!({}), script))), [""; 0]);
}

#[rstest]
#[case("fn ac(self) { 17 }\nfn go(self) { self.ac = 20; }", "field.derived")]
#[case(
    "fn ac(self) { 17 }\nfn go(self) { element.set(self, \"ac\", 20); }",
    "field.derived"
)]
#[case(
    "fn ac(self) { 17 }\nfn create(input) { #{ ac: 20 } }",
    "field.derived"
)]
#[case(
    "fn go(self) {\nfor gem in self.bag { gem.amnt -= 1; } }",
    "reference.field"
)]
#[case(
    "fn go(self) {\nprint(self.bag.filter(|gem| gem.wt > self.level)); }",
    "reference.field"
)]
#[case("fn go(self) { let me = self;\nprint(me.lv); }", "reference.field")]
#[case(
    "fn go(self) {}  fn hit(self, args) {\nprint(args.foe.lv); }",
    "reference.field"
)]
#[case("fn go(self) {\nprint(self.bag[0].wt); }", "reference.field")]
fn a_useless_write_or_a_likely_slip_gets_a_warning(#[case] script: &str, #[case] code: &str) {
    let mut fighter = json!({ "combat": { "defence": "level" } });
    if script.contains("fn hit") {
        fighter["actions"] = json!({ "hit": { "choose": { "foe": { "combatant": true } } } });
    }
    let project = load(hero_files(fighter, script));
    assert_eq!(codes(project.warnings()), [code]);
    assert_eq!(project.warnings()[0].place.as_ref().unwrap().line(), 2);
}

#[rstest]
#[case(json!({ "target": { "has": { "field": "level" } } }))]
#[case(json!({ "amount": { "in": { "field": "level" } } }))]
#[case(json!({ "target": { "lt": { "field": "level" } } }))]
#[case(json!({ "target": { "eq": { "field": "bag" } } }))]
fn a_condition_between_fields_that_do_not_fit_gets_a_warning(#[case] condition: Json) {
    let choices = json!({ "choices": { "gem": { "of": "gem", "where": condition } } });
    assert_eq!(
        codes(load(hero_files(choices, "")).warnings()),
        ["list.condition"]
    );
}

#[rstest]
#[case(json!({ "lists": { "feats": { "of": "feat", "effects": true } } }), 1)]
#[case(json!({ "grants": { "feat": ["epic"] } }), 1)]
#[case(json!({ "choices": { "feat": { "of": "feat" } } }), 0)]
fn a_requirement_that_is_not_applied_gets_a_warning(#[case] holder: Json, #[case] warnings: usize) {
    let epic = json!({ "id": "epic", "requires": { "level": { "gte": 20 } } });
    let feats = json!({ "id": "feat", "name": "Feat", "elementType": "feat", "inputs": {}, "content": [epic] });
    let project = load(with(hero_files(holder, ""), "frameworks/feat.json", feats));
    assert_eq!(codes(project.warnings()), vec!["list.condition"; warnings]);
}

#[test]
fn a_script_that_nothing_names_gets_a_warning() {
    let files = with(
        hero_files(json!({}), ""),
        "rules/house.rhai",
        "fn speed(self) { 30 }",
    );
    let (status, report) = Folder::new(files).json("check");
    let finding = &report["diagnostics"][0];
    assert_eq!((status, &finding["code"]), (0, &json!("file.ignored")));
    assert_eq!(finding["file"], "rules/house.rhai");
}

#[rstest]
fn a_deleted_framework_is_one_error(#[values("keeper", "charm")] framework: &str) {
    let mut files = shipped("keeper");
    files.retain(|(path, _)| *path != format!("frameworks/keeper/{framework}.json"));
    let (_, report) = Folder::new(files).json("check");
    assert_eq!(report["errors"], 1, "{report}");
    assert_has(
        &report["diagnostics"],
        &format!("there is no framework `{framework}`"),
    );
}

fn with_clocks(constructor: &str) -> Files {
    let columns =
        json!({ "size": { "label": "Size", "min": 1 }, "filled": { "label": "Filled", "min": 0 } });
    let effects = json!([{ "modifier": "mod_luck", "amount": "filled" }]);
    let clocks =
        json!({ "constructor": "rules/clock.rhai", "columns": columns, "effects": effects });
    let script = r#"fn why(self) { effect.sources(self, "mod_luck").map(|source| source.label) }"#;
    with(
        hero_files(json!({ "rows": { "clocks": clocks } }), script),
        "rules/clock.rhai",
        constructor,
    )
}

#[test]
fn changing_a_row_meets_the_refusal_of_its_constructor() {
    let constructor =
        r#"fn create(input) { if input.filled > input.size { refuse("OVERFULL"); } #{} }"#;
    let (mut world, hero) = start(&load(with_clocks(constructor)));
    let clock = world
        .add_row(&hero, "clocks", values(&json!({ "size": 4, "filled": 0 })))
        .unwrap();
    world.edit(&clock, [("filled", 3.into())]).unwrap();
    for (column, value) in [("filled", 99), ("size", 2)] {
        let error = world.edit(&clock, [(column, value.into())]).unwrap_err();
        assert_eq!(error.refusal(), Some("OVERFULL"));
    }
    assert_eq!(get(&mut world, &clock, "filled"), 3);
}

#[rstest]
#[case("fn name(self) { `Doom ${self.filled}` }", "Doom 3")]
#[case("fn create(input) { #{ name: `Doom ${input.filled}` } }", "Doom 2")]
fn a_row_goes_by_the_name_that_its_rules_give(#[case] script: &str, #[case] later: &str) {
    let (mut world, hero) = start(&load(with_clocks(script)));
    let clock = world
        .add_row(&hero, "clocks", values(&json!({ "size": 4, "filled": 2 })))
        .unwrap();
    assert_eq!(get(&mut world, &hero, "why"), json!(["Doom 2"]));
    world.edit(&clock, [("filled", 3.into())]).unwrap();
    assert_eq!(get(&mut world, &hero, "why"), json!([later]));
}

#[rstest]
#[case(json!({ "modifiers": { "mod_luck": { "label": "Glück" } } }), "mod_luck")]
#[case(
    json!({
        "version": 2, "migrations": { "2": { "rename": { "mod_luck": "mod_fate" } } },
        "modifiers": { "mod_luck": null, "mod_fate": { "label": "Glück" } },
    }),
    "mod_fate"
)]
fn a_saved_bonus_outlasts_a_new_label(#[case] changes: Json, #[case] modifier: &str) {
    let script = r#"fn go(self) {
        for gem in element.all("gem").extract(5) { list.add(self, "bag", gem); }
        let made = element.create("gem", #{ target: "Luck", amount: 1 });
        let tuned = element.create("gem", #{ amount: 1 });
        tuned.target = "Luck";
        list.add(self, "bag", made);
        list.add(self, "bag", tuned);
    }"#;
    let (mut world, hero) = hero(script);
    let added = world
        .create("gem", values(&json!({ "target": "Luck", "amount": 1 })))
        .unwrap();
    let edited = world.create("gem", [("amount", 1.into())]).unwrap();
    world.edit(&edited, [("target", "Luck".into())]).unwrap();
    world.act(&hero, "go", []).unwrap();

    let mut files = hero_files(changes, "");
    files[1].1 = files[1].1.replace("Luck", "Glück");
    let mut opened = World::load(&load(files), "w.json", world.save().unwrap()).unwrap();
    assert_eq!(get(&mut opened, &hero, modifier), 4);
    assert_eq!(get(&mut opened, &added, "target"), "Glück");
    assert!(
        codes(&opened.warnings())
            .iter()
            .all(|code| *code == "save.migrated")
    );
}

const WEAR: &str = r#"{"op":"list.add","key":"worn","value":"charm/iron-ring"}"#;

#[rstest]
#[case(r#""hp":12"#, r#""hp":3"#.to_owned(), "save.edited")]
#[case(WEAR, [WEAR; 4].join(","), "LIST_FULL")]
#[case(WEAR, [WEAR; 2].join(","), "SAME_NAME")]
#[case(WEAR, format!("{WEAR},{}", WEAR.replace("iron", "pearl")), "LIST_CAP")]
#[case(WEAR, r#"{"op":"set","key":"wit","value":99}"#.to_owned(), "input.range")]
fn a_save_that_was_edited_past_the_rules_gets_a_warning(
    #[case] from: &str,
    #[case] to: String,
    #[case] code: &str,
) {
    let folder = Folder::new(shipped("keeper"));
    folder.ok("new keeper --set name=A --set might=3 --set wit=2 --set grace=5 --out w.json");
    folder.ok("act w.json wear --choose charm=iron-ring");
    let saved: Json = serde_json::from_str(&folder.read("w.json")).unwrap();
    // A tool that writes whole numbers without a fraction changes nothing.
    folder.ok("new charm --set name=B --into w.json");
    folder.write(
        "w.json",
        folder
            .read("w.json")
            .replace(r#""weight":0.0"#, r#""weight":0"#),
    );
    assert_eq!(folder.json("show w.json").1["diagnostics"], json!([]));
    folder.write("w.json", saved.to_string().replace(from, &to));
    let (status, report) = folder.json("show w.json");
    assert_eq!(
        (status, &report["diagnostics"][0]["code"]),
        (0, &json!(code))
    );
}

#[rstest]
#[case(json!({ "expectedValuesAfter": { "hp": 9 } }), 4)]
#[case(json!({ "expectedValuesAfter": { "wounds": 1 } }), 4)]
#[case(json!({ "expectedValuesAfter": { "bag": [] } }), 5)]
#[case(json!({ "expectedWrites": [{ "op": "set", "key": "wounds", "value": 2 }] }), 5)]
#[case(json!({ "expectedSaid": ["Oh"] }), 6)]
fn a_failure_points_at_the_line_that_made_it_so(#[case] mut step: Json, #[case] line: usize) {
    let script = r#"fn create(input) { #{ wounds: 0 } }
        fn hp(self) { 10 - self.wounds }
        fn go(self) {
            self.wounds += 2;
            list.add(self, "bag", "ruby");
            say("Ouch");
        }"#;
    step["action"] = "go".into();
    let scenario = hero_scenario("hurt", json!({ "actions": [step] }));
    let project = load(with(
        hero_files(json!({}), script),
        "scenarios/s.json",
        scenario,
    ));
    let report = Suite::load(&project).run(&RunOptions::default());
    let (_, place) = &report.outcomes[0].failures[0].related[0];
    assert_eq!((place.file(), place.line()), ("rules/hero.rhai", line));
}

#[test]
fn a_failing_text_points_at_the_word_that_is_new() {
    let scenario = json!({ "id": "hello", "text": "rules/hello.text", "expectedOutputs": ["Good day,\nstranger"] });
    let files = with(
        with(Files::new(), "rules/hello.text", "Good day,\nfriend"),
        "scenarios/s.json",
        scenario,
    );
    let report = Suite::load(&load(files)).run(&RunOptions::default());
    let (_, place) = &report.outcomes[0].failures[0].related[0];
    assert_eq!((place.file(), place.line()), ("rules/hello.text", 2));
}

#[rstest]
fn a_turn_names_settings_that_it_does_not_read(
    #[values("qvs.json.txt", "qvs.jsonc", "qvs (1).json", "qvs/qvs.json")] name: &str,
) {
    let folder = Folder::new(Files::new());
    folder.ok("qvs demo g --ships 100");
    _ = std::fs::remove_file(folder.path("g/qvs.json"));
    folder.write(&format!("g/{name}"), "{}");
    assert_has(folder.ok("qvs run g"), &format!("`{name}` is not read"));
}
