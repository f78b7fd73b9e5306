//! The methods that call a closure for each item of a list.

use rhai::{FnCallExpr, Position};

use super::code::Code;
use super::frame::Frame;
use super::library::Function;
use super::lowerer::{Lowerer, Lowering};
use super::operators::size_of_item;
use crate::engine::script::closures::closure;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListMethod {
    Map,
    Filter,
    Some,
    All,
    Reduce,
}

impl ListMethod {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "map" => Some(Self::Map),
            "filter" => Some(Self::Filter),
            "some" => Some(Self::Some),
            "all" => Some(Self::All),
            "reduce" => Some(Self::Reduce),
            _ => None,
        }
    }

    /// How many parameters its closure has.
    fn closure_arity(self) -> usize {
        if self == Self::Reduce { 2 } else { 1 }
    }
}

impl<'a> Lowerer<'a> {
    /// Lowers a list method whose closure is written in place. `more` are the arguments after the
    /// closure, of which only `reduce` has one.
    pub fn list_method(
        &mut self,
        method: ListMethod,
        list: Code,
        call: &'a FnCallExpr,
        mut more: Vec<Code>,
        locked: &str,
        position: Position,
    ) -> Lowering {
        let arity = method.closure_arity();
        let is_standard = more.len() < arity && !self.library.defined.contains(call.name.as_str());
        let (function, captured) = match self.callback(call, arity, locked) {
            Some(callback) if is_standard => callback,
            _ => return self.obstacle(format!("this form of `{}`", call.name), position),
        };
        let mut parameters = Vec::new();
        for name in function.parameters().skip(captured) {
            parameters.push(self.declare_item(name));
        }
        let body = self.metered(0, |lowerer| {
            lowerer.body(lowerer.context.file, function, position)
        })?;
        let list_loop = ListLoop {
            method,
            list,
            initial: more.pop().unwrap_or(Code::UNIT),
            total_local: parameters[0],
            item_local: parameters[arity - 1],
            body,
        };
        Ok(Code::new(move |frame| list_loop.run(frame)))
    }

    /// The function behind a call's closure, and how many variables it captures. Rhai passes those
    /// before the closure's own parameters.
    fn callback(
        &self,
        call: &FnCallExpr,
        arity: usize,
        locked: &str,
    ) -> Option<(&'a Function, usize)> {
        let (name, captured) = closure(call.args.first()?)?;
        if captured.contains(&locked) {
            return None;
        }
        let function = self.file().function(&name, captured.len() + arity)?;
        Some((function, captured.len()))
    }
}

struct ListLoop {
    method: ListMethod,
    list: Code,
    initial: Code,
    /// Only `reduce` has a running total. For the other methods this is `item_local` too.
    total_local: usize,
    item_local: usize,
    body: Code,
}

impl ListLoop {
    #[inline]
    fn run(&self, frame: &mut Frame<'_>) -> Option<Value> {
        let Value::List(items) = self.list.run(frame)? else {
            return None;
        };
        let mut total = self.initial.run(frame)?;
        let mut kept = Vec::new();
        for item in items.iter() {
            frame.locals[self.total_local] = std::mem::take(&mut total);
            frame.locals[self.item_local] = item.clone();
            match (self.method, self.body.run(frame)?) {
                (ListMethod::Reduce, result) => total = result,
                (ListMethod::Map, result) => {
                    frame.make_room(size_of_item(&result)?)?;
                    kept.push(result);
                }
                (ListMethod::Filter, Value::Boolean(true)) => kept.push(item.clone()),
                (ListMethod::Some, Value::Boolean(true)) => return Some(true.into()),
                (ListMethod::All, Value::Boolean(false)) => return Some(false.into()),
                (_, Value::Boolean(_)) => {}
                _ => return None,
            }
        }
        Some(match self.method {
            ListMethod::Reduce => total,
            ListMethod::Map | ListMethod::Filter => kept.into(),
            ListMethod::Some => false.into(),
            ListMethod::All => true.into(),
        })
    }
}
