//! Inputs and action parameters: their types, and which values they accept.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::amount::holder_field;
use crate::diagnostic::{Diagnostic, Error, Findings, PathStep, shortened};
use crate::json::JsonLocation;
use crate::value::{Value, Values, comma_separated, typed_boolean, typed_number};

/// The type of an input, a parameter or a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputType {
    /// A text.
    #[default]
    Text,
    /// A whole number.
    Integer,
    /// A number that may have a fraction.
    Number,
    /// `true` or `false`.
    Boolean,
    /// A list of different texts.
    Tags,
}

impl InputType {
    /// A typed text as a value of this type. What does not fit stays text.
    pub(in crate::engine) fn parse(self, typed: &str) -> Value {
        let value = match self {
            Self::Text => None,
            Self::Tags => self.convert(&typed.into()),
            Self::Integer | Self::Number => typed_number(typed.trim()),
            Self::Boolean => typed_boolean(typed.trim()).map(Value::from),
        };
        value.unwrap_or_else(|| typed.into())
    }

    /// The type of a value; `None` for one that no input can have.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Text(_) => Some(Self::Text),
            Value::Integer(_) => Some(Self::Integer),
            Value::Number(_) => Some(Self::Number),
            Value::Boolean(_) => Some(Self::Boolean),
            _ => None,
        }
    }

    /// The value as this type, if that loses nothing.
    pub(in crate::engine) fn convert(self, value: &Value) -> Option<Value> {
        match self {
            Self::Integer => value.as_integer().map(Value::Integer),
            Self::Number => value
                .as_number()
                .filter(|number| number.is_finite())
                .map(Value::Number),
            Self::Text | Self::Boolean => (Self::of(value) == Some(self)).then(|| value.clone()),
            Self::Tags => tags_in(value),
        }
    }

    /// The type as a message says it, such as `an integer`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "a text",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Tags => "a list of texts",
        }
    }
}

/// A list of texts, or one text with commas between them. A repeated one counts once.
fn tags_in(value: &Value) -> Option<Value> {
    let tags: IndexSet<&str, foldhash::fast::RandomState> = match value {
        Value::Text(text) => comma_separated(text).collect(),
        _ => value
            .as_list()?
            .iter()
            .map(Value::as_text)
            .collect::<Option<_>>()?,
    };
    Some(tags.into_iter().collect())
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Input {
    pub label: String,
    pub description: Option<String>,
    /// Left out, it follows from the other keys, or is `text`.
    #[serde(rename = "type")]
    pub(super) declared_type: Option<InputType>,
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub min: Option<Value>,
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub max: Option<Value>,
    /// The only values that are allowed.
    pub options: Option<Vec<Value>>,
    /// The catalogue or framework whose keys are options. For an action's parameter it may also be
    /// `{ "field": "key" }`, a list of the acting element.
    #[serde(rename = "optionsFrom")]
    options_source: Option<Value>,
    /// Without one, a value must be given.
    pub default_value: Option<Value>,
    /// The options that are only another spelling, each with the option that it stands for.
    #[serde(skip)]
    pub synonyms: IndexMap<String, String>,
    #[serde(skip)]
    pub value_type: InputType,
    #[serde(skip)]
    pub location: JsonLocation,
}

impl Input {
    /// An input that no JSON file declares.
    pub fn of_type(
        value_type: InputType,
        min: Option<Value>,
        max: Option<Value>,
        options: Option<Vec<Value>>,
    ) -> Self {
        Self {
            value_type,
            min,
            max,
            options,
            ..Self::default()
        }
    }

    /// Its label, type and default, before it is finished.
    pub(super) fn without_limits(&self) -> Self {
        let value_type = self.declared_type.unwrap_or_else(|| self.inferred_type());
        Self {
            label: self.label.clone(),
            default_value: self.default_for(value_type),
            ..Self::of_type(value_type, None, None, None)
        }
    }

    /// The id of the catalogue or framework whose keys are its options.
    pub fn options_from(&self) -> Option<&str> {
        self.options_source.as_ref()?.as_text()
    }

    /// The field of the acting element that lists its options.
    pub fn options_field(&self) -> Option<&str> {
        holder_field(self.options_source.as_ref()?)
    }

    fn check_options_source(&self, findings: &mut Findings) {
        let is_parameter = matches!(self.location.path(), [PathStep::Key(section), _, _, _] if section == "actions");
        let message = match self.options_field() {
            _ if self.options_source.is_none() || self.options_from().is_some() => return,
            Some(_) if is_parameter && self.options.is_none() => return,
            Some(_) => "only an action's parameter without `options` can take them from a field",
            None => r#"expected the id of a catalogue or a framework, or `{ "field": "key" }`"#,
        };
        findings.push(self.location.key("optionsFrom").error("json.type", message));
    }

    /// Tags need no default, since there may be none.
    fn default_for(&self, value_type: InputType) -> Option<Value> {
        let no_tags = (value_type == InputType::Tags).then(|| Vec::new().into());
        self.default_value.clone().or(no_tags)
    }

    /// Whether a field with this starting value still has its type. A constructor may have given it another.
    pub fn has_type_of(&self, initial: &Value) -> bool {
        match (self.value_type, initial) {
            (InputType::Tags, Value::List(_)) => tags_in(initial).is_some(),
            (wanted, _) => InputType::of(initial) == Some(wanted),
        }
    }

    /// Works out the type, and checks the bounds, the options and the default against each other.
    pub(super) fn finish_loading(
        &mut self,
        key: &str,
        location: JsonLocation,
        findings: &mut Findings,
    ) {
        self.location = location;
        self.value_type = self.declared_type.unwrap_or_else(|| self.inferred_type());
        self.default_value = self.default_for(self.value_type);
        let errors = findings.errors();
        self.check_bounds(findings);
        self.check_options_source(findings);
        if findings.errors() > errors {
            return;
        }
        for (index, option) in self.options.iter().flatten().enumerate() {
            if let Err(finding) = self.typed(key, option).and(self.check_range(key, option)) {
                findings.push(self.location.key("options").index(index).mark(finding));
            }
        }
        if let Some(default) = &self.default_value
            && let Err(finding) = self.accept(key, default)
        {
            findings.push(self.location.key("defaultValue").mark(finding));
        }
    }

    /// The type of the first value that the declaration has, but a number if integers and
    /// fractions are mixed.
    fn inferred_type(&self) -> InputType {
        if let Some(Value::List(_)) = self.default_value {
            return InputType::Tags;
        }
        let options = self.options.iter().flatten();
        let samples = self
            .min
            .iter()
            .chain(&self.max)
            .chain(options)
            .chain(&self.default_value);
        let type_of = |sample: &Value| {
            sample
                .as_integer()
                .map(|_| InputType::Integer)
                .or(InputType::of(sample))
        };
        let widen = |first, next| {
            if (first, next) == (InputType::Integer, InputType::Number) {
                next
            } else {
                first
            }
        };
        samples
            .filter_map(type_of)
            .reduce(widen)
            .unwrap_or_default()
    }

    fn check_bounds(&self, findings: &mut Findings) {
        let mut report = |key, message: &str| {
            findings.push(self.location.key(key).error("input.declaration", message))
        };
        for (key, bound) in [("min", &self.min), ("max", &self.max)] {
            let Some(bound) = bound else { continue };
            if bound.as_number().is_none() {
                report(
                    key,
                    &format!("`{key}` must be a number, not {}", bound.kind()),
                );
            } else if self.value_type.convert(bound).is_none() {
                report(
                    key,
                    &format!(
                        "a `{key}` of {bound} does not fit an input that is {}",
                        self.value_type.noun()
                    ),
                );
            }
        }
        if let (Some(min), Some(max)) = (&self.min, &self.max)
            && min.order(max) == Some(Ordering::Greater)
        {
            report(
                "min",
                &format!("`min` is {min}, which is more than the `max` of {max}"),
            );
        }
        if self.options.as_ref().is_some_and(Vec::is_empty) {
            report("options", "`options` needs at least one value");
        }
    }

    /// The value in this input's type, if it is allowed.
    pub fn accept(&self, key: &str, value: &Value) -> Result<Value, Diagnostic> {
        let value = self.typed(key, value)?;
        self.check_range(key, &value)?;
        self.check_option(key, &value)?;
        Ok(value)
    }

    pub(super) fn typed(&self, key: &str, value: &Value) -> Result<Value, Diagnostic> {
        self.value_type.convert(value).ok_or_else(|| {
            let message = format!(
                "`{key}` must be {}, not {}",
                self.value_type.noun(),
                shortened(&value.quoted(), 80)
            );
            Diagnostic::error("input.type", message)
        })
    }

    pub(super) fn check_range(&self, key: &str, value: &Value) -> Result<(), Diagnostic> {
        let is_beyond = |bound: &Option<Value>, side| {
            bound
                .as_ref()
                .is_some_and(|bound| value.order(bound) == Some(side))
        };
        if !is_beyond(&self.min, Ordering::Less) && !is_beyond(&self.max, Ordering::Greater) {
            return Ok(());
        }
        let allowed = match (&self.min, &self.max) {
            (Some(min), Some(max)) => format!("from {min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, max) => format!("at most {}", max.clone().unwrap_or_default()),
        };
        Err(Diagnostic::error(
            "input.range",
            format!("`{key}` must be {allowed}, not {value}"),
        ))
    }

    /// A quick test for the commonest value that it accepts as it is.
    #[inline]
    pub fn plainly_allows(&self, value: &Value) -> bool {
        let &Value::Integer(value) = value else {
            return false;
        };
        let is_within = |bound: &Option<Value>, holds: fn(&i64, &i64) -> bool| match bound {
            None => true,
            Some(Value::Integer(bound)) => holds(&value, bound),
            Some(_) => false,
        };
        self.value_type == InputType::Integer
            && self.options.is_none()
            && is_within(&self.min, i64::ge)
            && is_within(&self.max, i64::le)
    }

    pub fn check_option(&self, key: &str, value: &Value) -> Result<(), Diagnostic> {
        if let (InputType::Tags, Value::List(tags)) = (self.value_type, value) {
            return tags.iter().try_for_each(|tag| self.check_option(key, tag));
        }
        match &self.options {
            Some(options) if !options.iter().any(|option| option.same_as(value)) => {
                let finding = Diagnostic::error(
                    "input.option",
                    format!("{} is not an option of `{key}`", value.quoted()),
                );
                Err(finding.suggest(&value.to_string(), options.iter().map(Value::to_string)))
            }
            _ => Ok(()),
        }
    }
}

/// Given values that have been held against their declarations.
#[derive(Default)]
pub struct Accepted {
    /// Every value of the right type, defaults included, whether or not it is in range.
    pub values: Values,
    /// Each problem, with the key that it is about.
    pub problems: Vec<(String, Diagnostic)>,
}

/// Checks values against inputs. `also_known` are keys that the caller checks itself.
pub fn accept_all(
    inputs: &IndexMap<String, Input>,
    given: &Values,
    also_known: &[&String],
) -> Accepted {
    if let Some(values) = accept_as_given(inputs, given) {
        return Accepted {
            values,
            problems: Vec::new(),
        };
    }
    let mut accepted = Accepted::default();
    let mut known = 0;
    for (key, input) in inputs {
        let value = given.get(key);
        known += usize::from(value.is_some());
        let value = value
            .filter(|value| **value != Value::Null)
            .or(input.default_value.as_ref());
        if let Err(finding) = accepted.add(key, input, value) {
            accepted
                .problems
                .push((key.clone(), input.location.mark(finding)));
        }
    }
    if known == given.len() {
        return accepted;
    }
    for key in given.keys() {
        if inputs.contains_key(key) || also_known.contains(&key) {
            continue;
        }
        let finding = Diagnostic::error("input.unknown", format!("there is no input `{key}`"));
        accepted.problems.push((
            key.clone(),
            finding.suggest(key, inputs.keys().chain(also_known.iter().copied())),
        ));
    }
    accepted
}

/// The values with their defaults, if all are right as they are. Copying a map is far quicker than
/// building one, and a plugin makes thousands of elements so.
fn accept_as_given(inputs: &IndexMap<String, Input>, given: &Values) -> Option<Values> {
    let mut defaults = Vec::new();
    for (key, input) in inputs {
        match given.get(key) {
            Some(value)
                if input.plainly_allows(value) || input.accept(key, value).ok()? == *value => {}
            Some(_) => return None,
            None => defaults.push((
                key.clone(),
                input.accept(key, input.default_value.as_ref()?).ok()?,
            )),
        }
    }
    let mut values = (given.len() + defaults.len() == inputs.len()).then(|| given.clone())?;
    values.extend(defaults);
    Some(values)
}

impl Accepted {
    /// Keeps a value if it has the input's type, and then checks that the input allows it.
    fn add(&mut self, key: &str, input: &Input, value: Option<&Value>) -> Result<(), Diagnostic> {
        let Some(value) = value else {
            let message = format!("`{key}` ({}) needs a value", input.label);
            return Err(Diagnostic::error("input.missing", message));
        };
        let value = input.typed(key, value)?;
        self.values.insert(key.to_owned(), value.clone());
        input.check_range(key, &value)?;
        input.check_option(key, &value)
    }

    /// The values, or a refusal with every problem.
    pub fn or_refuse(self) -> Result<Values, Error> {
        if self.problems.is_empty() {
            return Ok(self.values);
        }
        let findings = self.problems.into_iter().map(|(_, finding)| finding);
        Err(Error::refused(findings.collect()))
    }

    /// The problems, pointed at the JSON object that gave the values.
    pub fn problems_at(&self, given: &JsonLocation) -> impl Iterator<Item = Diagnostic> {
        self.problems
            .iter()
            .map(move |(key, finding)| problem_at(key, finding, given))
    }
}

/// The problem with a key, pointed at the JSON object that has it or lacks it.
pub fn problem_at(key: &str, finding: &Diagnostic, given: &JsonLocation) -> Diagnostic {
    let location = given.key(key);
    let finding = finding.clone().see("declared here", finding.place.clone());
    match finding.code.as_str() {
        "input.unknown" => location.mark_key(finding),
        _ if location.exists() => location.mark(finding),
        _ => given.mark(finding),
    }
}
