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
                self.sealed(|lowerer| lowerer.chain(&Chain::of(expression)))?
            }
            Expr::And(parts, _) => until(false, self.operands(parts.iter())?),
            Expr::Or(parts, _) => until(true, self.operands(parts.iter())?),
            Expr::Coalesce(parts, _) => {
                let parts = self.operands(parts.iter())?;
                Code::new(move |frame| {
                    parts
                        .iter()
                        .map(|part| part.run(frame))
                        .find(|value| *value != Some(Value::Null))
                        .unwrap_or(Some(Value::Null))
                })
            }
            Expr::InterpolatedString(parts, _) => self
                .operands(parts.iter())
                .map(|parts| self.built(parts, interpolated))?,
            Expr::Array(items, _) => self
                .operands(items.iter())
                .map(|items| self.built(items, |items| Some(items.to_vec().into())))?,
            Expr::Map(map, _) => {
                let keys: Vec<String> = map.0.iter().map(|(key, _)| key.name.to_string()).collect();
                let values = self.operands(map.0.iter().map(|(_, value)| value))?;
                self.built(values, move |values| {
                    Some(
                        keys.iter()
                            .cloned()
                            .zip(values.iter().cloned())
                            .collect::<Values>()
                            .into(),
                    )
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
        constant.map_or_else(
            || self.obstacle(format!("the value of `{}`", names::written(name)), position),
            |value| Ok(Code::Constant(value)),
        )
    }

    /// A text, list or map made of plain parts. It is made at once if they are all known.
    fn built(
        &self,
        parts: Vec<Code>,
        build: impl Fn(&[Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Code {
        let size = |values: &[Value]| values.iter().map(size_of_item).sum::<Option<usize>>();
        let room = self
            .library
            .limits
            .collection_items
            .min(self.library.limits.text_bytes);
        let known = parts
            .iter()
            .map(|part| part.constant().cloned())
            .collect::<Option<Vec<_>>>();
        if let Some(value) = known
            .filter(|values| size(values).is_some_and(|size| size < room))
            .as_deref()
            .and_then(&build)
        {
            return Code::Constant(value);
        }
        Code::new(move |frame| {
            let values = all(&parts, frame)?;
            frame.make_room(size(&values)?)?;
            build(&values)
        })
    }
}

fn interpolated(parts: &[Value]) -> Option<Value> {
    let mut text = String::with_capacity(32);
    parts.iter().try_for_each(|part| display(part, &mut text))?;
    Some(text.into())
}

/// `&&` stops at the first `false`, and `||` at the first `true`.
fn until(decisive: bool, mut parts: Vec<Code>) -> Code {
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
