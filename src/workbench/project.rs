//! The routes that describe the project.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::extract::Query;
use super::reply::{Rejection, Reply};
use super::state::Shared;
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
}

pub async fn describe(State(workbench): Shared) -> Json<ProjectAnswer> {
    // Taken first, so that a change from now on gives a higher one.
    let revision = workbench.revision();
    let loaded = workbench.loaded();
    Json(ProjectAnswer {
        name: workbench.name.clone(),
        revision,
        project: ProjectView {
            loads: loaded.obstacle.is_none(),
            diagnostics: DiagnosticView::of_all(&loaded.findings),
            ..loaded.suite.project_view()
        },
        has_game: workbench.game.is_some(),
    })
}

#[derive(Deserialize)]
pub struct SourceQuery {
    path: String,
}

/// It comes from what has been loaded, so no path can lead anywhere else.
pub async fn source(
    State(workbench): Shared,
    Query(SourceQuery { path }): Query<SourceQuery>,
) -> Reply<SourceView> {
    let source = workbench.loaded().suite.project().source(&path);
    source.map(Json).map_err(|_| {
        let message = format!("the project has no readable file `{path}`");
        Rejection::new(StatusCode::NOT_FOUND, message)
    })
}
