//! Loading a project's scripts: compiling them, linking them and running their top levels.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rhai::{Dynamic, Module, Scope};

use super::bindings::{Bindings, Constants, register_variables};
use super::compile::{RuleFiles, Unit, compile};
use super::engine::{self, Environment, Vocabulary};
use super::failure::{Files, panic_error};
#[cfg(feature = "coverage")]
use super::line_counts::{Hits, HitsByFile, count_lines};
use super::link::{Links, Modules, link};
use super::lower::Library;
use super::meter::Meter;
use super::names;
use super::resolve::check_references;
use super::scripts::{STACK_PER_RULE, Script, Scripts};
use super::top_level::TopLevelHost;
use crate::diagnostic::{Diagnostic, Findings, Result, SourceFile};
use crate::limits::Limits;
use crate::platform::threads::in_parallel;
use crate::platform::{catch_panic, stack};
use crate::source::{FileKind, Sources};

const STACK_FOR_LOADING: usize = 32 * STACK_PER_RULE;

/// Lowered code does not check the nesting of the values that it builds, beyond keeping them shallow.
const LEAST_NESTING_TO_LOWER: usize = 32;

impl Scripts {
    pub fn load(
        sources: &Sources,
        rule_files: &RuleFiles,
        environment: &Environment,
        findings: &mut Findings,
    ) -> Self {
        stack::with_room(STACK_FOR_LOADING, 2 * STACK_FOR_LOADING, || {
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
        let units = compile_all(&files, rule_files, &vocabulary, &bindings.limits, findings);
        let links = link(&units, sources, findings);
        let mut unresolved = Findings::default();
        check_references(&units, &links.imports, &vocabulary, &mut unresolved);
        let unresolved = unresolved.sorted();

        let constants = Arc::new(Constants::new());
        let imported = links.targets.values().cloned().collect();
        let modules = Modules::new(links.targets.clone());
        bindings.register_fields(&mut engine, &units);
        bindings.register_dispatched_calls(&mut engine, &units);
        register_variables(&mut engine, &units, constants.clone());
        engine.set_module_resolver(modules.clone());
        #[cfg(feature = "coverage")]
        let mut hits = HitsByFile::new();
        #[cfg(feature = "coverage")]
        if environment.observation.lines {
            for unit in &units {
                hits.insert(
                    unit.file.path.clone(),
                    Arc::new(Hits::new(&unit.facts.probes)),
                );
            }
            count_lines(&mut engine, hits.clone());
        }
        let mut loaded = Self {
            engine,
            bindings,
            scripts: IndexMap::new(),
            imported,
            #[cfg(feature = "coverage")]
            hits,
            counts_calls: environment.observation.calls,
            library: None,
        };

        let values = loaded.run_top_levels(&links, &modules, &unresolved, findings);
        findings.extend(unresolved);
        constants.get_or_init(|| values);
        // Only the interpreter can count lines.
        if !environment.only_interprets
            && !environment.observation.lines
            && environment.limits.nesting >= LEAST_NESTING_TO_LOWER
        {
            loaded.library = Some(Library::new(&units, &links.imports, &modules, environment));
        }
        for unit in units {
            let path = unit.file.path.clone();
            loaded
                .scripts
                .insert(path, Script::new(unit, &modules, environment));
        }
        loaded
    }

    /// Runs the top level of each file that has no `unresolved` name and whose imports have run,
    /// and adds it to `modules`. Returns the constants of all, under their rewritten names.
    fn run_top_levels(
        &self,
        links: &Links<'_>,
        modules: &Modules,
        unresolved: &[Diagnostic],
        findings: &mut Findings,
    ) -> HashMap<String, Dynamic> {
        let mut constants = HashMap::new();
        for unit in &links.order {
            let path = unit.file.path.as_str();
            let mut places = unresolved
                .iter()
                .filter_map(|finding| finding.place.as_ref());
            let has_mistake = places.any(|place| place.file() == path);
            let imports_ran = links.imports[path]
                .values()
                .flatten()
                .all(|imported| modules.get(&imported.file.path).is_some());
            if has_mistake || !imports_ran {
                continue;
            }
            match self.run_top_level(unit, &mut constants) {
                Ok(module) => modules.add(path, module),
                Err(error) => {
                    findings.extend(error.or_at(&unit.file.place(0..0)).into_diagnostics())
                }
            }
        }
        constants
    }

    fn run_top_level(
        &self,
        unit: &Unit,
        constants: &mut HashMap<String, Dynamic>,
    ) -> Result<Module> {
        let mut host = TopLevelHost(Meter::new(&self.bindings.limits));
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
        for name in &unit.constants {
            if let Some(value) = module.get_var(name) {
                constants.insert(names::constant(name, unit.number), value.flatten());
            }
        }
        Ok(module)
    }
}

/// A smaller project is compiled before threads would have started.
const LEAST_BYTES_FOR_THREADS: usize = 20_000;

/// Compiles the files that can be compiled, and reports the others.
fn compile_all(
    files: &[Arc<SourceFile>],
    rule_files: &RuleFiles,
    vocabulary: &Vocabulary,
    limits: &Limits,
    findings: &mut Findings,
) -> Vec<Unit> {
    let compile_one = |&(number, file): &(usize, &Arc<SourceFile>)| {
        let compile = || compile(file, number, rule_files.get(&file.path), vocabulary, limits);
        catch_panic(compile).unwrap_or_else(|panic| Err(panic_error(&*panic).at(file.place(0..0))))
    };
    let numbered: Vec<_> = files.iter().enumerate().collect();
    let bytes: usize = files.iter().map(|file| file.text.len()).sum();
    let results = if bytes < LEAST_BYTES_FOR_THREADS {
        numbered.iter().map(compile_one).collect()
    } else {
        in_parallel(&numbered, None, compile_one)
    };
    results
        .into_iter()
        .filter_map(|unit| findings.keep(unit))
        .collect()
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
