//! The functions that a project's scripts can call.

use serde::Serialize;

use super::loaded::Project;
use crate::engine::runtime::built_in_primitives;
use crate::engine::script::{maths_functions, standard_functions};

/// A function that Rulekeeper or a plugin gives to scripts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionInfo {
    /// Such as `list.add`.
    pub name: String,
    /// The number of its parameters.
    pub arity: usize,
    /// Their names.
    pub parameters: Vec<String>,
    /// What it does.
    pub description: String,
    /// Whether a ledger function may call it.
    pub pure: bool,
}

impl FunctionInfo {
    fn new(name: &str, arity: usize, parameters: &str, description: &str, pure: bool) -> Self {
        Self {
            name: name.to_owned(),
            arity,
            parameters: parameters
                .split_terminator(", ")
                .map(str::to_owned)
                .collect(),
            description: description.to_owned(),
            pure,
        }
    }
}

impl Project {
    /// The engine's functions, and then those of the plugins.
    pub fn functions(&self) -> Vec<FunctionInfo> {
        let primitives = self.rules().primitives.iter().map(|signature| {
            FunctionInfo::new(
                &signature.name,
                signature.parameters.len(),
                &signature.parameter_names,
                &signature.description,
                !signature.is_impure,
            )
        });
        let maths = maths_functions().map(|function| {
            let (parameters, about) = (function.manual.parameters, function.manual.about);
            FunctionInfo::new(&function.name, function.arity, parameters, about, true)
        });
        let mut functions: Vec<FunctionInfo> = primitives.collect();
        let built_in = built_in_primitives().len();
        let about =
            "In a function that `overrides` another: calls that one, with the same arguments.";
        let inherited = FunctionInfo::new("inherited", 1, "self", about, true);
        functions.splice(built_in..built_in, maths.into_iter().chain([inherited]));
        functions
    }

    /// The names of the functions that scripts have from Rhai itself.
    pub fn standard_functions(&self) -> Vec<String> {
        standard_functions()
    }
}
