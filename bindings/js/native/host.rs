//! What the module asks of JavaScript.

use rulekeeper::{Diagnostic, Result, Sources, Value};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// One for each project. No method throws, since that would skip the module's cleaning up.
    #[derive(Clone)]
    pub type Host;

    /// The files at an address of `uses`, or at `.` the project's own. Nothing means a shipped set.
    #[wasm_bindgen(method)]
    fn files(this: &Host, address: &str) -> Option<Files>;

    /// Takes the arguments as a JSON array, and gives `{ "Ok": value }` or `{ "Err": message }`.
    #[wasm_bindgen(method)]
    fn call(this: &Host, function: &str, arguments: &str) -> String;

    #[wasm_bindgen(method)]
    pub fn print(this: &Host, text: &str);
}

#[wasm_bindgen(raw_module = "../src/panic.js")]
extern "C" {
    #[wasm_bindgen(js_name = notePanic)]
    pub fn note_panic(message: &str);
}

/// The files of one layer, or why there are none.
#[wasm_bindgen]
pub struct Files(Result<Sources>);

#[wasm_bindgen]
impl Files {
    pub fn empty() -> Self {
        Self(Ok(Sources::new()))
    }

    pub fn shipped(set: &str) -> Self {
        Self(Sources::shipped(set))
    }

    pub fn failing(code: &str, message: &str) -> Self {
        Self(Err(Diagnostic::error(code, message).into()))
    }

    pub fn insert(&mut self, path: &str, contents: &[u8]) {
        if let Ok(sources) = &mut self.0 {
            sources.insert(path, contents);
        }
    }
}

impl Host {
    pub fn sources(&self) -> Result<Sources> {
        let find = |address: &str| match self.files(address) {
            Some(Files(sources)) => sources,
            None => Sources::shipped(address).map_err(|_| no_such_set(address).into()),
        };
        find(".")?.with_layers(find)
    }

    pub fn call_function(&self, function: &str, arguments: &[Value]) -> Result<Value, String> {
        let answer = self.call(function, &json!(arguments).to_string());
        serde_json::from_str(&answer).unwrap_or_else(|error| Err(error.to_string()))
    }
}

fn no_such_set(set: &str) -> Diagnostic {
    Diagnostic::error("layer.missing", format!("there is no shipped set `{set}`"))
        .suggest(set, Sources::shipped_sets())
}
