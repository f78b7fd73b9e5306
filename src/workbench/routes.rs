//! Which request goes where.

use std::sync::Arc;

use axum::Router;

use axum::http::{Method, StatusCode, Uri};
use axum::routing::{get, post};

use super::reply::Rejection;
use super::state::Workbench;
use super::{assets, creation, game, previews, project, worlds};

pub fn router(workbench: Workbench) -> Router {
    Router::new()
        .route("/api/revision", get(project::revision))
        .route("/api/project", get(project::describe))
        .route("/api/source", get(project::source))
        .route("/api/test", post(previews::test))
        .route("/api/odds", get(previews::odds))
        .route("/api/text", post(previews::text))
        .route("/api/game", get(game::forecast))
        .route("/api/rolls", get(creation::kept).post(creation::roll))
        .route("/api/check", post(creation::check))
        .route("/api/worlds", get(worlds::list))
        .route("/api/worlds/{name}", get(worlds::show))
        .route("/api/worlds/{name}/", get(worlds::show))
        .route("/api/worlds/{name}/version", get(worlds::version))
        .route("/api/worlds/{name}/explain", get(worlds::explain))
        .route("/api/worlds/{name}/options", get(worlds::options))
        .route("/api/worlds/{name}/levels", get(worlds::levels))
        .route("/api/worlds/{name}/odds", post(worlds::odds))
        .route("/api/worlds/{name}/elements", post(creation::create))
        .route("/api/worlds/{name}/steps", post(worlds::step))
        .route("/api/worlds/{name}/combat", post(worlds::combat))
        .route("/api/worlds/{name}/undo", post(worlds::undo))
        .route("/api/worlds/{name}/scenario", post(worlds::scenario))
        .method_not_allowed_fallback(wrong_method)
        .fallback(assets::serve)
        .with_state(Arc::new(workbench))
}

async fn wrong_method(method: Method, uri: Uri) -> Rejection {
    let message = format!("`{}` does not take {method}", uri.path());
    Rejection::new(StatusCode::METHOD_NOT_ALLOWED, message)
}
