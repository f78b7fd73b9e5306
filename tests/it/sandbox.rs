//! No script hangs or crashes the command, and none reaches outside.

use std::time::Duration;

use rstest::rstest;
use rulekeeper::{ErrorKind, Limits, Loader, Sources};
use serde_json::json;

use crate::support::*;

const BIG: &str = r#"let big = "x"; for i in 0..20 { big += big; }"#;

#[rstest]
#[case::endless_loop("loop { }", "limit.operations")]
#[case::endless_range("for i in 0..9223372036854775807 { }", "limit.operations")]
#[case::caught_in_a_callback(
    "loop { try { [1].map(|n| { loop { } }); } catch { } }",
    "limit.operations"
)]
#[case::work_in_callbacks(
    "let a = []; a.pad(3000, 0); a.map(|n| { for i in 0..3000 { i + 1; } 0 });",
    "limit.operations"
)]
#[case::swallowed_by_sort("[2, 1].sort(|a, b| { loop { } }); 1", "limit.operations")]
#[case::swallowed_by_dedup("[2, 1].dedup(|a, b| { loop { } }); 1", "limit.operations")]
#[case::endless_writes("loop { self.level = 2; }", "limit.operations")]
#[case::endless_creation(r#"loop { element.create("gem", #{}); }"#, "limit.operations")]
#[case::recursion("deeper(1)", "limit.call-depth")]
#[case::recursion_through_callbacks("mapped(1)", "limit.call-depth")]
#[case::doubling_text(r#"let s = "x"; loop { s += s; }"#, "limit.value-size")]
#[case::doubling_array("let a = [1]; loop { a += a; }", "limit.value-size")]
#[case::huge_pad(r#"let s = "x"; s.pad(9999999999, "ab");"#, "limit.value-size")]
#[case::huge_array_pad("let a = []; a.pad(9999999999, 0);", "limit.value-size")]
#[case::empty_pad(r#"let s = "x"; s.pad(10, "");"#, "script.error")]
#[case::huge_replace(&format!(r#"{BIG} big.replace("x", big + "");"#), "limit.value-size")]
#[case::huge_char_replace(&format!(r#"{BIG} big.replace('x', big + "");"#), "limit.value-size")]
#[case::map_by_index(&format!("{BIG} let m = #{{}}; for i in 0..99999 {{ m[`${{i}}`] = big + i; }}"), "limit.memory")]
#[case::curried(&format!(r#"{BIG} let f = Fn("deeper"); for i in 0..99999 {{ f = f.curry(big + i); }}"#), "limit.memory")]
#[case::printing_shared_text(&format!("{BIG} let m = #{{}}; for i in 0..50000 {{ m[`${{i}}`] = big; }} `${{m}}`"), "limit.value-size")]
#[case::json_of_shared_text(&format!("{BIG} let m = #{{}}; for i in 0..50000 {{ m[`${{i}}`] = big; }} m.to_json()"), "limit.value-size")]
#[case::printing_nested_arrays(
    "let a = [[]]; for i in 0..9000 { a = [a.pop()]; a = [a]; if i > 1500 { break; } } a.to_string()",
    "limit.nesting"
)]
#[case::closure_chain(
    "let f = || 1; for i in 0..100000 { let g = f; f = || g.call(); } f.call()",
    "limit.call-depth"
)]
#[case::longest_closure_chain("let f = || 1; loop { let g = f; f = || g; }", "limit.")]
#[case::sleep("sleep(1e300)", "script.unknown-function")]
#[case::sleep_by_pointer(r#"Fn("sleep").call(1000)"#, "script.error")]
#[case::clock("timestamp()", "script.unknown-function")]
#[case::exit("exit(0)", "script.unknown-function")]
#[case::eval(r#"eval("1")"#, "script.syntax")]
#[case::import_from_outside(r#"import "../secret" as s;"#, "file.outside")]
#[case::absolute_import(r#"import "/secret" as s;"#, "file.outside")]
#[case::deep_brackets(&format!("{}1{}", "(\n".repeat(20_000), ")".repeat(20_000)), "limit.nesting")]
#[case::long_chain(&format!("self{}", ".a\n".repeat(20_000)), "limit.nesting")]
#[case::long_index_chain(&format!("self{}", "[0]\n".repeat(20_000)), "limit.nesting")]
#[case::long_sum(&"1 +\n".repeat(50_000), "limit.nesting")]
#[case::long_else_if(&"if false { } else\n".repeat(20_000), "limit.nesting")]
fn the_command_stops_a_script(#[case] body: &str, #[case] code: &str) {
    let script = format!(
        "fn go(self) {{ {body} }}\nfn deeper(n) {{ deeper(n) + 1 }}\nfn mapped(n) {{ [n].map(|n| mapped(n)) }}"
    );
    let scenario = json!({ "id": "s", "framework": "hero", "actions": [{ "action": "go", "expectedWrites": [] }] });
    let (status, report) = Folder::new(with(
        hero_files(json!({}), &script),
        "scenarios/s.json",
        scenario,
    ))
    .json("test");
    let finding = &report["diagnostics"][0];
    assert_eq!(
        (status, &finding["file"]),
        (1, &json!("rules/hero.rhai")),
        "{finding}"
    );
    assert!(
        finding["code"].as_str().unwrap().starts_with(code),
        "{finding}"
    );
}

#[rstest]
#[case::top_level_loop("loop { }", "limit.operations")]
#[case::hidden_state("let n = 0; const NEXT = || { n += 1; n };", "script.impure")]
#[case::long_line(&format!("{}1", " ".repeat(70_000)), "limit.file-size")]
fn loading_stops_a_script(#[case] script: &str, #[case] code: &str) {
    assert_eq!(codes(&findings(hero_files(json!({}), script))), [code]);
}

#[test]
fn imports_that_double_at_each_file_are_refused() {
    let file = |n| {
        (
            format!("rules/f{n}.rhai"),
            format!(
                r#"import "rules/f{0}" as a; import "rules/f{0}" as b;"#,
                n + 1
            ),
        )
    };
    assert_eq!(
        codes(&findings(with(
            (0..60).map(file).collect(),
            "rules/f60.rhai",
            ""
        ))),
        ["limit.imports"]
    );
}

#[test]
fn printing_never_disturbs_the_output() {
    let folder = Folder::new(hero_files(
        json!({}),
        r#"fn it(self) { print("a\x1b[2J"); debug([1]); 1 }"#,
    ));
    folder.ok("new hero --out h.json");
    assert_eq!(folder.json("show h.json").1["values"]["it"], 1);
    assert_eq!(folder.run("show h.json").err, "a\\u{1b}[2J\n[1]\n");
}

#[rstest]
#[case(1000, Ok(1002))]
#[case(2500, Err(ErrorKind::Limit))]
fn a_long_chain_works_or_is_refused_on_a_small_stack(
    #[case] length: usize,
    #[case] expected: Result<i64, ErrorKind>,
) {
    let links = (1..length).map(|n| format!("fn f{n}(self) {{ self.f{} + 1 }}\n", n - 1));
    let script = links.collect::<String>() + "fn f0(self) { self.level }";
    let read = move || {
        let (mut world, hero) = hero(&script);
        world
            .get(&hero, &format!("f{}", length - 1))
            .map(|value| value.as_integer().unwrap())
            .map_err(|error| error.kind())
    };
    assert_eq!(
        std::thread::Builder::new()
            .stack_size(256 << 10)
            .spawn(read)
            .unwrap()
            .join()
            .unwrap(),
        expected
    );
}

#[rstest]
#[case::within(|limits: &mut Limits| limits.operations = 20_000, None)]
#[case::nested_reads_share_a_budget(|limits: &mut Limits| limits.operations = 5_000, Some("limit.operations"))]
#[case::depth(|limits: &mut Limits| limits.ledger_depth = 1, Some("limit.ledger-depth"))]
#[case::time(|limits: &mut Limits| limits.time = Some(Duration::ZERO), Some("limit.time"))]
fn an_embedder_changes_the_limits(#[case] change: fn(&mut Limits), #[case] code: Option<&str>) {
    let script = "fn work() { for i in 0..500 { i + 1; } 1 } fn a(self) { work() } fn b(self) { work() } fn c(self) { work() } fn it(self) { self.a + self.b + self.c }";
    let mut limits = Limits::default();
    change(&mut limits);
    let (mut world, hero) = start(
        &Loader::new()
            .limits(limits)
            .load(&Sources::from_iter(hero_files(json!({}), script)))
            .unwrap(),
    );
    assert_eq!(
        world
            .get(&hero, "it")
            .err()
            .as_ref()
            .map(|error| codes(error.diagnostics())[0]),
        code
    );
}
