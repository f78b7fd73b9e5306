//! Actions, handlers and hooks, and the helpers that they call.
//!
//! These are far larger than ledger functions, so each is lowered by itself, and a statement that
//! cannot be lowered only makes the calls give up that reach it.

use std::sync::{Arc, LazyLock};

use rhai::Position;

use super::code::{Lowered, give_up_at};
use super::frame::{Aside, Callee, Calls, Exit, Frame, Helpers, Locals, LoweredHost, Obstacle};
use super::library::Library;
use super::lowerer::{Facts, Inherited, Lowerer};
use crate::diagnostic::Result;
use crate::engine::state::Shape;
use crate::platform::{catch_panic, stack};
use crate::value::{Element, Value};

/// What one call may need of the stack. Unoptimised frames are far larger.
const STACK_PER_CALL: usize = if cfg!(debug_assertions) {
    2 << 20
} else {
    256 << 10
};

/// Such code serves the elements of any framework, so it knows nothing beforehand.
struct NoFacts;

impl Library {
    pub fn callee(&self, file: usize, name: &str, arity: usize) -> Option<Callee> {
        let function = self.files[file]
            .functions
            .get_index_of(&(name.to_owned(), arity))?;
        Some(Callee { file, function })
    }

    /// The outer error says that the code has given up, and why if that is known. It may have written
    /// and rolled already.
    pub fn run(
        &self,
        callee: Callee,
        arguments: &[Value],
        host: &mut dyn LoweredHost,
    ) -> Result<Result<Value>, Option<Arc<Obstacle>>> {
        let mut aside = Aside::default();
        let mut caller = Frame {
            host,
            element: 0,
            locals: &mut [],
            aside: &mut aside,
            room: 0,
            calls: Some(Calls {
                helpers: self,
                depth: 0,
            }),
        };
        // The interpreter reports a panic in a plugin, with its place.
        let call = || self.call(callee, arguments.into(), &mut caller);
        match (catch_panic(call).map_err(|_| None)?, aside.exit) {
            (Some(value), _) => Ok(Ok(value)),
            (None, Exit::Fail(error)) => Ok(Err(error)),
            (None, Exit::GiveUpAt(obstacle)) => Err(Some(obstacle)),
            (None, _) => Err(None),
        }
    }

    fn lowered(&self, Callee { file, function }: Callee) -> &Lowered {
        let function = &self.files[file].functions[function];
        function.in_transaction.get_or_init(|| {
            let mut lowerer = Lowerer::new(self, file, &NoFacts);
            lowerer.is_for_transaction = true;
            for name in function.parameters() {
                lowerer.declare_parameter(name);
            }
            let code = lowerer
                .body(file, function, Position::NONE)
                .unwrap_or_else(give_up_at);
            lowerer.finish(code)
        })
    }
}

impl Helpers for Library {
    fn call(&self, callee: Callee, mut locals: Locals, caller: &mut Frame<'_>) -> Option<Value> {
        let calls = caller.calls?;
        // Rhai counts up to three levels for a closure that a method calls.
        if calls.depth >= self.limits.call_depth / 3 || stack::require_room().is_err() {
            return None;
        }
        let lowered = self.lowered(callee);
        caller.charge(lowered.cost)?;
        locals.resize_with(lowered.locals, Value::default);
        let stretch = caller.host.begin_stretch();
        let mut frame = Frame {
            host: caller.host,
            element: 0,
            locals: &mut locals,
            aside: caller.aside,
            room: lowered.room,
            calls: Some(Calls {
                depth: calls.depth + 1,
                ..calls
            }),
        };
        let value = stack::with_room(STACK_PER_CALL, 8 * STACK_PER_CALL, || {
            lowered.code.run(&mut frame)
        })?;
        if let Some(stretch) = stretch
            && let Err(error) = caller
                .host
                .end_stretch(stretch, 0, std::slice::from_ref(&value))
        {
            return caller.leave(Exit::Fail(error));
        }
        Some(value)
    }
}

impl Facts for NoFacts {
    fn shape(&self) -> &Shape {
        static NO_FIELDS: LazyLock<Shape> = LazyLock::new(Shape::default);
        &NO_FIELDS
    }

    fn result(&self, _: &str, _: &[&Value]) -> Option<Value> {
        None
    }

    fn entry(&self, _: &str, _: &str) -> Option<Element> {
        None
    }

    fn field(&self, _: &Element, _: &str) -> Option<Value> {
        None
    }

    fn inherited(&self, _: usize, _: usize, _: &[Option<&Value>]) -> Option<Inherited<'_>> {
        None
    }
}
