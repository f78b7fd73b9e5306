//! Which fields an element has. A field's position is its slot.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::diagnostic::Diagnostic;
use crate::value::NameMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// An input, or a value that the constructor returns.
    Stored,
    /// Given by the ledger function with this index in the framework's blueprint.
    Derived(usize),
    /// The framework's modifier with this index.
    Modifier(usize),
    /// The framework's list with this index.
    List(usize),
    /// The framework's `granted` or `picked` list with this index.
    Granted(usize),
    /// The steps of the build.
    Levels,
    /// Whose row it is.
    Owner,
}

impl FieldKind {
    /// Whether reading it needs no evaluation.
    pub fn is_stored(self) -> bool {
        matches!(self, Self::Stored | Self::List(_) | Self::Owner)
    }

    /// Whether a rule can store a value under it.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Stored | Self::Derived(_))
    }

    pub fn can_be_pinned(self) -> bool {
        matches!(self, Self::Derived(_) | Self::Modifier(_))
    }

    pub fn require_value(self, key: &str) -> Result<(), Diagnostic> {
        let (noun, how) = match self {
            Self::Stored | Self::Derived(_) => return Ok(()),
            Self::Modifier(_) => ("a modifier", "`effect.add` and list entries"),
            Self::List(_) => ("a list", "`list.add` and `list.remove`"),
            Self::Granted(_) => ("a derived list", "levels, grants and picks"),
            Self::Levels => (
                "the list of levels",
                "`level.add`, `level.set` and `level.cut`",
            ),
            Self::Owner => ("whose row it is", "`row.add` and `row.remove`"),
        };
        let finding = Diagnostic::error(
            "field.kind",
            format!("`{key}` is {noun}, so no value can be given for it"),
        );
        Err(finding.hint(format!("only {how} change it")))
    }
}

/// The inputs come first, so an input's index is its slot. Elements of a framework share one
/// shape, unless a constructor returns keys that its text does not show.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub fields: NameMap<FieldKind>,
}

/// A key that is looked up again and again. It remembers its last slot, where it is nearly always found again.
pub struct FieldName {
    key: String,
    last_slot: AtomicUsize,
}

impl FieldName {
    pub fn new(key: &str) -> Self {
        Self {
            key: key.to_owned(),
            last_slot: AtomicUsize::new(0),
        }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    #[inline]
    pub fn find_in(&self, shape: &Shape) -> Option<(usize, FieldKind)> {
        let slot = self.last_slot.load(Relaxed);
        if let Some((key, kind)) = shape.fields.get_index(slot)
            && *key == self.key
        {
            return Some((slot, *kind));
        }
        let (slot, _, kind) = shape.fields.get_full(&self.key)?;
        self.last_slot.store(slot, Relaxed);
        Some((slot, *kind))
    }
}

impl Shape {
    pub fn unknown_field(&self, framework: &str, key: &str) -> Diagnostic {
        let finding = Diagnostic::error(
            "reference.field",
            format!("`{framework}` has no field `{key}`"),
        );
        finding.suggest(key, self.fields.keys())
    }
}
