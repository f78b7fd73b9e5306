//! Which fields an element has. A field's position is its slot.

use std::sync::atomic::AtomicU64;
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

/// A key in one project's lowered code. Where it names a stored field, it remembers the slot for the
/// framework that it was last used with.
pub struct FieldName {
    key: String,
    /// The framework's index in the upper half, and the slot in the lower.
    last_found: AtomicU64,
}

impl FieldName {
    pub fn new(key: &str) -> Self {
        Self {
            key: key.to_owned(),
            last_found: AtomicU64::new(u64::MAX),
        }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    #[inline(always)]
    pub fn known_slot(&self, framework: usize) -> Option<usize> {
        let found = self.last_found.load(Relaxed);
        (found >> 32 == framework as u64).then_some(found as u32 as usize)
    }

    /// `shared` is the shape with which all elements of the framework begin.
    pub fn learn(&self, framework: usize, shared: &Shape) {
        if let Some((slot, _, FieldKind::Stored)) = shared.fields.get_full(&self.key) {
            self.last_found
                .store((framework as u64) << 32 | slot as u64, Relaxed);
        }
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
