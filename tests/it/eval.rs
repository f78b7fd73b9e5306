//! `rulekeeper eval`

use std::fs::File;

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

fn ansa() -> Folder {
    let folder = Folder::new(shipped("keeper"));
    folder.ok("new keeper --set name=Ansa --set might=3 --set wit=2 --set grace=5 --out w.json");
    folder.ok("new charm --set name=Knot --into w.json");
    folder
}

fn eval(folder: &Folder, expression: &str) -> (i32, Json) {
    let run = Run::of(folder.command("eval w.json --format json").arg(expression));
    (run.status, serde_json::from_str(&run.out).unwrap())
}

#[rstest]
#[case("self.guard + 1", json!(12))]
#[case("-self.wit // a comment", json!(-2))]
#[case("let twice = 2 * self.wit;\r\n[twice, self.name]", json!([4, "Ansa"]))]
#[case("traits::bonus(self.grace) + traits::HIGHEST", json!(9))]
#[case("element.find(\"charm\", \"charm-1\").name", json!("Knot"))]
#[case("", json!(null))]
fn an_expression_has_its_value(#[case] expression: &str, #[case] value: Json) {
    let (status, answer) = eval(&ansa(), expression);
    assert_eq!((status, &answer["value"]), (0, &value), "{answer}");
}

#[rstest]
#[case("\"ä\" + self.gaurd", "reference.field", 12)]
#[case("self.hp = 1", "script.impure", 6)]
#[case("dice.roll(\"1d6\")", "script.impure", 1)]
#[case("(1 +", "script.syntax", 5)]
#[case("loop {}", "limit.operations", 1)]
fn a_mistake_is_placed_in_the_expression_and_nothing_is_written(
    #[case] expression: &str,
    #[case] code: &str,
    #[case] column: u64,
) {
    let folder = ansa();
    let saved = folder.read("w.json");
    let (status, answer) = eval(&folder, expression);
    let finding = &answer["diagnostics"][0];
    assert_eq!((status, &finding["code"]), (1, &json!(code)));
    assert_eq!(
        (&finding["file"], &finding["column"]),
        (&json!("expression"), &json!(column))
    );
    assert_eq!(folder.read("w.json"), saved);
}

#[test]
fn self_is_the_element_that_is_named() {
    assert_eq!(
        ansa().ok("eval w.json --element charm-1 self.name"),
        "Knot\n"
    );
}

#[test]
fn piped_lines_are_answered_past_a_mistake() {
    let folder = ansa();
    folder.write("lines", "self.wit\r\n\nself.nope\nself.name");
    let run = Run::of(
        folder
            .command("eval w.json")
            .stdin(File::open(folder.path("lines")).unwrap()),
    );
    assert_eq!((run.status, run.out.as_str()), (1, "2\nAnsa\n"));
    assert_has(run.err, "has no field `nope`");
}
