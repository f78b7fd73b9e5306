//! What lowering needs to know of a project's scripts.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rhai::{Dynamic, Module, ScriptFuncDef, Stmt};

use super::code::Lowered;
use super::operators::BYTES_IN_A_UNIT;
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
    /// Whether each statement says so if it gives up, which costs time.
    pub(super) notes_obstacles: bool,
    /// The names of all helpers and of the embedder's functions. Any of them may take a built-in's
    /// place.
    pub(super) defined: HashSet<String>,
    pub(super) primitives: Vec<(String, usize)>,
    pub(super) limits: Limits,
}

pub struct File {
    pub source: Arc<SourceFile>,
    /// By name and arity.
    pub functions: IndexMap<(String, usize), Function>,
    /// By alias: the file's position.
    pub imports: HashMap<String, usize>,
    /// Variables that are given a new value anywhere in it.
    pub reassigned: HashSet<String>,
    /// Variables of which a part is assigned anywhere in it, as in `map.key = 1`.
    pub assigned_into: HashSet<String>,
    module: Option<Arc<Module>>,
}

pub struct Function {
    definition: Arc<ScriptFuncDef>,
    body: OnceLock<Vec<Stmt>>,
    /// Its code for transactions, which is made at its first call.
    pub in_transaction: OnceLock<Lowered>,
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
        let mut files = Vec::new();
        let mut defined = HashSet::new();
        for unit in units {
            let mut aliases = HashMap::new();
            for (alias, imported) in &imports[unit.file.path.as_str()] {
                if let Some(imported) = imported
                    && is_certain_alias(unit, alias)
                {
                    aliases.insert((*alias).to_owned(), positions[imported.file.path.as_str()]);
                }
            }
            files.push(File::new(unit, aliases, modules));
            for definition in unit.ast.iter_fn_def() {
                if !names::is_rewritten(&definition.name) {
                    defined.insert(definition.name.to_string());
                }
            }
        }
        for function in &environment.functions {
            defined.insert(function.name.clone());
        }
        Self {
            files,
            notes_obstacles: environment.observation.calls,
            defined,
            primitives: environment.primitives.clone(),
            limits: environment.limits.clone(),
        }
    }

    /// A value of this size, which then grows by as much again, is sure to be within both limits.
    pub(super) fn room(&self) -> usize {
        self.limits
            .collection_items
            .min(self.limits.text_bytes / BYTES_IN_A_UNIT)
            / 2
    }

    /// A top-level constant as one of our values. A constant with a character in it has none,
    /// because the conversion would turn that into a text.
    pub(super) fn constant(&self, file: usize, name: &str) -> Option<Value> {
        let mut value = self.files[file].module.as_ref()?.get_var(name)?;
        let converted = Converter::new(&self.limits).value(&value).ok()?;
        let mut has_character = false;
        value.deep_scan(|part: &mut Dynamic| has_character |= part.is_char());
        (!has_character).then_some(converted)
    }
}

/// Which file an alias means is only certain if it has one import, and that is at the top level.
fn is_certain_alias(unit: &Unit, alias: &str) -> bool {
    let imports = unit
        .facts
        .imports
        .iter()
        .filter(|import| import.alias == alias);
    let is_import =
        |statement: &Stmt| matches!(statement, Stmt::Import(parts, _) if parts.1.name == alias);
    imports.count() == 1 && unit.ast.statements().iter().any(is_import)
}

impl File {
    fn new(unit: &Unit, imports: HashMap<String, usize>, modules: &Modules) -> Self {
        let mut functions = IndexMap::new();
        for definition in unit.ast.iter_fn_def() {
            let signature = (definition.name.to_string(), definition.params.len());
            let function = Function {
                definition: definition.clone(),
                body: OnceLock::new(),
                in_transaction: OnceLock::new(),
            };
            functions.insert(signature, function);
        }
        Self {
            source: unit.file.clone(),
            functions,
            imports,
            reassigned: unit.facts.reassigned.iter().cloned().collect(),
            assigned_into: unit.facts.assigned_into.iter().cloned().collect(),
            module: modules.get(&unit.file.path),
        }
    }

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
