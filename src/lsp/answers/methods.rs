//! The requests that the server offers, and the function that answers each.

use lsp_server::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::changing::{prepare_rename, quick_fixes, rename};
use super::navigation::{RUN_SCENARIOS, definition, lenses, outline, references, search};
use super::typing::{completion, hover, signature_help};
use crate::lsp::projects::Projects;
use crate::lsp::transport::Refusal;

pub fn capabilities() -> Json {
    json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": [".", ":", "\"", "{", "/"] },
        "hoverProvider": true,
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "codeLensProvider": {},
        "executeCommandProvider": { "commands": [RUN_SCENARIOS] },
    })
}

pub fn answer(projects: &mut Projects, method: &str, parameters: Json) -> Result<Json, Refusal> {
    match method {
        "textDocument/completion" => with(parameters, |asked| Ok(completion(projects, &asked))),
        "textDocument/hover" => with(parameters, |at| Ok(hover(projects, &at))),
        "textDocument/signatureHelp" => with(parameters, |at| Ok(signature_help(projects, &at))),
        "textDocument/definition" => with(parameters, |at| Ok(definition(projects, &at))),
        "textDocument/references" => with(parameters, |asked| Ok(references(projects, &asked))),
        "textDocument/prepareRename" => {
            with(parameters, |at| prepare_rename(projects, &at).transpose())
        }
        "textDocument/rename" => with(parameters, |asked| rename(projects, &asked).transpose()),
        "textDocument/documentSymbol" => with(parameters, |asked| Ok(outline(projects, &asked))),
        "workspace/symbol" => with(parameters, |asked| Ok(search(projects, &asked))),
        "textDocument/codeAction" => with(parameters, |asked| Ok(quick_fixes(projects, &asked))),
        "textDocument/codeLens" => with(parameters, |asked| Ok(lenses(projects, &asked))),
        _ => Err(Refusal(
            ErrorCode::MethodNotFound,
            format!("there is no request `{method}`"),
        )),
    }
}

pub fn decoded<P: DeserializeOwned>(parameters: Json) -> Result<P, Refusal> {
    serde_json::from_value(parameters)
        .map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

fn with<P: DeserializeOwned, R: Serialize>(
    parameters: Json,
    answer: impl FnOnce(P) -> Result<R, Refusal>,
) -> Result<Json, Refusal> {
    Ok(json!(answer(decoded(parameters)?)?))
}
