//! Finds code that does not do what it seems to: it uses a result that is always `()`, changes a
//! copy, or drops the only result.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rhai::{Expr, FnCallExpr, Position, Stmt};

use super::chain::{Chain, Link};
use super::closures::{ITEM_METHODS, closure};
use super::names;
use super::outline::{Definition, Role};
use super::tokens::place;
use crate::diagnostic::{Diagnostic, SourceFile};

/// Rhai's functions that change their first argument and give `()`.
const IN_PLACE: [&str; 22] = [
    "append",
    "chop",
    "clear",
    "crop",
    "dedup",
    "fill_with",
    "insert",
    "make_lower",
    "make_upper",
    "mixin",
    "pad",
    "push",
    "replace",
    "reverse",
    "set",
    "shuffle",
    "sort",
    "sort_by",
    "sort_desc",
    "splice",
    "trim",
    "truncate",
];
/// Those that change it and give a part of it.
const TAKING: [&str; 5] = ["drain", "pop", "remove", "retain", "shift"];
/// Those that sound like a change, but only give a new value.
const COPYING: [&str; 14] = [
    "abs",
    "ceiling",
    "clamp",
    "filter",
    "extract",
    "floor",
    "max",
    "min",
    "order",
    "order_desc",
    "round",
    "sub_string",
    "to_lower",
    "to_upper",
];

/// What becomes of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Used,
    Dropped,
    /// A helper ends in it. Its caller may drop it, but the helper's variables are gone either way.
    Returned,
    Unknown,
}

pub struct IdleLines<'a> {
    file: &'a Arc<SourceFile>,
    /// The file's own functions and the closures in its maps, which may hide Rhai's.
    own: HashSet<String>,
    /// The closures whose result counts.
    valued: HashSet<String>,
    /// What becomes of the present function's result.
    returned: Fate,
    variables: Variables,
    pub warnings: Vec<Diagnostic>,
}

/// What one function does with its variables.
#[derive(Default)]
struct Variables {
    /// Those that start as a copy of a field, or of an item.
    copies: HashSet<String>,
    /// Where each was last changed in place.
    changed: BTreeMap<String, Position>,
    read: HashSet<String>,
}

impl<'a> IdleLines<'a> {
    pub fn new(file: &'a Arc<SourceFile>, definitions: &[Definition]) -> Self {
        let helpers = definitions
            .iter()
            .filter(|function| function.role == Role::Helper);
        Self {
            file,
            own: helpers.map(|function| function.name.clone()).collect(),
            valued: HashSet::new(),
            returned: Fate::Unknown,
            variables: Variables::default(),
            warnings: Vec::new(),
        }
    }

    pub fn top_level(&mut self, statements: &[Stmt]) {
        self.block(statements, Fate::Unknown);
    }

    /// A closure must come after the function that it is written in, whose role `role` is then.
    pub fn function(&mut self, name: &str, role: Option<Role>, body: &[Stmt]) {
        let fate = match role {
            _ if self.valued.contains(name) => Fate::Used,
            _ if names::is_closure(name) => Fate::Unknown,
            Some(Role::Ledger | Role::Constructor) => Fate::Used,
            Some(Role::Helper) => Fate::Returned,
            Some(Role::Action) => Fate::Dropped,
            None => Fate::Unknown,
        };
        self.returned = fate;
        self.variables = Variables::default();
        self.block(body, fate);
        let Variables {
            copies,
            changed,
            read,
        } = std::mem::take(&mut self.variables);
        for (name, position) in changed {
            if copies.contains(&name) && !read.contains(&name) {
                let message = format!("`{name}` is a copy, and nothing reads it after this change");
                self.warn(
                    position,
                    message,
                    "change the field itself, or assign the copy back to it",
                );
            }
        }
    }

    fn block(&mut self, statements: &[Stmt], fate: Fate) {
        if let Some((last, earlier)) = statements.split_last() {
            for statement in earlier {
                self.statement(statement, Fate::Dropped);
            }
            self.statement(last, fate);
        }
    }

    fn statement(&mut self, statement: &Stmt, fate: Fate) {
        match statement {
            Stmt::If(flow, _) => {
                self.expression(&flow.expr, Fate::Used);
                self.block(flow.body.statements(), fate);
                self.block(flow.branch.statements(), fate);
            }
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expression(&flow.expr, Fate::Used);
                self.block(flow.body.statements(), Fate::Dropped);
            }
            Stmt::For(parts, _) => {
                self.declare(&parts.0.name, &parts.2.expr);
                self.block(parts.2.body.statements(), Fate::Dropped);
            }
            Stmt::TryCatch(flow, _) => {
                self.block(flow.body.statements(), Fate::Unknown);
                self.block(flow.branch.statements(), Fate::Unknown);
            }
            Stmt::Switch(parts, _) => {
                self.expression(&parts.0, Fate::Used);
                for arm in &parts.1.expressions {
                    self.expression(&arm.lhs, Fate::Used);
                    self.expression(&arm.rhs, fate);
                }
            }
            Stmt::Var(parts, ..) => self.declare(&parts.0.name, &parts.1),
            Stmt::Assignment(parts) => {
                self.expression(&parts.1.rhs, Fate::Used);
                match &parts.1.lhs {
                    Expr::Variable(variable, _, position) if parts.0.is_op_assignment() => {
                        self.variables
                            .changed
                            .insert(variable.1.to_string(), *position);
                    }
                    // It may be an element, whose fields are written through any copy.
                    target => self.expression(target, Fate::Unknown),
                }
            }
            Stmt::FnCall(call, position) => self.call(call, *position, fate),
            Stmt::Block(block) => self.block(block.statements(), fate),
            Stmt::Expr(value) => self.expression(value, fate),
            Stmt::Return(Some(value), ..) => self.expression(value, self.returned),
            Stmt::BreakLoop(Some(value), ..) => self.expression(value, Fate::Used),
            _ => {}
        }
    }

    fn declare(&mut self, name: &str, value: &Expr) {
        if matches!(value, Expr::Dot(..) | Expr::Index(..)) {
            self.variables.copies.insert(name.to_owned());
        }
        self.expression(value, Fate::Used);
    }

    fn used(&mut self, expressions: &[Expr]) {
        for expression in expressions {
            self.expression(expression, Fate::Used);
        }
    }

    fn expression(&mut self, expression: &Expr, fate: Fate) {
        match expression {
            Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => self.used(parts),
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => self.used(parts),
            Expr::Map(map, _) => {
                for (key, value) in &map.0 {
                    if closure(value).is_some() {
                        self.own.insert(key.name.to_string());
                    }
                    self.expression(value, Fate::Used);
                }
            }
            Expr::Variable(variable, ..) => _ = self.variables.read.insert(variable.1.to_string()),
            Expr::Stmt(block) => self.block(block.statements(), fate),
            Expr::FnCall(call, position) => self.call(call, *position, fate),
            Expr::Dot(..) | Expr::Index(..) => self.chain(&Chain::of(expression), fate),
            _ => {}
        }
    }

    fn chain(&mut self, chain: &Chain<'_>, fate: Fate) {
        match (chain.root, &chain.links[..]) {
            (Expr::Variable(variable, ..), [Link::Method(call, position)])
                if fate == Fate::Dropped && self.is_among(call, &IN_PLACE) =>
            {
                self.variables
                    .changed
                    .insert(variable.1.to_string(), *position);
            }
            (root, _) => self.expression(root, Fate::Used),
        }
        for (number, link) in (1..).zip(&chain.links) {
            match *link {
                Link::Property(..) => {}
                Link::Index(index, _) => self.expression(index, Fate::Used),
                Link::Method(call, position) => {
                    let is_on_variable = number == 1 && matches!(chain.root, Expr::Variable(..));
                    let fate = match fate {
                        _ if number < chain.links.len() => Fate::Used,
                        Fate::Returned if is_on_variable => Fate::Used,
                        other => other,
                    };
                    self.arguments(call);
                    let is_on_result = match number {
                        1 => matches!(chain.root, Expr::FnCall(..)),
                        _ => matches!(chain.links[number - 2], Link::Method(..)),
                    };
                    if is_on_result && fate == Fate::Dropped && self.is_among(call, &IN_PLACE) {
                        let message =
                            format!("`{}` gets a copy here, so it changes nothing", call.name);
                        self.warn(position, message, "change the field or the variable itself");
                    } else {
                        self.result(call, position, fate);
                    }
                }
            }
        }
    }

    fn arguments(&mut self, call: &FnCallExpr) {
        if ITEM_METHODS.contains(&call.name.as_str()) {
            self.valued
                .extend(call.args.iter().filter_map(closure).map(|(name, _)| name));
        }
        self.used(&call.args);
    }

    fn call(&mut self, call: &FnCallExpr, position: Position, fate: Fate) {
        self.arguments(call);
        let name = &call.name;
        let is_on_field = matches!(call.args.first(), Some(Expr::Dot(..) | Expr::Index(..)));
        let changes = self.is_among(call, &IN_PLACE)
            || (self.is_among(call, &TAKING) && fate == Fate::Dropped);
        if changes && is_on_field {
            let message = format!("`{name}` gets a copy here, so it changes nothing");
            self.warn(
                position,
                message,
                &format!("write it as a method: `….{name}(…)`"),
            );
        } else if call.is_operator_call() && (is_on_field || name == "==") && fate == Fate::Dropped
        {
            let message = format!("nothing uses the result of this `{name}`");
            self.warn(
                position,
                message,
                "an assignment is written with `=`, `+=` or `-=`",
            );
        } else {
            self.result(call, position, fate);
        }
    }

    fn result(&mut self, call: &FnCallExpr, position: Position, fate: Fate) {
        let name = &call.name;
        if fate == Fate::Used && self.is_among(call, &IN_PLACE) {
            let message = format!("`{name}` changes its value in place, and gives `()`");
            self.warn(
                position,
                message,
                "call it on a line of its own, and then use the variable",
            );
        } else if fate == Fate::Dropped && self.is_among(call, &COPYING) {
            let message = format!("`{name}` changes nothing, and nothing uses its result");
            self.warn(position, message, "assign the result");
        }
    }

    fn is_among(&self, call: &FnCallExpr, names: &[&str]) -> bool {
        let name = call.name.as_str();
        !call.is_qualified() && names.contains(&name) && !self.own.contains(name)
    }

    fn warn(&mut self, position: Position, message: String, hint: &str) {
        let finding = Diagnostic::warning("script.no-effect", message);
        self.warnings
            .push(finding.at(place(self.file, position)).hint(hint));
    }
}
