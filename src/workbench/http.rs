//! The listener, and the guards that every request passes.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::header::{self, HeaderName};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};

use super::reply::Rejection;
use super::request::Request;
use super::routes::route;
use super::workbench::Workbench;
use crate::diagnostic::Diagnostic;
use crate::terminal::arguments::Serve;
use crate::terminal::console::{Console, Ending, Failure, Status};
use crate::terminal::render::plain;
use crate::threads::STACK_BYTES;

const MOST_BODY_BYTES: usize = 1 << 20;
const MOST_WORKERS: usize = 8;
const ON_EVERY_ANSWER: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (
        HeaderName::from_static("cross-origin-resource-policy"),
        "same-origin",
    ),
];

struct Server {
    workbench: Workbench,
    port: u16,
}

pub fn run(serve: &Serve, project: Option<&Path>, console: &mut Console) -> Ending {
    let workbench = Workbench::open(serve, project)?;
    let failed = |error: std::io::Error| {
        let finding = Diagnostic::error(
            "serve.listen",
            format!("cannot listen on port {}: {error}", serve.port),
        );
        Failure::CouldNotRun(
            finding
                .hint("give another with `--port N`; 0 takes a free one")
                .into(),
        )
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, serve.port)).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    console.line(plain(format!(
        "The workbench for `{}` is at http://{address}/",
        workbench.name
    )));
    console.data(serde_json::json!({ "url": format!("http://{address}/") }));
    console.flush();
    let router = axum::Router::new()
        .fallback(answer)
        .with_state(Arc::new(Server {
            workbench,
            port: address.port(),
        }));
    let listen = || {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .max_blocking_threads(MOST_WORKERS)
            .build()?;
        listener.set_nonblocking(true)?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        })
    };
    listen().map(|()| Status::Fine).map_err(failed)
}

async fn answer(State(server): State<Arc<Server>>, request: axum::http::Request<Body>) -> Response {
    let (head, body) = request.into_parts();
    let work = async {
        guard(&head, server.port)?;
        let too_large = |_| {
            Rejection::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                "the request is larger than the limit of 1 MiB, or broke off",
            )
        };
        let body = to_bytes(body, MOST_BODY_BYTES).await.map_err(too_large)?;
        let request = Request {
            method: head.method,
            uri: head.uri,
            body,
        };
        let worker = tokio::task::spawn_blocking(move || route(&server.workbench, &request));
        worker
            .await
            .map_err(|error| Rejection::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
    };
    (ON_EVERY_ANSWER, work.await).into_response()
}

/// Any web page can make its visitor's browser call a loopback address, also under a name of its own.
fn guard(head: &Parts, port: u16) -> Result<(), Rejection> {
    let texts = |name| {
        head.headers
            .get_all(name)
            .into_iter()
            .map(|value| value.to_str().unwrap_or("?").to_lowercase())
    };
    let is_own = |host: &str| {
        let (name, given) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && given == port.to_string()
    };
    let hosts: Vec<String> = texts(header::HOST).collect();
    if !matches!(&hosts[..], [only] if is_own(only))
        || head
            .uri
            .authority()
            .is_some_and(|named| !is_own(named.as_str()))
    {
        return Err(Rejection::new(
            StatusCode::FORBIDDEN,
            format!("`Host` must be 127.0.0.1:{port} or localhost:{port}"),
        ));
    }
    if !texts(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_own)) {
        return Err(Rejection::new(
            StatusCode::FORBIDDEN,
            "`Origin` must be the workbench itself",
        ));
    }
    let is_json =
        |media: String| media.split(';').next().map(str::trim) == Some("application/json");
    if head.method == Method::POST && !texts(header::CONTENT_TYPE).any(is_json) {
        return Err(Rejection::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "`Content-Type` must be application/json",
        ));
    }
    Ok(())
}
