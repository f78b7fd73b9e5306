//! What lowering needs to know of a project's scripts.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use rhai::{Dynamic, Module, ScriptFuncDef, Stmt};

use crate::diagnostic::SourceFile;
use crate::engine::script::compile::Unit;
use crate::engine::script::convert::Converter;
use crate::engine::script::engine::Environment;
use crate::engine::script::link::Modules;
use crate::engine::script::names;
use crate::engine::script::resolve::Imports;
use crate::engine::script::walk::body_of;
use crate::limits::Limits;
use crate::value::Value;

pub struct Library {
    /// In the order of the scripts.
    pub(super) files: Vec<File>,
    /// The names of all helpers and of the embedder's functions. Any of them may take a built-in's place.
    pub(super) defined: HashSet<String>,
    pub(super) primitives: Vec<(String, usize)>,
    pub(super) limits: Limits,
}

pub struct File {
    pub source: Arc<SourceFile>,
    /// By name and arity.
    functions: HashMap<(String, usize), Function>,
    /// By alias: the file's position.
    pub imports: HashMap<String, usize>,
    /// Variables that are given a new value anywhere in it.
    pub reassigned: HashSet<String>,
    /// The same for a part of their value.
    pub assigned_into: HashSet<String>,
    module: Option<Arc<Module>>,
}

pub struct Function {
    definition: Arc<ScriptFuncDef>,
    body: OnceLock<Vec<Stmt>>,
}

impl Library {
    pub fn new(
        units: &[Unit],
        imports: &Imports<'_>,
        modules: &Modules,
        environment: &Environment,
    ) -> Self {
        let positions: HashMap<&str, usize> = units
            .iter()
            .enumerate()
            .map(|(position, unit)| (unit.file.path.as_str(), position))
            .collect();
        let file = |unit: &Unit| {
            let function = |definition: &Arc<ScriptFuncDef>| {
                (
                    (definition.name.to_string(), definition.params.len()),
                    Function {
                        definition: definition.clone(),
                        body: OnceLock::new(),
                    },
                )
            };
            // Which file an alias means is only certain if its one import is at the top level.
            let is_certain = |alias: &str| {
                unit.facts.imports.iter().filter(|import| import.alias == alias).count() == 1
                    && unit
                        .ast
                        .statements()
                        .iter()
                        .any(|statement| matches!(statement, Stmt::Import(parts, _) if parts.1.name == alias))
            };
            let aliases = imports[unit.file.path.as_str()]
                .iter()
                .filter(|(alias, _)| is_certain(alias));
            File {
                source: unit.file.clone(),
                functions: unit.ast.iter_fn_def().map(function).collect(),
                imports: aliases
                    .filter_map(|(alias, imported)| {
                        Some((
                            (*alias).to_owned(),
                            positions[(*imported)?.file.path.as_str()],
                        ))
                    })
                    .collect(),
                reassigned: unit.facts.reassigned.iter().cloned().collect(),
                assigned_into: unit.facts.assigned_into.iter().cloned().collect(),
                module: modules.get(&unit.file.path),
            }
        };
        let helpers = units
            .iter()
            .flat_map(|unit| unit.ast.iter_fn_def())
            .map(|definition| definition.name.as_str());
        let helpers = helpers
            .filter(|name| names::written(name) == *name)
            .map(str::to_owned);
        Self {
            files: units.iter().map(file).collect(),
            defined: helpers
                .chain(
                    environment
                        .functions
                        .iter()
                        .map(|function| function.name.clone()),
                )
                .collect(),
            primitives: environment.primitives.clone(),
            limits: environment.limits.clone(),
        }
    }

    /// A top-level constant, unless it holds what only a script can.
    pub(super) fn constant(&self, file: usize, name: &str) -> Option<Value> {
        let mut value = self.files[file].module.as_ref()?.get_var(name)?;
        let converted = Converter::new(&self.limits).value(&value).ok()?;
        let mut has_character = false;
        value.deep_scan(|part: &mut Dynamic| has_character |= part.is_char());
        (!has_character).then_some(converted)
    }
}

impl File {
    pub fn function(&self, name: &str, arity: usize) -> Option<&Function> {
        self.functions.get(&(name.to_owned(), arity))
    }
}

impl Function {
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.definition.params.iter().map(|name| name.as_str())
    }

    pub fn body(&self) -> &[Stmt] {
        self.body.get_or_init(|| body_of(&self.definition))
    }
}
