//! A project's rules, ready to run. Nothing in it changes after loading, except for what it
//! remembers to save work.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use super::rule::{Overridden, Rule};
use super::signature::Signature;
use super::state::PluginData;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{
    Catalogue, Catalogues, Framework, Frameworks, Migration, unknown_framework,
};
use crate::engine::script::{Definition, Host, Lowered, LoweredHost, Obstacle, Role, Scripts};
use crate::engine::state::{Shape, SharedSteps, Store};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};
use crate::text::Template;
use crate::value::{Element, Value, Values};

pub struct Rulebook {
    pub frameworks: Frameworks,
    pub catalogues: Catalogues,
    /// One for each framework, in the same order.
    pub blueprints: Vec<Blueprint>,
    pub scripts: Scripts,
    /// The engine's own, then those of the plugins.
    pub primitives: Vec<Signature>,
    pub plugins: Vec<PluginInfo>,
    /// By path: the template, or its syntax error.
    pub templates: BTreeMap<String, Result<Template, Diagnostic>>,
    pub steps: SharedSteps,
    /// The events that any handler is for.
    pub handled_events: foldhash::HashSet<String>,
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
    /// For each of those: the position of the extension that names it.
    pub extensions: Vec<Option<usize>>,
    /// Whether all could.
    pub is_read: bool,
    pub constructor: Option<Rule>,
    pub actions: HashMap<String, Rule>,
    /// By the name of their function.
    pub handlers: HashMap<String, Rule>,
    pub invariants: Vec<Rule>,
    /// What derives each `FieldKind::Derived`.
    pub ledgers: Vec<Ledger>,
    pub overridden: Overridden,
}

/// Gives what a plugin calls an element of a framework with these inputs.
type Namer = dyn Fn(&PluginData, &str, &Values) -> Option<String> + Send + Sync;

/// What readers and writers need to know of a plugin.
#[derive(Clone)]
pub struct PluginInfo {
    pub name: String,
    pub element_name: Arc<Namer>,
    pub lends_data_to_constructors: bool,
}

pub struct Ledger {
    pub rule: Rule,
    /// For a field of a family: the key that the function gets.
    pub key: Option<Value>,
    /// Whether it gets the field's stored value.
    pub takes_current: bool,
    /// Whether it or a function that it overrides does.
    pub may_read_stored: bool,
    /// Made at its first call, so that a large project loads no slower.
    pub(super) lowered: OnceLock<Result<Lowered, Obstacle>>,
}

impl Ledger {
    pub fn new(rule: Rule, definition: &Definition, key: Option<Value>) -> Self {
        let takes_current = key.is_none() && definition.parameters.len() == 2;
        Self {
            rule,
            takes_current,
            may_read_stored: takes_current,
            key,
            lowered: OnceLock::new(),
        }
    }
}

impl Rulebook {
    pub fn framework(&self, id: &str) -> Result<(usize, &Framework), Diagnostic> {
        match self.frameworks.get_full(id) {
            Some((index, _, framework)) => Ok((index, framework)),
            None => Err(unknown_framework(id, &self.frameworks)),
        }
    }

    /// The framework of the element at an index.
    pub fn framework_of(&self, store: &Store, element: usize) -> &Framework {
        &self.frameworks[store.record(element).framework]
    }

    /// The index of a living element, and its framework.
    pub fn open(
        &self,
        store: &Store,
        element: &Element,
    ) -> Result<(usize, &Framework), Diagnostic> {
        let record = store.living(element)?;
        Ok((record.element.index(), &self.frameworks[record.framework]))
    }

    pub fn plugin_index(&self, name: &str) -> Option<usize> {
        self.plugins.iter().position(|plugin| plugin.name == name)
    }

    pub fn catalogue(&self, id: &str) -> Result<(usize, &Catalogue), Diagnostic> {
        if let Some((index, _, catalogue)) = self.catalogues.get_full(id) {
            return Ok((index, catalogue));
        }
        let message = format!("there is no catalogue `{id}`");
        Err(Diagnostic::error("reference.catalogue", message).suggest(id, self.catalogues.keys()))
    }

    /// A function that a framework's JSON names, or the one that overrides it.
    pub fn helper(
        &self,
        framework: usize,
        name: &str,
        parameters: &[&str],
    ) -> Result<Rule, Diagnostic> {
        let blueprint = &self.blueprints[framework];
        let rule = self.helper_among(
            &blueprint.scripts,
            &self.frameworks[framework].id,
            name,
            parameters,
        )?;
        Ok(blueprint.overridden.topmost(rule))
    }

    /// A migration's function. It is in a script of the migration's own file, since each extension
    /// counts its versions for itself.
    pub fn migration_function(
        &self,
        framework: usize,
        migration: &Migration,
        name: &str,
    ) -> Result<Rule, Diagnostic> {
        let blueprint = &self.blueprints[framework];
        let framework = &self.frameworks[framework];
        let extension = framework.extension_with(&migration.location);
        let scripts = blueprint.scripts.iter().zip(&blueprint.extensions);
        let scripts = scripts.filter(|(_, named_by)| **named_by == extension);
        let scripts: Vec<usize> = scripts.map(|(script, _)| *script).collect();
        let owner = extension.map_or(&framework.id, |position| {
            &framework.extensions[position].layer
        });
        self.helper_among(&scripts, owner, name, &["old"])
    }

    fn helper_among(
        &self,
        scripts: &[usize],
        owner: &str,
        name: &str,
        parameters: &[&str],
    ) -> Result<Rule, Diagnostic> {
        let helpers = || with_role(&self.scripts, scripts, Role::Helper);
        let found = helpers().find(|(_, function)| {
            function.name == name && function.parameters.len() == parameters.len()
        });
        found.map(|(rule, _)| rule).ok_or_else(|| {
            let message = format!(
                "no script of `{owner}` has `fn {name}({})`",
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

    pub fn definition(&self, rule: Rule) -> &Definition {
        &self.scripts.outline(rule.script).definitions[rule.function]
    }

    /// As many of some arguments as a function takes.
    pub fn arguments_taken<'v>(&self, rule: Rule, arguments: &'v [Value]) -> &'v [Value] {
        let taken = self.definition(rule).parameters.len();
        &arguments[..taken.min(arguments.len())]
    }

    /// Calls a function for its result.
    pub fn evaluate(&self, host: &mut impl Host, rule: Rule, arguments: &[Value]) -> Result<Value> {
        self.scripts
            .evaluate(host, rule.script, rule.function, arguments)
    }

    /// The same for a constructor or an invariant, which is tried as lowered code first.
    pub fn evaluate_pure(
        &self,
        host: &mut impl LoweredHost,
        rule: Rule,
        arguments: &[Value],
    ) -> Result<Value> {
        self.run_pure(host, rule, arguments, |host| {
            self.scripts
                .interpret(host, rule.script, rule.function, arguments)
        })
    }

    /// The same for a check, whose result does not count.
    pub fn execute_pure(
        &self,
        host: &mut impl LoweredHost,
        rule: Rule,
        arguments: &[Value],
    ) -> Result<()> {
        let interpret = |host: &mut dyn Host| {
            self.scripts
                .interpret_for_effect(host, rule.script, rule.function, arguments)
        };
        self.run_pure(host, rule, arguments, |host| {
            interpret(host).map(|()| Value::Null)
        })
        .map(drop)
    }

    /// There is nothing to take back if lowered code gives up.
    fn run_pure(
        &self,
        host: &mut impl LoweredHost,
        rule: Rule,
        arguments: &[Value],
        interpret: impl FnOnce(&mut dyn Host) -> Result<Value>,
    ) -> Result<Value> {
        self.scripts
            .measured(host, rule.script, rule.function, |host| {
                let spent = host.meter().spent();
                self.scripts
                    .run_lowered(host, rule.script, rule.function, arguments)
                    .unwrap_or_else(|| {
                        host.meter().go_back_to(spent);
                        interpret(host)
                    })
            })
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
            .map(move |(function, definition)| (Rule { script, function }, definition))
    };
    own.iter()
        .flat_map(definitions)
        .filter(move |(_, function)| function.role == role)
}

impl Blueprint {
    /// The finding for a key that no element of this framework can have.
    pub fn check_field(&self, framework: &str, key: &str) -> Option<Diagnostic> {
        (!self.may_have(key)).then(|| self.shape.unknown_field(framework, key))
    }

    pub fn may_have(&self, key: &str) -> bool {
        self.is_open || self.shape.fields.contains_key(key)
    }
}
