//! The events that a script's durations wait for, as far as its text shows them.

use rhai::{Expr, FnCallExpr, Position};

/// Those under `until` in the options of an effect, a list entry or a row.
pub fn events_awaited_by(call: &FnCallExpr) -> Vec<(&str, Position)> {
    let options = match (call.name.as_str(), &call.args[..]) {
        ("effect.add", [_, _, _, _, options]) | ("list.add" | "row.add", [_, _, _, options]) => {
            options
        }
        _ => return Vec::new(),
    };
    let ends = match entry(options, "until") {
        Some(Expr::Array(ends, _)) => ends.iter().collect(),
        one => Vec::from_iter(one),
    };
    let events = ends
        .into_iter()
        .filter_map(|end| match entry(end, "event").unwrap_or(end) {
            Expr::StringConstant(name, position) => Some((name.as_str(), *position)),
            _ => None,
        });
    events.collect()
}

/// What a map literal has under a key.
pub fn entry<'a>(map: &'a Expr, key: &str) -> Option<&'a Expr> {
    let Expr::Map(map, _) = map else {
        return None;
    };
    let (_, value) = map.0.iter().find(|(known, _)| known.name == key)?;
    Some(value)
}
