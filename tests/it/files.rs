//! Files as people save them.

use rstest::rstest;
use rulekeeper::{Project, Sources, Suite};
use serde_json::json;

use crate::support::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[rstest]
#[case::byte_order_mark(|text: &str| format!("\u{feff}{text}").into_bytes())]
#[case::crlf(|text: &str| text.replace('\n', "\r\n").into_bytes())]
#[case::cr(|text: &str| text.replace('\n', "\r").into_bytes())]
#[case::utf16_le(|text: &str| utf16(text, u16::to_le_bytes))]
#[case::utf16_be(|text: &str| utf16(text, u16::to_be_bytes))]
#[case::windows_1252(|text: &str| text.chars().map(|c| c as u8).collect())]
#[case::trailing_commas(|text: &str| text.replace("3 }]", "3, },]").replace("\"max\": 3 }", "\"max\": 3, /* why */ }").into_bytes())]
#[case::whole_floats(|text: &str| text.replace("\": 3,", "\": 3.0,").replace("\": 1,", "\": 1e0,").into_bytes())]
#[case::schema(|text: &str| text.replace("\"framework\":", "\"$schema\": \"x\", \"framework\":").into_bytes())]
#[case::german_dice(|text: &str| text.replace("d6", "W6").into_bytes())]
#[case::backslashes(|text: &str| text.replace("/keeper/", r"\\keeper\\").into_bytes())]
fn every_form_reads_like_the_clean_one(#[case] save: fn(&str) -> Vec<u8>) {
    let files = shipped("keeper")
        .into_iter()
        .map(|(path, text)| (path, save(&text.replace("Ansa", "Änne"))));
    let project = Project::load(&Sources::from_iter(files)).unwrap();
    let report = Suite::load(&project).run(&Default::default());
    assert!(report.is_success(), "{report:?}");
}

#[test]
fn windows_1252_is_read_correctly_and_named() {
    let mut sources = Sources::from_iter(hero_files(json!({}), ""));
    sources.insert("rules/hero.rhai", b"fn it(self) { \"K\xf6ln \x80\" }");
    let project = Project::load(&sources).unwrap();
    assert_has(&project.warnings()[0], "Windows-1252");
    let (mut world, hero) = start(&project);
    assert_eq!(get(&mut world, &hero, "it"), "Köln €");
}

#[rstest]
#[case::mixed_encodings(b"\"\xc3\xa4\xe4\"".to_vec(), "file.encoding")]
#[case::utf16_without_mark(b"{\0}\0".to_vec(), "file.encoding")]
#[case::empty(Vec::new(), "json.syntax")]
#[case::missing_comma(br#"{"a": 1 "b": 2}"#.to_vec(), "json.syntax")]
#[case::not_a_number(br#"{"a": NaN}"#.to_vec(), "json.syntax")]
#[case::huge_number(br#"{"a": 1e999}"#.to_vec(), "json.syntax")]
#[case::at_the_nesting_limit(["[".repeat(64), "]".repeat(64)].concat().into_bytes(), "json.type")]
#[case::past_the_nesting_limit(["[".repeat(65), "]".repeat(65)].concat().into_bytes(), "limit.nesting")]
#[case::far_past_it("[".repeat(100_000).into_bytes(), "limit.nesting")]
#[case::too_large(vec![b' '; (16 << 20) + 1], "limit.file-size")]
fn an_unreadable_file_is_named(#[case] bytes: Vec<u8>, #[case] code: &str) {
    let error = Project::load(&Sources::from_iter([("frameworks/a.json", bytes)])).unwrap_err();
    assert_eq!(codes(error.diagnostics()), [code]);
    assert_has(error, "frameworks/a.json:1:");
}

#[test]
fn backups_and_hidden_files_are_passed_over() {
    let folder = Folder::new(shipped("keeper"));
    for name in [
        ".a.json",
        "a.json~",
        "#a.json#",
        "a.json.bak",
        "~$a.json",
        "._a.json",
        ".git/a.json",
        "notes.md",
    ] {
        folder.write(&format!("frameworks/{name}"), "not JSON");
    }
    folder.ok("check --deny-warnings");
    folder.write("frameworks/a.json.txt", "{}");
    assert_has(folder.run("check").err, "rename it to `frameworks/a.json`");
}

#[cfg(unix)]
#[test]
fn links_cannot_loop_or_leave_the_project() {
    let (folder, outside) = (
        Folder::new(shipped("keeper")),
        Folder::new(vec![("secret.rhai".into(), String::new())]),
    );
    std::os::unix::fs::symlink(folder.path("rules"), folder.path("rules/loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("rules/.#lock.rhai")).unwrap();
    folder.ok("check");
    std::os::unix::fs::symlink(
        outside.path("secret.rhai"),
        folder.path("rules/secret.rhai"),
    )
    .unwrap();
    let (status, report) = folder.json("check");
    assert_eq!(
        (status, &report["diagnostics"][0]["code"]),
        (1, &json!("file.outside"))
    );
}
