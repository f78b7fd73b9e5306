//! Changing a part of a value, as in `hit.amount += 1`, `ship.fuel = 0` and `self.tags.push(tag)`.

use std::sync::Arc;

use rhai::{Expr, Position};
use smallvec::SmallVec;

use super::code::{Code, all};
use super::frame::Frame;
use super::lowerer::{Binding, Lowerer, Lowering};
use super::mutators::{Mutator, grown_by, unshared};
use super::operators::size_of_item;
use crate::diagnostic::Place;
use crate::engine::script::Access;
use crate::engine::script::chain::{Chain, Link};
use crate::engine::state::FieldName;
use crate::value::{Element, Value};

/// With the depth that a new value may have, this keeps every value well within the limit on nesting.
const LONGEST_PATH: usize = 4;

/// A link whose arguments have been lowered already.
pub struct PreparedLink<'l, 'a> {
    pub link: &'l Link<'a>,
    pub is_optional: bool,
    pub arguments: Vec<Code>,
}

/// Where a path starts.
pub enum Root {
    /// A locked variable stays as it is, but the elements in it can be written to.
    Variable { local: usize, is_locked: bool },
    /// A value that nobody else has.
    Value(Code),
}

struct Step {
    key: Code,
    /// Whether it is written with a dot, which a list does not take.
    is_property: bool,
    site: Place,
}

/// Gives the new value for the old one, as `+=` does.
pub type Update = Box<dyn Fn(Value, Value, &mut Frame<'_>) -> Option<Value> + Send + Sync>;

/// What happens at the end of a path.
enum Ending<'e> {
    Assign(Value, Option<&'e Update>),
    Method(Mutator, &'e [Value]),
}

impl<'a> Lowerer<'a> {
    /// The variable that a chain starts at, if it has a local.
    pub fn root_of(&self, chain: &Chain<'a>) -> Option<Root> {
        let Expr::Variable(variable, ..) = chain.root else {
            return None;
        };
        let (_, name, modules, _) = &**variable;
        match self.variable(name).filter(|_| modules.is_empty())? {
            (&Binding::Local(local), is_assignable) => Some(Root::Variable {
                local,
                is_locked: !is_assignable,
            }),
            (&Binding::Item(local), _) => Some(Root::Variable {
                local,
                is_locked: true,
            }),
            _ => None,
        }
    }

    pub fn assignment_to_part(
        &self,
        root: Root,
        links: Vec<PreparedLink<'_, 'a>>,
        value: Code,
        update: Option<Update>,
    ) -> Lowering {
        let steps = self.steps(links)?;
        let only_name = match &steps[..] {
            [only] => only
                .key
                .constant()
                .and_then(Value::as_text)
                .map(FieldName::new),
            _ => None,
        };
        Ok(Code::new(move |frame| {
            let value = value.run(frame)?;
            // The commonest case by far is one field of an element.
            if let (Root::Variable { local, .. }, Some(name)) = (&root, &only_name)
                && let Value::Element(element) = &frame.locals[*local]
            {
                return assign_field(
                    &element.clone(),
                    name,
                    value,
                    update.as_ref(),
                    &steps[0].site,
                    frame,
                );
            }
            follow(&root, &steps, Ending::Assign(value, update.as_ref()), frame)
        }))
    }

    /// The last of the links is the method.
    pub fn mutation(
        &self,
        root: Root,
        mut links: Vec<PreparedLink<'_, 'a>>,
        mutator: Mutator,
    ) -> Lowering {
        let Some(PreparedLink {
            link: Link::Method(call, position),
            arguments,
            ..
        }) = links.pop()
        else {
            return self.obstacle("this method", Position::NONE);
        };
        self.require_standard(&call.name, *position)?;
        let steps = self.steps(links)?;
        Ok(Code::new(move |frame| {
            let arguments = all(&arguments, frame)?;
            follow(&root, &steps, Ending::Method(mutator, &arguments), frame)
        }))
    }

    fn steps(&self, links: Vec<PreparedLink<'_, 'a>>) -> Lowering<Vec<Step>> {
        let mut steps = Vec::new();
        for mut prepared in links {
            let (key, position) = match *prepared.link {
                Link::Property(key, position) => (Some(Code::Constant(key.into())), position),
                Link::Index(_, position) => (prepared.arguments.pop(), position),
                Link::Method(_, position) => (None, position),
            };
            let Some(key) = key.filter(|_| !prepared.is_optional && steps.len() < LONGEST_PATH)
            else {
                return self.obstacle("this change of a part", position);
            };
            let is_property = matches!(prepared.link, Link::Property(..));
            steps.push(Step {
                key,
                is_property,
                site: self.place(position),
            });
        }
        Ok(steps)
    }
}

fn follow(root: &Root, steps: &[Step], ending: Ending<'_>, frame: &mut Frame<'_>) -> Option<Value> {
    let mut path = SmallVec::<[(Value, &Step); LONGEST_PATH]>::new();
    for step in steps {
        path.push((step.key.run(frame)?, step));
    }
    match root {
        Root::Value(code) => change(&mut code.run(frame)?, false, &path, ending, frame),
        &Root::Variable { local, is_locked } => {
            let mut value = std::mem::take(&mut frame.locals[local]);
            let result = change(&mut value, is_locked, &path, ending, frame);
            frame.locals[local] = value;
            result
        }
    }
}

fn change(
    value: &mut Value,
    is_locked: bool,
    path: &[(Value, &Step)],
    ending: Ending<'_>,
    frame: &mut Frame<'_>,
) -> Option<Value> {
    let Some(((key, step), rest)) = path.split_first() else {
        return match ending {
            _ if is_locked => None,
            Ending::Method(mutator, arguments) => mutator(value, arguments, frame),
            Ending::Assign(new, update) => {
                grown_by(size_of_item(&new)?, frame)?;
                *value = match update {
                    Some(update) => update(std::mem::take(value), new, frame)?,
                    None => new,
                };
                Some(Value::Null)
            }
        };
    };
    if let Value::Element(element) = value {
        return change_field(element, key.as_text()?, &step.site, rest, ending, frame);
    }
    if is_locked {
        let mut part = match (&*value, key) {
            (Value::Map(map), Value::Text(key)) => map.get(&**key)?.clone(),
            (Value::List(items), &Value::Integer(index)) => {
                items.get(usize::try_from(index).ok()?)?.clone()
            }
            _ => return None,
        };
        return change(&mut part, true, rest, ending, frame);
    }
    unshared(value, frame)?;
    let part = match (value, key) {
        (Value::Map(map), Value::Text(key)) => {
            let map = Arc::get_mut(map)?;
            if rest.is_empty()
                && matches!(ending, Ending::Assign(_, None))
                && !map.contains_key(&**key)
            {
                grown_by(1 + key.len(), frame)?;
                map.insert(key.to_string(), Value::Null);
            }
            map.get_mut(&**key)?
        }
        (Value::List(items), &Value::Integer(index)) if !step.is_property => {
            Arc::get_mut(items)?.get_mut(usize::try_from(index).ok()?)?
        }
        _ => return None,
    };
    change(part, false, rest, ending, frame)
}

/// As Rhai does, it reads the field, changes that copy and hands it back, unless the field has been
/// written meanwhile.
fn change_field(
    element: &Element,
    key: &str,
    site: &Place,
    rest: &[(Value, &Step)],
    ending: Ending<'_>,
    frame: &mut Frame<'_>,
) -> Option<Value> {
    if let ([], Ending::Assign(value, update)) = (rest, &ending) {
        return assign_field(
            element,
            &FieldName::new(key),
            value.clone(),
            *update,
            site,
            frame,
        );
    }
    let read = frame.host.get(element, key);
    let mut value = frame.or_fail(read, site)?;
    let since = frame.host.writes();
    let result = change(&mut value, false, rest, ending, frame)?;
    if !frame.host.has_written(element, key, since) {
        frame.act(site, |host| {
            host.set(element, key, value, Access::Mutate)
                .map(|()| Value::Null)
        })?;
    }
    Some(result)
}

#[inline]
fn assign_field(
    element: &Element,
    name: &FieldName,
    value: Value,
    update: Option<&Update>,
    site: &Place,
    frame: &mut Frame<'_>,
) -> Option<Value> {
    let (value, access) = match update {
        None => (value, Access::Assign),
        Some(update) => {
            let read = frame.host.read_named(element, name, frame.aside);
            let read = frame.reached_from(read, site);
            (
                update(frame.aside.take(read)?, value, frame)?,
                Access::Update,
            )
        }
    };
    frame.act(site, |host| {
        host.set_named(element, name, value, access)
            .map(|()| Value::Null)
    })
}
