//! Spezialtext: the language, its preview, its checks and its use in rules.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;
use rulekeeper::text::{Dialogue, DispatchCentre, Incident, Template};
use rulekeeper::{RunOptions, Suite, World};
use serde_json::{Value as Json, json};

use crate::support::*;

fn preview(template: &str, flags: &str) -> (i32, Json) {
    let values = json!({ "n": 2, "one": "01", "minus": -1, "who": "Jo", "raw": "(a|b)\n{n}" });
    Folder::new(vec![
        ("t.text".into(), template.into()),
        ("v.json".into(), values.to_string()),
    ])
    .json(&format!("text t.text --values v.json {flags}"))
}

#[rstest]
#[case("", json!({ "": "1/1" }))]
#[case("\u{feff}a\r\rb\r\n \t\r\n\n(c|d)", json!({ "a": "1/3", "b": "1/3", "c": "1/6", "d": "1/6" }))]
#[case("Funk\nspruch \n  Ende", json!({ "Funkspruch Ende": "1/1" }))]
#[case("a\\\n(b\\) \\\\(c) \\x | #", json!({ "a(b) \\c \\x | #": "1/1" }))]
#[case("(a| a |(a|b))", json!({ "a": "5/6", "b": "1/6" }))]
#[case("{w\nho} { raw }", json!({ "Jo (a|b) {n}": "1/1" }))]
#[case("({who, select, Jo {a|b} other {}}|c)", json!({ "a|b": "1/2", "c": "1/2" }))]
#[case("{one, plural, one {x} =01 {#} other {}} {one, select, 1 {x} other {#}}", json!({ "1 #": "1/1" }))]
#[case("{n, plural, other {{who, select, other {(#|\\#)}} {minus, plural, other {#}} #}}", json!({ "2 -1 2": "1/2", "# -1 2": "1/2" }))]
#[case("a\u{a0} b\t\t.", json!({ "a\u{a0} b .": "1/1" }))]
#[case(&"(|)".repeat(200), json!({ "": "1/1" }))]
#[case(&format!("{}x{}", "(".repeat(64), ")".repeat(64)), json!({ "x": "1/1" }))]
fn outputs(#[case] template: &str, #[case] expected: Json) {
    assert_eq!(preview(template, "--all").1["outputs"], expected);
}

#[rstest]
#[case("ä(b{c)}", "unclosed-brace", 1, 4)]
#[case("(a}", "unexpected-brace", 1, 3)]
#[case("{} (", "unclosed-paren", 1, 4)]
#[case("{}\n\n(", "malformed-placeholder", 1, 2)]
#[case("{nobody}\n\na)", "unexpected-paren", 3, 2)]
#[case("\\({a\\|}", "malformed-placeholder", 1, 5)]
#[case("{a, }", "malformed-placeholder", 1, 5)]
#[case("{a, select}", "malformed-placeholder", 1, 11)]
#[case("{a, number}", "unknown-type", 1, 5)]
#[case("x {a, select,}", "missing-other", 1, 3)]
#[case("{a, select, {x}}", "malformed-case", 1, 13)]
#[case("{a, select, =1 {x}}", "invalid-case-key", 1, 13)]
#[case("{a, plural, =-1 {x}}", "invalid-case-key", 1, 13)]
#[case("{a, plural, =9223372036854775808 {x}}", "invalid-case-key", 1, 13)]
#[case("{a, plural, =1 {}\n =01 oops}", "duplicate-case", 2, 2)]
#[case("(a|b)\n\n(c|{who, plural, other {{x}}})", "not-a-number", 3, 4)]
#[case("{uhrzeit}", "unknown-placeholder", 1, 1)]
#[case(&format!("{}x{}", "(".repeat(200_000), ")".repeat(200_000)), "limit.nesting", 1, 65)]
fn errors(#[case] template: &str, #[case] code: &str, #[case] line: usize, #[case] column: usize) {
    let (status, report) = preview(template, "");
    let finding = &report["diagnostics"][0];
    assert_eq!(
        json!([status, finding["code"], finding["line"], finding["column"]]),
        json!([1, code, line, column])
    );
}

#[test]
fn a_vast_template_is_rendered_and_counted_but_not_listed() {
    let template = "(a|b)".repeat(200);
    assert_eq!(
        preview(&template, "").1["samples"][0]
            .as_str()
            .unwrap()
            .len(),
        200
    );
    assert_eq!(
        preview(&template, "--count").1["count"],
        BigUint::from(2u8).pow(200).to_string()
    );
    assert_eq!(
        preview(&template, "--all").1["diagnostics"][0]["code"],
        "limit.outputs"
    );
    assert_eq!(preview(&"(|a)".repeat(200), "--count").1["count"], "201");
}

#[rstest]
#[case(
    "{uhrzeit} {tageszeit}",
    "--context general --set stunde=23",
    Ok("23:05 Abend")
)]
#[case("{tageszeit}", "--set stunde=8 --set tageszeit=Nacht", Ok("Nacht"))]
#[case(
    "{einsatzort} {text_vorhanden}",
    "--context incident --set einsatzstadt=Au --set text=",
    Ok("Au nein")
)]
#[case(
    "{anzahl_fahrzeuge} {own}",
    "--context alarm --set fahrzeuge=A,B,C --set own=007",
    Ok("3 007")
)]
#[case(
    "{rtw, select, ja {} other {{fahrzeuge}}}",
    "--context incident",
    Err("does not supply `fahrzeuge`")
)]
#[case(
    "{stichwort}",
    "--context general --set stichwort=x",
    Err("does not supply `stichwort`")
)]
#[case("{Who}", "", Err("did you mean `who`?"))]
fn a_context_limits_and_fills_the_placeholders(
    #[case] template: &str,
    #[case] flags: &str,
    #[case] expected: Result<&str, &str>,
) {
    let (status, report) = preview(template, flags);
    match expected {
        Ok(text) => assert_eq!(report["samples"], json!([text])),
        Err(words) => assert_has(format!("{status} {}", report["diagnostics"]), words),
    }
}

#[rstest]
#[case("Stunde=20", 0, "did you mean `stunde`?")]
#[case("stunde=25", 1, "it follows from a `stunde` of 0 to 23")]
fn a_wrong_hour_is_named(#[case] setting: &str, #[case] status: i32, #[case] hint: &str) {
    let (actual, report) = preview("{tageszeit}", &format!("--context general --set {setting}"));
    assert_eq!(
        (actual, &report["diagnostics"][0]["hints"]),
        (status, &json!([hint]))
    );
}

#[test]
fn standard_input_and_a_seed() {
    let folder = Folder::new(vec![
        ("t".into(), "(a|b|c|d)(a|b|c|d)".into()),
        ("v.json".into(), r#"{ "x": 1.5 }"#.into()),
    ]);
    let run = Run::of(
        folder
            .command("text -n 4 --seed 3")
            .stdin(std::fs::File::open(folder.path("t")).unwrap()),
    );
    // Part of the promise that a seed means the same in every release.
    assert_eq!(run.out, "cd\nca\nbd\ndb\n");
    assert_eq!(
        folder.json("text t --values v.json").1["diagnostics"][0]["code"],
        "text.value"
    );
}

#[test]
fn typed_values_give_the_standard_placeholders() {
    let template = Template::parse("{leitstelle_begriff} {uhrzeit} {einsatzort} {einsatzort_ist_poi} {notarzt} {text_vorhanden} {anzahl_fahrzeuge} {fahrzeuge}").unwrap();
    let render = |incident| {
        template
            .render(
                &Dialogue::new(DispatchCentre::new("Au", "Au 1"), "Kim", 8, 3)
                    .about(incident)
                    .alarming(["A", "B"])
                    .values(),
                0,
            )
            .unwrap()
    };
    let mut incident = Incident::new("Sturz", "Birkenau", "Am Wehr");
    assert_eq!(
        render(incident.clone()),
        "Leitstelle 8:03 Birkenau nein nein nein 2 A, B"
    );
    (incident.point_of_interest, incident.doctor, incident.text) =
        (Some("Freibad".into()), true, "Hof".into());
    assert_eq!(render(incident), "Leitstelle 8:03 Freibad ja ja ja 2 A, B");
}

fn project(template: &str, script: &str) -> Files {
    with(hero_files(json!({}), script), "rules/t.text", template)
}

#[rstest]
#[case("Fahrt zur\nWache", "", &["text.glued-words"])]
#[case("(a|b.)\n{level}", "", &["text.glued-words"])]
#[case("Fahrt (|sofort).", "", &["text.space-before-punctuation"])]
#[case("{level, select, other {\n  a\n  }\n}!", "", &["text.space-before-punctuation"])]
#[case("Fahrt (eilig)", "", &["text.lone-snippet"])]
#[case("a\u{a0}b", "", &["text.no-break-space"])]
#[case("(a|\n\nb)", "", &["unclosed-paren", "text.blank-line"])]
#[case("Nord-\nWache(| Ost)\n, bitte ... ;-\\)\n {level}", "", &[])]
#[case("{Name}", r#"fn it(self) { text.render("rules/t.text", #{ name: 1 }) }"#, &["unknown-placeholder"])]
#[case("{level, select, 9 {{levl}} other {}}", r#"fn it(self) { text.render("rules/t.text", self) }"#, &["unknown-placeholder"])]
#[case("{a, select, ja {{b}} other {{uhrzeit}}}", r#"fn it(self) { text.render("rules/t", #{ a: "nein", stunde: 1, minute: 2 }) }"#, &[])]
#[case("", r#"fn it(self) { text.render("rules/u.text") }"#, &["file.missing"])]
#[case("", r#"fn it(self) { say("x") }"#, &["script.impure"])]
fn check_covers_templates(#[case] template: &str, #[case] script: &str, #[case] expected: &[&str]) {
    let (_, report) = Folder::new(project(template, script)).json("check");
    assert_eq!(
        report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| &finding["code"])
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_files_name_gives_its_context() {
    let found = findings(with(
        Files::new(),
        "rules/call.incident.text",
        "{stichwort} {fahrzeuge}",
    ));
    assert_eq!(found.len(), 1);
    assert_has(
        &found[0],
        "1:13: error[unknown-placeholder]: the context `incident` does not supply `fahrzeuge`",
    );
}

#[test]
fn rules_speak_and_the_journal_keeps_it() {
    let script = r#"
        fn title(self) { text.render("rules/t.text", self, #{ yes: true }) }
        fn go(self) { list.add(self, "bag", "ruby"); say(self.title); say(`${dice.roll("1d1000")}`); }"#;
    let project = load(project("(a|b|c|d|e|f) {level} {yes} {bag}", script));
    let (mut world, hero) = start(&project);
    let said = world.act(&hero, "go", []).unwrap().said.clone();
    assert_eq!(&said[0][1..], " 3 ja ruby");
    let mut loaded = World::load(&project, "save", world.save().unwrap()).unwrap();
    assert_eq!(
        (
            &loaded.journal()[0].said.clone(),
            get(&mut loaded, &hero, "title")
        ),
        (&said, json!(said[0]))
    );

    let (mut silent, hero) = crate::support::hero(r#"fn go(self) { dice.roll("1d1000"); }"#);
    assert_eq!(
        silent.act(&hero, "go", []).unwrap().rolls[0]
            .total
            .to_string(),
        said[1]
    );
}

#[rstest]
#[case("(a|b)", json!({ "expectedOutputs": { "a": "2/4", "b": "1/2" } }), true)]
#[case("(a|b)", json!({ "expectedOutputs": ["a"] }), false)]
#[case("(a|b)", json!({ "expectedOutputs": ["a", "b", "c"] }), false)]
#[case("(a|b|b)", json!({ "expectedOutputs": { "a": "1/2", "b": "1/2" } }), false)]
#[case("(a", json!({ "expectedError": "unclosed-paren" }), true)]
#[case("(a", json!({ "expectedError": { "kind": "unclosed-paren", "column": 2 } }), false)]
#[case("(a", json!({ "expectedOutputs": ["a"] }), false)]
#[case("a", json!({ "expectedError": "none" }), false)]
#[case("a", json!({ "text": "rules/gone.text", "expectedError": "file.missing" }), false)]
fn text_scenarios(#[case] template: &str, #[case] changes: Json, #[case] passes: bool) {
    let mut scenario = json!({ "id": "s", "text": "rules/t.text" });
    merge(&mut scenario, changes);
    let report = Suite::load(&load(with(
        project(template, ""),
        "scenarios/s.json",
        scenario,
    )))
    .run(&RunOptions::default());
    assert_eq!(
        (report.is_success(), report.failed()),
        (passes, usize::from(!passes))
    );
}

fn templates() -> impl Strategy<Value = String> {
    let leaf = select(vec!["a", "b", "ab", " ", "", "\\(", "#", "{who}", " {raw}"])
        .prop_map(str::to_owned);
    let variant = leaf.prop_recursive(4, 24, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            prop::collection::vec(inner.clone(), 1..4)
                .prop_map(|snippets| format!("({})", snippets.join("|"))),
            (inner.clone(), inner)
                .prop_map(|(a, b)| format!("{{n, plural, =2 {{{a}}} other {{{b}}}}}")),
        ]
    });
    prop::collection::vec(variant, 1..3).prop_map(|variants| variants.join("\n\n"))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_list_has_every_sample_adds_up_to_one_and_agrees_with_the_count(template in templates()) {
        let outputs: BTreeMap<String, String> = serde_json::from_value(preview(&template, "--all").1["outputs"].take()).unwrap();
        let samples: Vec<String> = serde_json::from_value(preview(&template, "-n 50 --seed 1").1["samples"].take()).unwrap();
        prop_assert!(samples.iter().all(|sample| outputs.contains_key(sample)));
        prop_assert_eq!(&preview(&template, "--count").1["count"], &json!(outputs.len().to_string()));
        let fractions = outputs.values().map(|odds| odds.split_once('/').unwrap()).map(|(a, b)| [a, b].map(|n| n.parse::<BigUint>().unwrap()));
        let [numerator, denominator] = fractions.reduce(|[a, b], [c, d]| [a * &d + c * &b, b * d]).unwrap();
        prop_assert_eq!(numerator, denominator);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_panics_the_parser(
        parts in prop::collection::vec(prop_oneof![
            8 => select(vec!["(", ")", "{", "}", "{n,", "select,", "plural,", "other{", "=1", "|", "\\", "#", ",", " ", "\n", "\r", "\u{a0}"]).prop_map(str::to_owned),
            1 => any::<char>().prop_map(String::from),
        ], 0..14),
    ) {
        let rendered = Template::parse(&parts.concat()).and_then(|template| template.render(&BTreeMap::from([("n".into(), 1.into())]), 0));
        match rendered {
            Ok(text) => prop_assert!(!text.contains("  ") && !text.starts_with(' ')),
            Err(error) => prop_assert!(error.diagnostics()[0].place.as_ref().is_some_and(|place| place.column() >= 1)),
        }
    }
}
