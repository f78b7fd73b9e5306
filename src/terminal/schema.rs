//! `rulekeeper schema`, and the files that tell editors about the schemas.

use std::path::Path;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value as Json, json};

use super::arguments::SchemaKind;
use super::console::{Console, Ending, Failure, Status};
use super::disk::{find_root, loader, read_project};
use super::render::plain;
use crate::engine::framework::{Framework, LayoutNode};
use crate::engine::scenario;
use crate::json::pretty;
use crate::qvs::{self, Program};
use crate::source::{FileKind, Sources};

/// Each kind of file in a project that has a schema, and where that is kept.
const KEPT: [(SchemaKind, FileKind, &str); 3] = [
    (
        SchemaKind::Framework,
        FileKind::Framework,
        "schemas/framework.schema.json",
    ),
    (
        SchemaKind::Scenario,
        FileKind::Scenario,
        "schemas/scenario.schema.json",
    ),
    (
        SchemaKind::Layout,
        FileKind::Layout,
        "schemas/layout.schema.json",
    ),
];
const EDITOR_SETTINGS: &str = ".vscode/settings.json";

pub fn run(kind: Option<SchemaKind>, project: Option<&Path>, console: &mut Console) -> Ending {
    let Some(kind) = kind else {
        let root = find_root(project, None)?;
        let files = editor_files(&root);
        for (name, contents) in &files {
            let path = root.join(name);
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            folder
                .and_then(|()| std::fs::write(&path, contents))
                .map_err(|error| Failure::io("write", &path, error))?;
            console.line(plain(format!("Wrote {}", path.display())));
        }
        console.data(json!({ "files": files.iter().map(|(name, _)| name).collect::<Vec<_>>() }));
        return Ok(Status::Fine);
    };
    let schema = if kind == SchemaKind::Qvs {
        of_settings(project, console)?
    } else {
        of_file(kind)
    };
    console.line(pretty(&schema).trim_end());
    console.data(json!({ "schema": schema }));
    Ok(Status::Fine)
}

/// The settings are those that the project's scripts declare, or the built-in ones outside a project.
fn of_settings(project: Option<&Path>, console: &mut Console) -> Result<Json, Failure> {
    let sources = match find_root(project, None) {
        Err(_) if project.is_none() => Sources::new(),
        root => read_project(&root?, console)?,
    };
    Ok(qvs::settings_schema(
        &Program::of(&loader().load(&qvs::over_built_in(&sources))?)?.settings,
    ))
}

fn of_file(kind: SchemaKind) -> Json {
    // Draft 7 is the newest that the common editors understand in full.
    let generator = SchemaSettings::draft07()
        .with_transform(RecursiveTransform(close))
        .into_generator();
    let mut schema = match kind {
        SchemaKind::Scenario => scenario::schema(generator),
        SchemaKind::Layout => generator.into_root_schema_for::<LayoutNode>(),
        _ => generator.into_root_schema_for::<Framework>(),
    };
    for key in ["allowComments", "allowTrailingCommas"] {
        schema.insert(key.to_owned(), true.into());
    }
    schema.into()
}

/// The loader refuses every unknown key but `$schema`.
fn close(schema: &mut Schema) {
    if let Some(Json::Object(keys)) = schema.get_mut("properties") {
        keys.insert("$schema".to_owned(), json!({ "type": "string" }));
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}

/// The schemas, and unless the author has some, the editor settings that name them.
pub fn editor_files(root: &Path) -> Vec<(String, Vec<u8>)> {
    let association = |(_, kind, path): (_, FileKind, &str)| json!({ "fileMatch": [format!("/{}/**/*.json", kind.folder())], "url": format!("./{path}") });
    let with_comments = KEPT
        .iter()
        .map(|(_, kind, _)| (format!("**/{}/**/*.json", kind.folder()), "jsonc"));
    let settings = json!({ "json.schemas": KEPT.map(association), "files.associations": with_comments.collect::<Json>() });
    let settings = root
        .join(EDITOR_SETTINGS)
        .symlink_metadata()
        .is_err()
        .then_some((EDITOR_SETTINGS, settings));
    let files = KEPT
        .into_iter()
        .map(|(kind, _, path)| (path, of_file(kind)))
        .chain(settings);
    files
        .map(|(path, json)| (path.to_owned(), pretty(&json).into_bytes()))
        .collect()
}

/// A file's contents with `$schema`, which any editor follows, if it is an object. No line moves.
pub fn naming_its_schema(path: &str, contents: &[u8]) -> Vec<u8> {
    let kept = KEPT
        .iter()
        .find(|(_, kind, _)| FileKind::of(path) == Some(*kind));
    let lines = contents.split_inclusive(|byte| *byte == b'\n');
    let comments: usize = lines
        .take_while(|line| line.starts_with(b"//"))
        .map(<[u8]>::len)
        .sum();
    let (head, body) = contents.split_at(comments);
    let Some(((_, _, schema), rest)) = kept.zip(body.strip_prefix(b"{")) else {
        return contents.to_vec();
    };
    [
        head,
        format!(
            r#"{{ "$schema": "{}{schema}","#,
            "../".repeat(path.matches('/').count())
        )
        .as_bytes(),
        rest,
    ]
    .concat()
}
