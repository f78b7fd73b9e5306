//! The exact odds of ten attacks beside icepool, and samples on one thread beside two.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Child, Command as Process, Stdio};
use std::time::Duration;

use rulekeeper::{Command, OddsQuery, Project, Sources, World};

use crate::race::{Turn, race, repository, timed};

const FIGHTER: &str = r#"{ "id": "fighter", "name": "Fighter", "elementType": "character", "constructor": "rules/fighter.rhai",
    "inputs": { "hp": { "label": "Hit points", "min": 0, "defaultValue": 100 } },
    "actions": { "attack": { "choose": { "target": { "of": "fighter" } } } } }"#;

/// `odds.py` has the same.
const RULES: &str = r#"
    fn attack(self, args) {
        let amount = damage();
        args.target.hp = max(0, args.target.hp - amount);
    }
    private fn damage() {
        let face = dice.roll("2d20kh1");
        if face == 20 { dice.roll("2d8+3") } else if face + 5 >= 15 { dice.roll("1d8+3") } else { 0 }
    }
"#;

fn ten_attacks() -> (World, OddsQuery) {
    let files = [
        ("frameworks/fighter.json", FIGHTER),
        ("rules/fighter.rhai", RULES),
    ];
    let mut world = World::new(&Project::load(&Sources::from_iter(files)).unwrap(), 0);
    let [_, target] = [(); 2].map(|()| world.create("fighter", []).unwrap());
    let attack = Command::act("attack", [("target", target.into())]);
    (world, OddsQuery::new(attack).of("target.hp").times(10))
}

struct Python(Child);

impl Python {
    fn ask(&self, model: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{model}").unwrap();
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

/// It times itself, so that neither starting Python nor the pipe counts. Each answer must have our fractions.
fn icepool(model: &'static str, ours: BTreeMap<String, String>) -> Turn<'static> {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let mut process = Process::new(python);
    process.arg(repository().join("benches/compare/odds.py"));
    let mut python = Python(
        process
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut answers = BufReader::new(python.0.stdout.take().unwrap()).lines();
    Box::new(move || {
        python.ask(model);
        let answer = answers
            .next()
            .expect("this needs `pip install icepool`")
            .unwrap();
        let (seconds, fractions): (f64, BTreeMap<String, String>) =
            serde_json::from_str(&answer).unwrap();
        assert_eq!(fractions, ours);
        (Duration::from_secs_f64(seconds), fractions.len() as i64)
    })
}

pub fn run() {
    let (world, query) = ten_attacks();
    let fractions = || -> BTreeMap<String, String> {
        let odds = world
            .odds(&query)
            .unwrap()
            .of
            .swap_remove("target.hp")
            .unwrap()
            .odds;
        odds.into_iter()
            .map(|(hp, chance)| (hp, chance.fraction.unwrap()))
            .collect()
    };
    race(
        "Exact hit points after 10 attacks",
        1,
        vec![
            ("Rulekeeper", timed(|| fractions().len() as i64)),
            (
                "icepool, hit points after each attack",
                icepool("states", fractions()),
            ),
            (
                "icepool, the sum of all damage",
                icepool("sum", fractions()),
            ),
        ],
    );

    const SAMPLES: u64 = 10_000;
    let on_threads = |jobs: usize| {
        let (world, query) = (
            &world,
            query
                .clone()
                .samples(SAMPLES)
                .jobs(NonZeroUsize::new(jobs).unwrap()),
        );
        timed(move || {
            world.odds(&query).unwrap().of["target.hp"]
                .mean
                .unwrap()
                .to_bits() as i64
        })
    };
    race(
        "For each sample of the same",
        SAMPLES as usize,
        vec![
            ("Two threads", on_threads(2)),
            ("One thread", on_threads(1)),
        ],
    );
}
