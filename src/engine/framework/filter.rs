//! Conditions on fields: `where`, `when`, `requires` and `for`.

use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::amount::holder_field;
use super::condition::{Condition, Operator};
use crate::diagnostic::{Error, Findings, Result};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

const ANY_OF: &str = "anyOf";
const NOT: &str = "not";

/// All of its clauses must hold.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "IndexMap<String, Json>")]
pub struct Filter(Vec<Clause>);

#[derive(Debug)]
enum Clause {
    Field(String, Condition),
    AnyOf(Vec<Filter>),
    Not(Filter),
}

/// Why a filter does not hold. It displays as the reason.
pub enum Unmet<'a> {
    Field {
        field: &'a str,
        operator: Operator,
        wanted: Value,
        actual: Value,
    },
    /// The subject has no such field.
    Missing(&'a str),
    /// Why each of some alternatives fails.
    Every(Vec<Unmet<'a>>),
    /// A filter that holds, and should not.
    Holds(&'a Filter),
}

impl From<IndexMap<String, Json>> for Filter {
    fn from(written: IndexMap<String, Json>) -> Self {
        Self::of(&written)
    }
}

impl Filter {
    /// A field may be named `anyOf` or `not` too, which shows in the form of what follows.
    fn of<'a>(written: impl IntoIterator<Item = (&'a String, &'a Json)>) -> Self {
        let clause = |(key, value): (&String, &Json)| match (key.as_str(), value) {
            (ANY_OF, Json::Array(filters)) => {
                let filters = filters
                    .iter()
                    .map(|it| Self::of(it.as_object().into_iter().flatten()));
                Clause::AnyOf(filters.collect())
            }
            (NOT, Json::Object(inner)) if !Condition::is_written_in(value) => {
                Clause::Not(Self::of(inner))
            }
            _ => Clause::Field(key.clone(), Condition::of(value)),
        };
        Self(written.into_iter().map(clause).collect())
    }

    /// One that a script has written. An element in it stands for its id.
    pub fn of_map(map: &Values) -> Result<Self> {
        let location = JsonLocation::parse("for", serde_json::json!(map).to_string())?;
        let filter: Self = location.decode()?;
        let mut findings = Findings::default();
        filter.check(&location, &mut findings);
        let Some(mut problem) = findings.sorted().into_iter().next() else {
            return Ok(filter);
        };
        problem.message = format!("in `for`: {}", problem.message);
        problem.path.clear();
        Err(Error::from(problem.at(None)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any operand is a field of the holder.
    pub fn reads_holder(&self) -> bool {
        self.0.iter().any(|clause| match clause {
            Clause::Field(_, condition) => condition
                .operands()
                .any(|(_, operand)| holder_field(operand).is_some()),
            Clause::AnyOf(filters) => filters.iter().any(Self::reads_holder),
            Clause::Not(filter) => filter.reads_holder(),
        })
    }

    /// `read` gives a field of `subject` or, for an operand, of `holder`, if there is such a field.
    pub fn first_unmet<S: Copy, E>(
        &self,
        subject: S,
        holder: S,
        read: &mut impl FnMut(S, &str) -> Result<Option<Value>, E>,
    ) -> Result<Option<Unmet<'_>>, E> {
        for clause in &self.0 {
            if let Some(unmet) = clause.unmet(subject, holder, read)? {
                return Ok(Some(unmet));
            }
        }
        Ok(None)
    }

    /// Each field that it tests, however deep, with the condition and where that is written.
    pub fn conditions(&self, location: &JsonLocation) -> Vec<(&str, &Condition, JsonLocation)> {
        let mut conditions = Vec::new();
        for clause in &self.0 {
            match clause {
                Clause::Field(field, condition) => {
                    conditions.push((field.as_str(), condition, location.key(field)));
                }
                Clause::AnyOf(filters) => {
                    for (index, filter) in filters.iter().enumerate() {
                        conditions.extend(filter.conditions(&location.key(ANY_OF).index(index)));
                    }
                }
                Clause::Not(filter) => conditions.extend(filter.conditions(&location.key(NOT))),
            }
        }
        conditions
    }

    pub(super) fn check(&self, location: &JsonLocation, findings: &mut Findings) {
        for clause in &self.0 {
            match clause {
                Clause::Field(field, _) if location.key(field).items().is_some() => {
                    let hint = "`anyOf` takes a list of alternatives, and `not` one object with conditions";
                    findings.push(
                        location
                            .key(field)
                            .error(
                                "json.type",
                                "expected a condition such as `{ \"gte\": 3 }`, found a list",
                            )
                            .hint(hint),
                    );
                }
                Clause::Field(field, condition) => condition.check(&location.key(field), findings),
                Clause::AnyOf(filters) => {
                    check_alternatives(filters, &location.key(ANY_OF), findings)
                }
                Clause::Not(filter) => filter.check(&location.key(NOT), findings),
            }
        }
    }

    /// What must be so for it to hold or, if `is_negated`, to fail.
    fn demands(&self, is_negated: bool) -> String {
        let (all, any) = if is_negated {
            (" or ", " and ")
        } else {
            (" and ", " or ")
        };
        let mut demands = Vec::new();
        for clause in &self.0 {
            match clause {
                Clause::Field(field, condition) => {
                    for (operator, operand) in condition.operands() {
                        let wanted = holder_field(operand)
                            .map_or_else(|| operand.quoted(), |key| format!("`{key}`"));
                        demands.push(format!(
                            "`{field}` must {} {wanted}",
                            operator.demand(is_negated)
                        ));
                    }
                }
                Clause::AnyOf(filters) => {
                    let each: Vec<String> =
                        filters.iter().map(|it| it.demands(is_negated)).collect();
                    demands.push(format!("({})", each.join(any)));
                }
                Clause::Not(filter) => demands.push(format!("({})", filter.demands(!is_negated))),
            }
        }
        demands.join(all)
    }
}

fn check_alternatives(filters: &[Filter], location: &JsonLocation, findings: &mut Findings) {
    if filters.is_empty() {
        findings.push(location.error("list.condition", "`anyOf` needs at least one alternative"));
    }
    for (index, filter) in filters.iter().enumerate() {
        if filter.is_empty() {
            let message =
                r#"an alternative has conditions by field, as in `{ "level": { "gte": 3 } }`"#;
            findings.push(location.index(index).error("list.condition", message));
        }
        filter.check(&location.index(index), findings);
    }
}

impl Clause {
    fn unmet<S: Copy, E>(
        &self,
        subject: S,
        holder: S,
        read: &mut impl FnMut(S, &str) -> Result<Option<Value>, E>,
    ) -> Result<Option<Unmet<'_>>, E> {
        let (field, condition) = match self {
            Self::Field(field, condition) => (field, condition),
            Self::Not(filter) => {
                let holds = filter.first_unmet(subject, holder, read)?.is_none();
                return Ok(holds.then_some(Unmet::Holds(filter)));
            }
            Self::AnyOf(filters) => {
                let mut reasons = Vec::new();
                for filter in filters {
                    match filter.first_unmet(subject, holder, read)? {
                        Some(reason) => reasons.push(reason),
                        None => return Ok(None),
                    }
                }
                return Ok(Some(Unmet::Every(reasons)));
            }
        };
        let Some(actual) = read(subject, field)? else {
            return Ok(Some(Unmet::Missing(field)));
        };
        for (operator, operand) in condition.operands() {
            let wanted = match holder_field(operand) {
                Some(key) => read(holder, key)?.unwrap_or_default(),
                None => operand.clone(),
            };
            if !operator.holds(&actual, &wanted) {
                return Ok(Some(Unmet::Field {
                    field,
                    operator,
                    wanted,
                    actual,
                }));
            }
        }
        Ok(None)
    }
}

/// It displays as what must be so.
impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.demands(false))
    }
}

impl fmt::Display for Unmet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field {
                field,
                operator,
                wanted,
                actual,
            } => {
                write!(
                    f,
                    "`{field}` must {} {}",
                    operator.demand(false),
                    wanted.quoted()
                )?;
                match operator {
                    Operator::Ne | Operator::Has | Operator::Lacks => Ok(()),
                    _ => write!(f, ", and is {}", actual.quoted()),
                }
            }
            Self::Missing(field) => write!(f, "`{field}` is not there"),
            Self::Every(reasons) => {
                let reasons: Vec<String> = reasons.iter().map(Self::to_string).collect();
                f.write_str(&reasons.join("; or "))
            }
            Self::Holds(filter) => f.write_str(&filter.demands(true)),
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Filter {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Filter".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let condition = generator.subschema_for::<super::condition::ConditionKeys>();
        let filter = generator.subschema_for::<Self>();
        schemars::json_schema!({
            "description": "Conditions by field. All must hold.",
            "type": "object",
            "properties": {
                ANY_OF: { "anyOf": [{ "type": "array", "items": filter }, condition] },
                NOT: { "anyOf": [filter, condition] },
            },
            "additionalProperties": condition,
        })
    }
}
