//! Grants, picks, levels and rebuilds, and the file that holds them.

use rstest::rstest;
use rulekeeper::{Element, Plan, World};
use serde_json::{Value as Json, json};

use crate::support::*;

const SCRIPT: &str = r#"
    fn rank(self) { self.levels.len() }
    fn take(self, step) { #{ die: dice.roll("1d6") } }
    fn check(self, step) { if step.class == element.find("path", "sage") && self.level < 2 { refuse("DULL"); } }
"#;

fn files(perks: Json, script: &str) -> Files {
    let content = |id: &str, content: Json| {
        pretty(
            json!({ "id": id, "name": id, "elementType": "x", "inputs": {}, "content": content }),
        )
    };
    let perk = json!({ "choices": { "perk": { "of": "perk" } } });
    let paths = json!([
        { "id": "scout", "levels": { "first": { "grants": { "perk": ["keen"] } }, "1, 2, 3": perk } },
        { "id": "sage", "requires": { "perks": { "has": "keen" } } },
    ]);
    let mut all = json!({
        "keen": {}, "swift": {}, "lucky": { "repeatable": true, "effects": [{ "modifier": "mod_luck", "amount": 1 }] },
        "blur": { "requires": { "perks": { "has": "swift" } } }, "veteran": { "requires": { "rank": { "gte": 3 } } },
        "hoard": { "choices": { "gems": { "of": "gem", "count": { "field": "level" }, "where": { "amount": { "gt": 0 } } } } },
    });
    merge(&mut all, perks);
    let presets = all
        .as_object()
        .unwrap()
        .clone()
        .into_iter()
        .map(|(id, mut preset)| {
            preset["id"] = json!(id);
            preset
        });
    let hero = json!({
        "levels": { "max": 3, "choose": { "class": { "of": "path" } }, "take": "take", "check": "check" },
        "lists": { "perks": { "of": "perk", "granted": true } },
    });
    let files = with(
        hero_files(hero, &format!("{SCRIPT}{script}")),
        "frameworks/path.json",
        content("path", paths),
    );
    with(
        files,
        "frameworks/perk.json",
        content("perk", presets.collect()),
    )
}

fn class(id: &str) -> [(&'static str, rulekeeper::Value); 1] {
    [("class", id.into())]
}

/// A scout with a level for each pick; an empty one leaves the slot open.
fn scout(picks: &[&str]) -> (World, Element) {
    let (mut world, hero) = start(&load(files(json!({}), "")));
    for pick in picks {
        world
            .build(
                &hero,
                &Plan::level_up(class("scout"))
                    .pick("perk", Some(*pick).filter(|pick| !pick.is_empty())),
            )
            .unwrap();
    }
    (world, hero)
}

fn options(world: &mut World, hero: &Element, slot: &str) -> Vec<String> {
    world
        .options(hero, slot)
        .unwrap()
        .iter()
        .map(|option| option.id().to_owned())
        .collect()
}

#[test]
fn options_are_those_that_were_legal_at_the_slots_level() {
    let (mut world, hero) = scout(&["", "swift", ""]);
    assert_eq!(
        options(&mut world, &hero, "scout/1/perk"),
        ["lucky", "hoard"]
    );
    assert_eq!(
        options(&mut world, &hero, "scout/3/perk"),
        ["lucky", "blur", "veteran", "hoard"]
    );
}

#[rstest]
#[case(&[""], Plan::new().pick("perk", ["keen"]), "ALREADY_HELD", "from `scout/first`")]
#[case(&["", "", ""], Plan::new().pick("scout/1/perk", ["veteran"]), "PREREQUISITE", "`rank` must be at least 3, and is 1")]
#[case(&["", "swift"], Plan::new().pick("perk", ["swift"]), "ALREADY_HELD", "level 2: `swift` in `scout/2/perk`")]
#[case(&[""], Plan::new().pick("perk", ["swift", "lucky"]), "TOO_MANY_PICKS", "room for 1 pick")]
#[case(&[""], Plan::new().pick("perk", ["swfit"]), "NOT_AN_OPTION", "did you mean `swift`?")]
#[case(&["hoard"], Plan::new().pick("gems", ["onyx"]), "NOT_AN_OPTION", "`amount` must be more than 0")]
#[case(&["", ""], Plan::new().pick("perk", ["swift"]), "NO_SUCH_CHOICE", "could mean `scout/1/perk`, `scout/2/perk`")]
#[case(&["swift", "blur"], Plan::new().pick("scout/1/perk", ["lucky"]), "PREREQUISITE", "level 2: `blur`")]
#[case(&["", "", "swift"], Plan::change_level(2, class("sage")), "PICK_LOST", "level 3: `swift` in `scout/3/perk`")]
#[case(&[], Plan::level_up(class("sage")), "PREREQUISITE", "`perks` must have \"keen\"")]
#[case(&["", "", ""], Plan::level_up(class("scout")), "LEVEL_CAP", "3 is the highest")]
#[case(&[""], Plan::cut_to(2), "NO_SUCH_LEVEL", "has 1 level")]
#[case(&[], Plan::level_up([]), "input.missing", "`class`")]
fn a_refusal_gives_its_reason_and_writes_nothing(
    #[case] picks: &[&str],
    #[case] plan: Plan,
    #[case] code: &str,
    #[case] reason: &str,
) {
    let (mut world, hero) = scout(picks);
    let before = (snapshot(&mut world), world.save().unwrap());
    let refusal = world.build(&hero, &plan).unwrap_err();
    assert_eq!(refusal.refusal(), Some(code));
    assert_has(refusal, reason);
    assert_eq!((snapshot(&mut world), world.save().unwrap()), before);
}

#[test]
fn invalid_picks_can_be_given_up_with_all_that_rests_on_them() {
    let (mut world, hero) = scout(&["swift", "blur", "veteran"]);
    world
        .build(
            &hero,
            &Plan::new().pick("scout/1/perk", ["lucky"]).drop_invalid(),
        )
        .unwrap();
    assert_eq!(
        get(&mut world, &hero, "perks"),
        json!(["keen", "lucky", "veteran"])
    );
    assert!(
        world
            .build(
                &hero,
                &Plan::new().pick("scout/2/perk", ["blur"]).drop_invalid()
            )
            .is_err()
    );
}

#[test]
fn a_repeatable_preset_counts_each_time_and_goes_with_its_level() {
    let (mut world, hero) = scout(&["lucky", "lucky", "lucky"]);
    assert_eq!(get(&mut world, &hero, "mod_luck"), 3);
    world.build(&hero, &Plan::cut_to(1)).unwrap();
    world.build(&hero, &Plan::level_up(class("scout"))).unwrap();
    assert_eq!(get(&mut world, &hero, "mod_luck"), 1);
}

#[test]
fn an_unchanged_step_keeps_its_die() {
    let (mut world, hero) = scout(&["swift"]);
    assert_eq!(world.journal()[0].rolls.len(), 1);
    assert!(
        world
            .build(&hero, &Plan::change_level(1, class("scout")))
            .unwrap()
            .rolls
            .is_empty()
    );
}

#[test]
fn an_edit_that_would_break_a_step_or_a_pick_is_refused() {
    let (mut world, hero) = scout(&[]);
    world
        .build(
            &hero,
            &Plan::level_up(class("scout"))
                .pick("gems", ["ruby", "jade"])
                .pick("perk", ["hoard"]),
        )
        .unwrap();
    world.build(&hero, &Plan::level_up(class("sage"))).unwrap();
    assert_eq!(
        codes(
            world
                .edit(&hero, [("level", 1.into())])
                .unwrap_err()
                .diagnostics()
        ),
        ["DULL", "TOO_MANY_PICKS"]
    );
    assert_eq!(
        [
            get(&mut world, &hero, "level"),
            get(&mut world, &hero, "mod_luck")
        ],
        [3, 4]
    );
}

#[test]
fn a_script_can_build_and_its_picks_are_judged_too() {
    let script = r#"fn go(self) {
        level.add(self, #{ class: "scout" });
        for slot in choice.open(self) { choice.pick(self, slot, choice.options(self, slot)[0]); }
        if level.of(self, "scout") == 2 { choice.pick(self, "scout/2/perk", choice.picks(self, "scout/1/perk")); }
    }"#;
    let (mut world, hero) = start(&load(files(json!({}), script)));
    world.act(&hero, "go", []).unwrap();
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().refusal(),
        Some("ALREADY_HELD")
    );
    assert_eq!(get(&mut world, &hero, "perks"), json!(["keen", "swift"]));
}

#[test]
fn actions_that_start_each_other_without_end_hit_a_limit() {
    let (mut world, hero) = hero(r#"fn go(self) { element.act(self, "go", #{}); }"#);
    assert_eq!(
        codes(world.act(&hero, "go", []).unwrap_err().diagnostics()),
        ["limit.call-depth"]
    );
}

#[test]
fn grants_that_double_without_end_hit_a_limit() {
    let link = |n: usize| {
        (
            format!("p{n}"),
            json!({ "repeatable": true, "grants": { "perk": vec![format!("p{}", n + 1); 2] } }),
        )
    };
    let mut perks: Json = (0..40).map(link).collect();
    merge(
        &mut perks,
        json!({ "p40": { "repeatable": true }, "keen": { "grants": { "perk": ["p0"] } } }),
    );
    let mut limits = rulekeeper::Limits::default();
    limits.operations = 100_000;
    let project = rulekeeper::Loader::new()
        .limits(limits)
        .load(&files(perks, "").into_iter().collect())
        .unwrap();
    let (mut world, hero) = start(&project);
    assert_eq!(
        codes(
            world
                .build(&hero, &Plan::level_up(class("scout")))
                .unwrap_err()
                .diagnostics()
        ),
        ["limit.operations"]
    );
}

#[rstest]
#[case(json!({ "keen": { "grants": { "perk": ["swift"] } }, "swift": { "grants": { "perk": ["keen"] } } }), "grant.circle", "grants")]
#[case(json!({ "keen": { "grants": { "perk": ["swfit"] } } }), "reference.element", "swfit")]
#[case(json!({ "keen": { "grants": { "prek": ["swift"] } } }), "reference.framework", "prek")]
#[case(json!({ "keen": { "levels": { "one": {} } } }), "level.declaration", "one")]
#[case(json!({ "keen": { "levels": { "4": {} } } }), "level.unreachable", "4")]
#[case(json!({ "keen": { "requires": { "rnak": { "gt": 1 } } } }), "reference.field", "rnak")]
#[case(json!({ "keen": { "choices": { "c": { "of": "gem", "options": ["rubi"] } } } }), "reference.element", "rubi")]
#[case(json!({ "keen": { "choices": { "c": { "from": "perks" } } } }), "choice.declaration", "\"c\"")]
#[case(json!({ "keen": { "choices": { "c": { "of": "perk", "into": "perks" } } } }), "choice.declaration", "into")]
#[case(json!({ "keen": { "choices": { "c": { "of": "gem", "count": { "field": "rnak" } } } } }), "reference.field", "rnak")]
fn wrong_content_is_found_at_its_line(#[case] perks: Json, #[case] code: &str, #[case] line: &str) {
    assert_finds(files(perks, ""), code, line);
}

#[test]
fn the_commands_build_rebuild_and_undo() {
    let folder = Folder::new(files(json!({}), ""));
    folder.ok("new hero --out h.json");
    assert_has(
        folder.ok("level-up h.json --set class=scout"),
        "still open: scout/1/perk",
    );
    let (_, choices) = folder.json("choices h.json");
    assert_eq!(
        choices["slots"][0]["options"],
        json!(["swift", "lucky", "hoard"])
    );
    assert_eq!(
        choices["nextLevel"],
        json!([{ "class": "scout" }, { "class": "sage" }])
    );
    folder.ok("pick h.json perk=swift");
    folder.ok("level-up h.json --set class=scout --pick perk=blur");
    let (before, refused) = (
        folder.read("h.json"),
        folder.run("rebuild h.json --level 1 --pick perk=lucky"),
    );
    assert_eq!((refused.status, folder.read("h.json")), (1, before.clone()));
    assert_has(refused.err, "--drop-invalid");
    assert_has(
        folder.ok("rebuild h.json --level 1 --pick perk=lucky --drop-invalid"),
        "scout/2/perk is no longer picked",
    );
    folder.ok("undo h.json");
    let undone = folder.read("h.json");
    let journal = |text| serde_json::from_str::<Json>(text).unwrap()["journal"].take();
    assert_eq!(journal(&undone), journal(&before));
    assert_has(
        folder.ok("pick h.json scout/1/perk=swift"),
        "Nothing changes.",
    );
    assert_eq!(folder.read("h.json"), undone);
}

#[test]
fn a_pick_whose_slot_is_gone_needs_a_migration() {
    let (world, _) = scout(&["hoard"]);
    let saved = world
        .save()
        .unwrap()
        .replace("scout/1/perk", "scout/1/talent");
    assert_eq!(
        codes(
            World::load(&load(files(json!({}), "")), "save", saved)
                .unwrap_err()
                .diagnostics()
        ),
        ["reference.slot"]
    );
}
