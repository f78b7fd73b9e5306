//! The requests whose answers are edits.

use std::collections::HashMap;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Range, RenameParams,
    TextDocumentPositionParams as Cursor, WorkspaceEdit,
};
use lsp_server::ErrorCode;

use crate::Error;
use crate::editor::{Edit, quick_fix};
use crate::lsp::findings::translated;
use crate::lsp::locations::Locator;
use crate::lsp::projects::{Freshness, Projects};
use crate::lsp::transport::Refusal;

pub fn prepare_rename(projects: &mut Projects, at: &Cursor) -> Option<Result<Range, Refusal>> {
    let (subject, cursor) = projects.cursor(at, Freshness::Exact)?;
    let name = subject.project.index.renameable(&cursor);
    Some(
        name.map(|place| subject.locator.range(&place))
            .map_err(|error| refusal(&error)),
    )
}

pub fn rename(
    projects: &mut Projects,
    asked: &RenameParams,
) -> Option<Result<WorkspaceEdit, Refusal>> {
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

pub fn quick_fixes(projects: &mut Projects, asked: &CodeActionParams) -> Option<Vec<CodeAction>> {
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
