//! Imports: which file each one means, in which order files run, and how Rhai finds them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, RwLock};

use rhai::{Engine, EvalAltResult, Module, ModuleResolver, Position};

use super::compile::Unit;
use super::facts::Import;
use super::resolve::Imports;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::{FileKind, Sources};

/// Rhai indexes a module once for each way that it is reached, which can double with every file.
const MOST_IMPORT_PATHS: usize = 1000;

pub struct Links<'a> {
    pub imports: Imports<'a>,
    /// Files whose imports are all sound, each after those that it imports.
    pub order: Vec<&'a Unit>,
    /// The file that each import's text means.
    pub targets: HashMap<String, String>,
}

pub fn link<'a>(units: &'a [Unit], sources: &Sources, findings: &mut Findings) -> Links<'a> {
    let by_path: HashMap<&str, &Unit> = units
        .iter()
        .map(|unit| (unit.file.path.as_str(), unit))
        .collect();
    let mut links = Links {
        imports: Imports::new(),
        order: Vec::new(),
        targets: HashMap::new(),
    };
    let mut edges = Edges::new();
    for unit in units {
        let path = unit.file.path.as_str();
        let mut aliases = BTreeMap::new();
        for import in &unit.facts.imports {
            let mut imported = None;
            if let Some((written, target)) = findings.keep(resolve_import(import, sources)) {
                imported = by_path.get(target.as_str()).copied();
                links.targets.insert(written, target);
            }
            aliases.insert(import.alias.as_str(), imported);
            edges.entry(path).or_default().push((import, imported));
        }
        links.imports.insert(path, aliases);
    }
    let mut sorter = Sorter {
        edges,
        sizes: HashMap::new(),
        stack: Vec::new(),
        order: &mut links.order,
        findings,
    };
    for unit in units {
        sorter.visit(unit);
    }
    links
}

/// An import's path as it is written, and the file that it means.
fn resolve_import(import: &Import, sources: &Sources) -> Result<(String, String), Diagnostic> {
    let Some(written) = &import.path else {
        let finding = Diagnostic::error("script.import", "an import's path must be plain text");
        return Err(finding.at(import.place.clone()));
    };
    match sources.resolve(written, FileKind::Script) {
        Ok(target) => Ok((written.clone(), target)),
        Err(finding) => Err(finding.at(import.place.clone())),
    }
}

type Edges<'a> = HashMap<&'a str, Vec<(&'a Import, Option<&'a Unit>)>>;

struct Sorter<'a, 'b> {
    edges: Edges<'a>,
    /// By finished file: the number of import paths from it, or `None` if it cannot run.
    sizes: HashMap<&'a str, Option<usize>>,
    stack: Vec<&'a str>,
    order: &'b mut Vec<&'a Unit>,
    findings: &'b mut Findings,
}

impl<'a> Sorter<'a, '_> {
    /// Adds a file to the order after all that it imports, depth first. Returns the number of
    /// import paths from it, or `None` if it cannot run.
    fn visit(&mut self, unit: &'a Unit) -> Option<usize> {
        let path = unit.file.path.as_str();
        if let Some(size) = self.sizes.get(path) {
            return *size;
        }
        self.stack.push(path);
        let mut size = Some(1);
        for (import, imported) in self.edges.remove(path).unwrap_or_default() {
            let more = imported.and_then(|imported| self.follow(import, imported));
            size = size.zip(more).map(|(size, more)| size + more);
            if size.is_some_and(|size| size > MOST_IMPORT_PATHS)
                || self.stack.len() > MOST_IMPORT_PATHS
            {
                let message = format!(
                    "this file reaches others by more than the limit of {MOST_IMPORT_PATHS} \
                     import paths"
                );
                self.findings
                    .push(Diagnostic::error("limit.imports", message).at(import.place.clone()));
                size = None;
            }
        }
        self.stack.pop();
        self.sizes.insert(path, size);
        if size.is_some() {
            self.order.push(unit);
        }
        size
    }

    fn follow(&mut self, import: &Import, imported: &'a Unit) -> Option<usize> {
        let path = imported.file.path.as_str();
        if let Some(start) = self.stack.iter().position(|open| *open == path) {
            let message = format!(
                "the imports form a circle: {} -> {path}",
                self.stack[start..].join(" -> ")
            );
            self.findings
                .push(Diagnostic::error("script.import", message).at(import.place.clone()));
            return None;
        }
        if self.stack.len() > MOST_IMPORT_PATHS {
            return None;
        }
        self.visit(imported)
    }
}

/// Hands Rhai the files that have already run, and nothing else.
#[derive(Clone)]
pub struct Modules {
    targets: Arc<HashMap<String, String>>,
    finished: Arc<RwLock<HashMap<String, Arc<Module>>>>,
}

impl Modules {
    pub fn new(targets: HashMap<String, String>) -> Self {
        Self {
            targets: Arc::new(targets),
            finished: Arc::default(),
        }
    }

    pub fn add(&self, path: &str, module: Module) {
        if let Ok(mut finished) = self.finished.write() {
            finished.insert(path.to_owned(), Arc::new(module));
        }
    }

    pub fn get(&self, path: &str) -> Option<Arc<Module>> {
        self.finished.read().ok()?.get(path).cloned()
    }
}

impl ModuleResolver for Modules {
    fn resolve(
        &self,
        _: &Engine,
        _: Option<&str>,
        written: &str,
        position: Position,
    ) -> Result<Arc<Module>, Box<EvalAltResult>> {
        let module = self.targets.get(written).and_then(|path| self.get(path));
        module
            .ok_or_else(|| EvalAltResult::ErrorModuleNotFound(written.to_owned(), position).into())
    }
}
