//! The values that fields hold and scripts exchange.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::diagnostic::Diagnostic;

/// Values by name, such as an element's inputs.
pub type Values = BTreeMap<String, Value>;

pub fn named<'a>(values: impl IntoIterator<Item = (&'a str, Value)>) -> Values {
    values
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// The opposite of `named`, for the methods that take pairs.
pub fn borrowed(values: &Values) -> impl Iterator<Item = (&str, Value)> {
    values
        .iter()
        .map(|(key, value)| (key.as_str(), value.clone()))
}

/// The parts of a text such as `fire, cold`.
pub fn comma_separated(text: &str) -> impl Iterator<Item = &str> {
    text.split(',')
        .map(str::trim)
        .filter(|part| !part.is_empty())
}

/// What somebody means who types a word such as `yes`.
pub fn typed_boolean(typed: &str) -> Option<bool> {
    match typed.to_lowercase().as_str() {
        "true" | "yes" | "y" => Some(true),
        "false" | "no" | "n" => Some(false),
        _ => None,
    }
}

/// The same for a number.
pub fn typed_number(typed: &str) -> Option<Value> {
    if let Ok(integer) = typed.parse() {
        return Some(Value::Integer(integer));
    }
    let number: f64 = typed.parse().ok()?;
    number.is_finite().then_some(Value::Number(number))
}

/// Values as they would be typed, each after a space.
pub fn as_typed(values: &Values) -> String {
    let typed = |value: &Value| {
        if value.to_string().contains(' ') {
            value.quoted()
        } else {
            value.to_string()
        }
    };
    values
        .iter()
        .map(|(key, value)| format!(" {key}={}", typed(value)))
        .collect()
}

/// A handle to an element: a character, a charm, a ship. Its world holds its fields.
#[derive(Clone)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "String", inline)
)]
pub struct Element(Arc<Identity>);

struct Identity {
    framework: String,
    id: String,
    index: usize,
}

impl Element {
    pub(crate) fn new(framework: &str, id: &str, index: usize) -> Self {
        Self(Arc::new(Identity {
            framework: framework.to_owned(),
            id: id.to_owned(),
            index,
        }))
    }

    /// Stands for the host or for a plugin, where an entry or a write is about no element.
    pub(crate) fn outside(name: &str) -> Self {
        Self::new("", name, usize::MAX)
    }

    /// The id of its framework.
    pub fn framework(&self) -> &str {
        &self.0.framework
    }

    /// Its id, which is unique within its framework.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// Quicker than `==`, and false for equal handles that were made apart.
    #[inline(always)]
    pub(crate) fn is_same_handle(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Its position in the store that made this handle.
    pub(crate) fn index(&self) -> usize {
        self.0.index
    }
}

/// A saved world writes an element as `framework/id`.
pub fn require_valid_id(id: &str) -> Result<(), Diagnostic> {
    if id.is_empty() || id.contains('/') {
        return Err(Diagnostic::error(
            "id.invalid",
            "an id is not empty and has no `/`",
        ));
    }
    Ok(())
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_handle(other)
            || (self.id() == other.id() && self.framework() == other.framework())
    }
}

impl Eq for Element {}

impl Hash for Element {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.framework(), self.id()).hash(hasher);
    }
}

/// It serialises as its id.
impl Serialize for Element {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id().serialize(serializer)
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.framework(), self.id())
    }
}

/// What a field holds. It is cheap to clone, and serialises as plain JSON, an element as its id.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing: `()` in a script, `null` in JSON.
    #[default]
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number that may have a fraction.
    Number(f64),
    /// A text.
    Text(Arc<str>),
    /// Values in order.
    List(Arc<Vec<Value>>),
    /// Values by name.
    Map(Arc<BTreeMap<String, Value>>),
    /// Another element.
    Element(Element),
}

impl Value {
    /// The truth value that this is.
    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Self::Boolean(boolean) => Some(boolean),
            _ => None,
        }
    }

    /// The whole number that this is; `3.0` counts as 3.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(integer) => Some(integer),
            Self::Number(number) => whole(number),
            _ => None,
        }
    }

    /// The number that this is, whole or not.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text that this is.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The element that this is.
    pub fn as_element(&self) -> Option<&Element> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }

    /// The items of the list that this is.
    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of the map that this is.
    pub fn as_map(&self) -> Option<&BTreeMap<String, Value>> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The elements in a list; none for any other value.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = &Element> + Clone {
        self.items().iter().filter_map(Self::as_element)
    }

    /// The items of a list; none for any other value.
    pub(crate) fn items(&self) -> &[Value] {
        self.as_list().unwrap_or_default()
    }

    /// The items of a list, or any other value as the only one.
    pub(crate) fn one_or_many(&self) -> &[Value] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// What a map has under a key.
    pub(crate) fn entry(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// The order of two numbers or of two texts.
    pub(crate) fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            _ => self.as_number()?.partial_cmp(&other.as_number()?),
        }
    }

    /// Equality in which 3 is `3.0`, and an element is its id.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Element(element), Self::Text(id)) | (Self::Text(id), Self::Element(element)) => {
                element.id() == &**id
            }
            _ => self == other || self.order(other) == Some(Ordering::Equal),
        }
    }

    /// A map with these entries.
    pub(crate) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        named(entries).into()
    }

    /// The type, in the words of a message.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Null => "nothing",
            Self::Boolean(_) => "true or false",
            Self::Integer(_) => "an integer",
            Self::Number(_) => "a number",
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Element(_) => "an element",
        }
    }

    /// Fails for what a saved world could not hold: an infinite number, or too deep a nesting.
    pub(crate) fn require_storable(&self, depth: usize) -> Result<(), Diagnostic> {
        let parts: Vec<&Self> = match self {
            Self::Number(number) if !number.is_finite() => {
                let message = format!("a field cannot hold the number {number}");
                return Err(Diagnostic::error("script.value", message));
            }
            Self::List(items) => items.iter().collect(),
            Self::Map(map) => map.values().collect(),
            _ => return Ok(()),
        };
        let Some(depth) = depth.checked_sub(1) else {
            let message = "this value is nested too deeply to be stored";
            return Err(Diagnostic::error("limit.nesting", message));
        };
        parts
            .iter()
            .try_for_each(|part| part.require_storable(depth))
    }

    /// As in JSON, so that a message tells `"3"` from 3.
    pub(crate) fn quoted(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// The integer that a float is exactly. Past 2^53 a float no longer tells neighbours apart.
pub fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 2f64.powi(53)).then_some(number as i64)
}

/// A text or an element's id as it is, anything else as JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Element(element) => f.write_str(element.id()),
            other => f.write_str(&other.quoted()),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from! {
    bool => Boolean, i32 => Integer, i64 => Integer, f64 => Number, &str => Text, String => Text,
    Vec<Value> => List, BTreeMap<String, Value> => Map, Element => Element,
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(Arc::new(items.into_iter().map(Into::into).collect()))
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(boolean) => boolean.into(),
            Json::Number(number) => match number.as_i64() {
                Some(integer) => integer.into(),
                None => number.as_f64().map_or(Self::Null, Self::Number),
            },
            Json::String(text) => text.into(),
            Json::Array(items) => items.into_iter().map(Self::from).collect::<Vec<_>>().into(),
            Json::Object(map) => map
                .into_iter()
                .map(|(k, v)| (k, v.into()))
                .collect::<Values>()
                .into(),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Boolean(boolean) => boolean.serialize(serializer),
            Self::Integer(integer) => integer.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Map(map) => map.serialize(serializer),
            Self::Element(element) => element.id().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(deserializer).map(Self::from)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Value {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        true.into()
    }
}

/// A map in the order of insertion, for names that are looked up while rules run.
pub type NameMap<T> = indexmap::IndexMap<String, T, foldhash::fast::RandomState>;
