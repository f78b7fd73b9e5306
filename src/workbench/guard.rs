//! What keeps other web pages out. Any of them can make its visitor's browser call a loopback
//! address, also under a name of its own.

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::reply::Rejection;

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

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let answer = match check(&request, port) {
        Ok(()) => next.run(request).await,
        Err(rejection) => rejection.into_response(),
    };
    (ON_EVERY_ANSWER, answer).into_response()
}

fn check(request: &Request, port: u16) -> Result<(), Rejection> {
    let is_own = |host: &str| {
        let (name, given) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && given == port.to_string()
    };
    let has_own_host = matches!(&headers(request, header::HOST)[..], [only] if is_own(only));
    let has_own_authority = request
        .uri()
        .authority()
        .is_none_or(|named| is_own(named.as_str()));
    if !has_own_host || !has_own_authority {
        let message = format!("`Host` must be 127.0.0.1:{port} or localhost:{port}");
        return Err(Rejection::new(StatusCode::FORBIDDEN, message));
    }
    let is_own_origin = |origin: &String| origin.strip_prefix("http://").is_some_and(is_own);
    if !headers(request, header::ORIGIN).iter().all(is_own_origin) {
        let message = "`Origin` must be the workbench itself";
        return Err(Rejection::new(StatusCode::FORBIDDEN, message));
    }
    let is_json =
        |media: &String| media.split(';').next().map(str::trim) == Some("application/json");
    if request.method() == Method::POST
        && !headers(request, header::CONTENT_TYPE).iter().any(is_json)
    {
        let message = "`Content-Type` must be application/json";
        return Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
    }
    Ok(())
}

/// The values of a header, in lower case.
fn headers(request: &Request, name: HeaderName) -> Vec<String> {
    let values = request.headers().get_all(name).into_iter();
    values
        .map(|value| value.to_str().unwrap_or("?").to_lowercase())
        .collect()
}
