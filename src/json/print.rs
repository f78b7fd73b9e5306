//! JSON laid out as people write it: what fits a line stays on one.

use serde_json::{Map, Value as Json};

const WIDTH: usize = 120;

pub fn on_one_line(value: &Json) -> String {
    match value {
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")
        ),
        Json::Object(members) if !members.is_empty() => {
            let members = members.iter().map(|(key, value)| {
                format!("{}: {}", Json::from(key.as_str()), on_one_line(value))
            });
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
        plain => plain.to_string(),
    }
}

/// A whole file that is a long table, in which one finds a key by its line.
pub fn one_member_a_line(members: &Map<String, Json>) -> String {
    let line = |(key, value): (&String, &Json)| {
        format!("  {}: {}", Json::from(key.as_str()), on_one_line(value))
    };
    let lines: Vec<String> = members.iter().map(line).collect();
    if lines.is_empty() {
        return "{}\n".to_owned();
    }
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

/// A whole file.
pub fn pretty(value: &Json) -> String {
    laid_out("", value, "") + "\n"
}

/// A value on one line if it fits and is not the root, and else with a line for each of its parts.
/// `prefix` is its key and colon, if it is a member.
fn laid_out(prefix: &str, value: &Json, indent: &str) -> String {
    let line = format!("{indent}{prefix}{}", on_one_line(value));
    if line.chars().count() < WIDTH && !indent.is_empty() {
        return line;
    }
    let deeper = format!("{indent}  ");
    let mut lines = Vec::new();
    let (open, close) = match value {
        Json::Array(items) => {
            for item in items {
                lines.push(laid_out("", item, &deeper));
            }
            ('[', ']')
        }
        Json::Object(members) => {
            for (key, value) in members {
                let prefix = format!("{}: ", Json::from(key.as_str()));
                lines.push(laid_out(&prefix, value, &deeper));
            }
            ('{', '}')
        }
        _ => return line,
    };
    let lines = lines.join(",\n");
    format!("{indent}{prefix}{open}\n{lines}\n{indent}{close}")
}
