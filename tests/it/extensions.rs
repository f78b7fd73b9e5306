//! A file that `extends` a framework: what it adds, what it changes, and where its mistakes show.

use rstest::rstest;
use rulekeeper::{Project, World};
use serde_json::{Value as Json, json};

use crate::stacks::*;
use crate::support::*;

fn change(changes: Json) -> Json {
    json!({ "change": changes })
}

#[test]
fn maps_and_lists_are_added_to() {
    let keys = json!({
        "inputs": luck_input(),
        "modifiers": { "mod_luck": { "label": "Fortune" } },
        "effects": [{ "modifier": "mod_luck", "amount": 5 }],
        "lists": { "pocket": { "of": "charm" } },
        "rows": { "notes": { "columns": { "text": { "label": "Text" } } } },
        "actions": { "pocket": { "choose": { "charm": { "of": "charm" } } } },
        "invariants": ["luck_is_known"],
        "combat": { "health": "hp" },
    });
    let script = r#"fn pocket(self, args) { list.add(self, "pocket", args.charm); } fn luck_is_known(self) { self.luck >= 0 }"#;
    let (mut world, keeper) = ansa(&sound(&over_keeper(keys, script)), json!({}));
    world
        .act(&keeper, "pocket", [("charm", "oilskin".into())])
        .unwrap();
    world
        .add_row(&keeper, "notes", [("text", "Fog".into())])
        .unwrap();
    let fields = ["luck", "mod_luck", "pocket", "guard"].map(|key| get(&mut world, &keeper, key));
    assert_eq!(fields, [json!(2), json!(5), json!(["oilskin"]), json!(10)]);
    assert_eq!(world.combatants().unwrap().len(), 1);
}

#[test]
fn a_framework_of_the_same_project_is_extended_whatever_the_order_of_the_files() {
    let extension = json!({ "extends": "hero", "inputs": luck_input() });
    let (mut world, hero) = start(&load(with(
        hero_files(json!({}), ""),
        "frameworks/a.json",
        extension,
    )));
    assert_eq!(get(&mut world, &hero, "luck"), 2);
}

#[test]
fn grants_and_the_decisions_of_a_level_are_added_to() {
    let keys = json!({
        "extends": "srd5",
        "grants": { "proficiency": ["dagger"], "feature": ["evasion"] },
        "levels": { "parameters": { "mood": { "label": "Mood", "defaultValue": "calm" } } },
    });
    let project = sound(&stacked(addon("a", &["srd5"], keys, ""), &[]).unwrap());
    assert_eq!(
        project
            .framework("srd5")
            .unwrap()
            .levels
            .unwrap()
            .parameters
            .len(),
        2
    );
    let mut world = World::new(&project, 1);
    let hero = world.create("srd5", values(&ilse_inputs())).unwrap();
    assert_eq!(
        get(&mut world, &hero, "proficiencies"),
        json!(["unarmed-strike", "dagger"])
    );
    assert_eq!(get(&mut world, &hero, "features"), json!(["evasion"]));
}

#[rstest]
#[case(json!({ "inputs": { "wit": { "label": "Brains" } } }), r#""wit""#, r#""at": "inputs.wit""#)]
#[case(json!({ "actions": { "rest": {} } }), r#""rest""#, r#""at": "actions.rest""#)]
#[case(json!({ "extends": "charm", "content": [{ "id": "oilskin" }] }), r#""oilskin""#, r#""at": "content.oilskin""#)]
#[case(json!({ "frames": [{ "id": "sheet", "source": "x" }] }), r#""sheet""#, "sections")]
fn a_name_that_is_there_shows_both_places_and_the_way_out(
    #[case] keys: Json,
    #[case] line: &str,
    #[case] hint: &str,
) {
    let finding = assert_own_mistake(&over_keeper(keys, ""), "extension.repeated", line);
    assert_eq!(finding.related[0].1.layer().unwrap().name(), "keeper");
    assert_has(&finding.hints[0], hint);
}

fn input_of(project: &Project, key: &str) -> Json {
    json!(project.framework("keeper").unwrap().input(key))
}

#[test]
fn set_replaces_or_adds_and_add_appends() {
    let project = sound(&over_keeper(
        change(json!([
            { "at": "inputs.max_hp.max", "set": 40 },
            { "at": ["inputs", "lore", "max"], "set": 3 },
            { "at": "inputs.wit.max", "set": null },
            { "at": "inputs.luck", "set": { "label": "Luck", "options": ["good"], "defaultValue": "good" } },
            { "at": "inputs.luck.options", "add": ["bad", "none"] },
            { "at": "inputs.luck.options.bad", "remove": true },
            { "at": "lists.worn.caps.0.max", "set": 2 },
        ])),
        "",
    ));
    assert_eq!(
        ["max_hp", "lore", "wit"].map(|key| input_of(&project, key)["max"].clone()),
        [json!(40), json!(3), Json::Null]
    );
    assert_eq!(
        input_of(&project, "luck")["options"],
        json!(["good", "none"])
    );
    let (mut world, keeper) = ansa(&project, json!({}));
    for ring in ["iron-ring", "pearl-ring"] {
        world
            .act(&keeper, "wear", [("charm", ring.into())])
            .unwrap();
    }
}

#[test]
fn an_action_that_is_set_anew_keeps_its_function() {
    let project = sound(&over_keeper(
        change(json!([{ "at": "actions.rest", "set": { "label": "Doze" } }])),
        "",
    ));
    let (mut world, keeper) = ansa(&project, json!({}));
    world.act(&keeper, "rest", []).unwrap();
    assert_eq!(get(&mut world, &keeper, "oil"), 1);
}

#[test]
fn a_path_goes_through_content_by_id() {
    let keys = json!({ "extends": "charm", "change": [
        { "at": "content.oilskin.parameters.boon_amount", "set": 1 },
        { "at": "content.iron-ring", "remove": true },
        { "at": "content.shell", "set": { "id": "shell", "parameters": { "name": "Shell" } } },
    ] });
    let (mut world, keeper) = ansa(&sound(&over_keeper(keys, "")), json!({}));
    assert!(world.find("charm", "iron-ring").is_none() && world.find("charm", "shell").is_some());
    world
        .act(&keeper, "wear", [("charm", "oilskin".into())])
        .unwrap();
    assert_eq!(get(&mut world, &keeper, "guard"), 11);
}

#[test]
fn a_removed_action_leaves_the_sheet_and_its_function_lies_idle() {
    let project = sound(&over_keeper(
        change(json!([{ "at": "actions.brace", "remove": true }])),
        "",
    ));
    let view = json!(project.framework("keeper").unwrap()).to_string();
    assert!(!view.contains("brace") && view.contains("hurt"));
    let (mut world, keeper) = ansa(&project, json!({}));
    assert!(world.act(&keeper, "brace", []).is_err() && world.get(&keeper, "brace").is_err());
}

#[rstest]
#[case(change(json!([{ "at": "inputs.max_ph.max", "set": 1 }])), "change.path", "max_ph", "did you mean `max_hp`?")]
#[case(change(json!([{ "at": "inputs.wit.options", "add": [1] }])), "change.path", "wit.options", "`set` makes a new one")]
#[case(change(json!([{ "at": "inputs.wit", "add": [1] }])), "change.path", "inputs.wit", "is none")]
#[case(change(json!([{ "at": "inputs.wit.max.x", "set": 1 }])), "change.path", "max.x", "leads nowhere")]
#[case(change(json!([{ "at": "content.gnome", "remove": true }])), "change.path", "gnome", "`keeper` has no `content`")]
#[case(change(json!([{ "at": "lists.worn.caps.2", "remove": true }])), "change.path", "caps.2", "leads nowhere")]
#[case(change(json!([{ "at": "name" }])), "change.declaration", "{", "one of")]
#[case(change(json!([{ "at": "name", "set": "x", "remove": true }])), "change.declaration", "{", "one of")]
#[case(change(json!([{ "at": "name", "remove": false }])), "change.declaration", "false", "always")]
#[case(change(json!([{ "at": "", "set": 1 }])), "change.declaration", r#""at""#, "a path")]
#[case(change(json!([{ "at": "id", "set": "x" }])), "change.declaration", r#""id""#, "saved worlds")]
#[case(change(json!([{ "at": "scripts", "add": "x" }])), "json.type", r#""add""#, "a list")]
#[case(change(json!([{ "at": "inputs.wit.max", "set": "8" }])), "input.declaration", r#""set""#, "must be a number")]
#[case(json!({ "extends": "kepper" }), "reference.framework", "kepper", "did you mean `keeper`?")]
#[case(json!({ "extends": "keeper.notes" }), "reference.list", "notes", "no row list")]
#[case(json!({ "id": "x" }), "extension.declaration", r#""id""#, "either")]
#[case(json!({ "name": "x" }), "extension.declaration", r#""name""#, r#""at": "name""#)]
#[case(json!({ "overides": [] }), "json.unknown-key", "overides", "did you mean `overrides`?")]
#[case(json!({ "inputs": [] }), "json.type", "inputs", "an object")]
#[case(json!({ "inputs": { "luck": {} } }), "json.missing-key", "luck", "`label`")]
#[case(json!({ "lists": { "wit": { "of": "charm" } } }), "field.repeated", "wit", "already")]
#[case(json!({ "actions": { "pray": {} } }), "action.function", "pray", "names no `scripts`")]
#[case(json!({ "sections": [{ "frame": "shet", "source": "layouts/keeper/card.json" }] }), "reference.frame", "shet", "did you mean `sheet`?")]
#[case(json!({ "sections": [{ "frame": "sheet", "source": "layouts/x.json" }] }), "file.missing", "x.json", "no file")]
#[case(json!({ "catalogues": { "tides": { "rows": [] } } }), "reference.catalogue", "tides", "needs `columns`")]
fn a_mistake_is_found_at_its_own_line(
    #[case] keys: Json,
    #[case] code: &str,
    #[case] line: &str,
    #[case] words: &str,
) {
    assert_has(
        assert_own_mistake(&over_keeper(keys, ""), code, line),
        words,
    );
}

/// Each stands between two harmless changes, so that the search has to find it.
#[rstest]
#[case("keeper", json!({ "at": "inputs.night_watch", "remove": true }))]
#[case("keeper", json!({ "at": "inputs.wit", "remove": true }))]
#[case("keeper", json!({ "at": "inputs.max_hp.max", "set": 5 }))]
#[case("keeper", json!({ "at": "lists.worn", "remove": true }))]
#[case("keeper", json!({ "at": "modifiers.mod_guard.each.max", "set": 1 }))]
#[case("keeper", json!({ "at": "modifiers.mod_light.label", "set": "Glow" }))]
#[case("keeper", json!({ "at": "actions.hurt.parameters", "remove": true }))]
#[case("keeper", json!({ "at": "constructor", "remove": true }))]
#[case("keeper", json!({ "at": "inputs.wit.label", "remove": true }))]
#[case("charm", json!({ "at": "inputs.slot.options.Ring", "remove": true }))]
fn a_change_that_breaks_the_game_is_blamed_for_it(#[case] framework: &str, #[case] harmful: Json) {
    let harmless = json!({ "at": "description", "set": "Changed" });
    let keys = json!({ "extends": framework, "change": [harmless, harmful, harmless] });
    let mut found = found_in(&over_keeper(keys, ""));
    found.retain(|finding| finding.is_error());
    assert!(!found.is_empty());
    for finding in &found {
        let place = finding.place.as_ref().unwrap();
        assert!(place.layer().is_none(), "{found:#?}");
        assert_has(place.excerpt().0, harmful["at"].as_str().unwrap());
        assert_eq!(finding.related[0].1.layer().unwrap().name(), "keeper");
        assert_eq!(json!(finding)["path"], json!(["change", 1, "at"]));
    }
}

#[test]
fn among_several_addons_the_one_that_breaks_another_is_blamed_and_a_games_own_mistake_is_not_moved()
{
    let lucky = addon(
        "a",
        &["keeper"],
        json!({ "inputs": luck_input() }),
        "fn odds(self) { self.luck + self.typo }",
    );
    let breaking = addon(
        "b",
        &["../a"],
        change(json!([{ "at": "inputs.luck", "remove": true }])),
        "",
    );
    let top = addon(
        "top",
        &["../b"],
        change(json!([{ "at": "name", "set": "Warden" }])),
        "",
    );
    let found = found_in(&stacked(top, &[("a", lucky), ("b", breaking)]).unwrap());
    let places: Vec<String> = found
        .iter()
        .map(|finding| finding.place.as_ref().unwrap().to_string())
        .collect();
    assert_eq!(
        places,
        ["[b] frameworks/b.json:5:13", "[a] rules/a.rhai:1:34"]
    );
}

#[test]
fn the_path_of_a_finding_leads_through_its_own_file() {
    let keys =
        json!({ "extends": "charm", "content": [{ "id": "shell", "parameters": { "name": 3 } }] });
    let finding = assert_own_mistake(&over_keeper(keys, ""), "input.type", "name");
    assert_eq!(
        json!(finding)["path"],
        json!(["content", 0, "parameters", "name"])
    );
}

fn setting(name: &'static str, uses: &[&str], path: &str, value: Json) -> (&'static str, Files) {
    (
        name,
        addon(
            name,
            uses,
            change(json!([{ "at": path, "set": value }])),
            "",
        ),
    )
}

#[rstest]
#[case::strangers(&["keeper"], "inputs.max_hp.max", json!(50), json!([]), true)]
#[case::one_sets_all_around_it(&["keeper"], "inputs.max_hp", json!({ "label": "HP", "max": 50 }), json!([]), true)]
#[case::one_builds_on_the_other(&["../a"], "inputs.max_hp.max", json!(50), json!([]), false)]
#[case::the_project_settles_it(&["keeper"], "inputs.max_hp.max", json!(1), json!([{ "at": "inputs.max_hp.max", "set": 50 }]), false)]
fn two_layers_that_set_one_place(
    #[case] uses: &[&str],
    #[case] path: &str,
    #[case] value: Json,
    #[case] own: Json,
    #[case] warns: bool,
) {
    let folders = [
        setting("a", &["keeper"], "inputs.max_hp.max", json!(40)),
        setting("b", uses, path, value),
    ];
    let project = Project::load(
        &stacked(addon("top", &["../a", "../b"], change(own), ""), &folders).unwrap(),
    )
    .unwrap();
    assert_eq!(input_of(&project, "max_hp")["max"], 50);
    assert_eq!(
        codes(project.warnings()),
        if warns {
            vec!["layer.conflict"]
        } else {
            vec![]
        }
    );
    for warning in project.warnings() {
        assert_has(warning, "`a` and `b` know nothing of each other");
    }
}

fn weapons(keys: Json, csv: &str) -> rulekeeper::Sources {
    let mut extension = json!({ "extends": "srd5" });
    merge(&mut extension, keys);
    stacked(
        with(
            addon("a", &["srd5"], extension, ""),
            "catalogues/a.csv",
            csv,
        ),
        &[],
    )
    .unwrap()
}

fn harpoon() -> Json {
    json!({ "id": "harpoon", "name": "Harpoon", "category": "martial", "kind": "melee", "type": "piercing" })
}

#[test]
fn a_catalogue_gains_rows_and_has_them_changed() {
    let mut hook = harpoon();
    hook["id"] = "hook".into();
    let keys = json!({
        "catalogues": { "weapon": { "source": "catalogues/a.csv" } },
        "change": [
            { "at": "catalogues.weapon.rows", "add": [harpoon()] },
            { "at": "catalogues.weapon.rows.club.die", "set": 6 },
            { "at": "catalogues.weapon.rows.dagger.range", "remove": true },
            { "at": "catalogues.weapon.rows.net", "remove": true },
            { "at": "catalogues.weapon.rows.whip", "set": hook },
        ],
    });
    let project = sound(&weapons(
        keys,
        "id;name;category;kind;type;weight\noar;Oar;simple;melee;bludgeoning;2,5\n",
    ));
    let row = |key: &str| {
        project
            .catalogue("weapon", Some(&key.into()))
            .map(|view| json!(view.rows[0]))
    };
    assert_eq!(
        [
            &row("oar").unwrap()["weight"],
            &row("club").unwrap()["die"],
            &row("dagger").unwrap()["range"]
        ],
        [&json!(2.5), &json!(6), &json!("")]
    );
    assert_eq!(
        ["harpoon", "hook", "net", "whip"].map(|key| row(key).is_ok()),
        [true, true, false, false]
    );
    let attacks = project.framework("srd5.attacks").unwrap();
    assert!(
        attacks
            .input("weapon")
            .unwrap()
            .accept(&"harpoon".into())
            .is_ok()
    );
}

#[rstest]
#[case(json!({ "catalogues": { "weapon": { "source": "catalogues/a.csv" } } }), "catalogue.repeated-key", "club,")]
#[case(json!({ "catalogues": { "weapon": { "rows": [harpoon()], "key": "id" } } }), "json.unknown-key", "key")]
#[case(json!({ "catalogues": { "weapon": {} } }), "catalogue.declaration", "weapon")]
#[case(change(json!([{ "at": "catalogues.weapon.rows.clb.die", "set": 6 }])), "change.path", "clb")]
#[case(change(json!([{ "at": "catalogues.weapon.rows.club.dye", "set": 6 }])), "change.path", "dye")]
#[case(change(json!([{ "at": "catalogues.weapon.rows.club.die", "set": "six" }])), "input.type", "six")]
fn a_mistake_in_rows_is_the_addons(#[case] keys: Json, #[case] code: &str, #[case] line: &str) {
    assert_own_mistake(
        &weapons(
            keys,
            "id,name,category,kind,type\nclub,Club,simple,melee,piercing\n",
        ),
        code,
        line,
    );
}

#[rstest]
#[case(Json::Null, ["Traits", "Health", "Lamp", "Charms", "Luck"])]
#[case(json!("Health"), ["Traits", "Health", "Luck", "Lamp", "Charms"])]
fn a_frame_gains_a_section(#[case] after: Json, #[case] expected: [&str; 5]) {
    let keys = json!({ "inputs": luck_input(), "sections": [{ "frame": "sheet", "source": "layouts/luck.json", "after": after }] });
    let section = json!({ "type": "section", "label": "Luck", "children": [{ "type": "field", "key": "luck" }] });
    let files = with(
        addon("luck", &["keeper"], keys, ""),
        "layouts/luck.json",
        section,
    );
    let frame = sound(&stacked(files, &[]).unwrap())
        .framework("keeper")
        .unwrap()
        .frames
        .remove(0);
    let labels: Vec<String> = frame
        .layout
        .unwrap()
        .children
        .into_iter()
        .filter_map(|part| part.label)
        .collect();
    assert_eq!(labels, expected);
}
