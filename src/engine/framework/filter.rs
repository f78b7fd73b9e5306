//! Conditions on fields: `where`, `when` and `requires`.

use std::cmp::Ordering;
use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;

use super::amount::holder_field;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;
use crate::value::Value;

/// Conditions by field. All must hold.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Filter(pub IndexMap<String, Condition>);

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Condition {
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

#[derive(Clone, Copy, PartialEq, Eq)]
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

/// A condition that does not hold. It displays as the reason.
pub struct Unmet<'a> {
    field: &'a str,
    operator: Operator,
    wanted: Value,
    actual: Value,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `read` gives a field of `subject` or, for an operand, of `holder`.
    pub fn first_unmet<S: Copy, E>(
        &self,
        subject: S,
        holder: S,
        mut read: impl FnMut(S, &str) -> Result<Value, E>,
    ) -> Result<Option<Unmet<'_>>, E> {
        for (field, condition) in &self.0 {
            let actual = read(subject, field)?;
            for (operator, operand) in condition.operands() {
                let wanted = match holder_field(operand) {
                    Some(key) => read(holder, key)?,
                    None => operand.clone(),
                };
                if !operator.holds(&actual, &wanted) {
                    return Ok(Some(Unmet {
                        field,
                        operator,
                        wanted,
                        actual,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// The holder's fields that stand in place of values, each with its field and operator.
    pub fn holder_operands(&self) -> impl Iterator<Item = (&str, Operator, &str)> {
        self.0.iter().flat_map(|(field, condition)| {
            condition.operands().filter_map(|(operator, value)| {
                Some((field.as_str(), operator, holder_field(value)?))
            })
        })
    }

    pub(super) fn check(&self, location: &JsonLocation, findings: &mut Findings) {
        for (field, condition) in &self.0 {
            if condition.operands().next().is_none() {
                let message = "a condition needs one of `eq`, `ne`, `in`, `lt`, `lte`, `gt`, \
                               `gte`, `has` and `lacks`";
                findings.push(location.key(field).error("list.condition", message));
            }
            for (operator, value) in condition.operands() {
                if holder_field(value).is_some() {
                    continue;
                }
                let wanted = match (operator, value) {
                    (Operator::In, Value::List(_)) => continue,
                    (Operator::In, _) => "a list",
                    (_, Value::Map(_)) => "a plain value",
                    _ => continue,
                };
                let message = format!(
                    r#"expected {wanted} or `{{ "field": "key" }}`, found {}"#,
                    value.quoted()
                );
                findings.push(
                    location
                        .key(field)
                        .key(operator.key())
                        .error("json.type", message),
                );
            }
        }
    }
}

impl Condition {
    /// Each operator that is given, and its value.
    pub fn operands(&self) -> impl Iterator<Item = (Operator, &Value)> {
        let all = [
            (Operator::Eq, &self.eq),
            (Operator::Ne, &self.ne),
            (Operator::In, &self.one_of),
            (Operator::Lt, &self.lt),
            (Operator::Lte, &self.lte),
            (Operator::Gt, &self.gt),
            (Operator::Gte, &self.gte),
            (Operator::Has, &self.has),
            (Operator::Lacks, &self.lacks),
        ];
        all.into_iter()
            .filter_map(|(operator, value)| Some((operator, value.as_ref()?)))
    }
}

impl Operator {
    pub fn key(self) -> &'static str {
        self.words().0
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

    fn holds(self, actual: &Value, wanted: &Value) -> bool {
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

impl fmt::Display for Unmet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` must {} {}",
            self.field,
            self.operator.words().1,
            self.wanted.quoted()
        )?;
        match self.operator {
            Operator::Ne | Operator::Has | Operator::Lacks => Ok(()),
            _ => write!(f, ", and is {}", self.actual.quoted()),
        }
    }
}
