//! The methods that call a closure for each item of a list.

use rhai::{FnCallExpr, Position};

use super::code::Code;
use super::frame::Frame;
use super::library::Function;
use super::lowerer::{Lowerer, Lowering};
use super::operators::size_of_item;
use crate::engine::script::closures::closure;
use crate::engine::script::sorting::merge_sort;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListMethod {
    Map,
    Filter,
    Find,
    Some,
    All,
    Reduce,
    Order,
}

impl ListMethod {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "map" => Some(Self::Map),
            "filter" => Some(Self::Filter),
            "find" => Some(Self::Find),
            "some" => Some(Self::Some),
            "all" => Some(Self::All),
            "reduce" => Some(Self::Reduce),
            "order" => Some(Self::Order),
            _ => None,
        }
    }

    /// How many parameters its closure has.
    fn closure_arity(self) -> usize {
        match self {
            Self::Reduce | Self::Order => 2,
            _ => 1,
        }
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
        let is_standard = more.len() <= usize::from(method == ListMethod::Reduce)
            && !self.library.defined.contains(call.name.as_str());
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
    /// The running total of `reduce`, or the first item for `order`. For the other methods this is `item_local` too.
    total_local: usize,
    item_local: usize,
    body: Code,
}

impl ListLoop {
    fn ordered(&self, items: &[Value], frame: &mut Frame<'_>) -> Option<Value> {
        let mut belongs_after = |a: &Value, b: &Value| {
            frame.locals[self.total_local] = a.clone();
            frame.locals[self.item_local] = b.clone();
            match self.body.run(frame) {
                Some(Value::Integer(order)) => Ok(order > 0),
                Some(Value::Number(order)) => Ok(order > 0.0),
                Some(Value::Boolean(in_order)) => Ok(!in_order),
                _ => Err(()),
            }
        };
        merge_sort(items, &mut belongs_after).ok().map(Value::from)
    }

    #[inline]
    fn run(&self, frame: &mut Frame<'_>) -> Option<Value> {
        let Value::List(items) = self.list.run(frame)? else {
            return None;
        };
        if self.method == ListMethod::Order {
            return self.ordered(&items, frame);
        }
        let mut total = self.initial.run(frame)?;
        let mut kept = Vec::new();
        let mut size = 0;
        for item in items.iter() {
            frame.locals[self.total_local] = std::mem::take(&mut total);
            frame.locals[self.item_local] = item.clone();
            match (self.method, self.body.run(frame)?) {
                (ListMethod::Reduce, result) => total = result,
                (ListMethod::Map, result) => {
                    size += size_of_item(&result)?;
                    frame.room.checked_sub(size)?;
                    kept.push(result);
                }
                (ListMethod::Filter, Value::Boolean(true)) => kept.push(item.clone()),
                (ListMethod::Find, Value::Boolean(true)) => return Some(item.clone()),
                (ListMethod::Some, Value::Boolean(true)) => return Some(true.into()),
                (ListMethod::All, Value::Boolean(false)) => return Some(false.into()),
                (_, Value::Boolean(_)) => {}
                _ => return None,
            }
        }
        Some(match self.method {
            ListMethod::Reduce | ListMethod::Order => total,
            ListMethod::Map | ListMethod::Filter => kept.into(),
            ListMethod::Find => Value::Null,
            ListMethod::Some => false.into(),
            ListMethod::All => true.into(),
        })
    }
}
