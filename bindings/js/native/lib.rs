//! The library as a WebAssembly module. It speaks JSON, and `../src` makes JavaScript objects of that.

mod host;
mod json;
mod limits;
mod memory;
mod project;
mod world;

use rulekeeper::text::Template;
use rulekeeper::{Dice, Sources};
use wasm_bindgen::prelude::wasm_bindgen;

use json::{decode, reply};

#[wasm_bindgen(start)]
fn start() {
    // A panic ends in a trap, which carries no message.
    std::panic::set_hook(Box::new(|panic| host::note_panic(&panic.to_string())));
}

#[wasm_bindgen(js_name = shippedSets)]
pub fn shipped_sets() -> Vec<String> {
    Sources::shipped_sets().map(str::to_owned).collect()
}

#[wasm_bindgen]
pub fn odds(notation: &str) -> String {
    reply(Dice::parse(notation).and_then(|dice| dice.odds()))
}

#[wasm_bindgen]
pub fn roll(notation: &str, seed: u64) -> String {
    reply(Dice::parse(notation).map(|dice| dice.roll(seed)))
}

#[wasm_bindgen]
pub fn render(template: &str, values: &str, seed: u64) -> String {
    reply(decode(values).and_then(|values| Template::parse(template)?.render(&values, seed)))
}
