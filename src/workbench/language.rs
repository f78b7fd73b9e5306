//! The language that a request wants its answer in.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::state::{Language, Workbench};

/// A browser's `Accept-Language` is not asked, since nobody at the table has chosen that.
const HEADER: &str = "rulekeeper-locale";

/// It is the one in the header, or else that of `serve --locale`. An empty header means the original.
impl FromRequestParts<Arc<Workbench>> for Language {
    type Rejection = Infallible;

    async fn from_request_parts(
        head: &mut Parts,
        workbench: &Arc<Workbench>,
    ) -> Result<Self, Infallible> {
        Ok(Self(match head.headers.get(HEADER) {
            Some(asked) => asked
                .to_str()
                .ok()
                .filter(|tag| !tag.is_empty())
                .map(str::to_owned),
            None => workbench.workspace.language.clone(),
        }))
    }
}
