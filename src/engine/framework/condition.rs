//! A condition on one field, such as `{ "gte": 3 }`.

use std::cmp::Ordering;

use serde::Deserialize;
use serde_json::Value as Json;

use super::amount::holder_field;
use crate::diagnostic::Findings;
use crate::json::{self, JsonLocation};
use crate::value::Value;

/// Each operator that is given, and its value.
#[derive(Debug)]
pub struct Condition(Vec<(Operator, Value)>);

/// A condition as it is written.
#[derive(Deserialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Condition")
)]
#[expect(dead_code, reason = "it only gives the schema, and finds unknown keys")]
pub struct ConditionKeys {
    eq: Option<Value>,
    ne: Option<Value>,
    #[serde(rename = "in")]
    one_of: Option<Value>,
    lt: Option<Value>,
    lte: Option<Value>,
    gt: Option<Value>,
    gte: Option<Value>,
    has: Option<Value>,
    lacks: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Eq,
    Ne,
    In,
    Lt,
    Lte,
    Gt,
    Gte,
    Has,
    Lacks,
}

impl Condition {
    /// It passes over mistakes, which are for [`check`](Self::check) to report.
    pub(super) fn of(written: &Json) -> Self {
        let is_alone = written.as_object().is_some_and(|keys| keys.len() == 1);
        let mut operands = Vec::new();
        for operator in Operator::ALL {
            let Some(value) = written.get(operator.key()) else {
                continue;
            };
            // Beside another operator, `null` has always meant that this one is left out.
            let tests_for_nothing = is_alone && matches!(operator, Operator::Eq | Operator::Ne);
            if !value.is_null() || tests_for_nothing {
                operands.push((operator, value.clone().into()));
            }
        }
        Self(operands)
    }

    /// Whether something has the form of a condition, and not that of conditions by field.
    pub(super) fn is_written_in(written: &Json) -> bool {
        let is_operand = |(key, value): (&String, &Json)| {
            Operator::ALL.iter().any(|operator| operator.key() == key)
                && (!value.is_object() || value.get("field").is_some_and(Json::is_string))
        };
        written
            .as_object()
            .is_some_and(|keys| keys.iter().all(is_operand))
    }

    pub fn operands(&self) -> impl Iterator<Item = (Operator, &Value)> {
        self.0.iter().map(|(operator, value)| (*operator, value))
    }

    pub(super) fn check(&self, location: &JsonLocation, findings: &mut Findings) {
        if json::decode_sound::<ConditionKeys>(location, findings).is_some() && self.0.is_empty() {
            let message = "a condition needs one of `eq`, `ne`, `in`, `lt`, `lte`, `gt`, \
                           `gte`, `has` and `lacks`";
            findings.push(location.error("list.condition", message));
        }
        for (operator, value) in self.operands() {
            let wanted = match (operator, value) {
                _ if holder_field(value).is_some() => continue,
                (Operator::In, Value::List(_)) => continue,
                (Operator::In, _) => "a list",
                (_, Value::Map(_)) => "a plain value",
                _ => continue,
            };
            let found = value.quoted();
            let message = format!(r#"expected {wanted} or `{{ "field": "key" }}`, found {found}"#);
            findings.push(location.key(operator.key()).error("json.type", message));
        }
    }
}

impl Operator {
    const ALL: [Self; 9] = [
        Self::Eq,
        Self::Ne,
        Self::In,
        Self::Lt,
        Self::Lte,
        Self::Gt,
        Self::Gte,
        Self::Has,
        Self::Lacks,
    ];

    pub fn key(self) -> &'static str {
        self.words().0
    }

    /// What a field must do to meet it or, if `is_negated`, to fail it.
    pub(super) fn demand(self, is_negated: bool) -> String {
        let demand = self.words().1;
        match demand.strip_prefix("not ") {
            _ if !is_negated => demand.to_owned(),
            Some(opposite) => opposite.to_owned(),
            None => format!("not {demand}"),
        }
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Eq => ("eq", "be"),
            Self::Ne => ("ne", "not be"),
            Self::In => ("in", "be one of"),
            Self::Lt => ("lt", "be less than"),
            Self::Lte => ("lte", "be at most"),
            Self::Gt => ("gt", "be more than"),
            Self::Gte => ("gte", "be at least"),
            Self::Has => ("has", "have"),
            Self::Lacks => ("lacks", "not have"),
        }
    }

    pub(super) fn holds(self, actual: &Value, wanted: &Value) -> bool {
        let is_among =
            |list: &Value, value: &Value| list.items().iter().any(|item| item.same_as(value));
        match self {
            Self::Eq => actual.same_as(wanted),
            Self::Ne => !actual.same_as(wanted),
            Self::In => is_among(wanted, actual),
            Self::Lt => actual.order(wanted).is_some_and(Ordering::is_lt),
            Self::Lte => actual.order(wanted).is_some_and(Ordering::is_le),
            Self::Gt => actual.order(wanted).is_some_and(Ordering::is_gt),
            Self::Gte => actual.order(wanted).is_some_and(Ordering::is_ge),
            Self::Has => is_among(actual, wanted),
            Self::Lacks => !is_among(actual, wanted),
        }
    }
}
