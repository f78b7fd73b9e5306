//! A request's query and body. Unlike axum's own extractors, these fail with diagnostics, and a body
//! gets the same checks and suggestions as a project's files.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::reply::Rejection;
use crate::JsonLocation;

pub struct Query<T>(pub T);

/// A body that has been parsed, for a handler that needs places in it.
pub struct Document(pub JsonLocation);

pub struct Body<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Rejection;

    async fn from_request_parts(head: &mut Parts, _: &S) -> Result<Self, Rejection> {
        match axum::extract::Query::try_from_uri(&head.uri) {
            Ok(query) => Ok(Self(query.0)),
            Err(error) => Err(Rejection::new(error.status(), error.body_text())),
        }
    }
}

impl<S: Send + Sync> FromRequest<S> for Document {
    type Rejection = Rejection;

    async fn from_request(request: Request, state: &S) -> Result<Self, Rejection> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|error| Rejection::new(error.status(), error.body_text()))?;
        JsonLocation::parse("request", bytes)
            .map(Self)
            .map_err(Rejection::malformed)
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Rejection;

    async fn from_request(request: Request, state: &S) -> Result<Self, Rejection> {
        let Document(root) = Document::from_request(request, state).await?;
        root.decode().map(Self).map_err(Rejection::malformed)
    }
}
