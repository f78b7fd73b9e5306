//! Renaming: what it changes, what it refuses, and that saved worlds follow.

use rstest::rstest;
use rulekeeper::editor::{Edit, NameKind};
use rulekeeper::{Command, Project, Sources, Suite, World};
use serde_json::json;

use crate::editor::{FRAMEWORK, SCRIPT, cursor_in, index, loader, text};
use crate::support::*;

fn applied(mut files: Files, edits: &[Edit]) -> Files {
    for edit in edits.iter().rev() {
        let (_, text) = files
            .iter_mut()
            .rfind(|(path, _)| path == edit.place.file())
            .unwrap();
        text.replace_range(edit.place.bytes(), &edit.text);
    }
    files
}

fn renamed(files: &Files, path: &str, marked: &str, new: &str) -> rulekeeper::Result<Files> {
    let index = index(files);
    let edits = index.rename(&cursor_in(&index, files, path, marked), new, &loader())?;
    Ok(applied(files.clone(), &edits))
}

fn keeper() -> Files {
    let german = std::fs::read_to_string(repository().join("locales/keeper/de.json")).unwrap();
    with(shipped("keeper"), "locales/keeper/de.json", german)
}

fn with_more(more: &str) -> Files {
    let files = keeper();
    let script = format!("{}{more}", text(&files, SCRIPT));
    with(files, SCRIPT, script)
}

/// It has writes, an effect, presets, a made charm and a pin.
fn played(project: &Project) -> World {
    let mut world = World::new(project, 1);
    for command in [
        json!({ "create": "keeper", "parameters": { "name": "Ansa", "might": 3, "wit": 2, "grace": 5, "night_watch": true } }),
        json!({ "create": "charm", "parameters": { "name": "Knot", "boon": "mod_light", "boon_amount": 2 } }),
        json!({ "action": "wear", "choose": { "charm": "iron-ring" } }),
        json!({ "action": "wear", "choose": { "charm": "charm-1" } }),
        json!({ "action": "hurt", "parameters": { "amount": 3 } }),
        json!({ "action": "train", "parameters": { "trait": "wit" } }),
        json!({ "action": "rest" }),
        json!({ "action": "brace" }),
        json!({ "pin": { "load": 4.5 } }),
    ] {
        world
            .execute(&serde_json::from_value::<Command>(command).unwrap())
            .unwrap();
    }
    world
}

#[rstest]
fn whatever_keeper_declares_can_be_renamed_and_a_played_world_follows(
    #[values(
        SCRIPT,
        FRAMEWORK,
        "frameworks/keeper/charm.json",
        "rules/keeper/traits.rhai"
    )]
    path: &str,
) {
    let files = keeper();
    let index = index(&files);
    let mut world = played(&load(files.clone()));
    let (saved, hero) = (world.save().unwrap(), world.element(None).unwrap());
    let outline = index.outline(path).into_iter();
    let others = [NameKind::Framework, NameKind::Pool, NameKind::Variable];
    let declarations: Vec<_> = outline
        .filter(|it| !others.contains(&it.kind) && !["create", "name"].contains(&&*it.name))
        .collect();
    assert!(declarations.len() > 1);
    for declaration in declarations {
        let old = &declaration.name;
        let edits = index
            .rename(&declaration.place, "zeal", &loader())
            .expect(old);
        let project = load(applied(files.clone(), &edits));
        assert_eq!(codes(&project.check_languages()), [""; 0], "{old}");
        let mut again = World::load(&project, "w.json", &saved).expect(old);
        let same = again.element(None).unwrap();
        for key in [
            "guard",
            "sight",
            "load",
            "hp",
            "oil",
            "wit",
            "mod_guard",
            "night_watch",
        ] {
            let now = if key == old { "zeal" } else { key };
            assert_eq!(
                get(&mut again, &same, now),
                get(&mut world, &hero, key),
                "{key} after {old}"
            );
        }
    }
}

#[test]
fn a_second_rename_adds_a_version_and_keeps_comments() {
    let saved = played(&load(keeper())).save().unwrap();
    let once = renamed(&keeper(), FRAMEWORK, "\"w§it\": {", "cunning").unwrap();
    let twice = renamed(&once, FRAMEWORK, "\"cun§ning\": {", "guile").unwrap();
    let framework = text(&twice, FRAMEWORK);
    assert!(framework.starts_with("// A keeper tends"));
    assert_has(framework, "\"version\": 3");
    let mut world = World::load(&load(twice), "w.json", saved).unwrap();
    let hero = world.element(None).unwrap();
    assert_eq!(get(&mut world, &hero, "guile"), 3);
}

#[test]
fn an_action_with_a_dash_gets_a_function_without_one_and_no_migration() {
    let files = renamed(&keeper(), SCRIPT, "fn we§ar", "put-on").unwrap();
    assert_has(text(&files, SCRIPT), "fn put_on(self, args)");
    assert_has(text(&files, FRAMEWORK), "\"put-on\": {");
    assert!(!text(&files, FRAMEWORK).contains("migrations"));
}

#[test]
fn a_preset_in_a_table_is_renamed_there() {
    let gem = json!({ "id": "gem", "name": "Gem", "elementType": "item", "inputs": {}, "contentFrom": "catalogues/gems.csv" });
    let files = hero_files(
        json!({}),
        "fn best(self) { element.find(\"gem\", \"opal\") }",
    );
    let files = with(
        with(files, "frameworks/gem.json", gem),
        "catalogues/gems.csv",
        "Id;Name\n\"opal\";opal\njet;Jet\n",
    );
    let files = renamed(&files, "catalogues/gems.csv", "\"op§al\"", "fire-opal").unwrap();
    assert_eq!(
        text(&files, "catalogues/gems.csv"),
        "Id;Name\n\"fire-opal\";opal\njet;Jet\n"
    );
    assert_has(
        text(&files, "frameworks/gem.json"),
        "\"opal\": \"fire-opal\"",
    );
}

#[test]
fn a_script_that_two_frameworks_share_renames_both_their_fields() {
    let framework = |id: &str| {
        let inputs = json!({ "size": { "label": "Size", "defaultValue": 2 } });
        json!({ "id": id, "name": id, "elementType": "beast", "constructor": "rules/beast.rhai", "inputs": inputs })
    };
    let files = with(
        Files::new(),
        "rules/beast.rhai",
        "fn bulk(self) { 2 * self.size }",
    );
    let files = with(
        with(files, "frameworks/ox.json", framework("ox")),
        "frameworks/yak.json",
        framework("yak"),
    );
    let files = renamed(&files, "frameworks/ox.json", "\"si§ze\"", "girth").unwrap();
    assert_has(text(&files, "frameworks/yak.json"), "\"size\": \"girth\"");
    assert!(Suite::load(&load(files)).check().is_empty());
}

#[rstest]
#[case(
    "fn x(self) { let key = \"lore\"; self[key] }",
    "zeal",
    "rename.unsure",
    "may be the one"
)]
#[case(
    "fn x(self) { self[\"lo\" + \"re\"] }",
    "zeal",
    "rename.unsure",
    "put the name"
)]
#[case(
    "fn x(self) { let end = 1; self[`lo${end}`] }",
    "zeal",
    "rename.unsure",
    "put the name"
)]
#[case(
    "fn x(self) { let map = #{ lore: 1 }; map.lore }",
    "zeal",
    "rename.unsure",
    "may be the one"
)]
#[case("fn x(self) { self.", "zeal", "rename.impossible", "has an error")]
#[case(
    "fn x(self) { \"wit lore\".split(\" \").map(|key| self[key]) }",
    "zeal",
    "rename.unsure",
    "take it apart"
)]
#[case("", "name", "rename.impossible", "the engine calls")]
#[case("", "wit", "rename.impossible", "is taken")]
#[case("", "guard", "rename.impossible", "is taken")]
#[case("", "old lore", "rename.impossible", "is no name")]
#[case("", "", "rename.impossible", "is no name")]
fn a_rename_is_refused(
    #[case] more: &str,
    #[case] new: &str,
    #[case] code: &str,
    #[case] reason: &str,
) {
    let error = renamed(&with_more(more), FRAMEWORK, "\"lo§re\": {", new).unwrap_err();
    assert_eq!(codes(error.diagnostics()), [code]);
    assert_has(error, reason);
}

#[rstest]
#[case(SCRIPT, "traits::bo§nus", "let", "cause an error")]
#[case(SCRIPT, "fn he§ft", "max", "is taken")]
#[case(SCRIPT, "list.a§dd", "put", "only a field")]
#[case(SCRIPT, "const BASE_§GUARD", "light", "be hidden")]
#[case(SCRIPT, "fn nex§t_one", "plus", "may be the one")]
#[case(FRAMEWORK, "\"na§me\": { \"label", "title", "the engine calls")]
#[case(
    "frameworks/keeper/charm.json",
    "\"oil§skin\"",
    "cape",
    "as a plain text"
)]
fn other_renames_are_refused(
    #[case] path: &str,
    #[case] marked: &str,
    #[case] new: &str,
    #[case] reason: &str,
) {
    let files = with_more(
        "fn heft(it) { let light = 1; BASE_GUARD + light }\nfn next_one(n) { [n].map(\"next_one\") }\nfn namesake(self) { element.find(\"charm\", self.name) }",
    );
    assert_has(renamed(&files, path, marked, new).unwrap_err(), reason);
}

#[test]
fn a_rename_that_would_fail_a_scenario_is_refused() {
    let scenario = json!({
        "id": "peak", "framework": "keeper",
        "parameters": { "name": "A", "method": "manual", "might": 1, "wit": 6, "grace": 1 },
        "actions": [{
            "action": "train", "parameters": { "trait": "wit" }, "times": 3,
            "expectedRefusal": "AT_PEAK", "expectedMessage": "wit cannot",
        }],
    });
    let files = with(keeper(), "scenarios/peak.json", scenario);
    let error = renamed(&files, FRAMEWORK, "\"w§it\": {", "guile").unwrap_err();
    assert_has(error, "fail the scenario `peak`");
}

#[test]
fn an_add_on_renames_what_is_its_own_and_nothing_beneath() {
    let extension = json!({
        "extends": "keeper", "scripts": ["rules/luck.rhai"], "inputs": { "luck": { "label": "Luck", "defaultValue": 1 } },
    });
    let files = with(
        Files::new(),
        "rulekeeper.json",
        json!({ "name": "lucky", "uses": ["keeper"] }),
    );
    let files = with(
        with(files, "frameworks/luck.json", extension),
        "rules/luck.rhai",
        "fn fate(self) { self.luck + self.wit }",
    );
    let folder = Folder::new(files.clone());
    let sources = Sources::from_folder(folder.path(""), &Default::default()).unwrap();
    let index = rulekeeper::editor::Index::new(&loader().analyse(&sources));
    let rename = |marked| {
        index.rename(
            &cursor_in(&index, &files, "rules/luck.rhai", marked),
            "zeal",
            &loader(),
        )
    };
    assert_has(
        rename("self.w§it").unwrap_err(),
        "belongs to the layer `keeper`",
    );

    folder.ok(
        "new keeper --set name=A --set might=3 --set wit=2 --set grace=5 --set luck=7 --out w.json",
    );
    for (path, text) in applied(files.clone(), &rename("self.lu§ck").unwrap()) {
        folder.write(&path, text);
    }
    assert_eq!(folder.ok("eval w.json self.zeal"), "7\n");
}
