//! The questions of `new`, `pick`, `level-up` and the rules, in a real pseudo-terminal.

use std::process::Stdio;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

const ERASE: &str = "\x7f";
const ESCAPE: &str = "\x1b";
const CTRL_C: &str = "\x03";

struct Terminal(PtySession);

impl Terminal {
    /// The deadline only keeps a fault from hanging the tests.
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(arguments);
        command.stdin(Stdio::inherit()).env("NO_COLOR", "1");
        Self(spawn_command(command, Some(120_000)).unwrap())
    }

    fn sees(&mut self, text: &str) {
        self.0.exp_string(text).unwrap();
    }

    fn presses(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    fn answers(&mut self, question: &str, answer: &str) {
        self.sees(question);
        self.presses(&format!("{answer}\r"));
    }

    fn status(mut self) -> i32 {
        self.0.exp_eof().unwrap();
        match self.0.process().wait().unwrap() {
            WaitStatus::Exited(_, status) => status,
            other => panic!("{other:?}"),
        }
    }
}

fn saved(folder: &Folder) -> Json {
    serde_json::from_str(&folder.read("w.json")).unwrap()
}

#[test]
fn answers_make_the_same_world_as_flags() {
    let folder = Folder::new(shipped("keeper"));
    let mut terminal = Terminal::start(&folder, "new keeper --out w.json --seed 1");
    terminal.answers("Name", "");
    terminal.answers("this needs a value", "Ansa");
    terminal.answers("Max HP (1 to 30) [12]", "31");
    terminal.answers("30", &format!("{ERASE}{ERASE}9"));
    terminal.answers("Keeps the night watch", "y");
    terminal.answers("Traits by", "");
    terminal.answers("Might, with 8 points left (1 to 6)", "5");
    terminal.answers("Wit, with 3 points left (1 to 4)", "2");
    terminal.answers("Grace, with 2 points left (1 to 3)", "3");
    terminal.answers("Climbing, with 4 points left (0 to 3) [0]", "3");
    terminal.answers("Lore, with 1 points left (0 to 1) [0]", "");
    assert_eq!(terminal.status(), 0);

    folder.ok(
        "new keeper --out flags.json --seed 1 --set name=Ansa --set max_hp=9 --set night_watch=yes \
         --set method=pointBuy --set might=5 --set wit=2 --set grace=3 --set climbing=3 --set lore=0",
    );
    assert_eq!(folder.read("w.json"), folder.read("flags.json"));
}

#[test]
fn a_player_rolls_again_and_assigns_the_totals() {
    let folder = Folder::new(shipped("keeper"));
    let flags = "--seed 4 --set name=Ansa --set method=roll";
    let mut terminal = Terminal::start(&folder, &format!("new keeper --out w.json {flags}"));
    terminal.answers("Reroll all?", "y");
    terminal.sees("Traits:");
    terminal.answers("Reroll all?", "");
    terminal.answers("Might", "\x1b[B\x1b[B");
    terminal.answers("Wit", "");
    assert_eq!(terminal.status(), 0);

    let element = &saved(&folder)["elements"][0];
    let totals = [2, 0, 1].map(|roll| &element["rolls"]["traits"][roll]["total"]);
    assert_eq!(
        ["might", "wit", "grace"].map(|key| &element["inputs"][key]),
        totals
    );
    let (_, first) = folder.json(&format!("new keeper --out first.json {flags}"));
    assert_ne!(first["rolls"], element["rolls"]);
}

fn with_an_adventurer() -> Folder {
    let folder = Folder::new(shipped("srd5"));
    folder.ok("new srd5 --out w.json --seed 1 --set name=Ansa --set method=roll");
    folder
}

#[test]
fn picks_are_one_entry_and_can_be_left_for_later() {
    let folder = with_an_adventurer();
    let mut terminal = Terminal::start(&folder, "pick w.json");
    terminal.answers("Race (race), 1 to pick", "tiefling");
    terminal.answers("Background (background), 1 to pick", "later");
    terminal.sees("still open: background");
    assert_eq!(terminal.status(), 0);
    assert_eq!(saved(&folder)["journal"].as_array().unwrap().len(), 1);
    assert_has(folder.ok("choices w.json --all"), "picked: tiefling");
}

#[test]
fn a_level_asks_only_for_its_own_choices() {
    let folder = with_an_adventurer();
    let mut terminal = Terminal::start(&folder, "level-up w.json");
    terminal.answers("class", "barbarian");
    terminal.answers("Hit points", "");
    terminal.answers("2 to pick", "athletics");
    terminal.answers("1 to pick", "later");
    terminal.sees("still open: race, background");
    assert_eq!(terminal.status(), 0);
    let (_, sheet) = folder.json("show w.json");
    assert_eq!(sheet["values"]["barbarian_level"], json!(1));
}

#[test]
fn nobody_waits_for_a_question_and_a_stale_answer_is_noticed() {
    let folder = with_an_adventurer();
    let mut terminal = Terminal::start(&folder, "pick w.json");
    terminal.answers("Race (race)", "tiefling");
    terminal.sees("Background (background)");
    folder.ok("show w.json");
    folder.ok("pick w.json race=human");
    let theirs = folder.read("w.json");
    terminal.presses("later\r");
    terminal.sees("has been changed in the meantime");
    assert_eq!(terminal.status(), 2);
    assert_eq!(folder.read("w.json"), theirs);
}

#[rstest]
fn giving_up_writes_nothing(#[values(ESCAPE, CTRL_C)] key: &str) {
    let folder = with_an_adventurer();
    let before = folder.read("w.json");
    let mut terminal = Terminal::start(&folder, "pick w.json");
    terminal.answers("Race (race)", "tiefling");
    terminal.sees("Background (background)");
    terminal.presses(key);
    terminal.sees("nothing was written");
    assert_eq!(terminal.status(), 2);
    assert_eq!(folder.read("w.json"), before);
}

#[test]
fn a_rules_questions_are_asked_one_after_the_other() {
    let folder = crate::play_commands::duel();
    let mut terminal = Terminal::start(&folder, "act a.json gamble --rolls 4,5,6");
    terminal.answers("Ilse: How many dice?", "");
    terminal.sees("rolled 2d6 = 9");
    terminal.answers("How many more?", "1");
    terminal.answers("Who gets it?", "bo");
    assert_eq!(terminal.status(), 0);
    assert_eq!(
        folder.json("show a.json --element fighter-2").1["values"]["temp"],
        15
    );
}

#[test]
fn the_prompt_of_eval_completes_and_remembers() {
    let folder = Folder::new(shipped("keeper"));
    folder.ok("new keeper --set name=Ansa --set might=3 --set wit=2 --set grace=5 --out w.json");
    let mut command = folder.command("eval w.json");
    command.stdin(Stdio::inherit()).env("TERM", "xterm");
    let mut terminal = Terminal(spawn_command(command, Some(120_000)).unwrap());
    terminal.answers("keeper-1> ", "7000 + self.gua\t");
    terminal.sees("7011");
    terminal.answers("keeper-1> ", "self.nope");
    terminal.sees("has no field");
    terminal.answers("keeper-1> ", "\x1b[A\x1b[A + 100");
    terminal.sees("7111");
    terminal.sees("keeper-1> ");
    terminal.presses("\x04");
    assert_eq!(terminal.status(), 0);
}
