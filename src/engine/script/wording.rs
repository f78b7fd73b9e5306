//! The texts that a script says to players, as patterns for a translator.

use std::collections::HashSet;

use rhai::{Expr, FnCallExpr};

use super::awaited::entry;
use super::chain::{Chain, Link};
use super::names;
use super::outline::Wording;

/// The wording in a call of `refuse`, `say`, `ask` or `effect.add`.
pub fn wording_in(call: &FnCallExpr) -> Option<Wording> {
    use Expr::StringConstant as Text;
    match (call.name.as_str(), &call.args[..]) {
        ("refuse", [Text(code, _), message @ ..]) => Some(Wording::Refusal {
            code: code.to_string(),
            message: message.first().map(pattern),
        }),
        ("say", [line]) if has_words(line) => Some(Wording::Line(pattern(line))),
        ("ask", [_, _, options]) => {
            let label = entry(options, "label").filter(|label| has_words(label))?;
            Some(Wording::Line(pattern(label)))
        }
        ("effect.add", [_, _, _, Text(label, _), ..]) => Some(Wording::Effect(label.to_string())),
        _ => None,
    }
}

/// The parts of a text that is interpolated or joined with `+`.
fn parts(text: &Expr) -> Vec<&Expr> {
    match text {
        Expr::InterpolatedString(pieces, _) => pieces.iter().collect(),
        Expr::FnCall(call, _) if call.name == "+" && call.args.iter().any(has_words) => {
            call.args.iter().flat_map(parts).collect()
        }
        other => vec![other],
    }
}

fn has_words(text: &Expr) -> bool {
    match text {
        Expr::StringConstant(words, _) => !words.is_empty(),
        Expr::InterpolatedString(pieces, _) => pieces.iter().any(has_words),
        Expr::FnCall(call, _) if call.name == "+" => call.args.iter().rev().any(has_words),
        _ => false,
    }
}

/// Such as `{name} takes {amount} damage`. No two gaps have the same name.
fn pattern(text: &Expr) -> String {
    let mut pattern = String::new();
    let mut taken = HashSet::new();
    for part in parts(text) {
        if let Expr::StringConstant(words, _) = part {
            pattern.push_str(&words.replace('{', "{{").replace('}', "}}"));
            continue;
        }
        let stem = gap_name(part).unwrap_or("value");
        let mut name = stem.to_owned();
        if taken.contains(&name) {
            name = format!("{stem}{}", taken.len() + 1);
        }
        pattern.push_str(&format!("{{{name}}}"));
        taken.insert(name);
    }
    pattern
}

/// A word for what an expression gives. Only `self.name` is `name`, since that gap is never translated.
fn gap_name(value: &Expr) -> Option<&str> {
    let chain = Chain::of(value);
    let mut keys = chain.links.iter().rev().filter_map(|link| match link {
        Link::Property(key, _) => Some(*key),
        _ => None,
    });
    let root = match chain.root {
        Expr::Variable(variable, ..) => Some(names::written(&variable.1)),
        Expr::FnCall(call, _) => call.args.first().and_then(gap_name),
        Expr::Stmt(block) => match block.statements() {
            [rhai::Stmt::Expr(inner)] => gap_name(inner),
            [rhai::Stmt::FnCall(call, _)] => call.args.first().and_then(gap_name),
            _ => None,
        },
        _ => None,
    };
    let word = keys.find(|key| *key != "name").or(root)?;
    Some(if word == "self" { "name" } else { word })
}
