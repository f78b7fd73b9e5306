//! Plays the game on standard input through a `Session`. `compare.py` says what goes in and out.

use rulekeeper::{Project, Session, Sources, World};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Game {
    set: String,
    seed: u64,
    requests: Vec<Value>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game: Game = serde_json::from_reader(std::io::stdin())?;
    let project = Project::load(&Sources::shipped(&game.set)?)?;
    let mut session = Session::new(World::new(&project, game.seed));
    let mut refusals = Vec::new();
    for request in game.requests {
        match session.request(&json!({ "execute": request }).to_string()) {
            Err(error) if error.refusal().is_none() => return Err(error.into()),
            result => refusals.push(result.err().and_then(|it| it.refusal().map(str::to_owned))),
        }
    }
    let saved = session.request(r#"{ "save": {} }"#)?;
    println!(
        "{}",
        json!({ "refusals": refusals, "saved": saved["text"] })
    );
    Ok(())
}
