//! Conditions that compare what can never match.

use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::framework::{InputType, Operator};
use crate::engine::runtime::Rulebook;
use crate::engine::state::FieldKind;
use crate::value::Value;

/// What a field holds, where its declaration says.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    List,
    Plain(InputType),
}

impl Holds {
    /// `None` unless all the frameworks agree.
    pub fn of(rules: &Rulebook, frameworks: &[usize], key: &str) -> Option<Self> {
        let mut each = frameworks.iter().map(|&index| {
            let framework = &rules.frameworks[index];
            match rules.blueprints[index].shape.fields.get(key)? {
                FieldKind::List(_) | FieldKind::Granted(_) => Some(Self::List),
                FieldKind::Stored => match framework.inputs.get(key)?.value_type {
                    InputType::Integer => Some(Self::Plain(InputType::Number)),
                    InputType::Tags => Some(Self::List),
                    other => Some(Self::Plain(other)),
                },
                _ => None,
            }
        });
        let first = each.next()??;
        each.all(|other| other == Some(first)).then_some(first)
    }

    fn noun(self) -> &'static str {
        match self {
            Self::List => "a list",
            Self::Plain(value_type) => value_type.noun(),
        }
    }

    /// Why a condition between two fields always has the same outcome.
    pub fn misfit(
        (key, own): (&str, Option<Self>),
        operator: Operator,
        (field, other): (&str, Option<Self>),
    ) -> Option<String> {
        let no_list = |key: &str, holds: Option<Self>| {
            let plain = holds.filter(|holds| *holds != Self::List)?;
            Some(format!("`{key}` is {}, and no list", plain.noun()))
        };
        match operator {
            Operator::Has | Operator::Lacks => no_list(key, own),
            Operator::In => no_list(field, other),
            _ => (own? != other?).then_some(format!(
                "`{key}` is {}, and `{field}` is {}",
                own?.noun(),
                other?.noun()
            )),
        }
    }
}

/// What is wrong with comparing a field of the framework `subject` to a plain value.
pub fn check_operand(
    rules: &Rulebook,
    subject: usize,
    key: &str,
    operator: Operator,
    value: &Value,
) -> Option<Diagnostic> {
    let framework = &rules.frameworks[subject];
    if let Some(list) = framework.lists.get(key) {
        return match operator {
            Operator::Has | Operator::Lacks => rules
                .frameworks
                .get(&list.of)?
                .check_preset(&value.to_string()),
            _ if matches!(value, Value::List(_)) => None,
            _ => Some(Diagnostic::warning(
                "list.condition",
                format!("`{key}` is a list, so it is tested with `has` or `lacks`"),
            )),
        };
    }
    let is_plain = rules.blueprints[subject].shape.fields.get(key) == Some(&FieldKind::Stored);
    let input = framework.inputs.get(key).filter(|_| is_plain)?;
    let is_comparable = input.value_type.convert(value).is_some()
        || (value.as_number().is_some() && input.value_type.convert(&0.into()).is_some());
    let mismatch = |other: String| {
        Diagnostic::error(
            "list.condition",
            format!("`{key}` is {}, and {other}", input.value_type.noun()),
        )
    };
    let has_tags = input.value_type == InputType::Tags;
    let problem = match operator {
        Operator::Has | Operator::Lacks if has_tags => input.check_option(key, value).err()?,
        _ if has_tags && value.as_list().is_none() => {
            mismatch("is tested with `has` or `lacks`".to_owned())
        }
        Operator::Has | Operator::Lacks => mismatch("no list".to_owned()),
        _ if !is_comparable => mismatch(format!("{} is not", value.quoted())),
        Operator::Eq | Operator::Ne | Operator::In => input.check_option(key, value).err()?,
        _ => return None,
    };
    // The constructor may give the field other values than its input has, so this is not certain.
    Some(Diagnostic {
        severity: Severity::Warning,
        ..problem
    })
}
