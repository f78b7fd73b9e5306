//! Saved worlds: every released format opens, and no command damages one.

use rstest::rstest;
use rulekeeper::World;
use serde_json::{Value as Json, json};

use crate::support::*;

const FORMAT_1: &str = include_str!("../fixtures/world-format-1.json");

#[test]
fn format_1_opens_whole() {
    let mut world = World::load(&load(shipped("keeper")), "fixture", FORMAT_1).unwrap();
    let elements: Vec<_> = world.elements().cloned().collect();
    assert_eq!(
        elements
            .iter()
            .map(|element| element.id())
            .collect::<Vec<_>>(),
        ["keeper-1", "keeper-2", "charm-2"]
    );
    let fields = ["name", "hp", "worn", "mod_guard"].map(|key| get(&mut world, &elements[0], key));
    assert_eq!(json!(fields), json!(["Änne", 9, ["oilskin", "charm-2"], 4]));
    let with_keys = FORMAT_1.replace(r#""boon":"Guard""#, r#""boon":"mod_guard""#);
    assert_eq!(world.save().unwrap(), with_keys.replace("\r\n", "\n"));
}

#[test]
fn any_stored_value_survives() {
    let script = r#"
        fn create(input) { #{ any: () } }
        fn go(self) { self.any = [1.0, 0.1 + 0.2, 9223372036854775807, (), "\"\n\r\x00ä", self, #{ "$element": "gem/ruby", "$$": [self.bag] }]; }"#;
    let project = load(hero_files(json!({}), script));
    let (mut world, hero) = start(&project);
    world.act(&hero, "go", []).unwrap();
    let mut loaded = World::load(&project, "save", world.save().unwrap()).unwrap();
    assert_eq!(
        loaded.get(&hero, "any").unwrap(),
        world.get(&hero, "any").unwrap()
    );
}

#[test]
fn old_actions_are_not_run_again_and_stricter_rules_only_warn() {
    let (mut world, hero) = hero("fn create(input) { #{ n: 0 } } fn go(self) { self.n = 1; }");
    world.act(&hero, "go", []).unwrap();
    let stricter = json!({ "version": 2, "inputs": { "level": { "min": 5, "defaultValue": 7 } } });
    let mut loaded = World::load(
        &load(hero_files(
            stricter,
            r#"fn create(input) { if input.level < 4 { refuse("LOW"); } #{ n: 0 } }"#,
        )),
        "save",
        world.save().unwrap(),
    )
    .unwrap();
    assert_eq!(
        ["n", "level"].map(|key| get(&mut loaded, &hero, key)),
        [1, 3]
    );
    assert_eq!(codes(&loaded.warnings()), ["input.range"]);
    loaded.edit(&hero, [("level", 5.into())]).unwrap();
    assert!(loaded.warnings().is_empty());
}

#[rstest]
#[case(r#""format": 1"#, r#""format": 99, "new": true"#, "save.format")]
#[case(r#""format": 1,"#, "", "save.format")]
#[case(r#""version":1"#, r#""version":2"#, "save.version")]
#[case(r#""seed""#, r#""notes": "mine", "seed""#, "json.unknown-key")]
#[case("\n  ]\n}", "", "json.syntax")]
#[case(
    r#""framework":"keeper""#,
    r#""framework":"warden""#,
    "reference.framework"
)]
#[case(r#""lore":0"#, r#""law":0"#, "input.unknown")]
#[case(r#""id":"keeper-2""#, r#""id":"keeper-1""#, "id.repeated")]
#[case(r#""key":"hp""#, r#""key":"health""#, "reference.field")]
#[case(r#""op":"set""#, r#""op":"put""#, "save.damaged")]
#[case(
    r#""value":"charm/oilskin""#,
    r#""value":"charm/gone""#,
    "reference.element"
)]
fn a_file_that_cannot_be_read_is_left_untouched(
    #[case] from: &str,
    #[case] to: &str,
    #[case] code: &str,
) {
    let text = FORMAT_1.replacen(from, to, 1);
    let folder = Folder::new(with(shipped("keeper"), "w.json", &text));
    for command in [
        "act w.json rest",
        "undo w.json",
        "new charm --set name=X --into w.json",
    ] {
        let (status, report) = folder.json(command);
        let finding = &report["diagnostics"][0];
        assert_eq!(
            (status, &finding["code"], &finding["file"]),
            (1, &json!(code), &json!("w.json"))
        );
        assert_eq!(folder.read("w.json"), text);
    }
}

#[test]
fn parallel_commands_all_count() {
    let folder = Folder::new(hero_files(
        json!({}),
        "fn create(input) { #{ n: 0 } } fn go(self) { self.n += 1; }",
    ));
    folder.ok("new hero --out w.json");
    std::thread::scope(|scope| {
        (0..16).for_each(|_| drop(scope.spawn(|| folder.ok("act w.json go"))))
    });
    assert_eq!(folder.json("show w.json").1["values"]["n"], Json::from(16));
    assert_eq!(files_under(&folder.path("")).len(), 4);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new(with(shipped("keeper"), "w.json", FORMAT_1));
    let set_mode = |mode| {
        std::fs::set_permissions(folder.path("w.json"), PermissionsExt::from_mode(mode)).unwrap()
    };
    symlink("w.json", folder.path("link.json")).unwrap();
    set_mode(0o640);
    folder.ok("undo link.json");
    assert!(folder.path("link.json").is_symlink() && folder.read("w.json") != FORMAT_1);
    assert_eq!(
        folder
            .path("w.json")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    set_mode(0o440);
    assert_eq!(folder.run("undo w.json").status, 2);
}
