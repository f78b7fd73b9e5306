//! `for` and `while`.

use std::ops::ControlFlow;

use rhai::{Expr, FlowControl, Ident};

use super::chains::range;
use super::code::Code;
use super::frame::{Exit, Frame};
use super::lowerer::{Lowerer, Lowering};
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn for_loop(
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
        let live_locals = self.live_locals();
        let counter = counter.map(|counter| self.declare_item(&counter.name));
        let item = self.declare_item(&item.name);
        let body = self.metered(0, |lowerer| lowerer.block(flow.body.statements()))?;
        let body = ForBody {
            counter,
            item,
            code: body,
            live_locals,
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

    pub fn while_loop(&mut self, flow: &'a FlowControl) -> Lowering {
        let is_endless = matches!(flow.expr, Expr::Unit(_));
        let condition = self.metered(0, |lowerer| {
            if is_endless {
                Ok(Code::Constant(true.into()))
            } else {
                lowerer.operand(&flow.expr)
            }
        })?;
        let body = self.metered(0, |lowerer| lowerer.block(flow.body.statements()))?;
        let live_locals = self.live_locals();
        Ok(Code::new(move |frame| {
            let stretch = frame.host.begin_stretch();
            let mut round = 0;
            while condition.test(frame)? {
                if let ControlFlow::Break(ending) = run_iteration(&body, frame) {
                    return ending;
                }
                if let Some(stretch) = stretch {
                    frame.end_stretch(stretch, round, live_locals)?;
                }
                round += 1;
            }
            Some(Value::Null)
        }))
    }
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
    /// Those from outside the loop.
    live_locals: usize,
}

impl ForBody {
    #[inline]
    fn run_for(&self, items: impl Iterator<Item = Value>, frame: &mut Frame<'_>) -> Option<Value> {
        let stretch = frame.host.begin_stretch();
        for (item, index) in items.zip(0..) {
            if let Some(counter) = self.counter {
                frame.locals[counter] = Value::Integer(index);
            }
            frame.locals[self.item] = item;
            if let ControlFlow::Break(ending) = run_iteration(&self.code, frame) {
                return ending;
            }
            if let Some(stretch) = stretch {
                frame.end_stretch(stretch, index as usize, self.live_locals)?;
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
