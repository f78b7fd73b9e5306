//! One pass over a script's syntax tree, which gathers all that the checks and the bindings need.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Module, Position, ScriptFuncDef, Stmt};

use super::chain::{Chain, Link};
use super::host::Access;
use super::names;
use super::observe::Probe;
use super::outline::{Argument, MapEntry, Outline, Path, Role, Usage};
use super::tokens::place;
use crate::diagnostic::{Place, SourceFile};

/// Stands for the key in `element[key]`, which only the run knows.
pub const INDEXED: &str = "[]";

/// A function or variable that the script names.
pub struct Reference {
    pub modules: Vec<String>,
    pub name: String,
    pub place: Place,
    pub form: Form,
}

pub enum Form {
    Call { arity: usize },
    Method { arity: usize },
    Variable,
}

pub struct Import {
    /// `None` if the path is computed.
    pub path: Option<String>,
    pub alias: String,
    pub place: Place,
}

#[derive(Default)]
pub struct Facts {
    pub outline: Outline,
    pub references: Vec<Reference>,
    pub imports: Vec<Import>,
    /// Each property in the text, with its position and what happens to it.
    pub properties: Vec<(String, Position, Access)>,
    /// The places that coverage counts.
    pub probes: BTreeMap<Position, Probe>,
    /// Variables that are given a new value.
    pub reassigned: BTreeSet<String>,
    /// The same for a part of their value.
    pub assigned_into: BTreeSet<String>,
}

/// What suggests that a value is a float.
#[derive(Clone, Default)]
struct FloatSigns {
    certain: bool,
    fields: BTreeSet<String>,
}

struct Walker<'a> {
    file: &'a Arc<SourceFile>,
    spans: &'a [(Position, Position)],
    in_closure: bool,
    locals: HashMap<(Option<usize>, String), FloatSigns>,
    facts: Facts,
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
        facts,
    };
    walker.block(ast.statements());
    let mut definitions: Vec<_> = ast.iter_fn_def().collect();
    definitions.sort_by_key(|function| {
        (
            names::is_closure(&function.name),
            function.body.start_position(),
        )
    });
    for function in definitions {
        let body = body_of(function);
        walker.in_closure = names::is_closure(&function.name);
        walker.block(&body);
        if walker.role_at(function.body.start_position()) == Some(Role::Constructor)
            && !walker.in_closure
        {
            walker.result_of(&body);
        }
    }
    walker.facts
}

/// Rhai does not export the type of a body, but it walks a tree that holds only this one.
pub fn body_of(function: &Arc<ScriptFuncDef>) -> Vec<Stmt> {
    let (mut module, mut body) = (Module::new(), Vec::new());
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
    fn definition_at(&self, position: Position) -> Option<usize> {
        let index = self
            .spans
            .partition_point(|(start, _)| *start <= position)
            .checked_sub(1)?;
        (position <= self.spans[index].1).then_some(index)
    }

    fn role_at(&self, position: Position) -> Option<Role> {
        Some(self.facts.outline.definitions[self.definition_at(position)?].role)
    }

    fn note(&mut self, position: Position, usage: Usage) {
        let definition = self.definition_at(position);
        self.facts.outline.usages.push((definition, usage));
    }

    fn block(&mut self, statements: &[Stmt]) {
        statements
            .iter()
            .for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        self.facts.probes.extend(Probe::of_statement(statement));
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expression(&flow.expr);
                self.block(flow.body.statements());
                self.block(flow.branch.statements());
            }
            Stmt::For(parts, _) => {
                self.expression(&parts.2.expr);
                self.block(parts.2.body.statements());
            }
            Stmt::TryCatch(flow, _) => {
                self.block(flow.body.statements());
                self.block(flow.branch.statements());
            }
            Stmt::Switch(parts, _) => {
                self.facts.probes.extend(
                    parts
                        .1
                        .expressions
                        .iter()
                        .filter_map(|arm| Probe::of_expression(&arm.rhs)),
                );
                self.expression(&parts.0);
                parts
                    .1
                    .expressions
                    .iter()
                    .flat_map(|case| [&case.lhs, &case.rhs])
                    .for_each(|part| self.expression(part));
            }
            Stmt::Var(parts, _, position) => {
                self.expression(&parts.1);
                let signs = self.float_signs([&parts.1]);
                self.locals.insert(
                    (self.definition_at(*position), parts.0.name.to_string()),
                    signs,
                );
            }
            Stmt::Assignment(parts) => self.assignment(&parts.0, &parts.1.lhs, &parts.1.rhs),
            Stmt::FnCall(call, position) => self.call(call, *position),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::Return(Some(value), flags, position) => {
                self.expression(value);
                if self.role_at(*position) == Some(Role::Constructor)
                    && !self.in_closure
                    && !flags.contains(ASTFlags::BREAK)
                {
                    self.result(value);
                }
            }
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) => self.expression(value),
            Stmt::Import(parts, _) => self.facts.imports.push(Import {
                path: if let Expr::StringConstant(path, _) = &parts.0 {
                    Some(path.to_string())
                } else {
                    None
                },
                alias: parts.1.name.to_string(),
                place: place(self.file, parts.0.start_position()),
            }),
            _ => {}
        }
    }

    fn assignment(&mut self, operator: &rhai::OpAssignment, target: &Expr, value: &Expr) {
        let first_usage = self.facts.outline.usages.len();
        self.expression(value);
        if let Expr::Variable(variable, ..) = target {
            self.facts.reassigned.insert(variable.1.to_string());
        }
        let chain = Chain::of(target);
        if let Expr::Variable(variable, ..) = chain.root {
            self.facts.assigned_into.insert(variable.1.to_string());
        }
        if let Some(Link::Property(key, _)) = chain.links.last() {
            self.facts.outline.written_keys.insert((*key).to_owned());
        }
        if let Some(path) = self
            .whole_path(&chain)
            .filter(|_| !operator.is_op_assignment())
        {
            self.note_feedback(path, first_usage, target.position());
        }
        self.chain(
            &chain,
            if operator.is_op_assignment() {
                Access::Update
            } else {
                Access::Assign
            },
        );
        if operator
            .get_op_assignment_info()
            .is_some_and(|(.., symbol)| symbol == "/")
        {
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
        match expression {
            Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => {
                parts.iter().for_each(|part| self.expression(part))
            }
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => {
                parts.iter().for_each(|part| self.expression(part))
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
            // What a closure captures has no index in it, and is looked at where the closure is made.
            Expr::Variable(variable, _, position)
                if !variable.2.is_empty() || (variable.0.is_none() && !self.in_closure) =>
            {
                self.refer(&variable.2, &variable.1, *position, Form::Variable);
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
        call.args
            .iter()
            .for_each(|argument| self.expression(argument));
        if call.name == "refuse" {
            self.facts
                .probes
                .entry(position)
                .or_insert(Probe::Expression);
        }
        if let Some(key) = names::getter_key(&call.name) {
            self.facts
                .properties
                .push((key.to_owned(), position, Access::Read));
        } else if !call.is_operator_call() && !call.name.starts_with(['-', '+', '!']) {
            self.refer(
                &call.namespace,
                &call.name,
                position,
                Form::Call {
                    arity: call.args.len(),
                },
            );
        } else if call.name == "/" {
            self.division(&call.args, position);
        }
        if !call.is_operator_call() && !call.is_qualified() {
            let arguments: Vec<_> = call
                .args
                .iter()
                .map(|argument| self.argument(argument))
                .collect();
            if let Some(path) = field_path(&arguments).filter(|_| call.name == "element.set") {
                self.note_feedback(path, first_usage, position);
            }
            self.note(
                position,
                Usage::Call {
                    name: call.name.to_string(),
                    place: place(self.file, position),
                    arguments,
                },
            );
        }
    }

    fn argument(&self, expression: &Expr) -> Argument {
        match expression {
            Expr::StringConstant(text, position) => {
                Argument::Text(text.to_string(), place(self.file, *position))
            }
            Expr::Map(map, _) => Argument::Map(
                map.0
                    .iter()
                    .map(|(key, value)| MapEntry {
                        key: key.name.to_string(),
                        place: place(self.file, key.pos),
                        literal: literal(value),
                    })
                    .collect(),
            ),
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
        for (link, access) in chain.links.iter().zip(&accesses) {
            match *link {
                Link::Property(key, position) => {
                    self.facts
                        .properties
                        .push((key.to_owned(), position, *access))
                }
                Link::Index(index, position) => {
                    self.facts
                        .properties
                        .push((INDEXED.to_owned(), position, *access));
                    self.expression(index);
                }
                Link::Method(call, position) => {
                    call.args
                        .iter()
                        .for_each(|argument| self.expression(argument));
                    self.refer(
                        &call.namespace,
                        &call.name,
                        position,
                        Form::Method {
                            arity: call.args.len(),
                        },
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
            self.note(
                position,
                Usage::Division {
                    place: place(self.file, position),
                    fields: signs.fields.into_iter().collect(),
                },
            );
        }
    }

    fn float_signs<'e>(&self, expressions: impl IntoIterator<Item = &'e Expr>) -> FloatSigns {
        let mut signs = FloatSigns::default();
        let mut look = |path: &[ASTNode<'_>]| {
            match path.last() {
                Some(ASTNode::Expr(Expr::FloatConstant(..))) => signs.certain = true,
                Some(ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _))) => {
                    signs.certain |= gives_float(&call.name)
                }
                Some(ASTNode::Expr(Expr::Property(property, _))) => {
                    signs.fields.extend([property.2.to_string()])
                }
                Some(ASTNode::Expr(Expr::StringConstant(key, _))) => {
                    signs.fields.extend([key.to_string()])
                }
                Some(ASTNode::Expr(Expr::Variable(variable, _, position))) => {
                    let definition = self
                        .definition_at(*position)
                        .filter(|_| !names::is_constant(&variable.1));
                    if let Some(local) = self
                        .locals
                        .get(&(definition, names::written(&variable.1).to_owned()))
                    {
                        signs.certain |= local.certain;
                        signs.fields.extend(local.fields.iter().take(16).cloned());
                    }
                }
                _ => {}
            }
            true
        };
        expressions
            .into_iter()
            .for_each(|expression| _ = expression.walk(&mut Vec::new(), &mut look));
        signs
    }

    /// Looks at the value that a block of the constructor ends in.
    fn result_of(&mut self, statements: &[Stmt]) {
        match statements.last() {
            Some(Stmt::Expr(value)) => self.result(value),
            Some(Stmt::Block(block)) => self.result_of(block.statements()),
            Some(Stmt::If(flow, _)) => [&flow.body, &flow.branch]
                .into_iter()
                .for_each(|block| self.result_of(block.statements())),
            Some(Stmt::Switch(parts, _)) => parts
                .1
                .expressions
                .iter()
                .for_each(|case| self.result(&case.rhs)),
            Some(Stmt::FnCall(call, _)) if call.name == "refuse" => {}
            None | Some(Stmt::Return(..)) => {}
            Some(_) => self.facts.outline.constructor_is_open = true,
        }
    }

    fn result(&mut self, value: &Expr) {
        match (value, self.argument(value)) {
            (_, Argument::Map(entries)) => self
                .facts
                .outline
                .constructor_keys
                .extend(entries.into_iter().map(|entry| (entry.key, entry.place))),
            (Expr::Stmt(block), _) => self.result_of(block.statements()),
            (Expr::FnCall(call, _), _) if call.name == "refuse" => {}
            _ => self.facts.outline.constructor_is_open = true,
        }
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

fn gives_float(function: &str) -> bool {
    [
        "to_float",
        "parse_float",
        "sqrt",
        "ln",
        "log",
        "exp",
        "PI",
        "E",
    ]
    .contains(&function)
}
