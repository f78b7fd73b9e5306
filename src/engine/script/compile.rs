//! From one script file to its syntax tree and its facts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rhai::{AST, Engine, Module, OptimizationLevel, ScriptFuncDef, Token};

use super::batches;
use super::engine::Vocabulary;
use super::facts::Facts;
use super::failure::syntax_error;
use super::names;
use super::outline::{Definition, Outline, Role};
use super::rewrite::Plan;
use super::survey::{Header, Survey};
use super::tokens::{Tokens, place};
use super::walk::gather;
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::limits::Limits;

/// The scripts that frameworks name, by path.
pub type RuleFiles = BTreeMap<String, RuleFile>;

/// What its frameworks say about the names of a script's functions.
#[derive(Default)]
pub struct RuleFile {
    pub actions: BTreeSet<String>,
    pub overridden: BTreeSet<String>,
}

pub struct Unit {
    pub file: Arc<SourceFile>,
    pub number: usize,
    pub ast: AST,
    /// The actions that the file itself calls.
    pub called_actions: BTreeSet<String>,
    pub constants: BTreeSet<String>,
    pub facts: Facts,
}

/// `rule_file` is `None` for a file that only holds helpers.
pub fn compile(
    file: &Arc<SourceFile>,
    number: usize,
    rule_file: Option<&RuleFile>,
    vocabulary: &Vocabulary,
    limits: &Limits,
) -> Result<Unit, Diagnostic> {
    let tokens = Tokens::read(file)?;
    let survey = Survey::of(&tokens);
    let roles = roles(&survey.functions, &tokens, rule_file.map(|it| &it.actions));
    let plan = Plan {
        tokens: &tokens,
        survey: &survey,
        roles: &roles,
        overridden: rule_file.map(|it| &it.overridden),
        vocabulary,
        file_number: number,
    };
    let rewrite = plan.rewrite();
    let text = rewrite.apply(&file.text);
    let called_actions = called_actions(&survey.functions, &roles, &rewrite.renamed);
    let renaming = parser(rewrite.renamed, limits);
    let mut ast = match batches::parse(&renaming, &text, &tokens, &survey.functions, &roles) {
        Some(ast) => ast,
        None => renaming
            .compile(text)
            .map_err(|error| syntax_error(file, &error, limits))?,
    };

    let mut outline = Outline::default();
    let mut spans = Vec::new();
    for (function, role) in survey.functions.into_iter().zip(roles) {
        let closing_brace = function.tokens.end - 1;
        let start = tokens.position(function.tokens.start);
        spans.push((start, tokens.position(closing_brace)));
        outline.definitions.push(Definition {
            place: place(file, start),
            name: function.name,
            parameters: function.parameters,
            rebound: function.rebound,
            role,
            is_private: function.is_private,
            variables: BTreeMap::new(),
            has_float: false,
            #[cfg(feature = "coverage")]
            is_empty: *tokens.before(closing_brace) == Token::LeftBrace,
        });
    }
    let mut facts = gather(file, &ast, outline, &spans);
    let imports = facts.imports.iter();
    facts.outline.imports = imports
        .filter_map(|import| Some((import.alias.clone(), import.path.clone()?)))
        .collect();

    add_own_helpers(&mut ast, number);
    add_entries_of_actions(&mut ast, &called_actions);
    export_constants(&mut ast, &survey.constants, limits);
    ast.set_source(file.path.as_str());
    Ok(Unit {
        file: file.clone(),
        number,
        ast,
        called_actions,
        constants: survey.constants,
        facts,
    })
}

/// Exports a file's constants, because only exports can be read from the module that it becomes.
fn export_constants(ast: &mut AST, constants: &BTreeSet<String>, limits: &Limits) {
    let exports: String = constants
        .iter()
        .map(|name| format!("export {name};"))
        .collect();
    let exports = parser(BTreeMap::new(), limits).compile(exports);
    ast.combine(exports.unwrap_or_default());
}

fn roles(functions: &[Header], tokens: &Tokens, actions: Option<&BTreeSet<String>>) -> Vec<Role> {
    let Some(actions) = actions else {
        let roles = functions
            .iter()
            .map(|function| role_without_framework(function, tokens));
        return roles.collect();
    };
    let with_arguments: BTreeSet<&String> = functions
        .iter()
        .filter(|function| takes_arguments(function))
        .map(|function| &function.name)
        .collect();
    let roles = functions
        .iter()
        .map(|function| role(function, actions, &with_arguments));
    roles.collect()
}

/// `with_arguments` names the functions that have a form like `name(self, arguments)`. Beside that
/// form, `name(self)` is a ledger function and not the action.
fn role(function: &Header, actions: &BTreeSet<String>, with_arguments: &BTreeSet<&String>) -> Role {
    let name = &function.name;
    let arity = function.parameters.len();
    let is_action = takes_arguments(function)
        || (arity == 1 && ends_in_self(function) && !with_arguments.contains(name));
    if function.is_private {
        Role::Helper
    } else if is_action && actions.contains(name) {
        Role::Action
    } else if ends_in_self(function) {
        Role::Ledger
    } else if name == "create" && arity == 1 {
        Role::Constructor
    } else {
        Role::Helper
    }
}

/// A file that no framework names holds helpers. But its framework may just be unreadable, and a
/// rule with a reserved name such as `default` should not become a syntax error then.
fn role_without_framework(function: &Header, tokens: &Tokens) -> Role {
    let is_reserved = tokens.identifier(function.tokens.start).is_none();
    if is_reserved && function.parameters.iter().any(|name| name == "self") {
        Role::Action
    } else {
        Role::Helper
    }
}

fn ends_in_self(function: &Header) -> bool {
    function
        .parameters
        .last()
        .is_some_and(|last| last == "self")
}

fn takes_arguments(function: &Header) -> bool {
    function.parameters.len() == 2 && !ends_in_self(function) && !function.is_private
}

fn parser(renamed: BTreeMap<rhai::Position, String>, limits: &Limits) -> Engine {
    let mut engine = Engine::new_raw();
    // The optimiser would hide dead branches from the checks.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.set_max_expr_depths(limits.expression_depth, limits.expression_depth);
    engine.disable_symbol("eval");
    #[expect(deprecated, reason = "Rhai marks its volatile hooks as deprecated")]
    engine.on_parse_token(
        move |token, position, _| match (&token, renamed.get(&position)) {
            (Token::Identifier(_), Some(name)) => Token::Identifier(Box::new(name.into())),
            _ => token,
        },
    );
    engine
}

/// The actions that their own file calls, whose name then stands in more than one place.
fn called_actions(
    functions: &[Header],
    roles: &[Role],
    renamed: &BTreeMap<rhai::Position, String>,
) -> BTreeSet<String> {
    let mut uses = HashMap::<&str, usize>::new();
    for name in renamed.values().filter(|name| names::is_rule(name)) {
        *uses.entry(names::written(name)).or_default() += 1;
    }
    let actions = functions
        .iter()
        .zip(roles)
        .filter(|(_, role)| **role == Role::Action);
    let names = actions.map(|(function, _)| &function.name);
    names
        .filter(|name| uses.get(name.as_str()) > Some(&1))
        .cloned()
        .collect()
}

/// Rhai remembers a function by its name, and without its file's imports if a script has called it
/// first. So the engine calls these by another name.
fn add_entries_of_actions(ast: &mut AST, called: &BTreeSet<String>) {
    let mut copies = Module::new();
    for function in ast
        .iter_fn_def()
        .filter(|function| names::is_rule(&function.name))
    {
        let name = names::written(&function.name);
        if called.contains(name) {
            copies.set_script_fn(ScriptFuncDef {
                name: names::entry(name).into(),
                ..(**function).clone()
            });
        }
    }
    ast.combine(AST::new_from_module(copies));
}

/// Gives each helper the names by which its own file and the engine call it.
fn add_own_helpers(ast: &mut AST, number: usize) {
    let mut copies = Module::new();
    for function in ast.iter_fn_def() {
        if names::is_rewritten(&function.name) || names::is_closure(&function.name) {
            continue;
        }
        let name = names::own_helper(&function.name, number).into();
        copies.set_script_fn(ScriptFuncDef {
            name,
            access: rhai::FnAccess::Private,
            ..(**function).clone()
        });
        copies.set_script_fn(ScriptFuncDef {
            name: names::entry(&function.name).into(),
            access: rhai::FnAccess::Public,
            ..(**function).clone()
        });
    }
    ast.combine(AST::new_from_module(copies));
}
