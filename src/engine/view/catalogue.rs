//! A catalogue with its rows.

use serde::Serialize;

use super::input::InputView;
use crate::value::Value;

/// A catalogue as it was read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CatalogueView {
    /// Its id.
    pub id: String,
    /// What to call it.
    pub label: Option<String>,
    /// Its columns.
    pub columns: Vec<InputView>,
    /// Its rows, each a map.
    pub rows: Vec<Value>,
}
