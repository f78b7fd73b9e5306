//! A project's scripts: loaded once, then called from any thread.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

use indexmap::IndexMap;
use rhai::{
    Caches, Dynamic, Engine, EvalAltResult, EvalContext, GlobalRuntimeState, Module, Scope,
};

use super::bindings::Bindings;
use super::compile::Unit;
use super::convert::{Converter, to_dynamic};
use super::engine::Environment;
use super::failure::{panic_error, run_error};
use super::host::{Host, lend};
#[cfg(feature = "coverage")]
use super::line_counts::HitsByFile;
use super::link::Modules;
use super::lower::{Callee, Facts, Library, Lowered, LoweredHost, Obstacle, lower};
use super::names;
use super::observe::Tally;
use super::outline::{Outline, Role};
use crate::diagnostic::{Diagnostic, Result, SourceFile};
use crate::platform::{catch_panic, stack};
use crate::value::Value;

/// What one rule may need of the stack. Unoptimised frames are several times larger.
pub const STACK_PER_RULE: usize = if cfg!(debug_assertions) {
    8 << 20
} else {
    1 << 20
};

pub struct Scripts {
    pub(super) engine: Engine,
    pub(super) bindings: Bindings,
    pub(super) scripts: IndexMap<String, Script>,
    pub(super) imported: HashSet<String>,
    /// The counters of each file by its path, if lines are counted.
    #[cfg(feature = "coverage")]
    pub(super) hits: HitsByFile,
    pub(super) counts_calls: bool,
    /// `None` if nothing is to be lowered.
    pub(super) library: Option<Library>,
}

pub(super) struct Script {
    file: Arc<SourceFile>,
    outline: Outline,
    /// `None` if the file, or one that it imports, has a mistake.
    module: Option<Arc<Module>>,
    /// The name that each definition is called by.
    entry_points: Vec<String>,
    /// For each definition: its function for lowered code, once that has been looked up.
    callees: Vec<OnceLock<Option<Callee>>>,
    /// One for each definition, if calls are counted.
    tallies: Vec<Tally>,
    /// Idle frames. Their caches are what makes a second call fast.
    frames: Mutex<Vec<(GlobalRuntimeState, Caches)>>,
}

impl Scripts {
    /// Runs the interpreter for a host, and turns every way in which it can fail into an error.
    pub(super) fn guarded<T>(
        &self,
        host: &mut dyn Host,
        path: &str,
        run: impl FnOnce() -> Result<T, Box<EvalAltResult>>,
    ) -> Result<T> {
        let result = catch_panic(|| lend(host, run));
        // A halt counts even after `Ok`, since the script may have swallowed the error.
        if let Some(reason) = host.meter().take_halt() {
            return Err(reason);
        }
        let Bindings { files, limits } = &self.bindings;
        match result {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(error)) => Err(run_error(*error, path, files, limits)),
            Err(panic) => Err(panic_error(&*panic).into()),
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
    #[cfg(feature = "coverage")]
    pub fn hits(&self, script: usize) -> impl Iterator<Item = ((usize, usize), u64)> {
        let hits = self.hits.get(&self.file(script).path);
        hits.into_iter().flat_map(|hits| hits.counts())
    }

    pub fn tally(&self, script: usize, definition: usize) -> Option<&Tally> {
        self.scripts[script].tallies.get(definition)
    }

    /// Lowers a ledger function for the elements of one framework. For a member of a family, `key`
    /// is the member's key.
    pub fn lower(
        &self,
        script: usize,
        definition: usize,
        key: Option<&Value>,
        facts: &dyn Facts,
    ) -> Result<Lowered, Obstacle> {
        let definition = &self.outline(script).definitions[definition];
        match &self.library {
            Some(library) if self.can_run(script) => lower(library, script, definition, key, facts),
            _ => Err(Obstacle {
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

    /// Like [`Self::evaluate`], for a caller that measures the call itself.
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

    /// Like [`Self::interpret`], where the result does not count, and so may be anything.
    pub fn interpret_for_effect(
        &self,
        host: &mut dyn Host,
        script: usize,
        definition: usize,
        arguments: &[Value],
    ) -> Result<()> {
        self.call(host, script, definition, arguments, |_| Ok(()))
    }

    /// Calls a definition that is no ledger function as lowered code. If that gives up, there is no result, and
    /// the caller must take back what it has done.
    pub fn run_lowered(
        &self,
        host: &mut dyn LoweredHost,
        script: usize,
        position: usize,
        arguments: &[Value],
    ) -> Option<Result<Value>> {
        let library = self.library.as_ref().filter(|_| self.can_run(script))?;
        let definition = &self.outline(script).definitions[position];
        let callee = self.scripts[script].callees[position].get_or_init(|| {
            let name = match definition.role {
                Role::Ledger | Role::Action => names::rule(&definition.name),
                Role::Constructor | Role::Helper => definition.name.clone(),
            };
            library.callee(script, &name, definition.parameters.len())
        });
        let callee = callee.filter(|_| arguments.len() == definition.parameters.len())?;
        let result = library
            .run(callee, arguments, host)
            .map_err(|obstacle| {
                if let (Some(tally), Some(obstacle)) = (self.tally(script, position), obstacle) {
                    tally.obstacle.get_or_init(|| obstacle);
                }
            })
            .ok()?;
        self.note_lowered(script, position);
        Some(result.map_err(|error| error.or_at(&definition.place)))
    }

    pub fn lowers(&self) -> bool {
        self.library.is_some()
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
        let run = || script.call(&self.engine, definition, arguments);
        let result = stack::with_room(STACK_PER_RULE, 8 * STACK_PER_RULE, || {
            self.guarded(host, place.file(), run).and_then(finish)
        });
        result.map_err(|error| error.or_at(place))
    }
}

impl Script {
    pub(super) fn new(unit: Unit, modules: &Modules, environment: &Environment) -> Self {
        let outline = unit.facts.outline;
        let entry_points = outline
            .definitions
            .iter()
            .map(|definition| match definition.role {
                Role::Action if unit.called_actions.contains(&definition.name) => {
                    names::entry(&definition.name)
                }
                Role::Ledger | Role::Action => names::rule(&definition.name),
                Role::Constructor | Role::Helper => names::entry(&definition.name),
            });
        let mut tallies = Vec::new();
        if environment.observation.calls {
            tallies.resize_with(outline.definitions.len(), Tally::default);
        }
        Self {
            callees: outline
                .definitions
                .iter()
                .map(|_| OnceLock::new())
                .collect(),
            entry_points: entry_points.collect(),
            tallies,
            outline,
            module: modules.get(&unit.file.path),
            frames: Mutex::default(),
            file: unit.file,
        }
    }

    /// Calls a definition in an idle frame or a new one, and keeps the frame for the next call.
    fn call(
        &self,
        engine: &Engine,
        definition: usize,
        arguments: &[Value],
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        let (mut global, mut caches) = self.take_frame(engine);
        let mut arguments: Vec<Dynamic> = arguments.iter().map(to_dynamic).collect();
        let mut references: Vec<&mut Dynamic> = arguments.iter_mut().collect();
        let name = &self.entry_points[definition];
        let result = EvalContext::new(engine, &mut global, &mut caches, &mut Scope::new(), None)
            .call_fn_raw(name, false, false, &mut references);
        if let Ok(mut frames) = self.frames.lock() {
            frames.push((global, caches));
        }
        result
    }

    fn take_frame(&self, engine: &Engine) -> (GlobalRuntimeState, Caches) {
        if let Ok(mut frames) = self.frames.lock()
            && let Some(idle) = frames.pop()
        {
            return idle;
        }
        let mut global = engine.new_global_runtime_state();
        if let Some(module) = &self.module {
            global.lib.push(module.clone());
        }
        (global, Caches::new())
    }
}
