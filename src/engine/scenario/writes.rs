//! The writes that a step expects.

use serde::{Deserialize, Serialize};

use super::compare::{matches, mismatch};
use crate::diagnostic::{Diagnostic, Place};
use crate::engine::state::{Entry, Write};
use crate::json::JsonLocation;
use crate::value::{Element, Value};

/// The writes whose `op` starts with one of these are compared only if the step expects any such.
const BOOKKEEPING: [&str; 2] = ["combat.", "timer"];

#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ExpectedWrite {
    op: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Value>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    bonus_type: Option<Value>,
}

impl ExpectedWrite {
    fn of(write: &Write, actor: &Element) -> Self {
        let outline = write.outline(actor);
        let part = |name| {
            outline
                .iter()
                .find(|(part, _)| *part == name)
                .map(|(_, value)| value.clone())
        };
        Self {
            op: write.change.op().to_owned(),
            element: part("element"),
            key: part("key"),
            value: part("value"),
            label: part("label"),
            row: part("row"),
            bonus_type: part("type"),
        }
    }

    fn is(&self, actual: &Self, actor: &Element) -> bool {
        let parts = |write: &Self| {
            let element = write
                .element
                .clone()
                .unwrap_or_else(|| actor.clone().into());
            let parts = [
                &write.key,
                &write.row,
                &write.value,
                &write.label,
                &write.bonus_type,
            ];
            [element]
                .into_iter()
                .chain(parts.map(|part| part.clone().unwrap_or_default()))
                .collect::<Value>()
        };
        self.op == actual.op && matches(&parts(self), &parts(actual))
    }
}

pub fn check_writes(
    expected: &[ExpectedWrite],
    entry: Option<&Entry>,
    sites: &[Option<Place>],
    actor: &Element,
    location: &JsonLocation,
) -> Option<Diagnostic> {
    let is_compared = |op: &str| {
        let group = BOOKKEEPING.iter().find(|start| op.starts_with(**start));
        group.is_none_or(|start| expected.iter().any(|write| write.op.starts_with(start)))
    };
    let writes = entry
        .iter()
        .flat_map(|entry| entry.writes.iter().enumerate());
    let (positions, actual): (Vec<usize>, Vec<ExpectedWrite>) = writes
        .filter(|(_, write)| is_compared(write.change.op()))
        .map(|(position, write)| (position, ExpectedWrite::of(write, actor)))
        .unzip();
    let agreeing = expected
        .iter()
        .zip(&actual)
        .take_while(|(expected, actual)| expected.is(actual, actor))
        .count();
    if agreeing == expected.len().max(actual.len()) {
        return None;
    }
    let shown = |writes: &[ExpectedWrite]| {
        writes
            .get(agreeing)
            .map_or("no such write".to_owned(), |write| {
                serde_json::to_string(write).unwrap_or_default()
            })
    };
    let finding = mismatch(
        &location.key("expectedWrites").index(agreeing),
        &format!("write {}", agreeing + 1),
        &shown(expected),
        &shown(&actual),
    );
    let finding = finding.see(
        "the write was made here",
        positions
            .get(agreeing)
            .and_then(|position| sites.get(*position)?.clone()),
    );
    let finding = finding.hint(format!(
        "all actual writes: {}",
        serde_json::to_string(&actual).unwrap_or_default()
    ));
    Some(location.key("expectedWrites").correct(finding, actual))
}
