//! What loading finds before anything runs.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

/// Exactly one finding, which underlines `marked` and says `words`.
#[track_caller]
fn assert_finds(files: Files, code: &str, marked: &str, words: &str) {
    let found = findings(files);
    assert_eq!(codes(&found), [code], "{found:#?}");
    let (line, span) = found[0].place.as_ref().unwrap().excerpt();
    assert_eq!(&line[span], marked);
    assert_has(&found[0], words);
}

fn manual() -> Json {
    json!({ "manual": { "min": 1, "max": 5 } })
}

#[rstest]
#[case(json!({ "descripton": "" }), "json.unknown-key", r#""descripton""#, "did you mean `description`?")]
#[case(json!({ "name": null }), "json.missing-key", "{", "Required key `name`")]
#[case(json!({ "version": "2" }), "json.type", r#""2""#, "expected an integer")]
#[case(json!({ "version": 0 }), "framework.version", "0", "from 1")]
#[case(json!({ "id": "a/b" }), "id.invalid", r#""a/b""#, "no `/`")]
#[case(json!({ "constructor": "rules/hero.ts" }), "file.typescript", r#""rules/hero.ts""#, "write `rules/hero.rhai`")]
#[case(json!({ "constructor": "rules/heor.rhai" }), "file.missing", r#""rules/heor.rhai""#, "did you mean `rules/hero.rhai`?")]
#[case(json!({ "constructor": "../hero.rhai" }), "file.outside", r#""../hero.rhai""#, "leaves the project")]
#[case(json!({ "inputs": { "level": { "type": "integr" } } }), "json.type", r#""integr""#, "did you mean `integer`?")]
#[case(json!({ "inputs": { "level": { "min": 30 } } }), "input.declaration", "30", "more than")]
#[case(json!({ "inputs": { "level": { "defaultValue": 0 } } }), "input.range", "0", "from 1 to 20")]
#[case(json!({ "inputs": { "x": { "label": "X", "options": ["a", 2] } } }), "input.type", "2", "must be a text")]
#[case(json!({ "inputs": { "bag": { "label": "Bag" } } }), "field.repeated", r#""bag""#, "inputs")]
#[case(json!({ "pools": { "p": { "inputs": ["level"], "methods": {} } } }), "pool.method", r#""methods""#, "A pool declares at least one method.")]
#[case(json!({ "pools": { "p": { "inputs": ["levl"], "methods": manual() } } }), "reference.input", r#""levl""#, "did you mean `level`?")]
#[case(json!({ "pools": { "p": { "inputs": ["level"], "methods": manual() }, "q": { "inputs": ["level"], "methods": manual() } } }), "pool.inputs", r#""level""#, "already in the pool `p`")]
#[case(json!({ "pools": { "p": { "inputs": ["level"], "methods": { "manual": { "min": 1, "max": 2 }, "standardArray": { "values": [1] } } } } }), "pool.method-input", r#""p""#, "needs a `methodInput`")]
#[case(json!({ "inputs": { "by": { "label": "By", "options": ["manual", "roll"] } }, "pools": { "p": { "inputs": ["level"], "methodInput": "by", "methods": manual() } } }), "pool.method-input", r#""options""#, "exactly the pool's methods")]
#[case(json!({ "pools": { "p": { "inputs": ["level"], "methods": { "standardArray": { "values": [21] } } } } }), "pool.method", r#""values""#, "nobody could use")]
#[case(json!({ "modifiers": { "mod_luck": { "appliesTo": ["levl"] } } }), "reference.field", r#""levl""#, "warning")]
#[case(json!({ "modifiers": { "mod_luck": { "appliesTo": vec!["level"; 9] } } }), "modifier.declaration", r#""appliesTo""#, "at most 8")]
#[case(json!({ "modifiers": { "mod_other": { "label": "Luck" } } }), "modifier.declaration", r#""Luck""#, "could mean either")]
#[case(json!({ "lists": { "bag": { "of": "gems" } } }), "reference.framework", r#""gems""#, "did you mean `gem`?")]
#[case(json!({ "lists": { "bag": { "distinctBy": "name" } } }), "reference.field", r#""name""#, "`gem` has no field")]
#[case(json!({ "lists": { "bag": { "caps": [{ "where": { "amuont": { "eq": 1 } }, "max": 1 }] } } }), "reference.field", r#""amuont""#, "did you mean `amount`?")]
#[case(json!({ "lists": { "bag": { "caps": [{ "where": { "target": { "eq": "Lcuk" } }, "max": 1 }] } } }), "input.option", r#""Lcuk""#, "did you mean `Luck`?")]
#[case(json!({ "lists": { "bag": { "caps": [{ "where": { "amount": {} }, "max": 1 }] } } }), "list.condition", r#""amount""#, "needs one of")]
#[case(json!({ "actions": { "fly": {} } }), "action.function", r#""fly""#, "fn fly(self, args)")]
#[case(json!({ "frames": [{ "id": "a", "source": "layouts/a.json" }] }), "file.missing", r#""layouts/a.json""#, "no file")]
#[case(json!({ "content": [{ "id": "a", "parameters": { "level": 21 } }] }), "input.range", "21", "from 1 to 20")]
#[case(json!({ "content": [{ "id": "a" }, { "id": "a" }] }), "id.repeated", r#""a""#, "two presets")]
#[case(json!({ "content": [{ "id": "a", "parameters": { "level": 2 } }], "pools": { "p": { "inputs": ["level"], "methods": { "roll": { "dice": "d6", "count": 1 } } } } }), "roll.missing", r#""parameters""#, "a preset cannot use")]
fn in_a_framework(
    #[case] changes: Json,
    #[case] code: &str,
    #[case] marked: &str,
    #[case] words: &str,
) {
    assert_finds(hero_files(changes, ""), code, marked, words);
}

#[rstest]
#[case(
    r#""amount": 3"#,
    r#""amount": 4"#,
    "input.range",
    "4",
    "one effect on Luck is -3 to 3"
)]
#[case(
    r#""target": "Luck""#,
    r#""target": "Lock""#,
    "input.option",
    r#""Lock""#,
    "did you mean `Luck`?"
)]
#[case(
    r#""name": "Gem""#,
    r#""name": "Gem", "name": "Jewel""#,
    "json.repeated-key",
    r#""name""#,
    "twice"
)]
#[case(
    r#""name": "Gem","#,
    r#""name": Gem,"#,
    "json.syntax",
    "Gem",
    "not valid JSON"
)]
fn in_content(
    #[case] from: &str,
    #[case] to: &str,
    #[case] code: &str,
    #[case] marked: &str,
    #[case] words: &str,
) {
    let mut files = hero_files(json!({}), r#"fn it(self) { element.all("gem") }"#);
    files[1].1 = files[1].1.replacen(from, to, 1);
    assert_finds(files, code, marked, words);
}

#[rstest]
#[case("fn it(self) { 1 + }", "script.syntax", "}", "")]
#[case(
    "fn it(self) { 1 } fn it(self) { 2 }",
    "script.syntax",
    "fn",
    "`it` is defined twice"
)]
#[case(
    "fn it(self) { self.levl }",
    "reference.field",
    "levl",
    "did you mean `level`?"
)]
#[case(
    r#"fn it(self) { if false { element.var(self, "mod_lock") } }"#,
    "reference.field",
    r#""mod_lock""#,
    "`mod_luck`"
)]
#[case(
    r#"fn it(self) { [1].map(|n| self["levl"]) }"#,
    "reference.field",
    r#""levl""#,
    "`level`"
)]
#[case(
    "fn it(self) { loop { break self.levl; } }",
    "reference.field",
    "levl",
    "`level`"
)]
#[case(
    "fn it(self) { switch 1 { 0..3 => self.levl, _ => 0 } }",
    "reference.field",
    "levl",
    "`level`"
)]
#[case(
    r#"private fn help(who) { element.var(who, "amuont") }"#,
    "reference.field",
    r#""amuont""#,
    "`amount`"
)]
#[case(
    "fn create(input) { let v = #{ hit_points: 1 }; v } fn it(self) { self.hit_pionts }",
    "reference.field",
    "hit_pionts",
    "warning"
)]
#[case(
    "fn it(self) { self.bag.map(|gem| gem.amuont) }",
    "reference.field",
    "amuont",
    "warning"
)]
#[case(
    "let SIZE = 1; fn it(self) { SIZE }",
    "script.unknown-variable",
    "SIZE",
    "`const`"
)]
#[case("fn create(input) { { hp: 1 } }", "script.syntax", ":", "`#{`")]
#[case("fn it(self) {\u{a0}1 }", "script.syntax", "\u{a0}", "U+00A0")]
#[case(
    "const B = late(); fn late() { C } const C = 2;",
    "script.error",
    "C",
    "`C` has no value"
)]
#[case(
    "fn create(input) { #{ hp: input.levl } }",
    "reference.input",
    "levl",
    "`level`"
)]
#[case("fn create(input) { #{ bag: [] } }", "field.kind", "bag", "is a list")]
#[case(
    "fn craete(input) { #{} }",
    "script.signature",
    "craete",
    "fn create(input)"
)]
#[case(
    "fn go(self, args) { args.what }",
    "reference.input",
    "what",
    "no parameter or choice"
)]
#[case("fn it(a, b, self) { 1 }", "script.signature", "it", "`private`")]
#[case(
    "fn it(self) { 1 } fn it(current, self) { 2 }",
    "field.repeated",
    "it",
    "two functions"
)]
#[case("fn mod_luck(self) { 1 }", "field.repeated", "mod_luck", "modifier")]
#[case(
    "fn it(self) { div_flor(1, 2) }",
    "script.unknown-function",
    "div_flor",
    "`div_floor`"
)]
#[case(
    "fn it(self) { div_floor(1) }",
    "script.arguments",
    "div_floor",
    "takes 2"
)]
#[case(
    r#"fn go(self) { list.ad(self, "bag", "ruby"); }"#,
    "script.unknown-function",
    "list",
    "`list.add`"
)]
#[case(
    "fn it(self) { self.other() } fn other(self) { 1 }",
    "script.unknown-function",
    "other",
    "`self.other`"
)]
#[case(
    "fn it(self) { 1.twice() } fn twice(n) { n }",
    "script.unknown-function",
    "twice",
    "no method"
)]
#[case(
    "fn it(self) { sefl.level }",
    "script.unknown-variable",
    "sefl",
    "`self`"
)]
#[case(
    "fn it(self) { [1].map(|n| n + total) }",
    "script.unknown-variable",
    "total",
    ""
)]
#[case(
    "fn it(self) { h::f() }",
    "script.import",
    "f",
    "nothing is imported as `h`"
)]
#[case(
    r#"import "rules/hero" as me;"#,
    "script.import",
    r#""rules/hero""#,
    "circle"
)]
#[case(r#"import "rules/" + "x" as x;"#, "script.import", "+", "plain text")]
#[case(
    r#"fn go(self) { list.add(self, "bga", "ruby"); }"#,
    "reference.list",
    r#""bga""#,
    "`bag`"
)]
#[case(
    r#"fn go(self) { list.add(self, "bag", "rubi"); }"#,
    "reference.element",
    r#""rubi""#,
    "`ruby`"
)]
#[case(
    r#"fn it(self) { pool.spent(self, "p") }"#,
    "reference.pool",
    r#""p""#,
    "no pool"
)]
#[case(
    r#"fn go(self) { effect.add(self, "level", 1, "x"); }"#,
    "reference.modifier",
    r#""level""#,
    "no modifier"
)]
#[case(
    r#"fn it(self) { element.all("gme") }"#,
    "reference.framework",
    r#""gme""#,
    "`gem`"
)]
#[case(
    r#"fn go(self) { element.create("gem", #{ amuont: 1 }); }"#,
    "reference.input",
    "amuont",
    "`amount`"
)]
#[case(
    r#"fn go(self) { dice.roll("2d"); }"#,
    "dice.notation",
    r#""2d""#,
    "sides"
)]
#[case(
    "fn go(self) { self.mod_luck = 1; }",
    "field.kind",
    "mod_luck",
    "is a modifier"
)]
#[case(
    "fn level(current, self) { current } fn go(self) { self.level += 1; }",
    "field.derived",
    "level",
    "error"
)]
#[case(
    "fn level(current, self) { current } fn go(self) { self.level = self.level + 1; }",
    "field.derived",
    "level",
    "warning"
)]
#[case(
    "fn it(self) { self.level = 1; }",
    "script.impure",
    "level",
    "a ledger function is pure"
)]
#[case(
    r#"fn create(input) { #{ hp: dice.roll("d6") } }"#,
    "script.impure",
    "dice",
    "a constructor is pure"
)]
#[case(r#"const R = dice.roll("d6");"#, "script.impure", "dice", "top level")]
#[case(
    "fn it(self) { (self.level - 10) / 2 }",
    "script.integer-division",
    "/",
    "div_floor"
)]
fn in_a_script(
    #[case] script: &str,
    #[case] code: &str,
    #[case] marked: &str,
    #[case] words: &str,
) {
    assert_finds(hero_files(json!({}), script), code, marked, words);
}

#[rstest]
#[case("fn it(self) { self.level / 2.0 + self.level.to_float() / 2 }")]
#[case("const HALF = 0.5; fn it(self) { let x = self.level * HALF; x / 2 }")]
#[case("fn create(input) { #{ rate: 1.5 } } fn it(self) { self.rate / 2 }")]
#[case("fn rate(self) { 1.5 } fn it(self) { self.rate / 2 }")]
#[case("fn go(self) { self.level = self.level / 2; }")]
#[case("fn go(self, args) { for args in [#{ a: 1 }] { args.a; } }")]
#[case(
    "fn it(self) { let m = #{ twice: |n| n * 2 }; m.twice(1) + [1].map(half)[0] + 1.mine() } fn half(n) { n } fn mine() { this }"
)]
#[case("fn it(self) { try { 1 } catch (error) { error } -1 in [1] && !false && 1 !in 0..1 }")]
#[case(
    "fn create(input) { if input.level > 1 { return #{ a: 1 }; } #{ b: 1 } } fn it(self) { [self.a, self.b] }"
)]
fn sound_scripts_have_no_findings(#[case] script: &str) {
    assert_eq!(
        findings(hero_files(json!({}), script))
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_chosen_elements_fields_are_checked() {
    let changes = json!({ "actions": { "go": { "choose": { "gem": { "from": "bag" } } } } });
    assert_finds(
        hero_files(changes, "fn go(self, args) { args.gem.level }"),
        "reference.field",
        "level",
        "`gem` has no field",
    );
}

#[test]
fn layouts_are_checked() {
    let frame = |id| json!({ "id": id, "source": "layouts/a.json", "default": true });
    let layout = json!({ "type": "stack", "children": [{ "type": "field", "key": "levl" }, { "type": "field" }, { "type": "rwo" }, {}] });
    let found = findings(with(
        hero_files(json!({ "frames": [frame("a"), frame("b")] }), ""),
        "layouts/a.json",
        layout,
    ));
    assert_eq!(
        codes(&found),
        [
            "frame.default",
            "reference.field",
            "json.missing-key",
            "frame.node-type",
            "json.missing-key"
        ]
    );
}

#[test]
fn one_run_finds_everything() {
    let changes = json!({
        "colour": 1,
        "inputs": { "a": { "lable": "A" }, "b": { "label": 2 } },
        "pools": { "traits": { "inputs": ["level"], "methods": { "roll": {} } } },
        "actions": { "fly": {} },
    });
    let files = with(
        hero_files(changes, "fn it(self) { self.levl + nope() + what }"),
        "rules/other.rhai",
        "fn (",
    );
    let found = findings(files);
    let expected = [
        "json.missing-key",
        "json.unknown-key",
        "json.type",
        "json.unknown-key",
        "json.missing-key",
        "json.missing-key",
        "action.function",
        "reference.field",
        "script.unknown-function",
        "script.unknown-variable",
        "script.syntax",
    ];
    assert_eq!(codes(&found), expected);
    assert_eq!(
        json!(found[5])["path"],
        json!(["pools", "traits", "methods", "roll", "dice"])
    );
}
