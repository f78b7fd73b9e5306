//! A project's scripts: loaded once, then called from any thread.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use rhai::{
    Caches, Dynamic, Engine, EvalAltResult, EvalContext, GlobalRuntimeState, Module, Scope,
};

use super::bindings::{Bindings, Constants, register_variables};
use super::compile::{RuleFiles, Unit, compile};
use super::convert::{Converter, to_dynamic};
use super::engine::{self, Environment, Vocabulary};
use super::failure::{Files, run_error};
use super::host::{Host, lend};
use super::link::{Modules, link};
use super::loading::Loading;
use super::lower::{Facts, Library, Lowered, Obstacle, lower};
use super::meter::Meter;
use super::names;
use super::observe::{Hits, Tally};
use super::outline::{Outline, Role};
use super::resolve::check_references;
use crate::diagnostic::{Diagnostic, Findings, Result, SourceFile};
use crate::source::{FileKind, Sources};
use crate::value::Value;

/// What one rule may need of the stack. Unoptimised frames are several times larger.
const STACK_PER_RULE: usize = if cfg!(debug_assertions) {
    8 << 20
} else {
    1 << 20
};
const STACK_FOR_LOADING: usize = 32 * STACK_PER_RULE;

pub struct Scripts {
    engine: Engine,
    bindings: Bindings,
    scripts: IndexMap<String, Script>,
    imported: HashSet<String>,
    /// By path, if lines are counted.
    hits: BTreeMap<String, Arc<Hits>>,
    counts_calls: bool,
    /// `None` if nothing is to be lowered.
    library: Option<Library>,
}

struct Script {
    file: Arc<SourceFile>,
    outline: Outline,
    /// `None` if the file, or one that it imports, has a mistake.
    module: Option<Arc<Module>>,
    /// The name that each definition is called by.
    entry_points: Vec<String>,
    /// One for each definition, if calls are counted.
    tallies: Vec<Tally>,
    /// Idle frames. Their caches are what makes a second call fast.
    frames: Mutex<Vec<(GlobalRuntimeState, Caches)>>,
}

impl Scripts {
    pub fn load(
        sources: &Sources,
        rule_files: &RuleFiles,
        environment: &Environment,
        findings: &mut Findings,
    ) -> Self {
        stacker::maybe_grow(STACK_FOR_LOADING, 2 * STACK_FOR_LOADING, || {
            Self::load_here(sources, rule_files, environment, findings)
        })
    }

    fn load_here(
        sources: &Sources,
        rule_files: &RuleFiles,
        environment: &Environment,
        findings: &mut Findings,
    ) -> Self {
        let limits = Arc::new(environment.limits.clone());
        let files = sources.read(FileKind::Script, &limits, findings);
        let by_path = files
            .iter()
            .map(|file| (file.path.clone(), file.clone()))
            .collect();
        let mut engine = engine::build(&limits, environment.printer.clone());
        let bindings = Bindings {
            files: Arc::new(Files(by_path)),
            limits,
        };
        bindings.register_functions(&mut engine, environment);

        let vocabulary = Vocabulary::of(&engine, environment);
        let compiled = files.iter().enumerate().map(|(number, file)| {
            let compile = || {
                compile(
                    file,
                    number,
                    rule_files.get(&file.path),
                    &vocabulary,
                    &bindings.limits,
                )
            };
            catch_unwind(AssertUnwindSafe(compile))
                .unwrap_or_else(|panic| Err(internal(&*panic).at(file.place(0..0))))
        });
        let units: Vec<Unit> = compiled.filter_map(|unit| findings.keep(unit)).collect();
        let links = link(&units, sources, findings);
        let mut unresolved = Findings::default();
        check_references(&units, &links.imports, &vocabulary, &mut unresolved);
        let unresolved = unresolved.sorted();

        let constants = Arc::new(Constants::new());
        let imported = links.targets.values().cloned().collect();
        let modules = Modules::new(links.targets);
        bindings.register_fields(&mut engine, &units);
        register_variables(&mut engine, &units, constants.clone());
        engine.set_module_resolver(modules.clone());
        let counted = units.iter().filter(|_| environment.observation.lines);
        let hits: BTreeMap<_, _> = counted
            .map(|unit| {
                (
                    unit.file.path.clone(),
                    Arc::new(Hits::new(&unit.facts.probes)),
                )
            })
            .collect();
        #[cfg(feature = "coverage")]
        if environment.observation.lines {
            super::observe::count_lines(&mut engine, hits.clone());
        }
        let mut loaded = Self {
            engine,
            bindings,
            scripts: IndexMap::new(),
            imported,
            hits,
            counts_calls: environment.observation.calls,
            library: None,
        };

        let mut values = HashMap::new();
        for unit in links.order {
            let path = unit.file.path.as_str();
            let has_mistake = unresolved.iter().any(|finding| {
                finding
                    .place
                    .as_ref()
                    .is_some_and(|place| place.file() == path)
            });
            let imports_ran = links.imports[path]
                .values()
                .flatten()
                .all(|imported| modules.get(&imported.file.path).is_some());
            if imports_ran && !has_mistake {
                match loaded.run_top_level(unit, &mut values) {
                    Ok(module) => modules.add(path, module),
                    Err(error) => {
                        findings.extend(error.or_at(&unit.file.place(0..0)).into_diagnostics())
                    }
                }
            }
        }
        findings.extend(unresolved);
        constants.get_or_init(|| values);
        let lowers = !environment.only_interprets && !environment.observation.lines;
        loaded.library =
            lowers.then(|| Library::new(&units, &links.imports, &modules, environment));
        loaded.scripts = units
            .into_iter()
            .map(|unit| {
                (
                    unit.file.path.clone(),
                    Script::new(unit, &modules, environment),
                )
            })
            .collect();
        loaded
    }

    fn run_top_level(
        &self,
        unit: &Unit,
        constants: &mut HashMap<String, Dynamic>,
    ) -> Result<Module> {
        let mut host = Loading(Meter::new(&self.bindings.limits));
        let module = self.guarded(&mut host, &unit.file.path, || {
            Module::eval_ast_as_new(Scope::new(), &unit.ast, &self.engine)
        })?;
        if let Some((name, _)) = module
            .iter_var()
            .find(|(_, value)| holds_captured_state(value))
        {
            let message = format!(
                "`{name}` holds a closure over a variable, which rules could use to keep state"
            );
            return Err(Diagnostic::error("script.impure", message)
                .hint("make it a function")
                .into());
        }
        let value = |name: &String| {
            Some((
                names::constant(name, unit.number),
                module.get_var(name)?.flatten(),
            ))
        };
        constants.extend(unit.constants.iter().filter_map(value));
        Ok(module)
    }

    /// Runs the interpreter for a host, and turns every way in which it can fail into an error.
    fn guarded<T>(
        &self,
        host: &mut dyn Host,
        path: &str,
        run: impl FnOnce() -> Result<T, Box<EvalAltResult>>,
    ) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| lend(host, run)));
        // A halt counts even after `Ok`, since the script may have swallowed the error.
        match (host.meter().take_halt(), result) {
            (Some(reason), _) => Err(reason),
            (None, Ok(result)) => result.map_err(|error| {
                run_error(*error, path, &self.bindings.files, &self.bindings.limits)
            }),
            (None, Err(panic)) => Err(internal(&*panic).into()),
        }
    }

    /// The index of the script at a path, if it could be parsed.
    pub fn index_of(&self, path: &str) -> Option<usize> {
        self.scripts.get_index_of(path)
    }

    pub fn is_imported(&self, path: &str) -> bool {
        self.imported.contains(path)
    }

    pub fn outline(&self, script: usize) -> &Outline {
        &self.scripts[script].outline
    }

    /// The paths of all scripts that could be parsed, by index.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.scripts.keys().map(String::as_str)
    }

    /// The value of a top-level constant, if the script has run and has one.
    pub fn constant(&self, script: usize, name: &str) -> Option<Result<Value, Diagnostic>> {
        let value = self.scripts[script].module.as_ref()?.get_var(name)?;
        Some(Converter::new(&self.bindings.limits).value(&value))
    }

    pub fn can_run(&self, script: usize) -> bool {
        self.scripts[script].module.is_some()
    }

    pub fn file(&self, script: usize) -> &Arc<SourceFile> {
        &self.scripts[script].file
    }

    pub fn len(&self) -> usize {
        self.scripts.len()
    }

    /// How often the statement at each line and column has run.
    pub fn hits(&self, script: usize) -> BTreeMap<(usize, usize), u64> {
        self.hits
            .get(&self.file(script).path)
            .into_iter()
            .flat_map(|hits| hits.counts())
            .collect()
    }

    pub fn tally(&self, script: usize, definition: usize) -> Option<&Tally> {
        self.scripts[script].tallies.get(definition)
    }

    /// A ledger function for the elements of one framework, and as the member of a family that has this key.
    pub fn lower(
        &self,
        script: usize,
        definition: usize,
        key: Option<&Value>,
        facts: &dyn Facts,
    ) -> Result<Lowered, Obstacle> {
        let definition = &self.outline(script).definitions[definition];
        match self.library.as_ref().filter(|_| self.can_run(script)) {
            Some(library) => lower(library, script, definition, key, facts),
            None => Err(Obstacle {
                reason: "lowering is off".to_owned(),
                place: definition.place.clone(),
            }),
        }
    }

    /// Notes that a call which is being measured has run as lowered code.
    #[inline(always)]
    pub fn note_lowered(&self, script: usize, definition: usize) {
        if self.counts_calls {
            self.scripts[script].tallies[definition].note_lowered();
        }
    }

    pub fn counts_calls(&self) -> bool {
        self.counts_calls
    }

    /// Counts a call of a definition and its time, if that has been asked for.
    #[inline]
    pub fn measured<H: Host, T>(
        &self,
        host: &mut H,
        script: usize,
        definition: usize,
        call: impl FnOnce(&mut H) -> T,
    ) -> T {
        if self.counts_calls {
            self.scripts[script].tallies[definition].measure(host, call)
        } else {
            call(host)
        }
    }

    /// Calls one of a script's definitions, and gives its result.
    pub fn evaluate(
        &self,
        host: &mut impl Host,
        script: usize,
        definition: usize,
        arguments: &[Value],
    ) -> Result<Value> {
        self.measured(host, script, definition, |host| {
            self.interpret(host, script, definition, arguments)
        })
    }

    /// The same for a caller that does the measuring.
    pub fn interpret(
        &self,
        host: &mut dyn Host,
        script: usize,
        definition: usize,
        arguments: &[Value],
    ) -> Result<Value> {
        self.call(host, script, definition, arguments, |result| {
            Ok(Converter::new(&self.bindings.limits).value(&result)?)
        })
    }

    /// Calls one of a script's definitions for what it writes.
    pub fn execute(
        &self,
        host: &mut impl Host,
        script: usize,
        definition: usize,
        arguments: &[Value],
    ) -> Result<()> {
        self.measured(host, script, definition, |host| {
            self.call(host, script, definition, arguments, |_| Ok(()))
        })
    }

    fn call<T>(
        &self,
        host: &mut dyn Host,
        script: usize,
        definition: usize,
        arguments: &[Value],
        finish: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        let script = &self.scripts[script];
        let place = &script.outline.definitions[definition].place;
        let run = || {
            let idle = script
                .frames
                .lock()
                .ok()
                .and_then(|mut frames| frames.pop());
            let (mut global, mut caches) = idle.unwrap_or_else(|| {
                let mut global = self.engine.new_global_runtime_state();
                global.lib.extend(script.module.clone());
                (global, Caches::new())
            });
            let mut arguments: Vec<Dynamic> = arguments.iter().map(to_dynamic).collect();
            let result = EvalContext::new(
                &self.engine,
                &mut global,
                &mut caches,
                &mut Scope::new(),
                None,
            )
            .call_fn_raw(
                &script.entry_points[definition],
                false,
                false,
                &mut arguments.iter_mut().collect::<Vec<_>>(),
            );
            if let Ok(mut frames) = script.frames.lock() {
                frames.push((global, caches));
            }
            result
        };
        let result = stacker::maybe_grow(STACK_PER_RULE, 8 * STACK_PER_RULE, || {
            self.guarded(host, place.file(), run).and_then(finish)
        });
        result.map_err(|error| error.or_at(place))
    }
}

impl Script {
    fn new(unit: Unit, modules: &Modules, environment: &Environment) -> Self {
        let outline = unit.facts.outline;
        let entry_points = outline
            .definitions
            .iter()
            .map(|definition| match definition.role {
                Role::Ledger | Role::Action => names::rule(&definition.name),
                Role::Constructor | Role::Helper => names::entry(&definition.name),
            });
        Self {
            entry_points: entry_points.collect(),
            tallies: outline
                .definitions
                .iter()
                .filter(|_| environment.observation.calls)
                .map(|_| Tally::default())
                .collect(),
            outline,
            module: modules.get(&unit.file.path),
            frames: Mutex::default(),
            file: unit.file,
        }
    }
}

fn holds_captured_state(value: &Dynamic) -> bool {
    let mut found = false;
    value.flatten_clone().deep_scan(|part| {
        found |= part
            .read_lock::<rhai::FnPtr>()
            .is_some_and(|function| function.is_curried())
    });
    found
}

fn internal(panic: &(dyn std::any::Any + Send)) -> Diagnostic {
    let cause = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    Diagnostic::error(
        "script.internal",
        format!(
            "the script engine failed here: {}",
            cause.unwrap_or("no reason given")
        ),
    )
}
