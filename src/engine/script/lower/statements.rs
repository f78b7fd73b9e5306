//! Blocks, variables, branches and loops.

use std::ops::ControlFlow;
use std::sync::Arc;

use rhai::{ASTFlags, Expr, FlowControl, Ident, OpAssignment, Stmt};

use super::chains::range;
use super::code::{Code, Statement, sequence};
use super::frame::{Exit, Frame, Outcome};
use super::lowerer::{Binding, CHEAP_BRANCH, Lowerer, Lowering};
use super::operators::{binary, size_of_item};
use super::sums;
use crate::engine::script::chain::{Chain, Link};
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn block(&mut self, statements: &'a [Stmt]) -> Lowering {
        self.scoped(|lowerer| {
            let mut lowered = Vec::new();
            for statement in statements {
                let position = statement.position();
                lowered.push(lowerer.node(position, |lowerer| lowerer.statement(statement))?);
            }
            // A block that ends in a `let` or an assignment gives `()`.
            let last = match lowered.pop_if(|last| last.target.is_none()) {
                Some(last) => last.code,
                None => Code::UNIT,
            };
            Ok(sequence(lowered, last))
        })
    }

    fn statement(&mut self, statement: &'a Stmt) -> Lowering<Statement> {
        match statement {
            // Rhai would refuse to change a constant's parts.
            Stmt::Var(parts, flags, position) if flags.contains(ASTFlags::CONSTANT) => {
                self.obstacle(format!("the local constant `{}`", parts.0.name), *position)
            }
            Stmt::Var(parts, ..) => {
                let (name, value, _) = &**parts;
                let value = self.expression(value)?;
                Ok(self.declare(&name.name, value))
            }
            Stmt::Assignment(parts) => self.assignment(&parts.0, &parts.1.lhs, &parts.1.rhs),
            other => Ok(Statement::run(self.value_of(other)?)),
        }
    }

    /// Lowers a statement that writes no variable itself.
    fn value_of(&mut self, statement: &'a Stmt) -> Lowering {
        match statement {
            Stmt::Noop(_) => Ok(Code::UNIT),
            Stmt::Expr(expression) => self.expression(expression),
            Stmt::FnCall(call, position) => self.call(call, *position),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::If(flow, _) => self.if_else(flow),
            Stmt::Switch(parts, _) => self.switch(&parts.0, &parts.1),
            Stmt::For(parts, _) => {
                self.scoped(|lowerer| lowerer.for_loop(&parts.0, parts.1.as_ref(), &parts.2))
            }
            Stmt::While(flow, _) => self.while_loop(flow),
            // This is a `throw`. It gives up, because only the interpreter can report it.
            Stmt::Return(_, flags, _) if flags.contains(ASTFlags::BREAK) => Ok(Code::new(|_| None)),
            Stmt::Return(value, ..) => {
                self.returns = true;
                self.exit(value.as_deref(), Exit::Return)
            }
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                self.exit(value.as_deref(), Exit::Break)
            }
            Stmt::BreakLoop(..) => self.exit(None, |_| Exit::Continue),
            Stmt::TryCatch(_, position) => self.obstacle("`try`", *position),
            Stmt::Do(.., position) => self.obstacle("a `do` loop", *position),
            other => self.obstacle("this kind of statement", other.position()),
        }
    }

    fn exit(&mut self, value: Option<&'a Expr>, exit: fn(Value) -> Exit) -> Lowering {
        let value = match value {
            Some(value) => self.expression(value)?,
            None => Code::UNIT,
        };
        Ok(Code::new(move |frame| {
            let value = value.run(frame)?;
            frame.leave(exit(value))
        }))
    }

    fn assignment(
        &mut self,
        operator: &OpAssignment,
        target: &'a Expr,
        value: &'a Expr,
    ) -> Lowering<Statement> {
        let chain = Chain::of(target);
        let position = target.start_position();
        let value = self.operand(value)?;
        let Expr::Variable(variable, ..) = chain.root else {
            return self.obstacle("this assignment", position);
        };
        let (_, name, modules, _) = &**variable;
        let local = match self.variable(name) {
            Some((&Binding::Local(local), true)) if modules.is_empty() => local,
            _ => return self.obstacle(format!("this assignment to `{name}`"), position),
        };
        let key = match (&chain.links[..], operator.get_op_assignment_info()) {
            ([], None) => return Ok(Statement::store(local, value)),
            ([], Some((.., symbol))) => {
                let Some(updated) = updated(local, symbol, value) else {
                    return self.obstacle(format!("`{symbol}=`"), position);
                };
                return Ok(Statement::store(local, updated));
            }
            ([Link::Property(key, _)], None) if !chain.is_optional[0] => {
                Code::Constant((*key).into())
            }
            ([Link::Index(key, _)], None) if !chain.is_optional[0] => self.operand(key)?,
            _ => return self.obstacle("this assignment to a part", position),
        };
        Ok(Statement::run(insert_into_map(local, key, value)))
    }

    /// Lowers code that charges its own cost each time that it runs. If it costs no more than
    /// `free`, the cost stays with the surrounding code instead.
    pub fn metered(&mut self, free: usize, lower: impl FnOnce(&mut Self) -> Lowering) -> Lowering {
        let before = self.cost;
        let code = lower(self)?;
        let cost = self.cost - before + 1;
        if cost <= free {
            return Ok(code);
        }
        self.cost = before;
        Ok(Code::quick(move |frame| {
            if frame.charge(cost).is_none() {
                return Outcome::Exited;
            }
            code.outcome(frame)
        }))
    }

    fn if_else(&mut self, flow: &'a FlowControl) -> Lowering {
        let condition = self.operand(&flow.expr)?;
        let mut branch = |holds: bool| {
            let block = if holds { &flow.body } else { &flow.branch };
            self.metered(CHEAP_BRANCH, |lowerer| lowerer.block(block.statements()))
        };
        if let Some(&Value::Boolean(holds)) = condition.constant() {
            return branch(holds);
        }
        let then = branch(true)?;
        let otherwise = branch(false)?;
        Ok(Code::quick(move |frame| match condition.test(frame) {
            Some(true) => then.outcome(frame),
            Some(false) => otherwise.outcome(frame),
            None => Outcome::Exited,
        }))
    }

    fn for_loop(
        &mut self,
        item: &'a Ident,
        counter: Option<&'a Ident>,
        flow: &'a FlowControl,
    ) -> Lowering {
        let items = match range(&flow.expr) {
            Some((start, end, is_inclusive)) => {
                let start = self.operand(start)?;
                let end = self.operand(end)?;
                Items::Range {
                    start,
                    end,
                    is_inclusive,
                }
            }
            None => Items::List(self.operand(&flow.expr)?),
        };
        let counter = counter.map(|counter| self.declare_item(&counter.name));
        let item = self.declare_item(&item.name);
        let body = self.metered(0, |lowerer| lowerer.block(flow.body.statements()))?;
        let body = ForBody {
            counter,
            item,
            code: body,
        };
        Ok(Code::new(move |frame| match &items {
            Items::List(list) => {
                let Value::List(list) = list.run(frame)? else {
                    return None;
                };
                body.run_for(list.iter().cloned(), frame)
            }
            Items::Range {
                start,
                end,
                is_inclusive,
            } => {
                let (Value::Integer(start), Value::Integer(end)) =
                    (start.run(frame)?, end.run(frame)?)
                else {
                    return None;
                };
                let end = end.checked_add((*is_inclusive).into())?;
                body.run_for((start..end).map(Value::Integer), frame)
            }
        }))
    }

    fn while_loop(&mut self, flow: &'a FlowControl) -> Lowering {
        let is_endless = matches!(flow.expr, Expr::Unit(_));
        let condition = self.metered(0, |lowerer| {
            if is_endless {
                Ok(Code::Constant(true.into()))
            } else {
                lowerer.operand(&flow.expr)
            }
        })?;
        let body = self.metered(0, |lowerer| lowerer.block(flow.body.statements()))?;
        Ok(Code::new(move |frame| {
            while condition.test(frame)? {
                if let ControlFlow::Break(ending) = run_iteration(&body, frame) {
                    return ending;
                }
            }
            Some(Value::Null)
        }))
    }
}

/// The new value of a local after an assignment such as `+=`, whose operator is `symbol`.
fn updated(local: usize, symbol: &str, value: Code) -> Option<Code> {
    let old = Code::Local(local);
    match symbol {
        "+" | "-" => Some(sums::of_two(old, value, symbol == "-")),
        _ => binary(symbol, old, value),
    }
}

/// `map[key] = value`, for a map in a local.
fn insert_into_map(local: usize, key: Code, value: Code) -> Code {
    Code::new(move |frame| {
        let value = value.run(frame)?;
        let key = key.run(frame)?;
        frame.make_room(size_of_item(&key)? + size_of_item(&value)?)?;
        let Value::Map(map) = &mut frame.locals[local] else {
            return None;
        };
        // A shared map is copied here, and its size has not been counted yet.
        let copied = if Arc::get_mut(map).is_some() {
            Some(0)
        } else {
            map.iter()
                .map(|(key, item)| Some(key.len() + size_of_item(item)?))
                .sum()
        };
        Arc::make_mut(map).insert(key.as_text()?.to_owned(), value);
        frame.make_room(copied?)?;
        Some(Value::Null)
    })
}

/// What a `for` loop goes through.
enum Items {
    List(Code),
    Range {
        start: Code,
        end: Code,
        is_inclusive: bool,
    },
}

/// The body of a `for` loop, and the locals of its variables.
struct ForBody {
    counter: Option<usize>,
    item: usize,
    code: Code,
}

impl ForBody {
    #[inline]
    fn run_for(&self, items: impl Iterator<Item = Value>, frame: &mut Frame<'_>) -> Option<Value> {
        for (item, index) in items.zip(0..) {
            if let Some(counter) = self.counter {
                frame.locals[counter] = Value::Integer(index);
            }
            frame.locals[self.item] = item;
            if let ControlFlow::Break(ending) = run_iteration(&self.code, frame) {
                return ending;
            }
        }
        Some(Value::Null)
    }
}

/// Runs a loop's body once. If that ends the loop, the `Break` holds the loop's result.
fn run_iteration(body: &Code, frame: &mut Frame<'_>) -> ControlFlow<Option<Value>> {
    if body.run(frame).is_some() {
        return ControlFlow::Continue(());
    }
    match std::mem::take(&mut frame.aside.exit) {
        Exit::Continue => ControlFlow::Continue(()),
        Exit::Break(value) => ControlFlow::Break(Some(value)),
        other => ControlFlow::Break(frame.leave(other)),
    }
}
