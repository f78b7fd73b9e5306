//! From sources to a project, with every finding on the way.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::handle::{Loaded, Project};
use super::{blueprint, fields, lint, templates};
use crate::diagnostic::{Diagnostic, Error, Findings, Result};
use crate::engine::framework::{
    self, Frameworks, LoadedFrameworks, PoolRolls, function_name, load_layouts,
};
use crate::engine::runtime::{Birth, Cache, Machine, PRIMITIVES, Primitive, Rulebook, Run};
use crate::engine::script::{Environment, Function, Observation, RuleFiles, Scripts};
use crate::engine::state::{Origin, Steps, Store, Table};
use crate::json::{Damage, JsonLocation};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};
use crate::value::Value;

/// Loads a project with other limits, or with functions of your own.
///
/// ```
/// use rulekeeper::{Loader, Sources, Value};
///
/// let project = Loader::new()
///     .function("moon_phase", 0, |_| Ok(Value::from("waxing")))
///     .load(&Sources::from_iter([("rules/sky.rhai", "const MOON = moon_phase();")]))?;
/// # Ok::<(), rulekeeper::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Loader {
    environment: Environment,
    primitives: Vec<&'static Primitive>,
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
        Self {
            environment: Environment::default(),
            primitives: Vec::new(),
        }
        .primitives(PRIMITIVES)
    }

    pub(crate) fn primitives(mut self, primitives: &'static [Primitive]) -> Self {
        self.environment
            .primitives
            .extend(primitives.iter().map(|primitive| {
                (
                    primitive.signature.name.to_owned(),
                    primitive.signature.parameters.len(),
                )
            }));
        self.primitives.extend(primitives);
        self
    }

    pub(crate) fn observing(mut self, observation: Observation) -> Self {
        self.environment.observation = observation;
        self
    }

    /// Sets the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.environment.limits = limits;
        self
    }

    /// Leaves every rule to Rhai's interpreter. Ledger functions are otherwise lowered to closures, which give the same
    /// results many times faster.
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
        match project.warnings() {
            findings if findings.iter().any(Diagnostic::is_error) => {
                Err(Error::invalid(findings.to_vec()))
            }
            _ => Ok(project),
        }
    }

    /// As much of the project as can be read. Its `warnings` hold the errors too, and with any of
    /// those it must only be looked at, not run.
    pub(crate) fn analyse(&self, sources: &Sources) -> Project {
        let limits = self.environment.limits.clone();
        let findings = &mut Findings::default();
        sources.check_names(findings);
        let LoadedFrameworks {
            frameworks,
            catalogues,
            incomplete,
            damage,
        } = framework::load(sources, &limits, findings);
        let paths = script_paths(&frameworks, &damage, sources, findings);
        let mut rule_files = RuleFiles::new();
        for (paths, framework) in paths.iter().zip(frameworks.values()) {
            for path in paths.iter().flatten() {
                rule_files
                    .entry(path.clone())
                    .or_default()
                    .extend(framework.actions.keys().map(|id| function_name(id)));
            }
        }
        let scripts = Scripts::load(sources, &rule_files, &self.environment, findings);
        let blueprints = frameworks.values().zip(&paths).map(|(framework, paths)| {
            let own: Vec<usize> = paths
                .iter()
                .flatten()
                .filter_map(|path| scripts.index_of(path))
                .collect();
            let is_read = own.len() == paths.len();
            blueprint::build(framework, own, is_read, &scripts, findings)
        });
        let blueprints = blueprints.collect();
        let templates = templates::load(sources, &limits, findings);
        let rules = Rulebook {
            frameworks,
            catalogues,
            blueprints,
            scripts,
            primitives: self
                .primitives
                .iter()
                .map(|primitive| primitive.signature)
                .collect(),
            templates,
            steps: Steps::default(),
            sources: sources.clone(),
            limits,
        };

        let layouts = load_layouts(sources, &rules.limits, findings);
        for (index, framework) in rules.frameworks.values().enumerate() {
            damage[&framework.id].filter(findings, |findings| {
                fields::check(&rules, index, &layouts, findings)
            });
        }
        let is_complete = !incomplete
            && rules
                .frameworks
                .values()
                .all(|framework| !framework.lacks_names);
        lint::check(&rules, is_complete, findings);
        let bodies: Vec<Run> = self
            .primitives
            .iter()
            .map(|primitive| primitive.run)
            .collect();
        let content = if findings.errors() == 0 {
            build_content(&rules, &bodies, findings)
        } else {
            Arc::default()
        };
        let findings = std::mem::take(findings).sorted();
        Project(Arc::new(Loaded {
            rules,
            bodies,
            content,
            findings,
            is_complete,
        }))
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("limits", &self.environment.limits)
            .finish_non_exhaustive()
    }
}

/// The paths of each framework's scripts; `None` for one that does not exist.
fn script_paths(
    frameworks: &Frameworks,
    damage: &BTreeMap<String, Arc<Damage>>,
    sources: &Sources,
    findings: &mut Findings,
) -> Vec<IndexSet<Option<String>>> {
    let mut resolve = |id: &String, (written, location): (&String, JsonLocation)| {
        let report =
            |finding| damage[id].filter(findings, |found| found.push(location.mark(finding)));
        sources
            .resolve(written, FileKind::Script)
            .map_err(report)
            .ok()
    };
    frameworks
        .iter()
        .map(|(id, framework)| {
            framework
                .scripts()
                .map(|script| resolve(id, script))
                .collect()
        })
        .collect()
}

fn build_content(rules: &Rulebook, bodies: &[Run], findings: &mut Findings) -> Arc<Table> {
    let (mut store, mut cache) = (Store::default(), Cache::default());
    for framework in rules.frameworks.values() {
        for (index, preset) in framework.content.iter().enumerate() {
            let birth = Birth {
                framework: framework.id.clone(),
                id: preset.id.clone(),
                inputs: preset.parameters.clone(),
                rolls: PoolRolls::new(),
            };
            match Machine::new(rules, bodies, &mut store, &mut cache, 0)
                .create(birth, Origin::Content)
            {
                Ok(element) => {
                    if let Some((record, name)) = store
                        .record_mut(element.index())
                        .zip(preset.name.as_deref())
                    {
                        record.name = name.into();
                    }
                }
                Err(error) => {
                    let place = framework
                        .location
                        .key("content")
                        .index(index)
                        .key("id")
                        .place();
                    findings.extend(
                        error.diagnostics().iter().map(|finding| {
                            finding.clone().see("making this preset", place.clone())
                        }),
                    );
                    // The same constructor would fail, or run away, for each of the others.
                    break;
                }
            }
        }
    }
    for index in 0..store.next_index() {
        let mut machine = Machine::new(rules, bodies, &mut store, &mut cache, 0);
        let element = machine.store.record(index).element.clone();
        if let Err(error) = machine.check_new_pools(&element) {
            let place = machine
                .framework_of(index)
                .preset(element.id())
                .and_then(|preset| preset.location.key("id").place());
            findings.extend(
                error
                    .into_diagnostics()
                    .into_iter()
                    .map(|finding| finding.see("making this preset", place.clone())),
            );
            break;
        }
    }
    store.into_content()
}
