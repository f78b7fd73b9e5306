//! Which request goes where.

use axum::http::{Method, StatusCode};
use axum::response::Response;

use super::reply::{Rejection, Reply, as_response};
use super::request::Request;
use super::workbench::Workbench;
use super::world_file::WorldFile;
use super::{assets, creation, describe, game, previews, worlds};

type ProjectRoute = fn(&Workbench, &Request) -> Reply;
type WorldRoute = fn(&WorldFile<'_>, &Request) -> Reply;

pub fn route(workbench: &Workbench, request: &Request) -> Reply<Response> {
    let path = request.uri.path();
    let unknown = || {
        Rejection::new(
            StatusCode::NOT_FOUND,
            format!("there is nothing at `{path}`"),
        )
    };
    let require = |method: Method| match request.method == method
        || (request.method == Method::HEAD && method == Method::GET)
    {
        true => Ok(()),
        false => Err(Rejection::new(
            StatusCode::METHOD_NOT_ALLOWED,
            format!("`{path}` takes {method}"),
        )),
    };
    let Some(within) = path.strip_prefix("/api/") else {
        let file = assets::find(path.strip_prefix('/').unwrap_or(path)).ok_or_else(unknown)?;
        return require(Method::GET).map(|()| file);
    };
    let body = match within.strip_prefix("worlds/") {
        None => {
            let (method, run) = project_route(within).ok_or_else(unknown)?;
            require(method).and_then(|()| run(workbench, request))?
        }
        Some(rest) => {
            let (name, part) = rest.split_once('/').unwrap_or((rest, ""));
            let (method, run) = world_route(part).ok_or_else(unknown)?;
            let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
            require(method).and_then(|()| run(&WorldFile::named(workbench, &name)?, request))?
        }
    };
    Ok(as_response(&body))
}

fn project_route(name: &str) -> Option<(Method, ProjectRoute)> {
    Some(match name {
        "revision" => (Method::GET, |workbench, _| {
            Ok(serde_json::json!({ "revision": workbench.revision() }))
        }),
        "project" => (Method::GET, describe::project),
        "source" => (Method::GET, describe::source),
        "test" => (Method::POST, previews::test),
        "odds" => (Method::GET, previews::odds),
        "text" => (Method::POST, previews::text),
        "game" => (Method::GET, game::chart),
        "rolls" => (Method::POST, creation::roll),
        "check" => (Method::POST, creation::check),
        "worlds" => (Method::GET, worlds::list),
        _ => return None,
    })
}

fn world_route(name: &str) -> Option<(Method, WorldRoute)> {
    Some(match name {
        "" => (Method::GET, worlds::show),
        "explain" => (Method::GET, worlds::explain),
        "options" => (Method::GET, worlds::options),
        "elements" => (Method::POST, creation::create),
        "steps" => (Method::POST, worlds::step),
        "combat" => (Method::POST, worlds::combat),
        "undo" => (Method::POST, worlds::undo),
        "scenario" => (Method::POST, worlds::scenario),
        _ => return None,
    })
}
