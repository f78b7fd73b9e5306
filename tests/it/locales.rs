//! Languages change what people read, and nothing else.

use std::collections::BTreeMap;

use proptest::prelude::*;
use rstest::rstest;
use rulekeeper::{Command, Project, Sources, Suite, World};
use serde_json::{Value as Json, json};

use crate::stacks::*;
use crate::support::*;

fn keeper() -> Project {
    sound(&Sources::shipped("keeper").unwrap())
}

fn german() -> Project {
    keeper().in_language("de").unwrap()
}

#[test]
fn keeper_is_translated_in_full() {
    let update = keeper().update_locale("de").unwrap();
    assert_eq!(
        [update.missing, update.outdated, update.unused],
        [[""; 0]; 3]
    );
    assert!(keeper().check_languages().is_empty());
}

#[test]
fn views_have_the_words_and_the_same_values() {
    let (mut world, keeper) = ansa(&german(), json!({ "name": "Guard" }));
    world
        .act(&keeper, "wear", [("charm", "oilskin".into())])
        .unwrap();
    world.act(&keeper, "brace", []).unwrap();
    let view = json!(world.view(None).unwrap());
    assert_eq!(view["sheet"]["name"], "Guard");
    assert_eq!(
        view["sheet"]["lists"]["worn"],
        json!([{ "id": "oilskin", "name": "Ölzeug" }])
    );
    assert_eq!(
        [
            &view["sheet"]["values"]["method"],
            &view["sheet"]["texts"]["pointBuy"]
        ],
        ["pointBuy", "Punktekauf"]
    );
    assert_eq!(
        view["journal"][1]["lines"],
        json!(["Abwehr +2 durch Gewappnet"])
    );
    let framework = json!(german().framework("keeper").unwrap());
    assert_eq!(
        [&framework["name"], &framework["fieldLabels"]["oil"]],
        ["Leuchtturmwärter", "Öl"]
    );
    assert_has(world.explain(&keeper, "guard").unwrap(), "Ölzeug = 3");
    assert_eq!(
        world.act(&keeper, "brace", []).unwrap_err().diagnostics()[0].message,
        "Guard ist schon gewappnet"
    );
}

#[rstest]
#[case(json!({ "action": "train", "parameters": { "trait": "wit" } }), "Verstand kann nicht über 8 steigen")]
#[case(json!({ "action": "wear", "choose": { "charm": "iron-ring" } }), "Getragen hat schon einen Eintrag mit Name „Eisenring“")]
#[case(json!({ "action": "hurt", "parameters": { "amount": 0 } }), "`amount` muss mindestens 1 sein, nicht 0")]
#[case(json!({ "action": "hurt" }), "`amount` braucht einen Wert")]
#[case(json!({ "action": "remove", "choose": { "charm": "oilskin" } }), "steht nicht in der Liste")]
#[case(json!({ "edit": { "might": 6 } }), "die Verteilung für `traits` stimmt nicht: 13 von 8 Punkten sind ausgegeben")]
fn a_refusal_of_a_script_or_the_engine_is_translated(#[case] step: Json, #[case] words: &str) {
    let (mut world, _) = ansa(&german(), json!({}));
    let command: Command =
        Command::decode(&rulekeeper::JsonLocation::parse("step", step.to_string()).unwrap())
            .unwrap();
    let error = (0..9).find_map(|_| world.execute(&command).err()).unwrap();
    assert_has(error, words);
}

#[test]
fn explanations_and_the_warning_of_an_edit_are_translated_whole() {
    let (mut world, keeper) = ansa(&german(), json!({}));
    world
        .act(&keeper, "wear", [("charm", "storm-lantern".into())])
        .unwrap();
    let reason = world.explain(&keeper, "mod_light").unwrap().reason;
    assert_eq!(
        reason,
        "Modifikator: der größte Beitrag ist 5; gilt, wenn: die Lampe hat Öl"
    );
    world
        .act(&keeper, "train", [("trait", "might".into())])
        .unwrap();
    assert_has(
        &world.edit(&keeper, [("might", 1.into())]).unwrap()[0],
        "`might` bleibt 4",
    );
}

#[test]
fn only_a_derived_name_of_a_row_is_translated_and_a_number_is_no_word() {
    let locale = json!({
        "catalogues.weapon.rows.Dagger": "Dolch",
        "catalogues.progression.columns.at_2": "zwei",
        "rules/srd5/character.rhai:MULTICLASS": "{needs} [{scores}]",
    });
    let files = layer(
        "de",
        &["srd5"],
        with(Files::new(), "locales/de.json", locale),
    );
    let mut world = World::new(
        &sound(&stacked(files, &[]).unwrap())
            .in_language("de")
            .unwrap(),
        1,
    );
    let hero = world.create("srd5", values(&ilse_inputs())).unwrap();
    let rows = [
        ("attacks", ("weapon", "dagger".into())),
        ("inventory", ("name", "Dagger".into())),
    ];
    let rows = rows.map(|(list, column)| world.add_row(&hero, list, [column]).unwrap());
    assert_eq!(rows.map(|row| world.name(&row)), ["Dolch", "Dagger"]);

    let level = |class: &str| {
        rulekeeper::Plan::level_up([("class", class.into()), ("hp", "average".into())])
    };
    world.build(&hero, &level("fighter")).unwrap();
    assert_has(
        world.build(&hero, &level("wizard")).unwrap_err(),
        "Stufe 2: a Wizard needs 13 in int to multiclass [int is 8]",
    );
}

#[test]
fn scenarios_expect_the_original_in_any_language() {
    assert!(Suite::load(&german()).run(&Default::default()).is_success());
}

fn step() -> impl Strategy<Value = Command> {
    let charm = prop::sample::select(vec![
        "iron-ring",
        "pearl-ring",
        "oilskin",
        "anchor-chain",
        "charm-1",
    ]);
    prop_oneof![
        (prop::sample::select(vec!["wear", "remove", "burn"]), charm)
            .prop_map(|(action, id)| Command::act(action, [("charm", id.into())])),
        prop::sample::select(vec!["brace", "rest"]).prop_map(|action| Command::act(action, [])),
        (0..9_i64).prop_map(|amount| Command::act("hurt", [("amount", amount.into())])),
        Just(Command::act("carve", [("name", "Iron Ring".into())])),
        Just(Command::undo()),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_same_play_gives_the_same_refusals_and_the_same_file(steps in prop::collection::vec(step(), 0..30)) {
        let [original, translated] = [keeper(), german()].map(|project| {
            let (mut world, _) = ansa(&project, json!({}));
            let refusal = |step| world.execute(step).err().map(|error| error.diagnostics()[0].code.clone());
            let refusals: Vec<_> = steps.iter().map(refusal).collect();
            world.view(None).unwrap();
            (refusals, world.save_with_values().unwrap())
        });
        prop_assert_eq!(original, translated);
    }
}

fn talking_hero(locale: Json) -> Files {
    let script = r#"
        fn go(self) {
            say(`${self.level} {gems} for ` + element.name(element.find("gem", "ruby")) + "!");
            say(text.render("rules/cheer.text", #{ who: "Old Tom", n: 3, mood: "glad" }));
            say("untranslated");
        }"#;
    let files = with(
        hero_files(json!({}), script),
        "rules/cheer.text",
        "(Hail|Ho), {who}: {n, plural, one {a gull} other {# gulls}}{mood, select, glad {!} other {.}}",
    );
    let files = with(
        files,
        "rules/jubel.text",
        "{n, plural, one {Eine Möwe} other {# Möwen}} für {who}{mood, select, glad {, hurra} other {}}",
    );
    with(files, "locales/de.json", pretty(locale))
}

#[test]
fn what_was_said_reads_in_the_language_also_from_a_saved_file() {
    let locale = json!({
        "gem.content.ruby": "Rubin",
        "rules/hero.rhai:say.go": "Für {value}: {level} {{Steine}}",
        "rules/cheer.text": "rules/jubel.text",
    });
    let project = load(talking_hero(locale));
    let (mut world, hero) = start(&project);
    world.act(&hero, "go", []).unwrap();
    let mut world = World::load(
        &project.in_language("de").unwrap(),
        "a.json",
        world.save().unwrap(),
    )
    .unwrap();
    assert_eq!(
        world.entry_view(0).unwrap().entry.said,
        [
            "Für Rubin: 3 {Steine}",
            "3 Möwen für Old Tom, hurra",
            "untranslated"
        ]
    );
    assert_eq!(world.journal()[0].said[0], "3 {gems} for ruby!");

    let values = BTreeMap::from(
        [("who", "Kim"), ("n", "1"), ("mood", "")]
            .map(|(key, value)| (key.to_owned(), value.into())),
    );
    assert_eq!(
        world.render("rules/cheer", None, &values, 0).unwrap(),
        "Eine Möwe für Kim"
    );
    assert!(
        !project
            .update_locale("de")
            .unwrap()
            .missing
            .contains(&"rules/jubel.text".to_owned())
    );
}

#[rstest]
#[case(json!({ "hero.name": 3 }), "json.type", true)]
#[case(json!({ "hero.name": { "txt": "Held", "text": "" } }), "json.unknown-key", true)]
#[case(json!({ "rules/hero.rhai:say.go": "{levl}" }), "locale.gap", true)]
#[case(json!({ "rules/cheer.text": "rules/jubl.text" }), "file.missing", true)]
#[case(json!({ "hero.nam": "Held" }), "locale.unused", false)]
#[case(json!({ "hero.name": { "original": "Champion", "text": "Held" } }), "locale.outdated", false)]
fn a_mistake_stops_its_language_at_most(
    #[case] locale: Json,
    #[case] code: &str,
    #[case] is_error: bool,
) {
    let project = load(talking_hero(locale));
    let found = project.check_languages();
    assert_eq!((codes(&found), found[0].is_error()), (vec![code], is_error));
    assert_eq!(found[0].place.as_ref().unwrap().file(), "locales/de.json");
    let name = project
        .in_language("de")
        .map(|project| project.framework("hero").unwrap().name);
    assert_eq!(name.ok(), (!is_error).then(|| "Hero".to_owned()));
}

#[test]
fn a_message_that_is_all_worked_out_is_translated_by_its_code() {
    let files = hero_files(
        json!({}),
        r#"fn go(self) { let reason = "why"; refuse("NO", reason); }"#,
    );
    let project = load(with(
        files,
        "locales/de.json",
        json!({ "rules/hero.rhai:NO": "Grund: {reason}" }),
    ));
    let (mut world, hero) = start(&project.in_language("de").unwrap());
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().diagnostics()[0].message,
        "Grund: why"
    );
}

#[test]
fn the_locales_of_another_program_are_left_alone() {
    let files = with(
        hero_files(json!({}), ""),
        "locales/de.json",
        r#"{ "menu": { "open": "Öffnen" } }"#,
    );
    let folder = Folder::new(with(files, "locales/en/translation.json", "not JSON"));
    folder.ok("check --deny-warnings");
    assert_has(folder.run("locale de").err, "locale.foreign");
}

#[test]
fn a_higher_layer_and_a_region_go_first_and_the_rest_falls_back() {
    let files = with(
        Files::new(),
        "locales/de.json",
        json!({ "keeper.name": "Wärterin", "charm.name": "Amulett" }),
    );
    let lower = layer(
        "a",
        &["keeper"],
        with(
            Files::new(),
            "locales/de_AT.json",
            json!({ "charm.name": "Anhängsel" }),
        ),
    );
    let project = sound(&stacked(layer("top", &["../a"], files), &[("a", lower)]).unwrap());
    assert_eq!(project.languages(), ["de", "de-AT"]);
    let names = |language| {
        let project = project.in_language(language).unwrap();
        let keeper = project.framework("keeper").unwrap();
        [
            keeper.name.clone(),
            project.framework("charm").unwrap().name,
            keeper.input("wit").unwrap().label.clone(),
        ]
    };
    assert_eq!(names("de-CH"), ["Wärterin", "Amulett", "Verstand"]);
    assert_eq!(names("de-AT"), ["Wärterin", "Anhängsel", "Verstand"]);
}

#[test]
fn an_addon_that_rewords_a_label_outdates_the_translation_beneath_in_silence() {
    let project = sound(&over_keeper(
        json!({ "change": [{ "at": "inputs.wit.label", "set": "Cunning" }] }),
        "",
    ));
    assert!(project.check_languages().is_empty());
    let keeper = project
        .in_language("de")
        .unwrap()
        .framework("keeper")
        .unwrap();
    assert_eq!(keeper.input("wit").unwrap().label, "Cunning");
    assert_eq!(
        project.update_locale("de").unwrap().missing,
        ["keeper.inputs.wit"]
    );
}

#[test]
fn the_command_keeps_a_file_up_to_date_and_loses_nothing() {
    let folder = Folder::new(hero_files(json!({}), ""));
    let (_, first) = folder.json("locale fr");
    assert_eq!(first["translated"], 0);
    let mut text = folder
        .read("locales/fr.json")
        .replacen("{\n", "{\n  // Vouvoiement.\n", 1);
    for (original, french) in [("Hero", "Héros"), ("Level", "Niveau"), ("ruby", "rubis")] {
        text = text.replace(
            &format!(r#""{original}", "text": """#),
            &format!(r#""{original}", "text": "{french}""#),
        );
    }
    folder.write("locales/fr.json", text.replace('\n', "\r\n"));
    assert_has(folder.ok("locale fr"), "Kept locales/fr.json: 3 translated");

    let changes =
        json!({ "name": "Champion", "inputs": { "level": null, "rank": { "label": "Level" } } });
    for (path, text) in hero_files(changes, "") {
        folder.write(&path, text.replace("ruby", "opal"));
    }
    let (_, second) = folder.json("locale FR");
    assert_eq!(
        [
            &second["translated"],
            &second["outdated"],
            &second["unused"]
        ],
        [
            &json!(1),
            &json!(["hero.name"]),
            &json!(["gem.content.ruby"])
        ]
    );
    let text = folder.read("locales/fr.json");
    assert_has(&text, "// Vouvoiement.\r\n");
    assert_has(
        &text,
        r#""hero.inputs.rank": { "original": "Level", "text": "Niveau" }"#,
    );
    assert_has(
        &text,
        r#"{ "original": "Champion", "text": "Héros", "outdated": "Hero" }"#,
    );
    assert_has(&text, "rubis");

    folder.write(
        "locales/fr.json",
        text.replace(r#", "outdated": "Hero""#, ""),
    );
    assert_eq!(folder.json("locale fr").1["outdated"], json!([]));
}

#[test]
fn two_messages_that_change_places_keep_their_translations() {
    let hero = |first, second| {
        hero_files(
            json!({}),
            &format!(r#"fn go(self) {{ refuse("NO", "{first}"); refuse("NO", "{second}"); }}"#),
        )
    };
    let locale = json!({
        "rules/hero.rhai:NO": { "original": "a", "text": "A" },
        "rules/hero.rhai:NO.2": { "original": "b", "text": "B" },
    });
    let update = load(with(hero("b", "a"), "locales/de.json", locale))
        .update_locale("de")
        .unwrap();
    let file: Json = serde_json::from_slice(&update.contents).unwrap();
    assert_eq!(
        file["rules/hero.rhai:NO"],
        json!({ "original": "b", "text": "B" })
    );
    assert_eq!(
        file["rules/hero.rhai:NO.2"],
        json!({ "original": "a", "text": "A" })
    );
}

#[test]
fn keeper_plays_in_german_in_the_terminal() {
    let folder = Folder::new(Files::new());
    folder.ok("init .");
    assert_has(folder.ok("locale de"), "Kept locales/de.json");
    assert_eq!(
        folder.ok(&format!("{NEW_ANSA} --out a.json --locale de")),
        "keeper-1 ist in a.json gespeichert\n"
    );
    assert_has(
        folder.ok("act a.json wear --choose charm=oilskin --locale de"),
        "Talisman anlegen\n  Getragen: Ölzeug kommt hinzu",
    );
    let sheet = folder.ok("show a.json --locale de_DE.UTF-8");
    for words in [
        "keeper-1 (Leuchtturmwärter)",
        "Abwehr (guard)",
        "Getragen (worn)  Ölzeug",
        "Aktionen",
        "nein",
    ] {
        assert_has(&sheet, words);
    }
    assert_has(
        folder
            .run("act a.json burn --choose charm=oilskin --locale de")
            .err,
        "abgelehnt[NOT_WOOD]: nur ein geschnitzter",
    );
    assert_eq!(
        folder.json("show a.json --locale de"),
        folder.json("show a.json")
    );
}

#[rstest]
#[case("fr", 0, "warning[locale.missing]")]
#[case("german", 1, "error[locale.tag]")]
fn a_language_that_is_not_there_is_named(
    #[case] language: &str,
    #[case] status: i32,
    #[case] words: &str,
) {
    let run =
        Folder::new(shipped("keeper")).run(&format!("{NEW_ANSA} --out a.json --locale {language}"));
    assert_eq!(run.status, status);
    assert_has(run.err, words);
}

#[test]
fn the_terminals_phrases_are_those_of_its_table() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let source: String = files_under(&repository().join("src/terminal"))
        .into_iter()
        .map(read)
        .collect();
    let table: BTreeMap<String, String> = serde_json::from_str(&read(
        repository().join("src/engine/language/de/terminal.json"),
    ))
    .unwrap();
    let source: String = source
        .split("(\n")
        .map(str::trim_start)
        .collect::<Vec<_>>()
        .join("(");
    let calls = ["phrases.get(\"", ".fill(\"", "console.say(\""]
        .into_iter()
        .flat_map(|call| source.split(call).skip(1));
    let used: std::collections::BTreeSet<&str> =
        calls.filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(used, table.keys().map(String::as_str).collect());
}

/// The engine's messages are matched by their wording, so rewording one must not go unnoticed. The longest
/// text between a pattern's gaps is looked for, unless the engine puts that together from parts.
#[test]
fn the_engine_still_words_its_messages_as_the_table_has_them() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let mut files = files_under(&repository().join("src/engine"));
    files.retain(|path| path.extension().unwrap() == "rs");
    let source: String = files.into_iter().map(read).collect();
    let tables: BTreeMap<String, BTreeMap<String, String>> = serde_json::from_str(&read(
        repository().join("src/engine/language/de/engine.json"),
    ))
    .unwrap();
    let mut unknown = Vec::new();
    for pattern in tables.values().flat_map(BTreeMap::keys) {
        let own_texts = pattern
            .split('{')
            .map(|part| part.rsplit('}').next().unwrap());
        let longest = own_texts.max_by_key(|text| text.len()).unwrap();
        if !source.contains(longest.trim_matches(['`', '"', ' '])) {
            unknown.push(pattern.as_str());
        }
    }
    let put_together = [
        "modifier: ",
        "pool by budget",
        "{reason}, suppressed by",
        "{reason}, conditional",
        "`{key}` must be ",
        "the slot does not offer it, only",
        "the slot has room for 1",
    ];
    unknown.retain(|pattern| !put_together.iter().any(|start| pattern.starts_with(start)));
    assert_eq!(unknown, [""; 0]);
}

#[test]
fn names_are_translated_in_a_sentence_that_is_not() {
    let french =
        json!({ "charm.content.iron-ring": "Anneau de fer", "keeper.lists.worn": "Porté" });
    let files = layer(
        "fr",
        &["keeper"],
        with(Files::new(), "locales/fr.json", french),
    );
    let project = sound(&stacked(files, &[]).unwrap())
        .in_language("fr")
        .unwrap();
    let (mut world, keeper) = ansa(&project, json!({}));
    world
        .act(&keeper, "wear", [("charm", "iron-ring".into())])
        .unwrap();
    assert_eq!(
        world.entry_view(0).unwrap().lines,
        ["Porté gains Anneau de fer"]
    );
}

#[test]
fn an_explanation_keeps_a_name_that_a_player_has_typed() {
    let (mut world, keeper) = ansa(&german(), json!({}));
    world
        .act(&keeper, "carve", [("name", "Light".into())])
        .unwrap();
    assert_eq!(
        world.explain(&keeper, "mod_guard").unwrap().parts[0].name,
        "Light"
    );
}
