//! Catalogues as people write and save them, and families of fields.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

fn loot(csv: &str) -> Files {
    let columns = json!({
        "from": { "label": "From" }, "to": { "label": "To" }, "find": { "label": "Find" },
        "weight": { "label": "Weight in kg", "type": "number" }, "rare": { "label": "Rare", "defaultValue": false },
    });
    let catalogue =
        json!({ "range": ["from", "to"], "columns": columns, "source": "catalogues/loot.csv" });
    let script = r#"fn all(self) { catalogue.rows("loot") } fn found(self) { catalogue.get("loot", self.level).find }"#;
    with(
        hero_files(json!({ "catalogues": { "loot": catalogue } }), script),
        "catalogues/loot.csv",
        csv,
    )
}

#[rstest]
#[case::clean("from,to,find,weight,rare\n1,4,\"Öl, 1 l\",1.5,false\n5,,Gem,2,true\n")]
#[case::german(
    "\u{feff}Beute;;;;\r\n;;;;\r\nFrom;To;Find;Weight in kg;Rare\r\n1;4;Öl, 1 l;1,5;FALSCH\r\n;;;;\r\n5;;Gem;2,00;WAHR\r\n"
)]
#[case::separator_line("sep=;\nfrom;to;find;weight;rare\n1;4;Öl, 1 l;1,5;\n5;;Gem;2;yes")]
#[case::tabs_and_spaces(
    "RARE\tFind \t weight\tto\tfrom\t\n0\tÖl, 1 l\t 1.5\t4.0\t1\t\n1\tGem\t2\t\t5\t\n"
)]
#[case::quoted_commas(
    "\"from\",\"to\",\"find\",\"weight\",\"rare\"\n\"1\",\"4\",\"Öl, 1 l\",\"1,5\",\"\"\n5,,Gem,2,TRUE\n"
)]
#[case::row_numbers(",from,to,find,weight,rare\n0,1,4,\"Öl, 1 l\",1.5,no\n1,5,,Gem,2,yes\n")]
fn a_spreadsheets_file_reads_like_a_clean_one(#[case] csv: &str) {
    assert_eq!(placed(loot(csv)), []);
    let (mut world, hero) = start(&load(loot(csv)));
    let expected = json!([
        { "find": "Öl, 1 l", "from": 1, "rare": false, "to": 4, "weight": 1.5 },
        { "find": "Gem", "from": 5, "rare": true, "to": null, "weight": 2.0 },
    ]);
    assert_eq!(get(&mut world, &hero, "all"), expected);
}

#[rstest]
#[case("1,4,a,1\n6,9,b,1", "catalogue.gap", "6,9")]
#[case("1,4,a,1\n4,9,b,1", "catalogue.overlap", "4,9")]
#[case("1,,a,1\n4,6,b,1\n7,9,c,1", "catalogue.overlap", "1,,a")]
#[case("4,1,a,1", "catalogue.range", "4,1")]
#[case("1,4,a,heavy", "input.type", "heavy")]
#[case("1,4,,1", "input.missing", "1,4")]
#[case("1,4,#REF!,1", "catalogue.cell", "#REF!")]
#[case("1,4,a,\"1,000\"", "catalogue.cell", "1,000")]
#[case("1,4,a,1,5", "catalogue.cell", "1,5")]
#[case("1,4,\"a,1\n5,9,b,1", "catalogue.cell", "1,4")]
fn a_wrong_row_is_found_at_its_line(#[case] rows: &str, #[case] code: &str, #[case] line: &str) {
    assert_finds(loot(&format!("from,to,find,weight\n{rows}\n")), code, line);
}

#[rstest]
#[case("from,to,find\n1,4,a")]
#[case("from,to,find,weight,rrae\n1,4,a,1,yes")]
#[case("from,to,find,weight,To\n1,4,a,1,4")]
fn a_header_that_would_lose_a_column_is_an_error(#[case] csv: &str) {
    assert_finds(loot(csv), "catalogue.header", "from,to");
}

#[test]
fn a_missed_key_is_an_error_and_explain_shows_the_row_that_was_hit() {
    let (mut world, hero) = start(&load(loot("from,to,find,weight\n1,2,a,1\n3,4,b,1\n")));
    assert_has(
        world.explain(&hero, "found").unwrap(),
        "catalogues/loot.csv:3",
    );
    world.edit(&hero, [("level", 5.into())]).unwrap();
    assert_has(
        world.get(&hero, "found").unwrap_err(),
        "has no row for 5 (it covers 1 to 4)",
    );
}

fn skills(rows: Json, script: &str) -> Files {
    let columns =
        json!({ "id": { "label": "Id" }, "gem": { "label": "Gem", "optionsFrom": "gem" } });
    let changes = json!({
        "catalogues": { "skills": { "key": "id", "columns": columns, "rows": rows } },
        "families": { "skill": { "name": "skill_*", "over": "skills" } },
        "modifiers": { "mod_*": { "label": "* bonus", "over": "skills" } },
    });
    hero_files(changes, script)
}

const SKILL: &str =
    r#"fn skill(key, self) { element.find("gem", catalogue.get("skills", key).gem).amount }"#;

#[test]
fn one_function_derives_a_field_for_each_key() {
    let (mut world, hero) = start(&load(skills(
        json!([{ "id": "dig", "gem": "ruby" }, { "id": "cut-stone", "gem": "onyx" }]),
        SKILL,
    )));
    assert_eq!(
        ["skill_dig", "skill_cut_stone", "mod_cut_stone"].map(|key| get(&mut world, &hero, key)),
        [3, -3, 0]
    );
}

#[rstest]
#[case(json!([{ "id": "dig", "gem": "rubi" }]), SKILL, "reference.key", "rubi")]
#[case(json!([{ "id": "dig", "gem": "ruby" }, { "id": "dig", "gem": "jade" }]), SKILL, "catalogue.repeated-key", "dig")]
#[case(json!([{ "id": "dig", "gem": "ruby" }]), "fn skil(key, self) { 1 }", "reference.function", "skill")]
#[case(json!([{ "id": "dig", "gem": "ruby" }]), "fn skill(self) { 1 }", "script.signature", "skill")]
#[case(json!([{ "id": "dig", "gem": "ruby" }]), r#"fn skill(key, self) { catalogue.get("skills", "dug") }"#, "catalogue.key", "dug")]
fn a_reference_to_nothing_is_found_at_load(
    #[case] rows: Json,
    #[case] script: &str,
    #[case] code: &str,
    #[case] line: &str,
) {
    assert_finds(skills(rows, script), code, line);
}
