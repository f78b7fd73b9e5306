//! The browser's files, which are built into the program.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

pub fn find(path: &str) -> Option<Response> {
    let path = Some(path)
        .filter(|path| !path.is_empty())
        .unwrap_or("index.html");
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
