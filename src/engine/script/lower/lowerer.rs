//! The state of lowering one function: its variables, its cost, and the helpers that are written into it.

use rhai::Position;

use super::code::{Code, Lowered, Step, sequence};
use super::frame::Exit;
use super::library::{File, Function, Library};
use crate::diagnostic::Place;
use crate::engine::script::outline::Definition;
use crate::engine::script::{names, tokens};
use crate::engine::state::Shape;
use crate::value::{Element, Value};

/// These bound the stack and the memory that lowered code takes.
const DEEPEST: usize = 120;
const MOST_NODES: usize = 4000;
const MOST_HELPER_LEVELS: usize = 16;

/// A branch that costs more is charged when it is taken, and not with its function.
pub const CHEAP_BRANCH: usize = 32;

/// Why a function is left to the interpreter.
pub struct Obstacle {
    pub reason: String,
    pub place: Place,
}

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
}

#[derive(Clone)]
pub enum Binding {
    Local(usize),
    /// An item of a list. It is not assigned here, since Rhai refuses that if the list is a constant.
    Item(usize),
    Constant(Value),
    This,
}

/// What a call of a helper changes, and gets back afterwards.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub file: usize,
    /// The first of the variables that can be seen.
    visible: usize,
    /// The first that can be assigned. Rhai reads some operands late, so none may change another's variable.
    assignable: usize,
    next_local: usize,
    depth: usize,
}

pub struct Lowerer<'a> {
    pub library: &'a Library,
    pub facts: &'a dyn Facts,
    pub context: Context,
    variables: Vec<(&'a str, Binding)>,
    helpers: Vec<&'a Function>,
    /// Whether the innermost function has a `return` so far.
    pub returns: bool,
    pub cost: usize,
    nodes: usize,
    locals: usize,
}

/// `key` is what the function gets as a member of a family. It is worked into the code, like every constant.
pub fn lower(
    library: &Library,
    file: usize,
    definition: &Definition,
    key: Option<&Value>,
    facts: &dyn Facts,
) -> Lowering<Lowered> {
    let takes_current = key.is_none() && definition.parameters.len() == 2;
    let locals = usize::from(takes_current);
    let context = Context {
        file,
        next_local: locals,
        ..Context::default()
    };
    let mut lowerer = Lowerer {
        library,
        facts,
        context,
        variables: Vec::new(),
        helpers: Vec::new(),
        returns: false,
        cost: 0,
        nodes: 0,
        locals,
    };
    let function = lowerer
        .file()
        .function(&names::rule(&definition.name), definition.parameters.len());
    let function = function.ok_or_else(|| Obstacle {
        reason: "its signature".to_owned(),
        place: definition.place.clone(),
    })?;
    let first = key
        .cloned()
        .map(Code::Constant)
        .or(takes_current.then_some(Code::Local(0)));
    let code = lowerer.inline(
        file,
        function,
        first
            .into_iter()
            .chain([Code::This])
            .map(|code| |_: &mut Lowerer<'_>| Ok(code)),
        Position::NONE,
    )?;
    let room = library
        .limits
        .collection_items
        .min(library.limits.text_bytes);
    Ok(Lowered {
        code,
        locals: lowerer.locals,
        cost: lowerer.cost,
        room,
    })
}

impl<'a> Lowerer<'a> {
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
        (self.cost, self.nodes) = (self.cost + 1, self.nodes + 1);
        if self.nodes > MOST_NODES || self.context.depth > DEEPEST {
            return self.obstacle("its size or depth", position);
        }
        self.context.depth += 1;
        let code = stacker::maybe_grow(128 << 10, 2 << 20, || lower(self));
        self.context.depth -= 1;
        code
    }

    /// The variables that `lower` declares end with it.
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let (context, variables) = (self.context, self.variables.len());
        let lowered = lower(self);
        self.context = context;
        self.variables.truncate(variables);
        lowered
    }

    /// The same, and it assigns no variable from outside.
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

    /// Gives a variable its binding, and the code that fills it. What never changes needs no place.
    fn bind(&mut self, name: &str, value: Code, file: &File) -> (Binding, Step) {
        let is_map = matches!(value, Code::Constant(Value::Map(_)));
        let changes =
            file.reassigned.contains(name) || (is_map && file.assigned_into.contains(name));
        match value {
            Code::This if !changes => (Binding::This, (None, Code::UNIT)),
            Code::Constant(value) if !changes => (Binding::Constant(value), (None, Code::UNIT)),
            value => {
                let local = self.new_local();
                (Binding::Local(local), (Some(local), value))
            }
        }
    }

    pub fn declare(&mut self, name: &'a str, value: Code) -> Step {
        let (binding, code) = self.bind(name, value, self.file());
        self.variables.push((name, binding));
        code
    }

    /// With whether it can be assigned.
    pub fn variable(&self, name: &str) -> Option<(&Binding, bool)> {
        let position = self
            .variables
            .iter()
            .rposition(|(known, _)| *known == name)
            .filter(|position| *position >= self.context.visible)?;
        Some((
            &self.variables[position].1,
            position >= self.context.assignable,
        ))
    }

    /// Writes a function's body in place of its call, so that `self` and constants stay known inside it.
    pub fn inline(
        &mut self,
        file: usize,
        function: &'a Function,
        arguments: impl Iterator<Item = impl FnOnce(&mut Self) -> Lowering>,
        position: Position,
    ) -> Lowering {
        self.scoped(|lowerer| {
            let (mut bound, mut setup) = (Vec::new(), Vec::new());
            for (name, argument) in function.parameters().zip(arguments) {
                let value = argument(lowerer)?;
                let (binding, code) = lowerer.bind(name, value, &lowerer.library.files[file]);
                bound.push((name, binding));
                setup.push(code);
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
        if self.helpers.len() >= deepest
            || self
                .helpers
                .iter()
                .any(|open| std::ptr::eq(*open, function))
        {
            return self.obstacle("recursion, or calls this deep", position);
        }
        self.helpers.push(function);
        self.context.file = file;
        let outer = std::mem::take(&mut self.returns);
        let body = self.block(function.body())?;
        self.helpers.pop();
        if !std::mem::replace(&mut self.returns, outer) {
            return Ok(body);
        }
        Ok(Code::new(move |frame| {
            body.run(frame)
                .or_else(|| match std::mem::take(&mut frame.aside.exit) {
                    Exit::Return(value) => Some(value),
                    other => frame.leave(other),
                })
        }))
    }
}
