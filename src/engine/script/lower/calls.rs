//! Calls of operators, helpers, primitives and built-in functions.

use rhai::{FnCallExpr, Position};

use super::chains::range;
use super::code::{Code, Statement, all, sequence};
use super::frame::{Frame, Locals};
use super::functions::built_in;
use super::library::Function;
use super::lowerer::{Argument, FirstArgument, Lowerer, Lowering};
use super::operators::{binary, unary};
use super::sums::is_sum;
use crate::engine::script::{Dispatch, names};
use crate::value::Value;

impl<'a> Lowerer<'a> {
    pub fn call(&mut self, call: &'a FnCallExpr, position: Position) -> Lowering {
        if call.capture_parent_scope {
            return self.obstacle("a call with `!`", position);
        }
        if self.is_for_transaction
            && let Some(code) = self.call_of_rule(call, position)?
        {
            return Ok(code);
        }
        if let Some((file, function)) = self.helper_of(call) {
            let arguments = call.args.iter().map(Argument::Written);
            return self.inline(file, function, arguments, position);
        }
        if let Some(Dispatch::Inherited(definition)) = names::dispatch_of(&call.name) {
            return self.inherited(definition, call, position);
        }
        if call.is_qualified() {
            return self.obstacle(format!("the call of `{}`", call.name), position);
        }
        if is_sum(call) {
            return self.sum(call);
        }
        self.native(call, position)
    }

    /// In a transaction: the call of a helper, an action or `inherited`, if it is one.
    fn call_of_rule(&mut self, call: &'a FnCallExpr, position: Position) -> Lowering<Option<Code>> {
        let helper = self.helper_of(call);
        if let Some(callee) =
            helper.and_then(|(file, _)| self.library.callee(file, &call.name, call.args.len()))
        {
            let arguments = self.operands(&call.args)?;
            return Ok(Some(Code::new(move |frame| {
                let mut values = Locals::new();
                for argument in &arguments {
                    values.push(argument.run(frame)?);
                }
                frame.calls?.helpers.call(callee, values, frame)
            })));
        }
        let Some(dispatch) = names::dispatch_of(&call.name) else {
            return Ok(None);
        };
        let (arguments, script, site) = (
            self.operands(&call.args)?,
            self.context.file,
            self.place(position),
        );
        Ok(Some(Code::new(move |frame| {
            let values = all(&arguments, frame)?;
            frame.act(&site, |host| host.dispatch(script, dispatch, &values))
        })))
    }

    /// Writes the overridden function in place of `inherited(…)`, as a helper is.
    fn inherited(
        &mut self,
        definition: usize,
        call: &'a FnCallExpr,
        position: Position,
    ) -> Lowering {
        let mut given = self.operands(&call.args)?;
        let Some(Code::This) = given.pop() else {
            return self.obstacle("`inherited` for another element than `self`", position);
        };
        let leading: Vec<Option<&Value>> = given.iter().map(Code::constant).collect();
        let beneath = self
            .facts
            .inherited(self.context.file, definition, &leading);
        let function = beneath.as_ref().and_then(|beneath| {
            let name = names::rule(&beneath.definition.name);
            self.library.files[beneath.script].function(&name, beneath.definition.parameters.len())
        });
        let (Some(beneath), Some(function)) = (beneath, function) else {
            return self.obstacle("`inherited` with a key that is worked out", position);
        };
        let first = match beneath.first_argument {
            FirstArgument::Given => given.pop(),
            // An argument that is dropped must not have any effect, such as an error.
            _ if given
                .iter()
                .any(|code| !matches!(code, Code::Constant(_) | Code::Local(_))) =>
            {
                return self.obstacle("an argument of `inherited` that is not used", position);
            }
            FirstArgument::Nothing => None,
            FirstArgument::Key(key) => Some(Code::Constant(key.clone())),
            FirstArgument::Stored(field) => Some(self.stored(field, position)?),
        };
        let arguments = first.into_iter().chain([Code::This]).map(Argument::Lowered);
        self.inherited += 1;
        let code = self.inline(beneath.script, function, arguments, position);
        self.inherited -= 1;
        code
    }

    /// The stored value under one of the element's own derived fields.
    fn stored(&self, field: &str, position: Position) -> Lowering {
        let mut primitives = self.library.primitives.iter();
        match primitives.position(|(name, _)| name == "element.stored") {
            Some(index) => Ok(self.primitive(
                index,
                vec![Code::This, Code::Constant(field.into())],
                position,
            )),
            None => self.obstacle("a stored value", position),
        }
    }

    /// The script function that a call names, and the position of its file.
    fn helper_of(&self, call: &FnCallExpr) -> Option<(usize, &'a Function)> {
        let file = match &call.namespace.path[..] {
            [] if names::is_own_helper(&call.name) => self.context.file,
            [] if names::is_rule(&call.name) && self.is_for_transaction => self.context.file,
            [alias] => *self.file().imports.get(alias.name.as_str())?,
            _ => return None,
        };
        let function = self.library.files[file].function(&call.name, call.args.len())?;
        Some((file, function))
    }

    fn native(&mut self, call: &'a FnCallExpr, position: Position) -> Lowering {
        let name = call.name.as_str();
        // Rhai parses `value in a..b` as `contains(a..b, value)`.
        if name == "contains"
            && !self.library.defined.contains(name)
            && let [set, value] = &call.args[..]
            && let Some((start, end, is_inclusive)) = range(set)
        {
            let parts = self.operands([start, end, value])?;
            return Ok(is_in_range(parts, is_inclusive));
        }
        let mut arguments = self.operands(&call.args)?;
        let primitive = if name == names::EMIT_STATEMENT {
            names::EMIT
        } else {
            name
        };
        let is_called =
            |(known, arity): &(String, usize)| known == primitive && *arity == arguments.len();
        if let Some(index) = self.library.primitives.iter().position(is_called) {
            let code = self.primitive(index, arguments, position);
            return Ok(if name == primitive {
                code
            } else {
                sequence(vec![Statement::run(code)], Code::UNIT)
            });
        }
        if let Some(key) = names::getter_key(name)
            && let Some(owner) = arguments.pop()
        {
            return Ok(self.field(owner, key, position));
        }
        self.built_in(name, arguments, position)
    }

    /// Lowers a call of one of Rhai's operators or functions. For a method, the first argument is
    /// the value that it is called on.
    pub fn built_in(&self, name: &str, arguments: Vec<Code>, position: Position) -> Lowering {
        self.require_standard(name, position)?;
        let (noun, code) = if name.starts_with(char::is_alphabetic) {
            ("the function", built_in(name, arguments))
        } else {
            ("the operator", operator(name, arguments))
        };
        match code {
            Some(code) => Ok(code),
            None => self.obstacle(format!("{noun} `{}`", names::written(name)), position),
        }
    }

    pub fn require_standard(&self, name: &str, position: Position) -> Lowering<()> {
        if self.library.defined.contains(name) {
            return self.obstacle(
                format!("`{name}`, which a script or the program defines"),
                position,
            );
        }
        Ok(())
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
                    let mut held = entries.items().iter();
                    Some(held.any(|held| held.as_element() == Some(&entry)).into())
                }))
            }
            _ => None,
        }
    }

    fn primitive(&self, index: usize, arguments: Vec<Code>, position: Position) -> Code {
        let name = &self.library.primitives[index].0;
        if let Some(code) = self.on_own_field(name, &arguments, position) {
            return code;
        }
        let constants: Option<Vec<_>> = arguments.iter().map(Code::constant).collect();
        if let Some(constants) = constants
            && let Some(result) = self.facts.result(name, &constants)
        {
            return Code::Constant(result);
        }
        let site = self.place(position);
        let most_items = self.library.limits.collection_items;
        Code::new(move |frame| {
            let ask = |values: &[Value], frame: &mut Frame<'_>| match frame.calls {
                Some(_) => frame.act(&site, |host| host.primitive(index, values)),
                None => {
                    let result = frame.host.primitive(index, values);
                    frame.or_fail(result, &site)
                }
            };
            let value = match &arguments[..] {
                [a] => ask(&[a.run(frame)?], frame),
                [a, b] => ask(&[a.run(frame)?, b.run(frame)?], frame),
                [a, b, c] => ask(&[a.run(frame)?, b.run(frame)?, c.run(frame)?], frame),
                more => ask(&all(more, frame)?, frame),
            }?;
            if value.items().len() >= most_items {
                return None;
            }
            frame.charge(value.items().len() + value.as_text().map_or(0, str::len) / 64)?;
            Some(value)
        })
    }
}

fn operator(symbol: &str, mut operands: Vec<Code>) -> Option<Code> {
    let last = operands.pop()?;
    match operands.pop() {
        Some(first) => binary(symbol, first, last),
        None => unary(symbol, last),
    }
}

/// `parts` are the range's start, its end and the value to test.
fn is_in_range(parts: Vec<Code>, is_inclusive: bool) -> Code {
    use Value::Integer;
    Code::new(move |frame| {
        let [Integer(start), Integer(end), Integer(value)] = all(&parts, frame)?[..] else {
            return None;
        };
        let is_before_end = value < end || (is_inclusive && value == end);
        Some((start <= value && is_before_end).into())
    })
}
