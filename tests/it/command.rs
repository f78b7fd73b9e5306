//! The command line: statuses, JSON keys and files.

use std::process::Stdio;

use rstest::rstest;
use serde_json::json;

use crate::support::*;

const NEW: &str = "new keeper --set name=Ansa --set might=3 --set wit=3 --set grace=3";

fn keeper() -> Folder {
    let folder = Folder::new(shipped("keeper"));
    folder.ok(&format!("{NEW} --seed 1 --out w.json"));
    folder
}

#[test]
fn the_shipped_sets_are_clean_and_pass() {
    let folder = Folder::new(Files::new());
    for command in ["check --deny-warnings", "test"] {
        let run = Run::of(folder.command(command).arg(repository()));
        assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    }
}

#[rstest]
fn init_writes_a_set_that_passes_and_replaces_nothing(#[values("keeper", "dispatch")] set: &str) {
    let folder = Folder::new(Files::new());
    folder.ok(&format!("init game --template {set}"));
    folder.ok("test game");
    let files = shipped(set);
    let without_schema = |text: String| match text.split_once(r#" "$schema": "#) {
        Some((before, after)) => format!("{before}{}", after.split_once(',').unwrap().1),
        None => text,
    };
    assert!(
        files
            .iter()
            .all(|(path, text)| without_schema(folder.read(&format!("game/{path}"))) == *text)
    );

    let mine = format!("again/{}", files.last().unwrap().0);
    folder.write(&mine, "mine");
    assert_eq!(
        folder.run(&format!("init again --template {set}")).status,
        2
    );
    assert_eq!(
        (
            folder.read(&mine).as_str(),
            files_under(&folder.path("again")).len()
        ),
        ("mine", 1)
    );
}

#[test]
fn editing_a_rule_changes_the_result() {
    let folder = keeper();
    folder.write(
        "rules/keeper/keeper.rhai",
        folder
            .read("rules/keeper/keeper.rhai")
            .replace("BASE_GUARD = 10", "BASE_GUARD = 11"),
    );
    assert_eq!(folder.json("show w.json").1["values"]["guard"], 11);
    let run = folder.run("test --filter point-buy-leaves --seed 4");
    assert_eq!(run.status, 1);
    for part in [
        "scenarios/keeper/creation.json:6:",
        "expected 9, actual 10",
        "rulekeeper test --seed 4 --filter point-buy-leaves-points",
    ] {
        assert_has(&run.out, part);
    }
}

#[test]
fn a_world_is_played_from_the_command_line() {
    let folder = keeper();
    folder.ok(&format!(
        "{NEW} --set night_watch=yes --set max_hp=8.0 --into w.json"
    ));
    folder.ok("act w.json wear --choose charm=oilskin --element keeper-2");
    folder.ok("act w.json hurt --set amount=5");
    folder.ok("edit w.json --set name=007");
    let (_, second) = folder.json("show w.json --element keeper-2");
    assert_eq!(
        json!([
            second["values"]["hp"],
            second["modifiers"]["mod_guard"],
            second["lists"]["worn"]
        ]),
        json!([8, 3, ["oilskin"]])
    );
    assert_eq!(folder.json("show w.json").1["values"]["name"], "007");
    assert_eq!(
        folder.json("explain w.json guard --element keeper-2").1["parts"][1]["parts"][0]["name"],
        "Oilskin"
    );
    assert_has(folder.ok("undo w.json"), "edit name=007");
    assert_eq!(
        folder.ok("history w.json --element keeper-1"),
        "2. keeper-1: hurt amount=5\n  hp = 7\n"
    );
}

#[test]
fn new_rolls_and_assigns_in_order() {
    let folder = keeper();
    let (_, created) =
        folder.json("new keeper --set name=A --set method=roll --seed 9 --out r.json");
    let (_, shown) = folder.json("show r.json");
    for (index, key) in ["might", "wit", "grace"].into_iter().enumerate() {
        assert_eq!(
            shown["values"][key].as_i64().unwrap(),
            created["rolls"]["traits"][index]["total"]
        );
    }
}

#[rstest]
#[case("act w.json remove --choose charm=oilskin", 1, "NOT_IN_LIST")]
#[case("act w.json wear", 1, "input.missing")]
#[case("act w.json wear --choose charm=nothing", 1, "input.option")]
#[case("act w.json hurt --set amount=much", 1, "input.type")]
#[case("act w.json hurt --set amount=1 --set amount=2", 1, "input.repeated")]
#[case("act w.json fly", 1, "reference.action")]
#[case("edit w.json --set might=6", 1, "pointBuy.budget")]
#[case("explain w.json gaurd", 1, "reference.field")]
#[case("show w.json --element nobody", 1, "reference.element")]
#[case("undo w.json", 1, "journal.empty")]
#[case(&format!("{NEW} --set method=roll --out x.json"), 1, "roll.missing")]
#[case("new keepr --out x.json", 1, "reference.framework")]
#[case("test --filter nothing-has-this", 1, "scenario.none")]
#[case("test rules", 1, "scenario.none")]
#[case("check rules", 1, "project.missing")]
#[case("roll 3d", 1, "dice.notation")]
#[case(&format!("{NEW} --out w.json"), 2, "file.io")]
#[case("show x.json", 2, "file.io")]
#[case("show rules", 2, "file.io")]
#[case("test nowhere", 2, "file.io")]
#[case("init x --template nope", 2, "project.template")]
fn a_failure_has_its_status_and_code_and_changes_nothing(
    #[case] command: &str,
    #[case] status: i32,
    #[case] code: &str,
) {
    let folder = keeper();
    let before = folder.read("w.json");
    let (actual, report) = folder.json(command);
    assert_eq!(
        (actual, &report["diagnostics"][0]["code"]),
        (status, &json!(code))
    );
    assert_has(folder.run(command).err, code);
    assert!(folder.read("w.json") == before && !folder.path("x.json").exists());
}

#[test]
fn check_underlines_the_source_and_can_deny_warnings() {
    let folder = Folder::new(hero_files(
        json!({}),
        "fn half(self) {\n    self.level / 2\n}",
    ));
    let run = folder.run("check");
    assert_eq!(
        (run.status, folder.run("check --deny-warnings").status),
        (0, 1)
    );
    assert_has(&run.err, "2 |     self.level / 2\n  |                ^\n");
    assert!(!run.err.contains('\x1b'));
    let finding = &folder.json("check").1["diagnostics"][0];
    assert_eq!(
        json!([
            finding["severity"],
            finding["file"],
            finding["line"],
            finding["column"]
        ]),
        json!(["warning", "rules/hero.rhai", 2, 16])
    );
}

#[test]
fn the_project_is_found_upward_by_flag_or_beside_the_file() {
    let (folder, elsewhere) = (keeper(), Folder::new(Files::new()));
    assert_eq!(
        Run::of(
            folder
                .command("show ../../w.json")
                .current_dir(folder.path("rules/keeper"))
        )
        .status,
        0
    );
    assert_eq!(
        Run::of(elsewhere.command("test --project").arg(folder.path(""))).status,
        0
    );
    assert_eq!(
        Run::of(elsewhere.command("show").arg(folder.path("w.json"))).status,
        0
    );
    assert_eq!(elsewhere.run("test").status, 2);
}

#[test]
fn odds_are_exact_strings_and_a_seed_repeats_a_roll() {
    let folder = Folder::new(Files::new());
    let (_, odds) = folder.json("roll 2d2 --bonus -1 --multiplier 5 --odds");
    assert_eq!(
        json!([odds["denominator"], odds["counts"]]),
        json!(["4", { "5": "1", "10": "2", "15": "1" }])
    );
    assert_eq!(folder.json("roll 2d6 --odds").1["mean"], 7.0);
    assert_eq!(
        folder.ok("roll 4W6dl1 + 2 --seed 1"),
        folder.ok("roll 4d6dl1+2 --seed 1")
    );
    assert_has(folder.ok("completions bash"), "--deny-warnings");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut child = Folder::new(Files::new())
        .command("roll 1d20000 --odds")
        .current_dir(".")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}
