//! The answers to requests about a file or a name.

use std::collections::HashMap;

use gen_lsp_types::{
    ActiveParameter, BaseSymbolInformation, CodeAction, CodeActionKind, CodeActionParams, CodeLens,
    CodeLensParams, Command, CompletionItem, CompletionItemKind, CompletionItemTextEdit,
    CompletionParams, Contents, DocumentSymbol, DocumentSymbolParams, Documentation, Hover,
    Location, MarkupContent, MarkupKind, ParameterInformation, ParameterInformationLabel, Range,
    ReferenceParams, RenameParams, SignatureHelp, SignatureInformation, SymbolKind,
    TextDocumentPositionParams as Cursor, TextEdit, WorkspaceEdit, WorkspaceSymbol,
    WorkspaceSymbolLocation, WorkspaceSymbolParams,
};
use lsp_server::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::findings::translated;
use super::locations::Locator;
use super::projects::{Freshness, Projects};
use super::transport::Refusal;
use crate::editor::{Completion, Declaration, Edit, NameKind, quick_fix};
use crate::{Error, FunctionInfo};

pub const RUN_SCENARIOS: &str = "rulekeeper.runScenarios";
const MOST_FOUND: usize = 500;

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

fn markdown(text: String) -> MarkupContent {
    MarkupContent::new(MarkupKind::Markdown, text)
}

fn kinds(kind: NameKind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        NameKind::Framework => (CompletionItemKind::Class, SymbolKind::Class),
        NameKind::Field => (CompletionItemKind::Field, SymbolKind::Field),
        NameKind::Modifier => (CompletionItemKind::Property, SymbolKind::Property),
        NameKind::Action => (CompletionItemKind::Method, SymbolKind::Method),
        NameKind::Preset => (CompletionItemKind::EnumMember, SymbolKind::EnumMember),
        NameKind::Pool | NameKind::Catalogue => (CompletionItemKind::Struct, SymbolKind::Struct),
        NameKind::Event => (CompletionItemKind::Event, SymbolKind::Event),
        NameKind::File => (CompletionItemKind::File, SymbolKind::File),
        NameKind::Function => (CompletionItemKind::Function, SymbolKind::Function),
        NameKind::Constant => (CompletionItemKind::Constant, SymbolKind::Constant),
        NameKind::Variable => (CompletionItemKind::Variable, SymbolKind::Variable),
        NameKind::Module => (CompletionItemKind::Module, SymbolKind::Module),
        NameKind::Keyword => (CompletionItemKind::Keyword, SymbolKind::Key),
        NameKind::Value => (CompletionItemKind::Value, SymbolKind::Key),
        NameKind::Scenario => (CompletionItemKind::Reference, SymbolKind::Object),
    }
}

/// A sign such as `{` or `/` mostly has another job. A list that opened after it would take the next
/// Enter for a choice. Keywords show that the cursor is at no particular name.
fn is_unwanted(completions: &[Completion], sign: &str, path: &str) -> bool {
    let is_template = path.ends_with(".text");
    match sign {
        "{" => !is_template,
        ":" if !path.ends_with(".rhai") => true,
        _ => completions.iter().any(|it| it.kind == NameKind::Keyword),
    }
}

fn completion(projects: &mut Projects, asked: &CompletionParams) -> Option<Vec<CompletionItem>> {
    let (subject, cursor) =
        projects.cursor(&asked.text_document_position_params, Freshness::WhileTyping)?;
    let mut completions = subject.project.index.completions(&cursor);
    let sign = asked
        .context
        .as_ref()
        .and_then(|it| it.trigger_character.as_deref());
    if sign.is_some_and(|sign| is_unwanted(&completions, sign, &subject.path)) {
        completions.clear();
    }
    let completions = completions.into_iter().enumerate();
    // All of them replace the same place.
    let mut replaced = None;
    let items = completions.map(|(rank, it)| {
        let range = *replaced.get_or_insert_with(|| subject.locator.range(&it.edit.place));
        CompletionItem {
            label: it.name,
            kind: Some(kinds(it.kind).0),
            detail: (!it.summary.is_empty()).then_some(it.summary),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit::new(
                range,
                it.edit.text,
            ))),
            ..CompletionItem::default()
        }
    });
    Some(items.collect())
}

fn hover(projects: &mut Projects, at: &Cursor) -> Option<Hover> {
    let (subject, cursor) = projects.cursor(at, Freshness::WhileTyping)?;
    let (place, text) = subject.project.index.describe(&cursor)?;
    Some(Hover::new(
        Contents::MarkupContent(markdown(text)),
        Some(subject.locator.range(&place)),
    ))
}

fn signature_help(projects: &mut Projects, at: &Cursor) -> Option<SignatureHelp> {
    let (subject, cursor) = projects.cursor(at, Freshness::WhileTyping)?;
    let call = subject.project.index.signatures(&cursor)?;
    let active = call
        .forms
        .iter()
        .position(|form| form.arity > call.argument);
    Some(SignatureHelp {
        signatures: call.forms.into_iter().map(signature).collect(),
        active_signature: active.map(|position| position as u32),
        active_parameter: Some(ActiveParameter::Int(call.argument as u32)),
    })
}

/// Parameters are given by position, since a name such as `e` is also a part of other words.
fn signature(function: FunctionInfo) -> SignatureInformation {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut start = units(&function.name) + 1;
    let parameters = function.parameters.iter().map(|name| {
        let span = (start, start + units(name));
        start = span.1 + 2;
        ParameterInformation::new(ParameterInformationLabel::Tuple(span), None)
    });
    SignatureInformation {
        parameters: Some(parameters.collect()),
        label: format!("{}({})", function.name, function.parameters.join(", ")),
        documentation: Some(Documentation::MarkupContent(markdown(function.description))),
        active_parameter: None,
    }
}

fn definition(projects: &mut Projects, at: &Cursor) -> Option<Vec<Location>> {
    let (subject, cursor) = projects.cursor(at, Freshness::Declared)?;
    let places = subject.project.index.definitions(&cursor);
    Some(
        places
            .iter()
            .filter_map(|place| subject.locator.location(place))
            .collect(),
    )
}

fn references(projects: &mut Projects, asked: &ReferenceParams) -> Option<Vec<Location>> {
    let (subject, cursor) =
        projects.cursor(&asked.text_document_position_params, Freshness::Declared)?;
    let places = subject
        .project
        .index
        .references(&cursor, asked.context.include_declaration);
    Some(
        places
            .iter()
            .filter_map(|place| subject.locator.location(place))
            .collect(),
    )
}

fn refusal(error: &Error) -> Refusal {
    let reasons = error.diagnostics().iter().map(|finding| {
        let place = finding.place.as_ref().map(|place| format!(" ({place})"));
        let hints = finding.hints.iter().map(|hint| format!("; {hint}"));
        [finding.message.clone()]
            .into_iter()
            .chain(place)
            .chain(hints)
            .collect::<String>()
    });
    Refusal(
        ErrorCode::RequestFailed,
        reasons.collect::<Vec<_>>().join("\n"),
    )
}

fn prepare_rename(projects: &mut Projects, at: &Cursor) -> Option<Result<Range, Refusal>> {
    let (subject, cursor) = projects.cursor(at, Freshness::Exact)?;
    let name = subject.project.index.renameable(&cursor);
    Some(
        name.map(|place| subject.locator.range(&place))
            .map_err(|error| refusal(&error)),
    )
}

fn rename(projects: &mut Projects, asked: &RenameParams) -> Option<Result<WorkspaceEdit, Refusal>> {
    let loader = projects.workspace.loader().on_print(|_| {});
    let (subject, cursor) =
        projects.cursor(&asked.text_document_position_params, Freshness::Exact)?;
    if subject.locator.shipped.holds(&subject.file) {
        let message = "this is a copy of a shipped file, which nothing reads".to_owned();
        return Some(Err(Refusal(ErrorCode::RequestFailed, message)));
    }
    let edits = subject
        .project
        .index
        .rename(&cursor, &asked.new_name, &loader);
    Some(
        edits
            .map(|edits| workspace_edit(&edits, subject.locator))
            .map_err(|error| refusal(&error)),
    )
}

fn workspace_edit(edits: &[Edit], locator: Locator<'_>) -> WorkspaceEdit {
    let by_file = edits.chunk_by(|one, other| one.place.file() == other.place.file());
    let changes = by_file.filter_map(|edits| {
        let uri = locator.location(&edits[0].place)?.uri;
        Some((uri, edits.iter().map(|edit| locator.edit(edit)).collect()))
    });
    WorkspaceEdit {
        changes: Some(changes.collect::<HashMap<_, _>>()),
        ..WorkspaceEdit::default()
    }
}

fn quick_fixes(projects: &mut Projects, asked: &CodeActionParams) -> Option<Vec<CodeAction>> {
    let subject = projects.subject(&asked.text_document.uri, Freshness::WhileTyping)?;
    let (locator, lines) = (
        subject.locator,
        asked.range.start.line..=asked.range.end.line,
    );
    let actions = subject.project.findings.iter().filter_map(|finding| {
        let place = finding
            .place
            .as_ref()
            .filter(|place| lines.contains(&(place.line() as u32 - 1)))?;
        // After an edit that has not been checked yet, the place may hold something else.
        let now = subject
            .project
            .index
            .cursor(&subject.path, place.line(), 1)?;
        let is_there = locator.path(place)? == subject.file && now.excerpt().0 == place.excerpt().0;
        let fix = quick_fix(finding).filter(|_| is_there)?;
        Some(CodeAction {
            title: format!("Change `{}` to `{}`", fix.place.text(), fix.text),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![translated(finding, locator)]),
            is_preferred: Some(true),
            edit: Some(workspace_edit(&[fix], locator)),
            ..CodeAction::default()
        })
    });
    // Those for the cursor's line are offered too, since it is often just beside the word.
    let is_touched = |action: &CodeAction| {
        let mut ranges = action.diagnostics.iter().flatten().map(|it| it.range);
        ranges.any(|range| range.start <= asked.range.end && asked.range.start <= range.end)
    };
    let (touched, beside): (Vec<_>, Vec<_>) = actions.partition(is_touched);
    Some(if touched.is_empty() { beside } else { touched })
}

/// A declaration within another, such as an action's parameter, is that one's child.
fn outline(projects: &mut Projects, asked: &DocumentSymbolParams) -> Option<Vec<DocumentSymbol>> {
    let subject = projects.subject(&asked.text_document.uri, Freshness::WhileTyping)?;
    let mut declarations = subject.project.index.outline(&subject.path);
    declarations.sort_by_key(|it| {
        (
            it.extent.bytes().start,
            std::cmp::Reverse(it.extent.bytes().end),
        )
    });
    let mut symbols: Vec<DocumentSymbol> = Vec::new();
    for Declaration {
        name,
        kind,
        place,
        extent,
        ..
    } in declarations
    {
        let range = subject.locator.range(&extent);
        let mut siblings = &mut symbols;
        while siblings
            .last()
            .is_some_and(|last| range.end <= last.range.end)
        {
            siblings = siblings.last_mut()?.children.get_or_insert_default();
        }
        siblings.push(DocumentSymbol::new(
            name,
            None,
            kinds(kind).1,
            None,
            None,
            range,
            subject.locator.range(&place),
            None,
        ));
    }
    Some(symbols)
}

fn search(projects: &Projects, asked: &WorkspaceSymbolParams) -> Vec<WorkspaceSymbol> {
    let mut symbols = Vec::new();
    for (root, project) in projects
        .open
        .iter()
        .filter(|(root, _)| !projects.shipped.holds(root))
    {
        let locator = projects.locator(root, project);
        let found = project
            .index
            .search(&asked.query)
            .into_iter()
            .take(MOST_FOUND);
        symbols.extend(found.filter_map(|it| {
            Some(WorkspaceSymbol {
                location: WorkspaceSymbolLocation::Location(locator.location(&it.place)?),
                data: None,
                base_symbol_information: BaseSymbolInformation::new(
                    it.name,
                    kinds(it.kind).1,
                    None,
                    Some(it.place.file().to_owned()),
                ),
            })
        }));
    }
    symbols
}

fn lenses(projects: &mut Projects, asked: &CodeLensParams) -> Option<Vec<CodeLens>> {
    let uri = &asked.text_document.uri;
    let subject = projects.subject(uri, Freshness::WhileTyping)?;
    let lens = |range, title: &str, arguments| CodeLens {
        range,
        command: Some(Command::new(
            title.to_owned(),
            None,
            RUN_SCENARIOS.to_owned(),
            Some(arguments),
        )),
        data: None,
    };
    let scenarios = subject
        .project
        .index
        .outline(&subject.path)
        .into_iter()
        .filter(|it| it.kind == NameKind::Scenario);
    let of_one = |it: Declaration| {
        lens(
            subject.locator.range(&it.place),
            "Run scenario",
            vec![json!(uri), json!(it.name)],
        )
    };
    let mut lenses: Vec<CodeLens> = scenarios.map(of_one).collect();
    if lenses.len() > 1 {
        lenses.push(lens(
            Range::default(),
            "Run all in this file",
            vec![json!(uri)],
        ));
    }
    Some(lenses)
}
