//! JSON laid out as people write it: what fits a line stays on one.

use serde_json::Value as Json;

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

/// A whole file.
pub fn pretty(value: &Json) -> String {
    laid_out("", value, "") + "\n"
}

fn laid_out(key: &str, value: &Json, indent: &str) -> String {
    let line = format!("{indent}{key}{}", on_one_line(value));
    let deeper = format!("{indent}  ");
    let (open, lines, close): (_, Vec<_>, _) = match value {
        _ if line.chars().count() < WIDTH && !indent.is_empty() => return line,
        Json::Array(items) => (
            '[',
            items
                .iter()
                .map(|item| laid_out("", item, &deeper))
                .collect(),
            ']',
        ),
        Json::Object(members) => {
            let member = |(key, value): (&String, _)| {
                laid_out(&format!("{}: ", Json::from(key.as_str())), value, &deeper)
            };
            ('{', members.iter().map(member).collect(), '}')
        }
        _ => return line,
    };
    format!(
        "{indent}{key}{open}\n{}\n{indent}{close}",
        lines.join(",\n")
    )
}
