//! Lists: the elements that an element holds, and the rows that it owns.

use indexmap::IndexMap;
use serde::Deserialize;

use super::effect::Effect;
use super::filter::Filter;
use super::handler::Handlers;
use super::input::Input;
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;

/// The field by which a row knows whose it is.
pub const OWNER: &str = "owner";

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub label: Option<String>,
    /// The framework of its entries.
    pub of: String,
    pub max: Option<u64>,
    /// Whether its entries' effects and handlers count.
    #[serde(default)]
    pub effects: bool,
    /// A field in which no two entries may be the same.
    pub distinct_by: Option<String>,
    #[serde(default)]
    pub caps: Vec<Cap>,
    /// Whether it shows what grants and picks have brought.
    #[serde(default)]
    granted: bool,
    /// Whether it holds the picks of choices that name it in `into`.
    #[serde(default)]
    picked: bool,
    /// The columns of a row that a player gives once, and cannot change.
    #[serde(skip)]
    pub fixed: Vec<String>,
    #[serde(skip)]
    pub kind: ListKind,
    #[serde(skip)]
    pub location: JsonLocation,
}

/// Where a list's entries come from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ListKind {
    #[default]
    Added,
    Rows {
        editable: bool,
    },
    Granted,
    Picked,
}

/// At most `max` entries may match the filter.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Cap {
    pub label: Option<String>,
    #[serde(rename = "where")]
    pub filter: Filter,
    pub max: u64,
}

/// At load this becomes a framework for the rows, and a list of them.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RowList {
    pub label: Option<String>,
    pub columns: IndexMap<String, Input>,
    /// The script with the rows' ledger functions.
    pub constructor: Option<String>,
    /// More such scripts.
    #[serde(default)]
    pub scripts: Vec<String>,
    max: Option<u64>,
    distinct_by: Option<String>,
    #[serde(default)]
    caps: Vec<Cap>,
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// What runs, for each row, for an event on its owner.
    #[serde(default)]
    pub on: Handlers,
    /// With `false`, only actions change it.
    editable: Option<bool>,
    /// The columns that a player cannot change later.
    #[serde(default)]
    pub fixed: Vec<String>,
}

impl RowList {
    pub(super) fn take_list(&mut self, of: String, location: JsonLocation) -> List {
        List {
            label: self.label.clone(),
            of,
            max: self.max,
            effects: !self.effects.is_empty() || !self.on.is_empty(),
            distinct_by: self.distinct_by.take(),
            caps: std::mem::take(&mut self.caps),
            fixed: self.fixed.clone(),
            kind: ListKind::Rows {
                editable: self.editable.unwrap_or(true),
            },
            location,
            ..List::default()
        }
    }
}

impl List {
    pub fn is_rows(&self) -> bool {
        matches!(self.kind, ListKind::Rows { .. })
    }

    /// Whether the build decides its entries.
    pub fn is_derived(&self) -> bool {
        matches!(self.kind, ListKind::Granted | ListKind::Picked)
    }

    /// Fails unless `list.add` and `list.remove` may change it.
    pub fn require_added(&self, key: &str) -> Result<(), Diagnostic> {
        let (noun, how) = match self.kind {
            ListKind::Added => return Ok(()),
            ListKind::Rows { .. } => ("a row list", "`row.add` and `row.remove`"),
            ListKind::Granted | ListKind::Picked => ("a derived list", "levels, grants and picks"),
        };
        Err(
            Diagnostic::error("field.kind", format!("`{key}` is {noun}"))
                .hint(format!("only {how} change it")),
        )
    }

    pub(super) fn finish_loading(&mut self, location: JsonLocation, findings: &mut Findings) {
        self.kind = if self.granted {
            ListKind::Granted
        } else if self.picked {
            ListKind::Picked
        } else {
            ListKind::Added
        };
        let has_rules = self.effects
            || self.max.is_some()
            || self.distinct_by.is_some()
            || !self.caps.is_empty();
        if self.is_derived() && (has_rules || (self.granted && self.picked)) {
            let finding = location.error(
                "list.declaration",
                "a list that is `granted` or `picked` has only `of` and `label`",
            );
            findings.push(finding.hint("what is granted has its effects without any list"));
        }
        self.location = location;
    }
}
