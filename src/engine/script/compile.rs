//! From one script file to its syntax tree and its facts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::{AST, Engine, Module, OptimizationLevel, ScriptFuncDef, Token};

use super::batches;
use super::engine::Vocabulary;
use super::failure::syntax_error;
use super::names;
use super::outline::{Definition, Outline, Role};
use super::rewrite::Plan;
use super::survey::{Header, Survey};
use super::tokens::{Tokens, place};
use super::walk::{Facts, gather};
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::limits::Limits;

/// The scripts that frameworks name, each with the ids of the actions that it must hold.
pub type RuleFiles = BTreeMap<String, BTreeSet<String>>;

pub struct Unit {
    pub file: Arc<SourceFile>,
    pub number: usize,
    pub ast: AST,
    pub constants: BTreeSet<String>,
    pub facts: Facts,
}

/// `actions` is `None` for a file that only holds helpers.
pub fn compile(
    file: &Arc<SourceFile>,
    number: usize,
    actions: Option<&BTreeSet<String>>,
    vocabulary: &Vocabulary,
    limits: &Limits,
) -> Result<Unit, Diagnostic> {
    let tokens = Tokens::read(file)?;
    let survey = Survey::of(&tokens);
    let roles = roles(&survey.functions, &tokens, actions);
    let rewrite = Plan {
        tokens: &tokens,
        survey: &survey,
        roles: &roles,
        vocabulary,
        file_number: number,
    }
    .rewrite();
    let text = rewrite.apply(&file.text);
    let renaming = parser(rewrite.renamed, limits);
    let mut ast = match batches::parse(&renaming, &text, &tokens, &survey.functions, &roles) {
        Some(ast) => ast,
        None => renaming
            .compile(text)
            .map_err(|error| syntax_error(file, &error, limits))?,
    };

    let span = |function: &Header| {
        (
            tokens.position(function.tokens.start),
            tokens.position(function.tokens.end - 1),
        )
    };
    let spans: Vec<_> = survey.functions.iter().map(span).collect();
    let definitions = survey
        .functions
        .into_iter()
        .zip(roles)
        .map(|(function, role)| Definition {
            place: place(file, tokens.position(function.tokens.start)),
            name: function.name,
            parameters: function.parameters,
            rebound: function.rebound,
            role,
            has_float: false,
            is_empty: *tokens.before(function.tokens.end - 1) == Token::LeftBrace,
        });
    let facts = gather(
        file,
        &ast,
        Outline {
            definitions: definitions.collect(),
            ..Outline::default()
        },
        &spans,
    );

    add_own_helpers(&mut ast, number);
    // Only what a file exports can be read from the module that it becomes.
    let exports: String = survey
        .constants
        .iter()
        .map(|name| format!("export {name};"))
        .collect();
    ast.combine(
        parser(BTreeMap::new(), limits)
            .compile(exports)
            .unwrap_or_default(),
    );
    ast.set_source(file.path.as_str());
    Ok(Unit {
        file: file.clone(),
        number,
        ast,
        constants: survey.constants,
        facts,
    })
}

fn roles(functions: &[Header], tokens: &Tokens, actions: Option<&BTreeSet<String>>) -> Vec<Role> {
    let ends_in_self = |function: &Header| {
        function
            .parameters
            .last()
            .is_some_and(|last| last == "self")
    };
    let takes_arguments = |function: &&Header| {
        function.parameters.len() == 2 && !ends_in_self(function) && !function.is_private
    };
    let with_arguments: BTreeSet<&String> = functions
        .iter()
        .filter(takes_arguments)
        .map(|function| &function.name)
        .collect();
    let role = |function: &Header| {
        let (name, arity) = (&function.name, function.parameters.len());
        let Some(actions) = actions else {
            // If its framework cannot be read, a rule such as `default` is still no syntax error.
            let is_reserved = tokens.identifier(function.tokens.start).is_none();
            return if is_reserved && function.parameters.contains(&"self".to_owned()) {
                Role::Action
            } else {
                Role::Helper
            };
        };
        let is_action = takes_arguments(&function)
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
    };
    functions.iter().map(role).collect()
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

/// Gives each helper the names by which its own file and the engine call it.
fn add_own_helpers(ast: &mut AST, number: usize) {
    let mut copies = Module::new();
    for function in ast.iter_fn_def().filter(|function| {
        names::written(&function.name) == function.name && !names::is_closure(&function.name)
    }) {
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
