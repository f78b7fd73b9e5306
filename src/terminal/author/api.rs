//! `rulekeeper api`

use serde_json::json;

use crate::diagnostic::nearest;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::terminal::render::{FAINT, HEADING, styled, table};
use crate::workspace::Workspace;
use crate::{Diagnostic, FunctionInfo, Project, Sources};

pub fn run(filter: &str, workspace: &Workspace, console: &mut Console) -> Ending {
    let project = workspace
        .loader()
        .analyse(&signature_files(workspace, console));
    console.report(project.warnings());
    let mut functions = project.functions();
    functions.retain(|function| function.name.contains(filter));
    let mut standard = project.standard_functions();
    standard.retain(|name| name.contains(filter));
    if functions.is_empty() && standard.is_empty() {
        return Err(unknown(filter, &project).into());
    }

    console.data(json!({ "functions": functions, "standard": standard }));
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

/// Those of the project's plugins. The command also works outside any project.
fn signature_files(workspace: &Workspace, console: &mut Console) -> Sources {
    let sources = workspace
        .folder()
        .and_then(|folder| project::read(&folder, console))
        .unwrap_or_default();
    sources
        .iter()
        .filter(|(path, _)| path.starts_with("plugins/"))
        .collect()
}

fn line(function: &FunctionInfo) -> [String; 2] {
    let mark = if function.pure { "" } else { " *" };
    let call = format!(
        "{}({}){mark}",
        function.name,
        function.parameters.join(", ")
    );
    [call, function.description.clone()]
}

fn unknown(filter: &str, project: &Project) -> Diagnostic {
    let mut names = project.standard_functions();
    names.splice(
        ..0,
        project
            .functions()
            .into_iter()
            .map(|function| function.name),
    );
    let hint = match nearest(filter, names.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`rulekeeper api` lists them all".to_owned(),
    };
    let message = format!("no function has `{filter}` in its name");
    Diagnostic::error("script.unknown-function", message).hint(hint)
}
