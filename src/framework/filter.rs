//! The `where` of a cap: conditions on an element's fields.

use std::cmp::Ordering;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::Findings;
use crate::json::Spot;
use crate::value::Value;

/// Conditions by field. All must hold.
#[derive(Default, Deserialize)]
pub struct Filter(pub IndexMap<String, Condition>);

#[derive(Deserialize)]
pub struct Condition {
    eq: Option<Value>,
    ne: Option<Value>,
    #[serde(rename = "in")]
    one_of: Option<Vec<Value>>,
    lt: Option<Value>,
    lte: Option<Value>,
    gt: Option<Value>,
    gte: Option<Value>,
}

impl Filter {
    pub fn matches<E>(&self, mut read: impl FnMut(&str) -> Result<Value, E>) -> Result<bool, E> {
        for (field, condition) in &self.0 {
            if !condition.holds(&read(field)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn check(&self, spot: &Spot, findings: &mut Findings) {
        for (field, condition) in &self.0 {
            if condition.operands().next().is_none() && condition.one_of.is_none() {
                let message = "a condition needs one of `eq`, `ne`, `in`, `lt`, `lte`, `gt` and `gte`";
                findings.push(spot.key(field).error("list.condition", message));
            }
        }
    }
}

impl Condition {
    fn holds(&self, value: &Value) -> bool {
        let ordered = |bound: &Option<Value>, wanted: fn(Ordering) -> bool| {
            bound.as_ref().is_none_or(|bound| value.order(bound).is_some_and(wanted))
        };
        self.eq.as_ref().is_none_or(|other| value.same_as(other))
            && self.ne.as_ref().is_none_or(|other| !value.same_as(other))
            && self.one_of.as_ref().is_none_or(|others| others.iter().any(|other| value.same_as(other)))
            && ordered(&self.lt, Ordering::is_lt)
            && ordered(&self.lte, Ordering::is_le)
            && ordered(&self.gt, Ordering::is_gt)
            && ordered(&self.gte, Ordering::is_ge)
    }

    /// Each value that the field is compared with, and its operator.
    pub fn operands(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let single = [
            ("eq", &self.eq),
            ("ne", &self.ne),
            ("lt", &self.lt),
            ("lte", &self.lte),
            ("gt", &self.gt),
            ("gte", &self.gte),
        ];
        let single = single.into_iter().filter_map(|(operator, value)| Some((operator, value.as_ref()?)));
        single.chain(self.one_of.iter().flatten().map(|value| ("in", value)))
    }
}
