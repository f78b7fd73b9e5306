//! Finding things: definitions, references, symbols, and the scenarios that can be run.

use gen_lsp_types::{
    BaseSymbolInformation, CodeLens, CodeLensParams, Command, DocumentSymbol, DocumentSymbolParams,
    Location, Range, ReferenceParams, TextDocumentPositionParams as Cursor, WorkspaceSymbol,
    WorkspaceSymbolLocation, WorkspaceSymbolParams,
};
use serde_json::json;

use super::kinds::kinds;
use crate::editor::{Declaration, NameKind};
use crate::lsp::projects::{Freshness, Projects};

pub const RUN_SCENARIOS: &str = "rulekeeper.runScenarios";
const MOST_FOUND: usize = 500;

pub fn definition(projects: &mut Projects, at: &Cursor) -> Option<Vec<Location>> {
    let (subject, cursor) = projects.cursor(at, Freshness::Declared)?;
    let places = subject.project.index.definitions(&cursor);
    Some(
        places
            .iter()
            .filter_map(|place| subject.locator.location(place))
            .collect(),
    )
}

pub fn references(projects: &mut Projects, asked: &ReferenceParams) -> Option<Vec<Location>> {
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

/// A declaration within another, such as an action's parameter, is that one's child.
pub fn outline(
    projects: &mut Projects,
    asked: &DocumentSymbolParams,
) -> Option<Vec<DocumentSymbol>> {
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

pub fn search(projects: &Projects, asked: &WorkspaceSymbolParams) -> Vec<WorkspaceSymbol> {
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

pub fn lenses(projects: &mut Projects, asked: &CodeLensParams) -> Option<Vec<CodeLens>> {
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
