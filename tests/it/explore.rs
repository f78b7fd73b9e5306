//! Invariants, and `explore`.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

fn project(script: &str) -> Folder {
    let amount = json!({ "parameters": { "amount": { "label": "Amount", "min": 0, "max": 50 } } });
    let changes = json!({ "invariants": ["is_sound"], "actions": { "go": amount, "wait": {} } });
    Folder::new(hero_files(
        changes,
        &format!("fn create(input) {{ #{{ hp: 30 }} }}\nfn wait(self) {{}}\n{script}"),
    ))
}

/// The scenario of the only find.
fn found(folder: &Folder, code: &str) -> Json {
    let (status, report) = folder.json("explore --seed 1 --runs 8");
    assert_eq!(
        (
            status,
            report["found"].as_array().unwrap().len(),
            &report["found"][0]["code"]
        ),
        (1, 1, &json!(code)),
        "{report}"
    );
    serde_json::from_str(&folder.read(report["found"][0]["file"].as_str().unwrap())).unwrap()
}

#[test]
fn a_broken_invariant_is_shrunk_to_a_scenario_that_fails_until_it_is_mended() {
    let folder = project(
        "fn is_sound(self) { self.hp >= 0 }\nfn go(self, args) { self.hp -= args.amount; }",
    );
    let scenario = found(&folder, "invariant.broken");
    let amounts = scenario["actions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["parameters"]["amount"].as_i64().unwrap());
    assert_eq!(
        (amounts.sum::<i64>(), scenario.get("parameters")),
        (31, None)
    );
    assert_has(folder.run("test").out, "hp = -1");
    assert_eq!(found(&folder, "invariant.broken"), scenario);
    assert_eq!(files_under(&folder.path("scenarios")).len(), 1);
    folder.write(
        "rules/hero.rhai",
        folder
            .read("rules/hero.rhai")
            .replace("-= args.amount", "= max(0, self.hp - args.amount)"),
    );
    folder.ok("test");
    assert_has(folder.ok("explore --seed 1 --runs 8"), "no fault");
}

#[rstest]
#[case::a_field(
    "fn share(self) { div_floor(9, self.level - 20) }\nfn go(self) {}",
    "script.error",
    1
)]
#[case::an_action_after_a_roll(
    r#"fn go(self) { if dice.roll("1d6") == 6 { throw "six"; } }"#,
    "script.error",
    1
)]
#[case::a_write_out_of_range("fn go(self) { self.level += 1; }", "input.range", 2)]
#[case::a_runaway(
    "fn go(self) { deeper() }\nfn deeper() { deeper() }",
    "limit.call-depth",
    2
)]
fn a_script_error_is_found(#[case] script: &str, #[case] code: &str, #[case] most_steps: usize) {
    let folder = project(&format!("fn is_sound(self) {{ true }}\n{script}"));
    assert!(
        found(&folder, code)["actions"]
            .as_array()
            .map_or(0, Vec::len)
            <= most_steps
    );
    assert_has(folder.run("test").out, code);
}

#[rstest]
#[case(
    "fn is_sound(self) { if self.hp > 5 { return `${self.hp} is too much`; } }",
    "30 is too much"
)]
#[case(
    r#"private fn is_sound(self) { refuse("X", "never") }"#,
    "`is_sound`: never"
)]
#[case("fn is_sound(self) { 1 }", "an invariant gives")]
#[case("private fn is_sound(self) { self.hp = 1; true }", "is pure")]
#[case("fn is_suond(self) { true }", "did you mean `is_suond`")]
fn every_scenario_checks_the_invariants(#[case] script: &str, #[case] message: &str) {
    let folder = project(&format!("fn go(self) {{}}\n{script}"));
    folder.write(
        "scenarios/a.json",
        hero_scenario("a", json!({ "expectedValues": { "hp": 30 } })).to_string(),
    );
    let run = folder.run("test");
    assert_eq!(run.status, 1);
    assert_has(run.out + run.err.as_str(), message);
}

#[test]
fn steps_that_only_shift_an_id_are_shrunk_away() {
    let folder = Folder::new(shipped("keeper"));
    let script = folder.read("rules/keeper/keeper.rhai");
    folder.write(
        "rules/keeper/keeper.rhai",
        script.replace("self.oil = FULL_LAMP", "self.oil = args.charm.boon_amount"),
    );
    let scenario = found(&folder, "reference.element");
    assert_eq!(
        (
            scenario["actions"].as_array().unwrap().len(),
            &scenario["parameters"]["name"]
        ),
        (2, &json!("Ada")),
        "{scenario}"
    );
    assert_eq!(scenario["id"], "keeper-burn-reference-element");
}

#[test]
fn an_invariant_is_no_field() {
    let (mut world, hero) = start(&load(hero_files(
        json!({ "invariants": ["is_sound"] }),
        "fn is_sound(self) { true }",
    )));
    assert!(world.get(&hero, "is_sound").is_err());
}

#[test]
fn a_mission_is_tried_on_generated_games_even_if_it_is_off() {
    let mission = r#"
        const MISSION = #{ number: 700, name: "Share", intercept: "Parts", players: [7], enabled: #{ setting: "on" }, settings: #{ on: false } };
        fn run(ship, args) { ship.fuel = div_floor(ship.fuel, args.intercept); }
    "#;
    let folder = Folder::new(with(Files::new(), "rules/qvs/missions/700.rhai", mission));
    folder.write("scenarios/.keep", "");
    let scenario = found(&folder, "script.error");
    assert_eq!(
        scenario["game"]["ships"].as_array().unwrap().len(),
        1,
        "{scenario}"
    );
    assert_has(folder.run("test").out, "division by zero");
    folder.write(
        "rules/qvs/missions/700.rhai",
        mission.replace(
            "{ ship.fuel",
            r#"{ if args.intercept == 0 { refuse("NO"); } ship.fuel"#,
        ),
    );
    folder.ok("test");
}

#[test]
fn a_search_that_plays_nothing_fails() {
    let folder = Folder::new(hero_files(
        json!({}),
        r#"fn create(input) { refuse("NEVER") }"#,
    ));
    let run = folder.run("explore --filter hero");
    assert_eq!(run.status, 1);
    assert_has(run.err, "every random `hero` was refused");
}

#[rstest]
fn a_shipped_set_has_no_fault_and_threads_change_nothing(
    #[values("keeper", "d100", "dispatch", "pitfalls")] set: &str,
) {
    let folder = Folder::new(shipped(set));
    assert_eq!(
        folder.ok("explore --seed 5 --runs 4 --steps 30 --jobs 1"),
        folder.ok("explore --seed 5 --runs 4 --steps 30 --jobs 3")
    );
}

#[test]
fn a_mission_is_tried_with_the_settings_of_its_game() {
    let mission = r#"
        const MISSION = #{ number: 700, name: "Share", settings: #{ parts: #{ default: 2, min: 1, max: 9 } } };
        fn run(ship, args) { ship.fuel = div_floor(0, qvs.setting("parts") - 5); }
    "#;
    let folder = Folder::new(with(
        Files::new(),
        "game/qvs/rules/qvs/missions/700.rhai",
        mission,
    ));
    folder.ok("explore game/qvs --seed 1 --runs 4");
    folder.write("game/qvs.json", r#"{ "parts": 5 }"#);
    let (_, report) = folder.json("explore game/qvs --seed 1 --runs 4");
    assert_has(
        folder.read(&format!(
            "game/qvs/{}",
            report["found"][0]["file"].as_str().unwrap()
        )),
        r#""parts": 5"#,
    );
}

#[test]
fn every_preset_of_a_long_list_reaches_an_action_that_needs_another_first() {
    let content: Vec<_> = (0..96)
        .map(|number| json!({ "id": format!("g{number}") }))
        .collect();
    let gem = json!({ "id": "gem", "name": "Gem", "elementType": "item", "inputs": {}, "content": content });
    let mage = json!({
        "id": "mage", "name": "Mage", "elementType": "character", "constructor": "rules/mage.rhai", "inputs": {},
        "lists": { "owned": { "of": "gem" } },
        "actions": { "use": { "choose": { "gem": { "of": "gem" } } }, "buy": { "choose": { "gem": { "of": "gem" } } } },
    });
    let script = r#"
        fn buy(self, args) { list.add(self, "owned", args.gem); }
        fn use(self, args) {
            if !list.has(self, "owned", args.gem) { refuse("NOT_OWNED"); }
            print(element.id(args.gem));
        }
    "#;
    let files = with(Files::new(), "frameworks/gem.json", gem);
    let folder = Folder::new(with(
        with(files, "frameworks/mage.json", mage),
        "rules/mage.rhai",
        script,
    ));
    let run = folder.run("explore --seed 1 --runs 12 --steps 1 --filter mage");
    let used: std::collections::BTreeSet<&str> = run
        .err
        .lines()
        .filter(|line| line.starts_with('g'))
        .collect();
    assert_eq!(used.len(), 96, "{}", run.err);
}
