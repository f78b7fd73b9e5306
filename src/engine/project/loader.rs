//! From sources to a project, with every finding on the way.

use std::fmt;
use std::sync::Arc;

use super::blame::Blame;
use super::loaded::{Extension, Loaded, Project};
use super::script_paths::ScriptPaths;
use super::signature_file::SignatureFile;
use super::{
    blueprint, fields, frames, lint, lint_events, lint_inherited, newcomers, presets, templates,
    unused,
};
use crate::diagnostic::{Diagnostic, Error, Findings, Result};
use crate::engine::framework::{self, Framework, Increment, Scope, load_layouts};
use crate::engine::runtime::{Primitive, Rulebook, Runtime, built_in_primitives};
use crate::engine::script::{Environment, Function, Scripts};
use crate::engine::state::SharedSteps;
use crate::json::JsonLocation;
use crate::layers::Manifest;
use crate::limits::Limits;
use crate::source::Sources;
use crate::value::Value;

/// Loads a project with other limits, or with functions and plugins of your own.
///
/// ```
/// use rulekeeper::{Loader, Sources, Value};
///
/// let project = Loader::new()
///     .function("moon_phase", 0, |_| Ok(Value::from("waxing")))
///     .load(&Sources::from_iter([("rules/sky.rhai", "const MOON = moon_phase();")]))?;
/// # Ok::<(), rulekeeper::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Loader {
    environment: Environment,
    pub(in crate::engine) extensions: Vec<Extension>,
}

impl Project {
    /// Loads a project with the default limits. The error holds every finding.
    pub fn load(sources: &Sources) -> Result<Self> {
        Loader::new().load(sources)
    }
}

impl Loader {
    /// A loader with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts and times the calls of each rule, for [`Project::profile`]. That reads the clock.
    pub fn count_calls(mut self, counts: bool) -> Self {
        self.environment.observation.calls = counts;
        self
    }

    /// Counts the calls and the lines that run, for [`Project::coverage`]. Nothing is lowered then.
    #[cfg(feature = "coverage")]
    pub fn count_lines(mut self, counts: bool) -> Self {
        self.environment.observation.lines = counts;
        self.environment.observation.calls |= counts;
        self
    }

    /// Sets the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.environment.limits = limits;
        self
    }

    /// Leaves every rule to Rhai's interpreter. Ledger functions are otherwise lowered to closures,
    /// which give the same results many times faster.
    pub fn interpret(mut self, only_interprets: bool) -> Self {
        self.environment.only_interprets = only_interprets;
        self
    }

    /// Lets scripts call `name` with `arity` arguments. An `Err` becomes an error at the call.
    ///
    /// Ledger fields are cached and constructors run again on loading, so a function that they
    /// call must always give the same result for the same arguments.
    pub fn function(
        mut self,
        name: &str,
        arity: usize,
        body: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        self.environment
            .functions
            .push(Function::new(name, arity, body));
        self
    }

    /// Receives what scripts `print` or `debug`, which otherwise goes nowhere.
    pub fn on_print(mut self, printer: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.environment.printer = Some(Arc::new(printer));
        self
    }

    /// Loads and checks a project. The error holds every finding, warnings included.
    pub fn load(&self, sources: &Sources) -> Result<Project> {
        let project = self.analyse(sources);
        let mut findings = Findings::default();
        findings.extend(project.plugin_findings());
        if findings.errors() == 0 && project.0.can_run {
            return Ok(project);
        }
        let mut all = project.warnings().to_vec();
        all.extend(findings.sorted());
        Err(Error::invalid(all))
    }

    /// As much of a project as can be read, for a checker or an editor. Its
    /// [`warnings`](Project::warnings) hold the errors too, and while there are any, no element can
    /// be made in it. What plugins find wrong is left to [`Suite::check`](crate::Suite::check).
    pub fn analyse(&self, sources: &Sources) -> Project {
        let (mut loaded, increments) = self.load_first(usize::MAX, sources);
        let load_part = |increments, height| {
            let part = sources.only(|path, _| sources.first_height(path) <= height);
            self.load_first(increments, &part).0.findings
        };
        let blame = Blame::new(&increments, |path| sources.first_height(path), &load_part);
        loaded.findings = blame.place_all(loaded.findings);
        Project::of(loaded)
    }

    /// Loads a project with only so many increments to its frameworks, and gives all of them.
    fn load_first(&self, most_increments: usize, sources: &Sources) -> (Loaded, Vec<Increment>) {
        let limits = &self.environment.limits;
        let mut findings = Findings::default();
        let sources = &sources.without_repeated_paths(&mut findings);
        let name = Manifest::of_loaded(sources, &mut findings)
            .unwrap_or_default()
            .name;
        let scope = Scope {
            project_name: &name,
            most_increments,
        };
        sources.check_names(&mut findings);
        let (primitives, absent_plugins) = self.primitives(sources, &mut findings);
        let declared = framework::load(sources, limits, scope, &mut findings);
        let (mut frameworks, damage) = (declared.frameworks, declared.damage);
        let paths = ScriptPaths::of(&frameworks, &damage, sources, &mut findings);
        let environment = self.environment_with(&primitives);
        let rule_files = paths.rule_files(&frameworks, sources);
        let scripts = Scripts::load(sources, &rule_files, &environment, &mut findings);
        let mut blueprints = Vec::new();
        for (index, framework) in frameworks.values().enumerate() {
            blueprints.push(blueprint::build(
                framework,
                paths.parsed(index, &scripts),
                &scripts,
                &mut findings,
            ));
        }
        newcomers::reduce_migrations(&mut frameworks, &blueprints);
        let handlers = frameworks.values().flat_map(Framework::handlers);
        let rules = Rulebook {
            handled_events: handlers.map(|handler| handler.event.clone()).collect(),
            blueprints,
            frameworks,
            catalogues: declared.catalogues,
            scripts,
            primitives: primitives
                .iter()
                .map(|known| known.signature.clone())
                .collect(),
            plugins: self
                .extensions
                .iter()
                .map(|plugin| plugin.info.clone())
                .collect(),
            templates: templates::load(sources, limits, &mut findings),
            steps: SharedSteps::default(),
            sources: sources.clone(),
            limits: limits.clone(),
        };

        let layout_files = load_layouts(sources, limits, &mut findings);
        let mut layouts = Vec::new();
        for (index, framework) in rules.frameworks.values().enumerate() {
            damage[&framework.id].filter(&mut findings, |findings| {
                fields::check(&rules, index, findings);
                layouts.push(frames::layouts_of(&rules, index, &layout_files, findings));
            });
        }
        let lacks_names = rules
            .frameworks
            .values()
            .any(|framework| framework.lacks_names);
        let is_complete = !declared.incomplete && !lacks_names;
        let is_called = |path: &str| {
            self.extensions
                .iter()
                .any(|plugin| plugin.hooks.calls(path))
        };
        lint::check(&rules, is_complete, is_called, &mut findings);
        if is_complete {
            lint_inherited::check(&rules, &mut findings);
            // A script that cannot be read may emit any event.
            if findings.errors() == 0 {
                lint_events::check(&rules, &mut findings);
            }
            unused::check_requirements(&rules, &mut findings);
        }

        let guards = self.extensions.iter().map(|plugin| plugin.guard.clone());
        let runtime = Runtime::new(rules, &primitives, guards.collect());
        let mut content = Arc::default();
        if findings.errors() == 0 {
            let data = self.extensions.iter().map(|plugin| plugin.hooks.new_data());
            content = presets::build(&runtime, data.collect(), &mut findings);
        }
        let loaded = Loaded {
            name,
            runtime,
            environment,
            content,
            layouts,
            extensions: self.extensions.clone(),
            absent_plugins,
            can_run: findings.errors() == 0,
            findings: findings.sorted(),
            is_complete,
        };
        (loaded, declared.increments)
    }

    /// The engine's primitives, those of the plugins, and stand-ins for the plugins that only a
    /// file tells of. It gives those files too.
    fn primitives(
        &self,
        sources: &Sources,
        findings: &mut Findings,
    ) -> (Vec<Primitive>, Vec<SignatureFile>) {
        let mut primitives = built_in_primitives();
        let present: Vec<SignatureFile> =
            self.extensions.iter().map(Extension::signatures).collect();
        for (extension, signatures) in self.extensions.iter().zip(&present) {
            let problems = signatures.problems(&primitives, &JsonLocation::default());
            if problems.is_empty() {
                primitives.extend(extension.primitives.iter().cloned());
            }
            findings.extend(problems);
        }
        let mut absent = Vec::new();
        for (file, root) in SignatureFile::read_all(sources, &self.environment.limits, findings) {
            if let Some(actual) = present.iter().find(|actual| actual.plugin == file.plugin) {
                if *actual != file {
                    findings.push(outdated(&file, &root));
                }
                continue;
            }
            let problems = file.problems(&primitives, &root);
            if problems.is_empty() {
                primitives.extend(file.stand_ins());
                absent.push(file);
            }
            findings.extend(problems);
        }
        (primitives, absent)
    }

    fn environment_with(&self, primitives: &[Primitive]) -> Environment {
        let signatures = primitives.iter().map(|primitive| &primitive.signature);
        let names = signatures.map(|known| (known.name.to_string(), known.parameters.len()));
        Environment {
            primitives: names.collect(),
            ..self.environment.clone()
        }
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("limits", &self.environment.limits)
            .finish_non_exhaustive()
    }
}

fn outdated(file: &SignatureFile, root: &JsonLocation) -> Diagnostic {
    let message = format!(
        "the plugin `{}` no longer has these signatures",
        file.plugin
    );
    let finding = root.key("plugin").warning("plugin.outdated", message);
    finding.hint("let the program that has the plugin write this file again")
}
