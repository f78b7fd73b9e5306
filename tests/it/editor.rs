//! What the editor's index answers: completions, descriptions, signatures and definitions.

use rstest::rstest;
use rulekeeper::editor::{Index, quick_fix};
use rulekeeper::qvs::Qvs;
use rulekeeper::{Loader, Place, Sources, Suite};

use crate::support::*;

pub const SCRIPT: &str = "rules/keeper/keeper.rhai";
pub const FRAMEWORK: &str = "frameworks/keeper/keeper.json";
const SCENARIO: &str = "scenarios/new.json";

pub fn loader() -> Loader {
    Loader::new().plugin(Qvs)
}

pub fn index(files: &Files) -> Index {
    Index::new(&loader().analyse(&Sources::from_iter(files.clone())))
}

pub fn text<'a>(files: &'a Files, path: &str) -> &'a str {
    &files.iter().rfind(|(other, _)| other == path).unwrap().1
}

pub fn cursor_after(index: &Index, path: &str, before: &str) -> Place {
    let line = before.rsplit('\n').next().unwrap();
    let number = before.matches('\n').count() + 1;
    index
        .cursor(path, number, line.chars().count() + 1)
        .unwrap()
}

/// The cursor at the `§` in a part of a file.
pub fn cursor_in(index: &Index, files: &Files, path: &str, marked: &str) -> Place {
    let text = text(files, path);
    let start = text.find(&marked.replace('§', "")).expect(marked);
    cursor_after(index, path, &text[..start + marked.find('§').unwrap()])
}

/// Gives a file a text that has a `§` for the cursor.
fn typed(index: &mut Index, path: &str, marked: &str) -> Place {
    index.edit(path, &marked.replace('§', ""));
    cursor_after(index, path, marked.split('§').next().unwrap())
}

fn offered(index: &Index, cursor: &Place) -> Vec<String> {
    let completions = index.completions(cursor).into_iter();
    completions.map(|it| it.name).collect()
}

#[track_caller]
fn assert_offers(offered: &[String], wanted: &str, unwanted: &str) {
    assert!(offered.iter().any(|it| it == wanted), "{offered:?}");
    assert!(offered.iter().all(|it| it != unwanted), "{offered:?}");
}

#[rstest]
#[case("fn x(self) { self.§", "guard", "weight")]
#[case("fn x(self) { self.§\n let a = 1; }", "oil", "wear")]
#[case("fn x(self) { max(1, self.gu§ard", "guard", "hp_is_in_range")]
#[case("fn x(self) { `ä😀 ${self?.§", "mod_guard", "slot")]
#[case("fn glow(self) { 1 }\nfn x(self) { self.§", "glow", "slot")]
#[case("fn hurt(self, given) { given.§", "amount", "charm")]
#[case("fn wear(self, args) { args.charm.§", "weight", "guard")]
#[case("fn x(self) { for (c, i) in self.worn { if c.§", "weight", "guard")]
#[case(
    "fn x(self) { self.worn.filter(|c| c.weight > 1)[0].§",
    "slot",
    "guard"
)]
#[case("fn x(self) { self.worn.reduce(|sum, c| sum + c.§", "slot", "guard")]
#[case(
    "fn x(self) { let c = element.find(\"charm\", \"oilskin\"); c.§",
    "slot",
    "guard"
)]
#[case(
    "fn x(self) { heft(self.worn[0]) }\nfn heft(it) { it.§",
    "weight",
    "guard"
)]
#[case(
    "fn best(self) { self.worn[0] }\nfn x(self) { self.best.§",
    "weight",
    "guard"
)]
#[case("fn create(input) { input.§", "max_hp", "guard")]
#[case("fn x(self) { list.§", "add", "roll")]
#[case("fn x(self) { let list = self.worn[0]; list.§", "weight", "add")]
#[case("fn x(self) { traits::§", "HIGHEST", "guard")]
#[case(
    "fn x(self) { if true { let gone = 1; } let here = 2; §",
    "here",
    "gone"
)]
#[case("fn x(self) { list.add(self, \"§", "worn", "wit")]
#[case(
    "fn x(self) { list.add(self, \"worn\", \"iron-§\");",
    "iron-ring",
    "worn"
)]
#[case("fn x(self) { effect.add(self, \"§", "mod_guard", "guard")]
#[case(
    "fn x(self) { effect.add(self, \"mod_guard\", 1, \"A\", #{ until: \"§",
    "turn.end",
    "guard"
)]
#[case("fn x(self) { element.act(self, \"hurt\", #{ §", "amount", "guard")]
#[case("fn x(self) { self[\"§\"]", "wit", "weight")]
#[case("fn train(self, args) { if args.trait == \"§", "grace", "lore")]
#[case("import \"§", "rules/keeper/traits.rhai", FRAMEWORK)]
fn a_half_typed_script_gets_what_fits(
    #[case] more: &str,
    #[case] wanted: &str,
    #[case] unwanted: &str,
) {
    let files = shipped("keeper");
    let mut index = index(&files);
    let cursor = typed(
        &mut index,
        SCRIPT,
        &format!("{}{more}", text(&files, SCRIPT)),
    );
    assert_offers(&offered(&index, &cursor), wanted, unwanted);
}

#[rstest]
#[case("// self.§")]
#[case("/* /* */ self.§ */")]
#[case("fn x(self) { let §")]
#[case("fn x(self) { \"a\"§ }")]
#[case("fn x(self) { 1.§ }")]
fn nothing_is_offered_where_no_known_name_can_stand(#[case] script: &str) {
    let mut index = index(&shipped("keeper"));
    let cursor = typed(&mut index, SCRIPT, script);
    assert_eq!(offered(&index, &cursor), [""; 0]);
}

#[rstest]
#[case(SCENARIO, r#"{ "framework": "§"#, "keeper", "wear")]
#[case(
    SCENARIO,
    r#"[{ "framework": "keeper", "expectedValues": { "wit": 1 "§ }"#,
    "guard",
    "slot"
)]
#[case(
    SCENARIO,
    r#"{ "actions": [{ "action": "§" }], "framework": "keeper" }"#,
    "wear",
    "guard"
)]
#[case(
    SCENARIO,
    r#"{ "framework": "keeper", "actions": [{ "action": "wear", "choose": { "charm": "§"#,
    "oilskin",
    "wear"
)]
#[case(
    SCENARIO,
    r#"{ "framework": "keeper", "actions": [{ "element": "charm-1", "edit": { "§"#,
    "slot",
    "wit"
)]
#[case(
    FRAMEWORK,
    r#"{ "id": "keeper", "combat": { "damage": "§"#,
    "hurt",
    "hp"
)]
#[case(
    FRAMEWORK,
    r#"{ "id": "keeper", "lists": { "worn": { "caps": [{ "where": { "§"#,
    "slot",
    "wit"
)]
#[case(
    "frameworks/more.json",
    r#"{ "extends": "charm", "content": [{ "effects": [{ "modifier": "§"#,
    "mod_light",
    "wit"
)]
#[case(
    "frameworks/more.json",
    r#"{ "extends": "charm", "change": [{ "at": "content.§" }] }"#,
    "oilskin",
    "slot"
)]
#[case(
    "layouts/keeper/sheet.json",
    r#"{ "children": [{ "type": "list", "key": "§"#,
    "worn",
    "wit"
)]
fn half_typed_json_gets_what_fits(
    #[case] path: &str,
    #[case] json: &str,
    #[case] wanted: &str,
    #[case] unwanted: &str,
) {
    let mut index = index(&shipped("keeper"));
    let cursor = typed(&mut index, path, json);
    assert_offers(&offered(&index, &cursor), wanted, unwanted);
}

#[rstest]
#[case(r#"{ "framework": § }"#, "", "\"charm\"")]
#[case(r#"{ "framework": "ke§ep" }"#, "keep", "charm")]
fn a_completion_replaces_the_whole_name_and_brings_missing_quotes(
    #[case] json: &str,
    #[case] replaced: &str,
    #[case] put: &str,
) {
    let mut index = index(&shipped("keeper"));
    let cursor = typed(&mut index, SCENARIO, json);
    let edit = &index.completions(&cursor)[0].edit;
    assert_eq!((edit.place.text(), edit.text.as_str()), (replaced, put));
}

#[rstest]
#[case("ship.player.§", "race", "fuel")]
#[case("for other in ship.player.ships { other.hull.§", "tank", "race")]
#[case("args.§", "by_code", "fuel")]
#[case("qvs.setting(\"§", "sharing", "fuel")]
fn a_mission_knows_the_game(#[case] body: &str, #[case] wanted: &str, #[case] unwanted: &str) {
    let mut files = shipped("qvs");
    files.push((
        "rules/qvs/lib/x.rhai".into(),
        r#"fn x() { qvs.setting("sharing") }"#.into(),
    ));
    let mut index = index(&files);
    let cursor = typed(
        &mut index,
        "rules/qvs/missions/700.rhai",
        &format!("fn run(ship, args) {{ {body}"),
    );
    assert_offers(&offered(&index, &cursor), wanted, unwanted);
}

#[rstest]
#[case("srd5", "catalogue.get(\"§", "weapon", "spell")]
#[case("srd5", "catalogue.get(\"weapon\", \"§", "dagger", "weapon")]
#[case("srd5", "event.emit(self, \"§", "attack.hit", "weapon")]
#[case(
    "dispatch",
    "text.render(\"§",
    "rules/dispatch/radio/turnout.alarm.text",
    "rules/new.rhai"
)]
fn a_text_gets_catalogues_events_and_templates(
    #[case] set: &str,
    #[case] call: &str,
    #[case] wanted: &str,
    #[case] unwanted: &str,
) {
    let mut index = index(&shipped(set));
    let cursor = typed(
        &mut index,
        "rules/new.rhai",
        &format!("fn x(self) {{ {call}"),
    );
    assert_offers(&offered(&index, &cursor), wanted, unwanted);
}

#[test]
fn names_outlast_a_framework_that_does_not_parse() {
    let files = shipped("keeper");
    let mut index = index(&files);
    let broken = with(files, FRAMEWORK, "{ \"id\": ");
    index.follow(&loader().analyse(&Sources::from_iter(broken)));
    let cursor = typed(&mut index, SCRIPT, "fn x(self) { self.§");
    assert_offers(&offered(&index, &cursor), "wit", "slot");
}

#[test]
fn a_declared_action_is_offered_as_a_function_until_it_has_one() {
    let mut index = index(&shipped("keeper"));
    let cursor = typed(&mut index, SCRIPT, "fn rest(self) {}\nfn §");
    assert_offers(&offered(&index, &cursor), "brace", "rest");
}

#[rstest]
#[case("self.wi§t", "input: Wit\n\nIt is an integer, from 1 to 8.")]
#[case("self.gl§ow", "derived field\n\nHow *bright* it is.\nIn candles.")]
#[case("self.mod_gu§ard", "The total is from -4 to 4.")]
#[case("self.lo§re", "Of the coast.")]
#[case("self.wi§ck", "In inches.")]
#[case("dice.roll(\"2d6§+1\")", "from 3 to 13, mean 8")]
#[case("list.ha§s(self)", "`list.has(e, key, entry)`")]
#[case("element.find(\"charm\", \"oil§skin\")", "`name`: \\<b\\>Oil\\*")]
#[case(
    "text.render(\"rules/h§ail.text\", self)",
    "Outputs: 2\n\n- Ahoy, ‹name›\n- Hail, ‹name›"
)]
fn a_name_is_described(#[case] expression: &str, #[case] expected: &str) {
    let files = with(shipped("keeper"), "rules/hail.text", "(Hail|Ahoy), {name}");
    let charm = text(&files, "frameworks/keeper/charm.json").replacen("\"Oilskin", "\"<b>Oil*", 1);
    let keeper =
        text(&files, FRAMEWORK).replacen("\"lore\": {", "/// Of the coast.\n\"lore\": {", 1);
    let files = with(
        with(files, "frameworks/keeper/charm.json", charm),
        FRAMEWORK,
        keeper,
    );
    let mut index = index(&files);
    let script = format!(
        "fn create(input) {{ #{{\n/// In inches.\nwick: 3 }} }}\n/// How *bright* it is.\n/// In candles.\nfn glow(self) {{ 1 }}\nfn x(self) {{ {expression} }}"
    );
    let cursor = typed(&mut index, SCRIPT, &script);
    assert_has(index.describe(&cursor).unwrap().1, expected);
}

#[rstest]
#[case("list.add(§", "list.add", 0)]
#[case("effect.add(self, \"a, b\", max(1, 2), §", "effect.add", 3)]
#[case("div_floor(1, abs(§", "div_floor", 1)]
#[case("traits::bonus(self.wi§t)", "bonus", 0)]
fn a_call_has_its_signature(#[case] call: &str, #[case] function: &str, #[case] argument: usize) {
    let mut index = index(&shipped("keeper"));
    let cursor = typed(
        &mut index,
        SCRIPT,
        &format!("import \"rules/keeper/traits\" as traits;\nfn x(self) {{ {call}"),
    );
    let found = index.signatures(&cursor).unwrap();
    assert_eq!((found.name.as_str(), found.argument), (function, argument));
}

#[rstest]
#[case("keeper", SCRIPT, "self.gr§ace", FRAMEWORK, "\"grace\": {")]
#[case("keeper", SCRIPT, "> self.mi§ght", SCRIPT, "fn might(")]
#[case("keeper", SCRIPT, "fn we§ar", FRAMEWORK, "\"wear\": {")]
#[case(
    "keeper",
    SCRIPT,
    "traits::bo§nus",
    "rules/keeper/traits.rhai",
    "fn bonus("
)]
#[case("keeper", FRAMEWORK, "\"we§ar\": {", SCRIPT, "fn wear(")]
#[case(
    "keeper",
    "scenarios/keeper/play.json",
    "NO_§OIL",
    SCRIPT,
    "refuse(\"NO_OIL"
)]
#[case(
    "keeper",
    FRAMEWORK,
    "\"hp_is§_in_range\"",
    SCRIPT,
    "fn hp_is_in_range("
)]
#[case(
    "keeper",
    "scenarios/keeper/play.json",
    "\"gu§ard\": 12",
    SCRIPT,
    "fn guard("
)]
#[case(
    "keeper",
    "frameworks/keeper/charm.json",
    "\"boon\": \"Gu§ard\"",
    FRAMEWORK,
    "\"mod_guard\": {"
)]
#[case(
    "srd5",
    "rules/srd5/spells.rhai",
    "self.bard_le§vel",
    "rules/srd5/",
    "(key, self)"
)]
fn a_name_leads_to_its_declaration(
    #[case] set: &str,
    #[case] path: &str,
    #[case] marked: &str,
    #[case] file: &str,
    #[case] line: &str,
) {
    let files = shipped(set);
    let index = index(&files);
    let found = index.definitions(&cursor_in(&index, &files, path, marked));
    assert!(found[0].file().starts_with(file), "{found:?}");
    assert_has(found[0].excerpt().0, line);
}

#[test]
fn a_placeholder_leads_to_the_field_that_fills_it() {
    let files = with(
        shipped("keeper"),
        "rules/hail.text",
        "{wit, plural, one {wit} other {{guard}}}",
    );
    let script = format!(
        "{}fn hail(self) {{ text.render(\"rules/hail.text\", self) }}",
        text(&files, SCRIPT)
    );
    let files = with(files, SCRIPT, script);
    let index = index(&files);
    let lead = |marked| index.definitions(&cursor_in(&index, &files, "rules/hail.text", marked));
    assert_has(lead("{gu§ard}")[0].excerpt().0, "fn guard(");
    assert!(lead("one {w§it}").is_empty());
}

#[test]
fn references_leave_out_a_namesake_and_a_variable() {
    let files = shipped("keeper");
    let index = index(&files);
    let lines = |marked| {
        let found = index.references(&cursor_in(&index, &files, SCRIPT, marked), true);
        found
            .iter()
            .map(|place| place.excerpt().0[..place.excerpt().1.end].to_owned())
            .collect::<Vec<_>>()
    };
    let of_name = lines("${self.na§me}");
    assert!(
        of_name
            .iter()
            .any(|line| line.contains("\"parameters\": { \"name"))
    );
    assert!(
        of_name
            .iter()
            .all(|line| !line.contains("args.name") && !line.ends_with("#{ name"))
    );
    assert!(
        lines("self.h§p")
            .iter()
            .all(|line| !line.ends_with("let hp"))
    );
}

#[rstest]
#[case(SCRIPT, "self.mod_guard", "self.mod_gaurd")]
#[case(SCRIPT, "list.add(", "list.ad(")]
#[case(SCRIPT, "traits::bonus", "traits::bonsu")]
#[case(SCRIPT, "\"worn\", args", "\"wron\", args")]
#[case(FRAMEWORK, "\"defaultValue\": 12", "\"defaultValeu\": 12")]
#[case(FRAMEWORK, "\"of\": \"charm\"", "\"of\": \"chram\"")]
#[case(FRAMEWORK, "rules/keeper/keeper.rhai\"", "rules/keeper/keper.rhai\"")]
#[case(
    "scenarios/keeper/play.json",
    "\"action\": \"hurt\"",
    "\"action\": \"hrut\""
)]
fn a_quick_fix_mends_a_misspelling(#[case] path: &str, #[case] right: &str, #[case] wrong: &str) {
    let files = shipped("keeper");
    let sound = text(&files, path).to_owned();
    let mut broken = sound.replacen(right, wrong, 1);
    let project = loader().analyse(&Sources::from_iter(with(files, path, &broken)));
    let fix = Suite::load(&project)
        .check()
        .iter()
        .find_map(quick_fix)
        .unwrap();
    broken.replace_range(fix.place.bytes(), &fix.text);
    assert_eq!(broken, sound);
}
