//! Checks against reference data from outside the repository, in the folder `REFERENCE_DIR`.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

use std::path::PathBuf;

use num_bigint::BigUint;
use rstest::rstest;
use rulekeeper::Dice;
use rulekeeper::World;
use serde_json::{Value as Json, json};

#[path = "../tests/it/mutation.rs"]
mod mutation;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../tests/it/support.rs"]
mod support;

mod reference_srd5;
mod reference_srd5_play;

use support::*;

fn reference(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("REFERENCE_DIR").unwrap()).join(path)
}

fn data(path: &str) -> Json {
    serde_json::from_slice(&std::fs::read(reference("data").join(path)).unwrap()).unwrap()
}

#[rstest]
fn an_acceptance_project_passes_and_each_expectation_can_fail(
    #[values("point-buy", "rolled", "charms")] name: &str,
) {
    let root = reference("acceptance").join(name);
    let read = |path: PathBuf| {
        (
            path.strip_prefix(&root).unwrap().display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    };
    let files: Files = files_under(&root).into_iter().map(read).collect();
    let folder = Folder::new(files.clone());
    folder.ok("check --deny-warnings");
    assert_eq!(
        Run::of(folder.command("test").arg(&root)).out,
        "1 passed, 0 failed\n"
    );

    let (path, text) = files
        .iter()
        .find(|(path, _)| path.starts_with("scenarios"))
        .unwrap();
    let wrong = mutation::wrong_expectations(&serde_json::from_str(text).unwrap());
    folder.write(path, json!(wrong).to_string());
    let (status, report) = folder.json("test");
    assert_eq!((status, &report["failed"]), (1, &json!(wrong.len())));
    for finding in report["diagnostics"].as_array().unwrap() {
        assert_has(&finding["message"], ": expected ");
        assert_has(&finding["message"], ", actual ");
    }
}

#[test]
fn odds_equal_the_reference_distributions() {
    let digits = |number: &Json| json!(number.to_string().trim_matches('"'));
    let distributions = data("dice-distributions.json")["distributions"]
        .as_object()
        .unwrap()
        .clone();
    assert!(!distributions.is_empty());
    for (name, expected) in distributions {
        let arguments = name
            .replace("bonus", "--bonus")
            .replace("multiplier", "--multiplier");
        let (_, odds) = Folder::new(Files::new()).json(&format!("roll {arguments} --odds"));
        let counts: Json = expected["counts"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(total, count)| (total, digits(count)))
            .collect();
        assert_eq!(
            (&odds["denominator"], &odds["counts"]),
            (&digits(&expected["denominator"]), &counts),
            "{name}"
        );
    }
}

#[test]
fn odds_of_pools_equal_the_reference_distributions() {
    let big = |digits: &str| digits.parse::<BigUint>().unwrap();
    let distributions = data("dice-pools.json")["distributions"].clone();
    assert!(!distributions.as_object().unwrap().is_empty());
    for (notation, expected) in distributions.as_object().unwrap() {
        let odds = Dice::parse(notation).unwrap().odds().unwrap();
        let totals: Vec<i64> = odds.totals.iter().map(|it| it.total).collect();
        assert_eq!(
            json!([totals.first(), totals.last(), totals.len()]),
            json!([expected["min"], expected["max"], expected["outcomes"]]),
            "{notation}"
        );
        assert!(
            (odds.mean - expected["meanFloat"].as_f64().unwrap()).abs() < 1e-6,
            "{notation}"
        );

        let chances = expected.get("odds").unwrap_or(&expected["counts"]);
        for (total, chance) in chances.as_object().unwrap() {
            let fraction = match chance.as_str() {
                Some(fraction) => fraction.to_owned(),
                None => format!("{chance}/{}", expected["denominator"]),
            };
            let (part, whole) = fraction.split_once('/').unwrap_or((&fraction, "1"));
            let ours = odds.totals.iter().find(|it| it.total.to_string() == *total);
            assert_eq!(
                big(ours.map_or("0", |it| &it.count)) * big(whole),
                big(part) * big(&odds.denominator),
                "{notation} = {total}"
            );
        }
    }
}

#[test]
fn point_buy_accepts_exactly_the_legal_score_sets() {
    let table = data("srd5-point-buy.json");
    let keys = ["a", "b", "c", "d", "e", "f"];
    let point_buy: Json = ["budget", "min", "max", "costs"]
        .into_iter()
        .map(|key| (key, table[key].clone()))
        .collect();
    let changes = json!({
        "inputs": keys.into_iter().map(|key| (key, json!({ "label": key }))).collect::<Json>(),
        "pools": { "scores": { "inputs": keys, "methods": { "pointBuy": point_buy } } },
    });
    let project = load(hero_files(
        changes,
        r#"fn spent(self) { pool.spent(self, "scores") }"#,
    ));
    let cost = |scores: &[i64]| {
        let mut world = World::new(&project, 0);
        let hero = world
            .create(
                "hero",
                keys.into_iter()
                    .zip(scores.iter().map(|&score| score.into())),
            )
            .ok()?;
        Some(get(&mut world, &hero, "spent"))
    };
    for case in table["cases"].as_array().unwrap() {
        let scores: Vec<i64> = serde_json::from_value(case["scores"].clone()).unwrap();
        assert_eq!(
            cost(&scores),
            Some(case["cost"].clone()).filter(|_| case["legal"] == true)
        );
    }
    let all = (0..table["orderedTotal"].as_i64().unwrap())
        .map(|n| [0, 1, 2, 3, 4, 5].map(|digit| 8 + (n >> (3 * digit) & 7)));
    let legal: Vec<_> = all
        .filter_map(|scores| Some((scores.is_sorted(), cost(&scores)?)))
        .collect();
    let sets = || legal.iter().filter(|(is_sorted, _)| *is_sorted);
    assert_eq!(legal.len(), table["orderedLegal"]);
    assert_eq!(sets().count(), table["multisetsLegal"]);
    assert_eq!(
        sets().filter(|(_, cost)| *cost == 27).count(),
        table["multisetsCostingExactly27"]
    );
}

#[test]
fn templates_give_the_reference_outputs_and_errors() {
    let cases = data("spezialtext-cases.json")["cases"]
        .as_array()
        .unwrap()
        .clone();
    assert!(!cases.is_empty());
    for case in cases {
        let files = [
            ("t.text", case["template"].as_str().unwrap().to_owned()),
            ("v.json", case["values"].to_string()),
        ];
        let (status, report) =
            Folder::new(files.map(|(path, text)| (path.to_owned(), text)).into())
                .json("text t.text --values v.json --all");
        let finding = &report["diagnostics"][0];
        let error = json!({ "kind": finding["code"], "line": finding["line"], "column": finding["column"] });
        let (actual, expected) = if status == 0 {
            (&report["outputs"], &case["outputs"])
        } else {
            (&error, &case["error"])
        };
        assert_eq!(actual, expected, "{}", case["id"]);
    }
}
