//! Blocks, variables, branches and loops.

use std::ops::ControlFlow;
use std::sync::Arc;

use rhai::{ASTFlags, Expr, FlowControl, Ident, OpAssignment, Stmt};

use super::chains::range;
use super::code::{Code, Step, sequence};
use super::frame::{Exit, Frame, Outcome};
use super::lowerer::{Binding, CHEAP_BRANCH, Lowerer, Lowering};
use super::operators::{binary, size_of_item};
use super::sums;
use crate::engine::script::chain::{Chain, Link};
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn block(&mut self, statements: &'a [Stmt]) -> Lowering {
        self.scoped(|lowerer| {
            let lowered = statements.iter().map(|statement| {
                lowerer.node(statement.position(), |lowerer| lowerer.step(statement))
            });
            let mut lowered = lowered.collect::<Lowering<Vec<_>>>()?;
            let last = lowered
                .pop_if(|(local, _)| local.is_none())
                .map_or(Code::UNIT, |(_, code)| code);
            Ok(sequence(lowered, last))
        })
    }

    fn step(&mut self, statement: &'a Stmt) -> Lowering<Step> {
        match statement {
            // Rhai would refuse to change a constant's parts.
            Stmt::Var(parts, flags, position) if flags.contains(ASTFlags::CONSTANT) => {
                self.obstacle(format!("the local constant `{}`", parts.0.name), *position)
            }
            Stmt::Var(parts, ..) => self
                .expression(&parts.1)
                .map(|value| self.declare(&parts.0.name, value)),
            Stmt::Assignment(parts) => self.assignment(&parts.0, &parts.1.lhs, &parts.1.rhs),
            other => Ok((None, self.statement(other)?)),
        }
    }

    fn statement(&mut self, statement: &'a Stmt) -> Lowering {
        match statement {
            Stmt::Noop(_) => Ok(Code::UNIT),
            Stmt::Expr(expression) => self.expression(expression),
            Stmt::FnCall(call, position) => self.call(call, *position),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::If(flow, _) => self.choice(flow),
            Stmt::Switch(parts, _) => self.switch(&parts.0, &parts.1),
            Stmt::For(parts, _) => {
                self.scoped(|lowerer| lowerer.for_loop(&parts.0, parts.1.as_ref(), &parts.2))
            }
            Stmt::While(flow, _) => self.while_loop(flow),
            // A `throw`, which only the interpreter can report.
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
        let value = value.map_or(Ok(Code::UNIT), |value| self.expression(value))?;
        Ok(Code::new(move |frame| {
            value.run(frame).and_then(|value| frame.leave(exit(value)))
        }))
    }

    fn assignment(
        &mut self,
        operator: &OpAssignment,
        target: &'a Expr,
        value: &'a Expr,
    ) -> Lowering<Step> {
        let (chain, position, value) = (
            Chain::of(target),
            target.start_position(),
            self.operand(value)?,
        );
        let Expr::Variable(variable, ..) = chain.root else {
            return self.obstacle("this assignment", position);
        };
        let Some((&Binding::Local(local), true)) =
            self.variable(&variable.1).filter(|_| variable.2.is_empty())
        else {
            return self.obstacle(format!("this assignment to `{}`", variable.1), position);
        };
        let key = match (&chain.links[..], operator.get_op_assignment_info()) {
            ([], None) => return Ok((Some(local), value)),
            ([], Some((.., symbol @ ("+" | "-")))) => {
                return Ok((
                    Some(local),
                    sums::of_two(Code::Local(local), value, symbol == "-"),
                ));
            }
            ([], Some((.., symbol))) => {
                let updated = binary(symbol, Code::Local(local), value);
                return updated.map_or_else(
                    || self.obstacle(format!("`{symbol}=`"), position),
                    |updated| Ok((Some(local), updated)),
                );
            }
            ([Link::Property(key, _)], None) if !chain.is_optional[0] => {
                Code::Constant((*key).into())
            }
            ([Link::Index(key, _)], None) if !chain.is_optional[0] => self.operand(key)?,
            _ => return self.obstacle("this assignment to a part", position),
        };
        let insert = Code::new(move |frame| {
            let (value, key) = (value.run(frame)?, key.run(frame)?);
            frame.make_room(size_of_item(&key)? + size_of_item(&value)?)?;
            let Value::Map(map) = &mut frame.locals[local] else {
                return None;
            };
            // A map from outside was not counted, and is copied here.
            let copied = if Arc::get_mut(map).is_some() {
                Some(0)
            } else {
                map.iter()
                    .map(|(key, item)| Some(key.len() + size_of_item(item)?))
                    .sum()
            };
            Arc::make_mut(map).insert(key.as_text()?.to_owned(), value);
            frame.make_room(copied?).map(|()| Value::Null)
        });
        Ok((None, insert))
    }

    /// Code that pays for itself each time that it runs, if it costs more than `free`.
    pub fn metered(&mut self, free: usize, lower: impl FnOnce(&mut Self) -> Lowering) -> Lowering {
        let before = self.cost;
        let code = lower(self)?;
        let cost = self.cost - before + 1;
        if cost <= free {
            return Ok(code);
        }
        self.cost = before;
        Ok(Code::quick(move |frame| {
            frame
                .charge(cost)
                .map_or(Outcome::Exited, |()| code.outcome(frame))
        }))
    }

    fn choice(&mut self, flow: &'a FlowControl) -> Lowering {
        let condition = self.operand(&flow.expr)?;
        let mut branch = |holds: bool| {
            self.metered(CHEAP_BRANCH, |lowerer| {
                lowerer.block(if holds { &flow.body } else { &flow.branch }.statements())
            })
        };
        if let Some(&Value::Boolean(holds)) = condition.constant() {
            return branch(holds);
        }
        let (then, otherwise) = (branch(true)?, branch(false)?);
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
                Items::Range(self.operand(start)?, self.operand(end)?, is_inclusive)
            }
            None => Items::List(self.operand(&flow.expr)?),
        };
        let counter = counter.map(|counter| self.declare_item(&counter.name));
        let item = self.declare_item(&item.name);
        let body = self.metered(0, |lowerer| lowerer.block(flow.body.statements()))?;
        Ok(Code::new(move |frame| {
            let turn = |frame: &mut Frame<'_>, (value, index): (Value, i64)| {
                counter
                    .into_iter()
                    .for_each(|counter| frame.locals[counter] = index.into());
                frame.locals[item] = value;
                go_round(&body, frame)
            };
            let ending = match &items {
                Items::List(list) => {
                    let Value::List(list) = list.run(frame)? else {
                        return None;
                    };
                    list.iter()
                        .cloned()
                        .zip(0..)
                        .try_for_each(|next| turn(frame, next))
                }
                Items::Range(start, end, is_inclusive) => {
                    let (Value::Integer(start), Value::Integer(end)) =
                        (start.run(frame)?, end.run(frame)?)
                    else {
                        return None;
                    };
                    (start..end.checked_add((*is_inclusive).into())?)
                        .map(Value::Integer)
                        .zip(0..)
                        .try_for_each(|next| turn(frame, next))
                }
            };
            ending.break_value().unwrap_or(Some(Value::Null))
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
                if let ControlFlow::Break(ending) = go_round(&body, frame) {
                    return ending;
                }
            }
            Some(Value::Null)
        }))
    }
}

enum Items {
    List(Code),
    /// The last says whether the end is in it.
    Range(Code, Code, bool),
}

/// One turn of a loop. It breaks with what the loop gives.
fn go_round(body: &Code, frame: &mut Frame<'_>) -> ControlFlow<Option<Value>> {
    match body
        .run(frame)
        .ok_or_else(|| std::mem::take(&mut frame.aside.exit))
    {
        Ok(_) | Err(Exit::Continue) => ControlFlow::Continue(()),
        Err(Exit::Break(value)) => ControlFlow::Break(Some(value)),
        Err(other) => ControlFlow::Break(frame.leave(other)),
    }
}
