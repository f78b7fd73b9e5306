//! The routes that describe the project.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::extract::Query;
use super::reply::{Rejection, Reply};
use super::state::{Language, Shared};
use crate::view::{DiagnosticView, ProjectView, SourceView};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RevisionAnswer {
    revision: u64,
}

pub async fn revision(State(workbench): Shared) -> Json<RevisionAnswer> {
    Json(RevisionAnswer {
        revision: workbench.revision(),
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ProjectAnswer {
    name: String,
    revision: u64,
    #[serde(flatten)]
    project: ProjectView,
    has_game: bool,
    /// The paths that `source` has something to show for.
    files: BTreeSet<String>,
    /// The names of the layers beneath it, lowest first.
    layers: Vec<String>,
    /// The one that this answer is in; `None` for the rules' own.
    language: Option<String>,
    languages: Vec<String>,
    /// The workbench's own words in that language, by their English.
    phrases: BTreeMap<String, String>,
}

pub async fn describe(State(workbench): Shared, language: Language) -> Json<ProjectAnswer> {
    // Taken first, so that a change from now on gives a higher one.
    let revision = workbench.revision();
    let loaded = workbench.loaded();
    let all = workbench.all_loaded();
    let findings = all.iter().flat_map(|loaded| &loaded.findings);
    let files = all.iter().flat_map(|loaded| &loaded.files);
    let files = files.filter(|file| !file.text.is_empty());
    let project = loaded.project_in(language.0.as_deref());
    let view = loaded.suite.project_view();
    let frameworks = view
        .frameworks
        .iter()
        .filter_map(|framework| project.framework(&framework.id).ok());
    Json(ProjectAnswer {
        layers: project
            .sources()
            .layers()
            .map(|layer| layer.name().to_owned())
            .collect(),
        language: project.language().map(str::to_owned),
        languages: project.languages(),
        phrases: project.phrases(),
        name: workbench.name.clone(),
        revision,
        project: ProjectView {
            loads: loaded.obstacle.is_none(),
            diagnostics: DiagnosticView::of_all(findings),
            frameworks: frameworks.collect(),
            ..view
        },
        has_game: workbench.game.is_some(),
        files: files.map(|file| file.path.clone()).collect(),
    })
}

#[derive(Deserialize)]
pub struct SourceQuery {
    path: String,
    /// Without one, it is the file that counts.
    layer: Option<String>,
}

/// It comes from what has been loaded, so no path can lead anywhere else.
pub async fn source(
    State(workbench): Shared,
    Query(SourceQuery { path, layer }): Query<SourceQuery>,
) -> Reply<SourceView> {
    let all = workbench.all_loaded();
    let mut files = all.iter().flat_map(|loaded| loaded.files.iter().rev());
    let source = files.find(|file| file.path == path && (layer.is_none() || file.layer == layer));
    source.cloned().map(Json).ok_or_else(|| {
        let message = format!("the project has no readable file `{path}`");
        Rejection::new(StatusCode::NOT_FOUND, message)
    })
}
