//! What holds after any sequence of actions, and for any damage to a file.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rulekeeper::{Element, Project, Sources, Suite, World};
use serde_json::json;

use crate::support::*;

const SCRIPT: &str = r#"
    fn create(input) { #{ hp: input.level * 2, friend: () } }
    fn level(current, self) { current + self.mod_luck }
    fn base(self) { element.stored(self, "level") + pool.remaining(self, "points") }
    fn best(self) { self.bag.reduce(|best, gem| max(best, gem.amount), 0) }
    fn sources(self) { effect.sources(self, "mod_luck") }
    fn party(self) { element.all("hero").reduce(|sum, hero| sum + hero.level, 0) }
    fn gems(self) { element.all("gem") }
    fn help(self) { if self.friend == () || self.hp < 4 { 0 } else { self.friend.best + self.friend.hp } }
    fn go(self, args) {
        let gems = self.gems;
        let gem = gems[args.n % gems.len()];
        switch args.kind {
            0 => list.add(self, "bag", gem),
            1 => list.remove(self, "bag", gem),
            2 => effect.add(self, "mod_luck", args.n % 9 - 4, `spell ${args.n % 3}`),
            3 => effect.remove(self, `spell ${args.n % 3}`),
            4 => list.add(self, "bag", element.create("gem", #{ target: "mod_luck", amount: args.n % 4 })),
            5 => element.delete(gems[-1]),
            6 => { let last = gems[-1]; last.amount = dice.roll("1d3"); },
            7 => { self.level = 1 + args.n % 20; self.hp -= 1; },
            8 => { self.friend = element.create("hero", #{}); },
            _ => { self.friend = element.all("hero")[0]; },
        }
        self.party + self.help + self.best + self.sources.len();
        if args.n % 5 == 0 { refuse("LATE"); }
    }"#;

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let number = json!({ "label": "N", "type": "integer" });
    let changes = json!({
        "pools": { "points": { "inputs": ["level"], "methods": { "budget": { "total": 15, "min": 1, "max": 20 } } } },
        "lists": { "bag": { "max": 4 } },
        "actions": { "go": { "parameters": { "kind": number, "n": number } } },
    });
    load(hero_files(changes, SCRIPT))
});

/// A kind of move, the hero that makes it, and a number that it uses.
type Move = (i64, Index, i64);

fn moves() -> impl Strategy<Value = Vec<Move>> {
    prop::collection::vec((0..13i64, any::<Index>(), 0..60i64), 1..25)
}

fn play(world: &mut World, (kind, who, n): Move) -> bool {
    let heroes: Vec<Element> = world
        .elements()
        .filter(|element| element.framework() == "hero")
        .cloned()
        .collect();
    match kind {
        10 => world
            .edit(who.get(&heroes), [("level", (n % 22).into())])
            .is_ok(),
        11 => world.undo().is_ok(),
        12 => world.create("hero", [("level", (n % 22).into())]).is_ok(),
        _ => world
            .act(
                who.get(&heroes),
                "go",
                [("kind", kind.into()), ("n", n.into())],
            )
            .is_ok(),
    }
}

fn reloaded(world: &World) -> World {
    World::load(&PROJECT, "save", world.save().unwrap()).unwrap()
}

/// The text with a stretch of it replaced by something else.
fn damaged(text: String) -> impl Strategy<Value = Vec<u8>> {
    let debris = select(vec![
        "",
        "null",
        "-1",
        "1e30",
        "[]",
        "{}",
        "\"",
        "\"x\"",
        ",",
        "}",
        "[",
        "ä",
        "\\",
        "0",
        "9223372036854775807",
    ]);
    (0..text.len(), 0..12usize, debris).prop_map(move |(start, length, debris)| {
        let bytes = text.as_bytes();
        [
            &bytes[..start],
            debris.as_bytes(),
            &bytes[bytes.len().min(start + length)..],
        ]
        .concat()
    })
}

/// The JSON with one value replaced by another, which keeps the syntax whole.
fn misfilled(text: String) -> impl Strategy<Value = Vec<u8>> {
    let values: Vec<usize> = text.match_indices("\":").map(|(at, _)| at + 2).collect();
    let other = select(vec![
        "null",
        "-9223372036854775808",
        "9223372036854775807",
        "0",
        "0.5",
        "[]",
        "[[]]",
        "{}",
        "\"\"",
        "true",
    ]);
    (select(values), other).prop_map(move |(start, other)| {
        let mut rest =
            serde_json::Deserializer::from_str(&text[start..]).into_iter::<serde_json::Value>();
        rest.next();
        [&text[..start], other, &text[start + rest.byte_offset()..]]
            .concat()
            .into_bytes()
    })
}

fn spoiled(text: String) -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![damaged(text.clone()), misfilled(text)]
}

fn spoiled_file() -> impl Strategy<Value = (String, Vec<u8>)> {
    select(shipped("keeper")).prop_flat_map(|(path, text)| {
        let bytes = if path.ends_with(".json") {
            spoiled(text).boxed()
        } else {
            damaged(text).boxed()
        };
        (Just(path), bytes)
    })
}

static KEEPER: LazyLock<Project> = LazyLock::new(|| load(shipped("keeper")));

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn cached_values_equal_fresh_ones_and_saving_changes_nothing(moves in moves()) {
        let (mut world, _) = start(&PROJECT);
        for next in moves {
            play(&mut world, next);
            let mut fresh = reloaded(&world);
            prop_assert_eq!(snapshot(&mut world), snapshot(&mut fresh));
            prop_assert_eq!(world.journal(), fresh.journal());
            prop_assert_eq!(world.save().unwrap(), fresh.save().unwrap());
        }
    }

    #[test]
    fn a_refusal_changes_nothing(moves in moves()) {
        let (mut world, _) = start(&PROJECT);
        for next in moves {
            let before = (snapshot(&mut world), world.save().unwrap());
            if !play(&mut world, next) {
                prop_assert_eq!((snapshot(&mut world), world.save().unwrap()), before);
            }
        }
    }

    #[test]
    fn a_world_goes_on_the_same_after_loading(moves in moves()) {
        let ((mut kept, _), (mut saved, _)) = (start(&PROJECT), start(&PROJECT));
        for next in moves {
            saved = reloaded(&saved);
            prop_assert_eq!(play(&mut kept, next), play(&mut saved, next));
        }
        prop_assert_eq!(kept.save().unwrap(), saved.save().unwrap());
    }

    #[test]
    fn the_order_of_entries_never_changes_a_modifier(
        (gems, shuffled) in prop::collection::vec(select(vec!["ruby", "jade", "onyx", "flint", "glass"]), 0..9)
            .prop_flat_map(|gems| (Just(gems.clone()), Just(gems).prop_shuffle())),
        stack in select(vec!["sum", "max"]),
    ) {
        let changes = json!({ "modifiers": { "mod_luck": { "stack": stack } }, "actions": { "go": { "choose": { "gem": { "of": "gem" } } } } });
        let project = load(hero_files(changes, r#"fn go(self, args) { list.add(self, "bag", args.gem); }"#));
        let luck = |gems: Vec<&str>| {
            let (mut world, hero) = start(&project);
            gems.into_iter().for_each(|gem| _ = world.act(&hero, "go", [("gem", gem.into())]).unwrap());
            get(&mut world, &hero, "mod_luck")
        };
        prop_assert_eq!(luck(gems), luck(shuffled));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_project_loads_or_gives_placed_findings((path, bytes) in spoiled_file()) {
        let mut sources = Sources::from_iter(shipped("keeper"));
        sources.insert(path, bytes);
        let found = match Project::load(&sources) {
            Err(error) => error.diagnostics().to_vec(),
            Ok(project) => {
                let suite = Suite::load(&project);
                suite.run(&Default::default()).outcomes.into_iter().flat_map(|outcome| outcome.failures).chain(suite.check()).collect()
            }
        };
        prop_assert!(found.iter().all(|finding| finding.place.is_some() && finding.code != "script.internal"), "{found:?}");
    }

    #[test]
    fn a_damaged_save_opens_or_gives_placed_findings(bytes in spoiled(include_str!("../fixtures/world-format-1.json").to_owned())) {
        match World::load(&KEEPER, "save", bytes) {
            Ok(mut world) => prop_assert!(snapshot(&mut world).is_array() && World::load(&KEEPER, "save", world.save().unwrap()).is_ok()),
            Err(error) => prop_assert!(error.diagnostics().iter().all(|finding| finding.place.is_some()), "{error}"),
        }
    }
}
