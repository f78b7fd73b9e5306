//! One pass over a script's syntax tree, which gathers all that the checks and the bindings need.

use std::collections::HashMap;
use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Module, Position, ScriptFuncDef, Stmt};

use super::awaited::events_awaited_by;
use super::chain::{Chain, Link};
use super::closures::ITEM_METHODS;
use super::facts::{Facts, Form, INDEXED, Import, Reference};
use super::float_signs::{FloatSigns, gives_float};
use super::host::Access;
use super::idle_lines::IdleLines;
use super::names;
use super::observe::Probe;
use super::outline::{Argument, MapEntry, Outline, Path, Role, Usage};
use super::tokens::place;
use super::wording::wording_in;
use crate::diagnostic::SourceFile;

pub(super) struct Walker<'a> {
    pub file: &'a Arc<SourceFile>,
    spans: &'a [(Position, Position)],
    in_closure: bool,
    /// The signs of each variable, by its definition and its name.
    locals: HashMap<(Option<usize>, String), FloatSigns>,
    /// By the name of a closure's function.
    pub closures: HashMap<String, Closure>,
    pub facts: Facts,
}

/// What the place where a closure is written says of its parameters.
#[derive(Default)]
pub(super) struct Closure {
    /// So many of the first are variables that it captures.
    pub captured: usize,
    /// The list whose entries its own first one gets.
    pub list: Option<Path>,
}

/// `outline` has the definitions, and `spans` where each of them starts and ends.
pub fn gather(
    file: &Arc<SourceFile>,
    ast: &AST,
    outline: Outline,
    spans: &[(Position, Position)],
) -> Facts {
    let facts = Facts {
        outline,
        ..Facts::default()
    };
    let mut walker = Walker {
        file,
        spans,
        in_closure: false,
        locals: HashMap::new(),
        closures: HashMap::new(),
        facts,
    };
    let mut idle_lines = IdleLines::new(file, &walker.facts.outline.definitions);
    idle_lines.top_level(ast.statements());
    walker.block(ast.statements());
    let mut definitions: Vec<_> = ast.iter_fn_def().collect();
    // Closures come last, so that the variables which they capture are known.
    definitions.sort_by_key(|function| {
        (
            names::is_closure(&function.name),
            function.body.start_position(),
        )
    });
    for function in definitions {
        let body = body_of(function);
        walker.in_closure = names::is_closure(&function.name);
        walker.bind_closure_parameters(function);
        walker.block(&body);
        let definition = walker.definition_at(function.body.start_position());
        let role = definition.map(|index| walker.facts.outline.definitions[index].role);
        idle_lines.function(&function.name, role, &body);
        if walker.is_in_constructor(function.body.start_position()) {
            walker.constructor_block(&body);
        }
    }
    walker.facts.outline.warnings = idle_lines.warnings;
    walker.facts
}

/// A function's statements. Rhai does not export the type of a body, so this walks a tree that
/// holds only that function.
pub fn body_of(function: &Arc<ScriptFuncDef>) -> Vec<Stmt> {
    let mut module = Module::new();
    let mut body = Vec::new();
    module.set_script_fn(function.clone());
    AST::new_from_module(module).walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            body.push((*statement).clone());
        }
        true
    });
    body
}

impl Walker<'_> {
    pub(super) fn definition_at(&self, position: Position) -> Option<usize> {
        let index = self
            .spans
            .partition_point(|(start, _)| *start <= position)
            .checked_sub(1)?;
        (position <= self.spans[index].1).then_some(index)
    }

    /// Whether a position is in `create` itself, and not in one of its closures.
    fn is_in_constructor(&self, position: Position) -> bool {
        let Some(definition) = self.definition_at(position) else {
            return false;
        };
        !self.in_closure && self.facts.outline.definitions[definition].role == Role::Constructor
    }

    fn add_probe(&mut self, probe: Option<(Position, Probe)>) {
        if let Some((position, kind)) = probe {
            self.facts.probes.insert(position, kind);
        }
    }

    fn add_property(&mut self, key: &str, position: Position, access: Access) {
        self.facts
            .properties
            .push((key.to_owned(), position, access));
    }

    fn note(&mut self, position: Position, usage: Usage) {
        let definition = self.definition_at(position);
        self.facts.outline.usages.push((definition, usage));
    }

    fn block(&mut self, statements: &[Stmt]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn expressions(&mut self, expressions: &[Expr]) {
        for expression in expressions {
            self.expression(expression);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        self.add_probe(Probe::of_statement(statement));
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expression(&flow.expr);
                self.block(flow.body.statements());
                self.block(flow.branch.statements());
            }
            Stmt::For(parts, _) => {
                let (variable, counter, flow) = &**parts;
                self.bind(
                    &variable.name,
                    variable.pos,
                    self.whole_path(&Chain::of(&flow.expr)),
                    true,
                );
                if let Some(counter) = counter {
                    self.bind(&counter.name, counter.pos, None, false);
                }
                self.expression(&flow.expr);
                self.block(flow.body.statements());
            }
            Stmt::TryCatch(flow, position) => {
                if let Expr::Variable(caught, ..) = &flow.expr {
                    self.bind(&caught.1, *position, None, false);
                }
                self.block(flow.body.statements());
                self.block(flow.branch.statements());
            }
            Stmt::Switch(parts, _) => {
                let (subject, arms) = &**parts;
                for arm in &arms.expressions {
                    self.add_probe(Probe::of_expression(&arm.rhs));
                }
                self.expression(subject);
                for arm in &arms.expressions {
                    self.expression(&arm.lhs);
                    self.expression(&arm.rhs);
                }
            }
            Stmt::Var(parts, _, position) => {
                let (variable, value, _) = &**parts;
                self.expression(value);
                self.bind(
                    &variable.name,
                    *position,
                    self.whole_path(&Chain::of(value)),
                    false,
                );
                let signs = self.float_signs([value]);
                let definition = self.definition_at(*position);
                self.locals
                    .insert((definition, variable.name.to_string()), signs);
            }
            Stmt::Assignment(parts) => self.assignment(&parts.0, &parts.1.lhs, &parts.1.rhs),
            Stmt::FnCall(call, position) => self.call(call, *position),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::Return(Some(value), flags, position) => {
                self.expression(value);
                let is_throw = flags.contains(ASTFlags::BREAK);
                if !is_throw && self.is_in_constructor(*position) {
                    self.constructor_result(value);
                }
            }
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) => self.expression(value),
            Stmt::Import(parts, _) => self.import(&parts.0, &parts.1.name),
            _ => {}
        }
    }

    fn import(&mut self, path: &Expr, alias: &str) {
        let written = match path {
            Expr::StringConstant(text, _) => Some(text.to_string()),
            _ => None,
        };
        self.facts.imports.push(Import {
            path: written,
            alias: alias.to_owned(),
            place: place(self.file, path.start_position()),
        });
    }

    fn assignment(&mut self, operator: &rhai::OpAssignment, target: &Expr, value: &Expr) {
        let first_usage = self.facts.outline.usages.len();
        self.expression(value);
        if let Expr::Variable(variable, ..) = target {
            self.facts.reassigned.insert(variable.1.to_string());
            self.bind(&variable.1, target.position(), None, false);
        }
        let chain = Chain::of(target);
        if let Expr::Variable(variable, ..) = chain.root {
            self.facts.assigned_into.insert(variable.1.to_string());
        }
        // A key that is only updated must have been made elsewhere.
        if let Some(Link::Property(key, _)) = chain.links.last()
            && !operator.is_op_assignment()
        {
            self.facts.outline.written_keys.insert((*key).to_owned());
        }
        if operator.is_op_assignment() {
            self.chain(&chain, Access::Update);
        } else {
            if let Some(path) = self.whole_path(&chain) {
                self.note_feedback(path, first_usage, target.position());
            }
            self.chain(&chain, Access::Assign);
        }
        if let Some((.., "/")) = operator.get_op_assignment_info() {
            self.division([target, value], operator.position());
        }
    }

    /// Notes a write to `path` if a usage since `first_usage` reads it.
    fn note_feedback(&mut self, path: Path, first_usage: usize, position: Position) {
        let reads_it = |(_, usage): &(_, Usage)| match usage {
            Usage::Path(read, _) => read.same_as(&path),
            Usage::Call {
                name, arguments, ..
            } => {
                name == "element.var"
                    && field_path(arguments).is_some_and(|read| read.same_as(&path))
            }
            _ => false,
        };
        if self.facts.outline.usages[first_usage..]
            .iter()
            .any(reads_it)
        {
            self.note(position, Usage::Feedback(path));
        }
    }

    fn expression(&mut self, expression: &Expr) {
        self.note_closure(expression, None);
        match expression {
            Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => self.expressions(parts),
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => {
                self.expressions(parts);
            }
            Expr::Map(map, _) => {
                for (key, value) in &map.0 {
                    self.facts.outline.written_keys.insert(key.name.to_string());
                    self.expression(value);
                    if !matches!(value, Expr::Map(..)) && self.float_signs([value]).certain {
                        self.facts.outline.float_keys.insert(key.name.to_string());
                    }
                }
            }
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::FnCall(call, position) => self.call(call, *position),
            Expr::Dot(..) | Expr::Index(..) => self.chain(&Chain::of(expression), Access::Read),
            Expr::Variable(variable, _, position) => {
                let (index, name, modules, _) = &**variable;
                // The parser gives an index to each variable that it finds in scope. A closure's
                // captured variables have none, but they are checked where the closure is made.
                if !modules.is_empty() || (index.is_none() && !self.in_closure) {
                    self.refer(modules, name, *position, Form::Variable);
                }
            }
            Expr::FloatConstant(_, position) => self.saw_float(*position),
            _ => {}
        }
    }

    fn saw_float(&mut self, position: Position) {
        if let Some(definition) = self.definition_at(position) {
            self.facts.outline.definitions[definition].has_float = true;
        }
    }

    fn refer(&mut self, modules: &rhai::Namespace, name: &str, position: Position, form: Form) {
        if gives_float(name) {
            self.saw_float(position);
        }
        let modules = modules
            .path
            .iter()
            .map(|module| module.name.to_string())
            .collect();
        self.facts.references.push(Reference {
            modules,
            name: name.to_owned(),
            place: place(self.file, position),
            form,
        });
    }

    fn call(&mut self, call: &FnCallExpr, position: Position) {
        let first_usage = self.facts.outline.usages.len();
        self.expressions(&call.args);
        if let Some(wording) = wording_in(call) {
            let definition = self.definition_at(position);
            self.facts.outline.wordings.push((definition, wording));
        }
        for (event, position) in events_awaited_by(call) {
            let awaited = (event.to_owned(), place(self.file, position));
            self.facts.outline.awaited_events.push(awaited);
        }
        if call.name == "refuse" {
            self.facts
                .probes
                .entry(position)
                .or_insert(Probe::Expression);
        }
        if let Some(key) = names::getter_key(&call.name) {
            self.add_property(key, position, Access::Read);
        } else if !call.is_operator_call() && !call.name.starts_with(['-', '+', '!']) {
            let arity = call.args.len();
            self.refer(&call.namespace, &call.name, position, Form::Call { arity });
        } else if call.name == "/" {
            self.division(&call.args, position);
        }
        if !call.is_operator_call() && !call.is_qualified() {
            let arguments: Vec<_> = call
                .args
                .iter()
                .map(|argument| self.argument(argument))
                .collect();
            if call.name == "element.set"
                && let Some(path) = field_path(&arguments)
            {
                self.note_feedback(path, first_usage, position);
            }
            let usage = Usage::Call {
                name: call.name.replace(names::EMIT_STATEMENT, names::EMIT),
                place: place(self.file, position),
                arguments,
            };
            self.note(position, usage);
        }
    }

    fn argument(&self, expression: &Expr) -> Argument {
        match expression {
            Expr::StringConstant(text, position) => {
                Argument::Text(text.to_string(), place(self.file, *position))
            }
            Expr::Map(map, _) => {
                let entries = map.0.iter().map(|(key, value)| MapEntry {
                    key: key.name.to_string(),
                    place: place(self.file, key.pos),
                    literal: literal(value),
                });
                Argument::Map(entries.collect())
            }
            other => self
                .whole_path(&Chain::of(other))
                .map_or(Argument::Other, Argument::Path),
        }
    }

    fn chain(&mut self, chain: &Chain<'_>, whole: Access) {
        self.expression(chain.root);
        let accesses: Vec<_> = (0..chain.links.len())
            .map(|link| chain.access(link, whole))
            .collect();
        if let Some(list) = self.path(chain)
            && let Some(Link::Method(call, _)) = chain.links.get(list.keys.len())
            && ITEM_METHODS.contains(&call.name.as_str())
            && let Some(callback) = call.args.first()
        {
            self.note_closure(callback, Some(list));
        }
        if let Some(list) = self.path(chain)
            && let [Link::Index(..), Link::Property(key, position), ..] =
                chain.links[list.keys.len()..]
        {
            let (key, place) = (key.to_owned(), place(self.file, position));
            self.note(position, Usage::EntryKey { list, key, place });
        }
        for (link, access) in chain.links.iter().zip(&accesses) {
            match *link {
                Link::Property(key, position) => self.add_property(key, position, *access),
                Link::Index(index, position) => {
                    self.add_property(INDEXED, position, *access);
                    self.expression(index);
                }
                Link::Method(call, position) => {
                    self.expressions(&call.args);
                    let arity = call.args.len();
                    self.refer(
                        &call.namespace,
                        &call.name,
                        position,
                        Form::Method { arity },
                    );
                }
            }
        }
        if let Some(path) = self.path(chain).filter(|path| !path.keys.is_empty()) {
            let access = accesses[path.keys.len() - 1];
            self.note(chain.root.position(), Usage::Path(path, access));
        }
    }

    /// The chain as far as it is a variable and literal keys.
    fn path(&self, chain: &Chain<'_>) -> Option<Path> {
        let Expr::Variable(variable, ..) = chain.root else {
            return None;
        };
        let keys = chain.links.iter().map_while(|link| match link {
            Link::Property(key, position) => Some(((*key).to_owned(), place(self.file, *position))),
            Link::Index(Expr::StringConstant(key, position), _) => {
                Some((key.to_string(), place(self.file, *position)))
            }
            _ => None,
        });
        Some(Path {
            root: variable.1.to_string(),
            keys: keys.collect(),
        })
    }

    fn whole_path(&self, chain: &Chain<'_>) -> Option<Path> {
        self.path(chain)
            .filter(|path| path.keys.len() == chain.links.len())
    }

    fn division<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>, position: Position) {
        let signs = self.float_signs(operands);
        if !signs.certain {
            let usage = Usage::Division {
                place: place(self.file, position),
                fields: signs.fields.into_iter().collect(),
            };
            self.note(position, usage);
        }
    }

    fn float_signs<'e>(&self, expressions: impl IntoIterator<Item = &'e Expr>) -> FloatSigns {
        let mut signs = FloatSigns::default();
        for expression in expressions {
            signs.add(expression, |name, position| {
                self.signs_of_variable(name, position)
            });
        }
        signs
    }

    fn signs_of_variable(&self, name: &str, position: Position) -> Option<&FloatSigns> {
        // A constant is declared at the top level, wherever it is read.
        let definition = if names::is_constant(name) {
            None
        } else {
            self.definition_at(position)
        };
        self.locals
            .get(&(definition, names::written(name).to_owned()))
    }
}

/// The field that a primitive's first two arguments name.
fn field_path(arguments: &[Argument]) -> Option<Path> {
    let [Argument::Path(element), Argument::Text(key, place), ..] = arguments else {
        return None;
    };
    let mut path = element.clone();
    path.keys.push((key.clone(), place.clone()));
    Some(path)
}

fn literal(expression: &Expr) -> Option<String> {
    match expression {
        Expr::StringConstant(text, _) => Some(text.to_string()),
        Expr::IntegerConstant(integer, _) => Some(integer.to_string()),
        _ => None,
    }
}
