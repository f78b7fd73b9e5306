//! Closures in Rhai's syntax tree.

use rhai::{Expr, FnPtr, Stmt};

/// The methods that call a closure with each item of a list, and use its result.
pub const ITEM_METHODS: [&str; 7] = [
    "all", "filter", "find", "find_map", "index_of", "map", "some",
];

/// The name of a closure's function, and the variables that it captures.
pub fn closure(expression: &Expr) -> Option<(String, Vec<&str>)> {
    match expression {
        Expr::DynamicConstant(pointer, _) => {
            let name = pointer.read_lock::<FnPtr>()?.fn_name().to_owned();
            Some((name, Vec::new()))
        }
        // Rhai parses a closure that captures as a block that shares the variables and curries
        // them.
        Expr::Stmt(block) => {
            let [Stmt::Share(captured), Stmt::Expr(curry)] = block.statements() else {
                return None;
            };
            let Expr::FnCall(curry, _) = &**curry else {
                return None;
            };
            let (name, _) = closure(curry.args.first()?)?;
            let variables = captured.iter().map(|(variable, _)| variable.name.as_str());
            Some((name, variables.collect()))
        }
        _ => None,
    }
}
