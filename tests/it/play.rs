//! Transactions, the cache, modifiers, lists, edits and explanations.

use std::sync::{Arc, Mutex};

use rstest::rstest;
use rulekeeper::{Loader, Sources, World};
use serde_json::{Value as Json, json};

use crate::support::*;

const BUSY: &str = r#"
    fn create(input) { #{ hp: 5, tags: [], late: () } }
    fn gems(self) { element.all("gem").len() }
    fn setup(self) { list.add(self, "bag", element.create("gem", #{ target: "Luck", amount: 2 })); effect.add(self, "mod_luck", 1, "old"); }
    private fn churn(self) {
        self.hp -= 1;
        self.late = 4;
        list.add(self, "bag", "ruby");
        effect.add(self, "mod_luck", -2, "new");
        effect.remove(self, "old");
        element.delete(self.bag[0]);
        list.add(self, "bag", element.create("gem", #{}));
        [self.mod_luck, self.gems, dice.roll("d6")];
    }"#;

#[rstest]
#[case::refusal(r#"refuse("NO");"#, Some("NO"))]
#[case::caught_refusal(r#"try { refuse("NO"); } catch { }"#, Some("NO"))]
#[case::refusal_in_a_callback(r#"try { [1].map(|n| refuse("NO")); } catch { }"#, Some("NO"))]
#[case::refusal_in_a_comparer(r#"try { [2, 1].sort(|a, b| refuse("NO")); } catch { }"#, Some("NO"))]
#[case::list_refusal(r#"list.remove(self, "bag", "jade");"#, Some("NOT_IN_LIST"))]
#[case::wrong_kind(r#"list.add(self, "bag", self);"#, Some("WRONG_KIND"))]
#[case::refused_creation(r#"element.create("hero", #{ level: 99 });"#, Some("input.range"))]
#[case::thrown("throw 1;", None)]
#[case::out_of_range("self.level = 21;", None)]
#[case::wrong_type(r#"self.hp = "x";"#, None)]
#[case::fraction("self.hp = 1.5;", None)]
#[case::list_for_a_number("self.tags = 1;", None)]
#[case::preset("self.bag[0].amount = 1;", None)]
#[case::derived_update("let who = self; who.gems += 1;", None)]
#[case::deleted("let gem = self.bag[1]; element.delete(gem); gem.amount;", None)]
fn a_failed_action_writes_nothing(#[case] ending: &str, #[case] refusal: Option<&str>) {
    let script = format!("{BUSY} fn go(self) {{ churn(self); {ending} }}");
    let (mut world, hero) = start(&load(hero_files(
        json!({ "actions": { "setup": {} } }),
        &script,
    )));
    world.act(&hero, "setup", []).unwrap();
    let before = (snapshot(&mut world), world.save().unwrap());
    assert_eq!(world.act(&hero, "go", []).unwrap_err().refusal(), refusal);
    assert_eq!((snapshot(&mut world), world.save().unwrap()), before);
}

#[test]
fn a_write_drops_only_what_depended_on_it() {
    let script = r#"
        fn create(input) { #{ a: 1, b: 1 } }
        fn from_a(self) { print("from_a"); self.a }
        fn from_b(self) { print("from_b"); self.b }
        fn luck(self) { print("luck"); self.mod_luck }
        fn level(current, self) { print("level"); current + self.luck }
        fn base(self) { print("base"); element.stored(self, "level") }
        fn either(self) { print("either"); if self.a == 1 { self.from_b } else { 0 } }
        fn bump(self, args) { self[args.key] = args.to; }
        fn go(self) { list.add(self, "bag", "jade"); }"#;
    let bump = json!({ "parameters": { "key": { "label": "K" }, "to": { "label": "T", "type": "integer" } } });
    let log = Arc::new(Mutex::new(Vec::new()));
    let printed = log.clone();
    let loader = Loader::new().on_print(move |text| printed.lock().unwrap().push(text.to_owned()));
    let (mut world, hero) = start(
        &loader
            .load(&Sources::from_iter(hero_files(
                json!({ "actions": { "bump": bump } }),
                script,
            )))
            .unwrap(),
    );
    world.sheet(&hero).unwrap();
    let mut reruns = |action, arguments: Json| {
        log.lock().unwrap().clear();
        world.act(&hero, action, values(&arguments)).unwrap();
        world.sheet(&hero).unwrap();
        log.lock().unwrap().join(" ")
    };
    assert_eq!(reruns("go", json!({})), "level luck");
    assert_eq!(
        reruns("bump", json!({ "key": "b", "to": 2 })),
        "from_b either"
    );
    assert_eq!(reruns("bump", json!({ "key": "b", "to": 2 })), "");
    assert_eq!(
        reruns("bump", json!({ "key": "a", "to": 2 })),
        "from_a either"
    );
    assert_eq!(reruns("bump", json!({ "key": "b", "to": 3 })), "from_b");
    assert_eq!(
        reruns("bump", json!({ "key": "level", "to": 4 })),
        "level base"
    );
}

#[test]
fn a_cycle_names_its_path_and_spoils_nothing() {
    let (mut world, hero) = hero(
        "fn top(self) { self.a } fn a(self) { self.b } fn b(self) { if self.level == 3 { self.a } else { 1 } }",
    );
    assert_has(world.get(&hero, "top").unwrap_err(), "cycle: a -> b -> a");
    world.edit(&hero, [("level", 4.into())]).unwrap();
    assert_eq!(get(&mut world, &hero, "top"), 1);
}

#[rstest]
#[case("sum", &[], 0)]
#[case("sum", &["ruby", "ruby", "onyx"], 3)]
#[case("sum", &["ruby", "ruby"], 5)]
#[case("sum", &["onyx", "onyx"], -5)]
#[case("max", &["onyx", "flint"], -1)]
#[case("max", &["onyx", "glass"], -3)]
#[case("max", &["glass"], 0)]
fn modifiers_stack(#[case] stack: &str, #[case] gems: &[&str], #[case] expected: i64) {
    let script =
        format!(r#"fn go(self) {{ for id in {gems:?} {{ list.add(self, "bag", id); }} }}"#);
    let (mut world, hero) = start(&load(hero_files(
        json!({ "modifiers": { "mod_luck": { "stack": stack } } }),
        &script,
    )));
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "mod_luck"), expected);
}

#[rstest]
#[case(json!({ "eq": 1 }), true)]
#[case(json!({ "eq": 1.0 }), true)]
#[case(json!({ "ne": 1 }), false)]
#[case(json!({ "in": [0, 1] }), true)]
#[case(json!({ "lt": 1 }), false)]
#[case(json!({ "lte": 1 }), true)]
#[case(json!({ "gt": 1 }), false)]
#[case(json!({ "gte": 1 }), true)]
#[case(json!({ "gt": 0, "lt": 1 }), false)]
fn a_cap_counts_entries_that_meet_all_conditions(#[case] condition: Json, #[case] is_capped: bool) {
    let changes =
        json!({ "lists": { "bag": { "caps": [{ "where": { "amount": condition }, "max": 1 }] } } });
    let (mut world, hero) = start(&load(hero_files(
        changes,
        r#"fn go(self) { list.add(self, "bag", "jade"); }"#,
    )));
    world.act(&hero, "go", []).unwrap();
    let second = world.act(&hero, "go", []).err();
    assert_eq!(
        second.as_ref().and_then(|error| error.refusal()),
        is_capped.then_some("LIST_CAP")
    );
}

#[test]
fn a_target_given_by_id_reads_as_its_label() {
    let (mut world, _) = hero("");
    let gem = world
        .create("gem", [("target", "mod_luck".into())])
        .unwrap();
    assert_eq!(get(&mut world, &gem, "target"), "Luck");
}

#[test]
fn an_actions_function_has_underscores_where_its_id_cannot_be_a_name() {
    let changes = json!({ "actions": { "level-up": { "parameters": { "by": { "label": "By", "min": 1 } } } } });
    let (mut world, hero) = start(&load(hero_files(
        changes,
        "fn level_up(self, args) { self.level += args.by; }",
    )));
    world.act(&hero, "level-up", [("by", 2.into())]).unwrap();
    assert_eq!(get(&mut world, &hero, "level"), 5);
}

#[test]
fn removing_takes_out_one_of_two_equal_entries() {
    let (mut world, hero) = hero(
        r#"fn go(self) { for id in ["jade", "ruby", "jade"] { list.add(self, "bag", id); } list.remove(self, "bag", "jade"); }"#,
    );
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "bag"), json!(["ruby", "jade"]));
}

#[test]
fn an_edit_keeps_writes_and_says_what_they_hide() {
    let (mut world, hero) = hero(
        "fn create(input) { #{ hp: input.level * 2, mp: input.level } } fn go(self) { self.hp -= 1; }",
    );
    world.act(&hero, "go", []).unwrap();
    let warnings = world.edit(&hero, [("level", 5.into())]).unwrap();
    assert_eq!(["hp", "mp"].map(|key| get(&mut world, &hero, key)), [5, 5]);
    assert_eq!(warnings.len(), 1);
    assert_has(
        &warnings[0],
        "`hp` stays 5, which an action wrote; the edit would make it 10",
    );
    world.undo().unwrap();
    world.undo().unwrap();
    assert_eq!(["hp", "mp"].map(|key| get(&mut world, &hero, key)), [6, 3]);
    assert_eq!(
        codes(world.undo().unwrap_err().diagnostics()),
        ["journal.empty"]
    );
}

#[test]
fn a_constructor_may_compute_its_keys_and_refuse() {
    let script = r#"
        fn create(input) {
            if input.level == 13 { refuse("UNLUCKY"); }
            let values = #{};
            for n in 0..input.level { values[`slot_${n}`] = n; }
            values
        }
        fn it(self) { self.slot_2 }"#;
    let (mut world, hero) = hero(script);
    assert_eq!(get(&mut world, &hero, "it"), 2);
    world.edit(&hero, [("level", 5.into())]).unwrap();
    assert_eq!(get(&mut world, &hero, "slot_4"), 4);
    assert_eq!(
        world
            .edit(&hero, [("level", 13.into())])
            .unwrap_err()
            .refusal(),
        Some("UNLUCKY")
    );
    assert_eq!(get(&mut world, &hero, "level"), 5);
}

#[test]
fn dice_follow_from_the_seed_and_the_place_in_the_journal() {
    let project = load(hero_files(
        json!({}),
        r#"fn go(self) { dice.roll("5d100"); }"#,
    ));
    let (mut world, hero) = start(&project);
    let roll = |world: &mut World| world.act(&hero, "go", []).unwrap().rolls[0].dice.clone();
    // These are part of the promise that a seed means the same in every release.
    assert_eq!(roll(&mut world), [8, 31, 59, 95, 61]);
    let second = roll(&mut world);
    assert_eq!(second, [52, 89, 92, 90, 7]);
    world.undo().unwrap();
    assert_eq!(
        roll(&mut World::load(&project, "save", world.save().unwrap()).unwrap()),
        second
    );
}

#[test]
fn an_explanation_shows_reads_contributions_and_clamping() {
    let script = "fn luck(self) { self.twice + self.twice + self.again }
        fn twice(self) { self.level + self.mod_luck }
        fn again(self) { self.twice }
        fn go(self) { list.add(self, \"bag\", \"ruby\"); effect.add(self, \"mod_luck\", 9, \"Blessed\"); self.level = 4; }";
    let (mut world, hero) = hero(script);
    world.act(&hero, "go", []).unwrap();
    let expected = "\
luck = 27  (rule, rules/hero.rhai:1)
├─ twice = 9  (rule, rules/hero.rhai:2)
│  ├─ level = 4  (written by go in entry 1)
│  └─ mod_luck = 5  (modifier: sum is 6, clamped to the total of -5 to 5, frameworks/hero.json:15)
│     ├─ ruby = 3  (ruby in bag)
│     └─ Blessed = 3  (effect, 9 clamped to each of -3 to 3)
└─ again = 9  (rule, rules/hero.rhai:3)
   └─ twice = 9  (see above)
";
    assert_eq!(world.explain(&hero, "luck").unwrap().to_string(), expected);
}

#[test]
fn a_handle_reads_what_the_name_does() {
    let script = "fn twice(self) { 2 * self.level } fn go(self) { element.delete(self); }";
    let (mut world, own) = hero(script);
    let twice = world.field(&own, "twice").unwrap();
    assert_eq!(world.read(&twice).unwrap(), 6.into());
    world.edit(&own, [("level", 5.into())]).unwrap();
    assert_eq!(world.read(&twice).unwrap(), 10.into());

    let (mut other, _) = hero(&format!("fn first(self) {{ 0 }} {script}"));
    assert_eq!(other.read(&twice).unwrap(), 6.into());
    world.act(&own, "go", []).unwrap();
    assert_has(world.read(&twice).unwrap_err(), "has been deleted");
    assert_has(
        other.field(&own, "twise").unwrap_err(),
        "did you mean `twice`",
    );
}
