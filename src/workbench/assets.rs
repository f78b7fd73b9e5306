//! The browser's files, which are built into the program.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::reply::Rejection;

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

pub async fn serve(method: Method, uri: Uri) -> Result<Response, Rejection> {
    let path = uri.path();
    let Some(file) = find(path.strip_prefix('/').unwrap_or(path)) else {
        return Err(Rejection::new(
            StatusCode::NOT_FOUND,
            format!("there is nothing at `{path}`"),
        ));
    };
    if method != Method::GET && method != Method::HEAD {
        let message = format!("`{path}` does not take {method}");
        return Err(Rejection::new(StatusCode::METHOD_NOT_ALLOWED, message));
    }
    Ok(file)
}

fn find(path: &str) -> Option<Response> {
    let path = if path.is_empty() { "index.html" } else { path };
    let media = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let contents = being_edited(path).or_else(|| Some(WEB.get_file(path)?.contents().to_vec()))?;
    Some(([(header::CONTENT_TYPE, media)], contents).into_response())
}

/// A debug build prefers the folder in `RULEKEEPER_WEB`, so that work on the pages needs no rebuild.
fn being_edited(path: &str) -> Option<Vec<u8>> {
    let is_inside = path
        .split('/')
        .all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']));
    let folder =
        std::env::var_os("RULEKEEPER_WEB").filter(|_| cfg!(debug_assertions) && is_inside)?;
    std::fs::read(std::path::Path::new(&folder).join(path)).ok()
}
