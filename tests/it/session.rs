//! Commands, views and sessions, as another program uses them.

use rstest::rstest;
use rulekeeper::{Command, Dice, JsonLocation, Plan, Project, Session, Sources, Value, World};
use serde_json::{Value as Json, json};

use crate::support::*;

fn shipped_world(set: &str) -> World {
    World::new(&Project::load(&Sources::shipped(set).unwrap()).unwrap(), 1)
}

fn ansa() -> Json {
    json!({ "name": "Ansa", "might": 3, "wit": 2, "grace": 5 })
}

fn keeper_session() -> Session {
    let mut session = Session::new(shipped_world("keeper"));
    ask(
        &mut session,
        json!({ "execute": { "create": "keeper", "parameters": ansa() } }),
    );
    session
}

fn ask(session: &mut Session, request: Json) -> Json {
    session
        .request(&request.to_string())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[rstest]
#[case(Command::create("keeper", [("might", 3.into())]).on_id("ansa"), json!({ "element": "ansa", "create": "keeper", "parameters": { "might": 3 } }))]
#[case(Command::roll_pool("keeper", "traits"), json!({ "rollPool": { "framework": "keeper", "pool": "traits" } }))]
#[case(Command::act("rest", []).with_faces([4]), json!({ "action": "rest", "rolls": [4] }))]
#[case(Command::edit([("wit", 2.into())]), json!({ "edit": { "wit": 2 } }))]
#[case(Command::build(Plan::new().pick("race", ["elf"]).drop_invalid()), json!({ "picks": { "race": ["elf"] }, "dropInvalid": true }))]
#[case(Command::build(Plan::level_up([("class", "bard".into())])), json!({ "levelUp": { "class": "bard" } }))]
#[case(Command::build(Plan::cut_to(2).drop_invalid()), json!({ "rebuild": { "to": 2, "dropInvalid": true } }))]
#[case(Command::add_row("gear", [("mass", 1.into())]), json!({ "addRow": "gear", "parameters": { "mass": 1 } }))]
#[case(Command::set_row("gear-1", []), json!({ "setRow": "gear-1" }))]
#[case(Command::remove_row("gear-1"), json!({ "removeRow": "gear-1" }))]
#[case(Command::start_combat(), json!({ "startCombat": true }))]
#[case(Command::damage(3).on_id("ansa"), json!({ "element": "ansa", "damage": 3 }))]
#[case(Command::heal(2), json!({ "heal": 2 }))]
#[case(Command::undo(), json!({ "undo": true }))]
fn a_command_is_a_step_without_expectations(#[case] command: Command, #[case] step: Json) {
    assert_eq!(json!(command), step);
    assert_eq!(json!(Command::parse(&step.to_string()).unwrap()), step);
    assert_eq!(
        json!(serde_json::from_value::<Command>(step.clone()).unwrap()),
        step
    );
}

#[rstest]
#[case("{", "json.syntax")]
#[case("{}", "request.form")]
#[case(r#"{ "show": {}, "save": {} }"#, "request.form")]
#[case(r#"{ "exceute": {} }"#, "request.form")]
#[case(r#"{ "execute": {} }"#, "scenario.form")]
#[case(
    r#"{ "execute": { "undo": true, "action": "rest" } }"#,
    "scenario.form"
)]
#[case(
    r#"{ "execute": { "action": "rest", "expectedSaid": [] } }"#,
    "json.unknown-key"
)]
#[case(r#"{ "get": { "field": 3 } }"#, "json.type")]
#[case(r#"{ "get": { "field": "gaurd" } }"#, "reference.field")]
#[case(r#"{ "show": { "element": "nobody" } }"#, "reference.element")]
#[case(r#"{ "odds": { "dice": "2x" } }"#, "dice.notation")]
fn a_bad_request_is_answered_and_changes_nothing(#[case] request: &str, #[case] code: &str) {
    let mut session = keeper_session();
    let before = session.world().save().unwrap();
    let answer: Json = serde_json::from_str(&session.respond(request)).unwrap();
    assert_eq!(answer["error"]["diagnostics"][0]["code"], code, "{answer}");
    assert_eq!(session.world().save().unwrap(), before);
}

#[test]
fn requests_and_methods_make_the_same_world() {
    let mut session = keeper_session();
    let wear =
        json!({ "description": "A gift", "action": "wear", "choose": { "charm": "iron-ring" } });
    let receipt = ask(&mut session, json!({ "execute": wear }));
    assert_eq!(receipt["entry"]["action"], "wear");
    assert_eq!(
        ask(&mut session, json!({ "get": { "field": "guard" } }))["value"],
        13
    );
    let refused = session.request(&json!({ "execute": wear }).to_string());
    assert!(refused.unwrap_err().refusal().is_some());

    let mut world = shipped_world("keeper");
    let keeper = world.create("keeper", values(&ansa())).unwrap();
    world
        .act(&keeper, "wear", [("charm", "iron-ring".into())])
        .unwrap();
    assert_eq!(session.world().save().unwrap(), world.save().unwrap());
}

#[test]
fn an_undo_for_one_element_leaves_the_step_of_another() {
    let mut session = keeper_session();
    session.execute(&Command::act("brace", [])).unwrap();
    let refused = session
        .execute(&Command::undo().on_id("keeper-2"))
        .unwrap_err();
    assert_eq!(refused.refusal(), Some("NOT_LAST"));
    assert!(session.execute(&Command::undo().on_id("keeper-1")).is_ok());
}

#[test]
fn a_command_within_a_programs_own_type_keeps_its_suggestions() {
    let root = JsonLocation::parse("shift", r#"[{ "acton": "dig" }]"#).unwrap();
    assert_has(
        format!("{:?}", root.decode::<Vec<Command>>().unwrap_err()),
        "did you mean `action`?",
    );
}

#[test]
fn a_played_session_is_a_scenario_that_passes() {
    let mut session = keeper_session();
    ask(
        &mut session,
        json!({ "execute": { "action": "wear", "choose": { "charm": "iron-ring" } } }),
    );
    let scenario = ask(&mut session, json!({ "scenario": { "id": "a-gift" } }));
    let text = scenario["text"].as_str().unwrap();
    let project = load(with(shipped("keeper"), "scenarios/gift.json", text));
    let mut session = Session::new(World::new(&project, 0));
    let report = ask(&mut session, json!({ "test": { "filter": "a-gift" } }));
    assert_eq!(
        (&report["passed"], &report["failed"]),
        (&json!(1), &json!(0))
    );
}

#[test]
fn a_sheet_offers_only_what_can_be_carried_out() {
    let mut session = keeper_session();
    let sheet = session.show(None).unwrap().sheet.unwrap();
    let offered = &sheet.offers["wear"]["charm"];
    assert!(offered.iter().any(|charm| charm.name == "Iron Ring"));
    for charm in offered {
        let wear = Command::act("wear", [("charm", charm.id.id().into())]);
        session.world().draft().execute(&wear).unwrap();
    }
}

#[test]
fn an_idle_pick_leaves_an_entry_only_through_the_method() {
    let mut world = shipped_world("srd5");
    let scores =
        json!({ "name": "A", "str": 15, "dex": 14, "con": 13, "int": 12, "wis": 10, "cha": 8 });
    let hero = world.create("srd5", values(&scores)).unwrap();
    let plan = Plan::new().pick("race", ["human"]);
    let pick = Command::build(plan.clone());
    assert!(world.execute(&pick).unwrap().entry.is_some());
    assert!(world.execute(&pick).unwrap().entry.is_none());
    assert_eq!(world.journal().len(), 1);
    assert!(world.build(&hero, &plan).unwrap().writes.is_empty());
    assert_eq!(world.journal().len(), 2);
}

#[test]
fn a_form_narrows_its_inputs_and_names_its_problems() {
    let mut world = shipped_world("keeper");
    let mut form = world.form("keeper").unwrap();
    form.set("might", 5);
    assert_eq!(form.points_left_for("wit"), Some(3));
    assert_eq!(form.allowed("wit").unwrap().max, Some(4.into()));
    form.unset("might");
    assert_eq!(form.points_left_for("wit"), Some(8));
    form.set("might", 5);
    form.set("wit", 5);
    form.set("grace", 1);
    let view = form.view();
    let keys: Vec<_> = view
        .problems
        .iter()
        .map(|problem| problem.key.as_deref())
        .collect();
    assert_eq!(keys, [Some("name"), Some("traits")]);
    assert_eq!(
        (view.pools["traits"].spent, view.pools["traits"].budget),
        (10, Some(8))
    );

    form.set("name", "Ansa");
    form.set("wit", 4);
    assert!(form.view().problems.is_empty());
    let keeper = world.execute(&form.command()).unwrap().created.unwrap();
    assert_eq!(world.name(&keeper), "Ansa");
}

#[test]
fn reloading_tells_what_changed_and_keeps_the_old_rules_on_failure() {
    let rules = |script: &str| load(hero_files(json!({}), script));
    let go = "fn create(input) { #{ steps: 0 } }  fn go(self) { self.steps += 1; }";
    let (mut world, hero) = start(&rules(&format!(
        "{go}  fn reach(self) {{ self.steps + 1 }}"
    )));
    world.act(&hero, "go", []).unwrap();

    let faster = rules(&format!("{go}  fn reach(self) {{ self.steps + 5 }}"));
    let comparison = world.reload(&faster).unwrap();
    let change = &comparison.elements[0].changes[0];
    assert_eq!(
        (change.field.as_str(), &change.before, &change.after),
        ("reach", &Some(Value::from(2)), &Some(Value::from(6)))
    );

    assert!(world.reload(&rules("fn create(input) { #{} }")).is_err());
    assert_eq!(get(&mut world, &hero, "reach"), 6);
}

#[test]
fn dice_have_odds_and_roll_by_their_seed() {
    let dice = Dice::parse("2d6").unwrap();
    let odds = dice.odds().unwrap();
    let seven = odds.totals.iter().find(|it| it.total == 7).unwrap();
    assert_eq!(
        (seven.count.as_str(), odds.denominator.as_str()),
        ("6", "36")
    );
    let (_, by_command) = Folder::new(Files::new()).json("roll 2d6 --seed 9");
    assert_eq!(by_command["dice"], json!(dice.roll(9).dice));
}

#[derive(Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Move {
    Walk(i64),
    Ride { horse: String },
    Wait,
}

#[rstest]
#[case(r#""wait""#, Ok(Move::Wait))]
#[case(r#"{ "walk": 3 }"#, Ok(Move::Walk(3)))]
#[case(r#"{ "ride": { "horse": "Bay" } }"#, Ok(Move::Ride { horse: "Bay".to_owned() }))]
#[case(r#""wiat""#, Err("`wiat` is not allowed here"))]
#[case(r#"{ "wlak": 3 }"#, Err("`wlak` is not allowed here"))]
#[case(r#"{ "ride": {} }"#, Err("`horse` is missing"))]
#[case(r#"{ "walk": "far" }"#, Err("found the text"))]
#[case("3", Err("expected a text, found 3"))]
fn a_programs_own_enums_are_decoded(#[case] json: &str, #[case] expected: Result<Move, &str>) {
    let decoded = JsonLocation::parse("move", json).unwrap().decode::<Move>();
    match expected {
        Ok(expected) => assert_eq!(decoded.unwrap(), expected),
        Err(message) => {
            let error = decoded.unwrap_err();
            assert_eq!(error.diagnostics().len(), 1, "{error}");
            assert_has(error, message);
        }
    }
}

#[test]
fn the_engine_lends_none_of_its_insides_to_the_front_ends() {
    let files = files_under(&repository().join("src/engine"));
    assert!(!files.is_empty());
    let lends = |path: &&std::path::PathBuf| {
        std::fs::read_to_string(path)
            .unwrap()
            .contains("pub(crate)")
    };
    assert_eq!(files.iter().find(lends), None);
}
