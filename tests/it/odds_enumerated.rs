//! Exact odds beside plain enumeration, which plays every sequence of faces and merges nothing.

use std::collections::BTreeMap;

use num_integer::Integer;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use rstest::rstest;
use rulekeeper::view::ErrorView;
use rulekeeper::{Command, ErrorKind, Loader, OddsQuery, Sources, World};
use serde_json::{Value as Json, json};

use crate::support::*;

const RULES_FOR_A_SEED: usize = 25;
const MOST_PLAYS: usize = 2000;

/// Every die has 2, 3 or 4 sides, so this many outcomes can be shared out over any way that is short enough.
const ALL: u128 = 12u128.pow(30);

const FIELDS: [&str; 6] = ["hp", "marks", "mod_luck", "bag", "low", "now"];

const PRELUDE: &str = r#"
    fn create(input) { #{ hp: 5, marks: [] } }
    fn low(self) { self.hp < 2 }
    fn now(self) { time.now() + element.all("gem").len() }
    fn on_poke(self, event) { if dice.roll("1d2") == 1 { self.hp -= 1; } }
    private fn hits() { dice.roll("1d3") > 1 }
    private fn harm(who) { who.hp = max(0, who.hp - dice.roll("1d2")); }
    private fn interpreted() { let n = 0; do { n += dice.roll("1d2"); } until true; n }
"#;

/// `$I` stands for one of these, and `$S` for a statement.
const INTEGERS: [&str; 11] = [
    "x",
    "x",
    "self.hp",
    "self.mod_luck",
    r#"dice.roll("1d3")"#,
    r#"dice.roll("2d2kh1")"#,
    r#"dice.roll("1d4ro1")"#,
    r#"dice.faces("2d2")[1]"#,
    "interpreted()",
    "(if hits() { 2 } else { 0 })",
    r#"ask(self, "how", #{ options: [1, 2], "default": 2 })"#,
];

const STATEMENTS: [&str; 18] = [
    "x += $I;",
    "x = $I % 2;",
    "self.hp -= $I;",
    "self.hp = min(5, self.hp + $I);",
    "harm(self);",
    "self.marks.push($I % 2);",
    r#"if $I == 1 { refuse("ONE"); }"#,
    r#"if hits() { effect.add(self, "mod_luck", 1, "Joy", #{ until: #{ time: 2 } }); }"#,
    r#"effect.remove(self, "Joy");"#,
    "time.pass($I.abs() % 3);",
    r#"if hits() { list.add(self, "bag", "jade"); }"#,
    r#"element.create("gem", #{ amount: $I });"#,
    r#"event.emit(self, "poke");"#,
    "if $I > 1 { $S } else { $S }",
    "for i in 0..2 { $S }",
    "for i in 0..3 { if $I == 2 { break; } $S }",
    "{ let n = 0; while n < 2 { n += dice.roll(\"1d2\"); $S } }",
    "if $I == 2 { return; }",
];

fn fill(form: &str, depth: usize, random: &mut ChaCha8Rng) -> String {
    let mut parts = form.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let forms = if part.starts_with('I') {
            &INTEGERS[..]
        } else {
            &STATEMENTS[..]
        };
        let forms: Vec<_> = forms
            .iter()
            .filter(|form| depth > 0 || !form.contains("$S"))
            .collect();
        let form = forms[random.next_u32() as usize % forms.len()];
        text.push_str(&fill(form, depth.saturating_sub(1), random));
        text.push_str(&part[1..]);
    }
    text
}

#[derive(Default)]
struct Enumeration {
    /// By `self.FIELD`, `refusals` or `until`, and then by outcome.
    counts: BTreeMap<String, BTreeMap<String, u128>>,
    plays: usize,
}

impl Enumeration {
    /// `None` if the ways are too many or too long.
    fn go_on(&mut self, world: &mut World, done: u64, times: u64, weight: u128) -> Option<()> {
        let hero = world.element(None).unwrap();
        match get(world, &hero, "low") {
            low if low == true => self.end(world, done.to_string(), weight),
            _ if done == times => self.end(world, "never".to_owned(), weight),
            _ => return self.play(world, Vec::new(), (done, times), weight),
        }
        Some(())
    }

    fn play(
        &mut self,
        world: &mut World,
        faces: Vec<i64>,
        (done, times): (u64, u64),
        weight: u128,
    ) -> Option<()> {
        self.plays += 1;
        MOST_PLAYS.checked_sub(self.plays)?;
        let command = (0..40).fold(Command::act("go", []), |command, _| {
            command.with_answer("how", 2)
        });
        match world.execute(&command.with_faces(faces.clone())) {
            Ok(_) => {
                self.go_on(world, done + 1, times, weight)?;
                world.undo().unwrap();
            }
            Err(error) if error.kind() == ErrorKind::Refused => {
                self.add("refusals", error.refusal().unwrap().to_owned(), weight);
                self.end(world, "never".to_owned(), weight);
            }
            Err(error) => {
                let sides = json!(ErrorView::from(&error))["missingFace"]["max"]
                    .as_i64()
                    .unwrap_or_else(|| panic!("{error}"));
                weight.is_multiple_of(sides as u128).then_some(())?;
                for face in 1..=sides {
                    self.play(
                        world,
                        [&faces[..], &[face]].concat(),
                        (done, times),
                        weight / sides as u128,
                    )?;
                }
            }
        }
        Some(())
    }

    fn end(&mut self, world: &mut World, until: String, weight: u128) {
        let hero = world.element(None).unwrap();
        self.add("until", until, weight);
        for field in FIELDS {
            self.add(
                &format!("self.{field}"),
                world.get(&hero, field).unwrap().to_string(),
                weight,
            );
        }
    }

    fn add(&mut self, what: &str, outcome: String, weight: u128) {
        *self
            .counts
            .entry(what.to_owned())
            .or_default()
            .entry(outcome)
            .or_default() += weight;
    }

    fn fractions(&self, what: &str) -> Json {
        let fraction =
            |count: u128| format!("{}/{}", count / count.gcd(&ALL), ALL / count.gcd(&ALL));
        let counts = self.counts.get(what).into_iter().flatten();
        Json::Object(
            counts
                .map(|(outcome, count)| (outcome.clone(), fraction(*count).into()))
                .collect(),
        )
    }
}

#[rstest]
fn exact_odds_are_those_of_plain_enumeration(#[values(1, 2, 3, 4)] seed: u64) {
    let offset = std::env::var("MORE_SEEDS").map_or(0, |offset| offset.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(seed + offset);
    let mut compared = 0;
    for number in 0..RULES_FOR_A_SEED {
        let (form, times) = [("$S $S $S", 1), ("$S $S", 2), ("$S", 4)][number % 3];
        let action = format!(
            "fn go(self) {{ let x = 1; {} self.hp -= x % 2; }}",
            fill(form, 2, &mut random)
        );
        let files = hero_files(
            json!({ "on": { "poke": "on_poke" } }),
            &format!("{PRELUDE}{action}"),
        );
        let [lowered, mut interpreted] = [false, true].map(|interprets| {
            let project = Loader::new()
                .interpret(interprets)
                .load(&Sources::from_iter(files.clone()));
            start(&project.unwrap_or_else(|error| panic!("{error}"))).0
        });
        let mut expected = Enumeration::default();
        if expected.go_on(&mut interpreted, 0, times, ALL).is_none() {
            continue;
        }
        let query = OddsQuery::new(Command::act("go", []))
            .times(times)
            .until("self.low");
        let query = FIELDS
            .iter()
            .fold(query, |query, field| query.of(&format!("self.{field}")));
        for world in [&lowered, &interpreted] {
            let odds = json!(
                world
                    .odds(&query)
                    .unwrap_or_else(|error| panic!("{action}: {error}"))
            );
            for (name, field) in odds["of"].as_object().unwrap() {
                assert_eq!(
                    field["odds"],
                    expected.fractions(name),
                    "{name} after {times} of {action}"
                );
            }
            for key in ["refusals", "until"] {
                assert_eq!(
                    odds[key],
                    expected.fractions(key),
                    "{key} after {times} of {action}"
                );
            }
        }
        compared += 1;
    }
    assert!(compared > RULES_FOR_A_SEED / 2, "{compared}");
}
