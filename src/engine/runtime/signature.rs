//! What can be known of a primitive without running it.

use std::borrow::Cow;

#[derive(Clone)]
pub struct Signature {
    /// Such as `list.add`.
    pub name: Cow<'static, str>,
    pub parameters: Cow<'static, [Parameter]>,
    /// Whether only a transaction may call it.
    pub is_impure: bool,
    /// The names of its parameters, with `, ` between them.
    pub parameter_names: Cow<'static, str>,
    pub description: Cow<'static, str>,
}

/// What an argument names, so that a literal one can be checked before anything runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    Subject,
    Key,
    /// A field that a value can be stored under.
    WrittenKey,
    List,
    Pool,
    Modifier,
    Framework,
    /// The inputs of the framework that an earlier argument names.
    Inputs,
    /// An element of the list that an earlier argument names, or its id.
    Entry,
    RowList,
    /// A column of the row list that an earlier argument names.
    Column,
    Action,
    Class,
    Catalogue,
    /// A key of the catalogue that an earlier argument names.
    CatalogueKey,
    /// A combat role that a field has.
    Role,
    /// A map with some of these keys. A text in its place, or under `type`, is a type of the
    /// modifier that an earlier argument names.
    Options(&'static [&'static str]),
    Notation,
    Template,
    /// An element or a map that gives a template its values.
    Supplier,
    Other,
}
