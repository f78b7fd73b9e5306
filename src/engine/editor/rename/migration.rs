//! The migration that lets saved worlds follow a rename.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::diagnostic::{Correction, Diagnostic, Findings, PathStep};
use crate::engine::editor::document::Document;
use crate::engine::editor::edit::Edit;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Scope, Symbol};
use crate::json::{self, JsonLocation};

/// A world holds the ids of presets and the names of fields. That goes for derived fields too, since
/// they can be pinned.
pub fn edits(index: &Index, symbols: &[Symbol], new: &str) -> Result<Vec<Edit>, Diagnostic> {
    let mut migrations = BTreeMap::<usize, Json>::new();
    for Symbol { scope, name } in symbols {
        let (&Scope::Fields(of) | &Scope::Presets(of)) = scope else {
            continue;
        };
        let row_of = index.framework(of).row_of.as_ref();
        let owner = row_of.and_then(|(owner, _)| index.rules().frameworks.get_index_of(owner));
        let migration = migrations.entry(owner.unwrap_or(of)).or_default();
        match (scope, row_of) {
            (Scope::Presets(_), _) => migration["content"][name] = json!(new),
            (_, Some((_, list))) => migration["rows"][list]["rename"][name] = json!(new),
            (_, None) => migration["rename"][name] = json!(new),
        }
    }
    let mut edits = Vec::new();
    for (framework, migration) in migrations {
        let added = file_for(index, framework).and_then(|document| add(index, document, migration));
        edits.extend(added.ok_or_else(|| {
            let id = &index.framework(framework).id;
            let message =
                format!("the project has no readable file of `{id}` that could take the migration");
            Diagnostic::error("rename.impossible", message)
        })?);
    }
    Ok(edits)
}

/// The project's own file whose migrations run last: an extension that has some, or else the
/// framework's, or else any extension.
fn file_for(index: &Index, framework: usize) -> Option<&Document> {
    let framework = index.framework(framework);
    let own = |location: &JsonLocation| {
        index
            .document(location.place()?.file())
            .filter(|it| it.file.layer.is_none())
    };
    let extensions = framework
        .extensions
        .iter()
        .filter(|it| it.extends == framework.id);
    let versioned = extensions
        .clone()
        .filter(|it| it.location.key("version").exists());
    let mut files = versioned
        .map(|it| it.location.clone())
        .chain([framework.location.key("id")])
        .chain(extensions.map(|it| it.location.clone()));
    files.find_map(|location| own(&location))
}

fn add(index: &Index, document: &Document, migration: Json) -> Option<Vec<Edit>> {
    let root = json::parse(
        &document.file,
        index.project.limits().nesting,
        &mut Findings::default(),
    )?;
    let version = root
        .key("version")
        .number()
        .map_or(2, |version| version as u64 + 1);
    let set = |keys: &[&str], value: Json| {
        let correction = Correction {
            path: keys
                .iter()
                .map(|&key| PathStep::Key(key.to_owned()))
                .collect(),
            value: Some(value),
        };
        difference(
            document,
            &json::corrected(document.text(), &root, [&correction]),
        )
    };
    let mut raised = set(&["version"], json!(version));
    let added = match root.key("migrations").exists() {
        true => set(&["migrations", &version.to_string()], migration),
        false => set(&["migrations"], json!({ version.to_string(): migration })),
    };
    // Two texts for the same place are one edit, since not every editor keeps their order.
    if raised.place.bytes() == added.place.bytes() {
        raised.text += &added.text;
        return Some(vec![raised]);
    }
    Some(vec![raised, added])
}

/// The one edit that makes `new` of a file's text.
fn difference(document: &Document, new: &str) -> Edit {
    fn common(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
        one.zip(other)
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum()
    }
    let old = document.text();
    let start = common(old.chars(), new.chars());
    let tail = common(old[start..].chars().rev(), new[start..].chars().rev());
    Edit {
        place: document.file.place(start..old.len() - tail),
        text: new[start..new.len() - tail].to_owned(),
    }
}
