//! Guessing from a script's text whether a value is a float, for the warning about `/`.

use std::collections::BTreeSet;

use rhai::{ASTNode, Expr, Position};

/// A variable passes on at most this many fields, so that a chain of `let`s stays cheap.
const MOST_FIELDS_OF_A_VARIABLE: usize = 16;

/// What suggests that a value is a float.
#[derive(Clone, Default)]
pub struct FloatSigns {
    /// Whether it has a float literal in it, or calls a function that gives a float.
    pub certain: bool,
    /// The names of the fields that it may read, any of which could hold a float.
    pub fields: BTreeSet<String>,
}

impl FloatSigns {
    /// Adds the signs anywhere in an expression. `of_variable` looks up those of a variable.
    pub fn add<'a>(
        &mut self,
        expression: &Expr,
        of_variable: impl Fn(&str, Position) -> Option<&'a Self>,
    ) {
        expression.walk(&mut Vec::new(), &mut |path: &[ASTNode<'_>]| {
            if let Some(ASTNode::Expr(part)) = path.last() {
                self.add_part(part, &of_variable);
            }
            true
        });
    }

    fn add_part<'a>(
        &mut self,
        part: &Expr,
        of_variable: impl Fn(&str, Position) -> Option<&'a Self>,
    ) {
        match part {
            Expr::FloatConstant(..) => self.certain = true,
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => {
                self.certain |= gives_float(&call.name);
            }
            Expr::Property(property, _) => {
                self.fields.insert(property.2.to_string());
            }
            Expr::StringConstant(key, _) => {
                self.fields.insert(key.to_string());
            }
            Expr::Variable(variable, _, position) => {
                if let Some(signs) = of_variable(&variable.1, *position) {
                    self.certain |= signs.certain;
                    let fields = signs.fields.iter().take(MOST_FIELDS_OF_A_VARIABLE);
                    self.fields.extend(fields.cloned());
                }
            }
            _ => {}
        }
    }
}

pub fn gives_float(function: &str) -> bool {
    matches!(
        function,
        "to_float" | "parse_float" | "sqrt" | "ln" | "log" | "exp" | "PI" | "E"
    )
}
