//! Playing the arena on the command line.

use serde_json::json;

use crate::arena::files;
use crate::support::*;

pub fn duel() -> Folder {
    let folder = Folder::new(files());
    folder.ok("new fighter --seed 5 --set traits=swift,fiery --out a.json");
    folder.ok("new fighter --set name=Bo --set speed=15 --into a.json");
    folder
}

#[test]
fn a_question_writes_nothing_and_its_answer_gets_the_same_dice() {
    let folder = duel();
    let before = folder.read("a.json");
    let (status, stop) = folder.json("act a.json gamble --answer stake=3");
    assert_eq!(
        (status, &stop["refusal"], folder.read("a.json")),
        (1, &json!("QUESTION"), before)
    );
    let question = &stop["question"];
    assert_eq!(
        json!([
            question["id"],
            question["element"],
            question["label"],
            question["options"],
            question["default"]
        ]),
        json!(["stake", "fighter-1", "How many more?", [0, 1], 0])
    );
    let (_, entry) = folder.json("act a.json gamble --answer stake=3 --answer stake=0 --answer winner=fighter-2 --answer stak=1");
    assert_eq!(entry["rolls"], question["rolls"]);
    assert_eq!(
        entry["answers"][2],
        json!({ "id": "winner", "element": "fighter-1", "value": "fighter-2" })
    );
    assert_eq!(entry["diagnostics"][0]["code"], "answer.unused");
}

#[test]
fn a_fight_is_run_from_start_to_end() {
    let folder = duel();
    assert_eq!(folder.json("combat a.json next").1["refusal"], "NO_FIGHT");
    folder.ok("act a.json take --choose boon=truce --element fighter-2");
    let (_, fight) = folder.json("combat a.json start");
    assert_eq!(
        json!([fight["round"], fight["turn"], fight["order"]]),
        json!([1, "fighter-2", ["fighter-2", "fighter-1"]])
    );
    folder.ok("act a.json bless --choose targets=fighter-1,fighter-2");
    assert_has(
        folder.ok("show a.json"),
        "Blessing  boons  until the clock shows 12, 12 from now",
    );
    assert_has(folder.run("combat a.json next").err, "--answer peace=false");
    assert_has(
        folder.ok("combat a.json next --answer peace=no"),
        "turn.end on fighter-2 runs offer_peace of truce",
    );
    assert_has(
        folder.ok("combat a.json leave fighter-2"),
        "not in the fight",
    );
    folder.ok("combat a.json join fighter-2");
    assert_has(folder.ok("time a.json 12"), "blessing runs out in boons");
    assert_eq!(folder.json("time a.json").1["time"], 12);
    assert_has(folder.run("time a.json -1").err, "input.range");
    assert_eq!(folder.json("combat a.json end").1["turn"], json!(null));
}

#[test]
fn typed_dice_are_marked_and_must_fit() {
    let folder = duel();
    assert_has(
        folder
            .run("act a.json strike --choose target=fighter-2 --rolls 21")
            .err,
        "a die with 20 sides",
    );
    assert_has(
        folder
            .run("act a.json strike --choose target=fighter-2 --rolls 12 --answer shield=no")
            .err,
        "face 2 would be for `1d6!",
    );
    folder.ok("act a.json strike --choose target=fighter-2 --rolls 12,6,1 --answer shield=no");
    assert_has(
        folder.ok("history a.json"),
        "= 7 (7, thrown 6 1, typed) # Damage",
    );
}

#[test]
fn the_game_master_has_the_last_word() {
    let folder = duel();
    folder.ok("pin a.json down=yes guard=3");
    let (_, sheet) = folder.json("show a.json");
    assert_eq!(sheet["pins"], json!({ "down": true, "guard": 3 }));
    assert_eq!(
        sheet["barred"],
        json!({ "strike": "for `strike`, `down` must be false, and is true" })
    );
    assert_eq!(
        folder.json("explain a.json guard").1["parts"][0]["value"],
        10
    );
    assert_has(folder.run("pin a.json hp=3").err, "field.kind");
    folder.ok("unpin a.json down");
    folder.ok("remove a.json fighter-2");
    folder.ok("undo a.json");
    assert_has(folder.ok("redo a.json"), "Redid fighter-2: element.delete");
    assert_has(folder.run("redo a.json").err, "nothing to redo");
    let sheet = folder.ok("show a.json");
    assert_eq!(folder.json("compact a.json").1["folded"], 3);
    assert_eq!(folder.ok("show a.json"), sheet);
    assert_has(folder.ok("history a.json"), "have been folded");
}

#[test]
fn what_is_left_is_said_in_the_players_language() {
    let folder = duel();
    folder.ok("locale de");
    folder.ok("combat a.json start");
    folder.ok("act a.json brace");
    assert_has(
        folder.ok("explain a.json guard --locale de"),
        "bis der nächste Zug von Ilse beginnt",
    );
}
