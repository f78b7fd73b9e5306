//! `rulekeeper schema`, and the files that tell editors about the schemas.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::json::pretty;
use crate::qvs::{self, HostProject};
use crate::source::{FileKind, MANIFEST};
use crate::terminal::arguments::SchemaKind;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::workspace::{Failure, Workspace, files, plain};
use crate::{Sources, schema};

/// A schema that a project keeps for editors.
struct Kept {
    /// `None` for `rulekeeper.json`.
    describes: Option<FileKind>,
    path: &'static str,
    make: fn() -> Json,
}

const KEPT: [Kept; 5] = [
    Kept {
        describes: Some(FileKind::Framework),
        path: "schemas/framework.schema.json",
        make: schema::framework,
    },
    Kept {
        describes: Some(FileKind::Scenario),
        path: "schemas/scenario.schema.json",
        make: of_scenarios,
    },
    Kept {
        describes: Some(FileKind::Layout),
        path: "schemas/layout.schema.json",
        make: schema::layout,
    },
    Kept {
        describes: Some(FileKind::Locale),
        path: "schemas/locale.schema.json",
        make: schema::locale,
    },
    Kept {
        describes: None,
        path: "schemas/project.schema.json",
        make: schema::project,
    },
];
const EDITOR_SETTINGS: &str = ".vscode/settings.json";

pub fn run(kind: Option<SchemaKind>, workspace: &Workspace, console: &mut Console) -> Ending {
    let schema = match kind {
        None => return write_all(&workspace.folder()?.root, console),
        Some(SchemaKind::Framework) => schema::framework(),
        Some(SchemaKind::Scenario) => of_scenarios(),
        Some(SchemaKind::Layout) => schema::layout(),
        Some(SchemaKind::Project) => schema::project(),
        Some(SchemaKind::Locale) => schema::locale(),
        Some(SchemaKind::Command) => schema::command(),
        Some(SchemaKind::Qvs) => of_settings(workspace, console)?,
    };
    console.line(pretty(&schema).trim_end());
    console.data(json!({ "schema": schema }));
    Ok(Status::Fine)
}

fn write_all(root: &Path, console: &mut Console) -> Ending {
    let mut written = Vec::new();
    for (name, contents) in editor_files(root) {
        let path = root.join(&name);
        files::overwrite(&path, &contents)?;
        console.line(plain(format!("Wrote {}", path.display())));
        written.push(name);
    }
    console.data(json!({ "files": written }));
    Ok(Status::Fine)
}

fn of_scenarios() -> Json {
    schema::scenario(&[qvs::scenario_schema()])
}

/// The settings are those that the project's scripts declare, or the built-in ones outside a project.
fn of_settings(workspace: &Workspace, console: &mut Console) -> Result<Json, Failure> {
    let sources = match workspace.folder() {
        Err(_) if workspace.project.is_none() => Sources::new(),
        folder => project::read(&folder?, console)?,
    };
    Ok(HostProject::settings_schema(&workspace.loader(), &sources)?)
}

/// The schemas, and unless the author has some, the editor settings that name them.
pub fn editor_files(root: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::from(KEPT.map(|kept| (kept.path, (kept.make)())));
    if root.join(EDITOR_SETTINGS).symlink_metadata().is_err() {
        files.push((EDITOR_SETTINGS, editor_settings()));
    }
    let files = files.into_iter();
    files
        .map(|(path, json)| (path.to_owned(), pretty(&json).into_bytes()))
        .collect()
}

fn editor_settings() -> Json {
    let mut settings = json!({ "json.schemas": [], "files.associations": {} });
    let mut schemas = Vec::new();
    for kept in KEPT {
        let pattern = match kept.describes {
            Some(kind) => format!("/{}/**/*.json", kind.folder()),
            None => format!("/{MANIFEST}"),
        };
        schemas.push(json!({ "fileMatch": [pattern], "url": format!("./{}", kept.path) }));
        settings["files.associations"][format!("**{pattern}")] = "jsonc".into();
    }
    settings["json.schemas"] = schemas.into();
    settings
}

/// A file's contents with `$schema`, which any editor follows, if it is an object. No line moves.
pub fn naming_its_schema(path: &str, contents: &[u8]) -> Vec<u8> {
    let kept = KEPT.iter().find(|kept| {
        FileKind::of(path) == kept.describes && (kept.describes.is_some() || path == MANIFEST)
    });
    let lines = contents.split_inclusive(|byte| *byte == b'\n');
    let comments = lines.take_while(|line| line.starts_with(b"//"));
    let (head, body) = contents.split_at(comments.map(<[u8]>::len).sum());
    let (Some(kept), Some(rest)) = (kept, body.strip_prefix(b"{")) else {
        return contents.to_vec();
    };
    let to_root = "../".repeat(path.matches('/').count());
    let opening = format!(r#"{{ "$schema": "{to_root}{}","#, kept.path);
    [head, opening.as_bytes(), rest].concat()
}
