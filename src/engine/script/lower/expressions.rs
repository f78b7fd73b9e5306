//! Literals, variables and the operators that may skip an operand.

use rhai::{Expr, Position};

use super::code::{Code, all};
use super::frame::Outcome;
use super::lowerer::{Binding, Lowerer, Lowering};
use super::operators::{display, size_of_item};
use crate::engine::script::chain::Chain;
use crate::engine::script::names;
use crate::value::{Value, Values};

impl<'a> Lowerer<'a> {
    pub fn expression(&mut self, expression: &'a Expr) -> Lowering {
        self.node(expression.position(), |lowerer| {
            lowerer.any_expression(expression)
        })
    }

    /// Lowers an expression that may not assign to variables outside it.
    pub fn operand(&mut self, expression: &'a Expr) -> Lowering {
        self.sealed(|lowerer| lowerer.expression(expression))
    }

    pub fn operands(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expr>,
    ) -> Lowering<Vec<Code>> {
        expressions
            .into_iter()
            .map(|expression| self.operand(expression))
            .collect()
    }

    fn any_expression(&mut self, expression: &'a Expr) -> Lowering {
        Ok(match expression {
            Expr::Unit(_) => Code::UNIT,
            Expr::BoolConstant(boolean, _) => Code::Constant((*boolean).into()),
            Expr::IntegerConstant(integer, _) => Code::Constant((*integer).into()),
            Expr::FloatConstant(number, _) if number.is_finite() => {
                Code::Constant((**number).into())
            }
            Expr::StringConstant(text, _) if text.len() < self.library.limits.text_bytes => {
                Code::Constant(text.as_str().into())
            }
            Expr::Variable(variable, _, position) => {
                self.read(&variable.2, &variable.1, *position)?
            }
            Expr::Stmt(block) => self.block(block.statements())?,
            Expr::FnCall(call, position) => self.call(call, *position)?,
            Expr::Dot(..) | Expr::Index(..) => {
                let chain = Chain::of(expression);
                let root = self.root_of(&chain);
                self.sealed(|lowerer| lowerer.chain(&chain, root))?
            }
            Expr::And(parts, _) => short_circuit(false, self.operands(parts.iter())?),
            Expr::Or(parts, _) => short_circuit(true, self.operands(parts.iter())?),
            Expr::Coalesce(parts, _) => coalesce(self.operands(parts.iter())?),
            Expr::InterpolatedString(parts, _) => {
                let parts = self.operands(parts.iter())?;
                self.composite(parts, interpolated)
            }
            Expr::Array(items, _) => {
                let items = self.operands(items.iter())?;
                self.composite(items, |items| Some(items.to_vec().into()))
            }
            Expr::Map(map, _) => {
                let keys: Vec<String> = map.0.iter().map(|(key, _)| key.name.to_string()).collect();
                let values = self.operands(map.0.iter().map(|(_, value)| value))?;
                self.composite(values, move |values| {
                    let entries = keys.iter().cloned().zip(values.iter().cloned());
                    Some(entries.collect::<Values>().into())
                })
            }
            Expr::CharConstant(_, position) => return self.obstacle("a character", *position),
            other => return self.obstacle("this kind of value", other.position()),
        })
    }

    fn read(&self, modules: &rhai::Namespace, name: &str, position: Position) -> Lowering {
        let constant = match (&modules.path[..], self.variable(name)) {
            ([], Some((Binding::Local(local) | Binding::Item(local), _))) => {
                return Ok(Code::Local(*local));
            }
            ([], Some((Binding::This, _))) => return Ok(Code::This),
            ([], Some((Binding::Constant(value), _))) => Some(value.clone()),
            ([], None) if names::is_constant(name) => self
                .library
                .constant(self.context.file, names::written(name)),
            ([alias], _) => self
                .file()
                .imports
                .get(alias.name.as_str())
                .and_then(|&file| self.library.constant(file, name)),
            _ => None,
        };
        match constant {
            Some(value) => Ok(Code::Constant(value)),
            None => self.obstacle(format!("the value of `{}`", names::written(name)), position),
        }
    }

    /// Builds a text, a list or a map. If all are constants, so is the result.
    fn composite(
        &self,
        parts: Vec<Code>,
        build: impl Fn(&[Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Code {
        let size = |values: &[Value]| values.iter().map(size_of_item).sum::<Option<usize>>();
        let constants: Option<Vec<_>> = parts.iter().map(|part| part.constant().cloned()).collect();
        if let Some(constants) = constants
            && size(&constants).is_some_and(|size| size < self.library.room())
            && let Some(value) = build(&constants)
        {
            return Code::Constant(value);
        }
        Code::new(move |frame| {
            let values = all(&parts, frame)?;
            frame.fits(size(&values)?)?;
            build(&values)
        })
    }
}

fn interpolated(parts: &[Value]) -> Option<Value> {
    let mut text = String::with_capacity(32);
    for part in parts {
        display(part, &mut text)?;
    }
    Some(text.into())
}

/// `a ?? b` gives the first part that is not `()`.
fn coalesce(parts: Vec<Code>) -> Code {
    Code::new(move |frame| {
        for part in &parts {
            let value = part.run(frame)?;
            if value != Value::Null {
                return Some(value);
            }
        }
        Some(Value::Null)
    })
}

/// Stops at the first part that is `decisive`: `false` for `&&`, and `true` for `||`.
fn short_circuit(decisive: bool, mut parts: Vec<Code>) -> Code {
    parts.retain(|part| part.constant() != Some(&(!decisive).into()));
    if parts.is_empty() {
        return Code::Constant((!decisive).into());
    }
    if parts.first().and_then(Code::constant) == Some(&decisive.into()) {
        return Code::Constant(decisive.into());
    }
    Code::quick(move |frame| {
        for part in &parts {
            match part.test(frame) {
                None => return Outcome::Exited,
                Some(holds) if holds == decisive => return decisive.into(),
                Some(_) => {}
            }
        }
        (!decisive).into()
    })
}
