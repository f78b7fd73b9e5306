//! Calls of operators, helpers, primitives and built-in functions.

use rhai::{FnCallExpr, Position};

use super::chains::range;
use super::code::{Code, all};
use super::frame::Frame;
use super::lowerer::{Lowerer, Lowering};
use super::operators::{binary, built_in, unary};
use super::sums::is_sum;
use crate::engine::script::names;
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn call(&mut self, call: &'a FnCallExpr, position: Position) -> Lowering {
        let (name, arity) = (call.name.as_str(), call.args.len());
        let file = match &call.namespace.path[..] {
            [] => names::is_own_helper(name).then_some(self.context.file),
            [alias] => self.file().imports.get(alias.name.as_str()).copied(),
            _ => None,
        };
        let helper =
            file.and_then(|file| Some((file, self.library.files[file].function(name, arity)?)));
        match helper {
            _ if call.capture_parent_scope => self.obstacle("a call with `!`", position),
            Some((file, function)) => self.inline(
                file,
                function,
                call.args
                    .iter()
                    .map(|argument| |lowerer: &mut Self| lowerer.operand(argument)),
                position,
            ),
            None if call.is_qualified() => self.obstacle(format!("the call of `{name}`"), position),
            None if is_sum(call) => self.sum(call),
            None => self.native(call, position),
        }
    }

    fn native(&mut self, call: &'a FnCallExpr, position: Position) -> Lowering {
        let name = call.name.as_str();
        if let ("contains", [set, value]) = (name, &call.args[..])
            && let Some((start, end, is_inclusive)) =
                range(set).filter(|_| !self.library.defined.contains(name))
        {
            let parts = self.operands([start, end, value])?;
            return Ok(Code::new(move |frame| match all(&parts, frame)?[..] {
                [
                    Value::Integer(start),
                    Value::Integer(end),
                    Value::Integer(value),
                ] => Some((start <= value && (value < end || is_inclusive && value == end)).into()),
                _ => None,
            }));
        }
        let mut arguments = self.operands(&call.args)?;
        if let Some(index) = self
            .library
            .primitives
            .iter()
            .position(|(known, arity)| known == name && *arity == arguments.len())
        {
            return Ok(self.primitive(index, arguments, position));
        }
        if let (Some(key), Some(owner)) = (
            names::getter_key(name),
            arguments.pop_if(|_| names::getter_key(name).is_some()),
        ) {
            return Ok(self.field(owner, key, position));
        }
        self.built_in(name, arguments, position)
    }

    /// The arguments of a method start with its value.
    pub fn built_in(&self, name: &str, mut arguments: Vec<Code>, position: Position) -> Lowering {
        let (is_operator, arity) = (!name.starts_with(char::is_alphabetic), arguments.len());
        let code = match (
            arguments.pop_if(|_| is_operator),
            arguments.pop_if(|_| is_operator),
        ) {
            _ if self.library.defined.contains(name) => {
                return self.obstacle(
                    format!("`{name}`, which a script or the program defines"),
                    position,
                );
            }
            (Some(right), Some(left)) => binary(name, left, right),
            (Some(only), None) => unary(name, only),
            _ => built_in(name, arguments),
        };
        let noun = if is_operator {
            "the operator"
        } else {
            "the function"
        };
        code.filter(|_| arity > 0).map_or_else(
            || self.obstacle(format!("{noun} `{}`", names::written(name)), position),
            Ok,
        )
    }

    /// The commonest primitives on `self` need no look-up by name.
    fn on_own_field(
        &self,
        primitive: &str,
        arguments: &[Code],
        position: Position,
    ) -> Option<Code> {
        let [Code::This, Code::Constant(Value::Text(key)), rest @ ..] = arguments else {
            return None;
        };
        let field = self.own_field(key, position)?;
        match (primitive, rest) {
            ("element.var", []) => Some(field),
            ("list.has", [Code::Constant(Value::Text(id))]) => {
                let entry = self.facts.entry(key, id)?;
                Some(Code::new(move |frame| {
                    let entries = field.run(frame)?;
                    frame.charge(entries.items().len() / 16)?;
                    Some(
                        entries
                            .items()
                            .iter()
                            .any(|held| held.as_element() == Some(&entry))
                            .into(),
                    )
                }))
            }
            _ => None,
        }
    }

    fn primitive(&self, index: usize, arguments: Vec<Code>, position: Position) -> Code {
        if let Some(code) =
            self.on_own_field(&self.library.primitives[index].0, &arguments, position)
        {
            return code;
        }
        let known = arguments
            .iter()
            .map(Code::constant)
            .collect::<Option<Vec<_>>>();
        if let Some(result) =
            known.and_then(|known| self.facts.result(&self.library.primitives[index].0, &known))
        {
            return Code::Constant(result);
        }
        let (site, most_items) = (self.place(position), self.library.limits.collection_items);
        Code::new(move |frame| {
            let ask = |values: &[Value], frame: &mut Frame<'_>| frame.host.primitive(index, values);
            let result = match &arguments[..] {
                [a] => ask(&[a.run(frame)?], frame),
                [a, b] => ask(&[a.run(frame)?, b.run(frame)?], frame),
                [a, b, c] => ask(&[a.run(frame)?, b.run(frame)?, c.run(frame)?], frame),
                more => ask(&all(more, frame)?, frame),
            };
            let value = frame
                .or_fail(result, &site)
                .filter(|value| value.items().len() < most_items)?;
            frame
                .charge(value.items().len() + value.as_text().map_or(0, str::len) / 64)
                .map(|()| value)
        })
    }
}
