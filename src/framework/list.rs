//! Lists: the elements that an element holds.

use serde::Deserialize;

use super::filter::Filter;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub label: Option<String>,
    pub of: String,
    pub max: Option<u64>,
    #[serde(default)]
    pub effects: bool,
    pub distinct_by: Option<String>,
    #[serde(default)]
    pub caps: Vec<Cap>,
}

/// At most `max` entries may match the filter.
#[derive(Deserialize)]
pub struct Cap {
    pub label: Option<String>,
    #[serde(rename = "where")]
    pub filter: Filter,
    pub max: u64,
}
