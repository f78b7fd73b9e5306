//! The odds of actions: in the library, the command, scenarios and sessions.

use rstest::rstest;
use rulekeeper::{Command, Error, OddsQuery, Session, World};
use serde_json::{Value as Json, json};

use crate::support::*;

const RULES: &str = r#"
    fn create(input) { #{ hp: 2 * input.level, arrows: 2, last_words: "" } }
    fn down(self) { self.hp == 0 }
    fn armour(self) { 11 + self.mod_luck }
    fn shoot(self, args) {
        if self.arrows == 0 { refuse("NO_ARROWS", "the quiver is empty"); }
        self.arrows -= 1;
        strike(args.target, args.bonus);
    }
    private fn strike(target, bonus) {
        if dice.roll("1d20") + bonus >= target.armour { target.hp = max(0, target.hp - dice.roll("1d4")); }
    }
"#;

fn files(more: &str) -> Files {
    let shoot = json!({
        "choose": { "target": { "of": "hero" } },
        "parameters": { "bonus": { "label": "Bonus", "min": 0, "max": 10, "defaultValue": 0 } },
    });
    let files = hero_files(
        json!({ "actions": { "shoot": shoot } }),
        &format!("{RULES}{more}"),
    );
    with(files, "rules/cry.text", "(Ow|Ouch)")
}

/// `hero-1` has 6 hit points, and `hero-2` has 4.
fn world(more: &str) -> World {
    let mut world = start(&load(files(more))).0;
    world.create("hero", [("level", 2.into())]).unwrap();
    world
}

fn shot() -> OddsQuery {
    OddsQuery::new(Command::act("shoot", [("target", "hero-2".into())]))
}

fn odds_of_go(body: &str, ask: impl Fn(OddsQuery) -> OddsQuery) -> Result<Json, Error> {
    let query = ask(OddsQuery::new(Command::act("go", [])));
    world(&format!("fn go(self) {{ {body} }}"))
        .odds(&query)
        .map(|odds| json!(odds))
}

fn folder() -> Folder {
    let folder = Folder::new(files(""));
    folder.write("w.json", world("").save().unwrap());
    folder
}

#[test]
fn the_command_gives_reduced_fractions_and_changes_no_file() {
    let folder = folder();
    let before = folder.read("w.json");
    let (status, odds) =
        folder.json("odds w.json shoot --choose target=hero-2 --of target.hp --of target.down");
    assert_eq!(status, 0);
    assert_eq!(
        odds,
        json!({
            "exact": true,
            "of": {
                "target.hp": { "odds": { "0": "1/8", "1": "1/8", "2": "1/8", "3": "1/8", "4": "1/2" }, "mean": 2.75 },
                "target.down": { "odds": { "true": "1/8", "false": "7/8" } },
            },
            "refusals": {},
            "diagnostics": [],
        })
    );
    assert_eq!(folder.read("w.json"), before);
}

/// The second shot kills after a miss (1/2 × 1/8) or after 1, 2 or 3 harm (1/8 × 9/8).
#[test]
fn a_refused_way_stops_and_keeps_what_came_before() {
    let odds = json!(
        world("")
            .odds(&shot().until("target.down").of("self.arrows"))
            .unwrap()
    );
    assert_eq!(
        odds["until"],
        json!({ "1": "1/8", "2": "13/64", "never": "43/64" })
    );
    assert_eq!(odds["refusals"], json!({ "NO_ARROWS": "43/64" }));
    assert_eq!(odds["reasons"]["NO_ARROWS"], "the quiver is empty");
    assert_eq!(
        odds["of"]["self.arrows"]["odds"],
        json!({ "0": "7/8", "1": "1/8" })
    );
}

#[test]
fn without_fields_it_reads_those_that_change() {
    for query in [shot(), shot().samples(100)] {
        let odds = world("").odds(&query).unwrap();
        assert_eq!(Vec::from_iter(odds.of.keys()), ["self.arrows", "target.hp"]);
    }
}

#[rstest]
#[case::a_parameter("bonus=0,10", json!([[0, "1/8"], [10, "1/4"]]))]
#[case::an_input("target.level=1..2", json!([[1, "3/8"], [2, "1/8"]]))]
#[case::a_stored_field("target.hp=1,5", json!([[1, "1/2"], [5, null]]))]
#[case::a_derived_field("hero-2.armour=1,20", json!([[1, "1/4"], [20, "1/80"]]))]
fn varying(#[case] values: &str, #[case] expected: Json) {
    let (_, odds) = folder().json(&format!(
        "odds w.json shoot --choose target=hero-2 --of target.down --vary {values}"
    ));
    let kills = |tried: &Json| json!([tried["value"], tried["of"]["target.down"]["odds"]["true"]]);
    assert_eq!(
        odds["varied"]
            .as_array()
            .unwrap()
            .iter()
            .map(kills)
            .collect::<Json>(),
        expected
    );
}

#[rstest]
#[case("--of target.hq", "did you mean `hp`")]
#[case("--of traget.hp", "did you mean `target`")]
#[case("--until target.hp", "needs true or false")]
#[case("--times 0", "from 1 to 1000")]
#[case("--samples 0", "`samples` is from 1")]
#[case("--vary bonsu=1..2", "did you mean `bonus`")]
#[case("--vary bonus=9..11", "with `bonus` at 11")]
#[case("--vary bonus=1..9999999999999", "from 1 to 1000 values")]
#[case("--vary self.level=0..1", "from 1 to 20")]
#[case("--set bonus=x", "must be an integer")]
fn a_mistake_is_named(#[case] flags: &str, #[case] message: &str) {
    let (status, output) =
        folder().json(&format!("odds w.json shoot --choose target=hero-2 {flags}"));
    assert_eq!(status, 1);
    assert_has(&output["diagnostics"], message);
}

#[test]
fn the_text_has_charts() {
    let folder = folder();
    let text = folder.ok("odds w.json shoot --choose target=hero-2 --of target.hp --times 3");
    assert_has(&text, "target.hp, mean 1.81");
    assert_has(&text, "NO_ARROWS  100.00%  1/1  the quiver is empty");
    let text =
        folder.ok("odds w.json shoot --choose target=hero-2 --of target.down --vary bonus=0,10");
    assert_has(&text, "target.down = true, by bonus\n  0    12.50%  █");
}

#[rstest]
#[case::a_loop("for i in 0..30 { self.hp += dice.roll(\"1d6\"); }")]
#[case::a_variable("let n = 0; for i in 0..30 { n += dice.roll(\"1d6\"); } self.hp += n;")]
#[case::one_roll("self.hp += dice.roll(\"30d6\");")]
fn ways_that_meet_are_merged(#[case] body: &str) {
    let odds = odds_of_go(body, |query| query).unwrap();
    assert_eq!(
        odds["of"]["self.hp"]["odds"]["36"],
        format!("1/{}", 6u128.pow(30))
    );
    assert_eq!(odds["of"]["self.hp"]["mean"], 111.0);
}

#[test]
fn ways_meet_between_times() {
    let odds = odds_of_go("self.hp += dice.roll(\"1d6\");", |query| query.times(30)).unwrap();
    assert_eq!(
        odds["of"]["self.hp"]["odds"]["186"],
        format!("1/{}", 6u128.pow(30))
    );
}

#[rstest]
#[case::an_endless_loop("while dice.roll(\"1d6\") == 1 { self.hp += 1; }")]
#[case::many_faces("self.hp = dice.faces(\"20d6\")[0];")]
#[case::many_totals("self.hp = dice.roll(\"1000d1000\");")]
#[case::a_text_that_decides("self.last_words = text.render(\"rules/cry.text\");")]
fn past_the_limit_it_suggests_samples(#[case] body: &str) {
    let error = odds_of_go(body, |query| query).unwrap_err();
    assert_eq!(codes(error.diagnostics()), ["limit.odds"]);
    assert_has(error, "--samples");
    assert_eq!(
        odds_of_go(body, |query| query.samples(10)).unwrap()["exact"],
        false
    );
}

#[test]
fn a_text_that_is_only_said_is_no_obstacle() {
    let odds = odds_of_go(
        "say(text.render(\"rules/cry.text\")); self.hp = 1;",
        |query| query,
    )
    .unwrap();
    assert_eq!(odds["of"]["self.hp"]["odds"], json!({ "1": "1/1" }));
}

#[test]
fn faces_that_are_rolled_again_until_they_stay_are_exact() {
    let odds = odds_of_go("self.hp = dice.faces(\"2d4r<3\")[1];", |query| query).unwrap();
    assert_eq!(
        odds["of"]["self.hp"]["odds"],
        json!({ "3": "1/2", "4": "1/2" })
    );
}

#[test]
fn the_rarest_error_is_reported_with_its_rolls() {
    let body = r#"self.hp += dice.roll("3d6", "luck"); self.arrows = 1 / (self.hp - 42);"#;
    let error = odds_of_go(body, |query| query.times(2)).unwrap_err();
    assert_eq!(codes(error.diagnostics()), ["script.error"]);
    assert_has(error, "time 1: 3d6 = 18 # luck; time 2: 3d6 = 18 # luck");
}

#[test]
fn a_question_takes_its_answer_or_its_stated_default() {
    let ask = |default: &str, command: Command| {
        let world = world(&format!(
            "fn go(self) {{ self.hp = ask(self, \"how\", #{{ options: [1, 2]{default} }}); }}"
        ));
        world.odds(&OddsQuery::new(command))
    };
    let go = || Command::act("go", []);
    let mean = |odds: rulekeeper::ActionOdds| odds.of["self.hp"].mean;
    assert_eq!(mean(ask(", \"default\": 2", go()).unwrap()), Some(2.0));
    assert_eq!(
        mean(ask("", go().with_answer("how", 1)).unwrap()),
        Some(1.0)
    );
    assert_eq!(
        codes(ask("", go()).unwrap_err().diagnostics()),
        ["odds.question"]
    );
    assert_eq!(
        codes(
            &ask(", \"default\": 2", go().with_answer("hwo", 1))
                .unwrap()
                .warnings
        ),
        ["answer.unused"]
    );
}

#[test]
fn the_last_answer_holds_when_a_question_comes_again() {
    let world = world(
        r#"fn go(self) { for i in 0..3 { self.hp += ask(self, "how", #{ options: [1, 10] }); } }"#,
    );
    let go = Command::act("go", [])
        .with_answer("how", 1)
        .with_answer("how", 10);
    assert_eq!(
        world.odds(&OddsQuery::new(go)).unwrap().of["self.hp"].mean,
        Some(27.0)
    );
}

#[test]
fn no_time_is_too_little_for_exact_odds_and_for_samples() {
    for query in [shot(), shot().samples(1000)] {
        let error = world("")
            .odds(&query.time_limit(std::time::Duration::ZERO))
            .unwrap_err();
        assert_eq!(codes(error.diagnostics()), ["limit.odds"]);
    }
}

#[test]
fn a_deleted_element_is_an_outcome() {
    let body = r#"if dice.roll("1d4") == 1 { element.delete(element.find("hero", "hero-2")); }"#;
    let odds = odds_of_go(body, |query| query.of("hero-2.hp")).unwrap();
    assert_eq!(
        odds["of"]["hero-2.hp"],
        json!({ "odds": { "4": "3/4", "deleted": "1/4" } })
    );
}

#[test]
fn samples_are_the_same_for_any_jobs_and_near_the_exact_odds() {
    let folder = folder();
    let sample = |flags: &str| {
        folder.json(&format!("odds w.json shoot --choose target=hero-2 --of target.hp --until target.down --samples 4000 {flags}")).1
    };
    let odds = sample("--jobs 1");
    assert_eq!(odds, sample("--jobs 3"));
    assert_ne!(odds, sample("--seed 2"));
    assert_eq!(odds["exact"], false);
    let holds = |interval: &Json, exact: f64| {
        (interval[0].as_f64().unwrap()..interval[1].as_f64().unwrap()).contains(&exact)
    };
    assert!(
        holds(&odds["untilIntervals"]["never"], 43.0 / 64.0),
        "{odds}"
    );
    assert!(
        holds(&odds["of"]["target.hp"]["meanInterval"], 116.0 / 64.0),
        "{odds}"
    );
    assert!((odds["refusals"]["NO_ARROWS"].as_f64().unwrap() - 43.0 / 64.0).abs() < 0.03);
}

fn scenario(step: Json) -> Folder {
    let mut shoot = json!({ "action": "shoot", "choose": { "target": "foe" } });
    merge(&mut shoot, step);
    let others = json!({ "foe": { "framework": "hero", "parameters": { "level": 2 } } });
    let scenario = hero_scenario("odds", json!({ "others": others, "actions": [shoot] }));
    Folder::new(with(files(""), "scenarios/a.json", pretty(scenario)))
}

#[rstest]
#[case(json!({ "expectedOdds": { "target.down": { "true": "2/16" } }, "expectedValuesAfter": { "arrows": 2 } }), "")]
#[case(json!({ "times": 3, "expectedOdds": { "refusals": { "NO_ARROWS": 1 }, "foe.hp": { "9": 0 } } }), "")]
#[case(json!({ "expectedOdds": { "target.down": { "true": "1/7" } } }), "expected 1/7, actual 1/8")]
#[case(json!({ "expectedOdds": { "target.down": { "ture": 0 } } }), "did you mean `true`")]
#[case(json!({ "expectedOdds": { "target.down": {} } }), "expected nothing yet")]
#[case(json!({ "expectedOdds": { "target.down": { "true": 0.125 } } }), "an exact fraction")]
#[case(json!({ "expectedOdds": { "target.down": {} }, "rolls": [1] }), "is not played")]
fn a_scenario_expects_odds(#[case] step: Json, #[case] failure: &str) {
    let (status, report) = scenario(step).json("test");
    assert_eq!(status, i32::from(!failure.is_empty()), "{report}");
    assert_has(report, failure);
}

#[rstest]
#[case(json!({ "target.down": {} }), json!({ "target.down": { "true": "1/8", "false": "7/8" } }))]
#[case(json!({ "target.down": { "true": "1/2" } }), json!({ "target.down": { "true": "1/8" } }))]
fn an_update_fills_odds_in(#[case] before: Json, #[case] after: Json) {
    let folder = scenario(json!({ "expectedOdds": before }));
    folder.run("test --update");
    assert_has(
        folder
            .read("scenarios/a.json")
            .split_whitespace()
            .collect::<String>(),
        &after.to_string(),
    );
    folder.ok("test");
}

#[test]
fn a_session_answers_the_same() {
    let request = r#"{ "odds": { "action": "shoot", "choose": { "target": "hero-2" }, "of": ["target.hp"], "times": 2 } }"#;
    let expected = json!(world("").odds(&shot().of("target.hp").times(2)).unwrap());
    assert_eq!(Session::new(world("")).request(request).unwrap(), expected);
}
