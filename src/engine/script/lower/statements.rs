//! Blocks, variables, assignments and branches.

use std::sync::Arc;

use rhai::{ASTFlags, Expr, FlowControl, OpAssignment, Position, Stmt};

use super::code::{Code, Statement, give_up_at, sequence};
use super::frame::{Exit, Obstacle, Outcome};
use super::lowerer::{CHEAP_BRANCH, Lowerer, Lowering};
use super::mutators::add_to;
use super::operators::{add, binary};
use super::places::{Root, Update};
use super::sums;
use crate::engine::script::chain::{Chain, Link};
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn block(&mut self, statements: &'a [Stmt]) -> Lowering {
        self.scoped(|lowerer| {
            let mut lowered = Vec::new();
            for statement in statements {
                let position = statement.position();
                match lowerer.node(position, |lowerer| lowerer.statement(statement)) {
                    Ok(statement)
                        if lowerer.is_for_transaction && lowerer.library.notes_obstacles =>
                    {
                        lowered.push(lowerer.noting_obstacle(statement, position))
                    }
                    Ok(statement) => lowered.push(statement),
                    Err(obstacle) if lowerer.is_for_transaction => {
                        lowered.push(Statement::run(give_up_at(obstacle)));
                        break;
                    }
                    Err(obstacle) => return Err(obstacle),
                }
            }
            // A block that ends in a `let` or an assignment gives `()`.
            let last = match lowered.pop_if(|last| last.target.is_none()) {
                Some(last) => last.code,
                None => Code::UNIT,
            };
            Ok(sequence(lowered, last))
        })
    }

    /// The innermost statement in which a call gives up is the one to blame.
    fn noting_obstacle(
        &self,
        Statement { target, code }: Statement,
        position: Position,
    ) -> Statement {
        let reason = "an error, or a value that only the interpreter handles".to_owned();
        let obstacle = Arc::new(Obstacle {
            reason,
            place: self.place(position),
        });
        let code = Code::quick(move |frame| {
            let outcome = code.outcome(frame);
            if let (Outcome::Exited, Exit::GiveUp) = (outcome, &frame.aside.exit) {
                frame.aside.exit = Exit::GiveUpAt(obstacle.clone());
            }
            outcome
        });
        Statement { target, code }
    }

    fn statement(&mut self, statement: &'a Stmt) -> Lowering<Statement> {
        match statement {
            // Rhai refuses to change a constant, as it does an item of a constant list.
            Stmt::Var(parts, flags, _) if flags.contains(ASTFlags::CONSTANT) => {
                let (name, value, _) = &**parts;
                let value = self.expression(value)?;
                Ok(Statement::store(self.declare_item(&name.name), value))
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
            Stmt::Return(_, flags, _) if flags.contains(ASTFlags::BREAK) => Ok(Code::give_up()),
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
        let Some(root) = self.root_of(&chain) else {
            return self.obstacle("this assignment", position);
        };
        let symbol = operator.get_op_assignment_info().map(|(.., symbol)| symbol);
        if chain.links.is_empty() {
            let Root::Variable {
                local,
                is_locked: false,
            } = root
            else {
                return self.obstacle("this assignment", position);
            };
            let value = self.operand(value)?;
            let Some(symbol) = symbol else {
                return Ok(Statement::store(local, value));
            };
            return Ok(Statement::store(
                local,
                self.updated(local, symbol, value, position)?,
            ));
        }
        self.sealed(|lowerer| {
            // The value comes before any index.
            let mut setup = Vec::new();
            let has_index = chain
                .links
                .iter()
                .any(|link| matches!(link, Link::Index(..)));
            let value = if has_index {
                lowerer.evaluate_early(value, &mut setup)?
            } else {
                lowerer.operand(value)?
            };
            let links = lowerer.prepared_links(&chain, &mut setup)?;
            let update = symbol
                .map(|symbol| lowerer.update(symbol, position))
                .transpose()?;
            let assignment = lowerer.assignment_to_part(root, links, value, update)?;
            Ok(Statement::run(sequence(setup, assignment)))
        })
    }

    /// The new value of a local after an assignment such as `+=`, whose operator is `symbol`.
    fn updated(&mut self, local: usize, symbol: &str, value: Code, position: Position) -> Lowering {
        let old = Code::Local(local);
        let updated = match symbol {
            "+" => Some(add_in_place(local, value)),
            "-" => Some(sums::of_two(old, value, true)),
            _ => binary(symbol, old, value),
        };
        updated.map_or_else(|| self.obstacle(format!("`{symbol}=`"), position), Ok)
    }

    /// The same for a value that is in no local.
    fn update(&mut self, symbol: &str, position: Position) -> Lowering<Update> {
        let (old, new) = (self.new_local(), self.new_local());
        let code = self.updated(old, symbol, Code::Local(new), position)?;
        Ok(Box::new(move |old_value, new_value, frame| {
            frame.locals[old] = old_value;
            frame.locals[new] = new_value;
            code.run(frame)
        }))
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
}

/// The new value of a local after `+=`. A list or a map is taken out of it, so that it is not copied.
fn add_in_place(local: usize, value: Code) -> Code {
    Code::quick(move |frame| {
        let outcome = value.outcome(frame);
        if let (Outcome::Integer(more), &Value::Integer(old)) = (outcome, &frame.locals[local]) {
            return old.checked_add(more).into();
        }
        let sum = frame.aside.take(outcome).and_then(|more| {
            match std::mem::take(&mut frame.locals[local]) {
                old @ (Value::List(_) | Value::Map(_)) => add_to(old, &more, frame),
                old => add(&old, &more, frame),
            }
        });
        frame.aside.put(sum)
    })
}
