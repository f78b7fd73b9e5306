//! The state of lowering one function: its variables, its cost, and the helpers that are written
//! into it.

use rhai::{Expr, Position};

use super::code::{Code, Lowered, Statement, sequence};
use super::frame::{Exit, Obstacle};
use super::library::{File, Function, Library};
use crate::diagnostic::Place;
use crate::engine::script::outline::Definition;
use crate::engine::script::{names, tokens};
use crate::engine::state::Shape;
use crate::platform::stack;
use crate::value::{Element, Value};

/// These bound the stack and the memory that lowered code takes.
const DEEPEST: usize = 120;
const MOST_NODES: usize = 4000;
const MOST_HELPER_LEVELS: usize = 16;

/// A branch that costs more is charged when it is taken, and not with its function.
pub const CHEAP_BRANCH: usize = 32;

pub type Lowering<T = Code> = Result<T, Obstacle>;

/// What is the same in every world, and can be worked into the code.
pub trait Facts {
    /// The fields of the elements that the function is for.
    fn shape(&self) -> &Shape;

    /// What a primitive gives for these arguments, if that never changes.
    fn result(&self, primitive: &str, arguments: &[&Value]) -> Option<Value>;

    /// The preset that an id names in one of their lists.
    fn entry(&self, list: &str, id: &str) -> Option<Element>;

    /// A field that never changes.
    fn field(&self, element: &Element, key: &str) -> Option<Value>;

    /// What `inherited` calls in a ledger function, if that is given these arguments before `self`.
    /// One that is not known before it runs is `None`.
    fn inherited(
        &self,
        script: usize,
        definition: usize,
        leading: &[Option<&Value>],
    ) -> Option<Inherited<'_>>;
}

/// A ledger function that another has overridden.
pub struct Inherited<'a> {
    pub script: usize,
    pub definition: &'a Definition,
    pub first_argument: FirstArgument<'a>,
}

/// What an overridden ledger function gets before `self`.
pub enum FirstArgument<'a> {
    Nothing,
    /// What the call of `inherited` has there.
    Given,
    /// The key of its family.
    Key(&'a Value),
    /// The stored value of the field with this name.
    Stored(&'a str),
}

#[derive(Clone)]
pub enum Binding {
    Local(usize),
    /// An item of a list. It is not assigned here, since Rhai refuses that if the list is a
    /// constant.
    Item(usize),
    Constant(Value),
    This,
}

/// An argument of a function that is being inlined.
pub enum Argument<'a> {
    Written(&'a Expr),
    Lowered(Code),
}

/// The part of the lowerer's state that is restored when a scope or a helper ends.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub file: usize,
    /// The first of the variables that can be seen.
    visible: usize,
    /// The first that can be assigned. Rhai reads some operands late, so none may change another's
    /// variable.
    assignable: usize,
    next_local: usize,
    depth: usize,
}

pub struct Lowerer<'a> {
    pub library: &'a Library,
    pub facts: &'a dyn Facts,
    /// Whether the code may write. Its `self` is then an element like any other.
    pub is_for_transaction: bool,
    pub context: Context,
    variables: Vec<(&'a str, Binding)>,
    helpers: Vec<&'a Function>,
    /// So many of those are called by `inherited`. The interpreter counts their calls anew.
    pub inherited: usize,
    /// Whether the innermost function has a `return` so far.
    pub returns: bool,
    pub cost: usize,
    nodes: usize,
    locals: usize,
}

/// Lowers one ledger function. For a member of a family, `key` is the member's key, which is
/// worked into the code like any constant.
pub fn lower(
    library: &Library,
    file: usize,
    definition: &Definition,
    key: Option<&Value>,
    facts: &dyn Facts,
) -> Lowering<Lowered> {
    let takes_current = key.is_none() && definition.parameters.len() == 2;
    let mut lowerer = Lowerer::new(library, file, facts);
    if takes_current {
        lowerer.new_local();
    }
    let name = names::rule(&definition.name);
    let Some(function) = lowerer.file().function(&name, definition.parameters.len()) else {
        return Err(Obstacle {
            reason: "its signature".to_owned(),
            place: definition.place.clone(),
        });
    };
    let arguments = match key {
        Some(key) => vec![Code::Constant(key.clone()), Code::This],
        None if takes_current => vec![Code::Local(0), Code::This],
        None => vec![Code::This],
    };
    let arguments = arguments.into_iter().map(Argument::Lowered);
    let code = lowerer.inline(file, function, arguments, Position::NONE)?;
    Ok(lowerer.finish(code))
}

impl<'a> Lowerer<'a> {
    pub fn new(library: &'a Library, file: usize, facts: &'a dyn Facts) -> Self {
        Self {
            library,
            facts,
            is_for_transaction: false,
            context: Context {
                file,
                ..Context::default()
            },
            variables: Vec::new(),
            helpers: Vec::new(),
            inherited: 0,
            returns: false,
            cost: 0,
            nodes: 0,
            locals: 0,
        }
    }

    pub fn finish(&self, code: Code) -> Lowered {
        Lowered {
            code,
            locals: self.locals,
            cost: self.cost,
            room: self.library.room(),
        }
    }

    /// The locals that hold a variable, or a value that is still needed.
    pub fn live_locals(&self) -> usize {
        self.context.next_local
    }

    pub fn declare_parameter(&mut self, name: &'a str) {
        let local = self.new_local();
        self.variables.push((name, Binding::Local(local)));
    }

    pub fn file(&self) -> &'a File {
        &self.library.files[self.context.file]
    }

    pub fn place(&self, position: Position) -> Place {
        tokens::place(&self.file().source, position)
    }

    pub fn obstacle<T>(&self, reason: impl Into<String>, position: Position) -> Lowering<T> {
        Err(Obstacle {
            reason: reason.into(),
            place: self.place(position),
        })
    }

    /// Counts one node of the tree, and lowers it.
    pub fn node<T>(
        &mut self,
        position: Position,
        lower: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<T> {
        self.cost += 1;
        self.nodes += 1;
        if self.nodes > MOST_NODES || self.context.depth > DEEPEST {
            return self.obstacle("its size or depth", position);
        }
        self.context.depth += 1;
        let code = stack::with_room(128 << 10, 2 << 20, || lower(self));
        self.context.depth -= 1;
        code
    }

    /// The variables that `lower` declares end with it.
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let context = self.context;
        let variables = self.variables.len();
        let lowered = lower(self);
        self.context = context;
        self.variables.truncate(variables);
        lowered
    }

    /// Like [`Self::scoped`], but the code may not assign to any variable from outside.
    pub fn sealed<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        self.scoped(|lowerer| {
            lowerer.context.assignable = lowerer.variables.len();
            lower(lowerer)
        })
    }

    pub fn new_local(&mut self) -> usize {
        self.context.next_local += 1;
        self.locals = self.locals.max(self.context.next_local);
        self.context.next_local - 1
    }

    pub fn declare_item(&mut self, name: &'a str) -> usize {
        let local = self.new_local();
        self.variables.push((name, Binding::Item(local)));
        local
    }

    /// Returns a variable's binding, and the statement that fills it. `self` and constants need no
    /// local if the file never assigns to that name.
    fn bind(&mut self, name: &str, value: Code, file: &File) -> (Binding, Statement) {
        // A text, a list or a map may also be changed by a method, and an empty one is there to be filled.
        let may_grow = match value.constant() {
            Some(Value::Text(_) | Value::List(_) | Value::Map(_)) if self.is_for_transaction => {
                true
            }
            Some(Value::List(items)) => items.is_empty() || file.assigned_into.contains(name),
            Some(Value::Map(map)) => map.is_empty() || file.assigned_into.contains(name),
            _ => false,
        };
        let changes = may_grow || file.reassigned.contains(name);
        match value {
            Code::This if !changes => (Binding::This, Statement::NOTHING),
            Code::Constant(value) if !changes => (Binding::Constant(value), Statement::NOTHING),
            value => {
                let local = self.new_local();
                (Binding::Local(local), Statement::store(local, value))
            }
        }
    }

    pub fn declare(&mut self, name: &'a str, value: Code) -> Statement {
        let (binding, statement) = self.bind(name, value, self.file());
        self.variables.push((name, binding));
        statement
    }

    /// The innermost visible variable of this name, and whether it can be assigned.
    pub fn variable(&self, name: &str) -> Option<(&Binding, bool)> {
        let position = self
            .variables
            .iter()
            .rposition(|(known, _)| *known == name)?;
        if position < self.context.visible {
            return None;
        }
        let (_, binding) = &self.variables[position];
        Some((binding, position >= self.context.assignable))
    }

    /// Writes a function's body in place of its call, so that `self` and constants stay known
    /// inside it.
    pub fn inline(
        &mut self,
        file: usize,
        function: &'a Function,
        arguments: impl Iterator<Item = Argument<'a>>,
        position: Position,
    ) -> Lowering {
        self.scoped(|lowerer| {
            let mut bound = Vec::new();
            let mut setup = Vec::new();
            for (name, argument) in function.parameters().zip(arguments) {
                let value = match argument {
                    Argument::Written(expression) => lowerer.operand(expression)?,
                    Argument::Lowered(code) => code,
                };
                let (binding, statement) = lowerer.bind(name, value, &lowerer.library.files[file]);
                bound.push((name, binding));
                setup.push(statement);
            }
            lowerer.context.visible = lowerer.variables.len();
            lowerer.variables.extend(bound);
            Ok(sequence(setup, lowerer.body(file, function, position)?))
        })
    }

    /// A function's statements, with its parameters bound already.
    pub fn body(&mut self, file: usize, function: &'a Function, position: Position) -> Lowering {
        // Rhai counts up to three levels for a closure that a method calls.
        let deepest = MOST_HELPER_LEVELS.min(self.library.limits.call_depth / 3);
        let is_recursive = self
            .helpers
            .iter()
            .any(|open| std::ptr::eq(*open, function));
        if is_recursive || self.helpers.len().saturating_sub(self.inherited) >= deepest {
            return self.obstacle("recursion, or calls this deep", position);
        }
        self.helpers.push(function);
        self.context.file = file;
        let caller_returns = std::mem::take(&mut self.returns);
        let body = self.block(function.body());
        self.helpers.pop();
        let has_return = std::mem::replace(&mut self.returns, caller_returns);
        let body = body?;
        if !has_return {
            return Ok(body);
        }
        // A `return` is an exit, which must stop at this function.
        Ok(Code::new(move |frame| {
            if let Some(value) = body.run(frame) {
                return Some(value);
            }
            match std::mem::take(&mut frame.aside.exit) {
                Exit::Return(value) => Some(value),
                other => frame.leave(other),
            }
        }))
    }
}
