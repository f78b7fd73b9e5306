//! Fields, indices and methods, with the closures that walk a list.

use rhai::{Expr, FnCallExpr, FnPtr, Position, Stmt};

use super::code::{Code, OwnField, sequence};
use super::lowerer::{Lowerer, Lowering};
use super::operators::{item, property, size_of_item};
use crate::engine::script::chain::{Chain, Link};
use crate::value::Value;

const WALKS: [&str; 5] = ["map", "filter", "some", "all", "reduce"];

/// The ends of `a..b` or `a..=b`, and whether it is the second.
pub fn range(expression: &Expr) -> Option<(&Expr, &Expr, bool)> {
    let Expr::FnCall(call, _) = expression else {
        return None;
    };
    let (".." | "..=", [start, end]) = (call.name.as_str(), &call.args[..]) else {
        return None;
    };
    Some((start, end, call.name == "..="))
}

/// The name of a closure's function, and the variables that it captures.
fn closure(expression: &Expr) -> Option<(String, Vec<&str>)> {
    match expression {
        Expr::DynamicConstant(pointer, _) => Some((
            pointer.read_lock::<FnPtr>()?.fn_name().to_owned(),
            Vec::new(),
        )),
        Expr::Stmt(block) => {
            let [Stmt::Share(captured), Stmt::Expr(curry)] = block.statements() else {
                return None;
            };
            let Expr::FnCall(curry, _) = &**curry else {
                return None;
            };
            Some((
                closure(curry.args.first()?)?.0,
                captured
                    .iter()
                    .map(|(variable, _)| variable.name.as_str())
                    .collect(),
            ))
        }
        _ => None,
    }
}

fn arguments_of<'a>(link: &Link<'a>) -> &'a [Expr] {
    match link {
        Link::Property(..) => &[],
        Link::Index(index, _) => std::slice::from_ref(index),
        Link::Method(call, _) if WALKS.contains(&call.name.as_str()) => {
            call.args.get(1..).unwrap_or_default()
        }
        Link::Method(call, _) => &call.args,
    }
}

impl<'a> Lowerer<'a> {
    /// Rhai works out every index and argument of a chain before its start, and explanations show that order.
    pub fn chain(&mut self, chain: &Chain<'a>) -> Lowering {
        let (mut setup, mut arguments) = (Vec::new(), Vec::new());
        for link in &chain.links {
            let settle = |expression| match self.operand(expression)? {
                plain @ (Code::Constant(_) | Code::Local(_) | Code::This) => Ok(plain),
                other => {
                    let local = self.new_local();
                    setup.push((Some(local), other));
                    Ok(Code::Local(local))
                }
            };
            arguments.push(
                arguments_of(link)
                    .iter()
                    .map(settle)
                    .collect::<Lowering<Vec<_>>>()?,
            );
        }
        let root = self.expression(chain.root)?;
        let locked = if let (Expr::Variable(variable, ..), false) =
            (chain.root, matches!(root, Code::This))
        {
            variable.1.as_str()
        } else {
            ""
        };
        let mut links = chain
            .links
            .iter()
            .zip(chain.is_optional.iter().copied())
            .zip(arguments);
        Ok(sequence(setup, self.links(root, &mut links, locked)?))
    }

    /// `locked` is the variable that Rhai holds while the chain runs, so that no closure can have it.
    fn links<'l>(
        &mut self,
        value: Code,
        links: &mut dyn Iterator<Item = ((&'l Link<'a>, bool), Vec<Code>)>,
        locked: &str,
    ) -> Lowering
    where
        'a: 'l,
    {
        let Some(((link, is_optional), arguments)) = links.next() else {
            return Ok(value);
        };
        let mut rest = |lowerer: &mut Self, value: Code, arguments| {
            lowerer.node(Position::NONE, |lowerer| {
                lowerer
                    .link(value, link, arguments, locked)
                    .and_then(|next| lowerer.links(next, links, locked))
            })
        };
        if !is_optional {
            return rest(self, value, arguments);
        }
        let local = self.new_local();
        let rest = rest(self, Code::Local(local), arguments)?;
        Ok(Code::new(move |frame| {
            frame.locals[local] = value.run(frame)?;
            if frame.locals[local] == Value::Null {
                Some(Value::Null)
            } else {
                rest.run(frame)
            }
        }))
    }

    fn link(
        &mut self,
        value: Code,
        link: &Link<'a>,
        mut arguments: Vec<Code>,
        locked: &str,
    ) -> Lowering {
        match *link {
            Link::Property(key, position) => Ok(self.property(value, key, position)),
            Link::Index(_, position) => {
                Ok(self.index(value, arguments.pop().unwrap_or(Code::UNIT), position))
            }
            Link::Method(call, position) if WALKS.contains(&call.name.as_str()) => {
                self.sealed(|lowerer| lowerer.walk(value, call, arguments, locked, position))
            }
            Link::Method(call, position) => self.built_in(
                &call.name,
                [value].into_iter().chain(arguments).collect(),
                position,
            ),
        }
    }

    pub fn own_field(&self, key: &str, position: Position) -> Option<Code> {
        let (slot, _, &kind) = self.facts.shape().fields.get_full(key)?;
        Some(Code::Field(Box::new(OwnField {
            slot,
            kind,
            site: self.place(position),
        })))
    }

    /// Reads a field of an element, and gives up on anything else.
    pub fn field(&self, owner: Code, key: &str, position: Position) -> Code {
        self.member(owner, key, position, |_, _| None)
    }

    fn property(&self, owner: Code, key: &str, position: Position) -> Code {
        self.member(owner, key, position, property)
    }

    fn member(
        &self,
        owner: Code,
        key: &str,
        position: Position,
        otherwise: fn(&Value, &str) -> Option<Value>,
    ) -> Code {
        let known = match &owner {
            Code::This => self.own_field(key, position),
            Code::Constant(Value::Element(element)) => {
                self.facts.field(element, key).map(Code::Constant)
            }
            other => other
                .constant()
                .and_then(|owner| otherwise(owner, key))
                .map(Code::Constant),
        };
        let (key, site) = (key.to_owned(), self.place(position));
        known.unwrap_or_else(|| {
            Code::new(move |frame| match (&owner, &*frame.locals) {
                (&Code::Local(local), locals) if locals[local].as_element().is_none() => {
                    otherwise(&locals[local], &key)
                }
                _ => match owner.run(frame)? {
                    Value::Element(element) => {
                        let read = frame.host.get(&element, &key);
                        frame.or_fail(read, &site)
                    }
                    other => otherwise(&other, &key),
                },
            })
        })
    }

    fn index(&self, owner: Code, key: Code, position: Position) -> Code {
        if let Some(Value::Text(key)) = key.constant() {
            return self.member(owner, key, position, |map, key| map.entry(key).cloned());
        }
        let site = self.place(position);
        Code::new(move |frame| match (owner.run(frame)?, key.run(frame)?) {
            (Value::Element(element), Value::Text(key)) => {
                let read = frame.host.get(&element, &key);
                frame.or_fail(read, &site)
            }
            (Value::Map(map), Value::Text(key)) => map.get(&*key).cloned(),
            (Value::List(items), Value::Integer(index)) => item(&items, index).cloned(),
            _ => None,
        })
    }

    /// `map`, `filter`, `some`, `all` or `reduce`, with a closure that is written in place.
    fn walk(
        &mut self,
        list: Code,
        call: &'a FnCallExpr,
        mut more: Vec<Code>,
        locked: &str,
        position: Position,
    ) -> Lowering {
        let kind = WALKS
            .into_iter()
            .find(|name| call.name == *name)
            .unwrap_or_default();
        let own = 1 + usize::from(kind == "reduce");
        let callback = call
            .args
            .first()
            .and_then(closure)
            .filter(|(_, captured)| !captured.contains(&locked));
        let found = callback.and_then(|(name, captured)| {
            Some((
                self.file().function(&name, captured.len() + own)?,
                captured.len(),
            ))
        });
        let Some((function, captured)) =
            found.filter(|_| more.len() < own && !self.library.defined.contains(kind))
        else {
            return self.obstacle(format!("this form of `{kind}`"), position);
        };
        let parameters: Vec<usize> = function
            .parameters()
            .skip(captured)
            .map(|name| self.declare_item(name))
            .collect();
        let (sum, current, initial) = (
            parameters[0],
            parameters[own - 1],
            more.pop().unwrap_or(Code::UNIT),
        );
        let body = self.metered(0, |lowerer| {
            lowerer.body(lowerer.context.file, function, position)
        })?;
        Ok(Code::new(move |frame| {
            let Value::List(items) = list.run(frame)? else {
                return None;
            };
            let (mut total, mut kept) = (initial.run(frame)?, Vec::new());
            for next in items.iter() {
                frame.locals[sum] = std::mem::take(&mut total);
                frame.locals[current] = next.clone();
                match (kind, body.run(frame)?) {
                    ("reduce", result) => total = result,
                    ("map", result) => {
                        kept.push(frame.make_room(size_of_item(&result)?).map(|()| result)?)
                    }
                    ("filter", Value::Boolean(holds)) => kept.extend(holds.then(|| next.clone())),
                    (_, Value::Boolean(holds)) if holds == (kind == "some") => {
                        return Some(holds.into());
                    }
                    (_, Value::Boolean(_)) => {}
                    _ => return None,
                }
            }
            Some(match kind {
                "reduce" => total,
                "map" | "filter" => kept.into(),
                _ => (kind == "all").into(),
            })
        }))
    }
}
