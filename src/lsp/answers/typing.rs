//! What an editor asks while someone types.

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemTextEdit, CompletionParams, Contents,
    Documentation, Hover, MarkupContent, MarkupKind, ParameterInformation,
    ParameterInformationLabel, SignatureHelp, SignatureInformation,
    TextDocumentPositionParams as Cursor, TextEdit,
};

use super::kinds::kinds;
use crate::editor::{Completion, NameKind};
use crate::lsp::projects::{Freshness, Projects};

pub fn completion(
    projects: &mut Projects,
    asked: &CompletionParams,
) -> Option<Vec<CompletionItem>> {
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

pub fn hover(projects: &mut Projects, at: &Cursor) -> Option<Hover> {
    let (subject, cursor) = projects.cursor(at, Freshness::WhileTyping)?;
    let (place, text) = subject.project.index.describe(&cursor)?;
    Some(Hover::new(
        Contents::MarkupContent(markdown(text)),
        Some(subject.locator.range(&place)),
    ))
}

pub fn signature_help(projects: &mut Projects, at: &Cursor) -> Option<SignatureHelp> {
    let (subject, cursor) = projects.cursor(at, Freshness::WhileTyping)?;
    let call = subject.project.index.signatures(&cursor)?;
    let active = call
        .forms
        .iter()
        .position(|(parameters, _)| parameters.len() > call.argument);
    Some(SignatureHelp {
        signatures: call
            .forms
            .into_iter()
            .map(|form| signature(&call.name, form))
            .collect(),
        active_signature: active.map(|position| position as u32),
        active_parameter: Some(ActiveParameter::Int(call.argument as u32)),
    })
}

/// Parameters are given by position, since a name such as `e` is also a part of other words.
fn signature(function: &str, (names, description): (Vec<String>, String)) -> SignatureInformation {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let mut start = units(function) + 1;
    let parameters = names.iter().map(|name| {
        let span = (start, start + units(name));
        start = span.1 + 2;
        ParameterInformation::new(ParameterInformationLabel::Tuple(span), None)
    });
    SignatureInformation {
        parameters: Some(parameters.collect()),
        label: format!("{function}({})", names.join(", ")),
        documentation: Some(Documentation::MarkupContent(markdown(description))),
        active_parameter: None,
    }
}

fn markdown(text: String) -> MarkupContent {
    MarkupContent::new(MarkupKind::Markdown, text)
}
