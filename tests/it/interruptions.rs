//! A command that writes several files does all of it or nothing, and can be run again.

use std::fs;

use serde_json::json;

use crate::support::*;

#[cfg(unix)]
fn under_limit(folder: &Folder, limit: &str, arguments: &str) -> Run {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}");
    let mut shell = std::process::Command::new("sh");
    Run::of(
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_rulekeeper")])
            .current_dir(folder.path("")),
    )
}

#[cfg(unix)]
#[rstest::rstest]
fn a_full_disk_leaves_no_file_behind(#[values("init g", "qvs demo g --ships 100")] command: &str) {
    let folder = Folder::new(Files::new());
    assert_eq!(under_limit(&folder, "-f 8", command).status, 2);
    assert_eq!(
        files_under(&folder.path("g")),
        [""; 0].map(std::path::PathBuf::from)
    );
    folder.ok(command);
}

#[test]
fn init_finishes_what_a_killed_one_began() {
    let folder = Folder::new(Files::new());
    folder.ok("init g");
    fs::remove_dir_all(folder.path("g/scenarios")).unwrap();
    folder.ok("init g");
    assert_has(folder.ok("test g"), "0 failed");
}

fn with_older_saves(count: usize) -> (Folder, String) {
    let folder = Folder::new(hero_files(json!({}), ""));
    folder.ok("new hero --out first.json");
    let names: Vec<String> = (0..count).map(|number| format!("{number}.json")).collect();
    for name in &names {
        folder.write(name, folder.read("first.json"));
    }
    for (path, text) in hero_files(json!({ "version": 2, "migrations": { "2": {} } }), "") {
        folder.write(&path, text);
    }
    (folder, format!("migrate --write {}", names.join(" ")))
}

#[test]
fn migrate_writes_nothing_if_one_file_cannot_be_written() {
    let (folder, migrate) = with_older_saves(3);
    let mut permissions = fs::metadata(folder.path("1.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("1.json"), permissions).unwrap();
    let files = files_under(&folder.path(""));

    let run = folder.run(&migrate);
    assert_eq!(run.status, 2);
    assert_has(run.out, "Nothing was written");
    assert_eq!(folder.read("0.json"), folder.read("first.json"));
    assert_eq!(files_under(&folder.path("")), files);
}

#[cfg(unix)]
#[test]
fn migrate_takes_more_files_than_can_be_open() {
    let (folder, migrate) = with_older_saves(40);
    assert_has(
        under_limit(&folder, "-n 20", &migrate).out,
        "Wrote 40 files.",
    );
}
