//! `rulekeeper api`

use serde_json::{Value as Json, json};

use super::console::{Console, Ending, Status};
use super::render::{FAINT, HEADING, styled, table};
use crate::diagnostic::{Diagnostic, nearest};
use crate::engine::runtime;
use crate::engine::script::{Manual, maths_functions, standard_functions};
use crate::qvs;

struct Listed {
    name: String,
    arity: usize,
    manual: Manual,
    is_pure: bool,
}

fn registered() -> Vec<Listed> {
    let primitives = |table: &'static [runtime::Primitive]| {
        let signatures = table.iter().map(|primitive| primitive.signature);
        signatures.map(|it| Listed {
            name: it.name.to_owned(),
            arity: it.parameters.len(),
            manual: it.manual,
            is_pure: !it.is_impure,
        })
    };
    let maths = maths_functions().map(|it| Listed {
        name: it.name,
        arity: it.arity,
        manual: it.manual,
        is_pure: true,
    });
    primitives(runtime::PRIMITIVES)
        .chain(maths)
        .chain(primitives(qvs::PRIMITIVES))
        .collect()
}

pub fn run(filter: &str, console: &mut Console) -> Ending {
    let (mut functions, mut standard) = (registered(), standard_functions());
    let unknown = Diagnostic::error(
        "script.unknown-function",
        format!("no function has `{filter}` in its name"),
    );
    let known = functions
        .iter()
        .map(|function| &function.name)
        .chain(&standard)
        .map(String::as_str);
    let unknown = unknown.hint(
        nearest(filter, known).map_or("`rulekeeper api` lists them all".to_owned(), |meant| {
            format!("did you mean `{meant}`?")
        }),
    );
    functions.retain(|function| function.name.contains(filter));
    standard.retain(|name| name.contains(filter));
    if functions.is_empty() && standard.is_empty() {
        return Err(unknown.into());
    }
    let describe = |Listed {
                        name,
                        arity,
                        manual,
                        is_pure,
                    }: &Listed| {
        let parameters: Vec<&str> = manual.parameters.split_terminator(", ").collect();
        json!({ "name": name, "arity": arity, "parameters": parameters, "description": manual.about, "pure": is_pure })
    };
    console.data(json!({ "functions": functions.iter().map(describe).collect::<Json>(), "standard": standard }));
    let line = |Listed {
                    name,
                    manual,
                    is_pure,
                    ..
                }: &Listed| {
        [
            format!(
                "{name}({}){}",
                manual.parameters,
                if *is_pure { "" } else { " *" }
            ),
            manual.about.to_owned(),
        ]
    };
    if !functions.is_empty() {
        console.line(table(functions.iter().map(line)));
        console.line(styled(FAINT, "* only in an action, a mission or a hook"));
    }
    if !standard.is_empty() {
        console.line(styled(HEADING, "From Rhai (https://rhai.rs/book/)"));
        console.line(textwrap::indent(
            &textwrap::fill(&standard.join(", "), 100),
            "  ",
        ));
    }
    Ok(Status::Fine)
}
