//! Fields, indices and methods.

use rhai::{Expr, Position};

use super::code::{Code, OwnField, Statement, sequence};
use super::frame::Outcome;
use super::list_methods::ListMethod;
use super::lowerer::{Lowerer, Lowering};
use super::mutators::{Mutator, mutator};
use super::operators::{item, property};
use super::places::{PreparedLink, Root};
use crate::engine::script::chain::{Chain, Link};
use crate::engine::script::closures::closure;
use crate::engine::state::FieldName;
use crate::value::Value;

/// The ends of `a..b` or `a..=b`, and whether the range includes its end.
pub fn range(expression: &Expr) -> Option<(&Expr, &Expr, bool)> {
    let Expr::FnCall(call, _) = expression else {
        return None;
    };
    let (".." | "..=", [start, end]) = (call.name.as_str(), &call.args[..]) else {
        return None;
    };
    Some((start, end, call.name == "..="))
}

/// The expressions that a link evaluates. A list method's closure is not one of them.
fn arguments_of<'a>(link: &Link<'a>) -> &'a [Expr] {
    match link {
        Link::Property(..) => &[],
        Link::Index(index, _) => std::slice::from_ref(index),
        Link::Method(call, _) if ListMethod::named(&call.name).is_some() => {
            call.args.get(1..).unwrap_or_default()
        }
        Link::Method(call, _) => &call.args,
    }
}

fn captures(link: &Link<'_>, variable: &str) -> bool {
    let Link::Method(call, _) = link else {
        return false;
    };
    call.args
        .iter()
        .filter_map(closure)
        .any(|(_, captured)| captured.contains(&variable))
}

/// The first method that changes its value, if there is one: the link at which the path to that value
/// starts, and the method's own.
fn first_mutation(links: &[PreparedLink<'_, '_>]) -> Option<(usize, usize, Mutator)> {
    let (end, mutator) =
        links
            .iter()
            .enumerate()
            .find_map(|(position, prepared)| match prepared.link {
                Link::Method(call, _) => Some((position, mutator(&call.name, call.args.len())?)),
                _ => None,
            })?;
    let last_method = links[..end]
        .iter()
        .rposition(|prepared| matches!(prepared.link, Link::Method(..)));
    Some((last_method.map_or(0, |position| position + 1), end, mutator))
}

impl<'a> Lowerer<'a> {
    /// Rhai evaluates every index and argument of a chain before its root, and lowered code keeps
    /// that order: it first stores them in locals, and then follows the links.
    pub fn chain(&mut self, chain: &Chain<'a>, mut variable: Option<Root>) -> Lowering {
        let mut setup = Vec::new();
        let mut links = self.prepared_links(chain, &mut setup)?;
        let mut root = self.expression(chain.root)?;
        let mut locked = match chain.root {
            Expr::Variable(variable, ..) if !matches!(root, Code::This) => variable.1.as_str(),
            _ => "",
        };
        // An element is never locked, so a closure may capture the variable if it turns out to hold one.
        if let Code::Local(local) = root
            && chain.links.iter().any(|link| captures(link, locked))
        {
            locked = "";
            setup.push(Statement::run(Code::new(move |frame| {
                frame.locals[local].as_element().map(|_| Value::Null)
            })));
        }
        while let Some((start, end, mutator)) = first_mutation(&links) {
            if links.iter().any(|link| link.is_optional) {
                return self.obstacle(
                    "`?` before a method that changes its value",
                    chain.root.position(),
                );
            }
            let mut path = links.drain(..=end).collect::<Vec<_>>();
            let before: Vec<_> = path.drain(..start).collect();
            let place_root = match variable.take() {
                Some(variable) if start == 0 => variable,
                _ if start == 0
                    && matches!(
                        (chain.root, &root),
                        (Expr::Variable(..), Code::Constant(_) | Code::This)
                    ) =>
                {
                    return self.obstacle(
                        "a method that changes a constant or `self`",
                        chain.root.position(),
                    );
                }
                _ => Root::Value(self.links(root, before.into_iter(), locked)?),
            };
            root = self.mutation(place_root, path, mutator)?;
        }
        let value = self.links(root, links.into_iter(), locked)?;
        Ok(sequence(setup, value))
    }

    pub fn prepared_links<'l>(
        &mut self,
        chain: &'l Chain<'a>,
        setup: &mut Vec<Statement>,
    ) -> Lowering<Vec<PreparedLink<'l, 'a>>> {
        let mut links = Vec::new();
        for (link, &is_optional) in chain.links.iter().zip(&chain.is_optional) {
            let mut arguments = Vec::new();
            for argument in arguments_of(link) {
                arguments.push(self.evaluate_early(argument, setup)?);
            }
            links.push(PreparedLink {
                link,
                is_optional,
                arguments,
            });
        }
        Ok(links)
    }

    /// Adds a statement to `setup` that evaluates an expression, and returns the code that reads
    /// its result. Constants and variables need no such statement.
    pub fn evaluate_early(&mut self, expression: &'a Expr, setup: &mut Vec<Statement>) -> Lowering {
        let code = self.operand(expression)?;
        if matches!(code, Code::Constant(_) | Code::Local(_) | Code::This) {
            return Ok(code);
        }
        let local = self.new_local();
        setup.push(Statement::store(local, code));
        Ok(Code::Local(local))
    }

    /// Applies the remaining links to a value. Rhai locks the variable `locked` while the chain
    /// runs, so no closure in the chain may capture it.
    fn links(
        &mut self,
        value: Code,
        mut links: std::vec::IntoIter<PreparedLink<'_, 'a>>,
        locked: &str,
    ) -> Lowering {
        let Some(first) = links.next() else {
            return Ok(value);
        };
        let lower_rest = |lowerer: &mut Self, value: Code| {
            lowerer.node(Position::NONE, |lowerer| {
                let next = lowerer.link(value, first.link, first.arguments, locked)?;
                lowerer.links(next, links, locked)
            })
        };
        if !first.is_optional {
            return lower_rest(self, value);
        }
        let local = self.new_local();
        let rest = lower_rest(self, Code::Local(local))?;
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
            Link::Method(call, position) => {
                if let Some(method) = ListMethod::named(&call.name) {
                    return self.sealed(|lowerer| {
                        lowerer.list_method(method, value, call, arguments, locked, position)
                    });
                }
                arguments.insert(0, value);
                self.built_in(&call.name, arguments, position)
            }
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

    /// Reads `key` of an owner: as a field if that is an element, and else with `otherwise`.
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
        if let Some(code) = known {
            return code;
        }
        let (name, site) = (FieldName::new(key), self.place(position));
        Code::quick(move |frame| {
            let computed;
            // A local is read in place, which saves cloning it.
            let owner = match &owner {
                Code::Local(local) => &frame.locals[*local],
                other => {
                    let Some(value) = other.run(frame) else {
                        return Outcome::Exited;
                    };
                    computed = value;
                    &computed
                }
            };
            let Value::Element(element) = owner else {
                return frame.aside.put(otherwise(owner, name.key()));
            };
            let outcome = frame.host.read_named(element, &name, frame.aside);
            frame.reached_from(outcome, &site)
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
}
