//! What grows with play grows no faster than what was changed. Times are left to the benchmarks.

use proptest::prelude::*;
use rstest::rstest;
use rulekeeper::{Element, Limits, Loader, Project, Sources, World};
use serde_json::{Value as Json, json};

use crate::support::*;

const PATCHES: &str = include_str!("../fixtures/world-format-2-patches.json");

fn diary_files(start: &str, note: &str) -> Files {
    let script = format!(
        "fn create(input) {{ #{{ log: {start}, n: 0 }} }}
         fn go(self) {{ let n = self.n; self.n += 1; {note} }}"
    );
    hero_files(json!({}), &script)
}

fn played(project: &Project, actions: usize) -> (World, Element) {
    let (mut world, hero) = start(project);
    for _ in 0..actions {
        world.act(&hero, "go", []).unwrap();
    }
    (world, hero)
}

#[rstest]
#[case::list("[]", "self.log.push(`note ${n}`);")]
#[case::front("[]", "self.log.insert(0, #{ by: self, n: n });")]
#[case::text(r#""""#, "self.log += `ein größerer Tag, ${n}. `;")]
#[case::map("#{}", "self.log[`day ${n}`] = n;")]
#[case::nested("#{ days: [] }", "self.log.days.push(n);")]
#[case::queue("[]", "self.log.push(n); if n > 300 { self.log.shift(); }")]
#[case::last_lines(
    "[]",
    "let log = self.log; log.push(n); if n > 250 { log.shift(); } self.log = log;"
)]
#[case::two_keys(
    "#{ days: [], last: 0 }",
    "let log = self.log; log.days.push(n); log.last = n; self.log = log;"
)]
fn a_save_grows_with_what_changed(#[case] begin: &str, #[case] note: &str) {
    let project = load(diary_files(begin, note));
    let (mut short, hero) = played(&project, 200);
    let (mut long, _) = played(&project, 600);
    let saved = long.save().unwrap();
    assert!(saved.len() < 4 * short.save().unwrap().len());

    let mut opened = World::load(&project, "w.json", &saved).unwrap();
    assert_eq!(opened.save().unwrap(), saved);
    for world in [&mut opened, &mut long] {
        for _ in 0..400 {
            world.undo().unwrap();
        }
        assert_eq!(
            world.get(&hero, "log").unwrap(),
            short.get(&hero, "log").unwrap()
        );
        assert_eq!(world.save().unwrap(), short.save().unwrap());
    }
}

#[test]
fn a_step_still_expects_the_whole_value() {
    let writes = json!([
        { "op": "set", "key": "n", "value": 100 },
        { "op": "set", "key": "log", "value": Vec::from_iter(0..100) },
    ]);
    let step = json!({ "action": "go", "times": 100, "expectedWrites": writes });
    let scenario = hero_scenario("long", json!({ "actions": [step] }));
    let files = with(
        diary_files("[]", "self.log.push(n);"),
        "scenarios/s.json",
        scenario,
    );
    assert_has(Folder::new(files).ok("test"), "1 passed");
}

#[test]
fn a_world_with_patches_opens_whole() {
    let project = load(diary_files("[]", "self.log.push(n); self.log.pad(70, 0);"));
    let (mut world, hero) = played(&project, 3);
    assert_eq!(world.save().unwrap(), PATCHES.replace("\r\n", "\n"));
    let mut opened = World::load(&project, "w.json", PATCHES).unwrap();
    assert_eq!(
        get(&mut opened, &hero, "log"),
        get(&mut world, &hero, "log")
    );

    let damaged = PATCHES.replace("[0,0,0,", "[0,0,0,0,");
    let error = World::load(&project, "w.json", damaged).unwrap_err();
    assert_eq!(codes(error.diagnostics()), ["save.damaged"]);
}

#[test]
fn whole_values_of_format_1_become_patches() {
    let entry = |length: usize| {
        let write = json!({ "op": "set", "key": "log", "value": vec![4; length] });
        json!({ "element": "hero/hero-1", "action": "go", "writes": [write] })
    };
    let hero = json!({ "framework": "hero", "version": 1, "id": "hero-1", "inputs": {} });
    let journal: Json = (1..=600).map(entry).collect();
    let old = json!({ "format": 1, "seed": 1, "elements": [hero], "journal": journal }).to_string();
    let mut world = World::load(&load(diary_files("[]", "")), "w.json", &old).unwrap();
    let hero = world.element(None).unwrap();
    assert_eq!(get(&mut world, &hero, "log"), json!(vec![4; 600]));
    assert!(world.save().unwrap().len() < old.len() / 4);
}

#[rstest]
#[case(json!({ "rename": { "log": "diary" } }), 100)]
#[case(json!({ "rename": { "log": "diary" }, "function": "twice" }), 200)]
fn a_migration_sees_whole_values(#[case] migration: Json, #[case] length: usize) {
    let (world, hero) = played(&load(diary_files("[]", "self.log.push(n);")), 100);
    let script = r#"fn create(input) { #{ diary: [], n: 0 } }
        fn twice(old) { if "diary" in old { old.diary += old.diary; } old }"#;
    let newer = load(hero_files(
        json!({ "version": 2, "migrations": { "2": migration } }),
        script,
    ));
    let mut opened = World::load(&newer, "w.json", world.save().unwrap()).unwrap();
    let expected: Json = (0..100).cycle().take(length).collect();
    assert_eq!(get(&mut opened, &hero, "diary"), expected);
}

/// Operations count the work, so a budget that is linear fails whatever is not.
#[rstest]
#[case(r#"list.add(self, "bag", "ruby");"#, "bag")]
#[case(
    r#"list.add(self, "hoard", element.create("gem", #{ amount: n }));"#,
    "hoard"
)]
#[case(r#"row.add(self, "notes", #{ n: n });"#, "notes")]
fn thousands_of_additions_cost_each_the_same(#[case] addition: &str, #[case] list: &str) {
    const COUNT: u64 = 20_000;
    let lists = json!({
        "lists": { "hoard": { "of": "gem", "distinctBy": "amount" } },
        "rows": { "notes": { "columns": { "n": { "label": "N", "min": 0 } }, "distinctBy": "n" } },
    });
    let script = format!("fn go(self) {{ for n in 0..{COUNT} {{ {addition} }} }}");
    let mut limits = Limits::default();
    limits.operations = 130 * COUNT;
    let sources = Sources::from_iter(hero_files(lists, &script));
    let (mut world, hero) = played(&Loader::new().limits(limits).load(&sources).unwrap(), 1);
    assert_eq!(
        world.get(&hero, list).unwrap().as_list().unwrap().len() as u64,
        COUNT
    );
}

#[test]
fn a_value_that_changes_between_additions_is_still_held_distinct() {
    let script = r#"fn go(self) {
        let gems = [1, 2, 3].map(|n| element.create("gem", #{ amount: n }));
        list.add(self, "hoard", gems[0]);
        list.add(self, "hoard", gems[1]);
        gems[0].amount = 3;
        list.add(self, "hoard", gems[2]);
    }"#;
    let lists = json!({ "lists": { "hoard": { "of": "gem", "distinctBy": "amount" } } });
    let (mut world, hero) = start(&load(hero_files(lists, script)));
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().refusal(),
        Some("SAME_NAME")
    );
}

/// A hoard whose stones must differ in a derived field.
fn hoard_of_distinct_worth(script: &str) -> Files {
    let stone = json!({
        "id": "stone", "name": "Stone", "elementType": "item", "scripts": ["rules/stone.rhai"],
        "inputs": { "amount": { "label": "Amount", "type": "integer" } },
    });
    let lists = json!({ "lists": { "hoard": { "of": "stone", "distinctBy": "worth" } } });
    let files = with(hero_files(lists, script), "frameworks/stone.json", stone);
    with(
        files,
        "rules/stone.rhai",
        "fn worth(self) { 2 * self.amount }",
    )
}

#[test]
fn thousands_of_additions_that_differ_in_a_derived_field_cost_each_the_same() {
    let script = r#"fn go(self) {
        for n in 0..20000 { list.add(self, "hoard", element.create("stone", #{ amount: n })); }
    }"#;
    let mut limits = Limits::default();
    limits.operations = 130 * 20_000;
    let sources = Sources::from_iter(hoard_of_distinct_worth(script));
    let (mut world, hero) = played(&Loader::new().limits(limits).load(&sources).unwrap(), 1);
    assert_eq!(
        world.get(&hero, "hoard").unwrap().as_list().unwrap().len(),
        20_000
    );
}

#[test]
fn a_derived_value_that_changes_between_additions_is_still_held_distinct() {
    let script = r#"fn go(self) {
        let stones = [1, 2, 3].map(|n| element.create("stone", #{ amount: n }));
        list.add(self, "hoard", stones[0]);
        list.add(self, "hoard", stones[1]);
        stones[0].amount = 3;
        list.add(self, "hoard", stones[2]);
    }"#;
    let (mut world, hero) = start(&load(hoard_of_distinct_worth(script)));
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().refusal(),
        Some("SAME_NAME")
    );
}

#[test]
fn saving_a_large_world_reads_the_actor_and_not_everybody() {
    let rules = |bonus: i64| {
        let rank = r#"element.all("hero").filter(|other| other.level > 1).len()"#;
        load(hero_files(
            json!({}),
            &format!("fn go(self) {{}}  fn rank(self) {{ {rank} + {bonus} }}"),
        ))
    };
    let mut world = World::new(&rules(0), 1);
    let heroes: Vec<Element> = (0..1500)
        .map(|_| world.create("hero", []).unwrap())
        .collect();
    world.act(&heroes[1499], "go", []).unwrap();
    let saved = world.save_with_values().unwrap();
    assert!(saved.matches(r#""rank""#).count() < 500);

    let (_, comparison) = World::load_and_compare(&rules(1), "w.json", saved).unwrap();
    assert_eq!(
        comparison.elements[1499].changes[0].after,
        Some(1501.into())
    );
    assert!(comparison.elements[1400].changes.is_empty());
    assert!(!comparison.compares_derived);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn undo_leaves_what_opening_the_save_would(moves in prop::collection::vec(0..6usize, 1..30)) {
        let script = r#"
            fn luck(self) { self.mod_luck + self.level + self.notes.len() + element.all("gem").len() }
            fn go(self) {
                let gem = element.create("gem", #{ target: "Luck", amount: 1 });
                list.add(self, "bag", gem);
                row.add(self, "notes", #{ n: self.luck });
                if self.bag.len() > 2 { element.delete(self.bag[0]); }
            }"#;
        let rows = json!({ "rows": { "notes": { "columns": { "n": { "label": "N", "min": 0 } } } } });
        let project = load(hero_files(rows, script));
        let (mut world, mut hero) = start(&project);
        for (number, choice) in (1..).zip(moves) {
            match choice {
                0 | 1 => _ = world.act(&hero, "go", []).unwrap(),
                2 => _ = world.edit(&hero, [("level", (1 + number % 20).into())]).unwrap(),
                3 => hero = world.create("hero", []).unwrap(),
                _ => _ = world.undo(),
            }
            let mut opened = World::load(&project, "w.json", world.save().unwrap()).unwrap();
            prop_assert_eq!(snapshot(&mut world), snapshot(&mut opened));
        }
    }
}
