//! What there is to say about a name, for whoever points at it.

use std::fmt::Write as _;

use super::document::Document;
use super::index::Index;
use super::names::{Scope, Symbol};
use super::summary::heading;
use crate::diagnostic::{Place, shortened};
use crate::dice::Dice;
use crate::engine::framework::{Action, Input, function_name};
use crate::engine::project::FunctionInfo;
use crate::engine::view::TextView;
use crate::source::FileKind;
use crate::text::Context;
use crate::value::{Value, Values};

/// Where a name may belong to more frameworks than this, the rest are left out.
const MOST_MEANINGS: usize = 3;
const MOST_OPTIONS: usize = 12;
const MOST_OUTPUTS: usize = 5;

impl Index {
    /// The name at a cursor, and what it is, in Markdown. In a template it is some of the outputs.
    pub fn describe(&self, cursor: &Place) -> Option<(Place, String)> {
        let Some((document, mention, symbols)) = self.name_at(cursor) else {
            let template = self
                .document(cursor.file())
                .filter(|it| it.kind() == Some(FileKind::Template))?;
            return Some((cursor.clone(), self.outputs(template)?));
        };
        let mut parts: Vec<String> = symbols
            .iter()
            .take(MOST_MEANINGS)
            .filter_map(|it| self.at_length(it))
            .collect();
        parts.dedup();
        if document.kind() == Some(FileKind::Template) {
            parts.extend(self.outputs(document));
        }
        (!parts.is_empty()).then(|| (document.file.place(mention.span), parts.join("\n\n---\n\n")))
    }

    fn at_length(&self, symbol: &Symbol) -> Option<String> {
        let Symbol { scope, name } = symbol;
        let mut paragraphs = vec![format!(
            "{} — {}",
            code(&self.full_name(symbol)),
            escaped(&self.summary(scope, name))
        )];
        if let Some(input) = self.input(symbol) {
            paragraphs.push(escaped(&range_of(input)));
            paragraphs.extend(input.description.as_deref().map(escaped));
            paragraphs.extend(input.location.place().as_ref().map(comment_above));
        }
        match scope {
            &Scope::Fields(of) => paragraphs.extend(self.about_field(of, name)),
            &Scope::Actions(of) => {
                let action = self.action(of, Some(name))?;
                paragraphs.extend(action.description.as_deref().map(escaped));
                paragraphs.push(arguments_of(action));
                let function = function_name(name);
                let comments = self.scripts_of(of).filter_map(|it| {
                    Some(comment_on(
                        it,
                        it.script().function(&function)?.tokens.start,
                    ))
                });
                paragraphs.extend(comments.last());
            }
            &Scope::Presets(of) => {
                let preset = self.framework(of).preset(name)?;
                paragraphs.extend(preset.description.as_deref().map(escaped));
                paragraphs.push(table_of(&preset.parameters));
            }
            &Scope::Rows(of) => {
                let catalogue = &self.rules().catalogues[of];
                if let Some(Value::Map(row)) = catalogue
                    .find(&name.as_str().into())
                    .map(|row| &catalogue.rows[row])
                {
                    paragraphs.push(table_of(row));
                }
            }
            Scope::Functions(path) => {
                let script = self.document(path)?;
                let function = script.script().function(name)?;
                paragraphs = vec![
                    code(&function.heading()),
                    comment_on(script, function.tokens.start),
                ];
            }
            Scope::Constants(path) => {
                let document = self.document(path)?;
                let script = document.script();
                let &token = script
                    .constants
                    .iter()
                    .find(|&&it| script.tokens.text(it) == name)?;
                let place = document.file.place(script.tokens.span(token));
                paragraphs = vec![
                    code(&shortened(place.excerpt().0.trim(), 200)),
                    comment_on(document, token),
                ];
            }
            Scope::Primitives(namespace) => {
                let forms = self.primitives(namespace, name);
                paragraphs = forms
                    .map(|it| format!("{}\n\n{}", code(&heading(it)), meaning_of(it)))
                    .collect();
            }
            Scope::Dice => paragraphs = vec![dice(name)?],
            Scope::Files(FileKind::Template) => {
                paragraphs = vec![self.outputs(self.document(name)?)?]
            }
            Scope::Frameworks => paragraphs.extend(
                self.rules()
                    .frameworks
                    .get(name)?
                    .description
                    .as_deref()
                    .map(escaped),
            ),
            Scope::Files(_)
            | Scope::Imports(_)
            | Scope::Words(_)
            | Scope::Options(_)
            | Scope::Scenarios => return None,
            _ => {}
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Some(paragraphs.join("\n\n"))
    }

    /// What there is to say beyond its input: its limits, and the comments wherever it is declared.
    fn about_field(&self, of: usize, key: &str) -> Vec<String> {
        let framework = self.framework(of);
        let mut paragraphs = Vec::new();
        if let Some(modifier) = framework.modifiers.get(key) {
            let bounds = [
                ("Each contribution", &modifier.each),
                ("The total", &modifier.total),
            ];
            let bounds = bounds.into_iter().filter_map(|(what, it)| {
                Some(format!("{what} is {}.", bounds_in_words(it.min, it.max)?))
            });
            paragraphs.push(bounds.collect::<Vec<_>>().join(" "));
            paragraphs.extend(modifier.description.as_deref().map(escaped));
            paragraphs.extend(modifier.location.place().as_ref().map(comment_above));
        }
        if let Some(list) = framework.lists.get(key) {
            paragraphs.extend(list.max.map(|max| format!("It holds at most {max}.")));
            paragraphs.extend(list.location.place().as_ref().map(comment_above));
        }
        for document in self.scripts_of(of) {
            let script = document.script();
            let stored = script
                .constructor_keys
                .iter()
                .filter(|&&it| script.tokens.text(it) == key);
            paragraphs.extend(stored.map(|&token| comment_on(document, token)));
        }
        let rule = self.rule_for(of, key);
        paragraphs.extend(rule.map(|(script, function)| comment_on(script, function.tokens.start)));
        paragraphs
    }

    fn full_name(&self, Symbol { scope, name }: &Symbol) -> String {
        match scope {
            &(Scope::Fields(of) | Scope::Actions(of) | Scope::Pools(of)) => {
                format!("{}.{name}", self.framework(of).id)
            }
            _ => name.clone(),
        }
    }

    /// A placeholder without a sample value shows its own name, and a `plural` gets a number.
    fn outputs(&self, template: &Document) -> Option<String> {
        let context = Context::of_path(template.path());
        let preview = |values: &Values| {
            TextView::of(template.text(), values, context, 0, self.project.limits())
        };
        let mut view = preview(&Values::new());
        if view.count.is_none() {
            let squeezed = template.text().replace(char::is_whitespace, "");
            let stand_in = |name: &String| match squeezed.contains(&format!("{{{name},plural")) {
                true => (name.clone(), Value::from(2)),
                false => (name.clone(), Value::from(format!("‹{name}›"))),
            };
            let unfilled = view
                .placeholders
                .iter()
                .filter(|name| !view.values.contains_key(*name));
            view = preview(&unfilled.map(stand_in).collect());
        }
        let mut text = format!(
            "Outputs: {}{}\n",
            if view.exact { "" } else { "at most " },
            view.count?
        );
        let outputs = view
            .outputs
            .iter()
            .map(|output| &output.text)
            .chain(&view.samples);
        for output in outputs.take(MOST_OUTPUTS) {
            _ = write!(text, "\n- {}", escaped(&shortened(output, 300)));
        }
        Some(text)
    }
}

pub fn meaning_of(function: &FunctionInfo) -> String {
    let only = if function.pure {
        ""
    } else {
        " A ledger function cannot call it."
    };
    format!("{}{only}", function.description)
}

/// The `///` lines above a token's line. They are Markdown already.
pub fn comment_on(script: &Document, token: usize) -> String {
    comment_above(&script.file.place(script.script().tokens.span(token)))
}

fn comment_above(place: &Place) -> String {
    let before = place.in_same_file(0..place.bytes().start);
    let above = before.text().rsplit('\n').skip(1);
    let mut lines: Vec<&str> = above
        .map_while(|line| line.trim().strip_prefix("///"))
        .map(str::trim)
        .collect();
    lines.reverse();
    lines.join("\n")
}

fn dice(notation: &str) -> Option<String> {
    let dice = Dice::parse(notation).ok()?;
    let range = dice.range();
    let mut text = format!(
        "{} — from {} to {}",
        code(notation),
        range.start(),
        range.end()
    );
    if let Ok(odds) = dice.odds() {
        _ = write!(text, ", mean {}", (odds.mean * 100.0).round() / 100.0);
    }
    Some(text)
}

fn bounds_in_words<T: std::fmt::Display>(min: Option<T>, max: Option<T>) -> Option<String> {
    match (min, max) {
        (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, Some(max)) => Some(format!("at most {max}")),
        (None, None) => None,
    }
}

fn range_of(input: &Input) -> String {
    let mut text = format!("It is {}", input.value_type.noun());
    if let Some(bounds) = bounds_in_words(input.min.as_ref(), input.max.as_ref()) {
        _ = write!(text, ", {bounds}");
    }
    if let Some(options) = &input.options {
        let shown: Vec<String> = options
            .iter()
            .take(MOST_OPTIONS)
            .map(Value::to_string)
            .collect();
        let more = if options.len() > MOST_OPTIONS {
            ", …"
        } else {
            ""
        };
        _ = write!(text, ", out of: {}{more}", shown.join(", "));
    }
    if let Some(default) = &input.default_value {
        _ = write!(text, ". The default is {}", default.quoted());
    }
    text + "."
}

fn arguments_of(action: &Action) -> String {
    let names: Vec<String> = action.argument_names().map(|name| code(name)).collect();
    match names.is_empty() {
        true => String::new(),
        false => format!("It takes {}.", names.join(", ")),
    }
}

fn table_of(values: &Values) -> String {
    let cell = |(key, value): (&String, &Value)| {
        format!(
            "- {}: {}",
            code(key),
            escaped(&shortened(&value.to_string(), 200))
        )
    };
    values.iter().map(cell).collect::<Vec<_>>().join("\n")
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace(['`', '\n'], " "))
}

/// Keeps an author's text from being read as Markdown or HTML.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_[]<>&#|~".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
