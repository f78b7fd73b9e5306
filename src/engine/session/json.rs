//! A session's requests and answers as JSON.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::methods::Session;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::Dice;
use crate::engine::command::Command;
use crate::engine::odds::OddsQuery;
use crate::engine::scenario::{RunOptions, Suite};
use crate::engine::view::{ErrorView, TextView};
use crate::json::JsonLocation;
use crate::text::Context;
use crate::value::{Value, Values};

/// Gives the answer to a request's object.
type Handler = fn(&mut Session, &JsonLocation) -> Result<Json>;

const REQUESTS: [(&str, Handler); 14] = [
    ("execute", execute),
    ("show", show),
    ("get", get),
    ("explain", explain),
    ("options", options),
    ("check", check),
    ("save", save),
    ("scenario", scenario),
    ("project", project),
    ("source", source),
    ("catalogue", catalogue),
    ("test", test),
    ("odds", odds),
    ("text", text),
];

impl Session {
    /// Answers a request, which is a JSON object with one key, such as `{ "show": {} }`. The manual's
    /// page on embedding lists them.
    pub fn request(&mut self, json: &str) -> Result<Json> {
        let root = JsonLocation::parse("request", json)?;
        let members: BTreeMap<String, Value> = root.decode()?;
        let names = REQUESTS.map(|(name, _)| name);
        let [name] = Vec::from_iter(members.keys())[..] else {
            let message = format!(
                "a request has one key, which is one of {}",
                names.join(", ")
            );
            return Err(root.error("request.form", message).into());
        };
        let Some((_, handler)) = REQUESTS.iter().find(|(known, _)| known == name) else {
            let finding =
                Diagnostic::error("request.form", format!("there is no request `{name}`"));
            return Err(root.key(name).mark_key(finding.suggest(name, names)).into());
        };
        handler(self, &root.key(name))
    }

    /// The same from text to text. The answer is `{ "ok": ... }`, or `{ "error": ... }` with an
    /// [`ErrorView`].
    pub fn respond(&mut self, json: &str) -> String {
        let answer = match self.request(json) {
            Ok(answer) => json!({ "ok": answer }),
            Err(error) => json!({ "error": ErrorView::from(&error) }),
        };
        answer.to_string()
    }
}

#[derive(Deserialize)]
struct Nothing {}

#[derive(Deserialize)]
struct FieldRequest {
    element: Option<String>,
    row: Option<String>,
    field: String,
}

fn execute(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    Ok(json!(session.execute(&Command::decode(request)?)?))
}

fn show(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Show {
        element: Option<String>,
    }
    let Show { element } = request.decode()?;
    Ok(json!(session.show(element.as_deref())?))
}

fn get(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    let FieldRequest {
        element,
        row,
        field,
    } = request.decode()?;
    let value = session.get(element.as_deref(), row.as_deref(), &field)?;
    Ok(json!({ "value": value }))
}

fn explain(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    let FieldRequest {
        element,
        row,
        field,
    } = request.decode()?;
    let explanation = session.explain(element.as_deref(), row.as_deref(), &field)?;
    Ok(json!(explanation))
}

fn options(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Options {
        element: Option<String>,
        slot: String,
    }
    let Options { element, slot } = request.decode()?;
    Ok(json!({ "options": session.options(element.as_deref(), &slot)? }))
}

fn check(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Check {
        framework: Option<String>,
        element: Option<String>,
        #[serde(default)]
        inputs: Values,
    }
    let Check {
        framework,
        element,
        inputs,
    } = request.decode()?;
    if framework.is_some() && element.is_some() {
        let message = "a form is either for a new element of a `framework`, or for an `element`";
        return Err(request.key("element").error("request.form", message).into());
    }
    Ok(json!(session.check(
        framework.as_deref(),
        element.as_deref(),
        inputs
    )?))
}

fn save(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    let Nothing {} = request.decode()?;
    Ok(json!({ "text": session.world().save_with_values()? }))
}

fn scenario(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Scenario {
        id: String,
    }
    let Scenario { id } = request.decode()?;
    Ok(json!({ "text": session.world().to_scenario(&id)? }))
}

fn project(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    let Nothing {} = request.decode()?;
    Ok(json!(Suite::load(session.world().project()).project_view()))
}

fn source(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Source {
        path: String,
    }
    let Source { path } = request.decode()?;
    Ok(json!(session.world().project().source(&path)?))
}

fn catalogue(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Catalogue {
        id: String,
        key: Option<Value>,
    }
    let Catalogue { id, key } = request.decode()?;
    Ok(json!(
        session.world().project().catalogue(&id, key.as_ref())?
    ))
}

fn test(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Test {
        #[serde(default)]
        filter: String,
    }
    let Test { filter } = request.decode()?;
    let options = RunOptions {
        filter,
        ..RunOptions::default()
    };
    Ok(json!(
        Suite::load(session.world().project()).run(&options).view()
    ))
}

fn odds(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Odds {
        dice: String,
    }
    if request.key("action").exists() {
        return Ok(json!(session.world().odds(&OddsQuery::decode(request)?)?));
    }
    let Odds { dice } = request.decode()?;
    Ok(json!(Dice::parse(&dice)?.odds()?))
}

fn text(session: &mut Session, request: &JsonLocation) -> Result<Json> {
    #[derive(Deserialize)]
    struct Text {
        text: String,
        #[serde(default)]
        values: Values,
        context: Option<Context>,
        #[serde(default)]
        seed: u64,
    }
    let Text {
        text,
        values,
        context,
        seed,
    } = request.decode()?;
    let limits = session.world().project().limits();
    Ok(json!(TextView::of(&text, &values, context, seed, limits)))
}
