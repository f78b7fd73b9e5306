//! Finds calls and variables that name nothing. Rhai itself only notices when it gets there.

use std::collections::{BTreeMap, BTreeSet};

use super::compile::Unit;
use super::engine::Vocabulary;
use super::facts::{Form, Reference};
use super::names;
use super::outline::Role;
use crate::diagnostic::{Diagnostic, Findings, counted, nearest};

/// Functions of Rhai that scripts here do not have.
const WITHHELD: [&str; 7] = [
    "sleep",
    "timestamp",
    "exit",
    "parse_json",
    "blob",
    "take",
    "get_fn_metadata_list",
];

/// By file, then by alias: the file that it imports, if that could be read.
pub type Imports<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Option<&'a Unit>>>;

/// The numbers of parameters that each name is defined with.
type Arities<'a> = BTreeMap<&'a str, BTreeSet<usize>>;

pub fn check_references(
    units: &[Unit],
    imports: &Imports<'_>,
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) {
    let map_keys = units
        .iter()
        .flat_map(|unit| &unit.facts.outline.written_keys)
        .map(String::as_str)
        .collect();
    for unit in units {
        let resolver = Resolver {
            unit,
            functions: functions(unit, |_| true),
            imports,
            vocabulary,
            map_keys: &map_keys,
        };
        for reference in &unit.facts.references {
            if findings.is_full() {
                return;
            }
            if let Err(finding) = resolver.check(reference) {
                findings.push(finding.at(reference.place.clone()));
            }
        }
    }
}

fn functions(unit: &Unit, is_visible: impl Fn(rhai::FnAccess) -> bool) -> Arities<'_> {
    let mut arities = Arities::new();
    for function in unit.ast.iter_functions() {
        if !is_visible(function.access) || names::is_entry(function.name) {
            continue;
        }
        arities
            .entry(function.name)
            .or_default()
            .insert(function.params.len());
    }
    arities
}

struct Resolver<'a> {
    unit: &'a Unit,
    functions: Arities<'a>,
    imports: &'a Imports<'a>,
    vocabulary: &'a Vocabulary,
    /// A method may also be a closure that a map holds.
    map_keys: &'a BTreeSet<&'a str>,
}

impl Resolver<'_> {
    fn check(&self, reference: &Reference) -> Result<(), Diagnostic> {
        let name = reference.name.as_str();
        if !reference.modules.is_empty() {
            return self.check_qualified(reference);
        }
        let is_defined = |arity| {
            self.functions
                .get(name)
                .is_some_and(|arities| arities.contains(&arity))
        };
        match reference.form {
            Form::Variable if names::is_constant(name) || self.functions.contains_key(name) => {
                Ok(())
            }
            Form::Variable => Err(self.unknown_variable(name)),
            Form::Call { arity }
                if names::is_own_helper(name)
                    || names::dispatch_of(name).is_some()
                    || is_defined(arity)
                    || self.vocabulary.has_native(name, arity) =>
            {
                Ok(())
            }
            Form::Call { arity } => Err(self.unknown_function(name, arity, false)),
            Form::Method { arity }
                if self.vocabulary.has_native(name, arity + 1) || is_defined(arity) =>
            {
                Ok(())
            }
            Form::Method { .. } if self.map_keys.contains(name) && !self.is_field(name) => Ok(()),
            Form::Method { arity } => Err(self.unknown_function(name, arity, true)),
        }
    }

    fn is_field(&self, name: &str) -> bool {
        let outline = &self.unit.facts.outline;
        outline
            .definitions
            .iter()
            .any(|rule| rule.role == Role::Ledger && rule.name == name)
            || outline.constructor_keys.iter().any(|(key, _)| key == name)
    }

    fn is_top_level_variable(&self, name: &str) -> bool {
        self.unit
            .ast
            .statements()
            .iter()
            .any(|statement| match statement {
                rhai::Stmt::Var(parts, ..) => parts.0.name == name,
                _ => false,
            })
    }

    fn unknown_variable(&self, name: &str) -> Diagnostic {
        let finding = Diagnostic::error(
            "script.unknown-variable",
            format!("there is no variable `{name}` here"),
        );
        let definitions = &self.unit.facts.outline.definitions;
        let locals = definitions
            .iter()
            .flat_map(|function| function.parameters.iter().chain(&function.rebound));
        let known = locals
            .chain(&self.unit.constants)
            .map(String::as_str)
            .chain(self.vocabulary.namespaces());
        if self.vocabulary.is_namespace(name) {
            finding.hint(format!(
                "`{name}` only stands before one of its functions, as in `{name}.function(...)`"
            ))
        } else if self.is_top_level_variable(name) {
            finding.hint("a function sees only those of the file's variables that are `const`")
        } else if self.is_field(name) {
            finding.hint(format!("did you mean `self.{name}`?"))
        } else {
            with_nearest(finding, name, known)
        }
    }

    fn unknown_function(&self, name: &str, arity: usize, is_method: bool) -> Diagnostic {
        let finding = Diagnostic::error(
            "script.unknown-function",
            format!("there is no function `{name}`"),
        );
        let natives = self
            .vocabulary
            .arities(name)
            .filter_map(|native| native.checked_sub(is_method.into()));
        let defined = self.functions.get(name).into_iter().flatten().copied();
        let arities: BTreeSet<usize> = natives.chain(defined).collect();
        let primitive = self.vocabulary.namespaces().find(|namespace| {
            self.vocabulary
                .has_native(&format!("{namespace}.{name}"), arity)
        });
        if self.is_field(name) {
            finding.hint(format!("`{name}` is a field: read it as `self.{name}`"))
        } else if let Some(namespace) = primitive {
            finding.hint(format!(
                "did you mean `{namespace}.{name}`? A variable named `{namespace}` would hide it"
            ))
        } else if is_method && self.functions.contains_key(name) {
            finding.hint(format!(
                "a script's function is no method: write `{name}(value, ...)`"
            ))
        } else if !arities.is_empty() {
            wrong_arity(name, arity, &arities)
        } else if WITHHELD.contains(&name) {
            finding.hint("rules have no clock, files, processes or `eval`")
        } else {
            let helpers = self.functions.keys().map(|name| names::written(name));
            with_nearest(finding, name, helpers.chain(self.vocabulary.natives()))
        }
    }

    /// Checks a name such as `lib::half`, by following its aliases from file to file.
    fn check_qualified(&self, reference: &Reference) -> Result<(), Diagnostic> {
        let name = reference.name.as_str();
        let mut module = self.unit;
        for alias in reference.modules.iter().filter(|alias| *alias != "global") {
            let aliases = &self.imports[module.file.path.as_str()];
            match aliases.get(alias.as_str()) {
                Some(Some(imported)) => module = imported,
                // The import is broken, which has been reported already.
                Some(None) => return Ok(()),
                None => {
                    let message = format!("nothing is imported as `{alias}`");
                    let finding = Diagnostic::error("script.import", message);
                    if self.vocabulary.is_namespace(alias) {
                        return Err(finding.hint(format!("did you mean `{alias}.{name}`?")));
                    }
                    return Err(finding.suggest(alias, aliases.keys()));
                }
            }
        }
        match reference.form {
            Form::Call { arity } => check_public_helper(module, name, arity),
            _ => check_exported_constant(module, name),
        }
    }
}

fn check_exported_constant(module: &Unit, name: &str) -> Result<(), Diagnostic> {
    let mut statements = module.ast.statements().iter();
    if statements.any(|statement| exported_name(statement) == Some(name)) {
        return Ok(());
    }
    let message = format!("`{}` has no constant `{name}`", module.file.path);
    Err(Diagnostic::error("script.unknown-variable", message).suggest(name, &module.constants))
}

fn check_public_helper(module: &Unit, name: &str, arity: usize) -> Result<(), Diagnostic> {
    let public = functions(module, rhai::FnAccess::is_public);
    if let Some(arities) = public.get(name) {
        if arities.contains(&arity) {
            return Ok(());
        }
        return Err(wrong_arity(name, arity, arities));
    }
    let message = format!("`{}` has no public helper `{name}`", module.file.path);
    let finding = Diagnostic::error("script.unknown-function", message);
    if public.contains_key(names::rule(name).as_str()) {
        return Err(finding.hint(
            "its ledger functions and actions belong to its framework, and cannot be imported",
        ));
    }
    Err(with_nearest(finding, name, public.into_keys()))
}

fn exported_name(statement: &rhai::Stmt) -> Option<&str> {
    match statement {
        rhai::Stmt::Export(names, _) => {
            let (name, alias) = &**names;
            let exported = if alias.name.is_empty() { name } else { alias };
            Some(&exported.name)
        }
        rhai::Stmt::Var(parts, flags, _) if flags.contains(rhai::ASTFlags::EXPORTED) => {
            Some(&parts.0.name)
        }
        _ => None,
    }
}

fn wrong_arity(name: &str, given: usize, arities: &BTreeSet<usize>) -> Diagnostic {
    let name = names::written(name);
    let wanted: Vec<_> = arities.iter().map(ToString::to_string).collect();
    let message = format!(
        "`{name}` is given {}, but takes {}",
        counted(given, "argument"),
        wanted.join(" or ")
    );
    Diagnostic::error("script.arguments", message)
}

fn with_nearest<'a>(
    finding: Diagnostic,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match nearest(name, known) {
        Some(meant) => finding.hint(format!("did you mean `{meant}`?")),
        None => finding,
    }
}
