//! The part of the walk that finds the keys which a constructor returns.

use rhai::{Expr, FnCallExpr, Stmt};

use super::host::Dispatch;
use super::names;
use super::tokens::place;
use super::walk::Walker;

impl Walker<'_> {
    /// Looks at the value that a block of the constructor ends in.
    pub(super) fn constructor_block(&mut self, statements: &[Stmt]) {
        match statements.last() {
            Some(Stmt::Expr(value)) => self.constructor_result(value),
            Some(Stmt::Block(block)) => self.constructor_block(block.statements()),
            Some(Stmt::If(flow, _)) => {
                self.constructor_block(flow.body.statements());
                self.constructor_block(flow.branch.statements());
            }
            Some(Stmt::Switch(parts, _)) => {
                for arm in &parts.1.expressions {
                    self.constructor_result(&arm.rhs);
                }
            }
            Some(Stmt::FnCall(call, _)) => self.constructor_call(call),
            None | Some(Stmt::Return(..)) => {}
            Some(_) => self.facts.outline.constructor_is_open = true,
        }
    }

    /// Notes the keys of a map that the constructor returns. Any other result may have any keys.
    pub(super) fn constructor_result(&mut self, value: &Expr) {
        match value {
            Expr::Map(map, _) => {
                for (key, _) in &map.0 {
                    let entry = (key.name.to_string(), place(self.file, key.pos));
                    self.facts.outline.constructor_keys.push(entry);
                }
            }
            Expr::Stmt(block) => self.constructor_block(block.statements()),
            Expr::FnCall(call, _) => self.constructor_call(call),
            _ => self.facts.outline.constructor_is_open = true,
        }
    }

    /// The keys of `inherited(input)` are those of the constructor beneath, which are known already.
    fn constructor_call(&mut self, call: &FnCallExpr) {
        if call.name == "refuse" || is_inherited(call) {
            return;
        }
        let calls_inherited =
            |operand: &Expr| matches!(operand, Expr::FnCall(call, _) if is_inherited(call));
        if call.name == "+" && call.args.iter().any(calls_inherited) {
            for operand in &call.args {
                self.constructor_result(operand);
            }
            return;
        }
        self.facts.outline.constructor_is_open = true;
    }
}

fn is_inherited(call: &FnCallExpr) -> bool {
    matches!(names::dispatch_of(&call.name), Some(Dispatch::Inherited(_)))
}
