//! What scripts can say.

use rstest::rstest;
use rulekeeper::{Loader, Sources, Value, World};
use serde_json::{Value as Json, json};

use crate::support::*;

#[rstest]
#[case::long_form(r#"element.var(self, "level")"#, json!(3))]
#[case::split_over_lines("element // why not\n  .var(self, \"level\")", json!(3))]
#[case::indexed(r#"self["lev" + "el"]"#, json!(3))]
#[case::interpolated(r#"`a${ element.var(self, "level") }b${ `${ list.items(self, "bag").len() }` }`"#, json!("a3b0"))]
#[case::in_a_text(r#""element.var(self)""#, json!("element.var(self)"))]
#[case::in_a_closure(r#"[1, 2].map(|n| n * element.var(self, "level"))"#, json!([3, 6]))]
#[case::captured_handle(r#"self.words.filter(|word| word.len() > self.level)"#, json!(["lantern"]))]
#[case::method_on_a_field(r#"self.words[0].split("a")"#, json!(["l", "ntern"]))]
#[case::local_hides_primitives("let list = [4, 5]; list.remove(0); list", json!([5]))]
#[case::local_counts_after_its_statement(r#"let list = list.items(self, "bag"); list.len()"#, json!(0))]
#[case::local_ends_with_its_block(r#"{ let list = [1]; list.push(2); } list.has(self, "bag", "ruby")"#, json!(false))]
#[case::loop_variable(r#"let n = 0; for element in [[1]] { n += element.len(); } n + element.var(self, "level")"#, json!(4))]
#[case::closure_parameter(r#"[[1, 2]].map(|list| list.len())[0] + list.items(self, "bag").len()"#, json!(2))]
#[case::constant("LIMIT + global::LIMIT + [1].map(|n| n + LIMIT)[0]", json!(22))]
#[case::hidden_constant("let LIMIT = 1; LIMIT", json!(1))]
#[case::constant_as_key("#{ LIMIT: LIMIT }.LIMIT", json!(7))]
#[case::same_element(r#"[self == self, self != element.find("gem", "ruby")]"#, json!([true, true]))]
#[case::element_in_a_text("`${self} ${[self]}`", json!("hero-1 [hero-1]"))]
#[case::nothing_found(r#"element.find("gem", "opal" + "") == ()"#, json!(true))]
#[case::all(r#"element.all("gem").map(|gem| gem.amount)"#, json!([3, 1, -3, -1, 0]))]
#[case::floor("[div_floor(-1, 2), div_floor(7, -2), div_floor(7.5, 2)]", json!([-1, -4, 3]))]
#[case::ceil("[div_ceil(1, 2), div_ceil(-3, 2), div_ceil(4, 2)]", json!([1, -1, 2]))]
#[case::round("[div_round(5, 2), div_round(-5, 2), div_round(5, -2), div_round(4, 3), div_round(-2.5, 1)]", json!([3, -2, -2, 1, -2]))]
#[case::clamp("[clamp(9, 1, 5), clamp(-9, 1, 5), clamp(9, 0.5, 5)]", json!([5, 1, 5.0]))]
#[case::sort("let a = [3, 1, 2]; a.sort(|x, y| y - x); a", json!([3, 2, 1]))]
#[case::printing(r#"`${[1, "a", #{ b: 1.5 }, ()]}`"#, json!(r#"[1, "a", #{"b": 1.5}, ()]"#))]
#[case::umlauts("let stärke = 2; stärke * element.var(self, \"level\")", json!(6))]
#[case::long_sum(&vec!["self.level"; 200].join(" + "), json!(600))]
fn expressions(#[case] body: &str, #[case] expected: Json) {
    let (mut world, hero) = hero(&format!(
        "const LIMIT = 7;\nfn create(input) {{ #{{ words: [\"lantern\", \"oil\"] }} }}\nfn it(self) {{ {body} }}"
    ));
    assert_eq!(get(&mut world, &hero, "it"), expected);
}

#[rstest]
fn a_field_or_an_action_may_have_any_name(
    #[values(
        "roll", "remove", "use", "tag", "default", "new", "call", "max", "floor", "map", "push",
        "len", "var", "throw", "in", "print", "create", "list", "this"
    )]
    name: &str,
) {
    let others = r#"fn others(self) { let a = [1]; a.push(max(2, 1)); a.map(|n| n).len() + (|| 1).call() + list.items(self, "bag").len() }"#;
    let (mut world, element) = hero(&format!(
        "fn {name}(self) {{ 7 }}\nfn it(self) {{ self.{name} -1 }}\n{others}"
    ));
    assert_eq!(
        ["it", "others"].map(|key| get(&mut world, &element, key)),
        [json!(6), json!(3)]
    );

    let script = format!(
        "fn create(input) {{ #{{ {name}: 1 }} }}\n{others}
         fn {name}(self, args) {{ self.{name} += dice.roll(\"1d1\"); list.add(self, \"bag\", \"ruby\"); list.remove(self, \"bag\", \"ruby\"); }}"
    );
    let (mut world, element) = start(&load(hero_files(
        json!({ "actions": { name: {} } }),
        &script,
    )));
    world.act(&element, name, []).unwrap();
    assert_eq!(
        [name, "others"].map(|key| get(&mut world, &element, key)),
        [json!(2), json!(3)]
    );
}

#[test]
fn a_helper_never_takes_a_primitives_place() {
    let script = r#"
        fn add(a, b, c) { a + b + c }
        fn roll(dice) { 100 }
        fn create(input) { #{ n: 0 } }
        fn go(self) { list.add(self, "bag", "jade"); self.n = add(dice.roll("1d1"), roll(0), self.mod_luck); }"#;
    let (mut world, hero) = hero(script);
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "n"), 102);
}

#[test]
fn calling_a_rule_reads_the_field_or_runs_the_action() {
    let script = "
        fn level(current, self) { current * 2 }
        fn floor(self) { level(self) + floor(1.5).to_int() }
        fn create(input) { #{ n: 0 } }
        fn add(self, args) { self.n += args.by; }
        fn go(self) { add(self, #{ by: floor(self) }); }";
    let changes =
        json!({ "actions": { "add": { "parameters": { "by": { "label": "By", "min": 0 } } } } });
    let (mut world, hero) = start(&load(hero_files(changes, script)));
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "n"), 7);
}

#[test]
fn each_file_keeps_its_own_helpers_and_constants() {
    let script = r#"
        import "rules\\lib\\a.rhai" as a;
        const K = 1;
        private fn part(n) { K }
        fn it(self) { [part(0), part(0), a::total(self), part(0), a::K, a::apply(|| K), a::b::deep()] }"#;
    let helpers = r#"
        import "rules/lib/b" as b;
        const K = part(0) * 10;
        private fn part(n) { 2 }
        fn total(self) { part(0) + K + self.level }
        fn apply(f) { f.call() }"#;
    let files = with(
        with(hero_files(json!({}), script), "rules/lib/a.rhai", helpers),
        "rules/lib/b.rhai",
        "const K = 4; const L = deep(); fn deep() { K }",
    );
    let (mut world, hero) = start(&load(files));
    assert_eq!(get(&mut world, &hero, "it"), json!([1, 1, 25, 1, 20, 1, 4]));
}

#[rstest]
#[case::unchanged_value("self.n = self.n;", &["n = 1"])]
#[case::indexed(r#"self["n"] += 1;"#, &["n = 2"])]
#[case::in_a_closure("[1, 2].for_each(|| { self.n += this; });", &["n = 2", "n = 4"])]
#[case::reading_method(r#"self.tags.len(); self["tags"].contains("a");"#, &[])]
#[case::reading_method_around_a_write(r#"self.tags.map(|tag| { self.tags = []; 1 });"#, &["tags = []"])]
#[case::changing_callback(r#"self.tags.for_each(|| this += "!");"#, &[r#"tags = ["a!"]"#])]
#[case::emptying_a_list(r#"list.add(self, "bag", "jade"); self.bag.for_each(|| list.remove(self, "bag", this));"#, &["bag gains jade", "bag loses jade"])]
#[case::changing_method(r#"self.tags.push("b");"#, &[r#"tags = ["a","b"]"#])]
#[case::part_of_a_map("self.slots.head = 2;", &[r#"slots = {"head":2}"#])]
#[case::through_an_element("self.friend = self; self.friend.n -= 1;", &[r#"friend = "hero-1""#, "n = 0"])]
#[case::whole_float("self.n = 4.0;", &["n = 4"])]
#[case::reassigned_handle("let who = self; let f = || who.n; who = self; who.n = f.call() + 1;", &["n = 2"])]
fn only_real_assignments_are_writes(#[case] body: &str, #[case] expected: &[&str]) {
    let (mut world, hero) = hero(&format!(
        r#"fn create(input) {{ #{{ n: 1, tags: ["a"], slots: #{{ head: 0 }}, friend: () }} }} fn go(self) {{ {body} }}"#
    ));
    let writes: Vec<_> = world
        .act(&hero, "go", [])
        .unwrap()
        .writes
        .iter()
        .map(|write| write.change.to_string())
        .collect();
    assert_eq!(writes, expected);
}

#[rstest]
#[case("1 / (self.level - 3) + 0.0", "script.error", "Division by zero")]
#[case("div_floor(1, 0)", "script.error", "division by zero")]
#[case("div_floor(-9223372036854775807 - 1, -1)", "script.error", "too large")]
#[case("clamp(1, 5, 2)", "script.error", "more than the maximum")]
#[case("9223372036854775807 + self.level", "script.error", "overflow")]
#[case("(0.0 / 0.0).to_int()", "script.error", "NaN")]
#[case("1.0 / 0.0", "script.value", "inf")]
#[case("|| 1", "script.value", "a function")]
#[case("#{ a: 1 }.b", "script.error", "no key `b`")]
#[case(r#"throw "oops""#, "script.error", "oops")]
#[case(
    r#"element.var(self, "lev" + "l")"#,
    "reference.field",
    "did you mean `level`?"
)]
#[case(r#"element.var(3, "level")"#, "script.arguments", "must be an element")]
#[case(r#"try { self["no" + "pe"] } catch { } 1"#, "reference.field", "nope")]
#[case("[2, 1].sort(|a, b| a.size)", "script.error", "size")]
#[case("poke(self)", "script.impure", "set `level`")]
#[case("gamble()", "script.impure", "dice.roll")]
#[case(r#"refuse("NO")"#, "script.impure", "refuse")]
fn errors_name_their_line_and_cause(#[case] body: &str, #[case] code: &str, #[case] cause: &str) {
    let (mut world, hero) = hero(&format!(
        "\nfn it(self) {{ {body} }} fn poke(who) {{ who.level = 1; }} fn gamble() {{ dice.roll(\"d6\") }}"
    ));
    let error = world.get(&hero, "it").unwrap_err();
    assert_eq!(
        (codes(error.diagnostics()), error.refusal()),
        (vec![code], None)
    );
    assert_has(&error, "rules/hero.rhai:2:");
    assert_has(&error, cause);
}

#[test]
fn an_error_in_an_import_points_there_and_at_the_caller() {
    let files = hero_files(
        json!({}),
        "import \"rules/a\" as a;\nfn it(self) {\n  a::pick([1])\n}",
    );
    let (mut world, hero) = start(&load(with(
        files,
        "rules/a.rhai",
        "fn pick(items) {\n  items.map(|n| items2(n))\n}\nfn items2(n) {\n  [n][5]\n}",
    )));
    let error = world.get(&hero, "it").unwrap_err();
    let finding = &error.diagnostics()[0];
    assert_has(finding, "rules/a.rhai:5:");
    assert_has(&finding.related.last().unwrap().1, "rules/hero.rhai:3:");
}

#[test]
fn an_embedders_function_is_checked_called_and_reported() {
    let loader = Loader::new().function("double", 1, |values| {
        Ok(Value::from(
            2 * values[0].as_integer().ok_or("needs an integer")?,
        ))
    });
    let load = |script| loader.load(&Sources::from_iter(hero_files(json!({}), script)));
    let (mut world, hero) = start(
        &load(r#"fn good(self) { double(self.level) } fn bad(self) { double("x") }"#).unwrap(),
    );
    assert_eq!(get(&mut world, &hero, "good"), 6);
    assert_has(
        world.get(&hero, "bad").unwrap_err(),
        "`double`: needs an integer",
    );
    assert_eq!(
        codes(
            load("fn it(self) { double(1, 2) }")
                .unwrap_err()
                .diagnostics()
        ),
        ["script.arguments"]
    );
}

#[test]
fn a_project_is_shared_between_threads() {
    let project = load(hero_files(
        json!({}),
        "const K = 2; fn it(self) { let n = 0; for i in 0..2000 { n += global::K; } n * self.level }",
    ));
    let run = |level: i64| {
        let mut world = World::new(&project, 0);
        let hero = world.create("hero", [("level", level.into())]).unwrap();
        get(&mut world, &hero, "it");
        (world, hero)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (1..=8)
            .map(|level| scope.spawn(move || run(level)))
            .collect();
        for (level, thread) in (1..).zip(threads) {
            let (mut world, hero) = thread.join().unwrap();
            assert_eq!(get(&mut world, &hero, "it"), 4000 * level);
        }
    });
}

/// Past a hundred functions, a script is parsed in parts.
#[rstest]
#[case::a_failure("fn bad(self) { let é = 0; 1 / é }", "script.error")]
#[case::an_unknown_field("fn bad(self) { self.nothing }", "reference.field")]
#[case::a_syntax_error("fn bad(self) { 1 + }", "script.syntax")]
#[case::a_second_definition("fn first(self) { 2 } fn bad(self) { 1 }", "script.syntax")]
#[case::a_function_within_a_statement("let a = fn bad(self) { 1 } 5;", "script.syntax")]
fn a_mistake_among_many_rules_reads_as_among_few(#[case] mistake: &str, #[case] code: &str) {
    let [few, many] = [0, 350].map(|count| {
        let line = |n| {
            if n < count {
                format!("fn f{n}(self) {{ {n} }} // ä\n")
            } else {
                "\n".to_owned()
            }
        };
        let filling: String = (0..350).map(line).collect();
        let script =
            format!("fn first(self) {{ 1 }}\n{filling}fn ü(self) {{ [1].map(|x| x) }} {mistake}");
        let read = rulekeeper::Project::load(&rulekeeper::Sources::from_iter(hero_files(
            json!({}),
            &script,
        )))
        .and_then(|project| {
            let (mut world, hero) = start(&project);
            world.get(&hero, "bad")
        });
        let finding = json!(read.unwrap_err().diagnostics()[0]);
        ["code", "line", "column", "message"].map(|key| finding[key].clone())
    });
    assert_eq!(
        (&many, &many[0], &many[1]),
        (&few, &json!(code), &json!(352))
    );
}
