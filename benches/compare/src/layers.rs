//! Loading `srd5` under 20 small add-ons, beside what the same files cost without any layer.

use std::time::Instant;

use rulekeeper::{Loader, Sources};
use serde_json::json;

use crate::characters::shipped;
use crate::race::{Turn, race};

const ADDONS: usize = 20;

/// An input, an override of the armor class, and a feat.
fn addon(number: usize, changes: serde_json::Value) -> Sources {
    let script = format!("rules/a{number}.rhai");
    let character = json!({
        "extends": "srd5", "scripts": [script], "overrides": ["ac"], "inputs": inputs(number), "change": changes,
    });
    let feats = json!({ "extends": "feat", "content": feats(number) });
    Sources::from_iter([
        (
            "rulekeeper.json".to_owned(),
            json!({ "name": format!("a{number}"), "uses": ["srd5"] }).to_string(),
        ),
        (
            format!("frameworks/a{number}/srd5.json"),
            character.to_string(),
        ),
        (format!("frameworks/a{number}/feat.json"), feats.to_string()),
        (
            script,
            format!("fn ac(self) {{ inherited(self) + self.bonus_{number} }}"),
        ),
    ])
}

/// Files of the same size and kind that extend nothing.
fn standalone(number: usize) -> [(String, String); 3] {
    let script = format!("rules/a{number}.rhai");
    let thing = json!({
        "id": format!("thing{number}"), "name": "Thing", "elementType": "item", "scripts": [script], "inputs": inputs(number),
    });
    let feats = json!({
        "id": format!("feat{number}"), "name": "Feat", "elementType": "content", "inputs": {}, "content": feats(number),
    });
    [
        (
            format!("frameworks/a{number}/thing.json"),
            thing.to_string(),
        ),
        (format!("frameworks/a{number}/feat.json"), feats.to_string()),
        (
            script,
            format!("fn ac(self) {{ abs(10) + self.bonus_{number} }}"),
        ),
    ]
}

fn inputs(number: usize) -> serde_json::Value {
    json!({ format!("bonus_{number}"): { "label": "Bonus", "defaultValue": 0 } })
}

fn feats(number: usize) -> serde_json::Value {
    json!([{ "id": format!("feat-{number}"), "name": "Feat" }])
}

/// Gathers the layers and loads.
fn loading<'a>(
    top: Sources,
    game: &'a Sources,
    addons: Vec<Sources>,
    should_run: bool,
) -> Turn<'a> {
    Box::new(move || {
        let start = Instant::now();
        let sources = top.with_layers(|address| {
            Ok(match address.strip_prefix("./a") {
                Some(number) => addons[number.parse::<usize>().unwrap()].clone(),
                None => game.clone(),
            })
        });
        let project = Loader::new().analyse(&sources.unwrap());
        let time = start.elapsed();
        assert_eq!(project.require_runnable().is_ok(), should_run);
        (time, project.catalogues().count() as i64)
    })
}

pub fn run() {
    let game = Sources::from_iter(shipped("srd5"));
    let mut flat = game.clone();
    flat.extend((0..ADDONS).flat_map(standalone));
    let uses: Vec<String> = (0..ADDONS).map(|number| format!("./a{number}")).collect();
    let table = Sources::from_iter([(
        "rulekeeper.json",
        json!({ "name": "table", "uses": uses }).to_string(),
    )]);
    let sound: Vec<Sources> = (0..ADDONS).map(|number| addon(number, json!([]))).collect();
    let mut broken = sound.clone();
    broken[7] = addon(7, json!([{ "at": "lists.armor", "remove": true }]));
    race(
        "Loading srd5",
        1,
        vec![
            ("alone", loading(game.clone(), &game, Vec::new(), true)),
            (
                "with 60 more files that extend nothing",
                loading(flat, &game, Vec::new(), true),
            ),
            (
                "under 20 add-ons of three files",
                loading(table.clone(), &game, sound, true),
            ),
            (
                "the same, where one breaks the game",
                loading(table, &game, broken, false),
            ),
        ],
    );
}
