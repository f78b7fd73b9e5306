//! Scenarios with one expectation made wrong.

use serde_json::{Value as Json, json};

/// A copy of the scenario for each expected value in it, with that value changed and an id of its own.
pub fn wrong_expectations(scenario: &Json) -> Vec<Json> {
    let mut pointers = Vec::new();
    collect(scenario, String::new(), &mut pointers);
    let spoil = |pointer: String| {
        let mut wrong = scenario.clone();
        let value = wrong.pointer_mut(&pointer).unwrap();
        *value = match &*value {
            Json::Number(number) => json!(number.as_f64().unwrap() + 1.0),
            Json::Bool(boolean) => json!(!boolean),
            Json::String(text) => json!(format!("{text}x")),
            _ => json!([{ "op": "delete" }]),
        };
        wrong["id"] = json!(format!("{}{pointer}", scenario["id"].as_str().unwrap()));
        wrong
    };
    pointers
        .into_iter()
        .filter(|pointer| pointer.contains("/expected"))
        .map(spoil)
        .collect()
}

fn collect(json: &Json, pointer: String, leaves: &mut Vec<String>) {
    let escape = |key: &str| key.replace('~', "~0").replace('/', "~1");
    match json {
        Json::Object(map) => map
            .iter()
            .for_each(|(key, value)| collect(value, format!("{pointer}/{}", escape(key)), leaves)),
        Json::Array(items) if !items.is_empty() => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| collect(item, format!("{pointer}/{index}"), leaves));
        }
        _ => leaves.push(pointer),
    }
}
