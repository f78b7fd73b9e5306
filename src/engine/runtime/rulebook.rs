//! A project's rules, ready to run. Nothing in it changes after loading, but for what it remembers to save work.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use super::fixed::Fixed;
use super::signature::Signature;
use crate::diagnostic::Diagnostic;
use crate::engine::framework::{Catalogue, Catalogues, Framework, Frameworks, unknown_framework};
use crate::engine::script::{Definition, Lowered, Obstacle, Role, Scripts};
use crate::engine::state::{Shape, Steps, Store};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};
use crate::text::Template;
use crate::value::Value;

pub struct Rulebook {
    pub frameworks: Frameworks,
    pub catalogues: Catalogues,
    /// One for each framework, in the same order.
    pub blueprints: Vec<Blueprint>,
    pub scripts: Scripts,
    /// The engine's own, then any extension's.
    pub primitives: Vec<Signature>,
    /// By path: the template, or its syntax error.
    pub templates: BTreeMap<String, Result<Template, Diagnostic>>,
    pub steps: Steps,
    pub sources: Sources,
    pub limits: Limits,
}

/// A framework joined to its scripts.
#[derive(Default)]
pub struct Blueprint {
    pub shape: Arc<Shape>,
    /// Whether elements may have fields that the shape does not show.
    pub is_open: bool,
    /// Those that could be parsed.
    pub scripts: Vec<usize>,
    /// Whether all could.
    pub is_read: bool,
    pub constructor: Option<Rule>,
    pub actions: HashMap<String, Rule>,
    pub invariants: Vec<Rule>,
    /// What derives each `FieldKind::Derived`.
    pub ledgers: Vec<Ledger>,
}

/// A script's index, and the index of one of its definitions.
pub type Rule = (usize, usize);

pub struct Ledger {
    pub rule: Rule,
    /// For a field of a family: the key that the function gets.
    pub key: Option<Value>,
    /// Whether it gets the field's stored value.
    pub takes_current: bool,
    /// Made at its first call, so that a large project loads no slower.
    lowered: OnceLock<Result<Lowered, Obstacle>>,
}

impl Ledger {
    pub fn new(rule: Rule, definition: &Definition, key: Option<Value>) -> Self {
        Self {
            rule,
            takes_current: key.is_none() && definition.parameters.len() == 2,
            key,
            lowered: OnceLock::new(),
        }
    }

    /// Only the store's content matters.
    #[inline(always)]
    pub fn lowered(
        &self,
        rules: &Rulebook,
        framework: usize,
        store: &Store,
    ) -> &Result<Lowered, Obstacle> {
        self.lowered.get_or_init(|| {
            let (catalogues, shape) = (&rules.catalogues, &rules.blueprints[framework].shape);
            let fixed = Fixed {
                catalogues,
                framework: &rules.frameworks[framework],
                shape,
                store,
            };
            rules
                .scripts
                .lower(self.rule.0, self.rule.1, self.key.as_ref(), &fixed)
        })
    }
}

impl Rulebook {
    pub fn framework(&self, id: &str) -> Result<(usize, &Framework), Diagnostic> {
        let found = self
            .frameworks
            .get_full(id)
            .map(|(index, _, framework)| (index, framework));
        found.ok_or_else(|| unknown_framework(id, &self.frameworks))
    }

    pub fn catalogue(&self, id: &str) -> Result<(usize, &Catalogue), Diagnostic> {
        let found = self
            .catalogues
            .get_full(id)
            .map(|(index, _, catalogue)| (index, catalogue));
        found.ok_or_else(|| {
            Diagnostic::error(
                "reference.catalogue",
                format!("there is no catalogue `{id}`"),
            )
            .suggest(id, self.catalogues.keys())
        })
    }

    /// A function that a framework's JSON names.
    pub fn helper(
        &self,
        framework: usize,
        name: &str,
        parameters: &[&str],
    ) -> Result<Rule, Diagnostic> {
        let helpers = || {
            with_role(
                &self.scripts,
                &self.blueprints[framework].scripts,
                Role::Helper,
            )
        };
        let found = helpers().find(|(_, function)| {
            function.name == name && function.parameters.len() == parameters.len()
        });
        found.map(|(rule, _)| rule).ok_or_else(|| {
            let message = format!(
                "no script of `{}` has `fn {name}({})`",
                self.frameworks[framework].id,
                parameters.join(", ")
            );
            Diagnostic::error("reference.function", message)
                .suggest(name, helpers().map(|(_, function)| &function.name))
        })
    }

    pub fn template(&self, path: &str) -> Result<&Template, Diagnostic> {
        let found = match self.templates.get(path) {
            Some(found) => Some(found),
            None => self
                .templates
                .get(&self.sources.resolve(path, FileKind::Template)?),
        };
        let unreadable = || Diagnostic::error("file.encoding", format!("`{path}` cannot be read"));
        found.ok_or_else(unreadable)?.as_ref().map_err(Clone::clone)
    }

    pub fn definition(&self, (script, function): Rule) -> &Definition {
        &self.scripts.outline(script).definitions[function]
    }
}

/// The functions of some scripts that have a role.
pub fn with_role<'a>(
    scripts: &'a Scripts,
    own: &'a [usize],
    role: Role,
) -> impl Iterator<Item = (Rule, &'a Definition)> {
    let definitions = move |&script: &usize| {
        scripts
            .outline(script)
            .definitions
            .iter()
            .enumerate()
            .map(move |(index, function)| ((script, index), function))
    };
    own.iter()
        .flat_map(definitions)
        .filter(move |(_, function)| function.role == role)
}

impl Blueprint {
    /// The finding for a key that no element of this framework can have.
    pub fn check_field(&self, framework: &str, key: &str) -> Option<Diagnostic> {
        (!self.is_open && !self.shape.fields.contains_key(key))
            .then(|| self.shape.unknown_field(framework, key))
    }
}
