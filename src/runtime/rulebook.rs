//! A project's rules, ready to run. Nothing in it changes after loading.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::signature::Signature;
use crate::diagnostic::Diagnostic;
use crate::framework::{Framework, Frameworks, unknown_framework};
use crate::limits::Limits;
use crate::script::{Definition, Scripts};
use crate::source::{FileKind, Sources};
use crate::state::Shape;
use crate::text::Template;

pub struct Rulebook {
    pub frameworks: Frameworks,
    /// One for each framework, in the same order.
    pub blueprints: Vec<Blueprint>,
    pub scripts: Scripts,
    /// The engine's own, then any extension's.
    pub primitives: Vec<Signature>,
    /// By path: the template, or its syntax error.
    pub templates: BTreeMap<String, Result<Template, Diagnostic>>,
    pub sources: Sources,
    pub limits: Limits,
}

/// A framework joined to its script. Functions are indices into that script's definitions.
#[derive(Default)]
pub struct Blueprint {
    pub shape: Arc<Shape>,
    /// Whether elements may have fields that the shape does not show.
    pub is_open: bool,
    pub script: Option<usize>,
    pub constructor: Option<usize>,
    pub actions: HashMap<String, usize>,
}

impl Rulebook {
    pub fn framework(&self, id: &str) -> Result<(usize, &Framework), Diagnostic> {
        let found = self.frameworks.get_full(id).map(|(index, _, framework)| (index, framework));
        found.ok_or_else(|| unknown_framework(id, self.frameworks.keys()))
    }

    pub fn template(&self, path: &str) -> Result<&Template, Diagnostic> {
        let found = match self.templates.get(path) {
            Some(found) => Some(found),
            None => self.templates.get(&self.sources.resolve(path, FileKind::Template)?),
        };
        let unreadable = || Diagnostic::error("file.encoding", format!("`{path}` cannot be read"));
        found.ok_or_else(unreadable)?.as_ref().map_err(Clone::clone)
    }

    pub fn definition(&self, framework: usize, function: usize) -> Option<&Definition> {
        self.scripts.outline(self.blueprints[framework].script?).definitions.get(function)
    }
}

impl Blueprint {
    /// The finding for a key that no element of this framework can have.
    pub fn check_field(&self, framework: &str, key: &str) -> Option<Diagnostic> {
        (!self.is_open && !self.shape.fields.contains_key(key)).then(|| self.shape.unknown_field(framework, key))
    }
}
